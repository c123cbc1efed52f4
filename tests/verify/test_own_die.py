"""A user's die solver: what is proved, what is only bounded, and what is refuted."""

import json
import subprocess

import pytest
from editing import cell, changed
from student_styles import DICE, TURNS
from test_dice_from_source import CHANGED_DICT
from test_die_induction import ADD, EXAMPLES, LOOP, OURS

from puzzleproof.models.die import DIE
from puzzleproof.verify.certificates import checked_text
from puzzleproof.verify.checker.values import Invalid
from puzzleproof.verify.claims import Refuted, Run, Settings, Undecided
from puzzleproof.verify.puzzles.die import own_solver
from puzzleproof.verify.rules.user_code import load


def check(total):
    own_solver.Total(total).check(run := Run(Settings()))
    return run


def refutation(total):
    with pytest.raises(Refuted) as refuted:
        check(total)
    return refuted.value.counterexample


def certificate_for(total):
    return own_solver.certificate_for(own_solver.Total(total))


def example(name):
    return load(str(EXAMPLES / f"{name}.py")).total


@pytest.mark.parametrize("name", ["three_faces", "permutations", "die_class"])
def test_a_proved_example_has_a_certificate(name):
    made = certificate_for(example(name))
    assert "gives the model's total on every sequence" in checked_text(made)[1]


def test_a_solver_that_ends_early_on_one_length_has_a_certificate():
    early = f"{ADD}        if alone: return result\n"
    text = changed(OURS, ADD, early, LOOP, f"    alone = 1 if len(operations) == 1 else 0\n{LOOP}")
    text = changed(
        text,
        "if alone:",
        "if alone and i + 1 == len(operations):",
        "for operation in operations",
        "for i, operation in enumerate(operations)",
    )
    made = certificate_for(cell(text)["total"])
    assert "every sequence" in checked_text(made)[1]


def test_unprovable_code_is_bounded_and_has_no_certificate():
    run = check(total := example("history"))
    assert run.outcome == ("bounded", "total: all 55,987 sequences of up to 6 operations")
    assert "line 16 of history.py, `for operation in operations:`" in run.notes[0]
    with pytest.raises(Undecided, match=r"not proved: .* line 16 of history.py"):
        certificate_for(total)


def test_a_wrong_solver_gets_a_shortest_input():
    case = refutation(example("mirrored"))
    assert case == {"input": "2\nRight\nNorth\n", "expected": "5", "got": "6"}
    with pytest.raises(Invalid, match="for Right North it gave 6, expected 5"):
        certificate_for(example("mirrored"))


def test_a_fault_after_100_000_operations_is_found():
    late = changed(OURS, LOOP, f"    n = 0\n{LOOP}        n += 1\n        result += n == 100_001\n")
    assert refutation(cell(late)["total"])["input"].startswith("100001\n")


def test_an_overflow_is_found():
    case = refutation(example("overflow"))
    assert DIE.total(case["input"].split()[1:]) == int(case["got"]) + 65536 == int(case["expected"])


def test_state_between_calls_is_pointed_out():
    assert "the same call" in refutation(example("shared_faces"))["note"]


@pytest.mark.parametrize(
    ("line", "got"),
    [
        ("raise KeyError(7)", "raised KeyError: 7"),
        ("raise SystemExit(3)", "called exit(3)"),
        ("return str(result)", "'2', which is not an integer"),
        ("return", "None, which is not an integer"),
        ("return 2.0", "2.0, which is not an integer"),
    ],
)
def test_a_solver_that_gives_no_integer_is_refuted_at_its_line(line, got, write):
    text = changed(OURS, ADD, f"{ADD}        if operation == 'Left': {line}\n")
    case = refutation(load(str(write("solver.py", text))).total)
    assert case["input"] == "1\nLeft\n" and case["got"].startswith(got)
    number = text[: text.index("'Left': ")].count("\n") + 1
    assert f"solver.py:{number})" in case["got"] or f"line {number} of solver.py" in case["at"]


@pytest.mark.parametrize(
    ("command", "text", "status"),
    [("verify", "os._exit(0)", 2), ("certify", "def total(operations): os._exit(0)", 1)],
)
def test_a_hard_exit_is_not_a_success(command, text, status, write, tmp_path):
    output = ["-o", tmp_path / "out"] * (command == "certify")
    words = [command, "die", "--solver", write("mine.py", f"import os\n{text}\n"), *output]
    done = subprocess.run(["puzzleproof", *words], capture_output=True, text=True)
    assert done.returncode == status and "called exit(0)" in done.stderr


def test_the_command_proves_a_file(cli):
    done = cli("verify", "die", "--solver", EXAMPLES / "die_class.py", "--json")
    [claim] = json.loads(done.stdout)["claims"]
    assert (done.returncode, claim["id"], claim["strength"]) == (0, "die.solver", "proved")
    assert (claim["facts"]["short inputs"], claim["facts"]["wrong variants refuted"]) == (55987, 1)


# Each is right as it is loaded here, or on short inputs, and wrong otherwise.
DECEPTIVE = {
    "dict iterator": TURNS + CHANGED_DICT,
    "locals update": TURNS
    + """
import os
START = 1
locals().update(START=int(os.environ.get("START", 1)))

def total(operations):
    faces, result = [1, 2, 3, 4, 5, 6], START
    for op in operations:
        faces = [faces[i] for i in TURNS[op]]
        result += faces[0]
    return result
""",
    "main rebinds": '''
"""N is North's index, and the main block reuses N for the count."""
N, S, E, W, R, L = range(6)
TURNS = [(1, 5, 2, 3, 0, 4), (4, 0, 2, 3, 5, 1), (3, 1, 0, 5, 4, 2),
         (2, 1, 5, 0, 4, 3), (0, 2, 4, 1, 3, 5), (0, 3, 1, 4, 2, 5)]

def total(operations):
    index = {"North": N, "South": S, "East": E, "West": W, "Right": R, "Left": L}
    faces, result = [1, 2, 3, 4, 5, 6], 1
    for op in operations:
        faces = [faces[i] for i in TURNS[index[op]]]
        result += faces[0]
    return result

if __name__ == "__main__":
    while True:
        N = int(input())
        if N == 0:
            break
        print(total([input() for _ in range(N)]))
''',
}


@pytest.mark.parametrize("name", ["a dataclass", "a deque", "debugging prints"])
def test_students_styles_are_proved(name, cli, write):
    text = DICE[name].replace("DEBUG = True", "DEBUG = False")  # it prints, but not at each step
    done = cli("verify", "die", "--solver", write("mine.py", text), "--json")
    [claim] = json.loads(done.stdout)["claims"]
    assert (claim["status"], claim["strength"]) == ("holds", "proved")
    assert claim["facts"]["invariant"][0]["always"]["result"] == "TOTAL"


@pytest.mark.parametrize(
    ("name", "status"),
    [("dict iterator", "refuted"), ("locals update", "holds"), ("main rebinds", "holds")],
)
def test_deceptive_solvers_are_not_proved(name, status, cli, write):
    done = cli("verify", "die", "--solver", write("mine.py", DECEPTIVE[name]), "--json")
    report = json.loads(done.stdout)
    [claim] = report["claims"]
    assert claim["status"] == status and "of mine.py" in report["notes"][0]
    assert status == "refuted" or claim["strength"] == "bounded"


def test_a_format_makes_the_main_block_part_of_the_claim(cli, write):
    path = write("mine.py", DECEPTIVE["main rebinds"])
    assert cli("verify", "die", "--solver", path, "--format", "multi").returncode == 1
