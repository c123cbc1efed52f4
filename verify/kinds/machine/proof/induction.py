"""The induction over a machine's operations: the machine as a table, the solver as its source.

Each loop of unknown length is cut by an invariant, which is found and not given. It is a finite
list of states, each a snapshot of all the solver's data at the loop's head.

- In a loop over operations, a state's numbers are known or are terms in DONE, the number of turns
  so far, and TOTAL, the machine's total so far. It is paired with a state of the machine.
- In a loop over data sets, each is a term in SETS, LINE and COUNT (see `DataSet`), or is free.

The list grows until every turn leads from each state to another. How it is guessed need not be
trusted: the conditions say that it holds at first (base), that each turn keeps it (step), and that
it gives the answer (exit). A loop's unknowns have names of their own, so whatever else a state
mentions means the same in every turn.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import z3

from ....claims import Run, Undecided
from ....smt.executor import Executor, Loop
from ....smt.formulas import Term, all_of, any_of, implies, remembered
from ....smt.memory import Snapshot
from ....smt.paths import Condition, Path, PathEnds, Refusal, Restart, current, explore, is_implied
from ....smt.prover import Prover, with_prover
from ....smt.source import Source
from ....smt.subject import Subject
from ....smt.values import ANY_SIZE, Number, integer, is_bool
from .guesses import Guesses
from .invariant import State, Unproved, described, substituted
from .task import Task
from .unknown_input import ALL_SETS, LINES, DataSet, Lines, Turn, here
from .unknown_output import Streams, streams

MAX_STATES = 400  # of one loop, or else so many for each state of a larger machine:
STATES_PER_STATE = 4
MAX_MODULUS = 12  # a state may know DONE modulo a number up to this
LAST_TURNS = 3  # that a loop may take after its last operation or data set, to notice the end
STEP_GOAL = "the invariant is kept"
RESULT_GOAL = "the result is the model's total"
OUTPUT_GOAL = "every answer is printed, having been worked out before the next data set was read"

_unknowns = cache(z3.Ints)


class Induction:
    """Run a solver symbolically, one turn of a loop at a time, beside the machine.

    `solve` runs the solver on one path, and requires that its result is right.
    """

    def __init__(
        self, task: Task, executor: Executor, solve: Callable[[], None], guesses: Guesses
    ) -> None:
        self.task, self.executor, self.solve, self.guesses = task, executor, solve, guesses
        self.states: list[State] = []
        self._listed: dict[object, dict[object, State]] = {}  # by the way to a loop, then by key
        # These are about the path that is being followed.
        self._trail: list[State] = []  # the state for each loop that it cuts, in order
        self._met: list[str] = []  # what each loop that it has met goes through
        self._inside: list[Loop] = []  # those that it is in

    def conditions(self, deadline: float) -> list[tuple[str, Condition]]:
        """Return each condition with its part of the induction. Raises Unproved at a false one."""
        self.guesses.lists.start_again()
        found = list(self._explore(None))
        for state in self.states:
            if time.process_time() > deadline:
                raise Undecided(f"the proof took too long, at {state.place}")
            found += self._explore(state)
        if not self.guesses.lists.are_settled:
            raise Restart
        return found

    def _explore(self, state: State | None) -> Iterator[tuple[str, Condition]]:
        for path in explore(partial(self._follow, state), state.choices if state else ()):
            for condition in path.conditions:
                if not is_implied(condition.premises, condition.goal):
                    fork = (state and state.fork) or next(reversed(path.forks), None)
                    raise Unproved(condition, state.word if state else (), fork)
                is_exit = condition.name in (RESULT_GOAL, OUTPUT_GOAL)
                yield "exit" if is_exit else "step" if state else "base", condition

    def _follow(self, state: State | None, path: Path) -> None:
        self._trail, self._met, self._inside = state.trail() if state else [], [], []
        self.executor.console = Streams(self.task, self.guesses.lists, self.executor.is_program)
        path.prunes, path.executor, self.executor.rule = True, self.executor, self._cut
        path.assume(*here().data_set.facts(self.task.multi))
        self.solve()

    def _cut(self, loop: Loop) -> None:
        """Record the loop's first state, or else put back a listed one and go on from there."""
        if loop.node in self.guesses.unrolled:
            return _leave(loop, 0, "the loop ends after the one data set")
        if self._inside and not self.task.multi and self.executor.is_program:
            self.guesses.unrolled.add(self._inside[0].node)  # it goes through the one data set
            raise Restart
        if len(self._inside) > self.task.multi:
            raise Refusal("a loop of unknown length inside the loop over the operations")
        over = "data sets" if self.task.multi and not self._inside else "operations"
        depth, suffix = len(self._met), "'" * self._met.count(over)
        state = self._trail[depth] if depth < len(self._trail) else None
        earlier = self._trail[depth - 1] if depth else None
        self._met.append(over)
        self._inside.append(loop)
        try:
            self.guesses.fold_texts(loop)
            here().turn = None
            path = current()
            head = State(earlier, tuple(path.taken), path.place, loop.memory.first)
            cut = self._cut_data_sets if over == "data sets" else self._cut_operations
            cut(loop, head, state, suffix)
        finally:
            self._inside.pop()
        return None

    # ---- A loop over the operations of one data set

    def _cut_operations(self, loop: Loop, head: State, state: State | None, suffix: str) -> None:
        path, task, data_set = current(), self.task, here().data_set
        done, total = _unknowns(f"DONE{suffix} TOTAL{suffix}")
        first_total = task.first_total or 0

        def arrive(after: State, actual: Snapshot, new_done: Term, new_total: Term) -> State:
            # An object that no variable leads to any more would otherwise lag further in each turn.
            strays = {
                route: z3.Int(f"{ANY_SIZE}_STRAY{place}{suffix}")
                for place, (route, leaf) in enumerate(actual.leaves.items())
                if route[0] is None and isinstance(leaf, Number) and not is_bool(leaf)
            }
            leaves = after.snapshot.leaves | {route: Number(strays[route]) for route in strays}
            after = self._list(after.but(snapshot=after.snapshot._replace(leaves=leaves)))
            terms = [(strays[route], integer(actual.leaves[route])) for route in strays]
            listed = substituted(after.snapshot, [(done, new_done), (total, new_total), *terms])
            path.require(STEP_GOAL, all_of(_equalities(actual, listed)))
            return after

        if state is None:
            guess = self.guesses.for_operations(loop, len(self._met))
            general = guess.generalised(head.snapshot, done, total - first_total)
            first = head.but(snapshot=general, machine=0 if guess.follows_machine else None)
            arrive(first, head.snapshot, z3.IntVal(0), z3.IntVal(first_total))
            raise PathEnds

        loop.memory.restore(state.snapshot)
        path.forks.clear()
        path.assume(done >= 0)
        if (modulus := self.guesses.modulus) > 1:
            path.assume_remainder(done, modulus, state.remainder)
        has_total = state.machine is not None and task.first_total is not None
        if has_total:
            gains = list(map(int, task.labels))
            path.assume(*_bounds(total, done, first_total, min(gains), max(gains)))
        if not path.choose(2):
            path.settle(done < data_set.length, False)
            path.assume(done == data_set.length, not has_total or data_set.answer == total)
            return _leave(loop, done, "the loop ends with the operations")

        path.settle(done < data_set.length, True)
        turn, machine, gain = Turn(done), None, 0
        if state.machine is not None:
            machine = task.next[turn.operation()][state.machine]
            turn = Turn(done, turn.operation(), task.labels[machine])
        if has_total:
            gain = int(turn.label())
            path.assume(implies(done + 1 == data_set.length, total + gain == data_set.answer))
        here().turn = turn
        if not loop.enter(done):
            return None
        loop.turn()
        self._note_moduli()
        self.guesses.fold_texts(loop)
        actual = loop.memory.snapshot()
        after = state.but(
            snapshot=substituted(actual, [(done, done - 1), (total, total - gain)]),
            machine=machine,
            remainder=(state.remainder + 1) % modulus,
            word=state.word if machine is None else (*state.word, turn.operation()),
            fork=state.fork or next(iter(path.forks), None),
        )
        after = arrive(after, actual, done + 1, total + gain)
        if machine is not None:
            state.next.setdefault(turn.operation(), after)
        raise PathEnds

    def _note_moduli(self) -> None:
        """An index such as `i % 2` is known only in states that know DONE modulo 2."""
        for modulus in sorted(current().moduli):
            both = math.lcm(self.guesses.modulus, modulus)
            if self.guesses.modulus < both <= MAX_MODULUS:
                self.guesses.modulus = both
                raise Restart

    # ---- A loop over the data sets

    def _cut_data_sets(self, loop: Loop, head: State, state: State | None, suffix: str) -> None:
        path, first, data_set = current(), DataSet.first(self.task.multi), DataSet.any(suffix)
        guess = self.guesses.for_data_sets(loop, len(self._met))

        def arrive(actual: Snapshot, index: Term, line: Term, length: Term) -> None:
            general = guess.generalised(head.snapshot, actual, first, data_set, suffix)
            moved = [(data_set.index, index), (data_set.line, line), (data_set.length, length)]
            goals = guess.equalities(actual, substituted(general, moved))
            self._list((state or head).but(snapshot=general))
            path.require(STEP_GOAL, all_of(goals))

        if guess.strides is None:
            # The first data set is rehearsed as it is, to see how the solver's numbers grow.
            if state is None:
                self._list(head)
                raise PathEnds
            here().data_set, lists = first, streams().made_lists()
            if loop.enter(0):
                loop.turn()
                self.guesses.learn_from_data_set(loop, guess, head.snapshot, lists)
            path.fail("the loop goes through the data sets")
        if state is None:
            arrive(head.snapshot, first.index, first.line, first.length)
            raise PathEnds

        loop.memory.restore(state.snapshot)
        path.forks.clear()
        here().data_set = data_set
        path.assume(data_set.index >= 0, data_set.line >= 0)
        if not path.choose(2):
            path.assume(data_set.length == 0, data_set.index == ALL_SETS, data_set.end == LINES)
            return _leave(loop, data_set.index, "the loop ends with the input")
        path.assume(data_set.length >= 1, *data_set.facts(self.task.multi))
        if not loop.enter(data_set.index):
            return None
        loop.turn()
        self.guesses.fold_texts(loop)
        arrive(loop.memory.snapshot(), data_set.index + 1, data_set.end, data_set.next_length)
        raise PathEnds

    def _list(self, state: State) -> State:
        """Return the listed state that is written like this one, which is listed if it is new."""
        if current().unknowns:  # their names mean different things on different paths
            raise Refusal("a second sequence of unknown length")
        states = self._listed.setdefault((state.earlier, state.choices), {})
        key = state.machine, state.remainder, state.snapshot.key()
        if key not in states:
            most = max(MAX_STATES, STATES_PER_STATE * len(self.task.labels))
            if len(states) == most:
                raise Refusal(f"a loop whose data takes more than {most:,} different values")
            states[key] = state
            self.states.append(state)
        return states[key]


