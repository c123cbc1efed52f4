"""Judge a class's submissions so that no mark depends on another, and write the sheet of marks."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ...errors import CannotRun, printable, quoted
from ..pool import Pool
from . import report
from .judging import Options, judge, pool_for
from .report import Judgement
from .submissions import Submission, Version
from .suite import Case, Suite, first_difference


class Mark(NamedTuple):
    """What came of a submission, by the version of it that counts."""

    submission: Submission
    version: Version
    judgement: Judgement | None = None
    reason: str = ""  # why there is none
    notes: Sequence[str] = ()  # on how the version and its file were chosen

    @property
    def verdict(self) -> str:
        """The ruling, or a word in lower case that says why there is none."""
        return self.judgement.verdict if self.judgement else self.version.lack or "unjudged"

    @property
    def score(self) -> float | None:
        """From 0 to 1. A failure of the judge's own has none."""
        if self.judgement:
            return self.judgement.score
        return None if self.verdict == "unjudged" else 0


def grade(
    suite: Suite[Case],
    submissions: Sequence[Submission],
    options: Options,
    on_mark: Callable[[Mark], None],
    watch: Callable[[Submission, str, int, int], None],
) -> None:
    """Judge the submissions. `on_mark` gets each mark at once, so an interruption loses none.

    Where the judge itself fails, a classmate's program may have used up the disk or the memory. So
    those submissions are judged again at the end, with nothing else running.
    """

    def mark(pool: Pool, submission: Submission) -> Mark:
        own = options._replace(every_group=True, owns_folder=True, is_crowded=pool.threads > 1)
        marks = [_mark(suite, submission, one, own, watch, pool) for one in submission.versions]
        return _best(marks)

    failed = []
    # The programs are stopped first, since the markers wait on them.
    with Pool(options.threads) as markers, pool_for(options) as pool:
        if options.only is None:
            suite.cases()  # a suite that keeps them then makes them once, and not in every thread
        for submission, made in markers.each(partial(mark, pool), submissions):
            if made.verdict == "unjudged":
                failed.append(submission)
            else:
                on_mark(made)
    with pool_for(options._replace(jobs=1)) as pool:
        for submission in failed:
            on_mark(mark(pool, submission))


