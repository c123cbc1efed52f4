"""Cheapest paths from many starts at once, in a graph that may be without end.

The search works in rounds. It explores forwards from the starts that are still open, nearest states
first, until the graph has doubled. It then measures backwards from the goals and from the frontier,
the states whose moves have not been asked for. A start is settled once no frontier state is nearer
than a goal. If it can reach neither, it has no solution. A lone start needs only one round, which
stops at its goal.

Both directions are Dijkstra's algorithm, with one list of states for each distance. If every move
costs 1, that is breadth-first search. Among the cheapest paths it finds one with the fewest moves,
and among those the first in the order of `moves`, whichever other starts share the search.

Cost: each state is asked about once. Beside the states themselves it keeps about 150 bytes a state
and 20 bytes a move. An exported solution is cut from this file, so it keeps to the standard library
and Python 3.9.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from math import inf
from operator import itemgetter
from typing import Any

from ....models.kinds import Solitaire, SolitaireResult
from ...rules.numbering import Numbering

# A distance is one number: the cost times PER_COST, plus PER_MOVE for each move. So even a free
# move has a length, and endless free moves cannot keep the search from a goal among them.
PER_COST, PER_MOVE = 2**40, 2
TO_FRONTIER = 1  # added at the frontier: a tie goes to a goal, and only a goal's distance is even
NO_MOVE = -1

# The moves of one state: their labels, their lengths and the next states.
Moves = tuple[tuple[str, ...], Iterable[int], Iterable[Any]]


@lru_cache(maxsize=4096)  # so that the usual lengths are stored once
def length_of(cost: int) -> int:
    return cost * PER_COST + PER_MOVE


def cost_of(distance: int) -> int:
    return (distance + PER_COST // 2) // PER_COST


def sorted_by_label(moves: Iterable[Any]) -> list[Any]:
    """Put some moves in an order that is the same in every run, which a set's order is not."""
    return sorted(moves, key=itemgetter(0))


class Layers(dict[int, list[int]]):
    """A priority queue: the states that wait at each distance."""

    def __init__(self) -> None:
        self._distances: list[int] = []

    def __missing__(self, distance: int) -> list[int]:
        heappush(self._distances, distance)
        return self.setdefault(distance, [])

    def nearest_first(self) -> Iterator[tuple[int, list[int]]]:
        while self._distances:
            distance = heappop(self._distances)
            yield distance, self.pop(distance)


