"""See that the methods which no search calls have no means to change what the searched ones read.

A method such as `validate_input` or `read` is given an input, and might store its header. It may
do so only for some inputs, so its reach is compared with theirs. It need not be pure, but it may
use only those libraries that are known to change nothing but what they are given.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from types import CellType, FunctionType, ModuleType

from . import settings
from .libraries import UNSET, home_of
from .memory import Memo, visible_containers
from .memos import Held
from .modules import PACKAGE
from .reach import Reach
from .structure import ChangeableParts

# These are called with states, outputs or operations that the searched methods have returned.
GIVEN_RESULTS = ("answer", "state_text", "write", "write_answer")
# A claim covers every input of these, so they may not even share a cache with the searched methods.
OF_ANY_LENGTH = ("read", "write")


def is_written_by_user(rules: object, method: str) -> bool:
    member = inspect.getattr_static(rules, method, None)
    is_default = isinstance(member, FunctionType) and home_of(member) == PACKAGE
    return member is not None and not is_default


def _inherits(kind: object, name: str) -> bool:
    """Say whether a class has a member of this name from a base, which a store would hide."""
    return any(name in vars(base) for base in getattr(kind, "__mro__", ())[1:])


class OtherMethod:
    """One such method, or a `function` in its place. `reach` is that of the searched methods."""

    def __init__(
        self,
        name: str,
        reach: Reach,
        results: Iterable[object] = (),
        function: FunctionType | None = None,
    ) -> None:
        """`results` are the classes and functions that were met in states, outputs and memos."""
        self.name, self.function, self._searched = name, function, reach
        self.has_results = name in GIVEN_RESULTS
        kinds = (kind for kind in type(reach.rules).__mro__ if home_of(kind) == PACKAGE)
        defaults = (*OF_ANY_LENGTH, "answer") if function else [name]
        harmless = [getattr(kind, default, None) for kind in kinds for default in defaults]
        search = partial(Reach, reach.rules, [name], goes_on=True, without=harmless)
        self._own = search(given=[function])
        if self.has_results or self._may_share_memo():
            self._own = search(given=[function, *results])
        self._examined: dict[object, int] = {}  # how many values of each memo

    def _may_share_memo(self) -> bool:
        reach, own = self._searched, self._own
        dicts = (held for _, held in reach.containers.values() if isinstance(held, dict))
        has_cache = any(own.has(cache.function) for cache in reach.caches)
        return has_cache or any(map(self._can_read, dicts)) or any(map(own.loads, reach.assigned))

    def _can_read(self, container: object) -> bool:
        """An empty dict passes for a table that is only read, whatever it comes to hold."""
        own = self._own
        in_tables = (part for _, table in own.tables for part in table.containers)
        return id(container) in own.containers or any(part is container for part in in_tables)

    @property
    def can_change_parts(self) -> bool:
        return self._own.can_change_containers or bool(self._own.stored)

    @property
    def can_change_nothing(self) -> bool:
        """Whether it leaves everything as it is, even what the searched methods cannot reach."""
        own = self._own
        has_container = own.can_change_containers and own.containers
        has_setting = own.passed_libraries & settings.NAMES.keys()
        return not (own.assigns_any_name or own.assigned or has_container or has_setting)

    def can_change(self) -> Iterator[str]:
        """Name all that it could change of what the searched methods can reach at present."""
        reach, own = self._searched, self._own
        if own.assigns_any_name:
            yield f"any variable by way of {own.not_understood or 'a special attribute'}"
        yield from self._variables()
        yield from self._unset_variables()
        yield from self._by_way_of_namespaces()
        if self.name in OF_ANY_LENGTH:
            yield from (cache.name for cache in reach.caches if own.has(cache.function))
        for address, (name, _) in visible_containers(reach).items():
            if own.can_change_containers and (self.has_results or address in own.containers):
                yield name
        for variable, table in reach.tables if own.can_change_containers else ():
            if any(id(part) in own.containers for part in table.containers):
                yield variable.name
        for library in sorted(own.passed_libraries & reach.homes & settings.NAMES.keys()):
            yield settings.NAMES[library]

    def _variables(self) -> Iterator[str]:
        reach, own = self._searched, self._own
        stores = own.stores
        for name, owner, key, read in reach.variables.values():
            if isinstance(owner, CellType):
                can_store = key in stores.cells
            elif type(owner) is dict or isinstance(owner, ModuleType):
                can_store = key in stores.globals or (key in stores.in_others and own.has(owner))
            else:
                is_stored = key in stores.in_rules or key in stores.in_others
                can_get_owner = self.has_results or own.has(owner)
                can_store = is_stored and can_get_owner and read() is not UNSET
            if can_store:
                yield name

    def _unset_variables(self) -> Iterator[str]:
        """Name those that have no value yet. A library may ask for any of an object's."""
        reach, own = self._searched, self._own
        stores = own.stores
        yield from filter(reach.may_read, sorted(stores.in_rules))
        if own.has_module and stores.in_others:
            yield "any global of a module"
        yield from filter(reach.may_look_for, sorted(stores.globals) if reach.has_module else ())
        objects = reach.objects.items()
        shared = [value for address, value in objects if self.has_results or address in own.objects]
        shares_instance = not all(isinstance(value, type | ModuleType) for value in shared)
        can_get_rules = own.can_pass_rules or (self.has_results and reach.can_pass_rules)
        shares_any = bool(shared) or can_get_rules
        if "networkx" in own.passed_libraries and shares_any:
            yield "any attribute by way of networkx"
        yield from sorted(own.assigned - own.stored) if reach.reads_namespaces else ()
        yield from sorted(stores.in_rules) if shares_instance else ()  # `self` may be any of those
        for key in sorted(stores.in_others):
            is_field = key in own.fields and not any(_inherits(value, key) for value in shared)
            if (shares_any and not is_field) or shares_instance or reach.may_look_for(key):
                yield key

    def _by_way_of_namespaces(self) -> Iterator[str]:
        """A dict may be one in which an object or a module keeps its variables, as from `vars`."""
        reach, own = self._searched, self._own
        read, written = reach.namespaces, own.namespaces if own.assigned else {}
        for address, (name, _) in own.containers.items() if own.can_change_containers else ():
            if address in read:
                yield name
        if any(read.get(address, owner) is not owner for address, owner in written.items()):
            yield "a dict that two objects have for their attributes"
        for address, (name, held) in reach.containers.items():
            if address in written and reach.has(held):
                yield name
        for variable, table in reach.tables:
            if any(id(part) in written for part in table.containers):
                yield variable.name

    def can_change_in(self, memos: Sequence[Memo], held: Held) -> Iterator[str]:
        """Name each memo and cache that has come to hold something which it could change."""
        own, new = self._own, list[tuple[str, tuple[object, ...]]]()
        if not self.can_change_parts:
            return
        for memo in memos:
            is_shared = own.loads(memo.key) if memo.key else self._can_read(memo.holder)
            if is_shared or self.has_results:
                examined, values = self._examined.get(memo.place, 0), memo.values()
                new.append((memo.name, values[examined:]))
                self._examined[memo.place] = len(values)
        for cache in self._searched.caches:
            if cache.function in held and (self.has_results or own.has(cache.function)):
                new.append((cache.name, tuple(held[cache.function].values())))
        yield from (
            f"what {name} holds" for name, values in new if ChangeableParts().within(values)
        )
