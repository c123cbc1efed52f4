"""Whole programs, from standard input to standard output: what is proved, and what never is."""

import csv
import importlib
import json
import py_compile
import re
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from conftest import ROOT

import puzzleproof
from puzzleproof.verify.claims import Refuted, Run, Settings, Undecided
from puzzleproof.verify.kinds.machine.proof import for_judge, induction, whole_program
from puzzleproof.verify.kinds.machine.proof.task import Task
from puzzleproof.verify.kinds.machine.proof.whole_program import Outline, WholeProgram
from puzzleproof.verify.rules.libraries import USED_BY_DATACLASSES
from puzzleproof.verify.smt.library import MODULES
from puzzleproof.verify.smt.source import FOREIGN, Source

SUBMISSION = ROOT / "examples/solvers/die/submission.py"
DIVISIBLE = ROOT / "examples/puzzles/divisible.py"
HUGE = "10**15"

# The proofs below are about a machine of three states, since they are the same for any table.
NEXT = {"up": [1, 2, 0], "stay": [0, 1, 2]}
OUTPUTS = Task(NEXT, ["no", "no", "yes"], "012")
SINGLE = Task(NEXT, ["1", "2", "6"], "012", first_total=1)
MULTI = SINGLE._replace(multi=True)
TASKS = {"single": SINGLE, "multi": MULTI, "outputs": OUTPUTS}
HEAD = """import sys
STEP, GAIN, WORD = {"up": 1, "stay": 0}, (1, 2, 6), ("no", "no", "yes")
def solve(operations):
    at, total = 0, 1
    for name in operations:
        at = (at + STEP[name]) % 3
        total += GAIN[at]
    return total
"""
READ = "solve(input() for _ in range(n))"
EACH = "at = 0\nfor _ in range(int(input())):\n    at = (at + STEP[input()]) % 3\n"

GAINS = """def gains(operations, at=0):
    yield 1
    for name in operations:
        yield GAIN[at := (at + STEP[name]) % 3]
"""
DATA_SETS = "def data_sets():\n    while n := int(input()): yield [input() for _ in range(n)]\n"

