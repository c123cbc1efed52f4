"""The induction over a die solver's source: what it proves, and why it stops on the rest."""

import inspect
import re

import pytest
from conftest import ROOT
from editing import cell, changed

from puzzleproof.solvers import die
from puzzleproof.verify.claims import Run, Settings, Undecided
from puzzleproof.verify.puzzles.die import claims
from puzzleproof.verify.puzzles.die.own_solver import Total
from puzzleproof.verify.rules.user_code import load

EXAMPLES = ROOT / "examples/solvers/die"
OURS = inspect.getsource(die).replace("from __future__ import annotations", "")
TABLES = (EXAMPLES / "permutations.py").read_text()
CLASS = (EXAMPLES / "die_class.py").read_text()
LOOP, ADD, END = (
    "    for operation in operations:\n",
    "        result += top\n",
    "    return result\n",
)


def prove(total):
    return Total(total).prove(Run(Settings()))


RIGHT = {
    "range(len())": changed(
        OURS, LOOP, "    for i in range(len(operations)):\n        operation = operations[i]\n"
    ),
    "enumerate": changed(OURS, LOOP, "    for i, operation in enumerate(list(operations), 1):\n"),
    "while": changed(
        OURS,
        LOOP,
        "    i = 0\n    while i < len(operations):\n        operation = operations[i]; i += 1\n",
    ),
    "empty case apart": changed(OURS, LOOP, f"    if not operations:\n        return 1\n{LOOP}"),
    "adds before it rolls": changed(
        OURS,
        "result = 1",
        "result = 0",
        ADD,
        "",
        LOOP,
        LOOP + ADD,
        END,
        "    return result + top\n",
    ),
    "adds 1 at the end": changed(OURS, "result = 1", "result = 0", END, "    return 1 + result\n"),
    "a branch that is never taken": changed(OURS, ADD, f"{ADD}        if result < 0: result = 0\n"),
    "dict of tuples": changed(
        OURS,
        "step(top, south, east, operation)",
        "{name[0]: step(top, south, east, name) for name in NAMES}[operation[0]]",
        "START = ",
        "NAMES = 'North East South West Right Left'.split()\nSTART = ",
    ),
    "dict of lambdas": changed(
        TABLES,
        "[faces[side] for side in TURNS[operation]]",
        "DO[operation < 'M'](faces, TURNS[operation])",
        "def total",
        "DO = {0: lambda f, p: [f[i] for i in p], 1: lambda f, p: tuple(f[i] for i in p)}\n"
        "def total",
    ),
    "map and stars": changed(
        TABLES,
        "[faces[side] for side in TURNS[operation]]",
        "list(map(lambda side: faces[side], {**TURNS}[operation]))\n        top, *_ = faces",
        "+= faces[0]",
        "+= top",
    ),
    "a set of pairs": changed(OURS, ADD, f"{ADD}        assert (top, south) not in OPPOSITE\n")
    + "OPPOSITE = {(1, 6), (2, 5), (3, 4)}\n",
    "a reader beside it": TABLES + "def main():\n    print(len(TURNS), TURNS['North'][0])\n",
    "the class does it all": changed(
        CLASS,
        "        self.faces = [",
        "        self.__sum = 1\n        self.faces = [",
        "    @property",
        "    def run(self, names):\n        for name in names:\n"
        "            getattr(self, 'roll')(name)\n            self.__sum += self.top\n"
        "        return self.__sum\n    @property",
    )
    + "def total(operations):\n    return Die().run(operations)\n",
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_solvers_are_proved(name):
    states = prove(cell(RIGHT[name])["total"])
    assert len({state.machine for state in states} - {None}) == 24


HUGE = "10**15"
NEVER = {  # by what stops the proof
    "the result is the model's total": {
        "a counter": changed(
            OURS, LOOP, f"    n = 0\n{LOOP}        n += 1\n        result += n == {HUGE}\n"
        ),
        "a counter in threes": changed(
            OURS, LOOP, f"    n = [0]\n{LOOP}        n[0] += 3\n        if n[0] > {HUGE}: top = 1\n"
        ),
        "the length": changed(OURS, LOOP, f"    if len(operations) == {HUGE}: return 0\n{LOOP}"),
        "the length at the end": changed(
            OURS, END, f"    return result + len(operations) // {HUGE}\n"
        ),
        "the sum": changed(OURS, ADD, f"        result = (result + top) % {HUGE}\n"),
        "a slice": changed(OURS, "in operations:", f"in operations[:{HUGE}]:"),
        "a late break": changed(OURS, ADD, f"{ADD}        if result > {HUGE}: break\n"),
        "a late return": changed(OURS, ADD, f"{ADD}        if result > {HUGE}: return result\n"),
        "a builtin shadowed": RIGHT["range(len())"]
        + "def len(x, real=len): return real(x) % 10**6",
        "a lambda on the def line": changed(OURS, "def total(", "def right(")
        + f"def total(ops, f=lambda ops: right(ops) % {HUGE}): return right(ops)\n"
        "total = total.__defaults__[0]\n",
        "swapped code": OURS + f"total.__code__ = (lambda ops: {HUGE}).__code__\n",
        "swapped defaults": changed(
            OURS, "Iterable[str])", "Iterable[str], one=1)", "t = 1", "t = one"
        )
        + "total.__defaults__ = (2,)\n",
        "a map that is asked twice": changed(
            OURS,
            END,
            "    left = zip(range(2))\n    both = map(max, left, [])\n    list(both), list(both)\n"
            f"    return result + (result > {HUGE} and not list(left))\n",
        ),
    },
    "the assertion holds": {
        "a late raise": changed(OURS, ADD, f"{ADD}        assert result != {HUGE}\n"),
    },
    "each turn of one loop reads only its own operation": {
        "a capped range": changed(
            OURS,
            LOOP,
            f"    for i in range(min(len(operations), {HUGE})):\n"
            "        operation = operations[i]\n",
        ),
        "a late look back": changed(
            OURS,
            LOOP,
            f"    for i in range(len(operations)):\n"
            f"        operation = operations[i - i // {HUGE}]\n",
        ),
    },
    "this use of a list of unknown length": {
        "a list taken for a tuple": changed(
            OURS,
            END,
            f"    if result > {HUGE} and tuple(operations) not in [operations]: return 0\n{END}",
        ),
    },
    "`earlier`, which may have no value yet": {
        "a value from the last turn": changed(
            OURS, ADD, f"        if result == {HUGE}: top = earlier\n{ADD}        earlier = top\n"
        ),
    },
    "has many values": {
        "a hidden iterator": changed(
            OURS, LOOP, f"    left = zip(range({HUGE}))\n{LOOP}        if not any(left): break\n"
        ),
    },
    "which an earlier call may have changed": {
        "a global that is counted": changed(OURS, ADD, f"{ADD}        CALLS[0] += 1\n")
        + "CALLS = [0]",
        "a default that is counted": changed(
            OURS, "Iterable[str])", "Iterable[str], seen=[])", ADD, f"{ADD}        seen += [1]\n"
        ),
        "a class that is counted": changed(
            CLASS,
            "class Die:",
            "class Die:\n    n = 0",
            "        match",
            "        Die.n += 1\n        match",
        ),
        "a class's list": changed(
            CLASS, "    def __init__(self):\n        self.faces", "    faces"
        ),
    },
    "shares variables with the function that made it": {
        "a decorator": changed(
            OURS, "def total(", f"@(lambda f: lambda ops: f(ops) % {HUGE})\ndef total("
        ),
    },
    "which holds a `_lru_cache_wrapper`": {
        "a cache": changed(OURS, "def step(", "import functools\n@functools.cache\ndef step("),
    },
    "the class `Die`, which defines `__del__`": {
        "a special method": changed(
            CLASS, "    @property", "    def __del__(self): pass\n    @property"
        ),
    },
    "which holds a `One`": {
        "a subclass of int": changed(OURS, "START = (1,", "class One(int): pass\nSTART = (One(1),"),
    },
    "this use of a class": {
        "a method that Python calls unseen": changed(OURS, END, f"    dict(Nothing)\n{END}")
        + f"CALLS = [0]\nclass Nothing:\n    def keys():\n        CALLS[0] += 1\n"
        f"        assert CALLS[0] < {HUGE}\n        return []\n",
    },
    "this use of a function": {
        "an attribute that Python calls unseen": changed(OURS, END, f"    dict(step)\n{END}")
        + f"LEFT = iter(range({HUGE}))\nstep.keys = lambda: [next(LEFT)][:0]\n",
    },
}


@pytest.mark.parametrize(
    ("reason", "text"),
    [pytest.param(why, text, id=name) for why in NEVER for name, text in NEVER[why].items()],
)
def test_hidden_faults_are_never_proved(reason, text):
    with pytest.raises(Undecided, match=rf"{re.escape(reason)}, at line \d+ of <cell"):
        prove(cell(text)["total"])


def test_source_that_is_not_the_running_code_is_refused(write):
    path = write("solver.py", changed(OURS, ADD, f"        result = (result + top) % {HUGE}\n"))
    total = load(str(path)).total
    path.write_text(OURS)
    with pytest.raises(Undecided, match="not what its source file says"):
        prove(total)


def test_the_shipped_step_must_be_pure(monkeypatch, write):
    impure = changed(
        OURS, '    if operation == "North"', '    LOG.append(0)\n    if operation == "North"'
    )
    monkeypatch.setattr(claims, "solver", load(str(write("die.py", f"{impure}LOG = []"))))
    with pytest.raises(Undecided, match="an earlier call may have changed"):
        claims.check_solver(Run(Settings()))
