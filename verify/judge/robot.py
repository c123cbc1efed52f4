"""The robot's suite: all nine placements, played over pipes."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import dataclass

from ...models import robot as model
from ..published import ROBOT_SPECIAL
from .process import Fault, Process, Program
from .referee import Referee
from .suite import Attempt, Attempts, text_of

MAX_LINE = 4096


@dataclass(frozen=True)
class RobotSuite:
    literal: bool = False

    def cases(self) -> list[str]:
        return sorted(model.SQUARES, key=lambda name: (name != ROBOT_SPECIAL, name == "centre"))

    def files(self, case: str) -> dict[str, str]:
        return {"special.txt": f"{case}\n"}

    def attempt(self, program: Program, case: str, stop: threading.Event) -> Attempt:
        referee = Referee(case, self.literal)
        with Process(program, stop) as process:
            fault = _play(process, referee)
        transcript = "".join(f"{command} -> {reply}\n" for command, reply in referee.transcript)
        expected = f"ten commands, the last a move onto {case}, then exit status 0\n"
        return Attempt(fault, expected, transcript, text_of(process.errors))

    def smaller(self, case: str) -> tuple[str, ...]:
        return ()

    def misreading(self, failure: str, attempts: Attempts[str]) -> str | None:
        losses = [case for case, attempt in attempts(self.cases()) if attempt.fault]
        return "the centre forgotten" if losses == ["centre"] else None

    def other_layouts(self) -> Mapping[str, RobotSuite]:
        return {}

    def guarantee(self) -> str:
        return (
            "It won in all nine placements. If its commands depend on nothing but the replies, "
            "it always wins."
        )


def _play(process: Process, referee: Referee) -> Fault | None:
    """Lines are heard in order before the process's own fate, so the first fault decides."""
    heard = 0
    while True:
        process.poll()
        *lines, partial = bytes(process.output[heard:]).split(b"\n")
        heard = len(process.output) - len(partial)
        if partial and (process.status == 0 or len(partial) > MAX_LINE or referee.over):
            lines.append(partial)
        for line in lines:
            if len(line) > MAX_LINE:
                return Fault("OLE", f"a line of more than {MAX_LINE} bytes")
            reply = referee.hear(text_of(line))
            if referee.loss:
                return Fault("WA", referee.loss)
            if reply is not None:
                process.send(f"{reply}\n".encode(), last=referee.over)
        if fault := process.fault():
            if referee.over:
                return fault._replace(reason=f"{fault.reason}, after winning the game")
            if fault.verdict == "TLE" and process.is_waiting_for_input():
                unended = " Its last command has no line end." * bool(partial)
                return Fault("TLE", f"waiting for input: did you flush?{unended}")
            return fault
        if process.status is not None:
            referee.hear_end()
            return Fault("WA", referee.loss) if referee.loss else None
