"""Run a package's programs on its tests before anything is written.

They run in an empty folder, on a Python that can import nothing but the standard library. These
are plain subprocesses, so this also works where the judge does not.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import NamedTuple

from ...errors import quoted
from ...verify.judge.validation import ACCEPT
from ...verify.progress import tell
from . import runner
from .bundle import bundle
from .problem import Failed, Programs, Test

PATIENCE = 60  # seconds for one run, at least
BATCH = 20  # tests for one process


class Rehearsed(NamedTuple):
    seconds: float  # the accepted solution's CPU time on its slowest test; 0 for a player
    caught: dict[str, str]  # the wrong solutions that some test catches


class _Run(NamedTuple):
    status: str | None  # None if it had to be stopped
    output: str = ""
    errors: str = ""
    seconds: float = 0

    def fault(self, status: int = 0) -> str | None:
        if self.status == str(status):
            return None
        if self.status is None:
            return "does not end"
        last_words = self.errors.strip().rpartition("\n")[2][:200]
        return f"exits with status {self.status}: {last_words}".removesuffix(": ")


def rehearse(
    programs: Programs, tests: Sequence[Test], time_limit: float, python: str = sys.executable
) -> Rehearsed:
    """Raises Failed for the first test that a validator refuses or the solution gets wrong."""
    with tempfile.TemporaryDirectory(prefix="puzzleproof-", ignore_cleanup_errors=True) as folder:
        stage = _Stage(Path(folder), programs, tests, max(PATIENCE, 10 * time_limit), python)
        pool, slowest = ThreadPoolExecutor(os.cpu_count()), 0.0
        try:
            for batch, seconds in zip(
                stage.batches, pool.map(stage.confirm, stage.batches), strict=True
            ):
                slowest = max(slowest, seconds)
                tell(f"test {batch.stop:,} of {len(tests):,}")
            caught = zip(programs.wrong, pool.map(stage.catches, programs.wrong), strict=True)
            return Rehearsed(
                slowest, {name: programs.wrong[name] for name, is_caught in caught if is_caught}
            )
        finally:
            stage.stop.set()
            pool.shutdown(cancel_futures=True)


class _Stage:
    def __init__(
        self, folder: Path, programs: Programs, tests: Sequence[Test], patience: float, python: str
    ) -> None:
        self.folder, self.programs, self.tests, self.patience = folder, programs, tests, patience
        self.python = python
        self.stop, numbers = threading.Event(), range(len(tests))
        self.batches = [numbers[start : start + BATCH] for start in numbers[::BATCH]]
        roles = "validator", "accepted", "answer_validator", "interactor"
        files = {f"{role}.py": getattr(programs, role) for role in roles}
        files |= {f"{name}.py": text for name, text in programs.wrong.items()}
        files["runner.py"] = bundle(partial(runner.main, patience), "Runs the others.")
        for number, test in enumerate(tests):
            files |= {f"{number}.in": test.input, f"{number}.ans": test.answer}
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())

    def confirm(self, batch: range) -> float:
        """The accepted solution's longest time."""
        slowest = 0.0
        for number, (fault, seconds) in zip(batch, self._faults("accepted", batch), strict=False):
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
        if self.programs.interactor:
            yield from ((self._loss(solution, number), 0) for number in batch)
            return
        for number, run in zip(batch, self._runs(solution, batch), strict=False):
            pairs = zip_longest(run.output.split(), self.tests[number].answer.split(), fillvalue="")
            got, right = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
            wrong = f"prints {quoted(got)}, expected {quoted(right)}" if got != right else None
            yield run.fault() or wrong, run.seconds

    def _runs(self, program: str, batch: Sequence[int], suffix: str = ".in") -> list[_Run]:
        """One for each test, up to the first that takes the whole process with it."""
        results = self.folder / f"{program}-{batch[0]}.json"
        results.touch()
        with self._start(
            "runner", f"{program}.py", suffix, results.name, *map(str, batch)
        ) as running:
            ending = self._wait(running, self.patience * (len(batch) + 1))
        runs = [_Run(*json.loads(line)) for line in results.read_text().split("\n")[:-1]]
        if len(runs) < len(batch):
            gave_up = ending.errors.startswith("Timeout") or ending.status == "0"
            runs.append(_Run(None) if gave_up else ending)
        return runs

    def _loss(self, solution: str, number: int) -> str | None:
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
            loss = self._wait(judge, self.patience).fault(ACCEPT)
            with suppress(FileNotFoundError):
                why = (feedback / "judgemessage.txt").read_text("utf-8", "replace").strip()
                return f"loses: {why}" if loss else self._wait(player, self.patience).fault()
        return f"meets an interactor that {loss}"

    @contextmanager
    def _start(
        self, program: str, *arguments: str, pipes: tuple[int, int] = (DEVNULL, DEVNULL)
    ) -> Iterator[Popen[bytes]]:
        command = [self.python, "-I", "-S", "-X", "utf8", f"{program}.py", *arguments]
        with Popen(command, stdin=pipes[0], stdout=pipes[1], stderr=PIPE, cwd=self.folder) as child:
            try:
                yield child
            finally:
                child.kill()

    def _wait(self, child: Popen[bytes], seconds: float) -> _Run:
        deadline = time.monotonic() + seconds
        while not self.stop.is_set() and time.monotonic() < deadline:
            with suppress(TimeoutExpired):
                errors = child.communicate(timeout=0.2)[1].decode(errors="replace")
                return _Run(str(child.returncode), errors=errors)
        return _Run(None)
