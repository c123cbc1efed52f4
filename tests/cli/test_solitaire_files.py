"""Solitaires through every command: published figures, replayed paths, and mistakes."""

import json
import os
import random
import re
import subprocess
import sys
from heapq import heappop, heappush
from math import gcd

import pytest
from editing import changed
from exporting import EXAMPLES, run

import puzzleproof
from puzzleproof.models.die import DIE
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle

EIGHT, JUGS, ROLLING = (EXAMPLES / f"{name}.py" for name in ("eight", "jugs", "rolling"))

PANCAKES = '''\
from itertools import permutations

from puzzleproof import Solitaire


class Pancakes(Solitaire):
    """Sort a stack of n pancakes with at most 2n flips."""

    def inputs(self):
        return [" ".join(stack) for n in range(1, 5) for stack in permutations("1234"[:n])]

    def start(self, case):
        return tuple(map(int, case.split()))

    def is_goal(self, state):
        return list(state) == sorted(state)

    def moves(self, state):
        return [(str(k), state[:k][::-1] + state[k:]) for k in range(1, len(state) + 1)]

    def make_move(self, state, label):
        k = int(label)
        return state[:k][::-1] + state[k:] if 1 <= k <= len(state) else None

    def allowed_cost(self, case, least):
        return 2 * len(case.split())

    def write_answer(self, case, result):
        return " ".join([*result.path, "0"])

    def read_answer(self, case, words):
        return iter(words.__next__, "0")

    def solve(self, case):
        stack, flips = list(map(int, case.split())), []
        for size in range(len(stack), 1, -1):
            for k in stack.index(size) + 1, size:
                stack[:k] = stack[:k][::-1]
                flips.append(str(k))
        return " ".join([*flips, "0"])

    def large_inputs(self, random):
        return [" ".join(map(str, random.sample(range(1, 101), 100)))]
'''


def loaded(path):
    return load_puzzle(str(path), {}, Budget())


def facts(cli, path):
    done = cli("verify", path, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)["claims"][0]["facts"]


def test_the_eight_puzzle():
    results = loaded(EIGHT).listed.results
    assert results["8 6 7 2 5 4 3 0 1\n"].cost == results["6 4 7 8 5 0 3 2 1\n"].cost == 31
    assert results["2 1 3 4 5 6 7 8 0\n"].cost is None


