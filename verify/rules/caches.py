"""Look into a cache of `functools`, whose contents only the garbage collector can tell."""

from __future__ import annotations

import gc
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from .structure import are_plain

CACHE = type(cache(len))


class Cache(NamedTuple):
    name: str  # for messages
    function: Any

    @property
    def is_limited(self) -> bool:
        return self.function.cache_info().maxsize is not None

    @property
    def table(self) -> dict[Any, Any]:
        """Its keys. Without a limit it has the values too, and is a memo like any other."""
        return next(part for part in reversed(self._parts()) if type(part) is dict)

    @property
    def has_object_in_key(self) -> bool:
        """Whether a key may leave out something that the function can see."""
        return not all(
            are_plain(key if isinstance(key, tuple | list) else [key]) for key in self.table
        )

    def entries(self) -> dict[Any, Any]:
        """With a limit, each value follows its key among the parts."""
        if not self.is_limited:
            return self.table
        table = self.table
        keys, parts = set(map(id, table)), takewhile(lambda part: part is not table, self._parts())
        return {key: next(parts) for key in parts if id(key) in keys}

    def values(self) -> tuple[object, ...]:
        """With a limit, the keys are among them."""
        entries = self.entries()
        return (*entries, *entries.values()) if self.is_limited else tuple(entries.values())

    def _parts(self) -> list[object]:
        return [part for part in gc.get_referents(self.function) if part is not vars(self.function)]
