"""What the readers forgive, and what they refuse."""

import io
import re

import pytest

from puzzleproof import InputError
from puzzleproof.solvers.formats.die import read_data_sets
from puzzleproof.solvers.formats.snakes_play import Play
from puzzleproof.solvers.formats.text import Text
from puzzleproof.verify.claims.solving import ENCODINGS, FORMS, every_form

DIE = "5\nNorth\nNorth\nEast\nSouth\nWest\n"
MAP = "2 5 1 1\n2 9\n7 3\n"
PLAY = "3\n1\n3\n1\n2\n1 1\n2 1\n1\n1\n1\n"
VERDICTS = "First\nSecond\nNone\n"


@pytest.mark.parametrize("engine", ["plain", "fast"])
@pytest.mark.parametrize("form", [*FORMS, *ENCODINGS])
def test_forms_read_as_the_clean_file(form, engine, write, cli):
    die, board, play = (
        write(str(n), every_form(text)[form]) for n, text in enumerate((DIE, MAP, PLAY))
    )
    for arguments, expected in (("die", die), "21\n"), (("snakes", board, play), VERDICTS):
        done = cli("solve", *arguments, "--engine", engine)
        assert (done.returncode, done.stdout) == (0, expected)
        assert ("warning: skipped" in done.stderr) if form == "a title" else not done.stderr


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("5\nnorth NORTH east\nSouth,West", "21\n"),
        ("1 North 1 East", "3\n5\n"),
        ("1\nNorth\n0\n", "3\n"),
        ("0\n", "1\n"),
    ],
)
def test_die_layouts(text, totals, write, cli):
    assert cli("solve", "die", write("in", text)).stdout == totals


@pytest.mark.parametrize(
    ("text", "printed", "message"),
    [
        ("2\nNorth\nNroth\n", "", r"3: found 'Nroth', expected one of .*did you mean North\?"),
        ("3\nNorth\nEast\n", "", "3: found only 2 of the 3 operations that line 1 announces"),
        ("3\nNorth\n0\n", "", "3: found '0' after only 1 of the 3 operations"),
        ("1\nNorth\nEast\n", "", "3: found 'East' after the 1 operation"),
        ("1\nNorth\n1\nUp\n", "3\n", "4: found 'Up'"),
        ("North\nEast\n", "", "1: found 'North', expected the number of operations"),
        ("North\n1\nEast\n", "", "1: found 'North', expected the number of operations"),
        ("1\nNorth\n0\n1\nEast\n", "3\n", "4: found '1', expected nothing after the closing 0"),
        ("0\n1\nEast\n", "", "2: found '1', expected nothing after"),
        ("2\nNorth,,East\n", "", "2: found an empty cell before 'East'"),
        ("-1\n1\nEast\n", "", "1: found '-1', expected the number of operations"),
        ("1.5\n1\nEast\n", "", "1: found '1.5'"),
        ("1st try\n1\nEast\n", "", "1: found '1st'"),
        ("One\nTwo\n1\nEast\n", "", "1: found 'One'"),
        ("\u00b2\nEast\nEast", "", "1: found '\u00b2'"),
        ("9" * 5000, "", "1: found a value of more than 1,000 characters"),
        ("", "", "1: found an empty file"),
        ("1\nNorth\n\x1a1\nEast", "", "3: found text after a Ctrl-Z"),
        (b"\x89PNG\r\n\x1a\n\0\0", "", "3: found binary data"),
        (DIE.encode("utf-16-le"), "", "1: found binary data"),
        (b"1\nNor\xe9th\n", "", r"2: found 'Nor\\xe9th', expected UTF-8"),
    ],
    ids=lambda value: repr(value)[:20],
)
@pytest.mark.parametrize("engine", ["plain", "fast"])
def test_die_errors(text, printed, message, engine, write, cli):
    path = write("in", text)
    done = cli("solve", "die", path, "--engine", engine)
    assert (done.returncode, done.stdout) == (2, printed)
    assert re.match(f"{re.escape(str(path))}:{message}", done.stderr), done.stderr


GOOD = "2\n3 1\n1 1\n"


