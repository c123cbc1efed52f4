"""The robot's replies: one a line, and only those that some placement gives."""

from __future__ import annotations

import io
from collections.abc import Sequence

from ...errors import InputError, quoted
from .. import robot
from .decoding import read_line

ADVICE = (
    "Replies depend on the commands, so those of another game, such as the published sample, "
    "do not fit: play against `puzzleproof referee robot` instead"
)


def read_reply(
    stream: io.RawIOBase | io.BufferedIOBase, name: str, earlier: Sequence[str]
) -> str | None:
    """The reply after these. None if the judge hangs up in place of the last, as some do."""
    action = len(earlier) + 1
    line = read_line(stream, name, action)
    expected = f"reply {action} of {robot.ACTIONS}, to `{robot.next_command(earlier)}`"
    if line is None:
        if action == robot.ACTIONS:
            return None
        raise InputError(name, action, f"found the end of the input, expected {expected}")
    reply = line.strip()
    try:
        robot.follow([*earlier, reply])
    except robot.ImpossibleReply as error:
        possible = " or ".join(map(quoted, error.possible))
        cause = (
            f"found {quoted(line)} as {expected}, expected {possible}: no placement of the "
            f"special square gives anything else after the replies so far. {ADVICE}"
        )
        raise InputError(name, action, cause) from None
    return reply
