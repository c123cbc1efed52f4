"""The programs that common misreadings of the snakes statement give."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....models.data import OTHER_SLIDES, Board, Scenario, Slides, Verdict
from ....solvers.snakes import LOSES, WINS, Sweep, plain_mover, upward
from ...checker.turns import Fate, turns, verdict_of

Decider = Callable[[Scenario], Verdict]


def other_slide_reading(board: Board, slides: Slides) -> Decider:
    return Sweep(board.cells, plain_mover(board, OTHER_SLIDES[slides])).verdict


def ladders_compulsory(board: Board, slides: Slides, ahead: int = 0) -> Decider:
    """A token that is `ahead` cells short of a foot is put just below the top, and steps on."""
    ladders = [(foot - ahead, top) for foot, top in upward(board.ladders) if foot >= ahead]
    step = plain_mover(board._replace(ladders=()), slides)

    def move(cells: bytes) -> bytes:
        lifted = bytearray(cells)
        for foot, _ in ladders:
            lifted[foot] = False
        for foot, top in ladders:
            lifted[top - 1] |= cells[foot]
        return step(bytes(lifted))

    return Sweep(board.cells, move).verdict


def _deciding(board: Board, slides: Slides, rule: Callable[[bytearray, int], Fate]) -> Decider:
    """`rule` gives a total's fate, from the true fates up to the next total."""
    sweep = Sweep(board.cells, plain_mover(board, slides))

    def fate(total: int) -> Fate:
        sweep.extend(total + 1)
        return rule(sweep.fates, total)

    return lambda scenario: verdict_of(turns(scenario, fate))


def overshoot_not_losing(board: Board, slides: Slides, wins: bool = False) -> Decider:
    def rule(fates: bytearray, total: int) -> Fate:
        reached = WINS in fates[: total + 1]
        return "finishes" if fates[total] == WINS or (wins and reached) else "lasts"

    return _deciding(board, slides, rule)


def shortest_hit_only(board: Board, slides: Slides, loses: str = "on no cell") -> Decider:
    def rule(fates: bytearray, total: int) -> Fate:
        shortest = fates.find(WINS)
        lost = {
            "on no cell": fates[total] == LOSES,
            "on no cell but the goal": fates[total + 1] == LOSES,
            "past the shortest hit": 0 <= shortest < total,
        }
        return "finishes" if total == shortest else "overshoots" if lost[loses] else "lasts"

    return _deciding(board, slides, rule)


# A misreading can be programmed in more than one way.
MISREADINGS: tuple[tuple[str, Callable[[Board, Slides], Decider]], ...] = (
    ("the other slide reading", other_slide_reading),
    ("ladders compulsory", ladders_compulsory),
    ("ladders compulsory", partial(ladders_compulsory, ahead=1)),
    ("overshoot not losing", overshoot_not_losing),
    ("overshoot not losing", partial(overshoot_not_losing, wins=True)),
    ("shortest hit only", shortest_hit_only),
    ("shortest hit only", partial(shortest_hit_only, loses="on no cell but the goal")),
    ("shortest hit only", partial(shortest_hit_only, loses="past the shortest hit")),
)
