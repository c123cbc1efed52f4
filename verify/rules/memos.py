"""See that the results of a user's rules do not depend on what their memos hold.

To fill a *memo* is to add to a dict, to give an empty variable its first value, or to use a cache
of `functools`. Every call is then made twice more. With the memos full, it must change nothing.
With the memos emptied, it must put in them only what they came to hold. Both times it must give the
result that it first gave. Code can see what a dict or a variable holds, so whenever one of those
has grown, the earlier calls are repeated too.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ...errors import InputError, Undecided
from .caches import Cache
from .libraries import is_lazy
from .memory import Memo, Memory, emptied, look_at_small, spot_check_of
from .structure import ChangeableParts, Snapshot, are_plain, are_same, are_twins
from .tables import LAYERS
from .user_code import failure_of, shown

BATCH = 200_000  # recorded calls, which are then made again
# The calls that are kept in case a memo grows: before any is filled, and then in all.
KEPT_AT_FIRST, KEPT = 20_000, 400_000
MOST_REPEATS = 2_000_000  # of those, over all the times that one grows
WARM = 500  # entries in a cache as it is loaded, from which a recursion may need them to be kept
PATIENCE = 20  # the seconds that all calls may take with the memos emptied
TRIAL = 0.5  # the seconds after which that time is estimated
TOO_SLOW = (
    "the calls take too long with their memos emptied, so those were not checked; "
    "work such values out as the file loads, or in a cached_property of the rules"
)

# A limited cache is never full, so for each one this has all that it has been seen to hold.
Held = dict[object, dict[Any, Any]]


class Doubt(Exception):
    """Why the rules may not be pure: a sentence, without the capital and the full stop."""


class LeavesState(Doubt):
    """Calls are known to leave more behind than a memo."""


def require_unchanged(names: Sequence[str]) -> None:
    if names:
        raise LeavesState(f"running changes {names[0]}, which is not in the state")


class _Call(NamedTuple):
    name: str
    function: Callable[..., Any]
    arguments: tuple[object, ...]
    result: object  # an iterator's values are in a list

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(shown, self.arguments))})"


class MemoCheck:
    """Records calls, and makes them again. `parts` gives a finder of what could change."""

    def __init__(
        self,
        memory: Memory,
        caches: Sequence[Cache],
        held: Held,
        parts: Callable[[], ChangeableParts],
    ) -> None:
        self._memory, self._parts = memory, parts
        self.is_in_use = bool(caches or memory.filled_memos)  # whether any memo is known
        limited = [cache for cache in caches if cache.is_limited]
        self._limited = [(c, held.setdefault(c.function, dict(c.entries()))) for c in limited]
        self._warmed = [cache.name for cache in limited if len(cache.table) > WARM]
        self._calls: dict[tuple[object, ...], _Call] = {}  # by the name and the addresses
        self._earlier_calls: list[_Call] = []  # those that need repeating only if a memo grows
        self._insides: list[tuple[str, Snapshot]] = []  # of what the memos held at the last check
        self._has_dropped_calls = False
        self._latest: deque[_Call] = deque(maxlen=1)  # it may be the first to have filled a memo
        self._in_arguments = ChangeableParts(can_thaw=memory.can_thaw)
        self._entries = self._repeats = 0
        self._seconds_left: float = PATIENCE

    def take_over_calls(self, earlier: MemoCheck) -> None:
        """Go on from a check that was begun before a `cached_property` joined the memory."""
        self._calls, self._earlier_calls = earlier._calls, earlier._earlier_calls
        self._has_dropped_calls, self._insides = earlier._has_dropped_calls, earlier._insides
        self._latest = earlier._latest

    def begin(self) -> None:
        """Note that a memo has been found. The call that has filled it is checked in full too."""
        self.is_in_use = True
        while self._latest:
            self._record(self._latest.pop())

    def _record(self, call: _Call) -> None:
        self._calls.setdefault((call.name, *map(id, call.arguments)), call)

    @property
    def is_due(self) -> bool:
        """Whether so many calls are waiting that they should be checked now."""
        return len(self._calls) >= BATCH

    def call(self, name: str, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        """Make a call, and record it with its result."""
        result = function(*arguments)

        def keep(kept: object) -> None:
            call = _Call(name, function, arguments, kept)
            if self.is_in_use:
                self._record(call)
            else:
                self._latest.append(call)
                self._keep_for_later([call], KEPT_AT_FIRST)

        def passing_on() -> Iterator[object]:
            values = []
            for value in result:
                values.append(value)
                yield value
            keep(values)

        if is_lazy(result):
            return passing_on()
        keep(result.copy() if type(result) is list else result)
        return result

    def _keep_for_later(self, calls: Sequence[_Call], most: int) -> None:
        self._earlier_calls += calls
        if self._has_dropped_calls or len(self._earlier_calls) > most:
            self._earlier_calls, self._has_dropped_calls = [], True

    def repeat_calls(self) -> None:
        """Raise Doubt if a memo may have decided the result of any call so far."""
        memos, others = self._memory.changes()
        calls, self._calls = [*self._calls.values(), *(self._latest if memos else ())], {}
        require_unchanged([*others, *(name for name, inside in self._insides if inside.changed())])
        if memos and not self.is_in_use and self._memory.is_unchanged():
            require_unchanged([memo.name for memo in memos])  # not by a watched call
        if repeated := [*self._calls_before_growth(memos), *calls]:
            self._repeat_with_memos_full(repeated[::-1], memos)
        if calls:
            self._repeat_with_memos_emptied(calls, memos)
            self._require_nothing_evicted()
        if calls and self._memory.filled_memos:
            self._repeat_without_first_entries(calls, memos)
        if self._memory.size:
            self._keep_for_later(calls, KEPT)

    def _require_nothing_evicted(self) -> None:
        """A value that a limited cache has dropped is not seen again, and may have been changed."""
        for cache, seen in self._limited:
            if len(seen) <= cache.function.cache_info().maxsize:
                continue
            parts = self._parts().keep_with_caches((*seen, *seen.values()))
            if any(self._memory.can_change_parts or type(part) not in LAYERS for part in parts):
                raise Doubt(
                    f"the cache {cache.name} drops values that could change; give it no maxsize"
                )

    def _calls_before_growth(self, memos: Sequence[Memo]) -> Sequence[_Call]:
        """Return the earlier calls if a memo has grown. No code can see what a cache holds."""
        visible = self._memory.visible(memos)
        before, self._entries = self._entries, sum(len(memo.values()) for memo in visible)
        if self._entries == before:
            return ()
        self._repeats += len(self._earlier_calls)
        if self._has_dropped_calls or self._repeats > MOST_REPEATS:
            raise Doubt(
                f"{' or '.join(memo.name for memo in visible)} is filled after too many calls for "
                "those to be repeated; if it is a memo, use functools.cache in its place"
            )
        return self._earlier_calls

    def _repeat_with_memos_full(self, calls: Sequence[_Call], memos: Sequence[Memo]) -> None:
        before = {memo.place: memo.values() for memo in memos}
        held = [(memo.name, before[memo.place]) for memo in memos]
        held += ((cache.name, cache.values()) for cache, _ in self._limited)
        keys = ((memo.name, tuple(memo.holder)) for memo in memos if not memo.key)
        held += (pair for pair in keys if not are_plain(pair[1]))  # a key could change too
        parts = self._parts()
        inner = [(name, parts.keep_with_caches(values)) for name, values in held]
        insides = self._insides = [(name, Snapshot(found)) for name, found in inner]
        self._memory.set_aside(memos)
        visible = self._memory.visible(memos)
        holders = [memo.holder for memo in visible]
        contents = spot_check_of(chain(holders, *(found for _, found in inner)))
        results, sizes = [], list(map(len, holders))
        are_small_ones_unchanged = look_at_small(
            visible, [part for _, found in inner for part in found]
        )
        for call in calls:
            results.append(self._repeated(call))
            has_grown = list(map(len, holders)) != sizes
            if has_grown or not are_small_ones_unchanged() or contents.finds_change():
                require_unchanged([" or ".join(dict.fromkeys(name for name, _ in held))])
            if not self._memory.is_rest_unchanged():  # which a later call might put back
                found, others = self._memory.changes()
                require_unchanged([*others, *(m.name for m in found if m.place not in before)])
        filled, changed = self._memory.changes()
        changed += (m.name for m in filled if not are_same([before.get(m.place)], [m.values()]))
        changed += (name for name, inside in insides if inside.changed())
        require_unchanged(changed)
        in_memos = {id(part) for _, found in inner for part in found}
        self._require_first_results(calls, results, "later", in_memos)

    def _in_turn(self, calls: Sequence[_Call]) -> Iterator[_Call]:
        """Yield each call once the limited caches are cleared, unless all would take too long."""
        started = time.process_time()
        for done, call in enumerate(calls, 1):
            for cache, _ in self._limited:
                cache.function.cache_clear()
            yield call
            spent = time.process_time() - started
            if spent > TRIAL and spent * len(calls) > self._seconds_left * done:
                raise Doubt(TOO_SLOW)
        self._seconds_left -= time.process_time() - started

    def _repeat_without_first_entries(self, calls: Sequence[_Call], memos: Sequence[Memo]) -> None:
        """An earlier call, as in a self-test, may have left entries that are wrong for this one."""
        filled, results = self._memory.filled_memos, []
        places = {memo.place for memo in filled}
        memos = [*filled, *(memo for memo in memos if memo.place not in places)]
        with emptied(memos):
            for call in self._in_turn(calls):
                try:
                    results.append(self._repeated(call))
                except Doubt:  # it cannot do without them, so they are base cases
                    results.append(call.result)
                for memo in memos:
                    memo.take_entries()
        self._require_first_results(calls, results, f"without what {filled[0].name} held at first")

    def _repeat_with_memos_emptied(self, calls: Sequence[_Call], memos: Sequence[Memo]) -> None:
        if self._warmed:
            name = self._warmed[0]
            raise Doubt(f"the cache {name} cannot be put back as it was; give it no maxsize")
        results = []
        places, put, held = [], list[object](), []  # of each entry that a call makes
        spans = []  # of each call's entries in those
        with emptied(memos) as taken:
            contents = list(map(dict, taken))  # these also get the entries that no memo has
            for call in self._in_turn(calls):
                results.append(self._repeated(call))
                start = len(put)
                for name, key, value, first in self._take_entries(memos, contents):
                    places.append((name, key))
                    put.append(value)
                    held.append(first)
                spans.append(slice(start, start if self._limited else len(put)))
                if not self._memory.is_unchanged():
                    require_unchanged(self._memory.changes().names())
        self._require_first_results(calls, results, "with the memos emptied")
        compared = () if self._are_plainly_same(held, put) else zip(places, held, put, strict=True)
        for (name, key), first, value in compared:
            if not self._are_alike(first, value):
                raise Doubt(
                    f"the memo {name} has {shown(first)} for {shown(key)}, but another call "
                    f"would put {shown(value)} there. So its key leaves something out"
                )
        for call, result, span in zip(calls, results, spans, strict=True) if compared else ():
            if not are_twins((call.result, *held[span]), (result, *put[span])):
                raise Doubt(f"{call} gives a part of a memo at one time, and a copy at another")

    def _take_entries(
        self, memos: Sequence[Memo], contents: Sequence[dict[Any, Any]]
    ) -> Iterator[tuple[str, object, object, object]]:
        """Yield a name, key and value for each entry of a call, with what the full memo has."""
        for memo, full in zip(memos, contents, strict=True):
            for key, value in memo.take_entries().items():
                yield memo.name, key, value, full.setdefault(key, value)
        for cache, full in self._limited:
            _, misses, most, _ = cache.function.cache_info()
            if 0 < most < misses:
                raise Doubt(f"one call overflows the cache {cache.name}; give it no maxsize")
            for key, value in cache.entries().items() if misses else ():
                yield cache.name, key, value, full.setdefault(key, value)

    def _repeated(self, call: _Call) -> object:
        """With other entries in the memos, a call may run code that changes its arguments."""
        if not self._memory.can_change_parts or all(are_plain([one]) for one in call.arguments):
            return self._result_of(call)
        new, shared = self._in_arguments.keep(call.arguments)
        as_given = Snapshot([*new, *self._in_arguments.inside(shared)])
        result = self._result_of(call)
        if as_given.changed():
            raise Doubt(f"{call} changed its arguments when it was asked again")
        return result

    def _result_of(self, call: _Call) -> object:
        try:
            result = call.function(*call.arguments)
            return list(result) if is_lazy(result) or type(result) is list else result
        except (InputError, Undecided, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise Doubt(
                f"when it was asked again, or with its memos emptied, {call} {failure_of(error)}"
            ) from None

    def _require_first_results(
        self,
        calls: Sequence[_Call],
        results: Sequence[object],
        when: str,
        in_memos: Container[int] = (),
    ) -> None:
        """A result may not have a copy where it first had a part of an argument or of a memo."""
        firsts = [call.result for call in calls]
        if self._are_plainly_same(firsts, results):
            return
        for call, result in zip(calls, results, strict=True):
            if not self._are_alike(call.result, result, call.arguments, in_memos):
                raise Doubt(
                    f"{call} gave {shown(call.result)}, but {shown(result)} {when}. So the rules "
                    "remember earlier calls, as by a memo whose key leaves something out"
                )

    def _are_plainly_same(self, firsts: Sequence[object], seconds: Sequence[object]) -> bool:
        return not self._memory.can_thaw and are_same(firsts, seconds, allows_copies=False)

    def _are_alike(
        self, first: object, second: object, arguments: object = (), in_memos: Container[int] = ()
    ) -> bool:
        """Say whether two values are twins, and share the same with all that a call can reach."""

        def is_pinned(parts: Sequence[object], shared: Sequence[object]) -> bool:
            given = set(map(id, self._in_arguments.within((arguments, *shared))))
            is_held = any(id(part) in in_memos or id(part) in given for part in parts)
            return is_held or self._memory.has_any(parts)

        return are_twins(first, second, is_pinned, self._memory.can_thaw)
