"""The judge's cases: a game from each start, played against a program over pipes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ....errors import counted
from ...judge.attempt import Attempt, Fault, text_of
from ...judge.process import Process, Program
from ...judge.suite import Suite
from .adversary import FromStart, advice
from .dialogue import Dialogue
from .reading import checked_act
from .study import Study

MOST_BYTES = 4096  # of one line
GROUPS = 4


@dataclass(frozen=True)
class StartsSuite(Suite[int]):
    """A case is a start's number, counted from 1."""

    study: Study

    def cases(self) -> range:
        """The games run in threads, where a hang is not seen, so the rules are tried here first."""
        study = self.study
        for start in study.starts[:: len(study.starts) // 30 + 1]:
            for command in study.commands[:: len(study.commands) // 300 + 1]:
                checked_act(study.rules, start, command)
        return range(1, len(study.starts) + 1)

    def group(self, case: int) -> str:
        """A run of at least two starts, so that one lucky guess earns no mark."""
        starts = len(self.study.starts)
        groups = max(1, min(GROUPS, starts // 2))
        ends = [starts * number // groups for number in range(groups + 1)]
        return next(f"starts {a + 1}-{b}" for a, b in pairwise(ends) if case <= b)

    def files(self, case: int) -> dict[str, str]:
        return {"start.txt": f"{case}\n"}

    def attempt(self, program: Program, case: int) -> Attempt:
        game, within = FromStart(self.study, case), counted(self.study.limit, "action")
        expected = f"a win from {game.start_name} within {within}, then exit status 0\n"
        return run_dialogue(program, game, expected, self.study)

    def guarantee(self) -> str:
        return (
            f"It won from all {counted(len(self.study.starts), 'start')}. If its commands depend "
            "on nothing but the replies, it always wins."
        )


def run_dialogue(program: Program, dialogue: Dialogue, expected: str, study: Study) -> Attempt:
    with Process(program) as process:
        fault = _converse(process, dialogue)
    foul = dialogue.commands[-1] if dialogue.fouled else ""
    errors = text_of(process.errors)
    attempt = Attempt(fault, expected, dialogue.transcript(), errors, process.seconds, foul)
    return attempt._replace(advice=partial(advice, study, dialogue)) if dialogue.loss else attempt


def _converse(process: Process, dialogue: Dialogue) -> Fault | None:
    """Lines are heard in order before the process's own end, so the first fault decides."""
    heard = 0
    if (opening := dialogue.rules.opening()) is not None:
        process.send(f"{opening}\n".encode(), last=False)
    while True:
        process.poll()
        *lines, unended = bytes(process.output[heard:]).split(b"\n")
        heard = len(process.output) - len(unended)
        if unended and (process.status == 0 or len(unended) > MOST_BYTES or dialogue.over):
            lines.append(unended)
        for line in lines:
            if len(line) > MOST_BYTES:
                return Fault("OLE", f"a line of more than {MOST_BYTES} bytes")
            reply = dialogue.hear(text_of(line))
            if dialogue.loss:
                return Fault("WA", dialogue.loss)
            if reply is not None or dialogue.over:
                process.send(b"" if reply is None else f"{reply}\n".encode(), last=dialogue.over)
        if fault := process.fault():
            if dialogue.won_unseen():
                return None
            if dialogue.over:
                return fault._replace(reason=f"{fault.reason}, after winning the game")
            if fault.ruling == "TLE" and process.is_waiting_for_input():
                clue = " Its last command has no line end." if unended else ""
                return Fault("TLE", f"waiting for input: did you flush?{clue}")
            return fault
        if process.status is not None:
            dialogue.hear_end()
            return Fault("WA", dialogue.loss) if dialogue.loss else None
