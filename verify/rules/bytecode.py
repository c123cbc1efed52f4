"""Read in the bytecode of a user's functions which names they use, and what they can change.

All that is noted is by name, over all the code that has been read, so it errs towards too much.
What a global or an import stands for is left to `reach.py`.
"""

from __future__ import annotations

import builtins
import dis
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, ModuleType
from typing import Any, NamedTuple

from .libraries import CHANGING_NAMES, is_console
from .special import (
    CONSTRUCTORS,
    HIDDEN_NAMES,
    ONLY_WITHIN,
    ORDINARY_METHODS,
    PLAIN_SPECIAL_NAMES,
    SPECIAL_NAME,
)
from .tables import ALL
from .uses import Uses

IN_A_TEMPLATE = re.compile(r"\.(\w+)(?=[^{}]*\})")  # an attribute, as in "{0.size}"
LOOK_AHEAD = 6  # steps, within which `super()` is called and its attribute is asked for
CALLING_SUPER = ("CALL", "PRECALL", "PUSH_NULL", "LOAD_DEREF", "LOAD_FAST", "LOAD_FAST_BORROW")
FORMATTING = ("format", "format_map")


class Unknown(Exception):
    """Its argument names something that is not understood."""


class Stores(NamedTuple):
    """The names that statements assign or delete, by where they are."""

    globals: set[str]
    cells: set[str]  # the variables of closures
    in_rules: set[str]  # plainly attributes of the rules
    in_others: set[str]  # attributes of anything else that may not be new


