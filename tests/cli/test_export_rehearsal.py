"""`export` runs the programs first, and writes none that fails."""

import os
import re

import pytest
from conftest import needs, process
from exporting import EXAMPLES, PILE, alone

from puzzleproof.verify.export import rehearsal


def test_a_wrong_solution_that_no_test_catches_is_left_out(package):
    wrong = [name for name in package("robot", "--literal") if "wrong_answer" in name]
    assert wrong == ["submissions/wrong_answer/centre_forgotten.py"]


@pytest.mark.parametrize(
    ("puzzle", "file", "right", "wrong", "cause"),
    [
        ("die", "models/die.py", "east: int = 3", "east: int = 9", "the solution prints '34'"),
        ("die", "verify/puzzles/die/suite.py", "1, 1, MAX", "1, 6, MAX", "input validator"),
        ("robot", "solvers/robot.py", '"echo wait"', '"wait"', "the solution loses: command"),
    ],
)
def test_programs_that_fail_their_tests_are_not_written(puzzle, file, right, wrong, cause, broken):
    folder = broken(file, right, wrong)
    done = process("export", puzzle, "-o", "problem", cwd=folder)
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert os.listdir(folder) == ["puzzleproof"]


@pytest.mark.parametrize(
    ("rules", "status", "cause"),
    [
        (f"import numpy\n{PILE}", 2, "pile.py:1: found an import of numpy"),
        (f"{PILE}\ndef unused():\n    import beside\n", 2, "pile.py:26: found an import of beside"),
        (f"import puzzleproof.errors\n{PILE}", 2, "import of puzzleproof.errors"),
        (f"{PILE}\n    def solve(self, text):\n        return 'First'\n", 2, "expected Second"),
        (f"{PILE}\nopen('beside.py')\n", 1, "FileNotFoundError"),
        (alone("__import__('os')._exit(7)"), 1, "exits with status 7"),
        (alone("__import__('time').sleep(600)"), 1, "does not end"),
        ((EXAMPLES / "sorting.py").read_text().replace("int = 7", "int = 6"), 1, "no strategy"),
    ],
    ids=lambda value: value if len(str(value)) < 50 else "",
)
def test_files_that_cannot_be_exported(rules, status, cause, write, tmp_path, monkeypatch, cli):
    write("pile.py", rules), write("beside.py", "")
    monkeypatch.chdir(tmp_path)
    if cause == "does not end":
        monkeypatch.setattr(rehearsal, "PATIENCE", 1)
    done = cli("export", "pile.py", "--time-limit", 0.1, "-o", "pile")
    assert (done.returncode, cause in done.stderr) == (status, True), done.stderr
    assert not os.path.exists("pile")


@needs("pypy3")
def test_a_file_that_fails_on_pypy_gets_a_note(write, tmp_path, cli):
    rules = write("pile.py", f"import sys\nassert sys.implementation.name == 'cpython'\n{PILE}")
    done = cli("export", rules, "-o", tmp_path / "pile")
    assert done.returncode == 0
    assert re.search("with pypy3, and there, .* the solution .*: AssertionError", done.stderr)
