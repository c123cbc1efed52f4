"""The robot: an interactive puzzle whose starts are named after the special square."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from ....models.robot import SQUARES, Robot
from ....solvers.robot import next_command
from ...kinds.interactive.puzzle import InteractivePuzzle, StartName
from ...kinds.interactive.referee import Referee
from ...options import Arguments, Option, Usage
from ...progress import Budget
from . import suite
from .solve import USAGE, solve
from .suite import SAMPLE_COMMANDS, SAMPLE_SPECIAL, STARTS, RobotDialogue, RobotSuite, begin_run

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim
    from ...export.problem import Problem
    from ...kinds.interactive.dialogue import Dialogue
    from ...mutation import Core
    from ...pages import Explanation
    from ...puzzle import Comparison

LITERAL = Option("literal", "let `echo win` on action ten win", False)
SINGLE_FILE = "The robot's game: writes ten commands, and reads the reply to each."


def square_name(name: str) -> str:
    return name.lower().replace("center", "centre")


def _special_option(purpose: str) -> Option:
    about = f"{purpose}: {', '.join(SQUARES)}"
    return Option("special", about, choices=tuple(SQUARES), metavar="SQUARE", convert=square_name)


class RobotPuzzle(InteractivePuzzle):
    """Its claims, certificates and pages are about the shipped strategy, not one that is found."""

    usage: ClassVar[Mapping[str, Usage]] = USAGE | {
        "explain": Usage(
            "Show the verified strategy's game, with the squares that could still be special.",
            "puzzleproof explain robot --special centre --html robot.html",
            [_special_option("show only this game")],
        ),
        "judge": Usage(
            "Play a robot program in all nine placements, over pipes.",
            "puzzleproof judge robot -- puzzleproof solve robot",
            [LITERAL],
        ),
        "referee": Usage(
            "Answer ten robot commands. The exit status is 0 for a win and 1 for a loss.",
            "cut -f1 examples/robot/published-game.tsv | puzzleproof referee robot --special east",
            [_special_option("the hidden square"), LITERAL],
        ),
        "export": Usage(
            "Export the robot's problem as a package, or its player as one file.",
            "puzzleproof export robot --package 2025-09 -o robotgame",
            [LITERAL],
        ),
    }
    case_option = _special_option("play only this placement")

    def __init__(self, literal: bool = False) -> None:
        """A command with `--literal` makes a second puzzle, which has the lenient rules."""
        super().__init__("robot", Robot(literal=literal), Budget())
        self.literal = literal

    # ---- starts and games

    @cached_property
    def starts_by_name(self) -> Mapping[StartName, Any]:
        return dict(STARTS.items())

    def describe_start(self, start: StartName) -> str:
        return f"the special square {start}"

    def start_option(self, start: StartName) -> str:
        return f"--special {start}"

    def begin(self, start: StartName) -> RobotDialogue:
        return RobotDialogue(str(start), self.literal)

    def prompt(self, game: Dialogue) -> str:
        return "Type ten commands: move north|east|south|west, or echo PHRASE."

    # ---- verify, certify and check

    def claims(self) -> Sequence[Claim]:
        if self.solver:
            return [self.solver.claim(cases="all 9 placements")]
        from .claims import CLAIMS

        return CLAIMS

    def picture(self) -> str:
        from .explain import picture

        return "" if self.solver else picture()

    def cores(self) -> Sequence[Core]:
        from ...mutation import COMMAND_FILES, Core, readers

        reading_and_writing = (
            "solvers/programs/robot.py",
            "solvers/formats/robot.py",
            "solvers/formats/decoding.py:read_line",
            "verify/puzzles/robot/solve.py",
            *COMMAND_FILES,
        )
        return (
            Core("solvers/robot.py", ("robot.refusals", "robot.wins")),
            *readers(("robot.protocol",), *reading_and_writing),
        )

    def certificates(self) -> Mapping[str, Certificate]:
        from . import certificates

        if self.solver:
            return {"robot-wins": certificates.wins(self.solver.winning_trees()[0])}
        return {"robot-wins": certificates.wins(), "robot-minimal": certificates.minimal()}

    def compare_installed(self, checked: Certificate) -> Comparison:
        from .certificates import is_installed_strategy

        if checked["kind"] != "wins":
            return "unrelated"
        return "same" if is_installed_strategy(checked) else "different"

    # ---- solve, explain, judge, referee and export

    def solve(self, arguments: Arguments) -> Iterator[str]:
        return solve(arguments)

    def explain(self, special: str | None = None) -> Explanation:  # type: ignore[override]
        """Explain the game in which this square is special, or all nine."""
        from .explain import explanation

        chosen = square_name(special) if isinstance(special, str) else special
        if chosen not in (None, *STARTS):
            raise ValueError(f"found special={special!r}, expected one of {', '.join(STARTS)}")
        return explanation(list(STARTS) if chosen is None else [chosen])

    def explain_input(self, arguments: Arguments) -> Explanation:
        return self.explain(arguments.special)

    def suite(self, arguments: Arguments) -> RobotSuite:
        return RobotSuite(RobotPuzzle(arguments.literal))

    def referee(self, arguments: Arguments) -> Referee:
        return InteractivePuzzle.referee(RobotPuzzle(arguments.literal), arguments)

    def problem(self, arguments: Arguments) -> Problem:
        from ...export.problem import Problem
        from ...kinds.interactive.programs import interact, interaction
        from ...pages import render

        sample = begin_run(SAMPLE_SPECIAL, self.literal)
        misreadings = suite.centre_forgotten, suite.echoes_win
        return Problem(
            self.suite(arguments),
            name="robot",
            title="Robot and the Special Square",
            source="After Child's Game with Robot, Baekjoon Online Judge problem 31377",
            samples=[SAMPLE_SPECIAL],
            body=render(__package__, "statement.md", literal=arguments.literal),
            validate=suite.validate,
            accepted=partial(suite.play_as_contestant, strategy=next_command),
            wrong={
                strategy.__name__: partial(suite.play_as_contestant, strategy=strategy)
                for strategy in misreadings
            },
            single_file=(suite.main, SINGLE_FILE),
            interactor=partial(interact, begin_run, literal=arguments.literal),
            interaction=interaction(sample, [lambda replies: SAMPLE_COMMANDS[len(replies)]]),
        )
