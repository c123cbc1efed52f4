"""The snakes judge's cases, all within what the statement settles."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ....models.data import Board, Scenario, Slides
from ....models.snakes import Track
from ....solvers.formats.snakes_map import read_board
from ....solvers.formats.snakes_play import Play
from ....solvers.formats.text import Text
from ....solvers.snakes import WINS, Sweep, plain_mover
from .boards import (
    draw_scenario,
    every_board,
    every_scenario,
    high_rolls,
    long_games,
    prime_loops,
    scattered,
    shape,
)
from .matches import balanced_matches
from .reach import survey

MAX_SIDE, MAX_ROUNDS = 100, 1000  # the statement's
MAX_LINKS, MAX_SCENARIOS = 1000, 36  # ours, since it names none


class Input(NamedTuple):
    board: Board
    scenarios: tuple[Scenario, ...]


def is_tidy(board: Board) -> bool:
    """Within the limits, with more than one cell, and no reversed, equal or repeated link."""
    return (
        board.cells > 1
        and max(board.rows, board.columns) <= MAX_SIDE
        and all(1 <= foot < top <= board.cells for foot, top in board.ladders)
        and all(1 <= tail < head < board.cells for head, tail in board.snakes)
        and all(len(set(links)) == len(links) for links in (board.ladders, board.snakes))
    )


def is_settled(case: Input) -> bool:
    rounds = [len(each.first) for each in case.scenarios]
    return is_tidy(case.board) and bool(rounds) and 1 <= min(rounds) <= max(rounds) <= MAX_ROUNDS


def size(case: Input) -> tuple[object, ...]:
    """Simpler is: fewer cells, then fewer links, scenarios and rounds, then smaller numbers."""
    board, rolls = case.board, [[*each.first, *each.second] for each in case.scenarios]
    links = board.ladders + board.snakes
    return board.cells, len(links), len(rolls), sum(map(len, rolls)), rolls, links


def rule_cases() -> list[Input]:
    """One small game for each rule."""
    listed = json.loads(Path(__file__).with_name("rules.json").read_text(encoding="utf-8"))
    cases = (
        Input(read_board(Text.of(each["map"])), tuple(Play(Text.of(each["play"]), "no")))
        for each in listed
    )
    return list(filter(is_settled, cases))


def link_cases(rng: random.Random) -> Iterator[Input]:
    """Games that turn on one link among many, wherever the map lists it."""
    rolls = tuple(Scenario((a,), (b,)) for a, b in ((2, 1), (1, 2), (1, 1)))
    for length in 2, 3, 5, 48, 298:  # a chain, and a ladder to the goal from its last tail
        top = 3 + 2 * length
        down = [(head, head - 2) for head in range(5, top + 1, 2)]
        for snakes in down, down[::-1], rng.sample(down, length):
            yield Input(Board(*shape(top + 1), ((1, top), (3, top + 1)), tuple(snakes)), rolls)
    ends = range(3, 19, 2)
    for good in ends[0], ends[2], ends[-1]:  # eight snakes on one head, or ladders on one foot
        yield Input(Board(4, 5, ((1, 19), (good, 20)), tuple((19, end) for end in ends)), rolls)
        yield Input(Board(4, 5, (*((1, end) for end in ends), (good, 20))), rolls)


def looping(cells: int, period: int, exit_to: int) -> Board:
    """A token can circle from cell 1 for ever, so the goal is hit once in every `period` moves."""
    return Board(*shape(cells), ((period, exit_to),), ((period + 1, 1),))


def late_endings(rng: random.Random, board: Board, slides: Slides, rounds: int) -> Input:
    """High rolls that miss every hit until the last round, where one player or neither has one."""
    sweep = Sweep(board.cells, plain_mover(board, slides))
    sweep.extend(6 * rounds)
    finishing = {total for total, fate in enumerate(sweep.fates) if fate == WINS}

    def row(finishes: bool) -> bytes:
        return bytes(high_rolls(rng, finishing, rounds, finishes))

    endings = (True, False), (False, True), (False, False)
    return Input(board, tuple(Scenario(*map(row, each)) for each in endings))


def small_cases(seed: int, slides: Slides) -> list[Input]:
    every_roll = every_scenario(1)
    tiny = [
        Input(board, every_roll)
        for cells in (2, 3, 4)
        for board in every_board(cells)
        if len(board.ladders) + len(board.snakes) <= 2
    ]
    rng = random.Random(seed)
    generated = [
        Input(board, (scenario, *(draw_scenario(rng.randint, rng.randint(1, 4)) for _ in range(3))))
        for board, scenario, _ in balanced_matches(seed, 60, cells=30, rounds=4)
    ]
    late = [
        late_endings(rng, looping(period + 2, period, period + 2), slides, rounds)
        for period, rounds in ((2, 5), (3, 14), (5, 50))
    ]
    return sorted([*tiny, *rule_cases(), *link_cases(rng), *generated, *late], key=size)


def full_size_cases(seed: int, slides: Slides) -> list[Input]:
    """Three scenarios of the greatest length each. The first five boards' end in the last round."""
    rng, cells = random.Random(seed), MAX_SIDE**2

    def rolls(total: int, last: int) -> bytes:
        chosen = [1] * (MAX_ROUNDS - 1)
        for pip in rng.sample(range(5 * len(chosen)), total - last - len(chosen)):
            chosen[pip // 5] += 1
        return bytes([*chosen, last])

    def photo_finishes(board: Board, ends: int, safe: int) -> Input:
        """Every total up to `safe` lets a player go on, and the total `ends` does not."""
        deciding, waiting = rolls(ends, 6), rolls(safe, 1)
        games = (deciding, waiting), (waiting, deciding), (waiting, rolls(safe, 2))
        return Input(board, tuple(Scenario(*game) for game in games))

    def first_hit(board: Board) -> int:
        return survey(Track(board, slides)).first_hit or 0

    long = long_games(rng, MAX_SIDE)
    straight = Board(MAX_SIDE // 2, MAX_SIDE, ladders=((1, 3),))  # hits on its last two moves only
    tall = Board(MAX_SIDE, 61, ladders=((1, 101),))  # first hit by nothing but sixes
    random_boards = (scattered(rng, MAX_SIDE, MAX_LINKS - 300, 300) for _ in count())
    tangled = next(each for each in random_boards if is_tidy(each) and first_hit(each))
    return [
        late_endings(rng, looping(7, 5, 7), slides, MAX_ROUNDS),
        late_endings(rng, looping(cells, 5, cells - 3000), slides, MAX_ROUNDS),
        photo_finishes(long, first_hit(long), first_hit(long) - 1),
        photo_finishes(straight, straight.cells, straight.cells - 3),
        photo_finishes(tall, 6 * MAX_ROUNDS, 6 * MAX_ROUNDS - 5),
        *(
            Input(board, tuple(draw_scenario(rng.randint, MAX_ROUNDS) for _ in range(3)))
            for board in (tangled, prime_loops(rng, MAX_SIDE))
        ),
    ]
