"""The memory of a user's rules: what its variables and containers hold, and how that has changed.

Values are compared by identity, so no code of the user's runs, and `True` never passes for 1.
"""

from __future__ import annotations

import operator
from array import array
from collections import OrderedDict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from .caches import Cache
from .libraries import UNSET, is_container
from .reach import Reach
from .shapes import attributes_of, is_numpy_data, layout_of
from .variables import Variable, attribute, global_variable

END = (object(),)  # it follows a container's values, so that a change of its length shows
SPOT_CHECKED, SPOT_CHECKED_A_CALL = 100_000, 2  # values
SMALL = 1000  # values in a container
SMALL_MEMO = 100  # entries; so few are compared after every call
BYTES_A_VALUE = 256  # comparing so much of an array takes about as long as one value of a list


class Memo(NamedTuple):
    """A dict that calls have added to, or an empty variable that they have given a value."""

    name: str
    holder: dict[Any, Any]  # the dict, or the variable's namespace
    loaded: Any  # the dict's length at first, or the variable's value: None or UNSET
    key: str | None = None  # the variable's

    @property
    def place(self) -> tuple[int, str | None]:
        return id(self.holder), self.key

    def values(self) -> tuple[object, ...]:
        """Return what has been put in it."""
        if self.key is None:
            return tuple(islice(self.holder.values(), self.loaded, None))
        return (self.holder[self.key],)

    def take_entries(self) -> dict[Any, Any]:
        """Put the memo as it was loaded, and return what has been taken out."""
        if self.key is None:
            added = [self.holder.popitem() for _ in range(len(self.holder) - self.loaded)]
            return dict(reversed(added))
        value = self.holder.pop(self.key, UNSET)
        if self.loaded is None:
            self.holder[self.key] = None
        return {} if value is self.loaded else {self.key: value}


@contextmanager
def emptied(memos: Sequence[Memo]) -> Iterator[list[dict[Any, Any]]]:
    """Put the memos as they were loaded for a while, and give the entries that each had."""
    contents = [memo.take_entries() for memo in memos]
    try:
        yield contents
    finally:
        for memo, entries in zip(memos, contents, strict=True):
            memo.take_entries()
            for key, value in entries.items():
                memo.holder[key] = value


def emptied_caches(caches: Sequence[Cache]) -> AbstractContextManager[object]:
    """Empty these caches for a while. One that has a limit does not get its entries back."""
    for cache in caches:
        if cache.is_limited:
            cache.function.cache_clear()
    return emptied([Memo(cache.name, cache.table, 0) for cache in caches if not cache.is_limited])


class Changes(NamedTuple):
    memos: list[Memo]
    others: list[str]  # by name

    def names(self) -> list[str]:
        return [*(memo.name for memo in self.memos), *self.others]


class _Container(NamedTuple):
    name: str
    held: Any
    views: list[Iterable[object]]
    contents: list[object]  # what they gave at first


def _recorded(name: str, held: Any) -> _Container:
    views = _views(held)
    return _Container(name, held, views, list(chain(*views)))


class _QuickLook:
    """A call of this says whether some variables and containers still hold what they held."""

    def __init__(
        self, variables: Sequence[tuple[Variable, object]], containers: Sequence[_Container]
    ) -> None:
        self._readers = [variable.read for variable, _ in variables]
        self._views = [view for container in containers for view in container.views]
        self._expected = [value for _, value in variables]
        self._expected += (value for container in containers for value in container.contents)
        self.size = len(self._expected)

    def __call__(self) -> bool:
        now = chain(map(operator.call, self._readers), *self._views)
        return _are_identical(now, self._expected)


class SpotCheck:
    """Takes a look at every call at first, and later at as many as will add little time."""

    def __init__(
        self, variables: Sequence[tuple[Variable, object]], containers: Sequence[_Container]
    ) -> None:
        small = [found for found in containers if len(found.contents) <= SMALL]
        large = [found for found in containers if len(found.contents) > SMALL]
        self._looks = [_QuickLook(variables, small), _QuickLook([], large)]
        self._allowed = [SPOT_CHECKED, SPOT_CHECKED]  # for each, so that neither holds the other up

    def finds_change(self) -> bool:
        for number, look in enumerate(self._looks):
            self._allowed[number] += SPOT_CHECKED_A_CALL
            if 0 < look.size <= self._allowed[number]:
                self._allowed[number] -= look.size
                if not look():
                    return True
        return False


