"""The induction over a die's operations: the model as a table, the solver as its source.

The invariant is found, not given. It is a finite list of states. Each pairs an orientation of the
model with a snapshot of all the solver's data, whose numbers are known or are terms in TOTAL, the
model's total so far, and DONE, the number of operations so far. The list grows until every
operation leads from each state to another. How it is found need not be trusted: the conditions say
that it holds at first (base), that each operation keeps it (step), and that it gives the answer
(exit).
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import z3

from ....models import die
from ....models.data import OPERATIONS
from ....models.die import DIE
from ...claims import Run, Undecided
from ...smt.connectives import Term, all_of, any_of, implies, negation
from ...smt.executor import Executor, Loop, translating
from ...smt.memory import Route, Snapshot
from ...smt.paths import Condition, Leaves, Path, PathEnds, Refusal, current, explore
from ...smt.prover import Prover, with_prover
from ...smt.source import Place
from ...smt.values import Items, Number, integer, is_bool
from .misreadings import mirrored

LENGTH, ANSWER, DONE, TOTAL = z3.Ints("length answer done total")  # ANSWER is the model's
OF_THE_INPUT = LENGTH >= 0, implies(LENGTH == 0, DIE.total(()) == ANSWER)
OF_THE_MODEL = DONE >= 0, TOTAL >= 1 + DONE, TOTAL <= 1 + 6 * DONE
MOST_STATES = 400
TRIAL = 60  # operations, to see which numbers grow
STEP, EXIT = "the invariant is kept", "the result is the model's total"

Step = Callable[[die.Orientation, str], die.Orientation]


@dataclass
class State:
    choices: tuple[int, ...]  # those of the path from the function's start to its loop
    orientation: die.Orientation
    snapshot: Snapshot
    way: tuple[str, ...]  # the operations that first led here
    fork: Place | None  # the first line on that way that asked about an unknown number
    next: dict[str, int] = field(default_factory=dict)


class Unproved(Undecided):
    def __init__(self, condition: Condition, way: tuple[str, ...], fork: Place | None) -> None:
        blame = f", after {fork}" if fork and fork != condition.place else ""
        super().__init__(f"Z3 could not show that {condition.name}, at {condition.place}{blame}")
        self.premises, self.goal, self.way = condition.premises, condition.goal, way


class Induction:
    def __init__(self, executor: Executor, total: Callable[..., object], step: Step) -> None:
        self.executor, self.total, self.step = executor, total, step
        self.states: list[State] = []
        self._numbers: dict[object, int] = {}
        self._reading: tuple[Term, str] | None = None  # the one operation that may be looked at
        self._looped = False

    def conditions(self) -> Iterator[tuple[str, Condition]]:
        """Each with its part of the induction. Raises Unproved as soon as one is false."""
        yield from self._explore(None)
        for state in self.states:
            yield from self._explore(state)

    def _explore(self, state: State | None) -> Iterator[tuple[str, Condition]]:
        for path in explore(partial(self._run, state), state.choices if state else ()):
            for condition in path.conditions:
                if not _follows(condition.premises, condition.goal):
                    fork = (state and state.fork) or next(reversed(path.forks), None)
                    raise Unproved(condition, state.way if state else (), fork)
                part = "base" if state is None else "exit" if condition.name == EXIT else "step"
                yield part, condition

    def _run(self, state: State | None, path: Path) -> None:
        self._reading, self._looped = None, False
        self.executor.rule = partial(self._at_the_loop, state)
        path.assume(*OF_THE_INPUT)
        result = self.executor.call(self.total, Items(LENGTH, self._operation))
        path.place = self.executor.returned
        if is_bool(result) or not isinstance(result, int | Number):
            path.fail("the result is an integer")
        _refuse_unknowns(path)
        path.require(EXIT, integer(result) == ANSWER)

    def _operation(self, index: Term) -> str:
        if self._reading is None:
            raise Refusal("a look at the operations outside one loop over them")
        current().require("only this turn's operation is read", index == self._reading[0])
        return self._reading[1]

    def _at_the_loop(self, state: State | None, loop: Loop) -> None:
        path = current()
        if self._looped:
            raise Refusal("a second loop of unknown length")
        self._looped = True
        if state is None:
            snapshot = loop.memory.snapshot()
            start = State(tuple(path.taken), DIE.start(), self._widened(loop), (), None)
            self._arrive(start, snapshot, z3.IntVal(0), z3.IntVal(DIE.total(())))
            raise PathEnds

        loop.memory.restore(state.snapshot)
        path.forks.clear()
        path.assume(*OF_THE_MODEL)
        operation = (None, *OPERATIONS)[path.choose(1 + len(OPERATIONS))]
        path.settle(DONE < LENGTH, operation is not None)
        if operation is None:
            path.assume(DONE == LENGTH, ANSWER == TOTAL)
            if loop.enter(DONE):
                path.fail("the loop ends with the operations")
            return

        turned = self.step(state.orientation, operation)
        gain = DIE.output(turned)
        path.assume(implies(DONE + 1 == LENGTH, TOTAL + gain == ANSWER))
        self._reading = DONE, operation
        if not loop.enter(DONE):
            return
        loop.turn()
        snapshot = loop.memory.snapshot()
        then = _substituted(snapshot, DONE - 1, TOTAL - gain)
        fork = state.fork or next(iter(path.forks), None)
        after = State(state.choices, turned, then, (*state.way, operation), fork)
        state.next.setdefault(operation, self._arrive(after, snapshot, DONE + 1, TOTAL + gain))
        raise PathEnds

    def _arrive(self, state: State, snapshot: Snapshot, done: Term, total: Term) -> int:
        """Require that the solver's data is this state, and list the state if it is new."""
        path = current()
        _refuse_unknowns(path)
        if path.forks and _follows(path.facts, False):
            path.fail("no input comes this way")
        key = state.choices, state.orientation, state.snapshot.key()
        if self._numbers.setdefault(key, len(self.states)) == len(self.states):
            if len(self.states) == MOST_STATES:
                raise Refusal(f"a loop whose data takes more than {MOST_STATES} different values")
            self.states.append(state)
        listed = _substituted(self.states[self._numbers[key]].snapshot, done, total, plain=False)
        equal = (
            integer(leaf) == integer(listed.leaves[at]) for at, leaf in snapshot.leaves.items()
        )
        path.require(STEP, all_of(equal))
        return self._numbers[key]

    def _widened(self, loop: Loop) -> Snapshot:
        """A guess: numbers that keep up with the total or the count in a trial run are terms."""
        start = loop.memory.snapshot()
        operations = random.Random(0).choices(OPERATIONS, k=TRIAL)
        ends: list[Snapshot] = []

        def trial(path: Path) -> None:
            path.example = [(LENGTH, z3.IntVal(TRIAL + 9))]
            for done, operation in enumerate(operations):
                self._reading = done, operation
                if not loop.enter(done):
                    return
                loop.turn()
            ends.append(loop.memory.snapshot())

        with suppress(Leaves):
            explore(trial)
        self._reading = None

        def widened(at: Route, leaf: Any) -> Any:
            last = ends[0].leaves.get(at) if ends else None
            if type(leaf) is type(last) is int:
                if abs(last - leaf - DIE.total(operations)) < 12:
                    return Number(TOTAL + (leaf - DIE.total(())))
                if last != leaf and (last - leaf) % TRIAL == 0:
                    return Number((last - leaf) // TRIAL * DONE + leaf)
                if abs(last - leaf - TRIAL) < 3:
                    return Number(DONE + leaf)
            return leaf

        leaves = {at: widened(at, leaf) for at, leaf in start.leaves.items()}
        if ends and all(leaves[at] is leaf for at, leaf in start.leaves.items()):
            raise Refusal("a loop that does not keep the total so far in a number")
        return Snapshot(start.shape, leaves)


def _refuse_unknowns(path: Path) -> None:
    """A state may speak only of LENGTH, DONE and TOTAL, which mean the same on every path."""
    if path.unknowns:
        raise Refusal("a second sequence of unknown length")


def _substituted(snapshot: Snapshot, done: Term, total: Term, plain: bool = True) -> Snapshot:
    def leaf(value: Any) -> Any:
        if not isinstance(value, Number):
            return value
        term = z3.substitute(value.term, (DONE, done), (TOTAL, total))
        term = z3.simplify(term) if plain else term
        return term.as_long() if z3.is_int_value(term) else Number(term)

    return Snapshot(snapshot.shape, {at: leaf(value) for at, value in snapshot.leaves.items()})


def _follows(premises: Any, goal: Term) -> bool:
    if not isinstance(goal, bool) and z3.is_true(z3.simplify(goal)):
        return True
    solver = z3.SimpleSolver()
    solver.add(*premises, negation(goal))
    return bool(solver.check() == z3.unsat)


@with_prover("QF_LIA")
def prove_total(run: Run, prover: Prover, total: Callable[..., object]) -> list[State]:
    """The invariant. Raises Undecided, with the line, unless `total` is right at every length."""
    parts: dict[str, list[Condition]] = {"base": [], "step": [], "exit": []}
    with translating() as executor:
        induction = Induction(executor, total, DIE.step)
        for part, condition in induction.conditions():
            parts[part].append(condition)
    for part, conditions in parts.items():
        possible = [all_of(each.premises) for each in conditions if each.goal is not False]
        prover.require_satisfiable(part, [any_of(possible)])
        if prover.counterexample(part, [], all_of(map(Condition.formula, conditions))) is not None:
            raise Undecided(f"the {part} of the induction fails")

    def other_right(orientation: die.Orientation, operation: str) -> die.Orientation:
        return DIE.step(orientation, *mirrored([operation]))

    try:
        list(Induction(executor, total, other_right).conditions())
    except Unproved as wrong:
        prover.refute_wrong("Right and Left swapped", wrong.premises, wrong.goal)
    run.facts["states in the invariant"] = len(induction.states)
    return induction.states
