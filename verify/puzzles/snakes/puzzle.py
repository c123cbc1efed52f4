"""`SnakesPuzzle`: what snakes and ladders adds to a game.

A game's own methods search the states of listed inputs. Snakes has a fast solver and input files
of its own, so each method here hands its work to a file in this folder, and imports only that.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from inspect import isfunction
from typing import TYPE_CHECKING, Any

from ....errors import InputError, UsageError
from ....models.data import Board, Scenario, Slides
from ....models.snakes import Snakes
from ...inputs import open_text
from ...kinds.game.puzzle import GamePuzzle
from ...options import Arguments, Option, Usage, positive
from ...progress import Budget
from ...puzzle import AnswerCheck, Solved
from .solve import INPUT_OPTIONS, SLIDE_READING, USAGE, solve

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim
    from ...export.problem import Problem
    from ...judge.suite import Suite
    from ...mutation import Core
    from ...pages import Explanation
    from .own_solver import UserSolver

COUNT_LINE = Option(
    "count_line",
    "whether the scenarios are preceded by their number (default: no)",
    "no",
    ("yes", "no"),
)
IO = Option(
    "io",
    "Map.txt and Play.txt in a scratch folder, or both on standard input (default: files)",
    "files",
    ("files", "stdin"),
)
OUTPUT_FILE = Option(
    "output_file", "read the answers from this file, not standard output", metavar="NAME"
)
SCENARIO = Option("scenario", "show this scenario (default: 1)", 1, metavar="K", convert=positive)

SMALL_GAME_FILE = r"snakes-smt-\d+\.json"  # the certificate of one game of `snakes.smt`
DIMACS_TEXT = r"((c \d+ .*\n)+p cnf \d+ \d+\n)?((-?\d+ )*0\n)+"  # a CNF file or a DRUP proof
SUMMARY_TEXTS = {
    "snakes-smt-": "is about one small game: best play gives the stated answer.",
    "dimacs/": "holds each obligation of the theorem for an outside DRUP checker.",
}

SINGLE_FILE = "Snakes and ladders: reads Map.txt and Play.txt if they are here, or standard input."
PACKAGE_NOTE = (
    "the package gives its input on standard input, but `judge snakes` gives Map.txt and Play.txt "
    "unless told --io stdin, so a program can pass one and fail the other"
)


class SnakesPuzzle(GamePuzzle):
    usage = USAGE | {
        "explain": Usage(
            "Show why a scenario has its verdict, and a best line of play for each player.",
            "{command} examples/snakes/Map.txt examples/snakes/Play.txt --scenario 4",
            (*INPUT_OPTIONS, SCENARIO),
        ),
        "judge": Usage(
            "Test a snakes program on each rule, on generated games and on full-size boards.",
            "{command} --io stdin --count-line yes solution.cpp",
            (SLIDE_READING, COUNT_LINE, IO, OUTPUT_FILE),
        ),
        "export": Usage(
            "Export the snakes problem as a package, or its solver as one file.",
            "{command} --slides single -o snakes",
            (SLIDE_READING, COUNT_LINE),
        ),
    }
    case_option = Option(
        "case", "run only this map and its scenarios; - is standard input", metavar="FILE"
    )

    def __init__(self) -> None:
        super().__init__("snakes", Snakes(), Budget())
        self.user_solver: UserSolver | None = None  # the function that `--solver` names

    # ---- verify

    def claims(self) -> Sequence[Claim]:
        if self.user_solver:
            from .own_solver import claim_about

            return [claim_about(self.user_solver)]
        from . import algorithm_claims, command_claim, paths_claim, solver_claims, source_claim

        modules = algorithm_claims, source_claim, solver_claims, paths_claim, command_claim
        return [claim for module in modules for claim in module.CLAIMS]

    def with_solver(self, solver: object) -> SnakesPuzzle:
        from ...rules.user_code import function_in

        puzzle = SnakesPuzzle()
        puzzle.user_solver = function_in(solver, "verdict", "board, scenario")
        return puzzle

    def notes(self, holding: Collection[str]) -> list[str]:
        resting_on = {
            ("snakes.theorem", "snakes.source"): "With the theorem, snakes.source proves the plain "
            "engine from the parsed board to the verdict.",
            ("snakes.sweep", "snakes.paths"): "The numpy engine and the readers are bounded and "
            "tested, not proved. Each answer can be certified.",
        }
        return [note for claims, note in resting_on.items() if set(claims) <= set(holding)]

    def cores(self) -> Sequence[Core]:
        from ...mutation import COMMAND_FILES, TEXT_FILES, Core, readers

        # The claims that cover each piece, in the order that kills a mutant soonest.
        paths, sweep, command = "snakes.paths", "snakes.sweep", "snakes.command"
        from_text = paths, command
        return (
            Core("solvers/snakes.py", (paths, "snakes.source", sweep, command, "snakes.solver")),
            Core("solvers/snakes_numpy.py", (paths, sweep, command, "snakes.solver")),
            Core("solvers/programs/snakes.py:mover", (paths, command, sweep)),
            Core("solvers/programs/snakes.py:verdicts", from_text),
            Core("solvers/formats/snakes_numpy.py", from_text),
            Core("solvers/formats/snakes_map.py:_plain_links", from_text),
            *readers(from_text, "solvers/formats/snakes_map.py", "solvers/formats/snakes_play.py"),
            *readers(from_text, *TEXT_FILES),
            *readers((command,), "verify/puzzles/snakes/solve.py", *COMMAND_FILES),
        )

    # ---- certify and check

    def certificates(self) -> dict[str, Certificate]:
        from ...rules.user_code import mistake
        from .certificates import claim_certificates

        if self.user_solver:
            raise mistake(
                self.user_solver,
                "there is nothing to certify of a snakes solver, which is no finite table: "
                "`verify snakes --solver` checks it, and `certify snakes MAP PLAY` certifies "
                "answers",
            )
        return claim_certificates()

    def certificate_files(self, arguments: Arguments) -> list[str]:
        from ...checker.theorem import obligations

        patterns = [r"snakes-theorem\.json", SMALL_GAME_FILE]
        if arguments.dimacs:
            patterns.append(rf"dimacs/({'|'.join(obligations())})\.(cnf|drup)")
        return patterns

    def wrote(self, name: str, text: str) -> bool:
        from .certificates import is_our_certificate

        if name.startswith("dimacs/"):
            return bool(re.fullmatch(DIMACS_TEXT, text))
        if re.fullmatch(SMALL_GAME_FILE, name):  # of answers, which elsewhere are a user's own
            return is_our_certificate(text)
        return super().wrote(name, text)

    def attachments(
        self, certificates: Mapping[str, Certificate], arguments: Arguments
    ) -> Mapping[str, str]:
        from .certificates import dimacs_files

        return dimacs_files(certificates["snakes-theorem"]) if arguments.dimacs else {}

    def summary_text(self, name: str) -> str:
        return SUMMARY_TEXTS.get(name, "")

    def certify_input(self, files: Sequence[str], arguments: Arguments) -> Certificate:
        from .certificates import certify_files

        return certify_files(files, arguments)

    def input_mismatch(
        self, checked: Certificate, files: Sequence[str], arguments: Arguments
    ) -> str | None:
        from .certificates import files_mismatch

        return files_mismatch(checked["statement"], files, arguments)

    def reading(self, checked: Certificate) -> str:
        return f", with {checked['statement']['reading']['slides']} slides"

    def solved_inputs(self, checked: Certificate) -> Sequence[Solved]:
        from .certificates import solved_input

        return [solved_input(checked["statement"])] if checked["kind"] == "answers" else []

    # ---- solve, explain, judge and export

    def solve(self, arguments: Arguments) -> Iterator[str]:
        return solve(arguments)

    def explain(  # type: ignore[override]
        self, board: Board, scenario: Scenario, slides: Slides = "chain", *, full: bool = False
    ) -> Explanation:
        from .explain import explain_values

        return explain_values(board, scenario, slides, full)

    def explain_input(self, arguments: Arguments) -> Explanation:
        from .explain import explain_files

        return explain_files(arguments)

    def suite(self, arguments: Arguments) -> Suite[Any]:
        from .suite import SnakesSuite

        name = arguments.output_file
        if name is not None and (name != os.path.basename(name) or name in ("", ".", "..")):
            raise UsageError("--output-file takes a file's name, without a folder")
        return SnakesSuite(
            arguments.slides,
            count_line=arguments.count_line == "yes",
            stdin=arguments.io == "stdin",
            output_file=name,
            seed=arguments.seed,
        )

    def chosen_case(self, suite: Any, arguments: Arguments) -> Any:
        from .suite import read_case

        return read_case(open_text(arguments.case), arguments.count_line)

    def problem(self, arguments: Arguments) -> Problem:
        from ...export.problem import Problem
        from ...pages import render
        from . import programs
        from .suite import SAMPLE, SnakesSuite

        suite = SnakesSuite(arguments.slides, arguments.count_line == "yes", stdin=True)
        answer = partial(programs.answer, slides=suite.slides, count_line=suite.count_line)
        return Problem(
            suite,
            name="snakes",
            title="Snakes and Ladders for Two",
            source="After a problem of the Iranian National Olympiad in Informatics",
            samples=[SAMPLE],
            body=render(__package__, "statement.md", suite=suite, limits=programs),
            validate=partial(programs.validate, count_line=suite.count_line),
            accepted=answer,
            wrong={
                decider.__name__: partial(answer, decider=decider)
                for _, decider in programs.MISREADINGS
                if isfunction(decider)  # the others are variants of these
            },
            single_file=(partial(programs.main, slides=suite.slides), SINGLE_FILE),
            notes=[PACKAGE_NOTE],
        )

    # ---- audit

    def check_answer_file(
        self, input_text: str, answer_text: str, arguments: Arguments
    ) -> AnswerCheck:
        from .suite import check_answers

        return check_answers(input_text, answer_text, arguments.slides, arguments.count_line)

    def package_layout(self, input_text: str | None) -> Mapping[str, object]:
        """A package gives its input on standard input, with or without the scenarios' number."""
        from ....solvers.formats.snakes_map import read_board
        from ....solvers.formats.snakes_play import Play
        from ....solvers.formats.text import Text

        try:
            text = Text.of(input_text or "")
            read_board(text, alone=False)
            return {"io": "stdin", "count_line": "no" if Play(text).count is None else "yes"}
        except InputError:
            return {"io": "stdin"}
