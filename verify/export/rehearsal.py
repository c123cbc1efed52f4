"""Run a package's programs on its tests before anything is written.

Our own run in an empty folder, on a Python that can import nothing but the standard library. They
are plain subprocesses, so this also works where the judge does not. A setter's solutions may be in
any language, and go through the judge.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from itertools import compress
from pathlib import Path
from subprocess import DEVNULL, Popen, TimeoutExpired
from typing import Any, NamedTuple

from ...errors import CannotRun, Failed, quoted
from ..judge import languages
from ..judge.judging import Options, judge, language_of
from ..judge.process import Program, scratch_folder
from ..judge.report import Judgement, first_error
from ..judge.suite import Attempt, Suite, first_difference
from ..pool import LONGEST_WAIT, Pool
from ..progress import tell
from .bundle import bundle
from .problem import Programs, Test
from .programs import ACCEPT, REJECT, run_on_tests

PATIENCE = 60  # seconds for one run, at least
BATCH = 20  # tests for one process


class Rehearsed(NamedTuple):
    seconds: float  # the accepted solution's CPU time on its slowest test; 0 for a player
    caught: dict[str, str]  # the wrong solutions that some test catches


class _Run(NamedTuple):
    """How one run of a program on one test ended."""

    status: str | None  # None if it had to be stopped
    output: str = ""
    errors: str = ""
    seconds: float = 0

    def fault(self, status: int = 0) -> str | None:
        """Say what went wrong, unless the run ended with this status."""
        if self.status == str(status):
            return None
        if self.status is None:
            return "does not end"
        last_words = self.errors.strip().rpartition("\n")[2][:200]
        return f"exits with status {self.status}: {last_words}".removesuffix(": ")


def rehearse(
    programs: Programs,
    tests: Sequence[Test],
    time_limit: float,
    python: str = sys.executable,
    player: Sequence[str] = (),
) -> Rehearsed:
    """Raise Failed for the first test that a validator refuses or the solution gets wrong.

    `player` is a command that meets the interactor in place of the accepted solution.
    """
    with scratch_folder() as folder, Pool() as pool:
        patience = max(PATIENCE, 10 * time_limit)
        rehearsal = _Rehearsal(pool, python, Path(folder), programs, tests, patience, player)
        rehearsal.write()
        slowest = 0.0
        for batch, seconds in zip(
            rehearsal.batches, pool.map(rehearsal.confirm, rehearsal.batches), strict=True
        ):
            slowest = max(slowest, seconds)
            tell(f"test {batch.stop:,} of {len(tests):,}")
        caught = compress(programs.wrong.items(), pool.map(rehearsal.catches, programs.wrong))
        return Rehearsed(slowest, dict(caught))


def rehearse_on_pypy(programs: Programs, tests: list[Test], time_limit: float) -> list[str]:
    """Return a note if they fail on the contest tools' Python, which may be older than ours."""
    if pypy := shutil.which("pypy3"):
        try:
            rehearse(programs, tests, time_limit, pypy)
        except (Failed, OSError) as failure:
            return [f"the contest tools run Python with pypy3, and there, {failure}"]
    return []


