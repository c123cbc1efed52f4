"""`Puzzle`, the one class that every command and the public API talk to.

Each kind subclasses it in `kinds/KIND/puzzle.py`, and each built-in puzzle subclasses its kind's
class in `puzzles/NAME/puzzle.py`. Making a puzzle needs only the standard library, and works
nothing out: a search runs when a method first needs it, and its result is then kept.
"""

from __future__ import annotations

import dataclasses
import inspect
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from ..errors import UsageError, printable
from ..models.kinds import LATER_MEMBERS, CaseRules, Game, Interactive, Machine, Solitaire, offers
from .options import Arguments, Option, Usage
from .progress import Budget, warn

if TYPE_CHECKING:
    from .certificates import Certificate
    from .claims import Claim
    from .export.problem import Problem
    from .judge.judging import ProgramProver
    from .judge.suite import Suite
    from .kinds.interactive.referee import Referee
    from .mutation import Core
    from .pages import Explanation
    from .rules.other_runs import Loading
    from .rules.purity import Purity

Rules = Machine[Any] | Interactive[Any] | Game[Any] | Solitaire[Any]
RulesOfKind = TypeVar("RulesOfKind", bound=Rules | CaseRules[Any])

# How the installed solver compares with a certificate. "unrelated" is for one about no solver.
Comparison = Literal["same", "different", "unrelated"]

EXPORT = Usage(
    "Export the puzzle as a problem package, or its solution as one file.",
    "{command} --package 2025-09 -o problem",
)


class Origin(NamedTuple):
    """The puzzle file that some rules were loaded from, with the texts of its `--set` options."""

    path: str
    settings: Mapping[str, str]


def kind_of(rules: object) -> type:
    kinds = Machine, Interactive, Game, Solitaire
    return next(base for base in type(rules).__mro__ if base in kinds)


class Story(NamedTuple):
    """What a user's class says of its rules, for a page or a statement."""

    text: str  # its docstring
    fields: Mapping[str, str]  # their values, but for those with `repr=False`


class Solved(NamedTuple):
    """What `solve` must print, one answer a line, for input files with these texts."""

    texts: Sequence[str]
    options: Mapping[str, object]
    answers: Sequence[str]


class AnswerCheck(NamedTuple):
    """How the answer file of one test compares with the rules."""

    # "confirmed" is by the rules themselves, and "agrees-with-solve" only by a fast solver.
    status: Literal["confirmed", "agrees-with-solve", "unchecked", "wrong"]
    reason: str = ""  # why it is unchecked or wrong
    case: str = ""  # if it is wrong: the case, which may be one of many in the input
    expected: str = ""  # and a right answer to that case
    refusal: str = ""  # why `validate_input` refuses the input, if it does