def _mark(
    suite: Suite[Case],
    submission: Submission,
    version: Version,
    options: Options,
    watch: Callable[[Submission, str, int, int], None],
    pool: Pool,
) -> Mark:
    source = version.source
    if source is None:
        return Mark(submission, version, reason=version.reason)

    def renamed(text: str) -> str:
        """Name the file as the teacher knows it, and not by its place in scratch space."""
        beside = os.path.join(os.path.dirname(version.file), "")
        return text.replace(str(source), version.file).replace(f"{source.parent}/", beside)

    # Classmates' files must not be taken for modules, as a `random.py` would be.
    own = options._replace(alone=version.alone)
    try:
        judged = judge(suite, source, own, partial(watch, submission), pool)
    except InterruptedError:
        raise
    except (CannotRun, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        return Mark(submission, version, reason=f"the judge failed: {renamed(cause)}")
    if source.is_absolute():
        judged = replace(judged, reason=renamed(judged.reason), stderr=renamed(judged.stderr))
    return Mark(submission, version, judged, notes=[version.reason] if version.reason else ())


def _best(marks: Sequence[Mark]) -> Mark:
    """Choose the attempt that counts: the best, and of equals the last.

    An attempt that might have been better, had it been judged, leaves the question open.
    """
    if len(marks) == 1:
        return marks[0]

    def rank(mark: Mark) -> tuple[bool, bool, bool, float, bool]:
        accepted, unjudged, ambiguous = (mark.verdict == v for v in ("AC", "unjudged", "ambiguous"))
        return accepted, unjudged, ambiguous, mark.score or 0, mark.judgement is not None

    number, best = max(enumerate(marks, 1), key=lambda item: (rank(item[1]), item[0]))
    notes = [*best.notes, f"attempt {number} of {len(marks)}{', the best' * bool(best.judgement)}"]
    notes += [
        f"attempt {other} was not judged: {mark.reason}"
        for other, mark in enumerate(marks, 1)
        if other != number and mark.judgement is None and best.verdict != "AC"
    ]
    return best._replace(version=best.version._replace(was_chosen=True), notes=notes)


# ---- Marks as rows, as CSV and as JSON

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel takes UTF-8 for the local code page
STOPPED = "the run was stopped before it had a mark"


class Row(NamedTuple):
    """One submission's cells. The fields' names are the CSV's headings."""

    submission: str
    file: str
    language: str
    verdict: str
    score: float | None
    seconds: float | None
    reason: str
    hint: str


def row(mark: Mark) -> Row:
    name, file, judged = mark.submission.name, mark.version.file, mark.judgement
    reason = "; ".join(filter(None, [_why(judged) if judged else mark.reason, *mark.notes]))
    if judged is None:
        return Row(name, file, "", mark.verdict, mark.score, None, reason, "")
    seconds = None if judged.verdict == "CE" else round(judged.seconds, 3)
    hint = " ".join(line.removeprefix("Hint: ") for line in report.advice(judged))
    score = round(judged.score, 4)
    return Row(name, file, judged.language or "", mark.verdict, score, seconds, reason, hint)


def _why(judged: Judgement) -> str:
    """Say in one line why a program is not accepted."""
    reason, detail = judged.reason, ""
    if judged.verdict == "CE":
        first_line = judged.stderr.strip().partition("\n")[0][:200]
        reason, detail = "compile error", report.first_error(judged.stderr) or first_line
    elif judged.verdict == "RTE":
        detail = report.first_error(judged.stderr)
    elif judged.counterexample and reason == "wrong answer":
        differing = first_difference(judged.counterexample.expected, judged.counterexample.got)
        right, got = (quoted(token) if token else "nothing" for token in differing)
        detail = f"expected {right}, got {got}"
    return f"{reason}: {detail}" if detail else reason


def proof_of(mark: Mark) -> str:
    """Return the status of the proof, or nothing if the program was not accepted."""
    return mark.judgement.proof.status if mark.judgement and mark.judgement.proof else ""


def groups_of(marks: Sequence[Mark]) -> list[str]:
    return next((list(mark.judgement.groups) for mark in marks if mark.judgement), [])


def _groups_passed(mark: Mark, groups: Sequence[str]) -> dict[str, bool]:
    """Say whether each group was passed. Of a submission without a score nothing is known."""
    if mark.judgement:
        return dict(mark.judgement.groups)
    return {} if mark.score is None else dict.fromkeys(groups, False)


def as_csv(marks: Sequence[Mark], found: Sequence[Submission], with_proofs: bool = False) -> str:
    """Write a row for every submission that was found, even if the run never got to it."""
    made = {mark.submission: mark for mark in marks}
    groups, sheet = groups_of(marks), io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow([*Row._fields, *(f"group {name}" for name in groups), *["proof"] * with_proofs])
    for submission in found:
        mark = made.get(submission) or Mark(submission, Version(None), reason=STOPPED)
        passed = {name: int(ok) for name, ok in _groups_passed(mark, groups).items()}
        cells = [_inert(cell) if isinstance(cell, str) else cell for cell in row(mark)]
        writer.writerow([*cells, *map(passed.get, groups), *[proof_of(mark)] * with_proofs])
    return BYTE_ORDER_MARK + sheet.getvalue()


def _inert(text: str) -> str:
    """Add apostrophes so that no spreadsheet runs the text, even one that splits cells at `;`."""
    return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", printable(text))


def as_json(marks: Sequence[Mark], found: Sequence[Submission]) -> dict[str, Any]:
    def entry(mark: Mark) -> dict[str, Any]:
        groups = _groups_passed(mark, groups_of(marks))
        judgement = mark.judgement and report.as_json(mark.judgement)
        return row(mark)._asdict() | {"groups": groups, "judgement": judgement}

    return {"complete": len(marks) == len(found), "submissions": list(map(entry, marks))}
