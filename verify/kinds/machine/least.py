"""The least equivalent machine, by Hopcroft's partition refinement.

Two states are equivalent if every word gives the same outputs from both. The states begin in one
block for each output. A block then serves as a *splitter*: if an operation sends only some states
of a block into the splitter, those differ from the rest, and that block is split in two. When no
splitter splits anything, each block is a class of equivalent states.

Only the smaller part of a split has to serve as a splitter later, so a state is in at most
log2(states) + 1 of them. Cost: states * operations * log states.
"""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, combinations, islice
from typing import NamedTuple

from ...progress import tell
from ...rules.changes import described
from ...rules.structure import are_plain
from .search import Table

REPORT_EVERY = 16_384  # blocks
NO_STATE = -1

MOST_PAIRS = 100_000  # of states, which are compared with ==


class Least(NamedTuple):
    """The least machine that is equivalent to a table, and how the two are related."""

    table: Table  # each of its states is the member of its class that is nearest to the start
    classes: Sequence[int]  # by state of the whole table: the equivalent state of this one
    splitters: Sequence[int]  # for a certificate: one state of each splitter that split something


class Partition:
    """The states 0, 1, 2, ..., divided into numbered blocks that can be split.

    One array holds all states. Each block is a slice of it, which begins with its marked states.
    So marking a state is one swap, and a split costs no more than the marking that led to it.
    """

    def __init__(self, block_of: Sequence[int]) -> None:
        """`block_of` gives each state's block. No number below the greatest may be unused."""
        self.block_of = array("i", block_of)
        self._states = array("i", sorted(range(len(block_of)), key=block_of.__getitem__))
        self._position = array("i", [0]) * len(block_of)  # by state: its index in `_states`
        for position, state in enumerate(self._states):
            self._position[state] = position
        sizes = Counter(block_of)
        # By block: where its slice begins and ends, and where its unmarked states begin.
        self._end = array("i", accumulate(sizes[block] for block in range(len(sizes))))
        self._start = array("i", [0]) + self._end[:-1]
        self._first_unmarked = array("i", self._start)
        self._marked_blocks: list[int] = []

    def __len__(self) -> int:
        """Return the number of blocks."""
        return len(self._start)

    def members(self, block: int) -> Sequence[int]:
        """Return a copy of the block's states."""
        return self._states[self._start[block] : self._end[block]]

    def mark(self, unmarked: Iterable[int]) -> None:
        """Mark these states for the next `split`. None may be marked twice."""
        states, position = self._states, self._position
        for state in unmarked:
            block = self.block_of[state]
            boundary = self._first_unmarked[block]
            if boundary == self._start[block]:
                self._marked_blocks.append(block)
            # The state changes places with its block's first unmarked one.
            displaced, vacated = states[boundary], position[state]
            states[vacated], position[displaced] = displaced, vacated
            states[boundary], position[state] = state, boundary
            self._first_unmarked[block] = boundary + 1

    def split(self) -> list[int]:
        """Separate the marked states of each block from its others, and clear the marks.

        The smaller part becomes a new block. Returns the numbers of the new blocks.
        """
        new_blocks = []
        for block in self._marked_blocks:
            start, boundary, end = self._start[block], self._first_unmarked[block], self._end[block]
            if boundary < end:
                if boundary - start <= end - boundary:
                    self._start[block] = boundary
                    new_blocks.append(self._add_block(start, boundary))
                else:
                    self._end[block] = boundary
                    new_blocks.append(self._add_block(boundary, end))
            self._first_unmarked[block] = self._start[block]
        self._marked_blocks.clear()
        return new_blocks

    def _add_block(self, start: int, end: int) -> int:
        block = len(self._start)
        for state in self._states[start:end]:
            self.block_of[state] = block
        self._start.append(start)
        self._first_unmarked.append(start)
        self._end.append(end)
        return block


class Predecessors:
    """One operation, reversed. The states that lead to the same one form a linked list."""

    def __init__(self, targets: Sequence[int]) -> None:
        """`targets` gives the state that the operation leads to from each state."""
        self._head = array("i", [NO_STATE]) * len(targets)
        self._link = array("i", [NO_STATE]) * len(targets)
        for source, target in enumerate(targets):
            self._link[source] = self._head[target]
            self._head[target] = source

    def leading_into(self, targets: Iterable[int]) -> list[int]:
        """Return the states from which the operation leads to one of these."""
        sources = []
        for target in targets:
            source = self._head[target]
            while source != NO_STATE:
                sources.append(source)
                source = self._link[source]
        return sources


def minimise(table: Table) -> Least:
    """Merge the equivalent states of a table."""
    block_of, splitters = _refine(table)
    # The classes are numbered by their nearest states, so that the start's is 0 again.
    class_of_block = array("i", [NO_STATE]) * len(block_of)
    nearest = array("i")
    for state, block in enumerate(block_of):
        if class_of_block[block] == NO_STATE:
            class_of_block[block] = len(nearest)
            nearest.append(state)
    if len(nearest) == len(block_of):  # no two states are equivalent
        return Least(table, nearest, splitters)

    classes = array("i", (class_of_block[block] for block in block_of))
    width = len(table.operations)
    arrivals = (divmod(table.arrivals[state], width) for state in nearest)
    merged = table._replace(
        states=[table.states[state] for state in nearest],
        next={
            operation: array("i", (classes[targets[state]] for state in nearest))
            for operation, targets in table.next.items()
        },
        outputs=array("i", (table.outputs[state] for state in nearest)),
        arrivals=array("q", (classes[source] * width + index for source, index in arrivals)),
    )
    return Least(merged, classes, splitters)


def _refine(table: Table) -> tuple[Sequence[int], Sequence[int]]:
    """Run Hopcroft's algorithm. Returns each state's block, and `Least.splitters`."""
    size, partition = len(table.states), Partition(table.outputs)
    reversed_operations = [Predecessors(targets) for targets in table.next.values()]
    waiting, splitters = array("i", range(len(partition))), array("i")
    # The other blocks together make every split that the largest would.
    waiting.remove(max(waiting, key=lambda block: len(partition.members(block))))
    blocks = len(partition)
    while waiting and blocks < size:
        splitter = partition.members(waiting.pop())
        for predecessors in reversed_operations:
            if sources := predecessors.leading_into(splitter):
                partition.mark(sources)
                waiting.extend(partition.split())
        blocks_before, blocks = blocks, len(partition)
        if blocks > blocks_before:
            splitters.append(splitter[0])
        if blocks // REPORT_EVERY > blocks_before // REPORT_EVERY:
            tell(f"{size:,} states, {blocks:,} told apart")
    return partition.block_of, splitters


def start_has_double(least: Table) -> bool:
    """Say whether another state differs from the start in nothing but its own output."""
    rows = zip(*least.next.values(), strict=True)
    start_row = next(rows)
    return start_row in rows


def doubt_about_count(table: Table, least: Least) -> str:
    """Look for equal states that a wrong `__hash__` has kept apart. They would behave alike.

    The claim counts states as a dict does, so it needs no more than this look at the first pairs.
    """
    first_states = table.states[:MOST_PAIRS]
    if are_plain(first_states):  # whose hashes are Python's own
        return ""
    alike = defaultdict(list)
    for state, number in zip(first_states, least.classes, strict=False):
        alike[number].append(state)
    pairs = (pair for states in alike.values() for pair in combinations(states, 2))
    for first, second in islice(pairs, MOST_PAIRS):
        with suppress(Exception):  # a dict would not compare the two, so `==` need not be ready
            if first == second:
                return f"{described(first)} was counted twice, as equal states have unequal hashes"
    return ""
