"""Answer ten robot commands. The exit status is 0 for a win and 1 for a loss."""

import os
import sys
from contextlib import suppress

from ...solvers.formats.errors import InputError
from ...solvers.formats.robot import read_line
from ...verify.judge.referee import Referee
from ..inputs import STDIN, unbuffered_input
from ..parsing import Parser, Status
from ..squares import add_literal, add_special


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example(
        "cut -f1 examples/robot/published-game.tsv | puzzleproof referee robot --special east"
    )
    add_special(parser, "the hidden square", required=True)
    add_literal(parser)
    args = parser.parse_args(arguments)
    referee = Referee(args.special, args.literal)
    stream = unbuffered_input()
    if stream.isatty():
        print("Type ten commands: move north|east|south|west, or echo PHRASE.", file=sys.stderr)
    while not referee.over:
        try:
            line = read_line(stream, STDIN, referee.state.actions + 1)
        except InputError as error:
            referee.loss = str(error)
            break
        if line is None:
            referee.hear_end()
        elif (reply := referee.hear(line)) is not None:
            with suppress(BrokenPipeError):  # a player may write ahead and leave
                os.write(sys.stdout.fileno(), f"{reply}\n".encode())
    if referee.loss:
        print(f"Lost: {referee.loss}.", file=sys.stderr)
    return Status.WRONG if referee.loss else Status.OK
