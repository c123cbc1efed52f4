"""Why a snakes game ends as it does, with a best line of play for each player, and in words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ....errors import counted
from ....models.data import OTHER_SLIDES, Board, Link, Scenario, Slides, Verdict
from ....models.kinds import PLAYERS
from ....models.snakes import Track
from ....solvers.programs.snakes import mover, solve
from ....solvers.snakes import Sweep
from ...checker.turns import Fate, Turn, turns, verdict_of
from .matches import has_chain
from .timeline import FATES, Move, Survey, Timeline, survey


class StoryTurn(NamedTuple):
    """One turn, with the moves that a best line makes in it."""

    turn: Turn
    roll: int
    moves: list[Move]  # fewer than the roll if the player overshoots

    @property
    def start(self) -> int:
        """The cell that the turn begins on. Only on a board of one cell is there no move."""
        return self.moves[0].start if self.moves else 1


class Story(NamedTuple):
    """All that an explanation says of one game."""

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
    """Work out a game's verdict, and a best line of play for each player."""
    timeline = Timeline(board, slides)
    taken = list(turns(scenario, timeline.fate))
    totals = [max((turn.total for turn in taken[player::2]), default=0) for player in (0, 1)]
    lines, played = _best_lines(timeline, totals), []
    for turn in taken:
        roll = scenario[turn.player][turn.round - 1]
        played.append(StoryTurn(turn, roll, lines[turn.player][turn.total - roll : turn.total]))

    verdict = other = verdict_of(taken)
    if has_chain(timeline.track):
        other = next(solve(board, [scenario], OTHER_SLIDES[slides]))
    return Story(timeline, verdict, played, totals, survey(timeline.track), other)


def _best_lines(timeline: Timeline, totals: list[int]) -> list[list[Move]]:
    """Return a line for each total, with as many of its moves as any can make, ending furthest.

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
    """Return the fate of each total up to `most`, for a player who keeps off every snake's head."""
    import numpy as np

    move = mover(track.board._replace(snakes=()), track.slides, "auto")
    free = np.ones(track.goal, np.uint8)
    free[[head - 1 for head in track.tails]] = 0
    sweep = Sweep(track.goal, lambda cells: (np.frombuffer(move(cells), np.uint8) & free).tobytes())
    sweep.extend(most)
    return [FATES[fate] for fate in sweep.fates]


# ---- The story in sentences

NAMED = 8  # walls, totals, or slides of one chain, before the rest are only counted


def reasons(story: Story, full: bool) -> list[str]:
    """Say why the game has its verdict, and whether the other reading would change it."""
    sentences = [_ending(story, full)]
    if story.other_verdict != story.verdict:
        sentences.append(
            f"The reading matters: with --slides {OTHER_SLIDES[story.timeline.track.slides]} "
            f"the verdict is {story.other_verdict}."
        )
    return sentences


def _ending(story: Story, full: bool) -> str:
    goal = f"cell {story.board.cells}"
    if not story.turns:
        return "No round is played, so nobody can finish."
    last = story.turns[-1].turn
    mover, other = PLAYERS[last.player], PLAYERS[1 - last.player]
    if last.fate == "finishes":
        return (
            f"{mover} wins in round {last.round} by finishing exactly: a line of "
            f"{counted(last.total, 'move')} ends on {goal}, and no earlier turn of either player "
            "can end there."
        )
    if last.fate == "overshoots":
        return (
            f"{other} wins in round {last.round}, because {mover} is forced to overshoot: every "
            f"line is on {goal} before move {last.total:,}."
        )
    first_hit, highest, above, below, unreachable = story.survey
    if first_hit is None:
        walls = "This walls it" if len(above) == 1 else "These wall it"
        runs = (
            f"{first} to {last}" if last > first else str(first)
            for first, last in unreachable
            if last < highest
        )
        cells = _listed(runs, full)
        lower = f" Lower cells are out of reach too ({cells}), behind {_snakes_text(below, full)}."
        return (
            f"The goal, {goal}, is out of reach whatever the rolls. A snake cannot be stepped "
            f"over, and no token gets above cell {highest}. {walls} off: "
            f"{_snakes_text(above, full)}.{lower if below and cells else ''}"
        )
    first, second = story.totals
    return (
        f"Nobody can finish in {counted(last.round, 'round')}: no turn can end exactly on {goal}, "
        f"and neither player has to overshoot. The shortest way there takes "
        f"{counted(first_hit, 'move')}; First has {first:,} in all and Second {second:,}."
    )


