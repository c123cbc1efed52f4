"""A small Machine as a puzzle file, for tests to vary."""

import json
from textwrap import dedent, indent

RULES, FAST = "examples/puzzles/divisible.py", "examples/puzzles/divisible_fast.py"
METHODS = {
    "start": "def start(self): return 0",
    "operations": "def operations(self): return ['up', 'down']",
    "step": "def step(self, state, name): return (state + (1 if name == 'up' else -1)) % 3",
    "output": "def output(self, state): return state",
}


def machine(path, top="", **methods):
    """A counter modulo 3, with some methods replaced or added. Its methods begin on line 4."""
    body = "\n".join(dedent(each).strip() for each in (METHODS | methods).values())
    head = f"import itertools, random; from puzzleproof import Machine\n{top}\n"
    path.write_text(f"{head}class M(Machine):\n{indent(body, '    ')}\n")
    return path


def verify(cli, *arguments):
    """The exit status, the last claim, and the notes."""
    done = cli("verify", *arguments, "--json")
    report = json.loads(done.stdout)
    return done.returncode, report["claims"][-1], " ".join(report["notes"])
