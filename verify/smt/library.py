"""The builtins and modules that the interpreter has. Code can reach no others."""

from __future__ import annotations

import builtins
import importlib
import math
import sys
from collections import namedtuple
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..rules.libraries import is_own, words
from . import console, containers
from . import operations as do
from .console import Output, print_values
from .containers import METHODS, as_it_is, join, text_method
from .formulas import when
from .generators import accumulate
from .memory import spelling
from .objects import (
    DATACLASS,
    FROZEN,
    METHOD_MARKS,
    RECORD,
    Class,
    Function,
    Instance,
    Marked,
    Tagged,
)
from .operations import known, native, offered, on_known, truth
from .paths import Raised, Refusal, current
from .source import Constant, Source
from .values import MISSING, Number, Routine, StandIn, Unknown, apply, integer, is_bool

# Builtins that are loops are interpreted, so that one of unknown length is cut like any other.
LOOPS = Source(
    "<builtins>",
    """
def write(function, lines):
    for line in lines:
        function(line)

def list(values):
    return [value for value in values]

def texts(values):
    return [str(value) for value in values]

def reduce(function, values, state):
    for value in values:
        state = function(state, value)
    return state

def map(function, values):
    for value in values:
        yield function(value)

def enumerate(values, count):
    for value in values:
        yield count, value
        count += 1

def accumulate(values, function, state):
    has_state = state is not None
    if has_state:
        yield state
    for value in values:
        state, has_state = function(state, value) if has_state else value, True
        yield state
""",
)


class Builtin(StandIn, Constant):
    """A name of Python's own. Without a `function` it cannot be called, but may be a type hint."""

    __eq__: Callable[..., Any] = object.__eq__
    __hash__: Callable[..., Any] = object.__hash__

    def __init__(self, name: str, real: Any, function: Callable[..., Any] | None = None) -> None:
        self.name, self.real, self.function = name, real, function
        self.may_be_none, self.is_callable = function is None, function is not None
        self.what = f"`{name}`" if function is None else f"this use of `{name}`"
        self.advice = ADVICE.get(name.rpartition(".")[2], "" if function else "do without it")

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        if self.real in EXCEPTIONS and not named:
            return Failure(self.real, arguments[0] if len(arguments) == 1 else arguments or None)
        return offered(self.name, self.function or self.refuse(), arguments, named)

    def attribute(self, name: str) -> Any:
        if self.real is not str or name not in METHODS[str]:
            self.refuse()
        return Routine(text_method, name)

    def item(self, index: Any) -> Any:
        try:
            return Builtin("a type", native(lambda: self._hint(self)[self._hint(index)]))
        except SyntaxError:  # as from `Optional["class"]`
            self.refuse()

    def operate(self, symbol: str, other: Any, reflected: bool) -> Any:
        if symbol != "|":
            self.refuse()
        return Builtin("a type", native(lambda: self._hint(self) | self._hint(other)))

    def _hint(self, value: Any) -> Any:
        """Python's own form of a part of a type hint."""
        if isinstance(value, Builtin) and value.real is not MISSING:
            return value.real
        if type(value) in (tuple, list):
            return type(value)(map(self._hint, value))
        if type(value) is str and not value.isidentifier():
            self.refuse()
        return object if isinstance(value, Class) else known(value)


class Failure(StandIn):
    what = "this use of an exception"

    def __init__(self, kind: type[BaseException], status: Any) -> None:
        self.kind, self.status = kind, status


def print_all(values: Any, /, *, sep: Any = None, **named: Any) -> None:
    """`print(*values)`, where their number is unknown."""
    if type(sep) not in (str, type(None)):
        raise Refusal("these arguments of `print`")
    listed = builtin("list").call(values)
    if type(listed) is list:  # Python writes each before it makes the next one's text
        apply(print_values, *listed, sep=sep, **named)
    else:
        texts = current().executor.loops["texts"].call(listed)
        apply(print_values, join(" " if sep is None else sep, texts), **named)


# ---- Numbers


def _abs(value: Any, /) -> Any:
    if isinstance(value, Number):
        return Number(when(integer(value) < 0, -integer(value), integer(value)))
    return native(abs, known(value))


def _int(*arguments: Any) -> Any:
    if len(arguments) == 1 and isinstance(arguments[0], Number):
        return Number(integer(arguments[0]))
    return on_known(int)(*arguments)


def _divmod(a: Any, b: Any, /) -> Any:
    return do.operate("//", a, b), do.operate("%", a, b)


# ---- Classes


