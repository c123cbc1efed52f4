"""Find the attributes that code can reach in the modules, classes and objects that it has met.

Each becomes a `Variable`, which `reach.py` then follows. An attribute that has no value yet counts
too, if the code could come to read it.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from enum import Flag
from functools import lru_cache, partial
from types import (
    FunctionType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

from . import special
from .bytecode import Unknown
from .libraries import (
    is_own,
)
from .special import TYPE_HINTS
from .unnamed import Findings
from .variables import (
    Variable,
    attribute,
    flag_attribute,
    flag_look_up,
    new_attribute,
    own_attribute,
)


class AttributeSearch(Findings):
    def __init__(self, rules: object, methods: Iterable[str], goes_on: bool) -> None:
        super().__init__(rules, methods, goes_on)
        self.containers: dict[int, tuple[str, Any]] = {}  # by address, with the name that led there
        self.objects: dict[
            int, object
        ] = {}  # by address: the classes and objects that have attributes
        self._owners: list[tuple[str, Any]] = [("self", rules)]  # in which to look for attributes
        self._wrappers: list[tuple[str, Any]] = []  # on which the user may have put attributes

    @property
    def namespaces(self) -> dict[int, object]:
        """By its address, each dict that holds some variables that were found, with its owner."""
        scopes = (found.owner for found in self.variables.values() if type(found.owner) is dict)
        owners: dict[int, object] = {id(scope): scope for scope in scopes}
        for _, owner in (*self._owners, *self._wrappers):
            if type(members := getattr(owner, "__dict__", None)) is dict:
                owners[id(members)] = members if isinstance(owner, ModuleType) else owner
        return owners

    @abstractmethod
    def _add(self, variable: Variable) -> None:
        """Note a variable, and follow its value if it is new."""

    def _look_up_attributes(self, name: str, owner: Any) -> None:
        members = getattr(owner, "__dict__", {})
        keys = self.attributes & self.assigned
        if isinstance(owner, ModuleType | type):
            is_users = is_own(owner)
            self._require_no_hidden_objects(name, owner)
            if is_users or isinstance(owner, ModuleType):  # a library's class is understood whole
                keys |= self.attributes if self.assigns_any_name else self.attributes & set(members)
            if is_users and self.assigns_any_name and isinstance(owner, ModuleType):
                self.containers[id(members)] = name, members
            if is_users:
                keys |= {key for key in members if self._is_reached_unnamed(owner, key)}
            elif self.reads_any_name:  # it could get any module that the library has imported
                keys |= {key for key in members if isinstance(members[key], ModuleType)}
        else:
            if self.assigns_any_name and hasattr(owner, "__dict__"):
                self.containers[id(members)] = name, members
            if type(owner) is not FunctionType and (id(owner), "__class__") not in self.variables:
                self._add(Variable(f"type({name})", owner, "__class__", partial(type, owner)))
            is_by_name = owner is self.rules and not (self.reads_any_name or self._passes_rules)
            keys |= self.attributes if is_by_name else members.keys() - TYPE_HINTS
            if self._passes_rules:  # as to `asdict`, which reads a field's default too
                keys |= set(getattr(owner, "__dataclass_fields__", ()))
            for key in slots_of(owner.__class__):
                self._add(attribute(name, owner, key))
        if hasattr(owner, "__dict__") and not isinstance(owner, ModuleType):
            keys |= self.attributes & _defaults_of(
                owner if isinstance(owner, type) else type(owner)
            )
        for key in sorted(keys):
            if (id(owner), key) not in self.variables:
                self._add(own_attribute(name, owner, key))

    def _watch_for_new_attributes(self, name: str, owner: Any) -> None:
        """Other code, such as `inputs`, may add one. It counts if it would have been reached."""
        if self._goes_on or not hasattr(owner, "__dict__") or id(vars(owner)) in self.containers:
            return
        is_by_name = (
            owner is self.rules or id(owner) in self._classes or id(owner) not in self.objects
        )
        named = self.attributes if is_by_name and not self.reads_any_name else None
        if isinstance(owner, ModuleType):
            named = self.attributes
        watch = new_attribute(name, owner, named, self.assigned)
        self.variables[id(owner), watch.key] = watch

    def _look_into_wrapper(self, name: str, wrapper: object) -> None:
        """Follow the attributes that the user may have put on it."""
        members = getattr(wrapper, "__dict__", None)  # a `TypeVar` may show none
        keys = self.attributes & {*self.assigned, *(members or ())}
        if members is not None and self.reads_any_name:
            keys |= {key for key in members if not special.is_kept_in_wrapper(key)}
        if type(members) is dict and self.assigns_any_name:
            self.containers[id(members)] = name, members
        for key in sorted(keys):
            self._add((attribute if members is None else own_attribute)(name, wrapper, key))

    def _require_no_hidden_objects(self, name: str, owner: Any) -> None:
        """See that the code can change nothing that a library keeps for this class or module."""
        if (
            isinstance(owner, type)
            and issubclass(owner, Flag)
            and owner.__members__
            and not self._goes_on
        ):
            self._add(flag_look_up(name, owner))
            if self.assigns_any_name:
                raise Unknown(f"the flag `{name}` together with attributes of any name")
            for key in sorted(self.assigned):
                self._add(flag_attribute(name, owner, key))
        if not is_own(owner):
            private = (key for key in self.attributes if special.PRIVATE_NAME.fullmatch(key))
            for key in sorted(vars(owner).keys() & private):
                self._could_do_anything(f"`{name}.{key}`")


@lru_cache(maxsize=1024)
def _defaults_of(kind: Any) -> set[str]:
    """Name the data in a class and its bases, which an instance or a subclass may come to hide."""
    members = (pair for base in filter(is_own, kind.__mro__) for pair in vars(base).items())
    return {
        key for key, value in members if not (special.is_code(value) or special.is_special(key))
    }


@lru_cache(maxsize=1024)
def slots_of(kind: Any) -> list[str]:
    members = (member for base in kind.__mro__ if is_own(base) for member in vars(base).values())
    return [member.__name__ for member in members if isinstance(member, MemberDescriptorType)]