class Memory:
    """The variables and containers in reach, with what they hold at this moment."""

    def __init__(self, reach: Reach) -> None:
        self._variables = [(variable, variable.read()) for variable in reach.variables.values()]
        self._containers = [_recorded(name, held) for name, held in reach.containers.values()]
        self._cache_tables, self._no_memos = reach.cache_tables, reach.library_namespaces
        keyed_by_objects = {id(cache.table) for cache in reach.caches if cache.has_object_in_key}
        # These have entries already, which may be base cases or may come from earlier calls.
        self.filled_memos = [
            Memo(name, held, 0)
            for name, held in reach.containers.values()
            if (reach.is_memo(name, held) and held) or id(held) in keyed_by_objects
        ]
        self._tables = [
            _recorded(variable.name, held)
            for variable, table in reach.tables
            for held in table.containers
        ]
        self._assigned = [pair for pair in self._variables if reach.can_assign(pair[0])]
        self.can_change_parts = reach.can_change_containers or bool(reach.stored)
        self.can_thaw, self._reach = reach.thaws, reach
        self._changeable = self._containers if reach.can_change_containers else []
        # Each takes a quick look at all that the code has the means to change.
        self.is_unchanged = self.is_rest_unchanged = _QuickLook(self._assigned, self._changeable)
        self.size = self.is_unchanged.size
        recorded = (len(found.contents) for found in (*self._containers, *self._tables))
        self.whole_size = len(self._variables) + sum(recorded)
        # The rest is looked at too, in case the reading of the code has missed some means.
        visible = () if reach.can_change_containers else visible_containers(reach)
        unassigned = [pair for pair in self._variables if not reach.can_assign(pair[0])]
        unchanged = [found for found in self._containers if id(found.held) in visible]
        self.constants = SpotCheck(unassigned, [*unchanged, *self._tables])

    def has_any(self, parts: Iterable[object]) -> bool:
        """Say whether the code could change one of these parts by way of a name for it."""
        reach = self._reach
        return bool(self.size) and any(reach.has(p) or id(p) in reach.containers for p in parts)

    def set_aside(self, memos: Sequence[Memo]) -> None:
        """Leave these out of `is_rest_unchanged`."""
        places = {memo.place for memo in memos}
        self.is_rest_unchanged = _QuickLook(
            [(v, value) for v, value in self._assigned if (id(v.namespace), v.key) not in places],
            [found for found in self._changeable if (id(found.held), None) not in places],
        )

    def changes(self) -> Changes:
        """Look at everything, and tell the memos that have been filled from other changes."""
        found = Changes([], [])
        for variable, value in self._variables:
            if variable.read() is value:
                continue
            namespace = variable.namespace
            is_filled = (value is None or value is UNSET) and variable.read() is not UNSET
            if namespace is not None and is_filled:
                found.memos.append(Memo(variable.name, namespace, value, variable.key))
            else:
                new_name = "" if variable.key else f".{variable.read()}"
                found.others.append(variable.name + new_name)
        for name, container, views, contents in self._containers:
            if _are_identical(chain(*views), contents):
                continue
            length = len(contents) // 2  # of a dict, whose keys come first and then its values
            if (
                isinstance(container, dict)
                and not (isinstance(container, OrderedDict) or id(container) in self._no_memos)
                and len(container) > length
                and _are_identical(views[0], contents[:length])
                and _are_identical(views[1], contents[length:-1])
            ):
                found.memos.append(Memo(name, container, length))
            else:
                found.others.append(name)
        for name, _, views, contents in self._tables:
            if not _are_identical(chain(*views), contents):
                found.others.append(name)
        return found

    def visible_changes(self) -> list[str]:
        """Name all that has changed, but for caches, into which no code can look."""
        memos, others = self.changes()
        return [*others, *(memo.name for memo in self.visible(memos))]

    def visible(self, memos: Iterable[Memo]) -> list[Memo]:
        """Leave out the memos that are caches."""
        return [memo for memo in memos if id(memo.holder) not in self._cache_tables]

    def could_change(self, reach: Reach, stored: Container[str]) -> bool:
        """Say whether a call has the means to change something that this other code reads."""
        assigned = (variable for variable, _ in self._assigned if variable.key in stored)
        containers = visible_containers(reach)
        return any(reach.loads(variable.key) for variable in assigned) or any(
            id(found.held) in containers for found in self._changeable
        )

    def largest(self) -> str:
        """Name the container that holds the most, with all that is found under its name."""
        sizes: dict[str, int] = {}
        for name, _, _, contents in self._containers:
            sizes[name] = sizes.get(name, 0) + len(contents)
        return max(sizes, key=sizes.__getitem__, default="the memory")


