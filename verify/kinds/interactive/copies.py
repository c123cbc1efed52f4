"""Make a copy of some rules that has another `limit`, and is alike in all else.

The copy is of the very same class, and is made by its constructor if that is possible, so that
whatever the constructor derives from the limit follows. Rules keep their limit in many ways, so a
descriptor takes its place in the class while the copy is made or played.
"""

from __future__ import annotations

import dis
import inspect
import sys
import threading
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cached_property
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ....errors import Undecided
from ....models.kinds import Interactive
from ...rules.libraries import UNSET, Substitute
from ...rules.memory import data_containers, emptied_caches
from ...rules.reach import constructor_of
from ...rules.shapes import attributes_of
from ...rules.structure import are_twins, are_unlike
from ...rules.unnamed import CONSTANTS
from ...rules.user_code import failure_of

_CHANGING_A_CLASS = threading.RLock()


class WatchedLimit(Substitute):
    """A descriptor that replaces `limit`, be that a field, a class attribute or a property.

    It counts the reads, and gives one instance, the copy, this value. Any other instance, such as
    one that the rules make by `replace(self, limit=...)`, has the limit that it would have had.
    """

    def __init__(self, value: int, rules: Interactive[Any]) -> None:
        self.value, self.reads = value, 0
        self.copy: object = None
        self.is_being_made = False
        self.was_overruled = False  # whether the constructor has tried to set another value
        self.is_bypassed = False  # whether a property has worked it out for another instance
        self._kind: Any = type(rules)
        self.replaced = vars(self._kind).get("limit", UNSET)
        self._member: Any = inspect.getattr_static(self._kind, "limit", UNSET)  # or a base's
        # Whether it is a plain attribute of the class, which code may read there too.
        self._is_shared = type(self._member) is int and "limit" not in attributes_of(rules)

    @contextmanager
    def installed(self) -> Iterator[None]:
        with _CHANGING_A_CLASS:
            self._kind.limit = self
            try:
                yield
            finally:
                if self.replaced is UNSET:
                    del self._kind.limit
                else:
                    self._kind.limit = self.replaced

    def __get__(self, rules: object, kind: object = None) -> Any:
        member = self._member
        self.reads += rules is not None or self._is_shared  # a field's default is not the limit
        if rules is not None and not inspect.isdatadescriptor(member) and "limit" in vars(rules):
            return vars(rules)["limit"]
        is_copy = rules is not None and rules is self.copy
        if self._is_shared or (is_copy and not inspect.ismemberdescriptor(member)):
            return self.value
        self.is_bypassed |= rules is not None and not is_copy and self.copy is not None
        if member is UNSET:
            raise AttributeError("limit")
        return member.__get__(rules, kind) if hasattr(member, "__get__") else member

    def __set__(self, rules: object, value: object) -> None:
        if rules is self.copy and self.is_being_made and value != self.value:
            value, self.was_overruled = self.value, True
        if inspect.isdatadescriptor(self._member):
            self.reads += not inspect.ismemberdescriptor(self._member)  # it may be kept anywhere
            member: Any = self._member
            member.__set__(rules, value)
        else:
            vars(rules)["limit"] = value


class Copy(NamedTuple):
    rules: Interactive[Any]
    limit: WatchedLimit  # which must be installed while they are played
    derives_from_limit: bool  # whether the constructor is given the limit, or may read it
    uses_limit: bool  # whether it may do more with that than store it
    may_store_anywhere: bool  # as by `setattr`, or in an object that is not understood
    follows_limit: bool  # whether all that it derives has been made anew
    given: dict[str, Any]  # the arguments or attributes that were taken from the rules
    unclear_argument: str = ""  # one that may hold what was worked out from another limit


class Calls:
    """What has been called while a file was loaded."""

    def __init__(self) -> None:
        self.codes: set[CodeType] = set()
        self._made: dict[int, tuple[object, dict[str, Any]]] = {}  # rules, with their arguments
        self._runs = Counter[tuple[int, CodeType]]()  # of each `__init__`, by the rules' address

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._made.clear()
        self._runs.clear()
        earlier = sys.gettrace()
        sys.settrace(self._note)
        try:
            yield
        finally:
            sys.settrace(earlier)

    def _note(self, frame: FrameType, event: str, result: object) -> None:
        self.codes.add(code := frame.f_code)
        if code.co_name == "__init__" and code.co_argcount:
            (first, *names), unnamed, further, values = inspect.getargvalues(frame)
            if isinstance(made := values[first], Interactive) and not values.get(unnamed or ""):
                given = {name: values[name] for name in names} | values.get(further or "", {})
                self._made.setdefault(id(made), (made, given))
                self._runs[id(made), code] += 1

    def arguments_of(self, rules: object) -> dict[str, Any] | None:
        """Return what their constructor was given, with its defaults, if it ran just once."""
        runs = (count for (address, _), count in self._runs.items() if address == id(rules))
        return self._made[id(rules)][1] if max(runs, default=0) == 1 else None

    def worked_out(self) -> set[str]:
        """Name the arguments that some constructor has replaced by a value of its own."""
        return {
            name
            for rules, given in self._made.values()
            for name, value in attributes_of(rules).items()
            if name in given and are_unlike(given[name], value)
        }

    def is_first(self, rules: object) -> bool:
        """Say whether these rules were made first, so that no argument came from other rules."""
        return next(iter(self._made), None) == id(rules)


