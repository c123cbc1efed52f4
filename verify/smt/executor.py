"""The interpreter of Python source, on values that are partly unknown: files, calls and loops.

It runs whole files, so their globals are ordinary state. A question about an unknown splits the
path (`paths.py`), and an exception that is not caught leaves a condition to prove. A loop of
unknown length is handed to the caller's rule, which cuts it with an invariant. Whatever the
interpreter has no case for is `NotUnderstood`: see docs/proofs.md.
"""

from __future__ import annotations

import ast
import importlib.util
import sys
from collections.abc import Callable
from collections.abc import Iterator as Yields
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from ..rules.loading import is_main_block
from . import operations as do
from .generators import COLLECTED, SOURCE, Consumer, ConsumerLeaves, Generator, as_statement
from .library import LOOPS, MODULES, Module
from .memory import Memory
from .objects import Function, Scope
from .paths import Leaves, PathEnds, Raised, Refusal, Restart, current
from .sequences import Items, Stream, Unordered
from .source import (
    Names,
    Place,
    Source,
    bound_names,
    comes_with_python,
    has_part,
    has_stale_bytecode,
    names_in,
    names_of,
)
from .statements import Continue, Return, Statements
from .values import END, Iterator, StandIn, Unknown, integer

Result = TypeVar("Result")

DECODING = ("encodings", "unicodedata")  # modules that Python may import to read a file
MOST_DEPTH = 40  # of calls
PACKAGE = __name__.partition(".")[0]
IN_PACKAGE = ".package"  # not `__package__`, whose value depends on how the file is run


class Loop:
    """A loop of unknown length, at its head. A rule puts it in any state and runs one turn."""

    def __init__(
        self, executor: Executor, node: ast.For | ast.While, scope: Scope, source: Any
    ) -> None:
        self.executor, self.node, self.scope = executor, node, scope
        self.items = source if isinstance(source, Items) else None
        self.iterator = source if isinstance(source, Iterator) else None
        self._passing: list[tuple[Scope, str, Unknown]] = []
        consumers = executor.consumers if executor.consumers and has_part(node, ast.Yield) else []
        for statement, its_scope in (node, scope), *consumers:
            self._note_passing(statement, its_scope)
        self._forget()

    def _note_passing(self, node: ast.For | ast.While, scope: Scope) -> None:
        targets = names_in([node.target], ast.Store) if isinstance(node, ast.For) else set()
        for name in sorted(bound_names(node)):
            advice = "give it one before the loop, under a name that the `for` does not use"
            unset = Unknown(f"`{name}`, which may have no value yet", advice)
            held = unset if name in targets else scope.owner(name).variables.get(name, unset)
            if isinstance(held, Unknown):
                unknown = Unknown(held.what, held.advice, is_assigned=True)
                self._passing.append((scope.owner(name), name, unknown))

    def _forget(self) -> None:
        """Variables that the loop introduces do not last, so to rely on one is refused."""
        for owner, name, unknown in self._passing:
            owner.variables[name] = unknown

    @cached_property
    def memory(self) -> Memory:
        console = self.executor.console
        return Memory((self.scope, self.iterator, *self.executor.frames, console, console.state))

    def __getitem__(self, name: str) -> Any:
        return self.executor.variable(name, self.scope)

    def item(self, index: Any) -> Any:
        if self.items is None:
            raise Refusal("a `while` where a `for` should be")
        return self.items.at(index)

    def enter(self, index: Any) -> bool:
        """Whether there is a turn after `index` turns."""
        self.executor.reach(self.node, self.scope)
        if isinstance(self.node, ast.While):
            return self.executor.holds(self.node.test, self.scope)
        if self.iterator is not None:
            value = self.iterator.advance()
        else:
            assert self.items is not None
            value = self.items.at(index) if current().decide(index < self.items.length) else END
        if value is not END:
            self.executor.assign(self.node.target, value, self.scope)
        return value is not END

    def turn(self) -> None:
        """A `break`, `return` or exception passes through the rule, and the path goes on."""
        self.executor.turn(self.node, self.scope)
        self.executor.reach(self.node, self.scope)
        self._forget()


def _no_rule(loop: Loop) -> None:
    raise Refusal("a loop of unknown length")


