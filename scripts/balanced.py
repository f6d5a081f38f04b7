#!/usr/bin/env python3
"""Print the positions of a file that sanqi finds level: an example of reading its JSON.

python3 scripts/balanced.py renju openings.txt --margin 40
"""

import argparse
import json
import subprocess
import sys


def main() -> int:
    """Filter the positions, and return sanqi's exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="as for sanqi's --game")
    parser.add_argument("file", help="a list of positions or a game record; - is standard input")
    parser.add_argument("--margin", type=int, default=50, help="the largest score that is level")
    parser.add_argument("--nodes", type=int, default=100_000, help="the effort for each position")
    parser.add_argument("--sanqi", default="sanqi", help="the program to run")
    args = parser.parse_args()

    options = [f"--game={args.game}", f"--nodes={args.nodes}", "--json"]
    command = [args.sanqi, "analyze", *options, "--", args.file]
    try:
        sanqi = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    except OSError as error:
        parser.error(f"cannot run {args.sanqi}: {error.strerror}")
    with sanqi:
        for row in map(json.loads, sanqi.stdout or ()):
            if "error" in row:
                print(f"skipped {row['position']!r}: {row['error']}", file=sys.stderr)
            elif (
                row["bestmove"] and "cp" in row["score"] and abs(row["score"]["cp"]) <= args.margin
            ):
                print(row["position"])
    return sanqi.returncode


if __name__ == "__main__":
    sys.exit(main())
