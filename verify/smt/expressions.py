"""The executor's expressions, evaluated in Python's order."""

from __future__ import annotations

import ast
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import FunctionType
from typing import Any

from .memory import Memory
from .paths import Refusal, current
from .primitives import LEFT_OUT, METHODS, WRITERS, as_a_set, mapped
from .shared import Shared, Subset
from .source import Definition, Place, names_in
from .values import Instance, Items, Opaque, Routine, content

# Each operator, and its form in an augmented assignment.
ARITHMETIC: dict[type, tuple[Callable[[Any, Any], Any], ...]] = {
    ast.Add: (operator.add, operator.iadd),
    ast.Sub: (operator.sub, operator.isub),
    ast.Mult: (operator.mul, operator.imul),
    ast.FloorDiv: (operator.floordiv, operator.ifloordiv),
    ast.Mod: (operator.mod, operator.imod),
    ast.Pow: (operator.pow, operator.ipow),
    ast.BitOr: (operator.or_, operator.ior),
    ast.BitAnd: (operator.and_, operator.iand),
    ast.BitXor: (operator.xor, operator.ixor),
    ast.LShift: (operator.lshift, operator.ilshift),
    ast.RShift: (operator.rshift, operator.irshift),
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}


def arithmetic(op: ast.operator, a: Any, b: Any, in_place: bool) -> Any:
    if type(op) not in ARITHMETIC or (isinstance(op, ast.Mod) and isinstance(a, str | bytes)):
        raise Refusal("this operator")
    plain, augmented = ARITHMETIC[type(op)]
    return augmented(a, b) if in_place else plain(a, b)


def _identity_is_known(a: object, b: object) -> bool:
    return a is None or b is None or type(a) is type(b) is bool


class Scope(Opaque):
    """The variables of one call or comprehension. `function` is the live one that it lies in."""

    def __init__(self, function: FunctionType, names: Iterable[str], outer: Scope | None) -> None:
        self.function, self.names, self.outer = function, frozenset(names), outer
        self.variables: dict[str, Any] = {}

    def parts(self) -> Iterable[Any]:
        return self.variables, self.outer

    def place(self, node: ast.stmt | ast.expr) -> Place:
        return Place(self.function.__code__.co_filename, node.lineno)

    def owner(self, name: str) -> Scope | None:
        if name in self.names:
            return self
        return None if self.outer is None else self.outer.owner(name)


