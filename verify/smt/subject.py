"""A function to be proved, with the state in which any call of it begins.

The function's file is interpreted once. Whatever a call may leave changed, or the file's main block
may change, is then made unknown, and the proof starts again. In the end every call begins in the
same known state, and the code is refused if it reads any more than that. So what is proved of one
call is true of each call in any sequence of them.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from ..rules import settings
from ..rules.loading import is_main_block
from ..rules.memory import Memo
from ..rules.modules import PACKAGE, loading_of
from .executor import Executor
from .live import Adoption, require_agreement
from .main_block import MainBlock, Slot, holds_no_object
from .memory import Memory, refill
from .objects import Tagged
from .operations import MUTABLE
from .paths import Refusal, Restart, current, explore
from .source import Constant, NotUnderstood, Source, bound_names, names_in, start_of
from .values import StandIn, Unknown

Result = TypeVar("Result")

NAMESPACES = ("variables", "fields", "members", "defaults")  # stand-ins' dicts, in no order
PLAIN_HEADING = (ast.arguments, ast.arg, ast.Name, ast.Load, ast.Constant, ast.Subscript, ast.Tuple)
SET_AFRESH = "set it at the start of every call, or use `functools.cache` if it is a memo"


class Baseline:
    """A shallow copy of every object that can be reached, to put back and to compare with."""

    def __init__(self, root: object) -> None:
        objects = [value for value in Memory(root).held if not isinstance(value, Constant)]
        self.objects = {id(value): value for value in objects}
        stand_ins = [value for value in objects if isinstance(value, StandIn | Tagged)]
        self.namespaces = {id(vars(x).get(name)) for x in stand_ins for name in NAMESPACES}
        self.copies = {id(value): value.copy() for value in objects if type(value) in MUTABLE}
        self.copies |= {id(value): vars(value).copy() for value in stand_ins}

    def _contents(self, identity: int) -> Any:
        value = self.objects[identity]
        return value if type(value) in MUTABLE else vars(value)

    def reset(self) -> None:
        for identity, copy in self.copies.items():
            refill(self._contents(identity), copy)

    def changes(self) -> Iterator[Slot]:
        """What is not as it was, and was not unknown."""
        for identity, old in self.copies.items():
            new, kind = self._contents(identity), type(self.objects[identity])
            if identity in self.namespaces:
                places = [*old, *(name for name in new if name not in old)]
            elif kind is list and len(old) == len(new):
                places = list(range(len(old)))
            elif kind is dict and _alike(tuple(old), tuple(new)):
                places = list(old)
            else:
                if kind not in MUTABLE:  # the order of attributes means nothing
                    new = dict.fromkeys(old) | new
                if not _alike(_flat(old), _flat(new)):
                    yield Slot(identity)
                continue
            for place in places:
                is_missing = kind is dict and not (place in old and place in new)
                was_unknown = (kind is list or place in old) and isinstance(old[place], Unknown)
                if not was_unknown and (is_missing or not _alike(old[place], new[place])):
                    yield Slot(identity, (place,))

    def overwritten_unknowns(self) -> Iterator[tuple[Slot, Any]]:
        """The variables that were unknown and have been assigned, with their new values."""
        for identity in self.namespaces & self.copies.keys():
            for name, old in self.copies[identity].items():
                new = self.objects[identity].get(name)
                is_as_before = isinstance(new, Unknown) and new.what == getattr(old, "what", None)
                if isinstance(old, Unknown) and (not is_as_before or new.is_assigned):
                    yield Slot(identity, (name,)), new

    def forget(self, slot: Slot, why: str, advice: str) -> None:
        """Make a place unknown, or a whole object, by way of every place that holds it."""
        if slot.holder not in self.copies:
            return
        if slot.place:
            is_name = slot.holder in self.namespaces
            what = f"`{slot.place[0]}`" if is_name else "an item of a list or dict"
            self.copies[slot.holder][slot.place[0]] = Unknown(f"{what}, {why}", advice)
            return
        del self.copies[slot.holder]

        def holds_it(value: Any) -> bool:
            return (
                any(map(holds_it, value)) if isinstance(value, tuple) else id(value) == slot.holder
            )

        for identity, copy in list(self.copies.items()):
            has_places = type(self.objects[identity]) in (list, dict)
            for place, value in list(copy.items() if type(copy) is dict else enumerate(copy)):
                if holds_it(value):
                    self.forget(Slot(identity, (place,) if has_places else ()), why, advice)


def _flat(container: Any) -> tuple[Any, ...]:
    if type(container) is set:
        return (frozenset(container),)
    return tuple(container.items() if type(container) is dict else container)


def _alike(a: Any, b: Any) -> bool:
    if a is b or type(a) is not type(b):
        return a is b
    if isinstance(a, tuple):
        is_one_class = getattr(a, "owner", None) is getattr(b, "owner", None)
        return is_one_class and len(a) == len(b) and all(map(_alike, a, b))
    if type(a) is frozenset:
        partners = {member: member for member in b}
        return bool(a == b) and all(_alike(member, partners[member]) for member in a)
    return type(a) in (int, str) and a == b


def _main_blocks_at_end(source: Source) -> list[ast.stmt]:
    """Return their statements. Other code runs before them here, but after them in a script."""
    statements: list[ast.stmt] = []
    named: set[str] = set()  # up to the end of the latest block
    for place, node in enumerate(source.tree.body):
        if is_main_block(node):
            statements += node.body
            so_far = source.tree.body[: place + 1]
            named = names_in(so_far).union(*map(bound_names, so_far))
        elif statements and not _is_remark_or_new_function(node, named):
            what = "code after the main block"
            raise NotUnderstood(source.place(node), what, "put the main block last")
    return statements


def _is_remark_or_new_function(node: ast.stmt, named: set[str]) -> bool:
    match node:
        case ast.FunctionDef(name, arguments, decorator_list=[], returns=returns):
            defaults = filter(None, [*arguments.defaults, *arguments.kw_defaults])
            heading = [*ast.walk(arguments), *(ast.walk(returns) if returns else ())]
            is_plain = all(isinstance(part, PLAIN_HEADING) for part in heading)
            is_fixed = all(isinstance(default, ast.Constant) for default in defaults)
            return is_plain and is_fixed and name not in named
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _require_as_loaded(sources: dict[str, bytes]) -> None:
    """A file may have been edited since it was run, or may have rewritten itself."""
    for name, source in sources.items():
        if not (file := Path(name)).is_file() or file.read_bytes() != source:
            raise NotUnderstood(None, f"`{file.name}`, which is not what its source file says now")


class Subject:
    """`home` is the module in which the function was found, if that may not be its own.

    Raises NotUnderstood.
    """

    def __init__(self, function: Callable[..., object], home: object = None) -> None:
        if type(function) is not FunctionType:
            raise NotUnderstood(
                None, "anything but a plain function, such as a wrapper or an object"
            )
        if setting := settings.changed((), {}):
            raise NotUnderstood(None, f"a change of {setting}, which all files share")
        self.executor, self.main_block = Executor(), MainBlock()
        self.start, self.scope_note = start_of(function), ""
        self.adoption: Adoption | None = None  # if the function has no file
        self._live = vars(home) if isinstance(home, ModuleType) else function.__globals__
        names = [name for name, value in self._live.items() if value is function]
        # A module that the caller has imported may have been changed since, or its file may.
        named = str(self._live.get("__name__"))
        is_named_rightly = getattr(sys.modules.get(named), "__dict__", None) is self._live
        is_shipped = is_named_rightly and named.startswith(f"{PACKAGE}.")
        loading = loading_of(self._live)
        # A file can assign its own `__file__`, so the loader is asked.
        shipped_file = self._live.get("__file__", "") if is_shipped else ""
        self._file = loading.paths.get(id(self._live), "") if loading else shipped_file
        self._has_file = bool(names and Path(self._file).is_file())
        if loading and self._has_file:
            _require_as_loaded(loading.sources)
        self._names = names if self._has_file else [".function"]
        self._name = self._names[0]
        if not self._has_file:
            self.scope_note = "with the values that it reads as they are now"
        for path in explore(lambda _: self._load(function)):
            for condition in path.conditions:
                raise NotUnderstood(condition.place, "an exception in loading the file")

    def _load(self, function: FunctionType) -> None:
        path = current()
        path.place, path.executor = self.start, self.executor
        blocks: list[ast.stmt] = []
        if self._has_file:
            source = Source.read(self._file)
            blocks = _main_blocks_at_end(source)
            self.module = self.executor.load(source, self._live["__name__"])
        else:
            adoption = self.adoption = Adoption(self.executor)
            self.module = adoption.scope_of(function)
            self.module.variables[self._name] = adoption.value(function, function.__name__)
        if path.questions:
            raise Refusal("a file whose loading depends on something unknown")
        if blocks:
            self.main_block.read(blocks, self.module, self._name)
        self.baseline = Baseline(self.module)
        for slot, line in self.main_block.changes.items():
            why = f"which the main block may change in line {line}"
            self.baseline.forget(slot, why, "use another name or a copy there")

    def __getitem__(self, name: str) -> Any:
        """A global of the function's module."""
        return self.executor.variable(name, self.module)

    def reset(self) -> None:
        """Put everything as it is when a call begins."""
        self.baseline.reset()
        current().executor = self.executor
        current().place = current().place or self.start

    def call(self, *arguments: Any) -> Any:
        """One call of the function, on the current path."""
        self.reset()
        function, *_ = map(self.__getitem__, self._names)  # a caller may use any of its names
        result = self.executor.call(function, *arguments)
        self.main_block.require_harmless(result, arguments)
        for slot, value in self.baseline.overwritten_unknowns():
            if not holds_no_object(value):
                self.main_block.require_unseen(slot)
        if changes := list(self.baseline.changes()):
            for slot in changes:
                self.main_block.require_unseen(slot)
                self.baseline.forget(slot, "which an earlier call may have changed", SET_AFRESH)
            raise Restart
        return result

    def prove(self, proof: Callable[[], Result]) -> Result:
        """Run a proof that makes calls, as often as it takes. Raises NotUnderstood."""
        self.executor.settled(self._make_main_blocks_calls)
        result = self.executor.settled(proof)
        if self._has_file:
            self.baseline.reset()
            require_agreement(self.module, self._live, self.start)
        return result

    def _make_main_blocks_calls(self) -> None:
        """Whatever those with fixed arguments leave changed becomes unknown, as after any call."""

        def make(argument: ast.expr, _: object) -> None:
            self.reset()
            self.call(self.executor.value(argument, self.module))

        for argument in self.main_block.fixed_arguments:
            with suppress(NotUnderstood):  # as a very long one is, which is then taken to be valid
                explore(partial(make, argument))

    # ---- For a proof that takes the globals for constants

    def call_leaving_globals(self, function: Any, *arguments: Any) -> Any:
        result = self.executor.call(function, *arguments)
        self.require_unchanged()
        return result

    def memory(self, root: object) -> Memory:
        """All that can be reached from the root, and was made since the file was loaded."""
        return Memory(root, self.baseline.objects)

    def require_unchanged(self) -> None:
        if any(self.baseline.changes()):
            raise Refusal("a change to something that outlives the call")


