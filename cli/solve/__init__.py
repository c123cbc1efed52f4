"""`puzzleproof solve`: the contest's output and nothing else."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from ...solvers.programs import ENGINES
from ..parsing import Parser, Status, run_puzzle


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof solve die examples/die/sample-1.txt")
    return run_puzzle(parser, arguments, __name__)


def add_engine(parser: Parser) -> None:
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default="auto",
        help="force the plain path or the one for large input; the answers are the same",
    )


def send(answers: Iterable[object]) -> int:
    """Flush each answer, since whoever reads it may be waiting before they write more."""
    for answer in answers:
        sys.stdout.write(f"{answer}\n")
        sys.stdout.flush()
    return Status.OK
