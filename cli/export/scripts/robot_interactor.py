"""Plays the robot's side. Arguments: INPUT ANSWER FEEDBACK_DIR."""

import os
import sys
from contextlib import suppress

from ....solvers.formats.errors import InputError
from ....solvers.formats.robot import read_line
from ....verify.judge.referee import Referee
from .streams import standard_input
from .validation import ACCEPT, REJECT


def main(literal: bool) -> None:
    with open(sys.argv[1]) as given:
        referee = Referee(given.read().strip(), literal)
    try:
        while not referee.loss:
            line = read_line(standard_input(), "the submission", referee.state.actions + 1)
            if line is None:
                referee.hear_end()
                break
            reply = referee.hear(line)
            if reply is not None:
                with suppress(BrokenPipeError):  # a submission may write ahead and leave
                    os.write(1, f"{reply}\n".encode())
                if referee.over and not referee.loss:
                    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # its input ends here
    except InputError as error:
        referee.loss = str(error)
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w", encoding="utf-8") as message:
        print(referee.loss or "won", file=message)
    sys.exit(REJECT if referee.loss else ACCEPT)
