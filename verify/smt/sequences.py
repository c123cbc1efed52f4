"""Sequences of unknown length, each as a length and a function from index to item.

The proof of the snakes solver is about these. Of a machine's solver only `range(n)` is one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import z3

from .formulas import Term, all_of, every, implies, negation, some, when
from .paths import Path, Refusal, current, explore
from .values import (
    ANY_SIZE,
    END,
    Iterator,
    Number,
    Routine,
    StandIn,
    digits_in,
    integer,
    is_bool,
    number,
)

MOST_LENGTH = 10**7
MOST_LENGTH_DIGITS = 7  # of an unknown length, beyond those of the size of the input
LEFT_OUT = object()  # what a comprehension makes of an item that fails its `if`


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


def unknown_range(*ends: Any) -> Items:
    start, stop = map(integer, ends if len(ends) == 2 else (0, *ends))
    size = checked_length(number(stop if len(ends) == 1 else stop - start))
    return Items(when(size < 0, 0, size), lambda k: number(k + start))


# ---- `sorted` and comprehensions over an unknown number of integers, as quantified facts


def rearranged(items: Items, key: Callable[[Any], Any], reverse: bool) -> Items:
    """Some rearrangement whose keys are in order. Stability is not promised."""
    result = _selection(items, lambda _: True)
    rank = _tabulated(result, key)[1]
    sign = -1 if reverse else 1

    def in_order(a: Term, b: Term) -> Term:
        return implies(a < b, sign * integer(rank(a)) <= sign * integer(rank(b)))

    current().assume(every(result.length, lambda a: every(result.length, lambda b: in_order(a, b))))
    return result


def mapped(items: Items, function: Callable[[Any], Any]) -> Items:
    """A comprehension over unknown items. `function` changes nothing, and may give LEFT_OUT."""
    kept, value = _tabulated(items, function)
    result = Items(items.length, value)
    return result if kept is None else _selection(result, kept)


def as_a_set(items: Items) -> Unordered:
    return Unordered(_selection(items, lambda _: True, merging=True))


def _selection(items: Items, kept: Callable[[Term], Term], merging: bool = False) -> Items:
    """The kept items in an order of which nothing is said: each once, or `merging` equal ones."""
    path = current()
    length, source, target = path.fresh("length"), path.fresh("from", 1), path.fresh("to", 1)
    result = Items(length, _unknown_like(items.at(length)))

    def comes_from_one(j: Term) -> Term:
        k = source(j)
        copied = _equal(result.at(j), items.at(k))
        return all_of([k >= 0, k < items.length, kept(k), target(k) == j, copied])

    def goes_to_one(k: Term) -> Term:
        j = target(k)
        copied = _equal(result.at(j), items.at(k))
        return implies(kept(k), all_of([j >= 0, j < length, merging or source(j) == k, copied]))

    path.assume(length >= 0, every(length, comes_from_one), every(items.length, goes_to_one))
    return result


def _unknown_like(item: Any) -> Callable[[Term], Any]:
    if type(item) is tuple:
        columns = [_unknown_like(part) for part in item]
        return lambda k: tuple(column(k) for column in columns)
    if is_bool(item) or type(item) not in (int, Number):
        raise Refusal("a sequence of unknown length that holds anything but integers")
    # A new unknown would hide the digits that the item has gained.
    column = current().fresh(f"{ANY_SIZE} item" if digits_in(integer(item)) else "item", 1)
    return lambda k: Number(column(k))


def _equal(a: Any, b: Any) -> Term:
    return all_of(map(_equal, a, b)) if type(a) is tuple else integer(a) == integer(b)


def _tabulated(
    items: Items, function: Callable[[Any], Any]
) -> tuple[Callable[[Term], Term] | None, Callable[[Term], Any]]:
    """Run `function` on the item at an unknown index, and join its paths into terms in it."""
    index = current().fresh("index")
    results: list[tuple[Term, Any]] = []

    def run(path: Path) -> None:
        value = function(items.at(index))
        results.append((all_of(path.facts), value))

    if any(path.conditions for path in explore(run, outer=current())):
        raise Refusal("work that may fail on an item of a sequence of unknown length")
    values = [(way, value) for way, value in results if value is not LEFT_OUT]

    def at(term: Term, k: Term) -> Term:
        return z3.substitute(term, (index, z3.IntSort().cast(k))) if z3.is_expr(term) else term

    def joined(options: list[Any], k: Term) -> Any:
        if options and type(options[0]) is tuple:
            if any(type(row) is not tuple or len(row) != len(options[0]) for row in options):
                raise Refusal("items of different forms")
            return tuple(joined(list(column), k) for column in zip(*options, strict=True))
        if not options or any(is_bool(x) or type(x) not in (int, Number) for x in options):
            raise Refusal("a sequence of unknown length that holds anything but integers")
        term = integer(options[-1])
        for (way, _), option in zip(values, options[:-1], strict=False):
            term = when(way, integer(option), term)
        return number(at(term, k))

    dropped = [way for way, value in results if value is LEFT_OUT]
    kept = all_of(negation(way) for way in dropped)
    return (
        (lambda k: at(kept, k)) if dropped else None,
        lambda k: joined([value for _, value in values], k),
    )
