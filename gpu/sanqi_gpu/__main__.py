"""Trains a net further on games that it plays on the GPU."""

import argparse
import random
import subprocess
import sys
from pathlib import Path

import torch

from . import recipes
from .description import Description
from .gomoku.net import GomokuModel
from .library import ROOT
from .run import Progress, run
from .selfplay import Log
from .xiangqi.net import XiangqiModel

LOGGED_PLIES = 1 << 30
REPORT_SECONDS = 15
GAMES = {"gomoku": (GomokuModel, recipes.gomoku), "xiangqi": (XiangqiModel, recipes.xiangqi)}


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m sanqi_gpu", description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--out", type=Path, required=True, help="the net to write, a new file")
    parser.add_argument("--init", type=Path, help="the net to continue from [the shipped one]")
    parser.add_argument("--seconds", type=positive, default=600, help="the run's length [600]")
    parser.add_argument("--nodes", type=positive, default=400, help="for each move [400]")
    parser.add_argument("--width", type=positive, help="widen a xiangqi net to this")
    return parser.parse_args()


def report(progress: Progress) -> None:
    totals = progress.totals
    print(
        f"{progress.seconds:.0f} s: {totals.games:,} games, {totals.draws / totals.games:.0%} drawn,"
        f" {totals.samples:,} samples, {totals.nodes:,} nodes;"
        f" losses {progress.value_loss:.5f} and {progress.policy_loss:.3f}",
        file=sys.stderr,
    )


def save(content: bytes, path: Path) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def train(parsed: argparse.Namespace, init: Path) -> None:
    make_model, make_recipe = GAMES[parsed.game]
    description, device = Description(parsed.game, init, parsed.width), torch.device("cuda")
    model, log = make_model(description, device), Log(LOGGED_PLIES, device)
    # A path that cannot be written should fail now, rather than after the work.
    save(description.encode(description.weights()), parsed.out)
    recipe, reported = make_recipe(random.getrandbits(30), parsed.nodes), 0.0
    for progress in run(model, log, recipe, parsed.seconds):
        save(description.encode(progress.weights), parsed.out)
        if progress.seconds >= min(reported + REPORT_SECONDS, parsed.seconds):
            reported = progress.seconds
            report(progress)


def main() -> None:
    parsed = arguments()
    init = parsed.init or ROOT / "nets" / f"{parsed.game}.net"
    if parsed.out.exists():
        sys.exit(f"error: {parsed.out} exists already")
    if not torch.cuda.is_available():
        sys.exit("error: PyTorch finds no CUDA device; `sanqi selfplay` and `train` need none")
    try:
        train(parsed, init)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except ValueError as error:
        sys.exit(f"error: {init}: {error}")
    except OSError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
