"""Look for the cause of a failure by running the program again in other ways."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from . import hints
from .attempt import tokens
from .build import Built
from .suite import Case
from .trials import Failure, Trials

RERUNS = 7
USUAL_STACK = 8  # MB


class Diagnosis(NamedTuple):
    misreading: str | None
    layouts: list[str]  # the options under which it passes every case
    hints: list[str]


def diagnose(
    trials: Trials[Case], failure: Failure[Case], built: Built | None, whole_suite: bool
) -> Diagnosis:
    """`built` is None for a command. Without `whole_suite`, only the failing case is run."""
    ruling, misreading, layouts = failure.attempt.ruling, None, []
    # A hang should not cost its whole limit again for each guess.
    hurried = trials.with_slack(1 / 4) if ruling == "TLE" else trials
    found = list(hints.of_running(failure.attempt, built.text if built else ""))
    if whole_suite and ruling in ("WA", "RTE"):
        misreading = trials.suite.misreading(failure.case, trials.attempts)
    if whole_suite and not misreading:
        layouts = _layouts_that_pass(trials, hurried)
    if not (found or misreading or layouts):
        if ruling in ("WA", "RTE") and _is_unsteady(trials, failure):
            found.append(hints.UNSTEADY)
            if not built and trials.pool.threads > 1:
                found.append(hints.SHARED_FOLDER)
        elif ruling in ("TLE", "MLE") and _overflows_a_usual_stack(hurried, failure.case, built):
            found.append(hints.TOO_DEEP)
    return Diagnosis(misreading, layouts, [*found, *failure.attempt.advice()])


def _layouts_that_pass(trials: Trials[Case], hurried: Trials[Case]) -> list[str]:
    """Each gets a hurried first run."""
    return [
        option
        for option, suite in trials.suite.other_layouts().items()
        if not replace(hurried, suite=suite).first_failure(suite.cases()[:1])
        and not replace(trials, suite=suite).first_failure(suite.cases())
    ]


def _is_unsteady(trials: Trials[Case], failure: Failure[Case]) -> bool:
    first = failure.attempt
    with closing(trials.runs([failure.case] * RERUNS)) as reruns:
        for _, again in reruns:
            if again.ruling not in ("AC", "WA", "RTE"):  # near a limit, which is another matter
                return False
            if again.ruling != first.ruling or tokens(again.got) != tokens(first.got):
                return True
    return False


def _overflows_a_usual_stack(trials: Trials[Case], case: Case, built: Built | None) -> bool:
    """On our large stack, endless recursion uses up the time or the memory. Here it crashes."""
    cramped = trials.program._replace(stack_limit=USUAL_STACK)
    [(_, attempt)] = replace(trials, program=built.program(cramped) if built else cramped).runs(
        [case]
    )
    return attempt.ruling == "RTE"
