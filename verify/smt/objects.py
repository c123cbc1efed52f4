"""The program's own functions, classes and objects, with dataclasses, named tuples and enums.

A class may have no special method that Python would call unseen, so an object does nothing unless
the interpreter asks it to.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Iterable
from typing import Any

from ..rules.libraries import USED_BY_DATACLASSES
from .operations import MUTABLE, Cursor, Unique, call, equal, is_key, key, known, not_found, same
from .paths import Raised, Refusal
from .source import Definition, Names, Source
from .values import Iterator, Number, Routine, StandIn, Unknown

SPECIAL_METHODS = ("__init__", "__post_init__", "__repr__", "__str__")
RECORD, DATACLASS, FROZEN = "named tuple", "dataclass", "frozen dataclass"
METHOD_MARKS = ("property", "staticmethod", "classmethod")
# The bases that an enum may have, each with the type that its constants then are too.
ENUM_BASES = {("Enum",): None, ("IntEnum",): int, ("StrEnum",): str, ("str", "Enum"): str}


class Scope(Unique):
    """The variables of a module, a call, a class body or a comprehension."""

    what = "this use of a module"

    def __init__(self, source: Source, node: ast.AST, names: Names, outer: Scope | None) -> None:
        self.source, self.node, self.names, self.outer = source, node, names, outer
        self.variables: dict[str, Any] = {}

    def owner(self, name: str) -> Scope:
        """The scope that holds the name. Code that is nested in a class does not see its names."""
        scope, is_global = self, False
        while scope.outer is not None:
            if scope is self or not isinstance(scope.node, ast.ClassDef):
                is_global = is_global or name in scope.names.declared_global
                if name in scope.names.own and not is_global:
                    break
            scope = scope.outer
        return scope

    def attribute(self, name: str) -> Any:
        if not name.isidentifier():  # as the interpreter's own variables are not
            raise Refusal(f"the attribute `{name}`")
        return _present(self.variables, name)


def _present(values: dict[str, Any], name: str) -> Any:
    if name not in values:
        raise Refusal(f"the attribute `{name}`")
    return readable(values[name])


def readable(value: Any) -> Any:
    return value.refuse() if isinstance(value, Unknown) else value


class Function(Unique):
    what, is_callable = "this use of a function", True

    def __init__(self, executor: Any, node: Definition, scope: Scope, defaults: dict[str, Any]):
        self.executor, self.node, self.scope, self.defaults = executor, node, scope, defaults

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        return self.executor.run(self, arguments, named)

    def parameters(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        """The value of each parameter in a call."""
        form = self.node.args
        places = [parameter.arg for parameter in form.posonlyargs + form.args]
        names = places + [parameter.arg for parameter in form.kwonlyargs]
        spare = {name: named[name] for name in named if name not in names[len(form.posonlyargs) :]}
        given = _matched(
            places,
            names,
            self.defaults,
            arguments[: len(places)] if form.vararg else arguments,
            {name: named[name] for name in named if not (form.kwarg and name in spare)},
        )
        if spare and not form.kwarg:
            raise Refusal("arguments that do not fit the function")
        rest = (form.vararg, arguments[len(places) :]), (form.kwarg, spare)
        return given | {parameter.arg: value for parameter, value in rest if parameter}


def _matched(
    places: list[str],
    names: list[str],
    defaults: dict[str, Any],
    arguments: tuple[Any, ...],
    named: dict[str, Any],
) -> dict[str, Any]:
    placed = dict(zip(places, arguments, strict=False))
    given = defaults | placed | named
    if len(placed) < len(arguments) or placed.keys() & named.keys() or given.keys() != set(names):
        raise Refusal("arguments that do not fit the function")
    return {name: given[name] for name in names}


class Marked(StandIn):
    """What `property`, `staticmethod`, `classmethod`, `field` or `auto` makes in a class body."""

    def __init__(self, kind: str, value: Any = None, /) -> None:
        self.kind, self.value, self.what = kind, value, f"this use of `{kind}`"
        self.is_used = False

    def use_up(self) -> None:
        """Python writes into a `field` or an `auto`, so a second use would differ."""
        if self.is_used:
            raise Refusal(f"one `{self.kind}` for two names", "call it for each")
        self.is_used = True


def is_marked(value: Any, *kinds: str) -> bool:
    return isinstance(value, Marked) and value.kind in kinds


def require_builtins_for_dataclasses(bound: Iterable[str | None]) -> None:
    for name in USED_BY_DATACLASSES.intersection(bound):
        raise Refusal(f"a dataclass beside something that is named `{name}`", "rename that")


def require_plain_repr(value: Any, what: str) -> None:
    """For its docstring, a dataclass calls `repr` on every default and annotation."""
    waiting, met = [value], set()
    for part in waiting:
        if id(part) in met:
            continue
        met.add(id(part))
        if isinstance(part, Instance | Tagged):
            if "__repr__" in part.owner.members:
                raise Refusal(f"{what} that has a `__repr__` of its own", "use `__str__` instead")
            waiting += part.fields.values()
        elif isinstance(part, Marked | Routine):
            waiting += [part.value] if isinstance(part, Marked) else part.first
        elif isinstance(part, Collection) and not isinstance(part, str | bytes | range | StandIn):
            waiting += [*part, *part.values()] if isinstance(part, dict) else part


class Class(Unique):
    """A plain class, a dataclass or a named tuple. It has no base of the program's own."""

    what = "this use of a class"

    def __init__(self, name: str, members: dict[str, Any], annotated: tuple[str, ...] = ()) -> None:
        for special in members:
            if special.startswith("__") and special not in SPECIAL_METHODS:
                advice = "use an ordinary method, a dataclass or a NamedTuple"
                raise Refusal(f"the class `{name}`, which defines `{special}`", advice)
        self.name, self.members, self.annotated = name, members, annotated
        self.kind = ""  # for a plain class
        self.defaults: dict[str, Any] = {}
        self.slots: tuple[str, ...] | None = None  # the only attributes that an object may have

    def keep_to(self, slots: Any) -> None:
        names = tuple(slots) if type(slots) in (tuple, list) else (slots,)
        if any(type(name) is not str or name.startswith("__") for name in names):
            raise Refusal("these `__slots__`", "list ordinary names in a tuple")
        self.slots = names

    def with_fields(self, kind: str) -> Class:
        """Make it a dataclass or a named tuple, whose fields are the annotated names."""
        if self.kind or "__init__" in self.members:
            raise Refusal(f"a {kind} with a base or an `__init__`")
        if self.slots is not None:
            raise Refusal(f"a {kind} with `__slots__`", "use `@dataclass(slots=True)`")
        self.kind = kind
        for name in self.annotated:
            if name.startswith("_"):  # as the helpers of a generated `__init__` do
                raise Refusal(f"the field `{name}`", "name it without the first underscore")
            if name in self.members:
                value = self.defaults[name] = self.members.pop(name)
                if is_marked(value, "field") and kind != RECORD:
                    value.use_up()
                elif isinstance(value, StandIn) and not is_key(value):
                    value.refuse()
                elif kind != RECORD and isinstance(value, MUTABLE):
                    raise Refusal("a default that can change", "use `field(default_factory=...)`")
                require_plain_repr(value, "a field's default")
            elif self.defaults:
                raise Refusal("a field with no default after one that has one", "put it first")
        return self

    def member(self, name: str, instance: Any) -> Any:
        """An attribute of the class, as seen from the instance, if that is not None."""
        found = _present(self.members, name)
        if is_marked(found, "property") and instance is not None:
            return call(found.value, instance)
        if is_marked(found, "staticmethod", "classmethod"):
            if found.kind == "classmethod" and not isinstance(found.value, Function):
                found.refuse()  # some Pythons would run a property
            return found.value if found.kind == "staticmethod" else Routine(call, found.value, self)
        if isinstance(found, StandIn) and not isinstance(found, Unique | Number):
            found.refuse()  # Python might bind it
        is_method = isinstance(found, Function) and instance is not None
        return Routine(call, found, instance) if is_method else found

    def attribute(self, name: str) -> Any:
        return self.member(name, None)

    def set_attribute(self, name: str, value: Any) -> None:
        if self.kind or name.startswith("__") or name in (self.slots or ()):
            self.refuse()
        self.members[name] = value

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        if not self.kind:
            return self._started(Instance(self, {}), "__init__", *arguments, **named)
        names = list(self.annotated)
        fields = _matched(names, names, self.defaults, arguments, named)
        if self.kind == RECORD:
            return record(self, fields.values())
        for name in names[len(arguments) :]:
            if name not in named and is_marked(readable(fields[name]), "field"):
                fields[name] = call(fields[name].value)
        made = (Frozen if self.kind == FROZEN else Instance)(self, fields)
        return self._started(made, "__post_init__")

    def _started(self, made: Instance, method: str, /, *arguments: Any, **named: Any) -> Instance:
        is_called = arguments or named or method in self.members
        if is_called and call(self.member(method, made), *arguments, **named) is not None:
            raise Refusal(f"an `{method}` that returns something")
        return made


