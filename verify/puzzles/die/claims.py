"""The claims about the die's model and its plain solver. `command.py` has those about files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import permutations, product
from pathlib import Path as FilePath

from ....models import die
from ....models.data import OPERATIONS
from ....models.die import DIE
from ....solvers import die as solver
from ....solvers.formats.writers import die_text
from ...claims import Claim, Run, Undecided, expect, observe
from ...judge.process import scratch_folder
from ...kinds.machine.proof.solver import NotProved, Solver
from ...kinds.machine.proof.whole_program import WholeProgram
from ...kinds.machine.search import state_cover
from ...options import Arguments
from ...smt.paths import Path, explore
from ...smt.subject import Subject
from .own_solver import Total, die_task
from .puzzle import DiePuzzle
from .solve import FORMAT
from .suite import SAMPLES, mirrored

DIAGONALS = ((1, 1, 1), (1, 1, -1), (1, -1, 1), (1, -1, -1))  # of a cube: one end of each
ACCEPTED_RUNS = 10  # each takes a process, and they only guard the translator


def check_group(run: Run) -> None:
    """Check that the orientations form a group, are rotations, and permute the diagonals as S4."""
    import networkx as nx  # here, or the worker of every claim about the die would load it

    steps = product(state_cover(DIE), DIE.operations())
    graph = nx.DiGraph([(state, DIE.step(state, name)) for state, name in steps])
    elements = list(graph)
    expect(len(elements), 24, property="the number of orientations")
    expect(nx.is_strongly_connected(graph), True, property="strongly connected")
    run.facts |= {"orientations": len(elements), "diameter": nx.diameter(graph)}

    products = {(a, b): die.compose(a, b) for a, b in product(elements, repeat=2)}
    for (a, b), result in products.items():
        expect(result in graph, True, property="closure", a=a, b=b)
    for a in elements:
        expect(
            (products[a, DIE.start()], products[DIE.start(), a]), (a, a), property="identity", a=a
        )
        inverses = [b for b in elements if products[a, b] == products[b, a] == DIE.start()]
        expect(len(inverses), 1, property="the number of inverses", a=a)
    for a, b, c in product(elements, repeat=3):
        expect(
            products[products[a, b], c],
            products[a, products[b, c]],
            property="associativity",
            a=a,
            b=b,
            c=c,
        )

    for a in elements:
        dot_products = tuple(tuple(die.dot(u, v) for v in a) for u in a)
        expect(dot_products, die.AXES, property="lengths and angles are kept", a=a)
        expect(_determinant(a), 1, property="the determinant (a mirror image has -1)", a=a)
        for axis in die.AXES:
            faces = DIE.face(a, axis) + DIE.face(a, _opposite(axis))
            expect(faces, 7, property="the sum of opposite faces", a=a, axis=axis)

    action = {a: tuple(_diagonal(die.rotate(a, end)) for end in DIAGONALS) for a in elements}
    expect(sorted(action.values()), list(permutations(range(4))), property="one to one onto S4")
    for (a, b), result in products.items():
        composed = tuple(action[b][diagonal] for diagonal in action[a])
        expect(action[result], composed, property="the action respects products", a=a, b=b)


def _opposite(vector: die.Vector) -> die.Vector:
    return tuple(-x for x in vector)


def _diagonal(corner: die.Vector) -> int:
    """Return the number of the diagonal that ends in this corner."""
    return DIAGONALS.index(max(corner, _opposite(corner)))


def _determinant(matrix: die.Orientation) -> int:
    u, v, w = matrix
    return sum(u[i] * (v[i - 2] * w[i - 1] - v[i - 1] * w[i - 2]) for i in range(3))


def _expect_total(operations: Sequence[str]) -> None:
    expect(observe(solver.total, operations), DIE.total(operations), input=die_text([operations]))


def check_solver(run: Run) -> None:
    """Compare the solver with the model on short sequences, and then on every transition."""
    checked = set()
    for operations in (word for length in range(6) for word in product(OPERATIONS, repeat=length)):
        _expect_total(operations)
        checked.add(operations)
    run.pin("sequences", len(checked), 9331)

    expect(solver.START, DIE.view(DIE.start()), faces="top, south and east at the start")
    word_to = state_cover(DIE)
    transitions = []
    for orientation, operation in product(word_to, OPERATIONS):
        faces, word = DIE.view(orientation), word_to[orientation]
        expected = DIE.view(DIE.step(orientation, operation))
        case = {"faces": faces, "reached_by": " ".join(word), "operation": operation}
        expect(observe(solver.step, *faces, operation), expected, **case)
        _expect_total((*word, operation))
        transitions.append((orientation, operation))
    run.pin("transitions", len(transitions), 144)

    refusal = str(observe(solver.total, ["Up"])).partition(":")[0]
    expect(refusal, "raised ValueError", operation="Up")

    # Once is enough only if `step` is pure. The interpreter reads nothing that a call changes.
    subject = Subject(solver.step, solver)

    def translated(_: Path) -> None:
        for orientation, operation in transitions:
            subject.call(*DIE.view(orientation), operation)

    if any(path.conditions for path in subject.prove(lambda: explore(translated))):
        raise Undecided("`step` raises when it is translated")


def check_samples(run: Run) -> None:
    for operations, published in SAMPLES:
        for name, total in ("model", DIE.total), ("solver", solver.total):
            expect(observe(total, operations), published, by=name, input=die_text([operations]))
    operations, published = SAMPLES[1]
    other = run.facts["total with Right reversed"] = DIE.total(mirrored(operations))
    expect(other == published, False, property="the second sample also allows the other Right")


def _prove(own: Solver, run: Run) -> None:
    """For shipped code, nothing less than a proof will do."""
    try:
        own.prove_and_run(run)
    except NotProved as stopped:
        raise Undecided(f"{stopped}; no failing input was found") from None


def check_induction(run: Run) -> None:
    _prove(Total(solver.total, solver), run)


def check_accepted(run: Run) -> None:
    """Prove the very text that `export` writes, for each format."""
    for form in FORMAT.choices or ():
        part, arguments = Run(run.settings), Arguments(format=form)
        source = DiePuzzle().problem(arguments).programs().accepted.encode()
        with scratch_folder() as folder:
            (path := FilePath(folder, "die.py")).write_bytes(source)
            program = WholeProgram(
                die_task(form == "multi"), str(path), source, most_runs=ACCEPTED_RUNS
            )
            if hasattr(os, "fork"):
                _prove(program, part)
            else:  # the real runs need one, and the proof does not
                program.prove(part)
        run.queries += part.queries
        run.facts |= {f"{name} ({form})": fact for name, fact in part.facts.items()}
        del run.facts[f"invariant ({form})"]
    run.facts["invariant"] = part.facts["invariant"]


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
        cost=1.5,
    ),
    Claim(
        "die.accepted",
        "proved",
        "The package's accepted solution prints the model's totals for every well-formed input.",
        method="The exported text is interpreted on an unknown input, and Z3 proves the invariant "
        "of each loop. It is also run on some short inputs and some long ones.",
        trusts=("the die model", "induction", "the translator", "Z3"),
        covers="the solution that export die writes",
        cases="every well-formed input, in both formats",
        check=check_accepted,
        cost=3,
    ),
)

SAMPLES_CLAIM = Claim(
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