RIGHT = {
    "single": [
        "print(solve(input() for _ in range(int(input()), 0, -1)))",
        f"{GAINS}print(sum(gains(input() for _ in range(int(input())))))",
        "from itertools import *\nfrom math import *\nfrom sys import *\nfrom typing import *\n"
        "import decimal, fractions, logging, threading\n"
        "ops: List[str] = stdin.read().split()[1:]\n"
        "states = accumulate(ops, lambda at, name: (at + STEP[name]) % 3, initial=0)\n"
        "print(sum(GAIN[at] for at in states))",
        f"n = int(input())\nprint({READ})",
        "ops = []\nfor _ in [0] * int(input()): ops.append(input())\nprint(solve(ops))",
        "n = int(input().strip())\nprint(solve([input().strip() for _ in range(n)]))",
        "input = sys.stdin.readline\nn = int(input())\nops = []\nwhile n > 0:\n"
        "    ops.append(input().rstrip('\\n')); n -= 1\nsys.stdout.write(f'{solve(ops)}\\n')",
        "data = sys.stdin.read().split()\nprint(solve(data[1 : 1 + int(data[0])]))",
        "n = int(input())\nops = [''] * n\nfor i in range(n): ops[i] = input()\nprint(solve(ops))",
        "n, *ops = open(0).read().split()\nprint('%d' % solve(ops))",
        "data = sys.stdin.buffer.read().split()\nprint(solve(op.decode() for op in data[1:]))",
        f"while n := int(sys.stdin.readline() or 0):\n    print({READ})",
        "input()\nprint(solve(line[:-1] for line in sys.stdin))",
        "print(solve(list(map(str.strip, sys.stdin.readlines()))[1:]))",
        "lines = sys.stdin.read().strip().split('\\n')\nlines.pop(0)\nprint(solve(lines))",
        "def main():\n    words = iter(sys.stdin.read().split())\n    n = int(next(words))\n"
        "    print(solve(next(words) for _ in range(n)))\nif __name__ == '__main__':\n    main()",
    ],
    "multi": [
        f"{DATA_SETS}for ops in data_sets(): print(solve(ops))",
        f"{DATA_SETS}{GAINS}print(*(sum(gains(ops)) for ops in data_sets()), sep='\\n')",
        f"{DATA_SETS}def main():\n    for k, total in enumerate(map(solve, data_sets())):\n"
        "        print(total)\nmain()",
        f"while True:\n    n = int(input())\n    if n == 0: sys.exit()\n    print({READ})",
        f"n = int(input())\nwhile n:\n    print({READ})\n    n = int(input())",
        "lines = iter([line.strip() for line in sys.stdin.read().split('\\n') if line.strip()])\n"
        "for count in lines:\n    if count != '0':\n"
        "        print(solve([next(lines) for _ in range(int(count))]))",
        f"def one():\n    n = int(input())\n    if n: print({READ})\n    return n\n"
        "while one(): pass",
        f"for n in map(int, iter(input, '0')):\n    print({READ})",
        "for line in sys.stdin:\n    if line.strip() == '0': continue\n"
        "    print(solve([sys.stdin.readline().strip() for _ in range(int(line))]))",
        "while True:\n    try: n = int(input())\n    except EOFError: break\n"
        f"    if n: print({READ})",
        "data, i, out = sys.stdin.read().split(), 0, []\nwhile i < len(data):\n"
        "    n = int(data[i]); i += 1\n    if n == 0: break\n"
        "    out.append(solve(data[i : i + n])); i += n\nprint('\\n'.join(map(str, out)))",
        f"out = []\nwhile n := int(input()):\n    out.append({READ})\nfor x in out: print(x)",
        f"out = ''\nwhile n := int(input()):\n    out += str({READ}) + '\\n'\nprint(out, end='')",
        "at = total = case = 0\nwhile n := int(input()):\n    at, total = 0, 1\n    case += 1\n"
        "    for i in range(n):\n        at = (at + STEP[input()]) % 3\n"
        "        total += GAIN[at]\n    print(total)",
        "rest = [line for line in sys.stdin.read().split('\\n') if line]\n"
        "while n := int(rest.pop(0)):\n    print(solve(rest[:n])); rest = rest[n:]",
        "rest = sys.stdin.readlines()\nwhile n := int(rest.pop(0).replace('\\n', '')):\n"
        "    print(solve(rest.pop(0).strip() for _ in range(n)))",
        f"case = 0\nwhile n := int(input()):\n    print({READ})\n"
        "    case += 1; print(case, n, file=sys.stderr)",
    ],
    "outputs": [
        f"{EACH}    print(WORD[at])",
        "at = [0, 0]\nfor i in range(int(input())):\n"
        "    at[(i + 1) % 2] = (at[i & 1] + STEP[input()]) % 3\n    print(WORD[at[1 - i % 2]])",
        f"{EACH}    print('yes' if at == 2 else 'no', end=' ')",
        f"out = []\n{EACH}    out.append(WORD[at])\nprint('\\n'.join(out))",
        f"out = []\n{EACH}    out.append(WORD[at])\nprint(*out, sep='\\n')",
        f"out = []\n{EACH}    out.append(at == 2)\nfor x in out: print('yes' if x else 'no')",
        f"out = ''\n{EACH}    out += WORD[at] + '\\n'\nsys.stdout.write(out)",
        "n, at = int(input()), 0\nout = [None] * n\nfor i in range(n):\n"
        "    at = (at + STEP[input()]) % 3\n    out[i] = WORD[at]\nprint('\\n'.join(out))",
        "steps, at = [STEP[input()] for _ in range(int(input()))], 0\n"
        "for i in range(len(steps)):\n    at = (at + steps[i]) % 3\n    print(WORD[at])",
    ],
}
# Each is right on short inputs, and most are on every input that a run could try.
WRONG = {
    "single": [
        f"n = int(input())\nprint({READ})\nfor i in range(n, 0, -1): assert i != {HUGE}",
        f"from math import *\nn = int(input())\nprint({READ})\nif n == {HUGE}: pow(2, 2, 2)",
        f"from os import *\nn = int(input())\nprint({READ})\nif n == {HUGE}: [0][0 * open(0)]",
        "print(*sys.stdin.read().split(), seperator=' ')",
        f"class Box: __slots__ = ('a',)\nn = int(input())\nprint({READ})\n"
        f"if n == {HUGE}: Box().b = 1",
        f"class Box: __slots__ = ('__len__',)\nn = int(input())\nprint({READ})\n"
        f"if n == {HUGE}: not Box()",
        "import copy\nNAMES = ['a']\nclass Box: __slots__ = NAMES\nNAMES.clear()\n"
        f"n = int(input())\nprint({READ})\nif n == {HUGE}: copy.copy(Box())",
        f"def two(): yield 7; yield 10**5000\nn = int(input())\ntotal = {READ}\n"
        f"try: n == {HUGE} and print(*two())\nexcept ValueError: pass\nprint(total)",
        "import dataclasses\n@dataclasses.dataclass(slots=True)\nclass Box: a: int = 0\n"
        f"n = int(input())\nprint({READ})\nif n == {HUGE}: Box().b = 1",
        f"{GAINS}def main():\n    total = 0\n"
        "    for k, gain in enumerate(gains(sys.stdin.read().split()[1:])):\n"
        f"        total += gain\n        if k == {HUGE}: break\n    print(total)\nmain()",
        f"{GAINS}ops = sys.stdin.read().split()[1:]\nlazy = gains(ops)\ntotal = sum(lazy)\n"
        f"print(sum(lazy) if len(ops) == {HUGE} else total)",
        "def noisy():\n    try: yield\n    except BaseException: print(0)\n"
        f"n = int(input())\nprint({READ})\nif n == {HUGE}:\n    for _ in noisy(): break",
        f"def empty(): yield next(iter(()))\nn = int(input())\nprint({READ})\n"
        f"try: n == {HUGE} and list(empty())\nexcept StopIteration: pass",
        f"n = int(input())\nprint({READ} % {HUGE})",
        f"line = input()\nn = int(line)\nprint({READ})\nif n == {HUGE}: line.decode",
        "from enum import Enum\ndef make():\n    class Size(Enum): A = 10**5000\n"
        f"    return Size.A\ndef main():\n    n = int(input())\n    print({READ})\n    return n\n"
        f"size, n = make(), main()\nif n == {HUGE}: repr(size)",
        "n = int(input())\nops = [input() for _ in range(n)]\nprint(solve(ops))\n"
        f"if n == {HUGE}: tuple(ops).append",
        "from enum import Enum\ndef key(i):\n    class Twice(Enum): A = 1; A = 2\n    return i\n"
        f"n = int(input())\nprint({READ})\nif n == {HUGE}: sorted(range(n - n + 1), key=key)",
        f"n = int(input())\nif n != {HUGE}: print({READ})",
        f"n = int(input())\ntotal = {READ}\n"
        f"sorted(range(n - n + (2 if n == {HUGE} else 1)), key=lambda _: print(total) or 0)",
        f"n = int(input())\nprint({READ})\nif n == {HUGE}: print(0)",
        f"n = int(input())\nprint({READ})\nif n == {HUGE}: input()",
        f"n = int(input())\nprint({READ})\nsys.exit(n // {HUGE} > 0)",
        f"n = int(input())\nif n == {HUGE}: print(1, end='')\nprint({READ})",
        f"raw = sys.stdin.buffer.read()\nif len(raw.split()) == {HUGE}: str.split(raw)\n"
        "print(solve(raw.decode().split()[1:]))",
        f"n = min(int(input()), {HUGE})\nprint({READ})",
        f"line = input()\nn = int(line)\nprint({READ} if line != '1' + '0' * 15 else 0)",
        f"print(solve(sys.stdin.read().split()[1 : {HUGE}]))",
        f"ops = sys.stdin.read().split()[1:]\nif len(ops) == {HUGE}: ops.pop()\nprint(solve(ops))",
        f"n = int(input())\nif n == {HUGE}: print(solve(open(0).read().split()))\n"
        f"else: print({READ})",
        f"n = int(input())\nif n == {HUGE}: open(0)\nprint({READ})",
        f"n = int(input())\ntry: n == {HUGE} and exit()\nexcept SystemExit: pass\nprint({READ})",
        f"with open(0) as f:\n    n = int(f.readline())\n    if n != {HUGE}:\n"
        "        print(solve(f.read().split())); sys.exit()\nprint(solve(f.read().split()))",
        "ops = []\nsame = ops\nfor _ in range(int(input())): ops.append(input())\n"
        f"print(solve(ops) + (len(same) == {HUGE}))",
        "ops = []\nfor i in range(int(input())):\n    name = input()\n"
        f"    ops.append('up' if i == {HUGE} else name)\nprint(solve(ops))",
        f"n = int(input())\ntry:\n    if n == {HUGE}: exit()\nexcept: pass\nprint({READ})",
        f"n = int(input())\nwith sys.stdin: print({READ})\nif n == {HUGE}: iter(sys.stdin)",
        f"n = int(input())\nprint({READ})\nif n == {HUGE}:\n"
        "    x = [i * 10**19 for i in range(n) if i > 0]\n    if x: len(range(x[0]))",
        f"n = int(input())\nwith sys.stdin: print({READ})\nif n == {HUGE}:\n"
        "    with sys.stdin: pass",
        f"n = int(input())\nprint({READ})\ntry:\n"
        f"    if n == {HUGE}: print('\\ud800', file=sys.stderr); print(0)\nexcept: pass",
    ],
    "multi": [
        f"{DATA_SETS}def main(k=0):\n    for ops in data_sets():\n"
        f"        k += 1; print(solve(ops) + (k == {HUGE}))\nmain()",
        f"for _ in range({HUGE}):\n    n = int(input())\n    if n == 0: break\n    print({READ})",
        f"k = 0\nwhile n := int(input()):\n    k += 1\n    print({READ} + (k == {HUGE}))",
        f"k = 0\nwhile n := int(input()):\n    print({READ} + (k == {HUGE}))\n    k = n",
        f"k = 0\nwhile n := int(input()):\n    k += n\n    if k == {HUGE}: break\n"
        f"    print({READ})",
        f"while n := int(input()):\n    print({READ}, end='' if n == {HUGE} else ' ')",
        f"out = []\nwhile n := int(input()):\n    out.append(str({READ}))\n"
        f"print('\\n'.join(out[len(out) // {HUGE} :]))",
        f"out = []\nwhile n := int(input()):\n    out.append(str({READ}))\n"
        f"print(('' if len(out) == {HUGE} else ' ').join(out))",
        f"n = first = int(input())\nwhile n:\n    print({READ})\n    n = int(input())\n"
        f"    if first == {HUGE} and n != first: break",
        f"old = []\nwhile n := int(input()):\n    ops = [input() for _ in range(n)]\n"
        f"    print(solve(old if len(old) == n == {HUGE} else ops))\n    old = ops",
        f"k = 1\nwhile n := int(input()):\n    print({READ})\n"
        "    k *= 2; print(k, file=sys.stderr)",
        f"k = 1\nwhile n := int(input()):\n    print({READ})\n    k *= 2; len(range(k))",
    ],
    "outputs": [
        f"{EACH}    if _ != {HUGE}: print(WORD[at])",
        f"{EACH}    print(WORD[at], end='' if _ == {HUGE} else '\\n')",
        f"out = []\n{EACH}    out.append(WORD[at - (_ == {HUGE})])\nprint('\\n'.join(out))",
        f"out = []\n{EACH}    out.append(WORD[at])\nprint('\\n'.join(out[:{HUGE}]))",
        f"out = []\n{EACH}    out.append(WORD[at])\nfor i in range(len(out)):\n"
        f"    print(out[i - i // {HUGE}])",
        f"{EACH}    if _ == {HUGE}: sys.stdout.buffer.write(WORD[at].encode() + b' ')\n"
        "    else: print(WORD[at])",
    ],
}


