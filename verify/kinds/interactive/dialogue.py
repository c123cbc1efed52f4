"""The rules' side of one game, for the claims, the judge, the referee and exported interactors."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from ....errors import counted, quoted
from ....models.kinds import LOST, WON, Interactive

Strategy = Callable[[Sequence[str]], str]  # from the replies so far to the next command
Act = Callable[[Any, str], "tuple[Any, str | None]"]

MAX_LINE = 2**20  # bytes, without the line end


def is_sendable(text: object) -> bool:
    """Say whether this can be an opening or a reply: lines of text, with no last line end."""
    if type(text) is str and text.isascii() and len(text) <= MAX_LINE:  # there may be millions
        return "\r" not in text and not text.endswith("\n")
    if not isinstance(text, str) or as_sent(f"{text}") != as_sent(text):  # as for a `str` Enum
        return False
    if type(text).__eq__ is not str.__eq__ and type(text).__module__ != "numpy":
        return False  # a player could not tell it from another that prints alike
    text = str.__str__(text)
    try:
        longest = max(map(len, text.encode().split(b"\n")))
    except UnicodeEncodeError:
        return False
    return longest <= MAX_LINE and "\r" not in text and not text.endswith("\n")


def as_sent(text: Any) -> Any:
    """Return the bare text, if this is one. Nothing else of a subclass's instance can be sent."""
    return str.__str__(text) if isinstance(text, str) else text


def as_heard(line: str) -> str:
    """Return a player's line without its line end, and without a byte order mark."""
    return line.removeprefix("\ufeff").rstrip("\r\n")


class Split(NamedTuple):
    """What one command makes of some states, by its reply."""

    onward: dict[str | None, dict[Any, Any]]  # each next state but WON, and a state that led to it
    winning: dict[str | None, Any]  # a state in which the command wins


def split_by_reply(act: Act, states: Iterable[Any], command: str) -> Split:
    """Work out what a player who may be in any of these states knows after each reply."""
    split = Split({}, {})
    for state in states:
        after, reply = act(state, command)
        if after is WON:
            split.winning.setdefault(reply, state)
        else:
            split.onward.setdefault(reply, {}).setdefault(LOST if reply is None else after, state)
    return split


class Slip(NamedTuple):
    """A method of the rules failed on a player's line that they do not list."""

    method: str
    line: str
    error: BaseException


class Dialogue:
    """One game, which hears the player's lines and keeps the record.

    A *foul* is a command that the rules refuse or fail on, or that comes too late. It loses.
    A subclass may reword `usage`, `why_lost` and `why_unfinished`.
    """

    def __init__(
        self, rules: Interactive[Any], start: object, listed: Container[str] | None = None
    ) -> None:
        self.rules = rules
        # The judge and the claims put checked ones in place of these two.
        self.methods = rules
        self.rules_act: Act = rules.act
        self.states: list[Any] = [start]
        self.commands: list[str] = []
        self.replies: list[str] = []  # one short of the commands after a foul or a last answer
        self.loss: str | None = None  # why the game is lost, once it is
        self.listed = set(rules.commands()) if listed is None else listed
        self.slip: Slip | None = None
        self.has_strayed = False  # whether a command that is not listed has changed the state

    @property
    def over(self) -> bool:
        return self.loss is not None or self.states[-1] is WON

    @property
    def fouled(self) -> bool:
        """Whether the last command was refused, and so led to no state."""
        return len(self.commands) >= len(self.states)

    def hear(self, line: str) -> str | None:
        """Take a player's line, and return its reply if it gets one."""
        self.slip = None
        line = as_heard(line)
        command = self._ask("tidy", line, lambda: self._tidied(line), line)
        if self.over and not command:
            return None
        self.commands.append(command)
        is_spent = len(self.replies) == self.rules.limit
        if self.over:
            is_late = is_spent and not self._took_final_answer()
            self._foul(self._why_too_late() if is_late else "the game is over")
            return None
        state, reply = LOST, None
        if is_admitted := not self.slip and self._admits(command):
            state, reply = self.act(command)
        if self.slip or not is_admitted:
            self._foul(self.usage())
            return None
        if reply is not None and is_spent:
            self._foul(self._why_too_late())
            return None
        self.enter(state)
        if reply is not None:
            self.replies.append(reply)
        if state is LOST or (reply is None and state is not WON):
            self.loss = self.why_lost()
        return reply

    def hear_end(self) -> None:
        """Take the end of the player's output, which loses a game that is not over."""
        if not self.over:
            self.loss = self.why_unfinished()

    def act(self, command: str) -> tuple[Any, str | None]:
        return self.act_in(self.states[-1], command)

    def act_in(self, state: object, command: str) -> tuple[Any, str | None]:
        """Ask the rules for the next state and the reply. A slip loses."""

        def outcome() -> tuple[Any, str | None]:
            after, reply = self.rules_act(state, command)
            if reply is not None and not is_sendable(reply):
                raise ValueError(f"the reply {reply!r:.40} is not text that can be sent")
            return after, as_sent(reply)

        result: tuple[Any, str | None] = self._ask("act", command, outcome, (LOST, None))
        return result

    def split(self, act: Act, states: Collection[Any], command: str) -> Split:
        """Split many states with a bare `act`. Only if that fails is each one asked with care."""
        with suppress(Exception, SystemExit):
            split = split_by_reply(act, states, command)
            if all(map(is_sendable, {*split.onward, *split.winning} - {None})):
                return split
        return split_by_reply(self.act_in, states, command)

    def enter(self, state: object) -> None:
        """Record the state to which the last command led."""
        if self.commands[-1] not in self.listed and state != self.states[-1]:
            self.has_strayed = True
        self.states.append(state)

    def _tidied(self, line: str) -> str:
        command: object = as_sent(self.methods.tidy(line))
        if not isinstance(command, str):
            raise TypeError(f"the result {command!r:.40} is not a text")
        return command

    def _admits(self, command: str) -> bool:
        return command in self.listed or self._ask(
            "accepts", command, lambda: bool(self.methods.accepts(command)), False
        )

    def _ask(self, method: str, line: str, call: Callable[[], Any], otherwise: object) -> Any:
        """Call the rules. If they fail on a listed command, that is the setter's mistake."""
        try:
            return call()
        except (Exception, SystemExit) as error:
            if line in self.listed and not self.has_strayed:
                raise
            self.slip = Slip(method, line, error)
            return otherwise

    def fitting(self, actions: int | None = None) -> list[Any]:
        """Return the states in which the game goes on, from any start that gives these replies.

        With `actions`, only the first so many count.
        """
        states = list(self.rules.starts())
        for command, reply in zip(self.commands[:actions], self.replies):
            onward = self.split(self.rules.act, states, command).onward.get(reply, ())
            states = [state for state in onward if state is not LOST]
        return states

    def stand_in(self) -> Dialogue | None:
        """After a win that the player cannot see, return the game as they may think it stands.

        It has yet to hear the last command. There is none if the player can tell that it is over.
        """
        command, is_silent = self.commands[-1], self._took_final_answer()
        if is_silent and len(self.replies) == self.rules.limit:
            return None

        def goes_on(state: object) -> bool:
            after, reply = self.act_in(state, command)
            if is_silent:
                return after is not LOST and reply is not None
            return after is not LOST and after is not WON and reply == self.replies[-1]

        states = list(filter(goes_on, self.fitting(len(self.commands) - 1)))
        self.slip = None  # any was in a game that nobody plays
        if not states:
            return None
        game = AdaptiveDialogue(self.rules, enumerate(states), self.listed)
        game.commands = self.commands[:-1]
        game.replies = self.replies[: len(game.commands)]
        game.states, game.has_strayed = self.states[:-1], self.has_strayed
        return game

    def transcript(self) -> str:
        replies = [reply.replace("\n", "\n    ") for reply in self.replies]
        if self._took_final_answer():
            replies.append("(the end)")
        if self.fouled:
            replies.append("(a foul)")
        return "".join(f"{command} -> {reply}\n" for command, reply in zip(self.commands, replies))

    def usage(self) -> str:
        return "that is not one of the puzzle's commands"

    def why_lost(self) -> str:
        return f"command {len(self.commands)}, {quoted(self.commands[-1])}, loses"

    def why_unfinished(self) -> str:
        return f"the commands end after {counted(len(self.replies), 'action')}, with no win"

    def _why_too_late(self) -> str:
        return f"the game has only {counted(self.rules.limit, 'action')}"

    def _took_final_answer(self) -> bool:
        return len(self.states) > len(self.replies) + 1

    def _foul(self, why: str) -> None:
        what = f"command {len(self.commands)} is {quoted(self.commands[-1])}"
        self.loss = self.loss or f"{what}, but {why}"