class CodeReader(ABC):
    def __init__(self, rules: object, methods: Iterable[str], goes_on: bool) -> None:
        self.rules, self._goes_on = rules, goes_on
        self.codes: set[CodeType] = set()  # all that have been read
        self.attributes = set(methods)  # all that are named
        self.texts: set[str] = set()  # the constants that `getattr` may be given
        self.assigned: set[str] = set()  # globals and attributes, also by a `cached_property`
        self.stored: set[str] = set()  # those of them that a statement assigns
        self.stores = Stores(set(), set(), set(), set())  # the same, but for those of new objects
        self.fields: set[str] = set()  # the attributes that constructors give to new objects
        self.changed: set[str] = set()  # such as `memo` in `memo[key] = 1` or `memo.clear()`
        self.can_change_containers = False  # whether the code has any means to
        self.not_understood = ""  # with `goes_on`: the first thing that could change any variable
        self.has_handler = False  # whether it can go on after an exception
        self.reads_any_name = self.assigns_any_name = False
        self.thaws = False  # whether it may do the latter to an object that is no longer new
        self._layers_passed: dict[str, int] = {}  # by name: the fewest, over all its uses
        self._name_beginnings: set[str] = set()  # of all that `getattr` may be asked for
        self._may_call_any_method = False  # such as `append`, of whatever it has hold of
        self._passes_rules = False  # whether a method uses `self` as a whole

    @abstractmethod
    def _look_up_global(self, name: str, scope: dict[str, Any], after: dis.Instruction) -> None:
        """Follow a global, which the next step uses."""

    @abstractmethod
    def _watch_global(self, name: str, scope: dict[str, Any]) -> None:
        """Note a global without following it, as its use is understood already."""

    @abstractmethod
    def _import(self, name: str, members: Any, level: int, scope: dict[str, Any]) -> None:
        """Follow an import in a function."""

    def may_read(self, name: str) -> bool:
        """Say whether the code has any way to this attribute of the rules, as by `astuple`."""
        return self.loads(name) or name in self.texts or self.reads_any_name or self._passes_rules

    def loads(self, name: str) -> bool:
        """Say whether the code reads an attribute or a global of this name."""
        return name in self._layers_passed

    def _read_code(self, code: CodeType, scope: dict[str, Any], rules: str) -> None:
        """`rules` names the variable that holds the rules, if one does."""
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        self.codes.add(code)
        new_object, uses = _new_object(code), Uses(code, scope)
        if rules and _assigns(code, rules):  # the variable may then hold anything
            self._passes_rules, rules = True, ""
        could_change = self.can_change_containers
        neighbours = zip(steps, steps[1:], [*steps[2:], steps[0]], strict=False)
        for place, (before, step, after) in enumerate(neighbours, 1):
            action, _, target = step.opname.partition("_")
            name, is_change = step.argval, action in ("STORE", "DELETE")
            self._note_changes(code, uses, rules, before, step)
            self._passes_rules |= self._passes_on(rules, code, steps[place : place + LOOK_AHEAD])
            self._passes_rules |= self._keeps_method(rules, before, step, uses)
            self.has_handler |= step.opname == "PUSH_EXC_INFO"
            if not is_change and (step.opcode in dis.hasname or target.endswith("DEREF")):
                if uses.changes(step):
                    self.changed.add(name)
                layers = uses.layers_passed(step)
                self._layers_passed[name] = min(layers, self._layers_passed.get(name, ALL))
            is_in_its_place = type(name) is str and code.co_name in ONLY_WITHIN.get(name, ())
            if is_in_its_place and code.co_name == "__hash__":
                is_in_its_place = uses.is_only_returned(step)
            if step.opname == "MATCH_CLASS":
                self._use_unseen(before.argval)
                self.reads_any_name |= step.argval > 0  # by their places
            elif step.opname == "LOAD_BUILD_CLASS":
                self._could_do_anything(f"a class that is defined in `{code.co_name}`")
            elif step.opname == "IMPORT_NAME":
                self._import(name, before.argval, steps[steps.index(before) - 1].argval, scope)
            elif target.endswith(("GLOBAL", "GLOBALS", "NAME")):
                if is_change and target == "GLOBAL" and _is_relied_on(name, scope):
                    self._could_do_anything(f"an assignment to `{name}`")
                if asked := uses.asked_for(step):
                    self._watch_global(name, scope)
                    self._use_unseen(asked.names)
                    if asked.beginning is not None:
                        self._read_any_name(asked.beginning, asked.owner == rules != "")
                elif not ((is_in_its_place and name not in scope) or step.opname == "STORE_NAME"):
                    self._look_up_global(name, scope, after)
            elif step.opcode in dis.hasname:
                is_plain = not is_change and (is_in_its_place or name in PLAIN_SPECIAL_NAMES)
                if SPECIAL_NAME.fullmatch(name) and not is_plain:
                    self._could_do_anything(f"`{name}`")
                is_from_base = name in CONSTRUCTORS and uses.is_of_base(step, new_object)
                sets_own_field = is_in_its_place and uses.is_given_first(step, new_object)
                if not (new_object and (is_from_base or (self._goes_on and sets_own_field))):
                    self._use_attribute(name, can_thaw=not (new_object and sets_own_field))
                is_written_out = before.opname == "LOAD_CONST" and not step.is_jump_target
                if name in FORMATTING and not is_written_out:  # any template at all
                    self._read_any_name()
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._read_code(constant, scope, rules if rules in constant.co_freevars else "")
                if constant.co_name in CONSTRUCTORS:  # it may get an old object
                    self._use_attribute("__init__")
            elif isinstance(constant, str):
                self._note_text(constant)
                self._use_unseen(IN_A_TEMPLATE.findall(constant))
            elif isinstance(constant, tuple):  # which may be the keywords of a call
                self.texts.update(f"{name}=" for name in constant if type(name) is str)
        if self._goes_on and uses.changes_only_its_own():
            self.can_change_containers = could_change or self.assigns_any_name
        self.can_change_containers |= self._may_call_any_method

    def _note_text(self, text: str) -> None:
        """A text may be the name of an attribute, or several with dots between."""
        self.texts.add(text)
        if "__main__." in text:  # in the text of a class, which here has another module's name
            self._could_do_anything("the module's name")
        for name in filter(SPECIAL_NAME.fullmatch, text.split(".")):
            self._could_do_anything(f"`{name}`")

    def _could_do_anything(self, what: str) -> None:
        """Code that need not be pure is then taken to change every variable."""
        if not self._goes_on:
            raise Unknown(what)
        self.not_understood = self.not_understood or what
        self._use_attribute("__setattr__")

    def _note_changes(
        self, code: CodeType, uses: Uses, rules: str, before: dis.Instruction, step: dis.Instruction
    ) -> None:
        """Note what a step changes."""
        action, _, target = step.opname.partition("_")
        name, is_change = step.argval, action in ("STORE", "DELETE")
        is_in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
        self.can_change_containers |= is_in_place or (is_change and target in ("SUBSCR", "SLICE"))
        is_nonlocal = target == "DEREF" and name in code.co_freevars  # other cells are new
        if not (is_change and (is_nonlocal or target in ("GLOBAL", "ATTR"))):
            return
        owner = None if step.is_jump_target else _loaded_variables(before)[-1]
        if target == "ATTR" and owner == _new_object(code):
            self.fields.add(name)
            return
        self.assigned.add(name)
        self.stored.add(name)
        if target != "ATTR":
            (self.stores.cells if is_nonlocal else self.stores.globals).add(name)
        elif owner == rules:
            self.stores.in_rules.add(name)
        elif owner not in uses.new_objects:
            self.stores.in_others.add(name)

    def _passes_on(self, rules: str, code: CodeType, steps: Sequence[dis.Instruction]) -> bool:
        """Say whether the first step loads the rules, other than to get at an attribute."""
        first, *rest = steps
        *below, top = _loaded_variables(first)
        if rules and (first.opname, first.argval) == ("LOAD_GLOBAL", "super"):
            rest = [step for step in rest if step.opname not in CALLING_SUPER]
        elif top != rules:
            return rules in below
        used = next((step for step in rest if step.opname != "COPY"), first)  # as for `+=`
        use = used.opname
        if used.opcode in dis.hasname and used.argval in ORDINARY_METHODS - {*CONSTRUCTORS}:
            return True  # one that Python has written, such as `__repr__`, may read any field
        sets_field = self._goes_on and use == "LOAD_CONST" and "__setattr__" in code.co_names
        return rules in below or not (use.endswith(("ATTR", "METHOD")) or sets_field)

    def _keeps_method(
        self, rules: str, before: dis.Instruction, step: dis.Instruction, uses: Uses
    ) -> bool:
        """Say whether a method of the rules is loaded and not called. It then leads to them."""
        if step.opname != "LOAD_ATTR" or _loaded_variables(before)[-1] != rules:
            return False
        member = inspect.getattr_static(type(self.rules), step.argval, None)
        return callable(member) and hasattr(member, "__get__") and not uses.is_called(step)

    def _parameter_for_rules(self, code: CodeType) -> str:
        """Name the parameter in which a function gets the rules, if it is defined as a method."""
        prefixes = tuple(f"{kind.__qualname__}." for kind in type(self.rules).__mro__)
        member = inspect.getattr_static(type(self.rules), code.co_name, None)
        if not code.co_qualname.startswith(prefixes) or isinstance(member, staticmethod):
            return ""
        self._passes_rules |= not code.co_argcount  # they come in `*arguments`
        return code.co_varnames[0] if code.co_argcount else ""

    def _use_unseen(self, names: Iterable[str]) -> None:
        """Note attributes that a pattern, a format or a call of `getattr` names."""
        for name in names:
            self._note_text(name)
            self._use_attribute(name)
            self._layers_passed[name] = 0
            self._may_call_any_method |= name in CHANGING_NAMES
            if name in FORMATTING:
                self._read_any_name()

    def _read_any_name(self, beginning: str | None = None, of_rules: bool = False) -> None:
        """With a `beginning`, the code can get hold of such an attribute, and not just print it.

        Rules that must be pure could also get hold of `__dict__` in that way.
        """
        self.reads_any_name = True
        if beginning is not None:
            self._name_beginnings.add(beginning)
            self.can_change_containers = self._may_call_any_method = True
        if not self._goes_on if beginning is None else "__".startswith(beginning[:2]):
            self._use_attribute("__dict__", can_thaw=not of_rules)

    def _may_name(self, name: str) -> bool:
        """Say whether the code may ask a library's value for an attribute of this name."""
        is_computed = name.startswith(tuple(self._name_beginnings))
        return is_computed or name in self.attributes or name in self.texts

    def _use_attribute(self, name: str, can_thaw: bool = True) -> None:
        """Every name of an attribute comes here, however the code has spelt it."""
        if name in HIDDEN_NAMES and not self._goes_on:
            raise Unknown(f"`{name}`")
        self.attributes |= {name} - {"__dict__"}
        self.reads_any_name |= name == "__dict__"
        if name in ("__dict__", "__setattr__", *CONSTRUCTORS):
            self.assigns_any_name, self.thaws = True, self.thaws or can_thaw
        self.can_change_containers |= name in CHANGING_NAMES or self.assigns_any_name


