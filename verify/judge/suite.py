"""What a puzzle gives the judge: a `Suite` of cases, and an `Attempt` for each run of one."""

from __future__ import annotations

import math
import os
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from .process import MB, Fault, Process, Program, Ruling, scratch_folder, text_of, too_much_output


class Attempt(NamedTuple):
    """What came of one run of a program on one case. A wrong answer is a fault like any other."""

    fault: Fault | None
    expected: str
    got: str
    errors: str
    seconds: float = 0
    # Clues for the hints.
    answer: str = ""  # the program's own words, where `got` may be a whole dialogue
    named_files: Sequence[str] = ()  # those that it was given, or was to write
    other_files: Sequence[str] = ()  # those that it wrote besides
    advice: Callable[[], Sequence[str]] = tuple  # the puzzle's own hints, which may take a search
    output_bytes: int = 0  # of standard output and error together

    @property
    def ruling(self) -> Ruling:
        return self.fault.ruling if self.fault else "AC"


def tokens(output: str) -> list[str]:
    """Split output into the words by which answers are compared, so that spacing is ignored."""
    return re.findall(r"\S+", output, re.ASCII)


def first_difference(expected: str, got: str) -> tuple[str, str]:
    """Return the first pair of tokens that differ. An empty token stands for the end."""
    pairs = zip_longest(tokens(expected), tokens(got), fillvalue="")
    return next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))


def run_batch(
    program: Program,
    expected: str,
    stdin: str = "",
    files: Mapping[str, str] | None = None,
    output_file: str | None = None,
    check: Callable[[str], str | None] | None = None,
) -> Attempt:
    """Run a program that gets all its input at once, and compare its answer with `expected`.

    With `files`, even a command runs in a scratch folder, which holds them. With `output_file`, the
    answer is read from that file. `check` replaces the comparison: it says why an answer is wrong.
    """
    room = math.ceil(4 * len(expected) / MB)  # for the right answer, however it is spaced
    program = program._replace(output_limit=max(program.output_limit, room))
    named = [*(files or ()), *filter(None, [output_file])]
    with ExitStack() as stack:
        folder, before = None, set(named)
        if program.scratch or files is not None or output_file:
            folder = Path(stack.enter_context(scratch_folder()))
            for name, text in (files or {}).items():
                (folder / name).write_bytes(text.encode())
            if not program.scratch:
                program = program._replace(command=_relocated(program.command, folder, named))
                before.update(os.listdir(folder))
        given = stack.enter_context(tempfile.TemporaryFile())
        given.write(stdin.encode())
        given.seek(0)
        written = folder / output_file if folder and output_file else None
        with Process(program, folder, given) as process:
            fault = _wait_for_end(process, written)
        output, others = bytes(process.output), []
        if written and not written.is_file():
            output, fault = b"", fault or Fault("WA", f"no file {output_file} was written")
        elif written:
            with written.open("rb") as file:
                output = file.read(program.output_limit * MB)
        got = text_of(output)
        why = check(got) if check else None
        right = not why if check else tokens(got) == tokens(expected)
        if folder and not right:
            with suppress(OSError):
                others = sorted(set(os.listdir(folder)) - before)
    if fault and right:
        fault = fault._replace(reason=f"{fault.reason}, after printing the right answer")
    fault = fault or (None if right else Fault("WA", why or "wrong answer"))
    errors = text_of(process.errors)
    attempt = Attempt(fault, expected, got, errors, process.seconds, got, named, others)
    return attempt._replace(output_bytes=process.output_bytes)


def _wait_for_end(process: Process, written: Path | None) -> Fault | None:
    """Wait until the program ends or passes a limit. The file `written` counts as output."""
    while True:
        process.poll()
        with suppress(OSError):
            if written and written.stat().st_size > process.program.output_limit * MB:
                return too_much_output(process.program)
        fault = process.fault()
        if fault or process.status is not None:
            return fault


def _relocated(command: Sequence[str], folder: Path, reserved: Sequence[str]) -> list[str]:
    """Keep relative paths working in another folder.

    What the command names here is linked into it; rewriting the words would also hit those that
    only look like paths. Only paths that start at `.` or `..` themselves are made absolute.
    """
    text = "\0".join(command)
    for entry in os.listdir():
        stem = entry.removesuffix(".py")
        if (
            stem in text
            and entry.lower() not in map(str.lower, reserved)
            and re.search(rf"(?<![\w.-]){re.escape(stem)}(\.py)?(?![\w.-])", text)
        ):
            os.symlink(os.path.abspath(entry), folder / entry)
    outward = re.compile(r"(\./)*(\.|\.\.(/.*)?)?", re.DOTALL)
    return [os.path.abspath(word) if word and outward.fullmatch(word) else word for word in command]


MISREADING_CASES = 50  # about as many cases must fit a misreading before it is named

Case = TypeVar("Case")
Item = TypeVar("Item")
Attempts = Callable[[Sequence[Case]], Iterable[tuple[Case, Attempt]]]


class Suite(ABC, Generic[Case]):
    """A puzzle's test cases. Cases must be hashable, and several are run at once, in threads."""

    @abstractmethod
    def cases(self) -> Sequence[Case]:
        """List the cases, simplest first, so that the first failure is already small."""

    @abstractmethod
    def group(self, case: Case) -> str:
        """Name the group of cases that are marked together with this one."""

    @abstractmethod
    def files(self, case: Case) -> Mapping[str, str]:
        """Return the case's input files, as texts by name."""

    @abstractmethod
    def guarantee(self) -> str:
        """Say exactly what passing every case shows."""

    def input(self, case: Case) -> str:
        return "".join(self.files(case).values())

    def expected(self, case: Case) -> str:
        return ""  # a dialogue has no one right answer

    def attempt(self, program: Program, case: Case) -> Attempt:
        return run_batch(program, self.expected(case), self.input(case))

    def smaller(self, case: Case) -> Iterable[Case]:
        """Yield cases that are strictly simpler in the puzzle's ordering, biggest step first."""
        return ()

    def misreading(self, failure: Case, attempts: Attempts[Case]) -> str | None:
        """Name a misreading of the rules that explains the program's answers, if one does."""
        return None

    def other_layouts(self) -> Mapping[str, Suite[Any]]:
        """Return this suite in its other input layouts, by the option that chooses each."""
        return {}


def spread_sample(cases: Sequence[Case]) -> Sequence[Case]:
    """Choose about MISREADING_CASES of these cases, at even distances."""
    return cases[:: len(cases) // MISREADING_CASES + 1]


def first_match(
    misreadings: Iterable[tuple[str, Callable[[Case], str]]],
    cases: Sequence[Case],
    attempts: Attempts[Case],
) -> str | None:
    """Name the first misreading whose answers the program gives on all of these cases."""
    for name, answers in misreadings:
        if all(
            attempt.ruling in ("AC", "WA") and tokens(attempt.got) == tokens(answers(case))
            for case, attempt in attempts(cases)
        ):
            return name
    return None


def shorter(items: tuple[Item, ...]) -> Iterator[tuple[Item, ...]]:
    """Yield `items` with a stretch removed: all, then each half, and so on (delta debugging)."""
    size = len(items)
    while size:
        for start in range(0, len(items), size):
            yield items[:start] + items[start + size :]
        size //= 2
