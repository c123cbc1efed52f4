"""Games whose verdicts depend on the far end of one dimension: cells, rounds, period or links.

A verdict here follows from the model's moves and from how the game was built. No solver is asked.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from ....models.data import VERDICTS, Board, Link, Scenario, Verdict
from ....models.snakes import Track
from .boards import high_rolls
from .reach import fates

# The manual's limits. They are written out, so that a reader that lowered one would be caught.
CELLS, LINKS, ROUNDS = 200_000, 2_000_000, 20_000

# A token on cell 2 stays there, since cell 3 leads back to it: it neither finishes nor overshoots.
TRAP = 2


class Known(NamedTuple):
    scenario: Scenario
    verdict: Verdict


def relay(rng: random.Random) -> Board:
    """The largest board. One token is handed up it, past each power of two, by the only route.

    It ends in a loop below the goal, which is another loop under each reading of the slides.
    """
    ladders: list[Link] = []
    snakes: list[Link] = [(TRAP + 1, TRAP)]
    foot = 1
    for station in *(2**power - 2 for power in (7, 8, 12, 15, 16, 17)), CELLS - 50:
        ladders.append((foot, station))
        foot = station + rng.randint(5, 9)
        snakes.append((foot + 1, TRAP))
    ladders += [(foot, CELLS - 10), (CELLS - 15, CELLS - 1), (CELLS - 28, CELLS)]
    snakes += [(CELLS - 10, CELLS - 20), (CELLS - 20, CELLS - 30)]
    return Board(400, CELLS // 400, tuple(ladders), tuple(snakes))


def loops(lengths: Sequence[int]) -> Board:
    """Every multiple of a length is a total that finishes, so the period is their product."""
    goal = TRAP + 2 + sum(lengths) + len(lengths)
    ladders: list[Link] = []
    snakes: list[Link] = [(TRAP + 1, TRAP)]
    start = TRAP + 2
    for length in lengths:
        ladders += [(1, start), (start + length - 2, goal)]
        snakes.append((start + length, start))
        start += length + 1
    return Board(1, goal, tuple(ladders), tuple(snakes))


def games(rng: random.Random, track: Track, ends: Sequence[int]) -> Iterator[Known]:
    """On a board with a trap: a game won in each of these rounds, where one can be, and a draw.

    Both players keep off the finishing totals, until one roll is changed to land on one.
    """
    known = fates(track, 6 * max(ends))
    finishing = {total for total, fate in enumerate(known) if fate == "finishes"}
    rows = [high_rolls(rng, finishing, max(ends)) for _ in range(2)]
    # The players take turns to win, and change places after every four games.
    for end, winner in zip(ends, cycle((0, 1, 0, 1, 1, 0, 1, 0))):
        rounds = rng.choice((end, end + 3))
        rolls = [row[:rounds] for row in rng.sample(rows, 2)]
        before = sum(rolls[winner][: end - 1])
        winning = [roll for roll in range(1, 7) if before + roll in finishing]
        if winning:
            rolls[winner][end - 1] = rng.choice(winning)
            yield Known(Scenario(*rolls), VERDICTS[winner])
    yield Known(Scenario(*rows), "None")


def walk(rounds: int) -> tuple[Board, list[Known]]:
    """No links, and one cell for each move of a row of sixes: the last of them overshoots."""
    sixes, finishes, falls_short = ([6] * (rounds - 1) + [last] for last in (6, 5, 4))
    return Board(6, rounds), [
        Known(Scenario(finishes, falls_short), "First"),
        Known(Scenario(sixes, falls_short), "Second"),
    ]


def comb(teeth: int) -> tuple[Board, list[Known]]:
    """With chained slides, move 2 finishes, but only by every snake of a chain `teeth` long.

    Each head of the chain also leads to a dead end, so that it cannot be slid down in one run.
    """
    bottom = 10
    heads = range(bottom + 3, bottom + 3 * teeth + 1, 3)
    snakes = [link for h in heads for link in ((h, h - 3), (h, h - 1), (h - 1, h - 2))]
    return Board(400, CELLS // 400, ((1, heads[-1]), (bottom, CELLS)), tuple(snakes)), [
        Known(Scenario([1], [1]), "None"),
        Known(Scenario([1], [2]), "Second"),
        Known(Scenario([2], [1]), "First"),
    ]


def crowded_map(board: Board, links: int) -> str:
    """The map with idle links added, up to this many. Its own come first and last of each kind."""

    def lines(pairs: Iterable[Link]) -> str:
        return "".join(f"{a} {b}\n" for a, b in pairs)

    idle = links - len(board.ladders) - len(board.snakes)
    repeats = idle // 3  # of the first snake
    snakes = len(board.snakes) + repeats
    # A ladder to the next cell leads where a step does. There is one from every cell, if they fit.
    steps = (f"{cell} {cell + 1}\n" for cell in range(1, board.cells))
    return (
        f"{board.rows} {board.columns} {links - snakes} {snakes}\n"
        + lines(board.ladders[:1])
        + "".join(islice(cycle(steps), idle - repeats))
        + lines(board.ladders[1:])
        + lines(board.snakes[:1]) * repeats
        + lines(board.snakes)
    )
