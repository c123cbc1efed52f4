"""Check claims about a user's code in a forked process, which can be stopped whatever it does.

A fork needs nothing pickled, so the code may come from a notebook's cell. Where there is no fork,
as on Windows, the claims run in this process, with no time limit.
"""

from __future__ import annotations

import faulthandler
import io
import multiprocessing
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from multiprocessing.connection import Connection

from ...errors import InputError, quoted
from ..progress import tell, told_to
from . import Claim, Result, Settings
from .worker import check, out_of_time

ADDRESS_SPACE = 1900 * 2**20  # bytes beyond what the process has when it starts


def check_apart(
    claims: Sequence[Claim], settings: Settings, on_start: Callable[[Claim], None]
) -> Iterator[tuple[Claim, Result]]:
    """In order and in one process, so that they share a search. Raises InputError."""
    waiting = list(claims)
    while waiting and not hasattr(os, "fork"):
        on_start(waiting[0])
        yield waiting[0], _check_quietly(waiting.pop(0), settings)
    while waiting:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        with warnings.catch_warnings(action="ignore"):  # of threads, whose locks it never takes
            child = os.fork()
        if not child:
            _serve(waiting, settings, theirs)
        theirs.close()
        try:
            alive = True
            while waiting and alive:
                on_start(waiting[0])
                result, alive = _receive(ours, settings)
                yield waiting.pop(0), result
        finally:
            ours.close()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _receive(pipe: Connection, settings: Settings) -> tuple[Result, bool]:
    """The next result, and whether the child can go on."""
    started = time.monotonic()
    while (left := started + settings.timeout - time.monotonic()) > 0 and pipe.poll(left):
        try:
            message = pipe.recv()
        except EOFError:
            reason = "the code ended its process, or crashed it"
            return Result("undecided", time.monotonic() - started, reason=reason), False
        if isinstance(message, InputError):
            raise message
        if isinstance(message, Result):
            return message, True
        tell(message)
    return out_of_time(settings), False


def _serve(claims: Sequence[Claim], settings: Settings, pipe: Connection) -> None:
    last = 0.0

    def progress(doing: str) -> None:
        nonlocal last
        if time.monotonic() - last > 0.1:
            last = time.monotonic()
            pipe.send(doing)

    try:
        _seclude()
        with told_to(progress):
            for claim in claims:
                pipe.send(_check_quietly(claim, settings))
    except InputError as error:
        pipe.send(error)
    finally:
        os._exit(0)


def _seclude() -> None:
    """No input, no output into the report, and no more memory than the manual says."""
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    faulthandler.disable()
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    sys.stderr = open(2, "w", errors="backslashreplace", closefd=False)  # noqa: SIM115
    with suppress(OSError, ImportError, ValueError), open("/proc/self/statm") as sizes:
        import resource

        limit = int(sizes.read().split()[0]) * resource.getpagesize() + ADDRESS_SPACE
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


class _Beginning(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() < 100:
            super().write(text)
        return len(text)


def _check_quietly(claim: Claim, settings: Settings) -> Result:
    with redirect_stdout(_Beginning()) as printed:
        result = check(claim, settings, own_code=True)
    if text := printed.getvalue():
        result.notes.append(f"The code printed {quoted(text)}. Only what it returns counts.")
    return result
