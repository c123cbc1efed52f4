"""Strict reading, for the validators of inputs. This code is copied into exported programs."""

from __future__ import annotations

import re


class Refused(Exception):
    """An input is not valid. The message says what was expected."""


def insist(condition: object, expected: str) -> None:
    if not condition:
        raise Refused(f"expected {expected}")


def input_lines(data: bytes) -> list[str]:
    """Return an input's lines in reverse order, so that `pop` gives the next one."""
    *found, rest = data.decode("latin-1").split("\n")
    insist(not rest, "a line end after the last line")
    return found[::-1]


def pop_numbers(rest: list[str], size: int, low: int, high: int) -> list[int]:
    """Take the next line, which must hold `size` plainly written numbers from `low` to `high`."""
    words = rest.pop().split(" ") if rest else []
    plain = all(re.fullmatch("0|[1-9][0-9]{0,9}", word) for word in words)
    within = plain and len(words) == size and all(low <= int(word) <= high for word in words)
    numbers = "1 number" if size == 1 else f"{size} numbers"
    insist(within, f"a line of {numbers} from {low} to {high}")
    return list(map(int, words))
