"""The robot's certificates."""

from __future__ import annotations

from ...models import robot as model
from ...solvers import robot as solver
from ..checker import robot as checker
from ..strategy import COMMANDS, Tree, at_start, decision_tree, losing_replies
from . import Certificate, certificate


def claims() -> dict[str, Certificate]:
    return {"robot-wins": wins(), "robot-minimal": minimal()}


def wins() -> Certificate:
    def plain(tree: Tree) -> object:
        branches = {reply: plain(branch) for reply, branch in tree.branches.items()}
        return {"command": tree.command, "replies": branches}

    tree = decision_tree(solver.next_command)
    return certificate("robot", "wins", checker.WINS, {"tree": tree and plain(tree)})


def minimal() -> Certificate:
    games = [_losing(model.Rules(actions=actions)) for actions in range(1, model.CONTEST.actions)]
    return certificate("robot", "minimal", checker.MINIMAL, {"losing": games})


def _losing(rules: model.Rules) -> list[object]:
    """The states that an adversary keeps the player in, by always giving one losing reply."""
    states, listed = [at_start(rules)], {at_start(rules)}
    for known in states:
        for command in COMMANDS if known.state.actions + 1 < rules.actions else ():
            options = list(losing_replies(known, command, rules))
            if listed.isdisjoint(options):
                states.append(min(options, key=lambda each: len(each.candidates)))
                listed.add(states[-1])
    number = checker.SQUARES.index
    return [[at.actions, number(at.position), *sorted(map(number, left))] for at, left in states]


def matches_installed(checked: Certificate) -> bool | None:
    return wins()["evidence"] == checked["evidence"] if checked["kind"] == "wins" else None
