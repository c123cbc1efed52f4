"""Read a user's files for signs that they may define other rules each time they are run."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Container, Iterator
from pathlib import Path
from types import BuiltinFunctionType, ModuleType
from typing import TypeGuard

from .libraries import DEFINING_MODULES, is_pure_member, words
from .modules import PACKAGE, loading_of, modules_beside, path_of

# Beside what pure methods may use.
HARMLESS = words(
    "__future__ logging os.path.abspath os.path.dirname os.path.join "
    "sys.maxsize sys.path sys.setrecursionlimit sys.stderr"
)
# Each file has its own modules and builtins, which these do not show.
MACHINERY = ("builtins.", "importlib.", "pkgutil.", "runpy.", "site.", "sys.modules.")
IMITATED = ("importlib", "importlib.import_module")
SET_TYPES = ("set", "frozenset")
MAKING_SETS = (*SET_TYPES, "eval", "literal_eval")
BLIND_TO_ORDER = ("all", "any", "len", "sorted", "sum")


def varying_name(module: ModuleType) -> str:
    """Name something that the files use, and that is not known to give the same in every run."""
    own = {PACKAGE, *modules_beside(module.__name__)}
    for nodes in _nodes_by_file(module):
        members: dict[ast.AST, str] = {}  # what follows each node, such as ".path.join"
        for node in nodes:
            if isinstance(node, ast.Attribute):
                members[node.value] = f".{node.attr}{members.get(node, '')}"
        imports = [*_imports(nodes), *_builtin_functions(nodes), ("__name__", "__name__")]
        # Beside the main block, only a logger may be told how the file is run.
        loggers = (node for node in nodes if _called(node) == "getLogger")
        told = {part for logger in loggers for part in getattr(logger, "args", ())}
        uses = [source for name, source in imports if name == "*"]
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in told:
                uses += (
                    source + members.get(node, "") for name, source in imports if name == node.id
                )
        for used in uses:
            if used.partition(".")[0] not in own and not _is_steady(used):
                return used.removeprefix("builtins.")
    return ""


def import_machinery(module: ModuleType) -> str:
    """Name a part of the import system that the files use, and that a script would find changed."""
    for nodes in _nodes_by_file(module):
        for _, source in _imports(nodes):
            if f"{source}.".startswith(MACHINERY) and source not in IMITATED:
                return source
        for node in nodes:
            is_read = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
            if is_read and ast.unparse(node).startswith("sys.path["):
                return "sys.path[...]"
            used = ast.unparse(node) if isinstance(node, ast.Attribute) else ""
            if f"{used}.".startswith(MACHINERY) and used not in IMITATED:
                return used
    return ""


def _is_steady(used: str) -> bool:
    home, member, *_ = *used.split("."), ""
    is_harmless = f"{used}.".startswith(tuple(f"{name}." for name in HARMLESS))
    return is_harmless or home in DEFINING_MODULES or is_pure_member(home, member)


def _imports(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    """Yield each name that an import binds, with the full name of what it stands for."""
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)


def _builtin_functions(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    """The same for the builtins that are used. A variable may well be named `id` or `dir`."""
    hashing = [node for node in nodes if getattr(node, "name", None) == "__hash__"]
    for_dicts = {node for method in hashing for node in ast.walk(method) if _called(node) == "hash"}
    calls = [node for node in nodes if isinstance(node, ast.Call) and node not in for_dicts]
    given = {getattr(part, "id", "") for call in calls for part in ast.iter_child_nodes(call)}
    given |= {getattr(named.value, "id", "") for call in calls for named in call.keywords}
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {
        node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
    }
    for name in sorted({_called(call) or "" for call in calls} | (given - bound)):
        if isinstance(getattr(builtins, name, None), BuiltinFunctionType):
            yield name, f"builtins.{name}"


def _nodes_by_file(module: ModuleType) -> Iterator[list[ast.AST]]:
    """Yield the nodes of a file, and of each module beside it, but for their main blocks."""
    for number, tree in enumerate(_trees(module)):
        yield list(_outside_main_block(tree, is_main=number == 0))


def _outside_main_block(tree: ast.Module, is_main: bool) -> Iterator[ast.AST]:
    """Yield all nodes, but for the main block and the functions that only it can lead to."""
    unnamed = [
        node
        for node in tree.body
        if is_main and isinstance(node, ast.FunctionDef) and not node.decorator_list
    ]
    waiting: list[ast.AST] = [function.args for function in unnamed]
    waiting += (node for node in tree.body if node not in unnamed and not is_main_block(node))
    for statement in waiting:
        for node in ast.walk(statement):
            yield node
            if isinstance(node, ast.Name):
                waiting += (function for function in unnamed if function.name == node.id)
                unnamed = [function for function in unnamed if function.name != node.id]


def used_by_main_block(module: ModuleType, watched: Container[str]) -> tuple[set[str], set[str]]:
    """Return the globals and attributes that the main block may assign, and all that it names.

    That includes every function and method that it leads to, but for those that are `watched`.
    """
    assigned, named = set[str](), set[str]()
    trees = list(_trees(module))
    functions = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)]
    blocks = [node for tree in trees[:1] for node in tree.body if is_main_block(node)]
    waiting: list[ast.stmt] = [*blocks]
    for statement in waiting:
        is_global = statement in blocks
        for node in ast.walk(statement):
            match node:
                case ast.Global(names):
                    assigned.update(names)
                case ast.Attribute(_, name, ast.Load()) | ast.Name(name, ast.Load()):
                    if name not in named and name not in watched:
                        waiting += (function for function in functions if function.name == name)
                    named.add(name)
                case ast.Attribute(_, name):
                    assigned.add(name)
                case ast.Name(name) | ast.FunctionDef(name) | ast.ClassDef(name) if is_global:
                    assigned.add(name)
                case ast.alias(name, other) if is_global:
                    assigned.add(other or name)
    return assigned, named


def is_main_block(statement: ast.stmt) -> TypeGuard[ast.If]:
    if not isinstance(statement, ast.If) or statement.orelse:
        return False
    return ast.unparse(statement.test) in ("__name__ == '__main__'", "'__main__' == __name__")


def may_order_a_set(module: ModuleType) -> bool:
    """Say whether the files make a set, and do more than count, add, sort or test it at once."""
    nodes = [node for tree in _trees(module) for node in ast.walk(tree)]
    fields = (f for node in nodes if isinstance(node, ast.ClassDef) for f in node.body)
    hints = (ast.unparse(field.annotation) for field in fields if isinstance(field, ast.AnnAssign))
    if any("set" in hint.lower() for hint in hints):  # `--set` may give it one
        return True
    unordered = {part for node in nodes for part in _used_in_any_order(node)}
    for parent in nodes:
        for node in set(ast.iter_child_nodes(parent)) - unordered:
            is_used_up = isinstance(parent, ast.For | ast.comprehension | ast.Call)
            is_keys = _called(node) in ("keys", "items") and not is_used_up  # as in `keys - seen`
            is_type = getattr(node, "id", None) in SET_TYPES and _called(parent) not in SET_TYPES
            is_set = isinstance(node, ast.Set | ast.SetComp) or _called(node) in MAKING_SETS
            if is_set or is_keys or (is_type and not isinstance(parent, ast.Subscript)):
                return True
    return False


def _used_in_any_order(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the operands whose order cannot matter to this expression, were they sets."""
    operands: list[ast.expr] = []
    match node:
        case ast.Compare(left, _, others):
            operands = [left, *others]
        case ast.If(test) | ast.IfExp(test) | ast.While(test):
            operands = [test]
        case ast.Call(ast.Name(function), [only], []) if function in BLIND_TO_ORDER:
            loops = only.generators if isinstance(only, ast.GeneratorExp) else []
            operands = [only, *(loop.iter for loop in loops)]
    for operand in operands:
        yield operand
        if isinstance(operand, ast.BinOp):  # such as the difference of two sets
            operands += operand.left, operand.right
        elif isinstance(operand, ast.BoolOp):
            operands += operand.values


def _called(node: ast.AST) -> str | None:
    """Return the name of the function or method that a node calls, if it is a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", None)


def _trees(module: ModuleType) -> list[ast.Module]:
    """Parse a file and the modules beside it, as they were loaded."""
    if loading := loading_of(vars(module)):
        return list(map(ast.parse, loading.sources.values()))
    path = Path(path_of(module))  # of a module that the caller has imported
    return [ast.parse(path.read_bytes())] if path.suffix == ".py" and path.is_file() else []
