"""A second Machine against the rules, with `--solver`."""

import re

import pytest
from conftest import ROOT
from counter import RULES, machine, verify


@pytest.mark.parametrize(
    ("methods", "word", "got"),
    [
        ({"output": "def output(self, s): return True if s == 1 else s"}, "up", "True"),
        ({"output": "def output(self, s): return float(s)"}, "up", "1.0"),
        ({"output": "def output(self, s): return s or 9"}, "up down", "9"),
        (
            {"output": "def output(self, s): return s + 0 // s"},
            "up down",
            "raised ZeroDivisionError",
        ),
        ({"operations": "def operations(self): return ['up']"}, "down", "no operation 'down'"),
        ({"answer": "def answer(self, outputs): return str(outputs[-1])"}, "up up", "2"),
        (
            {
                "step": "def step(self, s, name): return s + (1 if name == 'up' else -1)",
                "output": "def output(self, s): return 7 if s == 500 else s % 3",
            },
            " ".join(["up"] * 500),
            "7",
        ),
    ],
    ids=["True", "float", "start", "raises", "operation", "answer", "endless"],
)
def test_a_twin_that_differs(methods, word, got, tmp_path, cli):
    both = machine(tmp_path / "m.py"), "--solver", machine(tmp_path / "twin.py", **methods)
    status, claim, _ = verify(cli, *both)
    assert status == 1 and claim["counterexample"]["input"].split()[1:] == word.split()
    assert claim["counterexample"]["got"].strip().partition(": ")[0] == got
    done = cli("certify", *both, "-o", tmp_path / "out")
    assert done.returncode == 1 and "the solver differs on" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("methods", "note"),
    [
        ({"output": "def output(self, s): return str(s)"}, ""),
        ({"operations": "def operations(self): return ['down', 'up', 'x']"}, "not tried: ['x']"),
        ({"start": "def start(self): return 3"}, "starts have different outputs"),
        ({"answer": "def answer(self, o): return ' '.join(map(str, o))"}, "outside the proof"),
        ({"top": "memo = {}", "output": "def output(self, s): return memo.setdefault(s, s)"}, ""),
    ],
)
def test_a_twin_that_agrees(methods, note, tmp_path, cli):
    both = machine(tmp_path / "m.py"), "--solver", machine(tmp_path / "twin.py", **methods)
    status, claim, notes = verify(cli, *both)
    assert (status, claim["strength"]) == (0, "proved")
    further = notes.removeprefix("m: 3 reachable states; the least equivalent machine has 3.")
    assert note in further if note else not further
    assert "keep nothing outside the state" in claim["scope"]
    assert cli("certify", *both, "-o", tmp_path / "out").returncode == 0
    done = cli("check", tmp_path / "out", "--model", *both)
    assert done.returncode == 0 and "These two tables, of 3 states and" in done.stdout


def test_an_own_answer_tells_a_number_from_its_text(tmp_path, cli):
    rules = machine(tmp_path / "m.py", answer="def answer(self, outputs): return str(sum(outputs))")
    twin = machine(tmp_path / "twin.py", output="def output(self, s): return str(s)")
    assert verify(cli, rules, "--solver", twin)[1]["counterexample"]["got"] == "'1'"
    twin = machine(
        tmp_path / "twin.py", "import numpy", output="def output(self, s): return numpy.int8(s)"
    )
    assert verify(cli, rules, "--solver", twin)[1]["status"] == "holds"


@pytest.mark.parametrize(
    ("top", "count", "place"),
    [
        ("", "self.n = n = getattr(self, 'n', 0) + 1", "self.n"),
        ("n = 0", "global n; n += 1", "n"),
        ("", "M.n = n = getattr(M, 'n', 0) + 1", "M.n"),
        ("calls = itertools.count()", "n = next(calls)", "`calls`"),
        ("log = {'all': []}", "log['all'].append(s); n = len(log['all'])", "log"),
        ("", "kept[0] += 1; n = kept[0]", "M.output"),
    ],
)
def test_a_hidden_counter_is_never_proved(top, count, place, tmp_path, cli):
    output = f"def output(self, s, kept=[0]): {count}; return s if n < 10**12 else 0"
    both = machine(tmp_path / "m.py"), "--solver", machine(tmp_path / "twin.py", top, output=output)
    _, claim, notes = verify(cli, *both)
    assert claim["strength"] == "tested" and re.search(f"(changes|use) {place}[, ]", notes)
    done = cli("certify", *both, "-o", tmp_path / "out")
    assert done.returncode == 1 and "no table describes the solver" in done.stderr


def test_a_setting_that_the_twin_lacks_is_noted(write, cli):
    fixed = (ROOT / RULES).read_text().replace("k: int = 24", "k = 24")
    status, _, notes = verify(cli, RULES, "--set", "k=5", "--solver", write("fixed.py", fixed))
    assert status == 1 and "no field for --set k" in notes


def test_a_solver_of_another_kind(cli):
    done = cli("verify", RULES, "--solver", "examples/puzzles/nim.py")
    assert done.returncode == 2 and "expected a second Machine" in done.stderr
