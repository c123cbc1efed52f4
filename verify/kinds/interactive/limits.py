"""Play some rules under another `limit`, and see from their behaviour how they depend on it.

Three things are watched: whether the rules read `self.limit`, whether a second copy of them reads
it as often as the first, and whether their games stop just at the stated limit. Their code is
looked at only for ways to use the limit without such a read, as through a memo.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import fields, is_dataclass
from functools import cached_property
from math import inf
from typing import Any

from ....errors import Undecided
from ....models.kinds import Interactive
from ...rules.libraries import UNSET, Constant
from ...rules.reach import CONSTRUCTORS, Reach
from ...rules.structure import are_plain, are_twins, attributes_of
from .guarded import InteractiveGuard
from .table import LOSES, RIGHT_ANSWER, WINS, WRONG_ANSWER, Table, sized_up

DEEP = 32  # actions; most games are shorter
LOOK_AHEAD = 2  # the fewest actions past the limit in which no win must be seen
ENTRIES_TO_FIND_END = 200_000  # a larger table is not grown far just to see where games stop
REMEMBERS = (
    "the rules may remember results from one copy to the next, so one limit may get another's; "
    "keep such a memo in an attribute that __init__ makes, or leave it out"
)
NOT_APART = (
    "the rules could not be made again with another limit; keep each argument of __init__ in an "
    "attribute of the same name, and have it make the same attributes every time"
)


class WatchedLimit(Constant):
    """A descriptor that replaces `limit`, be that a field, a class attribute or a property.

    It gives one instance, the copy, another value. Any further instance that the rules make, as
    by `replace(self, limit=...)`, has the limit that it would have had anyway.
    """

    def __init__(self, value: int, rules: Interactive[Any]) -> None:
        self.value, self.reads = value, 0
        self.copy: object = None
        self.is_being_made = True
        self._in_class = getattr(type(rules), "limit", None)
        self._is_shared = type(self._in_class) is int and "limit" not in vars(rules)

    def __get__(self, rules: object, kind: object = None) -> Any:
        if rules is None and not self._is_shared:
            return self._in_class  # such as a field's default, which `--set` would leave as it is
        self.reads += 1
        if rules is None:
            return self.value
        if rules is not self.copy and isinstance(self._in_class, property | cached_property):
            return self._in_class.__get__(rules, type(rules))
        return vars(rules).get("limit", self.value)

    def __set__(self, rules: object, value: object) -> None:
        is_replaced = rules is self.copy and self.is_being_made
        if isinstance(self._in_class, property):  # its setter may keep the limit anywhere
            self.reads += 1
            self._in_class.__set__(rules, self.value if is_replaced else value)
        else:
            vars(rules)["limit"] = self.value if is_replaced else value


class LimitTable(Table):
    """The table of a copy of some rules that has this limit. `owner` is told of any doubt."""

    def __init__(self, rules: Interactive[Any], limit: int, owner: InteractiveGuard) -> None:
        self.limit, self._owner = WatchedLimit(limit, rules), owner
        self._original = rules  # freshly loaded rules lose their modules once nothing holds them
        with owner.purity.while_copying(rules) if owner.purity else nullcontext():
            copy, follows_limit = with_limit(rules, self.limit)
        purity = owner.purity.for_copy(copy) if owner.purity else None
        guard = InteractiveGuard(copy, owner.budget, purity)
        # A copy that leads back to the rules, as by a bound method, could read their limit unseen.
        is_apart = follows_limit and not (purity and purity.reaches(rules))
        remembers = _constructor_may_remember(rules)
        if (remembers or not is_apart) and limit != rules.limit:
            raise Undecided(REMEMBERS if remembers else NOT_APART)
        may_read_unseen = remembers or not is_apart or (purity and purity.may_read_unseen("limit"))
        with sized_up():
            super().__init__(guard, guard.starts(), guard.commands())
        # The rows of the states that are fewer actions from a start are the same for every limit.
        self.first_read = 0 if self.limit.reads or may_read_unseen else inf
        self._growths: list[int] = []
        self._reads = self.limit.reads  # in making the table, and not in any check of it

    def grow(self, depth: int) -> None:
        if not self.reaches(depth):
            self._growths.append(depth)
        super().grow(depth)
        self._owner.doubt = self._owner.doubt or self.guard.doubt
        self._owner.silent_call = self._owner.silent_call or self.guard.silent_call

    def _add_row(self) -> None:
        reads = self.limit.reads
        super()._add_row()
        if self.limit.reads > reads:
            self._reads += self.limit.reads - reads
            self.first_read = min(self.first_read, self.depths[len(self.rows) - 1])

    def is_repeated_by(self, rules: Interactive[Any]) -> bool:
        """Say whether another copy reads its limit as often, when it is asked the same things.

        If it does not, then it recalls what this copy worked out, and so would one with another
        limit. That is how a memo shows which outlives the copies.
        """
        second = LimitTable(rules, self.limit.value, self._owner)
        for depth in self._growths:
            second.grow(depth)
        return second._reads == self._reads


def stops_at(table: Table, limit: int) -> bool:
    """Say whether the table shows that something stops the games just at this number of actions.

    Either every game ends by then and some only then, or some are won just then and none later.
    A game has ended too if only a final answer is left, as any further action loses.
    """
    last_win, taken = -1, 0
    for taken, outcomes in enumerate(_outcomes_in_turn(table, limit)):
        reached = {table.after[outcome] for outcome in outcomes - {WRONG_ANSWER, RIGHT_ANSWER}}
        if WINS in reached or RIGHT_ANSWER in outcomes:
            last_win = taken + 1 if WINS in reached else taken
        if last_win > limit:
            return False
        if reached <= {WINS, LOSES}:
            return limit in (last_win, taken, taken + 1 if reached else taken)
        if taken >= limit and last_win != limit:
            return False
    return taken >= limit + LOOK_AHEAD


def _outcomes_in_turn(table: Table, limit: int) -> Iterator[set[int]]:
    """Yield the outcomes that are possible after 0, 1, 2 ... actions, to about twice the limit.

    Stop early if the table gets large, or once it is plain that the limit stops nothing.
    """
    layer = set(table.starts)
    for taken in range(2 * limit + LOOK_AHEAD + 1):
        if not table.reaches(taken):
            few_rows = ENTRIES_TO_FIND_END // len(table.commands)
            is_far = taken > min(DEEP, limit) and len(table.states) > few_rows
            is_small_step = limit < taken <= limit + LOOK_AHEAD and len(layer) <= len(table.rows)
            if is_far and not is_small_step:
                return
            table.grow(taken if taken < DEEP else max(taken, min(limit, 2 * taken)))
        if limit > (len(table.states) if table.is_complete else table.budget.max_states):
            return  # so long a game would meet some state twice, and could be made longer
        outcomes: set[int] = set()
        for state in layer:
            row = set(table.rows[state])
            if {state, WINS} <= set(map(table.after.__getitem__, row)):
                return  # a player can wait there, and win as late as they like
            outcomes |= row
        yield outcomes
        layer = set(map(table.after.__getitem__, outcomes)) - {WINS, LOSES}


def with_limit(rules: Interactive[Any], limit: WatchedLimit) -> tuple[Interactive[Any], bool]:
    """Return a copy of the rules that has this limit, and whether all in it follows that limit.

    Their constructor is run again if possible, so that whatever it derives from the limit follows.
    """
    kind = type(rules)
    members = {"limit": limit, "__module__": kind.__module__, "__doc__": kind.__doc__}
    changed: Any = type(kind.__name__, (kind,), members)
    limit.reads = 0  # making an abstract class's subclass reads every attribute
    arguments = _needed_arguments(rules)
    follows = _is_made_by(arguments, rules)
    if "limit" in arguments:
        arguments["limit"] = limit.value
        # Only a generated __init__ is known to do nothing with it but store it.
        limit.reads = 0 if _has_plain_init(rules) else 1
    made = limit.copy = object.__new__(changed)
    if follows:
        changed.__init__(made, **arguments)
    else:
        with suppress(Exception):
            changed.__init__(made, **arguments)  # only to see whether it reads the limit
        follows = not limit.reads
        made = limit.copy = object.__new__(changed)
        for name, attribute in _attributes(rules).items():
            object.__setattr__(made, name, attribute)
    limit.is_being_made = False
    return made, follows


def unplayed_copy(rules: Interactive[Any]) -> Interactive[Any]:
    """Make the rules again if that is possible, so that a memo on `self` stays empty in one."""
    arguments = _arguments(rules)
    return type(rules)(**arguments) if _is_made_by(arguments, rules) else rules


def _constructor_may_remember(rules: object) -> bool:
    """Say whether the constructor may keep, for later instances, what it makes of the limit."""
    blank = object.__new__(type(rules))
    reach = Reach(blank, CONSTRUCTORS, goes_on=True)
    if not reach.mentions("limit"):
        return False
    outside = (variable for variable in reach.variables.values() if variable.owner is not blank)
    has_variable = any(v.key in reach.assigned and v.read() is not UNSET for v in outside)
    namespaces = {id(getattr(v.owner, "__dict__", None)) for v in reach.variables.values()}
    others = namespaces | {id(cache.table) for cache in reach.caches}
    containers = (held for at, (_, held) in reach.containers.items() if at not in others)
    has_container = reach.can_change_containers and any(map(len, containers))
    # A cache can leave the limit out of its key only if the key holds an object.
    keys = (key for cache in reach.caches for key in cache.table)
    has_cache = not all(are_plain(key if isinstance(key, tuple | list) else [key]) for key in keys)
    return has_variable or has_container or has_cache


def _has_plain_init(rules: object) -> bool:
    """Say whether `limit` is a field of a dataclass whose __init__ is the generated one."""
    code = getattr(type(rules).__init__, "__code__", None)
    if not (is_dataclass(rules) and code and code.co_filename == "<string>"):
        return False
    return "limit" in {field.name for field in fields(rules)}


def _arguments(rules: object) -> dict[str, Any]:
    """Return the attributes of the rules that are named like their constructor's parameters."""
    names = inspect.signature(type(rules)).parameters
    return {name: getattr(rules, name) for name in names if hasattr(rules, name)}


def _needed_arguments(rules: object) -> dict[str, Any]:
    """Leave out any that the constructor would work out by itself, perhaps from the limit."""
    arguments, parameters = _arguments(rules), inspect.signature(type(rules)).parameters
    for name, value in list(arguments.items()):
        default = parameters[name].default
        if name != "limit" and default is not inspect.Parameter.empty and default is not value:
            others = {other: given for other, given in arguments.items() if other != name}
            arguments = others if _is_made_by(others, rules) else arguments
    return arguments


def _is_made_by(arguments: dict[str, Any], rules: object) -> bool:
    with suppress(Exception):
        return are_twins(type(rules)(**arguments), rules)
    return False


def _attributes(rules: object) -> dict[str, Any]:
    """Return the rules' attributes, but for each `cached_property` that would come out the same."""

    def is_only_cached(name: str) -> bool:
        member = getattr(type(rules), name, None)
        if not isinstance(member, cached_property):
            return False
        return are_twins(vars(rules)[name], member.func(rules))

    return {name: value for name, value in attributes_of(rules).items() if not is_only_cached(name)}
