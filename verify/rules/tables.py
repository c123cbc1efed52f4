"""Show from the source that a table is only read, so that no call need compare it.

A *table* is a list, dict or set, with any further ones and tuples inside it. Code can change one
only if it gets hold of the table itself, or of a part that can change. In `GRID[r][c]` or `word in
WORDS`, it gets hold of nothing but an item. So a table is only read if each use of its name goes
down at least as many layers as the table has.
"""

from __future__ import annotations

import ast
import builtins
import linecache
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from dis import Instruction
from functools import lru_cache
from itertools import chain
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from .libraries import CHANGING_NAMES
from .shapes import ATOMS

LAYERS = (list, dict, set, tuple, frozenset)
MOST_LAYERS = 8  # a deeper value may hold itself
ALL = MOST_LAYERS + 1
# These give a table's items, or a new container of them, and never the table itself.
VIEWS = ("items", "keys", "values")
METHODS = ("copy", "count", "get", "index", *VIEWS)
READING_A_VIEW = (dict, frozenset, max, min, sum)  # beside the `FUNCTIONS`
FUNCTIONS = (
    all,
    any,
    enumerate,
    list,
    reversed,
    set,
    sorted,
    tuple,
    zip,
    bisect_left,
    bisect_right,
)
MAKING = (list, dict, set, sorted, bytearray, deque, int, len)  # each gives something new
NEW = (ast.Constant, ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)


class Table(NamedTuple):
    layers: int  # how far down it has parts that can change
    containers: list[Any]  # those parts
    objects: list[Any]  # its items, but for numbers, texts and the like


def as_table(value: object) -> Table | None:
    """Take a value apart, if it is a table."""
    table, parts = Table(0, [], []), list[Any]([value])
    for depth in range(1, MOST_LAYERS) if type(value) in LAYERS else ():
        others = {id(part): part for part in parts if type(part) not in ATOMS}.values()
        holders = [part for part in others if type(part) in LAYERS]
        table.objects.extend(part for part in others if type(part) not in LAYERS)
        if not holders:
            return table if table.layers else None
        if changeable := [holder for holder in holders if type(holder) in (list, dict, set)]:
            table = Table(depth, table.containers + changeable, table.objects)
        values = (holder.values() for holder in holders if type(holder) is dict)
        parts = list(chain(*holders, *values))
    return None


