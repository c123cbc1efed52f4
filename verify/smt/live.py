"""Python's live objects beside the interpreter's values.

A notebook's function has no file to interpret, so what it reads is copied as it is now. A file is
interpreted, and what comes of that must be what Python really loaded.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import dataclasses
import enum
import inspect
import sys
import warnings
from abc import ABCMeta
from collections import deque, namedtuple
from functools import cache
from types import CodeType, FunctionType, GenericAlias, GetSetDescriptorType, ModuleType, UnionType
from typing import Any

from .console import PLAIN
from .executor import Executor
from .library import ADVICE, FUNCTIONS, MODULES, Builtin, Cached, Module, builtin
from .objects import (
    DATACLASS,
    ENUM_BASES,
    FROZEN,
    METHOD_MARKS,
    RECORD,
    Class,
    EnumClass,
    Frozen,
    Function,
    Instance,
    Marked,
    Scope,
    Tagged,
    is_marked,
    record,
    require_builtins_for_dataclasses,
)
from .operations import key, native
from .paths import Refusal
from .source import Definition, Names, NotUnderstood, Place, Source, codes, first_line, names_in
from .values import MISSING, Unknown

# What Python puts in a class by itself, and no code in the subset can set off.
AUTOMATIC = {
    *("__module__", "__qualname__", "__doc__", "__dict__", "__weakref__", "__annotations__"),
    *("__firstlineno__", "__static_attributes__", "__annotate_func__", "__annotations_cache__"),
    *("__dataclass_params__", "__dataclass_fields__", "__match_args__", "__orig_bases__"),
    *("__slotnames__", "__classdictcell__"),
}
POSTPONED = __future__.annotations.compiler_flag
CONSTANT = "A"  # the only one of the new enum with which a live one is compared


class Adoption:
    """Copies live values for the interpreter. What it does not understand becomes unknown."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        executor.libraries |= MODULES & sys.modules.keys()
        self._copies: dict[int, tuple[Any, Any]] = {}  # by id: the live object and its copy
        self._variables: dict[int, dict[str, Any]] = {}  # by the id of some live globals
        self._read = cache(Source.read)

    def scope_of(self, function: FunctionType) -> Scope:
        """The cells of a notebook have a source each, and share their variables."""
        source = self._read(function.__code__.co_filename)
        scope = Scope(source, source.tree, Names(), None)
        scope.variables = self._variables.setdefault(id(function.__globals__), {})
        return scope

    def has_read(self, holder: object, key: str | None) -> bool:
        """Whether this container has been copied, or with a key, that variable in it."""
        if key is not None and id(holder) in self._variables:
            return key in self._variables[id(holder)]
        return id(holder) in self._copies

    def value(self, live: Any, name: str) -> Any:
        if type(live) in PLAIN and live == live:
            return live
        if id(live) not in self._copies:
            try:
                self._keep(live, self._copy(live, name))
            except Refusal as refusal:
                self._keep(live, Unknown(refusal.what, refusal.advice))
        return self._copies[id(live)][1]

    def _keep(self, live: Any, copy: Any) -> Any:
        """The first copy counts. One part of a cycle may be met again before it is finished."""
        return self._copies.setdefault(id(live), (live, copy))[1]

    def _reserve(self, namespace: dict[str, Any] | None) -> None:
        """Variables are copied one by one, so a copy of their dict would not follow them."""
        unknown = Unknown("a dict of variables, as from `globals` or `vars`")
        if namespace is not None and not isinstance(self._keep(namespace, unknown), Unknown):
            unknown.refuse()

    def _copy(self, live: Any, name: str) -> Any:
        kind = type(live)
        if kind in (frozenset, set, dict) and not all(part in live for part in live):
            raise Refusal(f"`{name}`, in which a key has changed")
        if kind in (tuple, frozenset, set):
            parts = [self.value(part, name) for part in live]
            return kind(parts if kind is tuple else map(key, parts))
        if kind in (list, deque):
            made = self._keep(live, [] if kind is list else deque(maxlen=live.maxlen))
            made.extend([self.value(part, name) for part in live])
            return made
        if kind is dict:
            keys, made = [key(self.value(part, name)) for part in live], self._keep(live, {})
            made.update(zip(keys, [self.value(part, name) for part in live.values()], strict=True))
            return made
        if kind is ModuleType and live.__name__ in MODULES and sys.modules[live.__name__] is live:
            return Module(live.__name__)
        for known in FUNCTIONS:
            if builtin(known).real is live:
                return builtin(known)
        if kind in (GenericAlias, UnionType) or kind.__module__ == "typing":
            return Builtin("a type", live)
        if kind is ABCMeta and live.__module__ == "collections.abc":
            return builtin(f"collections.abc.{live.__name__}")
        if kind is FunctionType:
            return self._function(live)
        if kind in (property, staticmethod, classmethod):
            inner = live.fget if kind is property else live.__func__
            return Marked(kind.__name__, self.value(inner, name))
        if kind in (type, enum.EnumType) and live.__module__ != "builtins":
            return self._class(live)
        owner = self.value(kind, name) if kind.__module__ != "builtins" else None
        if not isinstance(owner, Class):
            what = f"`{name}`, which holds a `{kind.__name__}`"
            raise Refusal(what, ADVICE.get(kind.__name__, ""))
        is_stray = isinstance(live, enum.Enum) and not any(live is other for other in type(live))
        if is_stray or (owner.kind == RECORD and len(live) != len(live._fields)):
            raise Refusal(f"`{name}`, which was not made by its class")
        if owner.kind == RECORD:
            return record(owner, [self.value(part, name) for part in live])
        if isinstance(owner, EnumClass):
            return owner.constants[live.name]
        if any(type(field) is not str or field.startswith("__") for field in vars(live)):
            raise Refusal(f"`{name}`, which has a special attribute of its own")
        if id(vars(live)) in self._copies:
            raise Refusal(f"`{name}`, which shares its attributes with another object")
        self._reserve(vars(live))
        made = self._keep(live, (Frozen if owner.kind == FROZEN else Instance)(owner, {}))
        made.fields.update({field: self.value(part, field) for field, part in vars(live).items()})
        return made

    def _function(self, live: FunctionType) -> Function:
        if live.__code__.co_freevars:
            what = f"`{live.__name__}`, which shares variables with the function that made it"
            raise Refusal(what, "put the code in a file")
        given = getattr(live, "__builtins__", None)
        if given is not vars(builtins) or type(live.__globals__) is not dict:
            raise Refusal(f"`{live.__name__}`, which has builtins of its own")
        self._reserve(vars(builtins))
        self._reserve(live.__globals__)
        self._reserve(live.__kwdefaults__)
        scope = self.scope_of(live)
        node = _definition(live.__code__, scope.source)
        if scope.source.code.co_flags & ~live.__code__.co_flags & POSTPONED:
            raise Refusal(f"`{live.__name__}`, whose source is not the running code")
        declared = (part.names for part in ast.walk(node) if isinstance(part, ast.Global))
        require_builtins_for_dataclasses(name for names in declared for name in names)
        made: Function = self._keep(live, Function(self.executor, node, scope, {}))
        for name, default in _defaults(live).items():
            made.defaults[name] = self.value(default, name)
        for name in sorted(names_in([node]) & live.__globals__.keys() - scope.variables.keys()):
            scope.variables[name] = self.value(live.__globals__[name], name)
        return made

    def _class(self, live: Any) -> Class:
        if isinstance(live, enum.EnumType):
            made, own = self._enum(live)
        elif live.__bases__ == (tuple,) and {"_fields", "_make"} <= vars(live).keys():
            made, own = self._named_tuple(live)
        elif live.__bases__ != (object,):
            raise Refusal(f"the base of the class `{live.__name__}`")
        elif "__dataclass_params__" in vars(live):
            made, own = self._dataclass(live)
        else:
            own = _written_members(live, type("New", (), {}))
            made = Class(live.__name__, dict.fromkeys(own))
        kept: Class = self._keep(live, made)  # before its methods, which may name it
        kept.members.update({name: self.value(part, name) for name, part in own.items()})
        return kept

    # Each of these returns the class, and the live members that it has yet to be given.

    def _enum(self, live: Any) -> tuple[Class, dict[str, Any]]:
        *mixed_in, base = live.__bases__
        names = tuple(kind.__name__ for kind in live.__bases__)
        is_standard = getattr(enum, base.__name__, None) is base and mixed_in in ([], [str])
        if not is_standard or names not in ENUM_BASES:
            raise Refusal(f"the base of the class `{live.__name__}`")
        value = 1 if base is enum.IntEnum else "a"
        mixin = str if mixed_in else None
        new = base("New", {CONSTANT: value}, type=mixin)
        if any(vars(constant).keys() != vars(new[CONSTANT]).keys() for constant in live):
            raise Refusal(f"the enum `{live.__name__}`, whose constants have more attributes")
        defined = {name: constant.value for name, constant in live.__members__.items()}
        if _outline(live) != _outline(native(base, "New", defined, type=mixin)):
            raise Refusal(f"the enum `{live.__name__}`, which was changed after it was made")
        values = {name: self.value(part.value, name) for name, part in live.__members__.items()}
        own = {
            name: part for name, part in _written_members(live, new).items() if name not in values
        }
        methods = dict.fromkeys(own, Marked("property"))  # to stand for them until they are copied
        made = EnumClass(live.__name__, values | methods, names)
        if made.constants.keys() != values.keys():
            raise Refusal(f"the enum `{live.__name__}`, which has a function for a value")
        return made, own

    def _named_tuple(self, live: Any) -> tuple[Class, dict[str, Any]]:
        make: Any = namedtuple  # mypy wants to know the fields
        own = _written_members(live, make("New", live._fields, rename=True))
        if own.keys() & {*live._fields, "_make", "_replace", "_asdict"}:
            raise Refusal(f"the fields of the named tuple `{live.__name__}`")
        made = Class(live.__name__, dict.fromkeys(own), live._fields).with_fields(RECORD)
        made.defaults = {name: self.value(x, name) for name, x in _defaults(live.__new__).items()}
        return made, own

    def _dataclass(self, live: Any) -> tuple[Class, dict[str, Any]]:
        options, fields = live.__dataclass_params__, dataclasses.fields(live)
        is_ordinary = (
            options.init
            and options.eq
            and not options.unsafe_hash
            and len(fields) == len(live.__dataclass_fields__)
            and all(x.init and x.compare and x.repr and not x.kw_only for x in fields)
        )
        if not is_ordinary:
            raise Refusal(f"the options of the dataclass `{live.__name__}`")
        require_builtins_for_dataclasses(getattr(live.__eq__, "__globals__", ()))
        for field in fields:
            kind = type(vars(live).get(field.name))
            if hasattr(kind, "__get__") or hasattr(kind, "__set__"):
                raise Refusal(f"the field `{field.name}`, which is a property or the like")
        own = _written_members(live, _dataclass_like(live))
        made = Class(live.__name__, dict.fromkeys(own), tuple(field.name for field in fields))
        made.with_fields(FROZEN if options.frozen else DATACLASS).defaults = {}
        defaults = _defaults(live.__init__)
        for field in fields:
            if field.default_factory is not dataclasses.MISSING:
                factory = self.value(field.default_factory, field.name)
                made.defaults[field.name] = Marked("field", factory)
            elif field.name in defaults:
                made.defaults[field.name] = self.value(defaults[field.name], field.name)
        return made, own


