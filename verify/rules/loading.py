"""Read a user's files for signs that they may define other rules each time they are run."""

from __future__ import annotations

import ast
import builtins
import dis
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.machinery import PathFinder
from itertools import chain, pairwise
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import TypeGuard

from .libraries import DEFINING_MODULES, PURE_MODULES, defining_library, is_pure_member, words
from .modules import PACKAGE, loading_of, modules_beside, path_of
from .special import HIDDEN_IN_ABSTRACT_CLASSES, ORDINARY_METHODS, PLAIN_SPECIAL_NAMES, SPECIAL_NAME

# Beside what pure methods may use.
HARMLESS = words(
    "os.path.dirname os.path.join sys.maxsize sys.path.append sys.path.insert "
    "sys.setrecursionlimit sys.stderr.flush sys.stderr.write"
)
# The functions of the `DEFINING_MODULES` that a file may use as it loads, beside their classes.
DEFINING = words(
    "NamedTuple TypedDict dataclass field fields final get_args get_origin overload override "
    "total_ordering unique update_wrapper wraps"
)
STEADY_NAMES = ORDINARY_METHODS - {"__hash__"} | PLAIN_SPECIAL_NAMES
STEADY_NAMES |= words("__init_subclass__ __setattr__")
USUAL_VARIABLES = ("dir", "id")  # which are taken for builtins only where they are called or given
# Each file has its own modules and builtins, which these do not show.
MACHINERY = ("builtins.", "importlib.", "pkgutil.", "runpy.", "site.", "sys.*.", "sys.modules.")
IMITATED = ("importlib", "importlib.import_module")
IN_SYS = ("meta_path", "modules", "path_hooks", "path_importer_cache")
LATE_IMPORTS = ("copy", "heapq")  # which `collections` makes only when it first needs them
GLOBALS = ("GLOBAL", "GLOBALS", "NAME")  # how the names of the steps that load one end
SET_TYPES = ("set", "frozenset")
MAKING_SETS = (*SET_TYPES, "eval", "literal_eval")
BLIND_TO_ORDER = ("all", "any", "len", "sorted", "sum")


# ---- What the files use


def varying_name(module: ModuleType, ignored: Iterable[str] = ()) -> str:
    """Name something that the files use, and that is not known to give the same in every run.

    The libraries in `ignored` do not count.
    """
    own = {PACKAGE, *modules_beside(module.__name__), *ignored}
    for number, tree in enumerate(_outside_main_blocks(module)):
        nodes = list(ast.walk(tree))
        usual = set(chain(*map(_in_usual_form, nodes)))
        used = [*_library_uses([n for n in nodes if n not in usual]), *_builtins_used(tree)]
        if number:  # another file can get at all that a module has imported
            sources = (source for _, source in _imports(nodes))
            used += (source for source in sources if source not in PURE_MODULES | DEFINING_MODULES)
        for name in used:
            if name.partition(".")[0] not in own and not _is_steady(name):
                return name.removeprefix("builtins.")
        attributes = (node.attr for node in nodes if isinstance(node, ast.Attribute))
        for name in sorted(set(filter(SPECIAL_NAME.fullmatch, attributes)) - STEADY_NAMES):
            return name
    return ""


def import_machinery(module: ModuleType) -> str:
    """Name a part of the import system that the files use, and that a script would find changed."""
    trees = _outside_main_blocks(module)
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = [source for _, source in _imports(nodes)]
    for used in *imported, *_library_uses(nodes):
        is_machinery = f"{used}.".startswith(MACHINERY) and used not in IMITATED
        if is_machinery or _is_borrowed(used):
            return used
    systems = {name for name, source in _imports(nodes) if source == "sys"}
    for node in nodes if systems else ():
        match node:
            case ast.Subscript(ast.Attribute(ast.Name(owner), "path"), _, ast.Load()) if (
                owner in systems
            ):
                return "sys.path[...]"
            case ast.Attribute(_, name) | ast.Constant(str(name)) if name in IN_SYS:
                return f"sys.{name}"
    in_others = (name for tree in trees[1:] for name in _builtins_used(tree))
    return next((name for name in in_others if SPECIAL_NAME.fullmatch(name)), "")


def hidden_library(module: ModuleType) -> str:
    """Name a file beside this one that a script's libraries would import in place of their own."""
    loading = loading_of(vars(module))
    folders = loading.folders() if loading else []
    found = (PathFinder.find_spec(name, folders) for name in LATE_IMPORTS)
    return next((spec.name for spec in found if spec and spec.origin), "")


def _in_usual_form(node: ast.AST) -> Iterable[ast.AST]:
    """Return the nodes of a name that is harmless in this place, though not in every place."""
    match node:
        case ast.keyword("file", ast.Attribute(ast.Name("sys"), "stderr") as name):
            return ast.walk(name)
        case ast.Compare(_, [ast.NotIn()], [ast.Attribute(ast.Name("sys"), "path") as name]):
            return ast.walk(name)
        case ast.Call(ast.Attribute(_, "abspath") as name, [ast.Name("__file__")]):
            return ast.walk(name) if ast.unparse(name) == "os.path.abspath" else ()
    return ()


def _is_steady(used: str) -> bool:
    home, member, *_ = *used.split("."), ""
    if used in HARMLESS or home == "__future__":
        return True
    if used.rpartition(".")[2] in HIDDEN_IN_ABSTRACT_CLASSES:
        return False
    values = list(_values_along(used))
    is_function = type(values[-1]) is FunctionType if len(values) == 2 else False
    is_defining = home in DEFINING_MODULES and (member in DEFINING or not is_function)
    is_module = member != "*" and any(isinstance(value, ModuleType) for value in values[-1:])
    return (is_defining or is_pure_member(home, member)) and not (is_module or _is_borrowed(used))


