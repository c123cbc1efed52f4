"""Look for the cause of a failure by running the program again in other ways."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing

from .attempt import tokens
from .hints import TOO_DEEP, UNSTEADY
from .process import Program
from .suite import Case
from .trials import Failure, Trials

RERUNS = 7
USUAL_STACK = 8  # MB


def misreading(trials: Trials[Case], failure: Failure[Case]) -> str | None:
    if failure.attempt.ruling not in ("WA", "RTE"):
        return None
    return trials.suite.misreading(failure.case, trials.attempts)


def layouts_that_pass(trials: Trials[Case], failure: Failure[Case]) -> list[str]:
    """The options under which it passes every case. Each gets a hurried first run."""
    passing = []
    for option, suite in trials.suite.other_layouts().items():
        cases = suite.cases()
        hurried = Trials(suite, _hurried(trials.program, failure), trials.workers)
        in_full = Trials(suite, trials.program, trials.workers)
        if not hurried.first_failure(cases[:1]) and not in_full.first_failure(cases):
            passing.append(option)
    return passing


def unsteadiness(trials: Trials[Case], failure: Failure[Case]) -> list[str]:
    first = failure.attempt
    if first.ruling not in ("WA", "RTE"):
        return []
    with closing(trials.workers.each(trials.run, [failure.case] * RERUNS)) as reruns:
        for _, again in reruns:
            if again.ruling not in ("AC", "WA", "RTE"):  # near a limit, which is another matter
                return []
            if again.ruling != first.ruling or tokens(again.got) != tokens(first.got):
                return [UNSTEADY]
    return []


def runaway_recursion(
    trials: Trials[Case], failure: Failure[Case], within: Callable[[Program], Program]
) -> list[str]:
    """On so large a stack it uses up the time or the memory. On a usual one it crashes."""
    if failure.attempt.ruling not in ("TLE", "MLE"):
        return []
    cramped = within(_hurried(trials.program, failure)._replace(stack_limit=USUAL_STACK))
    [(_, attempt)] = Trials(trials.suite, cramped, trials.workers).attempts([failure.case])
    return [TOO_DEEP] if attempt.ruling == "RTE" else []


def _hurried(program: Program, failure: Failure[Case]) -> Program:
    """A hang should not cost its whole limit again for each guess."""
    if failure.attempt.ruling != "TLE":
        return program
    return program._replace(time_limit=program.time_limit / 4)
