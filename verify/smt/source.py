"""Source text and its syntax tree: places in it, the names that it binds, the numbers in it."""

from __future__ import annotations

import ast
import codecs
import linecache
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import machinery
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from pkgutil import iter_modules
from tokenize import detect_encoding
from types import CodeType, FunctionType
from typing import Any, NamedTuple, TypeGuard

from ..claims import Undecided
from ..rules.libraries import words
from ..rules.modules import LIBRARIES

Definition = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
LOADERS: Any = (  # in Python's order
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
)
AT_START = ("sitecustomize", "usercustomize")
# The library tries to import these, which only other systems have.
FOREIGN = words("org nt msvcrt winreg _missing_stdlib_info _winapi _wmi")
# Of the syntax tree's nodes. A newer one, as for `lazy import`, changes what a known node means.
KNOWN_FIELDS = words(
    "annotation arg args asname attr bases body bound cases cause cls comparators context_expr "
    "conversion ctx decorator_list default_value defaults elt elts exc finalbody format_spec func "
    "generators guard handlers id ifs is_async items iter key keys keywords kind kw_defaults "
    "kwarg kwd_attrs kwd_patterns kwonlyargs left level lineno lower module msg name names op "
    "operand ops optional_vars orelse pattern patterns posonlyargs rest returns right simple "
    "slice step str subject tag target targets test type type_comment type_ignores type_params "
    "upper value values vararg"
)
INLINES_COMPREHENSIONS = sys.version_info >= (3, 12)
ZIP_END = b"PK\x05\x06"  # Python runs a file that has this as an archive, whatever its name
MOST_THRESHOLDS = 4
# In these encodings ASCII stands for itself, and no line changes the meaning of a later one.
ENCODINGS = re.compile(
    r"utf-8(-sig)?|ascii|iso8859-\d+|cp(125\d|9[345]\d)|koi8-.|shift_jis|euc_(jp|kr)|gb(k|2312)|big5"
)


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        text = linecache.getline(self.file, self.line).partition("  # ")[0].strip()
        where = f"line {self.line} of {Path(self.file).name}"
        excerpt = text if len(text) <= 80 else f"{text[:80]}..."
        return f"{where}, `{excerpt}`" if text else where


class NotUnderstood(Undecided):
    """The code is outside the subset. A guess here would be a proof about some other program."""

    def __init__(self, place: Place | None, what: str, advice: str = "") -> None:
        where = f", at {place}" if place else ""
        super().__init__(f"the proof cannot follow {what}{where}" + f"; {advice}" * bool(advice))


class Constant:
    """Something that never changes and holds nothing that does, so a snapshot just names it."""


class Source(Constant):
    """The text of a file or of a notebook's cell. Python's compiler has accepted it."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text.removeprefix("\ufeff")
        try:
            with warnings.catch_warnings(action="ignore"):
                self.code = compile(self.text, name, "exec", dont_inherit=True)
                self.tree = ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError) as error:
            place = Place(name, getattr(error, "lineno", None) or 1)
            raise NotUnderstood(place, "text that is not Python") from None
        for node in ast.walk(self.tree):
            for field, value in ast.iter_fields(node):
                if value and field not in KNOWN_FIELDS:
                    place = Place(name, getattr(node, "lineno", 1))
                    raise NotUnderstood(place, f"syntax of a newer Python (`{field}`)")
        self.is_ascii = self.text.isascii() and not re.search(r"coding[:=]|\\N", self.text)
        _mangle_private_names(self.tree)
        for clash in _inlined_clashes(self.tree, frozenset()) if INLINES_COMPREHENSIONS else ():
            what = f"a comprehension whose `{clash.id}` is also an outer function's variable"
            raise NotUnderstood(self.place(clash), what, "give one of them another name")
        self.evaluates_annotations = sys.version_info < (3, 14) and not any(
            isinstance(node, ast.ImportFrom)
            and node.module == "__future__"
            and "annotations" in [alias.name for alias in node.names]
            for node in self.tree.body
        )

    @staticmethod
    def decode(name: str, data: bytes) -> Source:
        """The text of a file's bytes, if every way in which Python reads them gives that."""
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            source = Source(name, decode_source(data))
            encoding = codecs.lookup(detect_encoding(BytesIO(data).readline)[0]).name
            has_plain_lines = b"\r" not in data.replace(b"\r\n", b"")  # as that detection assumes
            is_known = ENCODINGS.fullmatch(encoding) and (has_plain_lines or "utf" in encoding)
            if (
                is_known
                and ZIP_END not in data
                and source.code == compile(data, name, "exec", dont_inherit=True)
            ):
                return source
        raise NotUnderstood(Place(name, 1), "this file's encoding", "save it as UTF-8")

    @staticmethod
    def read(name: str) -> Source:
        """A file as it is now, or else a cell that `linecache` holds. Empty if there is neither."""
        linecache.checkcache(name)
        try:
            return Source.decode(name, Path(name).read_bytes())
        except (OSError, ValueError):
            return Source(name, "".join(linecache.getlines(name)))

    def has_neighbour(self, module: str) -> bool:
        """Whether something beside the file could be imported in place of Python's own module.

        A module that is written in Python imports others, all of which this process has loaded.
        """
        is_built_in = module in sys.builtin_module_names
        imported = set() if is_built_in else sys.modules.keys() & sys.stdlib_module_names | FOREIGN
        return not self._neighbours.isdisjoint({module, *imported})

    def file_beside(self, module: str) -> str | None:
        """The file that Python would find for a module in this one's folder, if there is any."""
        folder = os.path.dirname(self.name) or "."
        finder = machinery.FileFinder(
            os.path.realpath(folder), *LOADERS
        )  # a new one has nothing cached
        return getattr(finder.find_spec(module), "origin", None)

    @cached_property
    def _neighbours(self) -> set[str]:
        folders = {os.path.dirname(path) for path in (self.name, os.path.realpath(self.name))}
        return {found.name for found in iter_modules([folder or "." for folder in folders])}

    def place(self, node: Any) -> Place:
        return Place(self.name, node.lineno)


