"""The die program: an input file to its totals."""

from __future__ import annotations

from collections.abc import Iterator

from .. import die
from ..formats.die import read_data_sets
from ..formats.text import Text
from . import Engine, keep_freed_memory

TABLE_PAYS = 60_000  # operations; building the table costs about as much as stepping these


def totals(text: Text, engine: Engine) -> Iterator[int]:
    """One total a data set, each as soon as it is certain."""
    keep_freed_memory()
    operations = 0
    for data_set in read_data_sets(text, fast=engine != "plain"):
        operations += data_set.size
        if engine == "fast" or (engine == "auto" and operations > TABLE_PAYS):
            from .. import die_table

            yield die_table.total(data_set.blocks)
        else:
            yield die.total(data_set.operations())
