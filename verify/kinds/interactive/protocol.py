"""The protocol of one run, as bytes in both directions: for the judge, the referee and interactors.

The player is sent the number of games, if the rules have `max_games`, and then each game's opening
and replies. A line may begin with a BOM and end in CRLF. After the last win the player's input
ends, and any further command loses.

A player who cannot tell a win from the replies goes on playing. They are answered as from another
start that fits, until they can tell. In the last game of a run, nothing then counts against them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from select import select
from threading import Thread
from typing import NamedTuple

from .dialogue import MAX_LINE, Dialogue, as_heard

MAX_OUTPUT = 64 * 2**20  # bytes that a player may write in a run
MAX_AFTER_THE_END = 2**20  # of those, the blank lines after the last game
LAST_WORD = 0.5  # seconds for which `serve` listens to a winner, in case of a further command
UNREAD = 1  # seconds for which it waits on a loser who has stopped reading
ATOMIC = 512  # bytes that a pipe with any room takes without blocking


class Session:
    """Some games in a row. Send `opening()`, and then whatever `hear` returns."""

    def __init__(self, games: Sequence[Dialogue], sends_count: bool = False) -> None:
        self.games, self.sends_count = games, sends_count
        self.number = 1  # of the game that is being played
        self.playing = games[0]  # that game or, after a win that cannot be seen, its stand-in
        self.loss: str | None = None
        self.is_flooded = False  # whether the loss is for too much output
        self.unended = bytearray()  # the line that is being written
        self._room = MAX_OUTPUT

    @property
    def game(self) -> Dialogue:
        return self.games[self.number - 1]

    @property
    def is_won(self) -> bool:
        """Whether every game is won. A further command may yet lose."""
        last = self.games[-1]
        return not self.loss and last.over and not last.loss

    @property
    def has_more_to_say(self) -> bool:
        return not self.playing.over

    @property
    def is_listening(self) -> bool:
        return not self.playing.loss

    def opening(self) -> bytes:
        count = str(len(self.games)) if self.sends_count else None
        return _lines(count, self.game.rules.opening())

    def hear(self, data: bytes) -> bytes:
        """Take any part of the player's output, and return what they are to be sent."""
        answers = []
        for piece in data.splitlines(keepends=True):
            if not self.is_listening:
                break
            self.unended += piece
            self._room -= len(piece)
            if self._room < 0:
                most = MAX_OUTPUT if self.has_more_to_say else MAX_AFTER_THE_END
                self.give_up(f"found more than {most // 2**20} MiB of output", is_flooded=True)
            elif _is_too_long(self.unended):
                self.give_up(f"found a line of more than {MAX_LINE:,} bytes", is_flooded=True)
            elif piece.endswith(b"\n"):
                answers.append(self._hear_line())
        return b"".join(answers)

    def hear_end(self) -> bytes:
        """Take the end of the player's output. Their last line needs no line end."""
        answer = self._hear_line() if self.unended and self.is_listening else b""
        self.playing.hear_end()
        self._note_loss()
        return answer

    def give_up(self, why: str, is_flooded: bool = False) -> None:
        """End the game that is being played as a loss."""
        self.playing.loss, self.is_flooded = why, is_flooded
        self._note_loss()

    def _hear_line(self) -> bytes:
        line = self.unended.decode(errors="surrogateescape")
        self.unended.clear()
        was_over, is_last = self.playing.over, self.number == len(self.games)
        if was_over and not as_heard(line):
            return b""
        reply, opening = self.playing.hear(line), None
        if self.playing.over and not (was_over or self.playing.loss):
            is_plain = reply is None and is_last  # the end of their input tells the player
            if not is_plain and (stand_in := self.playing.stand_in()):
                self.playing, reply = stand_in, stand_in.hear(line)
        if self.playing.over and not (was_over or self.playing.loss):
            if is_last:
                self._room = MAX_AFTER_THE_END
            else:
                self.number += 1
                self.playing, opening = self.game, self.game.rules.opening()
        self._note_loss()
        return _lines(reply, opening)

    def _note_loss(self) -> None:
        if self.playing.loss and (self.playing is self.game or self.number < len(self.games)):
            place = f"in game {self.number} of {len(self.games)}, " if self.games[1:] else ""
            unseen = "" if self.playing is self.game else "after a win that no reply showed, "
            self.loss = f"{place}{unseen}{self.playing.loss}"


def _is_too_long(line: bytearray) -> bool:
    return len(line) > MAX_LINE and len(line.removesuffix(b"\n").removesuffix(b"\r")) > MAX_LINE


