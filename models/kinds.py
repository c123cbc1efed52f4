"""The four kinds of puzzle. A state is any hashable value, and every method is pure."""

from __future__ import annotations

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field, fields, is_dataclass
from enum import Enum
from io import StringIO
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

S = TypeVar("S")


class BadLine(ValueError):
    """What the default `Machine.read` refuses: the line's number, its text, and what was due."""


class Machine(ABC, Generic[S]):
    """Operations change a finite state."""

    max_operations: int = 10_000  # in one of the judge's inputs

    @abstractmethod
    def start(self) -> S:
        """The first state."""

    @abstractmethod
    def operations(self) -> Sequence[str]:
        """Their names."""

    @abstractmethod
    def step(self, state: S, operation: str) -> S:
        """The next state."""

    @abstractmethod
    def output(self, state: S) -> object:
        """What is seen there."""

    def answer(self, outputs: Sequence[object]) -> str:
        """What a program prints, given the output after each operation."""
        return "".join(f"{output}\n" for output in outputs)

    def write(self, operations: Sequence[str]) -> str:
        """A program's input: a count, and then one operation a line."""
        return "".join(f"{line}\n" for line in (len(operations), *operations))

    def read(self, text: str) -> Sequence[str]:
        """The operations in an input. Spacing is free, and one-word names may share a line."""
        names = {name: name for name in self.operations()}  # so that each is stored only once
        lines = ((n, line.split()) for n, line in enumerate(StringIO(text, None), 1))
        rows = ((number, words) for number, words in lines if words)
        number, words = next(rows, (1, []))
        count = " ".join(words)
        if not (count.isascii() and count.isdigit() and len(count) < 19):
            raise BadLine(number, count, "the number of operations")
        found: list[str] = []
        wanted = int(count)
        for number, words in rows:
            whole = " ".join(words)
            for name in (whole,) if whole in names else words:
                if len(found) == wanted:
                    raise BadLine(number, whole, f"the end, as the count is {wanted:,}")
                if name not in names:
                    listed = ", ".join(list(names)[:12]) + (", ..." if len(names) > 12 else "")
                    raise BadLine(number, whole, f"an operation: {listed}")
                found.append(names[name])
        if len(found) < wanted:
            raise BadLine(number, "", f"operation {len(found) + 1:,} of {wanted:,}")
        return found


class End(Enum):
    WON = "won"
    LOST = "lost"


WON, LOST = End.WON, End.LOST


# Puzzle files are older than these names, and may use one of them for something else.
LATER_MEMBERS = frozenset(
    {
        *("max_games", "small_games", "large_games", "ignore_case", "move_gain"),
        *("split_cases", "join_cases", "write_answer", "read_answer", "validate_input"),
    }
)


class _WithLaterMembers(ABC):  # noqa: B024
    """A kind that has some of the `LATER_MEMBERS`."""

    def __init_subclass__(cls, **options: Any) -> None:
        """Keep a dataclass from taking one of `LATER_MEMBERS` as its own field's default."""
        super().__init_subclass__(**options)
        annotated = vars(cls).get("__annotations__", ())
        if sys.version_info >= (3, 14):  # where they are lazy; format 3 allows undefined names
            annotated = inspect.get_annotations(cls, format=3)
        for name in LATER_MEMBERS.intersection(annotated):
            if name not in vars(cls):
                setattr(cls, name, field())


class Interactive(_WithLaterMembers, Generic[S]):
    """One player, who sees only the replies to their commands."""

    limit: int  # the number of actions allowed
    max_games: int | None = None  # if set, a run plays up to so many, and is first told how many

    @abstractmethod
    def starts(self) -> Iterable[S]:
        """Every state that the game may begin in. The secret is part of the state."""

    @abstractmethod
    def commands(self) -> Iterable[str]:
        """The lines that the search tries."""

    @abstractmethod
    def act(self, state: S, command: str) -> tuple[S | End, str | None]:
        """The next state and the reply. No reply ends the game, and costs no action."""

    def opening(self) -> str | None:
        """A first line for the player, the same for every start."""
        return None

    def accepts(self, command: str) -> bool:
        """Whether `act` may be given a line that `commands` does not list. If not, it loses."""
        return False

    def tidy(self, line: str) -> str:
        """The command in a line that the player wrote."""
        return " ".join(line.split())

    def small_games(self) -> Iterable[Interactive[S]]:
        """The sizes to search, smallest first. Their openings must differ."""
        return [self]

    def large_games(self, random: Random) -> Iterable[tuple[Interactive[S], S]]:
        """Sizes that are played but never searched, each with one start."""
        return ()


PLAYERS = ("First", "Second")
DRAW = "Draw"


