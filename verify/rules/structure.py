"""Look inside states: compare them by type and structure, and see whether they have changed.

Python's `==` says what a class wants it to say. It takes 1 for True, one NamedTuple for another,
and leaves out any field that `__eq__` forgets. Here two values are *the same* only if they are one
object, or have one type that is understood and the same parts. Any others are possibly different.
Not seen is the order in which a set gives its members.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import chain, compress, repeat
from operator import is_, is_not
from typing import Any

from .shapes import (
    ATOMS,
    MISSING,
    OPAQUE,
    PLAIN,
    TWIN_PARTS,
    Shape,
    shape_of,
)

Pinning = Callable[[list[Any], list[Any]], bool]

OUTLINED = 160  # about so many parts of a value make its outline
REMEMBERED = 1000  # shared parts, with what can change inside each
SHALLOW = 3  # layers, which are compared without a look for cycles
_TUPLES = frozenset({tuple})


# ---- Comparing


def are_plain(values: Sequence[Any]) -> bool:
    """Say whether all are of `PLAIN` types, or all are tuples of those. For them `==` is exact."""
    if _TUPLES.issuperset(map(type, values)):
        return PLAIN.issuperset(map(type, gc.get_referents(*values)))  # the quickest flattening
    return PLAIN.issuperset(map(type, values))


def are_same(firsts: Sequence[Any], seconds: Sequence[Any], allows_copies: bool = True) -> bool:
    """Say whether each of the first values is the same as the second value at its place.

    Unless it `allows_copies`, a part that can change is the same only as itself.
    All the pairs are taken apart together, a layer at a time, so that the loops run in C.
    """
    layers = [(firsts, seconds, 0)]
    entered: dict[tuple[int, int], object] = {}  # pairs of objects, which may refer to themselves
    while layers:
        firsts, seconds, depth = layers.pop()
        are_two = list(map(is_not, firsts, seconds))
        firsts, seconds = list(compress(firsts, are_two)), list(compress(seconds, are_two))
        kinds = list(map(type, firsts))
        if kinds != list(map(type, seconds)):
            return False
        for kind in (distinct := set(kinds)):
            left, right = firsts, seconds
            if len(distinct) > 1:
                chosen = list(map(is_, kinds, repeat(kind)))
                left, right = list(compress(firsts, chosen)), list(compress(seconds, chosen))
            if kind in ATOMS:
                if left != right:
                    return False
                continue
            if not allows_copies and (shape_of(kind).can_change or shape_of(kind).caches):
                return False
            if depth > SHALLOW:
                left, right = _not_yet_entered(left, right, entered)
            if (layer := _paired_parts(kind, left, right)) is None:
                return False
            layers.append((*layer, depth + 1))
    return True


def _not_yet_entered(
    left: list[Any], right: list[Any], entered: dict[tuple[int, int], object]
) -> tuple[list[Any], list[Any]]:
    pairs = {
        (id(first), id(second)): (first, second) for first, second in zip(left, right, strict=True)
    }
    new = [pair for addresses, pair in pairs.items() if addresses not in entered]
    entered |= pairs
    return [pair[0] for pair in new], [pair[1] for pair in new]


def _paired_parts(
    kind: type, left: list[Any], right: list[Any]
) -> tuple[list[Any], list[Any]] | None:
    """Return the parts of these values of one type, side by side, or None if they do not match."""
    shape = shape_of(kind)
    if shape.by_identity and left:
        return None
    if kind is frozenset:
        return _paired_members(left, right)
    if shape.only_attributes and _names_in(left) == _names_in(right):  # the usual, and quicker
        left = [value.__dict__.values() for value in left]
        right = [value.__dict__.values() for value in right]
    elif shape.parts is not tuple:
        left, right = list(map(shape.parts, left)), list(map(shape.parts, right))
    if list(map(len, left)) != list(map(len, right)):
        return None
    return list(chain.from_iterable(left)), list(chain.from_iterable(right))


def _names_in(values: list[Any]) -> list[tuple[str, ...]]:
    return list(map(tuple, map(vars, values)))


def _paired_members(left: list[Any], right: list[Any]) -> tuple[list[Any], list[Any]] | None:
    if left != right:
        return None
    members = list(chain.from_iterable(left))
    if are_plain([*members, *chain.from_iterable(right)]):
        return [], []
    partners: list[Any] = []
    for first, second in zip(left, right, strict=True):
        partners += map(dict(zip(second, second, strict=True)).get, first, repeat(MISSING))
    return members, partners


def are_twins(
    first: Any,
    second: Any,
    is_pinned: Pinning = lambda parts, shared: False,
    can_thaw: bool = False,
) -> bool:
    """Say whether two values are the same in structure, and in which of their parts are one object.

    Unlike `are_same`, it also enters functions, and objects that equal only themselves. Parts that
    both have are not entered, so `is_pinned` is given those, after the parts that can change and
    that only one has. It says whether any of the latter can also be reached in another way.
    With `can_thaw`, a frozen dataclass counts as a part that can change.
    """
    distinct: list[object] = []
    shared: list[object] = []
    partners: dict[tuple[int, int], object] = {}  # by a side and an address
    entered: set[tuple[int, int]] = set()  # `waiting` keeps these addresses in use
    waiting = [(first, second)]
    for left, right in waiting:
        kind, shape = type(left), shape_of(type(left))
        if kind is not type(right) or (kind in ATOMS and left != right):
            return False
        if kind in ATOMS:
            continue
        is_new = (id(left), id(right)) not in entered
        entered.add((id(left), id(right)))
        can_change = shape.can_change or (shape.is_frozen and can_thaw)
        if can_change or shape.by_identity:
            if partners.setdefault((0, id(left)), right) is not right:
                return False
            if partners.setdefault((1, id(right)), left) is not left:
                return False
        shared += [left] if left is right else []
        if left is right or not is_new:
            continue
        distinct += [left, right] if can_change else []
        if kind in (set, frozenset) or (shape is OPAQUE and kind not in TWIN_PARTS):
            if not are_same([left], [right]):
                return False
            if kind in (set, frozenset):
                waiting += zip(*_paired_members([left], [right]) or (), strict=True)
            continue
        parts = list(map(TWIN_PARTS.get(kind, shape.parts), (left, right)))
        if len(parts[0]) != len(parts[1]):
            return False
        waiting += zip(*parts, strict=True)
        for name in shape.caches:  # which may have been assigned
            if name in vars(left) or name in vars(right):
                waiting.append((getattr(left, name), getattr(right, name)))
    return not (distinct and is_pinned(distinct, shared))


def has_stale_cache(value: object) -> bool:
    """Say whether a `cached_property` holds what it would not compute, as after `copy.copy`."""
    kind: Any = type(value)
    return any(
        are_unlike(vars(value)[name], getattr(kind, name).func(value))
        for name in shape_of(kind).caches
        if name in vars(value)
    )


def are_unlike(first: object, second: object) -> bool:
    """Say whether two results differ. Objects that equal only themselves need only be twins."""
    return not (are_same([first], [second]) or are_twins(first, second))


# ---- Changes


class Snapshot:
    """Some objects that can change, each with its parts as they were when it was added."""

    def __init__(self, objects: Iterable[Any] = ()) -> None:
        self._objects = list(objects)
        self._contents = list(map(contents_of, self._objects))

    def add(self, objects: Sequence[Any]) -> None:
        self._objects += objects
        self._contents += map(contents_of, objects)

    def changed(self) -> list[Any]:
        """Return the objects that are not as they were."""
        now = list(map(contents_of, self._objects))
        if have_same_parts(now, self._contents):
            return []
        versions = zip(self._objects, now, self._contents, strict=True)
        return [value for value, new, old in versions if not have_same_parts([new], [old])]


def have_same_parts(firsts: Sequence[Sequence[Any]], seconds: Sequence[Sequence[Any]]) -> bool:
    """Compare two lists of records. To put an equal list in another's place is a change too."""
    if list(map(len, firsts)) != list(map(len, seconds)):
        return False
    are_identical = all(map(is_, chain.from_iterable(firsts), chain.from_iterable(seconds)))
    return are_identical or are_same(firsts, seconds, allows_copies=False)


