"""The table in which a search keeps its states, without any check.

Exported solutions are cut from this file, so it keeps to the standard library and Python 3.9.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any


class Numbering:
    """Numbers states as they are found, from 0. Equal states get one number."""

    def __init__(self) -> None:
        self.states: list[Any] = []  # by number: the first that was given
        self.known: dict[Any, int] = {}  # from a state to its number; it is only to be read

    def number(self, state: Any) -> int:
        """Return a state's number. If the state is new, it is appended to `states`."""
        number = self.known.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number

    def numbers(
        self, states: Sequence[Any], order: Callable[[Any], Any] | None = None
    ) -> list[int]:
        """Return the number of each state. With an `order`, new ones are numbered by that key."""
        known, kept = self.known, self.states
        if order:
            for state in sorted((state for state in states if state not in known), key=order):
                Numbering.number(self, state)
        numbers, count = [], len(kept)
        for state in states:
            number = known.setdefault(state, count)  # one look-up, as a hash can be slow
            numbers.append(number)
            if number == count:
                kept.append(state)
                count += 1
        return numbers
