"""The places in which a user's code can keep a value, each with a way to read it that runs none."""

from __future__ import annotations

from collections.abc import Callable, Set
from enum import Enum
from functools import partial
from types import CellType
from typing import Any, NamedTuple

from .libraries import UNSET, Substitute, is_own


class Variable(NamedTuple):
    """A name in a module, a class, an object or a closure."""

    name: str  # for messages
    owner: Any  # a module's globals, or else the class, object or cell
    key: str  # which is "" for the one that `new_attribute` makes
    read: Callable[[], object]  # which gives UNSET if it has no value

    @property
    def namespace(self) -> dict[str, Any] | None:
        """The dict that holds it, unless it is a class's, a slot or a closure's."""
        owner = self.owner
        if type(owner) is dict:
            return owner
        if callable(getattr(type(owner), self.key, None)):  # to replace a method fills no memo
            return None
        is_in_dict = not isinstance(owner, type) and self.key in getattr(owner, "__dict__", ())
        return vars(owner) if is_in_dict else None


def global_variable(key: str, scope: dict[str, Any]) -> Variable:
    return Variable(key, scope, key, partial(scope.get, key, UNSET))


def closure_variable(key: str, cell: CellType) -> Variable:
    return Variable(key, cell, key, partial(cell_contents, cell))


def attribute(name: str, owner: object, key: str) -> Variable:
    """An attribute that Python itself looks up, such as a slot or a module's member."""
    return Variable(f"{name}.{key}", owner, key, partial(getattr, owner, key, UNSET))


def own_attribute(name: str, owner: object, key: str) -> Variable:
    """An attribute in the owner's own dict, and not in that of its class or a base."""
    members = getattr(owner, "__dict__", {})
    get = partial(_class_member, members) if isinstance(owner, type) else members.get
    return Variable(f"{name}.{key}", owner, key, partial(get, key, UNSET))


def new_attribute(name: str, owner: object, named: Set[str] | None, assigned: Set[str]) -> Variable:
    """It has the name of an attribute that the owner has got since, and is UNSET until then.

    Only those that are `named` count, if any are. Those that are `assigned` are watched anyway.
    """
    members = vars(owner)
    known = {*members, *assigned}
    own_use = ("__", "_inverted_")  # Python's, and a flag's

    def read() -> object:
        new = (key for key in members.keys() - known if named is None or key in named)
        users = (key for key in new if _class_member(members, key, UNSET) is not UNSET)
        return next((key for key in users if not key.startswith(own_use)), UNSET)

    return Variable(name, owner, "", read)


def flag_attribute(name: str, kind: Any, key: str) -> Variable:
    """It stands for an attribute of all of a flag's members, and counts those that have it."""

    def read() -> int:
        return sum(key in vars(member) for member in members_so_far(kind))

    return Variable(f"{name}(...).{key}", kind._value2member_map_, key, read)


class _FlagTable(dict[Any, Any]):
    """A flag's combinations so far. With a key such as 3.0, a look-up would tell which they are."""

    odd_look_up = UNSET  # a new object after each look-up with such a key

    def __getitem__(self, key: object) -> Any:
        if type(key) is not int:
            self.odd_look_up = object()
        return super().__getitem__(key)


def flag_look_up(name: str, kind: Any) -> Variable:
    """It changes whenever the user's flag is made from anything but an `int`."""
    if is_own(kind) and type(kind._value2member_map_) is dict:
        kind._value2member_map_ = _FlagTable(kind._value2member_map_)
    table = kind._value2member_map_
    read = partial(getattr, table, "odd_look_up", UNSET)
    return Variable(
        f"{name}, by making it from what is not an int", _FlagTable, str(id(kind)), read
    )


def members_so_far(kind: Any) -> list[Enum]:
    """List an enum's members. A flag keeps each combination too, once it has been made."""
    return [*kind.__members__.values(), *kind._value2member_map_.values()]


def cell_contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET


def _class_member(members: Any, key: str, default: object) -> object:
    member = members.get(key, default)
    return member.replaced if issubclass(type(member), Substitute) else member
