"""`puzzleproof judge`: test a user's program against the models."""

from __future__ import annotations

import os

from ..parsing import Parser, run_puzzle


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof judge die examples/die/mirrored.py")
    if os.name != "posix":
        parser.error("the judge needs Linux or macOS; on Windows, use WSL")
    return run_puzzle(parser, arguments, __name__)
