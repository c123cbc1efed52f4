"""The verdicts that common misreadings of the snakes statement give."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set
from itertools import accumulate, islice

from ...models.data import OTHER_SLIDES, Board, Scenario, Slides, Verdict
from ...models.snakes import PLAYERS, Game
from ..games import reachable

# Whether a turn that ends on total t wins (True), loses (False) or does neither, given the moves
# that can hit the goal and R(t).
Fate = Callable[[int, list[int], Set[int]], bool | None]
Solver = Callable[[Board, Sequence[Scenario], Slides], list[Verdict]]


class _ClimbsInPlaceOfStepping(Game):
    def arrivals(self, cells: Set[int]) -> set[int]:
        return {end for cell in cells for end in self.tops.get(cell, {cell + 1})}


class _ClimbsOnArrival(Game):
    def arrivals(self, cells: Set[int]) -> set[int]:
        return {end for cell in cells for end in self.tops.get(cell + 1, {cell + 1})}


def _with_other_slides(board: Board, slides: Slides) -> Game:
    return Game(board, OTHER_SLIDES[slides])


def _fate(wins: bool, loses: bool) -> bool | None:
    return True if wins else False if loses else None


def _solver(
    rules: Callable[[Board, Slides], Game] = Game,
    fate: Fate = lambda t, hits, r: _fate(t in hits, not r),
) -> Solver:
    def solve(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> list[Verdict]:
        game = rules(board, slides)
        longest = max(sum(row) for scenario in scenarios for row in scenario)
        sets = list(islice(reachable(game), longest + 1))
        hits = [t for t, cells in enumerate(sets) if game.goal in cells]

        def endings(scenario: Scenario) -> Iterator[Verdict]:
            for totals in zip(*map(accumulate, scenario), strict=True):
                for player, t in enumerate(totals):
                    if (wins := fate(t, hits, sets[t] - {game.goal})) is not None:
                        yield PLAYERS[player if wins else 1 - player]

        return [next(endings(scenario), "None") for scenario in scenarios]

    return solve


def _past(t: int, hits: list[int]) -> bool:
    return bool(hits) and t > hits[0]


# A misreading can be programmed in more than one way.
MISREADINGS: tuple[tuple[str, Solver], ...] = (
    ("the other slide reading", _solver(_with_other_slides)),
    ("ladders compulsory", _solver(_ClimbsInPlaceOfStepping)),
    ("ladders compulsory", _solver(_ClimbsOnArrival)),
    ("overshoot not losing", _solver(fate=lambda t, hits, _: _fate(t in hits, False))),
    ("overshoot not losing", _solver(fate=lambda t, hits, _: _fate(_past(t + 1, hits), False))),
    ("shortest hit only", _solver(fate=lambda t, hits, r: _fate(t in hits[:1], not r))),
    ("shortest hit only", _solver(fate=lambda t, hits, _: _fate(t in hits[:1], _past(t, hits)))),
    (
        "shortest hit only",
        _solver(fate=lambda t, hits, r: _fate(t in hits[:1], not r and t not in hits)),
    ),
)
