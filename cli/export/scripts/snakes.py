"""Snakes and ladders: reads Map.txt and Play.txt if they are here, or else standard input."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ....models.data import Slides
from ....solvers.formats.decoding import open_file
from ....solvers.formats.snakes_map import read_board
from ....solvers.formats.snakes_play import Play
from ....solvers.formats.text import Text
from ....solvers.snakes import Sweep, plain_mover
from .streams import print_all, standard_input


def answers(slides: Slides) -> Iterator[str]:
    if os.path.exists("Map.txt"):
        board = read_board(Text(open_file("Map.txt"), "Map.txt"))
        text = Text(open_file("Play.txt"), "Play.txt")
    else:
        text = Text(standard_input(), "<stdin>")
        board = read_board(text, alone=False)
    sweep = Sweep(board.cells, plain_mover(board, slides))
    yield from map(sweep.verdict, Play(text))


def main(slides: Slides) -> None:
    print_all(answers(slides))
