"""The robot's games: its words for a loss, the judge's suite, and the exported programs.

Exported programs are cut from this file, so it is valid Python 3.9.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence

from ....models.robot import ROBOT, SQUARES, Robot
from ....solvers.programs.robot import commands
from ....solvers.robot import ACTIONS, next_command
from ...claims import observe
from ...export.programs import print_all, standard_input
from ...judge.suite import Attempts
from ...judge.validation import input_lines, insist
from ...kinds.interactive.dialogue import Dialogue, Strategy, play
from ...kinds.interactive.protocol import Session
from ...kinds.interactive.puzzle import StartName
from ...kinds.interactive.suite import IF_PURE, StartsSuite

STARTS = dict(zip(SQUARES, ROBOT.starts()))

SAMPLE_SPECIAL = "east"  # also the first test of the contest's judge
SAMPLE_COMMANDS = (
    *(f"move {way}" for way in ("north", "east", "south", "west", "east", "east", "south")),
    "echo Ready!",
    "echo Steady...",
    "move north",
)


class RobotDialogue(Dialogue):
    """A game that speaks of squares. The exported interactor is cut from it."""

    def __init__(self, special: str, literal: bool = False) -> None:
        super().__init__(Robot(literal=literal), STARTS[special])
        self.special = special

    def usage(self) -> str:
        return (
            "a command is `move north`, `move east`, `move south`, `move west`, "
            "or `echo` with up to 256 printable ASCII characters"
        )

    def why_unfinished(self) -> str:
        return f"the commands end after {len(self.replies)} of {self.rules.limit}"

    def why_lost(self) -> str:
        why = f"action {len(self.replies)} does not move onto the special square, {self.special}"
        if self.replies[-1] == "win":
            why += ": `echo win` only prints the word (--literal accepts that)"
        return why


def begin_run(special: str, literal: bool = False) -> Session:
    return Session([RobotDialogue(special, literal)])


def played(strategy: Strategy, special: str) -> Dialogue:
    """Play a strategy with this square special. What it raises counts as a foul."""
    return play(Dialogue(ROBOT, STARTS[special]), lambda replies: str(observe(strategy, replies)))


class RobotSuite(StartsSuite):
    def cases(self) -> list[StartName]:
        """The published sample comes first, and the centre, which is the hardest, last."""
        return sorted(STARTS, key=lambda name: (name != SAMPLE_SPECIAL, name == "centre"))

    def group(self, case: StartName) -> str:
        if case == SAMPLE_SPECIAL:
            return "samples"
        if case == "centre":
            return "centre"
        return "sides" if case in ("north", "east", "south", "west") else "corners"

    def goal(self, start: StartName, limit: int) -> str:
        return f"ten commands, the last a move onto {start}"

    def misreading(self, failure: StartName, attempts: Attempts[StartName]) -> str | None:
        losses = [case for case, attempt in attempts(self.cases()) if attempt.fault]
        return "the centre forgotten" if losses == ["centre"] else None

    def guarantee(self) -> str:
        return f"It won in all nine placements. {IF_PURE}"


# ---- The exported programs


def main() -> None:
    """Play as `solve` does, forgiving the same slips in the replies."""
    print_all(commands(standard_input(), "<stdin>"))


def play_as_contestant(strategy: Callable[[Sequence[str]], str]) -> None:
    """Play a strategy as a contestant's program would."""
    replies: list[str] = []
    for _ in range(ACTIONS):
        print(strategy(tuple(replies)), flush=True)
        replies.append(sys.stdin.readline().strip())


def centre_forgotten(replies: Sequence[str]) -> str:
    """A misreading of the statement: the square that the robot starts on is never special."""
    gives_up = len(replies) == ACTIONS - 1 and "found" not in replies
    return "echo lost" if gives_up else next_command(replies)


def echoes_win(replies: Sequence[str]) -> str:
    """A misreading of the statement: any last reply `win` wins."""
    return "echo win" if len(replies) == ACTIONS - 1 else next_command(replies)


def validate(data: bytes) -> None:
    """Refuse a test's input unless it is the name of a square."""
    rest = input_lines(data)
    insist(len(rest) == 1 and rest[0] in SQUARES, "one line with the name of a square")
