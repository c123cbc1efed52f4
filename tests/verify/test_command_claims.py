"""The claims about the real command fail for bugs that only a large or unusual input shows."""

import random
import re
import subprocess
import sys

import pytest

from puzzleproof.models.snakes import Track
from puzzleproof.verify.claims import Refuted, Run, Settings
from puzzleproof.verify.claims.solving import Call, check_calls
from puzzleproof.verify.puzzles.snakes import command_claim
from puzzleproof.verify.puzzles.snakes.matches import minimax

BUGS = {
    "a cycle is sought in the first cells only": (
        "snakes.command",
        "solvers/snakes.py",
        "if cells == marked:",
        "if cells[:4096] == marked[:4096]:",
    ),
    "a game stops after 700 rounds": (
        "snakes.command",
        "solvers/snakes.py",
        "in zip(*scenario):",
        "in list(zip(*scenario))[:700]:",
    ),
    "the window never grows past 256": (
        "snakes.command",
        "solvers/snakes_numpy.py",
        "np.arange(width)[:, None]",
        "np.arange(min(width, 256))[:, None]",
    ),
    "cells are int16": (
        "snakes.command",
        "solvers/snakes_numpy.py",
        "np.maximum(a, b)[a != b].astype(np.intp)",
        "np.maximum(a, b)[a != b].astype(np.int16)",
    ),
    "a first line of 1 is a count": (
        "snakes.command",
        "solvers/formats/snakes_play.py",
        "    second = numbers(1)\n",
        "    if first == [1]:\n        return True\n    second = numbers(1)\n",
    ),
    "--slides is not passed on": (
        "snakes.command",
        "verify/puzzles/snakes/solve.py",
        "arguments.slides",
        '"chain"',
    ),
    "a map from a pipe hides the play file": (
        "snakes.command",
        "verify/puzzles/snakes/solve.py",
        ' and play_path in (None, "-")',
        "",
    ),
    "rows have 16 bits": (
        "snakes.command",
        "solvers/formats/snakes_map.py",
        'rows", 1, MAX_CELLS',
        'rows", 1, 65_535',
    ),
    "a b of 0 is taken for a roll": (
        "snakes.paths",
        "solvers/formats/snakes_play.py",
        " or not 1 <= min(rolls) <= max(rolls) <= 6",
        "",
    ),
    "a total has 20 bits": (
        "die.command",
        "solvers/die_table.py",
        "    return result",
        "    return result & 0xFFFFF",
    ),
    "a long line is cut in a word": (
        "die.command",
        "solvers/formats/text.py",
        " - (gap.start() if gap else 0)",
        "",
    ),
    "a large block is not spelled out": (
        "die.paths",
        "solvers/formats/die.py",
        "words != spelled or",
        "(words != spelled and len(initials) <= 20_000) or",
    ),
    "a period without an ending is taken for a draw": (
        "snakes.paths",
        "solvers/snakes_numpy.py",
        "    sums = _running_sums(rolls)\n",
        "    if sweep.period and not any(sweep.fates[-sweep.period :]):\n"
        "        return ['None'] * len(rounds)\n"
        "    sums = _running_sums(rolls)\n",
    ),
    "a reply's trailing spaces are kept": (
        "robot.protocol",
        "solvers/formats/robot.py",
        "line.strip()",
        "line",
    ),
    "the robot reads ahead": (
        "robot.protocol",
        "verify/inputs.py",
        "io.FileIO(standard_input().fileno(), closefd=False)",
        "standard_input()",
    ),
}


# For these, the claim makes only the calls with this description. Those before them take seconds.
SHOWN_BY = {
    "a game stops after 700 rounds": "a change of mover for the last move",
    "the window never grows past 256": "long games with a long period",
    "a first line of 1 is a count": "the count line",
    "a total has 20 bits": "one long line of cells",
    "a long line is cut in a word": "one long line",
}
CHECK_A_CLAIM = """
import sys
from puzzleproof.verify.claims import Run, Settings, solving
from puzzleproof.verify.registry import select

def check_some(run, calls, *rest, check_calls=solving.check_calls):
    check_calls(run, (call for call in calls if about in ("", call.about)), *rest)

claim, about = sys.argv[2:]
solving.check_calls = check_some
select([claim])[0].check(Run(Settings()))
"""
PRINT_REFUTATION = """
import sys
from puzzleproof.verify.claims import Refuted

try:
    exec(sys.argv[1])
except Refuted as refuted:
    print("refuted", refuted.counterexample)
"""