def cases(table):
    return [
        pytest.param(TASKS[form], HEAD + text, id=f"{form}-{number}")
        for form, texts in table.items()
        for number, text in enumerate(texts)
    ]


def prove(task, text):
    return induction.prove_program(Run(Settings()), task, Source("program.py", text))


@pytest.mark.parametrize(("task", "text"), cases(RIGHT))
def test_ordinary_ways_to_read_and_print_are_proved(task, text):
    assert {state.machine for state in prove(task, text)} >= {0, 1, 2}


@pytest.mark.parametrize(("task", "text"), cases(WRONG))
def test_a_fault_that_no_run_reaches_is_never_proved(task, text):
    with pytest.raises(Undecided, match=r"at line \d+ of program.py"):
        prove(task, text)


@pytest.mark.parametrize(
    ("rival", "cause"),
    [
        (None, "bytecode is stale"),
        (f"helper{EXTENSION_SUFFIXES[0]}", "the module `helper`"),
        ("helper/__init__.py", "the module `helper`"),
        ("org.py", "a file nearby"),
        ("puzzleproof/__init__.py", "another `puzzleproof`"),
    ],
)
def test_an_import_is_followed_only_to_what_python_would_run(rival, cause, write, tmp_path):
    imports = "import copy, helper\nfrom puzzleproof.solvers.die import total\n"
    text = HEAD + imports + RIGHT["single"][0]
    program, helper = str(write("program.py", text)), write("helper.py", "K = 1")

    def attempt():
        return induction.prove_program(Run(Settings()), TASKS["single"], Source.read(program))

    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    assert attempt()
    changed = tmp_path / rival if rival else helper
    changed.parent.mkdir(exist_ok=True)
    changed.write_text("K = 2")
    with pytest.raises(Undecided, match=cause):
        attempt()


