"""Make one stand-alone file out of a function and the shipped definitions that it uses.

Definitions are copied as they stand, comments included, so an exported file is the verified
source and not a second copy of it. Only names change: `die.step` becomes `step`, and where two
definitions would share a name, each gets its module's in front.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec, resolve_name
from itertools import accumulate, chain, count
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, NamedTuple

from ...models.kinds import Game
from ...version import VERSION

if TYPE_CHECKING:
    from .carried import Carried

PACKAGE = __name__.partition(".")[0]

Span = tuple[int, int]  # in bytes, as `ast` counts

_FUNCTIONS = ast.FunctionDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


# ---- Reading the source: its definitions, and what the names in them stand for


class GlobalName(NamedTuple):
    """A top-level definition, by its module and its name. For a whole module, `name` is empty."""

    module: str
    name: str = ""

    @property
    def is_ours(self) -> bool:
        return self.module.partition(".")[0] == PACKAGE


def global_name(value: Callable[..., object]) -> GlobalName:
    return GlobalName(value.__module__, value.__name__)


class Use(NamedTuple):
    """One place in the source where a global name is used."""

    span: Span
    target: GlobalName
    hidden: frozenset[str]  # the local names there, which the target must not be called


class Source:
    """A Python text with its syntax tree, from which pieces can be cut and edited."""

    def __init__(self, text: str) -> None:
        self.tree, self.data = ast.parse(text), text.encode()
        self._starts = [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def span(self, node: ast.stmt | ast.expr) -> Span:
        assert node.end_lineno and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def lines(self, node: ast.stmt) -> Span:
        """Return a statement's whole lines, with its decorators and the comment above it."""
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
        while first and self.data.startswith(b"#", self._starts[first - 1]):
            first -= 1
        return self._starts[first], self._starts[node.end_lineno or node.lineno]

    def edited(self, span: Span, edits: Iterable[tuple[Span, str]]) -> str:
        """Return the text of a span, with some spans inside it replaced."""
        at, parts = span[0], []
        for (start, end), text in sorted(edits):
            parts += [self.data[at:start].decode(), text]
            at = end
        return "".join(parts) + self.data[at : span[1]].decode()


class Module(Source):
    """A module of this package, with its top-level definitions and imports by name."""

    def __init__(self, name: str) -> None:
        spec = find_spec(name)
        assert spec and spec.origin
        super().__init__(Path(spec.origin).read_text(encoding="utf-8"))
        self.name, self.docstring = name, ast.get_docstring(self.tree) or ""
        self.definitions: dict[str, ast.stmt] = {}
        self.imports: dict[str, GlobalName] = {}
        self.uses = cache(self._list_uses)  # a package's programs share most of their definitions
        for node in self.tree.body:
            match node:
                case ast.Import(aliases):
                    self.imports |= {a.asname or a.name: GlobalName(a.name) for a in aliases}
                case ast.ImportFrom(origin, aliases, level):
                    home = resolve_name("." * level + (origin or ""), spec.parent)
                    self.imports |= {a.asname or a.name: _imported(home, a.name) for a in aliases}
                case ast.FunctionDef() | ast.ClassDef() | ast.Assign() | ast.AnnAssign():
                    self.definitions |= dict.fromkeys(_bound(node), node)

    def find(self, name: str) -> GlobalName | None:
        """Follow a global name through this package's imports to where it is defined."""
        if name in self.definitions:
            return GlobalName(self.name, name)
        if target := self.imports.get(name):
            return (
                module(target.module).find(target.name)
                if target.is_ours and target.name
                else target
            )
        return GlobalName("builtins", name) if name[0] != "_" and hasattr(builtins, name) else None

    def _list_uses(self, definition: ast.stmt) -> list[Use]:
        """List each place where a definition names something global, itself included."""
        found = []
        if isinstance(definition, ast.FunctionDef | ast.ClassDef):
            start = self.data.index(f" {definition.name}".encode(), self.span(definition)[0]) + 1
            span = start, start + len(definition.name)
            found.append(Use(span, GlobalName(self.name, definition.name), frozenset()))
        return [*found, *self._uses(definition, frozenset())]

    def _uses(self, node: ast.AST, local: frozenset[str]) -> Iterator[Use]:
        match node:
            case ast.Attribute(ast.Name(alias), name) if alias not in local:
                home = self.imports.get(alias)
                if home and home.is_ours and not home.name:
                    if target := module(home.module).find(name):
                        yield Use(self.span(node), target, local)
                    return
            case ast.Name(name) if name not in local and (target := self.find(name)):
                yield Use(self.span(node), target, local)
        inner = local
        if isinstance(node, _FUNCTIONS | _COMPREHENSIONS):
            inner = local.union(*map(_bound, ast.iter_child_nodes(node)))
        for child in ast.iter_child_nodes(node):
            if isinstance(node, ast.ClassDef) and isinstance(child, ast.Assign | ast.AnnAssign):
                yield from self._uses(child, local.union(_bound(child)))  # a field is not global
            else:
                yield from self._uses(child, local if isinstance(child, ast.arguments) else inner)


