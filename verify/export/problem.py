"""What a puzzle says of itself to be exported, whatever the package's format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..judge.suite import Suite
from ..options import Arguments
from ..puzzle import Puzzle
from .bundle import bundle
from .carried import Carried
from .programs import (
    answer_input,
    check_output,
    tidied,
    validate_answer,
    validate_checked_answer,
    validate_input,
)
from .statement import Statement

ACCEPTED = "The accepted solution."
WRONG = "A solution that is wrong on purpose."
VALIDATOR = "Checks the input on standard input: exit status 42 if it is valid, and 43 if not."
ANSWER_VALIDATOR = "Checks a test's answer: exit status 42 if it is right, and 43 if not."
CONVENTIONS = """\
With Kattis's arguments, INPUT ANSWER FEEDBACK_DIR, the exit status is 42 or 43. With testlib's,
INPUT OUTPUT [ANSWER], it is 0 or 1. A failure of this program's own has the status 3."""
INTERACTOR = f"Plays the judge's side.\n\n{CONVENTIONS}"
CHECKER = f"Checks an output by replaying it on the rules.\n\n{CONVENTIONS}"

Shipped = Callable[..., object]  # a function or class of ours, or a `partial` of one


class Test(NamedTuple):
    input: str
    answer: str  # empty for an interactive puzzle


class Programs(NamedTuple):
    """The source text of each program in a package. One that it does not have is empty."""

    accepted: str
    interactor: str = ""
    validator: str = ""
    answer_validator: str = ""
    checker: str = ""
    wrong: Mapping[str, str] = {}  # solutions, by name
    ignore_case: bool = False  # how answers are compared, where there is no checker


class Problem(NamedTuple):
    """A puzzle as a contest problem: its tests, its statement, and the functions for its programs.

    A solution turns an input's text into the answer or, if there is an interactor, plays the game.
    """

    suite: Suite[Any]  # the judge's
    samples: Sequence[object]  # cases
    body: str  # of the statement
    validate: Shipped  # takes an input's bytes, or refuses them
    accepted: Shipped | None  # None if only the setter can supply one
    wrong: Mapping[str, Shipped] = {}  # solutions, by name
    interactor: Shipped | None = None  # the whole program that plays the judge's side
    # Where several answers are right: from the input, the jury's answer and a program's output
    # to why that output is wrong, or None. Under testlib's convention the answer may be empty.
    checker: Shipped | None = None
    ignore_case: bool = False  # whether answers are compared without regard to letter case
    interaction: str = ""  # the first sample: `>` begins the player's lines, and `<` the judge's
    notes: Sequence[str] = ()  # for the user, on writing a package
    advice_if_cut: str = ""  # a further note, if `--max-tests` leaves out some of the cases
    varying: Sequence[str] = ()  # fields that differ between tests, and so are no parameters
    # For a puzzle file, `problem_of` sees to the rest.
    name: str = ""  # of the accepted solution's file
    title: str = ""
    source: str = ""
    single_file: tuple[Shipped, str] | None = None  # with its docstring, if it is not `accepted`
    file: Carried | None = None

    @property
    def statement(self) -> Statement:
        if self.file:
            return self.file.statement(self.body, self.varying)
        return Statement(self.title, self.body)

    def programs(self) -> Programs:
        def script(about: str, function: Shipped, main: Shipped | None = None) -> str:
            """Write a script that calls the function, or hands it and its keywords to `main`."""
            call = partial(function)
            if main:
                call = partial(main, call.func, **call.keywords)
            return bundle(call, about, self.file)

        main = None if self.interactor else answer_input
        made = Programs(
            script(ACCEPTED, self.accepted, main) if self.accepted else "",
            validator=script(VALIDATOR, self.validate, validate_input),
            wrong={name: script(WRONG, solve, main) for name, solve in self.wrong.items()},
            ignore_case=self.ignore_case,
        )
        if self.interactor:
            return made._replace(interactor=script(INTERACTOR, self.interactor))
        if self.checker:
            return made._replace(
                checker=script(CHECKER, self.checker, check_output),
                answer_validator=script(ANSWER_VALIDATOR, self.checker, validate_checked_answer),
            )
        assert self.accepted
        return made._replace(
            answer_validator=script(ANSWER_VALIDATOR, self.accepted, validate_answer)
        )

    def tests(self, cases: Iterable[object]) -> list[Test]:
        """Make a test of each case, leaving out any that repeats another."""
        spell = tidied if self.checker else str
        made = (Test(self.suite.input(case), spell(self.suite.expected(case))) for case in cases)
        return list(dict.fromkeys(made))

    def secret_cases(self, most: int) -> list[Any]:
        """Return the judge's cases, or `most` of them spread evenly over its groups."""
        cases, groups = self.suite.cases(), defaultdict(list)
        for number, case in enumerate(cases):
            groups[self.suite.group(case)].append(number)
        kept: list[int] = []
        for done, numbers in enumerate(sorted(groups.values(), key=len)):
            share = min(len(numbers), (most - len(kept)) // (len(groups) - done))
            kept += [numbers[(len(numbers) - 1) * n // max(share - 1, 1)] for n in range(share)]
        return [cases[number] for number in sorted(kept)]

    def secret(self, most: int) -> list[Test]:
        """Return those cases as tests, leaving out any that repeats a sample."""
        samples = self.tests(self.samples)
        return [test for test in self.tests(self.secret_cases(most)) if test not in samples]


def problem_of(puzzle: Puzzle[Any], arguments: Arguments) -> Problem:
    """Ask a puzzle for its problem. The programs of a puzzle file carry that file inside them."""
    if not puzzle.origin:
        return puzzle.problem(arguments)
    file = Carried(puzzle)
    return puzzle.problem(arguments)._replace(name=puzzle.name, file=file)
