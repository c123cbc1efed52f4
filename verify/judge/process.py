"""Run an untrusted but not hostile program within limits. This is no sandbox.

Nothing here blocks: every pipe is polled, so a program that stops reading, never stops writing
or leaves children behind still gets a ruling.

Time is CPU time, so that a busy machine fails nobody. A program may also sleep for as long as the
limit, and no longer: waiting for a core is not sleeping.
"""

from __future__ import annotations

import marshal
import os
import selectors
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, Self

from ...errors import CannotRun
from . import monitor
from .monitor import Watched, disk_full_error, disk_was_full

MB = 1 << 20
KEPT_ERRORS = 2000  # the last bytes of standard error
SAMPLE_SECONDS = 0.02
WALL_FACTOR = 30  # however busy the machine, a run ends after so many time limits
STACK_OVERFLOW = "a stack overflow"

# A program inherits its warden's peak memory, so a peak below this many bytes says nothing.
WARDEN_MEMORY = 24 << 20


# Accepted, wrong answer, time limit exceeded, run-time error, memory limit exceeded, output limit
# exceeded, and compile error.
Ruling = Literal["AC", "WA", "TLE", "RTE", "MLE", "OLE", "CE"]


class Fault(NamedTuple):
    """Why a run is not accepted."""

    ruling: Ruling
    reason: str


class Program(NamedTuple):
    """A command, and the limits under which it runs."""

    command: Sequence[str]
    time_limit: float = 2
    memory_limit: int = 1024  # MB, as are the next three
    output_limit: int = 1
    disk_limit: int = 16  # for the files that it writes, beyond its output
    stack_limit: int | None = None  # by default, the memory limit
    file_limit: int = 1000  # how many files and folders it may make
    home: Watched | None = None  # its source's folder, if what appears there is its doing
    slack: float = 1  # how many times its time limit it may really take
    is_crowded: bool = False  # whether other people's programs are running too
    scratch: bool = False  # whether it always runs in a scratch folder
    environment: Mapping[str, str] = {}
    out_of_memory: str = ""  # what its runtime says when the heap is full
    is_unwanted: Callable[[], bool] = lambda: False  # then its run ends in InterruptedError


def text_of(data: bytes | bytearray) -> str:
    """Decode a program's output. Bytes that are not UTF-8 are kept, to be shown escaped."""
    return data.decode(errors="surrogateescape")


def too_much_output(program: Program) -> Fault:
    return Fault("OLE", f"more than {program.output_limit} MiB of output")