class EnumClass(Class):
    """An enum, made from the variables of its body and the names of its bases."""

    def __init__(self, name: str, body: dict[str, Any], bases: tuple[str, ...]) -> None:
        methods = {
            word: value
            for word, value in body.items()
            if isinstance(value, Function) or is_marked(value, *METHOD_MARKS)
        }
        super().__init__(name, methods)
        self.kind, mixed_in = "enum", ENUM_BASES[bases]
        self.shows_values = bases[-1] != "Enum"  # whether `str` of a constant is that of its value
        values = {word: value for word, value in body.items() if word not in methods}
        if mixed_in is not str and all(is_marked(value, "auto") for value in values.values()):
            for mark in values.values():
                mark.use_up()
            values = {word: place for place, word in enumerate(values, 1)}
        elif any(is_marked(value, "auto") for value in values.values()):
            raise Refusal("`auto` in this enum", "write the values out")
        odd = {word for word in body if word.startswith("_") or word in ("name", "value")}
        odd -= {"__str__", "__repr__"} & methods.keys()
        if odd or len(set(map(key, values.values()))) < len(values):
            raise Refusal("an enum with special names, or with two names for one value")
        self.constants: dict[str, Any] = {}
        for word, value in values.items():
            if mixed_in and type(value) is not mixed_in:
                raise Refusal("this value in an enum")
            made = (IntMember if mixed_in is int else StrMember)(value) if mixed_in else Member()
            made.owner, made.fields = self, {"name": word, "value": value}
            self.constants[word] = made

    def attribute(self, name: str) -> Any:
        return readable(self.constants[name]) if name in self.constants else self.member(name, None)

    def call(self, /, *arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != 1 or not self.constants:
            self.refuse()
        for constant in self.constants.values():
            if same(constant, arguments[0]) or same(constant.fields["value"], arguments[0]):
                return constant
        return not_found(arguments[0])

    def size(self) -> Any:
        return len(self.constants)

    def item(self, index: Any) -> Any:
        if type(known(index)) is not str:
            self.refuse()
        if index not in self.constants:
            raise Raised(KeyError)
        return self.constants[index]

    def iterator(self) -> Iterator:
        return Cursor(tuple(self.constants.values()), 0, 1)


class Instance(Unique):
    what = "this use of an object"

    def __init__(self, owner: Class, fields: dict[str, Any]) -> None:
        self.owner, self.fields = owner, fields

    def _check_plain(self, name: str) -> None:
        """A property of the class would come before the object's own field."""
        found: Any = self.owner.members.get(name)
        if isinstance(found, Unknown) or is_marked(found, "property"):
            found.refuse()

    def attribute(self, name: str) -> Any:
        if name not in self.fields:
            return self.owner.member(name, self)
        self._check_plain(name)
        return readable(self.fields[name])

    def set_attribute(self, name: str, value: Any) -> None:
        has_room = self.owner.slots is None or name in self.owner.slots
        if type(self) is not Instance or name.startswith("__") or not has_room:
            raise Refusal(f"this assignment to `{name}`")
        self._check_plain(name)
        self.fields[name] = value

    def row(self) -> tuple[Any, ...]:
        if missing := set(self.owner.annotated) - self.fields.keys():
            raise Refusal(f"an object whose field `{min(missing)}` has been deleted")
        return tuple(self.fields[name] for name in self.owner.annotated)

    def equals(self, other: Any) -> Any:
        if self.owner.kind in (DATACLASS, FROZEN) and isinstance(other, Instance):
            return self.owner is other.owner and equal(self.row(), other.row())
        return super().equals(other)


class Frozen(Instance):
    """An object of a frozen dataclass, which can be a key."""

    def is_key(self) -> bool:
        return is_key(self.row())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and self.owner is other.owner and self.row() == other.row()

    def __hash__(self) -> int:
        if not self.is_key():  # its fields have become unknown since it was made a key
            raise Refusal("a dataclass as a key that differs from turn to turn", "use a tuple")
        return hash(self.row())


class Member(Instance):
    """A constant of an Enum."""

    def __init__(self) -> None:
        pass

    def is_key(self) -> bool:
        return True

    __eq__: Callable[..., Any] = object.__eq__
    __hash__: Callable[..., Any] = object.__hash__


class Tagged:
    """A tuple, int or str whose class is the program's. It differs only in attributes and text."""

    owner: Class
    fields: dict[str, Any]


class IntMember(Tagged, int):
    is_enum_constant = True


class StrMember(Tagged, str):
    is_enum_constant = True


class Record(Tagged, tuple[Any, ...]):
    pass


def record(owner: Class, values: Any) -> Record:
    made = Record(values)
    made.owner, made.fields = owner, dict(zip(owner.annotated, made, strict=True))
    return made