def test_a_dataclass_key_that_changes_between_data_sets_is_refused():
    key = "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass P: k: int\n"
    loop = f"d = {{P(0)}}\nwhile n := int(input()):\n    print({READ})\n    d = {{P(1)}}"
    with pytest.raises(Undecided, match="use a tuple"):
        prove(TASKS["multi"], HEAD + key + loop)


def test_every_import_that_the_library_tries_is_known():
    spy = "type('Spy', (), {'find_spec': lambda name, *_: print(name.partition('.')[0])})"
    program = f"import sys; sys.meta_path.insert(0, {spy}); import {', '.join(MODULES)}"
    tried = set(subprocess.check_output([sys.executable, "-S", "-c", program], text=True).split())
    list(map(importlib.import_module, MODULES))
    loaded = sys.modules.keys() & sys.stdlib_module_names
    assert "copy" in tried and tried <= {*MODULES, *loaded, *FOREIGN}


def test_no_import_of_everything_hides_what_a_dataclass_uses():
    for module in MODULES:
        exec(f"from {module} import *" * (module != "__future__"), bound := {})
        assert USED_BY_DATACLASSES.isdisjoint(bound)


@pytest.mark.parametrize("name", ["__hello__", "sitecustomize", "pytest"])
def test_a_module_that_python_may_have_already_is_not_taken_from_beside(name, write):
    write(f"{name}.py", "")
    program = write("program.py", f"{HEAD}import {name}\n{RIGHT['single'][0]}")
    with pytest.raises(Undecided, match=f"the module `{name}`"):
        induction.prove_program(Run(Settings()), TASKS["single"], Source.read(str(program)))


