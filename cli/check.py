"""`puzzleproof check`. It needs no third-party package, so it prints without rich."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..verify.certificates import Certificate, compare_with_installed, solver_hash
from ..verify.checker.values import require
from ..verify.options import Arguments
from ..verify.puzzle import Puzzle
from ..verify.registry import built_in, is_file
from .checking import report
from .choosing import SOLVER, add_settings, chosen, options_of_built_ins, refuse_settings
from .parsing import Parser


def main(parser: Parser, words: list[str]) -> int:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a certificate, or a folder of them")
    add("--against", nargs="+", dest="files", metavar="FILE", help="the input it must be about")
    add("--installed", action="store_true", help="also compare with the installed solver")
    add("--model", metavar="FILE.py", help="the puzzle file whose table it must hold")
    parser.add_options([SOLVER])
    add_settings(parser)
    add("--json", action="store_true", help="print JSON")
    add("--quiet", action="store_true", help="print only failures and the count")
    parser.add_options(options_of_built_ins("check input"))
    args = Arguments(**vars(parser.parse_intermixed_args(words)))
    if args.model is None:
        if args.solver is not None:
            parser.error("--solver goes with --model")
        refuse_settings(args)
        return report(args.paths, args.json, args.quiet, partial(_compare, args))
    if not is_file(args.model):
        parser.error(f"found --model {args.model}, expected a FILE.py")
    with chosen(args.model, args) as puzzle:
        return report(args.paths, args.json, args.quiet, partial(_with_model, puzzle, args))


def _with_model(model: Puzzle[Any], args: Arguments, checked: Certificate) -> list[str]:
    """Compare a valid certificate with a puzzle file's table, and return notes."""
    part = model.mismatch(checked) if checked["format"] == 2 else "format"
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
