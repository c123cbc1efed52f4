"""The search for a game that the solver gets wrong, once a condition of its proof has failed.

A fault that small games miss hides behind a number, so each number in the solver's source is tried
as a cell, a count of moves, a count of rounds, a count of links and a period. The expected verdicts
are the sweep of the model's own moves, which `snakes.theorem` shows to be the minimax value.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, count, islice, pairwise, product
from types import ModuleType

from ....models.data import SLIDES, Board, Link, Scenario, Slides
from ....models.snakes import Track
from ....solvers.formats.snakes_map import MAX_CELLS
from ....solvers.formats.snakes_play import MAX_ROUNDS
from ...checker.turns import Fate, turns, verdict_of
from ...claims import observe
from ...smt.source import thresholds
from .boards import draw_board
from .matches import expect_verdicts
from .reach import fates, reachable

SMALL_BOARDS = 150
ALWAYS = (2100,)  # for a limit that is computed, and so is not among the numbers
WORK = 5 * 10**8  # cells times moves for one board


def find_failing_game(solver: ModuleType, seed: int) -> None:
    """Raises Refuted if it finds one."""
    rng = random.Random(seed)
    small = [draw_board(rng.randint, 1 + number // 8, True) for number in range(SMALL_BOARDS)]
    for board in small:
        for each in board, *_probes(solver, board):
            _try(solver, each, 30, rng)
    for number in (*thresholds(solver.plain_mover, MAX_CELLS - 100), *ALWAYS):
        for board, moves in _around(number, rng.sample(small[40:], 24)):
            _try(solver, board, min(moves, WORK // board.cells), rng)


def _probes(solver: ModuleType, board: Board) -> Iterator[Board]:
    """If the mover gets a cell wrong, the board with a new goal that only that cell leads to."""

    def move(slides: Slides, flags: bytes) -> object:
        return solver.plain_mover(board, slides)(flags)

    for slides in SLIDES:
        for before, after in islice(pairwise(reachable(Track(board, slides))), 8):
            flags = bytes(cell in before for cell in range(1, board.cells + 1))
            got = observe(move, slides, flags)
            marked = {*compress(count(1), got)} if isinstance(got, bytes) else after
            for foot in sorted(marked ^ after):
                goal = board.cells + 2
                yield Board(1, goal, (*board.ladders, (foot, goal)), (*board.snakes, (goal - 1, 1)))


def _around(number: int, small: Sequence[Board]) -> Iterator[tuple[Board, int]]:
    """Boards on which that number matters, each with how many moves to look at."""
    for index, board in enumerate(small):  # a small board that a ladder from cell 1 leads up to
        below = number - 4 + index % 8
        ladders, snakes = _shifted(board.ladders, below), _shifted(board.snakes, below)
        yield Board(1, below + board.cells, ((1, below + 1), *ladders), snakes), 30
    for extra in range(3):  # a straight run
        yield Board(1, number + extra), number + 9
    yield Board(1, number + 9), number + 20
    for ring in 2, 7, number + 1:  # a ring with one way out, so that the fates have its period
        board = Board(1, ring + 2, ((ring, ring + 2),), ((ring + 1, 1),))
        yield board, min(4 * number, 6 * MAX_ROUNDS)
    for decisive, idle in ((1, 3), (4, 12)), ((4, 12), (1, 3)):  # one link among many
        for links in (decisive, *[idle] * number), (*[idle] * number, decisive):
            yield Board(1, 14, ladders=links), 8
            yield Board(1, 14, ((2, 12), (2, 11)), snakes=links), 8


def _shifted(links: Sequence[Link], by: int) -> tuple[Link, ...]:
    return tuple((a + by, b + by) for a, b in links)


def _try(solver: ModuleType, board: Board, moves: int, rng: random.Random) -> None:
    for slides in SLIDES if board.snakes else SLIDES[:1]:
        known = fates(Track(board, slides), moves)
        scenarios = list(_scenarios(known, rng))
        expected = [verdict_of(turns(each, known.__getitem__)) for each in scenarios]
        expect_verdicts(partial(_verdicts, solver), "plain", (board, scenarios, slides), expected)


def _verdicts(
    solver: ModuleType, board: Board, scenarios: Sequence[Scenario], slides: Slides
) -> list[str]:
    sweep = solver.Sweep(board.cells, solver.plain_mover(board, slides))
    return [sweep.verdict(scenario) for scenario in scenarios]


def _scenarios(fates: Sequence[Fate], rng: random.Random) -> Iterator[Scenario]:
    """Games that last until a chosen total, by low rolls and by high, with either player ahead."""
    lasting = {0}
    for total in range(1, len(fates)):
        if fates[total] == "lasts" and any(total - roll in lasting for roll in range(1, 7)):
            lasting.add(total)
    totals = range(1, min(max(lasting) + 7, len(fates)))
    stops = [total for total in totals if fates[total] != "lasts"]
    targets = {*totals[1:6:2], *stops[:2], *stops[-2:], *totals[-2:], rng.choice(totals)}
    for target, order in product(sorted(targets), (range(6, 0, -1), range(1, 7))):
        rolls, total = [], target
        while roll := next((each for each in order if total - each in lasting), 0):
            rolls.append(roll)
            total -= roll
        if 0 < len(rolls) <= MAX_ROUNDS:
            rolls.reverse()
            behind = [*rolls[:-1], rng.randint(1, rolls[-1])]
            yield from (Scenario(behind, rolls), Scenario(rolls, behind))
