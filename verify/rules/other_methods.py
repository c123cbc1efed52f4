"""See that the methods which no search calls have no means to change what the searched ones read.

A method such as `validate_input` or `read` is given an input, and might store its header. It may
use any library, and may do so only for some inputs. So its reach is compared with theirs.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence
from itertools import islice
from types import FunctionType, ModuleType

from .libraries import UNSET, home_of
from .memory import visible_containers
from .modules import PACKAGE
from .reach import Reach
from .structure import ChangeableParts


def is_written_by_user(rules: object, method: str) -> bool:
    member = inspect.getattr_static(rules, method, None)
    return bool(member) and not (isinstance(member, FunctionType) and home_of(member) == PACKAGE)


class OtherMethod:
    """One such method. `reach` is that of the methods which are named in `searched`."""

    def __init__(self, rules: object, name: str, searched: Sequence[str], reach: Reach) -> None:
        self.name, self._searched = name, reach
        kinds = (kind for kind in type(rules).__mro__ if home_of(kind) == PACKAGE)
        known = [getattr(kind, name, None) for kind in kinds]  # the default, which changes nothing
        known += (inspect.getattr_static(rules, method, None) for method in searched)
        self._own = own = Reach(rules, [name], goes_on=True, without=known)
        self._calls_searched = not own.attributes.isdisjoint(searched)
        can_change = own.can_change_containers or own.stored
        self._shared_caches = [c for c in reach.caches if can_change and own.has(c.function)]
        self._examined = [0] * len(self._shared_caches)  # how many values of each

    def can_change(self) -> Iterator[str]:
        """Name all that it could change of what the searched methods can reach at present."""
        yield from self._variables()
        reach, own = self._searched, self._own
        names = {address: name for address, (name, _) in visible_containers(reach).items()}
        names |= {id(part): v.name for v, table in reach.tables for part in table.containers}
        if own.can_change_containers:
            yield from (name for address, name in names.items() if address in own.containers)

    def _variables(self) -> Iterator[str]:
        reach, own = self._searched, self._own
        owners = {owner for owner, _ in own.variables}
        for (owner, _), (name, _, key, read) in reach.variables.items():
            is_stored = key in own.stored and owner in owners
            is_stored |= key in reach.stored and self._calls_searched
            is_data = not (callable(read()) or isinstance(read(), property | ModuleType))
            if read() is not UNSET and (is_stored or (own.assigns_any_name and is_data)):
                yield name
        # A variable may have no value yet. The fields of new objects, such as states, are none.
        read_unnamed = {"__class__", *getattr(reach.rules, "__dataclass_fields__", ())}
        read_unnamed |= reach.texts if reach.reads_any_name else set()
        for key in sorted(own.stored):
            is_field = key in own.fields or key in reach.fields
            if key in read_unnamed or (reach.loads(key) and not is_field):
                yield key
        if own.assigns_any_name and reach.reads_any_name:
            yield "any attribute"

    def can_change_in_caches(self) -> Iterator[str]:
        """Name each cache that has come to hold something which it could change."""
        for number, cache in enumerate(self._shared_caches):
            examined, entries = 0 if cache.is_limited else self._examined[number], cache.entries()
            if ChangeableParts().within(tuple(islice(entries.values(), examined, None))):
                yield f"what {cache.name} returns"
            self._examined[number] = len(entries)
