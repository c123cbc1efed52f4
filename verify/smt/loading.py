"""Where the constants that a proof has read came from.

The proof takes a global as it finds it. But one that was drawn at random, or read from the clock,
the environment or a file as its module was loaded, is another constant in the next run. So the
statements that make those globals, and all that they mention, may use only what is listed here.
"""

from __future__ import annotations

import ast
import builtins
from collections import Counter
from collections.abc import Iterator, Set
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from .source import NotUnderstood, Place, may_act, names_in, parsed
from .values import ATOMS

# With these, code can change a name that it does not spell.
REFLECTION = {
    *("globals", "vars", "exec", "eval", "setattr", "delattr", "__dict__", "__globals__"),
    *("__builtins__", "__code__", "__defaults__", "__setattr__", "f_globals"),
}
STEADY_MODULES = {
    "collections",
    "dataclasses",
    "functools",
    "itertools",
    "math",
    "string",
    "typing",
}
STEADY_BUILTINS = {
    *("abs", "all", "any", "bool", "bytes", "chr", "classmethod", "dict", "divmod", "enumerate"),
    *("filter", "frozenset", "int", "isinstance", "iter", "len", "list", "map", "max", "min"),
    *("next", "object", "ord", "print", "property", "range", "reversed", "set", "sorted"),
    *("staticmethod", "str", "sum", "tuple", "zip"),
    *(name for name in dir(builtins) if name.endswith("Error")),
}


def audit_loading(entered: list[FunctionType], names: set[str]) -> None:
    """Given the functions that the proof entered, and the globals that it read."""
    wanted = names | {each.__name__ for each in entered}
    for function in {(id(f.__globals__), f.__code__.co_filename): f for f in entered}.values():
        namespace, file = function.__globals__, function.__code__.co_filename
        aliases = {name for name, value in namespace.items() if any(value is f for f in entered)}
        statements = [(file, each) for each in _statements(parsed(file).body, namespace)]
        statements += [("a cell", each) for each in _cells(namespace)]
        for where, node, what in _unsteady(statements, wanted | aliases, namespace):
            cause = f"{what}, with which loading the code can differ from run to run"
            raise NotUnderstood(Place(where, getattr(node, "lineno", 1)), cause)


def _statements(body: list[ast.stmt], namespace: dict[str, Any]) -> Iterator[ast.stmt]:
    for each in body:
        if isinstance(each, ast.If) and ast.unparse(each.test) == "__name__ == '__main__'":
            yield from each.body if namespace.get("__name__") == "__main__" else each.orelse
        else:
            yield each


def _cells(namespace: dict[str, Any]) -> Iterator[ast.stmt]:
    """A notebook keeps every cell that it has run."""
    for cell in namespace.get("_ih", ()):
        with suppress(SyntaxError, ValueError):
            yield from ast.parse(cell).body


def _unsteady(
    statements: list[tuple[str, ast.stmt]], wanted: set[str], namespace: dict[str, Any]
) -> Iterator[tuple[str, ast.AST, str]]:
    """Grow the statements that matter, and the names that they use, until neither grows."""
    called: set[str] = set()  # used in loading, so that their bodies may have run too
    bindings = Counter(name for _, statement in statements for name in _bound(statement))
    size = -1
    while size < len(wanted) + len(called):
        size = len(wanted) + len(called)
        for file, statement in statements:
            bound = _bound(statement)
            nodes = list(_run_at_once(statement, whole=bool(bound & called)))
            used = names_in(nodes)
            changeable = {n for n in used & wanted if _can_change(n, bindings[n], namespace)}
            calls = {ast.unparse(each.func) for each in nodes if isinstance(each, ast.Call)}
            changeable |= {name for name in calls & wanted if _is_own(namespace.get(name), file)}
            if bound & wanted or changeable or used & REFLECTION or "*" in bound:
                for node, what in _faults(statement, nodes, wanted, called, namespace):
                    yield file, node, what
                wanted |= used | (bound if changeable else set())
                called |= names_in(nodes, ast.Load)


