"""Write a state as a text that is the same in every run, which its `repr` need not be.

Certificates number their states in the order of these texts, so they must never change.
"""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Number

PLAIN = {int, str, bool, bytes, float, type(None)}


def spelled(value: object, depth: int = 3, with_texts: bool = True) -> str:
    """Return the value's text, with sets sorted and no addresses, or "" if it is too large.

    Objects may refer to each other in a cycle, so only `depth` levels of them are entered.
    Without `with_texts`, all of a subclass of `str` are spelled alike, as in older certificates.
    """
    try:
        return _spelled(value, depth, with_texts)
    except (RecursionError, ValueError):
        return ""


def _spelled(value: object, depth: int, with_texts: bool) -> str:
    if isinstance(value, tuple | list):
        if PLAIN.issuperset(map(type, value)):
            return repr(tuple(value))
        return f"({', '.join(_spelled(item, depth, with_texts) for item in value)})"
    if type(value) in PLAIN or isinstance(value, Number | range):
        return repr(value)
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, Set | Mapping):
        members = value.items() if isinstance(value, Mapping) else value
        return f"{{{', '.join(sorted(_spelled(member, depth, with_texts) for member in members))}}}"
    if is_dataclass(value) and type(value).__eq__ is not object.__eq__:
        parts = [getattr(value, field.name) for field in fields(value) if field.compare]
        return type(value).__name__ + _spelled(parts, depth, with_texts)
    inside = _spelled(object.__getstate__(value), depth - 1, with_texts) if depth else ""
    if with_texts and isinstance(value, str):
        inside += str.__repr__(value)
    return f"{getattr(value, '__qualname__', type(value).__name__)}{inside}"
