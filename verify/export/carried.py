"""A user's puzzle file, made fit to stand in a program that has no puzzleproof to import."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Container, Iterator, Mapping
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...errors import InputError
from ...models.kinds import Game
from ..puzzle import Puzzle, Story
from ..rules.puzzle_file import setting
from .bundle import PACKAGE, GlobalName, Source, Span, global_name, module
from .programs import print_aside
from .statement import Statement, code

_PRINT = global_name(print_aside)
_NAMESPACE = global_name(SimpleNamespace)


class Carried:
    """A puzzle file as an exported program carries it.

    It stays as it was written, but for its imports of puzzleproof and its main block.
    """

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        assert puzzle.origin
        self.path, settings = puzzle.origin
        rules = type(puzzle.rules)
        self.rules, self._name = puzzle.rules, rules.__name__
        self._story = puzzle.story() or Story("", {})
        self._globals = vars(sys.modules[rules.__module__])
        self._source = Source(decode_source(Path(self.path).read_bytes()).rstrip() + "\n")
        self._words = set(re.findall(r"\w+", self._source.data.decode()))
        self._dropped = [node for node in self._source.tree.body if _is_left_out(node)]
        kept = (node for node in self._source.tree.body if node not in self._dropped)
        self._imports = {node: self._bindings(node) for top in kept for node in _imports(top)}
        self._prints = "print" in self._words
        name = next(name for name, value in self._globals.items() if value is rules)
        values = (
            ast.keyword(field, ast.Constant(setting(rules, field, text)))  # type: ignore[arg-type]
            for field, text in settings.items()
        )
        self.call = ast.unparse(ast.Call(ast.Name(name), [], list(values)))

    def statement(self, body: str, varying: Container[str] = ()) -> Statement:
        """Make a statement of the class's name, docstring and fields, and then its kind's text."""
        name = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])", " ", self._name)
        fixed = (pair for pair in self._story.fields.items() if pair[0] not in varying)
        values = ", ".join(code(f"{field} = {text}") for field, text in fixed)
        title = " ".join(re.findall(r"[^\W_]+", name)) or "Puzzle"
        return Statement(
            title, f"Parameters: {values}.\n\n{body}" if values else body, self._story.text
        )

    @property
    def notes(self) -> list[str]:
        untold = f"{self._name} has no docstring, so the statement does not tell the rules"
        return [] if self._story.text else [untold]

    @property
    def needs(self) -> list[GlobalName]:
        """The definitions that must be copied in, to stand for what the file imports."""
        found = [_PRINT] if self._prints else []
        for bindings in self._imports.values():
            for value in (bindings or {}).values():
                found += [value] if isinstance(value, GlobalName) else [_NAMESPACE, *value.values()]
        return found

    def has_taken(self, name: str, target: GlobalName) -> bool:
        """Say whether the file uses this name for something else."""
        if name not in self._globals or (name == "print" and not self._prints):
            return False
        home = import_module(target.module)
        return self._globals[name] is not (getattr(home, target.name) if target.name else home)

    def text(self, names: Mapping[GlobalName, str]) -> str:
        """Return the file's text, with its imports of puzzleproof bound to these names."""
        source = self._source
        edits = list(map(self._removal, self._dropped))
        for node, bindings in self._imports.items():
            if bindings is not None:
                values = {name: _spelled(value, names) for name, value in bindings.items()}
                bound = (" = ".join(pair) for pair in values.items() if len(set(pair)) > 1)
                lines = "; ".join([*_other_imports(node), *bound])
                is_alone = re.match(rb" *(#.*)?\n", source.data[source.span(node)[1] :])
                if lines or node.col_offset or not is_alone:
                    edits.append((source.span(node), lines or "pass"))
                else:
                    edits.append(self._removal(node))
        text = source.edited((0, len(source.data)), edits).strip("\n")
        return (f"print = {names[_PRINT]}\n\n" if self._prints else "") + f"{text}\n"

    def _removal(self, node: ast.stmt) -> tuple[Span, str]:
        """Return the edit that removes a statement, with the blank lines before it."""
        start, end = self._source.span(node)
        return (len(self._source.data[:start].rstrip(b"\n")), end), ""

    def _bindings(
        self, node: ast.Import | ast.ImportFrom
    ) -> dict[str, GlobalName | dict[str, GlobalName]] | None:
        """Return what an import of puzzleproof defines, or None for a standard library one."""
        homes = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            homes = ["." * node.level + (node.module or "")]
        for home in homes:
            if home != PACKAGE and home.partition(".")[0] not in sys.stdlib_module_names:
                cause = (
                    f"found an import of {home}, which an export cannot carry; expected one "
                    "file that imports only the standard library and puzzleproof's public names"
                )
                raise InputError(self.path, node.lineno, cause)
        if PACKAGE not in homes:
            return None
        used = {
            name: _public(name) for name in import_module(PACKAGE).__all__ if name in self._words
        }
        if isinstance(node, ast.Import):
            return {alias.asname or PACKAGE: used for alias in node.names if alias.name == PACKAGE}
        if node.names[0].name == "*":
            return dict(used)
        for alias in node.names:
            if alias.name not in used:
                cause = f"found an import of {alias.name}, expected a public name of puzzleproof"
                raise InputError(self.path, node.lineno, cause)
        return {alias.asname or alias.name: used[alias.name] for alias in node.names}


def _public(name: str) -> GlobalName:
    if name in module(Game.__module__).definitions:
        return GlobalName(Game.__module__, name)
    return global_name(getattr(import_module(PACKAGE), name))


def _spelled(value: GlobalName | dict[str, GlobalName], names: Mapping[GlobalName, str]) -> str:
    if isinstance(value, GlobalName):
        return names[value]
    members = ", ".join(f"{name}={names[target]}" for name, target in value.items())
    return f"{names[_NAMESPACE]}({members})"


def _other_imports(node: ast.Import | ast.ImportFrom) -> list[str]:
    """Return what must stay of `import enum, puzzleproof`."""
    modules = node.names if isinstance(node, ast.Import) else []
    return [f"import {ast.unparse(alias)}" for alias in modules if alias.name != PACKAGE]


def _is_left_out(node: ast.stmt) -> bool:
    match node:
        case ast.ImportFrom("__future__"):
            return True
        case ast.If(test, _, []):
            sides = set(ast.unparse(test).split(" == "))
            return sides == {"__name__", "'__main__'"} or sides <= {
                "TYPE_CHECKING",
                "typing.TYPE_CHECKING",
            }
    return False


def _imports(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    return (inner for inner in ast.walk(node) if isinstance(inner, ast.Import | ast.ImportFrom))
