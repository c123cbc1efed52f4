"""The values that stand in for Python's when something about them is unknown.

Known values are Python's own, and Python operates on them. These classes take part through the
usual special methods, so `max`, `in` or the comparison of tuples need no rules here. What a class
does not define, it refuses: no value may fall back on comparison by identity.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import z3

from .connectives import Term, all_of, any_of, negation
from .paths import Refusal, current
from .quantifiers import every, some, when

ATOMS = (int, bool, str, bytes, range, type(None))


def is_plain(value: Any) -> bool:
    """Whether it is known data that holds nothing with an address or an unknown order."""
    if type(value) in (tuple, list, dict):
        return all(map(is_plain, value.items() if type(value) is dict else value))
    return type(value) in ATOMS


class Opaque:
    what = "this use of a value"

    def refuse(self, *_: object) -> NoReturn:
        raise Refusal(self.what)

    __bool__: Any = refuse
    __eq__: Any = refuse
    __ne__: Any = refuse
    __hash__: Any = refuse
    __iter__: Any = refuse
    __index__: Any = refuse

    def parts(self) -> Iterable[Any]:
        """The values that can be reached through this one."""
        return ()


def integer(value: object) -> Term:
    """The term or Python number for an int or a bool."""
    if isinstance(value, Number):
        return z3.If(value.term, 1, 0) if z3.is_bool(value.term) else value.term
    if isinstance(value, int):
        return int(value)
    raise Refusal("something else where an integer should be")


def number(term: Term) -> Any:
    return term if isinstance(term, int) else Number(term)


def is_bool(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, Number) and z3.is_bool(value.term))


def _lifted(operation: Callable[[Term, Term], Term], swap: bool = False) -> Any:
    def method(a: object, b: object) -> Any:
        return number(operation(*map(integer, (b, a) if swap else (a, b))))

    return method


def _times(a: Term, b: Term) -> Term:
    if not (isinstance(a, int) or isinstance(b, int)):
        raise Refusal("a product of two unknown numbers")
    return a * b


def _positive(divisor: Term) -> Term:
    """Only there does SMT-LIB round as Python does."""
    if not (isinstance(divisor, int) and divisor > 0):
        raise Refusal("a division by an unknown or negative number")
    return divisor


class Number(Opaque):
    """An int or a bool, by the sort of its term."""

    what = "this use of a number that depends on the input"

    def __init__(self, term: Term) -> None:
        self.term = term

    __add__ = __radd__ = _lifted(operator.add)
    __sub__, __rsub__ = _lifted(operator.sub), _lifted(operator.sub, swap=True)
    __mul__ = __rmul__ = _lifted(_times)
    __floordiv__ = _lifted(lambda a, b: a / _positive(b))
    __mod__ = _lifted(lambda a, b: a % _positive(b))
    __eq__, __ne__ = _lifted(operator.eq), _lifted(lambda a, b: negation(a == b))
    __lt__, __le__ = _lifted(operator.lt), _lifted(operator.le)
    __gt__, __ge__ = _lifted(operator.gt), _lifted(operator.ge)
    __hash__ = Opaque.refuse

    def __bool__(self) -> bool:
        return current().decide(self.term if z3.is_bool(self.term) else negation(self.term == 0))

    def __neg__(self) -> Number:
        return Number(-integer(self))

    def __abs__(self) -> Number:
        return Number(when(integer(self) < 0, -integer(self), integer(self)))

    def __or__(self, other: object) -> Number:
        a, b = integer(self), integer(other)
        current().require("`|` joins two bits", all_of([a >= 0, a <= 1, b >= 0, b <= 1]))
        either = any_of([a == 1, b == 1])
        return number(either if is_bool(self) and is_bool(other) else when(either, 1, 0))  # type: ignore[no-any-return]

    __ror__ = __or__


class Sized(Opaque):
    """A sequence: a length, and a function from index to item."""

    length: Term
    at: Callable[[Term], Any]

    def __bool__(self) -> bool:
        return current().decide(self.length > 0)

    def position(self, index: object) -> Term:
        at = integer(index)
        current().require("the index is in range", all_of([-self.length <= at, at < self.length]))
        return when(at < 0, at + self.length, at)


class Items(Sized):
    """A list, tuple or range of unknown length that nothing can change."""

    what = "this use of a sequence of unknown length"

    def __init__(self, length: Term, at: Callable[[Term], Any]) -> None:
        self.length, self.at = length, at

    def __getitem__(self, index: object) -> Any:
        if isinstance(index, slice):
            self.refuse()
        return self.at(self.position(index))


class Stream(Opaque):
    """Items that can only be gone through: a set, or (just `once`) a `zip` or an `enumerate`."""

    what = Items.what

    def __init__(self, items: Items, once: bool) -> None:
        self.items: Items | None = items
        self.once = once

    def take(self) -> Items:
        if self.items is None:
            raise Refusal("a second use of an iterator")
        items, self.items = self.items, None if self.once else self.items
        return items


class Members(Opaque):
    """A known set. Only `in` is allowed, since its order differs from run to run."""

    what = "this use of a set"

    def __init__(self, members: Any) -> None:
        self.members = members

    def __contains__(self, value: object) -> bool:
        return value in self.members


class Bytes(Sized):
    """A `bytes` whose items are terms."""

    what = "this use of a byte string"

    def __init__(self, length: Term, at: Callable[[Term], Term]) -> None:
        self.length, self.at = length, at

    @staticmethod
    def listing(items: list[Term]) -> Bytes:
        def at(index: Term) -> Term:
            found = items[-1] if items else 0
            for place, item in enumerate(items[:-1]):
                found = when(index == place, item, found)
            return found

        return Bytes(len(items), at)

    def __getitem__(self, index: object) -> Any:
        at, length = self.at, self.length
        if not isinstance(index, slice):
            return number(at(self.position(index)))
        if index.step is not None:
            self.refuse()

        def end(value: object) -> Term:
            given = integer(value)
            from_the_end = when(given + length < 0, 0, given + length)
            return when(given < 0, from_the_end, when(given > length, length, given))

        start = 0 if index.start is None else end(index.start)
        stop = length if index.stop is None else end(index.stop)
        size = when(stop < start, 0, stop - start)
        return type(self)(size, at if index.start is None else lambda k: at(k + start))

    def __add__(self, other: object) -> Bytes:
        a, b = content(self), content(other)
        return type(self)(
            a.length + b.length, lambda k: when(k < a.length, a.at(k), b.at(k - a.length))
        )

    def __radd__(self, other: object) -> Bytes:
        return content(other) + self

    def equals(self, other: Bytes) -> Term:
        same = every(self.length, lambda k: self.at(k) == other.at(k))
        return all_of([self.length == other.length, same])

    def __eq__(self, other: object) -> Any:
        return number(self.equals(content(other)))

    def __ne__(self, other: object) -> Any:
        return number(negation(self.equals(content(other))))

    __hash__ = Opaque.refuse

    def __contains__(self, value: object) -> bool:
        wanted = byte(value)
        return current().decide(some(self.length, lambda k: self.at(k) == wanted))

    def ljust(self, width: object, fill: object, /) -> Bytes:
        old, size = content(self), integer(width)
        if type(fill) is not bytes or len(fill) != 1:
            self.refuse()
        length = when(size > old.length, size, old.length)
        return type(self)(length, lambda k: when(k < old.length, old.at(k), fill[0]))


class Bytearray(Bytes):
    def __setitem__(self, index: object, value: object) -> None:
        old, place, new = self.at, self.position(index), byte(value)
        self.at = lambda k: when(k == place, new, old(k))

    def append(self, value: object, /) -> None:
        old, place, new = self.at, self.length, byte(value)
        self.length, self.at = place + 1, lambda k: when(k == place, new, old(k))

    __iadd__: Any = Opaque.refuse


def byte(value: object) -> Term:
    term = integer(value)
    current().require("the value fits a byte", all_of([term >= 0, term < 256]))
    return term


def content(value: object) -> Bytes:
    """What a `bytes` or a `bytearray` holds at this moment."""
    if isinstance(value, Bytes):
        return Bytes(value.length, value.at) if isinstance(value, Bytearray) else value
    if isinstance(value, bytes):
        return Bytes.listing(list(value))
    raise Refusal("something else where a byte string should be")


class Instance(Opaque):
    """An object of a plain class."""

    what = "this use of an object"

    def __init__(self, owner: type, fields: dict[str, Any]) -> None:
        self.owner, self.fields = owner, fields

    def parts(self) -> Iterable[Any]:
        return (self.fields,)


class Routine(Opaque):
    """Something to call, other than a live function: a method, a nested function, a contract."""

    what = "this use of a function"

    def __init__(self, call: Callable[..., Any], *holds: Any) -> None:
        self.call, self.holds = call, holds

    def parts(self) -> Iterable[Any]:
        return self.holds
