"""The contest programs: each joins a reader to a core, and chooses between their paths."""

from typing import Literal

# `auto` takes a fast path once the input is large enough to repay it. The others force one.
Engine = Literal["auto", "plain", "fast"]
ENGINES: tuple[Engine, ...] = ("auto", "plain", "fast")
