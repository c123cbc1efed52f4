"""What Python's operators mean, decided by the types of their operands.

Python itself is given an operation only in two cases: all that it will look at is known data, or it
only moves a container's items about and looks at none. A stand-in is asked through its methods.
"""

from __future__ import annotations

import math
import operator
from collections import deque
from collections.abc import Callable, Generator
from traceback import walk_tb
from typing import Any, NoReturn

from .formulas import negation
from .paths import Raised, Refusal, current
from .sequences import Bytes
from .values import END, ORDERS, Iterator, Number, StandIn, apply, integer, known_integer, number

SCALARS = (int, float, str, bytes, range, type(None))
SEQUENCES = (tuple, list, deque)
SETS = (set, frozenset)
MUTABLE = (list, dict, deque, set)
# Each operator, and its form in an augmented assignment.
ARITHMETIC: dict[str, tuple[Callable[[Any, Any], Any], ...]] = {
    "+": (operator.add, operator.iadd),
    "-": (operator.sub, operator.isub),
    "*": (operator.mul, operator.imul),
    "/": (operator.truediv, operator.itruediv),
    "//": (operator.floordiv, operator.ifloordiv),
    "%": (operator.mod, operator.imod),
    "**": (operator.pow, operator.ipow),
    "|": (operator.or_, operator.ior),
    "&": (operator.and_, operator.iand),
    "^": (operator.xor, operator.ixor),
    "<<": (operator.lshift, operator.ilshift),
    ">>": (operator.rshift, operator.irshift),
}


class Unique(StandIn):
    """An object that is true, and has one stand-in for each that Python would make."""

    def truth(self) -> bool:
        return True

    def equals(self, other: Any) -> Any:
        return identical(self, other)

    def is_key(self) -> bool:
        """Whether Python's `==` and `hash` of the stand-in mean what those of the object do."""
        return False


def native(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """Let Python do it. The errors that depend only on the values become the program's own."""
    try:
        result = function(*arguments, **named)
    except (ValueError, LookupError, ArithmeticError) as error:
        # An argument may be lazy, and run the interpreter. Its own errors are not the program's.
        frames = [frame for frame, _ in walk_tb(error.__traceback__)][1:]
        codes = {
            frame.f_code for frame in frames if frame.f_globals.get("__package__") == __package__
        }
        if codes - {getattr(function, "__code__", None)}:
            raise Refusal(f"this step ({type(error).__name__} in the translator)") from None
        raise Raised(type(error)) from None
    except TypeError as error:
        raise Refusal(f"an operation that Python rejects ({error})") from None
    if isinstance(result, complex) or (isinstance(result, float) and math.isnan(result)):
        raise Refusal("a number that is not real")  # NaN is equal to itself only by its address
    return result


def not_found(value: Any) -> NoReturn:
    """Python's message may show the value, which would run an object's `__repr__` unseen."""
    if not isinstance(value, Number) and type(value) not in (*SCALARS, bool):
        raise Refusal("a search that does not find an object", "test with `in` first")
    raise Raised(ValueError)


def refuse(doing: str, *values: Any) -> NoReturn:
    for value in values:
        if isinstance(value, StandIn):
            value.refuse()
    raise Refusal(f"{doing} " + " and ".join(f"`{type(value).__name__}`" for value in values))


def is_key(value: Any) -> bool:
    """Whether it is known, cannot change, and is compared and hashed as the program's value is."""
    if isinstance(value, tuple):
        return all(map(is_key, value))
    return isinstance(value, (*SCALARS, frozenset)) or (
        isinstance(value, Unique) and value.is_key()
    )


def is_literal(value: Any) -> bool:
    """Whether it is known, cannot change, and has a `repr` that says all about it."""
    if type(value) is tuple:
        return all(map(is_literal, value))
    return value is None or type(value) in (int, bool, str, bytes)


def key(value: Any) -> Any:
    """The value, fit to be a key of a dict or a member of a set."""
    if isinstance(value, Number):
        return known(value)
    if type(value) is tuple:
        return tuple(map(key, value))
    return value if is_key(value) else refuse("a key of type", value)


def known(value: Any) -> Any:
    """A scalar, or a tuple or a slice of them, with the path split on any unknown number."""
    if isinstance(value, Number):
        return truth(value) if integer(value) is not value.term else known_integer(value)
    if isinstance(value, slice):
        return slice(*map(known, (value.start, value.stop, value.step)))
    if type(value) is tuple:
        return tuple(map(known, value))
    owner = getattr(value, "owner", None)  # an enum, whose `__repr__` an error's message may call
    if isinstance(value, SCALARS) and owner is not None and "__repr__" in owner.members:
        raise Refusal("this use of a constant that has a `__repr__`", "use its `value`")
    return value if isinstance(value, SCALARS) else refuse("an argument of type", value)


# ---- Truth and comparison


def truth(value: Any) -> bool:
    return value.truth() if isinstance(value, StandIn) else bool(value)


def opposite(value: Any) -> Any:
    return Number(negation(integer(value) != 0)) if isinstance(value, Number) else not truth(value)


def identical(a: Any, b: Any) -> bool:
    """`is`. Whether two equal numbers, texts or tuples are one object is up to Python."""
    for one, other in (a, b), (b, a):
        if isinstance(one, StandIn) and one.may_be_none:
            one.refuse()
        if isinstance(one, Number) and type(other) is bool:
            return integer(one) is not one.term and truth(one) == other
    if a is None or b is None or all(isinstance(x, Unique | bool | list | dict) for x in (a, b)):
        return a is b
    if all(getattr(type(x), "is_enum_constant", False) for x in (a, b)):
        return a is b
    if any(isinstance(x, Unique | bool) for x in (a, b)) and any(map(_is_native, (a, b))):
        return a is b
    raise Refusal("`is` between such values", "use `==`")


def _is_native(value: Any) -> bool:
    return not isinstance(value, StandIn | bool)


def equal(a: Any, b: Any) -> Any:
    """`==`, as a bool or a `Number`."""
    if isinstance(a, SCALARS) and isinstance(b, SCALARS):
        return a == b
    if isinstance(b, StandIn) and isinstance(a, int | Number) and not isinstance(b, Unique):
        return b.equals(a)
    if isinstance(a, StandIn) or isinstance(b, StandIn):
        return a.equals(b) if isinstance(a, StandIn) else b.equals(a)
    if any(isinstance(a, kind) and isinstance(b, kind) for kind in SEQUENCES):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[name], b[name]) for name in a)
    return isinstance(a, SETS) and isinstance(b, SETS) and a == b


