"""The die's orientations as a graph, from the model alone."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import networkx as nx

from ..models import die
from ..models.data import OPERATIONS

if TYPE_CHECKING:
    Graph = nx.MultiDiGraph[die.Orientation]


@cache
def cayley_graph() -> Graph:
    """The closure of the start under the six operations; each edge's key is its operation."""
    graph: Graph = nx.MultiDiGraph()
    unexplored = [die.START]
    for orientation in unexplored:
        for operation in OPERATIONS:
            after = die.step(orientation, operation)
            if after not in graph and after != die.START:
                unexplored.append(after)
            graph.add_edge(orientation, after, operation)
    return graph


@cache
def state_cover() -> dict[die.Orientation, tuple[str, ...]]:
    """A shortest sequence to each orientation. Every prefix of one is another."""
    graph = cayley_graph()
    cover: dict[die.Orientation, tuple[str, ...]] = {die.START: ()}
    for before, after in nx.bfs_edges(graph, die.START):
        cover[after] = (*cover[before], next(iter(graph[before][after])))
    return cover
