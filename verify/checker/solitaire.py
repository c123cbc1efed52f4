"""The format 2 certificate of a Solitaire: the least cost of each case of a table.

A path shows that a cost is enough. The bounds show that no less will do: they are 0 at the goals
and on the frontier, where the table stops, and no move lowers them by more than it costs. A state
whose bound is null moves only to others of that sort, so it has no solution.
"""

from __future__ import annotations

from typing import Any

from .values import Invalid, fields, integer, items, plural, require, stated_results

GOAL, FRONTIER = "goal", "frontier"


def least_costs(statement: Any, evidence: Any) -> str:
    cases, moves, table = fields(statement, "statement", "cases", "moves", "table")
    bounds, steps = fields(evidence, "evidence", "bounds", "steps")
    size = len(items(table, "table"))
    for move in items(moves, "moves"):
        label, cost = items(move, "a move", 2)
        require(isinstance(label, str) and _is_cost(cost), "a move must be a label and a cost")
    is_bounded = all(bound is None or _is_cost(bound) for bound in items(bounds, "bounds", size))
    require(is_bounded, "each bound must be null or a whole number, 0 or more")
    for state, row in enumerate(table):
        if fault := _fault(row, bounds[state], moves, bounds):
            raise Invalid(f"state {state} {fault}")
    path_costs = _path_costs(steps, table, moves)

    least = stated_results(cases, "case", size)
    for number, (start, cost) in enumerate(least, 1):
        require(cost is None or _is_cost(cost), "a case's cost must be null or a whole number")
        require(bounds[start] == cost, f"case {number} has not the bound of its state")
        require(path_costs.get(start) == cost, f"case {number} has no path of its cost")
    costs = [cost for _, cost in least if cost is not None]
    hardest = f", the hardest at a cost of {max(costs):,}," if costs else ""
    beyond = " Moves beyond its frontier are taken to cost 0 or more." if FRONTIER in table else ""
    return (
        f"In the table of this statement, with {plural(size, 'state')}, each case has the least "
        f"cost stated: {len(costs):,} can be solved{hardest} and {len(least) - len(costs):,} "
        f"cannot.{beyond} That is a fact about the table, not about any program."
    )


def _is_cost(value: Any) -> bool:
    return type(value) is int and value >= 0


def _fault(row: Any, bound: int | None, moves: list[Any], bounds: list[Any]) -> str | None:
    """A row is "goal", "frontier", or a list in which a move and its next state take turns."""
    if row in (GOAL, FRONTIER):
        return None if bound == 0 else "is a goal or on the frontier, so its bound must be 0"
    if not (isinstance(row, list) and len(row) % 2 == 0 and all(map(_is_cost, row))):
        return f"must be {GOAL}, {FRONTIER}, or a list of moves with their next states"
    for place in range(0, len(row), 2):
        move, after = row[place], row[place + 1]
        if move >= len(moves) or after >= len(bounds):
            return "must have moves of the statement, to states of the table"
        if bounds[after] is None:
            continue
        if bound is None:
            return "is said to have no solution, but moves to a state that may have one"
        if bound > moves[move][1] + bounds[after]:
            return "has a move that lowers the bound by more than it costs"
    return None


def _path_costs(steps: Any, table: list[Any], moves: list[Any]) -> dict[int, int]:
    """Return the cost of the path from each state that has one. A path cannot go in a circle."""
    costs = {state: 0 for state, row in enumerate(table) if row == GOAL}
    for step in items(steps, "steps"):
        state, place = items(step, "a step", 2)
        row = table[integer(state, "a step's state", 0, len(table) - 1)]
        require(isinstance(row, list) and state not in costs, "a step must leave a new state")
        place = integer(place, "a step's move", 0, len(row) // 2 - 1)
        move, after = row[2 * place], row[2 * place + 1]
        require(after in costs, "a step must lead to a goal, or to the state of an earlier step")
        costs[state] = moves[move][1] + costs[after]
    return costs


TABLES = {"costs": least_costs}
