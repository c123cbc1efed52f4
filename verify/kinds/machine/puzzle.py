"""`MachinePuzzle`: everything that the commands can make of a `Machine`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from random import Random
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from ....errors import Undecided
from ....models.kinds import Machine, overrides
from ...inputs import INPUT_FILE, name_of
from ...options import Arguments, Usage
from ...progress import Budget
from ...puzzle import EXPORT, AnswerCheck, Puzzle
from ...rules.modules import file_of
from ...rules.user_code import mistake, shown
from ...rules.whole_input import named_or_piped, whole_text
from .labels import Labeller, as_printed, labeller_for
from .least import Least, doubt_about_count, minimise
from .proof.task import Task
from .search import Table, explore
from .texts import Word, answer_in_pieces, operations_in, operations_of

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim
    from ...export.problem import Problem
    from ...judge.judging import ProgramProver
    from ...judge.suite import Suite
    from ...pages import Explanation
    from .proof.whole_program import Outline, WholeProgram
    from .twin import Pairing

MAX_PICTURED = 20_000  # states, beyond which a report has no picture
SAMPLE_LENGTHS = 3, 6

RUN_FILE = INPUT_FILE._replace(
    help="default: what is piped in, or else a shortest run to the farthest state",
    default=None,
    metavar="INPUT",
)


class MachinePuzzle(Puzzle[Machine[Any]]):
    """A machine's reachable states, its least equivalent machine, and what follows from them."""

    usage: ClassVar[Mapping[str, Usage]] = {
        "solve": Usage("Print the answer for one input.", "{command} input.txt", [INPUT_FILE]),
        "explain": Usage(
            "Show the state graph, and a run through it.",
            "{command} input.txt --html run.html",
            [RUN_FILE],
        ),
        "judge": Usage(
            "Test a program against the machine's conformance suite, and long random inputs.",
            "{command} solution.cpp",
        ),
        "export": EXPORT,
    }
    rule_methods = ("start", "operations", "step", "output")
    other_methods = ("read", "write", "answer")

    pairing: Pairing | None = None  # of the rules with a user's second machine, from `with_solver`
    program: Outline | None = None  # a user's whole program, from `with_program`
    doubt_about_count = ""  # of the reachable states, once `least` has been worked out
    _doubt = ""  # the first that a search had
    _gave_up: str | None = None  # why the search stopped, so that it is not run again

    @cached_property
    def labeller(self) -> Labeller:
        """The function that labels the rules' outputs."""
        return labeller_for(self.rules)

    def table_of(self, operations: Word = (), twin: Pairing | None = None) -> Table:
        """Search the rules, or else a second machine, with these operations or else their own."""
        machine, purity = (twin.twin, twin.purity) if twin else (self.rules, self.purity)
        own = {name: name for name in operations_of(machine)}  # which may be of its own enum
        operations = tuple(map(own.__getitem__, operations))
        table = explore(machine, self.budget, operations, (twin or self).labeller, purity)
        self._doubt = self._doubt or table.doubt
        return table

    @cached_property
    def table(self) -> Table:
        """The reachable states. Raises Undecided if there are more than the budget allows."""
        if self._gave_up is None:
            try:
                return self.table_of()
            except Undecided as reason:
                self._gave_up = str(reason)
        raise Undecided(self._gave_up)

    @cached_property
    def least(self) -> Least:
        """The equivalent machine with the fewest states."""
        least = minimise(self.table)
        self.doubt_about_count = doubt_about_count(self.table, least)
        return least

    @property
    def max_operations(self) -> int:
        """The most operations in one of the judge's inputs."""
        most = self.rules.max_operations
        if type(most) is not int or not 1 <= most <= 1_000_000:
            cause = f"found max_operations = {shown(most)}, expected a whole number"
            raise mistake(type(self.rules), f"{cause} from 1 to 1,000,000")
        return most

    # ---- verify, certify and check

    def claims(self) -> Sequence[Claim]:
        from .claims import claims_for

        return claims_for(self)

    def doubt(self) -> str:
        return self._doubt or self.doubt_about_count

    def with_solver(self, solver: object) -> MachinePuzzle:
        from .twin import Pairing, twin_in

        settings = self.origin.settings if self.origin else {}
        paired = copy(self)
        twin, unused_settings = twin_in(solver, settings)
        purity = self.purity_of(twin)
        if isinstance(solver, ModuleType):
            purity.require_steady_loading(solver, file_of(self.rules))
        paired.pairing = Pairing(paired, twin, purity, unused_settings)
        return paired

    def with_program(self, path: str, arguments: Arguments) -> MachinePuzzle | None:
        from .proof.whole_program import Outline

        file = Outline(path)
        if file.may_define_rules() or not file.reads_or_prints():
            return None
        self._require_default_texts()
        puzzle = copy(self)
        puzzle.program = file
        return puzzle

    def _require_default_texts(self) -> None:
        for name in "write", "answer":
            if overrides(self.rules, name):
                cause = "expected the default one, the only one for which a whole program is proved"
                raise mistake(getattr(self.rules, name), f"found the rules' own {name}, {cause}")
        for name in operations_of(self.rules):
            if as_printed(name) != str.__str__(name):
                found = f"found the operation {shown(name)}, which is written {as_printed(name)}"
                raise mistake(self.rules.operations, f"{found}, expected its own text")

    def task(self, arguments: Arguments) -> Task:
        """Say what a whole program must do. `arguments` has the options about its input."""
        self._require_default_texts()
        least = self.least.table
        return Task.of(least, list(map(shown, least.states)))._replace(doubt=self.doubt())

    def whole_program(self) -> WholeProgram:
        """Return the program from `with_program` as a solver. This searches the rules."""
        from .proof.whole_program import WholeProgram

        assert self.program
        return WholeProgram(self.task(Arguments()), self.program.path, self.program.source)

    def picture(self) -> str:
        """List the states, unless it is large or the report is about a user's solver.

        The claims ran in another process, so the search has to be repeated here.
        """
        from .explain import states_picture

        if self.pairing or self.program:
            return ""
        budget = Budget(min(MAX_PICTURED, self.budget.max_states))
        try:
            return states_picture(explore(self.rules, budget), self.rules)
        except Undecided:
            return ""

    def certificates(self) -> Mapping[str, Certificate]:
        from .certificates import certificates_for

        return certificates_for(self)

    def mismatch(self, checked: Certificate) -> str | None:
        from .certificates import differing_part

        return differing_part(self, checked)

    # ---- solve, explain, judge and export

    def solve(self, arguments: Arguments) -> Iterator[str]:
        for piece in answer_in_pieces(self.rules, self._read(arguments.file)):
            yield piece.removesuffix("\n")

    def explain(self, operations: Iterable[str] | None = None, full: bool = False) -> Explanation:
        """Show the state graph and one run: by default, a shortest one to the farthest state.

        `operations` is a list of names, or the text of an input.
        """
        from .explain import explain_run

        if isinstance(operations, str):
            operations = operations_in(self.rules, operations, "<text>")
        return explain_run(self, operations, full)

    def explain_input(self, arguments: Arguments) -> Explanation:
        text, file = named_or_piped(arguments.file), name_of(arguments.file or "-")
        operations = None if text is None else operations_in(self.rules, text, file)
        return self.explain(operations, full=arguments.full)

    def suite(self, arguments: Arguments) -> Suite[Any]:
        from .suite import MachineSuite

        return MachineSuite(self, arguments.seed)

    def chosen_case(self, suite: Any, arguments: Arguments) -> Any:
        return tuple(self._read(arguments.case))

    def program_prover(self, arguments: Arguments) -> ProgramProver:
        from .proof.for_judge import prove

        return partial(prove, self.task(arguments), arguments.seed)

    def problem(self, arguments: Arguments) -> Problem:
        from ...export.problem import Problem
        from ...export.statement import some
        from ...pages import render
        from . import programs
        from .suite import MachineSuite

        rules, most = self.rules, self.max_operations
        operations, rng = operations_of(rules), Random(0)
        body = render(
            __package__,
            "statement.md",
            operations=operations,
            most=most,
            some=some,
            own_input=overrides(rules, "write"),
            own_answer=overrides(rules, "answer"),
        )
        return Problem(
            MachineSuite(self),
            samples=[tuple(rng.choices(operations, k=min(size, most))) for size in SAMPLE_LENGTHS],
            body=body,
            validate=partial(programs.validate, rules=rules),
            accepted=partial(programs.answer, rules=rules),
        )

    # ---- audit

    def check_answer_file(
        self, input_text: str, answer_text: str, arguments: Arguments
    ) -> AnswerCheck:
        from ...audit import TEST_INPUT, compare_answers

        operations = operations_in(self.rules, input_text, TEST_INPUT)
        right = "".join(answer_in_pieces(self.rules, operations))
        return compare_answers([(lambda: input_text, right)], answer_text, "confirmed")

    def _read(self, path: str) -> list[str]:
        """Return the operations in an input file."""
        return operations_in(self.rules, whole_text(path), name_of(path))