class Executor(Statements):
    def __init__(self, is_program: bool = False) -> None:
        super().__init__()
        self.is_program = is_program
        self.rule: Callable[[Loop], None] = _no_rule  # returns only on a path that leaves the loop
        self.contracts: dict[ast.AST, Callable[..., Any]] = {}  # for functions proved separately
        self.cached: dict[object, str] = {}  # by function and arguments: see `Cached`
        self.returned: Place | None = None  # the `return` that ran last
        self.frames: list[Scope] = []  # of the calls that are under way
        self.consumers: list[Consumer] = []  # the last is waiting for the code that is running
        self.unbounded: set[ast.While] = set()  # known to have an unknown length
        self.modules: dict[str, Scope | None] = {}  # by file; None while it is being loaded
        self.libraries: set[str] = set()  # the standard modules that have surely been imported
        self.is_one_file = False  # as in the judge, where a run could have rewritten any other
        self._read = cache(Source.read)
        self._is_loading = False
        library = Scope(LOOPS, LOOPS.tree, Names(), None)
        definitions = [node for node in LOOPS.tree.body if isinstance(node, ast.FunctionDef)]
        self.loops = {node.name: Function(self, node, library, {}) for node in definitions}

    def settled(self, proof: Callable[[], Result]) -> Result:
        """Run the proof again and again, until it has nothing more to learn."""
        while True:
            with suppress(Restart):
                return proof()

    # ---- Files

    def run_program(self, source: Source) -> None:
        """Run the file as `__main__`, to its end or to an exit that reports success."""
        self.modules, self.libraries = {}, set()
        try:
            self.load(source, "__main__")
        except Raised as raised:
            if raised.kind is not SystemExit:
                raise
            if raised.status is not None and not (
                type(raised.status) is int and raised.status == 0
            ):
                current().fail("the program exits with status 0")

    def load(self, source: Source, name: str) -> Scope:
        """Run the file as the module of this name. Only `__main__` runs its main blocks."""
        is_users = Path(source.name).is_file() and not name.startswith(f"{PACKAGE}.")
        if is_users and not source.is_ascii and any(map(source.has_neighbour, DECODING)):
            what = "this encoding, since a file nearby has a standard module's name"
            raise Refusal(what, "rename that file")
        scope = Scope(source, source.tree, Names(), None)
        unknown = Unknown("this use of `__name__`", 'write `if __name__ == "__main__":` alone')
        scope.variables["__name__"] = name if name == "__main__" else unknown
        scope.variables[IN_PACKAGE] = name.rpartition(".")[0]
        current().executor, self.modules[source.name] = self, None
        was_loading, self._is_loading = self._is_loading, True
        try:
            for node in source.tree.body:
                if name == "__main__" or not is_main_block(node):
                    self._block([node], scope)
        finally:
            self._is_loading = was_loading
        self.modules[source.name] = scope
        return scope

    @property
    def _is_in_every_run(self) -> bool:
        """Whether the file is loading, and nothing that it has done depends on its input."""
        return self._is_loading and not (current().questions or current().outer)

    def require_loading(self, what: str) -> None:
        """Python's checks on a class are not repeated here: any one real run makes them all."""
        if not self._is_in_every_run:
            raise Refusal(f"{what} that is made so late", "put it at the top of the file")

    def _import(self, name: str, scope: Scope) -> Any:
        """A module of the table, one of this package, or a file beside the importing one."""
        package = scope.owner(IN_PACKAGE).variables.get(IN_PACKAGE, "")
        is_ours = package.partition(".")[0] == PACKAGE
        if name.startswith("."):
            if not is_ours:
                raise Refusal("a relative import")
            name = importlib.util.resolve_name(name, package)
        top = name.partition(".")[0]
        if name in MODULES:
            importlib.import_module(name)  # which shows what it imports in turn
            if not is_ours and scope.source.has_neighbour(top):
                what = f"the module `{name}`, since a file nearby has a standard module's name"
                raise Refusal(what, "rename that file")
            if self._is_in_every_run:
                self.libraries.add(name)
            return Module(name)
        file = ""
        if name.startswith((f"{PACKAGE}.solvers.", f"{PACKAGE}.models.")):
            with suppress(ImportError):
                file = getattr(importlib.util.find_spec(name), "origin", "")
            nearby = None if is_ours else scope.source.file_beside(top)
            if nearby not in (None, sys.modules[top].__file__):
                raise Refusal(f"the module `{name}`, since another `{top}` is nearby")
        elif Path(scope.source.name).is_symlink():  # Python would look beside its target
            raise Refusal("an import in a file that is a link", "name the file itself")
        elif name == top and not comes_with_python(top):
            file = scope.source.file_beside(top) or ""
        if not file or (top != PACKAGE and Path(file).name != f"{top}.py"):
            raise Refusal(f"the module `{name}`", "delete the import, and do without it")
        if top != PACKAGE and self.is_one_file:
            raise Refusal(f"the module `{name}`, as a submission is one file", "copy it in")
        if top != PACKAGE and has_stale_bytecode(file):
            raise Refusal(f"the module `{name}`, whose bytecode is stale", "delete `__pycache__`")
        self.require_loading("an import")  # a snapshot has only the modules that are bound
        if file not in self.modules:
            place = current().place
            self.load(self._read(file), name)
            current().place = place
        found = self.modules[file]
        if found is None:
            raise Refusal("modules that import each other")
        return found

    # ---- Calls

    def reach(self, node: ast.AST, scope: Scope) -> None:
        if scope.source is not LOOPS:
            current().place = scope.source.place(node)

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        current().executor = self
        return do.call(function, *arguments, **named)

    def run(self, function: Function, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        node, path, result = function.node, current(), None
        if node in self.contracts:
            return self.contracts[node](*arguments, **named)
        scope = Scope(function.scope.source, node, names_of(node), function.scope)
        caller = path.place = path.place or scope.source.place(node)
        scope.variables.update(function.parameters(arguments, named))
        if names_of(node).yields:
            return Generator(scope)
        with self._within(scope):
            self.reach(node, scope)
            try:
                if isinstance(node, ast.Lambda):
                    result = self.value(node.body, scope)
                else:
                    self._block(node.body, scope)
            except Return as returned:
                result = returned.args[0]
        self.returned, path.place = path.place, caller
        return result

    @contextmanager
    def _within(self, scope: Scope) -> Yields[None]:
        """Put these variables into the snapshot of every loop that is met meanwhile."""
        if len(self.frames) == MOST_DEPTH:
            raise Refusal("such deep recursion", "use a loop")
        self.frames.append(scope)
        try:
            yield
        finally:
            self.frames.pop()

    def is_in_recursive_function(self) -> bool:
        nodes = [frame.node for frame in self.frames]
        return any(getattr(node, "name", None) in names_in([node]) for node in nodes)

    # ---- Loops. To unroll one and to cut it are both sound: the choice only limits what is proved.

    def _loop(self, node: ast.For | ast.While, scope: Scope) -> None:
        if isinstance(node, ast.While):
            return (
                self._cut(node, scope, None)
                if node in self.unbounded
                else self._unroll(node, scope)
            )
        source = self.value(node.iter, scope)
        if isinstance(source, Generator):
            return self._consume(source, Consumer(node, scope))
        is_endless = isinstance(source, StandIn) and source.endless
        match node.iter:
            case ast.BinOp(ast.List([ast.Constant() as only]), ast.Mult()) if is_endless:
                item = self.value(only, scope)  # as in `for _ in [0] * n`, which only counts
                source = Items(integer(do.size(source)), lambda index: item)
        if isinstance(source, Unordered):
            source = source.members
        elif isinstance(source, Stream) and source.is_new():
            source = source.take()
        elif not isinstance(source, Items):
            source = do.iterator(source)
        if isinstance(source, Items) or source.endless:
            return self._cut(node, scope, source)
        for value in do.items_of(source):
            self.assign(node.target, value, scope)
            self.turn(node, scope)
        return None

    def _unroll(self, node: ast.While, scope: Scope) -> None:
        """Run a `while` until it shows that its length depends on the input."""
        path = current()
        start, asking_turns = path.questions, 0
        patience = 0 if isinstance(node.test, ast.Constant) else 8

        def require_known(is_known: bool) -> None:
            if not is_known:
                self.unbounded.add(node)
                raise Restart

        while True:
            self.reach(node, scope)
            try:
                goes_on = self.holds(node.test, scope)
            finally:  # the test may call a function whose loop ends the path
                require_known(path.questions == start)
            if not goes_on:
                return
            try:
                self.turn(node, scope)
            except PathEnds:  # perhaps at the head of an inner loop
                require_known(path.questions == start or (patience > 0 and not self.is_program))
                raise
            asking_turns, start = asking_turns + (path.questions > start), path.questions
            require_known(asking_turns <= patience)

    def _cut(self, node: ast.For | ast.While, scope: Scope, source: Any) -> None:
        rule = _no_rule if current().outer else self.rule
        rule(Loop(self, node, scope, source))

    def turn(self, node: ast.For | ast.While, scope: Scope) -> None:
        current().step()
        with suppress(Continue):
            self._block(node.body, scope)

    def collect(self, node: ast.ListComp, source: Any, scope: Scope) -> Any:
        if (lines := self.console.lines_at_once(node, source)) is not None:
            return lines
        scope.names = Names(scope.names.own | {SOURCE, COLLECTED})
        scope.variables |= {SOURCE: source, COLLECTED: self.console.new_list(node, [])}
        place = current().place
        self._block([as_statement(node)], scope)
        current().place = place
        return scope.variables.pop(COLLECTED)

    # ---- Generators: see `generators.py`

    def _consume(self, generator: Generator, consumer: Consumer) -> None:
        statements, scope = generator.take()
        self.consumers.append(consumer)
        try:
            with self._within(consumer.scope), self._within(scope), suppress(Return):
                self._block(statements, scope)
        except ConsumerLeaves as carried:
            raise carried.leaving if carried.consumer is consumer else carried from None
        except Raised as raised:
            if raised.kind is StopIteration:  # which Python would turn into something else
                raise Refusal("a StopIteration inside an iterator") from None
            raise
        finally:
            self.consumers.pop()

    def _yield(self, value: Any) -> None:
        node, scope = consumer = self.consumers.pop()
        try:
            self.reach(node, scope)
            self.assign(node.target, value, scope)
            self.turn(node, scope)
        except Leaves as leaving:
            raise ConsumerLeaves(consumer, leaving) from None
        finally:
            self.consumers.append(consumer)
