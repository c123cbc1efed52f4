"""The search over what a player knows: the set of whole states that fit the replies so far.

A set is won with n actions if a final answer suits all of it, or if some command splits it into
sets that are each won with n - 1. The search goes depth first, tries the most even split first,
and remembers every set that it settles. At worst it meets every subset of the states.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from itertools import combinations
from math import ceil
from typing import Any

from .bounds import NEVER, Bounds
from .table import LOSES, WINS, Table

Known = tuple[int, ...]  # a set of states, as their numbers in order

SMALL = 32  # a set up to this size is first looked up without each of its states in turn


class Search:
    """One game. Call `reach` with its limit before asking about it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.won: dict[Known, tuple[int, int]] = {}  # the fewest actions found, and the command
        self.lost: dict[Known, int] = {}  # the most actions found to be too few
        self.work = 0  # entries of the table that have been read
        self._rows: list[list[int]] = []

    @property
    def is_ready(self) -> bool:
        return 0 < len(self._rows) == len(self.table.rows)

    def reach(self, depth: int) -> None:
        table = self.table
        table.grow(depth)
        if self.is_ready:
            return
        self.lost.clear()  # still true, but `hopeless` needs them found under these bounds
        self.bounds = bounds = Bounds(table)
        self._questions = bounds.questions
        self._rows = [list(map(row.__getitem__, self._questions)) for row in table.rows]
        self._needs = [  # by outcome: the fewest actions that it could be part of a win with
            (0 if reply is None else 1) + (bounds.distances[after] if after >= 0 else 0)
            if after != LOSES and after < bounds.size
            else NEVER
            for after, reply in zip(table.after, table.replies, strict=True)
        ]

    def wins(self, known: Known, actions: int, patience: float = float("inf")) -> bool | None:
        """Whether a win is forced; None if `work` passes `patience` first."""
        forced = self.recall(known, actions)
        stack = [] if forced is not None else [self._settle(known, actions)]
        while stack:  # not recursion, since a game may be long
            try:
                part = stack[-1].send(forced)
            except StopIteration as settled:
                stack.pop()
                forced = settled.value
                continue
            if self.work > patience:
                return None
            stack.append(self._settle(*part))
            forced = None
            sets, budget = len(self.won) + len(self.lost) + len(stack), self.table.budget
            if sets % 256 == 0 or sets > budget.max_states:
                budget.spend(sets, "sets of states")
        return forced

    def recall(self, known: Known, actions: int) -> bool | None:
        """Whether a win is forced, if that takes no search."""
        if actions <= self.lost.get(known, -1) or self.too_many(known, actions):
            return False
        if known in self.won and self.won[known][0] <= actions:
            return True
        answers = self.bounds.answers
        if known[0] in answers and answers[known[0]] & answers.get(known[-1], set()):
            suiting = set.intersection(*(answers.get(state, set()) for state in known))
            if suiting:
                self.won[known] = 0, min(suiting)
                return True
        return None if actions else False

    def too_many(self, known: Known, actions: int) -> bool:
        capacity = self.bounds.capacity(actions)
        return len(known) > capacity and self.bounds.count(known) > capacity

    def core(self, known: Known, actions: int) -> Known:
        """Of a lost set, a part that is known to be lost as well, or else the whole."""
        hardest = max(known, key=self.bounds.distances.__getitem__)
        if self.bounds.distances[hardest] > actions:
            return (hardest,)
        if len(known) <= SMALL:
            for part in filter(self.lost.__contains__, combinations(known, len(known) - 1)):
                if self.lost[part] >= actions:
                    return part
        return known

    def split(self, outcomes: Iterable[int]) -> dict[str | None, Known]:
        """By reply, the states in which the game is not yet won."""
        after, replies = self.table.after, self.table.replies
        parts: dict[str | None, set[int]] = {}
        for outcome in outcomes:
            if replies[outcome] in parts:
                parts[replies[outcome]].add(after[outcome])
            else:
                parts[replies[outcome]] = {after[outcome]}
        for part in parts.values():
            part.discard(WINS)
        return {reply: tuple(sorted(part)) for reply, part in parts.items() if part}

    def hopeless(self, actions: int) -> bool:
        """Whether a set that is lost with so many actions is lost with any number.

        If the table is whole, and no set is lost with exactly n actions, then those lost with more
        lead only to each other, and an adversary can stay among them for ever.
        """
        if not self.table.closed:
            return False
        return not set(self.lost.values()).issuperset(range(self.bounds.horizon(), actions))

    def _settle(self, known: Known, actions: int) -> Generator[tuple[Known, int], Any, bool]:
        """Yields each smaller question that it needs settled, and is sent its answer."""
        options = self._options(known, actions) if self.core(known, actions) is known else ()
        for command, parts in options:
            recalled = [self.recall(part, actions - 1) for part in parts]
            if False in recalled:
                continue
            for part, forced in zip(parts, recalled, strict=True):
                if not (forced or (yield part, actions - 1)):
                    break
            else:
                if actions < self.won.get(known, (NEVER,))[0]:
                    self.won[known] = actions, command
                return True
        self.lost[known] = actions
        return False

    def _options(self, known: Known, actions: int) -> Iterator[tuple[int, list[Known]]]:
        """The commands worth trying, with their parts: an even split at once, then the rest."""
        self.work += (len(known) + 10) * (len(self._questions) + 10)
        even = min(len(known) - 1, ceil(len(known) / self.bounds.most_replies))
        needs, uneven = self._needs.__getitem__, []
        seen: set[tuple[int, ...]] = set()
        columns = zip(*map(self._rows.__getitem__, known), strict=True)
        for command, column in zip(self._questions, columns, strict=True):
            if column in seen:
                continue
            seen.add(column)
            if max(map(needs, column)) > actions:
                continue
            parts = sorted(self.split(column).values(), key=len, reverse=True)
            if not parts or len(parts[0]) <= even:
                yield command, parts
            elif parts[0] != known and not self.too_many(parts[0], actions - 1):
                uneven.append((command, parts))
        yield from sorted(uneven, key=lambda option: len(option[1][0]))
