"""An Interactive behind the guard: the forms of its results, and the order of a set's members."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, is_dataclass
from random import Random
from typing import Any

from ....models.kinds import End, Interactive, offers, overrides
from ...progress import Budget
from ...rules.changes import StateWatch
from ...rules.guard import TOO_LARGE, Form, Guard, Listing, a_state
from ...rules.purity import Purity
from ...rules.structure import ChangeableParts, are_plain
from ...rules.user_code import mistake, shown
from .dialogue import MAX_LINE, as_heard, as_sent, is_sendable
from .strategy import unclear_pair

METHODS = ("starts", "commands", "opening", "act", "accepts", "tidy", "limit")  # which must be pure
LINE = f"a line of text of at most {MAX_LINE:,} bytes, with no line end"
LINES = f"text in lines of at most {MAX_LINE:,} bytes, with no line end after the last"


def limit_of(rules: Interactive[Any]) -> int:
    """Return the number of actions that the rules allow, which is an attribute and no method."""
    limit = getattr(rules, "limit", None)
    if type(limit) is not int or not 0 <= limit < TOO_LARGE:
        found = f"limit = {shown(limit)}" if hasattr(rules, "limit") else "no limit"
        raise mistake(rules, f"found {found}, expected the number of actions allowed, from 0")
    return limit


class InteractiveGuard(Guard):
    """The rules' methods, each asked twice and with its result checked."""

    rules: Interactive[Any]

    def __init__(
        self, rules: Interactive[Any], budget: Budget, purity: Purity | None = None
    ) -> None:
        super().__init__(rules, FORMS, budget, purity)
        # The first state and command of a search that got no reply, and neither WON nor LOST.
        self.silent_call: tuple[Any, str] | None = None
        self._starts_as_given = StateWatch(purity)  # which lasts, as games are played from them

    def starts(self) -> list[Any]:
        starts: list[Any] = self.call_twice("starts")
        if not are_plain(starts) and ChangeableParts().within(tuple(starts)):
            self.expect_changes()  # a generator may have changed what it had yielded
            self._starts_as_given.keep(tuple(starts))
        self.budget.spend(len(starts), "starts")
        if self.purity:
            self.purity.require_steady_listing("starts")
        return starts

    def conclude(self, doubt: str = "") -> str:
        self._starts_as_given.compare_all()
        return super().conclude(doubt or self._starts_as_given.doubt)

    def commands(self) -> list[str]:
        """Return the commands with no repeats."""
        commands = self.call_twice("commands")
        self.budget.spend(len(commands), "commands")
        commands = list(map(as_sent, commands))  # as a player sends them
        for command in commands:  # here and not in `FORMS`, so that a long list is read only once
            if not (is_sendable(command) and command and "\n" not in command):
                raise self.wrong("commands", (), f"gave {shown(command)}, expected {LINE}")
            if (tidied := as_sent(self.methods.tidy(as_heard(command)))) != command:
                cause = f"gave {shown(command)}, expected {shown(tidied)}"
                raise self.wrong("commands", (), f"{cause}, as a player's spaces are tidied")
        return list(dict.fromkeys(commands))

    def opening(self) -> str | None:
        opening: str | None = as_sent(self.call_twice("opening"))
        return opening

    def act(self, state: object, command: str) -> tuple[Any, str | None]:
        """See too that the state is left as it was, or the second call would be a second action."""
        if self.purity and not self.doubt and not are_plain([state]):
            watch = StateWatch(self.purity)
            watch.keep(state)
            after, reply = result = self.call_leaving("act", state, command)
            watch.compare_all()
            self.doubt = self.doubt or watch.doubt
        else:
            after, reply = result = self.call_leaving("act", state, command)
        self.confirm("act", (state, command), result)
        return after, reply

    def small_games(self) -> list[Interactive[Any]]:
        """Return the instances to search. A player can tell them apart by their openings."""
        if not offers(self.rules, "small_games"):
            return [self.rules]
        by_opening: dict[str | None, Interactive[Any]] = {}
        with self.as_loaded(), self.in_files_folder():
            given = self.methods.small_games()
            if self.purity:
                self.purity.require_harmless_constructor()
                if isinstance(given, Iterable) and not isinstance(given, str | Mapping | Set):
                    given = self.purity.as_given(given)
            games = self.check("small_games", (), given)
        for game in games:  # each is watched before any is called, as they may share a memo
            if self.purity and type(game) is type(self.rules):
                self.purity.for_copy(game)
        for game in games:
            opening = self._guard_of(game, "small_games").opening()
            if opening in by_opening:
                cause = f"gave two games with the opening {shown(opening)}"
                raise self.wrong("small_games", (), f"{cause}, expected their openings to differ")
            by_opening[opening] = game
        if len(by_opening) > 1 and (pair := unclear_pair(by_opening)):
            cause = f"gave games with the openings {shown(pair[0])} and {shown(pair[1])}"
            expected = "expected that a player can tell where an opening ends"
            raise self.wrong("small_games", (), f"{cause}, {expected}")
        return list(by_opening.values())

    def large_games(self, seed: int) -> list[tuple[Interactive[Any], Any]]:
        """Return the instances that are only played, each with its start."""
        if not offers(self.rules, "large_games"):
            return []

        def listed() -> tuple[list[Any], list[Any]]:
            with self.as_loaded():
                pairs = self.call("large_games", Random(seed))
            guards = [self._guard_of(game, "large_games") for game, _ in pairs]
            return pairs, [(guard.opening(), pair[1]) for guard, pair in zip(guards, pairs)]

        (pairs, first), (_, second) = listed(), listed()
        if first != second:
            cause = "gave other games when asked again, expected them to depend only on `random`"
            raise self.wrong("large_games", (), cause)
        if pairs and not overrides(self.rules, "accepts"):
            cause = "gave games whose commands are never listed, expected `accepts` to admit them"
            raise self.wrong("large_games", (), cause)
        return pairs

    def max_games(self) -> int | None:
        most = self.rules.max_games if offers(self.rules, "max_games") else None
        if most is not None and (type(most) is not int or most < 1):
            cause = f"found max_games = {shown(most)}, expected a whole number from 1"
            raise mistake(self.rules, cause)
        return most

    def as_loaded(self) -> AbstractContextManager[object]:
        """Empty the memos for a while."""
        return self.purity.as_loaded() if self.purity else nullcontext()

    def _guard_of(self, game: Any, method: str) -> InteractiveGuard:
        """Return the guard of a game that this method gave."""
        if type(game) is not type(self.rules):
            expected = f"an instance of {type(self.rules).__name__}"
            raise self.wrong(method, (), f"gave {shown(game)}, expected {expected}")
        limit_of(game)
        return InteractiveGuard(game, self.budget)