def comes_with_python(module: str) -> bool:
    """Whether Python has a module of this name, or may have loaded one before a program starts."""
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    is_own = module in {*sys.stdlib_module_names, *sys.builtin_module_names}
    return is_own or module.startswith("_") or module in AT_START or file.startswith(LIBRARIES)


class _ReadingLoader(machinery.SourceFileLoader):
    def set_data(self, *arguments: Any, **named: Any) -> None:
        """Leave `__pycache__` as it is."""


def has_stale_bytecode(file: str) -> bool:
    """Whether an import of the file would run other code, as after an edit within one second."""
    code = Source.read(file).code
    try:
        with warnings.catch_warnings(action="ignore"):
            return _ReadingLoader("module", file).get_code("module") != code
    except (ImportError, EOFError, ValueError, TypeError):
        return True


def _mangle_private_names(tree: ast.AST) -> None:
    """In the body of `class Die`, `__top` means `_Die__top`. The innermost class counts."""

    def mangled(name: Any, owner: str) -> Any:
        private = isinstance(name, str) and name.startswith("__") and not name.endswith("__")
        return f"_{owner}{name}" if private and owner else name

    waiting = [(tree, "")]
    for node, owner in waiting:
        is_class = isinstance(node, ast.ClassDef)
        inner = getattr(node, "name", "").lstrip("_") if is_class else owner
        body = getattr(node, "body", ()) if is_class else ()
        waiting += ((part, inner if part in body else owner) for part in ast.iter_child_nodes(node))
        for field, value in ast.iter_fields(node):
            if field in ("id", "attr", "name", "asname", "arg") and type(node) is not ast.keyword:
                setattr(node, field, mangled(value, owner))
            elif field == "names":
                setattr(node, field, [mangled(name, owner) for name in value])


def first_line(node: Definition) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def start_of(function: FunctionType) -> Place:
    return Place(function.__code__.co_filename, function.__code__.co_firstlineno)


def codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


# ---- Names


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and their parts, without the bodies of definitions or a comprehension's targets."""
    for node in nodes:
        yield node
        parts = list(ast.iter_child_nodes(node))
        if isinstance(node, Definition | ast.AsyncFunctionDef | ast.ClassDef):
            inner = node.body if isinstance(node.body, list) else [node.body]
            parts = [part for part in parts if part not in inner]
        elif isinstance(node, ast.comprehension) or _only_annotates(node):
            parts.remove(node.target)
        yield from in_scope(parts)


def _only_annotates(node: ast.AST) -> TypeGuard[ast.AnnAssign]:
    """Unlike `x: int`, the statement `(x): int` does not make the name local."""
    match node:
        case ast.AnnAssign(ast.Name(), value=None, simple=0):
            return True
    return False


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.MatchMapping(rest=str(name)):
            return name
        case ast.alias(name, alias):
            return alias or name.partition(".")[0]
    return getattr(node, "name", None)  # that of a definition, a handler or a pattern


