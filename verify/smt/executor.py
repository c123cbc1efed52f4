"""The translator from Python source to formulas: it runs live functions on partly unknown values.

Whatever is known, Python evaluates. A question about an unknown splits the path (`paths.py`), and
whatever could raise leaves a condition to prove. A loop of unknown length is handed to the caller's
rule, which cuts it with an invariant. Anything else is `NotUnderstood`: see docs/proofs.md.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FunctionType
from typing import Any

from .connectives import Term
from .expressions import Expressions, Scope
from .paths import Leaves, Refusal, current
from .primitives import BUILTINS, unknown_items
from .shared import Subset
from .source import (
    LAZY_ANNOTATIONS,
    REFUSED,
    Definition,
    Place,
    local_names,
    may_act,
    names_in,
    start_of,
)
from .values import Instance, Items, Members, Number, Routine, Sized

MOST_DEPTH = 30  # of calls
PROVABLE = Subset(REFUSED, BUILTINS, Members)


class _Return(Leaves):
    pass


class _Break(Leaves):
    pass


class _Continue(Exception):
    pass


class Loop:
    """A loop of unknown length, at its head. A rule puts it in any state and runs one turn."""

    def __init__(
        self, executor: Executor, node: ast.For | ast.While, scope: Scope, items: Items | None
    ) -> None:
        self.executor, self.node, self.scope, self.items = executor, node, scope, items
        self.memory = executor.memory(scope)
        self._names = set(scope.variables)

    def __getitem__(self, name: str) -> Any:
        return self.executor.variable(name, self.scope)

    def item(self, index: Term) -> Any:
        if self.items is None:
            raise Refusal("a `while` where a `for` should be")
        return self.items.at(index)

    def enter(self, index: Term) -> bool:
        """Whether there is a turn after `index` turns."""
        current().place = self.scope.place(self.node)
        if isinstance(self.node, ast.While):
            return bool(self.executor.value(self.node.test, self.scope))
        assert self.items is not None
        if entered := current().decide(index < self.items.length):
            self.executor.assign(self.node.target, self.items.at(index), self.scope)
        return entered

    def turn(self) -> None:
        """A `break` or `return` passes through the rule, and the path goes on after the loop.

        Variables that the loop itself introduces are dropped, so that to rely on one is refused.
        """
        self.executor.turn(self.node, self.scope)
        current().place = self.scope.place(self.node)
        for name in set(self.scope.variables) - self._names:
            del self.scope.variables[name]


def _no_rule(loop: Loop) -> None:
    raise Refusal("a loop of unknown length")


class Executor(Expressions):
    def __init__(self, subset: Subset = PROVABLE) -> None:
        super().__init__(subset)
        self.rule: Callable[[Loop], None] = _no_rule  # returns only on a path that leaves the loop
        self.contracts: dict[object, Callable[..., Any]] = {}  # for functions proved separately
        self.returned: Place | None = None  # the `return` that ran last
        self._depth = 0

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        if type(function) is Routine:
            return function.call(*arguments, **named)
        if type(function) is FunctionType:
            if function in self.contracts:
                return self.contracts[function](*arguments, **named)
            node = self.shared.definition(function)
            defaults = [
                self.shared.admit(each, "a default") for each in function.__defaults__ or ()
            ]
            scope = Scope(function, local_names(node), None)
            current().place = current().place or start_of(function)
            return self._run(node, scope, defaults, arguments, named)
        if function is getattr:
            return self.attribute(*arguments, **named)
        if function is map and len(arguments) > 1 and not named:
            return map(partial(self.call, arguments[0]), *arguments[1:])
        if self.subset.has_builtin(function) and self.subset.builtins[function]:
            if function in (sorted, min, max) and (key := named.get("key")) is not None:
                named["key"] = self.pure(partial(self.call, key), key)
            return self.subset.builtins[function](*arguments, **named)
        if type(function) is type and not self.subset.has_builtin(function):
            made = Instance(self.shared.admit(function, f"`{function.__name__}`"), {})
            if arguments or named or "__init__" in vars(function):
                result = self.call(self.member(function, "__init__", made), *arguments, **named)
                if result is not None:
                    raise Refusal("an `__init__` that returns something")
            return made
        raise Refusal("a call of anything but a plain function or class")

    def define(self, node: Definition, scope: Scope) -> Routine:
        if getattr(node, "decorator_list", None) or getattr(node, "type_params", None):
            raise Refusal("a decorator")
        if node.args.kwonlyargs:
            raise Refusal("anything but plain parameters")
        defaults = tuple(self.value(each, scope) for each in node.args.defaults)
        if not scope.function.__code__.co_flags & LAZY_ANNOTATIONS:
            notes = [each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)]
            for note in filter(None, [*notes, getattr(node, "returns", None)]):
                if may_act(note):
                    raise Refusal("a call in an annotation")
                self.value(note, scope)

        def call(*arguments: Any, **named: Any) -> Any:
            inner = Scope(scope.function, local_names(node), scope)
            return self._run(node, inner, list(defaults), arguments, named)

        return Routine(call, scope, defaults)

    def _run(
        self,
        node: Definition,
        scope: Scope,
        defaults: list[Any],
        arguments: tuple[Any, ...],
        named: dict[str, Any],
    ) -> Any:
        if node.args.vararg or node.args.kwarg or node.args.kwonlyargs:
            raise Refusal("a call of a function with anything but plain parameters")
        names = [each.arg for each in node.args.posonlyargs + node.args.args]
        given = dict(zip(reversed(names), reversed(defaults), strict=False))
        given |= dict(zip(names, arguments, strict=False)) | named
        by_name = names[max(len(arguments), len(node.args.posonlyargs)) :]
        if len(arguments) > len(names) or set(named) - set(by_name) or set(names) - set(given):
            raise Refusal("arguments that do not fit the function")
        if self._depth == MOST_DEPTH:
            raise Refusal("such deep recursion")
        scope.variables.update((name, given[name]) for name in names)
        path, result = current(), None
        caller, path.place = path.place, scope.place(node)
        self._depth += 1
        try:
            if isinstance(node, ast.Lambda):
                result = self.value(node.body, scope)
            else:
                self._block(node.body, scope)
        except _Return as returned:
            result = returned.args[0]
        finally:
            self._depth -= 1
        self.returned, path.place = path.place, caller
        return result

    def _block(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            current().place = scope.place(statement)
            self._statement(statement, scope)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, source):
                value = self.value(source, scope)
                for target in targets:
                    self.assign(target, value, scope)
            case ast.If(test, then, otherwise):
                self._block(then if self.value(test, scope) else otherwise, scope)
            case ast.AugAssign():
                self._augment(node, scope)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self.assign(target, self.value(source, scope), scope)
            case ast.Pass() | ast.Nonlocal() | ast.AnnAssign(ast.Name(), simple=1):
                pass
            case ast.Expr(source):
                self.value(source, scope)
            case ast.FunctionDef(name):
                self.bind(name, self.define(node, scope), scope)
            case ast.For() | ast.While():
                try:
                    self._loop(node, scope)
                except _Break:
                    return
                self._block(node.orelse, scope)
            case ast.Match(subject, cases):
                value = self.value(subject, scope)
                for case in cases:
                    fits = self._matches(case.pattern, value, scope)
                    if fits and (case.guard is None or self.value(case.guard, scope)):
                        self._block(case.body, scope)
                        break
            case ast.Return(result):
                raise _Return(result and self.value(result, scope))
            case ast.Break():
                raise _Break
            case ast.Continue():
                raise _Continue
            case ast.Assert(test):
                if __debug__ and not self.value(test, scope):
                    current().fail("the assertion holds")
            case ast.Raise():
                current().fail("nothing is raised")
            case _:
                raise Refusal("this statement")

    def _augment(self, node: ast.AugAssign, scope: Scope) -> None:
        def changed(old: Any) -> Any:
            return self.operate(node.op, old, self.value(node.value, scope), in_place=True)

        match node.target:
            case ast.Name(name):
                self.bind(name, changed(self.variable(name, scope)), scope)
            case ast.Attribute(source, name):
                owner = self.value(source, scope)
                self.set_attribute(owner, name, changed(self.attribute(owner, name)))
            case ast.Subscript(source, where):
                owner, index = self.writable(self.value(source, scope)), self.value(where, scope)
                owner[index] = changed(owner[index])

    def _matches(self, pattern: ast.pattern, value: Any, scope: Scope) -> bool:
        match pattern:
            case ast.MatchValue(constant):
                return bool(value == self.value(constant, scope))
            case ast.MatchOr(options):
                return any(self._matches(each, value, scope) for each in options)
            case ast.MatchAs(None, name):
                if name:
                    self.bind(name, value, scope)
                return True
        raise Refusal("this pattern")

    def _loop(self, node: ast.For | ast.While, scope: Scope) -> None:
        """To unroll a loop and to cut it are both sound. The choice decides only what is proved."""
        if isinstance(node, ast.For):
            values = self.value(node.iter, scope)
            if (items := unknown_items(values)) is not None:
                return self._cut(node, scope, items)
            for each in values:
                current().step()
                self.assign(node.target, each, scope)
                self.turn(node, scope)
            return None
        tested = names_in(ast.walk(node.test))
        if any(isinstance(scope.variables.get(each), Number | Sized) for each in tested):
            return self._cut(node, scope, None)
        while self.value(node.test, scope):
            self.turn(node, scope)
        return None

    def _cut(self, node: ast.For | ast.While, scope: Scope, items: Items | None) -> None:
        rule = _no_rule if current().outer else self.rule
        rule(Loop(self, node, scope, items))

    def turn(self, node: ast.For | ast.While, scope: Scope) -> None:
        with suppress(_Continue):
            self._block(node.body, scope)


@contextmanager
def translating() -> Iterator[Executor]:
    """An executor for one proof, which stands only if the block ends without `NotUnderstood`."""
    executor = Executor()
    yield executor
    executor.shared.audit()
