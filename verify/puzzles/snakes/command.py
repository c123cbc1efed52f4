"""The claim about `solve snakes` as a process. The cheapest calls come first."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ....models.data import SLIDES, Board, Scenario
from ....models.snakes import Track
from ....solvers.formats.writers import map_text, play_text
from ....solvers.programs.snakes import LINKS_PAY, TEXT_PAYS
from ...claims import Claim, Run
from ...claims.command import Call, check_calls
from ...claims.forms import SAVED, rewritten
from . import extremes
from .boards import draw_scenario
from .extremes import CELLS, LINKS, ROUNDS, Known, games
from .matches import minimax

LOOPS = (7, 11, 19, 23)  # the period, 33,649, is found near move 100,000 and used from there on
SCENARIOS = 1_100_000
PLAIN, FAST = "--engine plain", "--engine fast"


def _on_files(about: str, board: Board | str, play: str, answers: Sequence[str] = ()) -> Call:
    files = {"map": map_text(board) if isinstance(board, Board) else board, "play": play}
    return Call(about, "snakes map play", answers, files)


def _call(about: str, board: Board | str, known: Iterable[Known], options: str = "") -> Call:
    scenarios, verdicts = zip(*known, strict=True)
    return _with(_on_files(about, board, play_text(scenarios), verdicts), options)


def _with(call: Call, options: str, **files: str | bytes) -> Call:
    arguments = f"{call.arguments} {options}".strip()
    return call._replace(arguments=arguments, files={**call.files, **files})


def _piped(call: Call) -> Call:
    """Both files through standard input."""
    arguments = call.arguments.replace("map play", "-")
    return call._replace(arguments=arguments, files={}, piped=list(call.files.values()))


def _far_cells(rng: random.Random) -> Iterator[Call]:
    """Each engine and reading, both sides of each switch, and the places that input comes from."""
    board, about = extremes.relay(rng), "a relay to the last cell"
    known = {slides: [*games(rng, Track(board, slides), range(1, 61))] for slides in SLIDES}
    default = _call(about, board, known["chain"])
    single = _call(about, board, known["single"], "--slides single")
    yield default._replace(fast=False)
    yield single._replace(fast=False)
    yield _with(default, f"{FAST} --slides chain")._replace(fast=True)
    yield _with(single, FAST)._replace(fast=True)
    yield _piped(_with(single, PLAIN))
    board_text, play = default.files.values()
    yield Call(about, "snakes", default.answers, {"Map.txt": board_text, "PLAY.txt": play})
    yield Call(about, "snakes map", default.answers, {"map": board_text, "Play.txt": play})
    yield Call(about, "snakes map -", default.answers, {"map": board_text}, [play])
    yield Call(about, "snakes - play", default.answers, {"play": play}, [board_text])
    yield Call(about, "snakes - -", default.answers, piped=[board_text, play])
    yield single._replace(arguments="snakes map --slides single play")
    for rows in 1, CELLS:
        yield _with(default, "", map=map_text(board._replace(rows=rows, columns=CELLS // rows)))

    text = play_text([each.scenario for each in known["single"]])
    for size in TEXT_PAYS, TEXT_PAYS + 1:
        padded = "#".ljust(size - len(text) - 1) + "\n" + text
        yield _with(single, "", play=padded)._replace(fast=size > TEXT_PAYS)
    crowded = extremes.crowded_map(board, LINKS_PAY // 20)  # `auto` changes its mover midway
    yield _with(single, "", map=crowded)._replace(fast=True)
    wide = crowded.replace(" ", " 00000000").replace("\n", "\n00000000").rstrip("0")
    one_line = f"{wide}{3 * len(single.answers)} {3 * text}".replace("\n", " ")
    arguments = f"snakes - --slides single {PLAIN} --wrapped --count-line yes"
    yield Call("all on one line", arguments, 3 * [*single.answers], piped=[one_line], fast=False)

    moves = LINKS_PAY // 1000  # the most that `auto` makes without numpy, on 999 links
    bare = map_text(Board(1, moves + 2, ((1, 1),) * 999))
    short, whole = [1] * moves, [1] * (moves + 1)
    about = "a change of mover for the last move"
    yield _call(about, bare, [Known(Scenario(short, short), "None")])._replace(fast=False)
    yield _call(about, bare, [Known(Scenario(whole, whole), "First")])._replace(fast=True)


def _count_lines() -> Iterator[Call]:
    board = Board(1, 4)
    draw, won, empty = Scenario([1], [1]), Scenario([1], [3]), Scenario([], [])
    long = Scenario([3] * ROUNDS, [1] * ROUNDS)

    def call(scenarios: Sequence[Scenario], play: str, options: str = "") -> Call:
        verdicts = minimax(board, [Scenario(a[:2], b[:2]) for a, b in scenarios])  # over by then
        return _with(_on_files("the count line", board, play, verdicts), options)

    for scenarios in [won], [draw, won], [long], [empty, won]:
        yield call(scenarios, play_text(scenarios))
        yield call(scenarios, play_text(scenarios, count_line=True))
    yield call([], "0\n")
    for blank_lines in 2, 2**16:
        yield call([empty], "0\n" + "\n" * blank_lines)
    yield call([empty], "0\n", "--count-line no")
    yield call([], "0\n\n\n", "--count-line yes")
    yield call([won, draw], "1 1 3 1\n1 1", "--wrapped --count-line no")
    yield call([long], play_text([long]).replace(" ", "\n"), "--wrapped --count-line no")
    for gap in " 0", " " * 100:  # the second makes a row longer than the readers hold at once
        yield call([long], play_text([long]).replace(" ", gap))
    for count in 2**16 + 1, 2**32 + 1, 10**18:
        yield call([won], f"{count}\n{play_text([won])}")._replace(error="play:4")


def _refusals() -> Iterator[Call]:
    play = play_text([Scenario([1], [1])])
    for header in f"1 {CELLS + 1} 0 0", f"3 {CELLS // 3 + 1} 0 0", f"9 9 {LINKS} 1":
        yield _on_files("a map past a limit", f"{header}\n1 2\n", play)._replace(error="map:1")
    for header in f"9 9 {LINKS} 0", f"9 9 0 {LINKS}":
        call = _on_files("a map at a limit, cut short", f"{header}\n1 2\n", play)
        yield call._replace(error="map:2")
    for rounds in ROUNDS + 1, 2**16 + 1:
        call = _on_files("too many rounds", "1 4 0 0", f"{rounds}\n3 3\n3 3\n")
        yield call._replace(error="play:1")
    for options in "--wrapped", "--slides both", "--count-line maybe":
        yield _with(call, options)._replace(about="bad usage", error="puzzleproof solve snakes")
    call = _on_files("a stray link", "3 3 3 0\n7 3\n1 4\n2 6\n", play, ["None"])
    yield call._replace(warnings=["map:2"])


def _forms(rng: random.Random) -> Iterator[Call]:
    """Long enough for values and characters to straddle the blocks that a pipe delivers."""
    board = extremes.loops(LOOPS[:2])
    clean = _call("", board, games(rng, Track(board), range(1, 301)))
    for how, (forms, encoding) in SAVED.items():
        board_text, play = (rewritten(str(text), forms, encoding) for text in clean.files.values())
        yield Call(f"saved {how}", "snakes map -", clean.answers, {"map": board_text}, [play])


def _long_games(rng: random.Random) -> Iterator[Call]:
    """Wins in every early round, on both sides of each later power of two, and in the last."""
    board = extremes.loops(LOOPS)
    ends = [2**power + beyond for power in range(7, 15) for beyond in range(4)]
    ends += [*range(1, 128), *rng.sample(range(1, ROUNDS), 6), ROUNDS, ROUNDS, ROUNDS]
    call = _call("long games with a long period", board, games(rng, Track(board), ends))
    yield call._replace(fast=True)
    yield _piped(_with(call, PLAIN))._replace(fast=False)


def _many_games(rng: random.Random, deep: bool) -> Iterator[Call]:
    board = Board(1, 9, ((2, 6),))
    short = [draw_scenario(rng.randint, rng.randint(1, 3)) for _ in range(200)]
    solved = [
        (play_text([each]), verdict)
        for each, verdict in zip(short, minimax(board, short), strict=True)
    ]
    # Games of no rounds take least room, so they put the most scenarios into one block.
    mixed = solved + [("0\n", "None")] * 30 * len(solved)
    drawn = rng.choices(solved, k=70_000) + rng.choices(mixed, k=SCENARIOS - 70_000)
    for options, number in ("", SCENARIOS), (PLAIN, SCENARIOS if deep else 140_000):
        texts, verdicts = ([game[part] for game in drawn[-number:]] for part in range(2))
        play = f"{number}\n{''.join(texts)}1\n1\n1\n"
        surplus = play.count("\n") - 2
        call = _on_files("one scenario more than announced", board, play, verdicts)
        yield _with(call, options)._replace(error=f"play:{surplus}")


def _largest(deep: bool) -> Iterator[Call]:
    for options, teeth, links in (PLAIN, 23_000, LINKS if deep else 180_000), ("", 66_000, LINKS):
        board, known = extremes.comb(teeth)
        *others, last = board.snakes
        crowded = extremes.crowded_map(board._replace(snakes=(*others, last[::-1])), links)
        call = _call("many links, the last of them reversed", crowded, known, options)
        yield call._replace(warnings=[f"map:{1 + links}"])
    for options in ("", FAST) if deep else ("",):
        yield _call("the longest walk", *extremes.walk(ROUNDS), options)


def check_command(run: Run) -> None:
    rng, deep = random.Random(run.settings.seed), run.settings.deep
    small = chain(_far_cells(rng), _count_lines(), _refusals(), _forms(rng))
    large = chain(_long_games(rng), _many_games(rng, deep), _largest(deep))
    check_calls(run, chain(small, large), "snakes_numpy")


CASES = f"up to {CELLS:,} cells, {LINKS:,} links, {ROUNDS:,} rounds and {SCENARIOS:,} scenarios"

CLAIMS = (
    Claim(
        "snakes.command",
        "tested",
        "The real process prints the right verdicts up to the stated limits, by the path that its "
        "options and the size of the input call for.",
        method="The command runs as a child process, on files and pipes, in the forms that the "
        "manual accepts. Large games are built so that the verdict is known, and depends on the "
        "last cell, link, round or scenario.",
        trusts=("the snakes model", "snakes.theorem", "the operating system"),
        covers="puzzleproof solve snakes",
        cases=f"{CASES}, seed {{seed}}",
        deep_cases=f"{CASES}, each on both paths, seed {{seed}}",
        check=check_command,
        cost=17,
    ),
)