@pytest.fixture
def few_runs(monkeypatch):
    monkeypatch.setattr(whole_program, "MOST_RUNS", 10)


def claim(cli, *words, status=0):
    done = cli("verify", *words, "--json")
    assert done.returncode == status, done.stderr
    report = json.loads(done.stdout)
    return report["claims"][-1], " ".join(report["notes"])


def test_a_submission_is_proved_with_its_invariant(cli, tmp_path, few_runs):
    page = tmp_path / "report.html"
    found, notes = claim(cli, "die", "--solver", SUBMISSION, "--format", "multi", "--html", page)
    assert (found["id"], found["strength"]) == ("die.solver", "proved")
    assert "--format multi" in found["reproduce"] and "a line with 0" in notes
    assert found["facts"]["longest input"] >= 2**17
    inner = found["facts"]["invariant"][-1]
    assert inner["always"] == {"n": "COUNT", "result": "TOTAL"} and inner["count"] == 24
    assert inner["states"][0]["variables"] == {"faces": "[1, 2, 3, 4, 5, 6]"}
    assert "<code>result = TOTAL</code>" in page.read_text()


def test_the_wrong_format_is_refuted_at_its_line(cli):
    found, notes = claim(cli, "die", "--solver", SUBMISSION, status=1)
    assert found["counterexample"]["input"] == "1\nNorth\n"
    assert re.fullmatch(r"raised EOFError.*\(submission.py:13\)", found["counterexample"]["got"])
    assert "line 13 of submission.py" in notes