class DryRun:
    """Shows that on some known arguments a function's result depends on nothing else.

    It must be made before any real call, which could change the values in a notebook.
    """

    def __init__(self, function: Callable[..., object], home: object = None) -> None:
        self.subject: Subject | NotUnderstood
        try:
            self.subject = Subject(function, home)
        except NotUnderstood as stop:
            self.subject = stop

    def confirm(
        self, calls: Iterable[tuple[Sequence[str], object]], memos: Iterable[Memo] = ()
    ) -> str:
        """Each call is a list or tuple with what the function really returned for it.

        The `memos` have been filled by other code between those calls.
        Returns the subject's note on the scope. Raises NotUnderstood.
        """
        subject, listed = self.subject, list(calls)
        if isinstance(subject, NotUnderstood):
            raise subject
        for memo in memos:
            if subject.adoption and subject.adoption.has_read(memo.holder, memo.key):
                raise NotUnderstood(subject.start, f"`{memo.name}`, which the rules change")

        def run(argument: Sequence[str], returned: object, _: object) -> None:
            result = subject.call(list(argument) if type(argument) is list else argument)
            current().place = subject.executor.returned
            if isinstance(result, StandIn):
                result.refuse()
            is_text = isinstance(result, str) and isinstance(returned, str)
            if not (is_text and str.__eq__(result, returned)):
                raise Refusal("a call that returns something else this time")

        def follow_all() -> None:
            for path in (path for call in listed for path in explore(partial(run, *call))):
                for condition in path.conditions:
                    raise NotUnderstood(condition.place, "an exception")

        subject.prove(follow_all)
        return subject.scope_note