class Graph:
    """The states and moves that have been found, each numbered in that order."""

    batch = 500  # about as many moves are added at a time, which is quicker than state by state

    def __init__(self, rules: Solitaire[Any], seen: Numbering | None = None) -> None:
        self.rules, self._seen = rules, seen or Numbering()
        # By state. Its moves have consecutive numbers, and those into it form a linked list.
        self.states = self._seen.states
        self.goals = bytearray()
        self.labels: list[tuple[str, ...] | None] = []  # None at a goal and on the frontier
        self._first_move, self._last_into = array("i"), array("i")
        self._distances: list[Any] = []  # from `_explore` or from `_measure`, whichever was last
        self.best_moves = array("i")
        # By move.
        self._lengths: list[int] = []
        self._sources, self.targets, self._previous_into = array("i"), array("i"), array("i")
        self.label_rows: dict[tuple[str, ...], tuple[str, ...]] = {}  # so each is stored once

    # ---- The questions to the rules, and the limit. A subclass guards them.

    def ask_are_goals(self, states: Sequence[Any]) -> list[bool]:
        return [bool(self.rules.is_goal(state)) for state in states]

    def ask_moves(self, state: Any) -> Moves:
        given = self.rules.moves(state)
        moves = dict(sorted_by_label(given) if isinstance(given, (set, frozenset)) else given)
        labels = tuple(moves)
        lengths = [length_of(int(self.rules.move_cost(state, label))) for label in labels]
        return self.label_rows.setdefault(labels, labels), lengths, moves.values()

    def most_states(self) -> float:
        """Return the number of states past which the next round must stop."""
        return inf

    # ---- The search

    def settle(self, states: Sequence[Any]) -> list[int]:
        """Find the least cost from each of these states, and return their numbers."""
        starts = self.numbers(states)
        unsettled = list(dict.fromkeys(starts))
        is_only_start = len(unsettled) == 1
        while unsettled:
            to_goal = self._explore(unsettled)
            if is_only_start and to_goal < inf:
                # No state is nearer to a goal than this, so only cheapest paths need measuring.
                for number, distance in enumerate(self._distances):
                    self._distances[number] = to_goal - distance + TO_FRONTIER
            else:
                self._distances = [inf] * len(self.states)
            self._measure()
            unsettled = [start for start in unsettled if not self._is_settled(start)]
        return starts

    def numbers(self, states: Sequence[Any]) -> list[int]:
        """Return the number of each state. New ones join the graph."""
        numbers = self._seen.numbers(states)
        if new := self.states[len(self.goals) :]:
            self.goals.extend(self.ask_are_goals(new))
            self.labels += [None] * len(new)
            self._first_move.fromlist([NO_MOVE] * len(new))
            self._last_into.fromlist([NO_MOVE] * len(new))
            self._distances += [inf] * len(new)
        return numbers

    def expand(self, numbers: Sequence[int], most: float = inf) -> None:
        """Ask for the moves of some frontier states, but stop once the graph has over `most`."""
        afters: list[Any] = []
        sources: list[int] = []
        states, all_lengths, ask_moves = self.states, self._lengths, self.ask_moves
        for number in numbers if len(states) <= most else ():
            labels, lengths, following = ask_moves(states[number])
            self.labels[number], self._first_move[number] = labels, len(all_lengths)
            all_lengths += lengths
            afters += following
            sources += [number] * len(labels)
            if len(afters) >= self.batch:
                self._add_moves(sources, afters)
                sources, afters = [], []
                if len(states) > most:
                    break
        if afters:
            self._add_moves(sources, afters)

    def _add_moves(self, sources: list[int], afters: Sequence[Any]) -> None:
        targets, previous_into, last_into = self.numbers(afters), [], self._last_into
        for move, target in enumerate(targets, len(self.targets)):
            previous_into.append(last_into[target])
            last_into[target] = move
        self._sources.fromlist(sources)
        self.targets.fromlist(targets)
        self._previous_into.fromlist(previous_into)

    def _explore(self, starts: Sequence[int]) -> float:
        """Expand the states nearest to these starts for one round, and note how near each is.

        Return the distance to a goal if there is only one start and it reaches one, or else `inf`.
        """
        goals, labels, first_move = self.goals, self.labels, self._first_move
        targets, lengths = self.targets, self._lengths
        is_alone, most = len(starts) == 1, self.most_states()
        most = most if is_alone else min(most, 2 * len(self.states))
        self._distances = distances = [inf] * len(self.states)
        layers, to_goal = Layers(), inf
        for start in starts:
            distances[start] = 0
            layers[0].append(start)
        for distance, waiting in layers.nearest_first():
            if distance >= to_goal or len(self.states) > most:
                break
            layer = [
                state for state in waiting if distances[state] == distance and not goals[state]
            ]
            self.expand([number for number in layer if labels[number] is None], most)
            for number in layer:
                first = first_move[number]
                for move in range(first, first + len(labels[number] or ())):
                    target = targets[move]
                    if distances[target] > distance:
                        total = distance + lengths[move]
                        if total < distances[target]:
                            distances[target] = total
                            layers[total].append(target)
                            if is_alone and goals[target]:
                                to_goal = min(to_goal, total)
        return to_goal

    def _measure(self) -> None:
        """Find each state's distance to a goal or to the frontier, and the move that begins it.

        The distances that it starts with are limits, which it only lowers.
        """
        sources, lengths, distances = self._sources, self._lengths, self._distances
        last_into, previous_into = self._last_into, self._previous_into
        self.best_moves = best_moves = array("i", [NO_MOVE]) * len(self.states)
        layers = Layers()
        for number, labels in enumerate(self.labels):
            if labels is None:
                distances[number] = distance = 0 if self.goals[number] else TO_FRONTIER
                layers[distance].append(number)
        for distance, layer in layers.nearest_first():
            length, total = 0, distance  # moves of one length share their total, which is quicker
            for number in layer:
                move = last_into[number] if distances[number] == distance else NO_MOVE
                while move != NO_MOVE:
                    source = sources[move]
                    if distances[source] > distance:
                        if lengths[move] is not length:
                            length, total = lengths[move], distance + lengths[move]
                        if total < distances[source]:
                            distances[source], best_moves[source] = total, move
                            layers[total].append(source)
                        elif total == distances[source] and move < best_moves[source]:
                            best_moves[source] = move
                    move = previous_into[move]

    def _is_settled(self, number: int) -> bool:
        distance = self._distances[number]
        return bool(distance == inf or distance % PER_MOVE != TO_FRONTIER)

    # ---- What it found

    def moves_from(self, number: int) -> range:
        first = self._first_move[number]
        return range(first, first + len(self.labels[number] or ()))

    def label(self, move: int) -> str:
        source = self._sources[move]
        return (self.labels[source] or ())[move - self._first_move[source]]

    def cost(self, move: int) -> int:
        return cost_of(self._lengths[move])

    def bound(self, number: int) -> int | None:
        """Return a cost that no path from this state to a goal is below, or None if there is none.

        At a settled state it is the least cost.
        """
        distance = self._distances[number]
        return None if distance == inf else cost_of(distance)

    def best_path(self, number: int) -> Iterator[int]:
        """Yield the moves of a cheapest path from a settled state."""
        while (move := self.best_moves[number]) != NO_MOVE:
            yield move
            number = self.targets[move]

    def results(self, starts: Iterable[int], with_paths: bool) -> list[SolitaireResult]:
        """Many long paths are costly, so they can be left out."""
        results = []
        paths: dict[int, list[str]] = {}  # from the earlier starts, which a later path may pass
        for start in starts:
            cost, path = self.bound(start), None
            if with_paths and cost is not None:
                path = paths[start] = self._labels_from(start, paths)
            results.append(SolitaireResult(cost, path))
        return results

    def _labels_from(self, start: int, known_paths: dict[int, list[str]]) -> list[str]:
        labels = []
        for move in self.best_path(start):
            labels.append(self.label(move))
            if rest := known_paths.get(self.targets[move]):
                return labels + rest
        return labels