def expect_refutation(folder, script, *arguments):
    """The script must end in Refuted, because of the bug and not of a broken edit."""
    command = [sys.executable, "-c", PRINT_REFUTATION, script, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.stdout.startswith("refuted"), done.stderr
    assert not re.search("Traceback|SyntaxError|NameError|IndentationError", done.stdout)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_refuted(bug, broken):
    claim, *change = BUGS[bug]
    expect_refutation(broken(*change), CHECK_A_CLAIM, claim, SHOWN_BY.get(bug, ""))


DIE_FAULTS = "die.command", "_check_large_faults"
FAULTS, ORDERS = (("snakes.paths_claim", name) for name in ("check_faults", "check_orders"))
# Relatives of the two above that only a large file or a game's past shows, by the check that must.
RELATIVES = {
    "only the start of a block is spelled out": (
        DIE_FAULTS,
        "formats/die.py",
        "words != spelled or",
        "words[:100_000] != spelled[:100_000] or",
    ),
    "spelling is trusted after ten million characters": (
        DIE_FAULTS,
        "formats/die.py",
        "words != spelled or",
        "(words != spelled and text.received < 10**7) or",
    ),
    "a block's lines are counted in 15 bits": (
        DIE_FAULTS,
        "formats/text.py",
        "self.line += lines",
        "self.line += lines % 2**15",
    ),
    "empty cells are sought in small blocks only": (
        DIE_FAULTS,
        "formats/plain_form.py",
        'if b",,x" in shape or',
        'if (len(data) < 50_000 and b",,x" in shape) or',
    ),
    "the rolls of a large block are trusted": (
        FAULTS,
        "formats/snakes_numpy.py",
        "(non_rolls[row] == 0)",
        "((non_rolls[row] == 0) | (len(head) > 5000))",
    ),
    "digits may touch in a long row": (
        FAULTS,
        "formats/snakes_numpy.py",
        "(touching[row] == 0)",
        "((touching[row] == 0) | (rounds > 10_000))",
    ),
    "only the first cells of a run of links are checked": (
        FAULTS,
        "formats/snakes_map.py",
        "max(ends) <= highest",
        "max(ends[:1000]) <= highest",
    ),
    "the plain path takes a period without an ending for a draw": (
        ORDERS,
        "snakes.py",
        "        first = second = 0\n",
        "        if self.period and not any(fates[-self.period :]):\n"
        "            return 'None'\n"
        "        first = second = 0\n",
    ),
    "a long sweep looks for its first stop among the latest fates": (
        ORDERS,
        "snakes_numpy.py",
        "len(fates.lstrip(goes_on))\n",
        "len(fates[-65_536:].lstrip(goes_on))\n",
    ),
    "fates before the period are forgotten": (
        ORDERS,
        "snakes.py",
        "                fates.append(fates[-self.period])\n",
        "                fates.append(fates[-self.period])\n"
        "                if len(fates) == 500:\n"
        "                    fates[1:9] = bytes(8)\n",
    ),
}


@pytest.mark.parametrize("bug", RELATIVES)
def test_a_bug_that_needs_a_long_file_is_refuted(bug, broken):
    (module, check), file, *change = RELATIVES[bug]
    script = f"from puzzleproof.verify.puzzles.{module} import {check}\n"
    script += f"import random\n{check}(random.Random(0))"
    expect_refutation(broken(f"solvers/{file}", *change), script)


RIGHT = Call("a test", "die", [3, 5], piped=["1 North 1 East\n"], fast=False)


@pytest.mark.parametrize(
    ("wrong", "shown"),
    [
        ({"answers": [3, 4]}, {"line": "2", "expected": "'4\\n'", "got": "'5\\n'"}),
        ({"answers": [3]}, {"expected": "the end of the output"}),
        ({"answers": [3, 5, 7]}, {"got": "the end of the output"}),
        ({"error": "<stdin>:1"}, {"of": "the exit status"}),
        ({"warnings": ["<stdin>:1"]}, {"of": "the messages"}),
        ({"fast": True}, {"of": "whether the fast path was taken"}),
    ],
)
def test_every_part_of_a_call_is_compared(wrong, shown):
    with pytest.raises(Refuted) as refuted:
        check_calls(Run(Settings()), [RIGHT, RIGHT._replace(**wrong)], "die_table")
    assert refuted.value.counterexample.items() >= shown.items()
    assert refuted.value.counterexample["standard input"] == "1 North 1 East\n"


def test_the_built_games_have_the_verdicts_that_minimax_gives():
    rng = random.Random(0)
    built = [(*command_claim.walk(3), "chain"), (*command_claim.comb(5), "chain")]
    for board, slides in (
        (command_claim.loops([7, 11]), "chain"),
        (command_claim.relay(rng), "chain"),
        (command_claim.relay(rng), "single"),
    ):
        known = list(command_claim.known_games(rng, Track(board, slides), range(1, 21)))
        assert {each.verdict for each in known} == {"First", "Second", "None"}
        built.append((board, known, slides))
    for board, known, slides in built:
        scenarios, verdicts = zip(*known, strict=True)
        assert minimax(board, scenarios, slides) == list(verdicts)
