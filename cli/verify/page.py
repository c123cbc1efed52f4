"""The verification report as one page."""

from __future__ import annotations

import cmath
import math
from functools import partial
from typing import NamedTuple

from ... import __version__
from ...models import die, robot
from ...solvers.robot import next_command
from ...verify.claim import Settings, observe
from ...verify.orientations import cayley_graph
from ..pages import render
from .report import Report, caveats, summary

NODE_RADIUS = 19


class Edge(NamedTuple):
    operation: str
    start: complex
    end: complex


class Action(NamedTuple):
    """A node of the decision tree."""

    column: int
    row: int
    parent_row: int
    command: str
    after: str  # the reply that leads here


def page(report: Report, settings: Settings) -> str:
    puzzles = {entry["puzzle"] for entry in report}
    return render(
        __package__,
        "report.html",
        claims=report,
        summary=summary(report),
        caveats=caveats(report),
        settings=settings,
        version=__version__,
        graph=_cayley_picture() if "die" in puzzles else None,
        tree=_tree_picture() if "robot" in puzzles else None,
        radius=NODE_RADIUS,
    )


def _cayley_picture() -> tuple[dict[str, complex], list[Edge]]:
    """One square of Right turns for each top face, set round a hexagon with opposite faces apart.

    Each square is then turned to where the North arrows are short and keep clear of the nodes.
    """
    graph = cayley_graph()
    place: dict[die.Orientation, complex] = {}
    norths = [(each, die.step(each, "North")) for each in graph]

    def put(top: int, degrees: int) -> None:
        centre = cmath.rect(215, math.radians(60 * (1, 2, 3, 6, 5, 4).index(top) - 90))
        each = next(each for each in graph if die.face(each, die.UP) == top)
        for corner in range(4):
            place[each] = centre + cmath.rect(58, math.radians(degrees + 90 * corner))
            each = die.step(each, "Right")

    def clutter(top: int, degrees: int) -> float:
        put(top, degrees)
        cost = 0.0
        for start, end in norths:
            along = place[end] - place[start]
            others = (
                (place[each] - place[start]) / along for each in graph if each not in (start, end)
            )
            grazed = sum(0 < z.real < 1 and abs(z.imag * along) < NODE_RADIUS + 5 for z in others)
            cost += abs(along) + 2000 * grazed
        return cost

    faces = range(1, 7)
    for top in faces:
        put(top, 0)
    for top in [*faces] * 3:
        put(top, min(range(0, 360, 10), key=partial(clutter, top)))

    edges = []
    for before, after, operation in graph.edges(keys=True):
        if operation in ("North", "East", "Right"):
            gap = cmath.rect(NODE_RADIUS + 2, cmath.phase(place[after] - place[before]))
            edges.append(Edge(operation, place[before] + gap, place[after] - gap))
    return {"".join(map(str, die.view(each))): point for each, point in place.items()}, edges


def _tree_picture() -> tuple[list[Action], list[tuple[str, bool]]]:
    """The branches that some placement takes, one row a placement, and how each row ends."""
    games = {
        name: robot.play(lambda replies: str(observe(next_command, replies)), special)
        for name, special in robot.SQUARES.items()
    }
    ordered = sorted(games, key=lambda name: games[name].replies, reverse=True)
    nodes: dict[tuple[str, ...], Action] = {}
    for row, name in enumerate(ordered):
        commands, replies, _ = games[name]
        for column, command in enumerate(commands):
            parent_row = nodes[replies[: column - 1]].row if column else row
            after = replies[column - 1] if column else ""
            nodes.setdefault(replies[:column], Action(column, row, parent_row, command, after))
    return list(nodes.values()), [(name, games[name].won) for name in ordered]