@pytest.mark.parametrize(
    ("board", "play", "printed", "message"),
    [
        ("2 5 2 1\n2 9\n7 3\n", PLAY, "", "map:3: found the end of the input, .* snake 1 of the 1"),
        ("2 5 1 0\n2 9\n7 3\n", PLAY, "", "map:3: found '7 3', expected nothing after the 1 link"),
        ("2 5 1 0\n2 9 4\n", PLAY, "", "map:2: found '2 9 4', expected the two ends"),
        ("2 5 1 0\n2 11\n", PLAY, "", "map:2: found '11', expected a cell of the board"),
        ("2 5 1 0\n0 4\n", PLAY, "", "map:2: found '0'"),
        ("2 5 0 2\n5 4\n3 10\n", PLAY, "", "map:3: found a snake on the last cell"),
        ("0 5 0 0\n", PLAY, "", "map:1: found '0', expected the number of rows"),
        ("500 500 0 0\n", PLAY, "", "map:1: found 250,000 cells, expected at most 200,000"),
        ("9 9 2000000 1\n", PLAY, "", "map:1: found 2,000,001 links"),
        (PLAY, MAP, "", "map:1: .*swapped"),
        ("Rolls\n" + PLAY, MAP, "", "map:1: .*swapped"),
        (MAP, MAP, "", "play:1: .*swapped"),
        (MAP, "", "", "play:1: found the end of the input"),
        (MAP, GOOD + "2\n12\n1 2\n", "First\n", "play:5: found '12', expected a roll"),
        (MAP, GOOD + "2\n1 7\n1 2\n", "First\n", "play:5: found '7', expected a roll"),
        (MAP, GOOD + "2\n1\n1\n1 2\n", "First\n", "play:5: found 1 roll, .*--wrapped"),
        (MAP, GOOD + "2\n1 1\n1 2 3\n", "First\n", "play:6: found 3 rolls, expected 2"),
        (MAP, GOOD + "2\n1 1\n", "First\n", "play:5: found the end of the input, .* Second"),
        (MAP, GOOD + "2\n1,,1\n1 1\n", "First\n", "play:5: found an empty cell"),
        (MAP, GOOD + "20001\n", "First\n", "play:4: found '20001', expected b"),
        (MAP, GOOD + "1 1\n", "First\n", "play:4: found '1 1', expected only b"),
        (MAP, "2\n" + GOOD, "First\n", "play:4: found only 1 of the 2 scenarios"),
        (MAP, "2\n" + GOOD * 3, "First\n" * 2, "play:8: found '2', expected nothing after the 2"),
    ],
    ids=lambda value: repr(value)[:20],
)
@pytest.mark.parametrize("engine", ["plain", "fast"])
def test_snakes_errors(board, play, printed, message, engine, write, cli):
    done = cli("solve", "snakes", write("map", board), write("play", play), "--engine", engine)
    assert (done.returncode, done.stdout) == (2, printed)
    assert re.search(message, done.stderr), done.stderr


def test_missing_file_and_folder(tmp_path, cli):
    for path, message in (
        (tmp_path / "gone", f"{tmp_path}/gone: found no such file"),
        (tmp_path, f"{tmp_path}: found a folder"),
        ("\x1b[31m", "\\x1b[31m: found no such file"),
    ):
        done = cli("solve", "die", path)
        assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith(message)


@pytest.mark.parametrize(
    ("text", "count_line", "rounds"),
    [
        ("2\n1\n1\n1\n1\n1\n1\n", "auto", [1, 1]),
        ("2\n1 1\n1 1\n", "auto", [2]),
        ("1\n1\n1\n1\n", "auto", [1]),
        ("1\n1\n1\n", "auto", [1]),
        ("1\n1\n1\n0\n", "auto", [1, 0]),
        ("1\n2\n1 1\n1 1\n", "auto", [2]),
        ("1\n0\n", "auto", [0]),
        ("0\n", "auto", []),
        ("0\n\n\n", "auto", [0]),
        ("\n\n0\n# a\n# b\n", "auto", []),
        ("0\n0\n", "auto", [0, 0]),
        ("0\n", "no", [0]),
        ("0\n\n\n", "yes", []),
    ],
)
def test_count_line(text, count_line, rounds):
    assert [len(each.first) for each in Play(Text.of(text), count_line)] == rounds


def test_wrapped(write, cli):
    files = write("map", "2 5\n1 1 2\n9 7 3"), write("play", "3 1 3\n1 2 1\n1 2 1 1 1 1")
    assert cli("solve", "snakes", *files, "--wrapped", "--count-line", "yes").stdout == VERDICTS
    refused = cli("solve", "snakes", *files, "--wrapped")
    assert (refused.returncode, "--count-line yes or no" in refused.stderr) == (2, True)


def test_a_link_that_points_the_other_way_is_a_warning(write, cli):
    done = cli("solve", "snakes", write("map", "2 5 3 0\n1 4\n2 9\n7 3\n"), write("play", GOOD))
    assert (done.returncode, done.stdout) == (0, "First\n")
    assert "map:4: warning: '7 3' points the other way" in done.stderr


@pytest.mark.parametrize(
    ("filler", "snakes", "die"),
    [
        (b"7", "a value of more than", "a value of more than"),
        (b"x", "a value of more than", "a value of more than"),
        (b"\0", "binary data", "binary data"),
        (b"1 ", ".*, expected only b", "'1' after only 0 of the 1 operation"),
    ],
)
def test_endless_input_is_refused_at_once(filler, snakes, die):
    class Endless(io.BufferedIOBase):
        served = 0

        def read1(self, size):
            self.served += size
            assert self.served < 2_000_000
            return filler * (size // len(filler))

    with pytest.raises(InputError, match=f"endless:1: found {snakes}"):
        list(Play(Text(Endless(), "endless")))
    with pytest.raises(InputError, match=f"endless:1: found {die}"):
        [list(each.blocks) for each in read_data_sets(Text(Endless(), "endless"))]
