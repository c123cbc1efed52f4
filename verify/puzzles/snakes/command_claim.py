"""The claim `snakes.command`: the real process, on inputs up to the stated limits."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle, islice
from typing import NamedTuple

from ....models.data import SLIDES, VERDICTS, Board, Link, Scenario, Verdict
from ....models.snakes import Track
from ....solvers.formats.writers import map_text, play_text
from ....solvers.programs.snakes import LINKS_PAY, TEXT_PAYS
from ...claims import Claim, Run
from ...claims.solving import (
    SAVED,
    Call,
    check_calls,
    rewritten,
)
from .matches import (
    CELLS,
    LINKS,
    ROUNDS,
    TRAP,
    RememberingTrack,
    draw_scenario,
    fates,
    high_rolls,
    minimax,
)

# ---- Games at the limits: of cells, rounds, period or links
#
# Their verdicts follow from the model's moves and from how they are built. No solver is asked.


class KnownGame(NamedTuple):
    scenario: Scenario
    verdict: Verdict


def relay(rng: random.Random) -> Board:
    """Make the largest board, with one route that leads up it past several powers of two.

    The route ends in a loop below the goal, which differs between the two readings of the slides.
    """
    ladders: list[Link] = []
    snakes: list[Link] = [(TRAP + 1, TRAP)]
    foot = 1
    for station in *(2**power - 2 for power in (7, 8, 12, 15, 16, 17)), CELLS - 50:
        ladders.append((foot, station))
        foot = station + rng.randint(5, 9)
        snakes.append((foot + 1, TRAP))
    ladders += [(foot, CELLS - 10), (CELLS - 15, CELLS - 1), (CELLS - 28, CELLS)]
    snakes += [(CELLS - 10, CELLS - 20), (CELLS - 20, CELLS - 30)]
    return Board(400, CELLS // 400, tuple(ladders), tuple(snakes))


def loops(lengths: Sequence[int]) -> Board:
    """Make a board with loops of these lengths, whose sets repeat only after their product.

    Every multiple of a length is a total that finishes.
    """
    goal = TRAP + 2 + sum(lengths) + len(lengths)
    ladders: list[Link] = []
    snakes: list[Link] = [(TRAP + 1, TRAP)]
    start = TRAP + 2
    for length in lengths:
        ladders += [(1, start), (start + length - 2, goal)]
        snakes.append((start + length, start))
        start += length + 1
    return Board(1, goal, tuple(ladders), tuple(snakes))


def known_games(rng: random.Random, track: Track, ends: Sequence[int]) -> Iterator[KnownGame]:
    """Yield a game that is won in each of these rounds, where one can be, and then a draw.

    The board must have the `TRAP`, so that nobody has to overshoot. Both players keep off the
    finishing totals, until one roll is changed to land on one.
    """
    by_total = fates(track, 6 * max(ends))
    finishing = {total for total, fate in enumerate(by_total) if fate == "finishes"}
    rows = [high_rolls(rng, finishing, max(ends)) for _ in range(2)]
    # The players take turns to win, and change places after every four games.
    for end, winner in zip(ends, cycle((0, 1, 0, 1, 1, 0, 1, 0))):
        rounds = rng.choice((end, end + 3))
        rolls = [row[:rounds] for row in rng.sample(rows, 2)]
        before = sum(rolls[winner][: end - 1])
        winning = [roll for roll in range(1, 7) if before + roll in finishing]
        if winning:
            rolls[winner][end - 1] = rng.choice(winning)
            yield KnownGame(Scenario(*rolls), VERDICTS[winner])
    yield KnownGame(Scenario(*rows), "None")


def walk(rounds: int) -> tuple[Board, list[KnownGame]]:
    """Make a board with no links, on which a row of sixes overshoots by one move, and two games."""
    sixes, finishes, falls_short = ([6] * (rounds - 1) + [last] for last in (6, 5, 4))
    return Board(6, rounds), [
        KnownGame(Scenario(finishes, falls_short), "First"),
        KnownGame(Scenario(sixes, falls_short), "Second"),
    ]


def comb(teeth: int) -> tuple[Board, list[KnownGame]]:
    """Make a board on which move 2 finishes only by a chain of `teeth` snakes, and three games.

    Each head of the chain also leads to a dead end, so that it cannot be slid down in one run.
    """
    bottom = 10
    heads = range(bottom + 3, bottom + 3 * teeth + 1, 3)
    snakes = [
        link
        for head in heads
        for link in ((head, head - 3), (head, head - 1), (head - 1, head - 2))
    ]
    return Board(400, CELLS // 400, ((1, heads[-1]), (bottom, CELLS)), tuple(snakes)), [
        KnownGame(Scenario([1], [1]), "None"),
        KnownGame(Scenario([1], [2]), "Second"),
        KnownGame(Scenario([2], [1]), "First"),
    ]


def crowded_map(board: Board, links: int) -> str:
    """Write the board's map, padded to this many links with ones that change nothing.

    The board's own links come first and last of each kind.
    """

    def lines(pairs: Iterable[Link]) -> str:
        return "".join(f"{a} {b}\n" for a, b in pairs)

    idle = links - len(board.ladders) - len(board.snakes)
    repeats = idle // 3  # of the first snake
    snakes = len(board.snakes) + repeats
    # A ladder to the next cell leads where a step does. There is one from every cell, if they fit.
    steps = (f"{cell} {cell + 1}\n" for cell in range(1, board.cells))
    return (
        f"{board.rows} {board.columns} {links - snakes} {snakes}\n"
        + lines(board.ladders[:1])
        + "".join(islice(cycle(steps), idle - repeats))
        + lines(board.ladders[1:])
        + lines(board.snakes[:1]) * repeats
        + lines(board.snakes)
    )


# ---- Calls of the real command


LOOPS = (7, 11, 19, 23)  # the period, 33,649, is found near move 100,000 and used from there on
SCENARIOS = 1_100_000
PLAIN, FAST = "--engine plain", "--engine fast"


def _on_files(about: str, board: Board | str, play: str, answers: Sequence[str] = ()) -> Call:
    """Make a call of `solve snakes map play`, with the answers that it must print."""
    files = {"map": map_text(board) if isinstance(board, Board) else board, "play": play}
    return Call(about, "snakes map play", answers, files)


def _on_games(
    about: str, board: Board | str, known: Iterable[KnownGame], options: str = ""
) -> Call:
    """Make a call on games whose verdicts are known."""
    scenarios, verdicts = zip(*known, strict=True)
    return _changed(_on_files(about, board, play_text(scenarios), verdicts), options)


def _changed(call: Call, options: str, **files: str | bytes) -> Call:
    """Return the call with more options, and with these files in place of its own."""
    arguments = f"{call.arguments} {options}".strip()
    return call._replace(arguments=arguments, files={**call.files, **files})


def _piped(call: Call) -> Call:
    """Return the call with both files sent through standard input."""
    arguments = call.arguments.replace("map play", "-")
    return call._replace(arguments=arguments, files={}, piped=list(call.files.values()))


def _far_cells(rng: random.Random) -> Iterator[Call]:
    """Yield calls on the largest board.

    They cover each engine and reading, each place that input can come from, and both sides of each
    size at which `auto` changes its engine.
    """
    board, about = relay(rng), "a relay to the last cell"
    known = {slides: [*known_games(rng, Track(board, slides), range(1, 61))] for slides in SLIDES}
    default = _on_games(about, board, known["chain"])
    single = _on_games(about, board, known["single"], "--slides single")
    yield default._replace(fast=False)
    yield single._replace(fast=False)
    yield _changed(default, f"{FAST} --slides chain")._replace(fast=True)
    yield _changed(single, FAST)._replace(fast=True)
    yield _piped(_changed(single, PLAIN))
    board_text, play = default.files.values()
    yield Call(about, "snakes", default.answers, {"Map.txt": board_text, "PLAY.txt": play})
    yield Call(about, "snakes map", default.answers, {"map": board_text, "Play.txt": play})
    yield Call(about, "snakes map -", default.answers, {"map": board_text}, [play])
    yield Call(about, "snakes - play", default.answers, {"play": play}, [board_text])
    yield Call(about, "snakes - -", default.answers, piped=[board_text, play])
    yield single._replace(arguments="snakes map --slides single play")
    for rows in 1, CELLS:
        yield _changed(default, "", map=map_text(board._replace(rows=rows, columns=CELLS // rows)))

    text = play_text([game.scenario for game in known["single"]])
    for size in TEXT_PAYS, TEXT_PAYS + 1:
        padded = "#".ljust(size - len(text) - 1) + "\n" + text
        yield _changed(single, "", play=padded)._replace(fast=size > TEXT_PAYS)
    crowded = crowded_map(board, LINKS_PAY // 20)  # `auto` changes its mover midway
    yield _changed(single, "", map=crowded)._replace(fast=True)
    wide = crowded.replace(" ", " 00000000").replace("\n", "\n00000000").rstrip("0")
    one_line = f"{wide}{3 * len(single.answers)} {3 * text}".replace("\n", " ")
    arguments = f"snakes - --slides single {PLAIN} --wrapped --count-line yes"
    yield Call("all on one line", arguments, 3 * [*single.answers], piped=[one_line], fast=False)

    moves = LINKS_PAY // 1000  # the most that `auto` makes without numpy, on 999 links
    bare = map_text(Board(1, moves + 2, ((1, 1),) * 999))
    short, whole = [1] * moves, [1] * (moves + 1)
    about = "a change of mover for the last move"
    yield _on_games(about, bare, [KnownGame(Scenario(short, short), "None")])._replace(fast=False)
    yield _on_games(about, bare, [KnownGame(Scenario(whole, whole), "First")])._replace(fast=True)


def _count_lines() -> Iterator[Call]:
    """Yield calls on play files with and without a first line that counts the scenarios."""
    board = Board(1, 4)
    draw, won, empty = Scenario([1], [1]), Scenario([1], [3]), Scenario([], [])
    long = Scenario([3] * ROUNDS, [1] * ROUNDS)

    def call(scenarios: Sequence[Scenario], play: str, options: str = "") -> Call:
        verdicts = minimax(board, [Scenario(a[:2], b[:2]) for a, b in scenarios])  # over by then
        return _changed(_on_files("the count line", board, play, verdicts), options)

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
    """Yield calls that must end in an error or a warning."""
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
        yield _changed(call, options)._replace(about="bad usage", error="puzzleproof solve snakes")
    call = _on_files("a stray link", "3 3 3 0\n7 3\n1 4\n2 6\n", play, ["None"])
    yield call._replace(warnings=["map:2"])


def _forms(rng: random.Random) -> Iterator[Call]:
    """Yield a call for each way of saving a file, long enough to straddle the blocks of a pipe."""
    board = loops(LOOPS[:2])
    clean = _on_games("", board, known_games(rng, RememberingTrack(board), range(1, 301)))
    for how, (forms, encoding) in SAVED.items():
        board_text, play = (rewritten(str(text), forms, encoding) for text in clean.files.values())
        yield Call(f"saved {how}", "snakes map -", clean.answers, {"map": board_text}, [play])


def _long_games(rng: random.Random) -> Iterator[Call]:
    """Yield calls with wins in each early round, just past each power of two, and in the last."""
    board = loops(LOOPS)
    ends = [2**power + beyond for power in range(7, 15) for beyond in range(4)]
    ends += [
        *range(1, 128),
        *rng.sample(range(1, ROUNDS), 6),
        ROUNDS,
        ROUNDS,
        ROUNDS,
        *range(1, 20),
    ]
    call = _on_games(
        "long games with a long period", board, known_games(rng, RememberingTrack(board), ends)
    )
    yield call._replace(fast=True)
    yield _piped(_changed(call, PLAIN))._replace(fast=False)


def _many_games(rng: random.Random, deep: bool) -> Iterator[Call]:
    """Yield calls with very many scenarios, and one more than the count line announces."""
    board = Board(1, 9, ((2, 6),))
    short = [draw_scenario(rng.randint, rng.randint(1, 3)) for _ in range(200)]
    solved = [
        (play_text([scenario]), verdict)
        for scenario, verdict in zip(short, minimax(board, short), strict=True)
    ]
    # Games of no rounds take least room, so they put the most scenarios into one block.
    mixed = solved + [("0\n", "None")] * 30 * len(solved)
    drawn = rng.choices(solved, k=70_000) + rng.choices(mixed, k=SCENARIOS - 70_000)
    for options, number in ("", SCENARIOS), (PLAIN, SCENARIOS if deep else 140_000):
        plays, verdicts = ([game[part] for game in drawn[-number:]] for part in range(2))
        play = f"{number}\n{''.join(plays)}1\n1\n1\n"
        surplus = play.count("\n") - 2
        call = _on_files("one scenario more than announced", board, play, verdicts)
        yield _changed(call, options)._replace(error=f"play:{surplus}")


def _largest(deep: bool) -> Iterator[Call]:
    """Yield calls with the most links, and with the longest game on a board that has none."""
    for options, teeth, links in (PLAIN, 23_000, LINKS if deep else 180_000), ("", 66_000, LINKS):
        board, known = comb(teeth)
        *others, last = board.snakes
        crowded = crowded_map(board._replace(snakes=(*others, last[::-1])), links)
        call = _on_games("many links, the last of them reversed", crowded, known, options)
        yield call._replace(warnings=[f"map:{1 + links}"])
    for options in ("", FAST) if deep else ("",):
        yield _on_games("the longest walk", *walk(ROUNDS), options)


def check_command(run: Run) -> None:
    """Run the command on every call, the cheapest first."""
    rng, deep = random.Random(run.settings.seed), run.settings.deep
    small = chain(_far_cells(rng), _count_lines(), _refusals(), _forms(rng))
    large = chain(_long_games(rng), _many_games(rng, deep), _largest(deep))
    check_calls(run, chain(small, large), "snakes_numpy")


COMMAND_SCOPE = (
    f"up to {CELLS:,} cells, {LINKS:,} links, {ROUNDS:,} rounds and {SCENARIOS:,} scenarios"
)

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
        cases=f"{COMMAND_SCOPE}, seed {{seed}}",
        deep_cases=f"{COMMAND_SCOPE}, each on both paths, seed {{seed}}",
        check=check_command,
        cost=17,
    ),
)
