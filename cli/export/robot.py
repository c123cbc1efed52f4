"""Export the robot's player as one file, or the whole problem as a Kattis package."""

from ...models.robot import SQUARES, replay
from ...verify.judge.robot import RobotSuite
from ...verify.published import ROBOT_COMMANDS, ROBOT_SPECIAL
from ..parsing import Parser
from ..squares import add_literal
from .bundle import bundle
from .package import Problem, export, parse

CENTRE_FORGOTTEN = '"east", "south"), "win")', '"east", "east"), "moved")'
ECHOES_WIN = '_moves([onto], "win")', '[("echo win", "win")]'


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof export robot -o robotgame")
    add_literal(parser)
    args = parse(parser, arguments)

    def problem() -> Problem:
        game = replay(ROBOT_COMMANDS, SQUARES[ROBOT_SPECIAL])
        dialogue = zip(game.commands, game.replies, strict=True)
        return Problem(
            "robot",
            "Robot and the Special Square",
            "After Child's Game with Robot, Baekjoon Online Judge problem 31377",
            samples=[(f"{ROBOT_SPECIAL}\n", "win\n")],
            secret=[(f"{name}\n", "win\n") for name in RobotSuite().cases()],
            validator=bundle("robot_validator"),
            mistakes={"centre_forgotten": CENTRE_FORGOTTEN}
            | ({} if args.literal else {"echoes_win": ECHOES_WIN}),
            wording={"literal": args.literal},
            interactor=bundle("robot_interactor", literal=args.literal),
            interaction="".join(f">{command}\n<{reply}\n" for command, reply in dialogue),
        )

    return export(args, bundle("robot"), problem)
