"""What the claims about `solve` share: input files to try, and runs of the real command.

A clean file can be rewritten in every form that the manual accepts, damaged by one character, or
delivered a few bytes at a time. A reader's fast path must agree with its plain one on all of them.
"""

from __future__ import annotations

import io
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import clipped
from ...solvers.formats.decoding import CHUNK
from ...solvers.formats.text import Text
from ..pool import PACKAGE, python_command, python_environment
from . import Refuted, Run, expect

# ---- Input files

LONG = 600_000  # characters: more than the readers hold at once


def _digits(zero: int) -> Callable[[str], str]:
    return lambda text: text.translate({ord("0") + digit: zero + digit for digit in range(10)})


# The forms that the manual accepts, each as a way to rewrite a clean file.
FORMS: dict[str, Callable[[str], str]] = {
    "lower case": str.lower,
    "upper case": str.upper,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).replace("\n", "\r", 3),
    "no last line end": str.rstrip,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "odd spaces": lambda text: text.replace(" ", "\t\u00a0").replace("\n", " \n\u3000"),
    "Ctrl-Z": lambda text: text + "\x1a",
    "Ctrl-Z on the last line": lambda text: text.rstrip() + "\x1a\r\n",
    "Persian digits": _digits(0x06F0),
    "Arabic-Indic digits": _digits(0x0660),
    "full-width digits": _digits(0xFF10),
    "direction marks": lambda text: re.sub(r"(\w+)", "\u202b\\1\u200f\u202c", text),
    "commas": lambda text: text.replace(" ", ",").replace("\n", ",,\n,,,\n"),
    "Arabic commas": lambda text: text.replace(" ", "\u060c "),
    "full-width commas": lambda text: text.replace(" ", "\uff0c"),
    "semicolons": lambda text: text.replace(" ", ";"),
    "quoted cells": lambda text: re.sub(r"(\w+)", '"\\1"', text).replace(" ", ","),
    "quoted lines": lambda text: re.sub(r"(.+)", '"\\1",""', text),
    "leading zeros": lambda text: re.sub(r"(\d+)", r"00\1", text),
    "a value of 1,000 characters": lambda text: re.sub(
        r"\d+", lambda number: number[0].zfill(1000), text, count=1
    ),
    "comments": lambda text: "# 1 2\n" + text.replace("\n", " # 7,,x\n"),
    "a long comment": lambda text: " " * 9000 + "#" + "x" * LONG + "\n" + text,
    "a long gap": lambda text: text.replace("\n", " " * LONG + "\n", 1),
    "many blank lines": lambda text: text.replace("\n", "\n" * 5000, 1),
    "a title": lambda text: "\u53c2 round two,,final\n" + text,
}
ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")  # each after a BOM

# Several at once, as programs save them: the forms in order, and the encoding if there is a BOM.
SAVED: dict[str, tuple[tuple[str, ...], str | None]] = {
    "by a spreadsheet": (("upper case", "quoted cells", "CRLF", "Ctrl-Z"), "utf-8"),
    "in Persian": (("direction marks", "Arabic commas", "Persian digits", "CR"), "utf-16-le"),
    "in Japanese": (("full-width commas", "full-width digits", "no last line end"), None),
    "by hand": (("lower case", "blank lines", "comments", "a long comment"), None),
}


def rewritten(text: str, forms: tuple[str, ...] = (), encoding: str | None = None) -> bytes:
    """Apply these FORMS in order, and encode the text. A named encoding gets a BOM."""
    for form in forms:
        text = FORMS[form](text)
    return f"\ufeff{text}".encode(encoding) if encoding else text.encode()


def every_form(text: str) -> dict[str, bytes]:
    """Return the text in each form and each encoding, one at a time, by name."""
    return {form: rewritten(text, (form,)) for form in FORMS} | {
        encoding: rewritten(text, (), encoding) for encoding in ENCODINGS
    }


# The neighbours in ASCII of everything that a fast path looks for, and some that are not ASCII.
STRAYS = ' \t\n\n\x1f!"#,/001679:;Nnx\u06f3\u00a0'


class WatchedText(Text):
    """A text that counts the lines that a reader's fast path has taken."""

    fast_lines = 0

    def accept(self, size: int, lines: int) -> None:
        self.fast_lines += lines
        super().accept(size, lines)


class Trickle(io.BytesIO):
    """A stream that gives `size` bytes at a time, as a pipe might."""

    def __init__(self, data: bytes, size: int) -> None:
        super().__init__(data)
        self.size = size

    def read1(self, _: int | None = -1, /) -> bytes:
        return super().read1(self.size)


def arrivals(data: bytes) -> list[Callable[[], Trickle]]:
    """List ways for data to arrive: as from a file and, if it is short, a few bytes at a time."""
    return [partial(Trickle, data, size) for size in (CHUNK, 1, 23) if len(data) < 4000 * size]


def damage(rng: random.Random, text: str) -> str:
    """Insert, replace or delete one character, often at the start or end of a line."""
    line_ends = [index for index, char in enumerate(text) if char == "\n"]
    at = rng.choice([rng.randrange(len(text)), rng.choice(line_ends) + rng.randint(-1, 1)])
    new, removed = rng.choice([(rng.choice(STRAYS), 0), (rng.choice(STRAYS), 1), ("", 1)])
    return text[:at] + new + text[at + removed :]


