"""All that a piece of code can reach, as a snapshot to compare, to generalise and to put back.

A snapshot's leaves are the numbers and byte strings. Its shape is everything else, including which
names share an object. A loop is cut by putting back a snapshot with other leaves.
"""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Container, Iterable
from types import FunctionType
from typing import Any, NamedTuple

import z3

from .objects import Class, EnumClass, Instance, Record, Scope, Tagged, record
from .paths import Refusal, current
from .sequences import Bytearray, Bytes
from .source import Constant
from .values import MOST_BITS, Number, StandIn, Unknown, is_bool, number

Route = tuple[object, ...]  # how a leaf is first reached from the root
Shape = tuple[Any, ...]

ANY_INDEX = z3.Int("any index")
LEAVES = (int, bool, bytes, Number, Bytes)
CONSTANTS = (Constant, ast.AST, type)


class Snapshot(NamedTuple):
    shape: Shape  # that of each object, by its serial number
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

    def described(self) -> dict[str, str]:
        """The text of each variable that holds data. An inner scope's name hides an outer one's."""
        texts: dict[str, str] = {}
        for kind, *parts in self.shape:
            if kind is Scope:
                for name, shape in self._entries(dict(parts[0])["variables"]):
                    if name[1] not in ("__name__", ".package") and (text := self._text(shape, ())):
                        texts.setdefault(name[1], text)
        return texts

    def _entries(self, shape: Shape) -> Any:
        return self.shape[shape[1]][1]

    def _text(self, shape: Shape, within: Shape) -> str:
        """Empty for what is not data."""

        def inner(part: Shape) -> str:
            return self._text(part, (*within, shape)) or "..."

        match (
            ("cycle",) if shape in within else self.shape[shape[1]] if shape[0] == "at" else shape
        ):
            case "leaf", at, *_:
                leaf = self.leaves[at]
                return " ".join(str(leaf.term).split()) if type(leaf) is Number else repr(leaf)
            case "atom", _, text:
                return str(text)
            case "tuple", parts, _:
                return f"({', '.join(map(inner, parts))}{',' * (len(parts) == 1)})"
            case kind, entries if kind is dict:
                return "{" + ", ".join(f"{inner(a)}: {inner(b)}" for a, b in entries) + "}"
            case kind, parts, _ if kind in (list, deque, set):
                listed = f"[{', '.join(map(inner, parts))}]"
                return listed if kind is list else f"{kind.__name__}({listed})"
            case type() as kind, attributes if issubclass(kind, Instance | Tagged):
                owner, fields = dict(attributes)["owner"], dict(attributes)["fields"]
                if owner[0] == "at" and self.shape[owner[1]][0] in (Class, EnumClass):
                    named = (f"{name[1]}={inner(part)}" for name, part in self._entries(fields))
                    return f"{dict(self._entries(owner))['name'][1]}({', '.join(named)})"
        return ""


def _written(leaf: Any) -> object:
    if isinstance(leaf, Bytes):
        return _written(number(leaf.length)), _written(number(leaf.at(ANY_INDEX)))
    return leaf.term.sexpr() if isinstance(leaf, Number) else leaf


def _same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) is Bytes and a.length is b.length and a.at is b.at)


def _unknown(like: object, route: Route) -> Any:
    path = current()
    name = next((step for step in reversed(route) if str(step).isidentifier()), "value")
    if not isinstance(like, bytes | Bytes):
        return Number(path.fresh(f"{name}") > 0 if is_bool(like) else path.fresh(f"{name}"))
    length = path.fresh(f"{name}.length")
    path.assume(length >= 0)
    return Bytes(length, path.fresh(f"{name}", 1))


def spelling(member: Any) -> str:
    """A text for a member of a set, which rests on no address or hash."""
    if isinstance(member, Instance | Tagged):
        return member.owner.name + spelling(tuple(member.fields.values()))
    if isinstance(member, tuple | frozenset):
        parts = member if isinstance(member, tuple) else _in_order(member)
        return f"{type(member).__name__}({','.join(map(spelling, parts))})"
    if type(member) is range:
        return f"range{spelling((member.start, member.stop, member.step))}"
    return hex(member) if type(member) is int else repr(member)


def _in_order(members: Iterable[Any]) -> list[Any]:
    spelt = {spelling(member): member for member in members}
    if len(spelt) != len([*members]):
        raise Refusal("a set of objects from two classes of the same name")
    return [spelt[text] for text in sorted(spelt)]


def _is_constant(value: object) -> bool:
    is_ours = type(value) is FunctionType and value.__closure__ is None
    return is_ours or isinstance(value, CONSTANTS)


