"""The vocabulary that models and solvers share. It holds no rule of any puzzle."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

OPERATIONS = ("North", "East", "South", "West", "Right", "Left")

Verdict = Literal["First", "Second", "None"]
VERDICTS: tuple[Verdict, ...] = ("First", "Second", "None")

Slides = Literal["chain", "single"]
SLIDES: tuple[Slides, ...] = ("chain", "single")
OTHER_SLIDES: dict[Slides, Slides] = {"chain": "single", "single": "chain"}

Link = tuple[int, int]


class Board(NamedTuple):
    """Cells 1 to rows * columns, and the links as the map lists them: ends in either order."""

    rows: int
    columns: int
    ladders: tuple[Link, ...] = ()
    snakes: tuple[Link, ...] = ()

    @property
    def cells(self) -> int:
        """The number of cells, which is also the goal."""
        return self.rows * self.columns


class Scenario(NamedTuple):
    """Each player's rolls, one a round."""

    first: Sequence[int]
    second: Sequence[int]
