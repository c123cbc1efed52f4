"""Put states in an order that is the same in every run, which that of their `repr` need not be.

Certificates number their states in this order, so it must never change.
"""

from __future__ import annotations

from collections.abc import Mapping, Set
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cmp_to_key
from numbers import Number
from typing import Any

from .shapes import ATOMS, shape_of
from .structure import are_same

PLAIN = {int, str, bool, bytes, float, type(None)}
DEPTH_OF_TIES = 6  # levels of objects, lists and the like that are entered to break a tie


def rank(state: object) -> tuple[str, Any]:
    """Return the key to sort by. Older certificates go by its first part alone."""
    return spelled(state), _by_insides(state)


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


@cmp_to_key
def _by_insides(first: object, second: object) -> int:
    """Compare two values that are spelled alike, as any two deques are."""
    with suppress(RecursionError, ValueError):
        if not are_same([first], [second]):
            left, right = _insides(first, DEPTH_OF_TIES), _insides(second, DEPTH_OF_TIES)
            return (left > right) - (left < right)
    return 0


def _insides(value: object, depth: int) -> str:
    kind = type(value)
    if kind in ATOMS:
        return repr(value)
    depth -= kind not in (tuple, frozenset)
    parts = [_insides(part, depth) for part in shape_of(kind).parts(value)] if depth > 0 else []
    if isinstance(value, Enum):
        return f"{kind.__qualname__}.{value.name}"
    return f"{kind.__qualname__}({', '.join(sorted(parts) if kind is frozenset else parts)})"
