"""From file arguments to readers: the options and defaults that all commands share."""

from __future__ import annotations

import io
import os
import sys
from argparse import Namespace
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from ..models.data import SLIDES, Board
from ..solvers.formats.decoding import open_file
from ..solvers.formats.errors import InputError
from ..solvers.formats.text import Text
from .parsing import Parser

if TYPE_CHECKING:
    from ..solvers.formats.snakes_play import Play

STDIN = "<stdin>"


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def standard_input() -> io.BufferedReader:
    if sys.stdin is None:
        raise InputError(STDIN, None, "found it closed, expected some input")
    return cast(io.BufferedReader, sys.stdin.buffer)


def unbuffered_input() -> io.FileIO:
    """Standard input for a dialogue, which must not be read past the current line."""
    return io.FileIO(standard_input().fileno(), closefd=False)


def open_text(path: str) -> Text:
    if path == "-":
        return Text(standard_input(), STDIN, warn)
    return Text(open_file(path), path, warn)


def add_die_file(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )


def add_slides(parser: Parser, default: str | None = "chain") -> None:
    parser.add_argument(
        "--slides",
        choices=SLIDES,
        default=default,
        help="whether a tail that is another snake's head slides again "
        f"(default: {default or 'accept either'})",
    )


def add_play_layout(parser: Parser) -> None:
    parser.add_argument(
        "--count-line",
        choices=("auto", "yes", "no"),
        default="auto",
        help="whether PLAY begins with the number of scenarios (default: auto)",
    )
    parser.add_argument(
        "--wrapped", action="store_true", help="ignore line breaks; needs --count-line yes or no"
    )


def add_snakes_files(parser: Parser) -> None:
    parser.add_argument(
        "map",
        nargs="?",
        metavar="MAP",
        help="default: Map.txt; a lone - reads the map, then the scenarios, from standard input",
    )
    parser.add_argument(
        "play", nargs="?", metavar="PLAY", help="default: Play.txt; - is standard input"
    )
    add_slides(parser)
    add_play_layout(parser)


def open_snakes(parser: Parser, args: Namespace, fast: bool = True) -> tuple[Board, Play]:
    from ..solvers.formats.snakes_map import SWAPPED, read_board
    from ..solvers.formats.snakes_play import Play

    if args.wrapped and args.count_line == "auto":
        parser.error("--wrapped needs --count-line yes or no: without lines no rule can decide")
    together = args.map == "-" and args.play in (None, "-")
    text = open_text(_default("Map.txt") if args.map is None else args.map)
    try:
        board = read_board(text, args.wrapped, fast, alone=not together)
    except InputError as error:
        if SWAPPED in error.cause or not _begins_like_a_map(args.play):
            raise
        raise InputError(error.file, error.line, f"{error.cause}; {SWAPPED}") from None
    if not together:
        text = open_text(_default("Play.txt") if args.play is None else args.play)
    return board, Play(text, args.count_line, args.wrapped)


def _begins_like_a_map(path: str | None) -> bool:
    if path is None or not os.path.isfile(path):
        return False
    with open_file(path) as file, suppress(InputError):
        text = Text(file, path)
        text.skip_title(4)
        return len(text.take()) == 4
    return False


def _default(name: str) -> str:
    """The file of this name here, in whatever letter case it was saved."""
    if os.path.exists(name):
        return name
    matches = sorted(entry for entry in os.listdir() if entry.lower() == name.lower())
    if len(matches) > 1:
        raise InputError(name, None, f"found {' and '.join(matches)}, expected one: name it")
    return matches[0] if matches else name