def with_limit(rules: Interactive[Any], value: int, calls: Calls) -> Copy:
    """Return a copy of the rules that has this limit.

    An argument that came from other rules, as by `replace`, may have been worked out from their
    limit. Those that the constructor would work out by itself are left to it.
    """
    arguments = calls.arguments_of(rules)
    is_seen = arguments is not None and _is_made_by(arguments, rules)
    if arguments is None or not is_seen:
        arguments = _arguments(rules)
    elif calls.is_first(rules) and not _unclear_arguments(arguments, rules, ()):
        return _made_from(dict(arguments), rules, value)
    needed = _needed(arguments, rules)
    copy = _made_from(dict(needed), rules, value)
    if not copy.uses_limit:
        return copy
    unclear = _unclear_arguments(arguments, rules, calls.worked_out())
    if not is_seen:  # other arguments may make the same rules, but only under this limit
        unclear += sorted(inspect.signature(type(rules)).parameters.keys() - {"limit"})
    if len(needed) < len(arguments) and not _is_made_as(copy, arguments, rules):
        unclear += sorted(arguments.keys() - needed.keys())
    return copy._replace(unclear_argument=next(iter(unclear), ""))


def _unclear_arguments(
    arguments: dict[str, Any], rules: object, worked_out: Container[str]
) -> list[str]:
    """Name the arguments that may hold what a constructor has worked out from another limit."""
    parameters = inspect.signature(type(rules)).parameters
    return [
        name
        for name, value in arguments.items()
        if name != "limit"
        and not (name in parameters and value is parameters[name].default)
        and (name in worked_out or name not in parameters or not _is_constant(value))
    ]


def _is_constant(value: Any) -> bool:
    """A value of the user's own class is not, as its methods could remember a limit."""
    if type(value) in (tuple, frozenset):
        return all(map(_is_constant, value))
    return type(value) in CONSTANTS


def _is_made_as(copy: Copy, arguments: dict[str, Any], rules: Interactive[Any]) -> bool:
    """Say whether these arguments, with the copy's limit, give a twin of the copy."""
    with suppress(Exception):
        return are_twins(_made_from(dict(arguments), rules, copy.limit.value).rules, copy.rules)
    return False


def _made_from(arguments: dict[str, Any], rules: Interactive[Any], value: int) -> Copy:
    """Make a copy with this limit, by calling the constructor with these other arguments.

    If those do not make the same rules again, the rules' attributes are copied instead.
    """
    kind, limit, constructor = type(rules), WatchedLimit(value, rules), constructor_of(rules)
    is_made_alike = kind.__new__ is object.__new__ and _is_made_by(arguments, rules)
    attributes = {} if is_made_alike else _attributes(rules)
    is_argument = _is_made_by({**arguments, "limit": rules.limit}, rules)  # as `**options` may be
    takes_limit = not is_argument and _takes_limit(arguments, rules)
    if is_argument or ("limit" in arguments and not is_made_alike):
        arguments["limit"] = value
    with limit.installed(), emptied_caches(constructor.caches):
        limit.is_being_made = True
        made = limit.copy = object.__new__(kind)
        if is_made_alike:
            try:
                kind.__init__(made, **arguments)
            except (AssertionError, ValueError) as error:
                raise Undecided(
                    f"with limit = {value}, the constructor {failure_of(error)}"
                ) from None
        else:
            with suppress(Exception):
                kind.__init__(made, **arguments)  # only to see whether it reads the limit
            made = limit.copy = object.__new__(kind)
            for name, attribute in attributes.items():
                object.__setattr__(made, name, attribute)
        limit.is_being_made = False
    is_field = is_dataclass(kind) and "limit" in [field.name for field in fields(kind)]
    is_parameter = any("limit" in code.co_varnames for code in constructor.codes)
    is_renamed = "limit" in arguments and not (is_field or is_parameter)  # as an InitVar may be
    is_read = bool(limit.reads) or is_renamed or constructor.may_read("limit")
    has_keywords = any(code.co_flags & inspect.CO_VARKEYWORDS for code in constructor.codes)
    is_hidden = has_keywords and ("limit" in arguments or takes_limit)
    is_more_than_stored = is_hidden or not all(map(_only_stores_limit, constructor.codes))
    uses = is_read or is_more_than_stored
    derives = is_read or is_parameter or takes_limit

    is_passed = is_argument and not limit.was_overruled
    is_out_of_reach = not is_passed and is_more_than_stored
    if "limit" in arguments and limit.was_overruled:  # the rest may suit the limit that it wanted
        is_out_of_reach |= not are_twins(_all_but_limit(made), _all_but_limit(rules))
    has_limit = getattr(made, "__dict__", {}).get("limit", value) == value  # unless by a detour
    follows = has_limit and (not derives or (is_made_alike and not is_out_of_reach))
    may_remember = constructor.assigns_any_name or bool(uses and constructor.passed_over)
    return Copy(made, limit, derives, uses, may_remember, follows, arguments | attributes)


