"""Show the verified strategy's game, with the squares that could still be special."""

from __future__ import annotations

from typing import NamedTuple

from ...models import robot
from ...solvers.robot import next_command
from ...verify.strategy import at_start, learn
from ..parsing import Parser, Status
from ..squares import add_special
from . import add_outputs, write_page


class Step(NamedTuple):
    command: str
    reply: str
    position: robot.Square
    candidates: list[robot.Square]


def steps(special: robot.Square) -> list[Step]:
    game, known = robot.play(next_command, special), at_start()
    found = [Step("(start)", "", known.state.position, robot.placements())]
    for command, reply in zip(game.commands, game.replies, strict=True):
        known = learn(known, command)[reply]
        candidates = [square for square in robot.placements() if square in known.candidates]
        found.append(Step(command, reply, known.state.position, candidates))
    return found


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof explain robot --special centre --html robot.html")
    add_special(parser, "show only this game")
    add_outputs(parser)
    args = parser.parse_args(arguments)
    games = {name: steps(at) for name, at in robot.SQUARES.items() if args.special in (None, name)}
    print("R is the robot, ? could be special, * is known to be, and . is known not to be.")
    for name, game in games.items():
        print(f"\nThe special square is {name}.\n\n{_fields(game)}\n")
        print("    command     reply  could still be special")
        for action, step in enumerate(game[1:], 1):
            print(f"{action:>2}  {step.command:<11} {step.reply:<6} {_names(step.candidates)}")
    if args.html:
        write_page(args.html, "robot.html", games=games, squares=robot.SQUARES)
    return Status.OK


def _fields(game: list[Step]) -> str:
    """The field at the start and after each action, side by side."""

    def mark(step: Step, square: robot.Square) -> str:
        if square == step.position:
            return "R"
        return "." if square not in step.candidates else "?" if len(step.candidates) > 1 else "*"

    side = range(robot.CONTEST.size)
    headings = [f"{action or 'start':^5}" for action in range(len(game))]
    rows = [[" ".join(mark(step, (x, y)) for x in side) for step in game] for y in side]
    return "\n".join("  ".join(row).rstrip() for row in [headings, *rows])


def _names(squares: list[robot.Square]) -> str:
    return ", ".join(robot.NAMES[square] for square in squares)
