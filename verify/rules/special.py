"""Python's special names: which of them rules may use or define, and what then follows.

The others lead into the interpreter, or make ordinary code do something else. Names would then no
longer tell what is reached, so they are not understood.
"""

from __future__ import annotations

import re
import sys
from abc import ABCMeta
from collections import Counter
from enum import Enum, EnumType
from functools import cache, cached_property, cmp_to_key
from io import StringIO, TextIOWrapper
from types import (
    BuiltinFunctionType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodWrapperType,
    WrapperDescriptorType,
)
from typing import Any, Generic

from .caches import CACHE
from .libraries import is_generated, is_machinery, is_own, words
from .shapes import hiding_member

SPECIAL_NAME = re.compile(r"__\w+__|(ag|cr|gi|tb)_(code|frame)|f_(globals|locals)")
# Attributes of library values that show the process, or that lead to something unwatched.
HIDDEN_NAMES = words("_denominator _numerator cache_clear cache_info fromtimestamp today")
# Of all the attributes of numpy's arrays, numbers, types and functions, only these are understood.
UNDERSTOOD_IN_NUMPY = words(
    "T accumulate all any argmax argmin argsort astype at clip cumprod cumsum diagonal dot dtype "
    "fill flat flatten item itemsize kind max mean min name nbytes ndim nonzero outer prod ravel "
    "reduce repeat reshape round searchsorted setflags shape size squeeze sum swapaxes take "
    "tobytes tolist trace transpose"
)
# By way of these, code can get something whose attribute `obj` leads to what it was made from.
HAVE_OBJ = (*AttributeError.__mro__[:-1], memoryview, cmp_to_key, type(cmp_to_key(max)))
HIDDEN_IN_ABSTRACT_CLASSES = words("register")
HIDDEN_IN_STREAMS = frozenset(
    name for name in (*dir(TextIOWrapper), *dir(StringIO)) if not name.startswith("__")
) - words("flush mode name read write writelines")
# Of a library's class or module. Enums offer two such names, and a hint's `evaluate` runs any text.
PRIVATE_NAME = re.compile(r"_(?!_|name_$|value_$)\w+|evaluate")

# Code may read these.
PLAIN_SPECIAL_NAMES = words(
    "__class__ __contains__ __dict__ __doc__ __eq__ __getitem__ __init__ __len__ __lt__ "
    "__members__ __name__ __new__ __post_init__ __qualname__ __repr__ __str__"
)
CONSTRUCTORS = ("__init__", "__post_init__")
# Each of these only in such methods. A hash differs from run to run, which only sets and dicts see.
ONLY_WITHIN = {"hash": ("__hash__",), "__hash__": ("__hash__",), "__setattr__": CONSTRUCTORS}
ONLY_WITHIN["__init_subclass__"] = ("__init_subclass__",)
# These are meant for new objects, and so may set the fields even of a frozen one.
SETTERS = (*CONSTRUCTORS, "__delattr__", "__setattr__", "__setstate__", "_dataclass_setstate")

OPERATORS = words("add and floordiv lshift matmul mod mul or pow rshift sub truediv xor")
REFLECTED = frozenset(f"__r{name}__" for name in OPERATORS)
# A class may define these.
ORDINARY_METHODS = REFLECTED.union(
    (f"__{way}{name}__" for name in OPERATORS for way in ("", "i")),
    map(
        "__{}__".format,
        words(
            "abs bool call contains copy deepcopy delitem eq float format ge getitem gt hash index "
            "init int invert iter le len lt missing ne neg new next pos post_init repr reversed "
            "setitem str"
        ),
    ),
    ["_generate_next_value_"],
)
# A subclass of a container may replace these, if the methods can reach an instance by a name.
HARMLESS_IN_CONTAINERS = words(
    "__eq__ __getitem__ __hash__ __init__ __missing__ __new__ __repr__ __str__"
)

TYPE_HINTS = words("__annotations__ __annotate__ __annotate_func__")
KEPT_BY_PYTHON = TYPE_HINTS | words(
    "__annotations_cache__ __builtins__ __classdictcell__ __dataclass_fields__ "
    "__dataclass_params__ __dict__ __loader__ __orig_bases__ __parameters__ __spec__ __weakref__"
)
KEPT_IN_WRAPPERS = words("cache_parameters lock")
KEPT_BY_ENUMS = words("__new_member__ _member_type_ _new_member_ _value_repr_")


