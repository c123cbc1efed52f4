"""The check of `snakes.paths`: whole files through each engine."""

from __future__ import annotations

import io
import random
from collections.abc import Iterator
from itertools import product

from ....models.data import SLIDES, Board, Scenario, Slides
from ....solvers.formats.snakes_map import read_board
from ....solvers.formats.snakes_numpy import read_block
from ....solvers.formats.snakes_play import MAX_ROUNDS, CountLine, Play
from ....solvers.formats.text import Text
from ....solvers.formats.writers import map_text, play_text
from ....solvers.programs import ENGINES, Engine
from ....solvers.programs import snakes as program
from ...claims import Claim, Run, expect, observe
from ...claims.damage import WatchedText, arrivals, damage, until_error
from ...claims.forms import every_form
from .boards import draw_board, draw_scenario
from .matches import minimax, texts

FILES = {False: 60, True: 600}  # by whether the run is deep
DAMAGED_COPIES = 20

# `--count-line`, whether there is one, and for `--wrapped` what stands between any two values.
LAYOUTS: tuple[tuple[CountLine, bool, str], ...] = (
    ("auto", True, ""),
    ("auto", False, ""),
    ("yes", True, " "),
    ("no", False, "\n"),
)


def _solved(
    map_file: Text,
    play_file: Text,
    slides: Slides,
    engine: Engine,
    count_line: CountLine = "yes",
    wrapped: bool = False,
) -> Iterator[object]:
    board = read_board(map_file, wrapped, fast=engine != "plain")
    yield board
    for batch in program.verdicts(board, Play(play_file, count_line, wrapped), slides, engine):
        yield from batch


def _expect_same(map_file: str, play_file: str, slides: Slides) -> None:
    def outcome(engine: Engine) -> list[object]:
        warnings: list[str] = []
        both = Text.of(map_file, "map", warnings.append), Text.of(play_file, "play")
        return [*until_error(_solved, *both, slides, engine), *warnings]

    expect(outcome("fast"), outcome("plain"), map=map_file, play=play_file, slides=slides)


