"""Expressions and assignments, evaluated in Python's order."""

from __future__ import annotations

import ast
import builtins
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from . import operations as do
from .console import PLAIN, Console, formatted, is_plain, percent, text
from .containers import attribute, is_endless
from .generators import SOURCE, Generator
from .library import Builtin, builtin, print_all
from .memory import Memory
from .objects import Class, Function, Scope, readable
from .operations import Derived, items_of, truth
from .paths import Raised, Refusal, current
from .sequences import LEFT_OUT, Items, as_a_set, mapped
from .source import Comprehension, Constant, Definition, Names, has_part, names_in
from .values import END, MISSING, ORDERS, Iterator, Number, StandIn, Text, apply, joined

OPERATORS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.BitOr, ast.BitAnd),
    *(ast.BitXor, ast.LShift, ast.RShift, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)
SYMBOLS: dict[type, str] = dict(zip(OPERATORS, [*do.ARITHMETIC, *ORDERS], strict=True))
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: do.equal,
    ast.NotEq: lambda a, b: do.opposite(do.equal(a, b)),
    ast.In: lambda a, b: do.contains(b, a),
    ast.NotIn: lambda a, b: do.opposite(do.contains(b, a)),
    ast.Is: do.identical,
    ast.IsNot: lambda a, b: not do.identical(a, b),
}
ELLIPSIS = Builtin("...", ...)
# The only special variables that a program may assign. Python gives others a meaning.
ABOUT_THE_FILE = ("all", "author", "copyright", "date", "email", "license", "version")


