"""Play a robot program in all nine placements, over pipes."""

from ...verify.judge.robot import RobotSuite
from ..parsing import Parser
from ..squares import add_literal, add_special
from .steps import judge, parse


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof judge robot -- puzzleproof solve robot")
    add_literal(parser)
    add_special(parser, "play only this placement")
    args = parse(parser, arguments)
    suite, options = RobotSuite(args.literal), ["--literal"] * args.literal
    return judge(args, suite, args.special, lambda special: [*options, "--special", special])
