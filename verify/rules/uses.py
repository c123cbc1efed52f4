"""Read in a function's source how it uses a name, where the bytecode would not show that plainly.

Each question is about one harmless form, such as `GRID[r][c]` or `getattr(state, "row")`. For any
other form, and for code whose source is not there, the answer is the cautious one.
"""

from __future__ import annotations

import ast
import builtins
import linecache
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable
from dis import Instruction
from functools import cached_property, lru_cache
from operator import attrgetter, methodcaller
from types import CodeType, ModuleType
from typing import NamedTuple

from .libraries import CHANGING_NAMES, is_own
from .tables import ALL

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


class Asked(NamedTuple):
    """The attributes that a call such as `getattr(self, f"do_{name}")` may ask for."""

    names: list[str]
    beginning: str | None = None  # of a name that is worked out
    owner: str = ""  # the variable whose attribute that is, if it is a plain one


class Uses:
    """The uses of names in one piece of code, as its source shows them."""

    def __init__(self, code: CodeType, scope: dict[str, object]) -> None:
        linecache.checkcache(code.co_filename)
        source = _parsed("".join(linecache.getlines(code.co_filename, scope)))
        self._parents, self._scope = source.parents, scope
        self._global_names = code.co_names
        self._own_locals = {*code.co_varnames, *code.co_cellvars}
        self._code = code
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

    def asked_for(self, step: Instruction) -> Asked | None:
        """Say what is asked for, if this global begins a plain call of `getattr` or the like."""
        called = self._node_of(step)
        if isinstance(member := self._parents.get(called), ast.Attribute):
            called = member
        call = self._parents.get(called)
        if not isinstance(call, ast.Call) or call.func is not called:
            return None
        function, given = self._global(call.func), call.args
        if any(isinstance(argument, ast.Starred) for argument in given):
            return None
        if function is getattr or function is hasattr:
            given = given[1:2]
        elif function is methodcaller:
            given = given[:1]
        elif function is not attrgetter:
            return None
        texts = [getattr(node, "value", None) for node in given]
        if all(isinstance(node, ast.Constant) for node in given):
            return Asked([name for text in texts for name in str(text).split(".")])
        if function is not getattr and function is not hasattr:
            return None
        owner = getattr(call.args[0], "id", "")
        match given[0]:
            case ast.JoinedStr([ast.Constant(str(text)), *_]):
                return Asked([], text, owner)
            case ast.BinOp(ast.Constant(str(text)), ast.Add()):
                return Asked([], text, owner)
        return Asked([], "", owner)

    def is_called(self, step: Instruction) -> bool:
        node = self._node_of(step)
        return node is not None and getattr(self._parents.get(node), "func", None) is node

    def is_only_returned(self, step: Instruction) -> bool:
        """Say whether this is a call for a hash, which no code but Python's gets to see."""
        node = self._parents.get(self._node_of(step))
        while self._is_made_of_hashes(node):
            node = self._parents.get(node)
            if isinstance(node, ast.Tuple) and self._is_made_of_hashes(self._parents.get(node)):
                node = self._parents.get(node)
            if isinstance(node, ast.Return | ast.Lambda):
                return True
        return False

    def _is_made_of_hashes(self, node: ast.AST | None) -> bool:
        match node:
            case ast.BinOp(left, _, right):
                return self._is_made_of_hashes(left) and self._is_made_of_hashes(right)
            case ast.Call(ast.Attribute(_, "__hash__")):
                return True
            case ast.Call(called):
                return self._global(called) is hash
        return isinstance(node, ast.Constant)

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

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for definition in self._definitions for node in ast.walk(definition)]

    @cached_property
    def _bound(self) -> set[str]:
        """The locals, with those of the functions inside this one."""
        codes = [self._code]
        for code in codes:
            codes += (constant for constant in code.co_consts if isinstance(constant, CodeType))
        return {name for c in codes for name in (*c.co_varnames, *c.co_cellvars, *c.co_freevars)}

    @cached_property
    def new_objects(self) -> set[str]:
        """The locals that only ever hold an object of the user's which the code has just made."""
        return self._locals_given(self._is_new_object, may_augment=False)

    def _locals_given(
        self, is_new: Callable[[ast.expr | None], bool], may_augment: bool
    ) -> set[str]:
        """Name the locals that get only such values. `+=` may give one its other operand."""
        new, other = set[str](), set[str]()
        for node in self._nodes:
            match node, self._parents.get(node):
                case ast.Name(), ast.AugAssign() if may_augment:
                    pass
                case ast.Name(name, ast.Store()), ast.Assign(value=made) | ast.AnnAssign(
                    value=made
                ):
                    (new if is_new(made) else other).add(name)
                case ast.Name(name, ast.Store()) | ast.arg(name), _:
                    other.add(name)
                case ast.Global() | ast.Nonlocal() | ast.Match() | ast.alias(), _:
                    return set()
                case _:  # such as a `def`
                    other.add(str(getattr(node, "name", "")))
        renamed = tuple(name for name in other if name.startswith("__"))  # as a class does
        return {name for name in (new - other) & self._own_locals if not name.endswith(renamed)}

    def changes_only_its_own(self) -> bool:
        """Say whether all that the code changes in place is in locals that it gives new values."""
        changed: list[ast.AST] = []
        for node in self._nodes:
            match node:
                case ast.AugAssign(owner) | ast.Subscript(owner, _, ast.Store() | ast.Del()):
                    changed.append(owner)
                case ast.Attribute(owner, method) if method in CHANGING_NAMES:
                    changed.append(owner)
        names = {getattr(node, "id", None) for node in changed}
        own = self.new_objects | self._locals_given(self._is_new, may_augment=True)
        return bool(self._nodes) and names <= own

    def _is_new(self, node: ast.expr | None) -> bool:
        match node:
            case ast.BinOp(ast.List(), ast.Mult()):
                return True
            case ast.Call(called):
                return any(self._global(called) is maker for maker in MAKING)
        return isinstance(node, NEW)

    def _is_new_object(self, node: ast.expr | None) -> bool:
        """Say whether this calls a class of the user's, which can give no old object."""
        kind = self._global(node.func) if isinstance(node, ast.Call) else None
        if type(kind) is not type or not is_own(kind):
            return False
        return not any("__new__" in vars(base) for base in kind.__mro__[:-1])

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
                if any(function is lazy for lazy in (enumerate, reversed, zip)):
                    is_known = self._is_used_up(parent)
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
        """Say whether an iterator or a dict's view is only read. Each leads back to its table."""
        match user := self._parents.get(view):
            case ast.Call(called, [only]) if only is view:
                if any(self._global(called) is reader for reader in READING_A_VIEW):
                    return True
        return bool(self._layers_passed_by(user, view))

    def _global(self, node: ast.expr) -> object:
        """Return what a name such as `len` or `bisect.bisect` stands for, if it is no local.

        In a class, a name that begins with two underscores stands for another.
        """
        if isinstance(node, ast.Attribute):
            module = self._global(node.value)
            return vars(module).get(node.attr) if isinstance(module, ModuleType) else None
        if not isinstance(node, ast.Name) or node.id in self._bound or node.id.startswith("__"):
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
