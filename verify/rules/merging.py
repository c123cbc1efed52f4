"""The table in which a search keeps a user's states, which checks every merge of two of them.

A search merges states that are equal by `==`. That is right if they are the same in type and
structure, as `structure.py` has it, and if no state changes once it is given, which `changes.py`
watches. Where two merged states differ, the rules are asked about both, and about what follows from
both. Different answers are a mistake in the file. If none shows, the user may be merging symmetric
states on purpose, and the search goes on with a *doubt*: a sentence that says why its result is
only tested.

    seen = SeenStates(guard, ask)
    seen.number(guard.call("start"))
    for state in seen.states:
        targets = seen.numbers([rules.step(state, operation) for operation in operations])
    doubt = seen.finish()

Merges are compared in batches, so nothing may be concluded from a search before `finish`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from ...errors import InputError, counted
from .changes import StateWatch, described
from .guard import Guard
from .numbering import Numbering
from .structure import are_plain, are_same, are_twins, outline
from .user_code import mistake, shown

BATCH = 512  # states; so few stay in the processor's cache
# How many answers the rules give about states that differ: first about those that the search
# merged, then about all that follows from them, and last along single lines, which go deeper.
MERGED_ANSWERS, BROAD_ANSWERS, DEEP_ANSWERS = 100_000, 30_000, 30_000
LINES = 6  # of play, among which the deep answers are shared


class Answers(NamedTuple):
    """All that the rules say of one state."""

    said: Mapping[str, object]  # by the method's name, as in {"player": 0}; compared with ==
    method: str  # the one that gives the next states
    following: Sequence[tuple[Hashable, Any]]  # (label, next state), in any order


class _Pair(NamedTuple):
    """Two states that are equal but not the same, and the merged pair that they came from."""

    first: Any
    second: Any
    origin: tuple[Any, Any]
    steps: int = 0


class SeenStates(Numbering):
    """Numbers a user's states. `ask` is called only about states that are equal but differ."""

    def __init__(self, guard: Guard, ask: Callable[[Any], Answers]) -> None:
        super().__init__()
        self._guard, self._ask = guard, ask
        self._doubt = ""
        self._given: list[Any] = []  # the states that are yet to be compared with the kept ones
        self._numbers: list[int] = []  # and their numbers
        self._examined = 0  # how many of `states` have been looked into
        self._all_plain = True  # so far, so that == has been exact
        self._watch = guard.watch = StateWatch(guard.purity)
        self._has_own_equality = bool(guard.purity and guard.purity.has_own_equality)
        self._can_thaw = bool(guard.purity and guard.purity.can_thaw)
        self._waiting: deque[_Pair] = deque()  # pairs that the rules have not been asked about
        self._met: set[object] = set()
        self._answers = 0

    def number(self, state: Any) -> int:
        return self.numbers((state,))[0]

    def numbers(
        self, states: Sequence[Any], order: Callable[[Any], Any] | None = None
    ) -> list[int]:
        """Call this as soon as the rules give the states. An unhashable one is a TypeError."""
        if self._has_own_equality:
            with self._watch.leaving(states):
                numbers = Numbering.numbers(self, states, order)
        else:
            numbers = Numbering.numbers(self, states, order)
        if self._all_plain and are_plain(states):
            self._examined = len(self.states)
            return numbers
        self._all_plain = False
        self._given += states
        self._numbers += numbers
        if len(self.states) > self._examined:
            self._record_new_states()
        self._watch.check_caches_within(states)
        if len(self._given) >= BATCH or self._guard.states_can_change:
            self._compare_merges()
        return numbers

    def finish(self) -> str:
        """Complete the checks, and return the doubt, or "" if there is none.

        The guard keeps the doubt too. A search that is taken further must call this again.
        """
        self._compare_merges()
        self._look_for_changes()
        self._follow_differences()
        return self._guard.conclude(self._doubt or self._watch.doubt)

    # ---- States that change

    def _record_new_states(self) -> None:
        new, self._examined = self.states[self._examined :], len(self.states)
        for state in new:
            self._watch.keep(state)
        if self._watch.has_records:
            self._guard.expect_changes()

    def _look_for_changes(self) -> None:
        """A change that `==` sees spoils the table. Another may be no more than a cache."""
        if not self._watch.compare_all():
            return
        for number, state in enumerate(self.states):
            if self.known.get(state) != number:
                cause = f"found a state that became {shown(state)} after it was given"
                raise mistake(type(self._guard.rules), f"{cause}, expected it to stay as it was")

    # ---- States that differ

    def _compare_merges(self) -> None:
        given, numbers, self._given, self._numbers = self._given, self._numbers, [], []
        if self._answers >= MERGED_ANSWERS:
            return
        kept = list(map(self.states.__getitem__, numbers))
        if self._are_same(kept, given):
            return
        self._guard.expect_changes()
        for first, second in zip(kept, given, strict=True):
            self._answers += 1
            if not self._are_same([first], [second]) and self._is_new(second):
                both = _both(first, second)
                self._doubt = self._doubt or (
                    f"the states {both} are equal by ==, but are not known to be the same inside. "
                    "They were taken for one state, and no answer of the rules told them apart"
                )
                following = self._compare_answers(_Pair(first, second, (first, second)))
                if len(self._waiting) < BROAD_ANSWERS:
                    self._waiting += following

    def _are_same(self, firsts: Sequence[Any], seconds: Sequence[Any]) -> bool:
        if not are_same(firsts, seconds):
            return False
        # A method can tell a list that occurs twice from two equal ones, if only by `deepcopy`.
        are_alike = partial(are_twins, is_pinned=self._watch.is_pinned, can_thaw=self._can_thaw)
        return not self._watch.has_records or all(map(are_alike, firsts, seconds))

    def _is_new(self, variant: Any) -> bool:
        """Say whether this is the first time that a state with this inside is met."""
        known = len(self._met)
        self._met.add((variant, outline(variant)))
        return len(self._met) > known

    def _follow_differences(self) -> None:
        """Look for a difference that shows only later: breadth first, then along a few lines."""
        enough = self._answers + BROAD_ANSWERS
        while self._waiting and self._answers < enough:
            pair = self._waiting.popleft()
            self._answers += 1
            if self._is_new(pair.second):
                self._waiting += self._compare_answers(pair)
        ends, self._waiting = list(self._waiting), deque()
        for line, pair in enumerate(Random(0).sample(ends, min(LINES, len(ends)))):
            enough = self._answers + DEEP_ANSWERS // LINES
            while self._answers < enough and (following := self._compare_answers(pair)):
                pair = following[line % len(following)]  # the same move again and again

    def _compare_answers(self, pair: _Pair) -> list[_Pair]:
        """Raise if the rules tell the two states apart. Return the next pairs that differ."""
        first, second = self._ask(pair.first), self._ask(pair.second)
        self._answers += 1 + len(second.following)
        for method in first.said:
            if method in second.said and first.said[method] != second.said[method]:
                answers = f"{shown(first.said[method])} and {shown(second.said[method])}"
                raise self._told_apart(pair, method, answers)
        partners = {move: move[1] for move in first.following}
        if partners.keys() != set(second.following):
            others = set(second.following)
            moves = (*first.following, *second.following)
            label, state = next(move for move in moves if (move in partners) != (move in others))
            move_text = shown(state) if label is None else f"{shown(state)} by {shown(label)}"
            raise self._told_apart(pair, first.method, f"{move_text} for only one of them")
        return [
            _Pair(partners[move], move[1], pair.origin, pair.steps + 1)
            for move in second.following
            if not self._are_same([partners[move]], [move[1]])
        ]

    def _told_apart(self, pair: _Pair, method: str, answers: str) -> InputError:
        found = f"found the states {_both(*pair.origin)}, which are equal by =="
        if pair.steps:
            later = _both(pair.first, pair.second)
            found += f" and lead in {counted(pair.steps, 'step')} to {later}"
        expected = "expected equal states to behave alike, so == must see all that matters"
        cause = f"{found}, but {method} gives {answers}; {expected}"
        return mistake(getattr(self._guard.rules, method), cause)


def _both(first: object, second: object) -> str:
    """Write two states, with their insides if they print alike."""
    if shown(first) != shown(second) and " at 0x" not in shown(first):
        return f"{shown(first)} and {shown(second)}"
    return f"{described(first)} and {described(second)}"