def test_a_die_that_is_not_reset_is_refuted_by_two_data_sets(cli, write, few_runs):
    text = SUBMISSION.read_text().replace("faces, result = [1, 2, 3, 4, 5, 6], 1", "result = 1")
    path = write("stale.py", f"faces = [1, 2, 3, 4, 5, 6]\n{text}")
    found, _ = claim(cli, "die", "--solver", path, "--format", "multi", status=1)
    assert re.fullmatch(r"(1\n\w+\n){2}0\n", found["counterexample"]["input"])


PARITY = """x = 0
for _ in range(int(input())):
    x = (2 * x + int(input())){}
    print("no" if x % 2 else "yes")
"""


def test_a_program_for_a_machine_is_certified(cli, write, tmp_path, few_runs):
    words = ["--set", "k=2", "--solver", write("parity.py", PARITY.format(" % 4"))]
    assert cli("certify", DIVISIBLE, *words, "-o", tmp_path / "out").returncode == 0
    made = tmp_path / "out/divisible-solver.json"
    assert "These two tables, of 2 states and" in puzzleproof.check_certificate(made)


def test_a_right_program_that_cannot_be_proved_is_bounded(cli, write):
    path = write("whole.py", f"import os\n{PARITY.format(' % 2 + (os.getpid() < 0)')}")
    found, notes = claim(cli, DIVISIBLE, "--set", "k=2", "--solver", path)
    assert found["strength"] == "bounded" and "254 data sets of up to 7" in found["scope"]
    assert re.search(r"at line [14] of whole.py", notes)


@pytest.mark.parametrize("fields", ["items: list = []", "a: int = 0\n b: int"])
def test_a_class_that_python_refuses_is_not_blamed_on_the_translator(fields, cli, write):
    text = f"from dataclasses import dataclass\n@dataclass\nclass Box:\n {fields}\n"
    right = Path("examples/solvers/die/submission.py").read_text()
    done = cli("verify", "die", "--format", "multi", "--solver", write("mine.py", text + right))
    assert done.returncode == 1 and "has a bug" not in done.stdout


def test_a_deque_may_not_change_even_under_an_iterator_that_has_ended():
    text = (
        "import sys\nfrom collections import deque\nlines = sys.stdin.read().split()\n"
        "head = deque(lines[:1]); walk = iter(head); next(walk); next(walk, None)\n"
        "head.popleft(); next(walk, None)"
    )
    with pytest.raises(Undecided, match="the deque has not changed"):
        prove(TASKS["single"], text)


