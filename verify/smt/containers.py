"""The methods of Python's own containers and texts, and the builtins that go through them."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from . import operations as do
from .console import format_method
from .formulas import when
from .objects import Class, Instance, Record, Tagged, record
from .operations import (
    SETS,
    Cursor,
    Derived,
    View,
    call,
    items_of,
    key,
    known,
    native,
    offered,
    on_known,
    truth,
)
from .paths import MOST_STEPS, Raised, Refusal, current
from .sequences import (
    Bytearray,
    Bytes,
    Items,
    Stream,
    byte,
    checked_length,
    content,
    rearranged,
    unknown_range,
)
from .values import (
    END,
    MISSING,
    Iterator,
    Number,
    Routine,
    StandIn,
    integer,
    joined,
    known_integer,
    number,
)

# ---- Attributes and methods


def attribute(owner: Any, name: Any, /) -> Any:
    if type(name) is not str or name.startswith("__"):
        raise Refusal("a special attribute")
    if isinstance(owner, StandIn):
        return owner.attribute(name)
    if isinstance(owner, Tagged):
        if name in owner.fields:
            return owner.fields[name]
        if name in owner.owner.members or name in getattr(owner.owner, "constants", ()):
            return owner.owner.member(name, owner)
        if isinstance(owner, Record) and name == "_replace":
            return Routine(_replace_in_record, owner)
    if type(owner) is bytes and name == "ljust":
        return content(owner).attribute(name)
    for kind, methods in METHODS.items():
        if isinstance(owner, kind) and name in methods:
            return Routine(_method, kind, name, owner)
    raise Refusal(f"the attribute `{name}` of `{type(owner).__name__}`")


def _method(kind: type, name: str, owner: Any, /, *arguments: Any, **named: Any) -> Any:
    if name not in READERS:
        do.disturb(owner)
    return offered(f"{kind.__name__}.{name}", METHODS[kind][name], (owner, *arguments), named)


def text_method(name: str, owner: Any, /, *arguments: Any, **named: Any) -> Any:
    """A call such as `str.strip(line)`."""
    if isinstance(owner, str):
        return _method(str, name, owner, *arguments, **named)
    if not (isinstance(owner, StandIn) and owner.is_str):
        do.refuse(f"`str.{name}` of", owner)
    return call(owner.attribute(name), *arguments, **named)


def _encoding(name: Any) -> Any:
    """Any other might be imported, and so run a file nearby."""
    if type(name) is not str or name.lower() not in ("utf-8", "utf8", "ascii", "latin-1"):
        raise Refusal("this encoding", "leave it out")
    return name


def _methods(names: str, *checks: Callable[[Any], Any]) -> dict[str, Callable[..., Any]]:
    """Python's own methods, whose arguments must each pass the check in their place."""

    def run(name: str, owner: Any, /, *arguments: Any) -> Any:
        if len(arguments) > len(checks):
            raise Refusal("a call with these arguments")
        checked = [check(value) for check, value in zip(checks, arguments, strict=False)]
        return native(getattr(base_type(owner), name), owner, *checked)

    def base_type(owner: Any) -> type:
        return str if isinstance(owner, str) else type(owner)

    return {name: partial(run, name) for name in names.split()}


def as_it_is(value: Any) -> Any:
    return value


def _checked_keys(values: Any) -> Iterable[Any]:
    return values if isinstance(values, SETS) else map(key, items_of(values))


def _checked_pairs(values: Any) -> Any:
    def pair(entry: Any) -> Any:
        parts = list(items_of(entry))
        return [key(parts[0]), *parts[1:]] if parts else parts

    if isinstance(values, Tagged | Class):  # it might have a method `keys`
        do.refuse("a dict made from", values)
    return values if type(values) is dict else map(pair, items_of(values))


def _index(values: Any, wanted: Any, /) -> int:
    for place, value in enumerate(values):
        if do.same(value, wanted):
            return place
    return do.not_found(wanted)


