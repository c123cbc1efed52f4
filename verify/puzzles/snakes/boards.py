"""Boards and rolls to test on: every tiny one, drawn ones, and kinds that are hard for a solver."""

from __future__ import annotations

import random
from collections.abc import Callable, Container, Iterator
from itertools import combinations, count, product
from math import isqrt

from ....models.data import Board, Link, Scenario
from ....models.kinds import PLAYERS

Pick = Callable[[int, int], int]  # a whole number in a closed range; smaller is simpler


def every_board(cells: int) -> Iterator[Board]:
    def subsets(links: list[Link]) -> list[tuple[Link, ...]]:
        return [each for size in range(len(links) + 1) for each in combinations(links, size)]

    up = list(combinations(range(1, cells + 1), 2))
    down = [(head, tail) for tail, head in up if head < cells]
    return (Board(1, cells, *links) for links in product(subsets(up), subsets(down)))


def every_scenario(rounds: int) -> tuple[Scenario, ...]:
    rolls = product(range(1, 7), repeat=2 * rounds)
    return tuple(Scenario(each[:rounds], each[rounds:]) for each in rolls)


def draw_board(pick: Pick, cells: int, untidy: bool = False) -> Board:
    """An `untidy` board also has links with their ends reversed, equal or repeated."""
    ladders: list[Link] = []
    snakes: list[Link] = []
    most = 2 + cells // 6
    for _ in range(pick(0, most) if cells > 1 else 0):
        foot = ladders[-1][0] if ladders and pick(0, 2) == 2 else pick(1, cells - 1)
        ladders.append((foot, pick(foot + 1, cells)))
    # A snake within reach lets a player wait for ever, so only other boards force an overshoot.
    for _ in range(pick(1, most + 1) if cells > 2 and pick(0, 4) > 1 else 0):
        head = pick(2, cells - 1)
        if snakes:  # often on the last snake's head or tail
            options = (head, *snakes[-1])
            head = max(2, options[pick(0, 2)])
        snakes.append((head, pick(1, head - 1)))
        if pick(0, 1):
            ladders.append((head - 1, head + 1))
    if untidy:
        for links in ladders, snakes:
            cell = pick(1, cells)
            if pick(0, 1):
                links.append((cell, cell))
            links[:] = [(b, a) if pick(0, 3) == 3 else (a, b) for a, b in links]
    else:
        ladders, snakes = list(dict.fromkeys(ladders)), list(dict.fromkeys(snakes))
    return Board(*shape(cells), tuple(ladders), tuple(snakes))


def shape(cells: int) -> tuple[int, int]:
    """Rows and columns, as nearly square as the number allows."""
    rows = max(rows for rows in range(1, isqrt(cells) + 1) if cells % rows == 0)
    return rows, cells // rows


def draw_scenario(pick: Pick, rounds: int) -> Scenario:
    return Scenario(*(tuple(pick(1, 6) for _ in range(rounds)) for _ in PLAYERS))


def high_rolls(
    rng: random.Random, finishing: Container[int], rounds: int, finishes: bool = False
) -> list[int]:
    """Mostly the highest roll that keeps off these totals. The last is on one if it `finishes`."""
    rolls, total = [], 0
    for left in reversed(range(rounds)):
        hits = finishes and not left
        fitting = [roll for roll in range(1, 7) if (total + roll in finishing) == hits]
        rolls.append(fitting[-1] if rng.random() < 0.9 else rng.choice(fitting))
        total += rolls[-1]
    return rolls


def scattered(rng: random.Random, side: int, ladders: int, snakes: int) -> Board:
    """Links between uniformly random cells."""

    def pairs(number: int, highest: int) -> list[list[int]]:
        return [sorted(rng.sample(range(1, highest + 1), 2)) for _ in range(number)]

    up = tuple((a, b) for a, b in pairs(ladders, side**2))
    return Board(side, side, up, tuple((b, a) for a, b in pairs(snakes, side**2 - 1)))


def sparse(rng: random.Random, side: int) -> Board:
    return scattered(rng, side, 3 * side**2 // 100, 3 * side**2 // 100)


def dense(rng: random.Random, side: int) -> Board:
    return scattered(rng, side, 5 * side**2, 0)


def long_games(rng: random.Random, side: int, spacing: int = 30) -> Board:
    """Short ladders, and short snakes that a ladder clears: the goal is thousands of moves away."""
    ladders: list[Link] = []
    snakes: list[Link] = []
    for base in range(0, side**2 - spacing, spacing):
        head = base + rng.randint(4, spacing // 3)
        snakes.append((head, head - rng.randint(1, 3)))
        ladders += [(head - 1, head + 1), (head + 1, base + rng.randint(2 * spacing // 3, spacing))]
    return Board(side, side, tuple(ladders), tuple(snakes))


def prime_loops(rng: random.Random, side: int) -> Board:
    """Loops of different prime lengths, all entered at once: the reachable set never repeats."""
    ladders: list[Link] = []
    snakes: list[Link] = []
    start = 2
    for length in (n for n in count(2) if all(n % factor for factor in range(2, n))):
        if start + length >= side**2:
            break
        ladders.append((1, start + rng.randrange(length)))
        snakes.append((start + length, start))
        start += length + 1
    return Board(side, side, tuple(ladders), tuple(snakes))


def cascade(rng: random.Random, side: int) -> Board:
    """Two cells in five are heads that lead to the next head and to a free cell.

    Cell 1 has a ladder onto the top head, and one past it to a straight run to the goal, which
    keeps the set changing while the whole cascade is in use.
    """
    top = 2 * (2 * side**2 // 5) + 2
    snakes = [(head, head - drop) for head in range(4, top + 1, 2) for drop in (1, 2)]
    rng.shuffle(snakes)
    return Board(side, side, ((1, top), (1, top + 1)), tuple(snakes))


KINDS: dict[str, Callable[[random.Random, int], Board]] = {
    "sparse": sparse,
    "dense": dense,
    "long games": long_games,
    "prime loops": prime_loops,
    "cascade": cascade,
}
