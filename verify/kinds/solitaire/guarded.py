"""A user's solitaire behind the guard: the forms of its results, and a search within the budget."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from math import inf
from numbers import Real
from types import GeneratorType
from typing import Any

from ....errors import InputError, Undecided
from ....models.kinds import Solitaire, overrides
from ...cases.guarded import GuardedCases, is_whole, rare_collections
from ...progress import Budget, tell
from ...rules.guard import (
    TOO_LARGE,
    Form,
    Listing,
    Sample,
    a_state,
    a_writable_number,
    is_encodable,
    is_hashable,
)
from ...rules.merging import Answers, SeenStates
from ...rules.purity import Purity
from ...rules.structure import are_plain
from ...rules.user_code import hurried, shown
from .search import Graph, Moves, length_of, sorted_by_label

REPORT_EVERY = 10_000  # states
REFUSALS = 200_000  # about so many labels of other states are tried on `make_move`
# The moves beyond a search's end whose costs are looked at, and what that may take.
BEYOND, BEYOND_SECONDS, BEYOND_MEGABYTES = 20_000, 1, 200
OTHER_LABELS = 2  # the fewest labels of other states that `make_move` must refuse in each state
UNIT_LENGTH = length_of(1)


def a_truth(value: object) -> str | None:
    return None if is_hashable(value) and value in (True, False) else "True or False"


def a_cost(value: object) -> str | None:
    if not is_whole(value) or int(value) < 0:
        return "a whole number, 0 or more"
    return a_writable_number(int(value))


def a_move(value: object) -> str | None:
    if not isinstance(value, tuple | list) or len(value) != 2:
        return "a pair of a label and the next state"
    label, after = value
    if not (isinstance(label, str) and is_encodable(label)):
        return "a pair of a label, which is a text, and the next state"
    return a_state(after)


def an_allowance(value: object) -> str | None:
    return None if isinstance(value, Real) and not isinstance(value, bool) else "a number"


def _sorted_if_possible(moves: Any) -> list[Any]:
    """Moves of the wrong form are left as they are, for the search to name."""
    try:
        return sorted_by_label(moves)
    except (TypeError, LookupError):
        return list(moves)


FORMS: dict[str, Form | Listing] = {
    "is_goal": a_truth,
    # The search checks each move when it first meets that row of labels.
    "moves": Listing(
        "pairs of a label and the next state", of_pairs=True, sort=_sorted_if_possible
    ),
    "move_cost": a_cost,
    "allowed_cost": an_allowance,
}


class GuardedSolitaire(GuardedCases):
    """Some rules whose every result is checked. One of the wrong form raises an `InputError`."""

    rules: Solitaire[Any]

    def __init__(self, rules: Solitaire[Any], budget: Budget, purity: Purity | None = None) -> None:
        super().__init__(rules, FORMS, budget, purity)
        self._methods = self.guard.methods

    def search(
        self, cases: Sequence[str], by_label: bool = False
    ) -> tuple[GuardedGraph, list[int]]:
        """Return a graph in which these cases are settled, and the number of each one's start.

        With `by_label`, the moves of a state are taken in the order of their labels.
        """
        with rare_collections():
            graph = GuardedGraph(self, by_label)
            starts = graph.settle(graph.sample.start_states("start", cases))
            graph.finish()
        if graph.was_late:
            return self.search(cases, by_label)
        return graph, starts

    def look_for_negative_costs(self, graph: GuardedGraph) -> None:
        """The search stops on the premise that no move has one, so look some way beyond its end.

        The rules need not work out there, as no answer depends on them.
        """
        if not overrides(self.rules, "move_cost"):
            return
        ends = zip(graph.states, graph.labels, graph.goals, strict=True)
        waiting = [state for state, labels, is_goal in ends if labels is None and not is_goal]
        met, asked, negative = set(waiting), 0, None
        with suppress(Exception), hurried(BEYOND_SECONDS, BEYOND_MEGABYTES):
            for state in waiting:
                for label, after in islice(self.rules.moves(state), BEYOND - asked):
                    asked += 1
                    if (cost := self.rules.move_cost(state, label)) < 0:
                        negative = negative or ((state, label), cost)
                    if not (after in met or graph.has(after) or self.rules.is_goal(after)):
                        met.add(after)
                        waiting.append(after)
                if negative or asked == BEYOND:
                    break
        if negative:
            self.guard.check("move_cost", *negative)

    def check_allowed_cost(self, case: str, least: int) -> None:
        allowed = self.guard.call("allowed_cost", case, least)
        if not allowed >= least:
            cause = f"returned {shown(allowed)}, expected at least {least}, or no answer is right"
            raise self.guard.wrong("allowed_cost", (case, least), cause)

    def check_make_move(self, graph: GuardedGraph) -> None:
        """Compare `make_move` with every move of the graph, and see that it refuses other labels.

        Those are the labels of other states: all of them in a small graph, and else a few in turn.
        """
        every_label = list(dict.fromkeys(label for row in graph.label_rows for label in row))
        share = min(len(every_label), max(OTHER_LABELS, REFUSALS // len(graph.states)))
        others, make_move = cycle(every_label), self._methods.make_move
        for number, (state, labels) in enumerate(zip(graph.states, graph.labels, strict=True)):
            if labels is None:
                continue
            made = [make_move(state, label) for label in labels]
            for label, move, after in zip(labels, graph.moves_from(number), made, strict=True):
                listed = graph.states[graph.targets[move]]
                if after != listed or not is_hashable(after):
                    cause = f"returned {shown(after)}, expected {shown(listed)}, as moves gives"
                    raise self.guard.wrong("make_move", (state, label), cause)
            graph.numbers(made)  # so that the guard compares their insides too
            for label in islice(others, share):
                if label not in labels:
                    self._check_refusal(state, label)
        graph.finish()

    def _check_refusal(self, state: Any, label: str) -> None:
        try:
            made = self._methods.make_move(state, label)
        except (InputError, Undecided, MemoryError):
            raise
        except Exception:  # a replay takes this for an illegal move too
            return
        if made is not None:
            cause = f"returned {shown(made)}, expected None, as moves gives no such move"
            raise self.guard.wrong("make_move", (state, label), cause)


class GuardedGraph(Graph):
    """A graph that checks the rules' answers, and keeps a sample of its questions to ask again."""

    def __init__(self, guarded: GuardedSolitaire, by_label: bool) -> None:
        self._merges = SeenStates(guarded.guard, self.answers)
        super().__init__(guarded.rules, self._merges)
        self.guard, self.budget, self.by_label = guarded.guard, guarded.budget, by_label
        self.sample, self._methods = Sample(self.guard), self.guard.methods
        self.was_late = False  # whether a state that can change waited in a batch, unwatched
        self._has_costs = overrides(self.rules, "move_cost")
        self._next_report, self._most_moves = REPORT_EVERY, self.budget.max_states + 1

    def finish(self) -> None:
        """Complete the guard's checks. Nothing may be concluded from the graph before this."""
        self.sample.ask_again()
        self._merges.finish()

    def has(self, state: Any) -> bool:
        return state in self._merges.known

    def answers(self, state: Any) -> Answers:
        """Return all that the search asks about a state."""
        if self.guard.call("is_goal", state):
            return Answers({"is_goal": True}, "moves", [])
        moves = self.guard.call("moves", state)
        self._check_moves(state, moves)
        costs = {label: self.guard.call("move_cost", state, label) for label, _ in moves}
        said = {"is_goal": False, "moves": sorted(costs), "move_cost": costs}
        return Answers(said, "moves", list(map(tuple, moves)))

    def most_states(self) -> float:
        self.budget.spend(len(self.states))
        return self.budget.max_states

    def ask_are_goals(self, states: Sequence[Any]) -> list[bool]:
        is_goal = self._methods.is_goal
        return [  # the usual answer spares the guard
            (answer := is_goal(state)) is not False and self._checked_goal(state, answer)
            for state in states
        ]

    def _checked_goal(self, state: Any, answer: object) -> bool:
        self.sample.add("is_goal", (state,), self.guard.check("is_goal", [state], answer))
        return bool(answer)

    def ask_moves(self, state: Any) -> Moves:
        if is_due := self.sample.is_due():
            moves = self.sample.call("moves", state)
            self.sample.add("is_goal", (state,), False)
            if len(self.states) > self._next_report:
                self._next_report = len(self.states) + REPORT_EVERY
                tell(f"{len(self.states):,} states")
        else:
            moves = self._methods.moves(state)
            if type(moves) is GeneratorType and not self.guard.states_can_change:
                moves = list(map(tuple, islice(moves, self._most_moves)))  # which spares the guard
                if len(moves) == self._most_moves:
                    self.guard.call("moves", state)  # it says that there are too many
            elif type(moves) is not list:
                moves = self.guard.check("moves", [state], moves)
        try:
            afters = dict(sorted_by_label(moves) if self.by_label else moves)
        except (TypeError, ValueError, LookupError):
            self._check_moves(state, moves)
            raise
        labels = self.label_rows.get(given := tuple(afters))
        if labels is None or len(labels) < len(moves):
            self._check_moves(state, moves)
            labels = self.label_rows.setdefault(given, given)
        if self._has_costs:  # an equal label of another state may be of another class
            return labels, map(length_of, self._ask_costs(state, given, is_due)), afters.values()
        return labels, [UNIT_LENGTH] * len(labels), afters.values()

    def _ask_costs(self, state: Any, labels: Sequence[str], is_due: bool) -> list[int]:
        if self.guard.purity and not are_plain(labels):
            self.guard.purity.require_constant("a label", labels)
        costs = [self._methods.move_cost(state, label) for label in labels]
        for place, cost in enumerate(costs):
            if type(cost) is not int or not 0 <= cost < TOO_LARGE:
                costs[place] = int(self.guard.check("move_cost", (state, labels[place]), cost))
            if is_due:
                self.sample.add("move_cost", (state, labels[place]), cost)
        return costs

    def expand(self, numbers: Sequence[int], most: float = inf) -> None:
        could_change = self.guard.states_can_change
        self.batch = 1 if could_change else Graph.batch
        try:
            super().expand(numbers, most)
        except TypeError:  # perhaps from a state that cannot be hashed
            for state in map(self.states.__getitem__, numbers):
                self._check_moves(state, self.guard.call("moves", state))
            raise
        self.was_late |= self.guard.states_can_change and not could_change

    def _check_moves(self, state: Any, moves: Sequence[Any]) -> None:
        labels = set()
        for move in moves:
            expected = a_move(move)
            if not expected and move[0] in labels:
                expected = f"distinct labels, and {shown(move[0])} has come before"
            if expected:
                cause = f"gave {shown(move)}, expected {expected}"
                raise self.guard.wrong("moves", [state], cause) from None
            labels.add(move[0])
