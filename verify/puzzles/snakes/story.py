"""Why a snakes game ends as it does, with a best line of play for each player."""

from __future__ import annotations

from typing import NamedTuple

from ....models.data import OTHER_SLIDES, Board, Scenario, Slides, Verdict
from ....models.snakes import Track
from ....solvers.programs.snakes import mover, solve
from ....solvers.snakes import Sweep
from ...checker.turns import Fate, Turn, turns, verdict_of
from .reach import Survey, has_chain, survey
from .timeline import FATES, Move, Timeline


class StoryTurn(NamedTuple):
    turn: Turn
    roll: int
    moves: list[Move]  # fewer than the roll if the player overshoots

    @property
    def start(self) -> int:
        """Only on a board of one cell is there no move to make."""
        return self.moves[0].start if self.moves else 1


class Story(NamedTuple):
    timeline: Timeline
    verdict: Verdict
    turns: list[StoryTurn]
    totals: list[int]  # each player's moves in all
    survey: Survey
    other_verdict: Verdict  # under the other reading of the slides

    @property
    def board(self) -> Board:
        return self.timeline.track.board


def tell(board: Board, scenario: Scenario, slides: Slides) -> Story:
    timeline = Timeline(board, slides)
    taken = list(turns(scenario, timeline.fate))
    totals = [max((turn.total for turn in taken[player::2]), default=0) for player in (0, 1)]
    lines, played = _lines(timeline, totals), []
    for turn in taken:
        roll = scenario[turn.player][turn.round - 1]
        played.append(StoryTurn(turn, roll, lines[turn.player][turn.total - roll : turn.total]))

    verdict = other = verdict_of(taken)
    if has_chain(timeline.track):
        other = next(solve(board, [scenario], OTHER_SLIDES[slides]))
    return Story(timeline, verdict, played, totals, survey(timeline.track), other)


def _lines(timeline: Timeline, totals: list[int]) -> list[list[Move]]:
    """As many of each total's moves as any line can make, ending as far on as possible.

    The tokens do not interact, so a line that finishes, or else lasts, cannot be bettered.
    """
    lengths = [
        next(moves for moves in range(total, -1, -1) if timeline.fate(moves) != "overshoots")
        for total in totals
    ]
    lines: list[list[Move]] = [[] for _ in totals]
    for back, made in enumerate(timeline.backwards(lengths)):
        moves = max(lengths) - back
        for line, length in zip(lines, lengths, strict=True):
            if moves <= length:
                line.append(made[line[-1].start if line else timeline.furthest(length)])
    return [line[::-1] for line in lines]


def without_sliding(track: Track, most: int) -> list[Fate]:
    """The fate of each total up to `most` for a player who keeps off every snake's head."""
    import numpy as np

    move = mover(track.board._replace(snakes=()), track.slides, "auto")
    free = np.ones(track.goal, np.uint8)
    free[[head - 1 for head in track.tails]] = 0
    sweep = Sweep(track.goal, lambda cells: (np.frombuffer(move(cells), np.uint8) & free).tobytes())
    sweep.extend(most)
    return [FATES[fate] for fate in sweep.fates]
