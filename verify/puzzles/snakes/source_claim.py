"""The claim `snakes.source`: the shipped plain solver, proved from its source.

source_spec.py says what the solver is to compute, and source_proof.py holds the contracts and loop
invariants. This file runs the proof and, if that fails, looks for a game that shows a fault.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, count, islice, pairwise, product
from types import ModuleType

from ....models.data import SLIDES, Board, Link, Scenario, Slides
from ....models.snakes import Track
from ....solvers import snakes
from ....solvers.formats.snakes_map import MAX_CELLS
from ....solvers.formats.snakes_play import MAX_ROUNDS
from ...checker.turns import Fate, turns, verdict_of
from ...claims import Claim, Run, Undecided, observe
from ...smt.formulas import SmallCases, negation
from ...smt.invariants import prove, require_reachable
from ...smt.prover import Prover, with_prover
from ...smt.source import thresholds
from ...smt.subject import Subject
from .matches import draw_board, expect_verdicts, fates, reachable
from .source_proof import mover, proofs
from .source_spec import TIED_GAMES, TIED_MOVES, tie_to_the_model

# The most cells, links, totals or rounds in a case that shows premises to be consistent.
SMALL_CASE = 4


def prove_solver(solver: ModuleType, run: Run, prover: Prover) -> None:
    """Prove solvers/snakes.py, or a changed copy of it.

    A condition that fails may only lack an invariant. So this raises Refuted if a game shows a
    fault, and otherwise Undecided.
    """
    found = {}

    def prove_each(interpreted: Subject) -> None:
        for subject, conditions in proofs(interpreted):
            prove(prover, subject, conditions)
            found[subject] = conditions

    try:
        interpreted = Subject(solver.plain_mover, solver)
        interpreted.prove(partial(prove_each, interpreted))
    except Undecided as stopped:
        find_failing_game(solver, run.settings.seed)
        raise Undecided(f"{stopped}; no failing game was found") from None
    run.facts["conditions"] = {subject: len(proved) for subject, proved in found.items()}

    # The proof is not vacuous: its premises can be met, and it fails for a wrong specification.
    small = SmallCases(SMALL_CASE)
    for subject, conditions in found.items():
        require_reachable(prover, subject, conditions, small)
    wrong = mover(interpreted, "single", specified="chain")[::-1]
    failures = (small([*condition.premises, negation(condition.goal)]) for condition in wrong)
    prover.refute_some("single slides for chains", failures)


@with_prover("UFLIA")
def check_source(run: Run, prover: Prover) -> None:
    prove_solver(snakes, run, prover)
    tie_to_the_model(run)


CLAIMS = (
    Claim(
        "snakes.source",
        "proved",
        "The plain solver computes the sweep's verdict. It ends, and no index is out of range.",
        method="The source is translated into conditions, with loop invariants that are kept "
        "apart from it, and Z3 proves each. Small cases show that the premises can be met.",
        trusts=(
            f"that the specified move is the model's (checked on {TIED_MOVES:,} small cases)",
            f"that the specified verdict is the theorem's (checked on {TIED_GAMES:,} small games)",
            "induction",
            "the translator, with its account of Python's builtins",
            "Z3",
        ),
        covers="solvers.snakes",
        cases="every board, all rolls and both readings",
        check=check_source,
        cost=4,
    ),
)


# ---- The search for a failing game

SMALL_BOARDS = 150
EXTRA_NUMBERS = (2100,)  # tried too, for a limit that is computed and so is not in the source
WORK = 5 * 10**8  # the most cells times moves for one board


def find_failing_game(solver: ModuleType, seed: int) -> None:
    """Look for a game that the solver gets wrong, and raise Refuted if one is found.

    A fault that small games miss hides behind a number, so each number in the solver's source is
    tried as a cell, a count of moves, a count of rounds, a count of links and a period. The
    expected verdicts are the sweep of the model's own moves, which `snakes.theorem` shows to be the
    minimax value.
    """
    rng = random.Random(seed)
    small = [draw_board(rng.randint, 1 + number // 8, True) for number in range(SMALL_BOARDS)]
    for board in small:
        for variant in board, *_boards_that_expose_the_mover(solver, board):
            _compare_on(solver, variant, 30, rng)
    for number in (*thresholds(solver.plain_mover, MAX_CELLS - 100), *EXTRA_NUMBERS):
        for board, moves in _boards_around(number, rng.sample(small[40:], 24)):
            _compare_on(solver, board, min(moves, WORK // board.cells), rng)


def _boards_that_expose_the_mover(solver: ModuleType, board: Board) -> Iterator[Board]:
    """For each cell that the mover gets wrong, yield the board with a goal just behind it."""

    def move(slides: Slides, flags: bytes) -> object:
        return solver.plain_mover(board, slides)(flags)

    for slides in SLIDES:
        for before, after in islice(pairwise(reachable(Track(board, slides))), 8):
            flags = bytes(cell in before for cell in range(1, board.cells + 1))
            got = observe(move, slides, flags)
            marked = {*compress(count(1), got)} if isinstance(got, bytes) else after
            for foot in sorted(marked ^ after):
                goal = board.cells + 2
                yield Board(1, goal, (*board.ladders, (foot, goal)), (*board.snakes, (goal - 1, 1)))


def _boards_around(number: int, small: Sequence[Board]) -> Iterator[tuple[Board, int]]:
    """Yield boards on which this number matters, each with how many moves to look at."""
    for index, board in enumerate(small):  # a small board that a ladder from cell 1 leads up to
        below = number - 4 + index % 8
        ladders, snakes = _shifted(board.ladders, below), _shifted(board.snakes, below)
        yield Board(1, below + board.cells, ((1, below + 1), *ladders), snakes), 30
    for extra in range(3):  # a straight run
        yield Board(1, number + extra), number + 9
    yield Board(1, number + 9), number + 20
    for ring in 2, 7, number + 1:  # a ring with one way out, so that the fates have its period
        board = Board(1, ring + 2, ((ring, ring + 2),), ((ring + 1, 1),))
        yield board, min(4 * number, 6 * MAX_ROUNDS)
    for decisive, idle in ((1, 3), (4, 12)), ((4, 12), (1, 3)):  # one link among many
        for links in (decisive, *[idle] * number), (*[idle] * number, decisive):
            yield Board(1, 14, ladders=links), 8
            yield Board(1, 14, ((2, 12), (2, 11)), snakes=links), 8


def _shifted(links: Sequence[Link], by: int) -> tuple[Link, ...]:
    return tuple((a + by, b + by) for a, b in links)


def _compare_on(solver: ModuleType, board: Board, moves: int, rng: random.Random) -> None:
    """Raise Refuted if the solver is wrong on some game of up to so many moves on this board."""
    for slides in SLIDES if board.snakes else SLIDES[:1]:
        known = fates(Track(board, slides), moves)
        scenarios = list(_scenarios(known, rng))
        expected = [verdict_of(turns(scenario, known.__getitem__)) for scenario in scenarios]
        expect_verdicts(partial(_verdicts, solver), "plain", (board, scenarios, slides), expected)


def _verdicts(
    solver: ModuleType, board: Board, scenarios: Sequence[Scenario], slides: Slides
) -> list[str]:
    sweep = solver.Sweep(board.cells, solver.plain_mover(board, slides))
    return [sweep.verdict(scenario) for scenario in scenarios]


def _scenarios(fates: Sequence[Fate], rng: random.Random) -> Iterator[Scenario]:
    """Yield games that last to a chosen total, by low rolls and high, with either player ahead."""
    lasting = {0}
    for total in range(1, len(fates)):
        if fates[total] == "lasts" and any(total - roll in lasting for roll in range(1, 7)):
            lasting.add(total)
    totals = range(1, min(max(lasting) + 7, len(fates)))
    stops = [total for total in totals if fates[total] != "lasts"]
    targets = {*totals[1:6:2], *stops[:2], *stops[-2:], *totals[-2:], rng.choice(totals)}
    for target, order in product(sorted(targets), (range(6, 0, -1), range(1, 7))):
        rolls, total = [], target
        while roll := next((step for step in order if total - step in lasting), 0):
            rolls.append(roll)
            total -= roll
        if 0 < len(rolls) <= MAX_ROUNDS:
            rolls.reverse()
            behind = [*rolls[:-1], rng.randint(1, rolls[-1])]
            yield from (Scenario(behind, rolls), Scenario(rolls, behind))