class CaseRules(_WithLaterMembers, Generic[S]):
    """What `Game` and `Solitaire` share: a program reads cases, and prints an answer for each."""

    ignore_case: bool = False  # whether answers are compared without regard to letter case

    @abstractmethod
    def inputs(self) -> Iterable[str]:
        """Small input texts, simplest first."""

    @abstractmethod
    def start(self, text: str) -> S:
        """The state for one case."""

    def solve(self, text: str) -> str:
        """The fast answer to one case, if the puzzle has one. It may not call the rules."""
        raise NotImplementedError

    def large_inputs(self, random: Random) -> Iterable[str]:
        """Inputs beyond the reach of a search, which `solve` answers."""
        return ()

    def split_cases(self, text: str) -> Iterable[str]:
        """The cases in one input."""
        return [text]

    def join_cases(self, cases: Sequence[str]) -> str:
        """One input that holds these cases, if the puzzle has such inputs."""
        raise NotImplementedError

    def write_answer(self, case: str, result: Any) -> str:
        """What a program prints for a case, if that is not the kind's default."""
        raise NotImplementedError

    def read_answer(self, case: str, words: Iterator[str]) -> Any:
        """What a program claims for a case, if several answers are right."""
        raise NotImplementedError

    def validate_input(self, text: str) -> None:
        """Raise ValueError for an illegal input, if the puzzle can tell."""
        raise NotImplementedError

    def state_text(self, state: S) -> str:
        """How an explanation shows a state. It may have several lines."""
        return repr(state)


class GameResult(NamedTuple):
    """What best play makes of one case, for `write_answer`."""

    verdict: str
    length: int | None  # the moves of a best line; None for a draw
    score: int | None  # None without `move_gain`
    move: Any  # a best next state; None if the game is over


class Game(CaseRules[S]):
    """Two players who see everything. Play that never ends is a draw."""

    @abstractmethod
    def player(self, state: S) -> int:
        """Who moves: 0 for First, 1 for Second."""

    @abstractmethod
    def moves(self, state: S) -> Iterable[S]:
        """The next states: none when the game is over."""

    def outcome(self, state: S) -> str:
        """First, Second or Draw, when there is no move. By default the player to move has lost."""
        return PLAYERS[1 - self.player(state)]

    def move_gain(self, state: S, after: S) -> int:
        """What First gains by this move, if the game is for a score. The verdict is its sign."""
        raise NotImplementedError

    def answer(self, verdict: str) -> str:
        """What a program prints for a verdict."""
        return verdict


class SolitaireResult(NamedTuple):
    """A cheapest way to solve one case, for `write_answer`. Both are None if there is none."""

    cost: int | None
    path: list[str] | None  # the labels of the moves


class Solitaire(CaseRules[S]):
    """One player who sees everything, and wants to reach a goal at the least cost."""

    @abstractmethod
    def moves(self, state: S) -> Iterable[tuple[str, S]]:
        """Pairs of a label and a next state. It is not asked on a goal."""

    @abstractmethod
    def is_goal(self, state: S) -> bool:
        """Whether the puzzle is solved there."""

    def move_cost(self, state: S, label: str) -> int:
        """A whole number, 0 or more."""
        return 1

    def make_move(self, state: S, label: str) -> S | None:
        """The next state, or None if the move is illegal. It is used to replay a path."""
        return dict(self.moves(state)).get(label)

    def allowed_cost(self, case: str, least: int) -> int:
        """The most that a program's path may cost."""
        return least


def overrides(rules: object, name: str) -> bool:
    """Whether the rules replace their kind's default method, in a class or on the instance."""
    kinds = Machine, Interactive, Game, Solitaire
    kind = next(base for base in type(rules).__mro__ if base in kinds)
    member = getattr(rules, name)
    return getattr(member, "__func__", member) is not getattr(kind, name)


def offers(rules: object, name: str) -> bool:
    """Whether the rules have one of the `LATER_MEMBERS` in the sense that their kind gives it.

    A field of that name does not count, and nor does a method with more, fewer or optional
    parameters.
    """
    kind = next(base for base in type(rules).__mro__ if base in (Interactive, Game, Solitaire))
    field_names = [declared.name for declared in fields(rules)] if is_dataclass(rules) else []
    if name in field_names or name in getattr(rules, "__dict__", ()):
        return False
    default = getattr(kind, name)
    if not callable(default):
        return not callable(getattr(rules, name)) and bool(getattr(rules, name))
    member = getattr(type(rules), name)  # from the class, so that no property is run
    if not callable(member) or member is default:
        return False
    try:
        signature = inspect.signature(getattr(rules, name))
        signature.bind(*list(inspect.signature(default).parameters)[1:])
    except (TypeError, ValueError):
        return False
    return all(given.default is given.empty for given in signature.parameters.values())
