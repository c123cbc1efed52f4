"""The snakes judge's cases and their simpler neighbours, all within what the statement settles."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from itertools import chain, count, product
from pathlib import Path
from typing import NamedTuple

from ...models.data import Board, Link, Scenario, Slides
from ...solvers.formats.snakes_map import read_board
from ...solvers.formats.snakes_play import Play
from ...solvers.formats.text import Text
from ..boards import every_board, long_games, prime_loops, scattered
from ..games import balanced_cases, draw_scenario, shape
from ..timeline import Timeline
from .suite import shorter

MAX_SIDE, MAX_ROUNDS = 100, 1000  # the statement's
MAX_LINKS, MAX_SCENARIOS = 1000, 36  # ours, since it names none


class Case(NamedTuple):
    board: Board
    scenarios: tuple[Scenario, ...]


def is_settled(case: Case) -> bool:
    """Within the limits, and with no one-cell board, b = 0, or reversed, equal or repeated link."""
    board = case.board
    return (
        board.cells > 1
        and max(board.rows, board.columns) <= MAX_SIDE
        and all(1 <= foot < top <= board.cells for foot, top in board.ladders)
        and all(1 <= tail < head < board.cells for head, tail in board.snakes)
        and all(len(set(links)) == len(links) for links in (board.ladders, board.snakes))
        and bool(case.scenarios)
        and all(1 <= len(each.first) <= MAX_ROUNDS for each in case.scenarios)
    )


def size(case: Case) -> tuple[object, ...]:
    """Simpler is: fewer cells, then fewer links, scenarios and rounds, then smaller numbers."""
    board, rolls = case.board, [[*each.first, *each.second] for each in case.scenarios]
    links = board.ladders + board.snakes
    return board.cells, len(links), len(rolls), sum(map(len, rolls)), rolls, links


def rule_cases() -> list[Case]:
    """One small game for each rule."""
    listed = json.loads(Path(__file__).with_name("snakes_rules.json").read_text(encoding="utf-8"))
    cases = (
        Case(read_board(Text.of(each["map"])), tuple(Play(Text.of(each["play"]), "no")))
        for each in listed
    )
    return list(filter(is_settled, cases))


def small_cases(seed: int) -> list[Case]:
    every_roll = tuple(Scenario((a,), (b,)) for a, b in product(range(1, 7), repeat=2))
    tiny = [
        Case(board, every_roll)
        for cells in (2, 3, 4)
        for board in every_board(cells)
        if len(board.ladders) + len(board.snakes) <= 2
    ]
    pick = random.Random(seed).randint
    generated = [
        Case(board, (scenario, *(draw_scenario(pick, pick(1, 4)) for _ in range(3))))
        for board, scenario, _ in balanced_cases(seed, 60, cells=30, rounds=4)
    ]
    return sorted(tiny + rule_cases() + generated, key=size)


def full_size_cases(seed: int, slides: Slides) -> list[Case]:
    """Up to 1,000 links and 3 scenarios. The first two boards' games end in the last round."""
    rng = random.Random(seed)

    def rolls(total: int, last: int) -> bytes:
        """A row of the greatest length with this total and last roll."""
        chosen = [1] * (MAX_ROUNDS - 1)
        for pip in rng.sample(range(5 * len(chosen)), total - last - len(chosen)):
            chosen[pip // 5] += 1
        return bytes([*chosen, last])

    def photo_finishes(board: Board, ends: int, safe: int) -> Case:
        """Every total up to `safe` lets a player go on, and the total `ends` does not."""
        deciding, waiting = rolls(ends, 6), rolls(safe, 1)
        games = (deciding, waiting), (waiting, deciding), (waiting, rolls(safe, 2))
        return Case(board, tuple(Scenario(*game) for game in games))

    long = long_games(rng, MAX_SIDE)
    timeline = Timeline(long, slides)
    shortest = next(t for t in count() if timeline.furthest(t) == long.cells)
    straight = Board(MAX_SIDE // 2, MAX_SIDE, ladders=((1, 3),))  # hits on its last two moves only
    others = scattered(rng, MAX_SIDE, MAX_LINKS // 2, MAX_LINKS // 2), prime_loops(rng, MAX_SIDE)
    return [
        photo_finishes(long, shortest, shortest - 1),
        photo_finishes(straight, straight.cells, straight.cells - 3),
        *(
            Case(
                _renumbered(board, 0, 0),
                tuple(draw_scenario(rng.randint, MAX_ROUNDS) for _ in range(3)),
            )
            for board in others
        ),
    ]


def smaller(case: Case) -> Iterator[Case]:
    board, scenarios = case
    candidates = chain(
        (Case(board, each) for each in shorter(scenarios)),
        (Case(board._replace(ladders=each), scenarios) for each in shorter(board.ladders)),
        (Case(board._replace(snakes=each), scenarios) for each in shorter(board.snakes)),
        (Case(board, each) for each in _fewer_rounds(scenarios)),
        (Case(each, scenarios) for each in _fewer_cells(board)),
        (Case(board, each) for each in _lower_rolls(scenarios)),
        # A shorter board often fails only together with a lower roll.
        (Case(a, b) for a in _fewer_cells(board) for b in _lower_rolls(scenarios, by_one=True)),
    )
    limit = size(case)
    return (each for each in candidates if is_settled(each) and size(each) < limit)


def _fewer_rounds(scenarios: tuple[Scenario, ...]) -> Iterator[tuple[Scenario, ...]]:
    for index, scenario in enumerate(scenarios):
        for rounds in filter(None, shorter(tuple(zip(*scenario, strict=True)))):
            yield (
                *scenarios[:index],
                Scenario(*zip(*rounds, strict=True)),
                *scenarios[index + 1 :],
            )


def _lower_rolls(
    scenarios: tuple[Scenario, ...], by_one: bool = False
) -> Iterator[tuple[Scenario, ...]]:
    for index, scenario in enumerate(scenarios):
        for player, row in zip(Scenario._fields, scenario, strict=True):
            for at, roll in enumerate(row):
                for lower in range(1, roll)[-1 if by_one else 0 :]:
                    changed = scenario._replace(**{player: (*row[:at], lower, *row[at + 1 :])})
                    yield (*scenarios[:index], changed, *scenarios[index + 1 :])


def _fewer_cells(board: Board) -> Iterator[Board]:
    width = board.cells // 2
    while width:
        for start in range(1, board.cells - width + 1, width):
            yield _renumbered(board, start, width)
        width //= 2


def _renumbered(board: Board, start: int, width: int) -> Board:
    """The board with the `width` cells after `start` merged into it, and each link once."""

    def links(listed: tuple[Link, ...]) -> tuple[Link, ...]:
        def cell(old: int) -> int:
            return old if old <= start else max(start, old - width)

        return tuple(dict.fromkeys((cell(a), cell(b)) for a, b in listed if cell(a) != cell(b)))

    return Board(*shape(board.cells - width), links(board.ladders), links(board.snakes))
