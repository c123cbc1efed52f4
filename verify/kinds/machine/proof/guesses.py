"""Guess the form of a loop's invariant, from a trial run. A wrong guess only fails the proof."""

from __future__ import annotations

import ast
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import z3

from ....judge.suite import tokens
from ....smt.executor import Loop
from ....smt.formulas import Term
from ....smt.memory import Route, Snapshot
from ....smt.objects import Scope
from ....smt.paths import Leaves, Path, Refusal, Restart, current, explore, is_implied
from ....smt.values import ANY_SIZE, Number, Text, integer, is_bool
from .invariant import Unproved, substituted
from .unknown_input import ALL_SETS, LINES, DataSet, Turn, here, tidy
from .unknown_output import GrowingLists, folded, item_text, streams

TRIAL = 40  # operations in a trial run, besides one for each state of the machine
MAX_TRIAL = 1000
COUNT_SLACK = 3  # by which a count may lag, if it skips the first operation or two

Lists = dict[str, tuple[list[Any], int]]  # by list display: its list, and an earlier length


def _is_integer(leaf: object) -> bool:
    return isinstance(leaf, int | Number) and not is_bool(leaf)


class OperationsGuess(NamedTuple):
    """How the numbers of a loop over operations grow. Any other stays as it is."""

    steps: dict[Route, int]  # by how much in each turn
    totals: set[Route]  # with the machine's total
    follows_machine: bool  # false for a loop that only copies operations or answers

    def generalised(self, first: Snapshot, done: Term, gained: Term) -> Snapshot:
        growth = {route: step * done for route, step in self.steps.items()}
        growth |= dict.fromkeys(self.totals, gained)
        grown = {
            route: tidy(integer(leaf) + growth[route])
            for route, leaf in first.leaves.items()
            if route in growth and _is_integer(leaf)
        }
        return first._replace(leaves=first.leaves | grown)


@dataclass
class DataSetsGuess:
    """How the numbers of a loop over data sets grow, once a data set has been rehearsed."""

    strides: dict[Route, tuple[int, int]] | None = None  # for each data set, and for each line
    free: set[Route] = field(default_factory=set)  # those of which nothing is known

    def generalised(
        self, first: Snapshot, actual: Snapshot, at_first: DataSet, at: DataSet, suffix: str
    ) -> Snapshot:
        """Return a state with the shape of `actual`, whose numbers grow from those of `first`."""
        start = substituted(first, [(at_first.length, at.length)]).leaves
        leaves: dict[Route, Any] = {}
        for place, (route, leaf) in enumerate(actual.leaves.items()):
            is_alike = _is_integer(leaf) and _is_integer(start.get(route))
            if type(leaf) is bytes:
                leaves[route] = leaf
            elif not isinstance(leaf, int | Number):
                raise Refusal("a byte string that is kept from one data set to the next")
            elif route in self.free or not (
                is_alike or (is_bool(leaf) and is_bool(start.get(route)))
            ):
                self.free.add(route)
                leaves[route] = Number(
                    (z3.Bool if is_bool(leaf) else z3.Int)(f"{ANY_SIZE}{place}{suffix}")
                )
            elif is_alike and self.strides and route in self.strides:
                for_set, for_line = self.strides[route]
                leaves[route] = tidy(
                    integer(start[route]) + for_set * at.index + for_line * at.line
                )
            else:
                leaves[route] = start[route]
        return actual._replace(leaves=leaves)

    def equalities(self, actual: Snapshot, listed: Snapshot) -> list[Term]:
        """Return what makes the two agree. A number that does not is set free, with a Restart."""
        goals = {
            route: integer(leaf) == integer(listed.leaves[route])
            for route, leaf in actual.leaves.items()
            if type(leaf) is not bytes and route not in self.free
        }
        if wrong := {route for route in goals if not is_implied(current().facts, goals[route])}:
            self.free |= wrong
            raise Restart
        return list(goals.values())