def _values_along(used: str) -> Iterator[object]:
    """Yield the modules along a name such as "os.path.join", and what the last of them holds."""
    members: Mapping[str, object] = sys.modules
    for name in used.split("."):
        yield (value := members.get(name))
        if not isinstance(value, ModuleType):
            return
        members = vars(value)


def _is_borrowed(used: str) -> bool:
    """Say whether this gets at one library by way of another's import, as `os.sys` does."""
    steps = zip(pairwise(_values_along(used)), used.split(".")[1:], strict=False)
    return used.partition(".")[0] in sys.stdlib_module_names and any(
        isinstance(value, ModuleType | type | FunctionType)
        and name not in getattr(module, "__all__", [name])
        and defining_library(value) != defining_library(module)
        for (module, value), name in steps
    )


def _library_uses(nodes: list[ast.AST]) -> Iterator[str]:
    """Yield the full name of each use of something imported, such as "os.path.join"."""
    members: dict[ast.AST, str] = {}  # what follows each node, such as ".path.join"
    for node in nodes:
        if isinstance(node, ast.Attribute):
            members[node.value] = f".{node.attr}{members.get(node, '')}"
    imports = list(_imports(nodes))
    yield from (source for name, source in imports if name == "*")
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield from (
                source + members.get(node, "") for name, source in imports if name == node.id
            )


def _imports(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    """Yield each name that an import binds, with the full name of what it stands for."""
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)


def _builtins_used(tree: ast.Module) -> Iterator[str]:
    """Yield the same for the builtin functions, and each special global, such as `__name__`."""
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    in_calls = {getattr(call.func, "id", "") for call in calls}
    in_calls |= {getattr(named.value, "id", "") for call in calls for named in call.keywords}
    named = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    codes = [compile(tree, "", "exec", dont_inherit=True)]
    for code in codes:
        codes += (constant for constant in code.co_consts if isinstance(constant, CodeType))
        steps = list(dis.get_instructions(code))
        for step, after in pairwise(steps):
            name = step.argval
            if not (step.opname.startswith("LOAD") and step.opname.endswith(GLOBALS)):
                continue
            is_for_dicts = (name, code.co_name) == ("hash", "__hash__")
            is_variable = name in USUAL_VARIABLES and name not in in_calls
            if isinstance(getattr(builtins, name, None), BuiltinFunctionType):
                yield from () if is_for_dicts or is_variable else [f"builtins.{name}"]
            elif SPECIAL_NAME.fullmatch(name) and name in named - {"__file__"}:
                yield from () if after.argval == "__module__" else [name]  # as every class does


# ---- The main block


def is_main_block(statement: ast.stmt) -> TypeGuard[ast.If]:
    match statement:
        case ast.If(ast.Compare(left, [ast.Eq()], [right]), _, []):
            sides = {
                getattr(side, "id", None) or repr(getattr(side, "value", ""))
                for side in (left, right)
            }
            return sides == {"__name__", "'__main__'"}
    return False


def _outside_main_blocks(module: ModuleType) -> list[ast.Module]:
    """Return a file and each module beside it, without what only a main block can lead to."""
    trees = trees_of(module)
    return [_outside_main_block(tree, is_main=tree is trees[0]) for tree in trees]


def _outside_main_block(tree: ast.Module, is_main: bool) -> ast.Module:
    """Leave out that block, and each function and logger that no other code names."""
    unnamed = {statement: _only_defined_by(statement) for statement in tree.body if is_main}
    kept = [s for s in tree.body if not (unnamed.get(s) or is_main_block(s))]
    for statement in kept:
        named = {getattr(node, "id", None) for node in ast.walk(statement)}
        kept += (s for s, name in unnamed.items() if name in named and s not in kept)
    return ast.Module([statement for statement in tree.body if statement in kept], [])


def _only_defined_by(statement: ast.stmt) -> str:
    """Name the function or logger that a statement makes, if it is sure to do nothing else."""
    match statement:
        case ast.FunctionDef(name, parameters, _, [], hint):
            parts = [*ast.walk(parameters), *(ast.walk(hint) if hint else ())]
            return "" if any(isinstance(p, ast.Call | ast.NamedExpr) for p in parts) else name
        case ast.Assign([ast.Name(name)], value) if _gets_logger(value):
            return name
        case ast.Expr(value) if _gets_logger(value):
            return "a logger"
    return ""


def _gets_logger(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name("logging"), "getLogger"), given, []):
            return all(isinstance(part, ast.Name | ast.Constant) for part in given)
    return False


# ---- Sets


def may_order_a_set(module: ModuleType) -> bool:
    """Say whether the files make a set, and do more than count, add, sort or test it at once."""
    nodes = [node for tree in trees_of(module) for node in ast.walk(tree)]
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


def trees_of(module: ModuleType) -> list[ast.Module]:
    """Parse a file and the modules beside it, as they were loaded."""
    if loading := loading_of(vars(module)):
        return list(map(_parsed, loading.sources.values()))
    path = Path(path_of(module))  # of a module that the caller has imported
    return [_parsed(path.read_bytes())] if path.suffix == ".py" and path.is_file() else []


_parsed = lru_cache(maxsize=64)(ast.parse)  # no tree is ever changed
