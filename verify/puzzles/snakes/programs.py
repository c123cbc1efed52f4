"""The programs that `export` writes for snakes: right solutions, wrong ones and the validator.

They are cut from this file, and run on their own under Python 3.9. A `decider` makes the `Decider`
of a board and a reading: `sweep` is the right one, and `MISREADINGS` has wrong ones.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ....models.data import OTHER_SLIDES, Board, Scenario, Slides, Verdict
from ....solvers.formats.decoding import open_file
from ....solvers.formats.snakes_map import read_board
from ....solvers.formats.snakes_play import Play
from ....solvers.formats.text import Text
from ....solvers.snakes import LOSES, WINS, Sweep, plain_mover, upward
from ...checker.turns import Fate, turns, verdict_of
from ...export.programs import print_all, standard_input
from ...judge.validation import input_lines, insist, pop_numbers

MAX_SIDE, MAX_ROUNDS = 100, 1000  # the original statement's limits
MAX_LINKS, MAX_SCENARIOS = 1000, 36  # ours, since it names none

Decider = Callable[[Scenario], Verdict]  # gives the verdicts on one board


# ---- The right solution, and the validator


def sweep(board: Board, slides: Slides) -> Decider:
    return Sweep(board.cells, plain_mover(board, slides)).verdict


def verdicts(slides: Slides, decider: Callable[..., Any]) -> Iterator[str]:
    """Solve Map.txt and Play.txt if they are here, and otherwise standard input."""
    if os.path.exists("Map.txt"):
        board = read_board(Text(open_file("Map.txt"), "Map.txt"))
        text = Text(open_file("Play.txt"), "Play.txt")
    else:
        text = Text(standard_input(), "<stdin>")
        board = read_board(text, alone=False)
    yield from map(decider(board, slides), Play(text))


def main(slides: Slides, decider: Callable[..., Any] = sweep) -> None:
    """Run the single-file solution, which reads as forgivingly as `solve` does."""
    print_all(verdicts(slides, decider))


def answer(text: str, slides: Slides, count_line: bool, decider: Callable[..., Any] = sweep) -> str:
    """Answer a valid input as a contestant's solution would, with no checks."""
    numbers = [list(map(int, line.split())) for line in text.splitlines()]
    (rows, columns, ladders, snakes), *lines = numbers
    links = tuple((start, end) for start, end in lines[: ladders + snakes])
    verdict = decider(Board(rows, columns, links[:ladders], links[ladders:]), slides)
    play = lines[len(links) + (1 if count_line else 0) :]  # three lines a scenario
    return "".join(f"{verdict(Scenario(*rolls))}\n" for rolls in zip(play[1::3], play[2::3]))


def validate(data: bytes, count_line: bool) -> None:
    """Refuse an input unless it has exactly the form and the limits that the statement gives."""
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


# ---- Wrong solutions, from common misreadings of the statement


def other_slide_reading(board: Board, slides: Slides) -> Decider:
    return sweep(board, OTHER_SLIDES[slides])


def ladders_compulsory(board: Board, slides: Slides, ahead: int = 0) -> Decider:
    """Make a token climb whenever it is `ahead` cells short of a ladder's foot.

    The token is put just below the ladder's top, and its ordinary step takes it there.
    """
    ladders = [(foot - ahead, top) for foot, top in upward(board.ladders) if foot >= ahead]
    step = plain_mover(board._replace(ladders=()), slides)

    def move(cells: bytes) -> bytes:
        lifted = bytearray(cells)
        for foot, _ in ladders:
            lifted[foot] = False
        for foot, top in ladders:
            lifted[top - 1] |= cells[foot]
        return step(bytes(lifted))

    return Sweep(board.cells, move).verdict


def _with_other_fates(
    board: Board, slides: Slides, rule: Callable[[bytearray, int], Fate]
) -> Decider:
    """Decide games by `rule`, which gives a total's fate from the true fates up to the next one."""
    right = Sweep(board.cells, plain_mover(board, slides))

    def fate(total: int) -> Fate:
        right.extend(total + 1)
        return rule(right.fates, total)

    return lambda scenario: verdict_of(turns(scenario, fate))


def overshoot_not_losing(board: Board, slides: Slides, wins: bool = False) -> Decider:
    """Let a player who overshoots the goal go on or, with `wins`, win."""

    def rule(fates: bytearray, total: int) -> Fate:
        reached = WINS in fates[: total + 1]
        return "finishes" if fates[total] == WINS or (wins and reached) else "lasts"

    return _with_other_fates(board, slides, rule)


def shortest_hit_only(board: Board, slides: Slides, loses: str = "on no cell") -> Decider:
    """Let only the shortest way to the goal finish. `loses` says which totals overshoot."""

    def rule(fates: bytearray, total: int) -> Fate:
        shortest = fates.find(WINS)
        lost = {
            "on no cell": fates[total] == LOSES,
            "on no cell but the goal": fates[total + 1] == LOSES,
            "past the shortest hit": 0 <= shortest < total,
        }
        return "finishes" if total == shortest else "overshoots" if lost[loses] else "lasts"

    return _with_other_fates(board, slides, rule)


# The judge names the first of these that a wrong program agrees with. A misreading can be
# programmed in more than one way.
MISREADINGS: tuple[tuple[str, Callable[[Board, Slides], Decider]], ...] = (
    ("the other slide reading", other_slide_reading),
    ("ladders compulsory", ladders_compulsory),
    ("ladders compulsory", partial(ladders_compulsory, ahead=1)),
    ("overshoot not losing", overshoot_not_losing),
    ("overshoot not losing", partial(overshoot_not_losing, wins=True)),
    ("shortest hit only", shortest_hit_only),
    ("shortest hit only", partial(shortest_hit_only, loses="on no cell but the goal")),
    ("shortest hit only", partial(shortest_hit_only, loses="past the shortest hit")),
)
