"""The robot program: replies in, commands out."""

from __future__ import annotations

import io
from collections.abc import Iterator

from .. import robot
from ..formats.robot import read_reply


def commands(stream: io.RawIOBase | io.BufferedIOBase, name: str) -> Iterator[str]:
    """Yield each command, and read its reply once the caller has sent it."""
    replies: list[str] = []
    for _ in range(robot.ACTIONS):
        yield robot.next_command(replies)
        reply = read_reply(stream, name, replies)
        if reply is not None:
            replies.append(reply)
