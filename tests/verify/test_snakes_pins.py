"""A snakes claim that checks less than its scope says is undecided."""

from itertools import islice

import pytest

from puzzleproof import Board, Scenario
from puzzleproof.verify.checker import theorem
from puzzleproof.verify.claims import Run, Settings, Undecided
from puzzleproof.verify.puzzles.snakes import algorithm_claims, encodings, matches, solver_claims
from puzzleproof.verify.puzzles.snakes.matches import Match


@pytest.mark.parametrize(
    ("name", "less"),
    [
        ("ENGINES", ("plain",)),
        ("SLIDES", ("chain",)),
        ("reachable", lambda track: islice(matches.reachable(track), 3)),
    ],
)
def test_a_board_counts_only_if_every_sweep_of_it_was_compared(name, less, monkeypatch):
    monkeypatch.setattr(solver_claims, "_expect_engines_to_differ", lambda: None)
    monkeypatch.setattr(solver_claims, name, less)
    with pytest.raises(Undecided, match="covered 0 small boards, where the scope promises 150"):
        solver_claims.check_sweep(Run(Settings()))


@pytest.fixture
def few_games(monkeypatch):
    monkeypatch.setattr(encodings, "SMT_GAMES", 12)
    monkeypatch.setattr(algorithm_claims, "SMT_GAMES", 12)
    monkeypatch.setattr(algorithm_claims, "mix", lambda games: {})
    return encodings.smt_matches(seed=0)


WITHOUT_A_CHOICE = Match(Board(1, 4), Scenario([3], [1]), "chain")


@pytest.mark.parametrize("repeated", [True, False], ids=["repeated", "constant"])
def test_a_game_counts_only_if_z3_had_to_decide_it(repeated, few_games, monkeypatch):
    few_games[-1] = few_games[0] if repeated else WITHOUT_A_CHOICE
    monkeypatch.setattr(algorithm_claims, "smt_matches", lambda seed, deep: few_games)
    with pytest.raises(Undecided, match="covered 11 games, where the scope promises 12"):
        algorithm_claims.check_smt(Run(Settings()))


@pytest.mark.parametrize("repeated", [True, False], ids=["repeated", "constant"])
def test_an_obligation_counts_only_if_z3_had_to_prove_it(repeated, monkeypatch):
    obligations = dict(theorem.obligations())
    first, *_, last = obligations
    obligations[last] = obligations[first] if repeated else (encodings.known(True),) * 2
    monkeypatch.setattr(theorem, "obligations", lambda: obligations)
    with pytest.raises(Undecided, match="covered 7 obligations, where the scope promises 8"):
        algorithm_claims.check_theorem(Run(Settings()))
