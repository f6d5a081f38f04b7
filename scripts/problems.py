#!/usr/bin/env python3
"""Counts the xiangqi problems in which a UCCI or UCI engine reports a forced win in time.

A problem file has a FEN at the start of each line. What follows a tab or a semicolon is ignored,
and so are lines without a board. The engine's claim is taken on trust.
"""

from __future__ import annotations

import argparse
import queue
import re
import shlex
import subprocess
import sys
import threading
import time
from pathlib import Path

# UCCI has no mate score. By custom, anything above this is a forced win.
UCCI_WIN = 9800
PATIENCE_SECONDS = 30.0
SCORE = re.compile(r"\bscore (mate |cp )?(-?\d+)")


class EngineError(Exception):
    """The engine quit or stopped answering."""


class Engine:
    """A running engine."""

    def __init__(self, command: str, protocol: str, options: list[str]) -> None:
        self.protocol = protocol
        self.process = subprocess.Popen(
            shlex.split(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self.lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.options = options

    def _listen(self) -> None:
        for line in self.process.stdout or []:
            self.lines.put(line.strip())
        self.lines.put(None)

    def _send(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def _read(self, deadline: float) -> str | None:
        """The next line, or None at the deadline."""
        try:
            line = self.lines.get(timeout=max(0.0, deadline - time.monotonic()))
        except queue.Empty:
            return None
        if line is None:
            raise EngineError("the engine quit")
        return line

    def _expect(self, word: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (line := self._read(deadline)) is not None:
            if word in line.partition(" ")[0]:
                return
        raise EngineError(f"the engine did not answer with {word}")

    def start(self) -> None:
        """Shakes hands and sets the options."""
        self._send(self.protocol)
        self._expect(f"{self.protocol}ok")
        form = "setoption name {} value {}" if self.protocol == "uci" else "setoption {} {}"
        for option in self.options:
            name, _, value = option.partition("=")
            self._send(form.format(name, value))

    def solves(self, fen: str, seconds: float) -> bool:
        """Whether it reports a forced win for the side to move within the time."""
        self._send("ucinewgame" if self.protocol == "uci" else "setoption newgame")
        self._send(f"position fen {fen}")
        self._send("isready")
        self._expect("readyok")
        self._send("go depth 60")
        deadline = time.monotonic() + seconds
        while (line := self._read(deadline)) is not None and not claims_win(line):
            if line.startswith(("bestmove", "nobestmove")):
                return False
        self._send("stop")
        self._expect("bestmove")
        return line is not None


def claims_win(line: str) -> bool:
    """Whether an info line holds a winning score."""
    score = SCORE.search(line)
    if score is None or "upperbound" in line:
        return False
    unit, value = score[1], int(score[2])
    return value > 0 if unit == "mate " else unit is None and value > UCCI_WIN


def read_problems(path: Path) -> list[str]:
    """The FENs in a file."""
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = data.decode(encoding, errors="replace").splitlines()
    fens = (re.split(r"[\t;]", line.strip())[0].strip() for line in lines)
    return [fen for fen in fens if fen.count("/") == 9]


def main() -> None:
    """Prints the share solved for each file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--engine", required=True, metavar="COMMAND")
    parser.add_argument("--protocol", choices=["ucci", "uci"], default="ucci")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each problem")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try one problem in N")
    args = parser.parse_args()
    if args.every < 1 or not 0 < args.seconds < 1e6 or not args.engine.strip():
        parser.error("--every and --seconds must be positive, and --engine must name a command")

    engine = Engine(args.engine, args.protocol, args.option)
    try:
        engine.start()
        for path in args.files:
            fens = read_problems(path)[:: args.every]
            if not fens:
                sys.exit(f"error: {path} holds no FEN")
            solved = sum(engine.solves(fen, args.seconds) for fen in fens)
            print(f"{path}: {solved} of {len(fens)} ({solved / len(fens):.0%})", flush=True)
    finally:
        engine.process.kill()
        engine.process.wait()


if __name__ == "__main__":
    try:
        main()
    except (EngineError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
