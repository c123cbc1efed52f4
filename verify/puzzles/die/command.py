"""The claims about `solve die`: its table, its plain and fast paths, and the real process.

Every expected total is the model's.
"""

from __future__ import annotations

import io
import random
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product

from ....models.data import OPERATIONS
from ....models.die import DIE
from ....solvers import die_table
from ....solvers.formats.text import WHOLE_ROW, Text
from ....solvers.formats.writers import die_text, lines
from ....solvers.programs import ENGINES, Engine
from ....solvers.programs.die import TABLE_PAYS, totals
from ...claims import Claim, Run, expect, observe
from ...claims.solving import (
    LONG,
    SAVED,
    Call,
    Trickle,
    WatchedText,
    arrivals,
    check_calls,
    damage,
    every_form,
    expect_faults_found,
    rewritten,
    until_error,
)
from ...kinds.machine.search import state_cover

FILES = 200
OBSERVED = "the totals, the lines read fast, and the data sets that used the table"

LAP = 12_000  # operations in a sequence that leaves the die as it was
LAPS = {False: 850, True: 110_000}  # by whether the run is deep: totals past 2**25 and 2**32
DATA_SETS = 105_000

ROW = 40  # operations on a line of the large file that is damaged
# Each stands in place of two operations, and keeps the letters by which the fast reader tells them.
FAULTS = ("Norht East", "Nort East", "NorthEast", "North x East", "North,,East", "North Ea\0st")


# ---- die.table and die.paths: the solver's functions, in this process


def _initials(operations: Sequence[str]) -> bytes:
    return "".join(name[0] for name in operations).encode()


def check_table(run: Run) -> None:
    """Compare every entry of the fast path's table with the model."""
    rows = observe(die_table.table)
    views = {DIE.view(orientation): orientation for orientation in state_cover(DIE)}
    expect(sorted(rows) if isinstance(rows, dict) else rows, sorted(views), rows="of the table")
    assert isinstance(rows, dict)
    faces_of = {id(row): faces for faces, row in rows.items()}
    words = [*product(OPERATIONS, repeat=1), *product(OPERATIONS, repeat=4)]
    checked = set()
    for faces, orientation in views.items():
        expect(len(rows[faces]), len(words), entries_for=faces)
        for word in words:
            after, gain = orientation, 0
            for operation in word:
                after = DIE.step(after, operation)
                gain += DIE.output(after)
            key = int.from_bytes(_initials(word), sys.byteorder)
            row, got = rows[faces].get(key, (None, None))
            expect((faces_of.get(id(row)), got), (DIE.view(after), gain), faces=faces, word=word)
            checked.add((faces, key))
    run.pin("entries", len(checked), 31_248)


def _solved(text: str, engine: Engine) -> tuple[list[object], int, int]:
    """Solve a text, and return the three things that OBSERVED names."""

    def uses_of_the_table() -> int:
        counts = die_table.table.cache_info()
        return counts.hits + counts.misses

    watched, before = WatchedText.of(text), uses_of_the_table()
    return until_error(totals, watched, engine), watched.fast_lines, uses_of_the_table() - before


def check_paths(run: Run) -> None:
    """Solve random files, damaged ones and untidy ones, with each engine."""
    rng = random.Random(run.settings.seed)
    for longest in range(1, FILES + 1):
        data_sets = [
            rng.choices(OPERATIONS, k=rng.randint(1, longest)) for _ in range(rng.randint(1, 5))
        ]
        text = die_text(data_sets, closing_zero=rng.random() < 0.5)
        expected = [DIE.total(data_set) for data_set in data_sets]
        size = sum(map(len, data_sets))
        usage_by_engine = {"plain": (0, 0), "auto": (size, 0), "fast": (size, len(data_sets))}
        for engine in ENGINES:
            expect(
                _solved(text, engine),
                (expected, *usage_by_engine[engine]),
                input=text,
                engine=engine,
                of=OBSERVED,
            )
        for damaged in (damage(rng, text) for _ in range(3)):
            plain, fast = (
                until_error(totals, Text.of(damaged), engine) for engine in ("plain", "fast")
            )
            expect(fast, plain, input=damaged, engine="fast, against plain")
        # Where a reader's blocks end depends on how the input arrives.
        initials = _initials(data_sets[0])
        cuts = [0, *sorted(rng.choices(range(len(initials) + 1), k=3)), len(initials)]
        blocks = [initials[start:end] for start, end in pairwise(cuts)]
        expect(observe(die_table.total, blocks), expected[0], blocks=blocks)

    # No input is long enough to overflow a wide integer, so the loop starts from a large total.
    for start in 2**31, 2**32, 2**64:
        expected_total = start + expected[0] - DIE.total([])
        expect(observe(die_table.total, blocks, start), expected_total, blocks=blocks, start=start)
    _check_forms([rng.choices(OPERATIONS, k=size) for size in (12, 1, 30)])
    _check_refusals()
    operations = rng.choices(OPERATIONS, k=4500)
    _check_untidy_lines(operations)
    _check_slow_pipe(operations)
    _check_large_faults(rng)


