"""The check of `snakes.sweep`: the solver's sets, move by move, against the model's."""

from __future__ import annotations

import random
from itertools import compress, count, islice

from ....models.data import SLIDES, Board, Link, Slides
from ....models.snakes import Track
from ....solvers import snakes as solver
from ....solvers import snakes_numpy
from ....solvers.formats.writers import map_text
from ....solvers.programs import Engine
from ....solvers.programs import snakes as program
from ...checker.turns import Fate
from ...claims import Claim, Refuted, Run, Undecided, expect, observe
from .boards import KINDS, draw_board, scattered
from .extremes import CELLS
from .reach import fate_of, reachable
from .timeline import FATES

ENGINES: tuple[Engine, ...] = ("plain", "fast")  # `snakes.command` sees `auto` change between them
SMALL_BOARDS, SMALL_MOVES = 150, 60
FULL_SIDE, FULL_MOVES = 100, 6000  # the contest's limits: b = 1,000 rolls of 6
TANGLES = 200
LARGE_LINKS = 70_000  # ladders, and twice as many snakes


def _tangle(rng: random.Random) -> Board:
    """Snakes on most cells and few ways onto them, so that slides cross from chain to chain."""
    snakes = scattered(rng, 6, 0, rng.randint(18, 72)).snakes
    ladders = (1, rng.randint(18, 36)), (rng.randint(2, 18), 35)
    return Board(6, 6, ladders, snakes)


def _comb(teeth: int) -> Board:
    """A chain whose every head also leads to two dead ends, one above the next head and one below.

    So no long run can be found, whichever tail is tried first.
    """
    base, snakes = 2 * teeth + 2, list[Link]()
    for tooth in range(1, teeth + 1):
        head, low = base + 3 * tooth, 2 * tooth + 1
        snakes += [(head, head - 3), (head, head - 1), (head, low)]
        snakes += [(head - 1, head - 2), (low, low - 1)]
    return Board(5, teeth + 1, ((1, base + 3 * teeth),), tuple(snakes))


def check_sweep(run: Run) -> None:
    _expect_engines_to_differ()
    rng = random.Random(run.settings.seed)
    boards = [
        *(draw_board(rng.randint, rng.randint(1, 40), untidy=True) for _ in range(95)),
        *(_tangle(rng) for _ in range(49)),
        _comb(20),
        *(kind(rng, 9) for kind in KINDS.values()),
    ]
    run.pin("small boards", len(boards), SMALL_BOARDS)
    work = [(board, SMALL_MOVES) for board in sorted(boards, key=lambda board: board.cells)]
    work += [(board, FULL_MOVES) for board, _ in work[20:120:10]]
    work += [(scattered(rng, 40, 3000, 1200), 12)]
    if run.settings.deep:
        work += [(kind(rng, FULL_SIDE), FULL_MOVES) for kind in KINDS.values()]

    periods = set()
    for board, moves in work:
        for slides in SLIDES:
            track, sets, fates = Track(board, slides), [], []
            for cells in islice(reachable(track), moves + 1):
                sets.append(_flags(board, cells))
                fates.append(fate_of(track, cells))
            periods |= {_expect_sweep(track, engine, sets, fates) for engine in ENGINES}
    _expect_single_slides(rng)
    _expect_one_large_move(rng)
    run.facts["cycle lengths met"] = sorted(periods - {0})
    if not (0 in periods and max(periods) > 1):
        raise Undecided("the boards did not include both a long cycle and none")


def _expect_engines_to_differ() -> None:
    """Or the comparisons might all be of one path."""
    for engine, module in zip(ENGINES, (solver, snakes_numpy), strict=True):
        move = observe(program.mover, Board(1, 9), "chain", engine)
        expect(getattr(move, "__module__", move), module.__name__, engine=engine, of="the mover")


