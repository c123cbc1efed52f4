"""The robot's format 1 certificates: a strategy's tree, and why nine actions are too few."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from subprocess import DEVNULL, PIPE
from typing import Any

from ....models import robot as model
from ....models.kinds import LOST
from ....models.robot import ROBOT
from ....solvers import robot as solver
from ....solvers.formats.writers import lines
from ...certificates import Certificate, certificate
from ...checker import robot as checker
from ...claims import observe
from ...claims.solving import start_solve
from ...kinds.interactive.dialogue import Strategy, split_by_reply
from ...kinds.interactive.finder import StrategyFinder
from ...kinds.interactive.strategy import Step, decision_tree
from ...progress import Budget
from .suite import played


def tree_of(strategy: Strategy) -> list[Step]:
    """Return the tree of a strategy that may lose. It has no branch where the strategy fails."""

    def command_after(replies: Sequence[str], states: Collection[Any]) -> str | None:
        if LOST in states:
            return None
        command = str(observe(strategy, replies))
        return command if command in model.MOVES or ROBOT.accepts(command) else None

    return decision_tree(ROBOT, ROBOT.starts(), command_after)


def wins(users_tree: Sequence[Step] | None = None) -> Certificate:
    """Certify a user's tree, or else the shipped strategy's, with the hash of its source."""
    steps = tree_of(solver.next_command) if users_tree is None else users_tree
    evidence = {"tree": _nested(steps, 0) if steps else None}
    return certificate("robot", "wins", checker.WINS, evidence, hashed=users_tree is None)


def _nested(steps: Sequence[Step], number: int) -> dict[str, Any]:
    """Write a step as a certificate's node. A move's branches go in the order of `REPORTS`."""
    step = steps[number]
    replies = list(step.onward)
    if step.command in model.MOVES:
        replies.sort(key=model.REPORTS.index)
    branches = {reply: _nested(steps, step.onward[reply]) for reply in replies}
    return {"command": step.command, "replies": branches}


def minimal() -> Certificate:
    games = [_losing_beliefs(model.Robot(limit=limit)) for limit in range(1, ROBOT.limit)]
    return certificate("robot", "minimal", checker.MINIMAL, {"losing": games})


def _losing_beliefs(rules: model.Robot) -> list[list[int]]:
    """List the belief states that an adversary keeps the player in, with its worst replies."""
    finder = StrategyFinder(rules, Budget())
    actions_taken = {frozenset(rules.starts()): 0}
    queue = list(actions_taken)
    for belief in queue:
        taken = actions_taken[belief] + 1
        left = rules.limit - taken
        for command in rules.commands() if left else ():
            parts = map(frozenset, split_by_reply(rules.act, belief, command).onward.values())
            losing = [part for part in parts if not finder.forcing_command(part, left)]
            if actions_taken.keys().isdisjoint(losing):
                smallest = min(losing, key=lambda part: (len(part), min(part)))
                queue.append(smallest)
                actions_taken[smallest] = taken
    return list(map(_numbers, queue))


def _numbers(belief: frozenset[model.State]) -> list[int]:
    """Write the actions taken, the robot's square, and each square that could be special."""
    position, _, actions = min(belief)
    number = checker.SQUARES.index
    return [actions, number(position), *sorted(number(state.special) for state in belief)]


def is_installed_strategy(checked: Certificate) -> bool:
    """Say whether the tree is `next_command`'s, and `solve` really sends its commands."""
    if wins()["evidence"] != checked["evidence"]:
        return False
    games = (played(solver.next_command, special) for special in model.SQUARES)
    return all(_commands_sent(game.replies) == game.commands for game in games)


def _commands_sent(replies: Sequence[str]) -> list[str] | None:
    """Run `solve` on these replies. It reads a descriptor, and so needs a process of its own."""
    with start_solve(["robot"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as player:
        output, _ = player.communicate(lines(replies).encode())
    return None if player.returncode else output.decode().splitlines()
