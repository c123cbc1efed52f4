"""The checks of `die.group`."""

from __future__ import annotations

from itertools import permutations, product

import networkx as nx

from ....models import die
from ....models.die import DIE
from ...claims import Run, expect
from ...kinds.machine.search import state_cover

DIAGONALS = ((1, 1, 1), (1, 1, -1), (1, -1, 1), (1, -1, -1))  # one end of each


def check_group(run: Run) -> None:
    steps = product(state_cover(DIE), DIE.operations())
    graph = nx.DiGraph([(state, DIE.step(state, name)) for state, name in steps])
    elements = list(graph)
    expect(len(elements), 24, property="the number of orientations")
    expect(nx.is_strongly_connected(graph), True, property="strongly connected")
    run.facts |= {"orientations": len(elements), "diameter": nx.diameter(graph)}

    times = {(a, b): die.compose(a, b) for a, b in product(elements, repeat=2)}
    for (a, b), result in times.items():
        expect(result in graph, True, property="closure", a=a, b=b)
    for a in elements:
        expect((times[a, DIE.start()], times[DIE.start(), a]), (a, a), property="identity", a=a)
        inverses = [b for b in elements if times[a, b] == times[b, a] == DIE.start()]
        expect(len(inverses), 1, property="the number of inverses", a=a)
    for a, b, c in product(elements, repeat=3):
        expect(
            times[times[a, b], c], times[a, times[b, c]], property="associativity", a=a, b=b, c=c
        )

    for a in elements:
        products = tuple(tuple(die.dot(u, v) for v in a) for u in a)
        expect(products, die.AXES, property="lengths and angles are kept", a=a)
        expect(_determinant(a), 1, property="the determinant (a mirror image has -1)", a=a)
        for axis in die.AXES:
            faces = DIE.face(a, axis) + DIE.face(a, _opposite(axis))
            expect(faces, 7, property="the sum of opposite faces", a=a, axis=axis)

    action = {a: tuple(_diagonal(die.rotate(a, end)) for end in DIAGONALS) for a in elements}
    expect(sorted(action.values()), list(permutations(range(4))), property="one to one onto S4")
    for (a, b), result in times.items():
        composed = tuple(action[b][diagonal] for diagonal in action[a])
        expect(action[result], composed, property="the action respects products", a=a, b=b)


def _opposite(vector: die.Vector) -> die.Vector:
    return tuple(-x for x in vector)


def _diagonal(corner: die.Vector) -> int:
    return DIAGONALS.index(max(corner, _opposite(corner)))


def _determinant(matrix: die.Orientation) -> int:
    u, v, w = matrix
    return sum(u[i] * (v[i - 2] * w[i - 1] - v[i - 1] * w[i - 2]) for i in range(3))