def _snakes_text(snakes: Sequence[Link], full: bool) -> str:
    names = (f"from {head} down to {tail}" for head, tail in snakes)
    return f"the snake{'s' if len(snakes) > 1 else ''} {_listed(names, full)}"


def _listed(items: Iterable[str], full: bool = False) -> str:
    """Join items as in "a, b and c". Unless `full`, the end of a long list is only counted."""
    named = list(items)
    if len(named) > NAMED + 1 and not full:
        named[NAMED:] = [f"{len(named) - NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


def _finishing_text(fates: Iterable[Fate]) -> str:
    """Name the totals that finish, as "move 7" or "moves 7, 9 and 12", or return nothing."""
    totals = [f"{total:,}" for total, fate in enumerate(fates) if fate == "finishes"]
    return f"move{'s' if len(totals) > 1 else ''} {_listed(totals)}" if totals else ""


def hits(story: Story) -> str:
    """Say on which totals the goal can be hit, as far as either player gets."""
    most = max(story.totals)
    found = _finishing_text(map(story.timeline.fate, range(most + 1)))
    can = f"can be hit only on {found}" if found else "cannot be hit"
    return f"Within {counted(most, 'move')}, the goal {can}."


def detours(story: Story) -> list[str]:
    """Say, for each player whose line goes down a snake, whether that is needed and what for."""
    sentences = []
    fates = cache(lambda: without_sliding(story.timeline.track, max(story.totals)))
    for player, (name, total) in enumerate(zip(PLAYERS, story.totals, strict=True)):
        own = story.turns[player::2]
        slides = [
            (move.arrival, move.end) for played in own for move in played.moves if move.slides
        ]
        if not slides or story.survey.first_hit is None:
            continue
        moves = counted(total, "move")
        if story.verdict not in (name, "None"):
            why = f"It makes no difference, as every line of {name}'s loses."
        elif fates()[total] == own[-1].turn.fate:
            why = "A line that keeps off the snakes would do as well."
        elif own[-1].turn.fate == "lasts":
            why = f"That is best: without a snake no line lasts for {name}'s {moves}."
        elif early := _finishing_text(fates()[: total + 1]):
            why = (
                f"That is best: without a snake the goal is hit by then only on {early}, where no "
                f"turn of {name}'s ends. The detour makes the line exactly {moves} long."
            )
        else:
            why = f"That is best: without a snake no line reaches the goal within {moves}."
        times = f" {len(slides):,} times, the first" if len(slides) > 1 else ""
        sentences.append(f"{name} slides{times} from {slides[0][0]} down to {slides[0][1]}. {why}")
    return sentences


def describe(story: Story, played: StoryTurn, full: bool) -> str:
    """Put one turn into a sentence, move by move."""
    words, stepping = [f"from {played.start}"], False
    for move in played.moves:
        if move.slides > NAMED and not full:
            slides = f" and slide down {move.slides:,} snakes to {move.end}"
        else:
            slides = "".join(f" and slide to {tail}" for tail in story.timeline.route(move)[1:])
        verb = "climb to " if move.climbs else "" if stepping and not slides else "step to "
        words.append(f"{verb}{move.arrival}{slides}")
        stepping = not move.climbs and not slides
    left = counted(played.roll - len(played.moves), "move")
    ending = {"finishes": ": the goal, exactly", "overshoots": f": the goal, with {left} left"}
    turn = played.turn
    opening = f"Round {turn.round}, {PLAYERS[turn.player]} rolls {played.roll}"
    return f"{opening}: {', '.join(words)}{ending.get(turn.fate, '')}."
