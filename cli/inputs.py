"""From file arguments to readers: the options and defaults that all commands share."""

from __future__ import annotations

import io
import sys
from contextlib import suppress
from typing import cast

from ..errors import InputError
from ..solvers.formats.decoding import open_file
from ..solvers.formats.text import Text
from .opened import note_input
from .parsing import Parser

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


def open_input(path: str) -> io.BufferedReader:
    stream = standard_input() if path == "-" else open_file(path)
    with suppress(io.UnsupportedOperation):  # a stream in memory is no file
        note_input(stream.fileno())
    return stream


def name_of(path: str) -> str:
    return STDIN if path == "-" else path


def open_text(path: str) -> Text:
    return Text(open_input(path), name_of(path), warn)


def add_input_file(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
