"""What the judge needs to know of a puzzle."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from .attempt import Attempt, tokens
from .batch import run_batch
from .process import Program

Case = TypeVar("Case")
Item = TypeVar("Item")
Attempts = Callable[[Sequence[Case]], Iterable[tuple[Case, Attempt]]]


class Suite(ABC, Generic[Case]):
    """Cases are hashable, and several are attempted at once, in threads."""

    @abstractmethod
    def cases(self) -> Sequence[Case]:
        """Simplest first, so that the first failure is already small."""

    @abstractmethod
    def group(self, case: Case) -> str:
        """The name of the cases that are marked together with this one."""

    @abstractmethod
    def files(self, case: Case) -> Mapping[str, str]:
        """The case as named texts."""

    @abstractmethod
    def guarantee(self) -> str:
        """Exactly what passing every case shows."""

    def input(self, case: Case) -> str:
        return "".join(self.files(case).values())

    def expected(self, case: Case) -> str:
        return ""  # a dialogue has no one right answer

    def attempt(self, program: Program, case: Case) -> Attempt:
        return run_batch(program, self.expected(case), self.input(case))

    def smaller(self, case: Case) -> Iterable[Case]:
        """Cases that are strictly simpler in the puzzle's one ordering, the boldest first."""
        return ()

    def misreading(self, failure: Case, attempts: Attempts[Case]) -> str | None:
        return None

    def other_layouts(self) -> Mapping[str, Suite[Any]]:
        """By the option that chooses each."""
        return {}


def first_match(
    misreadings: Iterable[tuple[str, Callable[[Case], str]]],
    cases: Sequence[Case],
    attempts: Attempts[Case],
) -> str | None:
    """The name of a misreading whose answers the program gives on all of these cases."""
    for name, answers in misreadings:
        if all(
            attempt.ruling in ("AC", "WA") and tokens(attempt.got) == tokens(answers(case))
            for case, attempt in attempts(cases)
        ):
            return name
    return None


def shorter(items: tuple[Item, ...]) -> Iterator[tuple[Item, ...]]:
    """`items` without one stretch: all of it, then halves, quarters, and so on down to one."""
    size = len(items)
    while size:
        for start in range(0, len(items), size):
            yield items[:start] + items[start + size :]
        size //= 2
