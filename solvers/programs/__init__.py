"""The contest programs: each joins a reader to a core, and chooses between their paths."""

from typing import Literal

# `auto` takes a fast path once the input is large enough to repay it. The others force one.
Engine = Literal["auto", "plain", "fast"]
ENGINES: tuple[Engine, ...] = ("auto", "plain", "fast")


def keep_freed_memory() -> None:
    """Free one large block, after which glibc keeps blocks of that size for the next use.

    Otherwise it may hand memory back to the system after every block of input or move on a large
    board. Fetching it again slows the die by a tenth, and a sweep up to tenfold.
    """
    bytes(2_000_000)
