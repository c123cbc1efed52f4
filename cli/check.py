"""Check certificates, and say what each establishes. This needs no third-party package.

Exit status: 0 if all are valid, 1 if one is invalid, 2 if one cannot be read as a certificate.
"""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError, printable
from ..solvers.formats.decoding import open_file
from ..verify.certificates import Certificate, compare_with_installed, solver_hash
from ..verify.checker import MAX_BYTES, check, parse
from ..verify.checker.values import Invalid, NotACertificate, require
from ..verify.options import Arguments
from ..verify.puzzle import Puzzle
from ..verify.registry import built_in, is_file
from .choosing import SOLVER, add_settings, chosen, options_of_built_ins, refuse_settings
from .parsing import Parser

STATUSES = {"valid": 0, "invalid": 1, "unreadable": 2}

Compare = Callable[[Any], Sequence[str]]  # notes on a valid certificate; it may raise Invalid


def main(parser: Parser, words: list[str]) -> int:
    _add_basic_options(parser)
    add = parser.add_argument
    add("--against", nargs="+", dest="files", metavar="FILE", help="the input it must be about")
    add("--installed", action="store_true", help="also compare with the installed solver")
    add("--model", metavar="FILE.py", help="the puzzle file whose table it must hold")
    parser.add_options([SOLVER])
    add_settings(parser)
    parser.add_options(options_of_built_ins("check input"))
    args = Arguments(**vars(parser.parse_intermixed_args(words)))
    if args.model is None:
        if args.solver is not None:
            parser.error("--solver goes with --model")
        refuse_settings(args)
        return _report(args.paths, args.json, args.quiet, partial(_compare, args))
    if not is_file(args.model):
        parser.error(f"found --model {args.model}, expected a FILE.py")
    with chosen(args.model, args) as puzzle:
        return _report(args.paths, args.json, args.quiet, partial(_with_model, puzzle, args))


def _with_model(model: Puzzle[Any], args: Arguments, checked: Certificate) -> list[str]:
    """Compare a valid certificate with a puzzle file's table, and return notes."""
    part = model.mismatch(checked) if checked["format"] == 2 else "format"
    if part and checked["format"] == 2 and model.loading and model.doubt():
        part = model.loading.again().mismatch(checked)  # an earlier one may have left something
    require(part is None, f"it is not about {args.model}: they differ in the {part}")
    _refuse_options_for_format_1(args)
    notes = [f"Its table is the one that {args.model} gives."]
    if checked["kind"] == "solver" and args.solver is None:
        notes.append("Its solver's table was compared with no file; --solver names one.")
    elif checked["kind"] == "solver":
        notes.append(f"Its solver's table is the one that {args.solver} gives.")
    return notes


def _refuse_options_for_format_1(args: Arguments) -> None:
    """A format 2 certificate is about its own table, whatever puzzle's name it has as a label."""
    require(not args.files, "it is about a table, not about the --against files")
    require(not args.installed, "it is about a table, not about an --installed solver; see --model")


def _compare(args: Arguments, checked: Certificate) -> list[str]:
    """Compare a valid certificate with input files and the installed solver, and return notes."""
    if checked["format"] == 2:
        _refuse_options_for_format_1(args)
        return []
    puzzle, notes = built_in(checked["puzzle"]), []
    if args.files:
        require(checked["kind"] == "answers", "it is about a claim, not about the --against files")
        part = puzzle.input_mismatch(checked, args.files, args)
        require(part is None, f"it is not about the --against files: they differ in the {part}")
        notes.append(f"It is about the --against files{puzzle.reading(checked)}.")
    if args.installed:
        notes += compare_with_installed(puzzle, checked)
    if checked["provenance"].get("solver_sha256") not in (None, solver_hash(puzzle.name)):
        notes.append("The installed solver's source has another hash; the statement still holds.")
    return notes


# ---- The part that the one-file checker has too. It is cut from here, and runs on Python 3.9.


def _add_basic_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a certificate, or a folder of them")
    add("--json", action="store_true", help="print JSON")
    add("--quiet", action="store_true", help="print only failures and the count")


def _report(paths: Sequence[str], as_json: bool, quiet: bool, compare: Compare) -> int:
    """Check these certificates and folders of them, print the results, and return the status."""
    entries = []
    for named in paths:
        below = list(map(str, _files(Path(named), set()))) if os.path.isdir(named) else []
        for path in below or [named]:
            entries.append(_entry(path, compare))
            if not as_json:
                _print(entries[-1], quiet)
    counts = Counter(entry["status"] for entry in entries)
    if as_json:
        print(json.dumps({"certificates": entries}, indent=2))
    elif len(entries) > 1 or quiet:
        print(f"Certificates: {', '.join(f'{n} {status}' for status, n in counts.items())}.")
    return max(STATUSES[status] for status in counts)


def _files(folder: Path, seen: set[str]) -> Iterator[Path]:
    """Yield the JSON files at any depth, and whatever cannot be read and so might hide one."""
    if os.path.realpath(folder) in seen:
        return
    seen.add(os.path.realpath(folder))
    try:
        inside = [folder / name for name in sorted(os.listdir(folder))]
    except OSError:
        yield folder
        return
    for path in inside:
        if os.path.isdir(path):
            yield from _files(path, seen)
        elif not os.path.lexists(path):  # listed, in a folder that cannot be entered
            yield path
        elif path.suffix.lower() == ".json":
            is_a_broken_link = not os.path.exists(path)
            if is_a_broken_link or os.path.isfile(path):
                yield path


def _entry(path: str, compare: Compare) -> dict[str, Any]:
    try:
        certificate = _load(path)
        sentence = check(certificate)
        notes = compare(certificate)
    except Invalid as failure:
        return {"path": path, "status": "invalid", "reason": str(failure)}
    except NotACertificate as problem:
        line = getattr(problem.__cause__, "lineno", None)
        return {"path": path, "status": "unreadable", "reason": str(problem), "line": line}
    except InputError as error:
        reason = f"it could not be compared: {error}"
        return {"path": path, "status": "unreadable", "reason": reason, "line": None}
    about = {"puzzle": certificate["puzzle"], "kind": certificate["kind"]}
    return {"path": path, "status": "valid", **about, "establishes": sentence, "notes": notes}


def _load(path: str) -> Any:
    if not path:
        raise NotACertificate("found an empty name, expected a certificate or a folder")
    try:
        if os.path.isdir(path):
            os.listdir(path)
            raise NotACertificate("found no .json file in this folder, expected certificates")
        with open_file(path) as file:
            return parse(file.read(MAX_BYTES + 1))
    except InputError as error:
        raise NotACertificate(error.cause) from None
    except OSError as error:
        raise NotACertificate(f"cannot be read: {error.strerror}") from None


def _print(entry: dict[str, Any], quiet: bool) -> None:
    if entry["status"] == "unreadable":
        print(InputError(entry["path"] or "''", entry["line"], entry["reason"]), file=sys.stderr)
    elif entry["status"] == "invalid":
        print(printable(f"{entry['path']}: INVALID: {entry['reason']}"))
    elif not quiet:
        print(printable(f"{entry['path']}: valid. {entry['establishes']}"))
        for note in entry["notes"]:
            print(printable(f"  note: {note}"))


def stand_alone() -> None:
    """Be the command line of the one-file checker."""
    parser = argparse.ArgumentParser(description="Check certificates.", allow_abbrev=False)
    _add_basic_options(parser)
    args = parser.parse_intermixed_args()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may not fit the encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _report(args.paths, args.json, args.quiet, compare=lambda certificate: [])
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again on the way out
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            print(f"<stdout>: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        status = 130
    sys.exit(status)
