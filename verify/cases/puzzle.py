"""`CasePuzzle`: what the commands make of rules that list inputs, and answer the cases in them.

A kind's subclass finds the results of cases, and this class does the rest. `answers.py` spells
and judges results, `guarded.py` gets the cases, and `suite.py` has the judge's.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

from ...errors import UsageError, counted, ended, quoted
from ...models.kinds import CaseRules, overrides
from ..inputs import INPUT_FILE
from ..judge.suite import Suite
from ..options import Arguments, Option, Usage, positive
from ..puzzle import EXPORT, AnswerCheck, Puzzle
from ..rules.purity import TRUSTED
from ..rules.user_code import shown
from ..rules.whole_input import named_or_piped, whole_text
from . import programs
from .answers import Answers, Case, WrongAnswer
from .guarded import GuardedCases, legal_input, rare_collections, try_reading
from .solver import Disagreement, Solver, solver_in, why_wrong
from .suite import CaseSuite, Input

if TYPE_CHECKING:
    from ..certificates import Certificate
    from ..claims import Claim, Run
    from ..export.problem import Problem
    from ..pages import Explanation

Rules = TypeVar("Rules", bound=CaseRules[Any])

SAMPLES = 3  # cases that a statement shows
CASE_NUMBER = Option("case", "of an input with several (default: 1)", 1, None, "K", positive)
TRUSTS = ("the rules", "the search", TRUSTED)


class Searched(NamedTuple):
    """What one search found."""

    results: dict[str, Any]  # by case, in the order given
    states: int
    moves: int


def usage_with(explain: str) -> dict[str, Usage]:
    """Return the usage of each command, given the sentence that says what `explain` shows."""
    piped = "default: what is piped in, or else one of the listed inputs"
    return {
        "solve": Usage(
            "Print the answer to one input: by the file's solve if it has one, or else by search.",
            "{command} input.txt",
            [INPUT_FILE],
        ),
        "explain": Usage(
            explain,
            "{command} input.txt --html page.html",
            [INPUT_FILE._replace(help=piped, default=None), CASE_NUMBER],
        ),
        "judge": Usage(
            "Test a program on every listed input, and then on the large ones.",
            "{command} solution.cpp",
        ),
        "export": EXPORT,
    }


class CasePuzzle(Puzzle[Rules]):
    answers_class: ClassVar[type[Answers[Any, Any]]]
    value_name: ClassVar[str]  # what the search finds for a case, such as "least cost"
    other_methods = (
        *("join_cases", "validate_input", "solve", "answer"),
        *("write_answer", "read_answer", "allowed_cost", "state_text"),
    )

    given_solver: Solver | None = None  # from `--solver`; the claims are then about this one

    # ---- What a kind supplies

    @property
    @abstractmethod
    def guarded(self) -> GuardedCases:
        """The rules behind the guard."""

    @abstractmethod
    def search(self, cases: Sequence[str]) -> Searched:
        """Find the result of each case, with the guard and within the budget."""

    @abstractmethod
    def results_claim(self) -> Claim:
        """Return the claim about the listed results. Its check begins with `check_results`."""

    @abstractmethod
    def certificate(self) -> Certificate:
        """Return the certificate of the listed results."""

    @abstractmethod
    def explain_case(self, case: str, label: str, full: bool) -> Explanation:
        """Explain one case. `label` is "Input", or says which of an input's cases it is."""

    @abstractmethod
    def statement(self, cases: Sequence[Case], input_section: str) -> str:
        """Return the body of the statement, given the judge's cases and the text on the input."""

    def samples(self, cases: Sequence[Case]) -> list[Case]:
        """Choose the listed cases that a statement shows."""
        kinds = list({case.answer: case for case in reversed(cases)}.values())[::-1]
        places = {len(kinds) * share // (SAMPLES + 1) for share in range(1, SAMPLES + 1)}
        return [kinds[place] for place in sorted(places)]

    def misreadings(self, cases: Sequence[Case]) -> Mapping[str, Callable[[Case], str]]:
        """Return what a program prints under each known misreading, by its description."""
        return {}

    # ---- Answers from the search

    @cached_property
    def answers(self) -> Answers[Rules, Any]:
        return self.answers_class(self.rules)

    @cached_property
    def listed(self) -> Searched:
        return self.search(self.guarded.cases())

    def answer(self, case: str, result: Any) -> str:
        """Return what a program prints for a case with this result."""
        if not self.answers.writes:
            return self.answers.written(case, result)
        given = self.answers.for_writing(result)
        return ended(self.guarded.guard.call_twice("write_answer", case, given))

    def searched_case(self, text: str, result: Any) -> Case:
        case = Case(text, self.answer(text, result), result)
        self.require_readable([case])
        return case

    @cached_property
    def listed_cases(self) -> dict[str, Case]:
        results = self.listed.results
        return {text: self.searched_case(text, result) for text, result in results.items()}

    def searched_cases(self, texts: Sequence[str]) -> list[Case]:
        return [self.searched_case(*pair) for pair in self.search(texts).results.items()]

    def require_readable(self, cases: Sequence[Case]) -> None:
        """Raise unless `read_answer` accepts our own answers to these cases, one after another."""
        if not self.answers.reads:
            return
        output = "".join(case.answer for case in cases)
        try:
            self.answers.require_right(cases, output)
        except WrongAnswer as wrong:
            source = "write_answer gives" if self.answers.writes else "a program should print"
            cause = f"is given {shown(output)}, which {source}, expected it to be accepted"
            raise self.guarded.guard.wrong(
                "read_answer", [cases[0].text], f"{cause}; but {why_wrong(wrong)}"
            ) from None

    # ---- Answers from a solver

    def as_solver(self, function: Callable[[str], object]) -> Solver:
        return Solver(function, self)

    @cached_property
    def rules_solver(self) -> Solver | None:
        """The puzzle's own `solve`, if it has one."""
        return self.as_solver(self.rules.solve) if overrides(self.rules, "solve") else None

    @cached_property
    def rules_disagreement(self) -> Disagreement | None:
        """The first listed case on which the puzzle's own `solve` is wrong, if there is one."""
        solver = self.rules_solver
        return solver.first_disagreement() if solver else None

    def require_agreement(self, consequence: str = "") -> None:
        """Raise if the puzzle's own `solve` is wrong on a listed case."""
        if self.rules_solver and (found := self.rules_disagreement):
            raise self.rules_solver.wrong(found.input, found.cause + consequence)

    def solved_cases(self, texts: Sequence[str]) -> list[Case]:
        """Answer by `solve`, which is believed only if it is right on every listed case."""
        assert self.rules_solver
        self.require_agreement(" as the rules give; so it cannot answer larger inputs")
        return [self.rules_solver.believed(text) for text in texts]

    @property
    def can_judge_by_solve(self) -> bool:
        return bool(self.rules_solver) and not (self.answers.reads and self.answers.needs_search)

    def answered(self, texts: Sequence[str]) -> list[Case]:
        """Return any cases with their answers, ready to judge a program on."""
        listed = self.listed_cases
        new = [text for text in dict.fromkeys(texts) if text not in listed]
        answer = self.solved_cases if self.can_judge_by_solve else self.searched_cases
        by_text = {case.text: case for case in answer(new)} if new else {}
        return [listed.get(text) or by_text[text] for text in texts]

    # ---- verify and certify

    def claims(self) -> Sequence[Claim]:
        has_solver = self.given_solver or self.rules_solver
        return [self.results_claim(), *([self._solver_claim()] if has_solver else [])]

    @rare_collections()
    def check_results(self, run: Run) -> None:
        """Search the listed cases, and try the methods that spell their inputs and answers."""
        results, states, moves = self.listed
        rules, answers = self.guarded, self.answers
        if rules.splits or rules.joins or rules.validates:
            CaseSuite(self).listed_parts  # noqa: B018, since to make them tries each method
        elif answers.writes or answers.reads:
            self.listed_cases  # noqa: B018
        if overrides(self.rules, "large_inputs") and (rules.validates or answers.reads):
            for text in self.large_inputs(0):
                rules.require_legal(text, "large_inputs")
        run.weaken_if(rules.guard.conclude())  # which also sees what those methods have changed
        run.facts |= {"cases": len(results), "states": states, "moves": moves}
        run.notes += self.unused_members()

    def _solver_claim(self) -> Claim:
        from ..claims import Claim

        noun = self.guarded.noun
        return Claim(
            f"{self.name}.solver",
            "bounded",
            f"The solver gives {self.what_is_given} every listed {noun}.",
            method=f"It answers each {noun} in turn, and may not call the rules.",
            trusts=TRUSTS,
            covers="solve",
            cases=f"every listed {noun}, and no other",
            check=self._check_solver,
            cost=1,
        )

    @property
    def what_is_given(self) -> str:
        """The words between "gives" and the cases, in a sentence about a right program."""
        is_spelled = self.answers.writes or self.answers.reads
        return "a right answer to" if is_spelled else f"the {self.value_name} of"

    def _check_solver(self, run: Run) -> None:
        from ..claims import Refuted

        given = self.given_solver
        if found := given.first_failure() if given else self.rules_disagreement:
            parts = found._asdict()
            if not found.reason:
                del parts["reason"]
            raise Refuted(**parts)
        run.facts |= {"inputs": len(self.guarded.listed), "cases": len(self.listed.results)}
        run.weaken_if(self.doubt())

    def doubt(self) -> str:
        return self.guarded.guard.doubt

    def with_solver(self, solver: object) -> Self:
        puzzle = copy(self)
        puzzle.given_solver = puzzle.as_solver(solver_in(solver, self.rules))
        return puzzle

    def certificates(self) -> dict[str, Certificate]:
        """Nothing is certified if the solver from `--solver` is wrong on a listed case."""
        from ..checker.values import Invalid

        if self.given_solver and (found := self.given_solver.first_failure()):
            why = found.reason or found.got
            raise Invalid(f"the solver is wrong on the input {quoted(found.input)}: {why}")
        made = self.certificate()
        return {f"{self.name}-{made['kind']}": made}

    # ---- solve and explain

    def solve(self, arguments: Arguments) -> Iterator[str]:
        path = arguments.file
        _, cases = legal_input(self.guarded, path, whole_text(path))
        if self.rules_solver:
            answers = (try_reading(self.rules_solver.printed, path, case) for case in cases)
        else:
            for case in cases:
                try_reading(self.guarded.start, path, case)
            results = self.search(cases).results
            answers = (self.answer(case, results[case]) for case in cases)
        return (answer.removesuffix("\n") for answer in answers)

    def example_input(self) -> str:
        """Choose the listed input to explain, if none is given."""
        return self.guarded.inputs()[-1]

    def explain(self, text: str | None = None, full: bool = False, case: int = 1) -> Explanation:
        """Explain a case of the input with this text, or else of a listed one."""
        text = self.example_input() if text is None else text
        return self.explain_case(*_numbered(self.guarded.split(text), case), full)

    def explain_input(self, arguments: Arguments) -> Explanation:
        path, text = arguments.file or "-", named_or_piped(arguments.file)
        if text is None:
            return self.explain(None, arguments.full, arguments.case)
        case, label = _numbered(legal_input(self.guarded, path, text)[1], arguments.case)
        try_reading(self.guarded.start, path, case)
        return self.explain_case(case, label, arguments.full)

    # ---- judge and export

    def large_inputs(self, seed: int) -> list[str]:
        """Return those that are not listed too."""
        texts = self.guarded.large_inputs(Random(seed))
        if texts and not self.can_judge_by_solve:
            cause = "gave inputs, expected a solve to answer them"
            if self.answers.reads and self.answers.needs_search:
                cause = "gave inputs, expected none beside read_answer, whose check needs a search"
            raise self.guarded.guard.wrong("large_inputs", (), cause)
        return [text for text in texts if text not in self.guarded.listed]

    def suite(self, arguments: Arguments) -> Suite[Any]:
        return CaseSuite(self, arguments.seed)

    def chosen_case(self, suite: Any, arguments: Arguments) -> Any:
        path = arguments.case
        text, cases = legal_input(self.guarded, path, whole_text(path))
        read = self.rules_solver if self.can_judge_by_solve else None
        for case in cases:
            if case not in self.listed.results:
                try_reading(read or self.guarded.start, path, case)
        return Input(text, self.answered(cases))

    def problem(self, arguments: Arguments) -> Problem:
        from ..export.problem import Problem

        self.require_agreement()  # on every listed case, also one that does not become a test
        rules, answers = self.guarded, self.answers
        suite = CaseSuite(self, spelled_by_solve=bool(self.rules_solver) and not answers.reads)
        inputs = [*suite.cases(), *suite.samples()]
        if rules.validates:
            validate = partial(
                programs.validate_by_rules, rules=self.rules, lists_bare=rules.lists_bare
            )
        else:
            others = (suite.input(each) for each in inputs if each.text not in rules.listed)
            digests = [programs.digest(text.encode()) for text in others]
            validate = partial(programs.validate_as_given, rules=self.rules, others=digests)
        section = "The input is one position, in the form of the samples."
        if rules.splits:
            section = "The input holds cases, in the form of the samples. Answer each in turn."
        if not rules.validates:  # which may allow longer ones
            longest = max(len(suite.input(each)) for each in inputs)
            section += f" The input has at most {longest} characters."
        given: dict[str, Any] = {"rules": self.rules, "kind": self.answers_class}
        accepted = partial(programs.by_search, **given)
        if self.rules_solver:
            spell = self.rules_solver.spelling()
            accepted = partial(programs.by_solve, rules=self.rules, spell=spell)
        return Problem(
            suite,
            samples=suite.samples(),
            body=self.statement([case for each in inputs for case in each.cases], section),
            validate=validate,
            accepted=accepted,
            checker=partial(programs.replay, **given) if answers.reads else None,
            ignore_case=answers.ignore_case,
        )

    # ---- audit

    def check_answer_file(
        self, input_text: str, answer_text: str, arguments: Arguments
    ) -> AnswerCheck:
        from .answer_files import check_answer_file

        return check_answer_file(self, input_text, answer_text)


def _numbered(cases: Sequence[str], number: int) -> tuple[str, str]:
    """Return the case with this number, counted from 1, and a label for it."""
    if not 1 <= number <= len(cases):
        has = counted(len(cases), "case")
        raise UsageError(f"found case {number}, expected one of the input's {has}")
    return cases[number - 1], f"Case {number:,} of {len(cases):,}" if len(cases) > 1 else "Input"