def _lines(*texts: str | None) -> bytes:
    return "".join(f"{text}\n" for text in texts if text is not None).encode()


def serve(
    session: Session,
    patience: float | None = None,
    at_a_terminal: bool = False,
    farewell: bytes = b"",
) -> None:
    """Play the session on standard input and output. A silence of `patience` seconds loses.

    Contest tools hold both pipes open, so a winner who reads to the end of their input gets there
    only once this process has gone. That is why a winner is listened to for just a moment.
    A loser is sent `farewell` last.
    """
    outbox = _Outbox()
    try:
        outbox.send(session.opening())
        while session.is_listening and not (at_a_terminal and session.is_won):
            data = _read(patience if session.has_more_to_say else LAST_WORD)
            if data is None and session.has_more_to_say:
                number = len(session.playing.commands) + 1
                silence = f"no command {number} came within {patience:g} s"
                session.give_up(f"{silence}: the player has left, is slow, or did not flush")
            elif not data:
                outbox.send(session.hear_end())
                break
            else:
                outbox.send(session.hear(data))
                if session.is_won and not session.has_more_to_say:
                    outbox.hang_up()
        outbox.send(farewell if session.loss else b"")
    finally:
        outbox.hang_up()
        outbox.writer.join(UNREAD if session.loss else None)


class _Outbox:
    """Standard output that never blocks, as a player may write a great deal before they read."""

    def __init__(self) -> None:
        self.parts: SimpleQueue[bytes | None] = SimpleQueue()
        self.sent = self.written = 0  # parts, through the writer
        self.is_open = True
        self.writer = Thread(target=self._write_all, daemon=True)
        self.writer.start()

    def send(self, data: bytes) -> None:
        if not (data and self.is_open):
            return
        # A short reply is written at once if there is room, which spares a switch of threads.
        with suppress(OSError):  # Windows cannot ask that of a pipe
            if self.sent == self.written and len(data) <= ATOMIC and select([], [1], [], 0)[1]:
                os.write(1, data)
                return
        self.sent += 1
        self.parts.put(data)

    def hang_up(self) -> None:
        self.is_open = False
        self.parts.put(None)

    def _write_all(self) -> None:
        with suppress(OSError):  # a player may leave without reading
            for part in iter(self.parts.get, None):
                unsent = memoryview(part)
                while unsent:
                    unsent = unsent[os.write(1, unsent) :]
                self.written += 1
        with open(os.devnull, "wb") as nothing:
            os.dup2(nothing.fileno(), 1)


def _read(patience: float | None) -> bytes | None:
    """Read some input, or return None after so many seconds. It takes a thread, for Windows."""
    if patience is None:
        return _read_now()
    inbox: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=lambda: inbox.put(_read_now()), daemon=True).start()
    try:
        return inbox.get(timeout=patience)
    except Empty:
        return None


def _read_now() -> bytes:
    with suppress(OSError):
        return os.read(0, 2**16)
    return b""


# ---- The names of runs
#
# A run is the games that one process plays, and its name is also its test's input. Starts are
# numbered from 1, through the small games and then the large ones. `3,7` names the games from two
# starts, and `any3` the game of start 3 with no start fixed.


class Round(NamedTuple):
    """One game of a run."""

    start: int
    is_adaptive: bool = False

    def __str__(self) -> str:
        return f"{'any' if self.is_adaptive else ''}{self.start}"


def rounds_in(name: int | str) -> list[Round]:
    """Read a run's name. One that is malformed has no games."""
    found = [re.fullmatch("(any)?([1-9][0-9]{0,9})", word) for word in str(name).split(",")]
    rounds = [Round(int(match[2]), bool(match[1])) for match in found if match]
    return rounds if len(rounds) == len(found) else []


def run_name(rounds: Iterable[Round]) -> int | str:
    """A run of one game from a fixed start is named by a number."""
    name = ",".join(map(str, rounds))
    return int(name) if name.isdigit() else name


class RunBounds(NamedTuple):
    """Which runs a puzzle has."""

    small_starts: int
    starts: int  # with those of the large games
    max_games: int | None

    def admit(self, rounds: list[Round]) -> bool:
        return 1 <= len(rounds) <= (self.max_games or 1) and all(
            start <= (self.small_starts if is_adaptive else self.starts)
            for start, is_adaptive in rounds
        )

    def __str__(self) -> str:
        several = f", or up to {self.max_games:,} of them with commas" if self.max_games else ""
        return f"a number from 1 to {self.starts}{several}"
