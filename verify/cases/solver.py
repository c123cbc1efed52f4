"""A puzzle's fast solver: where it is found, and how it is compared with the search."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import InputError, Undecided, clipped, ended
from ...models.kinds import LATER_MEMBERS, CaseRules, offers, overrides
from ..judge.suite import tokens
from ..puzzle import kind_of
from ..rules.guard import REPEATED_INPUTS, wrong_call
from ..rules.modules import in_folder_of, path_of
from ..rules.puzzle_file import field_defaults, make_instance, subclasses_in
from ..rules.user_code import failure_of, function_in, mistake, shown
from .answers import Case, Words, WrongAnswer, require_the_end
from .guarded import an_answer
from .programs import Spelling

if TYPE_CHECKING:
    from .puzzle import CasePuzzle


class Disagreement(NamedTuple):
    """A counterexample: a listed case on which a solver is wrong."""

    input: str
    expected: str
    got: str
    reason: str = ""  # given where several answers are right

    @property
    def cause(self) -> str:
        got, expected = (clipped(" ".join(text.split()), 200) for text in (self.got, self.expected))
        if self.reason:
            return f"returned {got}, but {self.reason}; expected an answer such as {expected}"
        return f"returned {got}, expected {expected}"


class _CalledTheRules(BaseException):
    """It is not an Exception, so that the solver's `except Exception` cannot swallow it."""


class Solver:
    """A function from a case to its answer, which may not call the rules.

    A solver that borrowed from the rules would agree with them even where they are wrong. So its
    calls are traced, which also sees one through another instance or another import of the file.
    """

    def __init__(self, function: Callable[[str], object], puzzle: CasePuzzle[Any]) -> None:
        self.function, self.puzzle = function, puzzle
        self._in_files_folder, self._folder = in_folder_of(function), os.getcwd()
        # A released file may have one of the later names for something else.
        self._rule_names = [
            name
            for name in puzzle.rule_methods
            if name != "split_cases" and (name not in LATER_MEMBERS or offers(puzzle.rules, name))
        ]
        owner = getattr(function, "__self__", None)
        copies = [puzzle.rules, *([owner] if isinstance(owner, kind_of(puzzle.rules)) else [])]
        methods = [getattr(rules, name) for rules in copies for name in self._rule_names]
        self._cached_rules = [method for method in methods if hasattr(method, "cache_clear")]
        codes = (getattr(inspect.unwrap(method), "__code__", None) for method in methods)
        self._rule_places = {self._place_of(code) for code in codes if code}

    def __call__(self, text: str) -> object:
        """Return whatever the function does, or raise an `InputError` if it calls the rules."""
        for method in self._cached_rules:
            method.cache_clear()  # an answer from a cache would not be traced
        earlier_tracer = sys.gettrace()
        sys.settrace(self._trace)
        try:
            with self._in_files_folder():
                return self.function(text)
        except _CalledTheRules as called:
            name, file, line = called.args
            cause = f"solve({shown(text)}) calls {name}, expected an answer without the rules"
            raise InputError(file, line, f"{cause} ({', '.join(self._rule_names)})") from None
        finally:
            sys.settrace(earlier_tracer)

    def _trace(self, frame: FrameType, event: str, argument: object) -> None:
        code, caller = frame.f_code, frame.f_back
        is_named_so = code.co_name in self._rule_names
        if is_named_so and caller and self._place_of(code) in self._rule_places:
            raise _CalledTheRules(code.co_name, caller.f_code.co_filename, caller.f_lineno)

    def _place_of(self, code: CodeType) -> tuple[str, int]:
        return os.path.realpath(os.path.join(self._folder, code.co_filename)), code.co_firstlineno

    def wrong(self, text: str, cause: str) -> InputError:
        return wrong_call(self.function, "solve", [text], cause)

    # ---- It returns the text that a program prints, unless a subclass says otherwise.

    def form(self, returned: object) -> str | None:
        """Say what the function should have returned, or return None if this has that form."""
        return an_answer(returned)

    def spelling(self) -> Spelling | None:
        """Return the shipped function that spells what it returns, if that is no text yet."""
        return None

    def printed(self, case: str) -> str:
        """Return what a program prints for a case, by this solver."""
        return ended(self.checked(case))

    def due(self, case: str) -> str:
        """Return something that it may return for this listed case."""
        return self.puzzle.listed_cases[case].answer.removesuffix("\n")

    def disagreement(self, case: str, returned: str) -> Disagreement | None:
        """Say how it is wrong if it returned this for a listed case, if it is."""
        answers = self.puzzle.answers
        if fault := answers.fault([self.puzzle.listed_cases[case]], returned):
            return Disagreement(case, self.due(case), returned, fault if answers.reads else "")
        return None

    # ---- A puzzle's own solver is part of its file, so to give no answer is a mistake in the file.

    def checked(self, text: str) -> str:
        """Return what the function does, which must have the form of an answer."""
        got = self(text)
        if expected := self.form(got):
            raise self.wrong(text, f"returned {shown(got)}, expected {expected}")
        return str(got)

    def believed(self, text: str) -> Case:
        """Return a case with this solver's answer, of which `read_answer` must make sense."""
        answer = self.printed(text)
        if not self.puzzle.answers.reads:
            return Case(text, answer, None)
        words = Words(tokens(answer))
        try:
            result = self.puzzle.answers.read(text, words)
            require_the_end(words)
        except WrongAnswer as wrong:
            cause = f"returned {shown(answer.rstrip())}, expected a right answer"
            raise self.wrong(text, f"{cause}; but {why_wrong(wrong)}") from None
        return Case(text, answer, result)

    def first_disagreement(self) -> Disagreement | None:
        """Return the first listed case that gets a wrong answer, if there is one."""
        for number, text in enumerate(self.puzzle.listed.results):
            got = self.checked(text)
            found = self.disagreement(text, got)
            if (number < REPEATED_INPUTS or found) and (again := self.checked(text)) != got:
                both = f"returned {shown(got)} and then {shown(again)}"
                raise self.wrong(text, f"{both}, expected the same when asked twice")
            if found:
                return found
        return None

    # ---- A solver from `--solver` is on trial, so to give no answer is one more wrong answer.

    def first_failure(self) -> Disagreement | None:
        """Return the first listed case that gets a wrong answer or none, if any does."""
        return next(filter(None, map(self._failure, self.puzzle.listed.results)), None)

    def _failure(self, text: str) -> Disagreement | None:
        try:
            got = self(text)
        except (InputError, Undecided):
            raise
        except (Exception, SystemExit) as error:
            return Disagreement(text, self.due(text), failure_of(error))
        if expected := self.form(got):
            return Disagreement(text, self.due(text), f"{shown(got)}, which is not {expected}")
        return self.disagreement(text, str(got))


