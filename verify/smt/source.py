"""The source of a live function: a syntax tree that compiles to the very code that is running."""

from __future__ import annotations
import __future__

import ast
import copy
import inspect
import linecache
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ..claims import Undecided

Definition = ast.FunctionDef | ast.Lambda
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag

# Refused even on a line that never runs, since most of them change what the other lines mean.
REFUSED = (
    *(ast.Global, ast.Delete, ast.NamedExpr, ast.Import, ast.ImportFrom, ast.ClassDef),
    *(ast.Try, ast.TryStar, ast.With, ast.MatchStar, ast.MatchMapping),
    *(ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFunctionDef),
)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MOST_THRESHOLDS = 4


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        text = linecache.getline(self.file, self.line).partition("  # ")[0].strip()
        where = f"line {self.line} of {PurePath(self.file).name}"
        excerpt = text if len(text) <= 80 else f"{text[:80]}..."
        return f"{where}, `{excerpt}`" if text else where


class NotUnderstood(Undecided):
    """The code is outside the subset. A guess here would be a proof about some other program."""

    def __init__(self, place: Place | None, what: str) -> None:
        super().__init__(f"the proof cannot follow {what}" + (f", at {place}" if place else ""))


def start_of(function: FunctionType) -> Place:
    return Place(function.__code__.co_filename, function.__code__.co_firstlineno)


def parsed(file: str) -> ast.Module:
    """A file, or a notebook cell that `linecache` holds. Empty if there is no such source."""
    linecache.checkcache(file)
    return _parse("".join(linecache.getlines(file)))


@lru_cache(maxsize=64)
def _parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.removeprefix("\ufeff"))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def first_line(node: Definition) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def definition(function: FunctionType, refused: tuple[type[Any], ...] = REFUSED) -> Definition:
    """The line number only suggests candidates. Each is compiled, and must give the same code."""
    code = function.__code__
    if code.co_freevars:
        what = "a function that shares variables with the one that made it"
        raise NotUnderstood(start_of(function), what)
    module = parsed(code.co_filename)
    # A call on an imported name compiles differently, but not in a notebook.
    imports: list[ast.stmt] = [each for each in module.body if isinstance(each, ast.Import)]
    for node in ast.walk(module):
        if isinstance(node, Definition) and first_line(node) == code.co_firstlineno:
            node = _with_private_names(node, code.co_qualname)
            if any(_compiles_to(code, before, node) for before in ([], imports)):
                for part in ast.walk(node):
                    if isinstance(part, refused):
                        raise NotUnderstood(Place(code.co_filename, part.lineno), "this statement")
                return node
    raise NotUnderstood(start_of(function), "code that is not what its source file says")


def _with_private_names(node: Definition, qualified: str) -> Definition:
    """In a method of `Die`, `self.__top` means `self._Die__top`."""
    node, owner = copy.deepcopy(node), qualified.rpartition(".")[0].rpartition(".")[2]
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute) and owner.isidentifier():
            private = part.attr.startswith("__") and not part.attr.endswith("__")
            part.attr = f"_{owner.lstrip('_')}{part.attr}" if private else part.attr
    return node


def _compiles_to(code: CodeType, before: list[ast.stmt], node: Definition) -> bool:
    statement = ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else node
    module, flags = ast.Module([*before, statement], []), code.co_flags & LAZY_ANNOTATIONS
    try:
        with warnings.catch_warnings(action="ignore"):
            compiled = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    except SyntaxError:
        return False
    # The function's own code comes after that of any lambda among its defaults and decorators.
    own = [each for each in compiled.co_consts if isinstance(each, CodeType)][-1]
    return _essence(own) == _essence(code)


def _essence(value: object) -> object:
    """All that decides what a piece of code does."""
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_essence, value))
    if not isinstance(value, CodeType):
        return type(value), value
    kinds = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR
    return (
        (value.co_code, value.co_exceptiontable, value.co_flags & (kinds | inspect.CO_COROUTINE)),
        (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount),
        (value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars),
        _essence(value.co_consts),
    )


@lru_cache(maxsize=1024)
def local_names(node: Definition) -> frozenset[str]:
    """The parameters, and every name that the function binds, on whatever line."""
    names = {each.arg for each in node.args.posonlyargs + node.args.args}
    outer: set[str] = set()
    parts: list[ast.AST] = list(node.body) if isinstance(node, ast.FunctionDef) else []
    for part in parts:
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.MatchAs(_, str(name)):
                names.add(name)
            case ast.Nonlocal(listed):
                outer.update(listed)
        if not isinstance(part, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)):
            parts += ast.iter_child_nodes(part)
    return frozenset(names - outer)


def names_in(nodes: Iterable[ast.AST], use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    return {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


def may_act(annotation: ast.AST) -> bool:
    return any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(annotation))


def codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def functions_of(namespace: dict[str, object]) -> list[FunctionType]:
    """The functions and methods that a module or a notebook defines and still has a name for."""
    found = list(namespace.values())
    found += [each for owner in found if type(owner) is type for each in vars(owner).values()]
    found += [each.__func__ for each in found if type(each) in (staticmethod, classmethod)]  # type: ignore[attr-defined]
    return [each for each in found if type(each) is FunctionType and each.__globals__ is namespace]


def thresholds(function: object, limit: int) -> list[int]:
    """The largest numbers in and around a function, where to look for a failing input."""
    found: list[object] = []
    if isinstance(function, FunctionType):
        found += function.__globals__.values()
        for each in (function, *functions_of(function.__globals__)):
            found += [value for code in codes(each.__code__) for value in code.co_consts]
            found += each.__defaults__ or ()
    numbers = {abs(each) for each in found if type(each) is int and 7 < abs(each) <= limit}
    return sorted(numbers)[-MOST_THRESHOLDS:]