def _outline(kind: Any) -> object:
    """All that code can see of an enum's constants: each in turn, by its name and by its value."""
    by_name = {name: getattr(kind, name, None) for name in kind.__members__}
    listings = dict(enumerate(kind)), kind.__members__, by_name, kind._value2member_map_

    def described(constant: Any) -> object:
        itself = constant.__getnewargs__() if isinstance(constant, int | str) else None
        return type(constant) is kind and (constant.name, constant.value, itself)

    return [[(key, described(found)) for key, found in listing.items()] for listing in listings]


def _dataclass_like(live: Any) -> type:
    """A new dataclass, for which Python generates the methods that it did for this one."""
    make: Any = dataclasses.field  # mypy takes its result for the default
    fields = [
        (field.name, object, make(default=field.default, default_factory=field.default_factory))
        for field in dataclasses.fields(live)
    ]
    options = live.__dataclass_params__
    members = {"__post_init__": None} if "__post_init__" in vars(live) else {}
    return dataclasses.make_dataclass(
        "New", fields, namespace=members, frozen=options.frozen, order=options.order
    )


def _written_members(live: type, new: type) -> dict[str, Any]:
    """The members that Python did not generate, as it did those of this new class."""
    generated = {name: _origin(part, new) for name, part in vars(new).items()}
    if missing := generated.keys() - vars(live).keys() - AUTOMATIC - {CONSTANT}:
        raise Refusal(f"the class `{live.__name__}`, whose `{min(missing)}` has been deleted")
    if "__dict__" in vars(live) and type(vars(live)["__dict__"]) is not GetSetDescriptorType:
        raise Refusal(f"the class `{live.__name__}`, which has a `__dict__` of its own")
    return {
        name: part
        for name, part in vars(live).items()
        if name not in AUTOMATIC and generated.get(name) != _origin(part, live)
    }