def _is_relied_on(name: str, scope: dict[str, Any]) -> bool:
    """Say whether `uses.py` may take this global for the function or module that it is now."""
    value = scope.get(name, getattr(builtins, name, None))
    return isinstance(value, type | BuiltinFunctionType | ModuleType) and not is_console(value)


@lru_cache(maxsize=1024)
def _new_object(code: CodeType) -> str:
    """Return the name of a constructor's `self`, whose fields are no memory, or else ""."""
    if code.co_name not in CONSTRUCTORS or not code.co_argcount:
        return ""
    name = code.co_varnames[0]
    return "" if _assigns(code, name) else name


def _assigns(code: CodeType, variable: str) -> bool:
    """Say whether this code, or a function inside it, gives the variable another value."""
    stores = (
        s for s in dis.get_instructions(code) if s.opname.startswith(("STORE_FAST", "STORE_DEREF"))
    )
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return any(variable in step.argrepr.split(", ") for step in stores) or any(
        _assigns(part, variable) for part in inner if variable in part.co_freevars
    )


def _loaded_variables(step: dis.Instruction) -> Sequence[str | None]:
    """Return the variables that a step puts on the stack, which may be two, or else `[None]`."""
    if not ("LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF"):
        return [None]
    names = step.argval if isinstance(step.argval, tuple) else [step.argval]
    return names[1:] if step.opname.startswith("STORE") else names
