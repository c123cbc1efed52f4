"""The claims that compare the shipped solver's engines with the model, from a parsed board."""

from __future__ import annotations

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import compress, count, islice, product
from typing import NamedTuple

import numpy as np

from ....models.data import SLIDES, Board, Link, Scenario, Slides, Verdict
from ....models.snakes import Track
from ....solvers import snakes as solver
from ....solvers import snakes_numpy
from ....solvers.formats.writers import map_text
from ....solvers.programs import Engine
from ....solvers.programs import snakes as program
from ....solvers.snakes import Sweep
from ...checker.turns import Fate
from ...claims import Claim, Refuted, Run, Undecided, expect, observe
from .matches import (
    CELLS,
    KINDS,
    Match,
    RememberingTrack,
    draw_board,
    draw_match,
    ending,
    every_board,
    every_scenario,
    expect_verdicts,
    fate_of,
    minimax,
    mix,
    reachable,
    sample,
    scattered,
)
from .timeline import FATES

# ---- snakes.solver and snakes.solver-random: the solver's verdicts

# By whether the run is deep.
EVERY_GAME = {False: 88_542, True: 1_415_646}
RANDOM_GAMES = {False: 180, True: 1800}
RANDOM_SIZE = {False: (24, 5), True: (40, 8)}  # cells and rounds
SHARES = {  # of the random games, in eighteenths
    "First by finishing": 5,
    "First by overshoot": 1,
    "Second by finishing": 4,
    "Second by overshoot": 2,
    "None": 6,
}


