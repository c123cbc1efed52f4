"""The one place where a claim puts its questions to Z3, and reads the answers.

The guards live here so that no claim can forget them: `unknown` is never an answer, premises
must be satisfiable, and a claim must show a wrong variant of itself being refuted.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import TypeVar

import z3

from ..claims import Query, Run, Undecided
from .formulas import Term, negation

# Z3's default is slow on these two kinds of problem.
TACTICS = {"QF_BV": ("simplify", "bit-blast", "sat"), "BV": ("simplify", "qsat")}

T = TypeVar("T")


class Prover:
    def __init__(self, run: Run, logic: str) -> None:
        self.run, self.logic = run, logic
        self.wrong_variants = 0
        run.facts["queries"] = 0

    def example(self, name: str, formulas: Sequence[Term], **options: object) -> Term | None:
        """A model of the formulas, or None if Z3 shows that there is none."""
        solver = z3.Then(*TACTICS[self.logic]).solver() if self.logic in TACTICS else z3.Solver()
        solver.set(**options)
        solver.add(*formulas)
        answer = solver.check()
        if answer not in (z3.sat, z3.unsat):
            raise Undecided(f"Z3 answered unknown on '{name}': {solver.reason_unknown()}")
        self.run.facts["queries"] += 1
        if self.run.settings.keep_queries:
            self.run.queries.append(Query(name, self._smt2(formulas, str(answer)), str(answer)))
        return solver.model() if answer == z3.sat else None

    def require_satisfiable(self, name: str, premises: Sequence[Term]) -> None:
        if self.example(f"{name} premises", premises) is None:
            raise Undecided(f"the premises of '{name}' contradict each other, so prove anything")

    def counterexample(self, name: str, premises: Sequence[Term], goal: Term) -> Term | None:
        """None if the goal follows from the premises; otherwise a model in which it does not."""
        if premises:
            self.require_satisfiable(name, premises)
        return self.example(name, [*premises, negation(goal)])

    def refute_wrong(self, name: str, premises: Sequence[Term], goal: Term) -> None:
        """A deliberately wrong variant must fail, or the encoding could not notice a fault."""
        self.refute_some(name, [[*premises, negation(goal)]])

    def refute_some(self, name: str, failures: Iterable[Sequence[Term]]) -> None:
        """The same for a variant with several ways to fail, of which one must be possible."""
        for number, formulas in enumerate(failures):
            if self.example(f"wrong variant {name} {number or ''}".strip(), formulas) is not None:
                self.wrong_variants += 1
                return
        raise Undecided(f"the wrong variant '{name}' was proved, so the encoding is unsound")

    def _smt2(self, formulas: Sequence[Term], answer: str) -> str:
        solver = z3.Solver()  # a solver made for a logic may export no assertions
        solver.add(*formulas)
        body = re.sub(r"\A(;.*\n|\(set-info .*\n)*", "", solver.to_smt2())
        # Z3 writes a name such as `total'` bare, where the standard wants it between bars.
        body = re.sub(r"(?<=[\s(])[^\s()|]+'(?=[\s)])", r"|\g<0>|", body)
        return f"(set-logic {self.logic})\n(set-info :status {answer})\n{body}"


def with_prover(logic: str) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Make `check(run, ...)` out of `check(run, prover, ...)`, which asks in this logic."""

    def decorate(check: Callable[..., T]) -> Callable[..., T]:
        @wraps(check)
        def guarded(run: Run, *arguments: object) -> T:
            prover = Prover(run, logic)
            result = check(run, prover, *arguments)
            run.facts["wrong variants refuted"] = prover.wrong_variants
            if not prover.wrong_variants:
                raise Undecided("no wrong variant was refuted, so the encoding is untried")
            return result

        return guarded

    return decorate
