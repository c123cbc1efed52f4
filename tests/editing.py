"""Ways to make the source text that a test needs, and to run it."""

import linecache
from itertools import count

_cells = count()


def changed(text, *changes):
    """Replace pieces of the text: the old and the new one take turns. Each old one occurs once."""
    for right, wrong in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(right) == 1, right
        text = text.replace(right, wrong)
    return text


def cell(text, namespace=None):
    """Run text as a notebook does, with its source only in linecache."""
    name, namespace = f"<cell {next(_cells)}>", namespace or {"__name__": "__main__"}
    linecache.cache[name] = len(text), None, text.splitlines(True), name
    exec(compile(text, name, "exec"), namespace)
    return namespace
