"""The snakes program: a board and its scenarios to their verdicts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count

from ...models.data import SLIDES, Board, Scenario, Slides, Verdict
from ..formats.snakes_play import Play
from ..snakes import Mover, Sweep, plain_mover
from . import Engine, keep_freed_memory

# Importing numpy costs about as much as visiting this many links, or reading this much text.
LINKS_PAY = 1_000_000
TEXT_PAYS = 200_000


def mover(board: Board, slides: Slides, engine: Engine) -> Mover:
    """With `auto`, plain moves until they have cost as much as changing to numpy would."""
    keep_freed_memory()
    plain_moves = LINKS_PAY // (len(board.ladders) + len(board.snakes) + 1)
    if engine == "fast" or (engine == "auto" and not plain_moves):
        from ..snakes_numpy import numpy_mover

        return numpy_mover(board, slides)
    current, moves = plain_mover(board, slides), count()

    def move(cells: bytes) -> bytes:
        nonlocal current
        if next(moves) == plain_moves:
            current = mover(board, slides, "fast")
        return current(cells)

    return current if engine == "plain" else move


def verdicts(board: Board, play: Play, slides: Slides, engine: Engine) -> Iterator[list[Verdict]]:
    """The verdicts of a play file in batches, each as soon as its scenarios have arrived."""

    def large() -> bool:
        return engine == "fast" or (engine == "auto" and play.text.received > TEXT_PAYS)

    sweep = Sweep(board.cells, mover(board, slides, "fast" if large() else engine))
    for scenario in play:
        yield [sweep.verdict(scenario)]
        while large() and (offered := play.text.offer()):
            from .. import snakes_numpy
            from ..formats.snakes_numpy import read_block

            block = read_block(offered, play.left)
            play.accept(block)
            if block.lines:
                yield snakes_numpy.verdicts(sweep, block.rounds, block.rolls)


def solve(
    board: Board, scenarios: Iterable[Scenario], slides: Slides = "chain"
) -> Iterator[Verdict]:
    """Each scenario's verdict, from one shared sweep. Raises ValueError for an illegal game."""
    if slides not in SLIDES:
        raise ValueError(f"found slides={slides!r}, expected 'chain' or 'single'")
    if min(board.rows, board.columns) < 1:
        raise ValueError(f"found a {board.rows} by {board.columns} board, expected 1 by 1 or more")
    cells = range(1, board.cells + 1)
    for a, b in (*board.ladders, *board.snakes):
        if a not in cells or b not in cells:
            raise ValueError(f"found the link {(a, b)}, expected cells from 1 to {board.cells}")
    if any(min(ends) < max(ends) == board.cells for ends in board.snakes):
        raise ValueError(f"found a snake on the last cell, {board.cells}, expected none")
    sweep = Sweep(board.cells, mover(board, slides, "auto"))
    return (sweep.verdict(_legal(scenario)) for scenario in scenarios)


def _legal(scenario: Scenario) -> Scenario:
    first, second = scenario
    if len(first) != len(second):
        raise ValueError(f"found {len(first)} and {len(second)} rolls, expected equally many")
    for roll in {*first, *second}:
        if roll not in range(1, 7):
            raise ValueError(f"found the roll {roll!r}, expected 1 to 6")
    return scenario