module = cache(Module)


def _imported(home: str, name: str) -> GlobalName:
    spec = find_spec(home) if GlobalName(home).is_ours else None
    is_module = spec and spec.submodule_search_locations and find_spec(f"{home}.{name}")
    return GlobalName(f"{home}.{name}") if is_module else GlobalName(home, name)


def _bound(node: ast.AST) -> Iterator[str]:
    """Yield the names that a node binds in the scope round it."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.arg(name):
            yield name
        case _ if not isinstance(node, _FUNCTIONS | _COMPREHENSIONS):
            if isinstance(node, ast.ExceptHandler) and node.name:
                yield node.name
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)


# ---- Writing the file

Names = Mapping[GlobalName, str]


class _Bundle:
    """Some definitions of ours, with every global name that they use, directly or not."""

    def __init__(self, roots: Iterable[GlobalName], public: Container[GlobalName] = ()) -> None:
        self.public = public  # imported from the package, not copied
        # Everything that is needed, each with the local names that would hide it where it is used.
        self.hidden: dict[GlobalName, set[str]] = {}
        self.roots = list(roots)
        for root in self.roots:
            self._include(root)

    def _include(self, target: GlobalName) -> None:
        if target not in self.hidden:
            self.hidden[target] = set()
            if self._is_copied(target):
                home = module(target.module)
                for use in home.uses(home.definitions[target.name]):
                    self._include(use.target)
                    self.hidden[use.target] |= use.hidden

    def _is_copied(self, target: GlobalName) -> bool:
        return target.is_ours and target not in self.public

    def names(self, is_taken: Callable[[str, GlobalName], bool] = lambda *_: False) -> Names:
        """Choose the shortest distinct names. The standard library keeps its own where it can."""
        names: dict[GlobalName, str] = {}
        for ours in False, True:
            left = [target for target in self.hidden if target.is_ours == ours]
            for depth in count():
                wishes = {
                    target: _prefixed(target, depth) for target in left if target not in names
                }
                if not wishes:
                    break
                rivals = Counter([*wishes.values(), *names.values()])
                for target, name in wishes.items():
                    if rivals[name] == 1 and not (
                        name in self.hidden[target] or is_taken(name, target)
                    ):
                        names[target] = name
        return names

    def imports(self, names: Names) -> str:
        """Write the import statements, in the order that isort gives."""
        whole, parts = [], defaultdict(list)
        for target, name in sorted(names.items()):
            own = target.name or target.module
            spelled = own if name == own else f"{own} as {name}"
            if not target.name:
                whole.append(f"import {spelled}\n")
            elif not self._is_copied(target) and (target.module, name) != ("builtins", own):
                parts[PACKAGE if target.is_ours else target.module].append(spelled)
        lines = {
            home: f"from {home} import {', '.join(sorted(members, key=_constants_first))}\n"
            for home, members in parts.items()
        }
        ours = lines.pop(PACKAGE, "")
        groups = "from __future__ import annotations\n", "".join([*whole, *lines.values()]), ours
        return "\n".join(filter(None, groups))

    def sections(self, names: Names) -> Iterator[tuple[str, list[str]]]:
        """Yield each module's blocks of text, after those of the modules that it imports."""
        seen: set[str] = set()
        for name in chain.from_iterable(_in_order(root.module, seen) for root in self.roots):
            home, blocks, end = module(name), [""], 0
            copied = (
                target for target in names if target.module == name and self._is_copied(target)
            )
            needed = {home.definitions[target.name] for target in copied}
            for node in filter(needed.__contains__, home.tree.body):
                span = home.lines(node)
                text = home.edited(span, ((use.span, names[use.target]) for use in home.uses(node)))
                if b"\n\n" in home.data[end - 1 : span[0]] or not end:
                    blocks.append("")
                blocks[-1], end = blocks[-1] + text, span[1]
            if needed:
                yield name, blocks[1:]


