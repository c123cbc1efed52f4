"""Two-player snakes and ladders, one move at a time, and its minimax value.

A state holds both tokens: nothing here assumes that one player's choices leave the other's
alone. Left out: the board's shape, since only the order of the cells matters.
"""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import NamedTuple

from .data import Board, Scenario, Slides, Verdict

# State.

PLAYERS: tuple[Verdict, Verdict] = ("First", "Second")


class State(NamedTuple):
    tokens: tuple[int, int]  # First's cell and Second's
    player: int  # whose turn it is: an index of PLAYERS
    rolls: tuple[int, ...]  # the moves left in this turn, then the roll of each later turn


# Start.


def start(scenario: Scenario) -> State:
    return State((1, 1), 0, tuple(roll for both in zip(*scenario) for roll in both))


class Game:
    """The rules on one board, under one reading of the slides."""

    def __init__(self, board: Board, slides: Slides = "chain") -> None:
        self.goal = board.cells
        self.slides = slides
        # A ladder leads up and a snake down. Repeats count once; equal ends do nothing.
        self.tops = _leading((min(ends), max(ends)) for ends in board.ladders)
        self.tails = _leading((max(ends), min(ends)) for ends in board.snakes)
        self._values: dict[State, Verdict] = {}

    # Moves.

    def arrivals(self, cells: Set[int]) -> set[int]:
        """From any of these cells: step to the next, or climb a ladder whose foot is there."""
        steps = {cell + 1 for cell in cells}
        return steps.union(*(self.tops[foot] for foot in self.tops.keys() & cells))

    def rests(self, arrivals: Set[int]) -> set[int]:
        """Where a token comes to rest. One that arrives on a head must slide, down any snake."""
        sliding = list(self.tails.keys() & arrivals)
        if self.slides == "single":
            return set(arrivals).difference(sliding).union(*(self.tails[head] for head in sliding))
        passed = set(arrivals)
        for head in sliding:
            for tail in self.tails[head]:
                if tail in self.tails and tail not in passed:
                    sliding.append(tail)
                passed.add(tail)
        return passed.difference(sliding)

    def moves(self, cells: Set[int]) -> set[int]:
        """Where one move can take a token from any of these cells. None leads on from the goal."""
        return self.rests(self.arrivals(cells - {self.goal}))

    def successors(self, state: State) -> list[State]:
        """The mover makes one move or, with none left, the turn passes."""
        (first, second), player, (left, *later) = state
        if left == 0:
            return [State(state.tokens, 1 - player, tuple(later))]
        return [
            State((cell, second) if player == 0 else (first, cell), player, (left - 1, *later))
            for cell in self.moves({state.tokens[player]})
        ]

    # Outcome.

    def outcome(self, state: State) -> Verdict | None:
        """How the game has ended, or None while it goes on."""
        if not state.rolls:
            return "None"
        if state.tokens[state.player] != self.goal:
            return None
        return PLAYERS[state.player if state.rolls[0] == 0 else 1 - state.player]

    def value(self, state: State) -> Verdict:
        """Minimax. The stack stands in for recursion, which a long game would overflow."""
        values, stack = self._values, [state]
        while stack:
            here = stack.pop()
            if here in values:
                continue
            if outcome := self.outcome(here):
                values[here] = outcome
                continue
            choices = self.successors(here)
            if unknown := [choice for choice in choices if choice not in values]:
                stack += [here, *unknown]
                continue
            best_first = (PLAYERS[here.player], "None", PLAYERS[1 - here.player])
            values[here] = min((values[choice] for choice in choices), key=best_first.index)
        return values[state]

    def verdict(self, scenario: Scenario) -> Verdict:
        return self.value(start(scenario))


def _leading(links: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    ends: dict[int, set[int]] = {}
    for source, target in links:
        if source != target:
            ends.setdefault(source, set()).add(target)
    return ends
