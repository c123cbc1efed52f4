"""python -m benchmarks [SECTION ...]: print Markdown tables, and exit 1 if a target is missed."""

from __future__ import annotations

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from puzzleproof.models.data import Board
from puzzleproof.verify.puzzles.snakes import matches

from . import games, inputs, interactives, judging, machines, solitaires
from .measure import PUZZLEPROOF, WORK, Job, Pair, compiled, measure, paired

EXAMPLES = Path("examples")
FIRST_RELEASE = "f0351fd"
RUNS, SHORT_RUNS = 5, 41


class Row(NamedTuple):
    cells: list[str]
    met: bool = True


def _solve(*arguments: str | Path, stdin: Path = Path("/dev/null")) -> Job:
    return Job([PUZZLEPROOF, "solve", *arguments], stdin)


def _ratio(work: str, pair: Pair, target: float | None = None, memory: float | None = None) -> Row:
    times = f"{pair.ours.seconds:.3f} s", f"{pair.theirs.seconds:.3f} s", f"{pair.ratio:.2f}"
    limits = (target, "{:g}"), (memory, "{:.0f} MB")
    wanted = ", ".join(form.format(limit) for limit, form in limits if limit)
    met = pair.ratio <= (target or pair.ratio) and pair.ours.megabytes <= (memory or float("inf"))
    return Row([work, *times, f"{pair.ours.megabytes:.0f} MB", wanted], met)


def start() -> Iterator[Row]:
    """Small input, against `python -c pass`"""
    snakes = EXAMPLES / "snakes"
    for work, job in {
        "Die, n = 10,000": _solve("die", inputs.die(10_000)),
        "Robot, one game": _solve("robot", stdin=EXAMPLES / "robot/replies-east.txt"),
        "Snakes, the example": _solve("snakes", snakes / "Map.txt", snakes / "Play.txt"),
    }.items():
        yield _ratio(work, paired(job, Job([sys.executable, "-c", "pass"]), SHORT_RUNS, False), 5)


def _snakes(board: Path, play: Path, *flags: str) -> Pair:
    return paired(
        _solve("snakes", board, play), Job([compiled("snakes", *flags), board, play]), RUNS
    )


def _short_games() -> tuple[Path, Path]:
    return EXAMPLES / "snakes/Map.txt", inputs.play(500_000, 1, 10)


def large() -> Iterator[Row]:
    """Large input, against C++ that reads with `cin` (die), or sweeps once and uses `fscanf`"""
    operations = inputs.die(10_000_000)
    pair = paired(_solve("die", stdin=operations), Job([compiled("die")], operations), RUNS)
    yield _ratio("Die, 10 million operations", pair, 3, 64)
    for name, kind in matches.KINDS.items():
        targets = (1, 128) if name == "cascade" else (0.5, 64)
        for ends, newline in ("LF", "\n"), ("CRLF", "\r\n"):
            pair = _snakes(inputs.board(kind), inputs.play(10_000, 1000, 1000, newline))
            yield _ratio(f"Snakes, 10,000 of b = 1,000, {name}, {ends}", pair, *targets)
    yield _ratio("Snakes, 500,000 of b ≤ 10", _snakes(*_short_games()), 2, 64)


def untidy() -> Iterator[Row]:
    """Other forms of input, against the same in its clean form; and the most links"""
    operations = inputs.die(2_000_000)
    lower = inputs.rewritten(operations, "lower", str.lower)
    pair = paired(_solve("die", lower), _solve("die", operations), RUNS)
    yield _ratio("Die, 2 million operations in lower case", pair, 3)
    board, play = inputs.board(matches.long_games), inputs.play(10_000, 1000, 1000)
    commas = inputs.rewritten(play, "commas", lambda text: text.replace(" ", ","))
    pair = paired(_solve("snakes", board, commas), _solve("snakes", board, play), RUNS)
    yield _ratio("Snakes, 10,000 of b = 1,000, with commas", pair, 3)
    few = inputs.play(10, 10, 10)
    jobs = [_solve("snakes", inputs.board(ten_links_a_cell, side), few) for side in (447, 141)]
    pair = paired(jobs[0], jobs[1], 3, False)
    yield _ratio("Snakes, 2 million links, against 200,000", pair, 15, 400)


