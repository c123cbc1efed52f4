"""Format 2 certificates: a table with a strategy, and tables with the sets that lose on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ....errors import Undecided
from ...certificates import Certificate, of_table
from ...checker import MAX_BYTES
from ...checker.values import Invalid
from .reading import opening_of, spelled
from .search import Known, Search
from .strategy import Step
from .study import Study
from .table import LOSES, WINS, Table


class Written(NamedTuple):
    statement: dict[str, Any]
    numbers: dict[int, int]  # from the table's numbers for states to the statement's


def written(table: Table, limit: int) -> Written:
    """The table in an order that depends on nothing but the rules.

    A state that lies beyond the limit is written as `lost`, which it is.
    """
    entries = sum(depth <= limit for depth in table.depths) * len(table.commands)
    if 2 * entries > MAX_BYTES:  # a digit and a comma each
        most = f"the {MAX_BYTES // 2**20} MiB of a certificate"
        raise Undecided(f"a table of {entries:,} entries does not fit in {most}")
    columns = sorted(range(len(table.commands)), key=table.commands.__getitem__)
    order = sorted(table.starts, key=lambda state: spelled(table.states[state]))
    numbers = {state: number for number, state in enumerate(order)}
    outcomes: dict[tuple[object, str | None], int] = {}
    codes: dict[int, int] = {}
    rows = []
    for state in order:
        row = list(map(table.rows[state].__getitem__, columns))
        for outcome in (each for each in dict.fromkeys(row) if each not in codes):
            after = table.after[outcome]
            ends = after < 0 or table.depths[after] > limit
            if not ends and after not in numbers:
                numbers[after] = len(order)
                order.append(after)
            place = ("won" if after == WINS else "lost") if ends else numbers[after]
            codes[outcome] = outcomes.setdefault((place, table.replies[outcome]), len(outcomes))
        rows.append(list(map(codes.__getitem__, row)))
    statement = {
        "limit": limit,
        "opening": opening_of(table.rules),
        "starts": len(table.starts),
        "commands": [table.commands[column] for column in columns],
        "outcomes": list(map(list, outcomes)),
        "rows": rows,
    }
    return Written(statement, numbers)


def both(name: str, study: Study) -> dict[str, Certificate]:
    if study.strategy is None:
        raise Invalid(f"{study.no_strategy}; `verify` tells the limit that would do")
    made = {f"{name}-wins": wins(name, study, study.strategy)}
    if study.fewest:
        made[f"{name}-minimal"] = minimal(name, study, study.fewest)
    return made


def wins(name: str, study: Study, steps: Sequence[Step]) -> Certificate:
    statement = _with_commands(study, [step.command for step in steps])
    columns = {command: number for number, command in enumerate(statement["commands"])}
    evidence = {"steps": [[columns[step.command], step.onward] for step in steps]}
    return of_table(name, "wins", statement, evidence)


def _with_commands(study: Study, used: Sequence[str]) -> dict[str, Any]:
    """The table of the puzzle's own limit. A solver may use commands that only `accepts` admits."""
    rules = study.rules
    unlisted = (each for each in dict.fromkeys(used) if each not in study.listed)
    further = [each for each in unlisted if rules.tidy(each) == each and rules.accepts(each)]
    if further:
        table = Table(rules, study.starts, [*study.commands, *further], study.budget)
        table.grow(study.limit)
    else:
        table = study.table(study.limit)
    return written(table, study.limit).statement


def minimal(name: str, study: Study, fewest: int) -> Certificate:
    tables, proofs = [], []
    for limit in [fewest - 1] if study.is_shared(fewest - 1) else range(fewest):
        search = study.search(limit)
        statement, numbers = written(search.table, limit)
        losing = [
            [left, sorted(map(numbers.__getitem__, known)), sorted(map(numbers.__getitem__, core))]
            for known, (left, core) in _losing(search, limit).items()
        ]
        tables.append(statement)
        secrets = [search.bounds.secrets[state] for state in numbers]
        labels = {secret: label for label, secret in enumerate(dict.fromkeys(secrets))}
        proofs.append({"secrets": [labels[each] for each in secrets], "losing": losing})
    return of_table(name, "minimal", {"tables": tables}, {"proofs": proofs})


def _losing(search: Search, limit: int) -> dict[Known, tuple[int, Known]]:
    """The sets that an adversary stays among, with the actions left and any part that loses."""
    table = search.table
    listed: dict[Known, tuple[int, Known]] = {}
    layer = {} if search.too_many(table.starts, limit) else {table.starts: None}
    for left in range(limit, -1, -1):
        sets, layer = list(layer), {}
        for known in sets:
            if known in listed:
                continue
            core = search.core(known, left)
            listed[known] = left, () if core == known else core
            if core != known:
                sets.append(core)
                continue
            if left == 0:
                continue
            for column in dict.fromkeys(table.columns(known)):
                parts = search.split(column).values()
                if not any(
                    LOSES in part
                    or part in listed
                    or part in layer
                    or search.too_many(part, left - 1)
                    for part in parts
                ):
                    losing = [part for part in parts if search.recall(part, left - 1) is False]
                    losing = losing or [part for part in parts if not search.wins(part, left - 1)]
                    layer[min(losing, key=len)] = None
    return listed


def mismatch(study: Study, checked: Certificate) -> str | None:
    statement = checked["statement"]
    if checked["kind"] == "wins":
        return _difference(statement, _with_commands(study, statement["commands"]))
    if checked["kind"] != "minimal":
        return "kind"
    covered = 0  # the limits before this one
    for table in statement["tables"]:
        limit = table["limit"]
        if limit > covered and not study.is_shared(limit):
            return f"table for a limit of {covered}"
        if part := _difference(table, written(study.table(limit), limit).statement):
            return part
        covered = limit + 1
    return None


def _difference(stated: dict[str, Any], made: dict[str, Any]) -> str | None:
    part = next((key for key in made if stated[key] != made[key]), None)
    return "results of `act`" if part in ("outcomes", "rows") else part
