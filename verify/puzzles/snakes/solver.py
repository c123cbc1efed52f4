"""The checks of the shipped snakes solver's verdicts, on every path."""

from __future__ import annotations

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from ....models.data import SLIDES, Board, Scenario, Slides, Verdict
from ....solvers import snakes_numpy
from ....solvers.programs import snakes as program
from ....solvers.snakes import Sweep
from ...claims import Claim, Run
from .boards import every_board, every_scenario
from .matches import Match, draw_match, ending, expect_verdicts, minimax, mix, sample

# By whether the run is deep.
EVERY_GAME = {False: 88_542, True: 1_415_646}
RANDOM_GAMES = {False: 180, True: 1800}
RANDOM_SIZE = {False: (24, 5), True: (40, 8)}  # cells and rounds
SHARES = {  # in eighteenths
    "First by finishing": 5,
    "First by overshoot": 1,
    "Second by finishing": 4,
    "Second by overshoot": 2,
    "None": 6,
}


def _one_by_one(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> list[Verdict]:
    return list(program.solve(board, scenarios, slides))


def _all_at_once(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> list[Verdict]:
    rounds = np.array([len(scenario.first) for scenario in scenarios], np.intp)
    rolls = np.array([roll for scenario in scenarios for row in scenario for roll in row], np.uint8)
    sweep = Sweep(board.cells, program.mover(board, slides, "fast"))
    return snakes_numpy.verdicts(sweep, rounds, rolls)


def expect_minimax(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> None:
    expected = minimax(board, scenarios, slides)
    for engine, path in ("plain", _one_by_one), ("fast", _all_at_once):
        expect_verdicts(path, engine, (board, scenarios, slides), expected)


def check_every_game(run: Run) -> None:
    games = 0
    for cells, most_rounds in (1, 2), (2, 2), (3, 2), (4, 2 if run.settings.deep else 1):
        scenarios = [each for rounds in range(most_rounds + 1) for each in every_scenario(rounds)]
        for board, slides in product(every_board(cells), SLIDES):
            expect_minimax(board, scenarios, slides)
            games += len(scenarios)
    run.pin("games", games, EVERY_GAME[run.settings.deep])


def check_random_games(run: Run) -> None:
    import hypothesis
    from hypothesis import strategies

    deep, tried = run.settings.deep, list[Match]()

    @strategies.composite
    def matches(draw: strategies.DrawFn) -> Match:
        return draw_match(lambda *ends: draw(strategies.integers(*ends)), *RANDOM_SIZE[deep], True)

    def agrees(match: Match) -> None:
        # Every game is compared, so that shrinking is free to change how it ends.
        expect_minimax(match.board, [match.scenario], match.slides)
        tried.append(match)

    settings = hypothesis.settings(
        max_examples=RANDOM_GAMES[deep],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        derandomize=False,
    )
    # Hypothesis favours tiny values, so some endings are rare: draw until each has its share.
    wanted = Counter({how: RANDOM_GAMES[deep] * share // 18 for how, share in SHARES.items()})
    games: dict[Match, None] = {}
    rng, drawn = random.Random(run.settings.seed), 0
    with tempfile.TemporaryDirectory() as folder:
        hypothesis.configuration.set_hypothesis_home_dir(folder)
        while wanted.total() and drawn < 50 * RANDOM_GAMES[deep]:
            hypothesis.seed(rng.getrandbits(64))(settings(hypothesis.given(matches())(agrees)))()
            for match in tried:
                if match not in games and wanted[how := ending(match)]:
                    wanted[how] -= 1
                    games[match] = None
            drawn += len(tried)
            tried.clear()
    run.facts["drawn and compared"] = drawn
    run.pin("games", len(games), RANDOM_GAMES[deep])
    run.facts["mix"] = mix(games)


CLAIMS = (
    Claim(
        "snakes.solver",
        "bounded",
        "The solver's verdict is the model's minimax value on every small game.",
        method="Every board, all rolls and both readings go through both paths.",
        trusts=("the snakes model",),
        covers="solvers.snakes and snakes_numpy",
        cases=f"all {EVERY_GAME[False]:,} games of up to 3 cells with b ≤ 2, or 4 cells with b ≤ 1",
        deep_cases=f"all {EVERY_GAME[True]:,} games of up to 4 cells with b ≤ 2",
        check=check_every_game,
        cost=6,
    ),
    Claim(
        "snakes.solver-random",
        "tested",
        "The solver's verdict is the model's minimax value on larger games.",
        method="Hypothesis draws games until each ending has its share, and shrinks a failure.",
        trusts=("the snakes model",),
        covers="solvers.snakes and snakes_numpy",
        cases=sample(RANDOM_GAMES[False], RANDOM_SIZE[False]),
        deep_cases=sample(RANDOM_GAMES[True], RANDOM_SIZE[True]),
        check=check_random_games,
        cost=5,
    ),
)
