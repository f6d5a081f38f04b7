#!/usr/bin/env python3
"""Measures how well a review agrees with one of many times the nodes. See docs/analysis.md."""

import argparse
import hashlib
import json
import subprocess
from pathlib import Path
from typing import Any

GRAVE = {"blunder", "missed-win"}
FAULTS = GRAVE | {"mistake"}

Review = dict[str, Any]


def review(sanqi: str, nodes: int, *arguments: str) -> str:
    """A line of JSON for each game."""
    command = [sanqi, "review", "--json", "--nodes", str(nodes), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def deep_review(sanqi: str, nodes: int, quick: Review, folder: Path) -> Review:
    """The review of the same game with these nodes, from the folder if it has been made before."""
    moves = [(move["position"], move["move"]) for move in quick["moves"]]
    name = hashlib.sha256(json.dumps([quick["rule"], moves, nodes]).encode()).hexdigest()
    path = folder / f"{name}.json"
    if not path.exists():
        text = review(sanqi, nodes, "--number", str(quick["game"]), "--", quick["file"])
        draft = path.with_suffix(".part")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    deep: Review = json.loads(path.read_text(encoding="utf-8"))
    return deep


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="game records")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the deep reviews")
    parser.add_argument("--nodes", type=int, default=80_000)
    parser.add_argument("--factor", type=float, default=50)
    parser.add_argument("--sanqi", default="sanqi")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    lines = review(arguments.sanqi, arguments.nodes, "--", *arguments.files).splitlines()
    found: list[bool] = []
    faulted: list[bool] = []
    alarms: list[bool] = []
    for games, quick in enumerate(map(json.loads, lines), 1):
        nodes = round(arguments.nodes * arguments.factor)
        deep = deep_review(arguments.sanqi, nodes, quick, arguments.out)
        for ours, truth in zip(quick["moves"], deep["moves"], strict=True):
            if truth["grade"] in GRAVE:
                found.append(ours["grade"] in GRAVE)
                faulted.append(ours["grade"] in FAULTS)
            if ours["grade"] in GRAVE:
                alarms.append(truth["grade"] not in FAULTS)
        print(
            f"{games} games: found {sum(found)} of {len(found)} blunders and missed wins, "
            f"or {sum(faulted)} if a mistake counts; "
            f"{sum(alarms)} of {len(alarms)} alarms are false",
            flush=True,
        )


if __name__ == "__main__":
    main()
