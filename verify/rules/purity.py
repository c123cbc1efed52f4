"""Establish that some methods of a user's rules are pure, or say why that is in doubt.

`reach.py` finds all that the methods can reach beside their arguments, and sees that it is
understood. Their results can then depend only on the arguments and on the *memory*: the variables
and containers that were found. So it is enough to see, before every call, that the memory is as it
was when the rules were loaded. Rules that have no means to change it are called directly.

    purity = Purity(rules, ["start", "step"])
    after = purity.methods.step(state, operation)
    doubt = purity.doubt()

One change is allowed, which is to fill a *memo*: to add to a dict, to give an empty variable its
first value, or to use a cache of `functools`. Every call is then made twice more. With the memos
full, it must change nothing. With the memos emptied, it must put in them only what they came to
hold. Both times it must give the result that it first gave. Code can see what a dict or a variable
holds, so whenever one of those has grown, the earlier calls are repeated too.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

from ...errors import InputError, Undecided
from .libraries import CONTAINERS, UNSET
from .loading import hidden_neighbour, used_by_main_block, varying_name
from .memory import Memo, Memory, emptied
from .reach import GENERATED, Reach, assigned_by
from .structure import ChangeableParts, Snapshot, are_same, are_twins
from .user_code import failure_of, has_other_number_settings, shown

# What a claim still trusts, once there is no doubt.
TRUSTED = (
    "that no result depends on a set's order or an object's identity, "
    "and that a memo which is right when empty and when full is right in between"
)

MOST_COMPARED = 200_000_000  # values of the memory, over all calls; that takes some seconds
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


class _Call(NamedTuple):
    method: str
    arguments: tuple[object, ...]
    result: object  # an iterator's values are in a list

    def __str__(self) -> str:
        return f"{self.method}({', '.join(map(shown, self.arguments))})"


class _Doubt(Exception):
    """Its argument is a sentence, without the capital and the full stop."""


class Methods:
    """Stands for the rules. Each method is looked up once, until `vars` of this is cleared."""

    __slots__ = ("__dict__", "_look_up")

    def __init__(self, look_up: Callable[[str], Any]) -> None:
        self._look_up = look_up

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self._look_up(name))


class Purity:
    """Make this before the rules are first called, and make every call through `methods`."""

    def __init__(self, rules: object, names: Sequence[str]) -> None:
        self._rules, self._names = rules, names
        self._doubt = ""
        self.has_state = False  # whether calls are known to leave more behind than a memo
        self._calls: dict[tuple[object, ...], _Call] = {}  # by the method and the addresses
        self._earlier_calls: list[_Call] = []  # those that need repeating only if a memo grows
        self._has_dropped_calls = False
        self._entries = self._repeats = self._compared = 0
        self._seconds_left: float = PATIENCE
        with self._doubting():
            self._remember_memory()
        needs_watch = self._is_watching or self._is_recording
        self.methods: Any = Methods(self._watched) if needs_watch else rules

    def _remember_memory(self) -> None:
        self._reach = Reach(self._rules, self._names)
        self._memory = Memory(self._reach)
        self._is_watching = self._memory.size > 0
        self._is_recording = bool(self._reach.caches or self._memory.filled_memos)
        limited = (cache for cache in self._reach.caches if cache.is_limited)
        self._warmed = [cache.name for cache in limited if len(cache.table) > WARM]
        if unknown := self._reach.unknown:
            self.has_state = self._reach.has_iterator
            raise _Doubt(f"the methods use {unknown}, which is not known to be pure")

    def for_copy(self, rules: object) -> Purity:
        """Return the watch on another instance, which may share memos with this one."""
        if rules is self._rules:
            return self
        with emptied(self._memory.changes().memos):
            return Purity(rules, self._names)

    def doubt(self) -> str:
        """Say why the calls made so far may have depended on more than their arguments, if so."""
        if not self._doubt:
            with self._doubting():
                self._check_recorded_calls()
        return self._doubt

    @contextmanager
    def while_copying(self, rules: object) -> Iterator[None]:
        """Doubt rules whose constructor changes what the methods of this instance read."""
        memory = Memory(Reach(rules, self._names))
        yield
        for name in memory.changes().names():
            self._give_up(f"making the rules a second time changes {name}")

    def as_given(self, games: Iterable[object]) -> Iterator[object]:
        """Pass on some instances of the rules, and doubt any that changes once it is given."""
        memories = []
        for game in games:
            memories.append(Memory(Reach(game, self._names)))
            yield game
        for name in (name for memory in memories for name in memory.changes().others):
            self._give_up(f"{name} changes after a game that uses it has been yielded")

    def reaches(self, value: object) -> bool:
        return self._reach.has(value)

    def may_read_unseen(self, attribute: str) -> bool:
        """Say whether the methods could use an attribute through `vars` or a filled memo."""
        memos = self._memory.filled_memos or self._memory.changes().memos
        is_remembered = bool(memos) and self._reach.mentions(attribute)
        return is_remembered or self._reach.reads_namespaces

    def reads_attribute(self, name: str) -> bool:
        return name in self._reach.attributes

    @cached_property
    def has_own_equality(self) -> bool:
        """Whether to hash or compare a state may run code that the user wrote."""
        variables = self._reach.variables.values()
        methods = (found.read() for found in variables if found.key in ("__eq__", "__hash__"))
        codes = (getattr(method, "__code__", None) for method in methods if callable(method))
        return any(not (code and code.co_qualname.startswith(GENERATED)) for code in codes)

    def changeable_parts(self) -> ChangeableParts:
        """Return a finder of what these methods could change, which may be a frozen dataclass."""
        return ChangeableParts(self._require_known_part, self._reach.assigns_any_name)

    @property
    def can_change_containers(self) -> bool:
        """Whether the methods have any means to change a list, a dict or a set."""
        return self._reach.can_change_containers or bool(self._reach.unknown)

    def require_apart_from(self, others: Sequence[str]) -> None:
        """Doubt methods that read what another of the rules' methods assigns, such as a header."""
        read = {v.key: v.name for v in self._reach.variables.values() if v.read() is not UNSET}
        for method, name in assigned_by(self._rules, others):
            is_watched = name in self._reach.assigned or name in self._reach.changed
            if name in read and not is_watched:
                self._give_up(f"{method} changes {read[name]}, which is not in the state")

    def require_plain_imports(self, module: ModuleType) -> None:
        """Doubt a file that would import another module, were it run as a script."""
        if name := hidden_neighbour(module):
            self._give_up(f"`import {name}` gave the library, not the module beside the file")

    def require_steady_loading(self, module: ModuleType) -> None:
        """Doubt a solver whose file could have other values when it is loaded again, or run."""
        assigned, named = used_by_main_block(module, self._names)
        for variable in self._reach.variables.values():
            value = variable.read()
            is_exposed = variable.key in named and isinstance(value, CONTAINERS)
            if is_exposed or (variable.key in assigned and value is not UNSET):
                self._give_up(f"the main block of the solver's file may change {variable.name}")
        if name := varying_name(module):
            self._give_up(f"the solver's file uses `{name}`, which may differ from run to run")
        if has_other_number_settings():
            self._give_up("a file changes Python's settings for numbers, which both files share")

    def _require_known_part(self, part: object) -> None:
        """Doubt a part of a state or a memo that cannot be seen into, unless it is watched."""
        if not (isinstance(part, Enum) or self._reach.has(part)):
            self._give_up(
                f"a state or a memo holds a {type(part).__name__}, which may change unseen"
            )

    @contextmanager
    def _doubting(self) -> Iterator[None]:
        try:
            yield
        except _Doubt as doubt:
            self._give_up(str(doubt))

    def _give_up(self, doubt: str) -> None:
        self._doubt = self._doubt or doubt
        self._is_watching = self._is_recording = False

    def _require_unchanged(self, names: Sequence[str]) -> None:
        if names:
            self.has_state = True
            raise _Doubt(f"running changes {names[0]}, which is not in the state")

    # ---- The watch on each call

    def _watched(self, name: str) -> Any:
        method = getattr(self._rules, name)
        if name not in self._names or not callable(getattr(type(self._rules), name, None)):
            return method

        def call(*arguments: object) -> Any:
            if self._is_watching:
                self._compared += self._memory.size
                if not self._memory.is_unchanged() or self._compared > MOST_COMPARED:
                    with self._doubting():
                        self._notice_change()
            if self._is_recording or (self._is_watching and not self._has_dropped_calls):
                return self._recorded(name, arguments, method)
            return method(*arguments)

        return call

    def _notice_change(self) -> None:
        memos, others = self._memory.changes()
        self._require_unchanged(others)
        if not memos:
            large = f"{self._memory.largest()} is too large to be compared at every call"
            raise _Doubt(f"{large}, and could change; tuples would need no comparing")
        if all(map(self._is_property, memos)):
            # It has no key to get wrong. It is made anew, as its first use may have changed it.
            for memo in memos:
                memo.take_entries()
            for memo in memos:
                getattr(self._rules, str(memo.key))
            self._remember_memory()
        else:
            self._is_watching, self._is_recording = False, True

    def _is_property(self, memo: Memo) -> bool:
        member = getattr(type(self._rules), memo.key or "", None)
        return isinstance(member, cached_property) and memo.holder is vars(self._rules)

    def _recorded(self, name: str, arguments: tuple[object, ...], method: Any) -> Any:
        # Memos are emptied only in the main thread, as the judge's threads share the rules.
        if len(self._calls) >= BATCH and threading.current_thread() is threading.main_thread():
            self.doubt()
        result = method(*arguments)

        def keep(kept: object) -> None:
            call = _Call(name, arguments, kept)
            if self._is_recording:
                self._calls.setdefault((name, *map(id, arguments)), call)
            else:
                self._keep_for_later([call], KEPT_AT_FIRST)

        def passing_on() -> Iterator[object]:
            values = []
            for value in result:
                values.append(value)
                yield value
            keep(values)

        if isinstance(result, Iterator):
            return passing_on()
        keep(result.copy() if type(result) is list else result)
        return result

    def _keep_for_later(self, calls: Sequence[_Call], most: int) -> None:
        self._earlier_calls += calls
        if self._has_dropped_calls or len(self._earlier_calls) > most:
            self._earlier_calls, self._has_dropped_calls = [], True

    # ---- The check of memos

    def _check_recorded_calls(self) -> None:
        calls, self._calls = list(self._calls.values()), {}
        memos, others = self._memory.changes()
        self._require_unchanged(others)
        if memos and not self._is_recording and self._memory.is_unchanged():
            self._require_unchanged([memo.name for memo in memos])  # not by a watched call
        if repeated := [*self._calls_before_growth(memos), *calls]:
            self._repeat_with_memos_full(repeated[::-1], memos)
        if calls:
            self._repeat_with_memos_emptied(calls, memos)
        if calls and self._memory.filled_memos:
            self._repeat_without_first_entries(calls, memos)
        if self._memory.size:
            self._keep_for_later(calls, KEPT)

    def _calls_before_growth(self, memos: Sequence[Memo]) -> Sequence[_Call]:
        """Return the earlier calls if a memo has grown. No code can see what a cache holds."""
        caches = {id(cache.table) for cache in self._reach.caches}
        visible = [memo for memo in memos if id(memo.holder) not in caches]
        before, self._entries = self._entries, sum(len(memo.values()) for memo in visible)
        if self._entries == before:
            return ()
        self._repeats += len(self._earlier_calls)
        if self._has_dropped_calls or self._repeats > MOST_REPEATS:
            raise _Doubt(
                f"{' or '.join(memo.name for memo in visible)} is filled after too many calls for "
                "those to be repeated; if it is a memo, use functools.cache in its place"
            )
        return self._earlier_calls

    def _repeat_with_memos_full(self, calls: Sequence[_Call], memos: Sequence[Memo]) -> None:
        before = {memo.place: memo.values() for memo in memos}
        held = [(memo.name, before[memo.place]) for memo in memos]
        held += ((cache.name, cache.values()) for cache in self._reach.caches if cache.is_limited)
        parts = self.changeable_parts()
        insides = [(name, Snapshot(parts.keep(values)[0])) for name, values in held]
        results = list(map(self._repeated, calls))
        filled, changed = self._memory.changes()
        changed += (m.name for m in filled if not are_same([before.get(m.place)], [m.values()]))
        changed += (name for name, inside in insides if inside.changed())
        self._require_unchanged(changed)
        _require_first_results(calls, results, "later")

    def _in_turn(self, calls: Sequence[_Call]) -> Iterator[_Call]:
        """Yield each call once the limited caches are cleared, unless all would take too long."""
        limited = [cache for cache in self._reach.caches if cache.is_limited]
        started = time.process_time()
        for done, call in enumerate(calls, 1):
            for cache in limited:
                cache.function.cache_clear()
            yield call
            spent = time.process_time() - started
            if spent > TRIAL and spent * len(calls) > self._seconds_left * done:
                raise _Doubt(TOO_SLOW)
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
                except _Doubt:  # it cannot do without them, so they are base cases
                    results.append(call.result)
                for memo in memos:
                    memo.take_entries()
        _require_first_results(calls, results, f"without what {filled[0].name} held at first")

    def _repeat_with_memos_emptied(self, calls: Sequence[_Call], memos: Sequence[Memo]) -> None:
        if self._warmed:
            name = self._warmed[0]
            raise _Doubt(f"the cache {name} cannot be put back as it was; give it no maxsize")
        results = []
        places, put, held = [], [], []  # of each entry that a call makes
        with emptied(memos) as contents:
            for call in self._in_turn(calls):
                results.append(self._repeated(call))
                for memo, full in zip(memos, contents, strict=True):
                    for key, value in memo.take_entries().items():
                        places.append((memo.name, key))
                        put.append(value)
                        held.append(full.get(key, value))
                if not self._memory.is_unchanged():
                    self._require_unchanged(self._memory.changes().names())
        _require_first_results(calls, results, "with the memos emptied")
        if (number := _first_unlike(held, put)) is not None:
            name, key = places[number]
            raise _Doubt(
                f"the memo {name} has {shown(held[number])} for {shown(key)}, but another call "
                f"would put {shown(put[number])} there. So its key leaves something out"
            )

    def _repeated(self, call: _Call) -> object:
        try:
            result = getattr(self._rules, call.method)(*call.arguments)
            return list(result) if isinstance(result, Iterator) or type(result) is list else result
        except (InputError, Undecided, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise _Doubt(
                f"when it was asked again, or with its memos emptied, {call} {failure_of(error)}"
            ) from None


def _require_first_results(calls: Sequence[_Call], results: Sequence[object], when: str) -> None:
    if (number := _first_unlike([call.result for call in calls], results)) is not None:
        call = calls[number]
        raise _Doubt(
            f"{call} gave {shown(call.result)}, but {shown(results[number])} {when}. So the rules "
            "remember earlier calls, as by a memo whose key leaves something out"
        )


def _first_unlike(firsts: Sequence[object], seconds: Sequence[object]) -> int | None:
    """Return the first place at which the values differ, if there is one.

    An object that equals only itself, as a level may, is made anew once its memo is emptied. Such
    values need only be twins.
    """
    if are_same(firsts, seconds):
        return None
    for number, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
        if not (are_same([first], [second]) or are_twins(first, second)):
            return number
    return None
