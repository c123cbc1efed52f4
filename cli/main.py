"""Choose the command, run it, and turn its errors into messages and exit statuses."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TextIO

from ..errors import CannotRun, Failed, InputError, Undecided, printable
from ..verify.opened import forget
from ..verify.progress import warned_to
from ..version import VERSION
from .parsing import Parser, Status

# Each is the file of its name in this folder. Here are its summary and its example for `--help`.
COMMANDS = {
    "solve": (
        "answer a puzzle's input, as a contest submission would",
        "die examples/die/sample-1.txt",
    ),
    "verify": ("run the verification suite", "snakes --html report.html"),
    "certify": (
        "write certificates of the claims, or of one input's answers",
        "die examples/die/sample-1.txt -o sample.json",
    ),
    "check": (
        "check certificates, with no solver",
        "sample.json --against examples/die/sample-1.txt",
    ),
    "judge": ("test your own program against the models", "die examples/die/mirrored.py"),
    "grade": (
        "judge a folder of submissions, and give each a score",
        "die submissions --csv marks.csv --feedback feedback",
    ),
    "new": ("write a puzzle file to start from", "interactive guess.py"),
    "referee": ("play the judge's side of an interactive puzzle", "robot --special east"),
    "export": (
        "write a stand-alone submission or a problem package",
        "die --single-file -o submission.py",
    ),
    "audit": ("check an existing package's answers and solutions", "die packages/rollingdie"),
    "explain": ("show why an answer is what it is", "robot --special centre"),
}


def main(argv: Sequence[str] | None = None) -> int:
    if sys.stderr is None:  # closed; `print` would send the messages to standard output
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        return _fail("<stdout>: found it closed, expected somewhere to write")
    stdout = sys.stdout
    if isinstance(stdout, io.TextIOWrapper):  # a file's name may not fit the encoding
        stdout.reconfigure(errors="backslashreplace")
    forget()
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout = stdout
            _flush(stdout, "<stdout>")
    except (InputError, CannotRun) as error:
        return _fail(str(error))
    except Failed as failure:
        return _fail(f"puzzleproof: {failure}", Status.WRONG)
    except BrokenPipeError:
        return Status.CLOSED_PIPE
    except OSError as error:
        return _fail(f"{error.filename or 'puzzleproof'}: {error.strerror or error}")
    except ModuleNotFoundError as error:
        return _fail(f"puzzleproof: this needs the package {error.name}, which is not installed")
    except Undecided as undecided:
        return _fail(f"puzzleproof: undecided: {undecided}", Status.UNDECIDED)
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    finally:
        with suppress(OSError):
            _flush(sys.stderr, "<stderr>")


def _flush(stream: TextIO, name: str) -> None:
    """Flush a stream. If that fails, silence it, since Python flushes again on the way out."""
    try:
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        error.filename = name
        raise


def _run(argv: list[str]) -> int:
    """Only the chosen command is imported and set up: `solve` has a few milliseconds to spend."""
    if argv and argv[0] in COMMANDS:
        name, *words = argv
        summary, example = COMMANDS[name]
        parser = Parser(f"puzzleproof {name}")
        parser.describe(f"{summary.capitalize()}.", f"{parser.prog} {example}")
        if name == "solve":  # it leaves nothing behind
            return _command(name, parser, words)
        gc.set_threshold(20_000)  # at the default of 700, looking for cycles is a tenth of the time
        with _signals_as_ctrl_c():
            return _command(name, parser, words)
    parser = Parser("puzzleproof")
    parser.describe(
        "Three contest puzzles: formal models, verified solvers, certificates.",
        "puzzleproof verify die",
    )
    parser.add_argument("--version", action="version", version=f"puzzleproof {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (summary, _) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    return _fail("puzzleproof: the command must come first")


def _command(name: str, parser: Parser, words: list[str]) -> int:
    with parser.reporting_misuse(), warned_to(lambda message: print(message, file=sys.stderr)):
        status: int = import_module(f".{name}", __package__).main(parser, words)
    return status


def _fail(message: str, status: int = Status.BAD_INPUT) -> int:
    with suppress(OSError):  # there is nowhere else to say it
        print(printable(message), file=sys.stderr)
    return status


@contextmanager
def _signals_as_ctrl_c() -> Iterator[None]:
    """Let SIGTERM and its like end a command as Ctrl-C does, so that it clears up after itself.

    Whatever a library makes of the interruption, it leaves the block as KeyboardInterrupt.
    """
    import _thread
    import signal
    import threading

    usual = signal.SIG_DFL, signal.default_int_handler
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        sys.unraisablehook = in_a_destructor
        raise KeyboardInterrupt

    def in_a_destructor(error: Any) -> None:
        """Z3 has many. Python drops what they raise, and half-made objects would complain."""
        if error.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, _thread.interrupt_main, received[-1:]).start()

    earlier = {}
    if threading.current_thread() is threading.main_thread():
        for name in "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT":
            ending = getattr(signal, name, None)
            if ending and signal.getsignal(ending) in usual:  # not under nohup
                earlier[ending] = signal.signal(ending, interrupt)
    try:
        yield
    except Exception:
        if not received:
            raise
    finally:
        for ending, handler in earlier.items():
            signal.signal(ending, handler)
    if received:
        raise KeyboardInterrupt
