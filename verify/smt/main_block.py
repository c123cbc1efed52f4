"""What a file's main block could change, were the file run as a program.

The block reads input, draws random cases and so on, so it is not interpreted. Its text is read,
with that of every function that it names, and may hold only the syntax, the library names and the
attributes that are listed here. With those it can get hold of data, files, iterators and functions,
but never of a module, a frame, one of the file's classes or an object that has the file's methods.
So it can change only the variables that it assigns to and the containers that it mentions.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from .console import LEAST_RECURSION_LIMIT, PLAIN, NoInput, Output
from .containers import METHODS, READERS
from .library import EXCEPTIONS, Builtin
from .objects import Function, Member, Scope, Tagged
from .operations import MUTABLE
from .paths import Refusal
from .source import NotUnderstood, Source, bound_names, folded, name_bound_by, names_of
from .values import Number, Routine, Text

SYNTAX = (
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete, ast.Expr, ast.Pass, ast.Assert, ast.If),
    *(ast.For, ast.While, ast.Break, ast.Continue, ast.Return, ast.Raise, ast.Try, ast.With),
    *(ast.ExceptHandler, ast.withitem, ast.FunctionDef, ast.Lambda, ast.arguments, ast.arg),
    *(ast.Constant, ast.Name, ast.Call, ast.keyword, ast.Starred, ast.Subscript, ast.Slice),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.NamedExpr, ast.alias),
    *(ast.Tuple, ast.List, ast.Set, ast.Dict, ast.JoinedStr, ast.FormattedValue, ast.Yield),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.comprehension),
    *(ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context),
)
# These keep nothing of an argument. The next keep at most its items, and the rest may keep it all.
LOOKING = {"len", "print", "str", "repr"}
COPYING = {"list", "tuple", "set", "sorted", "sum", "min", "max", "random.choice", "random.choices"}
LIBRARY = {
    *LOOKING,
    *COPYING,
    *(kind.__name__ for kind in (*EXCEPTIONS, OSError, FileNotFoundError)),
    *("abs", "all", "any", "bool", "chr", "dict", "divmod", "enumerate", "exit", "filter", "float"),
    *("format", "input", "int", "isinstance", "iter", "map", "next", "open", "ord", "quit"),
    *("range", "reversed", "round", "zip", "collections.deque", "fileinput.input", "copy.deepcopy"),
    *("sys.argv", "sys.exit", "sys.stderr", "sys.stdin", "sys.stdout"),
    *("random.randint", "random.random", "random.randrange", "random.Random", "random.sample"),
    *("random.seed", "random.shuffle", "time.perf_counter", "time.process_time", "time.sleep"),
    *("time.time", "itertools.permutations", "itertools.product"),
}
LIBRARY_MODULES = {name.partition(".")[0] for name in LIBRARY if "." in name}
ATTRIBUTES = {
    *(name for methods in METHODS.values() for name in methods if name != "format"),
    *("buffer", "close", "flush", "isatty", "read", "readline", "readlines", "write", "writelines"),
    *("choice", "choices", "randint", "randrange", "sample", "shuffle", "name", "value"),
}
PLAIN_TEMPLATE = r"([^{]|\{\w*(![rs])?(:[^{}]*)?\})*"  # `format` follows attributes in any other


class Slot(NamedTuple):
    """A place in an object, such as a variable or an item, or else the whole object."""

    holder: int  # the object's id
    place: tuple[Any, ...] = ()  # a name, key or index, or nothing


class MainBlock:
    def __init__(self) -> None:
        self.changes: dict[Slot, int] = {}  # each with the line that may change it
        self.relied_on: set[Slot] = set()  # what this reasoning took to stay as it is
        self.proved: Any = None
        self.fixed_arguments: list[ast.expr] = []  # that it gives the function, as in a self-test
        self.catches = False  # whether it can go on after an exception, but for the input's end
        self.may_hold_slice = False  # as a value
        self._met: dict[object, Any] = {}
        self._exists = False

    def read(self, statements: Sequence[ast.stmt], scope: Scope, proved: str) -> None:
        """Note all that the block may change. Raises NotUnderstood if that could be anything."""
        self.proved, self._exists = scope.variables.get(proved), True
        for statement in statements:
            for name in sorted(bound_names(statement)):
                self.changes.setdefault(_variable(scope, name), statement.lineno)
        _Reading(self, statements, scope, frozenset()).run()
        if self.may_hold_slice:  # which may have been found only after a use of an index
            self._met.clear()
            _Reading(self, statements, scope, frozenset()).run()
        # The proof covers valid calls. One that raises is not, and may leave anything behind.
        if self.catches and isinstance(self.proved, Function):
            self._read_function(self.proved)

    def require_unseen(self, slot: Slot) -> None:
        """Through something that a call changes, the block might get hold of any object."""
        if slot in self.relied_on or Slot(slot.holder) in self.relied_on:
            raise Refusal("a main block that uses something which the function changes")

    def require_harmless(self, result: Any, arguments: Sequence[Any]) -> None:
        """The block gets hold of what the function returns, or puts in its argument.

        Even `print` would call a method of such an object.
        """
        if not self._exists:
            return
        if isinstance(result, Member | Tagged) and result.owner.members:
            raise Refusal("a main block that may be given an object with methods", "return a `str`")
        if not all(
            holds_no_object(item) for given in arguments if type(given) is list for item in given
        ):
            raise Refusal("a main block that may find a list or an object in the argument")

    def meet(self, value: Any, scope: Scope, node: Any, may_change: bool) -> None:
        """The block can get hold of this value, and so of all that is in it."""
        if type(value) in PLAIN or (id(value), may_change) in self._met:
            return
        self._met[id(value), may_change] = value
        self.relied_on.add(Slot(id(value)))
        if may_change and type(value) in MUTABLE:
            self.changes.setdefault(Slot(id(value)), node.lineno)
        parts: list[Any] = []
        if type(value) in (tuple, frozenset, *MUTABLE):
            parts = _parts(value)
        elif isinstance(value, Member | Tagged) and not value.owner.members:
            siblings = getattr(
                value.owner, "constants", {}
            )  # which are a constant's attributes too
            parts = [*value.fields.values(), *siblings.values()]
        elif isinstance(value, Function):
            self._follow(value)
        elif not _is_from_library(value):
            _stop(scope, node, f"`{ast.unparse(node)[:40]}`")
        for part in parts:
            self.meet(part, scope, node, may_change)

    def _follow(self, function: Function) -> None:
        """The proof covers the calls of its function, unless they may have other arguments."""
        arguments = function.node.args
        parameters = [part for part in ast.iter_child_nodes(arguments) if isinstance(part, ast.arg)]
        takes_just_one = len(parameters) == len(arguments.args) == 1 and not function.defaults
        if function is not self.proved or not takes_just_one:
            self._read_function(function)

    def _read_function(self, function: Function) -> None:
        """Note all that any call of the function may change."""
        node, scope = function.node, function.scope
        if (id(function), "read") not in self._met:
            self._met[id(function), "read"] = function
            for default in function.defaults.values():
                self.meet(default, scope, node, may_change=True)
            body = node.body if isinstance(node.body, list) else [node.body]
            _Reading(self, body, scope, names_of(node).own).run()


class _Reading:
    """Reads one piece of text. Any name but those in `local` may be one of the scope's."""

    def __init__(self, block: MainBlock, body: Any, scope: Scope, local: frozenset[str]) -> None:
        self.block, self.scope, self.scopes = block, scope, [scope]
        while (outer := self.scopes[-1].outer) is not None:
            self.scopes.append(outer)
        self.nodes = [node for statement in body for node in ast.walk(statement)]
        self.parents = {part: node for node in self.nodes for part in ast.iter_child_nodes(node)}
        declared = [node.names for node in self.nodes if isinstance(node, ast.Global)]
        self.local = local.difference(*declared)
        self.bindings = _bindings(scope.source)
        block.may_hold_slice |= any(map(_stores_slice, self.nodes))

    def run(self) -> None:
        for node in self.nodes:
            if (name_bound_by(node) or "").startswith("__"):
                _stop(self.scope, node, f"`{name_bound_by(node)}`")
            if isinstance(node, ast.Try):
                caught = [getattr(handler.type, "id", None) for handler in node.handlers]
                self.block.catches |= bool(node.finalbody) or caught != ["EOFError"]
            match node:
                case ast.Global(names) | ast.Nonlocal(names):
                    for slot in (_variable(owner, name) for owner in self.scopes for name in names):
                        self.block.changes.setdefault(slot, node.lineno)
                case ast.Import() | ast.ImportFrom():
                    for _, name in _imports(node):
                        is_hidden = self.scope.source.has_neighbour(name.partition(".")[0])
                        if is_hidden or name not in LIBRARY | LIBRARY_MODULES:
                            _stop(self.scope, node, f"`{name}`")
                case ast.Attribute():
                    if not self._is_allowed(node):
                        _stop(self.scope, node, f"`{ast.unparse(node)[-40:]}`")
                case ast.AugAssign(ast.Name() as used) | (ast.Name(_, ast.Load()) as used):
                    self._name(used)
                case _ if not isinstance(node, SYNTAX):
                    _stop(self.scope, node, "this statement")

    def _library_name(self, node: ast.expr) -> str:
        """The name of the builtin or module member that this can only be, or else nothing."""
        if isinstance(node, ast.Attribute):
            module = self._library_name(node.value)
            return f"{module}.{node.attr}" if module in LIBRARY_MODULES else ""
        if not isinstance(node, ast.Name):
            return ""
        meanings = self.bindings.get(node.id, set()) | ({node.id} & LIBRARY)
        return min(meanings) if len(meanings) == 1 else ""

    def _is_allowed(self, node: ast.Attribute) -> bool:
        match node:
            case ast.Attribute(ast.Constant(str(template)), "format", ast.Load()):
                return re.fullmatch(PLAIN_TEMPLATE, template) is not None
            case ast.Attribute(_, name, ast.Load()):
                member = self._library_name(node)
                if member == "sys.setrecursionlimit":
                    return self._sets_ample_limit(node)
                return member in LIBRARY if member else name in ATTRIBUTES
        return False

    def _only_argument(self, function: ast.expr) -> ast.expr | None:
        """The argument, if the code calls this with just one, by position."""
        match self.parents.get(function):
            case ast.Call(called, [only], []) if called is function:
                return None if isinstance(only, ast.Starred) else only
        return None

    def _sets_ample_limit(self, function: ast.expr) -> bool:
        limit = self._only_argument(function)
        return limit is not None and folded(limit) >= LEAST_RECURSION_LIMIT

    def _name(self, node: ast.Name) -> None:
        name, parent = node.id, self.parents.get(node)
        if self._library_name(node) in LIBRARY_MODULES and isinstance(parent, ast.Attribute):
            return  # the member is judged as an attribute
        if self.bindings.get(name, set()) & LIBRARY_MODULES:
            _stop(self.scope, node, f"`{name}`")
        if name in self.local or name == "__name__":
            return
        if (hasattr(builtins, name) or name.startswith("__")) and name not in LIBRARY:
            _stop(self.scope, node, f"`{name}`")
        for owner in self.scopes:
            self.block.relied_on.add(_variable(owner, name))
            if name in owner.variables:
                value = owner.variables[name]
                if value is not self.block.proved or not (argument := self._only_argument(node)):
                    self.block.meet(value, self.scope, node, not self._only_reads(node, [value]))
                elif not any(isinstance(part, ast.Name) for part in ast.walk(argument)):
                    self.block.fixed_arguments.append(argument)

    def _only_reads(self, node: ast.AST, values: list[Any]) -> bool:
        """Whether the code around `node`, which is one of `values`, gets nothing mutable."""
        values = [value for value in values if not _is_immutable(value)]
        parent = self.parents.get(node)
        is_argument = isinstance(parent, ast.Call) and node in parent.args
        callee = self._library_name(parent.func) if isinstance(parent, ast.Call) else ""
        if not values or isinstance(parent, ast.Compare | ast.FormattedValue):
            return True
        if is_argument and callee in LOOKING:
            return True
        if any(type(value) not in (tuple, *MUTABLE) for value in values):
            return False
        parts = [part for value in values for part in _parts(value)]
        items = [item for value in values for item in value]  # of a dict, only the keys
        match parent:
            case ast.Subscript(owner, index, ast.Load()) if owner is node:
                may_be_slice = self.block.may_hold_slice and not isinstance(index, ast.Constant)
                is_slice = may_be_slice or isinstance(index, ast.Slice)
                return self._only_reads(parent, parts + values * is_slice)
            case ast.Attribute(_, method) if method in READERS:
                return method == "keys" or all(map(_is_immutable, parts))
            case ast.For(_, source) | ast.comprehension(_, source) if source is node:
                return all(map(_is_immutable, items))
            case ast.Starred() | ast.Call(ast.Attribute(ast.Constant(str()), "join")):
                return all(map(_is_immutable, items))
            case ast.Call(_, [only]) if only is node and callee in COPYING:
                return all(map(_is_immutable, parts if callee.startswith("random") else items))
        return False