@remembered
def _bounds(total: Term, done: Term, first: int, least: int, most: int) -> tuple[Term, Term]:
    """Bound a total that begins at `first`, and gains from `least` to `most` in each turn."""
    return total >= first + least * done, total <= first + most * done


def _leave(loop: Loop, turns: Term, goal: str) -> None:
    """Run a loop that has nothing left to go through. A `break` passes through here."""
    for more in range(LAST_TURNS):
        if not loop.enter(turns + more):
            return
        loop.turn()
    current().fail(goal)


def _equalities(actual: Snapshot, listed: Snapshot) -> Iterator[Term]:
    """The two have one shape. A known `bytes` is part of a state's key, so it is the same too."""
    for route, leaf in actual.leaves.items():
        if type(leaf) is not bytes:
            yield integer(leaf) == integer(listed.leaves[route])


def prove_function(run: Run, task: Task, subject: Subject) -> list[State]:
    """Prove that a function gives the task's total for every list of operations, even of none.

    Returns the invariant. Raises Undecided, with the line that stopped the proof.
    """

    def solve() -> None:
        path, data_set = current(), here().data_set
        path.assume(data_set.length >= 0)
        path.assume(implies(data_set.length == 0, data_set.answer == here().task.first_total))
        result = subject.call(Lines(1, Number(data_set.length), "", "str"))
        path.place = subject.executor.returned
        if is_bool(result) or not (type(result) is int or isinstance(result, Number)):
            path.fail("the result is an integer")
        path.require(RESULT_GOAL, integer(result) == data_set.answer)

    states: list[State] = _prove(run, task, subject.executor, solve, subject.prove)
    return states


