"""What every kind of puzzle file shares: loading, `--set`, `new`, and a user's mistakes."""

import json
import os
import pty
import subprocess

import pytest
from conftest import process

from puzzleproof import Undecided, check_claims
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle
from puzzleproof.verify.rules import user_code

COUNTER = """\
from dataclasses import dataclass
from typing import Literal

from puzzleproof import Machine


@dataclass(frozen=True)
class Counter(Machine):
    size: int = 3
    loud: bool = False
    steps: tuple[int, ...] = (1,)
    mode: Literal["a", "b"] = "a"
    most: int | None = None

    def start(self):
        return 0

    def operations(self):
        return ["up"]

    def step(self, state, operation):
        return (state + 1) % self.size

    def output(self, state):
        return state
"""
STEP = "return (state + 1) % self.size"


@pytest.mark.parametrize(
    "what", ["game", "interactive", "machine", "solitaire", "die", "robot", "snakes"]
)
def test_a_new_file_verifies_as_written(what, tmp_path, cli):
    path = tmp_path / "mine.py"
    assert cli("new", what, path).returncode == 0
    done = cli("verify", path, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert {claim["puzzle"] for claim in json.loads(done.stdout)["claims"]} == {"mine"}
    path.write_text("mine")
    again = cli("new", what, path)
    assert (again.returncode, path.read_text()) == (2, "mine")
    assert again.stderr == f"{path}: found a file here, expected a new name\n"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("def start(self):", "def start(self)", ":15: found a syntax error: expected ':'"),
        ("(Machine)", "", ": found no puzzle, expected one subclass"),
        ("return state\n", "return state\nclass B(Counter): pass", ":26: found Counter and B"),
        ("def output", "def outptu", ":7: found no output in Counter, expected a method output("),
        ("output(self, state)", "output(self)", ":24: found other parameters"),
        ("size: int = 3", "size: int", ":7: Counter cannot be made with no arguments"),
        ("import Machine", "import Machine\nimport gone", ":5: loading the file raised Module"),
        ("import Machine", "import Machine\ninput()", ":5: loading the file raised EOFError"),
        (STEP, "return 2 // (2 - state)", ":22: step(state=2, operation='up') raised ZeroDiv"),
        (STEP, "raise SystemExit(4)", ":22: step(state=0, operation='up') called exit(4)"),
        (
            STEP,
            "return self.step(state, operation)",
            ":22: step(state=0, operation='up') raised Rec",
        ),
    ],
)
@pytest.mark.parametrize("command", ["verify", "certify -o out"])
def test_a_mistake_names_its_place(command, right, wrong, message, write, cli, monkeypatch):
    monkeypatch.chdir(write("counter.py", COUNTER.replace(right, wrong)).parent)
    name, *options = command.split()
    done = cli(name, "counter.py", *options)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert done.stderr.startswith(f"counter.py{message}")


def test_a_setting_is_read_as_its_fields_type(write):
    texts = {"size": "5", "loud": "false", "steps": "1,2", "mode": "b", "most": "None"}
    rules = load_puzzle(str(write("counter.py", COUNTER)), texts, Budget()).rules
    assert vars(rules) == {"size": 5, "loud": False, "steps": (1, 2), "mode": "b", "most": None}


def test_a_text_in_a_setting_keeps_its_spelling(write):
    file = write("counter.py", COUNTER.replace("tuple[int, ...]", "tuple[str, ...]"))
    rules = load_puzzle(str(file), {"steps": "000, 1.50, 'a'"}, Budget()).rules
    assert rules.steps == ("000", "1.50", "a")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("colour=red", "expected one of size, loud, steps, mode, most"),
        ("size=2.5", "expected a value of type int"),
        ("loud=maybe", "expected a value of type bool"),
        ("steps=1,2.5", "expected a value of type tuple[int, ...]"),
        ("mode=c", "expected a value of type Literal['a', 'b']"),
        ("size", "expected NAME=VALUE"),
    ],
)
def test_a_bad_setting(setting, message, write, cli):
    done = cli("solve", write("counter.py", COUNTER), "--set", setting)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("command", ["solve die", "verify", "certify die -o x", "explain robot"])
def test_a_built_in_has_no_settings(command, cli):
    done = cli(*command.split(), "--set", "limit=3")
    assert (done.returncode, "--set goes with a puzzle file" in done.stderr) == (2, True)


def test_a_command_that_runs_it_again_keeps_the_cap_on_states(write, cli):
    path, silent = write("counter.py", COUNTER), write("silent.py", "")
    named = f"{path} --set size=4 --max-states 77 "
    verified = process("verify", *named.split(), "--json")
    assert named in json.loads(verified.stdout)["claims"][0]["reproduce"]
    assert named in check_claims(path, set={"size": 4}, max_states=77).claims[0]["reproduce"]
    assert f"| puzzleproof judge {named}" in cli("judge", *named.split(), silent).stdout


def test_what_the_rules_print_is_no_answer(write):
    path = write("counter.py", COUNTER.replace(STEP, f"print('here'); {STEP}"))
    assert process("solve", path, stdin="2\nup\nup\n").stdout == "1\n2\n"
    assert json.loads(process("verify", path, "--json").stdout)["claims"][0]["status"] == "holds"


def test_a_call_that_hangs_is_named(write, monkeypatch):
    monkeypatch.setattr(user_code, "PATIENCE", 0.3)
    source = COUNTER.replace(STEP, f"while state == 2: pass\n        {STEP}")
    puzzle = load_puzzle(str(write("counter.py", source)), {}, Budget())
    message = r"counter.py:22: step\(state=2, operation='up'\) did not return"
    with pytest.raises(Undecided, match=message), user_code.watched():
        puzzle.certificates()


def test_a_generator_that_hangs_is_named(write, monkeypatch):
    monkeypatch.setattr(user_code, "PATIENCE", 0.3)
    source = COUNTER.replace('return ["up"]', 'while True: pass\n        yield "up"')
    with pytest.raises(Undecided, match=r"operations\(\) did not return"), user_code.watched():
        load_puzzle(str(write("counter.py", source)), {}, Budget()).certificates()


def test_a_crash_of_the_process_is_undecided(write):
    done = process("verify", write("counter.py", COUNTER.replace(STEP, "import os; os.abort()")))
    assert (done.returncode, "ended its process" in done.stdout) == (3, True)


def test_a_search_without_end_shows_progress_on_a_terminal(write):
    path = write("endless.py", COUNTER.replace(STEP, "return state + 1"))
    ours, theirs = pty.openpty()
    command = ["puzzleproof", "certify", path, "--max-states", "20000", "-o", path.parent / "out"]
    assert subprocess.run(command, stderr=theirs).returncode == 3
    shown = os.read(ours, 65536).decode()
    assert " states\x1b[K\r" in shown and "more than 20,000 states" in shown
