"""The states of a loop's invariant: what they hold, and how reports and certificates show them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ....claims import Undecided
from ....smt.formulas import Term, simplified
from ....smt.memory import Snapshot
from ....smt.paths import Condition
from ....smt.source import Place
from ....smt.values import Number, number
from .task import Task

MAX_SHOWN = 400  # states of one loop, in a report
# What the unknowns in a state mean. One of a later loop has a `'` after its name.
MEANINGS = {
    "DONE": "the number of operations that the loop has gone through",
    "TOTAL": "the model's total after those operations",
    "COUNT": "the number of operations in the data set",
    "ANSWER": "the data set's total",
    "SETS": "the number of data sets before this one",
    "LINE": "the number of lines before this data set",
    "LINES": "the number of lines in the input",
    "ALL_SETS": "the number of data sets in the input",
    "FIRST_COUNT": "the number of operations in the first data set",
    "ANY": "any value at all",
}


@dataclass(eq=False)
class State:
    """One case of an invariant: the solver's data at the head of a loop."""

    earlier: State | None  # that of the loop which was cut last on the way here
    choices: tuple[int, ...]  # those of the path from the solver's start to the loop
    place: Place | None
    snapshot: Snapshot
    machine: int | None = None  # the machine's state, if the loop follows it
    remainder: int = 0  # of DONE
    word: tuple[str, ...] = ()  # the operations that first led here
    fork: Place | None = None  # the first line on that word's path that asked about an unknown
    next: dict[str, State] = field(default_factory=dict)  # by operation

    def but(self, **changes: Any) -> State:
        return replace(self, next={}, **changes)

    def trail(self) -> list[State]:
        return [*(self.earlier.trail() if self.earlier else ()), self]


class Unproved(Undecided):
    """Z3 could not show a condition, in the state that the operations in `word` lead to."""

    def __init__(self, condition: Condition, word: tuple[str, ...], fork: Place | None) -> None:
        where = f", at {condition.place}" if condition.place else ""
        blame = f", after {fork}" if fork and fork != condition.place else ""
        super().__init__(f"Z3 could not show that {condition.name}{where}{blame}")
        self.premises, self.goal, self.word = condition.premises, condition.goal, word


def substituted(snapshot: Snapshot, terms: Iterable[tuple[Term, Term]]) -> Snapshot:
    """Put these terms in place of these unknowns, all at once, in every number of a snapshot."""
    pairs = tuple(terms)
    changed = {
        route: number(simplified(leaf.term, pairs))
        for route, leaf in snapshot.leaves.items()
        if isinstance(leaf, Number)
    }
    return snapshot._replace(leaves=snapshot.leaves | changed)


def _largest_lists(states: Iterable[State]) -> list[list[State]]:
    """Return, for each loop, the longest list of states that any one way to it has."""
    by_way, by_loop = defaultdict(list), dict[object, list[State]]()
    for state in states:
        by_way[state.earlier, state.choices].append(state)
    for group in by_way.values():
        loop = group[0].place, len(group[0].trail())
        by_loop[loop] = max(by_loop.get(loop, []), group, key=len)
    return list(by_loop.values())


def described(task: Task, states: Sequence[State]) -> list[dict[str, Any]]:
    """Describe each loop's invariant in the solver's own variables, as plain data.

    `always` has the variables that are one term in every state, and each of the `states` has the
    others. A variable that is the same known value throughout is left out.
    """
    loops = []
    for group in _largest_lists(states):
        values = [
            {
                name: re.sub(r"\bANY\d+'*", "ANY", text)
                for name, text in s.snapshot.described().items()
            }
            for s in group
        ]
        names = [name for name in values[0] if name.isidentifier()]
        varying = [name for name in names if len({found.get(name) for found in values}) > 1]
        terms = {name: values[0][name] for name in names if name not in varying}
        always = {name: text for name, text in terms.items() if _unknowns_in(text)}
        cases = [
            {
                "after": list(state.word),
                "model": None if state.machine is None else task.names[state.machine],
                "variables": {name: found.get(name, "") for name in varying},
            }
            for state, found in zip(group, values, strict=True)
        ]
        # States that differ only in what no variable shows are listed once.
        distinct: dict[str, object] = {}
        for case in cases:
            distinct.setdefault(repr((case["model"], case["variables"])), case)
        texts = [*always.values(), *(found.get(name, "") for found in values for name in varying)]
        unknowns = {name: MEANINGS[name] for name in _unknowns_in(" ".join(texts))}
        loops.append(
            {
                "loop": str(group[0].place),
                "always": always,
                "where": unknowns,
                "count": len(distinct),
                "states": list(distinct.values())[:MAX_SHOWN] if varying else [],
            }
        )
    return loops


def _unknowns_in(text: str) -> list[str]:
    outside_quotes = re.sub(r"(?<![\w'])'[^']*'", "", text)
    return [name for name in MEANINGS if re.search(rf"\b{name}\b", outside_quotes)]


def table_of(task: Task, states: Sequence[State]) -> list[tuple[int, list[int]]]:
    """Tabulate the loop that follows the machine, with its start first.

    A row has the machine's state, and the number of the row that each operation leads to.
    """
    following = _largest_lists(state for state in states if state.machine is not None)
    group = max(following, key=len, default=[])
    numbers = {state: number for number, state in enumerate(group)}
    # Where the proof showed that no input goes on, any state with the right machine state will do.
    alike = {state.machine: state for state in group}
    if len(alike) < len(task.labels):
        raise Undecided("the solver is proved, but no one loop of it has a table to certify")
    rows = []
    for state in group:
        assert state.machine is not None
        targets = (
            state.next.get(operation, alike[column[state.machine]])
            for operation, column in task.next.items()
        )
        rows.append((state.machine, [numbers[target] for target in targets]))
    return rows