class Expressions(ABC, Constant):
    def __init__(self) -> None:
        self.console = Console()
        self.is_program = False

    @abstractmethod
    def define(self, node: Definition, scope: Scope) -> Function: ...

    @abstractmethod
    def collect(self, node: ast.ListComp, source: Any, scope: Scope) -> Any:
        """Run a comprehension as a `for` statement."""

    def value(self, node: ast.expr, scope: Scope) -> Any:
        current().step()
        match node:
            case ast.Name(name):
                return self.variable(name, scope)
            case ast.Constant(constant) if type(constant) in PLAIN or constant is ...:
                return ELLIPSIS if constant is ... else constant
            case ast.Subscript(owner, index):
                return do.item(self.value(owner, scope), self.value(index, scope))
            case ast.Attribute(owner, name):
                return attribute(self.value(owner, scope), name)
            case ast.Call():
                return self._call(node, scope)
            case ast.Compare():
                return self._compare(node, scope)
            case ast.BinOp(left, op, right):
                a, b = self.value(left, scope), self.value(right, scope)
                if isinstance(a, str) and isinstance(right, ast.Tuple):
                    _require_any_order(b[:-1], right)
                is_one_item = isinstance(left, ast.List) and type(a) is list and len(a) == 1
                if is_one_item and isinstance(op, ast.Mult) and isinstance(b, Number):
                    return self.console.repeated(node, a, b)
                return self.operate(op, a, b)
            case ast.Tuple(parts):
                return tuple(self._values(parts, scope))
            case ast.List(parts):
                return self.console.new_list(node, self._values(parts, scope))
            case ast.Set(parts):
                return set(map(do.key, self._values(parts, scope)))
            case ast.Dict(keys, values):
                made: dict[Any, Any] = {}
                for key, part in zip(keys, values, strict=True):
                    if key:
                        do.set_item(made, self.value(key, scope), self.value(part, scope))
                    else:
                        made.update(_mapping(self.value(part, scope)))
                return made
            case ast.Slice(lower, upper, step):
                return slice(*[end and self.value(end, scope) for end in (lower, upper, step)])
            case ast.UnaryOp(ast.Not(), operand):
                return not truth(self.value(operand, scope))
            case ast.UnaryOp(op, operand):
                return do.unary(type(op).__name__, self.value(operand, scope))
            case ast.BoolOp(op, [*early, last]):
                for part in early:
                    if truth(found := self.value(part, scope)) == isinstance(op, ast.Or):
                        return found
                return self.value(last, scope)
            case ast.IfExp(test, then, otherwise):
                return self.value(then if self.holds(test, scope) else otherwise, scope)
            case ast.NamedExpr(target, source):
                self.assign(target, found := self.value(source, scope), scope)
                return found
            case ast.JoinedStr(parts):
                return joined([self.value(part, scope) for part in parts])
            case ast.FormattedValue(inner, conversion, form) if conversion != ord("a"):
                shown = self.value(inner, scope)
                if conversion != -1:
                    if form and names_in([form]):  # Pythons differ in which comes first
                        raise Refusal("a conversion with a computed format")
                    shown = text(shown, repr if conversion == ord("r") else str)
                return formatted(shown, self.value(form, scope) if form else "")
            case ast.Lambda():
                return self.define(node, scope)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                is_unpacking = isinstance(node, ast.DictComp) and not node.value  # `{**d for ...}`
                if not (is_unpacking or any(clause.is_async for clause in node.generators)):
                    return self._comprehension(node, scope)
        raise Refusal(f"`{ast.unparse(node)[:60]}`")

    def holds(self, node: ast.expr, scope: Scope) -> bool:
        return truth(self.value(node, scope))

    def variable(self, name: str, scope: Scope) -> Any:
        # Python binds some special names by itself, such as `__class__` in a method.
        if name.startswith("__") and name.endswith("__") and name != "__name__":
            raise Refusal(f"`{name}`", "do without it")
        owner = scope.owner(name)
        if name not in owner.variables and isinstance(owner.node, ast.ClassDef):
            while owner.outer is not None:
                owner = owner.outer
        if name in owner.variables:
            return readable(owner.variables[name])
        if owner.outer is None and not name.startswith("_") and hasattr(builtins, name):
            return builtin(name)
        raise Refusal(f"`{name}`, which may have no value yet", "give it one beforehand")

    def operate(self, op: ast.operator, a: Any, b: Any, in_place: bool = False) -> Any:
        if type(op) not in SYMBOLS:
            raise Refusal("this operator")
        if isinstance(op, ast.Mod) and type(a) is str:
            return percent(a, b)
        if isinstance(op, ast.BitOr) and isinstance(a, Class) and b is None:
            return builtin("object").operate("|", a, False)  # a hint such as `Die | None`
        return do.operate(SYMBOLS[type(op)], a, b, in_place)

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value, scope)
            case ast.Tuple(parts) | ast.List(parts):
                for part, found in zip(parts, unpacked(value, parts), strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, found, scope)
            case ast.Subscript(owner, index):
                do.set_item(self.value(owner, scope), self.value(index, scope), value)
            case ast.Attribute(owner, name):
                set_attribute(self.value(owner, scope), name, value)
            case _:
                raise Refusal("this target")

    def bind(self, name: str, value: Any, scope: Scope) -> None:
        owner = scope.owner(name)
        is_special = name.startswith("__") and name.endswith("__") and name.strip("_")
        is_method = isinstance(owner.node, ast.ClassDef) and isinstance(value, Function)
        is_method &= name not in ("__annotations__", "__name__")  # the class judges the others
        is_for_class = is_method or (name == "__slots__" and isinstance(owner.node, ast.ClassDef))
        if is_special and not is_for_class and name.strip("_") not in ABOUT_THE_FILE:
            raise Refusal(f"an assignment to `{name}`")
        owner.variables[name] = value

    def _values(self, nodes: Iterable[ast.expr], scope: Scope) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values.extend(items_of(self.value(node.value, scope)))
            else:
                values.append(self.value(node, scope))
        return values

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        function = self.value(node.func, scope)
        match node.args:
            case [ast.Starred(alone)]:  # Python unpacks it only after the named arguments
                late, given = self.value(alone, scope), []
            case _:
                late, given = MISSING, self._values(node.args, scope)
        named: dict[str, Any] = {}
        for keyword in node.keywords:
            found = self.value(keyword.value, scope)
            more = {keyword.arg: found} if keyword.arg else _mapping(found)
            if any(type(name) is not str or name in named for name in more):
                raise Refusal("arguments that do not fit the function")
            named |= more
        if function is builtin("print") and is_endless(late):
            return apply(print_all, late, **named)
        return do.call(function, *(given if late is MISSING else items_of(late)), **named)

    def _compare(self, node: ast.Compare, scope: Scope) -> Any:
        a, result = self.value(node.left, scope), True
        for op, right in zip(node.ops, node.comparators, strict=True):
            if not truth(result):
                return False
            b, kind = self.value(right, scope), type(op)
            result = do.ordered(SYMBOLS[kind], a, b) if kind in SYMBOLS else COMPARISONS[kind](a, b)
            a = b
        return result

    def _comprehension(self, node: Comprehension, outer: Scope) -> Any:
        targets = names_in([clause.target for clause in node.generators], ast.Store)
        scope = Scope(outer.source, node, Names(frozenset(targets)), outer)
        source = self.value(node.generators[0].iter, outer)

        def results(values: Any) -> Iterator:
            return Derived(_next_generated, [do.iterator(values)], (self, scope))

        is_simple = len(node.generators) == 1 and isinstance(node, ast.ListComp | ast.SetComp)
        if isinstance(source, Items) and is_simple and not self.is_program:
            one = self.pure(lambda item: next(items_of(results([item])), LEFT_OUT), outer)
            items = mapped(source, one)
            return items if isinstance(node, ast.ListComp) else as_a_set(items)
        if isinstance(node, ast.ListComp) and (self.is_program or is_endless(source)):
            return self.collect(node, source, scope)
        if isinstance(node, ast.GeneratorExp) and isinstance(source, Generator):
            scope.names, scope.variables[SOURCE] = Names(scope.names.own | {SOURCE}), source
            return Generator(scope)
        made = results(source)
        if isinstance(node, ast.DictComp):
            return {do.key(name): value for name, value in items_of(made)}
        if isinstance(node, ast.SetComp):
            return set(map(do.key, items_of(made)))
        return list(items_of(made)) if isinstance(node, ast.ListComp) else made

    def pure(self, function: Callable[[Any], Any], reaches: object) -> Callable[[Any], Any]:
        """`function`, refused if it changes anything, since one call stands for many or none."""

        def checked(item: Any) -> Any:
            memory = Memory((reaches, self.console.state))
            try:
                result = function(item)
            except Raised:
                _require_unchanged(memory)
                raise
            _require_unchanged(memory)
            return result

        return checked


