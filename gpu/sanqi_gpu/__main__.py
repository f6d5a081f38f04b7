"""Trains a net further on games that it plays on the GPU."""

import argparse
import random
import sys
from pathlib import Path

import torch

from . import recipes
from .gomoku.net import GomokuModel
from .library import ROOT
from .model import Model
from .net_file import NetError
from .run import Progress, run
from .selfplay import Log
from .xiangqi.net import XiangqiModel

LOGGED_PLIES = 1 << 30
REPORT_SECONDS = 15


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m sanqi_gpu", description=__doc__)
    parser.add_argument("game", choices=["gomoku", "xiangqi"])
    parser.add_argument("--out", type=Path, required=True, help="the net to write, a new file")
    parser.add_argument("--init", type=Path, help="the net to continue from [the shipped one]")
    parser.add_argument("--seconds", type=positive, default=600, help="the run's length [600]")
    parser.add_argument("--nodes", type=positive, default=1000, help="for each move [1000]")
    parser.add_argument("--width", type=int, choices=[128, 256], help="of a xiangqi net")
    parsed = parser.parse_args()
    if parsed.width and parsed.game != "xiangqi":
        parser.error("only a xiangqi net has a --width")
    return parsed


def report(progress: Progress) -> None:
    totals = progress.totals
    print(
        f"{progress.seconds:.0f} s: {totals.games:,} games, {totals.draws / totals.games:.0%} drawn,"
        f" {totals.samples:,} samples, {totals.nodes:,} nodes;"
        f" losses {progress.value_loss:.5f} and {progress.policy_loss:.3f}",
        file=sys.stderr,
    )


def save(model: Model, path: Path) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(model.export())
    partial.replace(path)


def main() -> None:
    parsed = arguments()
    init = parsed.init or ROOT / "nets" / f"{parsed.game}.net"
    if parsed.out.exists():
        sys.exit(f"error: {parsed.out} exists already")
    if not torch.cuda.is_available():
        sys.exit("error: PyTorch finds no CUDA device; `sanqi selfplay` and `train` need none")
    device, seed = torch.device("cuda"), random.getrandbits(30)
    model: Model
    try:
        if parsed.game == "xiangqi":
            model, recipe = XiangqiModel(init, device, parsed.width), recipes.xiangqi
        else:
            model, recipe = GomokuModel(init, device), recipes.gomoku
        save(model, parsed.out)
    except NetError as error:
        sys.exit(f"error: {init}: {error}")
    except OSError as error:
        sys.exit(f"error: {error}")

    reported = 0.0
    for progress in run(
        model, Log(LOGGED_PLIES, device), recipe(seed, parsed.nodes), parsed.seconds
    ):
        if progress.seconds >= min(reported + REPORT_SECONDS, parsed.seconds):
            reported = progress.seconds
            report(progress)
            save(model, parsed.out)
    save(model, parsed.out)


if __name__ == "__main__":
    main()
