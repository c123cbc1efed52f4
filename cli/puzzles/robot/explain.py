"""Show the verified strategy's game, with the squares that could still be special."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from ....models import robot
from ....models.robot import ROBOT
from ....solvers.robot import next_command
from ....verify.kinds.interactive.dialogue import play
from ....verify.kinds.interactive.search import learn
from ....verify.puzzles.robot.dialogue import STARTS
from ...explanation import Explanation, add_outputs, show
from ...pages import render
from ...parsing import Parser
from .options import add_special, square_name


class Step(NamedTuple):
    command: str
    reply: str
    position: robot.Square
    candidates: list[robot.Square]


def steps(start: robot.State) -> list[Step]:
    """The last action ends the game, so it is replayed under a limit that lets it go on."""
    game, longer = play(ROBOT, next_command, start), replace(ROBOT, limit=ROBOT.limit + 1)
    state, known = start, frozenset(ROBOT.starts())
    found = [Step("(start)", "", start.position, ROBOT.squares())]
    for command, reply in zip(game.commands, game.replies, strict=True):
        state, heard = cast(tuple[robot.State, str], longer.act(state, command))
        known = learn(longer, known, command)[heard]
        fitting = {each.special for each in known}
        candidates = [square for square in ROBOT.squares() if square in fitting]
        found.append(Step(command, reply, state.position, candidates))
    return found


def main(parser: Parser, arguments: list[str]) -> int:
    parser.describe(__doc__, "puzzleproof explain robot --special centre --html robot.html")
    add_special(parser, "show only this game")
    add_outputs(parser)
    args = parser.parse_args(arguments)
    return show(args, lambda: explanation(args.special))


def explanation(special: str | None = None) -> Explanation:
    """The game in which this square is special, or all nine."""
    chosen = square_name(special) if isinstance(special, str) else special
    if chosen not in (None, *STARTS):
        raise ValueError(f"found special={special!r}, expected one of {', '.join(STARTS)}")
    games = {name: steps(at) for name, at in STARTS.items() if chosen in (None, name)}
    return Explanation(
        lambda: _lines(games),
        lambda: render(__package__, "robot.html", games=games, squares=robot.SQUARES),
    )


def _lines(games: dict[str, list[Step]]) -> Iterator[str]:
    yield "R is the robot, ? could be special, * is known to be, and . is known not to be."
    for name, game in games.items():
        yield from ("", f"The special square is {name}.", "", *_fields(game), "")
        yield "    command     reply  could still be special"
        for action, step in enumerate(game[1:], 1):
            yield f"{action:>2}  {step.command:<11} {step.reply:<6} {_names(step.candidates)}"


def _fields(game: list[Step]) -> list[str]:
    """The field at the start and after each action, side by side."""

    def mark(step: Step, square: robot.Square) -> str:
        if square == step.position:
            return "R"
        return "." if square not in step.candidates else "?" if len(step.candidates) > 1 else "*"

    side = range(ROBOT.width)
    headings = [f"{action or 'start':^5}" for action in range(len(game))]
    rows = [[" ".join(mark(step, (x, y)) for x in side) for step in game] for y in side]
    return ["  ".join(row).rstrip() for row in [headings, *rows]]


def _names(squares: list[robot.Square]) -> str:
    return ", ".join(robot.NAMES[square] for square in squares)
