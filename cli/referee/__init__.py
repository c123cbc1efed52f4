"""`puzzleproof referee`: the judge's side alone, for a person or another tool."""

from ..parsing import Parser, run_puzzle


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof referee robot --special east")
    return run_puzzle(parser, arguments, __name__, ["robot"])
