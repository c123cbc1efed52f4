"""Make a machine's certificates, and compare stored ones with a puzzle file.

A `states` certificate holds the table, with the splitters that tell its inequivalent states apart.
A `solver` certificate holds two tables, and gives each state of both its class of equivalent ones.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from ...certificates import Certificate, of_table
from ...checker import MAX_BYTES
from ...checker.values import Invalid, NotACertificate, require
from ...claims import Refuted
from ...rules.user_code import shown
from .search import Table
from .texts import Word, operations_of

if TYPE_CHECKING:
    from .puzzle import MachinePuzzle
    from .twin import Pairing


def certificates_for(puzzle: MachinePuzzle) -> dict[str, Certificate]:
    """Raises Invalid if the puzzle has a second machine that is not proved to agree."""
    name, table, least = puzzle.name, puzzle.table, puzzle.least
    rules = {"operations": list(table.operations), "rules": _as_json(table)}
    counts = {"states": len(table.states), "minimal": len(least.table.states)}
    evidence = {"splitters": list(least.splitters)}
    made = {f"{name}-states": of_table(name, "states", rules | counts, evidence)}
    if pairing := puzzle.pairing:
        statement = rules | {"solver": _as_json(_proved_table(pairing))}
        classes = {"rules": list(least.classes), "solver": list(pairing.classes())}
        made[f"{name}-solver"] = of_table(name, "solver", statement, classes)
    elif puzzle.program:
        solver, own_classes = _program_table(puzzle, table.operations)
        classes = {"rules": list(least.classes), "solver": own_classes}
        made[f"{name}-solver"] = of_table(name, "solver", rules | {"solver": solver}, classes)
    return made


def _program_table(puzzle: MachinePuzzle, operations: Word) -> tuple[dict[str, Any], list[int]]:
    """Tabulate the states of a proved program's loop. Each one's class is returned too."""
    from .proof.invariant import table_of

    program = puzzle.whole_program()
    task = program.task._replace(next={name: program.task.next[name] for name in operations})
    classes, rows = zip(*table_of(task, program.states_to_certify()), strict=True)
    columns = list(map(list, zip(*rows, strict=True)))
    return {"outputs": [task.labels[state] for state in classes], "next": columns}, list(classes)


def _proved_table(pairing: Pairing) -> Table:
    try:
        table = pairing.table
        pairing.compare_answers(seed=0)
    except Refuted as refuted:
        case = refuted.counterexample
        found = f"found {shown(case['got'])}, expected {shown(case['expected'])}"
        raise Invalid(f"the solver differs on {shown(case['input'])}: {found}") from None
    require(not pairing.purity.has_state, f"no table describes the solver: {table.doubt}")
    return table


def _as_json(table: Table) -> dict[str, Any]:
    """Write a table out, but stop as soon as it is sure to be too large for the checker."""
    outputs, columns = _output_labels(table), []
    size = sum(len(label) + 3 for label in outputs)  # with two quotes and a comma
    for targets in table.next.values():
        columns.append(list(targets))
        size += len(json.dumps(columns[-1])) - len(targets)  # without the spaces
        if size > MAX_BYTES:
            found = f"a table of {len(targets):,} states that passes {MAX_BYTES // 2**20} MiB"
            raise NotACertificate(f"found {found}, expected at most that")
    return {"outputs": outputs, "next": columns}


def _output_labels(table: Table) -> list[str]:
    return [table.labels[output] for output in table.outputs]


def differing_part(puzzle: MachinePuzzle, checked: Certificate) -> str | None:
    """Name the part in which a valid certificate differs from the puzzle, if any.

    The order of the operations decides the states' numbers, so the certificate's order is used.
    """
    if checked["kind"] not in ("states", "solver"):
        return "kind of puzzle"
    statement, own_operations = checked["statement"], operations_of(puzzle.rules)
    operations = tuple(statement["operations"])
    twin = puzzle.pairing.twin if puzzle.pairing and checked["kind"] == "solver" else None
    if set(operations) != set(own_operations):
        return "operations"
    if twin is not None and not set(operations) <= set(operations_of(twin)):
        return "solver's operations"
    in_same_order = operations == own_operations
    table = puzzle.table if in_same_order else puzzle.table_of(operations)
    if part := _difference(table, statement["rules"]):
        return part
    if puzzle.program and checked["kind"] == "solver":
        is_same = _program_table(puzzle, operations)[0] == statement["solver"]
        return None if is_same else "solver's table"
    if twin is None:
        return None
    part = _difference(puzzle.table_of(operations, puzzle.pairing), statement["solver"])
    return f"solver's {part}" if part else None


def _difference(table: Table, stored: Any) -> str | None:
    if [list(targets) for targets in table.next.values()] != stored["next"]:
        return "transitions"
    if _output_labels(table) != stored["outputs"]:
        return "outputs"
    return None
