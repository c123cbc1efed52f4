"""The mutants, their trial, and the list of the code that they are made of."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

from puzzleproof.verify.claims import Settings
from puzzleproof.verify.mutation import Core, covering, equivalents, mutants, try_mutants
from puzzleproof.verify.registry import BUILT_IN, built_in, select

CORES = [core for name in BUILT_IN for core in built_in(name).cores()]


@pytest.fixture(scope="module")
def every():
    return mutants(CORES)


def test_every_mutant_is_a_change_and_no_excuse_is_stale(every):
    sources = {core.file: ast.dump(ast.parse((ROOT / core.file).read_text())) for core in CORES}
    assert all(ast.dump(ast.parse(each.source)) != sources[each.file] for each in every)
    assert not equivalents().keys() - {(each.file, each.before, each.after) for each in every}


@pytest.mark.parametrize(
    ("operator", "file", "text"),
    [
        ("narrowed integer", "solvers/snakes_numpy.py", "astype(np.int16)"),
        ("narrowed integer", "solvers/formats/snakes_play.py", "(self.done + (1)) & 0xFFFF"),
        ("truncated sequence", "solvers/snakes.py", "cells[:4096] == marked[:4096]"),
        ("truncated sequence", "solvers/formats/text.py", "[self._at:end][:4096]"),
        ("capped loop", "solvers/formats/die.py", "if not (missing): break"),
        ("capped loop", "cli/solve.py", "zip(range(4096), answers)"),
        ("dropped argument", "verify/puzzles/snakes/solve.py", "play, 'chain', arguments.engine"),
        ("dropped argument", "solvers/programs/snakes.py", "numpy_mover(board, 'chain')"),
        ("dropped call", "solvers/formats/robot.py", "reply = (line)"),
    ],
)
def test_short_cuts_reach_the_solvers_the_readers_and_the_glue(operator, file, text, every):
    assert any(
        (each.operator, each.file) == (operator, file) and text in each.diff for each in every
    )


def findings(chosen, *claims, timeout=120, recheck=False):
    trials = [(select([claim])[0], Settings(timeout=timeout)) for claim in claims]
    return [each for _, each in try_mutants([chosen], {chosen.file: trials}, recheck)]


def test_a_mutant_is_killed_by_the_first_claim_that_covers_it_and_survives_others(every):
    (mutant,) = (each for each in every if each.after == "result = 0")
    assert findings(mutant, "die.group", "die.solver", "die.induction") == [
        ("refuted", "die.solver")
    ]
    assert findings(mutant, "die.group") == [("survived", "")]
    unloadable = mutant._replace(source="raise ValueError")
    assert findings(unloadable, "die.solver") == [("does not load", "die.solver")]


def test_a_listed_mutant_meets_every_claim_only_in_a_recheck(every):
    (listed,) = (each for each in every if each.after == "onto = TOUR[moves - 2]")
    (wrong,) = (each for each in every if each.after == "ACTIONS = 11")
    disguised = listed._replace(source=wrong.source)
    assert findings(disguised, "die.samples", "robot.wins")[0].kind == "equivalent"
    assert findings(disguised, "die.samples", "robot.wins", recheck=True)[0].kind == "refuted"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_command_that_hangs_is_ended_with_its_worker(every, tmp_path):
    mutant = next(each for each in every if each.file == "cli/solve.py")
    fifo = tmp_path / "alive"
    subprocess.run(["mkfifo", fifo], check=True)
    hanging = f"import time\nalive = open({str(fifo)!r}, 'r+b', 0)\ntime.sleep(600)\n"
    found = findings(mutant._replace(source=hanging), "die.command", timeout=3)
    assert found == [("hangs", "die.command")]
    # Reading the pipe ends only once nothing holds it open.
    subprocess.run(["sh", "-c", ': > "$0" & cat "$0"', fifo], check=True, timeout=60)


def test_a_survivor_fails_the_command(cli, monkeypatch):
    cores = [Core("solvers/robot.py:next_command", ("robot.wins",))]
    monkeypatch.setattr(built_in("robot"), "cores", lambda: cores)
    done = cli("verify", "robot", "--mutants", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, 0 < report["killed"] < report["total"]) == (1, True)
    assert any(each["fate"] == "survived" and "+ " in each["diff"] for each in report["mutants"])


def test_a_sample_of_one_file_follows_the_seed(cli):
    def sample(seed):
        options = "--mutants", "--only", "solvers/die.py", "--sample", 2, "--seed", seed, "--json"
        return json.loads(cli("verify", "die.solver", *options).stdout)["mutants"]

    first = sample(1)
    assert [each["file"] for each in first] == ["solvers/die.py"] * 2
    assert first == sample(1) != sample(2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sample", "3"], "need --mutants"),
        (["--mutants", "--only", "die.py"], "found --only die.py, expected one of solvers/die.py"),
        (["die", "--mutants", "--only", "solvers/formats/text.py"], "text.py, expected one of"),
    ],
)
def test_bad_options_are_refused(arguments, message, cli):
    done = cli("verify", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_the_manual_lists_the_claims_that_cover_each_file():
    manual = (ROOT / "docs/verification.md").read_text()
    listed = {}
    for files, claims in re.findall(r"(?m)^\| (`[\w/]+\.py`.*?) \| (.*) \|$", manual):
        for file in re.findall(r"`(.+?)`", files):
            listed[file] = set(re.findall(r"`(.+?)`", claims))
    assert listed == {file: set(claims) for file, claims in covering(CORES).items()}


def test_no_solver_or_reader_that_solve_loads_is_left_out():
    script = """if True:
        import sys
        from puzzleproof.cli.main import main
        main("solve die examples/die/aoj.txt --engine fast".split())
        main("solve snakes examples/snakes/Map.txt examples/snakes/Play.txt --engine fast".split())
        main(["solve", "robot"])
        print(*sys.modules, file=sys.stderr)"""
    with open("examples/robot/replies-east.txt") as replies:
        done = subprocess.run(
            [sys.executable, "-c", script], stdin=replies, capture_output=True, text=True
        )
    modules = re.findall(r"puzzleproof\.((?:solvers|verify\.puzzles)\.\S+)", done.stderr)
    loaded = {name.replace(".", "/") + ".py" for name in modules}
    assert set(filter(lambda file: Path(file).exists(), loaded)) == {
        core.file for core in CORES if core.file.startswith(("solvers/", "verify/puzzles/"))
    }