def look_at_small(memos: Sequence[Memo], parts: Sequence[Any]) -> Callable[[], bool]:
    """Return a check that some memos stay as they are now, with the changeable parts in them.

    It leaves out a dict, or all those parts, if that would take long.
    """
    variables = [global_variable(memo.key, memo.holder) for memo in memos if memo.key]
    dicts = [memo.holder for memo in memos if not memo.key and len(memo.holder) <= SMALL_MEMO]
    in_slots, containers = _records_of(parts if len(parts) <= SMALL_MEMO else ())
    if sum(len(found.contents) for found in containers) > SMALL:
        containers = []
    containers += (_recorded("", holder) for holder in dicts)
    return _QuickLook([*in_slots, *((found, found.read()) for found in variables)], containers)


def spot_check_of(parts: Iterable[Any]) -> SpotCheck:
    """Return a check that these containers and objects stay just as they are now."""
    return SpotCheck(*_records_of(parts))


def _records_of(parts: Iterable[Any]) -> tuple[list[tuple[Variable, object]], list[_Container]]:
    in_slots, containers = [], []
    for part in parts:
        members = getattr(part, "__dict__", {})
        containers.append(_recorded("", part if is_container(part) else members))
        for key in () if is_container(part) else attributes_of(part).keys() - members.keys():
            in_slots.append((slot := attribute("", part, key), slot.read()))
    return in_slots, containers


def filled_containers(reach: Reach) -> dict[int, str]:
    """Name, by address, the containers that hold something and that the code could have filled."""
    containers = visible_containers(reach) if reach.can_change_containers else {}
    return {address: name for address, (name, held) in containers.items() if len(held)}


def visible_containers(reach: Reach) -> dict[int, tuple[str, Any]]:
    """Leave out the tables of caches, which no code can get hold of."""
    hidden = reach.cache_tables
    return {address: found for address, found in reach.containers.items() if address not in hidden}


def data_containers(reach: Reach) -> list[tuple[str, Any]]:
    """List the visible containers, but for the dicts in which objects keep their attributes."""
    namespaces = {id(getattr(v.owner, "__dict__", None)) for v in reach.variables.values()}
    visible = visible_containers(reach)
    return [found for address, found in visible.items() if address not in namespaces]


def _are_identical(values: Iterable[object], expected: Iterable[object]) -> bool:
    """Compare as far as the shorter goes."""
    return all(map(operator.is_, values, expected))


def _views(container: Any) -> list[Iterable[object]]:
    """Return what gives a container's parts as they are, whenever it is looped over."""
    if isinstance(container, dict):
        order = [OrderedDict.keys(container)] if isinstance(container, OrderedDict) else []
        return [dict.keys(container), dict.values(container), END, *order]
    is_array = isinstance(container, array) or is_numpy_data(type(container))
    return [_ArrayView(container) if is_array else container, END]


class _ArrayView:
    """An array's items are new objects at each look, so this gives whether its bytes are new."""

    def __init__(self, viewed: Any) -> None:
        self._viewed, self._first, self._layout = (
            viewed,
            type(viewed).tobytes(viewed),
            _layout(viewed),
        )

    def __iter__(self) -> Iterator[object]:
        is_same = (
            type(self._viewed).tobytes(self._viewed) == self._first
            and _layout(self._viewed) == self._layout
        )
        return iter([is_same] * (1 + len(self._first) // BYTES_A_VALUE))


def _layout(viewed: Any) -> object:
    return None if isinstance(viewed, array) else layout_of(viewed)