def ten_links_a_cell(rng: random.Random, side: int) -> Board:
    return matches.scattered(rng, side, 5 * side**2, 5 * side**2)


def scaling() -> Iterator[Row]:
    """Ten times the input, against itself; memory may grow by a tenth with the scenarios"""
    long = inputs.board(matches.long_games), inputs.play(10_000, 1000, 1000)
    for name, (board, play) in {"b = 1,000": long, "b ≤ 10": _short_games()}.items():
        more = _solve("snakes", board, inputs.repeated(play, 10))
        pair = paired(more, _solve("snakes", board, play), 3, False)
        yield _ratio(f"Scenarios, {name}", pair, 12, 1.1 * pair.theirs.megabytes)
    for name, kind in matches.KINDS.items():
        jobs = [_solve("snakes", inputs.board(kind, side), long[1]) for side in (317, 100)]
        yield _ratio(f"Cells, {name}", paired(jobs[0], jobs[1], 3, False), 12)


def others() -> Iterator[Row]:
    """Against other C++, with no target"""
    rolls = inputs.play(10_000, 1000, 1000)
    for name, kind in matches.KINDS.items():
        yield _ratio(f"`fread`, {name}", _snakes(inputs.board(kind), rolls, "-DFREAD"))
    yield _ratio("`fread`, 500,000 of b ≤ 10", _snakes(*_short_games(), "-DFREAD"))
    for name, kind in matches.KINDS.items():
        pair = _snakes(inputs.board(kind), inputs.play(200, 1000, 1000), "-DRESWEEP")
        yield _ratio(f"A sweep a scenario, 200 scenarios, {name}", pair)


def _timed(work: str, target: float, *arguments: str | Path) -> Row:
    took = measure(Job([PUZZLEPROOF, *arguments]))
    cells = [work, f"{took.seconds:.1f} s", "", "", f"{took.megabytes:.0f} MB", f"{target:g} s"]
    return Row(cells, took.seconds <= target)


def crowded(rng: random.Random, side: int) -> Board:
    """10,000 short ladders, and a goal that is always out of reach: no set is ever shared."""
    feet = (rng.randint(1, side**2 - 2) for _ in range(side**2 - 1))
    ladders = tuple((foot, foot + 1 + (foot < 3000)) for foot in feet)
    return Board(side, side, ladders, ((side**2 - 1, 1),))