class Guesses:
    """All that one proof has guessed. It outlives a Restart."""

    def __init__(self) -> None:
        self.lists = GrowingLists()
        self.modulus = 1  # of DONE, whose remainder is part of a state
        self.unrolled: set[ast.AST] = set()  # loops over the data sets, where there is only one
        self._texts: dict[ast.AST, set[str]] = {}  # by loop: the variables that gather answers
        self._operations: dict[object, OperationsGuess] = {}
        self._data_sets: dict[object, DataSetsGuess] = {}

    def fold_texts(self, loop: Loop) -> None:
        """Write the output so far, and each text that gathers answers, as so many answers."""
        loop.executor.console.state.fold()
        for name in self._texts.get(loop.node, ()):
            variables = loop.scope.owner(name).variables
            if type(variables.get(name)) in (str, Text):
                variables[name] = Text((folded(variables[name]),))

    def for_data_sets(self, loop: Loop, depth: int) -> DataSetsGuess:
        return self._data_sets.setdefault((loop.node, depth), DataSetsGuess())

    def learn_from_data_set(
        self, loop: Loop, guess: DataSetsGuess, first: Snapshot, lists: Lists
    ) -> None:
        """Look at the data after the first data set, and restart. `lists` are from before it."""
        answer = here().data_set.answer

        def holds_answer(value: object) -> bool:
            parts = value.parts if isinstance(value, Text) else (value,)
            numbers = (integer(part) for part in parts if isinstance(part, Number))
            return any(is_implied(current().facts, term == answer) for term in numbers)

        grown = [name for name, items in _grown(lists, 1).items() if holds_answer(items[-1])]
        texts = {
            name for name, value in _variables(loop) if type(value) is Text and holds_answer(value)
        }
        self._learn(loop, dict.fromkeys(grown, "answers"), texts)
        self.fold_texts(loop)
        guess.strides = {}
        for route, leaf in loop.memory.snapshot().leaves.items():
            if _is_integer(leaf) and _is_integer(start := first.leaves.get(route)):
                moved = [(here().data_set.length, here().data_set.next_length)]
                start = substituted(first._replace(leaves={route: start}), moved).leaves[route]
                growth = tidy(integer(leaf) - integer(start))
                if isinstance(growth, int):
                    guess.strides |= {route: (growth, 0)} if growth else {}
                    continue
                for sign in 1, -1:  # an index rises, and a list that is used up gets shorter
                    if is_implied(current().facts, integer(growth) == sign * here().data_set.end):
                        guess.strides[route] = 0, sign
        raise Restart

    def _learn(self, loop: Loop, lists: dict[str, str], texts: set[str]) -> None:
        """Note the lists and texts that grow in a loop. If any is new, restart."""
        known_texts = self._texts.setdefault(loop.node, set())
        if lists.keys() - self.lists.holds.keys() or texts - known_texts:
            self.lists.holds = lists | self.lists.holds
            known_texts |= texts
            raise Restart

    def for_operations(self, loop: Loop, depth: int) -> OperationsGuess:
        """Return the guess for a loop at its head. The first time, try the loop and restart."""
        if (loop.node, depth) not in self._operations:
            self._operations[loop.node, depth] = self._try(loop)
            raise Restart
        return self._operations[loop.node, depth]

    def _try(self, loop: Loop) -> OperationsGuess:
        task, first = here().task, loop.memory.first
        length = min(TRIAL + len(task.labels), MAX_TRIAL)
        word = [*task.operations, *random.Random(0).choices(task.operations, k=length)]
        turns = [
            Turn(done, *pair)
            for done, pair in enumerate(zip(word, task.outputs(word), strict=True))
        ]
        lists = streams().made_lists()
        texts = {name for name, value in _variables(loop) if type(value) is str and not value}
        if not self._run_turns(loop, turns):
            return OperationsGuess({}, set(), follows_machine=True)

        uses = {use for turn in turns for use in turn.uses}
        grown = _grown(lists, len(turns))
        long = {name for name, value in _variables(loop) if type(value) is str and value[TRIAL:]}
        self._learn(
            loop,
            {name: _what_is_gathered(items, turns) for name, items in grown.items()},
            texts & long if task.first_total is None else set(),
        )
        last, steps, totals = loop.memory.snapshot().leaves, {}, set()
        for route, leaf in first.leaves.items():
            if not (_is_integer(leaf) and _is_integer(last.get(route))):
                continue
            if not isinstance(growth := tidy(integer(last[route]) - integer(leaf)), int):
                continue
            # A solver may add an output before its step, or put off the first one, so its total can
            # differ from the machine's by an output at each end of the trial.
            slack = 0 if task.first_total is None else 2 * max(map(abs, map(int, task.labels)))
            if slack and abs(growth - task.total(word)) < slack:
                totals.add(route)
            elif growth and growth % len(word) == 0:
                steps[route] = growth // len(word)
            elif abs(growth - len(word)) < COUNT_SLACK:
                steps[route] = 1
        if task.first_total is None:
            return OperationsGuess(steps, totals, "output" in uses and "answers" not in uses)
        if not totals and "operation" in uses and "gathered" not in uses:
            what = "a loop that does not keep the total so far in a number"
            raise Refusal(what, "keep a running total in a variable")
        return OperationsGuess(steps, totals, bool(totals))

    def _run_turns(self, loop: Loop, turns: Sequence[Turn]) -> bool:
        """Take these turns of a longer data set. Say whether the loop went through them all."""
        data_set, taken = here().data_set, list[Turn]()
        size = len(turns) + 9
        example = [
            *zip(data_set, DataSet(0, 0, size, 0, 1), strict=True),
            (LINES, size + (4 if here().task.multi else 1)),
            (ALL_SETS, 2),
            *((z3.Int("DONE" + "'" * earlier), size) for earlier in range(3)),
        ]

        def trial(path: Path) -> None:
            path.example = tuple(pair for pair in example if z3.is_expr(pair[0]))
            path.executor, path.place, path.walks = outer.executor, outer.place, outer.walks
            for turn in turns:
                here().turn = turn
                if not loop.enter(turn.done):
                    raise Leaves
                loop.turn()
                self.fold_texts(loop)
                taken.append(turn)
            raise Leaves  # of the ways through a trial, one is enough

        outer = current()
        with suppress(Leaves):
            for condition in explore(trial)[-1].conditions:
                if condition.goal is False:
                    raise Unproved(condition, tuple(turn.operation() for turn in taken), None)
        return len(taken) == len(turns)


def _grown(lists: Lists, count: int) -> dict[str, list[Any]]:
    """Return the lists that have gained so many items."""
    return {name: items for name, (items, was) in lists.items() if len(items) == was + count}


def _variables(loop: Loop) -> Iterator[tuple[str, Any]]:
    scope: Scope | None = loop.scope
    while scope is not None:
        yield from scope.variables.items()
        scope = scope.outer


def _what_is_gathered(items: Sequence[Any], turns: Sequence[Turn]) -> str:
    """Say whether a list that gets an item in each turn holds operations, answers or numbers."""
    pairs = list(zip(turns, items[-len(turns) :], strict=True))
    spellings = {(turn.operation(), item_text(item)) for turn, item in pairs}
    follows_operations = len(spellings) == len(here().task.operations)
    if here().task.first_total is not None:
        are_numbers = all(type(item) is int for item in items)
        return "numbers" if are_numbers and not follows_operations else "operations"
    are_answers = all(
        type(item) in (str, int) and tokens(str(item)) == tokens(turn.label())
        for turn, item in pairs
    )
    return "operations" if follows_operations and not are_answers else "answers"
