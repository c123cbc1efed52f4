"""The sweep's two inner loops in numpy, for large input. `snakes.py` has the idea.

`snakes.sweep` checks the mover, and `snakes.solver` and `snakes.solver-random` the verdicts.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..models.data import VERDICTS, Board, Link, Slides, Verdict
from .snakes import GOES_ON, LOSES, WINS, Mover, Sweep, upward

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

UNSWEPT = max(GOES_ON, WINS, LOSES) + 1


def _columns(pairs: list[Link]) -> tuple[Indices, Indices]:
    left, right = np.array(pairs, np.intp).reshape(len(pairs), 2).T
    return left.copy(), right.copy()


def _chain_slider(snakes: list[Link]) -> Callable[[Flags], None]:
    """A function that marks every head that a marked head slides onto.

    Writing out all the slides is quadratic, and going one snake at a time takes a pass for each
    snake of a chain. So the chains are cut into runs, each head in one run, and one running
    maximum slides down all the runs at once. Only a change of run needs another pass, and a run
    follows the longest way down to make those few.
    """
    heads = {head for _, head in snakes}
    chained = [(tail, head) for tail, head in snakes if tail in heads]
    depth: dict[int, int] = {}
    deepest: dict[int, int] = {}
    for tail, head in reversed(chained):
        if depth.setdefault(tail, 0) >= depth.get(head, 0):
            depth[head], deepest[head] = depth[tail] + 1, tail
    run_of: dict[int, int] = {}
    for run, head in enumerate(sorted(depth, key=depth.__getitem__, reverse=True), 1):
        while head not in run_of:
            run_of[head] = run
            head = deepest.get(head, head)
    in_order, runs = _columns(list(run_of.items()))
    lower, upper = _columns([link for link in chained if run_of[link[0]] != run_of[link[1]]])

    def slide(marked: Flags) -> None:
        while True:
            marked[in_order] = np.maximum.accumulate(marked[in_order] * runs) == runs
            reached = lower[marked[upper]]
            if marked[reached].all():
                return
            marked[reached] = True

    return slide


def numpy_mover(board: Board, slides: Slides) -> Mover:
    feet, tops = _columns(upward(board.ladders))
    snakes = upward(board.snakes)
    tails, heads = _columns(snakes)
    slide_chains = _chain_slider(snakes)
    free = np.ones(board.cells, np.bool_)
    free[heads] = False

    def move(cells: bytes) -> bytes:
        arrived = np.frombuffer(bytearray(b"\0" + cells[:-1]), np.bool_)
        arrived[tops.compress(np.frombuffer(cells, np.bool_).take(feet))] = True
        if slides == "chain":
            slide_chains(arrived)
        rested = arrived & free
        rested[tails.compress(arrived.take(heads))] = True
        return (rested & free if slides == "chain" else rested).tobytes()

    return move


def verdicts(sweep: Sweep, rounds: Indices, rolls: NDArray[np.uint8]) -> list[Verdict]:
    """Decide many scenarios at once. `rolls` holds each one's First row, then its Second row."""
    lengths = rounds.repeat(2)
    starts = lengths.cumsum() - lengths
    sums = np.concatenate((np.zeros(1, np.uint8), rolls)).cumsum(dtype=np.intp)
    totals = sums[1:] - sums[starts].repeat(lengths)
    while True:
        known = np.frombuffer(sweep.fates + bytes([UNSWEPT]), np.uint8)
        fates = np.append(known.take(totals, mode="clip"), np.uint8(UNSWEPT))
        stops = np.flatnonzero(fates != GOES_ON)
        stop = stops[stops.searchsorted(starts)]  # each row's first stop, or one past its end
        (first, second), both_fates = (stop - starts).reshape(-1, 2).T, fates[stop].reshape(-1, 2)
        by_first = first <= second
        decided = np.minimum(first, second) < rounds
        fate = np.where(by_first, *both_fates.T)
        if not (decided & (fate == UNSWEPT)).any():
            break
        sweep.extend(min(2 * len(sweep.fates), int(totals.max())))
    winners = np.where(decided, by_first != (fate == WINS), VERDICTS.index("None"))
    return [VERDICTS[winner] for winner in winners.tolist()]
