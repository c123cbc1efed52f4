"""The simpler neighbours of a snakes case."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from ....models.data import Board, Link, Scenario
from ...judge.suite import shorter
from .boards import shape
from .cases import Input, is_settled, size


def smaller(case: Input) -> Iterator[Input]:
    board, scenarios = case

    def changed(change: Callable[[Scenario], Iterator[Scenario]]) -> Iterator[tuple[Scenario, ...]]:
        for index, scenario in enumerate(scenarios):
            for each in change(scenario):
                yield *scenarios[:index], each, *scenarios[index + 1 :]

    by_one = partial(_lower_rolls, most=1)
    candidates = chain(
        (Input(board, each) for each in shorter(scenarios)),
        (Input(board._replace(ladders=each), scenarios) for each in shorter(board.ladders)),
        (Input(board._replace(snakes=each), scenarios) for each in shorter(board.snakes)),
        (Input(board, each) for each in changed(_fewer_rounds)),
        (Input(each, scenarios) for each in _fewer_cells(board)),
        (Input(board, each) for each in changed(_lower_rolls)),
        # A shorter board often fails only together with a lower roll.
        (Input(fewer, lower) for fewer in _fewer_cells(board) for lower in changed(by_one)),
    )
    limit = size(case)
    return (each for each in candidates if is_settled(each) and size(each) < limit)


def _fewer_rounds(scenario: Scenario) -> Iterator[Scenario]:
    for first, second in zip(*(shorter(tuple(row)) for row in scenario), strict=True):
        yield Scenario(first, second)


def _lower_rolls(scenario: Scenario, most: int = 5) -> Iterator[Scenario]:
    """With one roll lowered, by `most` or less."""
    for player, row in scenario._asdict().items():
        for at, roll in enumerate(row):
            for lower in range(max(1, roll - most), roll):
                yield scenario._replace(**{player: (*row[:at], lower, *row[at + 1 :])})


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
