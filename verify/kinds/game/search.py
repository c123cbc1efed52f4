"""Minimax, backwards from the ends of a finite game, which may have cycles.

Cost: each reachable state is asked about once, and each move is followed once in each direction.
Beside the states themselves it keeps about 200 bytes a state and 4 bytes a move.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

from ....models.kinds import DRAW, PLAYERS, Game, S

WORDS = (*PLAYERS, DRAW)  # a value is an index here, so a win has its winner's number
DRAWN = WORDS.index(DRAW)


class Solution(NamedTuple):
    """States are numbered as they are found, and every field but the first is by that number."""

    starts: Sequence[int]  # the number of each
    states: Sequence[Any]
    earlier: Sequence[Sequence[int]]  # the states that have a move to it
    players: Sequence[int]
    values: Sequence[int]
    lengths: Sequence[int]  # the moves left in a won game, if the winner hurries and the loser not

    def verdicts(self) -> list[str]:
        """Of each start."""
        return [WORDS[self.values[number]] for number in self.starts]


def solved(
    game: Game[S],
    starts: Iterable[S],
    spend: Callable[[int], float] = lambda states: inf,
    order: Callable[[S], str] | None = None,
) -> Solution:
    """`spend` is told how many states there are, and says past how many to tell it again.

    With an `order`, the new states that one state leads to are numbered by that key.
    """
    numbers: dict[S, int] = {}
    numbered = [numbers.setdefault(state, len(numbers)) for state in starts]
    sources = {state: array("I") for state in numbers}
    del numbers
    states, spare = list(sources), array("I")
    players, found, open_moves = bytearray(), bytearray(), []
    due = 0.0
    for number, state in enumerate(states):
        known = len(states)
        if known > due:
            due = spend(known)
        players.append(game.player(state))
        moves = list(game.moves(state))
        open_moves.append(len(moves))
        found.append(DRAWN if moves else WORDS.index(game.outcome(state)))
        for after in moves:
            row = sources.setdefault(after, spare)  # one look-up, as a hash can be dear
            row.append(number)
            if row is spare:
                states.append(after)
                spare = array("I")
        if order:
            states[known:] = sorted(states[known:], key=order)
    earlier = [sources[state] for state in states] if order else list(sources.values())
    del sources
    lengths = _spread_wins(earlier, players, found, open_moves)
    return Solution(numbered, states, earlier, players, found, lengths)


def _spread_wins(
    earlier: Sequence[Sequence[int]], players: bytearray, found: bytearray, open_moves: list[int]
) -> Sequence[int]:
    """A player wins where one of their moves wins, or where all of the other's moves lose.

    Short wins are taken first, so the move that settles a state is the winner's fastest or the
    loser's slowest. What is never settled stays a draw.
    """
    lengths = array("I", [0]) * len(found)
    won = array("I", (number for number, value in enumerate(found) if value != DRAWN))
    for number in won:
        winner = found[number]
        for before in earlier[number]:
            if left := open_moves[before]:
                if left == 1 or players[before] == winner:
                    open_moves[before], found[before] = 0, winner
                    lengths[before] = lengths[number] + 1
                    won.append(before)
                else:
                    open_moves[before] = left - 1
    return lengths