class LargeDialogue(Dialogue):
    """A game whose `starts` and `commands` are never called. So every win counts as seen."""

    def __init__(self, rules: Interactive[Any], start: object) -> None:
        super().__init__(rules, start, listed=())

    def enter(self, state: object) -> None:
        """Only the latest is kept, as many large states would fill the memory."""
        self.states[-1:] = None, state

    def stand_in(self) -> Dialogue | None:
        return None


class AdaptiveDialogue(Dialogue):
    """A game that keeps every start that fits, and gives the reply that leaves the most states.

    `starts` has pairs of a name and a state, and `start` names one that fits the game so far.
    The seed breaks ties.
    """

    def __init__(
        self,
        rules: Interactive[Any],
        starts: Iterable[tuple[Any, Any]],
        listed: Container[str],
        seed: int = 0,
    ) -> None:
        self.origins: dict[Any, Any] = {}  # each state that fits, and a start that led to it
        for name, state in starts:
            self.origins.setdefault(state, name)
        first, self.start = next(iter(self.origins.items()))
        self.random = Random(seed)
        super().__init__(rules, first, listed)

    def act(self, command: str) -> tuple[Any, str | None]:
        origins = self.origins
        parts, winning = self.split(self.rules_act, origins, command)
        if not parts:
            # A win with a reply still needs an action to spare, so it is the worse for the player.
            reply = min(winning, key=lambda reply: (reply is None, reply))
            self.start = origins[winning[reply]]
            return WON, reply
        reply = self.worst_reply(parts)
        self.origins = {after: origins[before] for after, before in parts[reply].items()}
        after = LOST if LOST in self.origins else next(iter(self.origins))
        self.start = self.origins[after]
        return after, reply

    def worst_reply(self, parts: dict[str | None, dict[Any, Any]]) -> str | None:
        """Choose a reply, given the states that each leaves. Their order makes no difference."""
        ranks = {
            reply: (LOST in parts[reply], len(parts[reply]), self.random.random())
            for reply in sorted(parts, key=ascii)
        }
        return max(ranks, key=ranks.__getitem__)

    def stand_in(self) -> Dialogue | None:
        """It is won only when the game goes on from no start that fits."""
        return None


def play(dialogue: Dialogue, strategy: Strategy) -> Dialogue:
    """Play the game to its end, for a player who sees nothing but the replies so far."""
    while not dialogue.over:
        dialogue.hear(strategy(tuple(dialogue.replies)))
    return dialogue
