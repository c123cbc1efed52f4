"""Put states in an order that is the same in every run, which that of their `repr` need not be.

Certificates number their states in this order, so it must never change.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cmp_to_key
from numbers import Number
from types import FunctionType
from typing import Any

from .loading import may_order_a_set
from .modules import file_of
from .shapes import ATOMS, OPAQUE, shape_of
from .user_code import mistake, shown

PLAIN = {int, str, bool, bytes, float, type(None)}


def rank(state: object) -> tuple[str, Any]:
    """Return the key to sort by: the state's text, and then its insides where two texts tie.

    A game's older certificates go by the text alone.
    """
    return spelled(state), cmp_to_key(_compare_insides)(state)


def strict_rank(rules: object) -> Callable[[object], tuple[str, Any]]:
    """Return `rank`, but refuse a tie between unequal states if a set's order could decide it."""

    def compare(first: object, second: object) -> int:
        if not (order := _compare_insides(first, second)) and first != second:
            cause = f"found the states {shown(first)} and {shown(second)}, which have no order"
            advice = "let them differ in a number or a text, or use no set"
            raise mistake(type(rules), f"{cause}, expected the same in every run; {advice}")
        return order

    module, by_insides = file_of(rules), cmp_to_key(compare)
    if module and may_order_a_set(module):
        return lambda state: (spelled(state), by_insides(state))
    return rank


def spelled(value: object, depth: int = 3) -> str:
    """Return the value's text, with sets sorted and no addresses, or "" if it is too large.

    Objects may refer to each other in a cycle, so only `depth` levels of them are entered.
    """
    try:
        return _spelled(value, depth)
    except (RecursionError, ValueError):
        return ""


def _spelled(value: object, depth: int) -> str:
    if isinstance(value, tuple | list):
        if PLAIN.issuperset(map(type, value)):
            return repr(tuple(value))
        return f"({', '.join(_spelled(item, depth) for item in value)})"
    if type(value) in PLAIN or isinstance(value, Number | range):
        return repr(value)
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, Set | Mapping):
        members = value.items() if isinstance(value, Mapping) else value
        return f"{{{', '.join(sorted(_spelled(member, depth) for member in members))}}}"
    if is_dataclass(value) and type(value).__eq__ is not object.__eq__:
        parts = [getattr(value, field.name) for field in fields(value) if field.compare]
        return type(value).__name__ + _spelled(parts, depth)
    inside = _spelled(object.__getstate__(value), depth - 1) if depth else ""
    return f"{getattr(value, '__qualname__', type(value).__name__)}{inside}"


def _compare_insides(first: object, second: object) -> int:
    """Order two values that are spelled alike, as any two deques are, by their first difference."""
    with suppress(RecursionError):  # as through sets that lead back to each other
        return _compare(first, second)
    return 0


def _compare(first: object, second: object) -> int:
    waiting, entered = [(first, second)], dict[tuple[int, int], object]()
    for pair in waiting:
        left, right = pair
        if left is right or entered.setdefault((id(left), id(right)), pair) is not pair:
            continue
        (head, parts), (other_head, other_parts) = _taken_apart(left), _taken_apart(right)
        if head != other_head:
            return -1 if head < other_head else 1
        waiting += zip(parts, other_parts, strict=True)
    return 0


def _taken_apart(value: Any) -> tuple[tuple[str, str, int], Sequence[object]]:
    """Return what tells a value from others but for its parts, and those parts in order."""
    kind = type(value)
    parts = () if kind in ATOMS else shape_of(kind).parts(value)
    if isinstance(value, dict):  # which may have been filled in a set's order
        parts = tuple(sorted(dict.items(value), key=cmp_to_key(_compare)))
    elif kind is frozenset:
        parts = tuple(sorted(parts, key=cmp_to_key(_compare)))
    elif kind is FunctionType:  # its variables may be memos, and are left out
        parts = tuple(value.__code__.co_positions())
    if kind in ATOMS:
        text = hex(value) if kind is int else repr(value)
    else:
        text = spelled(value, depth=0) if shape_of(kind) is OPAQUE else ""
    return (kind.__qualname__, text, len(parts)), parts
