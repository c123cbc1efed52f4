"""Decide when two outputs of a machine are the same.

They are the same when they have the same *label*, which is a text. Python's `==` will not do: it
takes 1, 1.0 and True for one value, though they print differently, and it tells apart the members
of two files' enums, though they print alike.
"""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import MISSING
from enum import Enum
from functools import lru_cache, partial
from types import MemberDescriptorType
from typing import Any

from ....errors import clipped
from ....models.kinds import Machine, overrides
from ...rules.libraries import is_machinery, is_own, words
from ...rules.shapes import ATOMS, OPAQUE, shape_of
from ...rules.special import (
    KEPT_BY_ENUMS,
    KEPT_BY_PYTHON,
    is_code,
    is_pythons,
    is_special,
    makes_new_object,
)

DEEPEST = 12  # layers of an anatomy; a deeper value may hold itself
OF_NAMED_TUPLES = ("_asdict", "_field_defaults", "_fields", "_make", "_replace")
# These say where a class is, or follow from what is compared.
NOT_COMPARED = KEPT_BY_PYTHON | KEPT_BY_ENUMS | words("_inverted_ _member_map_ _value2member_map_")
NOT_COMPARED |= words("__firstlineno__ __module__ __objclass__ __slotnames__")

Labeller = Callable[[Any], str]  # from an output to its label


def labeller_for(rules: Machine[Any]) -> Labeller:
    """The default `answer` only prints an output. The rules' own may also tell 1 from "1"."""
    return _OwnLabels() if overrides(rules, "answer") else as_printed


def for_twin(labeller: Labeller) -> Labeller:
    """Return a labeller for a second machine, which shares the labels that this one has given."""
    if isinstance(labeller, _OwnLabels):
        labeller = copy(labeller)
        labeller.classes = {}
    return labeller


def as_printed(value: object) -> str:
    """A subclass of `str`, which `format` may give, could have an `==` of its own."""
    return str.__str__(format(value))


class _OwnLabels:
    """Labels outputs for the rules' own `answer`, which could see all that is inside them.

    Stored certificates leave out the names of a named tuple and of fields. So a label does too,
    unless an earlier output has the same label and other names.
    """

    def __init__(self) -> None:
        self.doubt = ""  # about two outputs that have one label, but differ inside
        self._first_with: dict[str, str] = {}
        self._insides: dict[str, object] = {}
        self.classes: dict[object, type] = {}  # by the signature

    def __call__(self, value: Any) -> str:
        inside = _anatomy(value, self._signature_of)  # first, as `repr` might change it
        if type(value) in (int, str, bool):
            label = repr(value)
        else:
            short, full = spelled(value), spelled(value, with_names=True)
            is_first = self._first_with.setdefault(short, full) == full
            label = short if is_first else f"{short} as {full}"
        if self._insides.setdefault(label, inside) != inside and not self.doubt:
            self.doubt = f"two outputs are written {clipped(label, 100)}, but may differ inside"
        return label

    def _signature_of(self, kind: type) -> object:
        """A class may stand for one of the other machine, but not for another of its own."""
        is_first = self.classes.setdefault(_signature(kind), kind) is kind
        return _signature(kind) if is_first else kind


def spelled(value: Any, with_names: bool = False) -> str:
    """Return a text like `repr`'s, but with sets in order, so that it is the same in every run.

    Stored certificates hold these texts, so they must not change.
    """
    if type(value) in (int, str, bool):
        return repr(value)
    inner = partial(spelled, with_names=with_names)
    is_record = dataclasses.is_dataclass(value) and not isinstance(value, type)
    fields = [field.name for field in dataclasses.fields(value)] if is_record else []
    if with_names and is_record and "__dataclass_fields__" not in vars(type(value)):
        return repr(value)  # a subclass may hold more than the fields
    if with_names and (names := fields or getattr(value, "_fields", [])):
        parts = (f"{name}={inner(getattr(value, name))}" for name in names)
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, (set, frozenset)):
        return f"{{{', '.join(sorted(map(inner, value)))}}}" if value else "set()"
    if isinstance(value, list):
        return f"[{', '.join(map(inner, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(inner, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{inner(key)}: {inner(item)}' for key, item in value.items())}}}"
    if type(value).__module__ == "numpy":  # a fast solver's table may be an array
        return inner(value.tolist())
    if is_record:
        return f"{type(value).__name__}({', '.join(inner(getattr(value, n)) for n in fields)})"
    return repr(value)


def _anatomy(value: Any, signature: Callable[[type], object], depth: int = DEEPEST) -> object:
    """Return a value's type and parts. Those that are not understood equal only themselves."""
    kind: Any = type(value)
    shape = shape_of(kind)
    if kind in ATOMS:
        return kind, value
    if isinstance(value, Enum) and depth > 0:
        return signature(kind), _anatomy(_state_of(value), signature, depth - 1)
    if shape is OPAQUE or shape.caches or depth <= 0:
        return id(value), value
    parts = (_anatomy(part, signature, depth - 1) for part in shape.parts(value))
    return signature(kind), frozenset(Counter(parts).items()) if kind is frozenset else tuple(parts)


@lru_cache(maxsize=1024)
def _signature(kind: Any) -> object:
    """Two files' classes may stand for each other if they only declare fields or enum members.

    All that they declare must then be alike. Any other class stands only for itself.
    """
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    constants = getattr(kind, "__members__", {})
    declared = {*OF_NAMED_TUPLES, *getattr(kind, "_fields", ()), *(field.name for field in fields)}
    contents: list[object] = [(name, _state_of(constant)) for name, constant in constants.items()]
    for field in fields:
        defaults = [
            None if given is MISSING else given for given in (field.default, field.default_factory)
        ]
        contents.append((field.name, field.init, field.repr, field.compare, field.hash, *defaults))
    for base in filter(is_own, kind.__mro__):
        for name, member in vars(base).items():
            if name in constants or name in NOT_COMPARED:
                continue
            if not (is_special(name) or name in declared):
                return kind
            if is_machinery(member) or type(member) is MemberDescriptorType:  # a field's place
                contents.append(name)
            elif not is_code(member):
                contents.append((name, member))
            elif is_pythons(member) or makes_new_object(kind, member):  # such as `Enum.__str__`
                contents.append((name, getattr(member, "__qualname__", "")))
            else:
                return kind
    bases = tuple(base.__name__ if is_own(base) else base for base in kind.__mro__)
    options = repr(getattr(kind, "__dataclass_params__", None))
    return bases, options, _anatomy(contents, signature=lambda exact: exact)


def _state_of(constant: Enum) -> dict[str, object]:
    """Return what an enum's member holds, but for its class and a flag's cache."""
    return {name: part for name, part in vars(constant).items() if name not in NOT_COMPARED}