def _a_start(value: object) -> str | None:
    return "a state in which the game goes on" if isinstance(value, End) else a_state(value)


def _an_opening(value: object) -> str | None:
    return None if value is None or is_sendable(value) else f"None or {LINES}"


def _a_large_game(value: object) -> str | None:
    if not (isinstance(value, tuple) and len(value) == 2):
        return "a pair (instance, start)"
    return _a_start(value[1])


def an_outcome(value: object) -> str | None:
    if not (
        isinstance(value, tuple) and type(value).__iter__ is tuple.__iter__ and len(value) == 2
    ):
        return "a pair (next state, reply)"
    state, reply = value
    if reply is not None and not is_sendable(reply):
        return f"a reply that is None or {LINES}"
    return a_state(state)


def spelled(value: object) -> str:
    """Like `repr`, but the same in every process: sets are sorted, and there is no address.

    Older certificates number their starts in the order of these texts, so they must never change.
    Exported programs carry this function and the next.
    """
    kind = type(value)
    if isinstance(value, (set, frozenset)):
        return f"{{{', '.join(sorted(map(spelled, value)))}}}"
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        parts = dict(zip(value._fields, value))
    elif isinstance(value, tuple):
        return f"({', '.join(map(spelled, value))}{',' if len(value) == 1 else ''})"
    elif kind.__repr__ is object.__repr__:
        names = [*getattr(value, "__dict__", ()), *getattr(kind, "__slots__", ())]
        parts = {name: getattr(value, name, None) for name in names}
    else:
        return str(getattr(value, "__qualname__", None) or repr(value))
    return f"{kind.__name__}({', '.join(f'{n}={spelled(part)}' for n, part in parts.items())})"


def in_order(members: Iterable[Any]) -> list[Any]:
    """Sort a set, whose own order can change from run to run. Shorter texts come first."""
    return sorted(members, key=lambda member: (len(spelled(member)), spelled(member)))


FORMS: dict[str, Form | Listing] = {
    "starts": Listing("starts", _a_start, at_least_one=True, allows_dict=True, sort=in_order),
    "commands": Listing("commands", at_least_one=True, allows_dict=True, sort=in_order),
    "opening": _an_opening,
    "act": an_outcome,
    "small_games": Listing("games", sort=in_order),
    "large_games": Listing("games", _a_large_game, sort=in_order),
}