def _stores_slice(node: ast.AST) -> bool:
    """From Python 3.12 a dict can keep a slice as a key, and any index may then be one."""
    is_stored = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    return is_stored and any(isinstance(part, ast.Slice) for part in ast.walk(node))


def _variable(scope: Scope, name: str) -> Slot:
    return Slot(id(scope.variables), (name,))


def _imports(node: ast.Import | ast.ImportFrom) -> list[tuple[str, str]]:
    """Each name that the statement binds, with the full name of what it imports."""
    prefix = "" if isinstance(node, ast.Import) else f"{'.' * node.level}{node.module or ''}."
    return [(min(bound_names(alias)), prefix + alias.name) for alias in node.names]


def _bindings(source: Source) -> dict[str, set[str]]:
    """What each name is bound to anywhere in the file: something imported, or "" for all else."""
    found: dict[str, set[str]] = {}
    for node in ast.walk(source.tree):
        pairs = []
        if isinstance(node, ast.Import | ast.ImportFrom):
            pairs = _imports(node)
        elif isinstance(node, ast.arg):
            pairs = [(node.arg, "")]
        elif not isinstance(node, ast.alias) and (name := name_bound_by(node)):
            pairs = [(name, "")]
        for name, meaning in pairs:
            found.setdefault(name, set()).add(meaning)
    return found


def _is_from_library(value: Any) -> bool:
    """A method of a standard stream counts too, as after `write = sys.stdout.write`."""
    if isinstance(value, Routine):
        return bool(value.first) and all(isinstance(part, Output) for part in value.first)
    return (
        value.name in LIBRARY if isinstance(value, Builtin) else isinstance(value, NoInput | Output)
    )


def _parts(container: Any) -> list[Any]:
    return [*container, *container.values()] if type(container) is dict else list(container)


def holds_no_object(value: Any) -> bool:
    """Whether this is a number, a text or a tuple of those, which leads to nothing else."""
    if type(value) is tuple:
        return all(map(holds_no_object, value))
    return type(value) in PLAIN or isinstance(value, Number | Text)


def _is_immutable(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_immutable, value))
    return isinstance(value, (*PLAIN, Function, Member))


def _stop(scope: Scope, node: ast.AST, what: str) -> NoReturn:
    what = f"a main block that uses {what}, and so could change what the function reads"
    raise NotUnderstood(
        scope.source.place(node), what, "delete that part, or move it to another file"
    )
