"""See that the states of a search stay as they were given.

Most states are tuples of numbers and texts, and need no watching. In any other, each part that can
change is recorded when the search keeps the state. Before each call, the parts within reach of its
arguments are compared with their records, and at the end all parts are. So no call works on a
changed state, even if a later one would change it back.

    watch = StateWatch(purity)
    watch.keep(state)
    watch.compare([state])  # before each call
    watch.compare_all()
    doubt = watch.doubt

Nothing here is sampled. If comparing would take too long, that is a doubt too.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from .libraries import is_own
from .purity import Purity
from .shapes import POINTER, attributes_of, is_numpy_data, owner_of, shape_of
from .structure import (
    ChangeableParts,
    Snapshot,
    contents_of,
    has_stale_cache,
    have_same_parts,
)
from .user_code import shown

SMALL_STATE = 500  # values in parts that can change; so few are always compared
MOST_COMPARED = 50_000_000  # values in larger states, over one search; that takes about 2 seconds
TOO_LARGE = (
    "the states hold lists or other parts that could change, and that are too large to be compared "
    "at every call; tuples would need no comparing"
)


CACHED_PART = "a {} could change while it has a cached_property"


class _Record(NamedTuple):
    part: Any
    filled_caches: Sequence[str]  # the names of those of its `cached_property` that had a value
    contents: tuple[Any, ...]
    size: int


class StateWatch:
    """`doubt` says why the states may not have stayed as they were, and is "" if they have."""

    def __init__(self, purity: Purity | None = None) -> None:
        self.doubt = ""
        self.has_merged_copies = False  # whether two equal parts that can change counted as one
        self._parts = purity.changeable_parts() if purity else ChangeableParts()
        self._cached_parts = purity.changeable_parts() if purity else ChangeableParts()
        self._purity = purity
        # Each of these is by address: of a part, of a part that has caches, and of a kept state.
        self._records: dict[int, _Record] = {}
        self._in_caches: dict[int, list[Any]] = {}
        self._in_reach: dict[int, list[_Record]] = {}
        self._compared = 0

    @property
    def has_records(self) -> bool:
        return bool(self._records)

    def keep(self, state: object) -> None:
        """Record a state that the search keeps."""
        new, shared = self._parts.keep(state)
        for part in new:
            if shape_of(type(part)).caches:
                self._keep_caches(part)
            self._records[id(part)] = _record_of(part)
        if self._records and not self.doubt:
            parts = [*new, *self._parts.inside(shared)]
            parts += [held for part in parts for held in self._in_caches.get(id(part), ())]
            self._in_reach[id(state)] = list(map(self._record_for, self._at_risk(parts)))

    def changeable_within(self, value: object) -> list[Any]:
        """Return the parts of any value that the methods could change."""
        return self._at_risk(self._parts.within(value))

    def is_pinned(self, parts: Sequence[Any], shared: Sequence[object]) -> bool:
        """Say whether a part can be changed by way of a global, or of what two states share."""
        parts = [part for part in parts if type(owner_of(part)) is not bytes]
        owners = list(map(_store_of, parts))
        self.has_merged_copies |= bool(parts)
        if self._purity and self._purity.may_change([*parts, *owners]):
            return True
        addresses, inside = set(map(id, owners)), self._at_risk(self._parts.inside(shared))
        has_views = len(addresses) < len(set(map(id, parts)))
        return has_views or not addresses.isdisjoint(id(_store_of(part)) for part in inside)

    def _at_risk(self, parts: list[Any]) -> list[Any]:
        if self._purity and not self._purity.can_change_containers:
            return [part for part in parts if type(part) not in (list, dict, set)]
        return parts

    def _record_for(self, part: object) -> _Record:
        if id(part) not in self._records:
            self._records[id(part)] = _record_of(part)
        return self._records[id(part)]

    def _keep_caches(self, part: Any) -> None:
        """Fill a part's caches. Play cannot tell when that is done, if the part never changes."""
        if not (purity := self._purity):
            return
        for name in filter(purity.reads_attribute, shape_of(type(part)).caches):
            with suppress(Exception):  # it need not make sense in every state
                purity.watched(name, getattr(type(part), name).func)(part)
            doubt = f"a {type(part).__name__} could change while it has the cached_property {name}"
            purity.require_no_brief_change(self._within_caches_too(part), doubt)
            with suppress(Exception):
                getattr(part, name)
        values = tuple(vars(part)[name] for name in _filled_caches(part))
        self._in_caches[id(part)] = self._parts.within(values)
        self._cached_parts.keep(values)  # which doubts any that cannot be seen into

    def _within_caches_too(self, value: object) -> list[Any]:
        """Return a value's parts that can change, and those that their caches have come to hold."""
        parts = self._parts.within(value)
        met = set(map(id, parts))
        for part in parts:
            for name in _filled_caches(part):
                held = self._parts.within(vars(part)[name])
                parts += (inner for inner in held if id(inner) not in met)
                met.update(map(id, held))
        return parts

    def check_caches_within(self, states: Sequence[Any]) -> None:
        """Look at states that have just been given, whether or not the search has kept them."""
        if self._in_caches:
            self._check_caches(self._parts.new_within(tuple(states)))

    def _check_caches(self, parts: Iterable[Any]) -> None:
        """A `cached_property` is not compared in a merge, so it has to follow from the rest."""
        for part in parts:
            if not self.doubt and has_stale_cache(part):
                self.doubt = f"a cached_property of {described(part)} is out of date"

    def compare(self, arguments: Sequence[object], is_counted: bool = True) -> None:
        """Compare all that a call can reach from those of its arguments that are kept states."""
        for argument in arguments:
            records = self._in_reach.get(id(argument))
            if records and not self.doubt:
                self._doubt_any_change(records)
                self.count(sum(record.size for record in records) if is_counted else 0)

    def try_equality(self, result: object) -> None:
        """Hash and compare the objects in a method's result, before any other code does."""
        with self.leaving(result) as objects:
            for part in objects:
                with suppress(Exception):  # it need not be a state
                    part.__eq__(part)
                    part.__ne__(part)
                    hash(part)

    @contextmanager
    def leaving(self, given: object, doer: str = "__hash__ or __eq__") -> Iterator[Sequence[Any]]:
        """Doubt the result if the work in this block changes a value that has no record yet.

        `doer` names that work in the message. The user's objects in the value are yielded.
        """
        parts = [] if self.doubt else self._parts.new_within(given)
        objects = [part for part in parts if is_own(type(part))]
        as_given, attributes = Snapshot(parts), list(map(attributes_of, objects))
        yield objects
        changed = as_given.changed()
        for part, before in zip(objects, attributes, strict=True):
            now = attributes_of(part)  # an equal list in place of another is a change too
            changed += (part for name, old in before.items() if now.get(name) is not old)
        for part in changed[:1]:
            self.doubt = f"{doer} changed a part of a state to {described(part)}"

    def count(self, values: int, states: int = 1) -> None:
        """Note that so many values, of so many states, have been compared."""
        if values > SMALL_STATE * states:
            self._compared += values
        if self.is_spent:
            self.doubt = self.doubt or TOO_LARGE

    @property
    def is_spent(self) -> bool:
        return self._compared > MOST_COMPARED

    def compare_all(self) -> bool:
        """Compare every part with its record, and say whether any has changed."""
        has_changed = self._doubt_any_change(list(self._records.values()))
        self._check_caches(self._records[address].part for address in self._in_caches)
        self._check_caches(part for held in self._in_caches.values() for part in held)
        if self._purity and not self.doubt:
            self._doubt_what_came_later(self._purity)
        return has_changed

    def _doubt_what_came_later(self, purity: Purity) -> None:
        """Look at all that the caches have come to hold since the states were recorded."""
        holders = tuple(self._records[address].part for address in self._in_caches)
        parts = purity.changeable_parts().keep_with_caches(holders)
        if holders:
            purity.require_no_brief_change(parts, CACHED_PART.format(type(holders[0]).__name__))

    def _doubt_any_change(self, records: Sequence[_Record]) -> bool:
        now = [_contents_with_caches(record.part, record.filled_caches) for record in records]
        if have_same_parts(now, [record.contents for record in records]):
            return False
        pairs = zip(records, now, strict=True)
        part = next(old.part for old, new in pairs if not have_same_parts([new], [old.contents]))
        if self.doubt in ("", TOO_LARGE):
            self.doubt = f"a part of a state became {described(part)} after the state was given"
        return True


