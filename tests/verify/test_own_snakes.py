"""`verify snakes --solver`."""

import json

import pytest
from conftest import ROOT

from puzzleproof.verify.puzzles.snakes.own_solver import _every_game, _larger_games
from puzzleproof.verify.puzzles.snakes.suite import MAX_SIDE, is_settled

SOLVERS = ROOT / "examples/solvers/snakes"


@pytest.fixture
def verified(cli):
    def claim(path):
        done = cli("verify", "snakes", "--solver", path, "--json", "--timeout", 280)
        (only,) = json.loads(done.stdout)["claims"]
        assert only["id"] == "snakes.solver"
        assert done.returncode == ("holds", "refuted").index(only["status"])
        return only

    return claim


def test_a_plain_right_solver_is_bounded(verified):
    claim = verified(SOLVERS / "right.py")
    assert (claim["status"], claim["strength"]) == ("holds", "bounded")
    assert claim["facts"]["games"] == 42_408 and claim["facts"]["larger games"] > 400


def test_every_game_is_one_that_the_statement_settles():
    small, larger = list(_every_game(False)), list(_larger_games(1, False))
    assert small and max(case.board.cells for case in larger) == MAX_SIDE**2
    assert all(map(is_settled, small + larger))


def test_a_greedy_solver_fails_on_three_cells(verified):
    found = verified(SOLVERS / "greedy.py")["counterexample"]
    assert found["map"].split() == list("131013")
    assert found["expected"] == "First" and found["got"] in ("Second", "None")


def test_a_long_game_is_shrunk_to_the_first_round_that_fails(verified, monkeypatch):
    monkeypatch.setattr("puzzleproof.verify.puzzles.snakes.own_solver.SHRINKS", 400)
    found = verified(SOLVERS / "impatient.py")["counterexample"]
    assert (found["play"].split()[1], found["got"]) == ("101", "None")


@pytest.mark.parametrize(
    ("body", "got"),
    [
        ("return None", "the NoneType None, not the text"),
        ("return 'Draw'", "the str 'Draw', not the text"),
        ("return board.cell", "raised AttributeError"),
        ("raise SystemExit", "called exit()"),
    ],
)
def test_whatever_is_no_verdict_refutes(body, got, verified, write):
    claim = verified(write("mine.py", f"def verdict(board, scenario):\n    {body}\n"))
    assert got in claim["counterexample"]["got"]


def test_there_is_nothing_to_certify(cli, tmp_path):
    done = cli("certify", "snakes", "--solver", SOLVERS / "right.py", "-o", tmp_path / "proofs")
    assert done.returncode == 2 and "nothing to certify" in done.stderr
