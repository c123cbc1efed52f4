"""The die's certificates."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from ....models import die as model
from ....models.data import OPERATIONS
from ....models.die import DIE
from ....solvers import die as solver
from ...certificates import Certificate, certificate
from ...checker import die as checker
from ...checker.values import require

Faces = tuple[int, int, int]


def claims() -> dict[str, Certificate]:
    return {"die-group": group(), "die-solver": solver_table()}


def group() -> Certificate:
    elements = list(checker.orientations().values())
    table = [[elements.index(model.compose(a, b)) for b in elements] for a in elements]
    evidence = {"elements": list(map(DIE.view, elements)), "table": table}
    return certificate("die", "group", checker.GROUP, evidence)


def solver_table() -> Certificate:
    """Explore the shipped `step`. What an operation adds is read off the shipped `total`."""
    ways: dict[Faces, tuple[str, ...]] = {solver.START: ()}
    states, table = [solver.START], []
    for faces in states:
        require(len(states) <= 6**3, "the solver's step reaches more states than three faces have")
        way, targets = ways[faces], [solver.step(*faces, name) for name in OPERATIONS]
        for name, after in zip(OPERATIONS, targets, strict=True):
            if after not in ways:
                ways[after] = (*way, name)
                states.append(after)
        adds = [solver.total((*way, name)) - solver.total(way) for name in OPERATIONS]
        table.append({"next": list(map(states.index, targets)), "adds": adds})
    relation = [[number, list(faces)] for number, faces in enumerate(states)]
    evidence = {"start": 0, "total": solver.total(()), "table": table, "relation": relation}
    return certificate("die", "solver", checker.SOLVER, evidence)


def answers(data_sets: Sequence[Sequence[str]]) -> Certificate:
    def after(faces: Faces, name: str) -> Faces:
        return solver.step(*faces, name)

    trails = [list(accumulate(each, after, initial=solver.START)) for each in data_sets]
    totals = [str(solver.total(each)) for each in data_sets]
    statement = {"data_sets": data_sets, "reading": checker.READING, "answers": totals}
    return certificate("die", "answers", statement, {"orientations": trails})


def matches_installed(checked: Certificate) -> bool | None:
    if checked["kind"] == "solver":
        return bool(solver_table()["evidence"] == checked["evidence"])
    return None
