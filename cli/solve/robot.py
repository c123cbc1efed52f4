"""Play the robot's game: commands go to standard output, replies come from standard input."""

from io import FileIO

from ...solvers.programs.robot import commands
from ..inputs import STDIN, standard_input
from ..parsing import Parser
from . import send


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof solve robot < examples/robot/replies-east.txt")
    parser.parse_args(arguments)
    return send(commands(FileIO(standard_input().fileno(), closefd=False), STDIN))
