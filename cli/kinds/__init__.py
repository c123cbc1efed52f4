"""What the commands do for a puzzle file, by its kind."""

from ...models.kinds import Game, Interactive
from ...verify.kinds import Puzzle
from ..front import Front


def front(puzzle: Puzzle) -> Front:
    from . import game, interactive, machine  # late, since they import the commands that call this

    if isinstance(puzzle.rules, Game):
        return game.front(puzzle, puzzle.study)
    if isinstance(puzzle.rules, Interactive):
        return interactive.front(puzzle, puzzle.study)
    return machine.front(puzzle, puzzle.study)