def _is_own(value: object, file: str) -> bool:
    return type(value) is FunctionType and value.__code__.co_filename == file


def _can_change(name: str, bindings: int, namespace: dict[str, Any]) -> bool:
    """A name that was bound twice, or is gone, may once have held anything."""
    if name not in namespace:
        return bindings > 0
    kind = type(namespace[name])
    return kind not in (FunctionType, ModuleType) and (kind not in ATOMS or bindings > 1)


def _bound(statement: ast.stmt) -> set[str]:
    """The globals that it may set, or store into."""
    names = set()
    for node in _run_at_once(statement, whole=False):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                names |= names_in(ast.walk(node.value))
    return names


def _run_at_once(node: ast.AST, whole: bool) -> Iterator[ast.AST]:
    """Left out are annotations that do nothing, and the bodies of functions, unless `whole`."""
    yield node
    for part in ast.iter_child_nodes(node):
        later = isinstance(node, ast.FunctionDef) and isinstance(part, ast.stmt) and not whole
        is_note = part in (getattr(node, "annotation", None), getattr(node, "returns", None))
        if not later and (not is_note or may_act(part)):
            yield from _run_at_once(part, whole)


def _faults(
    statement: ast.stmt,
    nodes: list[ast.AST],
    wanted: set[str],
    called: set[str],
    namespace: dict[str, Any],
) -> Iterator[tuple[ast.AST, str]]:
    parents = {part: node for node in nodes for part in ast.iter_child_nodes(node)}
    own = {each.arg for each in nodes if isinstance(each, ast.arg)} | names_in(nodes, ast.Store)
    for node in nodes:
        match node:
            case ast.alias(name, alias):
                bound = alias or name.partition(".")[0]
                module = (getattr(parents[node], "module", None) or name).partition(".")[0]
                followed = type(namespace.get(bound)) is FunctionType and bound not in called
                matters = bound in wanted or bound == "*" or parents[node] is not statement
                if matters and not followed and module not in STEADY_MODULES:
                    yield node, f"`{bound}`"
            case ast.Name(name, ast.Load()) if name not in namespace and hasattr(builtins, name):
                is_local = name in own and isinstance(statement, ast.FunctionDef)
                if name not in STEADY_BUILTINS and not is_local:
                    yield node, f"`{name}`"
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name) if name.startswith("__"):
                if name != "__init__" and name.endswith("__"):
                    yield node, f"`{name}`"
        if _may_be_a_set(node, namespace):
            parent = parents.get(node)
            is_kept = parent is statement and _binds_a_set(statement, namespace)
            if not (is_kept or _ignores_order(node, parent)):
                yield node, "the order of a set"


def _may_be_a_set(node: ast.AST, namespace: dict[str, Any]) -> bool:
    match node:
        case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set" | "frozenset")):
            return True
        case ast.Name(name, ast.Load()):  # `set` itself makes one when `map` or the like calls it
            return name in ("set", "frozenset") or isinstance(namespace.get(name), Set)
        case ast.BinOp(left, _, right):
            views = (ast.unparse(each).endswith((".keys()", ".items()")) for each in (left, right))
            return any(views) or _may_be_a_set(left, namespace) or _may_be_a_set(right, namespace)
    return False


def _binds_a_set(statement: ast.stmt, namespace: dict[str, Any]) -> bool:
    """Only a name that still holds a set is taken for one where it is used."""
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return isinstance(namespace.get(name), Set)
    return False


def _ignores_order(node: ast.AST, parent: ast.AST | None) -> bool:
    match parent:
        case ast.Call(callee) if callee is node:  # the call itself is looked at in its turn
            return True
        case ast.Call(ast.Name("len" | "sorted" | "set" | "frozenset"), [_], []):
            return True
    return isinstance(parent, ast.Compare | ast.BinOp)
