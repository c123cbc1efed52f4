"""The judge's suite for snakes: its cases, their shrinking, and how a program is run on one.

Every case is one whose answer the statement settles, so no program fails for how it treats an odd
input, such as a ladder whose top is listed first.
"""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from ....models.data import Board, Link, Scenario, Slides
from ....models.snakes import Track
from ....solvers.formats.snakes_map import read_board
from ....solvers.formats.snakes_play import CountLine, Play
from ....solvers.formats.text import Text
from ....solvers.formats.writers import lines, map_text, play_text
from ....solvers.programs.snakes import solve
from ....solvers.snakes import WINS, Sweep, plain_mover
from ...judge.process import Program
from ...judge.suite import Attempt, Attempts, Suite, first_match, run_batch, shorter
from ...puzzle import AnswerCheck
from .matches import (
    balanced_matches,
    draw_scenario,
    every_board,
    every_scenario,
    has_chain,
    high_rolls,
    long_games,
    minimax,
    prime_loops,
    scattered,
    shape,
)
from .programs import MAX_LINKS, MAX_ROUNDS, MAX_SIDE, MISREADINGS, Decider
from .timeline import survey

MAX_CHOSEN_ROUNDS = 2_000_000  # in all the scenarios of `--case` together
MODEL_WORK = 150_000  # the most work, by the estimate in `_suits_the_model`, to give the model


class Input(NamedTuple):
    """One case: the contents of a map and of a play file."""

    board: Board
    scenarios: tuple[Scenario, ...]


SAMPLE = Input(  # for the statement of an exported problem
    Board(3, 4, ladders=((2, 7), (8, 11)), snakes=((9, 4),)),
    (Scenario((5,), (2,)), Scenario((1, 2), (3, 2)), Scenario((4, 2), (1, 1))),
)


def read_case(text: Text, count_line: CountLine) -> Input:
    """Read a map and then its scenarios from one file."""
    board, scenarios, rounds = read_board(text, alone=False), [], 0
    for scenario in Play(text, count_line):
        rounds += max(1, len(scenario.first))
        if rounds > MAX_CHOSEN_ROUNDS:
            cause = f"found over {MAX_CHOSEN_ROUNDS:,} rounds in all, expected at most that many"
            raise text.error(cause)
        scenarios.append(scenario)
    return Input(board, tuple(scenarios))


def is_tidy(board: Board) -> bool:
    """Say whether a board is within the limits, with no reversed, equal-ended or repeated link."""
    return (
        board.cells > 1
        and max(board.rows, board.columns) <= MAX_SIDE
        and all(1 <= foot < top <= board.cells for foot, top in board.ladders)
        and all(1 <= tail < head < board.cells for head, tail in board.snakes)
        and all(len(set(links)) == len(links) for links in (board.ladders, board.snakes))
    )


def is_settled(case: Input) -> bool:
    """Say whether the statement allows this case, and so settles its answer."""
    rounds = [len(scenario.first) for scenario in case.scenarios]
    return is_tidy(case.board) and bool(rounds) and 1 <= min(rounds) <= max(rounds) <= MAX_ROUNDS


def complexity(case: Input) -> tuple[object, ...]:
    """Return a key that sorts by cells, then links, scenarios and rounds, and then the numbers."""
    board, rolls = case.board, [[*scenario.first, *scenario.second] for scenario in case.scenarios]
    links = board.ladders + board.snakes
    return board.cells, len(links), len(rolls), sum(map(len, rolls)), rolls, links


# ---- The cases


def rule_cases() -> list[Input]:
    """Return one small game for each rule, from rules.json."""
    listed = json.loads(Path(__file__).with_name("rules.json").read_text(encoding="utf-8"))
    cases = (
        Input(read_board(Text.of(rule["map"])), tuple(Play(Text.of(rule["play"]), "no")))
        for rule in listed
    )
    return list(filter(is_settled, cases))


def link_cases(rng: random.Random) -> Iterator[Input]:
    """Yield games that are decided by one link among many, wherever the map lists it."""
    rolls = tuple(Scenario((a,), (b,)) for a, b in ((2, 1), (1, 2), (1, 1)))
    for length in 2, 3, 5, 48, 298:  # a chain, and a ladder to the goal from its last tail
        top = 3 + 2 * length
        down = [(head, head - 2) for head in range(5, top + 1, 2)]
        for snakes in down, down[::-1], rng.sample(down, length):
            yield Input(Board(*shape(top + 1), ((1, top), (3, top + 1)), tuple(snakes)), rolls)
    ends = range(3, 19, 2)
    for good in ends[0], ends[2], ends[-1]:  # eight snakes on one head, or ladders on one foot
        yield Input(Board(4, 5, ((1, 19), (good, 20)), tuple((19, end) for end in ends)), rolls)
        yield Input(Board(4, 5, (*((1, end) for end in ends), (good, 20))), rolls)