def _isinstance(value: Any, kind: Any, /) -> bool:
    if type(kind) is tuple:
        return any(_isinstance(value, option) for option in kind)
    if isinstance(value, StandIn) and not isinstance(value, Number | Instance):
        value.refuse()
    if isinstance(kind, Class):
        return isinstance(value, Instance | Tagged) and value.owner is kind
    if not (isinstance(kind, Builtin) and kind.real in (bool, int, float, str, tuple, list, dict)):
        do.refuse("`isinstance` with", kind)
    like = (True if is_bool(value) else 1) if isinstance(value, Number) else value
    return isinstance(like, kind.real)


def _dataclass(
    made: Any = None, /, *, frozen: Any = False, order: Any = False, slots: Any = False
) -> Any:
    """With `order`, a comparison is refused as it is without."""
    decorator = Routine(_with_fields, FROZEN if truth(frozen) else DATACLASS, truth(slots))
    return decorator if made is None else decorator.call(made)


def _with_fields(kind: str, has_slots: bool, made: Any, /) -> Class:
    current().executor.require_loading("a class")
    if not isinstance(made, Class) or made is not current().executor.newest_class:
        raise Refusal("`dataclass`, other than as a decorator")
    made.with_fields(kind).slots = made.annotated if has_slots else None
    return made


def makes_dataclass(decorator: Any) -> bool:
    function = decorator.function if isinstance(decorator, Builtin | Routine) else None
    return function is _dataclass or function is _with_fields


def _itemgetter(first: Any, /, *others: Any) -> Routine:
    return Routine(_get_items, (first, *others))


def _get_items(places: tuple[Any, ...], container: Any, /) -> Any:
    items = tuple(do.item(container, place) for place in places)
    return items if len(places) > 1 else items[0]


def _method_mark(kind: str, function: Any, /) -> Marked:
    return Marked(kind, function)


def _field(*, default: Any = MISSING, default_factory: Any = MISSING) -> Marked:
    if (default is MISSING) == (default_factory is MISSING):
        raise Refusal("a `field` without one default")
    if isinstance(default, StandIn) and not do.is_key(default):
        default.refuse()  # Python puts it in the class, where it may be a descriptor
    if isinstance(default, do.MUTABLE):
        raise Refusal("a default that can change", "use `field(default_factory=...)`")
    return Marked("field", default_factory if default is MISSING else Routine(as_it_is, default))


def _namedtuple(name: Any, fields: Any, /) -> Class:
    names = known(tuple(fields) if type(fields) is list else fields)
    if {*map(type, names if type(names) is tuple else [names]), type(name)} != {str}:
        raise Refusal("a named tuple whose names are not plain texts")
    checked = native(namedtuple, known(name), names)._fields
    if not all(map(str.isascii, checked)):  # Python would normalise them, but only as parameters
        raise Refusal("a named tuple whose fields' names are not in ASCII")
    return Class(known(name), {}, checked).with_fields(RECORD)


def _replace(old: Any, /, **changes: Any) -> Any:
    if not isinstance(old, Instance) or old.owner.kind not in (DATACLASS, FROZEN):
        do.refuse("`replace` of", old)
    return old.owner.call(**dict(zip(old.owner.annotated, old.row(), strict=True)) | changes)


# ---- Caches


class Cached(StandIn):
    """A function under `functools.cache`. It is run at every call, and the cache is shown idle.

    A call may change nothing, and all the calls in a proof that have equal arguments must give one
    result. The proof covers every real call, so whatever the real cache holds is that result.
    """

    what, is_callable = "this use of a cached function", True
    advice = "leave the cache out, or give and return only integers, texts and tuples of them"

    def __init__(self, function: Any, /) -> None:
        self.function = function if type(function) is Function else self.refuse()

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        executor, arguments = current().executor, do.key(arguments)
        run = executor.pure(lambda given: self.function.call(*given), self.function)
        try:
            result = run(arguments)
        except Raised:  # the real cache might have hidden it
            self.refuse()
        if named or not do.is_literal((arguments, result)):
            self.refuse()
        earlier = executor.cached.setdefault((self.function.node, arguments), spelling(result))
        if earlier != spelling(result):
            what = "a cached function whose result depends on more than its arguments"
            raise Refusal(what, "leave the cache out")
        return result


def _lru_cache(maxsize: Any = None) -> Any:
    if type(maxsize) is Function:
        return Cached(maxsize)
    if maxsize is not None and not (type(maxsize) is int and abs(maxsize) < 2**31):
        do.refuse("a cache whose size is this", maxsize)
    return Routine(Cached)


