"""The claim `snakes.paths`: whole files through each engine of the solver, in this process."""

from __future__ import annotations

import io
import random
from collections.abc import Iterator
from functools import partial
from itertools import chain, product

from ....models.data import SLIDES, Board, Scenario, Slides
from ....solvers.formats.snakes_map import read_board
from ....solvers.formats.snakes_numpy import read_block
from ....solvers.formats.snakes_play import MAX_ROUNDS, CountLine, Play
from ....solvers.formats.text import Text
from ....solvers.formats.writers import map_text, play_text
from ....solvers.programs import ENGINES, Engine
from ....solvers.programs import snakes as program
from ...checker.turns import turns, verdict_of
from ...claims import Claim, Run, expect, observe
from ...claims.solving import (
    Trickle,
    WatchedText,
    arrivals,
    damage,
    every_form,
    expect_faults_found,
    until_error,
)
from .matches import (
    CELLS,
    ROUNDS,
    TRAP,
    RememberingTrack,
    draw_board,
    draw_scenario,
    fates,
    high_rolls,
    minimax,
    texts,
)

FILES = {False: 60, True: 600}  # by whether the run is deep
DAMAGED_COPIES = 20

# `--count-line`, whether there is one, and for `--wrapped` what stands between any two values.
LAYOUTS: tuple[tuple[CountLine, bool, str], ...] = (
    ("auto", True, ""),
    ("auto", False, ""),
    ("yes", True, " "),
    ("no", False, "\n"),
)


def _board_and_verdicts(
    map_file: Text,
    play_file: Text,
    slides: Slides,
    engine: Engine,
    count_line: CountLine = "yes",
    wrapped: bool = False,
) -> Iterator[object]:
    """Read and solve two files as `solve` does. Yield the board, and then each verdict."""
    board = read_board(map_file, wrapped, fast=engine != "plain")
    yield board
    for batch in program.verdicts(board, Play(play_file, count_line, wrapped), slides, engine):
        yield from batch


def _expect_same_outcome(map_file: str, play_file: str, slides: Slides) -> None:
    """Expect both engines to give the same verdicts, warnings and error on any two texts."""

    def outcome(engine: Engine) -> list[object]:
        warnings: list[str] = []
        both = Text.of(map_file, "map", warnings.append), Text.of(play_file, "play")
        return [*until_error(_board_and_verdicts, *both, slides, engine), *warnings]

    expect(outcome("fast"), outcome("plain"), map=map_file, play=play_file, slides=slides)


def _expect_clean(board: Board, scenarios: list[Scenario], slides: Slides, gap: str) -> None:
    """Expect the model's verdicts from well-formed files, and each engine to take its own path.

    `gap` is what stands between the rolls.
    """
    files = texts(board, scenarios)
    files["play"] = files["play"].replace(" ", gap)
    expected = [board, *minimax(board, scenarios, slides)]
    for engine in ENGINES:
        map_file, play_file = map(WatchedText.of, files.values())
        got = until_error(_board_and_verdicts, map_file, play_file, slides, engine)
        expect(got, expected, **files, slides=slides, engine=engine)
        fast = engine == "fast" or (engine == "auto" and len(files["play"]) > program.TEXT_PAYS)
        expect(play_file.fast_lines > 0, fast, **files, engine=engine, of="whether read fast")
        if engine == "plain":
            expect(map_file.fast_lines, 0, **files, engine=engine, of="lines of the map read fast")
    # The last engine is `fast`. Only the first scenario, which decides the layout, is left out.
    lines = files["play"].rstrip().count("\n") - play_text(scenarios[:1]).rstrip().count("\n") - 1
    expect(play_file.fast_lines, lines, **files, of="lines of the play file read fast")
    if all(board.cells not in ends for ends in board.snakes):
        links = len(board.ladders) + len(board.snakes)
        expect(map_file.fast_lines, links, **files, of="lines of the map read fast")


