"""`puzzleproof grade`: judge every submission in a folder, and give each a score."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.live import Live
from rich.table import Table
from rich.text import Text

from ..errors import UsageError, counted, printable, quoted
from ..verify.judge import grading, languages, report
from ..verify.judge.grading import Mark
from ..verify.judge.judging import Options, suite_and_options
from ..verify.judge.process import scratch_folder
from ..verify.judge.submissions import FEEDBACK_START, Finder, Submission
from ..verify.judge.suite import Case, Suite
from ..verify.options import Arguments
from ..verify.puzzle import Puzzle
from .choosing import puzzle_first
from .files import Folder, Output
from .judge import add_judging_options, case_files, case_folder
from .parsing import Parser, Status, typed
from .terminal import console

MAX_NAME = 250  # bytes of a feedback file's name, which leaves room for `.txt`


def main(general: Parser, words: list[str]) -> int:
    with puzzle_first(general, words, "judge") as (puzzle, parser, rest):
        parser.description, parser.epilog = general.description, general.epilog
        args = _parse(puzzle, parser, rest)
        with scratch_folder() as scratch:
            return _grade(puzzle, args, Path(scratch))


def _parse(puzzle: Puzzle[Any], parser: Parser, words: list[str]) -> Arguments:
    add = parser.add_argument
    add(
        "folder",
        metavar="FOLDER",
        help="a folder or a ZIP, with a file, folder or ZIP for each student",
    )
    add("--csv", metavar="FILE", help="write the marks there, for a spreadsheet")
    add("--feedback", metavar="DIR", help="write a file for each submission there")
    add("--match", metavar="GLOB", help="picks the file in a submission that has several")
    add(
        "--student",
        metavar="REGEX",
        type=typed(_student_pattern),
        help="its first group is the student, in the name of a file or folder",
    )
    add_judging_options(parser, puzzle)
    return parser.read(words)


def _student_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(unicodedata.normalize("NFC", text))
    except (re.error, OverflowError) as error:
        raise UsageError(f"found {quoted(text)}, expected a regular expression: {error}") from None
    if not pattern.groups:
        raise UsageError(f"found {quoted(text)}, expected brackets round the student's name")
    return pattern


def _grade(puzzle: Puzzle[Any], args: Arguments, scratch: Path) -> int:
    suite, options = suite_and_options(puzzle, args)
    if not (args.feedback or args.save or args.json):  # nobody would see the smaller case
        options = options._replace(shrink=False)
    finder = _finder(args, puzzle.name, scratch)
    found = finder.submissions(Path(args.folder))
    sheet = None if args.csv is None else Output(args.csv)
    returns = Returns(found, args.feedback, args.save, suite, options)

    marks: list[Mark] = []

    def keep(mark: Mark) -> None:
        marks.append(mark)
        returns.write(mark)

    try:
        with _live_table(found, marks) as watch:
            grading.grade(suite, found, options, keep, watch)
    finally:
        if marks:
            marks.sort(key=lambda mark: found.index(mark.submission))
            _report(marks, found, sheet, args)
            _warn(marks, finder)
    return Status.UNDECIDED if any(mark.score is None for mark in marks) else Status.OK


def _finder(args: Arguments, puzzle: str, scratch: Path) -> Finder:
    known = languages.load(args.languages)
    if args.language is not None:
        languages.by_name(known, args.language)  # a misspelt name is one error, not one a row
    return Finder(
        scratch,
        lambda path: languages.by_extension(known, path) is not None,
        puzzle,
        args.match,
        args.student,
        outputs=[path for path in (args.feedback, args.save, args.csv) if path],
    )


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _report(
    marks: list[Mark], found: list[Submission], sheet: Output | None, args: Arguments
) -> None:
    is_finished = len(marks) == len(found)
    if sheet:  # first, as a closed pipe ends the command
        sheet = sheet if is_finished else sheet.replacing_nothing("unfinished")
        sheet.write(grading.as_csv(marks, found, args.prove))
    if args.json:
        print(json.dumps(grading.as_json(marks, found), indent=2))
    else:
        _show_table(marks)
    sys.stdout.flush()  # so that what follows is last, even in a log of both streams
    if not is_finished:
        where = f" The unfinished sheet is {sheet.path}." if sheet else ""
        _say(f"Stopped after {len(marks)} of {len(found)} submissions.{where}")


def _warn(marks: Sequence[Mark], finder: Finder) -> None:
    """Say what the teacher must see to before trusting the marks, the gravest last."""
    for note in finder.notes:
        _say(note)
    if platform := finder.platform:
        _say(
            f"These names look like {platform.name}'s. For one row a student, add: "
            f"--student '{platform.student}'"
        )
    if guesses := sum(mark.version.is_guess for mark in marks):
        _say(
            f"In {counted(guesses, 'submission')} the file is a guess. See that each row shows "
            "the right one, or pick it with --match."
        )
    if ambiguous := [mark.submission.name for mark in marks if mark.verdict == "ambiguous"]:
        line = f"NO FILE PICKED, and so 0% until --match picks one: {', '.join(ambiguous)}"
        console(stderr=True).print(printable(line), style="bold red", soft_wrap=True)
    if unjudged := [mark for mark in marks if mark.score is None]:
        lines = [
            f"NOT JUDGED: {counted(len(unjudged), 'submission')}, with no score and left out of "
            "the mean. Mend this, and run again.",
            *(printable(f"  {mark.submission.name}: {mark.reason}") for mark in unjudged),
        ]
        console(stderr=True).print("\n".join(lines), style="bold red", soft_wrap=True)


def _table(marks: Sequence[Mark], live: bool = False) -> Table:
    table = Table(box=None, pad_edge=False, caption_justify="left")
    table.add_column("submission", overflow="ellipsis" if live else "fold", max_width=32)
    shows_files = not live and any(mark.version.was_chosen for mark in marks)
    if shows_files:
        table.add_column("file", overflow="fold")
    shows_proofs = not live and any(map(grading.proof_of, marks))
    for name in "language", "verdict", *["proof"] * shows_proofs:
        table.add_column(name, no_wrap=True)
    for name in "score", "seconds":
        table.add_column(name, justify="right", no_wrap=True)
    table.add_column("doing" if live else "reason", overflow="fold")
    for mark in marks:
        cells = grading.row(mark)
        groups = mark.judgement.groups if mark.judgement else {}
        failed = [name for name in groups if not groups[name]]
        partly = f" (fails {', '.join(failed)})" if failed and cells.score else ""
        colour = "green" if cells.verdict == "AC" else "yellow" if cells.score else "red"
        file = cells.file.split(f"{cells.submission}/", 1)[-1]
        table.add_row(
            Text(printable(cells.submission), no_wrap=live),
            *([Text(printable(file))] if shows_files else []),
            Text(printable(cells.language)),
            Text(cells.verdict, colour),
            *[grading.proof_of(mark)] * shows_proofs,
            "" if cells.score is None else f"{cells.score:.0%}",
            "" if cells.seconds is None else f"{cells.seconds:.2f}",
            Text("" if live else printable(cells.reason + partly)),
        )
    return table


def _show_table(marks: Sequence[Mark]) -> None:
    scores = [mark.score for mark in marks if mark.score is not None]
    accepted = sum(mark.verdict == "AC" for mark in marks)
    parts = [counted(len(marks), "submission"), f"{accepted} accepted"]
    if len(scores) < len(marks):
        parts.append(f"{len(marks) - len(scores)} not judged")
    if scores:
        parts.append(f"mean score {sum(scores) / len(scores):.0%}")
    out = console()
    out.print(_table(marks))
    out.print(f"{', '.join(parts)}.")


@contextmanager
def _live_table(
    found: Sequence[Submission], marks: Sequence[Mark]
) -> Iterator[Callable[[Submission, str, int, int], None]]:
    """Show `marks` as it grows. The function that is yielded reports on one under way."""
    errors = console(stderr=True)
    doing: dict[Submission, str] = {}

    def drawn() -> Table:
        done = list(marks)
        finished = {mark.submission for mark in done}
        under_way = [item for item in doing.copy().items() if item[0] not in finished]
        room = max(1, errors.height - len(under_way) - 4)
        table = _table(done[-room:], live=True)
        for submission, text in under_way:
            name = Text(printable(submission.name), no_wrap=True)
            table.add_row(name, "", "", "", "", Text(text), style="dim")
        table.caption = f"{len(done)} of {len(found)} marked"
        return table

    def watch(submission: Submission, what: str, cases_passed: int, cases: int) -> None:
        doing[submission] = f"case {cases_passed} of {cases}" if what == "running" else what

    if not errors.is_terminal:
        yield watch
        return
    with Live(get_renderable=drawn, console=errors, transient=True, redirect_stdout=False):
        yield watch


class Returns:
    """What goes back to each student: a feedback file, and the failing case."""

    def __init__(
        self,
        found: Sequence[Submission],
        feedback: str | None,
        save: str | None,
        suite: Suite[Case],
        options: Options,
    ) -> None:
        names = list(map(_name, found))
        pattern = "|".join(re.escape(f"{name}.txt") for name in names)
        self._feedback = None if feedback is None else Folder(feedback, "grade", pattern)
        self._saved = {
            name: case_folder(save and os.path.join(save, name), "grade", suite, options)
            for name in names
            if save is not None
        }

    def write(self, mark: Mark) -> None:
        name = _name(mark.submission)
        if self._feedback:
            self._feedback.write({f"{name}.txt": _feedback(mark)})
        if self._saved and mark.judgement and mark.judgement.counterexample:
            self._saved[name].write(case_files(mark.judgement.counterexample))


def _name(submission: Submission) -> str:
    name = printable(submission.name)
    if len(os.fsencode(name)) <= MAX_NAME:
        return name
    return f"{name[:50]}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}"


def _feedback(mark: Mark) -> str:
    """Write a student's feedback. It stands alone, with the whole input and no replay command."""
    summary, judged = grading.row(mark), mark.judgement
    lines = [printable(f"{FEEDBACK_START}{summary.file or summary.submission}")]
    lines += [printable(f"Note: {note}") for note in mark.notes]
    lines.append("Score: none yet" if mark.score is None else f"Score: {mark.score:.0%}")
    if judged is None:
        return "\n".join([*lines, "", f"Not judged: {printable(mark.reason)}", ""])
    lines += [f"  {name}: {'passed' if ok else 'failed'}" for name, ok in judged.groups.items()]
    return "\n".join([*lines, "", report.as_text(judged, whole_input=True), ""])
