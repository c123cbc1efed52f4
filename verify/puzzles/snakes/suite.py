"""The snakes suite, under one reading and one way of passing input and output."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from ....models.data import Board, Slides
from ....models.snakes import Track
from ....solvers.formats.writers import lines, map_text, play_text
from ....solvers.programs.snakes import solve
from ...judge.attempt import Attempt
from ...judge.batch import run_batch
from ...judge.process import Program
from ...judge.suite import Attempts, Suite, first_match
from ...judge.validation import input_lines, insist, pop_numbers
from .cases import (
    MAX_LINKS,
    MAX_ROUNDS,
    MAX_SCENARIOS,
    MAX_SIDE,
    Input,
    full_size_cases,
    small_cases,
)
from .matches import minimax
from .misreadings import MISREADINGS, Decider
from .reach import has_chain
from .shrinking import smaller

MODEL_WORK = 150_000


def _suits_the_model(case: Input) -> bool:
    """A state of the model has both tokens, so its work grows with the square of the board."""
    board, rounds = case.board, sum(len(each.first) + 1 for each in case.scenarios)
    return (board.cells + len(board.ladders) + len(board.snakes)) ** 2 * rounds <= MODEL_WORK


@lru_cache(maxsize=4)
def _cases(seed: int, slides: Slides) -> tuple[list[Input], list[Input]]:
    return small_cases(seed, slides), full_size_cases(seed, slides)


@lru_cache(maxsize=1024)
def _answers(case: Input, slides: Slides) -> str:
    return lines(minimax(*case, slides) if _suits_the_model(case) else solve(*case, slides))


@dataclass(frozen=True)
class SnakesSuite(Suite[Input]):
    slides: Slides = "chain"
    count_line: bool = False
    stdin: bool = False
    output_file: str | None = None
    seed: int = 0

    def cases(self) -> list[Input]:
        small, full_size = _cases(self.seed, self.slides)
        return small + full_size

    def group(self, case: Input) -> str:
        """Each group needs one more rule than the last, as a contest's subtasks do."""
        board = case.board
        if any(len(each.first) > 50 for each in case.scenarios):
            return "large"
        if has_chain(Track(board)):
            return "chains"
        if board.snakes:
            return "snakes"
        return "ladders" if board.ladders else "plain"

    def files(self, case: Input) -> dict[str, str]:
        return {
            "Map.txt": map_text(case.board),
            "Play.txt": play_text(case.scenarios, self.count_line),
        }

    def expected(self, case: Input) -> str:
        """From the model where it is fast enough, and otherwise from the verified solver."""
        return _answers(case, self.slides)

    def attempt(self, program: Program, case: Input) -> Attempt:
        given = (self.input(case), {}) if self.stdin else ("", self.files(case))
        return run_batch(program, self.expected(case), *given, self.output_file)

    def smaller(self, case: Input) -> Iterator[Input]:
        return smaller(case)

    def misreading(self, failure: Input, attempts: Attempts[Input]) -> str | None:
        def answers(solver: Callable[[Board, Slides], Decider], case: Input) -> str:
            return lines(map(solver(case.board, self.slides), case.scenarios))

        known = ((name, partial(answers, solver)) for name, solver in MISREADINGS)
        cases = [failure, *_cases(self.seed, self.slides)[0]]
        return first_match(known, cases, attempts) if _suits_the_model(failure) else None

    def other_layouts(self) -> Mapping[str, SnakesSuite]:
        count_line = f"--count-line {'no' if self.count_line else 'yes'}"
        io = f"--io {'files' if self.stdin else 'stdin'}"
        return {
            count_line: replace(self, count_line=not self.count_line),
            io: replace(self, stdin=not self.stdin),
            f"{io} {count_line}": replace(
                self, stdin=not self.stdin, count_line=not self.count_line
            ),
        }

    def guarantee(self) -> str:
        return (
            "This is testing, not proof: every one-round game on up to 4 cells with up to 2 links, "
            f"a case for each rule, and generated and full-size games with seed {self.seed}, "
            f"under --slides {self.slides}."
        )


def validate(data: bytes, count_line: bool) -> None:
    """The exported input validator."""
    rest = input_lines(data)
    rows, columns, ladders, snakes = pop_numbers(rest, 4, 0, MAX_LINKS)
    goal = rows * columns
    insist(goal > 1 and max(rows, columns) <= MAX_SIDE, f"2 cells or more, sides to {MAX_SIDE}")
    insist(ladders + snakes <= MAX_LINKS, f"at most {MAX_LINKS} links")
    for _ in range(ladders):
        foot, top = pop_numbers(rest, 2, 1, goal)
        insist(foot < top, "a ladder's foot, then its top")
    for _ in range(snakes):
        head, tail = pop_numbers(rest, 2, 1, goal - 1)
        insist(head > tail, "a snake's head, then its tail")
    scenarios = pop_numbers(rest, 1, 1, MAX_SCENARIOS)[0] if count_line else len(rest) // 3
    insist(1 <= scenarios <= MAX_SCENARIOS, f"1 to {MAX_SCENARIOS} scenarios")
    for _ in range(scenarios):
        (rounds,) = pop_numbers(rest, 1, 1, MAX_ROUNDS)
        pop_numbers(rest, rounds, 1, 6)
        pop_numbers(rest, rounds, 1, 6)
    insist(not rest, "the end of the input")