# ---- The tables of names

EXCEPTIONS = (
    *(BaseException, Exception, SystemExit, StopIteration, AssertionError, EOFError, TypeError),
    *(ValueError, LookupError, KeyError, IndexError, ArithmeticError, ZeroDivisionError),
    *(RuntimeError, NotImplementedError, KeyboardInterrupt),
)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **containers.FUNCTIONS,
    **console.FUNCTIONS,
    **{name: on_known(getattr(builtins, name)) for name in ("chr", "ord", "float", "round", "pow")},
    **{name: partial(_method_mark, name) for name in METHOD_MARKS},
    "abs": _abs,
    "bool": lambda value=False, /: truth(value),
    "divmod": _divmod,
    "int": _int,
    "isinstance": _isinstance,
    "collections.namedtuple": _namedtuple,
    "dataclasses.dataclass": _dataclass,
    "dataclasses.field": _field,
    "dataclasses.replace": _replace,
    "enum.auto": lambda: Marked("auto"),
    "functools.cache": lambda function, /: Cached(function),
    "functools.lru_cache": _lru_cache,
    "itertools.accumulate": accumulate,
    "math.gcd": on_known(math.gcd),
    "operator.itemgetter": _itemgetter,
}
# To import one of these does nothing that a program could notice. A name in one that is not among
# FUNCTIONS can be bound, but not called.
MODULES = words(
    "__future__ abc argparse array bisect cmath collections collections.abc contextlib copy "
    "dataclasses datetime decimal enum fileinput fractions functools gc heapq io itertools json "
    "logging math operator os pathlib pprint queue random re statistics string sys textwrap "
    "threading time traceback typing"
)
HINT_MODULES = ("collections", "collections.abc", "enum", "typing")
FIELD_MARKS = ("ClassVar", "InitVar", "KW_ONLY")  # they change what a dataclass's annotation means
ADVICE = {
    "_lru_cache_wrapper": "leave the cache out, or put the code in a file",
    **dict.fromkeys(("defaultdict", "Counter"), "use a dict, with `get` or `setdefault`"),
    **dict.fromkeys(("chain", "count", "cycle", "islice"), "write it as a `for` loop"),
    **dict.fromkeys(("globals", "locals", "vars", "setattr"), "assign to the name itself"),
    "type": "use `isinstance`",
}


@cache
def builtin(name: str) -> Builtin:
    """`name` is like `len` or `collections.deque`, and Python has it."""
    module, _, last = name.rpartition(".")
    if last in FIELD_MARKS:
        raise Refusal(f"`{last}`", "leave the annotation out")
    is_understood = not module or name in FUNCTIONS or module in HINT_MODULES
    real = getattr(importlib.import_module(module or "builtins"), last, MISSING)
    return Builtin(name, real if is_understood else MISSING, FUNCTIONS.get(name))


class Module(StandIn, Constant):
    """One of MODULES."""

    def __init__(self, name: str) -> None:
        self.name, self.what = name, f"this use of `{name}`"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Module) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def attribute(self, name: str) -> Any:
        whole = f"{self.name}.{name}"
        if whole == "sys.stdin":
            return current().executor.console.stdin
        if whole in ("sys.stdout", "sys.stderr"):
            return Output(is_standard=name == "stdout")
        if whole == "typing.TYPE_CHECKING":
            return False
        if not hasattr(importlib.import_module(self.name), name):
            raise Refusal(f"`{whole}`, which is not defined")
        if whole in MODULES and current().executor.libraries.isdisjoint({whole, "typing"}):
            raise Refusal(f"`{whole}`, which may not be imported", f"write `import {whole}`")
        if is_own(getattr(sys.modules[self.name], name)):
            raise Refusal(f"`{whole}`, which has been replaced")
        return Module(whole) if whole in MODULES else builtin(whole)

    def public_members(self) -> dict[str, Any]:
        """What `import *` binds. Those that the interpreter lacks still hide earlier meanings."""
        members = vars(importlib.import_module(self.name))
        names = members.get("__all__", [name for name in members if not name.startswith("_")])
        found: dict[str, Any] = {}
        for name in names:
            whole = f"{self.name}.{name}"
            is_hint = self.name in HINT_MODULES and name not in FIELD_MARKS
            is_known = is_hint or whole in (*FUNCTIONS, "sys.stdin", "sys.stdout", "sys.stderr")
            unknown = Unknown(f"`{whole}`", ADVICE.get(name, "do without it"))
            found[name] = self.attribute(name) if is_known else unknown
        return found