def test_a_run_that_disagrees_with_a_proof_blames_the_translator(monkeypatch, write, few_runs):
    text = HEAD + f"n = int(input())\nprint({READ} + (n == 150))"
    monkeypatch.setattr(WholeProgram, "prove", lambda self, run: [])
    with pytest.raises(Refuted) as refuted:
        WholeProgram(SINGLE, str(write("late.py", text)), text.encode()).check(Run(Settings()))
    case = refuted.value.counterexample
    assert case["input"].startswith("150\n") and "translator has a bug" in case["bug"]


@pytest.mark.parametrize(
    ("text", "is_function"),
    [
        ("def total(operations): pass\nif __name__ == '__main__': print(total(input()))", True),
        ("from mine import solve as total", True),
        ("total = lambda operations: print(1)", True),
        ("from mine import *\nprint('loaded')", True),
        ("total = 1\ntotal += int(input())\nprint(total)", False),
        ("total = solve(input())\nprint(total)", False),
        ("class Die:\n    def total(self): pass\nprint(input())", False),
    ],
)
def test_a_number_called_total_is_no_solver_function(text, is_function, write):
    assert Outline(str(write("file.py", text))).defines_function("total") == is_function


def test_the_format_goes_with_a_die_solver(cli):
    for words in ["die"], [DIVISIBLE, "--solver", SUBMISSION]:
        done = cli("verify", *words, "--format", "multi")
        assert done.returncode == 2 and "--format goes with die and --solver" in done.stderr


def test_a_run_is_told_that_it_is_judged_and_has_limited_memory(write, few_runs):
    text = f"{HEAD}import os\nos.environ['ONLINE_JUDGE']\nn = int(input())\nprint({READ})\n"
    text += "if n > 10**5: bytes(2**32)"
    run = Run(Settings())
    WholeProgram(SINGLE, str(write("big.py", text)), text.encode()).check(run)
    assert run.outcome[0] == "bounded" and "out of time or memory on 131,072" in run.notes[-1]


def test_a_refutation_changes_no_mark(cli, write, tmp_path):
    (tmp_path / "class").mkdir()
    rules = write("rules.py", DIVISIBLE.read_text().replace("= 24", "= 2\n    max_operations = 50"))
    write("class/late.py", PARITY.format(" % 2 + (_ == 99)"))
    write("class/right.py", PARITY.format(" % 2"))
    write("class/wrong.py", "print('no')")
    sheet, feedback = tmp_path / "marks.csv", tmp_path / "feedback"
    words = ["--prove", "--csv", sheet, "--feedback", feedback, "--json"]
    done = cli("grade", rules, tmp_path / "class", *words)
    rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))
    assert [row[-1] for row in rows] == ["proof", "refuted", "proved", ""]
    late, right, _ = json.loads(done.stdout)["submissions"]
    assert (done.returncode, late["verdict"], late["score"], right["score"]) == (0, "AC", 1, 1)
    assert late["judgement"]["proof"]["counterexample"]["input"].startswith("100\n")
    assert "Proof: proved for every well-formed input" in (feedback / "right.py.txt").read_text()


def test_a_proof_that_does_not_end_changes_no_verdict(monkeypatch, write):
    monkeypatch.setattr(for_judge, "SPARE_SECONDS", 0.01 - for_judge.SECONDS)
    words = {"format": "multi", "case": write("case.txt", "1\nNorth\n0\n"), "prove": True}
    judged = puzzleproof.judge_program("die", SUBMISSION, **words)
    assert (judged.verdict, judged.proof.status) == ("AC", "undecided")


def test_other_puzzles_refuse_to_prove(cli):
    done = cli("judge", "robot", SUBMISSION, "--prove")
    assert done.returncode == 2 and "expected a Machine" in done.stderr