def same(a: Any, b: Any) -> bool:
    return truth(equal(a, b))


def ordered(symbol: str, a: Any, b: Any) -> Any:
    """`<`, `<=`, `>` or `>=`, as a bool or a `Number`."""
    if isinstance(a, StandIn) or isinstance(b, StandIn):
        return operate(symbol, a, b)
    if any(isinstance(a, kind) and isinstance(b, kind) for kind in SEQUENCES):
        for x, y in zip(a, b, strict=False):
            if not same(x, y):
                return ordered(symbol, x, y)
        return ORDERS[symbol](len(a), len(b))
    if isinstance(a, SCALARS + SETS) and isinstance(b, SCALARS + SETS):
        return native(ORDERS[symbol], a, b)
    refuse(f"`{symbol}` between", a, b)


def contains(container: Any, value: Any) -> Any:
    if isinstance(container, StandIn):
        return container.contains(value)
    if isinstance(container, SEQUENCES):
        return any(same(member, value) for member in container)
    if isinstance(container, range) and isinstance(value, Number) and container.step == 1:
        return truth(ordered(">=", value, container.start)) and ordered("<", value, container.stop)
    if isinstance(container, (dict, *SETS)):
        return key(value) in container
    return native(operator.contains, known(container), known(value))


# ---- Arithmetic


def operate(symbol: str, a: Any, b: Any, in_place: bool = False) -> Any:
    if in_place and symbol == "+" and type(a) in (list, deque):
        extend(a, b)
        return a
    if symbol == "*" and any(isinstance(x, (*SEQUENCES, str, bytes)) for x in (a, b)):
        a, b = (known(x) if isinstance(x, Number) else x for x in (a, b))
    if isinstance(a, StandIn) and (isinstance(b, int | Number) or not isinstance(a, Number)):
        return a.update(symbol, b) if in_place else a.operate(symbol, b, False)
    if isinstance(b, StandIn):
        return b.operate(symbol, a, True)
    # These look at no item of a sequence and no value of a dict. Formatting with `%` would.
    if isinstance(a, StandIn) or (symbol == "%" and isinstance(a, str | bytes)):
        refuse(f"`{symbol}` between", a, b)
    if in_place:
        if type(a) is dict and type(b) is not dict:
            refuse(f"`{symbol}=` between", a, b)
        disturb(a)
    return native(ARITHMETIC[symbol][in_place], a, b)


def unary(name: str, value: Any) -> Any:
    """`-`, `+` or `~`, by the name of its node."""
    if isinstance(value, Number):
        term = integer(value)
        return number({"USub": -term, "UAdd": term, "Invert": -term - 1}[name])
    function = getattr(operator, {"USub": "neg", "UAdd": "pos", "Invert": "invert"}[name])
    return native(function, known(value))


# ---- Items


def size(value: Any) -> Any:
    return value.size() if isinstance(value, StandIn) else native(len, value)


def item(owner: Any, index: Any) -> Any:
    if isinstance(owner, StandIn):
        return owner.item(index)
    if isinstance(owner, bytes) and isinstance(index, Number):
        return Bytes.listing(list(owner)).item(index)
    return native(operator.getitem, owner, key(index) if type(owner) is dict else known(index))


def set_item(owner: Any, index: Any, value: Any) -> None:
    if isinstance(owner, StandIn):
        owner.set_item(index, value)
    elif type(owner) is dict:
        owner[key(index)] = value
    elif isinstance(index, slice):
        native(operator.setitem, owner, known(index), items_of(value))
    else:
        native(operator.setitem, owner, known(index), value)