def _view(part: str, source: dict[Any, Any], /) -> View:
    return View(source, part)


def join(separator: str, values: Any, /) -> Any:
    if is_endless(values):
        values = offered("list", partial(_sequence, list), (values,), {})
        if isinstance(values, StandIn):
            return offered("str.join", values.refuse, (separator, values), {})
    pieces = [piece for value in items_of(values) for piece in (separator, value)]
    return joined(pieces[1:])


def _replace_in_record(old: Record, /, **changes: Any) -> Record:
    if changes.keys() - old.fields.keys():
        raise Refusal("`_replace` of a field that is not there")
    return record(old.owner, (old.fields | changes).values())


class _Ranked:
    """Lets Python's sort ask the interpreter which of two values is less."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: _Ranked) -> bool:
        return truth(do.ordered("<", self.value, other.value))


def sort(values: list[Any], /, *, key: Any = None, reverse: Any = False) -> None:
    def rank(value: Any) -> _Ranked:
        questions = current().questions
        ranked = _Ranked(value if key is None else call(key, value))
        if current().questions != questions:  # no snapshot has what Python notes during a sort
            raise Refusal("a `key` that goes through the input, or tests it")
        return ranked

    native(values.sort, key=rank, reverse=known_integer(reverse))


READERS = {"get", "keys", "values", "items", "copy", "count", "index"}
_SEARCHES = {
    "index": _index,
    "count": lambda values, wanted, /: sum(do.same(value, wanted) for value in values),
}
_LISTS = {
    **_SEARCHES,
    **_methods("clear copy reverse"),
    **_methods("append", as_it_is),
    **_methods("pop", known),
    **_methods("insert", known, as_it_is),
    "extend": do.extend,
    "remove": lambda values, wanted, /: do.delete_item(values, _index(values, wanted)),
}
_TEXTS = "lower upper strip lstrip rstrip split splitlines startswith endswith find index count"
_SETS = _methods("copy union intersection difference issubset issuperset isdisjoint", _checked_keys)
METHODS: dict[type, dict[str, Callable[..., Any]]] = {
    tuple: _SEARCHES,
    list: {**_LISTS, "sort": sort},
    deque: _LISTS
    | _methods("appendleft", as_it_is)
    | _methods("popleft")
    | _methods("rotate", known),
    dict: {
        **_methods("clear copy"),
        **_methods("get pop setdefault", key, as_it_is),
        **_methods("update", _checked_pairs),
        **{part: partial(_view, part) for part in ("keys", "values", "items")},
    },
    frozenset: _SETS,
    set: _SETS | _methods("clear update", _checked_keys) | _methods("add discard remove", key),
    bytes: _methods(_TEXTS, known) | _methods("decode", _encoding),
    str: {
        **_methods(f"{_TEXTS} capitalize title isdigit isalpha replace", known, known, known),
        **_methods("partition removeprefix removesuffix zfill ljust rjust", known, known),
        **_methods("encode"),
        "join": join,
        "format": format_method,
    },
}


# ---- Iterators


def is_endless(values: Any) -> bool:
    return isinstance(values, StandIn) and values.endless


def _range_of(*ends: Any) -> Any:
    if len(ends) == 3 and type(ends[2]) is int and ends[2] == 1:
        ends = ends[:2]
    if len(ends) == 3 and type(ends[2]) is int and ends[2] == -1 and Number in map(type, ends):
        steps = unknown_range(do.operate("-", ends[0], ends[1]))
        start = integer(ends[0])
        return Items(steps.length, lambda k: number(start - k))
    is_unknown = len(ends) <= 2 and any(isinstance(end, Number) for end in ends)
    if is_unknown:
        return unknown_range(*ends)
    try:
        return on_known(range)(*ends)
    except Refusal:
        if any(isinstance(end, Number) for end in ends):
            raise Refusal(
                "a range of unknown length with a step", "count up or down by 1"
            ) from None
        raise


def _numbered(values: Any, /, start: Any = 0) -> Any:
    return Derived(_next_numbered, [do.iterator(values)], number(integer(start)))


def _next_numbered(walk: Derived) -> Any:
    if (row := walk.row()) is END:
        return END
    count, walk.state = walk.state, do.operate("+", walk.state, 1)
    return count, row[0]


def _zipped(*rows: Any) -> Any:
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


def _next_kept(walk: Derived) -> Any:
    while (row := walk.row()) is not END:
        current().step()
        if truth(row[0] if walk.state is None else call(walk.state, *row)):
            return row[0]
    return END


class _Calls(Derived):
    """`iter(function, sentinel)`."""

    endless = True


def _next_called(walk: Derived) -> Any:
    function, sentinel = walk.state
    walk.state = Iterator(), sentinel  # after its end, it is refused
    if do.same(sentinel, found := call(function)):
        return END
    walk.state = function, sentinel
    return found


def _iterator_over(values: Any, sentinel: Any = MISSING, /) -> Iterator:
    if sentinel is MISSING:
        return do.iterator(values)
    if not (isinstance(values, StandIn) and values.is_callable):
        do.refuse("a call of", values)
    return _Calls(_next_called, [], (values, sentinel))


def _next_of(source: Any, default: Any = MISSING, /) -> Any:
    found = source.advance() if isinstance(source, Iterator) else do.refuse("`next` of", source)
    if found is END and default is MISSING:
        raise Raised(StopIteration)
    return default if found is END else found


def _backwards(values: Any, /) -> Iterator:
    if not isinstance(values, tuple | list | str | range):
        do.refuse("`reversed` of", values)
    cursor = Cursor(values, 0, -1)  # it refuses a range that is too long for `len`
    cursor.position = len(values) - 1
    return cursor


def _combinatoric(function: Any, rows: int, /, *arguments: Any, **named: Any) -> Iterator:
    """These take all their items at once, and look at none."""
    numbers, options = map(known, arguments[rows:]), {name: known(named[name]) for name in named}
    if options.get("repeat") == 0:
        raise Refusal("a product of nothing")
    taken = [list(items_of(row)) for row in arguments[:rows]]
    try:
        made = native(function, *taken, *numbers, **options)
    except Raised:  # Python may not have taken the items by then
        raise Refusal("a count that is out of range") from None
    listed = tuple(itertools.islice(made, MOST_STEPS))
    if len(listed) == MOST_STEPS:
        raise Refusal("so many combinations")
    return Cursor(listed, 0, 1)


def _sequence(kind: type, values: Any = (), /) -> Any:
    if isinstance(values, Items):
        return Items(values.length, values.at)
    if is_endless(values):
        made = call(current().executor.loops["list"], values)
        return offered(kind.__name__, lambda values: kind(items_of(values)), (made,), {})
    made = kind(items_of(values))
    return current().executor.console.new_list(None, made) if kind is list else made


# ---- Byte strings and copies


def _byte_string(kind: type[Bytes], source: Any = b"", /) -> Bytes:
    if isinstance(source, int | Number):
        current().require("the size is not negative", checked_length(source) >= 0)
        return kind(integer(source), lambda _: 0)
    listed = type(source) in (list, tuple)
    held = Bytes.listing([byte(value) for value in source]) if listed else content(source)
    return kind(held.length, held.at)


def _copied(value: Any, copies: dict[int, Any] | None) -> Any:
    """`copy.deepcopy`, given a table of the copies so far, or else `copy.copy`."""

    def part(inner: Any) -> Any:
        return inner if copies is None else _copied(inner, copies)

    if copies is not None and id(value) in copies:
        return copies[id(value)]
    if type(value) is tuple:
        return tuple(map(part, value))
    if isinstance(value, Number) or type(value) in (int, bool, float, str, type(None)):
        return value
    if type(value) not in (list, dict, Instance) or (
        type(value) is dict and not do.is_literal((*value,))
    ):
        do.refuse("a copy of", value)
    if type(value) is Instance and value.owner.slots is not None:  # Python would read them again
        raise Refusal("a copy of an object with slots", "make a new one")
    made: Any = Instance(value.owner, {}) if type(value) is Instance else type(value)()
    if copies is not None:
        copies[id(value)] = made
    if type(value) is list:
        made.extend(map(part, value))
    else:
        old, new = (value, made) if type(value) is dict else (value.fields, made.fields)
        new.update((name, part(old[name])) for name in old)
    return made


# ---- Orders and sums


def _any_order(values: Any) -> Any:
    """For a caller to whom order is nothing: a set becomes a list, if its members all compare."""

    def form(member: Any) -> object:
        if type(member) is tuple:
            return tuple(map(form, member))
        return int if type(member) is bool else type(member)

    is_sortable = isinstance(values, SETS) and do.is_literal((*values,))
    return sorted(values) if is_sortable and len(set(map(form, values))) == 1 else values


def _sorted_list(values: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if isinstance(values, Items) and type(reverse) is bool:
        rank = partial(call, key) if key is not None else lambda value: value
        return rearranged(values, current().executor.pure(rank, key), reverse)
    made = list(items_of(_any_order(values) if key is None else values))
    sort(made, key=key, reverse=reverse)
    return made


def _best(symbol: str, first: Any, /, *more: Any, key: Any = None, default: Any = MISSING) -> Any:
    if more and default is not MISSING:
        raise Refusal("a call with these arguments")
    best, best_rank = default, MISSING
    for value in items_of((first, *more) if more else _any_order(first) if key is None else first):
        rank = value if key is None else call(key, value)
        if best_rank is MISSING or truth(do.ordered(symbol, rank, best_rank)):
            best, best_rank = value, rank
    if best is MISSING:
        raise Raised(ValueError)
    return best


def _sum_of(values: Any, /, start: Any = 0) -> Any:
    if not isinstance(start, int | Number | list | tuple):
        do.refuse("a sum that starts with", start)
    values = _any_order(values) if isinstance(start, int | Number) else values
    return _reduced(Routine(_add_exactly), values, start)


def _add_exactly(total: Any, value: Any) -> Any:
    if isinstance(value, float):  # Python adds those more exactly than `+` does
        do.refuse("a sum of", value)
    return do.operate("+", total, value)


def _reduced(function: Any, values: Any, initial: Any, /) -> Any:
    return call(current().executor.loops["reduce"], function, values, initial)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "all": lambda values, /: all(map(truth, items_of(values))),
    "any": lambda values, /: any(map(truth, items_of(values))),
    "bytearray": partial(_byte_string, Bytearray),
    "bytes": partial(_byte_string, Bytes),
    "dict": lambda values=(), /, **named: native(dict, _checked_pairs(values), **named),
    "enumerate": _numbered,
    "filter": lambda test, values, /: Derived(_next_kept, [do.iterator(values)], test),
    "frozenset": lambda values=(), /: frozenset(_checked_keys(values)),
    "getattr": attribute,
    "iter": _iterator_over,
    "len": lambda value, /: do.size(value),
    "list": partial(_sequence, list),
    "map": mapping,
    "max": partial(_best, ">"),
    "min": partial(_best, "<"),
    "next": _next_of,
    "range": _range_of,
    "reversed": _backwards,
    "set": lambda values=(), /: set(_checked_keys(values)),
    "sorted": _sorted_list,
    "sum": _sum_of,
    "tuple": partial(_sequence, tuple),
    "zip": _zipped,
    "collections.deque": lambda values=(), /, maxlen=None: native(
        deque, items_of(values), known(maxlen)
    ),
    "copy.copy": lambda value, /: _copied(value, None),
    "copy.deepcopy": lambda value, /: _copied(value, {}),
    "functools.reduce": _reduced,
    "itertools.permutations": partial(_combinatoric, itertools.permutations, 1),
    "itertools.product": lambda *rows, **named: _combinatoric(
        itertools.product, len(rows), *rows, **named
    ),
}