def check_paths(run: Run) -> None:
    """Solve random files and damaged copies of them, and then the cases that chance would miss."""
    rng = random.Random(run.settings.seed)
    pick = rng.randint
    for _ in range(FILES[run.settings.deep]):
        board, slides = draw_board(pick, pick(1, 12), untidy=True), rng.choice(SLIDES)
        scenarios = [draw_scenario(pick, pick(0, pick(1, 12))) for _ in range(pick(2, 6))]
        _expect_clean(board, scenarios, slides, rng.choice([" ", " ", "\t", "  ", ","]))
        map_file, play_file = texts(board, scenarios).values()
        for _ in range(DAMAGED_COPIES // 4):
            _expect_same_outcome(damage(rng, map_file), play_file, slides)
        for _ in range(DAMAGED_COPIES - DAMAGED_COPIES // 4):
            _expect_same_outcome(map_file, damage(rng, play_file), slides)

    for link in "9 2", "2 9", "10 2", "9 9":  # only the last is no snake on the goal or beyond it
        _expect_same_outcome(f"3 3 0 2\n5 4\n{link}\n", "0\n", "chain")
    _check_late_endings()
    _check_round_counts()
    _check_count_lines()
    _check_forms([draw_scenario(pick, rounds) for rounds in (2, 1, 0, 12, 2, 3)])
    check_faults(rng)
    check_orders(rng)


def _check_forms(scenarios: list[Scenario]) -> None:
    """Solve one input in every way of saving it, of delivering it and of laying it out."""
    board = Board(3, 4, ((2, 12), (5, 9)), ((11, 7), (3, 1)))  # every even total finishes
    clean = texts(board, scenarios)
    expected = [board, *minimax(board, scenarios)]
    maps, plays = map(every_form, clean.values())
    for form in maps:
        ways = zip(arrivals(maps[form]), arrivals(plays[form]), strict=False)
        for (map_file, play_file), engine in product(ways, ENGINES):
            both = Text(map_file(), "map"), Text(play_file(), "play")
            got = until_error(_board_and_verdicts, *both, "chain", engine)
            expect(got, expected, **clean, form=form, engine=engine)

    for count_line, counted, gap in LAYOUTS:
        files = texts(board, scenarios, counted)
        if gap:
            files = {name: gap.join(text.split()) + "\n" for name, text in files.items()}
        maps, plays = map(every_form, files.values())
        for form, engine in product(maps, ENGINES):
            both = Text(io.BytesIO(maps[form]), "map"), Text(io.BytesIO(plays[form]), "play")
            got = until_error(_board_and_verdicts, *both, "chain", engine, count_line, bool(gap))
            expect(got, expected, **files, form=form, engine=engine, count_line=count_line)


def _check_count_lines() -> None:
    """Try `--count-line auto` on every short file of values that could be counts or rolls."""
    rows = b"", b"\1", b"\2", b"\1\2"
    short = [Scenario(a, b) for a, b in product(rows, rows) if len(a) == len(b)]
    for scenarios in (list(chosen) for size in range(4) for chosen in product(short, repeat=size)):
        for counted, before in product((True, False) if scenarios else (True,), ("", "\n\n")):
            text = before + play_text(scenarios, counted)
            expect(until_error(Play, Text.of(text)), scenarios, play=text, of="the scenarios read")


def _check_late_endings() -> None:
    """Solve games that could end early but do not. On this board only an even total finishes."""
    scenarios = []
    for late in range(1, 20):
        odd, even_once = [1] + [2] * 20, [1] + [2] * (late - 1) + [1, 1] + [2] * (19 - late)
        scenarios += [Scenario(even_once, odd), Scenario(odd, even_once), Scenario(odd, odd)]
    scenarios.append(Scenario([1] + [2] * 299, [1] + [2] * 298 + [1]))
    _expect_clean(Board(1, 4, ((2, 4),), ((3, 1),)), scenarios, "chain", " ")


def _check_round_counts() -> None:
    """Try a scenario's number of rounds at every width, past its limit, and with false digits."""
    board, opening = Board(1, 4), Scenario([1], [1])
    for rounds in 10, 123, 1234, MAX_ROUNDS:  # the last file is large enough for `auto` to go fast
        _expect_clean(board, [opening, *[Scenario([3] * rounds, [1] * rounds)] * 3], "chain", " ")
    too_many = (MAX_ROUNDS + 1, MAX_ROUNDS + 1), (2**16 + 2, 2), (100_002, 2)
    for announced, rounds in *too_many, (":", 10), ("1 1", 11), ("00", 0):
        row = " ".join("3" * rounds)
        _expect_same_outcome(
            map_text(board), f"3\n1\n1\n1\n{announced}\n{row}\n{row}\n1\n3\n3\n", "chain"
        )

    text = b"3\n1 2 3\n4 5 6\n2\n1 1\n"
    block = observe(lambda: [array.tolist() for array in read_block(text, 2)[:2]])
    expect(block, [[3], [1, 2, 3, 4, 5, 6]], play=text, of="the rounds and rolls read fast")


# ---- Long files: a fault far inside one, and a game's past
#
# The fast readers check thousands of lines at once, and all of a file's games share one sweep. So a
# short cut in either may be right on every small file, and on every game that is solved alone.

LINKS = 24_000  # of each kind, in the damaged map
SCENARIOS = 25_000  # in the damaged play file: more than the reader takes at once
BOARDS, LONG_GAME = 40, 150  # on which short games follow one of so many rounds

# Each stands in place of a link, or of a row of three rolls.
LINK_FAULTS = ("0 5", f"5 {CELLS + 1}", "5", "5 6 7", "5 6x", "5,,6")
ROW_FAULTS = ("1 7 3", "1 0 3", "1 23", "1 2", "1 2 3 4", "1 x 3", "1,,2 3", "1 2 3\0")
ROUNDS_FAULTS = ("0 3", "3x", f"{2**16 + 3}")


def _verdicts(board: Board, slides: Slides, engine: Engine, text: Text) -> Iterator[object]:
    return chain.from_iterable(program.verdicts(board, Play(text, "yes"), slides, engine))


def check_faults(rng: random.Random) -> None:
    """See that one wrong line of a large map or play file is refused, wherever it is."""
    links = [f"{cell} {cell + 2}" for cell in rng.choices(range(1, CELLS - 2), k=LINKS)]
    for header, faults in (
        (f"1 {CELLS} {LINKS} 0", LINK_FAULTS),
        (f"1 {CELLS} 0 {LINKS}", [f"{CELLS} 5"]),
    ):
        lines = [header, *links]
        expect_faults_found(
            rng, lambda text: [read_board(text)], lines, faults, range(1, LINKS + 1)
        )

    read = partial(_verdicts, Board(1, 4), "chain", "fast")
    lines = [str(SCENARIOS), *["3", "1 2 3", "4 5 6"] * SCENARIOS]
    rows = [place for place in range(len(lines)) if " " in lines[place]]
    expect_faults_found(rng, read, lines, ROW_FAULTS, rows)
    expect_faults_found(rng, read, lines, ROUNDS_FAULTS, range(1, len(lines), 3))

    ones = ["1"] * (ROUNDS // 2)
    lines = ["9", *[str(ROUNDS), *[" ".join(ones * 2)] * 2] * 9]
    faults = [" ".join([*ones, fault, *ones[3:]]) for fault in ROW_FAULTS[:3]]
    expect_faults_found(rng, read, lines, faults, [5, 6, 14, 15, 26, 27])


def check_orders(rng: random.Random) -> None:
    """Solve the same short games before and after long ones, in many blocks of one file.

    A long game takes the sweep into its period, whose fates may be unlike the early ones.
    """
    # Only total 3 finishes here, and then a token can stay in the trap for ever.
    early_goal = Board(1, 6, ((1, TRAP + 2),), ((TRAP + 1, TRAP),))
    _expect_any_order(rng, early_goal, "chain", ROUNDS)
    for _ in range(BOARDS):
        board = draw_board(rng.randint, rng.randint(6, 24))
        if rng.random() < 0.5:  # a trap, and a ladder past it
            ladders, snakes = (*board.ladders, (1, TRAP + 2)), (*board.snakes, (TRAP + 1, TRAP))
            board = board._replace(ladders=ladders, snakes=snakes)
        _expect_any_order(rng, board, rng.choice(SLIDES), LONG_GAME)


def _expect_any_order(rng: random.Random, board: Board, slides: Slides, rounds: int) -> None:
    by_total = fates(RememberingTrack(board, slides), 6 * rounds)
    finishing = {total for total, fate in enumerate(by_total) if fate == "finishes"}
    try:
        rolls = high_rolls(rng, finishing, rounds)
    except IndexError:  # at some point every roll finishes, so no game is long
        rolls = [6] * rounds
    short = [draw_scenario(rng.randint, rng.randint(1, 6)) for _ in range(30)]
    scenarios = [*short[:10], Scenario(rolls, rolls), *short * 5]
    expected = [verdict_of(turns(scenario, by_total.__getitem__)) for scenario in scenarios]
    data = play_text(scenarios, count_line=True).encode()
    # The long game is cut by the end of a small block, which leaves it to the plain path.
    for engine, block in (("plain", len(data)), *product(["fast"], (300, 4 * rounds + 400))):
        got = until_error(_verdicts, board, slides, engine, Text(Trickle(data, block), "play"))
        if got != expected:
            files = texts(board, scenarios)
            expect(got, expected, **files, slides=slides, engine=engine, bytes_at_a_time=block)


CLAIMS = (
    Claim(
        "snakes.paths",
        "tested",
        "From text to verdicts, the plain path and the fast one both give the model's answers, "
        "and on a damaged file the same answers and the same error.",
        method="Random files, and copies with one character changed, are solved with each engine "
        "forced. Each must really take its path. Large files have one wrong line, and short games "
        "follow long ones on one board.",
        trusts=("the snakes model", "snakes.theorem"),
        covers="solvers.programs.snakes.verdicts and the readers",
        cases=f"{FILES[False]} files, and one in every form, seed {{seed}}",
        deep_cases=f"{FILES[True]} files, and one in every form, seed {{seed}}",
        check=check_paths,
        cost=4,
    ),
)
