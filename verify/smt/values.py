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

from .formulas import Term, all_of, any_of, negation, remembered, when
from .paths import Refusal, current

MISSING: Any = object()  # in place of an argument that was not given
END = object()  # what an iterator gives when it has no more
MOST_BITS = 10_000  # Z3 is handed a number as text, and Python limits the length of that
ANY_SIZE = "ANY"  # begins the name of an unknown that the size of the input does not limit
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
    is_str = False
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

    def advance(self) -> Any:
        """An iterator's next item, or END."""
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

    def __init__(self, what: str, advice: str = "", is_assigned: bool = False) -> None:
        """`is_assigned` says that it may be something that the current call has put there."""
        self.what, self.advice, self.is_assigned = what, advice, is_assigned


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


@remembered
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
    advice = "only add it to integers, compare it with them, or multiply or divide it by one"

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
    is_str = True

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
