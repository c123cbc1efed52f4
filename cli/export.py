"""`puzzleproof export`: problem packages, stand-alone submissions, and the checker as one file."""

from __future__ import annotations

import io
import os
import re
import shutil
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..errors import Failed, InputError, printable
from ..verify.export.bundle import bundle
from ..verify.export.package import (
    FORMATS,
    LICENCES,
    MAX_TESTS,
    Terms,
    make_package,
    make_single_file,
)
from ..verify.export.problem import problem_of
from ..verify.judge.judging import RUNNING
from ..verify.opened import note_input
from ..verify.options import Arguments, positive
from ..verify.puzzle import Puzzle
from .check import stand_alone
from .choosing import puzzle_first
from .files import Content, Folder, Output
from .parsing import Parser, Status, typed

ABOUT_THE_CHECKER = """\
Check puzzleproof's certificates: python3 check.py PATH ... [--json] [--quiet]

This is all that has to be trusted: the rules of the puzzles, and the checker. It needs only the
standard library, runs no solver, and executes nothing that a certificate holds.
Exit status: 0 if all are valid, 1 if one is invalid, 2 if one cannot be read as a certificate."""


def main(general: Parser, words: list[str]) -> int:
    if words[:1] == ["checker"]:
        return _export_checker(Parser(f"{general.prog} checker"), words[1:])
    general.description = f"{general.description}\n`export checker` writes `check` as one file."
    with puzzle_first(general, words, "export") as (puzzle, parser, rest):
        args = _parse(parser, rest)
        export = _export_single_file if args.single_file else _export_package
        try:
            return _announce(args.output, export(puzzle, args))
        except Failed as failure:
            raise Failed(f"nothing was written: {failure}") from None


def _parse(parser: Parser, words: list[str]) -> Arguments:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        required=True,
        metavar="PATH",
        help="a new or empty folder, NAME.zip, or the single file; - is standard output",
    )
    what = parser.add_mutually_exclusive_group().add_argument
    what("--package", choices=FORMATS, help=f"the package's format (default: {FORMATS[0]})")
    what("--single-file", action="store_true", help="only a stand-alone submission")
    parser.add_options(option for option in RUNNING if option.name != "language")
    add(
        "--max-tests",
        type=typed(positive),
        metavar="N",
        help=f"secret tests (default: {MAX_TESTS})",
    )
    add(
        "--license",
        choices=LICENCES,
        default=LICENCES[0],
        metavar="NAME",
        help=f"{', '.join(LICENCES)} (default: %(default)s)",
    )
    add("--author", metavar="NAME", help="who owns the rights")
    for name, how in ("accepted", "pass"), ("wrong", "fail"):
        about = f"a solution of yours, which must {how} the tests; may be repeated"
        add(f"--{name}", action="append", default=[], metavar="SOURCE", help=about)
    add("--statement", metavar="FILE", help="your own, in TeX or Markdown")
    add("--uuid", type=UUID, help="the problem's identity (default: made from its name)")
    args = parser.read(words)
    if args.single_file and (args.accepted or args.wrong or args.statement or args.uuid):
        parser.error("--accepted, --wrong, --statement and --uuid go with a package")
    for path in filter(None, [*args.accepted, *args.wrong, args.statement, args.languages]):
        note_input(path)
    if args.license not in ("unknown", "public domain") and not args.author:
        parser.error(f"found --license {args.license} alone, expected an --author to grant it")
    if args.time_limit < 0.001:
        parser.error(f"found --time-limit {args.time_limit:g}, expected at least 0.001")
    return args


def _export_checker(parser: Parser, words: list[str]) -> int:
    parser.describe("Write the checker as one file.", "puzzleproof export checker -o check.py")
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help="- is standard output")
    path = parser.read(words).output
    Output(path).write(bundle(stand_alone, ABOUT_THE_CHECKER, explained=True))
    return _announce(path, [])


def _export_single_file(puzzle: Puzzle[Any], args: Arguments) -> list[str]:
    output = Output(args.output)
    output.write(make_single_file(problem_of(puzzle, args), args.time_limit, args.max_tests))
    return []


def _export_package(puzzle: Puzzle[Any], args: Arguments) -> list[str]:
    """Write the package, and return the notes for the setter."""
    chosen, stem = args.package or FORMATS[0], os.path.basename(os.path.abspath(args.output))
    is_zip = args.output.lower().endswith(".zip")
    if args.output == "-" or args.output.startswith(("/dev/stdout", "/dev/fd/")):
        is_zip, stem = True, re.sub("[^a-z0-9]", "", puzzle.name.lower()) or "problem"
    elif is_zip:
        stem = Path(stem).stem
    folder = "" if chosen == "domjudge" else stem
    place = Archive(args.output, folder) if is_zip else EmptyFolder(args.output)
    terms = Terms(
        chosen,
        args.time_limit,
        args.memory_limit,
        args.license,
        args.author,
        args.max_tests or MAX_TESTS,
        args.uuid,
        args.statement,
        accepted=list(map(Path, args.accepted)),
        wrong=list(map(Path, args.wrong)),
        languages=args.languages,
    )
    files, notes = make_package(problem_of(puzzle, args), terms)
    place.write(files)
    if chosen != "domjudge" and not re.fullmatch("[a-z0-9]+", stem):
        notes.append("the contest tools want a folder's name of a-z and 0-9 only")
    if chosen == "domjudge" and not is_zip:
        notes.append("DOMjudge imports a ZIP of this folder's files: -o NAME.zip writes one")
    return notes


def _announce(path: str, notes: list[str]) -> int:
    if path != "-":
        print(printable(f"Wrote {path}"), flush=True)
    for note in notes:
        print(printable(f"note: {note}"), file=sys.stderr)
    return Status.OK


def _mode(name: str) -> int:
    return 0o755 if name.endswith(".py") else 0o644


class Archive:
    """A ZIP of a package. The same package gives the same bytes.

    The format wants the files in one `folder` with the ZIP's name, and DOMjudge wants none.
    """

    def __init__(self, path: str, folder: str) -> None:
        if path == "-" and sys.stdout.isatty():
            raise InputError(path, None, "found a terminal, expected a pipe or a file for the ZIP")
        self._output, self._folder = Output(path), folder

    def write(self, files: Mapping[str, Content]) -> None:
        data = io.BytesIO()
        with ZipFile(data, "w") as archive:
            for name, text in files.items():
                entry = ZipInfo(f"{self._folder}/{name}" if self._folder else name)
                entry.create_system, entry.external_attr = 3, (stat.S_IFREG | _mode(name)) << 16
                archive.writestr(entry, text, ZIP_DEFLATED)
        self._output.write(data.getvalue())


class EmptyFolder:
    """A new or empty folder for a package. Any other is refused at once, before any work."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._folder = Folder(path, "export", names="", wrote=lambda *_: False)
        self._refuse_used()

    def write(self, files: Mapping[str, Content]) -> None:
        """Write the files. A failure leaves the folder as it was."""
        self._refuse_used()
        folder = Path(self._path)
        was_there = folder.exists()
        try:
            self._folder.write(files)
            for script in (folder / name for name in files if _mode(name) & 0o111):
                mode = script.stat().st_mode
                script.chmod(mode | (mode & 0o444) >> 2)
        except BaseException:
            with suppress(OSError):
                for entry in {folder / name.partition("/")[0] for name in files}:
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink(missing_ok=True)
                if not was_there:
                    folder.rmdir()
            raise

    def _refuse_used(self) -> None:
        if os.path.exists(self._path) and os.listdir(self._path):
            raise InputError(self._path, None, "found it in use, expected a new or empty folder")
