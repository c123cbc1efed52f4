"""See that the main block of a second machine's file cannot change the machine.

The block is never run. It is made into a function, which is then read like any other method that no
search calls. The globals that only the block defines become that function's locals.
"""

from __future__ import annotations

import ast
import builtins
import linecache
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType

from .loading import is_main_block, trees_of
from .other_methods import OtherMethod
from .reach import Reach, constructor_of
from .structure import ChangeableParts


class MainBlock:
    """`function` is None if the block cannot be made into one."""

    def __init__(self, module: ModuleType, up_to_it: list[ast.stmt], later: list[ast.stmt]) -> None:
        self._has_code_after, self.function = bool(later), None
        with suppress(SyntaxError, RecursionError):  # as for `import *`, or a very long expression
            if _only_define(later, up_to_it):
                self.function = _as_function(vars(up_to_it[-1])["body"], up_to_it + later, module)

    def can_also_change(self, reach: Reach) -> Iterator[str]:
        """Name what it could change in ways that a method has not, as it runs before all else."""
        if not self.function:
            yield "any variable"
            return
        bound, scope = _locals_of(self.function), self.function.__globals__
        constructor = constructor_of(reach.rules)
        other = OtherMethod("the main block", constructor, function=self.function)
        yield from other.can_change()
        for exposed in reach, constructor:
            yield from filter(exposed.may_look_for, sorted(bound) if exposed.has_module else ())
            for name, owner, key, read in exposed.variables.values():
                is_held = key in self.function.__code__.co_names and ChangeableParts().within(
                    read()
                )
                if owner is scope and (key in bound or is_held):
                    yield name
        if self._has_code_after and (bound or not other.can_change_nothing):
            yield "what the code after it reads"


def main_blocks(module: ModuleType) -> Iterator[MainBlock]:
    statements = [statement for tree in trees_of(module)[:1] for statement in tree.body]
    for place, block in enumerate(statements, 1):
        if is_main_block(block):
            yield MainBlock(module, statements[:place], statements[place:])


def _only_define(later: Sequence[ast.stmt], earlier: Sequence[ast.stmt]) -> bool:
    """Say whether these are all classes and functions, which the earlier code does not name."""
    nodes = (node for statement in earlier for node in ast.walk(statement))
    named = {node.id for node in nodes if isinstance(node, ast.Name)}
    return all(
        isinstance(statement, ast.ClassDef | ast.FunctionDef) and statement.name not in named
        for statement in later
    )


def _as_function(
    body: Sequence[ast.stmt], file: Sequence[ast.stmt], module: ModuleType
) -> FunctionType:
    nodes = (node for statement in file for node in ast.walk(statement))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    function = _compiled(body, module)
    if shared := sorted(
        _locals_of(function) & (declared | vars(module).keys() | vars(builtins).keys())
    ):
        return _compiled([ast.Global(shared), *body], module)
    return function


def _compiled(body: Sequence[ast.stmt], module: ModuleType) -> FunctionType:
    """Return a function with the module's globals, and with a source that can be looked up."""
    tree = ast.parse("def main_block(): pass")
    vars(tree.body[0])["body"] = list(body)
    text, path = ast.unparse(tree), f"<main block of {module.__name__}>"
    linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path
    constants = compile(text, path, "exec", dont_inherit=True).co_consts
    return FunctionType(next(code for code in constants if type(code) is CodeType), vars(module))


def _locals_of(function: FunctionType) -> set[str]:
    return {*function.__code__.co_varnames, *function.__code__.co_cellvars}
