"""A robot strategy as a decision tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ....models import robot
from ...kinds.interactive.dialogue import Strategy


@dataclass(frozen=True, eq=False)
class Tree:
    """Its fields are those of a certificate's node."""

    command: str
    replies: dict[str, Tree]  # the branch for each; none after the last action


def conceivable_replies(command: str) -> Sequence[str]:
    echo = robot.ECHO.fullmatch(command)
    return [echo[1] or ""] if echo else robot.REPORTS


def decision_tree(strategy: Strategy) -> Tree | None:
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
        further = conceivable_replies(command) if len(replies) + 1 < robot.ROBOT.limit else ()
        branches = {reply: tree for reply in further if (tree := grow((*replies, reply)))}
        key = len(replies), command, *branches.items()
        return shared.setdefault(key, Tree(command, branches))

    return grow(())
