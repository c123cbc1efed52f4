"""`puzzleproof judge`: test a user's program against the models."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import printable
from ..verify.judge import report
from ..verify.judge.judging import JUDGING, RUNNING, Options, judge, suite_and_options
from ..verify.judge.report import Counterexample
from ..verify.judge.suite import Case, Suite
from ..verify.opened import note_input
from ..verify.options import Arguments, Option
from ..verify.puzzle import Puzzle
from .choosing import puzzle_first
from .files import Folder, replace_all
from .parsing import Parser, Status
from .terminal import progress

MAX_INLINE = 600  # characters of input that a replay command spells out
EXPECTED, GOT = "expected.txt", "got.txt"  # what `--save` writes beside the case's own files


def main(general: Parser, words: list[str]) -> int:
    with puzzle_first(general, words, "judge") as (puzzle, parser, rest):
        return _judge(puzzle, _parse(puzzle, parser, rest))


def add_judging_options(parser: Parser, puzzle: Puzzle[Any]) -> None:
    """Add the options that `grade` takes too."""
    parser.add_options([puzzle.case_option, *JUDGING])
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--save", metavar="DIR", help="write the failing case there")


def _parse(puzzle: Puzzle[Any], parser: Parser, words: list[str]) -> Arguments:
    parser.usage = "%(prog)s [options] SOURCE_FILE\n       %(prog)s [options] -- COMMAND ..."
    parser.add_argument("source", nargs="?", metavar="SOURCE_FILE", help="a program to build")
    add_judging_options(parser, puzzle)
    split = words.index("--") if "--" in words else len(words)
    args = parser.read(words[:split])
    args.command = words[split + 1 :]
    if bool(args.source) == bool(args.command):
        parser.error("expected either a SOURCE_FILE, or a COMMAND after --")
    if args.command and args.language:
        parser.error("--language is for a SOURCE_FILE, and a COMMAND is run as it is")
    return args


def _judge(puzzle: Puzzle[Any], args: Arguments) -> int:
    suite, options = suite_and_options(puzzle, args)
    for word in args.command or [args.source]:
        note_input(word)
    saved = None if args.save is None else case_folder(args.save, "judge", suite, options)

    with progress("Judging", None) as bar:
        judgement = judge(suite, args.command or args.source, options, bar.update)

    replay, failure = None, judgement.counterexample
    if failure:
        if saved:
            saved.write(case_files(failure))
            print(printable(f"Saved the case in {args.save}"), file=sys.stderr)
        replay = _replay_command(puzzle, args, failure)
    if judgement.verdict == "CE":
        print(report.as_text(judgement), file=sys.stderr)
    if args.json:
        print(json.dumps(report.as_json(judgement, replay), indent=2))
    elif judgement.verdict != "CE":
        print(report.as_text(judgement, replay))
    return {"AC": Status.OK, "CE": Status.BAD_INPUT}.get(judgement.verdict, Status.WRONG)


def case_folder(path: str, command: str, suite: Suite[Case], options: Options) -> Folder:
    """Claim the folder into which `--save` will write a failing case."""
    names = [*suite.files(options.cases(suite)[0]), EXPECTED, GOT]
    return Folder(path, command, "|".join(map(re.escape, names)))


def case_files(failure: Counterexample) -> dict[str, str]:
    return {**failure.files, EXPECTED: failure.expected, GOT: report.escaped(failure.got)}


def _replay_command(puzzle: Puzzle[Any], args: Arguments, failure: Counterexample) -> str:
    """Return the shell command that runs one failing case again."""
    case = puzzle.case_name(failure.case)
    words = [
        *("puzzleproof", "judge", *puzzle.words()),
        *_changed(puzzle.usage["judge"].options, args),
        *(puzzle.case_option.flag, case),
        *([f"--seed={args.seed}"] if args.seed and case != "-" else []),  # a name may depend on it
        *_changed(RUNNING, args),
        *([_plain(args.source)] if args.source else ["--", *args.command]),
    ]
    feeder = f"{_shell(_feeder(args, failure))} | " if case == "-" else ""
    return feeder + _shell(words)


def _changed(options: Iterable[Option], args: Arguments) -> Iterator[str]:
    """Yield the words for those options that were not left at their defaults."""
    for option in options:
        flag, value = option.flag, getattr(args, option.name)
        if value is True:
            yield flag
        elif value != option.default:
            yield from [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def _feeder(args: Arguments, failure: Counterexample) -> list[str]:
    """Return a command that prints the failing input."""
    text = failure.input
    if len(text) > MAX_INLINE:
        if args.save is not None:
            return ["cat", *(_plain(os.path.join(args.save, name)) for name in failure.files)]
        if args.case and os.path.isfile(args.case) and not args.case.startswith(("-", "/dev/")):
            return ["cat", args.case]
        if kept := _kept(text):
            return ["cat", kept]
    spelled = text.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    return ["printf", "--", spelled] if text.startswith("-") else ["printf", spelled]


def _kept(text: str) -> str | None:
    """Keep a long case in the user's cache, and return its path if that could be done."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = hashlib.sha256(text.encode()).hexdigest()[:16]
    path = Path(cache, "puzzleproof", f"case-{name}.txt").absolute()
    try:
        replace_all(path.parent, {path.name: text})
    except OSError:
        return None
    return str(path)


def _plain(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _shell(words: Iterable[str]) -> str:
    """Write a command line that is safe to print, and means these very words."""

    def quote(word: str) -> str:
        if word.isprintable():
            return shlex.quote(word)
        plain = {byte for byte in range(32, 127) if byte not in b"'\\"}
        spelled = (chr(b) if b in plain else f"\\{b:03o}" for b in os.fsencode(word))
        return f"$'{''.join(spelled)}'"

    return " ".join(map(quote, words))