def _one_by_one(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> list[Verdict]:
    """Return the verdicts by the plain path."""
    return list(program.solve(board, scenarios, slides))


def _all_at_once(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> list[Verdict]:
    """Return the verdicts by the numpy path."""
    rounds = np.array([len(scenario.first) for scenario in scenarios], np.intp)
    rolls = np.array([roll for scenario in scenarios for row in scenario for roll in row], np.uint8)
    sweep = Sweep(board.cells, program.mover(board, slides, "fast"))
    return snakes_numpy.verdicts(sweep, rounds, rolls)


def expect_minimax(board: Board, scenarios: Sequence[Scenario], slides: Slides) -> None:
    """Raise Refuted unless both paths give the model's verdicts."""
    expected = minimax(board, scenarios, slides)
    for engine, path in ("plain", _one_by_one), ("fast", _all_at_once):
        expect_verdicts(path, engine, (board, scenarios, slides), expected)


def check_every_game(run: Run) -> None:
    """Try every board of a few cells, with every short scenario and both readings."""
    games = 0
    for cells, most_rounds in (1, 2), (2, 2), (3, 2), (4, 2 if run.settings.deep else 1):
        scenarios = [
            scenario for rounds in range(most_rounds + 1) for scenario in every_scenario(rounds)
        ]
        for board, slides in product(every_board(cells), SLIDES):
            expect_minimax(board, scenarios, slides)
            games += len(scenarios)
    run.pin("games", games, EVERY_GAME[run.settings.deep])


def check_random_games(run: Run) -> None:
    """Try games that Hypothesis draws, until each way of ending has had its share."""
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


# ---- snakes.sweep: the solver's sets of cells, move by move


ENGINES: tuple[Engine, ...] = ("plain", "fast")  # `snakes.command` sees `auto` change between them
SMALL_BOARDS, SMALL_MOVES = 150, 60
FULL_SIDE, FULL_MOVES = 100, 6000  # the contest's limits: b = 1,000 rolls of 6
SWEEPS_A_BOARD = 4  # two engines, under two readings
TANGLES = 200
LARGE_LINKS = 70_000  # ladders, and twice as many snakes


class ComparedSweep(NamedTuple):
    moves: int  # how many of its sets were found to be the model's, not counting the start
    period: int  # after which its sets repeat, or 0 if it found none


def _tangle(rng: random.Random) -> Board:
    """Make a board with snakes on most cells, so that slides cross from chain to chain."""
    snakes = scattered(rng, 6, 0, rng.randint(18, 72)).snakes
    ladders = (1, rng.randint(18, 36)), (rng.randint(2, 18), 35)
    return Board(6, 6, ladders, snakes)


def _comb(teeth: int) -> Board:
    """Make a chain whose every head also leads to two dead ends, above and below the next head.

    So no long run of slides can be found, whichever tail is tried first.
    """
    base, snakes = 2 * teeth + 2, list[Link]()
    for tooth in range(1, teeth + 1):
        head, low = base + 3 * tooth, 2 * tooth + 1
        snakes += [(head, head - 3), (head, head - 1), (head, low)]
        snakes += [(head - 1, head - 2), (low, low - 1)]
    return Board(5, teeth + 1, ((1, base + 3 * teeth),), tuple(snakes))


def check_sweep(run: Run) -> None:
    """Compare each engine's set of cells after every move with the model's."""
    _expect_engines_to_differ()
    rng = random.Random(run.settings.seed)
    small = [
        *(draw_board(rng.randint, rng.randint(1, 40), untidy=True) for _ in range(95)),
        *(_tangle(rng) for _ in range(49)),
        _comb(20),
        *(kind(rng, 9) for kind in KINDS.values()),
    ]
    small.sort(key=lambda board: board.cells)
    longer = [(board, FULL_MOVES) for board in small[20:120:10]]
    longer += [(scattered(rng, 40, 3000, 1200), 12)]
    if run.settings.deep:
        longer += [(kind(rng, FULL_SIDE), FULL_MOVES) for kind in KINDS.values()]

    covered, compared = 0, []
    for board in small:
        sweeps = _compare_sweeps(board, SMALL_MOVES)
        # A board counts only if both engines were followed to the last move under both readings.
        covered += sum(sweep.moves == SMALL_MOVES for sweep in sweeps) == SWEEPS_A_BOARD
        compared += sweeps
    run.pin("small boards", covered, SMALL_BOARDS)
    for board, moves in longer:
        compared += _compare_sweeps(board, moves)
    _expect_single_slides(rng)
    _expect_large_moves(rng)
    periods = {sweep.period for sweep in compared}
    run.facts["cycle lengths met"] = sorted(periods - {0})
    if not (0 in periods and max(periods) > 1):
        raise Undecided("the boards did not include both a long cycle and none")


def _compare_sweeps(board: Board, moves: int) -> list[ComparedSweep]:
    """Follow the model for so many moves, and hold each engine to it, under each reading."""
    compared = []
    for slides in SLIDES:
        track, sets, fates = RememberingTrack(board, slides), [], []
        for cells in islice(reachable(track), moves + 1):
            sets.append(_flags(board, cells))
            fates.append(fate_of(track, cells))
        compared += [_expect_sweep(track, engine, sets, fates) for engine in ENGINES]
    return compared


def _expect_engines_to_differ() -> None:
    """See that each engine runs its own code, or all the comparisons might be of one path."""
    for engine, module in zip(ENGINES, (solver, snakes_numpy), strict=True):
        move = observe(program.mover, Board(1, 9), "chain", engine)
        expect(getattr(move, "__module__", move), module.__name__, engine=engine, of="the mover")


def _expect_single_slides(rng: random.Random) -> None:
    """Compare a move from each cell alone, since a larger set could hide a wrong slide."""
    shared_tail = (12, 10), (11, 10), (11, 10), (10, 1), (8, 7), (7, 2), (6, 5), (5, 3)
    tangles = [scattered(rng, 4, 0, rng.randint(8, 40)) for _ in range(TANGLES - 1)]
    for board in Board(4, 4, (), shared_tail), *tangles:
        track = Track(board, "chain")
        starts = [{cell} for cell in range(1, board.cells)]
        expected = [_flags(board, track.moves(start)) for start in starts]
        got = observe(_moves, board, "chain", "fast", [_flags(board, start) for start in starts])
        expect(got, expected, map=map_text(board), engine="fast", of="one move from each cell")


def _expect_large_moves(rng: random.Random) -> None:
    """Compare a move from a random set on the largest boards, where a lost link would show."""

    def links(number: int) -> tuple[Link, ...]:
        ends = rng.choices(range(1, CELLS), k=2 * number)
        return tuple(zip(ends[::2], ends[1::2], strict=True))

    tangled = Board(1, CELLS, links(LARGE_LINKS), links(2 * LARGE_LINKS))
    # The fast mover numbers the chains of snakes, and here their numbers need over 16 bits.
    chains = Board(1, CELLS, (), tuple((cell, cell - 1) for cell in range(2, CELLS) if cell % 4))
    before = set(rng.choices(range(1, CELLS), k=CELLS // 4))
    moves: list[tuple[Board, Slides, str]] = [
        *((tangled, slides, f"{3 * LARGE_LINKS:,} random links") for slides in SLIDES),
        (chains, "chain", f"{CELLS // 4:,} short chains of snakes"),
    ]
    for board, slides, contents in moves:
        expected = _flags(board, Track(board, slides).moves(before))
        for engine in ENGINES:
            got = observe(_moves, board, slides, engine, [_flags(board, before)])
            if got != [expected]:
                raise Refuted(
                    case=f"one move on {CELLS:,} cells with {contents}",
                    slides=slides,
                    engine=engine,
                    expected="the model's set",
                    got="another set" if isinstance(got, list) else got,
                )


def _moves(board: Board, slides: Slides, engine: Engine, sets: list[bytes]) -> list[bytes]:
    return list(map(program.mover(board, slides, engine), sets))


def _flags(board: Board, cells: set[int]) -> bytes:
    """Write a set of cells as the solver does: one byte a cell."""
    flags = bytearray(board.cells)
    for cell in cells:
        flags[cell - 1] = 1
    return bytes(flags)


def _expect_sweep(
    track: Track, engine: Engine, sets: list[bytes], fates: list[Fate]
) -> ComparedSweep:
    """Raise Refuted unless one engine's sweep has these sets and these fates, total by total."""
    case = {"map": map_text(track.board), "slides": track.slides, "engine": engine}
    made: list[bytes] = []

    def swept() -> tuple[list[bytes], list[Fate], int]:
        move = program.mover(track.board, track.slides, engine)

        def recorded(cells: bytes) -> bytes:
            made.append(move(cells))
            return made[-1]

        sweep = solver.Sweep(track.goal, recorded)
        made.append(sweep.cells)
        sweep.extend(len(sets) - 1)
        implied = list(made)
        while len(implied) < len(sets):  # what the short cut takes the later sets to be
            implied.append(implied[-sweep.period])
        return implied, [FATES[fate] for fate in sweep.fates[1:]], sweep.period

    outcome = observe(swept)
    if not isinstance(outcome, tuple):
        raise Refuted(**case, expected="a sweep", got=outcome)
    implied, found, period = outcome
    for move_number, (got, expected) in enumerate(zip(implied, sets, strict=False)):
        if got != expected:
            cells = [
                f"{list(compress(count(1), flags))} of {len(flags)}" for flags in (expected, got)
            ]
            raise Refuted(**case, cells_after_move=move_number, expected=cells[0], got=cells[1])
    expect(found, fates[1:], **case, fates="for totals from 1")
    # Brent's method stops within three times the number of different sets.
    if len(made) > 3 * len(set(sets)):
        raise Refuted(**case, expected="a stop soon after a set repeats", got=f"{len(made)} moves")
    return ComparedSweep(len(found), period)


SWEEP_SCOPE = (
    f"{SMALL_BOARDS} small boards for {SMALL_MOVES} moves, "
    f"10 of them for {FULL_MOVES:,}, 1 crowded board, "
    f"single moves on {TANGLES} tangles of snakes and on {CELLS:,} cells"
)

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
    Claim(
        "snakes.sweep",
        "tested",
        "Every path gives the R(t) and hit(t) that the model's moves define, and takes its short "
        "cut soon after a set repeats.",
        method="Each set is compared, under both readings and with each engine forced.",
        trusts=("the snakes model",),
        covers="solvers.snakes and snakes_numpy",
        cases=f"{SWEEP_SCOPE}, seed {{seed}}",
        deep_cases=f"{SWEEP_SCOPE}, 5 full-size boards for {FULL_MOVES:,}, seed {{seed}}",
        check=check_sweep,
        cost=3,
    ),
)
