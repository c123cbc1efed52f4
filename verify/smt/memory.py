"""All that a piece of code can reach, as a snapshot to compare, to generalise and to put back.

A snapshot's leaves are the numbers and byte strings. Its shape is everything else, including which
names share an object. A loop is cut by putting back a snapshot with other leaves.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import z3

from .paths import Refusal, current
from .values import Bytearray, Bytes, Instance, Number, Opaque, Stream, is_bool, is_plain, number

Route = tuple[object, ...]  # how a leaf is first reached from the root
Shape = tuple[Any, ...]

ANY_INDEX = z3.Int("any index")


class Snapshot(NamedTuple):
    shape: Shape
    leaves: dict[Route, Any]

    def key(self) -> object:
        """Equal for two snapshots only if they are written alike."""
        return self.shape, tuple(map(_written, self.leaves.values()))

    def differences(self, other: Snapshot) -> set[Route]:
        """The leaves that may have changed."""
        if self.shape != other.shape:
            raise Refusal("a change to the form of the data, and not just to its numbers")
        return {at for at, leaf in self.leaves.items() if not _same(leaf, other.leaves[at])}

    def forgetting(self, routes: set[Route]) -> Snapshot:
        """With new unknowns for these leaves."""
        new = {at: _unknown(leaf, at) for at, leaf in self.leaves.items() if at in routes}
        return Snapshot(self.shape, self.leaves | new)


def _written(leaf: Any) -> object:
    if isinstance(leaf, Bytes):
        return _written(number(leaf.length)), _written(number(leaf.at(ANY_INDEX)))
    return leaf.term.sexpr() if isinstance(leaf, Number) else leaf


def _same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) is Bytes and a.length is b.length and a.at is b.at)


def _unknown(like: object, route: Route) -> Any:
    path = current()
    name = next((each for each in reversed(route) if str(each).isidentifier()), "value")
    if not isinstance(like, bytes | Bytes):
        return Number(path.fresh(f"{name}") > 0 if is_bool(like) else path.fresh(f"{name}"))
    length = path.fresh(f"{name}.length")
    path.assume(length >= 0)
    return Bytes(length, path.fresh(f"{name}", 1))


class Memory:
    """The objects that can be reached at first keep their identity, since others may hold them."""

    def __init__(self, root: object, shared: Mapping[int, object]) -> None:
        self.root, self.shared = root, shared
        self.held: list[Any] = []
        self.held = self._survey(first=True)[1]

    def snapshot(self) -> Snapshot:
        return self._survey(first=False)[0]

    def _survey(self, first: bool) -> tuple[Snapshot, list[Any]]:
        objects = list(self.held)
        numbers = {id(each): serial for serial, each in enumerate(objects)}
        contents: dict[int, Shape] = {}
        leaves: dict[Route, Any] = {}

        def describe(value: Any, at: Route) -> Shape:
            if type(value) in (int, bool, bytes, Number, Bytes):
                leaves[at] = value
                return "leaf", at, is_bool(value), isinstance(value, bytes | Bytes)
            if value is None or type(value) in (str, range):
                return "atom", value
            if isinstance(value, tuple):
                return "tuple", type(value), listed(value, at)
            if id(value) in self.shared:
                return "shared", id(value)
            serial = numbers.setdefault(id(value), len(objects))
            if serial == len(objects):
                objects.append(value)
            if serial not in contents:
                contents[serial] = ()
                contents[serial] = inside(value, at, first or serial < len(self.held))
            return "object", serial

        def listed(values: Any, at: Route) -> Shape:
            return tuple(describe(each, (*at, index)) for index, each in enumerate(values))

        def inside(value: Any, at: Route, old: bool) -> Shape:
            if type(value) is list:
                return list, listed(value, at)
            if type(value) is dict and all(map(is_plain, value)):
                keys = tuple((key, repr(key)) for key in value)  # 1 and True are equal keys
                return dict, keys, tuple(describe(value[key], (*at, key)) for key in value)
            if type(value) is Bytearray:
                return Bytearray, describe(Bytes(value.length, value.at), at)
            if type(value) is Instance:
                return Instance, value.owner, describe(value.fields, at)
            if old and isinstance(value, Opaque) and not (isinstance(value, Stream) and value.once):
                return Opaque, listed(value.parts(), at)
            raise Refusal("an iterator, set or function that is kept from one turn to the next")

        describe(self.root, ())
        for serial, each in enumerate(self.held):
            describe(each, (None, serial))
        return Snapshot(tuple(contents[each] for each in range(len(objects))), leaves), objects

    def restore(self, snapshot: Snapshot) -> None:
        new = snapshot.shape[len(self.held) :]
        objects = self.held + [kind.__new__(kind) for kind, *_ in new]

        def build(shape: Shape) -> Any:
            match shape:
                case "leaf", at, *_:
                    return snapshot.leaves[at]
                case "tuple", kind, parts:
                    return tuple.__new__(kind, map(build, parts))
                case "shared", identity:
                    return self.shared[identity]
                case "object", serial:
                    return objects[serial]
            return shape[1]

        for each, (kind, *parts) in zip(objects, snapshot.shape, strict=True):
            if kind is list:
                each[:] = map(build, parts[0])
            elif kind is dict:
                each.clear()
                each.update((key, build(part)) for (key, _), part in zip(*parts, strict=True))
            elif kind is Bytearray:
                held = build(parts[0])
                each.length, each.at = held.length, held.at
            elif kind is Instance:
                each.owner, each.fields = parts[0], build(parts[1])
