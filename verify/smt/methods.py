"""Attributes, and the methods of Python's own types that the interpreter has."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from . import operations as do
from .console import format_method
from .objects import Class, Record, Tagged, record
from .operations import SETS, View, call, each, key, known, native, offered, truth
from .paths import Refusal
from .sequences import is_endless, sequence
from .source import Constant
from .values import Bytes, Routine, StandIn, content, joined, known_integer


def attribute(owner: Any, name: Any, /) -> Any:
    if type(name) is not str or name.startswith("__"):
        raise Refusal("a special attribute")
    if isinstance(owner, StandIn):
        return owner.attribute(name)
    if isinstance(owner, Tagged):
        if name in owner.fields:
            return owner.fields[name]
        if name in owner.owner.members or name in getattr(owner.owner, "constants", ()):
            return owner.owner.member(name, owner)
        if isinstance(owner, Record) and name == "_replace":
            return Routine(_replace_in_record, owner)
    if type(owner) is bytes and name == "ljust":
        return content(owner).attribute(name)
    for kind, methods in METHODS.items():
        if isinstance(owner, kind) and name in methods:
            return Routine(_method, kind, name, owner)
    raise Refusal(f"the attribute `{name}` of `{type(owner).__name__}`")


def _method(kind: type, name: str, owner: Any, /, *arguments: Any, **named: Any) -> Any:
    if name not in READERS:
        do.disturb(owner)
    return offered(f"{kind.__name__}.{name}", METHODS[kind][name], (owner, *arguments), named)


def text_method(name: str, owner: Any, /, *arguments: Any, **named: Any) -> Any:
    """A call such as `str.strip(line)`."""
    if isinstance(owner, str):
        return _method(str, name, owner, *arguments, **named)
    if not isinstance(owner, StandIn) or isinstance(owner, do.Unique | Constant | Bytes):
        do.refuse(f"`str.{name}` of", owner)
    return call(owner.attribute(name), *arguments, **named)


def _methods(names: str, *checks: Callable[[Any], Any]) -> dict[str, Callable[..., Any]]:
    """Python's own methods, whose arguments must each pass the check in their place."""

    def run(name: str, owner: Any, /, *arguments: Any) -> Any:
        if len(arguments) > len(checks):
            raise Refusal("a call with these arguments")
        checked = [check(value) for check, value in zip(checks, arguments, strict=False)]
        return native(getattr(base_type(owner), name), owner, *checked)

    def base_type(owner: Any) -> type:
        return str if isinstance(owner, str) else type(owner)

    return {name: partial(run, name) for name in names.split()}


def as_it_is(value: Any) -> Any:
    return value


def checked_keys(values: Any) -> Iterable[Any]:
    return values if isinstance(values, SETS) else map(key, each(values))


def checked_pairs(values: Any) -> Any:
    def pair(entry: Any) -> Any:
        parts = list(each(entry))
        return [key(parts[0]), *parts[1:]] if parts else parts

    if isinstance(values, Tagged | Class):  # it might have a method `keys`
        do.refuse("a dict made from", values)
    return values if type(values) is dict else map(pair, each(values))


def _index(values: Any, wanted: Any, /) -> int:
    for place, value in enumerate(values):
        if do.same(value, wanted):
            return place
    return do.not_found(wanted)


def _view(part: str, source: dict[Any, Any], /) -> View:
    return View(source, part)


def join(separator: str, values: Any, /) -> Any:
    if is_endless(values):
        values = offered("list", partial(sequence, list), (values,), {})
        if isinstance(values, StandIn):
            return offered("str.join", values.refuse, (separator, values), {})
    pieces = [piece for value in each(values) for piece in (separator, value)]
    return joined(pieces[1:])


def _replace_in_record(old: Record, /, **changes: Any) -> Record:
    if changes.keys() - old.fields.keys():
        raise Refusal("`_replace` of a field that is not there")
    return record(old.owner, (old.fields | changes).values())


class _Ranked:
    """Lets Python's sort ask the interpreter which of two values is less."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: _Ranked) -> bool:
        return truth(do.ordered("<", self.value, other.value))


def sort(values: list[Any], /, *, key: Any = None, reverse: Any = False) -> None:
    def rank(value: Any) -> _Ranked:
        return _Ranked(value if key is None else call(key, value))

    native(values.sort, key=rank, reverse=known_integer(reverse) != 0)


READERS = {"get", "keys", "values", "items", "copy", "count", "index"}
_SEARCHES = {
    "index": _index,
    "count": lambda values, wanted, /: sum(do.same(value, wanted) for value in values),
}
_LISTS = {
    **_SEARCHES,
    **_methods("clear copy reverse"),
    **_methods("append", as_it_is),
    **_methods("pop", known),
    **_methods("insert", known, as_it_is),
    "extend": do.extend,
    "remove": lambda values, wanted, /: do.delete_item(values, _index(values, wanted)),
}
_TEXTS = "lower upper strip lstrip rstrip split splitlines startswith endswith find index count"
_SETS = _methods("copy union intersection difference issubset issuperset isdisjoint", checked_keys)
METHODS: dict[type, dict[str, Callable[..., Any]]] = {
    tuple: _SEARCHES,
    list: {**_LISTS, "sort": sort},
    deque: _LISTS
    | _methods("appendleft", as_it_is)
    | _methods("popleft")
    | _methods("rotate", known),
    dict: {
        **_methods("clear copy"),
        **_methods("get pop setdefault", key, as_it_is),
        **_methods("update", checked_pairs),
        **{part: partial(_view, part) for part in ("keys", "values", "items")},
    },
    frozenset: _SETS,
    set: _SETS | _methods("clear update", checked_keys) | _methods("add discard remove", key),
    bytes: _methods(f"{_TEXTS} decode", known),
    str: {
        **_methods(f"{_TEXTS} capitalize title isdigit isalpha replace", known, known, known),
        **_methods("partition removeprefix removesuffix zfill ljust rjust", known, known),
        **_methods("encode"),
        "join": join,
        "format": format_method,
    },
}
