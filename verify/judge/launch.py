"""Start a program through a warden, and keep idle wardens for the next."""

from __future__ import annotations

import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import CannotRun

# A program's peak starts at its warden's, so it says something only when it is higher.
WARDEN_MEMORY = 24 << 20


def require_posix() -> None:
    try:
        import resource  # noqa: F401
    except ImportError:
        able = False
    else:
        able = all(hasattr(os, name) for name in ("posix_spawnp", "wait4", "killpg"))
    if not able:
        raise CannotRun("running programs needs Linux or macOS; on Windows, use WSL")


class Warden:
    """The judge's end of the line to one `warden.py`."""

    def __init__(self) -> None:
        self.line, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-B", Path(__file__).with_name("warden.py")],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.pid = self._process.pid
        self._replies = self.line.makefile("rb", buffering=0)
        self._program = 0  # its process id, while it runs

    def start(
        self,
        command: Sequence[str],
        streams: Sequence[int],
        folder: str | Path,
        environment: Mapping[bytes, bytes],
        stack: int,
    ) -> None:
        request = list(map(os.fsencode, command)), os.fsencode(folder), dict(environment), stack
        socket.send_fds(self.line, [b"."], streams)
        self.line.sendall(marshal.dumps(request))
        reply = self._reply()
        if reply is None or reply < 0:
            why = os.strerror(-reply) if reply else "the judge's own process for it failed"
            raise CannotRun(f"{command[0]}: cannot be run: {why}")
        self._program = reply

    def ending(self) -> tuple[int, float, int]:
        """Wait for its exit status, CPU seconds and peak memory. By then no descendant is left."""
        reply = self._reply()
        if reply is None:  # the warden itself was killed
            with suppress(OSError):
                os.killpg(self._program, signal.SIGKILL)
            return -signal.SIGKILL, 0, 0
        status, seconds, peak = reply
        self._program = 0
        return status, seconds, peak if peak > WARDEN_MEMORY else 0

    def release(self) -> None:
        """Keep it for another program or, if its program still runs, end them both."""
        if self._program:
            self.close()
        else:
            _idle.append(self)

    def close(self) -> None:
        with suppress(OSError):
            self.line.shutdown(socket.SHUT_WR)
        self._process.wait()
        self._replies.close()
        self.line.close()

    def _reply(self) -> Any:
        try:
            return marshal.load(self._replies)
        except (EOFError, ConnectionError):
            return None


_idle: list[Warden] = []


def hire() -> Warden:
    try:
        return _idle.pop()
    except IndexError:
        return Warden()


def dismiss_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().close()
