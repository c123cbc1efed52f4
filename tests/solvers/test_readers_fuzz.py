"""Whatever the bytes, and however they arrive: the same answers, or the same clear error."""

import io
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from puzzleproof import InputError, Scenario
from puzzleproof.models.data import OPERATIONS, Board
from puzzleproof.models.die import DIE
from puzzleproof.solvers.formats.snakes_map import read_board
from puzzleproof.solvers.formats.snakes_play import Play
from puzzleproof.solvers.formats.text import Text
from puzzleproof.solvers.formats.writers import die_text, map_text, play_text
from puzzleproof.solvers.programs.die import totals
from puzzleproof.solvers.programs.snakes import verdicts
from puzzleproof.verify.claims.solving import Trickle
from puzzleproof.verify.puzzles.snakes.matches import minimax

BOARD = Board(2, 5, ((2, 9), (1, 4)), ((7, 3),))
NOISE = [
    b" ",
    b"\n",
    b"\r",
    b"\t",
    b",",
    b"#",
    b"0",
    b"1",
    b"7",
    b"-",
    b".",
    b"\x1a",
    b"\xff",
    b"N",
]

data_sets = st.lists(st.lists(st.sampled_from(OPERATIONS), min_size=1), min_size=1, max_size=4)
rounds = st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), max_size=4)
scenarios = st.lists(
    rounds.map(lambda each: Scenario([a for a, _ in each], [b for _, b in each])), min_size=1
)
edits = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 2), st.sampled_from([b"", *NOISE])), max_size=3
)


def edited(text, changes):
    data = text.encode()
    for at, removed, new in changes:
        at %= len(data) + 1
        data = data[:at] + new + data[at + removed :]
    return data


def snakes_answers(text, engine):
    board = read_board(text, fast=engine == "fast", alone=False)
    for batch in verdicts(board, Play(text), "chain", engine):
        yield from batch


def outcome(program, data, size):
    results = []
    for engine, stream in ("plain", io.BytesIO(data)), ("fast", Trickle(data, size)):
        answers = []
        try:
            answers.extend(program(Text(stream, "in"), engine))
        except InputError as error:
            assert re.fullmatch(r"in:\d+: found .*, expected .*", str(error))
            assert str(error).isprintable()
            answers.append(str(error))
        results.append(answers)
    assert results[0] == results[1]
    return results[0]


@settings(max_examples=300)
@given(data_sets, edits, st.sampled_from([1, 7, 64, 9999]))
def test_die(sets, changes, size):
    assert outcome(totals, die_text(sets).encode("utf-16"), size) == list(map(DIE.total, sets))
    data = edited(die_text(sets), changes)
    answers = outcome(totals, data, size)
    if all(isinstance(each, int) for each in answers):
        # Whatever is accepted must be what a naive reading of its words says.
        words = re.split(r"[\s,\x1a]+", re.sub("#[^\r\n]*", "", data.decode("latin-1")))
        read = re.findall(r"\d+((?: [A-Za-z]+)+)", " ".join(words).title())
        assert answers == ([DIE.total(each.split()) for each in read] or [1])


@settings(max_examples=300)
@given(scenarios, edits, st.sampled_from([1, 7, 64, 9999]))
def test_snakes(games, changes, size):
    text = map_text(BOARD) + play_text(games, count_line=True)
    assert outcome(snakes_answers, text.encode(), size) == minimax(BOARD, games)
    outcome(snakes_answers, edited(text, changes), size)


@given(st.binary(), st.integers(1, 9))
def test_any_bytes(data, size):
    assert outcome(totals, data, size)
    assert outcome(snakes_answers, data, size)
