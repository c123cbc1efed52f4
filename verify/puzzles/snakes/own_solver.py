"""The claim of `verify snakes --solver`, about a user's function `verdict(board, scenario)`.

Slides chain, and every game is one that the statement settles. Without `--deep`, no game has so
many cells times moves that a plain loop over both would be slow.
"""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ....models.data import VERDICTS, Board, Link, Scenario
from ...claims import Claim, Refuted, Run, observe
from ...progress import tell
from ...rules.user_code import shown
from .matches import (
    KINDS,
    balanced_matches,
    draw_scenario,
    every_board,
    every_scenario,
    minimax,
    texts,
)
from .programs import MAX_LINKS, MAX_ROUNDS, MAX_SIDE, sweep
from .suite import (
    Input,
    full_size_cases,
    late_endings,
    looping,
    simpler_cases,
    small_cases,
)

UserSolver = Callable[[Board, Scenario], object]

EVERY_GAME = {False: 42_408, True: 705_960}  # by whether the run is deep
SHRINKS = 1500  # simpler games to try


def claim_about(verdict: UserSolver) -> Claim:
    sampled = f"tested on larger ones, of up to {MAX_SIDE**2:,} cells {{}} {MAX_ROUNDS:,} rounds"
    return Claim(
        "snakes.solver",
        "bounded",
        "The solver's verdict is the model's minimax value on every small game, and is right on "
        "a sample of larger ones.",
        method="It answers each game in turn, with chains of slides. A failure is shrunk.",
        trusts=("the snakes model", "the shipped plain solver, for the larger games' verdicts"),
        covers="verdict",
        cases=f"all {EVERY_GAME[False]:,} games of 2 or 3 cells with b = 1 or 2, or 4 cells with "
        f"b = 1; {sampled.format('or')}, seed {{seed}}",
        deep_cases=f"all {EVERY_GAME[True]:,} games of 2 to 4 cells with b = 1 or 2; "
        f"{sampled.format('and')}, seed {{seed}}",
        check=partial(_check, verdict),
        cost=10,
    )


def _check(verdict: UserSolver, run: Run) -> None:
    def compare(cases: Iterable[Input], expected: Callable[..., list[str]], what: str) -> int:
        """Hold the solver to the expected verdicts, and return the number of games compared."""
        games = 0
        for board, scenarios in cases:
            for scenario, right in zip(scenarios, expected(board, scenarios), strict=True):
                if (got := _answer_of(verdict, board, scenario)) != right:
                    raise _shrunk(verdict, Input(board, (scenario,)), right, got, run)
            games += len(scenarios)
            tell(f"{games:,} {what}")
        return games

    deep, seed = run.settings.deep, run.settings.seed
    run.pin("games", compare(_every_game(deep), minimax, "small games"), EVERY_GAME[deep])
    larger = _larger_games(seed, deep)
    run.facts["larger games"] = compare(larger, _shipped_verdicts, "larger games")


def _answer_of(verdict: UserSolver, board: Board, scenario: Scenario) -> str:
    """Return the solver's verdict, or a description of what it did in place of giving one."""

    def ask() -> str:
        got = verdict(board, Scenario(*map(tuple, scenario)))
        if isinstance(got, str) and got in VERDICTS:
            return str(got)
        return f"the {type(got).__name__} {shown(got)}, not the text 'First', 'Second' or 'None'"

    return str(observe(ask))


def _shipped_verdicts(board: Board, scenarios: Iterable[Scenario]) -> list[str]:
    return list(map(sweep(board, "chain"), scenarios))


def _every_game(deep: bool) -> Iterator[Input]:
    """Yield every board of a few cells with every short scenario, simplest first."""
    sizes = [(2, 1), (3, 1), (2, 2), (3, 2), (4, 1)]
    for cells, rounds in [*sizes, (4, 2)] if deep else sizes:
        scenarios = every_scenario(rounds)
        for board in sorted(
            every_board(cells), key=lambda board: len(board.ladders + board.snakes)
        ):
            yield Input(board, scenarios)


def _larger_games(seed: int, deep: bool) -> Iterator[Input]:
    """Yield a sample: the judge's small cases, random games, long games and large boards."""
    rng = random.Random(seed)
    yield from (case for case in small_cases(seed, "chain") if case.board.cells > 4)
    for board, scenario, _ in balanced_matches(seed, 120, cells=60, rounds=10):
        yield Input(board, (scenario,))
    for kind in KINDS.values():
        yield Input(_tidied(kind(rng, 12)), tuple(draw_scenario(rng.randint, 30) for _ in range(3)))
    for cells, period, rounds in (7, 5, MAX_ROUNDS), (40, 6, MAX_ROUNDS), (400, 5, 100):
        yield late_endings(
            rng, looping(cells, period, max(period + 2, cells // 2)), "chain", rounds
        )
    for kind in KINDS.values():
        feet = rng.sample(range(2, 40), 2)  # with these, a short game can end
        board = _tidied(kind(rng, MAX_SIDE), *((foot, MAX_SIDE**2 - foot) for foot in feet))
        yield Input(board, tuple(draw_scenario(rng.randint, 8) for _ in range(2)))
    yield late_endings(rng, looping(MAX_SIDE**2, 5, MAX_SIDE**2 - 10), "chain", 8)
    if deep:
        yield from full_size_cases(seed, "chain")


def _tidied(board: Board, *more: Link) -> Board:
    """Add these ladders, keep each link once, and keep only as many as the judge's boards may."""
    snakes = tuple(dict.fromkeys(board.snakes))[: MAX_LINKS // 2]
    ladders = tuple(dict.fromkeys((*more, *board.ladders)))[: MAX_LINKS - len(snakes)]
    return board._replace(ladders=ladders, snakes=snakes)


def _shrunk(verdict: UserSolver, case: Input, right: str, got: str, run: Run) -> Refuted:
    """Shrink greedily: take the first simpler game that fails, until none does or time is up."""
    until = time.monotonic() + run.settings.timeout / 6
    candidates = simpler_cases(case)
    for _ in range(SHRINKS):
        other = next(candidates, None)
        if other is None or time.monotonic() > until:
            break
        [expected] = _shipped_verdicts(*other)
        said = _answer_of(verdict, other.board, *other.scenarios)
        if said != expected:
            case, right, got, candidates = other, expected, said, simpler_cases(other)
    return Refuted(**texts(*case), expected=right, got=got)