def _origin(member: Any, owner: type) -> object:
    """Equal for two classes' members that Python generated in the same way."""

    def captured(value: Any) -> object:
        if value is owner or type(value) is set:  # of the objects that `__repr__` is within
            return type(value)
        if type(value) is FunctionType and inner.__name__ != "__init__":  # which has the factories
            return _origin(value, owner)
        is_plain = type(value) in (str, int, tuple) and inner.__name__ != "__init__"
        return value if is_plain else id(value)

    inner = getattr(member, "__func__", member)
    if type(inner) is FunctionType:
        held = [captured(cell.cell_contents) for cell in inner.__closure__ or ()]
        return type(member), inner.__code__.co_filename, _essence(inner.__code__), held
    if type(member).__name__ == "_tuplegetter":
        return member.__reduce__()[1][0]  # the place of a named tuple's field
    return id(member) if callable(member) else type(member)


def _defaults(function: FunctionType) -> dict[str, Any]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    placed = zip(reversed(names), reversed(function.__defaults__ or ()), strict=False)
    return (function.__kwdefaults__ or {}) | dict(placed)


def _definition(code: CodeType, source: Source) -> Definition:
    """The line number only suggests candidates. Each is compiled, and must give the same code."""
    # A call on an imported name compiles differently, unless a notebook compiled it apart.
    imports = [node for node in source.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    for node in ast.walk(source.tree):
        is_candidate = isinstance(node, Definition) and first_line(node) == code.co_firstlineno
        if is_candidate and any(_compiles_to(code, before, node) for before in ([], imports)):
            return node  # type: ignore[return-value]
    raise Refusal(f"`{code.co_name}`, whose source is missing or is not the running code")


def _compiles_to(code: CodeType, before: list[Any], node: Any) -> bool:
    statement = ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else node
    module = ast.Module([*before, statement], [])
    flags = code.co_flags & POSTPONED
    try:
        with warnings.catch_warnings(action="ignore"):
            compiled = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    except SyntaxError:
        return False
    # The function's own code comes after that of any lambda among its defaults and decorators.
    own = [constant for constant in compiled.co_consts if isinstance(constant, CodeType)][-1]
    return _essence(own) == _essence(code)


def _essence(value: object) -> object:
    """All that decides what a piece of code does."""
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_essence, value))
    if not isinstance(value, CodeType):
        return type(value), repr(value) if type(value) is not int else value
    kinds = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR
    return (
        (value.co_code, value.co_exceptiontable, value.co_flags & (kinds | inspect.CO_COROUTINE)),
        (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount),
        (value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars),
        _essence(value.co_consts),
    )


