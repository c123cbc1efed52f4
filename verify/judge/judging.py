"""Judge one program: run a suite, then shrink and explain its first failure."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic

from ..pool import cores
from .process import Program
from .suite import Attempt, Case, Suite

SHRINK_SECONDS = 30


@dataclass
class Failure(Generic[Case]):
    case: Case
    attempt: Attempt
    passed: int  # cases before the first that failed
    shrunk_fully: bool = True
    misreading: str | None = None
    would_pass_with: list[str] = field(default_factory=list)


class Judging(Generic[Case]):
    def __init__(self, suite: Suite[Case], program: Program) -> None:
        self.suite, self.program = suite, program
        self._seen: dict[Case, Attempt] = {}

    def attempts(self, cases: Sequence[Case]) -> Iterator[tuple[Case, Attempt]]:
        """Run cases a core at a time, and yield them in order."""
        for start in range(0, len(cases), cores()):
            batch = cases[start : start + cores()]
            self._run([case for case in batch if case not in self._seen])
            yield from ((case, self._seen[case]) for case in batch)

    def _run(self, cases: list[Case]) -> None:
        stop = threading.Event()
        with ThreadPoolExecutor(cores()) as executor:
            try:
                runs = executor.map(
                    lambda case: self.suite.attempt(self.program, case, stop), cases
                )
                self._seen |= zip(cases, runs, strict=True)
            finally:
                stop.set()

    def first_failure(
        self, cases: Sequence[Case], on_pass: Callable[[], None] = lambda: None
    ) -> Failure[Case] | None:
        for passed, (case, attempt) in enumerate(self.attempts(cases)):
            if attempt.verdict == "TLE" and len(cases) > 1:
                self._run([case])  # once more and alone: its neighbours may have slowed it
                attempt = self._seen[case]
            if attempt.fault:
                return Failure(case, attempt, passed)
            on_pass()
        return None

    def shrink(self, failure: Failure[Case]) -> None:
        """Take any simpler case that fails with the same verdict, until none does."""
        deadline = time.monotonic() + SHRINK_SECONDS
        trials = self
        if failure.attempt.verdict == "TLE":  # or it would end on a case that only just fails
            patient = self.program._replace(time_limit=2 * self.program.time_limit)
            trials = Judging(self.suite, patient)
        candidates = iter(self.suite.smaller(failure.case))
        while batch := list(islice(candidates, cores())):
            if time.monotonic() > deadline:
                failure.shrunk_fully = False
                return
            for case, attempt in trials.attempts(batch):
                if attempt.verdict == failure.attempt.verdict:
                    failure.case, failure.attempt = case, attempt
                    candidates = iter(self.suite.smaller(case))
                    break

    def diagnose(self, failure: Failure[Case]) -> None:
        if failure.attempt.verdict in ("WA", "RTE"):
            failure.misreading = self.suite.misreading(failure.case, self.attempts)
        for option, suite in self.suite.other_layouts().items():
            if not failure.misreading and not Judging(suite, self.program).first_failure(
                suite.cases()
            ):
                failure.would_pass_with.append(option)
