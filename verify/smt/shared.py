"""What outlives a call: globals, builtins, default arguments and the attributes of classes.

A proof takes them as they are when it starts. That is sound only if they stay so. The executor
refuses to write to any of them, and `audit` refuses those that other code in the module may change.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator, Mapping
from types import BuiltinFunctionType, FunctionType
from typing import Any, NamedTuple

from .loading import REFLECTION, audit_loading
from .paths import Refusal
from .primitives import READERS
from .source import (
    Definition,
    NotUnderstood,
    Place,
    codes,
    definition,
    first_line,
    functions_of,
    parsed,
    start_of,
)
from .values import ATOMS, Members, is_plain

# Special names that a class may have, since no code in the subset can set them off unseen.
HARMLESS = {
    *("__init__", "__repr__", "__str__", "__module__", "__qualname__", "__doc__", "__dict__"),
    *("__weakref__", "__annotations__", "__firstlineno__", "__static_attributes__"),
    *("__annotate_func__", "__annotations_cache__"),
}
READING = {
    "len",
    "list",
    "tuple",
    "dict",
    "sorted",
    "sum",
    "min",
    "max",
    "enumerate",
    "zip",
    "print",
}


class Subset(NamedTuple):
    """The part of Python that an executor takes."""

    refused: tuple[type[Any], ...]  # kinds of node
    builtins: Mapping[Any, Any]  # each with what stands in for it
    sets: type[Members]

    def has_builtin(self, value: object) -> bool:
        return type(value) in (type, BuiltinFunctionType) and value in self.builtins


class Shared:
    def __init__(self, subset: Subset) -> None:
        self.subset = subset
        self.objects: dict[int, Any] = {}  # by id: all that has been let in, atoms aside
        self.names: set[str] = set()
        self._definitions: dict[FunctionType, Definition] = {}

    def definition(self, function: FunctionType) -> Definition:
        if function not in self._definitions:
            self._definitions[function] = definition(function, self.subset.refused)
        return self._definitions[function]

    def lookup(self, function: FunctionType, name: str) -> Any:
        self.names.add(name)
        for namespace in function.__globals__, getattr(function, "__builtins__", {}):
            if name in namespace and type(namespace) is dict:
                return self.admit(namespace[name], f"`{name}`")
        raise Refusal(f"`{name}`, which is not defined")

    def admit(self, value: Any, name: str) -> Any:
        """The value, if it is made of things whose behaviour the executor knows."""
        if type(value) in (set, frozenset) and all(map(is_plain, value)):
            self.objects[id(value)] = value
            return self.subset.sets(value)
        self._admit(value, name)
        return value

    def _admit(self, value: Any, name: str) -> None:
        if type(value) in ATOMS or id(value) in self.objects:
            return
        is_builtin = self.subset.has_builtin(value)
        if type(value) is type and not is_builtin:
            special = {each for each in vars(value) if each.startswith("__")} - HARMLESS
            if value.__module__ == "builtins" and hasattr(builtins, value.__name__):
                raise Refusal(name)
            # `dict(value)` would call `keys` itself, unseen.
            if special or hasattr(value, "keys") or value.__bases__ != (object,):
                raise Refusal(f"{name}, a class with a base or with special methods")
        elif type(value) not in (tuple, list, dict, FunctionType) and not is_builtin:
            raise Refusal(name)
        elif type(value) is FunctionType and vars(value):
            raise Refusal(f"{name}, a function with attributes")
        self.objects[id(value)] = value
        for part in _contents(value):
            self._admit(part, name)

    def audit(self) -> None:
        """Refuse a constant that other code may change, or that may differ in the next run.

        It reads every function in the modules that the proof entered, whether it ran or not.
        """
        ran = {start_of(each) for each in self._definitions}
        for namespace in {id(f.__globals__): f.__globals__ for f in self._definitions}.values():
            exposed = {name: value for name, value in namespace.items() if self._exposes(value)}
            functions = functions_of(namespace)
            functions += [each for each in self._definitions if each.__globals__ is namespace]
            for function in functions:
                code = function.__code__
                mentions = {name for each in codes(code) for name in each.co_names}
                if not parsed(code.co_filename).body and mentions & {*exposed, *self.names}:
                    raise NotUnderstood(start_of(function), "a function that has no source")
            for file in sorted({each.__code__.co_filename for each in functions}):
                for function_node in _outermost_functions(parsed(file)):
                    followed = Place(file, first_line(function_node)) in ran
                    for line, what in self._changes(function_node, exposed, followed):
                        raise NotUnderstood(Place(file, line), what)
        audit_loading(list(self._definitions), self.names)

    def _exposes(self, value: Any) -> bool:
        """Whether the value is, or holds, a list, dict or set that the proof has read."""
        return any(id(each) in self.objects for each in _mutable_parts(value))

    def _changes(
        self, function: Definition, exposed: dict[str, Any], followed: bool
    ) -> Iterator[tuple[int, str]]:
        """A function that the proof followed may pass a table around; others may only read it."""
        allowed = ("reads", "escapes") if followed else ("reads",)
        parents = {part: node for node in ast.walk(function) for part in ast.iter_child_nodes(node)}
        for node in parents:
            match node:
                case ast.Global(names):
                    for name in sorted(self.names.intersection(names)):
                        yield node.lineno, f"`{name}`, which a function can rebind"
                case ast.Name(name) | ast.Attribute(_, name) if name in REFLECTION:
                    yield node.lineno, f"a module that uses `{name}`, which can change anything"
                case ast.Attribute(owner, name, ast.Store() | ast.Del()) if name in self.names:
                    local = isinstance(owner, ast.Name) and owner.id not in self.names
                    if not (local and (followed or ast.unparse(owner) == "self")):
                        yield node.lineno, f"`{name}`, which a function can rebind"
                case ast.Name(name, ast.Load()) if name in exposed:
                    if _use(node, [exposed[name]], parents) not in allowed:
                        yield node.lineno, f"`{name}`, which a function can change"
                case ast.Attribute(_, name, ast.Load()) if name in self.names:
                    owners = [each for each in self.objects.values() if type(each) is type]
                    values = [vars(each).get(name) for each in owners] + [exposed.get(name)]
                    if _use(node, list(filter(self._exposes, values)), parents) not in allowed:
                        yield node.lineno, f"`{name}`, which a function can change"


def _use(node: ast.AST, values: list[Any], parents: dict[ast.AST, ast.AST]) -> str:
    """What the code around `node` does to it, if it is one of `values`: reads, changes, escapes."""
    values = [each for each in values if _mutable_parts(each)]
    if not values:
        return "reads"
    parts = [part for each in values for part in _contents(each)]
    flat = not any(map(_mutable_parts, parts))
    match parent := parents[node]:
        case ast.Subscript(owner, _, ast.Store() | ast.Del()) if owner is node:
            return "changes"
        case ast.Subscript(owner, index) if owner is node:
            shares_parts = isinstance(index, ast.Slice) and not flat
            return _use(parent, parts + values if shares_parts else parts, parents)
        case ast.Attribute(_, method):
            return "changes" if method not in READERS else "reads" if flat else "escapes"
        case ast.Compare():
            return "reads"
        case ast.For() | ast.comprehension() | ast.Starred() | ast.Assign([ast.Tuple()]) if flat:
            return "reads"
        case ast.Call(ast.Name(name)) if name in READING and (flat or name in ("len", "print")):
            return "reads"
    return "escapes"


def _contents(value: Any) -> list[Any]:
    if type(value) is dict:
        return [*value, *value.values()]
    return list(value) if type(value) in (tuple, list) else []


def _mutable_parts(value: Any) -> list[Any]:
    found, seen = [value], {id(value)}
    for each in found:
        for part in _contents(each):
            if type(part) not in ATOMS and id(part) not in seen:
                seen.add(id(part))
                found.append(part)
    return [each for each in found if type(each) in (list, dict, set)]


def _outermost_functions(node: ast.AST) -> Iterator[Any]:
    """What is outside them has run already, when the module was loaded."""
    for part in ast.iter_child_nodes(node):
        if isinstance(part, Definition | ast.AsyncFunctionDef):
            yield part
        else:
            yield from _outermost_functions(part)
