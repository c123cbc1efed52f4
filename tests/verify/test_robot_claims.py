"""The robot's proof notices when it covers less than its scope says."""

import pytest
from conftest import process

from puzzleproof.errors import Undecided
from puzzleproof.models.robot import SQUARES
from puzzleproof.verify.claims import Run, Settings
from puzzleproof.verify.puzzles.robot import claims, encoding
from puzzleproof.verify.smt.formulas import all_of, negation


def test_premises_that_leave_out_a_placement_are_no_proof(monkeypatch):
    run = Run(Settings())
    claims.check_wins(run)
    assert run.facts["placements"] == 9

    def on_field_but_not_north(square):
        is_north = encoding.same(square, encoding.fixed(SQUARES["north"]))
        is_special = str(square[0]).startswith("special")
        return all_of([on_field(square), negation(is_north) if is_special else True])

    on_field = encoding.on_field
    monkeypatch.setattr(encoding, "on_field", on_field_but_not_north)
    with pytest.raises(Undecided, match="covered 8 placements, where the scope promises 9"):
        claims.check_wins(Run(Settings()))


def test_a_strategy_that_counts_its_calls_is_not_proved(broken):
    tired = "    CALLS.append(0)\n    script = follow(replies[: 10**9 - len(CALLS)])\n"
    right = "def next_command(replies: Sequence[str]) -> str:\n"
    folder = broken("solvers/robot.py", right, f"CALLS = []\n{right}{tired}")
    done = process("verify", "robot.wins", cwd=folder)
    assert done.returncode == 3 and "CALLS" in done.stdout
