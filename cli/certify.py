"""`puzzleproof certify`: make certificates, check them, and only then write them."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from ..errors import InputError, UsageError, counted, printable
from ..verify.certificates import certificates_of, checked_text
from ..verify.checker.values import Invalid, NotACertificate
from ..verify.options import Arguments
from ..verify.progress import warn
from ..verify.puzzle import Puzzle
from ..verify.registry import BUILT_IN, built_in
from .choosing import (
    PUZZLES,
    SOLVER,
    add_settings,
    chosen,
    options_of_built_ins,
    refuse_settings,
    solver_options,
)
from .files import Folder, Output
from .parsing import Parser, Status

SUMMARY = "SUMMARY.md"
HEADER = """\
# Certificates

Each file holds a statement and the evidence for it. To check them all, with no solver:

    puzzleproof check .

`puzzleproof check . --installed` also extracts the tables and trees again from the installed
solvers, and compares. The format is in puzzleproof's `docs/certificates.md`, so you can also write
a checker of your own. Below is what the checker said of each file when it was written.

| File | Establishes |
|---|---|
"""
# For a folder that holds a table, on which `--installed` would be refused.
HEADER_FOR_TABLES = HEADER.replace(
    "--installed` also extracts the tables and trees again from the installed\nsolvers,",
    "--model FILE.py` also works out a puzzle file's tables again from its\nrules,",
)
ROW = re.compile(r"\| `(.+?\.json)`.* \|\n")
ATTACHED = re.compile(r"\n`\w+/` holds .*\.\n")  # below the rows, a line on a folder of attachments


def main(parser: Parser, words: list[str]) -> int:
    add = parser.add_argument
    add("puzzle", nargs="?", help=f"{PUZZLES} (default: all three)")
    add("files", nargs="*", metavar="FILE", help="certify this input's answers, not the claims")
    add("-o", "--output", required=True, metavar="PATH", help="a folder; for answers, a file")
    parser.add_options([*options_of_built_ins("certify"), SOLVER, *options_of_built_ins("solver")])
    add_settings(parser)
    parser.add_options(options_of_built_ins("certify input"))
    args = parser.read(words)
    solver_options(args, args.puzzle)  # refuses any that has no solver
    if args.solver is not None and (args.files or args.puzzle is None):
        parser.error("--solver goes with one puzzle, and no input file")
    try:
        if args.puzzle is None:
            refuse_settings(args)
            _certify_claims(list(map(built_in, BUILT_IN)), args)
            return Status.OK
        with chosen(args.puzzle, args) as puzzle:
            _refuse_others_options(args)
            if args.files:
                _certify_input(puzzle, args)
            else:
                _certify_claims([puzzle], args)
        return Status.OK
    except Invalid as failure:  # from the checker, or a claim that failed before it was asked
        print(printable(f"Nothing was written: {failure}"), file=sys.stderr)
        return Status.WRONG
    except NotACertificate as problem:
        cause = f"not written, as it could not be checked: {problem}"
        raise InputError(args.output, None, cause) from None


def _refuse_others_options(args: Arguments) -> None:
    for option, name in options_of_built_ins("certify").items():
        is_given = getattr(args, option.name) != option.default
        if is_given and (args.files or args.solver is not None or args.puzzle != name):
            right = f"`certify {name} -o DIR {option.flag}`"
            raise UsageError(f"{option.flag} goes with the claims of {name}: {right}")


def _certify_input(puzzle: Puzzle[Any], args: Arguments) -> None:
    output = Output(args.output)
    text, sentence = checked_text(puzzle.certify_input(args.files, args))
    output.write(text)
    print(f"{printable(args.output)}: {sentence}")


def _certify_claims(puzzles: Sequence[Puzzle[Any]], args: Arguments) -> None:
    owners = {pattern: puzzle for puzzle in puzzles for pattern in puzzle.certificate_files(args)}

    def is_ours(name: str, text: str) -> bool:
        if name == SUMMARY:
            return _is_our_summary(text)
        return any(
            re.fullmatch(names, name) and owners[names].wrote(name, text) for names in owners
        )

    folder = Folder(args.output, "certify", "|".join([re.escape(SUMMARY), *owners]), is_ours)
    files: dict[str, str] = {}
    rows, attached, count = [], {}, 0
    for puzzle in puzzles:
        certificates, sentences = certificates_of(puzzle), {}
        for name, certificate in certificates.items():
            files[f"{name}.json"], sentences[f"{name}.json"] = checked_text(certificate)
        if doubt := puzzle.doubt():
            caveat = f"That this is the puzzle file's table is tested, not proved: {doubt}."
            sentences = {name: f"{sentence} {caveat}" for name, sentence in sentences.items()}
        for note in puzzle.unused_members():
            warn(printable(f"warning: {note}"))
        rows += _rows(puzzle, sentences)
        count += len(certificates)
        for name, text in puzzle.attachments(certificates, args).items():
            files[name] = text
            inner = f"{Path(name).parent}/"
            attached[inner] = f"\n`{inner}` {puzzle.summary_text(inner)}\n"
    has_table = any(puzzle.origin for puzzle in puzzles)
    folder.write(
        files | {SUMMARY: _summary(args.output, list(files), rows, [*attached.values()], has_table)}
    )
    written = counted(count, "certificate")
    print(printable(f"Checked and wrote {written} and {SUMMARY} in {args.output}"))


def _rows(puzzle: Puzzle[Any], sentences: Mapping[str, str]) -> list[str]:
    """Return the summary's rows: one for each certificate, or for each numbered series."""
    rows = []
    for series, names in groupby(sentences, key=lambda name: re.sub(r"\d+\.json$", "", name)):
        first, *more = names
        if more:
            about = f"Each of these {len(more) + 1} {puzzle.summary_text(series)}"
            rows.append(f"| `{_spelled(first)}` to `{_spelled(more[-1])}` | {about} |\n")
        else:
            sentence = re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", printable(sentences[first]))
            rows.append(f"| `{_spelled(first)}` | {sentence} |\n")
    return rows


def _summary(
    folder: str, written: list[str], rows: list[str], attached: list[str], has_table: bool
) -> str:
    """Return the page that lists a folder's certificates, with the rows of earlier runs kept."""
    page = Path(folder, SUMMARY)
    earlier = page.read_text("utf-8", "replace") if page.is_file() else ""
    replaced = set(map(_spelled, written))
    kept = [
        row[0]
        for row in ROW.finditer(earlier)
        if row[1] not in replaced and Path(folder, row[1].replace(r"\|", "|")).exists()
    ]
    header = HEADER_FOR_TABLES if has_table or earlier.startswith(HEADER_FOR_TABLES) else HEADER
    return "".join([header, *kept, *rows, *dict.fromkeys([*ATTACHED.findall(earlier), *attached])])


def _is_our_summary(text: str) -> bool:
    """Say whether `certify` wrote this summary. With so much as a line added, it is the user's."""
    header = HEADER_FOR_TABLES if text.startswith(HEADER_FOR_TABLES) else HEADER
    rows = ATTACHED.sub("", text.removeprefix(header)).splitlines(keepends=True)
    return text.startswith(header) and all(map(ROW.fullmatch, rows))


def _spelled(name: str) -> str:
    return printable(name).replace("`", "'").replace("|", r"\|")
