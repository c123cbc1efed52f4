"""Check claims in a worker: a child process that can be stopped whatever it is doing.

The worker limits its own memory, checks its claims in order, and sends messages down a pipe. The
parent reads them, keeps the time limit, and kills the worker afterwards. Only the start differs:

- A built-in claim is sent by its id to a new Python process. That works on every system, for
  several claims at once, and with a mutated copy of the package.
- Claims about a user's code go to a fork, because code from a notebook's cell cannot be sent.
  They go to the same fork, so that they share one search.

Where there is no fork, as on Windows, a user's code is checked in this process with no time limit.
"""

from __future__ import annotations

import faulthandler
import gc
import io
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Literal

from ...errors import InputError, Undecided, quoted
from ..pool import LONGEST_WAIT, PACKAGE, Pool, python_command, python_environment
from ..progress import tell, told_to
from ..rules.user_code import count_stops, watched
from . import Claim, Refuted, Result, Run, Settings

LOADING_SECONDS = 60  # for a worker's imports, which do not count against a claim's time
OWN_CODE_MEMORY = 1900 * 2**20  # bytes, which keeps a worker within the manual's 2 GB
PROGRESS_SECONDS = 0.1  # the least time between two reports of progress
KEPT_PRINTED = 100  # characters of what a user's code prints
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # with the usual 700, collecting is up to a fifth of a claim

# A worker sends all of these but "ended", which stands for the end of its pipe.
Subject = Literal["started", "progress", "result", "input error", "ended"]


def check_all(
    claims: Sequence[Claim],
    settings: Settings,
    on_start: Callable[[Claim], None],
    own_code: bool = False,
) -> Iterator[tuple[Claim, Result]]:
    """Yield each claim with its result, as soon as that is known.

    With `own_code`, the claims are about a user's code, and a mistake in it raises InputError.
    """
    if own_code:
        yield from _check_own_code(claims, settings, on_start)
        return

    def work(claim: Claim) -> Result:
        on_start(claim)
        return check_built_in(pool, claim, settings)

    slowest_first = sorted(claims, key=lambda claim: -claim.cost)  # to keep all cores busy
    with Pool() as pool:
        yield from pool.each(work, slowest_first)


def check_built_in(pool: Pool, claim: Claim, settings: Settings, package: Path = PACKAGE) -> Result:
    """Check one built-in claim in a worker of its own, which imports this copy of the package."""
    with _spawned_worker(pool, claim, settings, package) as worker:
        return worker.next_result(settings)


def _check_own_code(
    claims: Sequence[Claim], settings: Settings, on_start: Callable[[Claim], None]
) -> Iterator[tuple[Claim, Result]]:
    if not hasattr(os, "fork"):
        for claim in claims:
            on_start(claim)
            yield claim, check(claim, settings, own_code=True)
        return
    settings = settings._replace(memory=settings.memory or OWN_CODE_MEMORY)
    waiting = list(claims)
    while waiting:  # after a hang or a crash, a new worker takes the claims that are left
        with _forked_worker(waiting, settings) as worker:
            while waiting and not worker.is_lost:
                claim = waiting.pop(0)
                on_start(claim)
                yield claim, worker.next_result(settings)


def check(claim: Claim, settings: Settings, own_code: bool = False) -> Result:
    """Check a claim in this process. With `own_code`, a mistake in that code raises InputError."""
    run, result, printed = Run(settings), Result("holds", 0), _StartOfOutput()
    started, stops = time.perf_counter(), count_stops()
    try:
        with (
            redirect_stdout(printed) if own_code else nullcontext(),
            watched(settings.timeout) if own_code else nullcontext(),
        ):
            claim.check(run)
    except Refuted as refuted:
        result = Result("refuted", 0, counterexample=refuted.counterexample)
    except Undecided as undecided:
        result = Result("undecided", 0, reason=str(undecided))
    except InputError as error:
        if own_code:
            raise
        result = Result("undecided", 0, reason=f"the check failed: {error}")
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        result = Result("undecided", 0, reason=f"the check failed in {place.name}: {error!r}")
    result.seconds = time.perf_counter() - started
    result.spoils_worker = count_stops() > stops
    result.facts, result.queries = run.facts, run.queries
    result.notes, result.outcome, result.table = run.notes, run.outcome, run.table
    if text := printed.getvalue():
        result.notes.append(f"The code printed {quoted(text)}. Only what it returns counts.")
    return result


class _StartOfOutput(io.StringIO):
    """A stream that keeps only the first things that are written to it."""

    def write(self, text: str) -> int:
        if self.tell() < KEPT_PRINTED:
            super().write(text)
        return len(text)


# The parent's side.


