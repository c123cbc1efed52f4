"""The one walk over the turns of a snakes scenario, given the fate of each total of moves."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from ...models.data import VERDICTS, Scenario, Verdict

Fate = Literal["lasts", "finishes", "overshoots"]


class Turn(NamedTuple):
    round: int  # from 1
    player: int
    total: int  # the mover's moves, up to the end of this turn
    fate: Fate


def turns(scenario: Scenario, fate: Callable[[int], Fate]) -> Iterator[Turn]:
    """The turns up to the one that decides the game."""
    rounds = zip(accumulate(scenario.first), accumulate(scenario.second))
    for number, totals in enumerate(rounds, 1):
        for player, total in enumerate(totals):
            brings = fate(total)
            yield Turn(number, player, total, brings)
            if brings != "lasts":
                return


def verdict_of(played: Iterable[Turn]) -> Verdict:
    for turn in played:
        if turn.fate == "finishes":
            return VERDICTS[turn.player]
        if turn.fate == "overshoots":
            return VERDICTS[1 - turn.player]
    return "None"