class Memory:
    """The objects that can be reached at first keep their identity, since others may hold them.

    Those whose ids are in `left_out` are not entered. The caller must see that they do not change.
    """

    def __init__(self, root: object, left_out: Container[int] = ()) -> None:
        self.root, self.left_out = root, left_out
        self.held: list[Any] = []
        self.first, self.held = self._survey(first=True)  # the snapshot of this moment

    def snapshot(self) -> Snapshot:
        return self._survey(first=False)[0]

    def _survey(self, first: bool) -> tuple[Snapshot, list[Any]]:
        objects = list(self.held)
        numbers = {id(value): serial for serial, value in enumerate(objects)}
        contents: dict[int, Shape] = {}
        leaves: dict[Route, Any] = {}

        def describe(value: Any, at: Route | None) -> Shape:
            """There is no route to a key, whose numbers are part of the shape."""
            kind = type(value)
            if kind in LEAVES and at is not None:
                leaves[at] = value
                return "leaf", at, is_bool(value), kind in (bytes, Bytes)
            if value is None or kind in (str, float, range, int, bool, bytes):
                is_short = kind is int and value.bit_length() <= MOST_BITS
                return "atom", value, f"{value:,}" if is_short else spelling(value)
            if kind is tuple or kind is Record:
                owner = describe(value.owner, None) if kind is Record else None
                return "tuple", listed(value, at), owner
            if kind is frozenset:
                return "frozenset", listed(_in_order(value), None)
            if kind is Unknown:
                return "unknown", value.what, value.advice, value.is_assigned
            if id(value) not in numbers and not first and _is_constant(value):
                return "constant", value
            serial = numbers.setdefault(id(value), len(objects))
            if serial == len(objects):
                objects.append(value)
            if serial not in contents:
                contents[serial] = ()
                is_held = first or serial < len(self.held)
                contents[serial] = inside(value, (None, serial) if at is None else at, is_held)
            return "at", serial

        def listed(values: Any, at: Route | None) -> Shape:
            routes = (None if at is None else (*at, index) for index in range(len(values)))
            return tuple(map(describe, values, routes))

        def inside(value: Any, at: Route, is_held: bool) -> Shape:
            kind = type(value)
            if id(value) in self.left_out or _is_constant(value):
                return (None,)
            if kind in (list, deque):
                return kind, listed(value, at), getattr(value, "maxlen", None)
            if kind is set:
                return set, listed(_in_order(value), None), None
            if kind is dict:
                return dict, tuple(
                    (describe(name, None), describe(part, (*at, name if type(name) is str else n)))
                    for n, (name, part) in enumerate(value.items())
                )
            if kind is Bytearray:
                return Bytearray, describe(Bytes(value.length, value.at), at)
            if isinstance(value, StandIn | Tagged):
                attributes = sorted(vars(value).items(), reverse=True)  # `variables` before `outer`
                return kind, tuple((name, describe(part, (*at, name))) for name, part in attributes)
            if not is_held:
                what = "an iterator or a sequence that is made in one turn and kept for the next"
                raise Refusal(what, "keep a list, or make it before the loop")
            return (None,)

        describe(self.root, ())
        for value in self.held:
            describe(value, None)
        shape = tuple(contents[serial] for serial in range(len(objects)))
        return Snapshot(shape, leaves), objects

    def restore(self, snapshot: Snapshot) -> None:
        current().walks.clear()
        objects = self.held + [
            deque(maxlen=parts[1]) if kind is deque else kind.__new__(kind)
            for kind, *parts in snapshot.shape[len(self.held) :]
        ]

        def build(shape: Shape) -> Any:
            match shape:
                case "leaf", at, *_:
                    return snapshot.leaves[at]
                case "tuple", parts, owner:
                    values = tuple(map(build, parts))
                    return record(build(owner), values) if owner else values
                case "frozenset", parts:
                    return frozenset(map(build, parts))
                case "unknown", what, advice, is_assigned:
                    return Unknown(what, advice, is_assigned)
                case "at", serial:
                    return objects[serial]
            return shape[1]

        def is_hashed(shape: Shape) -> bool:
            """An object is filled before the dicts and sets in which it may be a key."""
            if _makes_frozenset(shape[1:]):
                return True
            if shape[0] is dict:
                return any(name[0] != "atom" for name, _ in shape[1])
            return shape[0] is set

        filling = sorted(zip(objects, snapshot.shape, strict=True), key=lambda x: is_hashed(x[1]))
        for value, (kind, *parts) in filling:
            if kind is dict:
                refill(value, [(build(name), build(part)) for name, part in parts[0]])
            elif kind in (list, deque, set):
                refill(value, [build(part) for part in parts[0]])
            elif kind is Bytearray:
                held = build(parts[0])
                value.length, value.at = held.length, held.at
            elif kind is not None:
                refill(vars(value), [(name, build(part)) for name, part in parts[0]])


def _makes_frozenset(shape: object) -> bool:
    """Whether to build this hashes anything but plain values."""
    if type(shape) is not tuple or shape[:1] == ("atom",):
        return False
    if shape[:1] == ("frozenset",):
        return any(member[0] != "atom" for member in shape[1])
    return any(map(_makes_frozenset, shape))


def refill(container: Any, contents: Any) -> None:
    container.clear()
    (container.extend if isinstance(container, list | deque) else container.update)(contents)
