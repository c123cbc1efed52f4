"""The claims about the die."""

from __future__ import annotations

import random
import sys
from collections.abc import Sequence
from itertools import pairwise, product
from unittest.mock import patch

from ...models import die as model
from ...models.data import OPERATIONS
from ...solvers import die as solver
from ...solvers import die_table
from ...solvers.formats.text import Text
from ...solvers.formats.writers import die_text
from ...solvers.programs import ENGINES, Engine
from ...solvers.programs.die import TABLE_PAYS, totals
from ..claim import Claim, Run, Undecided, expect, observe
from ..orientations import state_cover
from ..published import DIE_SAMPLES, swap_right_and_left
from ..smt.die import obligations
from ..smt.prover import Prover, with_prover
from .damage import WatchedText, damage, until_error
from .die_group import check_group

FILES = 200
WAY = "the totals, the lines read fast, and the data sets that used the table"


def _expect_total(operations: Sequence[str]) -> None:
    got, expected = observe(solver.total, operations), model.total(operations)
    if got != expected:
        expect(got, expected, input=die_text([operations]))


def _initials(operations: Sequence[str]) -> bytes:
    return "".join(name[0] for name in operations).encode()


def check_solver(run: Run) -> None:
    sequences = [each for length in range(6) for each in product(OPERATIONS, repeat=length)]
    for operations in sequences:
        _expect_total(operations)
    run.pin("sequences", len(sequences), 9331)

    expect(solver.START, model.view(model.START), faces="top, south and east at the start")
    transitions = list(product(state_cover().items(), OPERATIONS))
    for (orientation, way), operation in transitions:
        faces = model.view(orientation)
        expected = model.view(model.step(orientation, operation))
        case = {"faces": faces, "reached_by": " ".join(way), "operation": operation}
        expect(observe(solver.step, *faces, operation), expected, **case)
        _expect_total((*way, operation))
    run.pin("transitions", len(transitions), 144)

    refusal = str(observe(solver.total, ["Up"])).partition(":")[0]
    expect(refusal, "raised ValueError", operation="Up")


def check_samples(run: Run) -> None:
    for operations, published in DIE_SAMPLES:
        for name, total in ("model", model.total), ("solver", solver.total):
            expect(observe(total, operations), published, by=name, input=die_text([operations]))
    operations, published = DIE_SAMPLES[1]
    other = run.facts["total with Right reversed"] = model.total(swap_right_and_left(operations))
    expect(other == published, False, property="the second sample also allows the other Right")


@with_prover("QF_LIA")
def check_induction(run: Run, prover: Prover) -> None:
    for name, (premises, goal) in obligations(solver.total).items():
        if prover.counterexample(name, premises, goal) is not None:
            _find_failing_input(random.Random(run.settings.seed))
            raise Undecided(f"the {name} of the induction fails, but no failing input was found")

    def mirrored(orientation: model.Orientation, operation: str) -> model.Orientation:
        return model.step(orientation, *swap_right_and_left([operation]))

    prover.refute_wrong("Right and Left swapped", *obligations(solver.total, mirrored)["step"])


def _find_failing_input(rng: random.Random) -> None:
    """A failed obligation may be about a state that no input reaches, so look for a real case."""
    for way, *more in product(state_cover().values(), [None, *OPERATIONS], [None, *OPERATIONS]):
        _expect_total([*way, *filter(None, more)])
    for power in range(2, 18):
        _expect_total(rng.choices(OPERATIONS, k=2**power))


def check_table(run: Run) -> None:
    rows = observe(die_table.table)
    views = {model.view(orientation): orientation for orientation in state_cover()}
    expect(sorted(rows) if isinstance(rows, dict) else rows, sorted(views), rows="of the table")
    assert isinstance(rows, dict)
    faces_of = {id(row): faces for faces, row in rows.items()}
    words = [*product(OPERATIONS, repeat=1), *product(OPERATIONS, repeat=4)]
    for faces, orientation in views.items():
        expect(len(rows[faces]), len(words), entries_for=faces)
        for word in words:
            after, gain = orientation, 0
            for operation in word:
                after = model.step(after, operation)
                gain += model.face(after, model.UP)
            key = int.from_bytes(_initials(word), sys.byteorder)
            row, got = rows[faces].get(key, (None, None))
            expect((faces_of.get(id(row)), got), (model.view(after), gain), faces=faces, word=word)
    run.pin("entries", len(views) * len(words), 31_248)


