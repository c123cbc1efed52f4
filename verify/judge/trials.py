"""Run one program on one suite: find its first failure, shrink that, and look for its cause."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple

from ...errors import quoted
from ..pool import IsUnwanted, Pool
from .languages import Built
from .process import MB, STACK_OVERFLOW, Program
from .suite import Attempt, Case, Suite, first_difference, tokens

SHRINK_SECONDS = 30


class Failure(NamedTuple, Generic[Case]):
    case: Case
    attempt: Attempt
    passed: int  # cases before the first that failed
    shrunk_fully: bool = False


@dataclass
class Trials(Generic[Case]):
    """The runs of one program on one suite. `seen` remembers what came of each case."""

    suite: Suite[Case]
    program: Program
    pool: Pool
    seen: dict[Case, Attempt] = field(init=False, default_factory=dict)

    def _run(self, case: Case, is_unwanted: IsUnwanted) -> Attempt:
        return self.suite.attempt(self.program._replace(is_unwanted=is_unwanted), case)

    def runs(self, cases: Iterable[Case]) -> Generator[tuple[Case, Attempt]]:
        """Run every case afresh, and yield the attempts in order."""
        return self.pool.in_order(self._run, cases)

    def attempts(self, cases: Iterable[Case]) -> Generator[tuple[Case, Attempt]]:
        """Yield the attempts in order, and run only the cases that have not been run yet."""

        def recall(case: Case, is_unwanted: IsUnwanted) -> Attempt:
            if case not in self.seen:
                self.seen[case] = self._run(case, is_unwanted)
            return self.seen[case]

        return self.pool.in_order(recall, cases)

    def with_slack(self, slack: float) -> Trials[Case]:
        """Return new trials in which the program may take `slack` times its time limit."""
        return replace(self, program=self.program._replace(slack=slack))

    def first_failure(
        self, cases: Iterable[Case], on_pass: Callable[[int], None] = lambda passed: None
    ) -> Failure[Case] | None:
        with closing(self.attempts(cases)) as attempts:
            for passed, (case, attempt) in enumerate(attempts):
                if attempt.fault:
                    return Failure(case, attempt, passed)
                on_pass(passed + 1)
        return None

    def shrunk(self, failure: Failure[Case]) -> Failure[Case]:
        """Shrink greedily: move to any simpler case with the same ruling, until there is none."""
        deadline, ruling = time.monotonic() + SHRINK_SECONDS, failure.attempt.ruling
        if not failure.passed:  # it may well fail on everything, which one run can show
            [(case, attempt)] = self.attempts([self._simplest(failure.case, deadline)])
            if attempt.ruling == ruling:
                failure = failure._replace(case=case, attempt=attempt)
        # Without the slack, a time-out would end on a case that only just fails.
        trials = self.with_slack(2) if ruling == "TLE" else self
        tried: set[int] = set()  # hashes, as the cases themselves could fill the memory
        while True:
            fresh = (case for case in self.suite.smaller(failure.case) if hash(case) not in tried)
            with closing(trials.runs(fresh)) as runs:
                for case, attempt in runs:
                    if attempt.ruling == ruling:
                        failure = failure._replace(case=case, attempt=attempt)
                        break
                    tried.add(hash(case))
                    if time.monotonic() > deadline:
                        return failure
                else:
                    return failure._replace(shrunk_fully=True)
            if time.monotonic() > deadline:
                return failure

    def _simplest(self, case: Case, deadline: float) -> Case:
        """Take the biggest step to a simpler case again and again, without running any."""
        while time.monotonic() < deadline:
            smaller = next(iter(self.suite.smaller(case)), None)
            if smaller is None:
                break
            case = smaller
        return case


# ---- The cause of a failure: from the failed run and the source, and by running it again

RERUNS = 7
USUAL_STACK = 8  # MB
PACKAGE_OUTPUT_LIMIT = 8  # MiB: the default of the 2025-09 package format

PYTHON_2 = "This looks like Python 2, but it is run as Python 3: use input(), print() and range()."
JAVA_25 = "This looks like Java 25's short form of a program, and the installed JDK is older."
TOO_DEEP = "This looks like a stack overflow: does the recursion always end?"
RECURSION_LIMIT = (
    "This is a stack overflow at Python's recursion limit: if the recursion does end, raise the "
    "limit with sys.setrecursionlimit."
)
UNSTEADY = (
    "It answers differently when run again on the same input: look for a variable that is never "
    "initialised, an index out of range, or a use of randomness, the clock or a set's order."
)
SHARED_FOLDER = (
    "Several copies of the command ran at once: if it keeps a file of its own, use --jobs 1."
)

SIGNS_OF_PYTHON_2 = re.compile(
    r"Missing parentheses in call to '(print|exec)'"
    r"|NameError: .*name '(raw_input|xrange|unicode|unichr|long|basestring)' is not defined"
    r"|has no attribute '(maxint|iteritems|itervalues|iterkeys|has_key)'"
)
SIGNS_OF_JAVA_25 = re.compile(
    r"error: class, interface, .* expected\n(static )?void main\(|classes are a preview feature"
)
SIGNS_OF_OVERFLOW = re.compile(
    rf"{STACK_OVERFLOW}|StackOverflowError|overflowed its stack|call stack size|SystemStackError"
    r"|stack level too deep|(\tat .*\n)\1{7}"
)
SIGNS_OF_A_MISSING_FILE = re.compile("FileNotFound|NoSuchFile|No such file or directory|ENOENT")
PROMPT = re.compile(r"[^\W\d]\)? ?[:?>=]|\b(?i:enter|please|input|answer is|total is)\b")


class Diagnosis(NamedTuple):
    misreading: str | None
    layouts: list[str]  # the options under which it passes every case
    hints: list[str]


def diagnose(
    trials: Trials[Case], failure: Failure[Case], built: Built | None, whole_suite: bool
) -> Diagnosis:
    """Look for the cause of a failure, from its output and by running the program again.

    `built` is None for a command. Without `whole_suite`, only the failing case is run.
    """
    ruling, misreading, layouts = failure.attempt.ruling, None, []
    # A hang should not cost its whole limit again for each guess.
    hurried = trials.with_slack(1 / 4) if ruling == "TLE" else trials
    found = list(hints_for_run(failure.attempt, built.text if built else ""))
    if whole_suite and ruling in ("WA", "RTE"):
        misreading = trials.suite.misreading(failure.case, trials.attempts)
    if whole_suite and not misreading:
        layouts = _layouts_that_pass(trials, hurried)
    if not (found or misreading or layouts):
        if ruling in ("WA", "RTE") and _is_unsteady(trials, failure):
            found.append(UNSTEADY)
            if not built and trials.pool.threads > 1:
                found.append(SHARED_FOLDER)
        elif ruling in ("TLE", "MLE") and _overflows_a_usual_stack(hurried, failure.case, built):
            found.append(TOO_DEEP)
    return Diagnosis(misreading, layouts, [*found, *failure.attempt.advice()])


def _layouts_that_pass(trials: Trials[Case], hurried: Trials[Case]) -> list[str]:
    """List the other layouts in which the program passes. `hurried` tries one case first."""
    return [
        option
        for option, suite in trials.suite.other_layouts().items()
        if not replace(hurried, suite=suite).first_failure(suite.cases()[:1])
        and not replace(trials, suite=suite).first_failure(suite.cases())
    ]


def _is_unsteady(trials: Trials[Case], failure: Failure[Case]) -> bool:
    """Say whether the program answers differently when the same case is run again."""
    first = failure.attempt
    with closing(trials.runs([failure.case] * RERUNS)) as reruns:
        for _, again in reruns:
            if again.ruling not in ("AC", "WA", "RTE"):  # near a limit, which is another matter
                return False
            if again.ruling != first.ruling or tokens(again.got) != tokens(first.got):
                return True
    return False


def _overflows_a_usual_stack(trials: Trials[Case], case: Case, built: Built | None) -> bool:
    """Say whether it crashes on a small stack. On ours, endless recursion ends as TLE or MLE."""
    cramped = trials.program._replace(stack_limit=USUAL_STACK)
    program = built.program(cramped) if built else cramped
    [(_, attempt)] = replace(trials, program=program).runs([case])
    return attempt.ruling == "RTE"


def hints_for_messages(messages: str) -> list[str]:
    """Return hints for the error messages of a compiler or an interpreter."""
    signs = {PYTHON_2: SIGNS_OF_PYTHON_2, JAVA_25: SIGNS_OF_JAVA_25}
    return [hint for hint, sign in signs.items() if sign.search(messages)]


def hints_for_output_size(output_bytes: int) -> list[str]:
    """Return a hint for an accepted program that writes more than a package allows."""
    if output_bytes <= PACKAGE_OUTPUT_LIMIT * MB:
        return []
    return [
        f"On one case it wrote {output_bytes:,} bytes to standard output and error together. "
        "A package in the 2025-09 format would reject it, as its default limit of "
        f"{PACKAGE_OUTPUT_LIMIT} MiB counts both."
    ]


def hints_for_run(attempt: Attempt, source: str) -> Iterator[str]:
    """Yield hints for the usual mistakes that one failed run and the source text show."""
    assert attempt.fault
    yield from hints_for_messages(attempt.errors)
    if "RecursionError" in attempt.errors:
        yield RECURSION_LIMIT
    elif SIGNS_OF_OVERFLOW.search(f"{attempt.fault.reason}\n{attempt.errors}"):
        yield TOO_DEEP
    yield from _file_hints(attempt, source)
    if attempt.ruling == "WA":
        yield from _wording_hints(attempt.expected, attempt.answer)
        yield from _overflow_hints(attempt.expected, attempt.answer)


def _file_hints(attempt: Attempt, source: str) -> Iterator[str]:
    clues = "\n".join([source, attempt.errors, *attempt.other_files])
    misspelt = False
    for name in attempt.named_files:
        spellings = re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", clues, re.IGNORECASE)
        quoted_rightly = f'"{name}"' in source or f"'{name}'" in source
        wrong = [spelling for spelling in spellings if spelling != name]
        if wrong and not quoted_rightly and (attempt.ruling != "WA" or name not in spellings):
            misspelt = True
            yield f"It names the file {wrong[0]}, but that is {name}: letter case matters."
    if misspelt:
        return
    if attempt.other_files and not attempt.answer.strip():
        yield (
            f"It wrote the file {quoted(attempt.other_files[0])}, which is not read: "
            "print the answer, and open no file for it."
        )
    elif SIGNS_OF_A_MISSING_FILE.search(attempt.errors):
        there = " and ".join(attempt.named_files)
        where = f"the only files are {there}" if there else "the input comes on standard input"
        yield f"It opens a file that is not there: {where}."


def _wording_hints(expected: str, answer: str) -> Iterator[str]:
    prompt = PROMPT.search(answer)
    if prompt and prompt[0] not in expected:
        start = answer.rfind("\n", 0, prompt.start()) + 1
        line = answer[start:].partition("\n")[0].strip()
        yield (
            f"The output seems to hold a prompt or a label, in {quoted(line)}: "
            "print nothing but the answer."
        )
    elif answer and tokens(answer.lower()) == tokens(expected.lower()):
        yield "The answer differs only in letter case, which matters."


def _overflow_hints(expected: str, answer: str) -> Iterator[str]:
    """Give a hint if the first wrong number is the right one, cut down to 16, 32 or 64 bits."""
    differing = first_difference(expected, answer)
    if all(re.fullmatch("-?[0-9]{1,40}", token) for token in differing):
        right, got = map(int, differing)
        for bits in 16, 32, 64:
            fits = -(2 ** (bits - 1)) <= got < 2**bits
            if fits and got != right and (right - got) % 2**bits == 0:
                yield (
                    f"The answer {got} is {right} cut down to {bits} bits: this looks like an "
                    "overflow, so use a wider integer type."
                )
                return
