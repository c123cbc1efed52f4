"""The robot's strategy: tour the rim, then wait beside the special square.

Eight moves visit the eight outer squares. On `found` the robot steps back, waits, and steps on
again with action ten. If the tour finds nothing, the special square is the centre, two moves
from its end. `robot.wins` proves that this wins, and `robot.minimal` that nothing shorter does.
"""

from __future__ import annotations

from collections.abc import Sequence

TOUR = ("north", "east", "south", "south", "west", "west", "north", "north")
BACK = {"north": "south", "east": "west", "south": "north", "west": "east"}
ACTIONS = 10

# One whole game: each command with the reply that it gets.
Script = list[tuple[str, str]]


class ImpossibleReply(ValueError):
    """No placement gives this reply after the earlier ones."""

    def __init__(self, reply: str, command: str, possible: Sequence[str]) -> None:
        super().__init__(f"no placement answers `{command}` with {reply!r} here")
        self.command, self.possible = command, possible


def _moves(directions: Sequence[str], last_reply: str) -> Script:
    replies = ["moved" for _ in directions[1:]] + [last_reply]
    return [(f"move {direction}", reply) for direction, reply in zip(directions, replies)]


def _found_after(moves: int) -> Script:
    onto = TOUR[moves - 1]
    beside = _moves(TOUR[:moves], "found") + _moves([BACK[onto]], "moved")
    return beside + [("echo wait", "wait")] * (ACTIONS - len(beside) - 1) + _moves([onto], "win")


SCRIPTS = [
    *(_found_after(moves) for moves, _ in enumerate(TOUR, 1)),
    _moves((*TOUR, "east", "south"), "win"),
]


def follow(replies: Sequence[str]) -> Script:
    """A game that begins with these replies. Raises ImpossibleReply if there is none."""
    if len(replies) > ACTIONS:
        raise ValueError(f"found {len(replies)} replies, expected at most {ACTIONS}")
    scripts = SCRIPTS
    for action, reply in enumerate(replies):
        commands, possible = zip(*(script[action] for script in scripts))
        scripts = [script for script in scripts if script[action][1] == reply]
        if not scripts:
            raise ImpossibleReply(reply, min(commands), sorted(set(possible)))
    return min(scripts)


def next_command(replies: Sequence[str]) -> str:
    """The command that follows these replies. Raises ValueError if no game goes on from them."""
    script = follow(replies)
    if len(replies) == ACTIONS:
        raise ValueError(f"the game is over after {ACTIONS} replies")
    return script[len(replies)][0]
