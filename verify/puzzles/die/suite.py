"""The judge's cases for the die, the misreadings that it recognises, and the exported programs.

By the W-method, the suite is complete for programs with no more states than the die. Exported
programs are cut from this file, so it is valid Python 3.9.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from ....errors import UsageError
from ....models.data import OPERATIONS
from ....models.die import DIE
from ....solvers.die import total
from ....solvers.formats.die import read_data_sets
from ....solvers.formats.text import Text
from ....solvers.formats.writers import die_text, lines
from ...export.programs import print_all, standard_input
from ...judge.suite import Attempts, Suite, first_match, shorter, spread_sample
from ...judge.validation import input_lines, insist, pop_numbers
from ...kinds.machine.conformance import conformance_suite, random_words
from ...kinds.machine.suite import simpler_words

MAX_OPERATIONS = 10_000
MAX_DATA_SETS = 5
MAX_CASE = 5_000_000  # operations in a case that the user chooses, in all data sets together

DataSet = tuple[str, ...]
Input = tuple[DataSet, ...]

SAMPLES = (  # as the contest published them
    (("North", "North", "East", "South", "West"), 21),
    (("West", "North", "Left", "South", "Right", "North", "Left", "East"), 34),
)

GROUPS = ("rolls", "small", "samples", "large")


def mirrored(operations: Iterable[str]) -> list[str]:
    """Swap Right and Left, whose directions the statement shows only in a picture."""
    return [{"Right": "Left", "Left": "Right"}.get(name, name) for name in operations]


def right_and_left_swapped(operations: Iterable[str]) -> int:
    return total(mirrored(operations))


def first_one_left_out(operations: Iterable[str]) -> int:
    return total(operations) - 1


def _both_misreadings(operations: Iterable[str]) -> int:
    return first_one_left_out(mirrored(operations))


# The totals that common misreadings of the statement give.
MISREADINGS = {
    "Right and Left swapped": right_and_left_swapped,
    "the first 1 left out": first_one_left_out,
    "Right and Left swapped, and the first 1 left out": _both_misreadings,
}


def _group(operations: DataSet) -> str:
    """Name a data set's group. `rolls` is passed by a program that errs only in Right and Left."""
    if any(operations == sample for sample, _ in SAMPLES):
        return "samples"
    if len(operations) > 200:
        return "large"
    return "small" if {"Right", "Left"} & set(operations) else "rolls"


@dataclass(frozen=True)
class DieSuite(Suite[Input]):
    """A case is an input file: one data set or, if `multi`, several and a closing 0."""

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
            return [(data_set,) for data_set in data_sets]
        grouped = (
            [data_set for data_set in data_sets if _group(data_set) == name] for name in GROUPS
        )
        return [
            tuple(group[start : start + MAX_DATA_SETS])
            for group in grouped
            for start in range(0, len(group), MAX_DATA_SETS)
        ]

    def read_case(self, text: Text) -> Input:
        """Read a case that the user chose, and refuse one that this format cannot express."""
        data_sets: list[DataSet] = []
        size = 0
        for data_set in read_data_sets(text):
            size += data_set.size
            if size > MAX_CASE:
                raise text.error(f"found {size:,} operations, expected at most {MAX_CASE:,}")
            if data_sets and not self.multi:
                raise UsageError("the case has several data sets, which needs --format multi")
            data_sets.append(tuple(data_set.operations()))
        if not all(data_sets):
            raise UsageError("the case is an empty data set, which AOJ's programs take for the end")
        return tuple(data_sets)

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
            for other in simpler_words(operations, OPERATIONS)
        )
        return chain(filter(None, shorter(case)), changed)

    def misreading(self, failure: Input, attempts: Attempts[Input]) -> str | None:
        known = ((name, partial(self.expected, total=total)) for name, total in MISREADINGS.items())
        return first_match(known, [failure, *spread_sample(self.cases())], attempts)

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


# ---- The exported programs


def validate(data: bytes, multi: bool) -> None:
    """Refuse an input that is not exactly in the contest's format. Packages run this."""
    rest = input_lines(data)
    for _ in range(MAX_DATA_SETS if multi else 1):
        for _ in range(*pop_numbers(rest, 1, 1, MAX_OPERATIONS)):
            insist(rest and rest.pop() in OPERATIONS, "an operation")
        if rest == ["0"]:
            break
    insist(rest == (["0"] if multi else []), "a closing 0" if multi else "the end of the input")


def main() -> None:
    """Run the single-file solution, which reads as forgivingly as `solve` does."""
    data_sets = read_data_sets(Text(standard_input(), "<stdin>"))
    print_all(total(data_set.operations()) for data_set in data_sets)


def answer(text: str, solve: Callable[[Iterable[str]], int] = total) -> str:
    """A data set is a count and that many operations. A count of 0 ends the input."""
    words, lines = iter(text.split()), []
    while count := int(next(words, 0)):
        operations = [next(words) for _ in range(count)]
        lines.append(f"{solve(operations)}\n")
    return "".join(lines)
