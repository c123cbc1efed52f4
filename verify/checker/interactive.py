"""The format 2 certificates of an Interactive: a strategy that wins, and why none wins sooner."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from .values import Invalid, fields, integer, integers, items, plural, require


class ActTable(NamedTuple):
    limit: int
    starts: int  # they are the first states
    width: int  # the number of commands
    outcomes: list[Any]  # each [next state or "won" or "lost", reply or null]
    rows: list[Any]  # for each state and command, an outcome's number


def act_table(value: Any) -> ActTable:
    keys = "limit", "opening", "starts", "commands", "outcomes", "rows"
    limit, opening, starts, commands, outcomes, rows = fields(value, "a table", *keys)
    require(opening is None or type(opening) is str, "the opening must be a string or null")
    require(set(map(type, items(commands, "commands"))) == {str}, "commands must be strings")
    require(len(set(commands)) == len(commands), "commands must differ")
    integer(starts, "starts", 1, len(items(rows, "rows")))
    for outcome in items(outcomes, "outcomes"):
        after, reply = items(outcome, "an outcome", 2)
        if after not in ("won", "lost"):
            integer(after, "a next state", 0, len(rows) - 1)
            require(reply is not None, "an outcome with no reply must end the game")
        require(reply is None or type(reply) is str, "a reply must be a string or null")
    for row in rows:
        whole = set(map(type, items(row, "a row", len(commands)))) == {int}
        require(whole and min(row) >= 0 and max(row) < len(outcomes), "a row must list outcomes")
    return ActTable(integer(limit, "limit", 0, 10**18), starts, len(commands), outcomes, rows)


def strategy_wins(statement: Any, evidence: Any) -> str:
    table = act_table(statement)
    steps = items(fields(evidence, "evidence", "steps")[0], "steps")
    require(steps, "there must be a step")
    for number, step in enumerate(steps):
        command, onward = items(step, "a step", 2)
        integer(command, "a step's command", 0, table.width - 1)
        require(isinstance(onward, dict), "a step's replies must be an object")
        integers(list(onward.values()), "a step's replies", number + 1, len(steps) - 1)
    for start in range(table.starts):
        state, step, actions = start, 0, 0
        while True:
            command, onward = steps[step]
            state, reply = table.outcomes[table.rows[state][command]]
            if reply is not None:
                actions += 1
            require(state != "lost" and actions <= table.limit, f"from state {start}, it loses")
            if state == "won":
                break
            require(reply in onward, f"from state {start}, it has no step after reply {actions}")
            step = onward[reply]
    return (
        f"In this table of {plural(len(table.rows), 'state')}, {plural(table.width, 'command')} "
        f"and {plural(table.starts, 'start')}, this strategy wins from every start within "
        f"{plural(table.limit, 'action')}. "
        "That is a fact about the table, not about any file or program."
    )


def none_wins_sooner(statement: Any, evidence: Any) -> str:
    (tables,) = fields(statement, "statement", "tables")
    (proofs,) = fields(evidence, "evidence", "proofs")
    limit = -1
    for value, proof in zip(items(tables, "tables"), items(proofs, "proofs", len(tables))):
        table = act_table(value)
        require(table.limit > limit, "the tables' limits must rise")
        limit = table.limit
        starts_lose(table, *fields(proof, "a proof", "secrets", "losing"))
    require(tables, "there must be a table")
    these = "this table" if len(tables) == 1 else f"these {len(tables):,} tables"
    return (
        f"In {these}, for the limits from 0 to {limit:,}, no strategy over "
        "the listed commands wins from every start. That is a fact about the tables, not about any "
        "file or program."
    )


def starts_lose(table: ActTable, secrets: Any, losing: Any) -> None:
    """From each listed set, every command can lose, or can lead to a set that is lost in turn."""
    last, where = len(table.rows) - 1, f"with a limit of {table.limit}"
    secrets = integers(secrets, "secrets", 0, last, last + 1)
    capacities = secret_capacities(table, secrets)
    entries = []
    for entry in items(losing, "losing"):
        left, *sets = items(entry, "a losing set", 3)
        known, core = (frozenset(integers(each, "a set", 0, last)) for each in sets)
        entries.append((integer(left, "actions left", 0, table.limit), known, core))
    lost = {known: left for left, known, _ in entries}

    def loses(known: frozenset[Any], left: int) -> bool:
        if "lost" in known or left <= lost.get(known, -1):
            return True
        return len({secrets[state] for state in known}) > capacities[min(left, len(capacities) - 1)]

    require(loses(frozenset(range(table.starts)), table.limit), f"{where}, the start is missing")
    for number, (left, known, core) in enumerate(entries):
        require(core < known, f"{where}, set {number} must be larger than its core")
        if core:
            require(loses(core, left), f"{where}, the core of set {number} is missing")
            continue
        for column in set(zip(*(table.rows[state] for state in known))):
            parts = defaultdict(set)
            for outcome in column:
                after, reply = table.outcomes[outcome]
                parts[reply].add(after)
            if "lost" not in parts.pop(None, ()):
                held = any(loses(frozenset(part - {"won"}), left - 1) for part in parts.values())
                require(held, f"{where}, a command escapes from set {number}")


def secret_capacities(table: ActTable, secrets: list[int]) -> list[int]:
    """The most secrets that 0, 1, 2 ... actions can settle. The last number holds from there on."""
    answered, shapes = 0, set()
    nexts = [None if isinstance(at, str) else (reply, secrets[at]) for at, reply in table.outcomes]
    for column in zip(*table.rows):
        came_from: dict[Any, int] = {}
        won, at_once = set(), set()
        for secret, outcome in zip(secrets, column):
            if nexts[outcome]:
                if came_from.setdefault(nexts[outcome], secret) != secret:
                    raise Invalid("a command must not merge two secrets")
            elif table.outcomes[outcome][0] == "won":
                won.add(secret)
                if table.outcomes[outcome][1] is None:
                    at_once.add(secret)
        answered = max(answered, len(at_once))
        shapes.add((len(won), len({reply for reply, _ in came_from})))
    capacities = [answered]
    while len(capacities) == 1 or capacities[-1] != capacities[-2]:
        most = max(wins + replies * capacities[-1] for wins, replies in shapes)
        capacities.append(min(most, len(secrets)))
    return capacities


TABLES: dict[str, Callable[[Any, Any], str]] = {"wins": strategy_wins, "minimal": none_wins_sooner}
