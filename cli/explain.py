"""`puzzleproof explain`: show why, in the terminal or on a page."""

from .choosing import run_on
from .parsing import Parser


def main(parser: Parser, arguments: list[str]) -> int:
    return run_on(parser, arguments, lambda front: front.explain)
