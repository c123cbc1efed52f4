"""The rolling die, as rotations of space.

No table of faces is typed in: an operation is a quarter turn, and a face is found by looking.
Left out: where on the table the die lies, which never affects the total.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

# State. An orientation is the rotation that has carried the die from its start, written as
# the directions that the three axes now point in.

Vector = tuple[int, ...]
Orientation = tuple[Vector, ...]

EAST, NORTH, UP = (1, 0, 0), (0, 1, 0), (0, 0, 1)
WEST, SOUTH, DOWN = (-1, 0, 0), (0, -1, 0), (0, 0, -1)


def dot(u: Vector, v: Vector) -> int:
    return sum(a * b for a, b in zip(u, v))


def rotate(rotation: Orientation, vector: Vector) -> Vector:
    return tuple(dot(row, vector) for row in zip(*rotation))


def compose(earlier: Orientation, later: Orientation) -> Orientation:
    return tuple(rotate(later, axis) for axis in earlier)


# Start. 1 on top, 2 to the south, 3 to the east; opposite faces add up to 7.

START: Orientation = (EAST, NORTH, UP)
FACES: dict[Vector, int] = {UP: 1, SOUTH: 2, EAST: 3, DOWN: 7 - 1, NORTH: 7 - 2, WEST: 7 - 3}


@cache
def face(orientation: Orientation, direction: Vector) -> int:
    """The number that looks that way."""
    return next(n for painted, n in FACES.items() if rotate(orientation, painted) == direction)


@cache
def view(orientation: Orientation) -> tuple[int, int, int]:
    """The top, south and east faces, as the statement describes a die."""
    return face(orientation, UP), face(orientation, SOUTH), face(orientation, EAST)


# Operations.


def quarter_turn(source: Vector, target: Vector) -> Orientation:
    """Carry `source` to `target` and `target` to minus `source`, about the third axis."""

    def turned(v: Vector) -> Vector:
        a, b = dot(v, source), dot(v, target)
        return tuple(x + a * (t - s) - b * (s + t) for x, s, t in zip(v, source, target))

    return tuple(turned(axis) for axis in START)


TURNS = {
    "North": quarter_turn(UP, NORTH),
    "East": quarter_turn(UP, EAST),
    "South": quarter_turn(UP, SOUTH),
    "West": quarter_turn(UP, WEST),
    "Right": quarter_turn(EAST, SOUTH),
    "Left": quarter_turn(SOUTH, EAST),
}


@cache
def step(orientation: Orientation, operation: str) -> Orientation:
    return compose(orientation, TURNS[operation])


# Outcome.


def total(operations: Iterable[str]) -> int:
    """1, plus the face on top after each operation."""
    orientation, result = START, 1
    for operation in operations:
        orientation = step(orientation, operation)
        result += face(orientation, UP)
    return result
