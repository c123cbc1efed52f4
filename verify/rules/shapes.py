"""Take values apart by their types, without calling any method that a user has written."""

from __future__ import annotations

import gc
import inspect
import struct
from array import array
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from operator import attrgetter
from random import Random
from types import (
    CellType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

Parts = Callable[[Any], tuple[Any, ...]]

PLAIN = frozenset({int, str, bytes, type(None)})  # equal values of any of these are the same
ATOMS = PLAIN | {bool, date, timedelta}  # equal values of one of these are the same

POINTER = struct.calcsize("P")
MANAGED_DICT, HEAP_TYPE = 1 << 4, 1 << 9  # two of CPython's flags on a class
_OF_NAMESPACES = vars(SimpleNamespace)["__dict__"]
MISSING = object()  # in place of the value of an empty slot


def _entries(kind: Any, mapping: Any) -> tuple[Any, ...]:
    return *kind.keys(mapping), *kind.values(mapping)


# The parts of the built-in types that are understood, and so of their subclasses.
FIXED_BASES: dict[type, Parts] = {
    object: lambda value: (),
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: (frozenset(frozenset.__iter__(value)),),
    int: lambda value: (int.__add__(value, 0),),
    str: lambda value: (str.encode(value, errors="surrogatepass"),),
    bytes: lambda value: (bytes.hex(value),),
    float: lambda value: (struct.pack("d", value),),  # which shows the sign of 0 and of NaN
    complex: lambda value: attrgetter("real", "imag")(complex.__complex__(value)),
    Decimal: lambda value: (Decimal.__str__(value),),
    range: lambda value: (value.start, value.stop, value.step),
}
CHANGEABLE_BASES: dict[type, Parts] = {
    list: lambda value: tuple(list.__iter__(value)),
    set: lambda value: (frozenset(set.__iter__(value)),),
    dict: partial(_entries, dict),
    OrderedDict: lambda value: (*_entries(dict, value), *OrderedDict.keys(value)),
    MappingProxyType: lambda proxy: tuple(gc.get_referents(proxy)),
    defaultdict: lambda value: (value.default_factory, *_entries(dict, value)),
    deque: lambda value: (value.maxlen, *deque.__iter__(value)),
    bytearray: lambda value: (bytearray.hex(value),),
    array: lambda value: (value.typecode, array.tobytes(value)),
    SimpleNamespace: lambda value: (),
}
# These are the same only as themselves, but two of them can be twins.
TWIN_PARTS: dict[type, Parts] = {
    FunctionType: lambda f: (f.__code__, f.__closure__, f.__defaults__, f.__kwdefaults__, vars(f)),
    MethodType: lambda method: (method.__func__, method.__self__),
    CellType: lambda cell: tuple(gc.get_referents(cell)),
    partial: lambda call: (call.func, call.args, call.keywords, vars(call)),
    Random: Random.getstate,
    type(lru_cache(len)): lambda cache: (cache.__wrapped__,),
}


class Shape(NamedTuple):
    """What is understood of one type."""

    parts: Parts
    can_change: bool = False
    is_frozen: bool = False  # as a dataclass, whose attributes can be set only by a detour
    only_attributes: bool = False  # its parts are all that its `__dict__` holds
    by_identity: bool = False  # a value is the same only as itself
    caches: frozenset[str] = frozenset()  # its `cached_property` names, which are not parts


OPAQUE = Shape(lambda value: (), by_identity=True)


def _find_shape(kind: type) -> Shape:
    """Work out how to take a value of this type apart, without calling any of its own methods."""
    if kind in (tuple, frozenset, list):
        return Shape(tuple, can_change=kind is list)
    if kind is Fraction:
        return Shape(attrgetter("numerator", "denominator"))
    if is_numpy_data(kind):
        return Shape(_numpy_parts, can_change=kind.__hash__ is None)
    bases = FIXED_BASES | CHANGEABLE_BASES
    base = next(ancestor for ancestor in kind.__mro__ if ancestor in bases)
    added = [ancestor for ancestor in kind.__mro__ if ancestor not in base.__mro__]
    members = (member for ancestor in added for member in vars(ancestor).values())
    slots = [member for member in members if isinstance(member, MemberDescriptorType)]
    if issubclass(kind, Enum) or not all(ancestor.__flags__ & HEAP_TYPE for ancestor in added):
        return OPAQUE
    if _hidden_bytes(kind, base) > POINTER * len(slots):  # a class that is written in C
        return OPAQUE
    if hiding_member(kind):
        return OPAQUE
    has_attributes = bool(slots or kind.__dictoffset__)
    if base is tuple and not has_attributes and not _overrides(kind, tuple, "__iter__", "__len__"):
        return Shape(tuple)
    is_frozen = getattr(vars(kind).get("__dataclass_params__"), "frozen", False)
    is_frozen &= {"__setattr__", "__delattr__"} <= vars(kind).keys()
    cached = _cached_properties(kind) if kind.__dictoffset__ else frozenset()
    if cached and base not in FIXED_BASES:  # whose `repr` may show whether a cache is filled
        return OPAQUE
    return Shape(
        _with_attributes(kind, bases[base], slots, cached) if has_attributes else bases[base],
        can_change=base in CHANGEABLE_BASES or (has_attributes and not is_frozen),
        is_frozen=is_frozen,
        only_attributes=base is object and has_attributes and not slots and not cached,
        by_identity=not _overrides(kind, object, "__eq__"),
        caches=cached,
    )


shape_of: Callable[[type], Shape] = lru_cache(maxsize=1024)(_find_shape)


def hiding_member(kind: type) -> str:
    """Name a member that hides what instances hold.

    That is a `__dict__`, one in place of a container's own field, such as `maxlen`, or a
    `cached_property` that is stored under the name of another member.
    """
    containers = (base for base in kind.__mro__ if base in CHANGEABLE_BASES)
    for name, member in (pair for base in containers for pair in vars(base).items()):
        is_field = (
            type(member) in (GetSetDescriptorType, MemberDescriptorType) and name != "__dict__"
        )
        if is_field and inspect.getattr_static(kind, name) is not member:
            return name
    for name, member in (pair for base in kind.__mro__ for pair in vars(base).items()):
        is_pythons = type(member) is GetSetDescriptorType or member is _OF_NAMESPACES
        if name == "__dict__" and not (is_pythons and member.__name__ == name):
            return name
        if isinstance(member, cached_property) and not _is_in_force(kind, name, member):
            return name
    return ""


def _is_in_force(kind: type, name: str, member: cached_property[Any]) -> bool:
    return member.attrname == name and member is inspect.getattr_static(kind, name)


def is_numpy_data(kind: type) -> bool:
    """Say whether this is numpy's type of arrays, or one of its types of numbers."""
    if getattr(kind, "__module__", "") != "numpy" or not hasattr(kind, "tobytes"):
        return False
    return kind.__name__ == "ndarray" or not hasattr(kind, "__setitem__")  # as a record has


def _overrides(kind: type, base: type, *names: str) -> bool:
    return any(getattr(kind, name) is not getattr(base, name) for name in names)


def _hidden_bytes(kind: type, base: type) -> int:
    """Return how much more an instance holds than its base, its `__dict__` and weak references."""
    adds_dict = kind.__dictoffset__ != base.__dictoffset__ and not kind.__flags__ & MANAGED_DICT
    adds_references = kind.__weakrefoffset__ > base.__weakrefoffset__
    return kind.__basicsize__ - base.__basicsize__ - POINTER * (adds_dict + adds_references)


def _numpy_parts(value: Any) -> tuple[Any, ...]:
    contents = value.flat if value.dtype.hasobject else [value.tobytes()]
    return *layout_of(value), value.dtype.metadata, *contents


def layout_of(array: Any) -> tuple[object, ...]:
    """Return what a numpy array has beside its items. `ravel` can tell the strides."""
    # Whether a locked array can be unlocked depends on what holds its items.
    owner = owner_of(array)
    is_open = is_numpy_data(type(owner)) and owner.flags.writeable
    lock = None if array.flags.writeable else (type(owner), owner is array, is_open)
    return str(array.dtype), array.dtype.char, array.shape, array.strides, lock


def owner_of(part: Any) -> Any:
    """Return what really holds a part's items, which for a view is another object."""
    if type(part) is memoryview:
        return owner_of(part.obj)
    return owner_of(part.base) if is_numpy_data(type(part)) and part.base is not None else part


def _cached_properties(kind: type) -> frozenset[str]:
    members = {name: member for base in kind.__mro__[::-1] for name, member in vars(base).items()}
    return frozenset(name for name in members if isinstance(members[name], cached_property))


def attributes_of(value: object) -> dict[str, Any]:
    """Return what an object holds in its `__dict__` and its slots."""
    state = object.__getstate__(value)  # the attributes, or those and the slots
    groups: Any = state if isinstance(state, tuple) else [state]
    return {name: part for group in groups for name, part in (group or {}).items()}


def _with_attributes(
    kind: type, contents: Parts, slots: Sequence[MemberDescriptorType], cached: frozenset[str]
) -> Parts:
    """Add an object's attributes to its parts, but for those that are `cached`."""
    has_dict = bool(kind.__dictoffset__)

    def parts(value: Any) -> tuple[Any, ...]:
        attributes = object.__getattribute__(value, "__dict__") if has_dict else {}
        names = [name for name in attributes if name not in cached]  # `vars` can tell the order
        in_slots = [_in_slot(slot, value) for slot in slots] if slots else ()
        return len(names), *names, *map(attributes.get, names), *in_slots, *contents(value)

    return parts


def _in_slot(slot: MemberDescriptorType, value: object) -> object:
    try:
        return slot.__get__(value)
    except AttributeError:
        return MISSING
