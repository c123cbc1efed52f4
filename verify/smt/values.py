"""The values that stand in for Python's, when Python must not be left to operate on them.

Known numbers and texts, and tuples, lists, dicts, deques and sets, are Python's own. All else is a
`StandIn`, which has a method for each thing that code can do to a value. Each refuses unless a
subclass says what it means. A stand-in keeps its state in its attributes, where `Memory` finds it.
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NoReturn

import z3

from .formulas import Term, all_of, any_of, every, negation, remembered, some, when
from .paths import Refusal, current

MISSING: Any = object()  # in place of an argument that was not given
END = object()  # what an iterator gives when it has no more
MOST_BITS = 10_000  # Z3 is handed a number as text, and Python limits the length of that
ANY_SIZE = "ANY"  # begins the name of an unknown that the size of the input does not limit
MOST_LENGTH = 10**7
MOST_LENGTH_DIGITS = 7  # of an unknown length, beyond those of the size of the input
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class StandIn:
    what = "this use of a value"
    advice = ""
    may_be_none = False
    is_callable = False
    is_printable = False  # whether its text can be made without failing or running the program
    endless: Any = False  # whether it has items to go through, whose number is unknown

    def refuse(self, *_: object) -> NoReturn:
        raise Refusal(self.what, self.advice)

    def truth(self) -> bool:
        self.refuse()

    def size(self) -> Any:
        self.refuse()

    def item(self, index: Any) -> Any:
        self.refuse()

    def set_item(self, index: Any, value: Any) -> None:
        self.refuse()

    def attribute(self, name: str) -> Any:
        self.refuse()

    def set_attribute(self, name: str, value: Any) -> None:
        self.refuse()

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        self.refuse()

    def operate(self, symbol: str, other: Any, reflected: bool) -> Any:
        """An operator such as `+` or `<`. If `reflected`, this is its right operand."""
        self.refuse()

    def update(self, symbol: str, other: Any) -> Any:
        """An operator such as `+=`. What can change in place must override it."""
        return self.operate(symbol, other, False)

    def equals(self, other: Any) -> Any:
        self.refuse()

    def contains(self, value: Any) -> Any:
        self.refuse()

    def iterator(self) -> Iterator:
        self.refuse()

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """The result of a builtin or a method that is given this, if it is special."""
        return NotImplemented

    def _escaped(self, *_: object) -> NoReturn:
        raise AssertionError(f"Python was left to operate on a {type(self).__name__}")

    # A second line of defence: these are what Python would otherwise answer for any object.
    __bool__: Any = _escaped
    __eq__: Any = _escaped
    __hash__: Any = _escaped
    __format__: Any = _escaped
    __str__: Any = _escaped


class Unknown(StandIn):
    """Any value at all. It can be moved about, and no more."""

    may_be_none = True

    def __init__(self, what: str, advice: str = "") -> None:
        self.what, self.advice = what, advice


class Routine(StandIn):
    """One of our functions with its first arguments: a bound method, or a contract."""

    what, is_callable = "this use of a function", True

    def __init__(self, function: Callable[..., Any], *first: Any) -> None:
        self.function, self.first = function, first

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        return apply(self.function, *self.first, *arguments, **named)


def apply(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """Call one of our functions with the arguments that the interpreted code gave."""
    try:
        return function(*arguments, **named)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise Refusal("a call with these arguments") from None


class Iterator(StandIn):
    what, advice = "this use of an iterator", "make a list of it"

    def advance(self) -> Any:
        """The next item, or END."""
        self.refuse()

    def iterator(self) -> Iterator:
        return self


# ---- Numbers


def integer(value: object) -> Term:
    """The term or Python number for an int or a bool."""
    if isinstance(value, Number):
        return z3.If(value.term, 1, 0) if z3.is_bool(value.term) else value.term
    if isinstance(value, int):
        if value.bit_length() > MOST_BITS:
            raise Refusal("so large a number")
        return int(value)
    if isinstance(value, Unknown):
        value.refuse()
    raise Refusal("something else where an integer should be")


def known_integer(value: object) -> int:
    term = integer(value)
    return term if isinstance(term, int) else current().split(term)


def number(term: Term) -> Any:
    return term if isinstance(term, int) else Number(term)


def digits_in(term: Term) -> float:
    """A bound on the digits that a term has beyond those of the size of the input."""
    text = z3.simplify(term).sexpr() if z3.is_expr(term) else str(term)
    if ANY_SIZE in text and z3.is_int(term):
        return math.inf
    return len("".join(re.findall(r"(?<![\w.!])\d+|\(\+", text)))


def is_bool(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, Number) and z3.is_bool(value.term))


class Number(StandIn):
    """An int or a bool, by the sort of its term."""

    what = "this use of a number that depends on the input"
    advice = "only add to it, compare it, or multiply or divide it by a known integer"

    def __init__(self, term: Term) -> None:
        self.term = term

    def truth(self) -> bool:
        return current().decide(self.term if z3.is_bool(self.term) else negation(self.term == 0))

    def equals(self, other: Any) -> Any:
        if other is None or isinstance(other, str | tuple | list | dict):
            return False
        return number(integer(self) == integer(other))

    def operate(self, symbol: str, other: Any, reflected: bool) -> Any:
        if not isinstance(other, int | Number):
            self.refuse()
        a, b = (integer(other), integer(self)) if reflected else (integer(self), integer(other))
        if (term := _linear(symbol, a, b)) is not None:
            return Number(term)
        are_bools = is_bool(self) and is_bool(other)
        if symbol == "%" and isinstance(b, int) and b > 0:
            return number(current().remainder(a, b))
        if symbol == "&" and isinstance(b, int) and b >= 0 and b & (b + 1) == 0 and not are_bools:
            return number(current().remainder(a, b + 1))
        if symbol not in ("|", "&", "^"):
            self.refuse()
        current().require(f"`{symbol}` joins two bits", all_of([a >= 0, a <= 1, b >= 0, b <= 1]))
        bits = [a == 1, b == 1]
        bit = {"|": any_of(bits), "&": all_of(bits), "^": negation(a == b)}[symbol]
        return number(bit if are_bools else when(bit, 1, 0))


@remembered
def _linear(symbol: str, a: Term, b: Term) -> Term | None:
    """The term for an operator, if linear arithmetic has one. An operand is unknown."""
    if symbol in ORDERS:
        return ORDERS[symbol](a, b)
    if symbol in ("+", "-"):
        return a + b if symbol == "+" else a - b
    if symbol == "*" and (isinstance(a, int) or isinstance(b, int)):
        return a * b
    if symbol in ("<<", ">>") and isinstance(b, int) and 0 <= b < 1000:
        return a * 2**b if symbol == "<<" else a / 2**b
    if symbol == "//" and isinstance(b, int) and b > 0:  # only there does SMT-LIB round as Python
        return a / b
    return None


class Text(StandIn):
    """A `str` in parts: known ones, the digits of unknown numbers, and None for any text at all."""

    what = "this use of a text that depends on the input, or that shows an object"
    advice = "only print it"

    def __init__(self, parts: tuple[Any, ...]) -> None:
        self.parts = parts

    def operate(self, symbol: str, other: Any, reflected: bool) -> Any:
        if symbol != "+" or type(other) not in (str, Text):
            self.refuse()
        return joined([other, self] if reflected else [self, other])

    def attribute(self, name: str) -> Any:
        if name == "encode":
            return Routine(Encoded, self)
        is_one_part = len(self.parts) == 1 and type(self.parts[0]) not in (str, Number, type(None))
        return self.parts[0].attribute(name) if is_one_part else self.refuse()


class Encoded(StandIn):
    """The UTF-8 of a `Text`."""

    what, advice = Text.what, Text.advice

    def __init__(self, text: Text, /) -> None:
        for part in text.parts:
            if part is None or (isinstance(part, str) and not part.isascii()):
                text.refuse()  # it might have no UTF-8
        self.text = text


def joined(texts: list[Any]) -> Any:
    """One `str` or `Text` made of several."""
    if all(isinstance(text, str) for text in texts):
        return "".join(texts)
    parts: list[Any] = []
    for text in texts:
        if not isinstance(text, str | Text):
            raise Refusal("something else where a text should be")
        parts += text.parts if isinstance(text, Text) else ["".join([text])] * bool(text)
    return Text(tuple(parts))


# ---- Sequences of unknown length


class Sized(StandIn):
    """A sequence: a length, and a function from index to item."""

    def __init__(self, length: Term, at: Callable[[Term], Any]) -> None:
        self.length, self.at = length, at

    def truth(self) -> bool:
        return current().decide(self.length > 0)

    def size(self) -> Any:
        return number(self.length)

    def position(self, index: object) -> Term:
        at = integer(index)
        current().require("the index is in range", all_of([-self.length <= at, at < self.length]))
        return when(at < 0, at + self.length, at)


class Items(Sized):
    """A list, tuple or range of unknown length that nothing can change."""

    what = "this use of a sequence of unknown length"
    advice = "go through it in one `for` loop"
    is_printable = True

    def item(self, index: Any) -> Any:
        if isinstance(index, slice):
            self.refuse()
        return self.at(self.position(index))

    def iterator(self) -> Iterator:
        return Stream(self)


class Stream(Iterator):
    """An iterator over `Items`."""

    what, advice, endless = Items.what, Items.advice, True

    def __init__(self, items: Items) -> None:
        self.items: Items | None = items
        self.taken: Any = 0

    def advance(self) -> Any:
        if self.items is None:
            self.refuse()
        items, index = self.items, integer(self.taken)
        if not current().decide(index < items.length):
            return END
        self.taken = number(index + 1)
        return items.at(index)

    def is_new(self) -> bool:
        return self.items is not None and type(self.taken) is int and self.taken == 0

    def take(self) -> Items:
        """All the items of a new stream at once. Any later use of it is refused."""
        items, self.items = self.items, None
        return self.refuse() if items is None else items


class Unordered(StandIn):
    """A set of unknown size: its members, in an order of which nothing is known."""

    what, advice = Items.what, Items.advice

    def __init__(self, members: Items) -> None:
        self.members = members


class Bytes(Sized):
    """A `bytes` whose items are terms."""

    what = "this use of a byte string"

    @staticmethod
    def listing(items: list[Term]) -> Bytes:
        def at(index: Term) -> Term:
            found = items[-1] if items else 0
            for place, item in enumerate(items[:-1]):
                found = when(index == place, item, found)
            return found

        return Bytes(len(items), at)

    def item(self, index: Any) -> Any:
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

    def operate(self, symbol: str, other: Any, reflected: bool) -> Bytes:
        if symbol != "+":
            self.refuse()
        a, b = map(content, (other, self) if reflected else (self, other))
        kind = Bytearray if type(other if reflected else self) is Bytearray else Bytes
        return kind(a.length + b.length, lambda k: when(k < a.length, a.at(k), b.at(k - a.length)))

    def attribute(self, name: str) -> Any:
        if name not in ("ljust", "append") or not hasattr(self, name):
            self.refuse()
        return Routine(getattr(type(self), name), self)

    def same(self, other: Bytes) -> Term:
        same = every(self.length, lambda k: self.at(k) == other.at(k))
        return all_of([self.length == other.length, same])

    def equals(self, other: Any) -> Any:
        return number(self.same(content(other)))

    def contains(self, value: Any) -> bool:
        wanted = byte(value)
        return current().decide(some(self.length, lambda k: self.at(k) == wanted))

    def ljust(self, width: object, fill: object, /) -> Bytes:
        old, size = content(self), checked_length(width)
        if type(fill) is not bytes or len(fill) != 1:
            self.refuse()
        length = when(size > old.length, size, old.length)
        return type(self)(length, lambda k: when(k < old.length, old.at(k), fill[0]))


class Bytearray(Bytes):
    def set_item(self, index: Any, value: Any) -> None:
        old, place, new = self.at, self.position(index), byte(value)
        self.at = lambda k: when(k == place, new, old(k))

    def append(self, value: object, /) -> None:
        old, place, new = self.at, self.length, byte(value)
        self.length, self.at = place + 1, lambda k: when(k == place, new, old(k))

    def update(self, symbol: str, other: Any) -> Any:
        self.refuse()


def checked_length(value: object) -> Term:
    """The length of a new sequence. A stand-in takes no memory, where Python might run out."""
    size = integer(value)
    if abs(size) > MOST_LENGTH if isinstance(size, int) else digits_in(size) > MOST_LENGTH_DIGITS:
        raise Refusal("a sequence that may be too long for Python")
    return size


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
