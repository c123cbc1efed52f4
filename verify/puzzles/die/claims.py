"""The claims about the die."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from ....models.data import OPERATIONS
from ....models.die import DIE
from ....solvers import die as solver
from ....solvers.formats.writers import die_text
from ...claims import Claim, Run, Undecided, expect, observe
from ...kinds.machine.search import state_cover
from ...smt.executor import translating
from ...smt.paths import Path, explore
from .failures import find_failing_input
from .group import check_group
from .induction import prove_total
from .misreadings import mirrored
from .suite import SAMPLES as PUBLISHED


def _expect_total(operations: Sequence[str]) -> None:
    expect(observe(solver.total, operations), DIE.total(operations), input=die_text([operations]))


def check_solver(run: Run) -> None:
    sequences = [each for length in range(6) for each in product(OPERATIONS, repeat=length)]
    for operations in sequences:
        _expect_total(operations)
    run.pin("sequences", len(sequences), 9331)

    expect(solver.START, DIE.view(DIE.start()), faces="top, south and east at the start")
    ways = state_cover(DIE)
    transitions = list(product(ways, OPERATIONS))
    for orientation, operation in transitions:
        faces, way = DIE.view(orientation), ways[orientation]
        expected = DIE.view(DIE.step(orientation, operation))
        case = {"faces": faces, "reached_by": " ".join(way), "operation": operation}
        expect(observe(solver.step, *faces, operation), expected, **case)
        _expect_total((*way, operation))
    run.pin("transitions", len(transitions), 144)

    refusal = str(observe(solver.total, ["Up"])).partition(":")[0]
    expect(refusal, "raised ValueError", operation="Up")

    # Once is enough only if `step` is pure. The translator runs nothing that is not.
    def translated(_: Path) -> None:
        for orientation, operation in transitions:
            executor.call(solver.step, *DIE.view(orientation), operation)

    with translating() as executor:
        if any(path.conditions for path in explore(translated)):
            raise Undecided("`step` raises when it is translated")


def check_samples(run: Run) -> None:
    for operations, published in PUBLISHED:
        for name, total in ("model", DIE.total), ("solver", solver.total):
            expect(observe(total, operations), published, by=name, input=die_text([operations]))
    operations, published = PUBLISHED[1]
    other = run.facts["total with Right reversed"] = DIE.total(mirrored(operations))
    expect(other == published, False, property="the second sample also allows the other Right")


def check_induction(run: Run) -> None:
    try:
        prove_total(run, solver.total)
    except Undecided as stopped:
        find_failing_input(solver.total, run, stopped)
        raise Undecided(f"{stopped}; no failing input was found") from None


CLAIMS = (
    Claim(
        "die.group",
        "proved",
        "The six operations generate the cube's 24 rotations, a group isomorphic to S4, "
        "and opposite faces always add up to 7.",
        method="networkx measures the closure; every axiom is checked on every element, pair and "
        "triple; the isomorphism is the action on the four diagonals.",
        trusts=("the die model", "networkx"),
        covers="the model",
        cases="all 24 orientations",
        check=check_group,
        cost=0.2,
    ),
    Claim(
        "die.solver",
        "proved",
        "The solver's step agrees with the model's from the same start and adds the same amount, "
        "so repeating it agrees on sequences of every length.",
        method="Every orientation and operation is compared, and the total on short sequences. "
        "The translator shows that the step reads only its arguments and constants.",
        trusts=("the die model", "induction", "the translator"),
        covers="solvers.die.step",
        cases="all 24 orientations by 6 operations; also total on all 9,331 sequences of up to 5",
        check=check_solver,
        cost=0.1,
    ),
    Claim(
        "die.induction",
        "proved",
        "The solver's total equals the model's for every sequence of operations.",
        method="The running code is translated into conditions; Z3 proves base, step and exit.",
        trusts=("the die model", "induction", "the translator", "Z3"),
        covers="solvers.die.total and step",
        cases="every length",
        check=check_induction,
        cost=0.5,
    ),
)

SAMPLES = Claim(
    "die.samples",
    "tested",
    "Both published samples hold, and the opposite direction of Right fails the second.",
    method="The samples are run.",
    trusts=("our copy of the samples",),
    covers="the model and solvers.die.total",
    cases="2 fixed samples",
    check=check_samples,
    cost=0.01,
)
