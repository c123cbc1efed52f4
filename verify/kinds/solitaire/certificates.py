"""A solitaire as a table, with a path from each case and a lower bound for every state."""

from __future__ import annotations

from typing import Any

from ...certificates import Certificate, of_table, require_room
from ...checker.solitaire import FRONTIER, GOAL
from .guarded import GuardedGraph, GuardedSolitaire
from .search import Graph


def costs_certificate(name: str, solitaire: GuardedSolitaire) -> Certificate:
    """Certify the least costs of the listed cases, unless the moves alone would be too large.

    Cases and labels are sorted, so that neither their order nor a hash changes the file.
    """
    cases = sorted(solitaire.cases())
    graph, starts = solitaire.search(cases, by_label=True)
    solitaire.look_for_negative_costs(graph)
    require_room(len(graph.targets), sum(len(f"0,{target},") for target in graph.targets))
    moves: dict[tuple[str, int], int] = {}
    table = [_row(graph, number, moves) for number in range(len(graph.states))]
    bounds = list(map(graph.bound, range(len(table))))
    statement = {
        "cases": [[case, start, bounds[start]] for case, start in zip(cases, starts, strict=True)],
        "moves": list(map(list, moves)),
        "table": table,
    }
    return of_table(name, "costs", statement, {"bounds": bounds, "steps": _steps(graph, starts)})


def _row(graph: Graph, number: int, moves: dict[tuple[str, int], int]) -> str | list[int]:
    """Return a state's row. `moves` numbers the pairs of a label and a cost, and gains new ones."""
    labels = graph.labels[number]
    if labels is None:
        return GOAL if graph.goals[number] else FRONTIER
    row: list[int] = []
    for label, move in zip(labels, graph.moves_from(number), strict=True):
        row += moves.setdefault((label, graph.cost(move)), len(moves)), graph.targets[move]
    return row


def _steps(graph: Graph, starts: list[int]) -> list[list[int]]:
    """List the paths from their ends, and only once where they have joined."""
    steps: list[list[int]] = []
    has_a_step = set()
    for state in starts:
        new_steps = []
        for move in graph.best_path(state):
            if state in has_a_step:
                break
            has_a_step.add(state)
            new_steps.append([state, move - graph.moves_from(state).start])
            state = graph.targets[move]
        steps += reversed(new_steps)
    return steps


def mismatch(solitaire: GuardedSolitaire, checked: Certificate) -> str | None:
    """Name the first part in which a valid certificate differs from these rules, if any.

    The rules are asked about exactly the states that the table expands, and nothing is searched.
    So it does not matter how far the search that made the certificate went.
    """
    if checked["kind"] != "costs":
        return "kind of puzzle"
    statement, cases = checked["statement"], sorted(solitaire.cases())
    their_starts = {case: start for case, start, _ in statement["cases"]}
    if sorted(their_starts) != cases:
        return "cases"
    graph = GuardedGraph(solitaire, by_label=True)
    starts = graph.numbers(graph.sample.start_states("start", cases))
    theirs: dict[int, int] = {}  # the table's number for each of the graph's
    for case, start in zip(cases, starts, strict=True):
        if theirs.setdefault(start, their_starts[case]) != their_starts[case]:
            return "cases' states"
    for number, _ in enumerate(graph.states):  # which grows as states are expanded
        if len(graph.states) > len(statement["table"]):
            return "number of states"
        if not _has_same_row(graph, number, statement, theirs):
            return f"table, at state {theirs[number]}"
    graph.finish()
    has_each_once = sorted(theirs.values()) == list(range(len(statement["table"])))
    return None if has_each_once else "number of states"


def _has_same_row(graph: Graph, number: int, statement: Any, theirs: dict[int, int]) -> bool:
    """Compare one state with its row, and add the states that it leads to to `theirs`."""
    row = statement["table"][theirs[number]]
    if graph.goals[number] or isinstance(row, str):
        return bool(row == (GOAL if graph.goals[number] else FRONTIER))
    graph.expand([number])
    ours = graph.moves_from(number)
    return len(row) == 2 * len(ours) and all(
        statement["moves"][their_move] == [graph.label(move), graph.cost(move)]
        and theirs.setdefault(graph.targets[move], their_next) == their_next
        for move, their_move, their_next in zip(ours, row[::2], row[1::2], strict=True)
    )
