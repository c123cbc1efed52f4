"""Untidy input stays on the fast paths, which keep count of the lines."""

import pytest

from puzzleproof import InputError
from puzzleproof.solvers.formats.snakes_map import read_board
from puzzleproof.solvers.formats.snakes_numpy import read_block
from puzzleproof.solvers.formats.snakes_play import Play
from puzzleproof.solvers.programs.die import totals
from puzzleproof.solvers.programs.snakes import verdicts
from puzzleproof.verify.claims.solving import FORMS, WatchedText

UNTIDY = ["lower case", "upper case", "semicolons", "Arabic commas", "Persian digits", "CRLF"]


@pytest.mark.parametrize("form", UNTIDY)
def test_die(form):
    text = WatchedText.of(FORMS[form]("400\n" + "North East\nSouth West\n" * 100 + "1\nUp\n"))
    with pytest.raises(InputError, match=r"(?i)found 'up', expected one of") as error:
        list(totals(text, "auto"))
    assert (text.fast_lines, error.value.line) == (200, 203)


@pytest.mark.parametrize("form", [*UNTIDY, "quoted cells", "direction marks"])
def test_snakes(form):
    board = read_board(WatchedText.of("1 4 0 0"))
    text = WatchedText.of(FORMS[form]("2\n1 2\n1 1\n" * 100 + "2\n1 2\n1 7\n"))
    given = []
    with pytest.raises(InputError, match="expected a roll") as error:
        for batch in verdicts(board, Play(text), "chain", "fast"):
            given += batch
    assert (given, text.fast_lines, error.value.line) == (["First"] * 100, 297, 303)


def test_a_block_ends_at_the_scenarios_that_are_wanted():
    block = read_block(b"1\n3\n4\n\n0\n1\n5\n6\n", 2)
    assert (block.rounds.tolist(), block.rolls.tolist()) == ([1, 0], [3, 4])
    assert (block.size, block.lines) == (9, 5)


def test_links_share_the_numbers_of_their_cells():
    """Two million links would otherwise hold four million integers."""
    first, second = read_board(WatchedText.of("100 100 2 0\n1000 2000\n2000 3000\n")).ladders
    assert first[1] is second[0]
