"""The play file's fast path: check and unpack a whole chunk of plain scenarios at once."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .snakes_play import MAX_ROUNDS, Play

ZERO, NEWLINE = b"0\n"
DIGITS_OF_B = len(str(MAX_ROUNDS))


def read_block(play: Play) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """The rounds and the rolls of the next scenarios, as far as they are beyond doubt.

    Never raises: it stops before the first scenario that holds anything but digits, spaces and
    tabs, or that is wrong or unfinished, and leaves that one to the forgiving reader.
    """
    raw = play.text.offer().encode("ascii", "replace")
    raw_bytes = np.frombuffer(raw, np.uint8)
    raw_ends = np.flatnonzero(raw_bytes == NEWLINE)

    # Without its spaces a row is one byte a roll. Counting the digits that touch, line by line,
    # tells `1 2` from `12`.
    packed = np.frombuffer(raw.translate(None, b" \t"), np.uint8)
    ends = np.flatnonzero(packed == NEWLINE)
    lengths = np.diff(ends, prepend=-1) - 1
    marks = raw_bytes > ord(" ")
    touching = _count_by_line(marks[1:] & marks[:-1], raw_ends)
    values = packed - np.uint8(ZERO)
    non_rolls = _count_by_line((values - np.uint8(1) > 5) & (packed != NEWLINE), ends)

    # A scenario is three lines. The line `0` stands for all three, as it has no rows.
    lines = np.flatnonzero(lengths)
    lines = lines.repeat(1 + 2 * ((lengths[lines] == 1) & (packed[ends[lines] - 1] == ZERO)))
    head, first, second = lines[: len(lines) // 3 * 3].reshape(-1, 3).T
    width = lengths[head]
    good = (width <= DIGITS_OF_B) & (touching[head] == width - 1)
    rounds = np.zeros(len(head), np.intp)
    for place in range(DIGITS_OF_B):
        digit = values.take(ends[head] - 1 - place, mode="clip") * (place < width)
        good &= digit <= 9
        rounds += digit.astype(np.intp) * 10**place
    good &= rounds <= MAX_ROUNDS
    for row in first, second:
        plain = (lengths[row] == rounds) & (touching[row] == 0) & (non_rolls[row] == 0)
        good &= plain | (row == head)

    size = len(good) if good.all() else int(good.argmin())
    if play.count is not None:
        size = min(size, play.count - play.done)
    play.done += size
    used = int(second[size - 1]) + 1 if size else 0
    play.text.accept(int(raw_ends[used - 1]) + 1 if used else 0, used)
    is_row = np.arange(len(ends)) < used
    is_row[head] = False
    return rounds[:size], values[is_row.repeat(lengths + 1) & (packed != NEWLINE)]


def _count_by_line(flags: NDArray[np.bool_], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.bincount(ends.searchsorted(np.flatnonzero(flags)), minlength=len(ends))
