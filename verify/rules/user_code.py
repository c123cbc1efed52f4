"""Run a user's Python code, and turn whatever goes wrong in it into a message with a line.

`load` runs a file. `watched` surrounds any work that calls into it, and reports an exception, a
call that hangs or a search that fills the memory. What the code returns is for `guard.py` to check.
"""

from __future__ import annotations

import inspect
import io
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from itertools import takewhile
from types import FrameType, ModuleType
from typing import Any, NoReturn, TextIO

from ...errors import InputError, Undecided, clipped
from ...solvers.formats.decoding import open_file
from . import settings
from .modules import LIBRARIES, PACKAGE, OwnModules, compiled, path_of

PATIENCE = 10  # the fewest seconds that one call of a user's function is given
CALLS_IN_A_TIMEOUT = 12  # with a longer timeout for the whole work, a call gets this share of it
TICK = 0.1  # seconds between two looks at the running code
MAX_MEMORY = 1500 * 2**20  # bytes by which a search may grow, so that it ends within 2 GB
USUAL_DEPTH = sys.getrecursionlimit()
DEPTH = "__recursion_limit__"  # in a loaded module, the limit that its file has set

FrameAndLine = tuple[FrameType, int]


# ---- Loading


def load(path: str) -> ModuleType:
    """Run the file as a module, with no input. It gets its own copy of the modules beside it."""
    return run_file(path, sys.stderr).main


def run_file(path: str, output: TextIO) -> OwnModules:
    """Do as `load` does, and send what the file prints meanwhile to `output`."""
    with open_file(path) as file:
        source = file.read()
    try:
        code = compiled(source, path)
    except (SyntaxError, ValueError, RecursionError) as error:
        cause = f"found a syntax error: {getattr(error, 'msg', error)}"
        raise InputError(path, getattr(error, "lineno", None) or None, cause) from None
    modules, unusual = OwnModules(path), settings.unusual()
    modules.sources[path] = source
    stdin, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO())
    try:
        with recursion_limit(USUAL_DEPTH), watched(), modules.running(), redirect_stdout(output):
            exec(code, vars(modules.main))
            depth = vars(modules.main)[DEPTH] = sys.getrecursionlimit()
        sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
        vars(modules.main)[settings.AS_LOADED] = settings.as_if_alone(modules.libraries, unusual)
    finally:
        sys.stdin = stdin
    return modules


class _Aside(threading.local):
    """Where a puzzle file prints: to standard error, unless its own code is capturing that."""

    output: TextIO | None = None  # standard output, as it was when the user's code was entered

    @contextmanager
    def from_this_output(self) -> Iterator[None]:
        earlier, self.output = self.output, sys.stdout
        try:
            yield
        finally:
            self.output = earlier

    def write(self, text: str) -> int:
        is_captured = self.output is not None and sys.stdout is not self.output
        return (sys.stdout if is_captured else sys.stderr).write(text)

    def flush(self) -> None:
        sys.stderr.flush()


ASIDE = _Aside()
PRINT = partial(print, file=ASIDE)  # a puzzle file's


@contextmanager
def recursion_limit(depth: int) -> Iterator[None]:
    """The limit belongs to the process, so one file's would otherwise serve another."""
    earlier = sys.getrecursionlimit()
    sys.setrecursionlimit(depth)
    try:
        yield
    finally:
        sys.setrecursionlimit(earlier)


def function_in(solver: object, name: str, parameters: str) -> Callable[..., Any]:
    """Return the solver itself if it is a function, or else the one that its module defines."""
    found = getattr(solver, name, None) if isinstance(solver, ModuleType) else solver
    expected = f"expected a function {name}({parameters})"
    if not callable(found):
        raise InputError(path_of(solver) or "solver", None, f"found none, {expected}")
    try:
        inspect.signature(found).bind(*parameters.split(","))
    except TypeError:
        raise mistake(found, f"found other parameters, {expected}") from None
    except ValueError:  # it is written in C, and has no signature
        pass
    return found  # type: ignore[no-any-return]


# ---- Messages


def mistake(culprit: object, cause: str) -> InputError:
    """Return an error at the definition of this function, method or class of the user's."""
    if code := getattr(culprit, "__code__", None):
        return InputError(code.co_filename, code.co_firstlineno, cause)
    kind = culprit if isinstance(culprit, type) else type(culprit)
    file = path_of(sys.modules.get(kind.__module__)) or kind.__name__
    try:
        return InputError(file, inspect.getsourcelines(kind)[1], cause)
    except (OSError, TypeError):
        return InputError(file, None, cause)


