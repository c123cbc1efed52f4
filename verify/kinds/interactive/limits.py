"""Play some rules under each `limit`, and see from their behaviour how they depend on it.

The stated limit's table is made from the rules themselves, and tells when they first read
`self.limit`. From there on each other limit needs a table of its own, which is made from a copy
that remembers nothing of another limit. Lastly, a table can show that the limit is built in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from math import inf
from operator import eq
from typing import Any

from ....errors import Undecided
from ....models.kinds import Interactive
from ...rules.libraries import UNSET
from ...rules.memory import Memory, emptied, emptied_caches, filled_containers
from ...rules.purity import Purity
from ...rules.reach import Reach
from ...rules.shapes import CHANGEABLE_BASES, FIXED_BASES
from ...rules.special import CONSTRUCTORS
from ...rules.structure import ChangeableParts
from .copies import Calls, Copy, WatchedLimit, constructor_may_remember, with_limit
from .guarded import METHODS, InteractiveGuard, limit_of
from .table import LOSES, RIGHT_ANSWER, WINS, WRONG_ANSWER, Table, sized_up

DEEP = 32  # actions; most games are shorter
LOOK_AHEAD = 2  # the fewest actions past the limit in which no win must be seen
ENTRIES_TO_FIND_END = 200_000  # a larger table is not grown far just to see where games stop
BUILT_IN_BASES = tuple({*FIXED_BASES, *CHANGEABLE_BASES} - {object})
REMEMBERS = (
    "the constructor may remember results from one copy to the next, so one limit may get "
    "another's; keep such a memo in an attribute that __init__ makes, or leave it out"
)
FILLED = (
    "the rules may have been played before another limit was tried, and {} could hold results "
    "from then; make it a tuple or, if it is a memo, use functools.cache"
)
BYPASSED = "the rules read the limit of another instance, which stays as it is; read self.limit"
UNCLEAR = (
    "the argument `{}` may hold what a constructor has worked out from the stated limit; make it a "
    "property or a field with init=False, or else a number, a text or a tuple"
)
ANOTHER_GAME = (
    "the rules gave another game when they were made again with the same limit, so no other limit "
    "can be tried; make each game from its constructor's arguments alone, and list them in order"
)
NOT_APART = (
    "the rules could not be made again with another limit; keep each argument of __init__ in an "
    "attribute of the same name, and have it make the same attributes every time"
)


class _TableOfLimit(Table):
    """A table that is grown in a setting of its own. `owner` is told of any doubt."""

    def __init__(
        self,
        guard: InteractiveGuard,
        owner: InteractiveGuard,
        setting: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._owner, self._setting = owner, setting
        with setting(), sized_up():
            super().__init__(guard, guard.starts(), guard.commands())
            guard.conclude()

    def grow(self, depth: int) -> None:
        if not self.reaches(depth) or self._checked_rows < len(self.rows):
            with self._setting():
                super().grow(depth)
        self._owner.doubt = self._owner.doubt or self.guard.doubt
        self._owner.silent_call = self._owner.silent_call or self.guard.silent_call


class StatedTable(_TableOfLimit):
    """The table of the owner's own rules. `reload` gives them from a new run of their file."""

    def __init__(
        self, owner: InteractiveGuard, reload: Callable[[], Interactive[Any]] | None
    ) -> None:
        rules, self._reload = owner.rules, reload
        self._calls = Calls()  # during the latest loading
        self._limit = WatchedLimit(rules.limit, rules)
        reach = Reach(rules, METHODS, goes_on=True)
        self._unplayed = Memory(reach)
        self._limit_fills_more = False  # whether to read it leaves something else behind
        # What was worked out from the limit earlier may come from a memo, with no read.
        may_recall = reach.may_read("limit") and (reach.caches or self._unplayed.size)
        may_read_unseen = reach.reads_namespaces or reach.reads_any_name or may_recall
        guard = InteractiveGuard(rules, owner.budget, owner.purity)
        super().__init__(guard, owner, self._limit.installed)
        self._first_read = 0 if self._limit.reads or may_read_unseen else inf

    def _add_row(self) -> None:
        reads = self._limit.reads
        super()._add_row()
        if self._limit.reads > reads:
            self._first_read = min(self._first_read, self.depths[len(self.rows) - 1])

    @property
    def first_read(self) -> float:
        """The rows of states that are fewer actions from a start are the same for every limit."""
        return 0 if self._first_read == 0 or self._constructor_uses_limit else self._first_read

    @cached_property
    def _constructor_uses_limit(self) -> bool:
        rules = self._fresh_rules()
        with self._unremembering(rules):
            return self._copy(rules, self._limit.value).derives_from_limit

    def for_limit(self, limit: int) -> Table:
        """Return the table of the game with another limit, or raise Undecided.

        As a control, a copy is made in the same way for the stated limit. It must be the same game.
        """
        table, depth = self._table_of_copy(limit), min(limit, self._limit.value)
        table.grow(limit)
        for compared in self, self._control:
            compared.grow(depth)
        if not _begin_alike(self, self._control):
            raise Undecided(ANOTHER_GAME)
        return table

    @cached_property
    def _control(self) -> Table:
        return self._table_of_copy(self._limit.value)

    def _table_of_copy(self, limit: int) -> Table:
        owner, rules = self._owner, self._fresh_rules()
        with self._unremembering(rules):
            copy = self._copy(rules, limit)
            if copy.derives_from_limit and constructor_may_remember(rules):
                raise Undecided(REMEMBERS)
            if copy.derives_from_limit and copy.may_store_anywhere:
                owner.doubt = owner.doubt or REMEMBERS
            reach = Reach(copy.rules, METHODS, goes_on=True)
            # A copy that leads back to the rules, as by a bound method, would read their limit.
            if not copy.follows_limit or reach.has(rules):
                raise Undecided(NOT_APART)
            if reach.has_other_instance:
                owner.doubt = owner.doubt or BYPASSED
            if copy.unclear_argument:
                owner.doubt = owner.doubt or UNCLEAR.format(copy.unclear_argument)
            inherited = _inherited_memory(rules, copy, reach)
            if inherited and (self._limit_fills_more or self._may_have_been_played):
                owner.doubt = owner.doubt or FILLED.format(inherited[0])
            purity = owner.purity and Purity(copy.rules, METHODS)

        @contextmanager
        def setting() -> Iterator[None]:
            with self._unremembering(rules), copy.limit.installed():
                yield
            if copy.limit.is_bypassed:
                owner.doubt = owner.doubt or BYPASSED

        return _TableOfLimit(InteractiveGuard(copy.rules, owner.budget, purity), owner, setting)

    @cached_property
    def _may_have_been_played(self) -> bool:
        """Whether any code that the methods reach may have run before a copy is made."""
        if not self._reload:
            return True
        reached = Reach(self._fresh_rules(), METHODS, goes_on=True).codes
        own = tuple(
            f"{kind.__qualname__}.{name}"
            for kind in type(self._owner.rules).__mro__
            for name in CONSTRUCTORS
        )
        return any(code.co_qualname not in own for code in self._calls.codes & reached)

    def _fresh_rules(self) -> Interactive[Any]:
        if not self._reload:
            return self._owner.rules
        with self._calls.recording():
            return self._reload()

    def _copy(self, rules: Interactive[Any], limit: int) -> Copy:
        purity = self._owner.purity
        if isinstance(rules, BUILT_IN_BASES):
            raise Undecided("rules that are also a container cannot be given another limit")
        unread = Memory(Reach(rules, METHODS, goes_on=True))
        limit_of(rules)  # which may fill a cached_property
        self._limit_fills_more |= bool(set(unread.changes().names()) - {"self.limit"})
        with purity.while_copying(rules) if purity else nullcontext():
            return with_limit(rules, limit, self._calls)

    @contextmanager
    def _unremembering(self, rules: Interactive[Any]) -> Iterator[None]:
        """Take out what play has put in the memos, for a while, and all that is in any cache."""
        caches = Reach(rules, METHODS, goes_on=True).caches
        with emptied(self._unplayed.changes().memos), emptied_caches(caches):
            yield


def _begin_alike(first: Table, second: Table) -> bool:
    """Say whether two tables are the same, as far as both have been grown."""
    heads = [(table.opening, table.starts, table.commands) for table in (first, second)]
    parts = [(table.rows, table.after, table.replies) for table in (first, second)]
    return heads[0] == heads[1] and all(all(map(eq, *pair)) for pair in zip(*parts, strict=True))


def _inherited_memory(rules: object, copy: Copy, reach: Reach) -> list[str]:
    """Name what play could have filled in the rules, and their copy may have got from them."""
    original = Reach(rules, METHODS, goes_on=True)
    given = set(map(id, ChangeableParts().within(tuple(copy.given.values()))))
    containers = filled_containers(original).items()
    shared = [name for at, name in containers if at in given or at in reach.containers]
    for place, (name, owner, key, read) in reach.variables.items():
        is_taken = key in copy.given if owner is copy.rules else place in original.variables
        has_value = not (read() is UNSET or isinstance(read(), cached_property))
        if key in reach.assigned and has_value and (is_taken or read() is not None):
            shared.append(name)
    return shared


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
