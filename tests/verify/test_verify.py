"""`verify` as a command, and that it refutes broken solvers."""

import json
from xml.etree import ElementTree

import pytest
from conftest import process

from puzzleproof import Board, Scenario
from puzzleproof.verify.claims import Settings, Undecided
from puzzleproof.verify.claims.runner import check_built_in
from puzzleproof.verify.pool import Pool
from puzzleproof.verify.puzzles.snakes.matches import Match, balanced_matches, mix
from puzzleproof.verify.registry import select


def claims(done):
    return {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}


def test_every_claim_holds(tmp_path):
    done = process("verify", "--json", "--seed", 7, "--junit", tmp_path / "junit.xml")
    assert done.returncode == 0, done.stdout
    report = claims(done)
    assert {claim["status"] for claim in report.values()} == {"holds"}
    assert "seed 7" in report["snakes.smt"]["scope"]
    assert len(ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase")) == len(report)


def test_selection(cli):
    listed = claims(cli("verify", "--list", "--json", "robot", "die.group"))
    every = claims(cli("verify", "--list", "--json"))
    assert list(listed) == ["die.group", *(name for name in every if name.startswith("robot."))]
    unknown = cli("verify", "die.grup")
    assert (unknown.returncode, "did you mean die.group?" in unknown.stderr) == (2, True)


def test_a_time_out_is_undecided(tmp_path, cli):
    done = cli("verify", "robot.minimal", "--timeout", 0.01, "--junit", tmp_path / "junit.xml")
    assert done.returncode == 3
    assert "robot.minimal is undecided" in done.stdout
    error = ElementTree.parse(tmp_path / "junit.xml").findtext(".//error")
    assert "ran out of time (0.01 s)" in error


WRONG_STEP = "solvers/die.py", "return top, east, 7 - south", "return top, 7 - east, south"
LATE_SLIP = (
    "solvers/die.py",
    "result += top",
    "result += top\n        if result > 900:\n            result += 1",
)
NO_CENTRE = "solvers/robot.py", '    _moves((*TOUR, "east", "south"), "win"),\n', ""
SHORTEST = (
    "solvers/snakes.py",
    "WINS if cells[-1] else",
    "WINS if cells[-1] and WINS not in fates else",
)


@pytest.mark.parametrize(
    ("change", "claim", "counterexample"),
    [
        (WRONG_STEP, "die.solver", {"input": "2\nRight\nNorth\n", "expected": "5", "got": "6"}),
        (WRONG_STEP, "die.induction", {"input": "2\nRight\nNorth\n"}),
        (LATE_SLIP, "die.induction", {}),
        (NO_CENTRE, "robot.wins", {"special": "centre"}),
        (NO_CENTRE, "robot.protocol", {"special": "centre"}),
        (("cli/solve.py", "return Status.OK", "return 4"), "robot.protocol", {}),
        (SHORTEST, "snakes.solver", {"map": "1 3 1 0\n1 3\n"}),
        (SHORTEST, "snakes.solver-random", {"engine": "plain"}),
        (SHORTEST, "snakes.sweep", {}),
        (SHORTEST, "snakes.theorem", {"of": "the solver, against F"}),
        (("models/snakes.py", "else 1 - state.player]", "else state.player]"), "snakes.smt", {}),
        (("models/robot.py", 'reply = "bump"', 'reply = "moved"'), "robot.encoding", {}),
        (("models/die.py", "int = 7 - 1", "int = 7"), "die.group", {}),
    ],
)
def test_a_broken_copy_is_refuted(change, claim, counterexample, broken):
    with Pool() as pool:
        package = broken(*change) / "puzzleproof"
        result = check_built_in(pool, *select([claim]), Settings(), package)
    assert result.status == "refuted" and result.counterexample
    assert result.counterexample.items() >= counterexample.items()


def test_a_refutation_prints_how_to_reproduce_it(broken):
    folder = broken(*WRONG_STEP)
    done = process("verify", "die.solver", "--json", cwd=folder)
    result = claims(done)["die.solver"]
    assert (done.returncode, result["status"]) == (1, "refuted")
    assert result["counterexample"]["input"] == "2\nRight\nNorth\n"
    done = process("verify", "die.solver", "--seed", 5, cwd=folder)
    assert "    Right\n    North\n" in done.stdout
    assert "reproduce: puzzleproof verify die.solver --seed 5" in done.stdout


def test_a_one_sided_mix_of_games_fails():
    cases = balanced_matches(0, 100, cells=8, rounds=2)
    assert min(mix(cases).values()) > 0
    with pytest.raises(Undecided, match="First"):
        mix(cases + [Match(Board(1, 9), Scenario([1], [1]), "chain")] * 100)
    with pytest.raises(Undecided, match="several snakes"):
        mix(
            case
            for case in cases
            if len({head for head, _ in case.board.snakes}) == len(case.board.snakes)
        )