class _Worker:
    """The parent's view of a worker. It takes over the descriptor `pipe`, and closes it."""

    def __init__(self, pipe: int, why_ended: Callable[[], str]) -> None:
        self.is_lost = False  # whether it has crashed, run out of time, or stopped a user's call
        self._why_ended = why_ended
        self._messages: SimpleQueue[tuple[Subject, Any]] = SimpleQueue()
        # A thread reads, because on Windows a wait for a pipe cannot be given a time limit.
        threading.Thread(target=self._read_messages, args=(pipe,), daemon=True).start()

    def _read_messages(self, pipe: int) -> None:
        try:
            with open(pipe, "rb") as stream, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._messages.put(pickle.load(stream))
        finally:
            self._messages.put(("ended", None))

    def next_result(self, settings: Settings) -> Result:
        """Wait for the next claim's result, within the time limit, and pass on its progress."""
        started = time.monotonic()
        deadline = started + LOADING_SECONDS + settings.timeout
        while (seconds_left := deadline - time.monotonic()) > 0:
            try:
                message = self._messages.get(timeout=min(seconds_left, LONGEST_WAIT))
            except Empty:
                continue
            match message:
                case "started", _:
                    deadline = time.monotonic() + settings.timeout
                case "progress", doing:
                    tell(doing)
                case "input error", error:
                    raise error
                case "ended", _:
                    self.is_lost = True
                    return Result("undecided", time.monotonic() - started, reason=self._why_ended())
                case "result", Result() as result:
                    self.is_lost = result.spoils_worker
                    # A late result gets here if this process was kept waiting for a core.
                    is_late = result.status == "holds" and result.seconds > settings.timeout
                    return _out_of_time(settings) if is_late else result
        self.is_lost = True
        return _out_of_time(settings)


def _out_of_time(settings: Settings) -> Result:
    reason = f"ran out of time ({settings.timeout:g} s)"
    return Result("undecided", settings.timeout, reason=reason, stopped_by="time")


@contextmanager
def _spawned_worker(
    pool: Pool, claim: Claim, settings: Settings, package: Path
) -> Iterator[_Worker]:
    """Start `main` in a new Python. Its children and its temporary files end with the block."""

    def why_ended() -> str:
        assert child.stdin
        child.stdin.close()  # which ends a worker whose messages could not be read
        status = child.wait()
        errors.seek(0)
        last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"the process ended: {last_line or f'status {status}'}"

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryFile() as errors,
        pool.started(
            [*python_command(__name__), claim.id, json.dumps(settings)],
            env=python_environment(package) | {"TMPDIR": scratch},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as child,
    ):
        assert child.stdout
        yield _Worker(os.dup(child.stdout.fileno()), why_ended)


@contextmanager
def _forked_worker(claims: Sequence[Claim], settings: Settings) -> Iterator[_Worker]:
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # about threads, whose locks it never takes
        child = os.fork()
    if child == 0:
        try:
            os.close(reading)
            sender = _Sender(writing)
            _isolate(settings)
            _serve(claims, settings, sender, own_code=True)
        finally:
            os._exit(0)
    try:
        os.close(writing)
        yield _Worker(reading, lambda: "the code ended its process, or crashed it")
    finally:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


# The worker's side.


class _Sender:
    """The worker's end of the pipe."""

    def __init__(self, pipe: int) -> None:
        self._stream = os.fdopen(pipe, "wb")
        self._last_progress = 0.0

    def send(self, subject: Subject, content: object = None) -> None:
        self._stream.write(pickle.dumps((subject, content)))
        self._stream.flush()

    def send_progress(self, doing: str) -> None:
        if time.monotonic() - self._last_progress > PROGRESS_SECONDS:
            self._last_progress = time.monotonic()
            self.send("progress", doing)


def _isolate(settings: Settings) -> None:
    """Cut this process off from standard input and output and, on Linux, limit its memory."""
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    faulthandler.disable()
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    if settings.memory:
        with suppress(OSError, ImportError, ValueError), open("/proc/self/statm") as sizes:
            import resource

            limit = int(sizes.read().split()[0]) * resource.getpagesize() + settings.memory
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def _serve(claims: Sequence[Claim], settings: Settings, sender: _Sender, own_code: bool) -> None:
    try:
        with told_to(sender.send_progress):
            for claim in claims:
                sender.send("started")
                sender.send("result", check(claim, settings, own_code))
    except InputError as error:
        sender.send("input error", error)


def _exit_at_end_of(pipe: int) -> None:
    """The parent never writes to this pipe, so the read returns only if the parent has died."""
    os.read(pipe, 1)
    os._exit(1)


def main(claim_id: str, settings_json: str) -> None:
    """Be the worker for one built-in claim, with standard output as the pipe."""
    settings = Settings(*json.loads(settings_json))
    sender = _Sender(os.dup(1))
    threading.Thread(target=_exit_at_end_of, args=(os.dup(0),), daemon=True).start()
    _isolate(settings)
    try:
        from ..registry import select

        claims = select([claim_id])
    except Exception as error:
        # The parent has loaded the same claim from the real package, so a mutant is the cause.
        reason = f"the claims do not load: {error!r}"
        sender.send("result", Result("undecided", 0, reason=reason, stopped_by="import"))
    else:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        _serve(claims, settings, sender, own_code=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