@cache
def hidden_in_numpy() -> frozenset[str]:
    """Name the others, but for those that Python's own types have too."""
    numpy = sys.modules["numpy"]
    kinds = numpy.ndarray, numpy.dtype, numpy.ufunc, numpy.flatiter, numpy.float64
    names = {name for kind in kinds for name in dir(kind) if not name.startswith("_")}
    names -= {name for kind in (list, str, int, float) for name in dir(kind)}
    return frozenset(names - UNDERSTOOD_IN_NUMPY | {"obj", "where="})  # which leaves items unset


def is_kept_in_wrapper(name: str) -> bool:
    """Say whether a cache, a `cached_property` or a hint has this attribute for its own use."""
    return name.startswith("__") or name in KEPT_IN_WRAPPERS


def is_special(name: str) -> bool:
    """Say whether Python or an enum may give this member of a class a meaning."""
    return name.startswith("_") and name.endswith("_")


def is_code(member: object) -> bool:
    is_called = callable(member) or hasattr(type(member), "__get__")
    is_data = isinstance(member, GetSetDescriptorType) or is_machinery(member)  # as `__dict__` is
    return is_called and not is_data


def is_pythons(member: Any) -> bool:
    """Say whether a method is one that Python or its library has put into a class."""
    function = member.__func__ if type(member) in (staticmethod, classmethod) else member
    is_function = type(function) in (FunctionType, BuiltinFunctionType)
    is_of_type = hasattr(type(function), "__objclass__")  # such as `str.__format__`
    return is_of_type or is_generated(function) or (is_function and not is_own(function))


def makes_new_object(kind: type, member: Any) -> bool:
    """Say whether this `__new__` is a built-in type's, an enum's or a named tuple's."""
    function = getattr(member, "__func__", member)
    if type(function) is not FunctionType:
        return type(function) is BuiltinFunctionType and function.__name__ == "__new__"
    code, scope = function.__code__, function.__globals__
    is_of_tuple = code.co_names == ("_tuple_new",) and scope.get("_tuple_new") is tuple.__new__
    is_of_enum = function is Enum.__new__ and isinstance(kind, EnumType)
    return is_of_enum or (is_of_tuple and code.co_filename == "<string>")


def hides_contents(kind: type, container: type) -> bool:
    """Say whether a subclass may replace a method with which the watch might look inside."""
    harmless = HARMLESS_IN_CONTAINERS - ({"__getitem__"} if issubclass(kind, dict) else set())
    members = (pair for base in filter(is_own, kind.__mro__) for pair in vars(base).items())
    replaced = {name for name, _ in members if callable(getattr(container, name, None))}
    libraries = {base for base in kind.__mro__ if not is_own(base)} - {*container.__mro__}
    return bool(replaced - harmless or libraries - {Counter, Generic})


def texts_of(value: type | FunctionType) -> list[object]:
    """Return its names and its docstring, which could be of a subclass of `str`, or any object."""
    return [value.__name__, value.__qualname__, value.__doc__]


def may_get_class(member: object) -> bool:
    """Say whether a member of a class may be given that class, as a classmethod is."""
    plain = (FunctionType, staticmethod, property, cached_property, MemberDescriptorType, CACHE)
    return hasattr(type(member), "__get__") and is_code(member) and type(member) not in plain


def is_hashing(value: object) -> bool:
    if type(value) is FunctionType:
        return value.__code__.co_name == "__hash__"
    return (
        isinstance(value, WrapperDescriptorType | MethodWrapperType)
        and value.__name__ == "__hash__"
    )


def is_setter(value: object) -> bool:
    return type(value) is FunctionType and value.__code__.co_name in SETTERS


def unusual_member(kind: type) -> str:
    """Name what makes a user's class more than an ordinary one, if anything does."""
    if type(kind) not in (type, ABCMeta, EnumType) and is_own(type(kind)):
        return f"the metaclass `{type(kind).__name__}`"
    if name := hiding_member(kind):
        return f"`{kind.__name__}.{name}`"
    for name, member in vars(kind).items():
        is_kept = name in KEPT_BY_PYTHON or name in KEPT_BY_ENUMS
        is_ordinary = is_kept or name in ORDINARY_METHODS or is_pythons(member)
        if is_special(name) and is_code(member) and not is_ordinary:
            return f"`{kind.__name__}.{name}`"
    return ""