def _check_forms(data_sets: list[list[str]]) -> None:
    expected = list(map(DIE.total, data_sets))
    text = die_text(data_sets)
    for form, data in every_form(text).items():
        for arrival, engine in product(arrivals(data), ENGINES):
            got = until_error(totals, Text(arrival(), "input"), engine)
            expect(got, expected, input=text, form=form, engine=engine)


def _check_untidy_lines(operations: list[str]) -> None:
    """Indented lines of two operations, in lower case, are no reason to leave the fast path."""
    pairs = list(zip(operations[::2], operations[1::2], strict=True))
    for gap in " ", ",\t":
        text = f"{len(operations)}\n" + "".join(f" {a}{gap}{b}\n" for a, b in pairs).lower()
        expected = [DIE.total(operations)], len(pairs), 0
        expect(_solved(text, "auto"), expected, input=text, of=OBSERVED)


def _check_refusals() -> None:
    """Inputs that are nearly in an accepted form must be refused, at the line that is at fault."""
    for data, line in (
        (b"North\n1\nEast\n", 1),  # no title, but a missing count
        (b"0" * 1000 + b"1\nEast\n", 1),
        (b"3\n\n\n", 1),
        (b"3\n\nEast\n\n", 3),
        (b"2\nNorth,,East\n", 2),
        (b"2\nNorth" + b" " * 9000 + b",," + b" " * LONG + b"East\n", 2),
        (b"2\nEast\n\x1aEast\n", 3),
        (b"2\nEast\nEast\xe2", 3),
        (b"2\nEast\nEast # \0\n", 3),
    ):
        for engine in ENGINES:
            got = until_error(totals, Text(io.BytesIO(data), "input"), engine)
            places = [str(result).partition(": found")[0] for result in got]
            expect(places, [f"raised InputError: input:{line}"], input=data[:40], engine=engine)


def _check_large_faults(rng: random.Random) -> None:
    """One wrong line must be refused, however large its block and however far into the file."""

    def solve(text: Text) -> Iterator[int]:
        return totals(text, "auto")

    words = rng.choices(OPERATIONS, k=ROW)
    row, faults = " ".join(words), [" ".join([fault, *words[2:]]) for fault in FAULTS]
    rows = [str(3000 * ROW), *[row] * 3000]
    expect_faults_found(rng, solve, rows, faults, range(1, len(rows)))
    expect_faults_found(rng, solve, rows, [f"{row} East"], [len(rows) - 1], tries=1)
    column = [str(2500 * ROW), *words * 2500]
    expect_faults_found(rng, solve, column, ["Norht"], range(1, len(column)))
    # The operations that are too many come in one large block with the last of those announced.
    for announced in 2000 * ROW, 1000 * ROW:
        column[0] = str(announced)
        expect_faults_found(rng, solve, column, ["East"], [announced + 1], tries=1)
    rows = [str(60_000 * ROW), *[row] * 60_000]
    expect_faults_found(rng, solve, rows, faults[:1], range(55_000, len(rows)), tries=1)


def _check_slow_pipe(operations: list[str]) -> None:
    """One data set, and one line, must survive arriving in thousands of reads."""
    for gap in "\n", " ":
        text = die_text([operations]).replace("\n", gap)
        got = until_error(totals, Text(Trickle(text.encode(), 1), "input"), "fast")
        expect(got, [DIE.total(operations)], input=text, arriving="a byte at a time")


# ---- die.command: the real process


