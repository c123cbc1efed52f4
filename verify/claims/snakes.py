"""The claims about snakes and ladders. The algorithm is proved; the shipped solver is not."""

from __future__ import annotations

from ..claim import Claim
from . import snakes_algorithm as algorithm
from . import snakes_paths as paths
from . import snakes_solver as solver
from . import snakes_sweep as sweep

ALGORITHM = "the algorithm, not the shipped code"
SOLVER = "solvers.snakes and snakes_numpy"


def _games(number: int, size: tuple[int, int]) -> str:
    return f"{number:,} games of up to {size[0]} cells and {size[1]} rounds, seed {{seed}}"


def _boards(sizes: list[tuple[int, int]]) -> str:
    bounds = (f"up to {cells} cells with b ≤ {rounds}" for cells, rounds in sizes)
    return f"every board, roll and reading, for {' and '.join(bounds)}"


SMALL = (
    f"{sweep.SMALL_BOARDS} small boards for {sweep.SMALL_MOVES} moves, "
    f"10 of them for {sweep.FULL_MOVES:,}, 1 crowded board"
)

CLAIMS = (
    Claim(
        "snakes.theorem",
        "proved",
        "On every board, for all rolls and any move relation, the minimax value is the sweep's "
        "verdict.",
        method="Z3 proves base, step, change of player and start, with cells an uninterpreted "
        "sort. The recurrences are also evaluated against the model and the solver on real games.",
        trusts=("induction", "that the recurrences state the rules (tested)", "Z3"),
        covers=ALGORITHM,
        cases="every board and every number of rounds",
        check=algorithm.check_theorem,
        cost=1.5,
    ),
    Claim(
        "snakes.symbolic",
        "bounded",
        "With the board and the rolls unknown, the game and the sweep give the same verdict.",
        method="Z3 compares the two as circuits, with no induction.",
        trusts=("the encoding", "Z3"),
        covers=ALGORITHM,
        cases=_boards(algorithm.SYMBOLIC_SIZES[False]),
        deep_cases=_boards(algorithm.SYMBOLIC_SIZES[True]),
        check=algorithm.check_symbolic,
        cost=3,
    ),
    Claim(
        "snakes.smt",
        "tested",
        "The model's minimax equals the value of the game as a quantified formula.",
        method="Z3 decides each game with the players' choices as alternating quantifiers.",
        trusts=("Z3",),
        covers="the model",
        cases=_games(algorithm.SMT_GAMES, algorithm.SMT_SIZE[False]),
        deep_cases=_games(algorithm.SMT_GAMES, algorithm.SMT_SIZE[True]),
        check=algorithm.check_smt,
        cost=2,
    ),
    Claim(
        "snakes.solver",
        "bounded",
        "The solver's verdict is the model's minimax value on every small game.",
        method="Every board, all rolls and both readings go through both paths.",
        trusts=("the snakes model",),
        covers=SOLVER,
        cases=f"all {solver.EVERY_GAME[False]:,} games of up to 3 cells with b ≤ 2, "
        "or 4 cells with b ≤ 1",
        deep_cases=f"all {solver.EVERY_GAME[True]:,} games of up to 4 cells with b ≤ 2",
        check=solver.check_every_game,
        cost=6,
    ),
    Claim(
        "snakes.solver-random",
        "tested",
        "The solver's verdict is the model's minimax value on larger games.",
        method="Hypothesis draws games until each ending has its share, and shrinks a failure.",
        trusts=("the snakes model",),
        covers=SOLVER,
        cases=_games(solver.RANDOM_GAMES[False], solver.RANDOM_SIZE[False]),
        deep_cases=_games(solver.RANDOM_GAMES[True], solver.RANDOM_SIZE[True]),
        check=solver.check_random_games,
        cost=5,
    ),
    Claim(
        "snakes.sweep",
        "tested",
        "Every path gives the R(t) and hit(t) that the model's moves define, and takes its short "
        "cut soon after a set repeats.",
        method="Each set is compared, under both readings and with each engine forced.",
        trusts=("the snakes model",),
        covers=SOLVER,
        cases=f"{SMALL}, seed {{seed}}",
        deep_cases=f"{SMALL}, 5 full-size boards for {sweep.FULL_MOVES:,}, seed {{seed}}",
        check=sweep.check_sweep,
        cost=0.8,
    ),
    Claim(
        "snakes.paths",
        "tested",
        "From text to verdicts, the plain path and the fast one both give the model's answers, "
        "and on a damaged file the same answers and the same error.",
        method="Random files, and copies with one character changed, are solved with each engine "
        "forced. Each must really take its path.",
        trusts=("the snakes model",),
        covers="solvers.programs.snakes.verdicts and the readers",
        cases=f"{paths.FILES[False]} files, seed {{seed}}",
        deep_cases=f"{paths.FILES[True]} files, seed {{seed}}",
        check=paths.check_paths,
        cost=0.7,
    ),
)