def looping(cells: int, period: int, exit_to: int) -> Board:
    """Make a board with a loop from cell 1, so that the goal is hit once every `period` moves."""
    return Board(*shape(cells), ((period, exit_to),), ((period + 1, 1),))


def late_endings(rng: random.Random, board: Board, slides: Slides, rounds: int) -> Input:
    """Make three games that last to the final round, where First, Second or neither finishes."""
    sweep = Sweep(board.cells, plain_mover(board, slides))
    sweep.extend(6 * rounds)
    finishing = {total for total, fate in enumerate(sweep.fates) if fate == WINS}

    def row(finishes: bool) -> bytes:
        return bytes(high_rolls(rng, finishing, rounds, finishes))

    endings = (True, False), (False, True), (False, False)
    return Input(board, tuple(Scenario(*map(row, who_finishes)) for who_finishes in endings))


def small_cases(seed: int, slides: Slides) -> list[Input]:
    """Return the cases that are not of full size, simplest first."""
    every_roll = every_scenario(1)
    tiny = [
        Input(board, every_roll)
        for cells in (2, 3, 4)
        for board in every_board(cells)
        if len(board.ladders) + len(board.snakes) <= 2
    ]
    rng = random.Random(seed)
    generated = [
        Input(board, (scenario, *(draw_scenario(rng.randint, rng.randint(1, 4)) for _ in range(3))))
        for board, scenario, _ in balanced_matches(seed, 60, cells=30, rounds=4)
    ]
    late = [
        late_endings(rng, looping(period + 2, period, period + 2), slides, rounds)
        for period, rounds in ((2, 5), (3, 14), (5, 50))
    ]
    return sorted([*tiny, *rule_cases(), *link_cases(rng), *generated, *late], key=complexity)


