"""The builtins that go through sequences, whose length may be known or not."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import z3

from . import operations as do
from .formulas import Term, all_of, every, implies, negation, when
from .operations import Cursor, Derived, call, each, known, native, offered, on_known, truth
from .paths import Path, Raised, Refusal, current, explore
from .values import (
    END,
    MISSING,
    Items,
    Iterator,
    Number,
    Routine,
    StandIn,
    Stream,
    Unordered,
    checked_length,
    integer,
    is_bool,
    number,
)

LEFT_OUT = object()  # what a comprehension makes of an item that fails its `if`


def is_endless(values: Any) -> bool:
    return isinstance(values, StandIn) and values.endless


def range_of(*ends: Any) -> Any:
    if len(ends) == 3 and type(ends[2]) is int and ends[2] == 1:
        ends = ends[:2]
    if len(ends) > 2 or not any(isinstance(end, Number) for end in ends):
        return on_known(range)(*ends)
    start, stop = map(integer, ends if len(ends) == 2 else (0, *ends))
    size = checked_length(number(stop if len(ends) == 1 else stop - start))
    return Items(when(size < 0, 0, size), lambda k: number(k + start))


def numbered(values: Any, /, start: Any = 0) -> Any:
    return Derived(_next_numbered, [do.iterator(values)], number(integer(start)))


def _next_numbered(walk: Derived) -> Any:
    if (row := walk.row()) is END:
        return END
    count, walk.state = walk.state, do.operate("+", walk.state, 1)
    return count, row[0]


def zipped(*rows: Any) -> Any:
    if not rows or not all(isinstance(row, Items) for row in rows):
        return Derived(Derived.row, [do.iterator(row) for row in rows], None)
    length = rows[0].length
    for row in rows[1:]:
        length = when(row.length < length, row.length, length)
    return Stream(Items(length, lambda k: tuple(row.at(k) for row in rows)))


def mapping(function: Any, first: Any, /, *others: Any) -> Any:
    return Derived(next_mapped, [do.iterator(row) for row in (first, *others)], function)


def next_mapped(walk: Derived) -> Any:
    return END if (row := walk.row()) is END else call(walk.state, *row)


def next_kept(walk: Derived) -> Any:
    while (row := walk.row()) is not END:
        current().step()
        if truth(row[0] if walk.state is None else call(walk.state, *row)):
            return row[0]
    return END


class Calls(Iterator):
    """`iter(function, sentinel)`."""

    endless = True

    def __init__(self, function: Any, sentinel: Any) -> None:
        self.function, self.sentinel = function, sentinel

    def advance(self) -> Any:
        function, self.function = self.function, Iterator()  # after its end, it is refused
        found = Derived(next_mapped, [Cursor((function,), 0, 1)], Routine(call)).advance()
        if do.same(self.sentinel, found):
            return END
        self.function = function
        return found


def iterator_over(values: Any, sentinel: Any = MISSING, /) -> Iterator:
    if sentinel is MISSING:
        return do.iterator(values)
    if not (isinstance(values, StandIn) and values.is_callable):
        do.refuse("a call of", values)
    return Calls(values, sentinel)


def next_of(source: Any, default: Any = MISSING, /) -> Any:
    found = source.advance() if isinstance(source, Iterator) else do.refuse("`next` of", source)
    if found is END and default is MISSING:
        raise Raised(StopIteration)
    return default if found is END else found


def backwards(values: Any, /) -> Iterator:
    if not isinstance(values, tuple | list | str | range):
        do.refuse("`reversed` of", values)
    made = Cursor(values, 0, -1)
    made.position = len(values) - 1
    return made


def combinatoric(function: Any, rows: int, /, *arguments: Any, **named: Any) -> Iterator:
    """These take all their items at once, and look at none."""
    numbers, options = map(known, arguments[rows:]), {name: known(named[name]) for name in named}
    if options.get("repeat") == 0:
        raise Refusal("a product of nothing")
    made = native(function, *[list(each(row)) for row in arguments[:rows]], *numbers, **options)
    return Cursor(tuple(row for row in made if not current().step()), 0, 1)  # type: ignore[func-returns-value]


def sequence(kind: type, values: Any = (), /) -> Any:
    if isinstance(values, Items):
        return Items(values.length, values.at)
    if is_endless(values):
        made = call(current().executor.loops["list"], values)
        return offered(kind.__name__, lambda values: kind(each(values)), (made,), {})
    made = kind(each(values))
    return current().executor.console.new_list(None, made) if kind is list else made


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
