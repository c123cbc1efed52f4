"""The robot's certificates: a strategy that wins, and why no shorter game can be won."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

from ...models import robot
from .values import exactly, fields, integers, items, require

SQUARES = list(robot.SQUARES.values())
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
    (games,) = fields(evidence, "evidence", "losing")
    for actions, listed in enumerate(items(games, "losing", robot.CONTEST.actions - 1), 1):
        rules, where = robot.Rules(actions=actions), f"the game of {actions}"
        losing = dict.fromkeys(_knowledge(each, actions) for each in items(listed, where))
        require((robot.start(), frozenset(SQUARES)) in losing, f"in {where}, the start is missing")
        for (number, (state, candidates)), command in product(enumerate(losing), COMMANDS):
            fits: defaultdict[tuple[robot.State, str], set[robot.Square]] = defaultdict(set)
            for special in candidates:
                fits[robot.act(state, command, special, rules)].add(special)
            lost = any(after.actions == actions and not after.won for after, _ in fits)
            stays = any((after, frozenset(left)) in losing for (after, _), left in fits.items())
            require(lost or stays, f"in {where}, `{command}` escapes from state {number}")
    return "No strategy wins in all nine placements if the robot's game has nine actions or fewer."


def _knowledge(value: Any, actions: int) -> tuple[robot.State, frozenset[robot.Square]]:
    numbers = integers(value, "a state", 0, len(SQUARES) - 1)
    require(numbers[1:] and numbers[0] < actions, "a state needs a position and an action to go")
    position, *candidates = (SQUARES[number] for number in numbers[1:])
    return robot.State(position, numbers[0]), frozenset(candidates)


KINDS = {"wins": wins, "minimal": minimal}
