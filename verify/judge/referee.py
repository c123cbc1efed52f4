"""The robot's side of a game over lines of text, for the judge, the referee and the interactor."""

from __future__ import annotations

from ...models import robot
from ...solvers.formats.errors import quoted


class Referee:
    def __init__(self, special: str, literal: bool = False) -> None:
        self.special, self.rules = special, robot.Rules(literal=literal)
        self.state = robot.start(self.rules)
        self.transcript: list[tuple[str, str]] = []
        self.loss: str | None = None  # the first fault

    @property
    def over(self) -> bool:
        return self.loss is not None or self.state.actions == self.rules.actions

    def hear(self, line: str) -> str | None:
        """The reply to a line, without its line end. A foul gets none."""
        command = line.removesuffix("\r")
        if not robot.ECHO.fullmatch(command):  # in a phrase, trailing spaces are echoed
            command = command.rstrip(" \t")
        if self.over and not command:
            return None
        action = self.state.actions + 1
        try:
            self.state, reply = robot.act(
                self.state, command, robot.SQUARES[self.special], self.rules
            )
        except robot.Foul as foul:
            self.transcript.append((command, "(a foul)"))
            self.loss = self.loss or f"command {action} is {quoted(command)}, but {foul}"
            return None
        self.transcript.append((command, reply))
        if self.over and not self.state.won:
            self.loss = f"action {action} does not move onto the special square, {self.special}"
            if reply == "win":
                self.loss += ": `echo win` only prints the word (--literal accepts that)"
        return reply

    def hear_end(self) -> None:
        if not self.over:
            self.loss = f"the commands end after {self.state.actions} of {self.rules.actions}"