def scattered(rng: random.Random, side: int) -> Board:
    return matches.scattered(rng, side, side**2 // 2, side**2 // 2)


def funnel(rng: random.Random, side: int) -> Board:
    """Half the cells have a ladder onto one chain of snakes, which runs down the other half."""
    half, top = side**2 // 2, side**2 - 1
    chain = (*((head, head - 1) for head in range(half + 2, top + 1)), (half + 1, 1))
    return Board(side, side, tuple((foot, top) for foot in range(1, half + 1)), chain)


def certificates() -> Iterator[Row]:
    """Certificates of 100 scenarios of b = 1,000 on 100 by 100 cells"""
    file, play = WORK / "certificate.json", inputs.play(100, 1000, 1000)
    for name, kind in {
        "10,000 random links": scattered,
        "10,000 short links": crowded,
        "10,000 links in one chain": funnel,
        "long games": matches.long_games,
        "cascade": matches.cascade,
    }.items():
        yield _timed(
            f"Write, {name}", 30, "certify", "snakes", inputs.board(kind), play, "-o", file
        )
        size = file.stat().st_size / 1e6
        checked = _timed(f"Check its {size:.1f} MB (target 20)", 30, "check", file)
        yield checked._replace(met=checked.met and size < 20)


def explain() -> Iterator[Row]:
    """`explain snakes` on one long scenario, against `solve`"""

    def pair(board: Path, rounds: int, *options: str | Path) -> Pair:
        files = board, inputs.play(1, rounds, rounds)
        ours = Job([PUZZLEPROOF, "explain", "snakes", *files, *options])
        return paired(ours, _solve("snakes", *files), 3, False)

    yield _ratio("400 by 500, no links, b = 20,000", pair(inputs.bare(400, 500), 20_000), 5, 300)
    linked = pair(inputs.board(matches.long_games, 447), 20_000)
    yield _ratio("447 by 447, long games, b = 20,000", linked, 5, 300)
    page = WORK / "page.html"
    paged = pair(inputs.bare(100, 1000), 10_000, "--html", page)
    size = page.stat().st_size / 1e6
    row = _ratio(f"100 by 1,000, b = 10,000: a page of {size:.1f} MB (target 10)", paged)
    yield row._replace(met=size <= 10)


def suite() -> Iterator[Row]:
    """The verification suite; the default one against that of the first release"""
    WORK.mkdir(parents=True, exist_ok=True)
    archive = ["git", "archive", "--prefix=released/", FIRST_RELEASE]
    tree = subprocess.run(archive, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", WORK], input=tree, check=True)
    released = [
        "env",
        f"PYTHONPATH={WORK.resolve()}/released",
        sys.executable,
        "-P",
        "-m",
        "puzzleproof",
    ]
    pair = paired(Job([PUZZLEPROOF, "verify"]), Job([*released, "verify"]), 1, False)
    yield _ratio("`verify`", pair, 3)


def deep() -> Iterator[Row]:
    """The deep run"""
    yield _timed("`verify --deep`", 600, "verify", "--deep")


def judge() -> Iterator[Row]:
    """The judge, against a shell loop over the same cases; one case against `solve`"""
    for work, pair, target in judging.pairs():
        yield _ratio(work, pair, target)


def game() -> Iterator[Row]:
    """A game in a puzzle file, against a loop that only visits its states and moves, and others"""
    for work, pair, target, memory in games.pairs():
        yield _ratio(work, pair, target, memory)


def solitaire() -> Iterator[Row]:
    """A solitaire in a puzzle file, against a loop that only visits its states, and networkx"""
    for work, pair, target, memory in solitaires.pairs():
        yield _ratio(work, pair, target, memory)


def machine() -> Iterator[Row]:
    """A machine in a puzzle file"""
    for work, pair, target in machines.pairs():
        yield _ratio(work, pair, target)


def interactive() -> Iterator[Row]:
    """An Interactive in a puzzle file, against a loop that only calls `act` on every start"""
    WORK.mkdir(parents=True, exist_ok=True)
    for work, pair, target in interactives.pairs():
        yield _ratio(work, pair, target)
    for work, arguments in interactives.SEARCHES.items():
        took = measure(Job([PUZZLEPROOF, "verify", *arguments]))
        yield Row([work, f"{took.seconds:.1f} s", "", "", f"{took.megabytes:.0f} MB", ""])


SECTIONS = {
    each.__name__: each
    for each in (
        start,
        large,
        untidy,
        scaling,
        others,
        certificates,
        explain,
        suite,
        deep,
        judge,
        game,
        solitaire,
        interactive,
        machine,
    )
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"found {', '.join(unknown)}, expected any of {', '.join(SECTIONS)}")
    missed = 0
    for section in (SECTIONS[name] for name in names or SECTIONS):
        print(f"\n### {section.__doc__}\n\n| Work | Ours | Baseline | Ratio | Peak | Target |")
        print("|---|--:|--:|--:|--:|---|")
        for cells, met in section():
            print(f"| {' | '.join(cells)}{'' if met else ' MISSED'} |", flush=True)
            missed += not met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