class _Rehearsal(NamedTuple):
    """A scratch folder that holds the programs and the tests, and the ways to run them there."""

    pool: Pool
    python: str
    folder: Path
    programs: Programs
    tests: Sequence[Test]
    patience: float
    player: Sequence[str]

    @property
    def batches(self) -> list[range]:
        numbers = range(len(self.tests))
        return [numbers[start : start + BATCH] for start in numbers[::BATCH]]

    def write(self) -> None:
        scripts = self.programs._asdict()
        scripts |= scripts.pop("wrong")
        del scripts["ignore_case"]
        scripts["runner"] = bundle(partial(run_on_tests, self.patience), "Runs the others.")
        files = {f"{name}.py": text for name, text in scripts.items()}
        for number, test in enumerate(self.tests):
            files |= {f"{number}.in": test.input, f"{number}.ans": test.answer}
        for name, text in files.items():
            (self.folder / name).write_bytes(text.encode())

    def confirm(self, batch: range) -> float:
        """Try the solution and the validators on some tests. Return the solution's longest time."""
        slowest = 0.0
        faults = self._faults("accepted", batch) if self.programs.accepted or self.player else ()
        for number, (fault, seconds) in zip(batch, faults, strict=False):
            self._insist("solution", number, fault)
            slowest = max(slowest, seconds)
        if self.programs.validator:
            for number, run in zip(batch, self._runs("validator", batch), strict=False):
                self._insist("input validator", number, run.fault(ACCEPT))
        if self.programs.answer_validator and 0 in batch:  # it holds the accepted solution again
            (run,) = self._runs("answer_validator", [0], ".ans")
            self._insist("answer validator", 0, run.fault(ACCEPT))
        return slowest

    def catches(self, wrong: str) -> bool:
        return any(fault for batch in self.batches for fault, _ in self._faults(wrong, batch))

    def _insist(self, role: str, number: int, fault: str | None) -> None:
        if fault:
            raise Failed(f"on the test {quoted(self.tests[number].input)}, the {role} {fault}")

    def _faults(self, solution: str, batch: range) -> Iterator[tuple[str | None, float]]:
        """Yield for each test what the solution does wrong, if anything, and its CPU time."""
        if self.programs.interactor:
            yield from ((self._loss(solution, number), 0) for number in batch)
            return
        runs = self._runs(solution, batch)
        for run, wrong in zip(runs, self._wrong_answers(solution, batch, runs), strict=False):
            yield run.fault() or wrong, run.seconds

    def _wrong_answers(self, solution: str, batch: range, runs: list[_Run]) -> Iterator[str | None]:
        """Yield what is wrong with each run's output, as the contest tools would find it."""
        ended = [number for number, run in zip(batch, runs, strict=False) if not run.fault()]
        if self.programs.checker and ended:
            checks = dict(
                zip(ended, self._runs("checker", ended, f".{solution}.py.out"), strict=False)
            )
        for number, run in zip(batch, runs, strict=False):
            if run.fault():
                yield None
            elif self.programs.checker:
                yield self._rejection(number, checks[number])
            else:
                fold = str.lower if self.programs.ignore_case else str
                right, got = first_difference(fold(self.tests[number].answer), fold(run.output))
                yield f"prints {quoted(got)}, expected {quoted(right)}" if got != right else None

    def _rejection(self, number: int, check: _Run) -> str | None:
        if not check.fault(REJECT):
            message = self.folder / f"{number}.feedback" / "judgemessage.txt"
            return f"is rejected: {message.read_text('utf-8').strip()}"
        self._insist("checker", number, check.fault(ACCEPT))
        return None

    def _runs(self, program: str, batch: Sequence[int], suffix: str = ".in") -> list[_Run]:
        """Run a program on each test, up to the first that takes the whole process with it."""
        results = self.folder / f"{program}{suffix}-{batch[0]}.json"
        results.write_text("")
        arguments = f"{program}.py", suffix, results.name, *map(str, batch)
        with self._start("runner", *arguments) as running:
            ending = _wait(running, self.patience * (len(batch) + 1))
        runs = [_Run(*json.loads(line)) for line in results.read_text().split("\n")[:-1]]
        if len(runs) < len(batch):
            gave_up = ending.errors.startswith("Timeout") or ending.status == "0"
            runs.append(_Run(None) if gave_up else ending)
        return runs

    def _loss(self, solution: str, number: int) -> str | None:
        """Join a solution to the interactor on one test, and say how it loses if it does."""
        feedback = Path(tempfile.mkdtemp(dir=self.folder))
        arguments = f"{number}.in", f"{number}.ans", f"{feedback}{os.sep}"
        with ExitStack() as running:
            (heard, commands), (read, replies) = os.pipe(), os.pipe()
            try:
                player = running.enter_context(self._start(solution, pipes=(read, commands)))
                judge = running.enter_context(
                    self._start("interactor", *arguments, pipes=(heard, replies))
                )
            finally:
                for end in heard, commands, read, replies:
                    os.close(end)
            loss = _wait(judge, self.patience).fault(ACCEPT)
            with suppress(FileNotFoundError):
                why = (feedback / "judgemessage.txt").read_text("utf-8", "replace").strip()
                return f"loses: {why}" if loss else _wait(player, self.patience).fault()
        return f"meets an interactor that {loss}"

    def _start(
        self, program: str, *arguments: str, pipes: tuple[int, int] = (DEVNULL, DEVNULL)
    ) -> AbstractContextManager[Popen[str]]:
        command = [self.python, "-I", "-S", "-X", "utf8", f"{program}.py", *arguments]
        if program == "accepted" and self.player:
            command = list(self.player)
        return self.pool.started(command, stdin=pipes[0], stdout=pipes[1], cwd=self.folder)


