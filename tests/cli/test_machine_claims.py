"""What `verify` finds in a Machine's file: its states, and its mistakes."""

import pytest
from counter import FAST, RULES, machine, verify


@pytest.mark.parametrize(("k", "least"), [(1, 1), (7, 7), (16, 5), (24, 6), (1000, 128)])
def test_divisibility_has_its_published_least_machine(k, least, cli):
    status, claim, _ = verify(cli, RULES, "--set", f"k={k}")
    assert (status, claim["id"]) == (0, "divisible.states")
    assert claim["facts"] == {"states": k, "minimal": least}
    status, claim, _ = verify(cli, RULES, "--solver", FAST, "--set", f"k={k}")
    assert (status, claim["id"], claim["strength"]) == (0, "divisible.solver", "proved")
    assert claim["facts"] == {"states": least}


def test_the_starter_verifies(tmp_path, cli):
    cli("new", "machine", tmp_path / "lift.py")
    status, claim, notes = verify(cli, tmp_path / "lift.py")
    assert (status, claim["strength"], claim["facts"]) == (0, "proved", {"states": 4, "minimal": 4})
    assert notes == "lift: 4 reachable states; the least equivalent machine has 4."


@pytest.mark.parametrize(
    ("methods", "note"),
    [
        (
            {"start": "def start(self): return 3"},
            "It has one fewer if the start's own output, never printed, is left out.",
        ),
        (
            {"step": "def step(self, s, o): return {'0up': 1, '1down': None}.get(f'{s}{o}', 0)"},
            "step(state=1, operation='down') returned None, which was taken for a state.",
        ),
        (
            {"write": "def write(self, names): return ','.join(names)"},
            "The judge needs both read and write, or neither: ",
        ),
    ],
)
def test_what_may_be_a_slip_is_noted(methods, note, tmp_path, cli):
    status, claim, notes = verify(cli, machine(tmp_path / "m.py", **methods))
    assert (status, claim["strength"]) == (0, "proved") and note in notes


@pytest.mark.parametrize(
    ("methods", "line", "cause"),
    [
        ({"start": "def start(self): return [0]"}, 4, "start() returned [0], expected a hashable"),
        (
            {"step": "def step(self, s, o): return [s]"},
            6,
            "step(s=0, o='up') returned [0]",
        ),
        ({"step": "def step(self, s, o): return 1 // s"}, 6, "step(s=0, o='up') raised ZeroDiv"),
        ({"step": "def step(self, s, o): return random.random()"}, 6, "the same when asked twice"),
        ({"step": "def step(self, s, o): return random.randrange(2)"}, 6, "when asked twice"),
        ({"step": "def step(self, s, o): return object()"}, 6, "compared with =="),
        ({"step": "def step(self, s, o): return float('nan')"}, 6, "no NaN"),
        ({"step": "def step(self, s, o): return not s"}, 7, "found the states 0 and False"),
        (
            {
                "start": "def start(self): return random.random()",
                "step": "def step(self, s, o): return 0",
            },
            4,
            "start() returned",
        ),
        ({"output": "def output(self, s): return random.random()"}, 7, "output(s=0) returned"),
        ({"output": "def output(self, s): pass"}, 7, "None in every state"),
        ({"output": "def output(self, s): yield s"}, 7, "prints alike in every run"),
        ({"output": "def output(self, s): return {'a', 'b'}"}, 7, "prints alike in every run"),
        ({"operations": "def operations(self): return []"}, 5, "gave no names"),
        ({"operations": "def operations(self): return ('up')"}, 5, "expected a list of names"),
        ({"operations": "def operations(self): return [0, 1]"}, 5, "gave 0, expected a text"),
        ({"operations": "def operations(self): return ['up'] * 2"}, 5, "'up' twice"),
        ({"operations": "def operations(self): return ['up\\n']"}, 5, "expected one line"),
        ({"operations": "def operations(self): return map(str, itertools.count())"}, 5, "too many"),
        (
            {"answer": "def answer(self, outputs): return sum(outputs)"},
            8,
            "returned 1, expected a text",
        ),
        ({"answer": "def answer(self, outputs): return str(random.random())"}, 8, "asked twice"),
        ({"write": "def write(self, names): return names"}, 8, "expected a text"),
        (
            {
                "read": "def read(self, text): return ['up']",
                "write": "def write(self, o): return 'x'",
            },
            8,
            "expected read to undo write(['down'])",
        ),
        (
            {
                "top": "box = type('Box', (), {'n': 0})()",
                "start": "def start(self): return box",
                "step": "def step(self, s, o): s.n = 1 - s.n; return s",
                "output": "def output(self, s): return s.n",
            },
            6,
            "changed its state",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(methods, line, cause, tmp_path, cli):
    rules = machine(tmp_path / "m.py", **methods)
    done = cli("verify", rules)
    assert done.returncode == 2
    assert done.stderr.startswith(f"{rules}:{line}: ") and cause in done.stderr


def test_the_cap(tmp_path, cli):
    endless = machine(tmp_path / "endless.py", step="def step(self, state, name): return state + 1")
    status, claim, _ = verify(
        cli, endless, "--max-states", 1000, "--html", tmp_path / "report.html"
    )
    assert status == 3 and "more than 1,000 states" in claim["reason"]
    for command in ["certify", endless, "-o", tmp_path / "out"], ["judge", endless, endless]:
        done = cli(*command, "--max-states", 1000)
        assert done.returncode == 3 and "more than 1,000 states" in done.stdout + done.stderr
    assert [verify(cli, machine(tmp_path / "m.py"), "--max-states", cap)[0] for cap in (2, 3)] == [
        3,
        0,
    ]
