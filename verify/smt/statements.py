"""Statements, and the definitions of functions and classes."""

from __future__ import annotations

import ast
import sys
from abc import abstractmethod
from contextlib import suppress
from typing import Any

from . import operations as do
from .console import Quit
from .containers import attribute
from .expressions import Expressions, set_attribute, unpacked
from .library import EXCEPTIONS, FIELD_MARKS, MODULES, Builtin, Failure, Module, makes_dataclass
from .objects import (
    ENUM_BASES,
    RECORD,
    Class,
    EnumClass,
    Function,
    Scope,
    require_builtins_for_dataclasses,
    require_plain_repr,
)
from .paths import Leaves, Raised, Refusal
from .source import Definition, has_part, name_bound_by, names_of
from .values import MISSING, Unknown

# With these an annotation changes nothing, so it does not matter whether Python evaluates it.
HINT_SYNTAX = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.Tuple, ast.List, ast.Load),
    *(ast.BinOp, ast.BitOr),
)


UNKNOWN_STATEMENTS = {
    ast.Try: ("`finally`", "put its lines after the `try`"),
    ast.With: ("`with`", "use `sys.stdin` as it is"),
}


class Return(Leaves):
    pass


class Break(Leaves):
    pass


class Continue(Exception):
    pass


class Statements(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self.newest_class: object = None  # the one whose decorators are being applied
        self.open_tries = 0  # the `try` statements whose bodies are being run

    @abstractmethod
    def reach(self, node: ast.AST, scope: Scope) -> None:
        """Note the line that is being run."""

    @abstractmethod
    def require_loading(self, what: str) -> None: ...

    @abstractmethod
    def _import(self, name: str, scope: Scope) -> Any: ...

    @abstractmethod
    def _loop(self, node: ast.For | ast.While, scope: Scope) -> None: ...

    @abstractmethod
    def _yield(self, value: Any) -> None: ...

    def _block(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            self.reach(statement, scope)
            self._statement(statement, scope)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, source):
                value = self.value(source, scope)
                for target in targets:
                    self.assign(target, value, scope)
            case ast.If(test, then, otherwise):
                self._block(then if self.holds(test, scope) else otherwise, scope)
            case ast.AugAssign():
                self._augment(node, scope)
            case ast.Expr(ast.Yield(source)):
                self._yield(source and self.value(source, scope))
            case ast.Expr(source):
                self.value(source, scope)
            case ast.Return(result):
                raise Return(result and self.value(result, scope))
            case ast.For() | ast.While():
                try:
                    self._loop(node, scope)
                except Break:
                    return
                self._block(node.orelse, scope)
            case ast.Break():
                raise Break
            case ast.Continue():
                raise Continue
            case ast.Pass() | ast.Nonlocal() | ast.Global():
                pass
            case ast.AnnAssign(target, note, source) if source or isinstance(target, ast.Name):
                if source:
                    self.assign(target, self.value(source, scope), scope)
                if not isinstance(scope.node, ast.FunctionDef):
                    self._annotate(note, scope)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                self.bind(name, self._decorated(node, scope), scope)
            case ast.Import(aliases):
                for alias in aliases:
                    module, top = self._import(alias.name, scope), alias.name.partition(".")[0]
                    whole = module if alias.asname else self._import(top, scope)
                    self.bind(alias.asname or top, whole, scope)
            case ast.ImportFrom(str(name), [ast.alias("*")], 0) if name in MODULES:
                self.require_loading("an import")
                for member, value in self._import(name, scope).public_members().items():
                    self.bind(member, value, scope)
            case ast.ImportFrom(name, aliases, level):
                module = self._import("." * level + (name or ""), scope)
                for alias in aliases:
                    if alias.name == "*":
                        raise Refusal("`import *`", "name what is imported")
                    if f"{name}.{alias.name}" in MODULES:
                        self._import(f"{name}.{alias.name}", scope)
                    self.bind(alias.asname or alias.name, attribute(module, alias.name), scope)
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target, scope)
            case ast.Match(subject, cases):
                value = self.value(subject, scope)
                for case in cases:
                    captured: dict[str, Any] = {}
                    if self._matches(case.pattern, value, captured, scope):
                        for name in captured:
                            self.bind(name, captured[name], scope)
                        if case.guard is None or self.holds(case.guard, scope):
                            self._block(case.body, scope)
                            break
            case ast.Assert(test, message):
                if __debug__ and not self.holds(test, scope):
                    raise Raised(AssertionError, message and self.value(message, scope))
            case ast.Raise():
                raise self._exception(node, scope)
            case ast.Try(finalbody=[]):
                self._try(node, scope)
            case _:
                raise Refusal(*UNKNOWN_STATEMENTS.get(type(node), ("this statement",)))

    def _augment(self, node: ast.AugAssign, scope: Scope) -> None:
        def changed(old: Any) -> Any:
            return self.operate(node.op, old, self.value(node.value, scope), in_place=True)

        match node.target:
            case ast.Name(name):
                self.bind(name, changed(self.variable(name, scope)), scope)
            case ast.Attribute(source, name):
                owner = self.value(source, scope)
                set_attribute(owner, name, changed(attribute(owner, name)))
            case ast.Subscript(source, where):
                owner, index = self.value(source, scope), self.value(where, scope)
                do.set_item(owner, index, changed(do.item(owner, index)))

    def _delete(self, target: ast.expr, scope: Scope) -> None:
        match target:
            case ast.Subscript(owner, index):
                do.delete_item(self.value(owner, scope), self.value(index, scope))
            case ast.Name(name) if name in scope.owner(name).variables and name[:2] != "__":
                self.variable(name, scope)  # an unknown one may not be there
                del scope.owner(name).variables[name]
            case _:
                raise Refusal("this `del`")

    def _matches(
        self, pattern: ast.pattern, value: Any, names: dict[str, Any], scope: Scope
    ) -> bool:
        match pattern:
            case ast.MatchValue(constant):
                return do.same(value, self.value(constant, scope))
            case ast.MatchSingleton(constant):
                return do.identical(value, constant)
            case ast.MatchOr(options):
                return any(self._matches(option, value, names, scope) for option in options)
            case ast.MatchAs(inner, name):
                names.update({name: value} if name else {})
                return inner is None or self._matches(inner, value, names, scope)
            case ast.MatchSequence(parts) if isinstance(value, tuple | list):
                try:
                    pairs = zip(parts, unpacked(value, parts), strict=True)
                except Raised:
                    return False

                def match_all(_: object) -> bool:
                    return all(self._matches(part, found, names, scope) for part, found in pairs)

                # Python may take an item only after a property in the pattern has run.
                may_run_code = has_part(pattern, ast.Attribute)
                return bool(
                    (self.pure(match_all, (value, scope)) if may_run_code else match_all)(None)
                )
            case ast.MatchStar(name):
                names.update({name: value} if name else {})
                return True
        raise Refusal("this pattern", "use `if`")

    def _exception(self, node: ast.Raise, scope: Scope) -> Raised:
        made = node.exc and self.value(node.exc, scope)
        made = made.call() if isinstance(made, Builtin) and made.real in EXCEPTIONS else made
        if not isinstance(made, Failure) or (node.cause and ast.unparse(node.cause) != "None"):
            raise Refusal("this kind of `raise`", "name one of Python's own exceptions")
        return Raised(made.kind, made.status)

    def _try(self, node: ast.Try, scope: Scope) -> None:
        try:
            self._tried_block(node.body, scope)
        except Raised as raised:
            for handler in node.handlers:
                caught = self.value(handler.type, scope) if handler.type else None
                if handler.type is None or issubclass(raised.kind, _exception_classes(caught)):
                    return self._handle(handler, raised, scope)
            raise
        return self._block(node.orelse, scope)

    def _tried_block(self, body: list[ast.stmt], scope: Scope) -> None:
        self.open_tries += 1
        try:
            self._block(body, scope)
        finally:
            self.open_tries -= 1

    def _handle(self, handler: ast.ExceptHandler, raised: Raised, scope: Scope) -> None:
        if self.is_program and isinstance(raised, Quit):
            raise Refusal("code that runs after `exit()`", "use `sys.exit()`")
        unknown = Unknown(f"this use of the exception `{handler.name}`")
        if handler.name:
            self.bind(handler.name, unknown, scope)
        try:
            self._block(handler.body, scope)
        finally:
            if handler.name:  # Python unbinds it
                self.bind(handler.name, unknown, scope)

    # ---- Functions and classes

    def define(self, node: Definition, scope: Scope) -> Function:
        form = node.args
        if getattr(node, "type_params", None):
            raise Refusal("type parameters")
        places = (form.posonlyargs + form.args)[::-1][: len(form.defaults)][::-1]
        given = zip(places + form.kwonlyargs, form.defaults + form.kw_defaults, strict=True)
        defaults = {name.arg: self.value(default, scope) for name, default in given if default}
        parameters = [part for part in ast.iter_child_nodes(form) if isinstance(part, ast.arg)]
        for note in [*(part.annotation for part in parameters), getattr(node, "returns", None)]:
            self._annotate(note, scope)
        return Function(self, node, scope, defaults)

    def _annotate(self, note: ast.expr | None, scope: Scope) -> None:
        if note is not None and has_part(note, ast.Call | ast.NamedExpr):
            raise Refusal("a call in an annotation")
        if note is not None and scope.source.evaluates_annotations:
            try:
                self._evaluate_annotation(note, scope)
            except Raised:  # an earlier cell of a notebook may have put its evaluation off
                raise Refusal("an annotation that raises an exception") from None

    def _evaluate_annotation(self, note: ast.expr, scope: Scope) -> None:
        if not all(isinstance(part, HINT_SYNTAX) for part in ast.walk(note)):
            raise Refusal("an annotation that is more than a type")
        owners = [part.value for part in ast.walk(note) if isinstance(part, ast.Attribute)]
        if not all(isinstance(self.value(owner, scope), Module | Scope) for owner in owners):
            raise Refusal("an annotation that may read a property")
        require_plain_repr(hint := self.value(note, scope), "an annotation")
        if isinstance(hint, str) and not isinstance(note, ast.Constant):  # a dataclass reads it
            raise Refusal("an annotation that is a computed text")

    def _define_class(self, node: ast.ClassDef, outer: Scope) -> Any:
        self.require_loading("a class")
        if self.open_tries:  # which could hide from a real run that Python refuses the class
            raise Refusal("a class that is made within `try`", "put it at the top of the file")
        bases = [self.value(base, outer) for base in node.bases]
        if node.keywords or getattr(node, "type_params", None):
            raise Refusal("a class with keywords or type parameters")
        scope = Scope(outer.source, node, names_of(node), outer)
        self._block(node.body, scope)
        self.reach(node, outer)
        fields = self._annotated_names(node, scope)
        names = [base.name.rpartition(".")[2] if type(base) is Builtin else None for base in bases]
        if len(bases) == 1 and type(bases[0]) is Builtin and bases[0].real in EXCEPTIONS:
            return Unknown(f"the exception `{node.name}`", "raise one of Python's own")
        if tuple(names) in ENUM_BASES:
            return EnumClass(node.name, dict(scope.variables), tuple(map(str, names)))
        if names not in ([], ["object"], ["NamedTuple"]):
            raise Refusal(f"the base of the class `{node.name}`", "copy its methods into the class")
        slots = scope.variables.pop("__slots__", MISSING)
        made = Class(node.name, dict(scope.variables), fields)
        if slots is not MISSING:
            made.keep_to(slots)
        return made.with_fields(RECORD) if names == ["NamedTuple"] else made

    def _annotated_names(self, node: ast.ClassDef, scope: Scope) -> tuple[str, ...]:
        """The names that would be fields, were the class a dataclass or a named tuple."""
        names = []
        for part in node.body:
            match part:
                case ast.AnnAssign(ast.Name(name), note, simple=1):
                    if any(mark in ast.unparse(note) for mark in FIELD_MARKS):
                        raise Refusal("a `ClassVar` or its like", "leave the annotation out")
                    if sys.version_info >= (3, 14):  # a dataclass evaluates it after the body
                        with suppress(Raised):  # it may name what is not yet defined
                            self._evaluate_annotation(note, scope)
                    names.append(name)
                case _ if not isinstance(part, ast.FunctionDef | ast.Assign | ast.Expr | ast.Pass):
                    raise Refusal("this statement in a class")
        return tuple(dict.fromkeys(names))

    def _decorated(self, node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> Any:
        decorators = [self.value(decorator, scope) for decorator in node.decorator_list]
        if isinstance(node, ast.ClassDef):
            made = self._define_class(node, scope)
            if decorators:
                require_builtins_for_dataclasses(map(name_bound_by, ast.walk(scope.source.tree)))
        else:
            made = self.define(node, scope)
        for order, decorator in enumerate(reversed(decorators)):
            # No other code may have seen a class before it becomes a dataclass.
            self.newest_class = made if order == 0 and makes_dataclass(decorator) else None
            made, self.newest_class = do.call(decorator, made), None
        return made


def _exception_classes(caught: Any) -> tuple[type, ...]:
    kinds = caught if type(caught) is tuple else (caught,)
    if not all(isinstance(kind, Builtin) and kind.real in EXCEPTIONS for kind in kinds):
        raise Refusal("this kind of exception")
    return tuple(kind.real for kind in kinds)
