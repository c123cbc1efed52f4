"""`puzzleproof export`: stand-alone submissions and Kattis problem packages."""

from ..parsing import Parser, run_puzzle


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof export die --single-file -o die.py")
    return run_puzzle(parser, arguments, __name__)