def _require_unchanged(memory: Memory) -> None:
    before, after = memory.first, memory.snapshot()
    if before.shape != after.shape or before.differences(after):
        where = "in a cached function, a `__repr__` or a pattern, or on each of many items"
        raise Refusal(f"a side effect {where}")


def _next_generated(walk: Derived) -> Any:
    """Run a comprehension to its next item. Its sources are those of the clauses that are open."""
    executor, scope = walk.state
    node, sources = scope.node, walk.sources
    walk.sources = [Iterator()]  # while it runs, and after an exception, it is refused
    found: Any = END
    while sources and found is END:
        current().step()
        clause, value = node.generators[len(sources) - 1], sources[-1].advance()
        if value is END:
            sources.pop()
            continue
        executor.assign(clause.target, value, scope)
        if not all(executor.holds(test, scope) for test in clause.ifs):
            continue
        if len(sources) < len(node.generators):
            sources.append(do.iterator(executor.value(node.generators[len(sources)].iter, scope)))
        elif isinstance(node, ast.DictComp):
            found = executor.value(node.key, scope), executor.value(node.value, scope)
        else:
            found = executor.value(node.elt, scope)
    walk.sources = sources
    return found


def unpacked(value: Any, targets: list[Any]) -> list[Any]:
    """One value for each target. A starred one takes a list."""
    source = do.iterator(value)
    found: list[Any] = []
    for at, target in enumerate(targets):
        if isinstance(target, ast.Starred) and source.endless and target is targets[-1]:
            return [*found, builtin("list").call(source)]
        if isinstance(target, ast.Starred | ast.MatchStar):
            rest, after = list(items_of(source)), len(targets) - at - 1
            if len(rest) < after:
                raise Raised(ValueError)
            return [*found, rest[: len(rest) - after], *rest[len(rest) - after :]]
        found.append(source.advance())
        if found[-1] is END:
            raise Raised(ValueError)
    if source.advance() is not END:
        raise Raised(ValueError)
    return found


def _mapping(value: Any) -> dict[Any, Any]:
    return value if type(value) is dict else do.refuse("`**` of", value)


def set_attribute(owner: Any, name: str, value: Any) -> None:
    if not isinstance(owner, StandIn):
        do.refuse("an assignment to an attribute of", owner)
    owner.set_attribute(name, value)


def _require_any_order(values: tuple[Any, ...], node: ast.Tuple) -> None:
    """In `text % (a, b)`, Python may write `a` before it evaluates `b`, or afterwards."""
    may_act = has_part(node, ast.Call | ast.NamedExpr | ast.Attribute)
    for value in values:
        is_fixed = type(value) in (*PLAIN, Number, Text)
        if not is_fixed and (may_act or not is_plain(value)):
            raise Refusal("this use of `%` on a text", "use an f-string")
