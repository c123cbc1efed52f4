"""A user's `total(operations)` in place of ours: proved if it can be, or checked to a bound."""

from __future__ import annotations

import hashlib
import linecache
import os
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from functools import partial

from ....models.data import OPERATIONS
from ....models.die import DIE
from ...certificates import Certificate, certificate
from ...checker import die as checker
from ...checker.values import Invalid
from ...claims import Claim, Refuted, Run, Settings, Undecided
from .failures import BOUND, Total, check_short_inputs, find_failing_input
from .induction import State, prove_total


def _name(total: Total) -> str:
    return str(getattr(total, "__qualname__", "total"))


def _invariant(total: Total, run: Run) -> list[State]:
    """Raises Refuted if the solver is shown to be wrong, and Undecided if it is just not proved.

    The proof comes before any call, since a call could change what the proof starts from.
    """
    try:
        states = prove_total(run, total)
    except Undecided as stopped:
        run.facts.clear()
        run.queries.clear()
        find_failing_input(total, run, stopped)
        raise
    run.facts["short inputs"] = check_short_inputs(total, BOUND - 1)  # a guard on the translator
    return states


def _check(total: Total, run: Run) -> None:
    try:
        _invariant(total, run)
    except Undecided as stopped:
        cases = f"all {run.facts['short inputs']:,} sequences of up to {BOUND} operations"
        run.weaken("bounded", f"{_name(total)}: {cases}")
        run.notes.append(f"Not proved for every length: {stopped}.")


def claims(total: Total) -> Sequence[Claim]:
    claim = Claim(
        "die.solver",
        "proved",
        "The solver's total equals the model's.",
        method="The running code is translated into conditions, and Z3 proves base, step and exit. "
        "Failing that, it is run on every short input and on some long ones.",
        trusts=("the die model", "induction", "the translator", "Z3"),
        covers=_name(total),
        cases="every length",
        check=partial(_check, total),
        cost=1,
    )
    return [claim]


def certificates(total: Total) -> Mapping[str, Certificate]:
    """The table of the proof's states. What an operation adds is read off the running code."""
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
            states = _invariant(total, Run(Settings()))
    except Undecided as stopped:
        raise Undecided(f"the solver is not proved: {stopped}") from None
    except Refuted as refuted:
        case = refuted.counterexample
        count, *operations = case["input"].split()
        shown = " ".join(operations) if 0 < len(operations) <= 12 else f"{int(count):,} operations"
        raise Invalid(f"for {shown} it gave {case['got']}, expected {case['expected']}") from None

    # Where the proof showed that no input goes on, any state of the right orientation will do.
    numbers = {state.orientation: number for number, state in enumerate(states)}

    def following(state: State, name: str) -> int:
        return state.next.get(name, numbers[DIE.step(state.orientation, name)])

    def row(state: State) -> dict[str, list[int]]:
        before, *after = (total([*state.way, *more]) for more in [(), *zip(OPERATIONS)])
        return {
            "next": [following(state, name) for name in OPERATIONS],
            "adds": [each - before for each in after],
        }

    evidence = {
        "start": 0,
        "total": total([]),
        "table": [row(state) for state in states],
        "relation": [[n, list(DIE.view(state.orientation))] for n, state in enumerate(states)],
    }
    made = certificate("die", "solver", checker.SOLVER, evidence, hashed=False)
    source = "".join(linecache.getlines(total.__code__.co_filename))
    made["provenance"]["solver_sha256"] = hashlib.sha256(source.encode()).hexdigest()
    return {"die-solver": made}