@lru_cache(maxsize=4096)
def bound_names(*nodes: ast.AST) -> frozenset[str]:
    """Every name that these statements bind or delete in their own scope, on whatever line."""
    return frozenset(name for node in in_scope(nodes) if (name := name_bound_by(node)))


@dataclass(frozen=True)
class Names(Constant):
    """How a function or a class body uses names."""

    own: frozenset[str] = frozenset()
    declared_global: frozenset[str] = frozenset()
    yields: bool = False


@lru_cache(maxsize=4096)
def names_of(node: Definition | ast.ClassDef) -> Names:
    body = node.body if isinstance(node.body, list) else [node.body]
    parts, own = list(in_scope(body)), bound_names(*body)
    if not isinstance(node, ast.ClassDef):
        own |= {part.arg for part in ast.iter_child_nodes(node.args) if isinstance(part, ast.arg)}
    declared = {name for part in parts if isinstance(part, ast.Global) for name in part.names}
    outer = {name for part in parts if isinstance(part, ast.Nonlocal) for name in part.names}
    yields = any(isinstance(part, ast.Yield | ast.YieldFrom) for part in parts)
    return Names(own - declared - outer, frozenset(declared), yields)


def _free_names(node: ast.AST) -> set[str]:
    """The names that a node takes from the scope around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    free = set[str]().union(*map(_free_names, ast.iter_child_nodes(node)))
    if isinstance(node, Comprehension):
        return (free - _own_names(node)) | _free_names(node.generators[0].iter)
    return (
        (free - _own_names(node)) | _free_names(node.args) if isinstance(node, Definition) else free
    )


def _own_names(node: ast.AST) -> frozenset[str]:
    if isinstance(node, Comprehension):
        return frozenset(names_in((loop.target for loop in node.generators), ast.Store))
    return names_of(node).own if isinstance(node, Definition) else frozenset()


def _inlined_clashes(node: ast.AST, outer: frozenset[str]) -> Iterator[ast.Name]:
    """Yield the targets of comprehensions in a function that also has them from an outer one.

    Python compiles a comprehension into the function around it, and then mixes up the two.
    """
    if outer and isinstance(node, Definition | ast.GeneratorExp):
        taken = _free_names(node) & outer
        loops = (part for part in ast.walk(node) if isinstance(part, ast.comprehension))
        for loop in loops:
            if loop not in getattr(node, "generators", ()):
                yield from (
                    x for x in ast.walk(loop.target) if isinstance(x, ast.Name) and x.id in taken
                )
    for part in ast.iter_child_nodes(node):
        yield from _inlined_clashes(part, outer | _own_names(node))


def has_part(node: ast.AST, kinds: Any) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def names_in(nodes: Iterable[ast.AST], use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    parts = (part for node in nodes for part in ast.walk(node))
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


# ---- Numbers


def thresholds(code: object, limit: int) -> list[int]:
    """The largest numbers in a `Source`, or around a function: where a fault may hide."""
    found: list[object] = []
    sources = [code] if isinstance(code, Source) else []
    if isinstance(code, FunctionType):
        found += [*code.__globals__.values(), *(code.__defaults__ or ())]
        functions = [value for value in found if type(value) is FunctionType]
        beside = [value for value in functions if value.__globals__ is code.__globals__]
        for file in {function.__code__.co_filename for function in (code, *beside)}:
            try:
                sources.append(Source.read(file))
            except NotUnderstood:
                continue
    found += [folded(node) for source in sources for node in ast.walk(source.tree)]
    numbers = {abs(value) for value in found if type(value) is int and 7 < abs(value) <= limit}
    return sorted(numbers)[-MOST_THRESHOLDS:]


def folded(node: ast.AST) -> int:
    """The value of a number that is spelt like `2 * 10**5 + 1`, or else 0."""
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.BinOp(left, op, right) if (a := folded(left)) and (b := folded(right)):
            if isinstance(op, ast.Pow | ast.LShift) and 0 < b < 64 and abs(a) < 2**64:
                return int(a**b if isinstance(op, ast.Pow) else a << b)
            return {ast.Add: a + b, ast.Sub: a - b, ast.Mult: a * b}.get(type(op), 0)
    return 0
