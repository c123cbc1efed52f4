"""Recognise a table: a list, dict or set, with any further ones and tuples inside it.

Code can change one only if it gets hold of the table itself, or of a part that can change. In
`GRID[r][c]` or `word in WORDS`, it gets hold of nothing but an item. So a table is only read, and
no call need compare it, if each use of its name goes down at least as many layers as the table has.
`uses.py` counts those.
"""

from __future__ import annotations

from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from .shapes import ATOMS

LAYERS = (list, dict, set, tuple, frozenset)
ITEMS = ATOMS - {date}  # which need not be followed; a date leads to the clock
MOST_LAYERS = 8  # a deeper value may hold itself
ALL = MOST_LAYERS + 1


class Table(NamedTuple):
    layers: int  # how far down it has parts that can change
    containers: list[Any]  # those parts
    objects: list[Any]  # its items, but for numbers, texts and the like


def as_table(value: object) -> Table | None:
    """Take a value apart, if it is a table."""
    table, parts = Table(0, [], []), list[Any]([value])
    for depth in range(1, MOST_LAYERS) if type(value) in LAYERS else ():
        others = {id(part): part for part in parts if type(part) not in ITEMS}.values()
        holders = [part for part in others if type(part) in LAYERS]
        table.objects.extend(part for part in others if type(part) not in LAYERS)
        if not holders:
            return table if table.layers else None
        if changeable := [holder for holder in holders if type(holder) in (list, dict, set)]:
            table = Table(depth, table.containers + changeable, table.objects)
        values = (holder.values() for holder in holders if type(holder) is dict)
        parts = list(chain(*holders, *values))
    return None
