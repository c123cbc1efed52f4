"""The robot's rules as bit-vector formulas, and strategies as constraints on a run.

Only equality and unsigned comparison are used, since z3py's `<=` on bit-vectors is signed.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import z3

from ....models import robot
from ...kinds.interactive.dialogue import Strategy
from ...kinds.interactive.strategy import Step
from ...smt.formulas import Term, all_of, any_of, implies

SIZE = 3
COMMANDS = robot.ROBOT.commands()
NORTH, EAST, SOUTH, WEST, ECHO, MALFORMED = range(6)
BUMP, MOVED, FOUND, WIN, ECHOED = range(5)

Square = tuple[Term, Term]


def command_code(command: str) -> int:
    if command in robot.MOVES:
        return COMMANDS.index(command)
    return ECHO if robot.ECHO.fullmatch(command) else MALFORMED


def reply_code(command: str, reply: str) -> int:
    """An echoed `found` is an echo, not a report."""
    return ECHOED if command_code(command) == ECHO else robot.REPORTS.index(reply)


def square(name: str) -> Square:
    return z3.BitVec(f"{name}.column", 2), z3.BitVec(f"{name}.row", 2)


def fixed(at: robot.Square) -> Square:
    return z3.BitVecVal(at[0], 2), z3.BitVecVal(at[1], 2)


def same(a: Square, b: Square) -> Term:
    return all_of([a[0] == b[0], a[1] == b[1]])


def on_field(at: Square) -> Term:
    return all_of(z3.ULT(coordinate, SIZE) for coordinate in at)


def act(position: Square, special: Square, command: Term, last: Term) -> tuple[Square, Term]:
    """Encode the position after a well-formed command, and the reply.

    A coordinate has two bits, so a step off either edge gives 3, which is not on the field.
    """
    column, row = position
    target = (
        z3.If(command == EAST, column + 1, z3.If(command == WEST, column - 1, column)),
        z3.If(command == SOUTH, row + 1, z3.If(command == NORTH, row - 1, row)),
    )
    bump, moved, found, win, echoed = (z3.BitVecVal(code, 3) for code in range(5))
    report = z3.If(same(target, special), z3.If(last, win, found), moved)
    reply = z3.If(command == ECHO, echoed, z3.If(on_field(target), report, bump))
    return (
        z3.If(on_field(target), target[0], column),
        z3.If(on_field(target), target[1], row),
    ), reply


class Trace(NamedTuple):
    """One game: its commands are free, and its replies follow from the rules."""

    commands: list[Term]
    replies: list[Term]
    positions: list[Square]
    rules: list[Term]
    won: Term


def play(name: str, special: Square, actions: int, start: Square | None = None) -> Trace:
    """Encode a game of so many actions, from the centre unless `start` is given."""
    commands = [z3.BitVec(f"{name}.command{t}", 3) for t in range(actions)]
    replies = [z3.BitVec(f"{name}.reply{t}", 3) for t in range(actions)]
    positions = [square(f"{name}.position{t}") for t in range(actions)]
    rules = []
    for t, before in enumerate([start or fixed(robot.SQUARES["centre"]), *positions[:-1]]):
        after, reply = act(before, special, commands[t], t + 1 == actions)
        rules += [same(positions[t], after), replies[t] == reply]
    well_formed = [z3.ULE(command, ECHO) for command in commands]
    return Trace(commands, replies, positions, rules, all_of([*well_formed, replies[-1] == WIN]))


def follow(steps: Sequence[Step], game: Trace) -> tuple[Term, Term]:
    """Return two conditions on a game: it obeys the tree, and the tree covers its replies."""

    def conditions_from(step: Step) -> tuple[Term, Term]:
        obeyed = [game.commands[step.taken] == command_code(step.command)]
        covered = [step.taken + 1 == len(game.commands)]
        for reply, number in step.onward.items():
            is_given = game.replies[step.taken] == reply_code(step.command, reply)
            obeys, covers = conditions_from(steps[number])
            obeyed.append(implies(is_given, obeys))
            covered.append(all_of([is_given, covers]))
        return all_of(obeyed), any_of(covered)

    return conditions_from(steps[0]) if steps else (True, False)


def synthesis(actions: int, specials: Sequence[robot.Square]) -> tuple[list[Trace], list[Term]]:
    """Encode any strategy, as a game for each placement. Equal replies force equal commands."""
    games = [play(f"game{n}", fixed(special), actions) for n, special in enumerate(specials)]
    premises = [rule for game in games for rule in game.rules]
    for a, b in combinations(games, 2):
        alike: Term = True
        for t in range(actions):
            premises.append(implies(alike, a.commands[t] == b.commands[t]))
            alike = all_of([alike, a.replies[t] == b.replies[t]])
    return games, premises


def synthesised(games: Sequence[Trace], solution: Term) -> Strategy:
    """Read the strategy off a solution of `synthesis`, as a function of the replies so far."""
    table: dict[tuple[str, ...], str] = {}
    texts = (*robot.REPORTS, "")
    for game in games:
        replies = [texts[solution.eval(reply, True).as_long()] for reply in game.replies]
        for t, command in enumerate(game.commands):
            table[tuple(replies[:t])] = COMMANDS[solution.eval(command, True).as_long()]
    return lambda replies: table[tuple(replies)]
