"""The robot's game: writes ten commands, and reads the reply to each."""

from ....solvers.programs.robot import commands
from .streams import print_all, standard_input


def main() -> None:
    print_all(commands(standard_input(), "<stdin>"))
