"""The samples that the contests published with their statements."""

from __future__ import annotations

from collections.abc import Iterable

DIE_SAMPLES = (
    (("North", "North", "East", "South", "West"), 21),
    (("West", "North", "Left", "South", "Right", "North", "Left", "East"), 34),
)

ROBOT_SPECIAL = "east"  # also the first test of the contest's judge
ROBOT_COMMANDS = (
    *(f"move {way}" for way in ("north", "east", "south", "west", "east", "east", "south")),
    "echo Ready!",
    "echo Steady...",
    "move north",
)


def swap_right_and_left(operations: Iterable[str]) -> list[str]:
    """The statement shows the direction of Right only in a picture; this is the other one."""
    return [{"Right": "Left", "Left": "Right"}.get(name, name) for name in operations]
