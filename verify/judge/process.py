"""Run an untrusted but not hostile program within limits. This is no sandbox.

Nothing here blocks: every pipe is polled, so a program that stops reading, never stops writing
or leaves children behind still gets a verdict.
"""

from __future__ import annotations

import os
import resource
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, NamedTuple, Self

from . import process_tree

Verdict = Literal["AC", "WA", "TLE", "RTE", "MLE", "OLE"]

MAX_OUTPUT = 1 << 20
KEPT_ERRORS = 2000  # the last bytes of standard error
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Program(NamedTuple):
    command: Sequence[str]
    time_limit: float = 2
    memory_limit: int = 1024  # MB


class Fault(NamedTuple):
    verdict: Verdict
    reason: str


TOO_MUCH_OUTPUT = Fault("OLE", f"more than {MAX_OUTPUT >> 20} MiB of output")


class CannotRun(Exception):
    """The program cannot be built or started, so there is nothing to judge."""


class Process:
    def __init__(self, program: Program, stop: threading.Event, folder: Path | None = None) -> None:
        self.program, self._stop = program, stop
        self.output, self.errors = bytearray(), b""
        self.status: int | None = None
        self._pending, self._last_input = b"", False
        self._memory, self._wait = 0, 0.001
        environment = dict(os.environ)
        environment.pop("PYTHONUNBUFFERED", None)  # it would hide a missing flush
        if folder:  # `java Main` looks in the working folder, which for the user is this one
            environment.setdefault("CLASSPATH", os.getcwd())
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                program.command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise CannotRun(f"{program.command[0]}: cannot be run: {error.strerror}") from None
        self._started = self._last_output = time.monotonic()
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self._input: IO[bytes] = self._child.stdin
        self._pipes = self._child.stdin, self._child.stdout, self._child.stderr
        self._readable = selectors.DefaultSelector()
        for each in self._pipes:
            os.set_blocking(each.fileno(), False)
        for each in self._pipes[1:]:
            self._readable.register(each, selectors.EVENT_READ)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.status is None:
            self._kill()
            self._child.wait()
        self._readable.close()
        for each in self._pipes:
            each.close()

    def send(self, data: bytes, last: bool = False) -> None:
        self._pending += data
        self._last_input |= last
        if not self._input.closed:
            try:
                self._pending = self._pending[self._input.write(self._pending) or 0 :]
            except BrokenPipeError:  # a program need not read its input
                self._pending, self._last_input = b"", True
            if self._last_input and not self._pending:
                self._input.close()

    def poll(self) -> None:
        """Move data both ways for a few milliseconds, and see whether the program has ended."""
        if self._stop.is_set():
            raise InterruptedError
        self.send(b"")
        self._memory = max(self._memory, process_tree.memory(self._child.pid))
        self._wait = 0.001 if self._read(self._wait) else min(2 * self._wait, 0.01)
        pid, status, usage = os.wait4(self._child.pid, os.WNOHANG)
        if pid:
            self.status = self._child.returncode = os.waitstatus_to_exitcode(status)
            # A child's peak starts at ours, so it says something only when it is higher.
            if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
                self._memory = max(self._memory, usage.ru_maxrss * MAXRSS_UNIT)
            self._kill()
            for _ in range(100):  # bounded, as an escaped grandchild could still be writing
                if len(self.output) > MAX_OUTPUT or not self._read(0):
                    break

    def fault(self) -> Fault | None:
        """The limit that has been passed, or the crash, if there is one so far."""
        if len(self.output) > MAX_OUTPUT:
            return TOO_MUCH_OUTPUT
        if self._memory > self.program.memory_limit << 20:
            return Fault("MLE", f"more than {self.program.memory_limit} MB of memory")
        if self.status is None and time.monotonic() - self._started > self.program.time_limit:
            return Fault("TLE", f"still running after {self.program.time_limit:g} s")
        if self.status and self.status < 0:
            return Fault(
                "RTE", f"ended by signal {-self.status} ({signal.strsignal(-self.status)})"
            )
        return Fault("RTE", f"exit status {self.status}") if self.status else None

    def is_waiting_for_input(self) -> bool:
        """A program that waits is long silent, idle, and stirs when we end its input."""
        silent = time.monotonic() - self._last_output
        if silent < self.program.time_limit / 2 or process_tree.is_busy(self._child.pid):
            return False
        written, errors, deadline = len(self.output), self.errors, time.monotonic() + 0.3
        self.send(b"", last=True)
        while self.status is None and len(self.output) == written and time.monotonic() < deadline:
            self.poll()
        self.errors = errors  # whatever it says about the end of its input is our doing
        stirred = self.status is not None or len(self.output) > written
        return stirred or process_tree.is_busy(self._child.pid)

    def _read(self, timeout: float) -> bool:
        ready = self._readable.select(timeout)
        for key, _ in ready:
            data = os.read(key.fd, 1 << 16)
            if not data:
                self._readable.unregister(key.fileobj)
            elif key.fileobj is self._child.stdout:
                self.output += data
                self._last_output = time.monotonic()
            else:
                self.errors = (self.errors + data)[-KEPT_ERRORS:]
        return bool(ready)

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
