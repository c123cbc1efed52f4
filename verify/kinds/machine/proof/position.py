"""Any well-formed input, and the place in it at which a proof stands.

The input is a list of lines. The proof always stands at one data set, and in a loop over its
operations at one turn. Only that set's count, the next count and that turn's operation can be read.
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import z3

from ....smt.formulas import Term, implies, remembered, simplified
from ....smt.paths import current
from ....smt.values import number
from .task import Task

LINES, ALL_SETS = z3.Ints("LINES ALL_SETS")  # in the whole input; the closing 0 is no data set
READ_IN_TURN = "each turn of one loop reads only its own operation"


class DataSet(NamedTuple):
    """One data set, or the closing 0, which has the length 0."""

    index: Term  # the number of data sets before it
    line: Term  # the number of lines before its count
    length: Term
    answer: Term  # its total, if the task has totals
    next_length: Term

    @classmethod
    @cache
    def first(cls, multi: bool) -> DataSet:
        prefix = "FIRST_" if multi else ""
        return cls(0, 0, *(z3.Int(prefix + name) for name in ("COUNT", "ANSWER", "NEXT_COUNT")))

    @classmethod
    @cache
    def any(cls, suffix: str) -> DataSet:
        names = "SETS", "LINE", "COUNT", "ANSWER", "NEXT_COUNT"
        return cls(*(z3.Int(name + suffix) for name in names))

    @property
    @remembered
    def end(self) -> Term:
        """The number of the first line after it."""
        return self.line + 1 + self.length

    @remembered
    def facts(self, multi: bool) -> list[Term]:
        """What holds of a data set that is not the closing 0."""
        if not multi:
            return [self.end == LINES]
        is_last = [self.index + 1 == ALL_SETS, self.end + 1 == LINES]
        is_not_last = [self.index + 1 < ALL_SETS, self.end + self.next_length + 2 <= LINES]
        return [
            self.next_length >= 0,
            implies(self.next_length == 0, z3.And(is_last)),
            implies(self.next_length > 0, z3.And(is_not_last)),
        ]


class Turn:
    """One operation, after `done` others. What is not given is chosen when it is first needed."""

    def __init__(self, done: Term, operation: str | None = None, label: str | None = None) -> None:
        self.done, self._operation, self._label = done, operation, label
        self.uses: set[str] = set()  # what the solver did in this turn, for the guesses

    def operation(self) -> str:
        self.uses.add("operation")
        if self._operation is None:
            operations = here().task.operations
            self._operation = operations[current().choose(len(operations))]
        return self._operation

    def label(self) -> str:
        """Return the machine's output after the operation."""
        self.uses.add("output")
        if self._label is None:
            labels = sorted(set(here().task.labels))
            self._label = labels[current().choose(len(labels))]
        return self._label


class Position:
    """Where in the input the proof stands, on one path."""

    def __init__(self, task: Task) -> None:
        self.task, self.data_set = task, DataSet.first(task.multi)
        self.turn: Turn | None = None


def here() -> Position:
    position: Position = current().executor.console.position
    return position


def tidy(term: Term) -> Any:
    """Return a term as an int or a `Number`, in its simplest form."""
    return number(simplified(term))