def _lap(rng: random.Random) -> list[str]:
    """Operations that leave the die as it was: a rotation's order is 1 to 4, so it divides 12."""
    return rng.choices(OPERATIONS, k=LAP // 12) * 12


def _small_calls(rng: random.Random) -> Iterator[Call]:
    data_sets = [rng.choices(OPERATIONS, k=size) for size in (1, 2, 3, 4, 5, 300)]
    text, totals = die_text(data_sets), list(map(DIE.total, data_sets))
    yield Call("a file", "die in", totals, {"in": text}, fast=False)
    yield Call("a closing 0", "die", totals, piped=[text, "0\n"])
    yield Call("no operations", "die -", [DIE.total([])], piped=["0\n"])
    yield Call("a title", "die -", totals, piped=["Dice\n", text], warnings=["<stdin>:1"])
    titled = {"in": f"{'North ' * 5000}and so on\n{text}"}
    yield Call("a long title", "die in", totals, titled, warnings=["in:1"])
    yield Call("a small file", "die --engine fast in", totals, {"in": text}, fast=True)
    yield Call("no such engine", "die --engine best", [], error="puzzleproof solve die")
    for count in 2**16 + 1, 2**32 + 1, 10**18:
        yield Call("too few operations", "die", [], piped=[f"{count}\nEast\n"], error="<stdin>:2")


def _calls_at_thresholds(rng: random.Random) -> Iterator[Call]:
    """Yield inputs on both sides of the sizes at which the solver or the reader changes path."""
    operations = rng.choices(OPERATIONS, k=TABLE_PAYS)
    total, last = DIE.total(operations), DIE.total(["East"])
    files = {"in": die_text([operations])}
    yield Call("the most that `auto` steps", "die in", [total], files, fast=False)
    files = {"in": die_text([operations, ["East"]])}
    yield Call("one operation more", "die in", [total, last], files, fast=True)

    data_sets = [operations[:size] for size in (WHOLE_ROW - 1, WHOLE_ROW, WHOLE_ROW + 1)]
    text = "".join(f"{len(data_set)} {' '.join(data_set)}\n" for data_set in data_sets)
    totals = list(map(DIE.total, data_sets))
    yield Call("a long line for each data set", "die", totals, piped=[text])
    for how, (forms, encoding) in SAVED.items():
        saved = rewritten(die_text([operations, ["East"]]), forms, encoding)
        yield Call(f"saved {how}", "die", [total, last], piped=[saved])


def _large_calls(rng: random.Random, deep: bool) -> Iterator[Call]:
    lap, rest = _lap(rng), rng.choices(OPERATIONS, k=7)
    gain = DIE.total(lap) - DIE.total([])

    def laps(number: int, gap: str = "\n") -> tuple[list[str], list[int]]:
        """Return the pieces of a data set with this many laps, and its total."""
        pieces = [f"{number * LAP + len(rest)}\n", *[lines(lap)] * number, lines(rest)]
        joined = {piece: piece.replace("\n", gap) for piece in set(pieces)}
        return [joined[piece] for piece in pieces], [number * gain + DIE.total(rest)]

    pieces, total = laps(100, " ")
    files = {"in": "".join(pieces)}
    yield Call("one long line", "die in --engine plain", total, files, fast=False)
    pieces, total = laps(30, ",")
    yield Call("one long line of cells", "die", total, piped=pieces)
    pieces, total = laps(LAPS[deep])
    yield Call("a large total", "die", total, piped=pieces, fast=True)

    short = [rng.choices(OPERATIONS, k=rng.randint(1, 2)) for _ in range(100)]
    solved = [(die_text([data_set]), DIE.total(data_set)) for data_set in short]
    texts, totals = zip(*rng.choices(solved, k=DATA_SETS), strict=True)
    text = "".join(texts) + "2\nNorth\nUp\n"
    last_line = text.count("\n")
    about = "many data sets, and a fault in the last"
    for options in ("", " --engine plain", " --engine fast") if deep else ("",):
        yield Call(about, f"die in{options}", totals, {"in": text}, error=f"in:{last_line}")


def check_command(run: Run) -> None:
    rng = random.Random(run.settings.seed)
    calls = chain(
        _small_calls(rng), _calls_at_thresholds(rng), _large_calls(rng, run.settings.deep)
    )
    check_calls(run, calls, "die_table")


def _cases(deep: bool) -> str:
    return f"up to {LAP * LAPS[deep]:,} operations and {DATA_SETS:,} data sets, seed {{seed}}"


CLAIMS = (
    Claim(
        "die.table",
        "proved",
        "Every entry of the fast path's table is what the model does in those operations.",
        method="Every entry is compared with the model.",
        trusts=("the die model",),
        covers="solvers.die_table.table",
        cases="all 31,248 entries",
        check=check_table,
        cost=0.3,
    ),
    Claim(
        "die.paths",
        "tested",
        "From text to totals, the plain path and the fast one both give the model's answers, "
        "and on a damaged file the same answers and the same error.",
        method="Random files, and copies with one character changed, are solved with each engine "
        "forced. Each must really take its path. Large files have one wrong line.",
        trusts=("the die model",),
        covers="solvers.programs.die.totals, die_table.total",
        cases=f"{FILES} files, and one in every form, seed {{seed}}",
        check=check_paths,
        cost=2,
    ),
    Claim(
        "die.command",
        "tested",
        "The real process prints the model's totals, by the path that its options and the size "
        "of the input call for.",
        method="The command runs as a child process, on files and pipes, in the forms that the "
        "manual accepts. A very long data set repeats operations that leave the die as it was.",
        trusts=("the die model", "the operating system"),
        covers="puzzleproof solve die",
        cases=_cases(False),
        deep_cases=_cases(True),
        check=check_command,
        cost=5,
    ),
)
