"""Repeat some work on a puzzle file in other processes, where it might come out differently.

Within one process, `purity.py` sees that the rules always answer alike. But a set of texts has
another order in each process, and a file may draw random numbers as it loads. So if a file may do
either, its claims are checked again under a few other hash seeds. Certificates are always compared.
That is only a test, and a proof still trusts that no set's order matters.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from ..pool import python_command, python_environment
from .loading import may_order_a_set, varying_name
from .user_code import watched

Found = TypeVar("Found")

ENOUGH = 3  # seconds, after which no further seed is tried


class Loading(NamedTuple):
    """How a puzzle was made from files."""

    again: Callable[..., Any]  # it returns a new `Puzzle`, and can be pickled
    modules: Sequence[ModuleType]  # of the rules, and of any solver


def in_other_runs(
    loading: Loading | None,
    work: Callable[[Any], Found],
    seconds: float | None = None,
    runs: tuple[int, int] = (0, 3),
) -> Iterator[tuple[str, Found]]:
    """Yield a phrase that names each other run, and what `work` returned there for the puzzle.

    `work` is pickled. A run that takes more than `seconds`, or that fails, shows nothing.
    `runs` says how many there are if nothing in the files seems to vary, and at most otherwise.
    """
    if not loading or not all(os.path.isfile(module.__file__ or "") for module in loading.modules):
        return  # a pipe can be read only once
    count = max(runs) if any(map(_may_vary, loading.modules)) else min(runs)
    request, started = pickle.dumps((loading.again, work)), time.monotonic()
    for seed in range(1, count + 1):
        environment = python_environment() | {"PYTHONHASHSEED": str(seed)}
        with suppress(subprocess.SubprocessError):
            done = subprocess.run(
                python_command(__name__),
                input=request,
                env=environment,
                timeout=seconds,
                capture_output=True,
                check=True,
            )
            yield f"in another run, with PYTHONHASHSEED={seed}", pickle.loads(done.stdout)
        if time.monotonic() - started > ENOUGH:
            return


def _may_vary(module: ModuleType) -> bool:
    return may_order_a_set(module) or bool(varying_name(module))


def _serve() -> None:
    """Do the work that standard input holds. What the user's code prints is kept apart."""
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    again, work = pickle.load(sys.stdin.buffer)
    with reply, watched():
        pickle.dump(work(again()), reply)


if __name__ == "__main__":
    _serve()