def _expect_clean(board: Board, scenarios: list[Scenario], slides: Slides, gap: str) -> None:
    files = texts(board, scenarios)
    files["play"] = files["play"].replace(" ", gap)
    expected = [board, *minimax(board, scenarios, slides)]
    for engine in ENGINES:
        map_file, play_file = map(WatchedText.of, files.values())
        got = until_error(_solved, map_file, play_file, slides, engine)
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
    rng = random.Random(run.settings.seed)
    pick = rng.randint
    for _ in range(FILES[run.settings.deep]):
        board, slides = draw_board(pick, pick(1, 12), untidy=True), rng.choice(SLIDES)
        scenarios = [draw_scenario(pick, pick(0, pick(1, 12))) for _ in range(pick(2, 6))]
        _expect_clean(board, scenarios, slides, rng.choice([" ", " ", "\t", "  ", ","]))
        map_file, play_file = texts(board, scenarios).values()
        for _ in range(DAMAGED_COPIES // 4):
            _expect_same(damage(rng, map_file), play_file, slides)
        for _ in range(DAMAGED_COPIES - DAMAGED_COPIES // 4):
            _expect_same(map_file, damage(rng, play_file), slides)

    for link in "9 2", "2 9", "10 2", "9 9":  # only the last is no snake on the goal or beyond it
        _expect_same(f"3 3 0 2\n5 4\n{link}\n", "0\n", "chain")
    _check_late_endings()
    _check_edges_of_b()
    _check_count_lines()
    _check_forms([draw_scenario(pick, rounds) for rounds in (2, 1, 0, 12, 2, 3)])


def _check_forms(scenarios: list[Scenario]) -> None:
    board = Board(3, 4, ((2, 12), (5, 9)), ((11, 7), (3, 1)))  # every even total finishes
    clean = texts(board, scenarios)
    expected = [board, *minimax(board, scenarios)]
    maps, plays = map(every_form, clean.values())
    for form in maps:
        ways = zip(arrivals(maps[form]), arrivals(plays[form]), strict=False)
        for (map_file, play_file), engine in product(ways, ENGINES):
            both = Text(map_file(), "map"), Text(play_file(), "play")
            got = until_error(_solved, *both, "chain", engine)
            expect(got, expected, **clean, form=form, engine=engine)

    for count_line, counted, gap in LAYOUTS:
        files = texts(board, scenarios, counted)
        if gap:
            files = {name: gap.join(text.split()) + "\n" for name, text in files.items()}
        maps, plays = map(every_form, files.values())
        for form, engine in product(maps, ENGINES):
            both = Text(io.BytesIO(maps[form]), "map"), Text(io.BytesIO(plays[form]), "play")
            got = until_error(_solved, *both, "chain", engine, count_line, bool(gap))
            expect(got, expected, **files, form=form, engine=engine, count_line=count_line)


def _check_count_lines() -> None:
    """`auto` on every short file of the values that could be a count, a b or a roll."""
    rows = b"", b"\1", b"\2", b"\1\2"
    short = [Scenario(a, b) for a, b in product(rows, rows) if len(a) == len(b)]
    for scenarios in (list(each) for size in range(4) for each in product(short, repeat=size)):
        for counted, before in product((True, False) if scenarios else (True,), ("", "\n\n")):
            text = before + play_text(scenarios, counted)
            expect(until_error(Play, Text.of(text)), scenarios, play=text, of="the scenarios read")


def _check_late_endings() -> None:
    """Games that could end early but do not: here only an even total finishes."""
    scenarios = []
    for late in range(1, 20):
        odd, even_once = [1] + [2] * 20, [1] + [2] * (late - 1) + [1, 1] + [2] * (19 - late)
        scenarios += [Scenario(even_once, odd), Scenario(odd, even_once), Scenario(odd, odd)]
    scenarios.append(Scenario([1] + [2] * 299, [1] + [2] * 298 + [1]))
    _expect_clean(Board(1, 4, ((2, 4),), ((3, 1),)), scenarios, "chain", " ")


def _check_edges_of_b() -> None:
    """What chance would not reach: every width of b, its limit, and false digits."""
    board, opening = Board(1, 4), Scenario([1], [1])
    for rounds in 10, 123, 1234, MAX_ROUNDS:  # the last file is large enough for `auto` to go fast
        _expect_clean(board, [opening, *[Scenario([3] * rounds, [1] * rounds)] * 3], "chain", " ")
    too_many = (MAX_ROUNDS + 1, MAX_ROUNDS + 1), (2**16 + 2, 2), (100_002, 2)
    for b, rounds in *too_many, (":", 10), ("1 1", 11), ("00", 0):
        row = " ".join("3" * rounds)
        _expect_same(map_text(board), f"3\n1\n1\n1\n{b}\n{row}\n{row}\n1\n3\n3\n", "chain")

    text = b"3\n1 2 3\n4 5 6\n2\n1 1\n"
    block = observe(lambda: [each.tolist() for each in read_block(text, 2)[:2]])
    expect(block, [[3], [1, 2, 3, 4, 5, 6]], play=text, of="the rounds and rolls read fast")


CLAIMS = (
    Claim(
        "snakes.paths",
        "tested",
        "From text to verdicts, the plain path and the fast one both give the model's answers, "
        "and on a damaged file the same answers and the same error.",
        method="Random files, and copies with one character changed, are solved with each engine "
        "forced. Each must really take its path.",
        trusts=("the snakes model",),
        covers="solvers.programs.snakes.verdicts and the readers",
        cases=f"{FILES[False]} files, and one in every form, seed {{seed}}",
        deep_cases=f"{FILES[True]} files, and one in every form, seed {{seed}}",
        check=check_paths,
        cost=2,
    ),
)
