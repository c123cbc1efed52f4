"""Print the total of each data set of die operations."""

from ...solvers.programs.die import totals
from ..inputs import add_die_file, open_text
from ..parsing import Parser
from . import add_engine, send


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof solve die examples/die/sample-1.txt")
    add_die_file(parser)
    add_engine(parser)
    args = parser.parse_args(arguments)
    return send(totals(open_text(args.file), args.engine))