class Expressions(ABC):
    def __init__(self, subset: Subset) -> None:
        self.subset, self.shared = subset, Shared(subset)

    @abstractmethod
    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any: ...

    @abstractmethod
    def define(self, node: Definition, scope: Scope) -> Routine: ...

    def memory(self, root: object) -> Memory:
        return Memory(root, self.shared.objects)

    def value(self, node: ast.expr, scope: Scope) -> Any:
        current().step()
        match node:
            case ast.Name(name):
                return self.variable(name, scope)
            case ast.Constant(None | int() | str() | bytes() as constant):
                return constant
            case ast.Tuple(parts):
                return tuple(self._values(parts, scope))
            case ast.List(parts):
                return self._values(parts, scope)
            case ast.Set(parts):
                return self.subset.sets(set(self._values(parts, scope)))
            case ast.Dict(keys, values):
                made: Any = {}
                for key, each in zip(keys, values, strict=True):
                    if key:
                        made.update([self._values([key, each], scope)])
                    else:
                        made.update({**self.value(each, scope)})
                return made
            case ast.Subscript(owner, index):
                return self.value(owner, scope)[self.value(index, scope)]
            case ast.Slice(lower, upper, step):
                return slice(*[each and self.value(each, scope) for each in (lower, upper, step)])
            case ast.Attribute(owner, name):
                return self.attribute(self.value(owner, scope), name)
            case ast.UnaryOp(ast.Not(), operand):
                return not self.value(operand, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand, scope)
            case ast.BinOp(left, op, right):
                return self.operate(op, self.value(left, scope), self.value(right, scope))
            case ast.BoolOp(op, [*early, last]):
                for each in early:
                    if bool(found := self.value(each, scope)) == isinstance(op, ast.Or):
                        return found
                return self.value(last, scope)
            case ast.Compare():
                return self._compare(node, scope)
            case ast.IfExp(test, then, otherwise):
                return self.value(then if self.value(test, scope) else otherwise, scope)
            case ast.Call(callee, arguments, keywords):
                starred = any(isinstance(each, ast.Starred) for each in arguments)
                if not any(starred or each.arg is None for each in keywords):
                    function, given = self.value(callee, scope), self._values(arguments, scope)
                    named = {str(each.arg): self.value(each.value, scope) for each in keywords}
                    return self.call(function, *given, **named)
            case ast.Lambda():
                return self.define(node, scope)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                if not any(each.is_async for each in node.generators):
                    return self._comprehension(node, scope)
        raise Refusal(f"`{ast.unparse(node)[:60]}`")

    def variable(self, name: str, scope: Scope) -> Any:
        owner = scope.owner(name)
        if owner is None:
            return self.shared.lookup(scope.function, name)
        if name not in owner.variables:
            raise Refusal(f"`{name}`, which may have no value yet")
        return owner.variables[name]

    def operate(self, op: ast.operator, a: Any, b: Any, in_place: bool = False) -> Any:
        if in_place and type(a) in (list, dict):
            self.writable(a)
        result = arithmetic(op, a, b, in_place)
        if isinstance(result, float | set):
            raise Refusal(f"a {type(result).__name__}")
        return result

    def writable(self, value: Any) -> Any:
        if id(value) in self.shared.objects:
            raise Refusal("a change to something that outlives the call")
        return value

    def attribute(self, owner: Any, name: str, /) -> Any:
        if type(name) is not str or name.startswith("__"):
            raise Refusal("a special attribute")
        if type(owner) is Instance:
            if name in owner.fields:
                return owner.fields[name]
            return self.member(owner.owner, name, owner)
        if type(owner) is type and owner.__module__ != "builtins":
            return self.member(owner, name, None)
        if isinstance(owner, tuple) and name in getattr(owner, "_fields", ()):
            return getattr(owner, name)
        owner = content(owner) if type(owner) is bytes else owner
        if name not in METHODS.get(type(owner), ()):
            raise Refusal(f"the attribute `{name}`")
        return Routine(getattr(self.writable(owner) if name in WRITERS else owner, name), owner)

    def member(self, owner: type, name: str, instance: Instance | None) -> Any:
        """An attribute that the class holds, as seen from the instance if there is one."""
        self.shared.names.add(name)
        if name not in vars(owner):
            raise Refusal(f"the attribute `{name}`")
        found = vars(owner)[name]
        if type(found) is property and instance is not None:
            return self.call(self.shared.admit(found.fget, f"`{name}`"), instance)
        first: Any = instance if type(found) is FunctionType else None
        if type(found) in (staticmethod, classmethod) and type(found.__func__) is FunctionType:
            first, found = owner if type(found) is classmethod else None, found.__func__
        found = self.shared.admit(found, f"`{name}`")
        if first is None:
            return found
        return Routine(lambda *given, **named: self.call(found, first, *given, **named), first)

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value, scope)
            case ast.Tuple(parts) | ast.List(parts):
                for at, part in enumerate(parts):
                    if isinstance(part, ast.Starred):
                        items = list(value)
                        end = max(at, len(items) - len(parts[at + 1 :]))
                        value = [*items[:at], items[at:end], *items[end:]]
                for part, each in list(zip(parts, islice(value, len(parts) + 1), strict=True)):
                    self.assign(part, each, scope)
            case ast.Starred(rest):
                self.assign(rest, value, scope)
            case ast.Subscript(owner, index):
                self.writable(self.value(owner, scope))[self.value(index, scope)] = value
            case ast.Attribute(owner, name):
                self.set_attribute(self.value(owner, scope), name, value)
            case _:
                raise Refusal("this target")

    def bind(self, name: str, value: Any, scope: Scope) -> None:
        owner = scope.owner(name)
        if owner is None:
            raise Refusal(f"an assignment to `{name}`")
        owner.variables[name] = value

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if type(owner) is not Instance:
            raise Refusal("a change to something that outlives the call")
        if name.startswith("__") or inspect.isdatadescriptor(vars(owner.owner).get(name)):
            raise Refusal(f"an assignment to `{name}`")
        owner.fields[name] = value

    def _values(self, nodes: Iterable[ast.expr], scope: Scope) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values.extend(self.value(node.value, scope))
            else:
                values.append(self.value(node, scope))
        return values

    def _compare(self, node: ast.Compare, scope: Scope) -> Any:
        a, result = self.value(node.left, scope), True
        for op, right in zip(node.ops, node.comparators, strict=True):
            if not result:
                break
            b = self.value(right, scope)
            if isinstance(op, ast.Is | ast.IsNot) and not _identity_is_known(a, b):
                raise Refusal("`is`, other than with None or between known truth values")
            a, result = b, COMPARISONS[type(op)](a, b)
        return result

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, outer: Scope
    ) -> Any:
        first, *later = node.generators
        targets = (part for each in node.generators for part in ast.walk(each.target))
        scope = Scope(outer.function, names_in(targets, ast.Store), outer)
        element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt

        def results(clause: ast.comprehension, rest: list[Any], values: Any) -> Iterator[Any]:
            for each in values:
                self.assign(clause.target, each, scope)
                if not all(self.value(test, scope) for test in clause.ifs):
                    continue
                if rest:
                    yield from results(rest[0], rest[1:], self.value(rest[0].iter, scope))
                else:
                    yield self.value(element, scope)

        source = self.value(first.iter, outer)
        if isinstance(source, Items) and not later and isinstance(node, ast.ListComp | ast.SetComp):
            one = self.pure(lambda item: next(results(first, [], [item]), LEFT_OUT), outer)
            items = mapped(source, one)
            return items if isinstance(node, ast.ListComp) else as_a_set(items)
        made = results(first, later, iter(source))
        if isinstance(node, ast.SetComp):
            return self.subset.sets(set(made))
        return {ast.ListComp: list, ast.DictComp: dict}.get(type(node), iter)(made)

    def pure(self, function: Callable[[Any], Any], reaches: object) -> Callable[[Any], Any]:
        """`function`, refused if it changes anything when it stands for a sequence of calls."""

        def checked(item: Any) -> Any:
            if current().outer is None:
                return function(item)
            memory = self.memory(reaches)
            before, result = memory.snapshot(), function(item)
            if before.differences(memory.snapshot()):
                raise Refusal("a side effect on each item of a sequence of unknown length")
            return result

        return checked
