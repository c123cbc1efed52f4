"""The robot's game: a hidden special square, and commands that each get one reply.

Left out: pipes, flushing and time. A command or a reply is a line without its line end.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

# State. A square is (column, row), counted from the north-west corner.

Square = tuple[int, int]


class Rules(NamedTuple):
    size: int = 3
    actions: int = 10
    literal: bool = False  # the lenient reading: any last reply `win` wins, even an echoed one


class State(NamedTuple):
    position: Square
    actions: int = 0  # taken so far
    won: bool = False


CONTEST = Rules()

SQUARES: dict[str, Square] = {
    "north-west": (0, 0), "north":  (1, 0), "north-east": (2, 0),
    "west":       (0, 1), "centre": (1, 1), "east":       (2, 1),
    "south-west": (0, 2), "south":  (1, 2), "south-east": (2, 2),
}  # fmt: skip
NAMES = {square: name for name, square in SQUARES.items()}


def placements(rules: Rules = CONTEST) -> list[Square]:
    """Any square of the field can be the special one, the middle included."""
    return [(column, row) for row in range(rules.size) for column in range(rules.size)]


# Start.


def start(rules: Rules = CONTEST) -> State:
    return State((rules.size // 2, rules.size // 2))


# Actions.

MOVES = {"move north": (0, -1), "move east": (1, 0), "move south": (0, 1), "move west": (-1, 0)}
REPORTS = ("bump", "moved", "found", "win")
ECHO = re.compile(r"echo(?: ([ -~]{0,256}))?")


class Foul(ValueError):
    """A command that loses at once: a malformed one, or one too many."""


def act(state: State, command: str, special: Square, rules: Rules = CONTEST) -> tuple[State, str]:
    """The state after one command, and the reply."""
    action = state.actions + 1
    last = action == rules.actions
    if action > rules.actions:
        raise Foul(f"the game has only {rules.actions} actions")
    if echo := ECHO.fullmatch(command):
        phrase = echo[1] or ""
        return State(state.position, action, rules.literal and last and phrase == "win"), phrase
    if command not in MOVES:
        raise Foul(
            "a command is `move north`, `move east`, `move south`, `move west`, "
            "or `echo` with up to 256 printable ASCII characters"
        )
    (column, row), (across, down) = state.position, MOVES[command]
    target = (column + across, row + down)
    if target not in placements(rules):
        return State(state.position, action), "bump"
    if target != special:
        return State(target, action), "moved"
    return State(target, action, won=last), "win" if last else "found"


# Outcome.


class Game(NamedTuple):
    commands: tuple[str, ...]
    replies: tuple[str, ...]  # one short of the commands after a foul
    won: bool


def replay(commands: Sequence[str], special: Square, rules: Rules = CONTEST) -> Game:
    """The game that these commands make. A foul loses, and so does stopping early."""
    state, replies = start(rules), list[str]()
    for command in commands:
        try:
            state, reply = act(state, command, special, rules)
        except Foul:
            return Game((*commands[: len(replies)], command), tuple(replies), won=False)
        replies.append(reply)
    return Game(tuple(commands), tuple(replies), state.won)


def play(strategy: Callable[[Sequence[str]], str], special: Square, rules: Rules = CONTEST) -> Game:
    """The game of a player who sees nothing but the replies so far."""
    game = replay((), special, rules)
    while len(game.replies) == len(game.commands) < rules.actions:
        game = replay((*game.commands, strategy(game.replies)), special, rules)
    return game
