"""Write format 2 certificates, and compare a stored one with some rules.

`wins` holds the table and a decision tree. `minimal` holds a table for each limit below the fewest,
or one for them all, with the belief states among which an adversary can keep the player.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from ....errors import Undecided
from ...certificates import Certificate, of_table
from ...checker import MAX_BYTES
from ...checker.values import Invalid
from ...rules.spelling import rank, strict_rank
from ...rules.user_code import mistake, shown
from .finder import NO_SMALL_GAMES, StrategyFinder, naming_game
from .guarded import spelled
from .search import Belief, Recalled, Search
from .strategy import Step
from .table import LOSES, WINS, Table

StartOrder = Callable[[object], Any]  # a key by which to number the starts


class WrittenTable(NamedTuple):
    statement: dict[str, Any]
    numbers: dict[int, int]  # from the table's numbers for states to the statement's


def written(table: Table, limit: int, key: StartOrder) -> WrittenTable:
    """Write the table in an order that depends on nothing but the rules.

    A state that lies beyond the limit is written as `lost`, which it is.
    """
    entries = sum(depth <= limit for depth in table.depths) * len(table.commands)
    if 2 * entries > MAX_BYTES:  # a digit and a comma each
        most = f"the {MAX_BYTES // 2**20} MiB of a certificate"
        raise Undecided(f"a table of {entries:,} entries does not fit in {most}")
    columns = sorted(range(len(table.commands)), key=table.commands.__getitem__)
    with table.guard.as_loaded():  # a start may lead to a memo
        order = sorted(table.starts, key=lambda state: key(table.states[state]))
    numbers = {state: number for number, state in enumerate(order)}
    outcomes: dict[tuple[object, str | None], int] = {}
    codes: dict[int, int] = {}  # from the table's numbers for outcomes to the statement's
    rows = []
    for state in order:
        row = list(map(table.rows[state].__getitem__, columns))
        for outcome in dict.fromkeys(row):
            if outcome in codes:
                continue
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
        "opening": table.opening,
        "starts": len(table.starts),
        "commands": [table.commands[column] for column in columns],
        "outcomes": list(map(list, outcomes)),
        "rows": rows,
    }
    return WrittenTable(statement, numbers)


def of_games(
    name: str, finders: Sequence[StrategyFinder], trees: Sequence[list[Step]] | None = None
) -> dict[str, Certificate]:
    """Certify a user's tree for each game, or else the strategy that is found and its lower bound.

    A game that needs no action has no lower bound. If there are several, their files are numbered.
    """
    if not finders:
        raise Undecided(NO_SMALL_GAMES)
    made, bounds = {}, {}
    for place, finder in enumerate(finders):
        number = f"-{place + 1:0{len(str(len(finders)))}}" if finders[1:] else ""
        with naming_game(finder, finders):
            steps = trees[place] if trees else finder.strategy
            if steps is None:
                raise Invalid(f"{finder.no_strategy}; `verify` tells the limit that would do")
            made[f"{name}-wins{number}"] = wins(name, finder, steps)
            if not trees and finder.fewest:
                bounds[f"{name}-minimal{number}"] = minimal(name, finder, finder.fewest)
    return made | bounds


def wins(name: str, finder: StrategyFinder, steps: Sequence[Step]) -> Certificate:
    statement = _stated_table(finder, [step.command for step in steps], strict_rank(finder.rules))
    columns = {command: number for number, command in enumerate(statement["commands"])}
    if untidy := [step.command for step in steps if step.command not in columns]:
        cause = f"found that tidy changes its own result {shown(untidy[0])}"
        raise mistake(finder.rules.tidy, f"{cause}, expected it to leave a tidy command as it is")
    evidence = {"steps": [[columns[step.command], step.onward] for step in steps]}
    return of_table(name, "wins", statement, evidence)


def _stated_table(finder: StrategyFinder, used: Sequence[str], key: StartOrder) -> dict[str, Any]:
    """Write the stated limit's table, with any of these commands that only `accepts` admits."""
    rules = finder.rules
    unlisted = (command for command in dict.fromkeys(used) if command not in finder.command_set)
    further = [line for line in unlisted if rules.tidy(line) == line and rules.accepts(line)]
    if further:
        table = Table(finder.guard, finder.starts, [*finder.commands, *further])
        table.grow(finder.limit)
    else:
        table = finder.table(finder.limit)
    return written(table, finder.limit, key).statement