def contents_of(value: object) -> tuple[Any, ...]:
    """Return all that may change in an object: its class, and its parts."""
    return type(value), *shape_of(type(value)).parts(value)


class ChangeableParts:
    """Finds the objects inside states that can change. What states share is entered only once."""

    def __init__(
        self, on_new: Callable[[object], None] = lambda part: None, can_thaw: bool = False
    ) -> None:
        """`on_new` is told of each kept part that cannot be seen into, or is the first of its type.

        With `can_thaw`, a frozen dataclass counts as an object that can change.
        """
        self._on_new, self._can_thaw = on_new, can_thaw
        self._types: set[type] = set()
        self._kept: dict[int, object] = {}  # by address, as below: the parts of the kept states
        self._inside: dict[int, dict[int, object]] = {}  # what can change in each shared part

    def keep(self, state: object) -> tuple[list[Any], list[Any]]:
        """Remember a state's parts. Return the new ones that can change, and the shared ones."""
        parts, shared = _parts_within(state, self._kept)
        found = []
        for part in parts.values():
            shape = shape_of(type(part))
            if self._can_change(shape):
                found.append(part)
            if shape is OPAQUE or type(part) not in self._types:
                self._types.add(type(part))
                self._on_new(part)
        if not found:
            parts.pop(id(state), None)  # most states are part of no other, so save the room
        self._kept |= parts
        return found, shared

    def keep_with_caches(self, value: object) -> list[Any]:
        """Return its new parts that can change, also those that a `cached_property` holds."""
        found = self.keep(value)[0]
        for part in found:
            if caches := shape_of(type(part)).caches:
                found += self.keep(tuple(map(vars(part).get, caches)))[0]
        return found

    def new_within(self, state: object) -> list[Any]:
        """Return a state's parts that no kept state has. Numbers and texts are left out."""
        return list(_parts_within(state, self._kept)[0].values())

    def within(self, state: object) -> list[Any]:
        """Return all of a state's parts that can change."""
        parts, shared = _parts_within(state, self._kept)
        return [*self._changeable(parts).values(), *self.inside(shared)]

    def inside(self, shared: Iterable[object]) -> list[Any]:
        """Return all that can change in these parts of kept states."""
        found: dict[int, object] = {}
        for part in shared:
            found |= self._within_shared(part)
        return list(found.values())

    def _within_shared(self, part: object) -> dict[int, object]:
        if id(part) not in self._inside:
            if len(self._inside) >= REMEMBERED:
                self._inside.clear()
            parts, done = _parts_within(part, self._inside)
            found = self._changeable(parts)
            for inner in done:
                found |= self._inside[id(inner)]
            self._inside[id(part)] = found
        return self._inside[id(part)]

    def _changeable(self, parts: dict[int, object]) -> dict[int, object]:
        return {at: part for at, part in parts.items() if self._can_change(shape_of(type(part)))}

    def _can_change(self, shape: Shape) -> bool:
        return shape.can_change or bool(shape.caches) or (shape.is_frozen and self._can_thaw)


def _parts_within(value: object, known: Container[int]) -> tuple[dict[int, object], list[Any]]:
    """Return all that a value holds but atoms, by address, and the known parts, not entered."""
    found: dict[int, object] = {}
    waiting, met = [value], []
    for part in waiting:
        if type(part) in ATOMS or id(part) in found:
            continue
        if id(part) in known:
            met.append(part)
        else:
            found[id(part)] = part
            inside = shape_of(type(part)).parts(part)
            if not ATOMS.issuperset(map(type, inside)):
                waiting += inside
    return found, met


def outline(value: object) -> tuple[object, ...]:
    """Return the types and atoms of a value's first parts. Values whose outlines differ, differ."""
    found: list[object] = []
    waiting = [value]
    for part in waiting:
        kind = type(part)
        if kind in ATOMS:
            found += kind, part
        elif (shape := shape_of(kind)).by_identity:
            found.append(id(part))
        else:
            found.append(kind)
            if len(waiting) < OUTLINED:
                waiting += shape.parts(part)[: OUTLINED // 4]
    return tuple(found)