def shown(value: object) -> str:
    """Return a value's `repr` for a message: cut short, and safe if `repr` fails."""
    try:
        text = repr(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    return clipped(text, 200)


def failure_of(error: BaseException) -> str:
    """Say what some code raised, with the line if that is in a user's code."""
    what = f"raised {type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        what = f"called exit({'' if error.code is None else shown(error.code)})"
    frames = _user_frames(traceback.walk_tb(error.__traceback__))
    return f"{what} ({frames[-1][0].f_code.co_filename}:{frames[-1][1]})" if frames else what


# ---- The watch


@contextmanager
def watched(timeout: float = 0) -> Iterator[None]:
    """Blame the user's code for what it raises, and stop it if it hangs or fills the memory.

    Nothing wraps the user's methods, so a search pays nothing: the call is read off the stack.
    A longer `timeout` for the whole also gives each call longer.
    """
    watch = _Watch(max(PATIENCE, timeout / CALLS_IN_A_TIMEOUT))
    try:
        with _on_every_tick(watch.look), _no_silent_exit(), ASIDE.from_this_output():
            try:
                yield
            finally:
                if watch.stop:  # a bare `except` may have swallowed it, and given a wrong answer
                    raise watch.stop
    except (InputError, Undecided, BrokenPipeError):
        raise
    except _Stopped as stopped:
        raise Undecided(str(stopped)) from None
    except MemoryError:
        raise Undecided("it ran out of memory") from None
    except (Exception, SystemExit) as error:
        frames = _user_frames(traceback.walk_tb(error.__traceback__))
        if not frames:
            raise
        what = failure_of(error.with_traceback(None))
        frame, line = frames[-1]
        raise InputError(
            frame.f_code.co_filename, line, f"{_call_text(frames[0][0])} {what}"
        ) from None


def count_stops() -> int:
    """Say how often a watch has stopped some code. What that code has left cannot be believed."""
    return _Watch.stops


@contextmanager
def hurried(seconds: float, megabytes: int) -> Iterator[None]:
    """Raise Undecided once the block has had so much CPU time, or has taken so much memory."""
    deadline, most = time.process_time() + seconds, _memory() + megabytes * 2**20

    def look(signal_number: int, frame: FrameType | None) -> None:
        if _is_cleaning_up(frame):
            return
        if time.process_time() > deadline:
            raise _Stopped(f"it takes more than {seconds:.1f} s")
        if _memory() > most:
            raise _Stopped(f"it needs more than {megabytes:,} MB of memory")

    try:
        with _on_every_tick(look):
            yield
    except _Stopped as stopped:
        raise Undecided(str(stopped)) from None


class _Stopped(BaseException):
    """It is not an Exception, so that the user's `except Exception` cannot swallow it."""


class _Watch:
    """Looks at the running code on every tick, and stops it if it has taken too much."""

    stops = 0  # by all watches of this process

    def __init__(self, patience: float) -> None:
        self.patience, self.memory_before = patience, _peak_memory()
        self.call: FrameType | None = None  # the call into the user's code at the last tick
        self.since = 0.0  # when that call was first seen
        self.stop: _Stopped | None = None

    def look(self, signal_number: int, frame: FrameType | None) -> None:
        frames = _running_user_frames(frame) if frame else []
        if not frames and _is_cleaning_up(frame):
            return
        if _peak_memory() - self.memory_before > MAX_MEMORY:
            self._raise(f"it needs more than {MAX_MEMORY // 2**20:,} MB of memory")
        call = frames[0][0] if frames else None
        if call is not self.call or not call:
            self.call, self.since = call, time.monotonic()
        elif time.monotonic() - self.since > self.patience:
            place = f"{frames[-1][0].f_code.co_filename}:{frames[-1][1]}"
            self._raise(f"{place}: {_call_text(call)} did not return within {self.patience:g} s")

    def _raise(self, cause: str) -> NoReturn:
        self.stop = _Stopped(cause)
        _Watch.stops += 1
        raise self.stop


def _is_cleaning_up(innermost: FrameType | None) -> bool:
    """Say whether work is being stopped already, or a `with` statement is beginning or ending.

    An exception there would skip the code that stops the timer, and that reports the first one.
    """
    names = (frame.f_code.co_name for frame, _ in traceback.walk_stack(innermost))
    return isinstance(sys.exception(), _Stopped) or not {"__enter__", "__exit__"}.isdisjoint(names)


@contextmanager
def _on_every_tick(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Call `handler` from a timer signal. Windows has none, and only the main thread gets one."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGALRM, handler)
    timer = signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, earlier)


@contextmanager
def _no_silent_exit() -> Iterator[None]:
    """A user's `os._exit(0)` would end a command with the status of success. Make it an `exit`."""
    real, process = os._exit, os.getpid()

    def leave(status: int) -> NoReturn:
        if os.getpid() == process and _user_frames([(sys._getframe(1), 0)]):
            raise SystemExit(status)
        real(status)

    if threading.current_thread() != threading.main_thread():
        yield
        return
    os._exit = leave
    try:
        yield
    finally:
        os._exit = real


def _memory() -> int:
    """Return the bytes that this process holds. Only Linux tells that, and elsewhere the peak."""
    try:
        with open("/proc/self/statm") as sizes:
            return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return _peak_memory()


def _peak_memory() -> int:
    """Return the most bytes that this process has held, or 0 where that cannot be asked."""
    if sys.platform == "win32":
        return 0
    try:
        import resource
    except ImportError:
        return 0
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


# ---- Reading the stack


def _is_in_package(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] == PACKAGE


def _user_frames(frames: Iterable[FrameAndLine]) -> list[FrameAndLine]:
    """Keep the frames of the user's code: not those of this package, a library or Python."""
    elsewhere = (*LIBRARIES, "<frozen", "<string>")
    return [
        (frame, line)
        for frame, line in frames
        if not _is_in_package(frame)
        and not frame.f_code.co_filename.startswith(elsewhere)
        and "__jinja_exception__" not in frame.f_globals  # one of our templates
    ]


def _running_user_frames(innermost: FrameType) -> list[FrameAndLine]:
    """Return the user's frames since this package last called out, outermost first."""
    outwards = takewhile(
        lambda entry: not _is_in_package(entry[0]), traceback.walk_stack(innermost)
    )
    return _user_frames(outwards)[::-1]


def _call_text(frame: FrameType) -> str:
    """Write a running call with its arguments, as in `step(state=2, operation='up')`."""
    code = frame.f_code
    if code.co_name == "<module>":
        return "loading the file"
    names = [name for name in code.co_varnames[: code.co_argcount] if name.isidentifier()]
    given = (f"{name}={shown(frame.f_locals.get(name))}" for name in names if name != "self")
    return f"{code.co_name}({', '.join(given)})"
