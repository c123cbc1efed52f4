"""Decide which members of a user's classes may run or be read, though no code names them.

Python calls special methods by itself, `dict` asks its argument for `keys`, and `getattr` can reach
anything. So every member of a class counts as reached. Only the rules' own class is spared that,
since it also holds methods such as `inputs`, which need not be pure. For that class it matters
whether the code can hand the rules to a library, and whether it can call their constructor again.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import EnumType
from types import FunctionType, MemberDescriptorType
from typing import Any

from . import special
from .bytecode import CodeReader
from .libraries import home_of, is_container, is_inert, is_own
from .modules import PACKAGE
from .shapes import ATOMS
from .special import CONSTRUCTORS, TYPE_HINTS
from .variables import Variable

OF_FILES = ("read", "write")  # a machine's methods, for which `print` and `json` also ask
CONSTANTS = ATOMS | {float, complex, range, type(...), type(NotImplemented)}


class Findings(CodeReader):
    """What a search has found so far, and what may follow from that without being named."""

    def __init__(self, rules: object, methods: Iterable[str], goes_on: bool) -> None:
        super().__init__(rules, methods, goes_on)
        self.variables: dict[tuple[int, str], Variable] = {}  # by the owner's address and the key
        self._met: dict[int, object] = {id(rules): rules}
        self._classes = {id(kind) for kind in type(rules).__mro__ if is_own(kind)}
        self._holds_class = False  # whether the code may get one of those, other than for a member
        self._can_construct = False  # whether it has a function that can find any object's class

    def has(self, value: object) -> bool:
        is_pattern = type(value) is re.Pattern and type(value.pattern) in CONSTANTS
        return is_pattern or type(value) in CONSTANTS or id(value) in self._met

    @property
    def has_other_instance(self) -> bool:
        """Whether the code can get at another object of the rules' class."""
        others = (value for value in self._met.values() if value is not self.rules)
        return any(type(value) is type(self.rules) for value in others)

    @property
    def reads_namespaces(self) -> bool:
        """Whether the code can read an attribute from an object's dict, without asking for it."""
        return self.has(vars) or "__dict__" in self._layers_passed

    @property
    def can_pass_rules(self) -> bool:
        """Whether the code can hand the rules or their class to other code."""
        return self._passes_rules or self._holds_class or self.loads("__class__")

    def may_look_for(self, name: str) -> bool:
        """Say whether the code may ask for this attribute, and go on if it is not there."""
        return name in self.texts or self.reads_any_name or (self.has_handler and self.loads(name))

    def _is_reached_unnamed(self, owner: Any, key: str) -> bool:
        """Say whether this member of a user's class or module counts as reached."""
        is_of_rules, member = owner in type(self.rules).__mro__, vars(owner)[key]
        if special.is_special(key):
            if key in (*CONSTRUCTORS, "__init_subclass__") and is_of_rules:
                # The constructor has run already, and counts only if it can be called again.
                return home_of(owner) != PACKAGE and (self.reads_any_name or self._can_get_class())
            if special.is_code(member):
                return key not in TYPE_HINTS
            is_kept = key in special.KEPT_BY_PYTHON or isinstance(owner, EnumType)
            return (self.reads_any_name or is_container(member)) and not is_kept
        if home_of(owner) == PACKAGE:
            return False
        if not is_of_rules:  # which may be a module that is used as a value
            return True
        is_of_kind = any(
            home_of(base) == PACKAGE and key in vars(base) for base in type(self.rules).__mro__
        )
        is_plain = type(member) is FunctionType or not special.is_code(member)
        if self.can_pass_rules and (key in OF_FILES or not (is_of_kind and is_plain)):
            return True
        may_call = key.startswith(tuple(self._name_beginnings))
        may_call |= self.reads_namespaces and self._can_get_class()
        is_spared = is_of_kind and type(member) is FunctionType and key not in self.texts
        return may_call or (self.reads_any_name and not is_spared)

    def _can_get_class(self) -> bool:
        """Say whether the code has a way to the class of the rules, other than by any name."""
        if self._holds_class or self._can_construct or self.loads("__class__"):
            return True
        found = (found.read() for found in self.variables.values() if self.loads(found.key))
        return any(id(value) in self._classes for value in found)

    def _shows_use_of_rules(self, member: Any) -> bool:
        """Say whether the reading of a member of their class tells what it does with the rules."""
        if type(member) is staticmethod or not hasattr(type(member), "__get__"):
            return True
        for name in "fget", "func", "__wrapped__":
            member = member if type(member) is FunctionType else getattr(member, name, member)
        if type(member) is not FunctionType:
            return type(member) is MemberDescriptorType or is_inert(member)
        return bool(self._parameter_for_rules(member.__code__))
