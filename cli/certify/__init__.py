"""`puzzleproof certify`: make certificates, check them, and only then write them.

A puzzle whose answers can be certified has a module here with `answers(parser, args)`, which makes
the certificate, and `mismatch(parser, args, statement)`, which serves `check --against`.
"""

from __future__ import annotations

import sys
from argparse import Namespace
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from ...models import PUZZLES
from ...solvers.formats.errors import InputError, printable
from ...verify.certify import Certificate, checked_text
from ...verify.checker.values import Invalid, NotACertificate
from ..files import refuse_overwriting, write_all, write_whole
from ..inputs import add_play_layout, add_slides
from ..parsing import Parser, Status

SUMMARY = """\
# Certificates

Each file holds a statement and the evidence for it. To check them all, with no solver:

    puzzleproof check .

`puzzleproof check . --installed` also extracts the tables and trees again from the installed
solvers, and compares. The format is in puzzleproof's `docs/certificates.md`, so you can also write
a checker of your own. Below is what the checker said of each file when it was written.

| File | Establishes |
|---|---|
"""


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof certify die examples/die/sample-1.txt -o sample.json")
    add = parser.add_argument
    add("puzzle", nargs="?", choices=PUZZLES, help="default: all three")
    add("files", nargs="*", metavar="FILE", help="certify this input's answers, not the claims")
    add("-o", "--output", required=True, metavar="PATH", help="a folder; for answers, a file")
    add("--dimacs", action="store_true", help="also write the theorem's CNF and DRUP files")
    add_slides(parser)
    add_play_layout(parser)
    args = parser.parse_intermixed_args(arguments)
    if args.dimacs and (args.files or args.puzzle not in (None, "snakes")):
        parser.error("--dimacs goes with the snakes theorem: `certify snakes -o DIR --dimacs`")
    try:
        return _answers(parser, args) if args.files else _claims(args)
    except Invalid as failure:
        print(f"Nothing was written, as the checker refuses it: {failure}", file=sys.stderr)
        return Status.WRONG
    except NotACertificate as problem:
        cause = f"not written, as it could not be checked: {problem}; split the input"
        raise InputError(args.output, None, cause) from None


def inputs_of(puzzle: str) -> ModuleType | None:
    """The module for a puzzle's input files, if it has any."""
    name = f"{__name__}.{puzzle}"
    return import_module(name) if find_spec(name) else None


def _answers(parser: Parser, args: Namespace) -> int:
    module = inputs_of(args.puzzle)
    if module is None:
        parser.error(f"the {args.puzzle} puzzle has no input file, only claims to certify")
    refuse_overwriting(args.output, *args.files)
    text, sentence = checked_text(module.answers(parser, args))
    write_whole(args.output, text)
    print(f"{printable(args.output)}: {sentence}")
    return Status.OK


def _claims(args: Namespace) -> int:
    made: dict[str, Certificate] = {}
    for puzzle in [args.puzzle] if args.puzzle else PUZZLES:
        made |= import_module(f"...verify.certify.{puzzle}", __name__).claims()
    files, summary = {}, SUMMARY
    for name, each in made.items():
        files[f"{name}.json"], sentence = checked_text(each)
        summary += f"| `{name}.json` | {sentence} |\n"
    if args.dimacs:
        from ...verify.certify.snakes_theorem import dimacs

        files |= {f"dimacs/{name}": text for name, text in dimacs(made["snakes-theorem"]).items()}
        summary += "\n`dimacs/` holds each obligation of the theorem for an outside DRUP checker.\n"
    write_all(args.output, files | {"SUMMARY.md": summary})
    print(f"Checked and wrote {len(made)} certificates and SUMMARY.md in {printable(args.output)}")
    return Status.OK