def test_the_jugs(cli, write):
    assert cli("solve", JUGS, write("in", "3 5 4")).stdout.split()[:2] == ["6", "fill-B"]
    assert cli("solve", JUGS, write("in", "2 4 3")).stdout == "-1\n"
    # Exactly the multiples of the jugs' greatest common divisor that fit can be measured.
    sizes = [(a, b) for a in range(1, 7) for b in range(1, 7)]
    solvable = sum(max(a, b) // gcd(a, b) for a, b in sizes)
    assert facts(cli, JUGS).items() >= {"cases": 216, "solvable": solvable}.items()


def by_dijkstra(grid):
    """With the built-in die's rotations of space, which the example does not use."""
    steps = {"North": (-1, 0), "East": (0, 1), "South": (1, 0), "West": (0, -1)}
    free = {(y, x) for y, row in enumerate(grid) for x, cell in enumerate(row) if cell == "."}
    queue, done = [(0, (0, 0), DIE.start())], set()
    while queue:
        cost, (y, x), die = heappop(queue)
        if (y, x) == (len(grid) - 1, len(grid[0]) - 1):
            return cost
        if (y, x, die) not in done:
            done.add((y, x, die))
            for name, (down, right) in steps.items():
                if (cell := (y + down, x + right)) in free:
                    rolled = DIE.step(die, name)
                    heappush(queue, (cost + DIE.output(rolled), cell, rolled))
    return None


def test_the_rolling_die():
    puzzle, rng = loaded(ROLLING), random.Random(0)
    rows = [["." + "".join(rng.choices("...#", k=8)) for _ in range(8)] for _ in range(10)]
    cases = [*puzzle.listed.results, *map("\n".join, rows)]
    expected = [by_dijkstra(case.split()) for case in cases]
    found = puzzle.search(cases).results
    assert [found[case].cost for case in cases] == expected
    assert None in expected and len(set(expected)) > 15


BEST = "fill-B pour-BA empty-A pour-BA fill-B pour-BA"


@pytest.mark.parametrize(
    ("case", "output", "fault"),
    [
        ("3 5 4", f"6 {BEST}", None),
        ("3 3 3", "1 fill-A", None),
        ("3 3 3", "1 fill-B", None),
        ("2 4 3", "-1", None),
        ("3 5 4", f"7 empty-A {BEST}", "too long: at step 7 of 7 it has cost 7, and at most 6"),
        ("3 5 4", "2 fill-B spill", "step 2, 'spill', is illegal"),
        ("3 5 4", f"7 {BEST} fill-A", "step 7, 'fill-A', is illegal, as a goal has been reached"),
        ("3 5 4", "1 fill-B", "ends after 1 step, not at a goal"),
        ("3 5 4", "-1", "no solution, but there is one of cost 6"),
        ("2 4 3", "0", "ends after 0 steps, not at a goal"),
        ("3 5 4", "six", "cannot be read"),
    ],
)
def test_a_path_is_replayed(case, output, fault):
    puzzle = loaded(JUGS)
    found = puzzle.answers.fault(puzzle.searched_cases([case]), output)
    assert fault in found if fault else found is None


def test_a_path_need_not_be_the_shortest_if_the_rules_allow_more(write):
    puzzle = loaded(write("pancakes.py", PANCAKES))
    cases = puzzle.answered(["2 1"])
    assert puzzle.answers.fault(cases, "2 2 2 1 0") is None  # through the goal, and on
    assert "too long: at step 5" in puzzle.answers.fault(cases, "2 2 2 1 1 0")
    for label in "3", "x":
        assert f"step 1, '{label}', is illegal" in puzzle.answers.fault(cases, f"{label} 0")


def test_on_a_large_input_the_least_cost_is_that_of_solve(write):
    source = changed(PANCAKES, "return 2 * len(case.split())", "return least + 6")
    puzzle = loaded(write("pancakes.py", source))
    cases = puzzle.answered(puzzle.large_inputs(0))
    assert cases[0].result.cost == 198
    assert puzzle.answers.fault(cases, "1 " * 6 + cases[0].answer) is None
    assert "at most 204 is allowed" in puzzle.answers.fault(cases, "1 " * 7 + cases[0].answer)


def test_a_solver_is_refuted_by_its_first_wrong_case(cli, write):
    source = changed(PANCAKES, "range(len(stack), 1, -1)", "range(len(stack), 2, -1)")
    done = cli("verify", write("pancakes.py", source))
    assert done.returncode == 1 and re.search(r"(?s)input: 2 1\n.*not at a goal", done.stdout)


def test_the_exported_solution_and_checker_stand_alone(package, write, tmp_path):
    files = package(JUGS, "--package", "domjudge", "--max-tests", "5")
    (solution,) = (text for name, text in files.items() if "submissions/accepted" in name)
    (checker,) = (text for name, text in files.items() if "output_validator" in name)
    assert run(solution, "3 5 4\n").stdout.split() == ["6", *BEST.split()]
    paths = write("in", "3 3 3\n"), write("ans", "1\nfill-A\n"), f"{tmp_path}/"
    outputs = "1 fill-B", "2 empty-A fill-B"
    assert [run(checker, output, *paths).returncode for output in outputs] == [42, 43]
    assert "too long" in (tmp_path / "judgemessage.txt").read_text()


def test_the_judge_names_the_illegal_step(write):
    program = write("careless.py", "print(1, 'spill')")
    judgement = puzzleproof.judge_program(JUGS, program)
    assert judgement.verdict == "WA" and "step 1, 'spill', is illegal" in str(judgement)


SETS = """\
from puzzleproof import Solitaire


class Letters(Solitaire):
    def inputs(self):
        return {"abc", "bd", "cdef"}

    def start(self, case):
        return frozenset(case)

    def is_goal(self, state):
        return not state

    def moves(self, state):
        return ((letter, state - {letter}) for letter in state)
"""


def test_a_certificate_is_the_same_in_every_run(cli, write, tmp_path):
    path = write("letters.py", SETS)
    for seed in "12":
        command = [sys.executable, "-m", "puzzleproof", "certify", path, "-o", tmp_path / seed]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert len({(tmp_path / seed / "letters-costs.json").read_text() for seed in "12"}) == 1
    assert cli("check", tmp_path / "1", "--model", path).returncode == 0
    other = write("other.py", changed(SETS, "not state", "len(state) < 2"))
    assert "differ in the table" in cli("check", tmp_path / "1", "--model", other).stdout
    assert "kind of puzzle" in cli("check", tmp_path / "1", "--model", EXAMPLES / "nim.py").stdout


MOVE = "(str(k), state[:k][::-1] + state[k:])"
COST = "    def move_cost(self, state, label):\n        return {}\n\n    def make_move"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (MOVE, "('flip', state[::-1])", r"18: moves\(state=\(2, 1\)\) gave .* distinct labels"),
        (MOVE, "(k, state)", r"18: moves\(.* gave \(1, \(2, 1\)\), expected .* which is a text"),
        (MOVE, "(str(k), state, 1)", r"18: moves\(.* expected a pair of a label and the next"),
        (MOVE, "(str(k), [k])", r"18: moves\(.* expected a hashable state"),
        ("return [(str(k),", "[(str(k),", r"18: moves\(.* returned None, expected a list of pairs"),
        ("return list(state) ==", "list(state) ==", r"15: is_goal\(.* expected True or False"),
        ("    def make_move", COST.format(-1), r"21: move_cost\(.*label='1'\) returned -1"),
        ("    def make_move", COST.format(0.5), r"21: move_cost\(.* expected a whole number"),
        (
            "    def make_move",
            COST.format("id(self.__dict__.setdefault(len(vars(self)), []))"),
            r"21: move_cost\(.* asked twice",
        ),
        ("    def make_move", COST.format("10**5000"), "expected at most 1,000 digits"),
        ("if 1 <= k", "if 2 <= k", r"21: make_move\(.*label='1'\) returned None, expected \(2, 1"),
        ("k <= len(state) else", "k else", r"21: make_move\(.* expected None, as moves gives no"),
        ("2 * len(case.split())", "1", r"25: allowed_cost\(.*least=3\) .* expected at least 3"),
        ("2 * len(case.split())", "None", r"25: allowed_cost\(.* expected a number"),
        ('iter(words.__next__, "0")', "map(int, words)", r"31: read_answer\(.* which is a text"),
        (
            "stack, flips = list(map(int, case.split()))",
            "stack, flips = list(self.start(case))",
            "calls start",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line_and_call(right, wrong, message, cli, write):
    done = cli("verify", write("pancakes.py", changed(PANCAKES, right, wrong)))
    assert done.returncode == 2 and re.search(message, done.stderr), done.stderr


def test_equal_states_must_cost_the_same(cli, write):
    source = changed(
        SETS, "return frozenset(case)", "return frozenset([1 if 'a' in case else 1.0])"
    )
    source = changed(source, "((letter,", "(('take',")
    source += "\n    def move_cost(self, state, label):\n        return len(str(state))\n"
    done = cli("verify", write("letters.py", source))
    assert done.returncode == 2 and "equal by ==, but move_cost gives" in done.stderr


def test_full_reaches_the_page(monkeypatch):
    monkeypatch.setattr("puzzleproof.verify.kinds.solitaire.explain.PAGE_STEPS", 2)
    assert "leaves out 3 of them" in puzzleproof.explain(JUGS, "3 5 4").page()
    assert puzzleproof.explain(JUGS, "3 5 4", full=True).page().count('"spent":') == 7


def test_explain_shows_the_costs_and_says_when_there_is_no_solution():
    assert repr(puzzleproof.explain(ROLLING, "..\n..\n")).splitlines()[1:] == [
        "Start: 1. / ..",
        "The least cost is 9, in 2 moves.",
        "",
        "A best path:",
        "  1. East   .4 / ..  (costs 4, 4 in all)",
        "  2. South  .. / .5  (costs 5, 9 in all)",
    ]
    assert "none of the 6 states in reach is a goal" in repr(puzzleproof.explain(JUGS, "2 4 3"))
    hardest = puzzleproof.check_claims(JUGS).claims[0]["facts"]["hardest"]
    assert f"The least cost is {hardest}," in repr(puzzleproof.explain(JUGS))  # it is the default
    assert "The start is a goal" in repr(puzzleproof.explain(ROLLING, "."))
