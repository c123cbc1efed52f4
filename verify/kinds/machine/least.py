"""The least equivalent machine, by Hopcroft's refinement. Cost: states * operations * log states.

States begin in one block for each output. A *splitter* is a block; every block of which an
operation sends only a part into the splitter is cut in two. Only the smaller part of a cut has to
be a splitter later, so no state is in more than log2(states) + 1 of them.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ...progress import tell
from .search import Table


class Least(NamedTuple):
    table: Table  # each of its states is the nearest of its class
    classes: Sequence[int]  # for each state of the whole table, the one here that behaves alike
    splitters: Sequence[int]  # a state of each that cut something, in order


def least_of(table: Table) -> Least:
    block, splitters = _refined(table)
    numbers = array("i", [-1]) * len(block)
    nearest = array("i")
    for state, each in enumerate(block):
        if numbers[each] < 0:
            numbers[each] = len(nearest)
            nearest.append(state)
    if len(nearest) == len(block):
        return Least(table, nearest, splitters)
    classes, width = array("i", map(numbers.__getitem__, block)), len(table.operations)
    arrivals = (divmod(table.arrivals[state], width) for state in nearest)
    merged = table._replace(
        states=[table.states[state] for state in nearest],
        next={
            name: array("i", (classes[to[s]] for s in nearest)) for name, to in table.next.items()
        },
        outputs=array("i", (table.outputs[state] for state in nearest)),
        arrivals=array("q", (classes[source] * width + name for source, name in arrivals)),
    )
    return Least(merged, classes, splitters)


def _sources(column: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    """Linked lists: the first state that leads to each, and after each the next, or -1."""
    head, link = array("i", [-1]) * len(column), array("i", column)
    for source, target in enumerate(column):
        link[source], head[target] = head[target], source
    return head, link


def _refined(table: Table) -> tuple[Sequence[int], Sequence[int]]:
    """Block b is order[first[b]:end[b]]. Its states that lead into the splitter go before `cut`."""
    block, size = array("i", table.outputs), len(table.outputs)
    order, place = array("i", sorted(range(size), key=block.__getitem__)), array("i", block)
    for at, state in enumerate(order):
        place[state] = at
    sizes = list(Counter(block).values())  # outputs are numbered in order of appearance
    end = array("i", accumulate(sizes))
    first = array("i", [0]) + end[:-1]
    cut, waiting, splitters = array("i", first), array("i", range(len(sizes))), array("i")
    del waiting[sizes.index(max(sizes))]  # the others make every cut that it would
    sources = [_sources(column) for column in table.next.values()]
    while waiting and len(first) < size:
        splitter, blocks = waiting.pop(), len(first)
        members = order[first[splitter] : end[splitter]]
        for head, link in sources:
            touched = []
            for target in members:
                state = head[target]
                while state >= 0:
                    each = block[state]
                    at = cut[each]
                    if at == first[each]:
                        touched.append(each)
                    other = order[place[state]] = order[at]
                    order[at], place[other], place[state] = state, place[state], at
                    cut[each] = at + 1
                    state = link[state]
            for each in touched:
                low, middle, high = first[each], cut[each], end[each]
                if middle < high:
                    if middle - low <= high - middle:
                        first[each] = high = middle
                    else:
                        end[each] = low = middle
                    new = len(first)
                    for state in order[low:high]:
                        block[state] = new
                    first.append(low)
                    cut.append(low)
                    end.append(high)
                    waiting.append(new)
                    if not new % 16384:
                        tell(f"{size:,} states, {new:,} told apart")
                cut[each] = first[each]
        if len(first) > blocks:
            splitters.append(members[0])
    return block, splitters


def start_has_double(least: Table) -> bool:
    """Whether another state differs from the start in nothing but its own output."""
    rows = zip(*least.next.values(), strict=True)
    return next(rows) in rows