def _in_order(name: str, seen: set[str]) -> Iterator[str]:
    """Yield a module of ours after those that it imports."""
    if name not in seen and GlobalName(name).is_ours:
        seen.add(name)
        for target in module(name).imports.values():
            yield from _in_order(target.module, seen)
        yield name


def _prefixed(target: GlobalName, depth: int) -> str:
    """Put `depth` words of its module before a name: `State`, `RobotState`, `ModelsRobotState`."""
    name = target.name or target.module
    words = ["own"] * depth + target.module.split(".")
    words, bare = words[len(words) - depth :], name.lstrip("_")
    if bare[0].isupper() and not bare.isupper():
        prefix = "".join(word.title() for word in words)
    else:
        prefix = "".join(f"{word.upper() if bare.isupper() else word}_" for word in words)
    return name.removesuffix(bare) + prefix + bare


def _constants_first(name: str) -> tuple[bool, bool, str]:
    return not name.isupper(), not name[0].isupper(), name.lower()


def _joined(blocks: Iterable[str]) -> str:
    """Join blocks with a blank line, or with two round a function, a class or a heading."""
    text, was_wide = "", False
    for block in blocks:
        is_wide = bool(re.match(r"(#.*\n)*(def |class |@|# ---- |if __name__)", block))
        gap = "\n\n" if was_wide or is_wide else "\n"
        text = text + gap + block if text else block
        was_wide = is_wide and not block.startswith("# ---- ")
    return text


def bundle(
    main: Callable[..., object],
    about: str = "",
    file: Carried | None = None,
    explained: bool = False,
) -> str:
    """Return the script that calls `main`: a shipped function, or a `partial` of one.

    An argument is a plain value, a shipped function or class, or the rules of the puzzle `file`.
    `about` is the script's docstring. If `explained`, each module's stands above its definitions.
    """
    call = partial(main)
    values = [*call.args, *call.keywords.values(), call.func]
    shipped = [global_name(value) for value in values if isinstance(value, FunctionType | type)]
    carried = file if file and any(value is file.rules for value in values) else None
    made = _Bundle([*(carried.needs if carried else ()), *shipped])
    names = made.names(carried.has_taken) if carried else made.names()
    origin = f"Generated by puzzleproof {VERSION} (MIT licence), for Python 3.9 and later."
    if carried:
        origin += "\nThe puzzle file below is its author's, and may need a newer one."
    blocks = [f'#!/usr/bin/env python3\n"""{about}\n\n{origin}\n"""\n', made.imports(names)]
    for name, section in made.sections(names):
        if explained:
            heading = f"---- {name}\n{module(name).docstring}\n"
            blocks.append(re.sub(r"(?m)^(?=.)", "# ", heading).replace("\n\n", "\n#\n"))
        blocks += section
    if carried:
        blocks += ["# ---- the puzzle file\n", carried.text(names)]

    def spelled(value: object) -> str:
        if isinstance(value, FunctionType | type):
            return names[global_name(value)]
        if carried and value is carried.rules:
            return carried.call
        if isinstance(value, list):
            return "[\n" + "".join(f"        {item!r},\n" for item in value) + "    ]"
        return ast.unparse(ast.Constant(value))  # type: ignore[arg-type]

    keywords = (f"{key}={spelled(value)}" for key, value in call.keywords.items())
    arguments = ", ".join([*map(spelled, call.args), *keywords])
    return _joined(
        [*blocks, f'if __name__ == "__main__":\n    {spelled(call.func)}({arguments})\n']
    )


def rules_file(rules: type) -> str:
    """Write a shipped model as a puzzle file, which imports its kind from puzzleproof."""
    public = {GlobalName(Game.__module__, name) for name in import_module(PACKAGE).__all__}
    made = _Bundle([global_name(rules)], public)
    names = made.names()
    blocks = (block for _, section in made.sections(names) for block in section)
    docstring = module(rules.__module__).docstring
    return _joined([f'"""{docstring}\n"""\n', made.imports(names), *blocks])