def prove_program(run: Run, task: Task, source: Source, is_one_file: bool = False) -> list[State]:
    """Prove that a whole program prints the task's answer for every well-formed input."""
    executor = Executor(is_program=True)
    executor.is_one_file = is_one_file

    def solve() -> None:
        path, length = current(), here().data_set.length
        path.assume(length >= 1)
        executor.run_program(source)
        count = ALL_SETS if task.multi else length if task.first_total is None else 1
        path.require(OUTPUT_GOAL, integer(executor.console.state.fold()) == count)

    states: list[State] = _prove(run, task, executor, solve, executor.settled)
    return states


@with_prover("QF_LIA")
def _prove(
    run: Run,
    prover: Prover,
    task: Task,
    executor: Executor,
    solve: Callable[[], None],
    settled: Callable[[Callable[[], Any]], Any],
) -> list[State]:
    """`settled` runs a proof again after each Restart."""
    guesses, deadline = Guesses(), time.process_time() + run.settings.timeout / 4

    def attempt(task: Task) -> tuple[list[State], Sequence[tuple[str, Condition]]]:
        induction = Induction(task, executor, solve, guesses)
        return induction.states, induction.conditions(deadline)

    states, conditions = settled(partial(attempt, task))
    for part in "base", "step", "exit":
        if own := [condition for its_part, condition in conditions if its_part == part]:
            if possible := [all_of(c.premises) for c in own if c.goal is not False]:
                prover.require_satisfiable(part, [any_of(possible)])
            if prover.counterexample(part, [], all_of(map(Condition.formula, own))) is not None:
                raise Undecided(f"the {part} of the induction fails")

    # The same proof must fail for a machine that has one output changed.
    labels, changed = list(task.labels), task.next[task.operations[0]][0]
    labels[changed] = f"1{labels[changed].lstrip('-')}"
    guesses.lists.forget_items()
    try:
        settled(partial(attempt, task._replace(labels=labels)))
    except Unproved as wrong:
        prover.refute_wrong("one output changed", wrong.premises, wrong.goal)
    else:
        raise Undecided("the proof also holds for a wrong model, so puzzleproof has a bug")
    run.facts |= {"states in the invariant": len(states), "invariant": described(task, states)}
    return states  # type: ignore[no-any-return]