class Puzzle(ABC, Generic[RulesOfKind]):
    """Some rules, and everything that can be made of them."""

    # By command: solve, explain, judge, export, and referee if it has one. The methods below that
    # take `arguments` get the values of these options.
    usage: ClassVar[Mapping[str, Usage]]
    # The option with which `judge` and `grade` run one case, in place of the suite.
    case_option: ClassVar[Option] = Option(
        "case", "run only this input; - is standard input", metavar="FILE"
    )
    # The members of the rules on which the claims rest.
    rule_methods: ClassVar[Sequence[str]]
    other_methods: ClassVar[Sequence[str]] = ()  # given an input, but called by no search

    loading: Loading | None = None  # if the rules, and any solver, come from files

    def __init__(
        self, name: str, rules: RulesOfKind, budget: Budget, origin: Origin | None = None
    ) -> None:
        self.name, self.rules, self.budget, self.origin = name, rules, budget, origin

    @cached_property
    def purity(self) -> Purity:
        """The watch on what the rules remember. The registry starts it before any call."""
        return self.purity_of(self.rules)

    def purity_of(self, rules: object) -> Purity:
        from .rules.modules import file_of
        from .rules.purity import Purity

        purity = Purity(rules, self.rule_methods)
        purity.require_apart_from(self.other_methods)
        if module := file_of(rules):
            purity.require_plain_imports(module)
        return purity

    def _unused_names(self) -> list[str]:
        """Name each optional member that the rules have in a form that is not used."""
        kind = kind_of(self.rules)
        return [
            name
            for name in sorted(LATER_MEMBERS.intersection(dir(kind)))
            if inspect.getattr_static(self.rules, name) is not inspect.getattr_static(kind, name)
            and not offers(self.rules, name)
        ]

    def unused_members(self) -> list[str]:
        """Return a note for each of those."""
        return [
            f"{self.name} has its own {name}, but as a field or with other parameters than the "
            "manual gives, so it was not used."
            for name in self._unused_names()
        ]

    @property
    def rules_covered(self) -> str:
        """The words in a claim's scope for the rules, which leave those members out."""
        unused = " and ".join(self._unused_names())
        return f"the rules without their {unused}" if unused else "the rules"

    def words(self) -> list[str]:
        """Return the words that name this puzzle on a command line."""
        if not self.origin:
            return [self.name]
        path, settings = self.origin
        words = [f"./{path}" if path.startswith("-") else path]
        for name, text in settings.items():
            words += ["--set", f"{name}={text}"]
        if self.budget != Budget():
            words += ["--max-states", str(self.budget.max_states)]
        return words

    def story(self, rules: Any = None) -> Story | None:
        """Return what a user's class says of its rules. A built-in's pages tell them themselves."""
        rules = self.rules if rules is None else rules  # or another size of them
        kind = type(rules)
        if kind.__module__.startswith(Machine.__module__.rpartition(".")[0] + "."):
            return None
        text = inspect.cleandoc(kind.__doc__ or "")
        if not dataclasses.is_dataclass(rules):
            return Story(text, {})
        names = [field.name for field in dataclasses.fields(rules) if field.repr]
        is_made_up = text.startswith(f"{kind.__name__}(")  # by `dataclass`, if there is none
        values = {name: repr(getattr(rules, name)) for name in names}
        return Story("" if is_made_up else text, values)

    # ---- verify

    @abstractmethod
    def claims(self) -> Sequence[Claim]:
        """Return the claims that `verify` checks, without checking them."""

    @abstractmethod
    def with_solver(self, solver: object) -> Puzzle[RulesOfKind]:
        """Return this puzzle with claims and certificates that are about a user's solver.

        `solver` is a loaded file, a function, or an instance of the kind.
        """

    def with_program(self, path: str, arguments: Arguments) -> Puzzle[RulesOfKind] | None:
        """Do as `with_solver` does if the file is a whole program, which must not be loaded.

        Returns None for any other file. `arguments` has the options of `usage["solver"]`.
        """
        return None

    def notes(self, holding: Collection[str]) -> list[str]:
        """Return sentences for a report in which the claims with these ids were run and hold."""
        return []

    def doubt(self) -> str:
        """Say why the searches made so far only test the rules, or nothing if they prove.

        It is a sentence without its capital and full stop. The reasons are in
        `rules/merging.py` and `rules/purity.py`.
        """
        return ""

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """Surround a command's work: watch the user's code, and then warn of any doubt."""
        from .rules.user_code import watched

        with watched():
            yield
        if doubt := self.doubt():
            warn(printable(f"warning: this result is tested, not proved: {doubt}."))

    def picture(self) -> str:
        """Return HTML that draws the puzzle in the page of a report, or nothing."""
        return ""

    def cores(self) -> Sequence[Core]:
        """Return the shipped code that `solve` runs, which `verify --mutants` breaks."""
        return ()

    # ---- certify and check

    @abstractmethod
    def certificates(self) -> Mapping[str, Certificate]:
        """Make the certificates of the claims, each under its file's name without `.json`."""

    @abstractmethod
    def mismatch(self, checked: Certificate) -> str | None:
        """Name the part in which a valid format 2 certificate differs from these rules, if any."""

    def certificate_files(self, arguments: Arguments) -> list[str]:
        """Return patterns for the names of all the files that `certify` may write."""
        from .checker import TABLES

        return [rf"{re.escape(self.name)}-({'|'.join(TABLES)})\.json"]

    def wrote(self, name: str, text: str) -> bool:
        """Say whether a file with one of those names is from `certify`, and so may be replaced."""
        try:
            found = json.loads(text)
            return bool(found["kind"] != "answers" and found["provenance"]["tools"]["puzzleproof"])
        except (ValueError, LookupError, TypeError, RecursionError):
            return False

    def attachments(
        self, certificates: Mapping[str, Certificate], arguments: Arguments
    ) -> Mapping[str, str]:
        """Return the texts of further files that the options of `certify` ask for, by name."""
        return {}

    def summary_text(self, name: str) -> str:
        """Say what a numbered series of certificates, or a folder of attachments, holds.

        `name` is the series' name without its number, or the folder's name with a closing `/`.
        """
        return ""

    # ---- certify and check, for the answers to one input; only built-in puzzles have these

    def certify_input(self, files: Sequence[str], arguments: Arguments) -> Certificate:
        """Make a certificate of the answers to the input in these files."""
        name = self.origin.path if self.origin else self.name
        raise UsageError(f"the {name} puzzle has no input file, only claims to certify")

    def input_mismatch(
        self, checked: Certificate, files: Sequence[str], arguments: Arguments
    ) -> str | None:
        """Name the part in which a valid certificate of answers differs from this input, if any."""
        return "kind of certificate"

    def reading(self, checked: Certificate) -> str:
        """Name the reading of the rules that a certificate uses, as in ", with chain slides"."""
        return ""

    def compare_installed(self, checked: Certificate) -> Comparison:
        """Compare the table or tree in a valid certificate with the installed solver's."""
        return "unrelated"

    def solved_inputs(self, checked: Certificate) -> Sequence[Solved]:
        """Return inputs whose answers follow from a valid certificate, to try `solve` on."""
        return ()

    # ---- solve, explain, judge, referee and export

    @abstractmethod
    def solve(self, arguments: Arguments) -> Iterator[str]:
        """Yield the contest's output as it becomes known, in lines without the last line end."""

    @abstractmethod
    def explain(self, *given: Any, **options: Any) -> Explanation:
        """Explain an input that is given as Python values. Each kind has its own parameters."""

    @abstractmethod
    def explain_input(self, arguments: Arguments) -> Explanation:
        """Explain the input that a command line names. `arguments` also has `full` and `html`."""

    @abstractmethod
    def suite(self, arguments: Arguments) -> Suite[Any]:
        """Return the judge's cases. `arguments` also has `seed`."""

    @abstractmethod
    def chosen_case(self, suite: Any, arguments: Arguments) -> Any:
        """Return the case of this suite that `case_option` names. It is asked only if one is."""

    def case_name(self, case: Any) -> str:
        """Return the value of `case_option` that chooses this case. `-` has it piped in."""
        return "-"

    def program_prover(self, arguments: Arguments) -> ProgramProver:
        """Return what `--prove` does with an accepted program."""
        raise UsageError(f"found {self.name}, expected a Machine, built in or not, with --prove")

    def referee(self, arguments: Arguments) -> Referee:
        """Begin the judge's side of one game. `arguments` also has `adaptive`."""
        raise UsageError(f"found {self.name}, expected an interactive puzzle")

    @abstractmethod
    def problem(self, arguments: Arguments) -> Problem:
        """Describe the puzzle as a contest problem, for `export`."""

    # ---- audit

    def check_answer_file(
        self, input_text: str, answer_text: str, arguments: Arguments
    ) -> AnswerCheck:
        """Hold a test's answer to the rules. `arguments` has the options of `usage["judge"]`.

        Both texts have LF for their line ends. An input that cannot be read is "unchecked",
        and it is enough to raise an InputError for the file `audit.TEST_INPUT`.
        """
        return AnswerCheck("unchecked", "this kind of puzzle has no answer files")

    def package_layout(self, input_text: str | None) -> Mapping[str, object]:
        """Return the judge's options that suit a package with such an input, where they show."""
        return {}