def delete_item(owner: Any, index: Any) -> None:
    if isinstance(owner, StandIn):
        owner.refuse()
    disturb(owner)
    native(operator.delitem, owner, key(index) if type(owner) is dict else known(index))


def extend(owner: list[Any] | deque[Any], values: Any, /) -> None:
    for value in list(values) if values is owner else items_of(values):
        disturb(owner)
        owner.append(value)


# ---- Iteration. All of an iterator's state is in its attributes, so a snapshot has it.


def iterator(value: Any) -> Iterator:
    if isinstance(value, StandIn):
        return value.iterator()
    if isinstance(value, SETS) and len(value) > 1:
        what = "the order of a set, which differs from run to run"
        raise Refusal(what, "go through `sorted` of it, or use a list")
    if isinstance(value, (dict, deque, *SETS)):
        return Walk(value, "keys")
    if not isinstance(value, tuple | list | str | bytes | range):
        refuse("going through", value)
    return Cursor(value, 0, 1)


def items_of(value: Any) -> Generator[Any, None, None]:
    """The items of something of known length, each made only when it is asked for."""
    source = iterator(value)

    def items() -> Generator[Any, None, None]:
        if source.endless:
            raise Refusal("all the items of a sequence of unknown length", "use one `for` loop")
        while (found := source.advance()) is not END:
            current().step()
            yield found

    return items()


def disturb(container: object) -> None:
    """Note that the container may have changed in a way that its iterators would feel."""
    current().walks.pop(id(container), None)


class Cursor(Iterator):
    """Goes through a sequence by index, as Python does, so it sees the changes to a list."""

    def __init__(self, sequence: Any, position: int, step: int) -> None:
        if isinstance(sequence, range) and max(abs(sequence.start), abs(sequence.stop)) > 2**60:
            raise Refusal("so long a range")
        self.sequence, self.position, self.step = sequence, position, step

    def advance(self) -> Any:
        position = known_integer(self.position)
        if not 0 <= position < size(self.sequence):
            self.sequence = ()
            return END
        self.position = position + known_integer(self.step)
        return self.sequence[position]


class Walk(Iterator):
    """Goes through a dict, deque or set. After a change, Python's way depends on their insides."""

    what, advice = "a dict, deque or set that may change during a loop over it", "loop over a copy"

    def __init__(self, source: Any, part: str) -> None:
        self.source, self.part, self.keys = source, part, tuple(source)
        self.position, self.token = 0, current().walks.setdefault(id(source), object())

    def advance(self) -> Any:
        undisturbed = current().walks.get(id(self.source)) is self.token
        if not undisturbed or len(self.source) != len(self.keys):
            self.refuse()
        if self.position == len(self.keys):
            return END
        at, self.position = self.position, self.position + 1
        if self.part == "keys":
            return self.source[at] if type(self.source) is deque else self.keys[at]
        name = self.keys[at]
        return self.source[name] if self.part == "values" else (name, self.source[name])


class View(StandIn):
    """The keys, values or items of a dict."""

    what, advice = "this use of a dict's view", "make a list of it"

    def __init__(self, source: dict[Any, Any], part: str) -> None:
        self.source, self.part = source, part

    def size(self) -> Any:
        return len(self.source)

    def iterator(self) -> Iterator:
        return Walk(self.source, self.part)

    def contains(self, value: Any) -> Any:
        if self.part == "items":
            self.refuse()
        return contains(self.source if self.part == "keys" else list(items_of(self)), value)


class Derived(Iterator):
    """`zip`, `enumerate`, `map` and their like: an iterator that draws on others."""

    def __init__(self, step: Callable[..., Any], sources: list[Iterator], state: Any) -> None:
        self.step, self.sources, self.state = step, sources, state

    @property
    def endless(self) -> bool:
        return any(source.endless for source in self.sources)

    def advance(self) -> Any:
        try:
            return self.step(self)
        except Raised as raised:
            if raised.kind is StopIteration:
                raise Refusal("a StopIteration inside an iterator") from None
            raise

    def row(self) -> Any:
        """One item of each source, or END as soon as one has none."""
        found = []
        for source in self.sources:
            found.append(source.advance())
            if found[-1] is END:
                return END
        return tuple(found) if found else END


def call(function: Any, /, *arguments: Any, **named: Any) -> Any:
    if not isinstance(function, StandIn):
        refuse("a call of", function)
    return function.call(*arguments, **named)


def offered(name: str, function: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """Call a builtin or a method, unless a stand-in among its arguments knows better."""
    for argument in arguments:
        if isinstance(argument, StandIn):
            result = argument.intercept(name, arguments, named)
            if result is not NotImplemented:
                return result
    return apply(function, *arguments, **named)


def on_known(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any, **named: Any) -> Any:
        return native(function, *map(known, arguments), **{x: known(named[x]) for x in named})

    return run
