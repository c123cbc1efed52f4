"""Test a snakes program on each rule, on generated games and on full-size boards."""

import os

from ...solvers.formats.snakes_map import read_board
from ...solvers.formats.snakes_play import Play
from ...verify.judge.snakes import SnakesSuite
from ...verify.judge.snakes_cases import Case
from ..inputs import add_slides, open_text
from ..parsing import Parser
from .steps import judge, parse


def add_reading(parser: Parser) -> None:
    add_slides(parser)
    parser.add_argument(
        "--count-line",
        choices=("yes", "no"),
        default="no",
        help="whether the scenarios are preceded by their number (default: no)",
    )


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof judge snakes --io stdin --count-line yes solution.cpp")
    add_reading(parser)
    add = parser.add_argument
    add(
        "--io",
        choices=("files", "stdin"),
        default="files",
        help="Map.txt and Play.txt in a scratch folder, or both on standard input (default: files)",
    )
    add(
        "--output-file", metavar="NAME", help="read the answers from this file, not standard output"
    )
    add("--case", metavar="FILE", help="run only this map and its scenarios; - is standard input")
    args = parse(parser, arguments)
    name = args.output_file
    if name is not None and (name != os.path.basename(name) or name in ("", ".", "..")):
        parser.error("--output-file takes a file's name, without a folder")
    suite = SnakesSuite(args.slides, args.count_line == "yes", args.io == "stdin", name, args.seed)
    only = None
    if args.case:
        text = open_text(args.case)
        board = read_board(text, alone=False)
        only = Case(board, tuple(Play(text, args.count_line)))
    changed = [
        word
        for option in ("slides", "count_line", "io", "output_file")
        if getattr(args, option) != parser.get_default(option)
        for word in (f"--{option.replace('_', '-')}", getattr(args, option))
    ]
    return judge(args, suite, only, lambda _: [*changed, "--case", "-"])