class Uses:
    """The uses of names in one piece of code, as its source shows them."""

    def __init__(self, code: CodeType, scope: dict[str, object]) -> None:
        linecache.checkcache(code.co_filename)
        source = _parsed("".join(linecache.getlines(code.co_filename, scope)))
        self._parents, self._scope = source.parents, scope
        self._global_names = code.co_names
        self._own_locals = {*code.co_varnames, *code.co_cellvars}
        self._locals = {*self._own_locals, *code.co_freevars}
        self._names = source.names if code in source.codes else {}  # the file may have changed
        self._definitions = [
            node
            for node in (source.definitions[code.co_firstlineno] if self._names else ())
            if getattr(node, "name", "<lambda>") == code.co_name
        ]

    def _node_of(self, step: Instruction) -> ast.AST | None:
        end = step.positions and (step.positions.end_lineno, step.positions.end_col_offset)
        return self._names.get((step.argval, end))

    def changes(self, step: Instruction) -> bool:
        """Say whether the use of a name plainly changes the container that it stands for."""
        match self._parents.get(node := self._node_of(step)):
            case ast.Subscript(owner, _, ast.Store() | ast.Del()):
                return owner is node
            case ast.Attribute(_, method):
                return method in CHANGING_NAMES
        return False

    def beginning_of_name(self, step: Instruction) -> str:
        """Return the text with which the name begins that this call of `getattr` is given."""
        call = self._parents.get(node := self._node_of(step))
        if isinstance(call, ast.Call) and call.func is node and len(call.args) > 1:
            match call.args[0], call.args[1]:
                case ast.Starred(), _:
                    return ""
                case _, (
                    ast.Constant(str(text))
                    | ast.JoinedStr([ast.Constant(str(text)), *_])
                    | ast.BinOp(ast.Constant(str(text)), ast.Add())
                ):
                    return text
        return ""

    def is_of_base(self, step: Instruction, instance: str) -> bool:
        """Say whether this is an attribute of `super()`, for the instance of that name."""
        match self._node_of(step):
            case ast.Attribute(ast.Call(called, [] | [_, ast.Name()] as arguments)):
                names = [getattr(given, "id", None) for given in arguments[1:]]
                return self._global(called) is super and names in ([], [instance])
        return not self._names and "super" in self._global_names  # the source is not there

    def is_given_first(self, step: Instruction, instance: str) -> bool:
        """Say whether this is a method of a named class, which is called for that instance."""
        node = self._node_of(step)
        match self._parents.get(node) if node else None:
            case ast.Call(ast.Attribute(owner) as called, [ast.Name(first), *_]) if called is node:
                return first == instance and isinstance(self._global(owner), type)
        return False

    def changes_only_its_own(self) -> bool:
        """Say whether all that the code changes in place is in locals that it gives new values."""
        nodes = [node for definition in self._definitions for node in ast.walk(definition)]
        changed: list[ast.AST] = []
        given = {node.arg for node in nodes if isinstance(node, ast.arg)}
        for node in nodes:
            match node, self._parents.get(node):
                case ast.Name(_, ast.Store()), ast.AugAssign():
                    changed.append(node)
                case ast.Name(), ast.Assign(value=new) | ast.AnnAssign(value=new) if self._is_new(
                    new
                ):
                    pass
                case ast.Name(name, ast.Store()), _:
                    given.add(name)
                case ast.Attribute() | ast.Subscript(), ast.AugAssign(target) if target is node:
                    return False
                case ast.Subscript(owner, _, ast.Store() | ast.Del()), _:
                    changed.append(owner)
                case ast.Attribute(owner, method), _ if method in CHANGING_NAMES:
                    changed.append(owner)
                case ast.Global() | ast.Nonlocal() | ast.Match() | ast.alias(), _:
                    return False
        own = self._own_locals - given
        return bool(nodes) and all(getattr(node, "id", None) in own for node in changed)

    def _is_new(self, node: ast.expr | None) -> bool:
        match node:
            case ast.BinOp(ast.List(), ast.Mult()) | ast.Call(ast.Attribute(_, "split")):
                return True
            case ast.Call(called):
                return any(self._global(called) is maker for maker in MAKING)
        return isinstance(node, NEW)

    def layers_passed(self, step: Instruction) -> int:
        """Say how many layers the use of a name goes down. It is 0 if the source is not there."""
        node, layers = self._node_of(step), 0
        while isinstance(parent := self._parents.get(node), ast.Subscript) and parent.value is node:
            if not isinstance(parent.ctx, ast.Load):
                return 0
            if isinstance(parent.slice, ast.Slice):  # a new container, with the same items
                return layers + 1
            node, layers = parent, layers + 1
        return layers + self._layers_passed_by(parent, node)

    def _layers_passed_by(self, parent: ast.AST | None, node: ast.AST | None) -> int:
        match parent:
            case ast.Call(func=called) if node in parent.args:
                function = self._global(called)
                is_read = function is zip or node is parent.args[0]
                is_known = any(function is known for known in FUNCTIONS)
                return ALL if function is len else is_read and is_known
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[searched]):
                return searched is node
            case ast.For(iter=looped) | ast.comprehension(iter=looped):
                return looped is node
            case ast.Attribute(attr=name) if name in METHODS:
                call = self._parents.get(parent)
                is_called = getattr(call, "func", None) is parent
                return is_called and (name not in VIEWS or self._is_used_up(call))
        return 0

    def _is_used_up(self, view: ast.AST | None) -> bool:
        """Say whether a view of a dict is only read. Its `mapping` would lead to the dict."""
        match user := self._parents.get(view):
            case ast.Call(called, [only]) if only is view:
                if any(self._global(called) is reader for reader in READING_A_VIEW):
                    return True
        return bool(self._layers_passed_by(user, view))

    def _global(self, node: ast.expr) -> object:
        """Return what a name such as `len` or `bisect.bisect` stands for, if it is no local."""
        if isinstance(node, ast.Attribute):
            module = self._global(node.value)
            return vars(module).get(node.attr) if isinstance(module, ModuleType) else None
        if not isinstance(node, ast.Name) or node.id in self._locals:
            return None
        return self._scope.get(node.id, vars(builtins).get(node.id))


class _Source(NamedTuple):
    parents: dict[object, ast.AST]
    names: dict[tuple[str, object], ast.AST]  # a name's or an attribute's node, by that and its end
    codes: set[CodeType]
    definitions: dict[int, list[ast.AST]]  # of functions, by the first line


@lru_cache(maxsize=16)
def _parsed(text: str) -> _Source:
    source = _Source({}, {}, set(), defaultdict(list))
    try:
        with warnings.catch_warnings(action="ignore"):  # loading the file has given them
            tree = ast.parse(text)
            codes = [compile(tree, "", "exec", dont_inherit=True)]
    except SyntaxError:  # a notebook's cell may have commands of its own
        return source
    for code in codes:
        codes += (constant for constant in code.co_consts if isinstance(constant, CodeType))
    source.codes.update(codes)
    for node in ast.walk(tree):
        source.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = next(iter(getattr(node, "decorator_list", ())), node)
            source.definitions[first.lineno].append(node)
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            name = node.id if isinstance(node, ast.Name) else node.attr
            source.names[name, (node.end_lineno, node.end_col_offset)] = node
    return source
