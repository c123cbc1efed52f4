"""A `total(operations)` as the die's solver, and the certificate of a user's proved solver."""

from __future__ import annotations

import hashlib
import linecache
import sys
from collections.abc import Callable, Sequence
from numbers import Integral
from types import FrameType
from typing import Any

from ....models.data import OPERATIONS
from ....models.die import DIE
from ...certificates import Certificate, certificate
from ...checker import die as checker
from ...claims import Claim, Run
from ...kinds.machine.proof.induction import prove_function
from ...kinds.machine.proof.invariant import State, table_of
from ...kinds.machine.proof.solver import LONGEST, Fault, Solver
from ...kinds.machine.proof.task import Case, Task
from ...kinds.machine.search import explore
from ...progress import Budget
from ...rules.user_code import failure_of, shown
from ...smt.source import Place, thresholds
from ...smt.subject import Subject

BOUND = 6  # every input of up to this many operations is tried
TABLE = explore(DIE, Budget())


def die_task(multi: bool = False) -> Task:
    names = ["top {}, south {}, east {}".format(*DIE.view(state)) for state in TABLE.states]
    return Task.of(TABLE, names)._replace(first_total=DIE.total(()), multi=multi)


class Total(Solver):
    """A function from a list of operations to their total. It runs in this process."""

    short_lengths = range(BOUND + 1)
    short_inputs = "sequences"

    def __init__(self, total: Callable[..., Any], home: object = None) -> None:
        """`home` is the module in which the function was found."""
        self.total, self.home, self.task = total, home, die_task()
        self.name = str(getattr(total, "__qualname__", "total"))
        file = getattr(getattr(total, "__code__", None), "co_filename", "")
        self.source = "".join(linecache.getlines(file)).encode()

    def claim(self, puzzle: str) -> Claim:
        return Claim(
            f"{puzzle}.solver",
            "proved",
            "The solver's total equals the model's.",
            method="The source is translated into conditions, and Z3 proves base, step and exit. "
            "The code is also run on every short input, and on some long ones.",
            trusts=("the die model", "induction", "the translator", "Z3"),
            covers=self.name,
            cases="every length",
            check=self.check,
            cost=1,
        )

    def prove(self, run: Run) -> list[State]:
        subject = Subject(self.total, self.home)
        states = prove_function(run, self.task, subject)
        if subject.scope_note:
            run.weaken("proved", f"{self.name}: every length, {subject.scope_note}")
        return states

    def numbers(self) -> Sequence[int]:
        return thresholds(self.total, LONGEST)

    def fault(self, case: Case) -> Fault | None:
        [operations] = case
        expected = self.task.total(operations)
        try:
            got = self.total(list(operations))
        except (Exception, SystemExit) as error:
            return {"expected": expected, "got": failure_of(error)}
        if isinstance(got, bool) or not isinstance(got, Integral):
            return {"expected": expected, "got": f"{shown(got)}, which is not an integer"}
        if got == expected:
            return None
        return {"expected": expected, "got": got if abs(int(got)) < 10**99 else "a huge number"}

    def explained(self, case: Case, fault: Fault) -> Fault:
        if str(fault["got"]).endswith("not an integer"):
            return fault | self._returning_line(case)
        if any((self.fault(case) or {}).get("got") != fault["got"] for _ in range(2)):
            note = "the same call then gave something else, so the input is not all that matters"
            return fault | {"note": note}
        return fault

    def _returning_line(self, case: Case) -> Fault:
        """Call the solver again, to find the line at which it returns."""
        places: list[Place] = []

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and frame.f_code is getattr(self.total, "__code__", None):
                places[:] = [Place(frame.f_code.co_filename, frame.f_lineno)]

        earlier = sys.getprofile()
        sys.setprofile(watch)
        try:
            self.fault(case)
        finally:
            sys.setprofile(earlier)
        return {"at": places[0]} if places else {}


def certificate_for(solver: Solver) -> Certificate:
    """Tabulate the proof's states. The proof and the runs have shown what each operation adds."""
    table = table_of(solver.task, solver.states_to_certify())

    def row(following: Sequence[int]) -> dict[str, list[int]]:
        gains = [int(solver.task.labels[table[state][0]]) for state in following]
        return {"next": list(following), "adds": gains}

    assert solver.task.operations == list(OPERATIONS)
    faces = (DIE.view(TABLE.states[model_state]) for model_state, _ in table)
    evidence = {
        "start": 0,
        "total": solver.task.first_total,
        "table": [row(following) for _, following in table],
        "relation": [[number, list(view)] for number, view in enumerate(faces)],
    }
    made = certificate("die", "solver", checker.SOLVER, evidence, hashed=False)
    made["provenance"]["solver_sha256"] = hashlib.sha256(solver.source).hexdigest()
    return made
