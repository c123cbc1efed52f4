"""See that the methods which no search calls have no means to change what the searched ones read.

A method such as `validate_input` or `read` is given an input, and might store its header. It may
use any library, and may do so only for some inputs. So its reach is compared with theirs.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence
from types import FunctionType

from .libraries import UNSET, home_of
from .memory import Memo, visible_containers
from .modules import PACKAGE
from .reach import Reach
from .structure import ChangeableParts

# These are called with states or outputs that the searched methods have returned.
GIVEN_RESULTS = ("answer", "write_answer", "state_text")
# A claim covers every input of these, so they may share no memo even with the searched methods.
OF_ANY_LENGTH = ("read", "write")


def is_written_by_user(rules: object, method: str) -> bool:
    member = inspect.getattr_static(rules, method, None)
    return bool(member) and not (isinstance(member, FunctionType) and home_of(member) == PACKAGE)


def _has_defaults(method: object) -> bool:
    return isinstance(method, FunctionType) and bool(method.__defaults__ or method.__kwdefaults__)


class OtherMethod:
    """One such method. `reach` is that of the methods which are named in `searched`."""

    def __init__(self, rules: object, name: str, searched: Sequence[str], reach: Reach) -> None:
        self.name, self._searched = name, reach
        kinds = (kind for kind in type(rules).__mro__ if home_of(kind) == PACKAGE)
        harmless = [getattr(kind, name, None) for kind in kinds]  # the default
        methods = (inspect.getattr_static(rules, method, None) for method in searched)
        # With a further argument, a searched method may do what no search has seen.
        harmless += (m for m in methods if not (_has_defaults(m) or name in OF_ANY_LENGTH))
        self._own = Reach(rules, [name], goes_on=True, without=harmless)
        is_caller = name not in OF_ANY_LENGTH and not self._own.attributes.isdisjoint(searched)
        # If so, it may get hold of all that the searched methods could return.
        self._has_results = is_caller or name in GIVEN_RESULTS
        self._examined: dict[object, int] = {}  # how many values of each memo

    def can_change(self) -> Iterator[str]:
        """Name all that it could change of what the searched methods can reach at present."""
        reach, own = self._searched, self._own
        if own.assigns_any_name or own.has_iterator:  # which may run code that was not read
            yield "any variable"
        yield from self._variables()
        if self.name in OF_ANY_LENGTH:
            yield from (cache.name for cache in reach.caches if own.has(cache.function))
        for address, (name, held) in visible_containers(reach).items():
            is_indirect = self._has_results and not reach.is_memo(name, held)
            is_reached = is_indirect or address in own.containers
            is_changed_for_it = is_indirect and name.rpartition(".")[2] in reach.changed
            if (is_reached and own.can_change_containers) or is_changed_for_it:
                yield name
        for variable, table in reach.tables if own.can_change_containers else ():
            if any(id(part) in own.containers for part in table.containers):
                yield variable.name

    def _variables(self) -> Iterator[str]:
        reach, own = self._searched, self._own
        owners = {owner for owner, _ in own.variables}
        for (owner, _), (name, _, key, read) in reach.variables.items():
            can_get_owner = self._has_results or owner in owners
            is_stored = key in own.stored or (self._has_results and key in reach.stored_in_rules)
            if is_stored and can_get_owner and read() is not UNSET:
                yield name
        # A variable may have no value yet. The fields of new objects, such as states, are none.
        fields = (own.fields | reach.fields) - own.stored_in_rules
        read_unnamed = {"__class__", *getattr(reach.rules, "__dataclass_fields__", ())}
        read_unnamed |= reach.texts if reach.reads_any_name else set()
        for key in sorted(own.stored):
            if key in read_unnamed or (reach.loads(key) and key not in fields):
                yield key

    def can_change_in(self, memos: Sequence[Memo]) -> Iterator[str]:
        """Name each memo and cache that has come to hold something which it could change."""
        own, new = self._own, list[tuple[str, tuple[object, ...]]]()
        if not (own.can_change_containers or own.stored):
            return
        for memo in memos:
            is_shared = own.loads(memo.key) if memo.key else id(memo.holder) in own.containers
            if is_shared or (self._has_results and memo.key):
                examined, values = self._examined.get(memo.place, 0), memo.values()
                new.append((memo.name, values[examined:]))
                self._examined[memo.place] = len(values)
        limited = (cache for cache in self._searched.caches if cache.is_limited)
        new += ((cache.name, cache.values()) for cache in limited if own.has(cache.function))
        yield from (f"what {name} holds" for name, held in new if ChangeableParts().within(held))
