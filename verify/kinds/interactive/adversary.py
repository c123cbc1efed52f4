"""What the search adds to a game in play: the worst reply, and where a lost game went wrong."""

from __future__ import annotations

import threading
from functools import partial
from typing import Any

from ....errors import Undecided, counted, quoted
from ....models.kinds import LOST, WON
from .dialogue import Dialogue, learn
from .reading import checked_act, spelled
from .study import Study

_ADVISING = threading.Lock()  # a class's submissions are graded side by side


class FromStart(Dialogue):
    """A game from the start of this number, counted from 1, in which the rules are checked too."""

    def __init__(self, study: Study, number: int) -> None:
        super().__init__(study.rules, study.starts[number - 1], study.listed)
        self.study, self.number = study, number

    @property
    def start_name(self) -> str:
        """The number that `--start` takes, and the state, which is often a number too."""
        return f"start {self.number} (state {spelled(self.study.starts[self.number - 1])[:200]})"

    def act(self, command: str) -> tuple[object, str | None]:
        return checked_act(self.rules, self.states[-1], command)


class Adaptive(FromStart):
    """The start is never fixed: `number` is one that fits the game so far.

    It gives a reply after which no win is forced whenever there is one, so it beats any player who
    once leaves the winning path. Among equals it keeps the most states open.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study, 1)
        self._origins: dict[Any, int] = {}  # each state that fits, and a start that leads to it
        for number, start in enumerate(study.starts, 1):
            self._origins.setdefault(start, number)
        study.forcing(self._origins, study.limit)  # the long wait comes before the first command

    def act(self, command: str) -> tuple[object, str | None]:
        origins = self._origins
        parts, winning = learn(partial(checked_act, self.rules), origins, command)
        if not parts:  # a win with a reply still needs an action to spare
            reply = min(winning, key=lambda each: each is None)
            self.number = origins[winning[reply]]
            return WON, reply
        left = self.study.limit - len(self.replies) - 1
        replies = sorted(parts, key=lambda each: (LOST not in parts[each], -len(parts[each])))
        beating = (each for each in replies if not self.study.forcing(parts[each], left))
        reply = next(beating, replies[0])
        self._origins = {after: origins[before] for after, before in parts[reply].items()}
        after = LOST if LOST in self._origins else next(iter(self._origins))
        self.number = self._origins[after]
        return after, reply


def advice(study: Study, game: Dialogue) -> list[str]:
    """The turning point of a lost game, unless the puzzle is too large to search in passing."""
    try:
        with _ADVISING:
            return [turning_point(study.in_passing, game)]
    except Undecided:
        return []


def turning_point(study: Study, game: Dialogue) -> str:
    """Of a lost game: the first action after which a win was no longer forced."""
    states = dict.fromkeys(study.starts)
    better = study.forcing(states, study.limit)
    if better is None:
        return "No strategy over the listed commands always wins within the limit."
    replies: list[str | None] = [*game.replies, None]
    heard = zip(game.commands[: len(game.states) - 1], replies, strict=False)
    for action, (command, reply) in enumerate(heard, 1):
        states = learn(study.rules.act, states, command).onward.get(reply, {})
        if not states:
            return f"The game was won with command {action}, and the program should stop there."
        onward = study.forcing(states, study.limit - action)
        if onward is None:
            noun = "command" if reply is None else "action"
            return (
                f"A win was no longer forced after {noun} {action}, {quoted(command)}. "
                f"In its place, {quoted(better)} would have kept it."
            )
        better = onward
    taken = counted(len(game.replies), "action")
    return f"After {taken} a win was still forced, by {quoted(better)}."
