"""`DiePuzzle`: the rolling die, a machine with a fast solver and the contest's own formats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from ....models.die import DIE
from ...inputs import INPUT_FILE, open_text
from ...kinds.machine.puzzle import MachinePuzzle
from ...options import Arguments, Usage
from ...progress import Budget
from ...rules.user_code import function_in
from .solve import FORMAT, USAGE, solve

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim
    from ...export.problem import Problem
    from ...kinds.machine.proof.solver import Solver
    from ...kinds.machine.proof.task import Task
    from ...mutation import Core
    from ...pages import Explanation
    from ...puzzle import AnswerCheck, Comparison, Solved
    from .suite import DieSuite, Input

SINGLE_FILE = "The rolling die: reads data sets from standard input, and prints each total."


class DiePuzzle(MachinePuzzle):
    usage: ClassVar[Mapping[str, Usage]] = USAGE | {
        "explain": Usage(
            "Show each operation, with the face then on top and the running total.",
            "puzzleproof explain die examples/die/sample-2.txt --html die.html",
            [INPUT_FILE],
        ),
        "judge": Usage(
            "Test a die program against a complete conformance suite, and long and random inputs.",
            "puzzleproof judge die --format multi -- ./a.out",
            [FORMAT],
        ),
        "export": Usage(
            "Export the die's problem as a package, or its solver as one file.",
            "puzzleproof export die --package domjudge -o rollingdie.zip",
            [FORMAT],
        ),
    }

    def __init__(self) -> None:
        super().__init__("die", DIE, Budget())
        self.own_solver: Solver | None = None  # a user's `total`, or their whole program
        self.format: str | None = None  # that a user's whole program reads, if they named one

    def words(self) -> list[str]:
        return [self.name, *(["--format", self.format] if self.format else [])]

    def task(self, arguments: Arguments) -> Task:
        from .own_solver import die_task

        return die_task(arguments.format == "multi")

    # ---- verify

    def claims(self) -> Sequence[Claim]:
        if self.own_solver:
            return [self.own_solver.claim(self.name)]
        from . import claims, command

        return *claims.CLAIMS, *command.CLAIMS, claims.SAMPLES_CLAIM

    def with_solver(self, solver: object) -> DiePuzzle:
        from .own_solver import Total

        puzzle = copy(self)
        puzzle.own_solver = Total(function_in(solver, "total", "operations"), solver)
        return puzzle

    def with_program(self, path: str, arguments: Arguments) -> DiePuzzle | None:
        from ...kinds.machine.proof.whole_program import Outline

        file = Outline(path)
        is_said_to_be_one = arguments.format is not None and file.reads_input()
        if not is_said_to_be_one and (file.defines_function("total") or not file.reads_or_prints()):
            return None
        from ...kinds.machine.proof.whole_program import WholeProgram

        puzzle = copy(self)
        puzzle.own_solver = WholeProgram(self.task(arguments), path, file.source)
        puzzle.format = arguments.format
        return puzzle

    def picture(self) -> str:
        from .explain import cayley_picture

        return "" if self.own_solver else cayley_picture()

    def cores(self) -> Sequence[Core]:
        from ...mutation import COMMAND_FILES, TEXT_FILES, Core, readers

        from_text = "die.paths", "die.command"
        return (
            Core("solvers/die.py", ("die.solver", "die.induction", "die.command")),
            Core("solvers/die_table.py", ("die.table", *from_text)),
            Core("solvers/programs/die.py:totals", from_text),
            Core("solvers/formats/die.py:_plain_lines", from_text),
            *readers(from_text, "solvers/formats/die.py", *TEXT_FILES),
            *readers(("die.command",), "verify/puzzles/die/solve.py", *COMMAND_FILES),
        )

    # ---- certify and check

    def certificates(self) -> Mapping[str, Certificate]:
        if self.own_solver:
            from .own_solver import certificate_for

            return {"die-solver": certificate_for(self.own_solver)}
        from .certificates import group_certificate, solver_certificate

        return {"die-group": group_certificate(), "die-solver": solver_certificate()}

    def certificate_files(self, arguments: Arguments) -> list[str]:
        return [r"die-(group|solver)\.json"]

    def certify_input(self, files: Sequence[str], arguments: Arguments) -> Certificate:
        from .certificates import answers_certificate, read_to_certify

        return answers_certificate(read_to_certify(files))

    def input_mismatch(
        self, checked: Certificate, files: Sequence[str], arguments: Arguments
    ) -> str | None:
        from .certificates import holds_data_sets

        return None if holds_data_sets(files, checked["statement"]["data_sets"]) else "operations"

    def compare_installed(self, checked: Certificate) -> Comparison:
        from .certificates import solver_certificate

        if checked["kind"] != "solver":
            return "unrelated"
        return "same" if solver_certificate()["evidence"] == checked["evidence"] else "different"

    def solved_inputs(self, checked: Certificate) -> Sequence[Solved]:
        from .certificates import inputs_solved_by

        return inputs_solved_by(checked)

    # ---- solve, explain, judge and export

    def solve(self, arguments: Arguments) -> Iterator[str]:
        return solve(arguments)

    def explain(  # type: ignore[override]
        self, operations: Iterable[str], full: bool = False
    ) -> Explanation:
        """Show one data set, such as `["North", "East"]`, operation by operation."""
        from .explain import explain_operations

        return explain_operations(operations, full)

    def explain_input(self, arguments: Arguments) -> Explanation:
        from .explain import explain_file

        with_page = arguments.html is not None
        return explain_file(open_text(arguments.file), arguments.full, with_page)

    def suite(self, arguments: Arguments) -> DieSuite:
        from .suite import DieSuite

        return DieSuite(arguments.format == "multi", arguments.seed)

    def chosen_case(self, suite: DieSuite, arguments: Arguments) -> Input:
        return suite.read_case(open_text(arguments.case))

    def problem(self, arguments: Arguments) -> Problem:
        from ...export.problem import Problem
        from ...pages import render
        from . import suite

        multi = arguments.format == "multi"
        limits = {"sets": suite.MAX_DATA_SETS, "operations": suite.MAX_OPERATIONS}
        return Problem(
            suite.DieSuite(multi),
            name="die",
            title="Rolling Die",
            source="After Japanese Olympiad in Informatics 2006, qualifier, problem 3",
            samples=[(operations,) for operations, _ in suite.SAMPLES],
            body=render(__package__, "statement.md", multi=multi, **limits),
            validate=partial(suite.validate, multi=multi),
            accepted=suite.answer,
            wrong={
                misreading.__name__: partial(suite.answer, solve=misreading)
                for misreading in (suite.right_and_left_swapped, suite.first_one_left_out)
            },
            single_file=(suite.main, SINGLE_FILE),
        )

    # ---- audit

    def check_answer_file(
        self, input_text: str, answer_text: str, arguments: Arguments
    ) -> AnswerCheck:
        from ....solvers.formats.die import read_data_sets
        from ....solvers.formats.text import Text
        from ....solvers.formats.writers import die_text
        from ...audit import TEST_INPUT, compare_answers

        read = read_data_sets(Text.of(input_text, TEST_INPUT))
        data_sets = [list(data_set.operations()) for data_set in read]
        right = ((partial(die_text, [words]), f"{DIE.total(words)}\n") for words in data_sets)
        return compare_answers(right, answer_text, "confirmed")

    def package_layout(self, input_text: str | None) -> Mapping[str, object]:
        return {"format": "multi"} if input_text and input_text.split()[1:][-1:] == ["0"] else {}