def require_agreement(module: Scope, live: dict[str, Any], place: Place) -> None:
    """Raise NotUnderstood if the file has changed since it was loaded, or its module has."""
    compared: set[tuple[int, int]] = set()

    def all_agree(values: dict[str, Any], lives: Any) -> bool:
        return all(agrees(value, lives.get(name, MISSING)) for name, value in values.items())

    def module_agrees(scope: Scope, lives: dict[str, Any]) -> bool:
        if (id(scope), id(lives)) not in compared:
            compared.add((id(scope), id(lives)))
            hiding = names_in([scope.source.tree]) & lives.keys() & vars(builtins).keys()
            for name in sorted(scope.variables.keys() | hiding):
                value = scope.variables.get(name, MISSING)
                if not name.startswith((".", "__name__")) and not agrees(
                    value, lives.get(name, MISSING)
                ):
                    raise NotUnderstood(place, f"`{name}`, which is not what its source file says")
        return True

    def agrees(value: Any, real: Any) -> bool:
        if isinstance(value, Function):
            return type(real) is FunctionType and function_agrees(value, real)
        if isinstance(value, Cached):
            return type(real) is type(cache(len)) and agrees(value.function, real.__wrapped__)
        if isinstance(value, Scope):
            return type(real) is ModuleType and module_agrees(value, vars(real))
        if type(value) in PLAIN:
            return type(value) is type(real) and value == real
        if (id(value), id(real)) in compared:
            return True
        if type(value) is not tuple:
            compared.add((id(value), id(real)))
        if isinstance(value, Class):
            members = vars(real) if isinstance(real, type) else {"": None}
            extra = members.keys() - value.members.keys() - AUTOMATIC
            extra -= set() if value.slots is None else {"__slots__", *value.slots}
            return all_agree(value.members, members) and bool(value.kind or not extra)
        if isinstance(value, Instance | Tagged):
            fields = {name: getattr(real, name, MISSING) for name in value.fields}
            return agrees(value.owner, type(real)) and all_agree(value.fields, fields)
        if is_marked(value, *METHOD_MARKS):
            return agrees(value.value, getattr(real, "fget", getattr(real, "__func__", None)))
        if type(value) in (tuple, list, deque, dict, set, frozenset):
            if type(value) is not type(real) or len(value) != len(real):
                return False
            if isinstance(value, set | frozenset):
                return all(part in real for part in value if type(part) in PLAIN)
            is_dict = type(value) is dict
            pairs = ([*x, *x.values()] if is_dict else x for x in (value, real))
            return all(map(agrees, *pairs))
        if isinstance(value, Builtin) and value.function is not None:
            return value.real is real
        return value is not MISSING

    def function_agrees(function: Function, real: FunctionType) -> bool:
        if (id(function), id(real)) in compared:
            return True
        compared.add((id(function), id(real)))
        code, scope = real.__code__, function.scope
        if code.co_firstlineno != first_line(function.node) or code not in codes(scope.source.code):
            return False
        if code.co_name != getattr(function.node, "name", "<lambda>") and "__" not in code.co_name:
            return False
        for name, cell in zip(code.co_freevars, real.__closure__ or (), strict=True):
            variables = scope.owner(name).variables
            if name in variables and not agrees(
                variables[name], native(lambda c=cell: c.cell_contents)
            ):
                return False
        return all_agree(function.defaults, _defaults(real)) and module_agrees(
            scope.owner(".module"), real.__globals__
        )

    module_agrees(module, live)