def _all_but_limit(rules: object) -> dict[str, Any]:
    return {name: value for name, value in attributes_of(rules).items() if name != "limit"}


def _only_stores_limit(code: CodeType) -> bool:
    """Say whether all that this code does with a variable `limit` is `self.limit = limit`."""
    steps = list(dis.get_instructions(code))
    storing = set[int]()  # the places of the steps that load the variable for that
    for place, (owner, store) in enumerate(pairwise(steps)):
        *value, instance = owner.argrepr.split(", ")  # one step may load both
        if (store.opname, store.argval) == ("STORE_ATTR", "limit") and instance in code.co_varnames[
            :1
        ]:
            storing.add(place if value else place - 1)
    return all(
        place in storing
        for place, step in enumerate(steps)
        if step.opcode not in dis.hasname and "limit" in step.argrepr.split(", ")
    )


def constructor_may_remember(rules: object) -> bool:
    """Say whether the constructor may keep something for later instances."""
    reach = constructor_of(rules)
    if reach.not_understood:  # nothing is known then, which is a doubt of its own
        return False
    outside = (
        variable for variable in reach.variables.values() if variable.owner is not reach.rules
    )
    has_variable = any(v.key in reach.assigned and v.read() is not UNSET for v in outside)
    has_container = reach.can_change_containers and any(
        len(held) for _, held in data_containers(reach)
    )
    has_cache = any(cache.has_object_in_key for cache in reach.caches)
    return has_variable or has_container or has_cache


def _arguments(rules: object) -> dict[str, Any]:
    """Return the attributes of the rules that are named like their constructor's parameters."""
    names = inspect.signature(type(rules)).parameters
    return {name: getattr(rules, name) for name in names if hasattr(rules, name)}


def _needed(arguments: dict[str, Any], rules: object) -> dict[str, Any]:
    """Leave out each argument that the constructor would work out by itself."""
    parameters = inspect.signature(type(rules)).parameters
    defaults = {
        name: parameters[name].default
        for name in parameters
        if name in arguments.keys() - {"limit"}
    }
    optional = [
        name
        for name, default in defaults.items()
        if default is not inspect.Parameter.empty and default is not arguments[name]
    ]
    unset = [name for name in optional if defaults[name] is None]  # which may go only together
    for names in optional, unset, *([name] for name in optional):
        others = {name: given for name, given in arguments.items() if name not in names}
        if len(others) < len(arguments) and _is_made_by(others, rules):
            arguments = others
    return arguments


def _is_made_by(arguments: dict[str, Any], rules: object) -> bool:
    with suppress(Exception):
        return are_twins(type(rules)(**arguments), rules)
    return False


def _takes_limit(arguments: dict[str, Any], rules: Interactive[Any]) -> bool:
    """Say whether the constructor would take another limit, though it was given none."""
    with suppress(Exception):
        return type(rules)(**(arguments | {"limit": rules.limit + 1})).limit == rules.limit + 1
    return False


def _attributes(rules: object) -> dict[str, Any]:
    """Return the rules' attributes, but for each `cached_property` that would come out the same."""

    def is_only_cached(name: str) -> bool:
        member = getattr(type(rules), name, None)
        if not isinstance(member, cached_property):
            return False
        return are_twins(vars(rules)[name], member.func(rules))

    return {name: value for name, value in attributes_of(rules).items() if not is_only_cached(name)}
