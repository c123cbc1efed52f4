"""The die's input: a count and that many operations, once or several times, perhaps then 0."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError, counted, quoted
from ...models.data import OPERATIONS
from .text import Text, is_number

# Operations travel as their initials, one byte each: ten million strings would not fit the time.
INITIALS = {name.lower(): ord(name[0]) for name in OPERATIONS}
NAMES = {ord(name[0]): name for name in OPERATIONS}
ROOM = 8  # characters offered for each operation: its name, a separator, and some to spare

# Each of these letters is in one name only, once.
TELLING_LETTERS = b"nauwil"
TO_INITIALS = bytes.maketrans(TELLING_LETTERS, b"NESWRL")
OTHER_LETTERS = bytes(byte for byte in range(256) if byte not in TELLING_LETTERS)
# Lower case, with a space for every gap and 0 for every digit.
FOLDED = bytes.maketrans(b"\t\n123456789", b"  000000000").lower()
# The names, each with a space after it and padded to one width, as a table for each column.
COLUMNS = [
    bytes.maketrans(bytes(NAMES), bytes(letters))
    for letters in zip(*(f"{name} ".ljust(6, "_").encode() for name in INITIALS))
]


class DataSet(NamedTuple):
    size: int
    blocks: Iterator[bytes]  # of initials; must be used up before the next data set is asked for

    def operations(self) -> Iterator[str]:
        return (NAMES[initial] for block in self.blocks for initial in block)


def read_data_sets(text: Text, fast: bool = True) -> Iterator[DataSet]:
    """Stream the data sets. Too many operations are an error before a data set's blocks end."""
    first = text.peek()
    if first and not all(value.lower() in INITIALS for value in first.values):
        text.skip_title(None)
    values = text.take(1)
    if not values:
        raise text.error("found an empty file, expected the number of operations")
    if values[0].lower() in INITIALS:
        raise text.error(f"found {quoted(values[0])}, expected the number of operations first")
    size = text.number(values[0], "the number of operations")
    only_zero = size == 0
    while size:
        yield DataSet(size, _blocks(text, size, fast))
        values = text.take(1)
        size = text.number(values[0], "the number of operations") if values else 0
    text.expect_end("nothing after the closing 0")
    if only_zero:
        yield DataSet(0, iter(()))


def _blocks(text: Text, size: int, fast: bool) -> Iterator[bytes]:
    missing = size
    announced = f"the {counted(size, 'operation')} that line {text.last_line} announces"
    while missing:
        block = _plain_lines(text, missing) if fast else b""
        if not block:
            values = text.take(missing)
            if not values:
                raise text.error(f"found only {size - missing:,} of {announced}, expected more")
            try:
                block = bytes([INITIALS[value.lower()] for value in values])
            except KeyError:
                raise _unknown(text, values, size - missing, announced) from None
        missing -= len(block)
        yield block
    if text.upcoming() and not is_number(text.upcoming()):
        extra = quoted(text.take(1)[0])
        raise text.error(f"found {extra} after {announced}, expected a new count or the end")


def _plain_lines(text: Text, most: int) -> bytes:
    """The fast path: the lines before the next count, if they hold operations and nothing else.

    It picks out one letter of each name, and sees that spelling the names out gives the text back.
    """
    offered = text.offer(most * ROOM)
    if not offered:
        return b""
    folded = offered.translate(FOLDED)
    whole_lines = offered.rfind(b"\n", 0, len(folded.partition(b"0")[0])) + 1
    words = folded[:whole_lines].rstrip()
    size = offered.find(b"\n", len(words)) + 1
    initials = words.translate(TO_INITIALS, OTHER_LETTERS)
    spelled = _spelled(initials)
    words = words.lstrip() + b" "
    while len(words) > len(spelled) and b"  " in words:
        words = words.replace(b"  ", b" ")
    if words != spelled or len(initials) > most:
        size, initials = 0, b""
    text.accept(size, offered.count(b"\n", 0, size))
    return initials


def _spelled(initials: bytes) -> bytearray:
    """Write the names out. Filling in a column at a time is quicker than a name at a time."""
    width = len(COLUMNS)
    padded = bytearray(width * len(initials))
    for column, letters in enumerate(COLUMNS):
        padded[column::width] = initials.translate(letters)
    return padded.translate(None, b"_")


def _unknown(text: Text, values: list[str], done: int, announced: str) -> InputError:
    from difflib import SequenceMatcher

    index, value = next(item for item in enumerate(values) if item[1].lower() not in INITIALS)
    if is_number(value):
        return text.error(
            f"found {quoted(value)} after only {done + index:,} of {announced}, "
            "expected an operation"
        )

    def likeness(name: str) -> float:
        """The letters in their order and in any order, and a shared beginning."""
        match = SequenceMatcher(None, value.lower(), name.lower())
        return match.ratio() + match.quick_ratio() + name.lower().startswith(value.lower())

    nearest = max(OPERATIONS, key=likeness)
    advice = f"; did you mean {nearest}?" if likeness(nearest) >= 1 else ""
    return text.error(f"found {quoted(value)}, expected one of {', '.join(OPERATIONS)}{advice}")