def _solved(text: str, engine: Engine) -> tuple[list[object], int, int]:
    with patch.object(die_table, "total", wraps=die_table.total) as table:
        watched = WatchedText.of(text)
        return until_error(totals, watched, engine), watched.fast_lines, table.call_count


def check_paths(run: Run) -> None:
    rng = random.Random(run.settings.seed)
    for longest in range(1, FILES + 1):
        data_sets = [
            rng.choices(OPERATIONS, k=rng.randint(1, longest)) for _ in range(rng.randint(1, 5))
        ]
        text = die_text(data_sets, closing_zero=rng.random() < 0.5)
        expected = [model.total(each) for each in data_sets]
        lines = sum(map(len, data_sets))
        ways = {"plain": (0, 0), "auto": (lines, 0), "fast": (lines, len(data_sets))}
        for engine in ENGINES:
            expect(
                _solved(text, engine), (expected, *ways[engine]), input=text, engine=engine, of=WAY
            )
        for damaged in (damage(rng, text) for _ in range(3)):
            plain, fast = (
                until_error(totals, Text.of(damaged), each) for each in ("plain", "fast")
            )
            expect(fast, plain, input=damaged, engine="fast, against plain")
        # Where a reader's blocks end depends on how the input arrives.
        initials = _initials(data_sets[0])
        cuts = [0, *sorted(rng.choices(range(len(initials) + 1), k=3)), len(initials)]
        blocks = [initials[start:end] for start, end in pairwise(cuts)]
        expect(observe(die_table.total, blocks), expected[0], blocks=blocks)

    # Past the size at which `auto` changes path, and past one chunk of text.
    data_sets = [rng.choices(OPERATIONS, k=size) for size in (3, 2 * TABLE_PAYS, 3)]
    answers, _, by_table = _solved(text := die_text(data_sets), "auto")
    expect((answers, by_table), (list(map(model.total, data_sets)), 2), input=text, engine="auto")


CLAIMS = (
    Claim(
        "die.group",
        "proved",
        "The six operations generate the cube's 24 rotations, a group isomorphic to S4, "
        "and opposite faces always add up to 7.",
        method="networkx builds the closure; every axiom is checked on every element, pair and "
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
        method="Every orientation and operation is compared, and the total on short sequences.",
        trusts=("the die model", "induction"),
        covers="solvers.die.step",
        cases="all 24 orientations by 6 operations; also total on all 9,331 sequences of up to 5",
        check=check_solver,
        cost=0.1,
    ),
    Claim(
        "die.induction",
        "proved",
        "The solver's total equals the model's for every sequence of operations.",
        method="A symbolic executor reads the running code; Z3 proves base, step and exit.",
        trusts=("the die model", "induction", "the symbolic executor", "Z3"),
        covers="solvers.die.total and step",
        cases="every length",
        check=check_induction,
        cost=0.5,
    ),
    Claim(
        "die.table",
        "proved",
        "Every entry of the fast path's table is what the model does in those operations.",
        method="Every entry is compared with the model.",
        trusts=("the die model",),
        covers="solvers.die_table.table",
        cases="all 31,248 entries",
        check=check_table,
        cost=0.3,
    ),
    Claim(
        "die.paths",
        "tested",
        "From text to totals, the plain path and the fast one both give the model's answers, "
        "and on a damaged file the same answers and the same error.",
        method="Random files, and copies with one character changed, are solved with each engine "
        "forced. Each must really take its path.",
        trusts=("the die model",),
        covers="solvers.programs.die.totals, die_table.total",
        cases=f"{FILES} small files and a large one, seed {{seed}}",
        check=check_paths,
        cost=0.25,
    ),
    Claim(
        "die.samples",
        "tested",
        "Both published samples hold, and the opposite direction of Right fails the second.",
        method="The samples are run.",
        trusts=("our copy of the samples",),
        covers="the model and solvers.die.total",
        cases="2 fixed samples",
        check=check_samples,
        cost=0.01,
    ),
)
