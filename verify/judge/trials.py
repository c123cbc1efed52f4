"""One program on one suite: find its first failure, and shrink it."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import islice
from typing import Generic, NamedTuple

from .attempt import Attempt
from .process import Program, too_slow
from .suite import Case, Suite
from .workers import Workers

SHRINK_SECONDS = 30


class Failure(NamedTuple, Generic[Case]):
    case: Case
    attempt: Attempt
    passed: int  # cases before the first that failed
    shrunk_fully: bool = False


class Trials(Generic[Case]):
    def __init__(self, suite: Suite[Case], program: Program, workers: Workers) -> None:
        self.suite, self.program, self.workers = suite, program, workers
        self.seen: dict[Case, Attempt] = {}

    def run(self, case: Case, is_unwanted: Callable[[], bool]) -> Attempt:
        return self.suite.attempt(self.program._replace(is_unwanted=is_unwanted), case)

    def attempts(self, cases: Iterable[Case]) -> Generator[tuple[Case, Attempt]]:
        """In order, and no case is run twice."""

        def recall(case: Case, is_unwanted: Callable[[], bool]) -> Attempt:
            if case not in self.seen:
                self.seen[case] = self.run(case, is_unwanted)
            return self.seen[case]

        return self.workers.each(recall, cases)

    def first_failure(
        self, cases: Iterable[Case], on_pass: Callable[[], None] = lambda: None
    ) -> Failure[Case] | None:
        with closing(self.attempts(cases)) as attempts:
            for passed, (case, attempt) in enumerate(attempts):
                if attempt.fault:
                    return Failure(case, attempt, passed)
                on_pass()
        return None

    def shrunk(self, failure: Failure[Case]) -> Failure[Case]:
        """Take any simpler case that fails with the same ruling, until none does."""
        deadline = time.monotonic() + SHRINK_SECONDS
        ruling, trials = failure.attempt.ruling, self
        if not failure.passed:  # it may well fail on everything, which one run can show
            simplest = failure.case
            while time.monotonic() < deadline and (one := self._first_smaller(simplest)):
                [simplest] = one
            [(_, attempt)] = self.attempts([simplest])
            if attempt.ruling == ruling:
                failure = failure._replace(case=simplest, attempt=attempt)
        if ruling == "TLE":  # or it would end on a case that only just fails
            patient = self.program._replace(time_limit=2 * self.program.time_limit)
            trials = Trials(self.suite, patient, self.workers)

        tried: set[int] = set()  # hashes, as the cases themselves could fill the memory
        while True:
            fresh = (each for each in self.suite.smaller(failure.case) if hash(each) not in tried)
            with closing(self.workers.each(trials.run, fresh)) as attempts:
                for case, attempt in attempts:
                    if attempt.ruling == ruling:
                        failure = failure._replace(
                            case=case, attempt=self._restated(attempt, trials)
                        )
                        break
                    tried.add(hash(case))
                    if time.monotonic() > deadline:
                        return failure
                else:
                    return failure._replace(shrunk_fully=True)
            if time.monotonic() > deadline:
                return failure

    def _first_smaller(self, case: Case) -> list[Case]:
        return list(islice(self.suite.smaller(case), 1))

    def _restated(self, attempt: Attempt, trials: Trials[Case]) -> Attempt:
        """A report names the user's own time limit."""
        assert attempt.fault
        longer, own = too_slow(trials.program).reason, too_slow(self.program).reason
        reason = attempt.fault.reason.replace(longer, own)
        return attempt._replace(fault=attempt.fault._replace(reason=reason))
