"""A robot strategy as a decision tree, and what any strategy can know."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..models import robot

Strategy = Callable[[Sequence[str]], str]

# One of each kind. An echo's reply depends on nothing but its phrase, so one echo stands for all.
COMMANDS = (*robot.MOVES, "echo")


@dataclass(frozen=True, eq=False)
class Tree:
    command: str
    branches: dict[str, Tree]  # by reply; none after the last action


def conceivable_replies(command: str) -> Sequence[str]:
    echo = robot.ECHO.fullmatch(command)
    return [echo[1] or ""] if echo else robot.REPORTS


def decision_tree(strategy: Strategy, actions: int = robot.CONTEST.actions) -> Tree | None:
    """Feed `strategy` every reply at every step. Where it raises, the tree has no branch.

    Equal subtrees are one object, so the tree stays small even if no reply is ever refused.
    """
    shared: dict[object, Tree] = {}

    def grow(replies: tuple[str, ...]) -> Tree | None:
        try:
            command = strategy(replies)
        except Exception:
            return None
        if not isinstance(command, str):
            return None
        further = conceivable_replies(command) if len(replies) + 1 < actions else ()
        branches = {reply: tree for reply in further if (tree := grow((*replies, reply)))}
        key = len(replies), command, *branches.items()
        return shared.setdefault(key, Tree(command, branches))

    return grow(())


class Knowledge(NamedTuple):
    """All that a player knows: where the robot is, and which squares could still be special."""

    state: robot.State
    candidates: frozenset[robot.Square]


def at_start(rules: robot.Rules = robot.CONTEST) -> Knowledge:
    return Knowledge(robot.start(rules), frozenset(robot.placements(rules)))


def learn(
    known: Knowledge, command: str, rules: robot.Rules = robot.CONTEST
) -> dict[str, Knowledge]:
    """What the player knows after each reply that this command can get."""
    outcomes: dict[tuple[robot.State, str], set[robot.Square]] = {}
    for special in sorted(known.candidates):
        outcomes.setdefault(robot.act(known.state, command, special, rules), set()).add(special)
    return {reply: Knowledge(state, frozenset(each)) for (state, reply), each in outcomes.items()}


@cache
def can_win(known: Knowledge, rules: robot.Rules) -> bool:
    """Whether some command wins whatever the reply."""
    if known.state.actions == rules.actions:
        return known.state.won
    return any(not any(losing_replies(known, command, rules)) for command in COMMANDS)


def losing_replies(known: Knowledge, command: str, rules: robot.Rules) -> Iterator[Knowledge]:
    return (after for after in learn(known, command, rules).values() if not can_win(after, rules))
