"""Generators. The interpreter cannot suspend a call, so it turns one inside out.

A `for` statement over a generator runs the generator's body, and runs its own body at each `yield`.
Both then happen in Python's order, and a loop in the generator is cut like any other. That is the
only way to take a generator's items, and the builtins that accept one are written with it.
"""

from __future__ import annotations

import ast
from functools import cache
from typing import Any, NamedTuple

from . import operations as do
from .objects import Scope
from .paths import Leaves, Refusal, current
from .source import has_part, in_scope
from .values import Routine, StandIn, integer, number

SOURCE, COLLECTED = ".source", ".list"  # the variables of a comprehension that is run as a `for`


class Generator(StandIn):
    """The call of a function with `yield`, or an expression over such a call, not yet begun."""

    what, endless = "this use of a generator", True
    advice = "go through it once, with `for`, `sum` or `list`"

    def __init__(self, scope: Scope) -> None:
        self.scope: Scope | None = scope

    def take(self) -> tuple[list[ast.stmt], Scope]:
        """Return the statements to run, with their variables. Any later use is refused."""
        scope, self.scope = self.scope, None
        if scope is None:
            self.refuse()
        if isinstance(scope.node, ast.GeneratorExp):
            return [as_statement(scope.node)], scope
        if not isinstance(scope.node, ast.FunctionDef):
            self.refuse()
        for part in in_scope(scope.node.body):
            if isinstance(part, ast.Try) and has_part(part, ast.Yield):
                # Python would raise an exception there, if the generator were dropped early.
                raise Refusal("`yield` within `try`", "put it after the `try`")
        return scope.node.body, scope

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        loops = current().executor.loops
        if name == "map" and len(arguments) == 2 and arguments[1] is self and not named:
            return loops["map"].call(*arguments)
        if name == "enumerate" and arguments[0] is self:
            return Routine(_numbered).call(*arguments, **named)
        return NotImplemented


def _numbered(values: Generator, /, start: Any = 0) -> Any:
    return current().executor.loops["enumerate"].call(values, number(integer(start)))


def accumulate(values: Any, /, func: Any = None, *, initial: Any = None) -> Any:
    source = values if isinstance(values, Generator) else do.iterator(values)
    function = Routine(do.operate, "+") if do.identical(func, None) else func
    return current().executor.loops["accumulate"].call(source, function, initial)


class Consumer(NamedTuple):
    """A `for` statement that is taking a generator's items."""

    node: ast.For
    scope: Scope


class ConsumerLeaves(Leaves):
    """Carries a consumer's `break` or `return` out through the generator's own loops."""

    def __init__(self, consumer: Consumer, leaving: Leaves) -> None:
        self.consumer, self.leaving = consumer, leaving


@cache
def as_statement(node: ast.ListComp | ast.GeneratorExp) -> ast.stmt:
    """The `for` statement that appends a comprehension's items to a list, or yields them."""
    append = ast.Attribute(ast.Name(COLLECTED, ast.Load()), "append", ast.Load())
    is_list = isinstance(node, ast.ListComp)
    made: ast.stmt = ast.Expr(ast.Call(append, [node.elt], []) if is_list else ast.Yield(node.elt))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            made = ast.If(test, [made], [])
        source = ast.Name(SOURCE, ast.Load()) if clause is node.generators[0] else clause.iter
        made = ast.For(clause.target, source, [made], [])
    return ast.fix_missing_locations(ast.copy_location(made, node))
