"""A contest submission as a machine's solver: it reads standard input, and prints the answer.

Such a file must never be loaded, so its syntax tree has to tell it from a file of functions.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from .....errors import InputError, clipped
from .....solvers.formats.decoding import open_file
from ....claims import Claim, Run, Undecided
from ....judge.process import MB, require_posix, scratch_folder, text_of
from ....judge.suite import tokens
from ....pool import python_environment
from ....smt.source import NotUnderstood, Source, in_scope, thresholds
from .induction import prove_program
from .invariant import State
from .solver import LONGEST, Fault, Solver, TooCostly
from .task import Case, Task

MOST_RUNS = 300  # on short inputs, and again on medium ones
SECONDS = 10  # of CPU time, for one run
SLOW_IMPORTS = ("collections", "dataclasses", "enum", "functools", "numpy", "re", "typing")
KEPT_OUTPUT = 4000  # characters of a wrong output, unless the right one is longer
READING = {"input", "stdin", "open", "fileinput", "read"}
WRITING = {"print", "stdout"}


class Outline:
    """A Python file, parsed and not run. Making one raises InputError if it does not compile."""

    def __init__(self, path: str) -> None:
        with open_file(path) as file:
            self.path, self.source = path, file.read()
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.source, path)
                compile(self.tree, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            cause = f"found a syntax error: {getattr(error, 'msg', error)}"
            raise InputError(path, getattr(error, "lineno", None) or None, cause) from None
        self._nodes = list(ast.walk(self.tree))

    def _mentions(self, names: set[str]) -> bool:
        fields = ("id", "attr", "name")
        return any(getattr(node, field, None) in names for node in self._nodes for field in fields)

    def reads_input(self) -> bool:
        return self._mentions(READING)

    def reads_or_prints(self) -> bool:
        return self._mentions(READING | WRITING)

    def defines_function(self, name: str) -> bool:
        """Say whether loading the file binds this name to a function.

        A program may have a number with that name. It then reads the name and never calls it.
        """
        uses = [node for node in self._nodes if isinstance(node, ast.Name) and node.id == name]
        is_called = any(isinstance(node, ast.Call) and node.func in uses for node in self._nodes)
        is_read = any(isinstance(use.ctx, ast.Load) for use in uses)
        for node in in_scope(self.tree.body):
            match node:
                case ast.FunctionDef(found) | ast.ClassDef(found) if found == name:
                    return True
                case ast.alias(found, other) if (other or found) == name:
                    return True
                case ast.ImportFrom(module, [ast.alias("*")]) if not _is_standard(module):
                    if not self.reads_input() or is_called:
                        return True
                case ast.Name(found, ast.Store()) if found == name and (is_called or not is_read):
                    return True
        return False

    def may_define_rules(self) -> bool:
        """Say whether it imports puzzleproof, or has a class whose base may be some rules."""
        harmless = set(vars(builtins))
        for node in self._nodes:
            if isinstance(node, ast.ClassDef):
                harmless.add(node.name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    module = getattr(node, "module", None) or alias.name
                    if module.partition(".")[0] == "puzzleproof":
                        return True
                    if _is_standard(module) and alias.name == "*":
                        harmless.update(vars(sys.modules.get(module, builtins)))
                    elif _is_standard(module):
                        harmless.add(alias.asname or alias.name.partition(".")[0])
        bases = (b for node in self._nodes if isinstance(node, ast.ClassDef) for b in node.bases)
        first_names = (re.split(r"\W", ast.unparse(base))[0] for base in bases)
        return any(name not in harmless for name in first_names)


def _is_standard(module: str | None) -> bool:
    return (module or "").partition(".")[0] in sys.stdlib_module_names


class WholeProgram(Solver):
    """The program in a file. It runs only in processes of its own."""

    short_inputs = "data sets"
    is_one_file = False  # whether it may not import a module beside it

    def __init__(self, task: Task, path: str, source: bytes, most_runs: int | None = None) -> None:
        self.task, self.path, self.source, self.name = task, path, source, Path(path).name
        longest, count, most_runs = 1, len(task.operations), most_runs or MOST_RUNS
        while longest < 8 and sum(count**n for n in range(1, longest + 2)) <= most_runs:
            longest += 1
        self.short_lengths = range(1, longest + 1)
        self.medium_below = min(self.medium_below, most_runs)
        self._runs: _Runs | None = None

    def claim(self, puzzle: str) -> Claim:
        return claim_for(puzzle, self.path, self.task.multi, self.check)

    def prove(self, run: Run) -> list[State]:
        return prove_program(run, self.task, self._parsed(), self.is_one_file)

    def numbers(self) -> Sequence[int]:
        try:
            return thresholds(self._parsed(), LONGEST)
        except NotUnderstood:
            return ()

    def _parsed(self) -> Source:
        return Source.decode(self.path, self.source)

    def prove_and_run(self, run: Run) -> list[State]:
        run.notes.append(self.task.well_formed())
        slow_imports = [name for name in SLOW_IMPORTS if name.encode() in self.source]
        with _started(self.path, slow_imports) as self._runs:
            return super().prove_and_run(run)

    def fault(self, case: Case) -> Fault | None:
        """A hurried run may lose what is printed at exit, so only a full one shows a fault."""
        assert self._runs
        text, expected = self.task.text(case), self.task.answer(case)
        for is_hurried in (True, False) if self._runs.count else (False,):
            status, printed, raised = self._runs.run(text, MB + 8 * len(expected), is_hurried)
            if -status in (signal.SIGXCPU, signal.SIGALRM):
                raise TooCostly(f"it did not end within {SECONDS} s on {_described(case)}")
            if raised.startswith("raised MemoryError"):
                raise TooCostly(f"it ran out of memory on {_described(case)}")
            if status == 0 and tokens(printed) == tokens(expected):
                return None
        ending = f"ended with exit status {status}" if status > 0 else f"died of signal {-status}"
        got = clipped(printed, max(KEPT_OUTPUT, 2 * len(expected))).rstrip() or "(nothing)"
        return {"expected": expected.rstrip(), "got": (raised or ending) if status else got}


def _described(case: Case) -> str:
    return f"an input of length {sum(map(len, case)):,}"


def claim_for(puzzle: str, path: str, multi: bool, check: Callable[[Run], None]) -> Claim:
    """Return the claim about the program in a file."""
    data_sets = "any number of data sets" if multi else "one data set"
    return Claim(
        f"{puzzle}.solver",
        "proved",
        "The program prints the right answer, apart from spacing, for every well-formed input, "
        "and ends with exit status 0.",
        method="The source is interpreted on an unknown input, and Z3 proves the invariant of each "
        "loop. The program is also run on every short input, and on some long ones.",
        trusts=("the rules", "induction", "the translator", "Z3"),
        covers=Path(path).name,
        cases=f"every well-formed input of {data_sets}",
        check=check,
        cost=3,
    )


class _Runs:
    """Our end of `forking.py`. The three files are shared with it, and so are their positions."""

    def __init__(self, server: subprocess.Popen[bytes], files: Sequence[IO[bytes]]) -> None:
        self.server, self.files, self.count = server, files, 0

    def run(self, text: str, most_output: int, is_hurried: bool) -> tuple[int, str, str]:
        """Return the exit status, the output, and the exception that ended the run, if one did."""
        assert self.server.stdin and self.server.stdout
        for file, data in zip(self.files, (text.encode(), b"", b""), strict=True):
            file.seek(0)
            file.truncate()
            file.write(data)
            file.seek(0)
        self.count += 1
        with suppress(BrokenPipeError):
            self.server.stdin.write(b"%d %d\n" % (most_output, is_hurried))
        if not (status := self.server.stdout.readline()):
            raise Undecided("the program could not be started, or ended the process that starts it")
        for file in self.files:
            file.seek(0)
        printed, raised = (text_of(file.read()) for file in self.files[1:])
        return int(status), printed, raised


@contextmanager
def _started(path: str, modules: Sequence[str]) -> Iterator[_Runs]:
    require_posix()
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
        shared = [file.fileno() for file in files]
        script, limits = Path(__file__).with_name("forking.py"), map(str, [SECONDS, *shared])
        server = subprocess.Popen(
            [
                sys.executable,
                "-B",
                "-P",
                script,
                os.path.join(os.getcwd(), path),
                *limits,
                *modules,
            ],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=shared,
            cwd=stack.enter_context(scratch_folder()),
            env=python_environment() | {"PYTHONUTF8": "1", "ONLINE_JUDGE": "1"},
        )
        with server:
            try:
                yield _Runs(server, files)
            finally:
                server.kill()
