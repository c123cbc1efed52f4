"""The claim about `solve robot` as a process."""

from __future__ import annotations

import os
import subprocess
import threading
from collections.abc import Iterator

from ....models.robot import SQUARES
from ...claims import Claim, Run, expect
from ...claims.command import SOLVE, Call, check_calls, user_environment
from .dialogue import RobotDialogue

PATIENCE = 20  # seconds for one game over pipes
REPLY_FORMS = ("{}\n", "{}  \r\n")
LONGEST_LINE = 1000  # the manual's limit, with the line end
NEXT = b"for the next program on this pipe\n"


def check_protocol(run: Run) -> None:
    for special in SQUARES:
        for form in REPLY_FORMS:
            game = RobotDialogue(special)
            status, unread = _play_process(game, form)
            case = {"special": special, "replies": repr(form), "game": game.transcript()}
            ending = "lost" if game.loss else "won", f"exit status {status}"
            expect(ending, ("won", "exit status 0"), **case)
            expect(unread, NEXT, **case, of="the input that is left unread")
    check_calls(run, _replays(game))  # any of the games would do


def _play_process(game: RobotDialogue, form: str) -> tuple[int, bytes]:
    """A reply is sent only once its command is read, so a missing flush stalls the game."""
    reading, writing = os.pipe()
    with open(reading, "rb") as theirs, open(writing, "wb", 0) as ours:
        player = subprocess.Popen(
            [*SOLVE, "robot"], 0, stdin=theirs, stdout=subprocess.PIPE, env=user_environment()
        )
        with player:
            assert player.stdout
            watchdog = threading.Timer(PATIENCE, player.kill)
            watchdog.start()
            for reply in game.listen(player.stdout.readline):
                ours.write(form.format(reply).encode() + (NEXT if game.over else b""))
            if game.loss:
                player.kill()
            status = player.wait()
            watchdog.cancel()
        ours.close()
        return status, theirs.read()


def _replays(game: RobotDialogue) -> Iterator[Call]:
    """A game that the model has refereed, with its replies all sent at once."""
    commands, replies = game.commands, [f"{reply}\n" for reply in game.replies]
    yield Call("no tenth reply", "robot", commands, piped=replies[:-1])
    yield Call("a BOM, no last line end", "robot", commands, piped=["\ufeff", *replies[:-1], "win"])
    for length in LONGEST_LINE, LONGEST_LINE + 1:
        padded = [*replies[:-1], "win".ljust(length - 1, "\t") + "\n"]
        error = "<stdin>:10" if length > LONGEST_LINE else ""
        yield Call("a long line", "robot", commands, piped=padded, error=error)
    yield Call("an early end", "robot", commands[:9], piped=replies[:8], error="<stdin>:9")
    for last in b"moved\n", b"win\xff\n":
        wrong: list[str | bytes] = [*replies[:-1], last]
        yield Call("an impossible last reply", "robot", commands, piped=wrong, error="<stdin>:10")


CLAIMS = (
    Claim(
        "robot.protocol",
        "tested",
        "The real process wins over pipes, flushing each command and reading no further than each "
        "reply, and refuses replies that are cut short or impossible.",
        method="The model referees the command, run as a child process, with replies in the forms "
        "that the manual accepts.",
        trusts=("the robot model", "the operating system"),
        covers="puzzleproof solve robot",
        cases="each of the 9 placements with 2 forms of reply, and 7 replays",
        check=check_protocol,
        cost=1.6,
    ),
)
