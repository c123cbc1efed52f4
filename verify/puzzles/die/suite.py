"""The die's suite: complete for programs with no more states than the die, by the W-method."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from ....models.data import OPERATIONS
from ....models.die import DIE
from ....solvers.formats.writers import die_text, lines
from ...judge.suite import Attempts, Suite, first_match, shorter
from ...judge.validation import input_lines, insist, pop_numbers
from ...kinds.machine.conformance import conformance_suite, random_words, simpler
from .misreadings import MISREADINGS

MAX_OPERATIONS = 10_000
MAX_DATA_SETS = 5

DataSet = tuple[str, ...]
Input = tuple[DataSet, ...]

SAMPLES = (  # as the contest published them
    (("North", "North", "East", "South", "West"), 21),
    (("West", "North", "Left", "South", "Right", "North", "Left", "East"), 34),
)

GROUPS = ("rolls", "small", "samples", "large")


def _group(operations: DataSet) -> str:
    """`rolls` has no Right or Left, so it tells a program that is wrong only in those."""
    if any(operations == sample for sample, _ in SAMPLES):
        return "samples"
    if len(operations) > 200:
        return "large"
    return "small" if {"Right", "Left"} & set(operations) else "rolls"


@dataclass(frozen=True)
class DieSuite(Suite[Input]):
    multi: bool = False
    seed: int = 0

    def cases(self) -> list[Input]:
        data_sets = [
            *conformance_suite(DIE),
            *(operations for operations, _ in SAMPLES),
            *random_words(OPERATIONS, MAX_OPERATIONS, self.seed),
            ("North",) * MAX_OPERATIONS,
            ("North", "North", *("Left",) * (MAX_OPERATIONS - 2)),  # the largest total
        ]
        if not self.multi:
            return [(each,) for each in data_sets]
        grouped = ([each for each in data_sets if _group(each) == name] for name in GROUPS)
        return [
            tuple(group[at : at + MAX_DATA_SETS])
            for group in grouped
            for at in range(0, len(group), MAX_DATA_SETS)
        ]

    def group(self, case: Input) -> str:
        return max(map(_group, case), key=GROUPS.index)

    def files(self, case: Input) -> dict[str, str]:
        return {"input.txt": die_text(case, closing_zero=self.multi)}

    def expected(self, case: Input, total: Callable[[DataSet], int] = DIE.total) -> str:
        return lines(map(total, case))

    def smaller(self, case: Input) -> Iterator[Input]:
        changed = (
            (*case[:index], other, *case[index + 1 :])
            for index, operations in enumerate(case)
            for other in simpler(operations, OPERATIONS)
        )
        return chain(filter(None, shorter(case)), changed)

    def misreading(self, failure: Input, attempts: Attempts[Input]) -> str | None:
        known = ((name, partial(self.expected, total=total)) for name, total in MISREADINGS.items())
        return first_match(known, [failure, *self.cases()], attempts)

    def other_layouts(self) -> Mapping[str, DieSuite]:
        return {
            f"--format {'single' if self.multi else 'multi'}": replace(self, multi=not self.multi)
        }

    def guarantee(self) -> str:
        return (
            "If the program keeps one of at most 24 states (a die), changes it by the operation "
            "alone, and adds an amount that depends only on the new state, then it is right on "
            f"every data set: it passed all {len(conformance_suite(DIE))} inputs of a complete "
            "conformance suite. Anything else, such as an overflow or what is kept between data "
            f"sets, was only sampled, with seed {self.seed}."
        )


def validate(data: bytes, multi: bool) -> None:
    """The exported input validator."""
    rest = input_lines(data)
    for _ in range(MAX_DATA_SETS if multi else 1):
        for _ in range(*pop_numbers(rest, 1, 1, MAX_OPERATIONS)):
            insist(rest and rest.pop() in OPERATIONS, "an operation")
        if rest == ["0"]:
            break
    insist(rest == (["0"] if multi else []), "a closing 0" if multi else "the end of the input")
