"""Colour and progress, both only on a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ..errors import printable


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which here means "refuted"


def console(stderr: bool = False) -> Console:
    """Make a console without markup, so that a user's text in brackets stays text."""
    made = _Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = 120
    return made


class Bar:
    def __init__(self, progress: Progress, label: str, total: int | None) -> None:
        self._progress, self._task = progress, progress.add_task(label, total=total, doing="")

    def advance(self) -> None:
        self._progress.advance(self._task)

    def show(self, doing: str) -> None:
        self._progress.update(self._task, doing=printable(doing))

    def update(self, doing: str, done: int, total: int) -> None:
        self._progress.update(
            self._task, doing=printable(doing), completed=done, total=total or None
        )


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Bar]:
    errors = console(stderr=True)
    columns = (
        TextColumn("{task.description}"),
        BarColumn(bar_width=24),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[doing]}", markup=False),
    )
    with Progress(
        *columns, console=errors, transient=True, disable=not errors.is_terminal
    ) as shown:
        yield Bar(shown, label, total)