def _record_of(part: object) -> _Record:
    filled = _filled_caches(part)
    return _Record(part, filled, _contents_with_caches(part, filled), size_of(part))


def _store_of(part: Any) -> object:
    """Return what holds a part's contents: an object's dict, an array's base, or the part."""
    owner = owner_of(part)
    return vars(owner) if type(owner).__dictoffset__ else owner


def size_of(part: Any) -> int:
    """Return about how many values a part holds, in the sense of the work of comparing it."""
    return (part.nbytes if is_numpy_data(type(part)) else sys.getsizeof(part)) // POINTER


def _filled_caches(part: object) -> Sequence[str]:
    caches = shape_of(type(part)).caches
    return [name for name in caches if name in vars(part)] if caches else ()


def _contents_with_caches(part: object, caches: Sequence[str]) -> tuple[Any, ...]:
    contents = contents_of(part)
    return (*contents, *map(vars(part).get, caches)) if caches else contents


def described(value: object) -> str:
    """Write a value with all its attributes, which its own `repr` may leave out."""
    return shown(_Inside(value))


class _Inside(NamedTuple):
    value: Any
    depth: int = 3

    def __repr__(self) -> str:
        value, kind = self.value, type(self.value)
        if not self.depth or not shape_of(kind).parts(value):
            return shown(value)
        if kind is tuple:
            return repr(tuple(_Inside(part, self.depth - 1) for part in value))
        attributes = attributes_of(value).items()
        fields = [f"{name}={_Inside(part, self.depth - 1)!r}" for name, part in attributes]
        return f"{kind.__name__}({', '.join(fields)})" if fields else shown(value)
