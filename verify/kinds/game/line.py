"""A best line of play, with the value of every move on the way."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ....models.kinds import DRAW, PLAYERS
from .checked import Checked
from .search import WORDS


class Position(NamedTuple):
    number: int  # in the order in which the search found them
    state: Any
    player: int
    value: str
    length: int  # the moves left, if the value is a win


class Analysis:
    """One input, solved."""

    def __init__(self, game: Checked, text: str) -> None:
        self.game, self.solution = game, game.searched([text])
        self._numbers = {state: number for number, state in enumerate(self.solution.states)}

    def _position(self, number: int) -> Position:
        _, states, _, players, values, lengths = self.solution
        value = WORDS[values[number]]
        return Position(number, states[number], players[number], value, lengths[number])

    def moves(self, position: Position) -> list[Position]:
        """Best first: the fastest wins, then draws, then the slowest losses."""

        def merit(after: Position) -> tuple[int, int]:
            if after.value == DRAW:
                return 1, 0
            wins = after.value == PLAYERS[position.player]
            return (0, after.length) if wins else (2, -after.length)

        found = set(self.game.moves(position.state))
        if not all(after in self._numbers for after in found):
            raise self.game.wrong("moves", [position.state], "answers differently when asked twice")
        numbers = sorted(self._numbers[after] for after in found)
        return sorted(map(self._position, numbers), key=merit)

    def line(self) -> Iterator[Position]:
        """To the game's end or, in a draw, to the first position that comes round again."""
        position, seen = self._position(0), set()
        while position.number not in seen:
            yield position
            seen.add(position.number)
            moves = self.moves(position)
            if not moves:
                return
            back = (after for after in moves if after.number in seen and after.value == DRAW)
            position = next(back, moves[0])
        yield position
