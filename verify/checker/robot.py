"""The robot's certificates: a strategy that wins, and why no shorter game can be won."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...models import robot
from .values import exactly, fields, integer, items, one_of, require

FIELD = {"size": robot.CONTEST.size, "placements": list(robot.SQUARES)}
WINS = {**FIELD, "actions": robot.CONTEST.actions}
MINIMAL = {**FIELD, "lost_with_actions": list(range(1, robot.CONTEST.actions))}

# Any other echo does what these do, and tells as little; anything else is a foul.
COMMANDS = (*robot.MOVES, "echo", "echo win")


def wins(statement: Any, evidence: Any) -> str:
    exactly(statement, "statement", WINS)
    (tree,) = fields(evidence, "evidence", "tree")

    def strategy(replies: Sequence[str]) -> str:
        command, branches = fields(tree, "a node", "command", "replies")
        for action, reply in enumerate(replies, 1):
            there = isinstance(branches, dict) and reply in branches
            require(there, f"with {name} special, the tree has no branch for reply {action}")
            command, branches = fields(branches[reply], "a node", "command", "replies")
        require(isinstance(command, str), "a command must be a string")
        return str(command)

    for name, special in robot.SQUARES.items():
        require(robot.play(strategy, special).won, f"with {name} special, the tree loses")
    return (
        "This decision tree moves onto the special square on action ten in all nine placements. "
        "That is a fact about the tree, not about any program."
    )


def minimal(statement: Any, evidence: Any) -> str:
    """From each listed state, every command has a reply that stays in the list or loses."""
    exactly(statement, "statement", MINIMAL)
    lengths = range(1, robot.CONTEST.actions)
    (games,) = fields(evidence, "evidence", "losing")
    for actions, listed in zip(lengths, items(games, "losing", len(lengths)), strict=True):
        rules, where = robot.Rules(actions=actions), f"the game of {actions}"
        losing = {_knowledge(each, actions): None for each in items(listed, where)}
        start = robot.start(rules), frozenset(robot.placements(rules))
        require(start in losing, f"in {where}, the start is not listed as losing")
        for number, (state, candidates) in enumerate(losing):
            for command in COMMANDS:
                outcomes: dict[tuple[robot.State, str], set[robot.Square]] = {}
                for special in candidates:
                    outcomes.setdefault(robot.act(state, command, special, rules), set()).add(
                        special
                    )
                still_losing = any(
                    not after.won
                    if after.actions == actions
                    else (after, frozenset(left)) in losing
                    for (after, _), left in outcomes.items()
                )
                require(still_losing, f"in {where}, `{command}` escapes from state {number}")
    return (
        f"No strategy wins in all {len(robot.SQUARES)} placements "
        f"if the robot's game has {lengths[-1]} actions or fewer."
    )


def _knowledge(value: Any, actions: int) -> tuple[robot.State, frozenset[robot.Square]]:
    taken, position, candidates = items(value, "a state", 3)
    names = [position, *items(candidates, "the candidates")]
    here, *squares = (robot.SQUARES[one_of(name, "a square", robot.SQUARES)] for name in names)
    return robot.State(here, integer(taken, "the actions taken", 0, actions - 1)), frozenset(
        squares
    )


KINDS = {"wins": wins, "minimal": minimal}
