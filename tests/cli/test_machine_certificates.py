"""A Machine's certificates, and `check --model`."""

import os
import subprocess
import sys

from counter import RULES, machine

from puzzleproof.verify.kinds.machine import certificates


def test_check_model_names_what_differs(tmp_path, cli):
    cli(
        "certify",
        machine(tmp_path / "m.py"),
        "--solver",
        machine(tmp_path / "twin.py"),
        "-o",
        tmp_path / "out",
    )
    backwards = machine(tmp_path / "b.py", operations="def operations(self): return ['down', 'up']")
    assert cli("check", tmp_path / "out", "--model", backwards).returncode == 0
    for part, method in {
        "operations": {"operations": "def operations(self): return ['up']"},
        "transitions": {"step": "def step(self, s, name): return (s + 1) % 3"},
        "outputs": {"output": "def output(self, s): return -s"},
    }.items():
        other = machine(tmp_path / "other.py", **method)
        done = cli("check", tmp_path / "out", "--model", other)
        assert done.returncode == 1 and done.stdout.count(f"differ in the {part}") == 2
        done = cli(
            "check", tmp_path / "out", "--model", machine(tmp_path / "m.py"), "--solver", other
        )
        assert done.returncode == 1 and done.stdout.count(f"differ in the solver's {part}") == 1
    done = cli("check", tmp_path / "out", "--model", "examples/puzzles/nim.py")
    assert done.returncode == 1 and done.stdout.count("differ in the kind of puzzle") == 2


def test_a_table_does_not_depend_on_the_hash_seed(tmp_path):
    rules = machine(
        tmp_path / "m.py",
        operations="def operations(self): return list({'a', 'b', 'c', 'd'})",
        start="def start(self): return frozenset()",
        step="def step(self, state, name): return state ^ {name}",
        answer="def answer(self, outputs): return str(len(outputs[-1]))",
    )
    out = tmp_path / "out"
    for seed, *words in ("1", "certify", rules, "-o", out), ("2", "check", out, "--model", rules):
        command = [sys.executable, "-m", "puzzleproof", *words]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)


def test_a_table_too_large_to_certify(monkeypatch, tmp_path, cli):
    monkeypatch.setattr(certificates, "MAX_BYTES", 100)
    done = cli("certify", RULES, "-o", tmp_path / "out")
    assert done.returncode == 2 and "a table of 24 states" in done.stderr