def minimal(name: str, finder: StrategyFinder, fewest: int) -> Certificate:
    tables, proofs, key = [], [], strict_rank(finder.rules)
    for limit in range(fewest):
        if limit + 1 < fewest and finder.ignores_limit_within(limit + 1):
            continue  # the next limit's table stands for this one too
        search = finder.search(limit)
        statement, numbers = written(search.table, limit, key)
        losing = [
            [left, sorted(map(numbers.__getitem__, belief)), sorted(map(numbers.__getitem__, core))]
            for belief, (left, core) in _losing_beliefs(search, limit).items()
        ]
        tables.append(statement)
        secrets = [search.bounds.secrets[state] for state in numbers]
        labels = {secret: label for label, secret in enumerate(dict.fromkeys(secrets))}
        proofs.append({"secrets": [labels[secret] for secret in secrets], "losing": losing})
    return of_table(name, "minimal", {"tables": tables}, {"proofs": proofs})


def _losing_beliefs(search: Search, limit: int) -> dict[Belief, tuple[int, Belief]]:
    """List the belief states that an adversary stays among, from the start of a lost game.

    Each has the actions that are left, and a subset that loses by itself, or else `()`. For each
    command from one without such a subset, some reply loses plainly or leads to another of them.
    """
    table = search.table
    listed: dict[Belief, tuple[int, Belief]] = {}
    next_layer = {} if search.has_too_many_secrets(table.starts, limit) else {table.starts: None}
    for left in range(limit, -1, -1):
        layer, next_layer = list(next_layer), {}
        for belief in layer:
            if belief in listed:
                continue
            core = search.losing_core(belief, left)
            listed[belief] = left, () if core == belief else core
            if core != belief:
                layer.append(core)
                continue
            if left == 0:
                continue
            for column in dict.fromkeys(table.columns(belief)):
                parts = search.split(column).values()
                is_answered = any(
                    LOSES in part
                    or part in listed
                    or part in next_layer
                    or search.has_too_many_secrets(part, left - 1)
                    for part in parts
                )
                if not is_answered:
                    next_layer[_smallest_losing(search, parts, left - 1)] = None
    return listed


def _smallest_losing(search: Search, parts: Collection[Belief], actions: int) -> Belief:
    """Choose a part that is lost, if possible among those that need no more search."""
    losing = [part for part in parts if search.recall(part, actions) is Recalled.LOST]
    return min(losing or [part for part in parts if not search.wins(part, actions)], key=len)


def mismatch(finders: Sequence[StrategyFinder], checked: Certificate) -> str | None:
    """Name the part in which a valid certificate differs from every small game, if there is one."""
    if checked["kind"] not in ("wins", "minimal"):
        return "kind"
    statement = checked["statement"]
    opening = (statement if checked["kind"] == "wins" else statement["tables"][-1])["opening"]
    # An opening may tell the limit, and then a lower bound's tables have other openings.
    likeliest_first = sorted(finders, key=lambda finder: finder.opening != opening)
    parts = []
    for finder in likeliest_first[:1] if checked["kind"] == "wins" else likeliest_first:
        parts.append(_mismatch_with_game(finder, checked, rank))
        # Older certificates have their starts in the order of `repr`, which may show a set's.
        if parts[-1] is None or _mismatch_with_game(finder, checked, spelled) is None:
            return None
    is_one_game = len(finders) == 1 or any(finder.opening == opening for finder in finders)
    return parts[0] if is_one_game else "opening"


def _mismatch_with_game(
    finder: StrategyFinder, checked: Certificate, key: StartOrder
) -> str | None:
    statement = checked["statement"]
    if checked["kind"] == "wins":
        return _difference(statement, _stated_table(finder, statement["commands"], key))
    covered = 0  # the limits before this one
    for table in statement["tables"]:
        limit = table["limit"]
        if limit > covered and not finder.ignores_limit_within(limit):  # it skips some limits
            return f"table for a limit of {covered}"
        if part := _difference(table, written(finder.table(limit), limit, key).statement):
            return part
        covered = limit + 1
    return None


def _difference(stated: dict[str, Any], made: dict[str, Any]) -> str | None:
    part = next((key for key in made if stated[key] != made[key]), None)
    return "results of `act`" if part in ("outcomes", "rows") else part
