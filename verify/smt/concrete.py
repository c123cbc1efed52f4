"""The executor on arguments that are wholly known, to show that a call is pure.

With no unknown about, more of Python is safe: text, sets, `try`, and more builtins. None of it can
reach outside its arguments, or show an address or the order of a set.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from functools import partial
from io import StringIO
from types import FunctionType
from typing import Any

from .executor import Executor
from .expressions import Scope, arithmetic
from .paths import Refusal
from .primitives import BUILTINS
from .shared import Subset
from .source import REFUSED, names_in
from .values import Members, Routine, is_plain

CONVERSIONS = {-1: lambda value: value, ord("r"): repr, ord("s"): str, ord("a"): ascii}
CATCHABLE = (ValueError, LookupError, StopIteration, ZeroDivisionError)
TEXT = {"replace", "removeprefix", "removesuffix", "partition", "lstrip", "rstrip", "isdigit"}
SET_READERS = {
    "union",
    "intersection",
    "difference",
    "issubset",
    "issuperset",
    "isdisjoint",
    "copy",
}
SET_WRITERS = {"add", "discard", "remove", "update", "clear"}
BYTES = "making a byte string"  # the executor's take no memory, so none is ever too large


class KnownSet(Members):
    """A set that has no order, so it can be gone through only when it has one member at most."""

    what = "the order of a set, which differs from run to run"

    def __len__(self) -> int:
        return len(self.members)

    def __bool__(self) -> bool:
        return bool(self.members)

    def __iter__(self) -> Iterator[Any]:
        members: set[Any] = self.members
        return iter(members) if len(members) < 2 else self.refuse()


def _bare(value: Any) -> Any:
    return value.members if isinstance(value, KnownSet) else value


def _wrapped(value: Any) -> Any:
    return KnownSet(value) if isinstance(value, set | frozenset) else value


def _printable(value: Any) -> Any:
    if not is_plain(value):
        raise Refusal("the text of anything but plain data")
    return value


def _print(*values: Any, end: str | None = None, flush: bool = False) -> None:
    """What is printed cannot be read back."""
    print(*_printable(values), end=end, flush=flush, file=StringIO())


# A stand-in must raise whenever the builtin does, or a real call could take a handler unseen.
MORE_BUILTINS: dict[Any, Any] = {
    **{each: each for each in (chr, next, ord)},
    iter: lambda values, /: iter(values),
    set: lambda values=(), /: KnownSet(set(_bare(values))),
    frozenset: lambda values=(), /: KnownSet(frozenset(_bare(values))),
    str: lambda value="", /: str(_printable(value)),
    print: _print,
}


class Concrete(Executor):
    def __init__(self) -> None:
        refused = tuple(each for each in REFUSED if each is not ast.Try)
        super().__init__(Subset(refused, BUILTINS | MORE_BUILTINS, KnownSet))

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        if function is bytes or function is bytearray:
            raise Refusal(BYTES)
        ignores_order = any(function is each for each in (sorted, min, max, sum))
        if ignores_order and named.keys().isdisjoint({"key", "start"}):
            match arguments:
                case [KnownSet(members=members)]:
                    # In some orders, `min` would pass over two that cannot be compared.
                    arguments = (sorted(members),)
        return super().call(function, *arguments, **named)

    def value(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.JoinedStr(parts):
                return "".join([self.value(part, scope) for part in parts])
            case ast.FormattedValue(inner, conversion, form):
                if conversion != -1 and form and names_in(ast.walk(form)):
                    raise Refusal("a conversion with a computed format")  # Pythons differ in order
                shown, spec = self.value(inner, scope), self.value(form, scope) if form else ""
                return format(CONVERSIONS[conversion](_printable(shown)), spec)
        return super().value(node, scope)

    def operate(self, op: ast.operator, a: Any, b: Any, in_place: bool = False) -> Any:
        if isinstance(op, ast.Mod) and type(a) is str:
            return a % _printable(b)
        if isinstance(a, KnownSet) and isinstance(b, KnownSet):
            if in_place and type(a.members) is set:
                self.writable(a.members)
            return KnownSet(arithmetic(op, a.members, b.members, in_place))
        return super().operate(op, a, b, in_place)

    def attribute(self, owner: Any, name: str, /) -> Any:
        if type(owner) is bytes:
            raise Refusal(BYTES)
        if type(owner) is str and name in TEXT:
            return Routine(getattr(owner, name))
        if type(owner) is str and name == "format" and "." not in owner:
            return Routine(lambda *a, **k: owner.format(*_printable(a), **_printable(k)))
        if type(owner) is list and name == "sort":
            return Routine(partial(self._sort, owner))
        if isinstance(owner, KnownSet) and name in SET_READERS | SET_WRITERS:
            members = self.writable(owner.members) if name in SET_WRITERS else owner.members
            method = getattr(members, name)
            return Routine(lambda *given: _wrapped(method(*map(_bare, given))))
        return super().attribute(owner, name)

    def _sort(self, items: list[Any], /, *, key: Any = None, reverse: Any = False) -> None:
        ranked = None if key is None else partial(self.call, key)
        self.writable(items).sort(key=ranked, reverse=reverse)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        if not isinstance(node, ast.Try):
            return super()._statement(node, scope)
        if node.finalbody or any(each.name for each in node.handlers):
            raise Refusal("`finally` or `except ... as`")
        try:
            self._block(node.body, scope)
        except CATCHABLE as error:
            for handler in node.handlers:
                if isinstance(error, self._caught(handler.type, scope)):
                    return self._block(handler.body, scope)
            raise
        return self._block(node.orelse, scope)

    def _caught(self, node: ast.expr | None, scope: Scope) -> tuple[Any, ...]:
        match node:
            case None:
                return (Exception,)
            case ast.Tuple(parts):
                return tuple(self._caught(part, scope) for part in parts)
            case ast.Name(name) if not scope.owner(name) and _is_builtin(name, scope.function):
                return (getattr(builtins, name),)
        raise Refusal("this kind of exception")


def _is_builtin(name: str, function: FunctionType) -> bool:
    return name not in function.__globals__ and hasattr(builtins, name)