def why_wrong(wrong: WrongAnswer) -> str:
    """Tell a setter why an answer is wrong, with the line at which their code raised."""
    return f"{wrong}: it {failure_of(wrong.__cause__)}" if wrong.__cause__ else str(wrong)


def solver_in(given: Any, rules: object) -> Callable[[str], object]:
    """Find the solver in a function, in rules of the same kind, or in a module with either."""
    kind = kind_of(rules)
    if isinstance(given, ModuleType) and not hasattr(given, "solve"):
        classes = subclasses_in(given, kind)
        if len(classes) != 1:
            found = f"found {len(classes)} subclasses of {kind.__name__}"
            cause = f"{found}, expected a function solve(text), or one with that method"
            raise InputError(path_of(given), None, cause)
        given = _instance_like(classes[0], rules)
    if isinstance(given, CaseRules):
        if not overrides(given, "solve"):
            raise mistake(given, "found no solve, expected a method solve(self, text)")
        given = given.solve
    return function_in(given, "solve", "text")


def _instance_like(solver_class: Any, rules: object) -> object:
    """Make an instance with the fields that were changed in the rules, where it has them too."""
    changed = {
        name: getattr(rules, name)
        for name, default in field_defaults(rules).items()
        if name in field_defaults(solver_class) and getattr(rules, name) != default
    }
    solver_class.__abstractmethods__ = frozenset()  # it needs `solve`, and no rules of its own
    return make_instance(solver_class, changed)
