"""Test a die program against a complete conformance suite, and long and random inputs."""

from ...solvers.formats.die import read_data_sets
from ...verify.judge.die import DieSuite
from ..inputs import open_text
from ..parsing import Parser
from .steps import judge, parse


def add_format(parser: Parser) -> None:
    parser.add_argument(
        "--format",
        choices=("single", "multi"),
        default="single",
        help="JOI's one data set, or AOJ's several and a closing 0 (default: single)",
    )


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof judge die --format multi -- ./a.out")
    add_format(parser)
    parser.add_argument("--case", metavar="FILE", help="run only this input; - is standard input")
    args = parse(parser, arguments)
    suite, only = DieSuite(args.format == "multi", args.seed), None
    if args.case:
        only = tuple(tuple(each.operations()) for each in read_data_sets(open_text(args.case)))
        if len(only) > 1 and not suite.multi:
            parser.error("the case has several data sets, which needs --format multi")
        if not all(only):
            parser.error("the case is an empty data set, which AOJ's programs take for the end")
    return judge(args, suite, only, lambda _: [*["--format", "multi"] * suite.multi, "--case", "-"])
