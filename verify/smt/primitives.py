"""The builtins and methods that the executor knows. None can reach outside its arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import z3

from .connectives import Term, all_of, implies, negation
from .paths import Path, Refusal, current, explore
from .quantifiers import every, when
from .values import (
    Bytearray,
    Bytes,
    Items,
    Number,
    Sized,
    Stream,
    byte,
    content,
    integer,
    is_bool,
    number,
)

READERS = {"index", "count", "copy", "get", "keys", "values", "items"}
WRITERS = {
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "reverse",
    "clear",
    "update",
    "setdefault",
}
TEXT = {"lower", "upper", "capitalize", "title", "strip", "startswith", "endswith", "split", "find"}
METHODS: dict[type, set[str]] = {
    list: READERS | WRITERS,
    dict: READERS | WRITERS,
    tuple: READERS,
    str: READERS | TEXT | {"join"},
    Bytes: {"ljust"},
    Bytearray: {"ljust", "append"},
}
LEFT_OUT = object()  # what a comprehension makes of an item that fails its `if`


def unknown_items(value: object) -> Items | None:
    """The items to go through, if their number is unknown."""
    if isinstance(value, Stream):
        return value.take()
    return value if isinstance(value, Items) else None


def _ordered(value: object) -> Items:
    if isinstance(value, Items):
        return value
    if isinstance(value, Stream) and value.once:
        return value.take()
    raise Refusal("this mixture of sequences")


def _len(value: Any, /) -> Any:
    return number(value.length) if isinstance(value, Sized) else len(value)


def _range(*ends: Any) -> Any:
    if not any(isinstance(each, Number) for each in ends):
        return range(*ends)
    if len(ends) > 2:
        raise Refusal("a range of unknown length with a step")
    start, stop = map(integer, ends if len(ends) == 2 else (0, *ends))
    size = stop if len(ends) == 1 else stop - start
    return Items(when(size < 0, 0, size), lambda k: number(k + start))


def _enumerate(values: Any, /, start: Any = 0) -> Any:
    if not isinstance(values, Items | Stream):
        return enumerate(values, start)
    items, first = _ordered(values), integer(start)
    return Stream(Items(items.length, lambda k: (number(k + first), items.at(k))), once=True)


def _zip(*rows: Any) -> Any:
    if not any(isinstance(each, Items | Stream) for each in rows):
        return zip(*rows, strict=False)
    lists = [_ordered(each) for each in rows]
    length = lists[0].length
    for each in lists[1:]:
        length = when(each.length < length, each.length, length)
    return Stream(Items(length, lambda k: tuple(each.at(k) for each in lists)), once=True)


def _copying(kind: type) -> Callable[..., Any]:
    def copy(values: Any = (), /) -> Any:
        # A new object, since Python takes an item for equal to itself, and a list is no tuple.
        return Items(values.length, values.at) if isinstance(values, Items) else kind(values)

    return copy


def _bytes(kind: type[Bytes]) -> Callable[..., Bytes]:
    def make(source: Any = b"", /) -> Bytes:
        if isinstance(source, int | Number):
            current().require("the size is not negative", integer(source) >= 0)
            return kind(integer(source), lambda _: 0)
        listed = type(source) in (list, tuple)
        held = Bytes.listing([byte(each) for each in source]) if listed else content(source)
        return kind(held.length, held.at)

    return make


def _sorted(values: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    """Of unknown items: some rearrangement whose keys are in order. Stability is not promised."""
    if not (isinstance(values, Items) and isinstance(reverse, bool)):
        return sorted(values, key=key, reverse=reverse)
    result = _selection(values, lambda _: True)
    rank = _tabulated(result, (lambda item: item) if key is None else key)[1]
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


def as_a_set(items: Items) -> Stream:
    return Stream(_selection(items, lambda _: True, merging=True), once=False)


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
    if is_bool(item):
        raise Refusal("a sequence of unknown length that holds anything but integers")
    column = current().fresh("item", 1)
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
            if any(type(each) is not tuple or len(each) != len(options[0]) for each in options):
                raise Refusal("items of different forms")
            return tuple(joined(list(column), k) for column in zip(*options, strict=True))
        if not options or any(map(is_bool, options)):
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


BUILTINS: dict[Any, Callable[..., Any] | None] = {
    **{each: each for each in (abs, all, any, bool, dict, divmod, int, max, min, reversed, sum)},
    len: _len,
    range: _range,
    enumerate: _enumerate,
    zip: _zip,
    sorted: _sorted,
    list: _copying(list),
    tuple: _copying(tuple),
    bytes: _bytes(Bytes),
    bytearray: _bytes(Bytearray),
    **dict.fromkeys((str, getattr, map)),  # `str` is for annotations; the executor has the others
}
