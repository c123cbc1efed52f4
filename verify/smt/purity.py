"""Show that on some known arguments a function depends on nothing else, and changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from types import FunctionType

from .concrete import Concrete
from .paths import explore
from .source import NotUnderstood, Place


class DryRun:
    """A stand-in for the function, which follows its source and leaves the function uncalled.

    The executor refuses whatever writes to something that outlives a call, or reads anything but a
    constant. So a call leaves all as it found it, and the next one with this argument, be it the
    millionth, takes the same steps. The dry run must come before any real call: code that writes
    only the first time would look pure afterwards.
    """

    def __init__(self, function: Callable[..., object]) -> None:
        self.function, self.executor = function, Concrete()
        self._ends: dict[object, tuple[object, Place | None] | NotUnderstood] = {}

    def __call__(self, argument: Sequence[str]) -> object:
        """Raises NotUnderstood."""
        key = _key(argument)
        if key not in self._ends:
            try:
                self._ends[key] = self._follow(argument), self.executor.returned
            except NotUnderstood as stop:
                self._ends[key] = stop
        if isinstance(end := self._ends[key], NotUnderstood):
            raise end
        return end[0]

    def _follow(self, argument: Sequence[str]) -> object:
        if type(self.function) is not FunctionType:
            what = "anything but a plain function, such as a wrapper or an object"
            raise NotUnderstood(None, what)
        results: list[object] = []
        (path,) = explore(lambda _: results.append(self.executor.call(self.function, argument)))
        for condition in path.conditions:
            raise NotUnderstood(condition.place, "an exception")
        return results[0]

    def confirm(self, calls: Iterable[tuple[Sequence[str], object]]) -> None:
        """Each call is an argument with what the function really returned. Raises NotUnderstood."""
        for argument, returned in calls:
            end = self._ends.get(_key(argument))
            if isinstance(end, NotUnderstood):
                raise end
            result, place = end or (None, None)
            if type(result) is not type(returned) or result != returned:
                raise NotUnderstood(place, "a call that returns something else this time")
        self.executor.shared.audit()


def _key(argument: Sequence[str]) -> object:
    return type(argument), *argument