def reservable_mb(megabytes: int) -> int:
    """Cap the size of a stack or a heap: the system refuses one larger than its memory."""
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MB
    return min(megabytes, machine * 3 // 4)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Provide an empty folder, and remove it afterwards. Not even its `..` is shared."""
    folder = tempfile.TemporaryDirectory(prefix="puzzleproof-", ignore_cleanup_errors=True)
    try:
        os.mkdir(inner := os.path.join(folder.name, "scratch"))
        yield inner
    finally:
        with suppress(RecursionError):
            folder.cleanup()
        if os.name == "posix" and os.path.exists(folder.name):  # folders too deep for Python
            subprocess.run(["rm", "-rf", folder.name], capture_output=True, check=False)


class Process:
    """A running program. Call `poll` until it has a `status` or a `fault`.

    Its input is the file `stdin`, or else what `send` is given. With `merged`, its standard error
    is part of its output.
    """

    def __init__(
        self,
        program: Program,
        folder: Path | None = None,
        stdin: IO[bytes] | None = None,
        merged: bool = False,
    ) -> None:
        if program.is_unwanted():
            raise InterruptedError
        self.program, self._time_limit = program, program.time_limit * program.slack
        self.output, self.errors = bytearray(), b""
        self.output_bytes = 0  # of standard output and error together
        self.status: int | None = None
        self.seconds = 0.0  # of CPU time, with its descendants'
        self._memory = self._stack = 0
        self._asleep = 0.0  # seconds for which it has been idle
        self._silent = 0.0  # the part of those since its last output
        self._pending, self._last_input = b"", False
        self._was_answered = False  # since the last sample, so that it may have waited for us
        self._most_bytes = (program.disk_limit + program.output_limit) * MB
        self._files = self._file_bytes = 0  # the most that it has been seen to have written
        self._is_disk_full = False
        self._input: IO[bytes] | None
        with ExitStack() as ours, ExitStack() as theirs:
            if folder is None and program.scratch:
                folder = Path(ours.enter_context(scratch_folder()))
            self._watched = [Watched.from_now(folder)] if folder else []
            self._watched += [program.home] if program.home else []
            self._readable = ours.enter_context(selectors.PollSelector())

            def pipe(mode: Literal["rb", "wb"]) -> tuple[IO[bytes], int]:
                our_end, their_end = os.pipe() if mode == "rb" else os.pipe()[::-1]
                theirs.callback(os.close, their_end)
                os.set_blocking(our_end, False)
                return ours.enter_context(open(our_end, mode, buffering=0)), their_end

            self._input, reading = (None, stdin.fileno()) if stdin else pipe("wb")
            (self._stdout, writing), (stderr, writing_errors) = pipe("rb"), pipe("rb")
            self._warden = get_warden()
            try:
                self._warden.start(
                    program.command,
                    (reading, writing, writing if merged else writing_errors),
                    folder or os.getcwd(),
                    _environment(program, folder),
                    reservable_mb(program.stack_limit or program.memory_limit) * MB,
                    self._most_bytes + 1,
                )
            except BaseException:
                self._warden.close()
                raise
            ours.callback(self._warden.release)
            for source in self._stdout, stderr, self._warden.socket:
                self._readable.register(source, selectors.EVENT_READ)
            self._resources = ours.pop_all()
        self._started = self._sampled = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def send(self, data: bytes, last: bool = False) -> None:
        """Queue input, and write as much as the pipe takes. `last` ends the input after it."""
        self._pending += data
        self._was_answered |= bool(data)
        self._last_input |= last
        if self._input and not self._input.closed:
            try:
                self._pending = self._pending[self._input.write(self._pending) or 0 :]
            except BrokenPipeError:  # a program need not read its input
                self._pending, self._last_input = b"", True
            if self._last_input and not self._pending:
                self._input.close()

    def take_output(self) -> bytes:
        """Remove the output so far and return it. It does not count towards the limit."""
        taken = bytes(self.output)
        self.output.clear()
        return taken

    def poll(self) -> None:
        """Move data both ways for a few milliseconds, and see whether the program has ended."""
        if self.program.is_unwanted():
            raise InterruptedError
        self.send(b"")
        self._read(0.001 if self._pending else SAMPLE_SECONDS)
        if self.status is not None:
            for _ in range(1000):  # bounded: on macOS an escaped grandchild could still be writing
                if self._wrote_too_much() or not self._read(0):
                    break
            self._measure_disk()
        elif time.monotonic() - self._sampled >= SAMPLE_SECONDS:
            self._sample()

    def fault(self) -> Fault | None:
        """Return the limit that the program has passed, or its crash, if there is one so far.

        Raises OSError or CannotRun if the run shows nothing, as when the scratch disk was full.
        """
        program, limit = self.program, self.program.memory_limit * MB
        if self._wrote_too_much():
            return too_much_output(program)
        if self._file_bytes > self._most_bytes or self.status == -signal.SIGXFSZ:
            return Fault("OLE", f"more than {program.disk_limit:,} MiB written to files")
        if self._files > program.file_limit:
            return Fault("OLE", f"more than {program.file_limit:,} files and folders made")
        if self._is_disk_full:
            raise disk_full_error()
        crashed = self.status == -signal.SIGSEGV
        if self._stack > limit / 2 and (crashed or self._memory > limit):
            return Fault("RTE", f"{STACK_OVERFLOW}, at {program.memory_limit} MB")
        heap_full = program.out_of_memory and program.out_of_memory.encode() in self.errors
        if self._memory > limit or (self.status and heap_full):
            return Fault("MLE", f"more than {program.memory_limit} MB of memory")
        too_slow = Fault("TLE", f"still running after {program.time_limit:g} s")
        if self.seconds > self._time_limit:
            return too_slow
        elapsed = time.monotonic() - self._started
        overdue = self.status is None and elapsed > WALL_FACTOR * self._time_limit
        if program.is_crowded and (overdue or self.status == -signal.SIGKILL):
            raise CannotRun("other programs may have left this one no memory or no core")
        if self.status is None:
            return too_slow if overdue or self._asleep > self._time_limit else None
        if self.status < 0:
            name = signal.strsignal(-self.status)
            return Fault("RTE", f"ended by signal {-self.status} ({name})")
        return Fault("RTE", f"exit status {self.status}") if self.status else None

    def is_waiting_for_input(self) -> bool:
        """Say whether a program that has long been idle reacts when this call ends its input."""
        if self._silent < self._time_limit / 2 or self._is_busy():
            return False
        written, errors, deadline = len(self.output), self.errors, time.monotonic() + 0.3
        self.send(b"", last=True)
        while self.status is None and len(self.output) == written and time.monotonic() < deadline:
            self.poll()
        self.errors = errors  # whatever it says about the end of its input is our doing
        return self.status is not None or len(self.output) > written or self._is_busy()

    def _is_busy(self) -> bool:
        return monitor.is_busy(monitor.descendants(self._warden.pid))

    def _wrote_too_much(self) -> bool:
        return len(self.output) > self.program.output_limit * MB

    def _measure_disk(self) -> None:
        added = [folder.added(self.program.file_limit) for folder in self._watched]
        self._files = max(self._files, sum(files for files, _ in added))
        self._file_bytes = max(self._file_bytes, sum(size for _, size in added))
        self._is_disk_full = disk_was_full(self._started)

    def _sample(self) -> None:
        """Measure the CPU time, memory, files and idle time of the program and its descendants."""
        self._measure_disk()
        family = monitor.descendants(self._warden.pid)
        self.seconds = max(self.seconds, monitor.cpu_seconds(family))
        sizes = list(map(monitor.peak_and_stack, family))
        peaks = [peak for peak, _ in sizes]
        self._stack = max([self._stack, *(stack for _, stack in sizes)])
        self._memory = max([self._memory, *peaks])
        if len(family) > 1 and sum(peaks) > self.program.memory_limit * MB:
            self._memory = max(self._memory, monitor.shared_memory(self._warden.pid))
        now = time.monotonic()
        if not (self._was_answered or monitor.is_busy(family)):
            # If we were kept waiting for a core, it may have been waiting for us.
            slept = min(now - self._sampled, 2 * SAMPLE_SECONDS)
            self._asleep += slept
            self._silent += slept
        self._sampled, self._was_answered = now, False

    def _read(self, timeout: float) -> bool:
        """Take any output, errors or exit status, and say whether there was something to read."""
        ready = self._readable.select(timeout)
        for key, _ in ready:
            if key.fileobj is self._warden.socket:
                self._readable.unregister(key.fileobj)
                self.status, seconds, peak = self._warden.wait()
                self.seconds, self._memory = max(self.seconds, seconds), max(self._memory, peak)
            elif not (data := os.read(key.fd, 1 << 16)):
                self._readable.unregister(key.fileobj)
            elif key.fileobj is self._stdout:
                self.output += data
                self.output_bytes += len(data)
                self._silent = 0
            else:
                self.errors = (self.errors + data)[-KEPT_ERRORS:]
                self.output_bytes += len(data)
        return bool(ready)


def _environment(program: Program, folder: Path | None) -> dict[bytes, bytes]:
    added = dict(program.environment)
    if folder and program.scratch:  # so that its temporary files are counted and removed
        added.setdefault("TMPDIR", str(folder))
    if folder and not program.scratch:  # `java Main` looks in the user's working folder
        added["CLASSPATH"] = os.environ.get("CLASSPATH", os.getcwd())
    environment = dict(os.environb)
    environment.pop(b"PYTHONUNBUFFERED", None)  # it would hide a missing flush
    return environment | {os.fsencode(name): os.fsencode(value) for name, value in added.items()}


def require_posix() -> None:
    """Raise CannotRun on a system where programs cannot be run within limits."""
    try:
        import resource  # noqa: F401
    except ImportError:
        is_posix = False
    else:
        is_posix = all(hasattr(os, name) for name in ("posix_spawnp", "wait4", "killpg"))
    if not is_posix:
        raise CannotRun("running programs needs Linux or macOS; on Windows, use WSL")


class Warden:
    """The judge's connection to one `warden.py`, the helper process that starts programs."""

    def __init__(self) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-B", Path(__file__).with_name("warden.py")],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.pid = self._process.pid
        self._replies = self.socket.makefile("rb", buffering=0)
        self._program = 0  # its process id, while it runs

    def start(
        self,
        command: Sequence[str],
        streams: Sequence[int],
        folder: str | Path,
        environment: Mapping[bytes, bytes],
        stack: int,
        file_size: int,
    ) -> None:
        """Start a program with these three streams, and these limits in bytes."""
        words = list(map(os.fsencode, command))
        request = words, os.fsencode(folder), dict(environment), stack, file_size
        socket.send_fds(self.socket, [b"."], streams)
        self.socket.sendall(marshal.dumps(request))
        reply = self._reply()
        if reply is None or reply < 0:
            why = os.strerror(-reply) if reply else "the judge's own process for it failed"
            raise CannotRun(f"{command[0]}: cannot be run: {why}")
        self._program = reply

    def wait(self) -> tuple[int, float, int]:
        """Return the program's exit status, CPU seconds and peak memory, once all of it is gone."""
        reply = self._reply()
        if reply is None:  # the warden itself was killed
            with suppress(OSError):
                os.killpg(self._program, signal.SIGKILL)
            raise CannotRun("the judge's own process for the program was killed")
        status, seconds, peak = reply
        self._program = 0
        return status, seconds, peak if peak > WARDEN_MEMORY else 0

    def release(self) -> None:
        """Keep this warden for another program or, if its program still runs, end them both."""
        if self._program:
            self.close()
        else:
            _idle_wardens.append(self)

    def close(self) -> None:
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
        self._process.wait()
        self._replies.close()
        self.socket.close()

    def _reply(self) -> Any:
        try:
            return marshal.load(self._replies)
        except (EOFError, ConnectionError):
            return None


_idle_wardens: list[Warden] = []


def get_warden() -> Warden:
    """Return an idle warden, or start one. `Warden.release` gives it back."""
    try:
        return _idle_wardens.pop()
    except IndexError:
        return Warden()


def close_idle_wardens() -> None:
    with suppress(IndexError):
        while True:
            _idle_wardens.pop().close()