def _expect_single_slides(rng: random.Random) -> None:
    """From each cell alone, where a larger set would hide a slide that no snake allows."""
    shared_tail = (12, 10), (11, 10), (11, 10), (10, 1), (8, 7), (7, 2), (6, 5), (5, 3)
    tangles = [scattered(rng, 4, 0, rng.randint(8, 40)) for _ in range(TANGLES - 1)]
    for board in Board(4, 4, (), shared_tail), *tangles:
        track = Track(board, "chain")
        starts = [{cell} for cell in range(1, board.cells)]
        expected = [_flags(board, track.moves(start)) for start in starts]
        got = observe(_moves, board, "chain", "fast", [_flags(board, start) for start in starts])
        expect(got, expected, map=map_text(board), engine="fast", of="one move from each cell")


def _expect_one_large_move(rng: random.Random) -> None:
    """From a random set on the largest board, where a lost or misplaced link changes the next."""

    def links(number: int) -> tuple[Link, ...]:
        ends = rng.choices(range(1, CELLS), k=2 * number)
        return tuple(zip(ends[::2], ends[1::2], strict=True))

    board = Board(1, CELLS, links(LARGE_LINKS), links(2 * LARGE_LINKS))
    before = set(rng.choices(range(1, CELLS), k=CELLS // 4))
    for slides in SLIDES:
        expected = _flags(board, Track(board, slides).moves(before))
        for engine in ENGINES:
            got = observe(_moves, board, slides, engine, [_flags(board, before)])
            if got != [expected]:
                raise Refuted(
                    case=f"one move on {CELLS:,} cells with {3 * LARGE_LINKS:,} random links",
                    slides=slides,
                    engine=engine,
                    expected="the model's set",
                    got="another set" if isinstance(got, list) else got,
                )


def _moves(board: Board, slides: Slides, engine: Engine, sets: list[bytes]) -> list[bytes]:
    return list(map(program.mover(board, slides, engine), sets))


def _flags(board: Board, cells: set[int]) -> bytes:
    flags = bytearray(board.cells)
    for cell in cells:
        flags[cell - 1] = 1
    return bytes(flags)


def _expect_sweep(track: Track, engine: Engine, sets: list[bytes], fates: list[Fate]) -> int:
    """Compare every R(t), hit(t) and fate. Returns the period that the sweep found, or 0."""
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
        return implied, [FATES[each] for each in sweep.fates[1:]], sweep.period

    outcome = observe(swept)
    if not isinstance(outcome, tuple):
        raise Refuted(**case, expected="a sweep", got=outcome)
    implied, found, period = outcome
    for t, (got, expected) in enumerate(zip(implied, sets, strict=False)):
        if got != expected:
            cells = [f"{list(compress(count(1), each))} of {len(each)}" for each in (expected, got)]
            raise Refuted(**case, cells_after_move=t, expected=cells[0], got=cells[1])
    expect(found, fates[1:], **case, fates="for totals from 1")
    # Brent's method stops within three times the number of different sets.
    if len(made) > 3 * len(set(sets)):
        raise Refuted(**case, expected="a stop soon after a set repeats", got=f"{len(made)} moves")
    return int(period)


SMALL = (
    f"{SMALL_BOARDS} small boards for {SMALL_MOVES} moves, "
    f"10 of them for {FULL_MOVES:,}, 1 crowded board, "
    f"single moves on {TANGLES} tangles of snakes and on {CELLS:,} cells"
)

CLAIMS = (
    Claim(
        "snakes.sweep",
        "tested",
        "Every path gives the R(t) and hit(t) that the model's moves define, and takes its short "
        "cut soon after a set repeats.",
        method="Each set is compared, under both readings and with each engine forced.",
        trusts=("the snakes model",),
        covers="solvers.snakes and snakes_numpy",
        cases=f"{SMALL}, seed {{seed}}",
        deep_cases=f"{SMALL}, 5 full-size boards for {FULL_MOVES:,}, seed {{seed}}",
        check=check_sweep,
        cost=3,
    ),
)
