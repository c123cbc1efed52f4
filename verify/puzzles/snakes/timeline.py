"""The solver's sweep with a way back to every set, so that lines of play can be read from it.

Certificates and explanations are made from this. Neither asks to be trusted: the checker and the
tests replay what it finds through the model.

All the sets of the longest game would take 24 GB. So only the first set of each stretch of moves
is kept, as a checkpoint, and a stretch is swept again when it is asked for. Asking for the sets in
order, forwards or backwards, costs one more sweep.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ....models.data import Board, Link, Slides
from ....models.snakes import Track
from ....solvers.programs.snakes import mover
from ....solvers.snakes import GOES_ON, LOSES, WINS, Sweep
from ...checker.turns import Fate
from ...checker.values import Invalid

STRETCH = 128  # moves
HELD = 80_000_000  # bytes, for the stretches that were last asked for
SHORT_ROUTE = 100  # the most slides in a route that is remembered
FATES: dict[int, Fate] = {GOES_ON: "lasts", WINS: "finishes", LOSES: "overshoots"}


class Move(NamedTuple):
    """One move: a step or a climb from `start` to `arrival`, and then any slides down to `end`."""

    start: int
    arrival: int
    slides: int  # only their number, as one chain can be as long as the board
    end: int

    @property
    def climbs(self) -> bool:
        return self.arrival != self.start + 1


class Timeline:
    """The sweep of one board. A set of cells is one byte a cell, with cell 1 first."""

    def __init__(self, board: Board, slides: Slides) -> None:
        self.track = Track(board, slides)
        self._feet, self._heads = _reversed(self.track.tops), _reversed(self.track.tails)
        self._move = mover(board, slides, "auto")
        self._sweep = Sweep(board.cells, self._move)
        self._checkpoints = [zlib.compress(self._sweep.cells, 1)]
        self._swept = 0  # moves so far; it stops growing once the sets repeat
        self._stretch = lru_cache(max(2, HELD // (STRETCH * board.cells)))(self._open_stretch)
        # A search up the snakes may visit them all, so what it finds is remembered.
        self._moves_onto: dict[int, list[Move]] = {}
        self._routes: dict[Move, list[int]] = {}

    def fate(self, total: int) -> Fate:
        """Return a total's fate, sweeping as far as it and keeping checkpoints on the way."""
        sweep = self._sweep
        while self._swept < total and not sweep.period:
            self._swept = min(total, len(self._checkpoints) * STRETCH)
            sweep.extend(self._swept)
            if self._swept % STRETCH == 0 and not sweep.period:
                self._checkpoints.append(zlib.compress(sweep.cells, 1))
        sweep.extend(total)
        return FATES[sweep.fates[total]]

    def at(self, moves: int) -> bytes:
        """Return where a token can be after so many moves, the goal included."""
        self.fate(moves)
        period = self._sweep.period
        if not period and moves == self._swept:
            return self._sweep.cells
        if period and moves > self._swept:
            moves = self._swept - (self._swept - moves) % period
        index = min(moves // STRETCH, len(self._checkpoints) - 1)
        sets = self._stretch(index)
        while len(sets) <= moves - index * STRETCH:
            sets.append(self._move(sets[-1]))
        return sets[moves - index * STRETCH]

    def _open_stretch(self, stretch: int) -> list[bytes]:
        """Begin a stretch's list of sets with its checkpoint. `at` appends the others."""
        return [zlib.decompress(self._checkpoints[stretch])]

    def furthest(self, moves: int) -> int:
        """Return the highest cell that so many moves can reach, or 0 if there is none."""
        return self.at(moves).rfind(1) + 1

    def backwards(self, lengths: Iterable[int]) -> Iterator[dict[int, Move]]:
        """Trace a line of each length back from the furthest cell that it can reach.

        The lines are traced together. Each item is one move earlier than the one before, and holds
        the moves that the lines make then, by the cells on which they end.
        """
        ends, cells = set(lengths), set[int]()
        for moves in range(max(ends, default=0), 0, -1):
            if moves in ends:
                cells.add(self.furthest(moves))
            made = {cell: self._move_onto(cell, moves - 1) for cell in cells}
            cells = {move.start for move in made.values()}
            yield made

    def _move_onto(self, cell: int, after: int) -> Move:
        """Find a move that ends on this cell, from a cell that `after` moves can reach."""
        step = Move(cell - 1, cell, 0, cell)
        if cell not in self._feet and cell not in self._heads:
            return step  # the only way there, so no set is needed
        before = self.at(after)
        if cell > 1 and before[cell - 2] and cell not in self.track.tails:
            return step
        known = self._moves_onto.setdefault(cell, [])
        for move in known:
            if before[move.start - 1]:
                return move
        for arrival, _, slides in self._up_the_snakes(cell):
            if slides or cell not in self.track.tails:
                for start in arrival - 1, *self._feet.get(arrival, ()):
                    if start and before[start - 1]:
                        known.append(Move(start, arrival, slides, cell))
                        return known[-1]
        raise Invalid(f"the solver's sweep holds cell {cell}, which no move reaches")

    def route(self, move: Move) -> list[int]:
        """Return the cell that a move arrives on, and then the tail of each snake on the way."""
        if move.slides <= 1:
            return [move.arrival, move.end][: move.slides + 1]
        if move in self._routes:
            return self._routes[move]
        route, below = [move.arrival], {}
        for head, tail, _ in self._up_the_snakes(move.end):
            below[head] = tail
            if head == move.arrival:
                break
        while route[-1] != move.end:
            route.append(below[route[-1]])
        if move.slides <= SHORT_ROUTE:
            self._routes[move] = route
        return route

    def _up_the_snakes(self, cell: int) -> Iterator[tuple[int, int, int]]:
        """Search up the snakes from a cell, breadth first, beginning with the cell itself.

        Yield each head, the tail that it leads to on the way, and its number of slides to the cell.
        """
        found, seen = [(cell, cell, 0)], {cell}
        for entry in found:
            yield entry
            tail, _, slides = entry
            if not slides or self.track.slides == "chain":
                heads = [head for head in self._heads.get(tail, ()) if head not in seen]
                seen.update(heads)
                found += [(head, tail, slides + 1) for head in heads]


def _reversed(links: dict[int, set[int]]) -> dict[int, list[int]]:
    """Turn a mapping from sources to targets into one from targets to sources."""
    sources: dict[int, list[int]] = {}
    for source in sorted(links):
        for target in links[source]:
            sources.setdefault(target, []).append(source)
    return sources


def packed(cells: bytes, skipped: int = 0) -> bytes:
    """Pack a set eight cells a byte, lowest first, from `skipped` to the last cell in the set."""
    import numpy as np

    flags = np.frombuffer(cells, np.uint8)[skipped : cells.rfind(1) + 1]
    return np.packbits(flags, bitorder="little").tobytes()


class Survey(NamedTuple):
    """What any number of moves can do. A wall is a snake whose next cell is never reached."""

    first_hit: int | None  # the fewest moves to the goal, if it can be reached
    highest: int  # of the cells that can be reached
    walls: list[Link]  # between every token and the goal
    lower_walls: list[Link]  # the others, if the goal is out of reach
    unreachable: list[tuple[int, int]]  # if it is: the runs of cells that no token even touches


def survey(track: Track) -> Survey:
    """Find all that a token can ever reach, by breadth-first search.

    It does not use `Track.moves`, which would slide down a chain again at each move that meets it.
    """
    tops, tails, chain = track.tops, track.tails, track.slides == "chain"
    reached, arrived, fresh, moves = {1}, set[int](), [1], 0
    while fresh and track.goal not in reached:
        arrivals = [target for cell in fresh for target in (cell + 1, *tops.get(cell, ()))]
        fresh, moves = [], moves + 1
        for arrival in arrivals:
            if arrival in arrived:
                continue
            arrived.add(arrival)
            for cell in tails.get(arrival, (arrival,)):
                if chain and cell in tails:
                    arrivals.append(cell)
                elif cell not in reached:
                    reached.add(cell)
                    fresh.append(cell)
    if track.goal in reached:
        return Survey(moves, track.goal, [], [], [])
    heads = [head for head in track.arrivals(reached) - reached if head + 1 not in reached]
    walls = sorted(((head, tail) for head in heads for tail in tails[head]), reverse=True)
    highest = max(reached)
    above = [(head, tail) for head, tail in walls if head > highest]
    touched = [*sorted(reached | arrived), track.goal + 1]
    gaps = [(low + 1, high - 1) for low, high in pairwise(touched) if high > low + 1]
    return Survey(None, highest, above, walls[len(above) :], gaps)