def _wait(child: Popen[str], seconds: float) -> _Run:
    try:
        _, errors = child.communicate(timeout=min(seconds, LONGEST_WAIT))
    except TimeoutExpired:
        return _Run(None)
    return _Run(str(child.returncode), errors=errors)


# ---- The setter's own solutions

# The folder under `submissions` that promises each verdict. The format has none for the last two.
FOLDERS = {
    "AC": "accepted",
    "WA": "wrong_answer",
    "TLE": "time_limit_exceeded",
    "RTE": "run_time_error",
    "MLE": "run_time_error",
    "OLE": "wrong_answer",
}


class Solution(NamedTuple):
    """A setter's solution, and what the judge made of it."""

    source: Path
    data: bytes
    judgement: Judgement

    @property
    def folder(self) -> str:
        return f"submissions/{FOLDERS[self.judgement.verdict]}"

    def place_among(self, taken: Mapping[str, object]) -> str:
        """Choose its path in the package. If its name is taken, it gets a folder of its own."""
        name = re.sub(r"[^A-Za-z0-9_.-]+", "_", self.source.stem).strip("_.-") or "solution"
        path, number = f"{self.folder}/{name}{self.source.suffix}", 1
        while path.lower() in map(str.lower, taken):
            number += 1
            path = f"{self.folder}/{name}-{number}/{name}{self.source.suffix}"
        return path


class PackageSuite(Suite[Any]):
    """Those cases of a suite that became a package's tests."""

    def __init__(self, whole: Suite[Any], cases: Sequence[Any]) -> None:
        self._whole, self._cases = whole, list(dict.fromkeys(cases))

    def cases(self) -> Sequence[Any]:
        return self._cases

    def group(self, case: Any) -> str:
        return "tests"

    def files(self, case: Any) -> Mapping[str, str]:
        return self._whole.files(case)

    def attempt(self, program: Program, case: Any) -> Attempt:
        return self._whole.attempt(program, case)

    def guarantee(self) -> str:
        return "It passed the package's tests."


def try_solution(
    source: Path, is_accepted: bool, tests: PackageSuite, options: Options, advice: str = ""
) -> Solution:
    """Judge a solution, and raise Failed unless the tests treat it as the setter says.

    `advice` is a further way to catch a wrong solution that passes.
    """

    def watch(doing: str, passed: int, cases: int) -> None:
        tell(f"{source.name}: test {passed:,} of {cases:,}")

    plain = options._replace(shrink=False, diagnose=False, alone=True)
    judgement = judge(tests, source, plain, watch)
    if judgement.verdict == "CE":
        raise CannotRun(f"{source}: it does not compile: {first_error(judgement.stderr)}")
    if is_accepted and (failure := judgement.counterexample):
        raise Failed(
            f"the package would reject --accepted {source}: on the test {quoted(failure.input)} it "
            f"gets {judgement.verdict}, {judgement.reason}"
        )
    if not is_accepted and judgement.verdict == "AC":
        raise Failed(
            f"the package would accept --wrong {source}, which passes all {judgement.cases:,} "
            "tests; `judge` shows whether any case catches it, and --max-tests keeps more of those"
            + (f"; {advice}" if advice else "")
        )
    return Solution(source, languages.read_source(source), judgement)


@contextmanager
def command_for(source: Path, options: Options) -> Iterator[Sequence[str]]:
    """Build a solution, and provide the command that runs it."""
    with scratch_folder() as folder:
        language = language_of(source, options)
        built = languages.build(language, Path(folder), True, source, lambda: False)
        yield built.program(Program((), options.time_limit, options.memory_limit)).command