def full_size_cases(seed: int, slides: Slides) -> list[Input]:
    """Return cases with three scenarios of the greatest length each.

    On the first five boards, no game is decided before its last round.
    """
    rng, cells = random.Random(seed), MAX_SIDE**2

    def rolls(total: int, last: int) -> bytes:
        """Make a random row of rolls with this sum and this last roll."""
        chosen = [1] * (MAX_ROUNDS - 1)
        for pip in rng.sample(range(5 * len(chosen)), total - last - len(chosen)):
            chosen[pip // 5] += 1
        return bytes([*chosen, last])

    def photo_finishes(board: Board, ends: int, safe: int) -> Input:
        """Every total up to `safe` lets a player go on, and the total `ends` does not."""
        deciding, waiting = rolls(ends, 6), rolls(safe, 1)
        games = (deciding, waiting), (waiting, deciding), (waiting, rolls(safe, 2))
        return Input(board, tuple(Scenario(*game) for game in games))

    def first_hit(board: Board) -> int:
        return survey(Track(board, slides)).first_hit or 0

    long = long_games(rng, MAX_SIDE)
    straight = Board(MAX_SIDE // 2, MAX_SIDE, ladders=((1, 3),))  # hits on its last two moves only
    tall = Board(MAX_SIDE, 61, ladders=((1, 101),))  # first hit by nothing but sixes
    random_boards = (scattered(rng, MAX_SIDE, MAX_LINKS - 300, 300) for _ in count())
    tangled = next(board for board in random_boards if is_tidy(board) and first_hit(board))
    return [
        late_endings(rng, looping(7, 5, 7), slides, MAX_ROUNDS),
        late_endings(rng, looping(cells, 5, cells - 3000), slides, MAX_ROUNDS),
        photo_finishes(long, first_hit(long), first_hit(long) - 1),
        photo_finishes(straight, straight.cells, straight.cells - 3),
        photo_finishes(tall, 6 * MAX_ROUNDS, 6 * MAX_ROUNDS - 5),
        *(
            Input(board, tuple(draw_scenario(rng.randint, MAX_ROUNDS) for _ in range(3)))
            for board in (tangled, prime_loops(rng, MAX_SIDE))
        ),
    ]


# ---- The suite


def _suits_the_model(case: Input) -> bool:
    """Say whether minimax on the model is quick enough for this case.

    A state of the model has both tokens, so its work grows with the square of the board.
    """
    board, rounds = case.board, sum(len(scenario.first) + 1 for scenario in case.scenarios)
    return (board.cells + len(board.ladders) + len(board.snakes)) ** 2 * rounds <= MODEL_WORK


@lru_cache(maxsize=4)
def _cases(seed: int, slides: Slides) -> tuple[list[Input], list[Input]]:
    return small_cases(seed, slides), full_size_cases(seed, slides)


@lru_cache(maxsize=1024)
def _answers(case: Input, slides: Slides) -> str:
    return lines(minimax(*case, slides) if _suits_the_model(case) else solve(*case, slides))


def check_answers(
    input_text: str, answer_text: str, slides: Slides, count_line: CountLine
) -> AnswerCheck:
    """Hold a test's verdicts to minimax on the model or, if that is too slow, to the solver."""
    from ...audit import TEST_INPUT, compare_answers

    def alone(scenario: Scenario) -> str:
        return map_text(case.board) + play_text([scenario], count_line == "yes")

    case = read_case(Text.of(input_text, TEST_INPUT), count_line)
    is_small = _suits_the_model(case)
    verdicts = minimax(*case, slides) if is_small else solve(*case, slides)
    right = zip((partial(alone, scenario) for scenario in case.scenarios), verdicts, strict=True)
    return compare_answers(right, answer_text, "confirmed" if is_small else "agrees-with-solve")


@dataclass(frozen=True)
class SnakesSuite(Suite[Input]):
    """The suite under one reading of the slides, and one way of passing input and output."""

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
        if any(len(scenario.first) > 50 for scenario in case.scenarios):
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
        """Answer by the model where that is fast enough, and otherwise by the verified solver."""
        return _answers(case, self.slides)

    def attempt(self, program: Program, case: Input) -> Attempt:
        given = (self.input(case), {}) if self.stdin else ("", self.files(case))
        return run_batch(program, self.expected(case), *given, self.output_file)

    def smaller(self, case: Input) -> Iterator[Input]:
        return simpler_cases(case)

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


# ---- Shrinking


def simpler_cases(case: Input) -> Iterator[Input]:
    """Yield the settled cases that are one step simpler than this one, larger steps first."""
    board, scenarios = case

    def with_one_changed(
        change: Callable[[Scenario], Iterator[Scenario]],
    ) -> Iterator[tuple[Scenario, ...]]:
        for index, scenario in enumerate(scenarios):
            for replacement in change(scenario):
                yield *scenarios[:index], replacement, *scenarios[index + 1 :]

    by_one = partial(_lower_rolls, most=1)
    candidates = chain(
        (Input(board, fewer) for fewer in shorter(scenarios)),
        (Input(board._replace(ladders=fewer), scenarios) for fewer in shorter(board.ladders)),
        (Input(board._replace(snakes=fewer), scenarios) for fewer in shorter(board.snakes)),
        (Input(board, fewer) for fewer in with_one_changed(_fewer_rounds)),
        (Input(fewer, scenarios) for fewer in _fewer_cells(board)),
        (Input(board, lower) for lower in with_one_changed(_lower_rolls)),
        # A shorter board often fails only together with a lower roll.
        (
            Input(fewer, lower)
            for fewer in _fewer_cells(board)
            for lower in with_one_changed(by_one)
        ),
    )
    limit = complexity(case)
    return (other for other in candidates if is_settled(other) and complexity(other) < limit)


def _fewer_rounds(scenario: Scenario) -> Iterator[Scenario]:
    for first, second in zip(*(shorter(tuple(row)) for row in scenario), strict=True):
        yield Scenario(first, second)


def _lower_rolls(scenario: Scenario, most: int = 5) -> Iterator[Scenario]:
    """Yield the scenario with one roll lowered, by `most` or less."""
    for player, row in scenario._asdict().items():
        for at, roll in enumerate(row):
            for lower in range(max(1, roll - most), roll):
                yield scenario._replace(**{player: (*row[:at], lower, *row[at + 1 :])})


def _fewer_cells(board: Board) -> Iterator[Board]:
    """Yield the board with a run of cells cut out: half of them, then a quarter, and so on."""
    width = board.cells // 2
    while width:
        for start in range(1, board.cells - width + 1, width):
            yield _renumbered(board, start, width)
        width //= 2


def _renumbered(board: Board, start: int, width: int) -> Board:
    """Merge the `width` cells after `start` into that cell, and keep each link once."""

    def links(listed: tuple[Link, ...]) -> tuple[Link, ...]:
        def cell(old: int) -> int:
            return old if old <= start else max(start, old - width)

        return tuple(dict.fromkeys((cell(a), cell(b)) for a, b in listed if cell(a) != cell(b)))

    return Board(*shape(board.cells - width), links(board.ladders), links(board.snakes))