def expect_faults_found(
    rng: random.Random,
    program: Callable[[Text], Iterable[object]],
    lines: Sequence[str],
    faults: Iterable[str],
    places: Sequence[int],
    tries: int = 3,
) -> None:
    """Put each fault in place of one line of a large file, and expect an error at that line.

    It is tried at one of the `places` in each of `tries` equal parts of them. The plain path
    would take too long to read so many large files, so it is not asked.
    """
    for fault, part in product(faults, range(tries)):
        start, end = (len(places) * bound // tries for bound in (part, part + 1))
        place = rng.choice(places[start:end])
        text = "\n".join([*lines[:place], fault, *lines[place + 1 :], ""])
        *_, last = "no answer", *until_error(program, Text.of(text, "input"))
        expect(
            str(last)[:200].partition(": found")[0],
            f"raised InputError: input:{place + 1}",
            input=f"{len(lines):,} lines, which begin {text[:40]!r}",
            fault=f"line {place + 1:,} is {clipped(repr(fault), 300)}",
        )


def until_error(program: Callable[..., Iterable[object]], *arguments: object) -> list[object]:
    """List a program's answers, followed by the error that ended them, if one did."""
    given: list[object] = []
    try:
        given.extend(program(*arguments))
    except Exception as error:
        given.append(f"raised {type(error).__name__}: {error}")
    return given


# ---- Run `puzzleproof solve` as a user does, and compare all that it prints

IMPORT_LOG = "import time:"
USAGE = ("usage:", " ")  # how the lines of the summary before a usage error begin
SHOWN = 2000  # bytes of each input in a counterexample


class Call(NamedTuple):
    """One use of the command, and what must come of it."""

    about: str
    arguments: str  # after `solve`
    answers: Sequence[object]
    files: Mapping[str, str | bytes] = {}  # in the working folder
    piped: Sequence[str | bytes] = ()  # the pieces of standard input
    warnings: Sequence[str] = ()  # the FILE:LINE of each
    error: str = ""  # its FILE:LINE, or the command's name, if the call must be refused
    fast: bool | None = None  # whether the fast path must be taken, where that is certain


def start_solve(
    arguments: Sequence[str], log_imports: bool = False, **options: Any
) -> subprocess.Popen[bytes]:
    """Start `puzzleproof solve` with these arguments. The options are those of `Popen`."""
    environment = python_environment()
    environment.pop("PYTHONUNBUFFERED", None)  # it would hide a missing flush
    if log_imports:
        environment["PYTHONPROFILEIMPORTTIME"] = "1"
    command = [*python_command(PACKAGE.name), "solve", *arguments]
    return subprocess.Popen(command, env=environment, **options)


def check_calls(run: Run, calls: Iterable[Call], fast_module: str = "") -> None:
    """Make each call, and refute the claim if its output, exit status or messages are wrong.

    A call took the fast path if Python's log of imports shows `fast_module`.
    """
    made = 0
    for call in calls:
        status, output, errors = _run_call(call)
        log = [line for line in errors if line.startswith(IMPORT_LOG)]
        messages = [line for line in errors if not line.startswith((IMPORT_LOG, *USAGE))]
        case = _described(call) | ({"messages": "\n".join(messages)} if messages else {})

        lines = output.splitlines(keepends=True)
        for number, (got, answer) in enumerate(zip_longest(lines, call.answers), 1):
            if answer is None or got != f"{answer}\n":
                wanted = None if answer is None else f"{answer}\n"
                raise Refuted(**case, line=number, expected=_line(wanted), got=_line(got))
        expect(status, 2 if call.error else 0, **case, of="the exit status")
        places = [*call.warnings, call.error] if call.error else [*call.warnings]
        expect(
            [message.partition(": ")[0] for message in messages], places, **case, of="the messages"
        )
        if call.fast is not None:
            loaded = any(line.endswith(f".{fast_module}") for line in log)
            expect(loaded, call.fast, **case, of="whether the fast path was taken")
        made += 1
    run.facts["commands run"] = made


def _run_call(call: Call) -> tuple[int, str, list[str]]:
    """Return the exit status, the output, and the lines of standard error."""
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors,
    ):
        for name, content in call.files.items():
            Path(folder, name).write_bytes(_encoded(content))
        process = start_solve(
            call.arguments.split(),
            log_imports=call.fast is not None,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=errors,
            cwd=folder,
        )
        assert process.stdin
        with suppress(OSError), process.stdin:  # it may stop reading at an error
            process.stdin.writelines(map(_encoded, call.piped))
        status = process.wait()
        output.seek(0)
        errors.seek(0)
        return status, output.read(), errors.read().splitlines()


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _line(line: str | None) -> str:
    return "the end of the output" if line is None else repr(line)


def _described(call: Call) -> dict[str, str]:
    def excerpt(pieces: Sequence[str | bytes]) -> str:
        start = b"".join(_encoded(piece[:SHOWN]) for piece in pieces[:SHOWN])[:SHOWN]
        text = start.decode(errors="backslashreplace")
        return text if len(start) < SHOWN else f"{text}... (cut short)"

    inputs = {f"file {name}": excerpt([content]) for name, content in call.files.items()}
    if call.piped:
        inputs["standard input"] = excerpt(call.piped)
    return {"case": call.about, "command": f"puzzleproof solve {call.arguments}", **inputs}
