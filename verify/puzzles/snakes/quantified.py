"""One game as a quantified formula: the players' choices alternate between exists and for all.

It is built from a tidy board's links, without the model's moves or the solver's sweep. A token is
a condition for each cell that it may be on; a choice is a row of Booleans, the first true one
winning, so that every assignment is a legal choice.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import z3

from ...smt.connectives import Term, all_of, any_of, negation
from .matches import Match, balanced_matches

SMT_GAMES = 100
SMT_SIZE = {False: (8, 2), True: (36, 4)}  # cells and rounds, by whether the run is deep

Token = dict[int, Term]


def forces_win(player: int, match: Match, swap_quantifiers: bool = False) -> Term:
    """A closed formula that says: this player (0 is First) wins whatever the other does."""
    board, scenario, slides = match
    goal, names = board.cells, count()
    tops: dict[int, set[int]] = defaultdict(set)
    tails: dict[int, set[int]] = defaultdict(set)
    for foot, top in board.ladders:
        tops[foot].add(top)
    for head, tail in board.snakes:
        tails[head].add(tail)

    def choose(token: Token, options: dict[int, Sequence[int]], choices: list[Term]) -> Token:
        """Move the token from each cell to one of that cell's options, or leave it if none."""
        widest = max((len(options.get(cell, ())) for cell in token), default=0)
        row = [z3.Bool(f"choice{next(names)}") for _ in range(widest - 1)]
        choices += row
        ways: dict[int, list[Term]] = defaultdict(list)
        for cell, here in token.items():
            *early, last = options.get(cell) or [cell]
            for target, picked in zip(early, row, strict=False):
                ways[target].append(all_of([here, picked]))
                here = all_of([here, negation(picked)])
            ways[last].append(here)
        return {cell: any_of(each) for cell, each in ways.items()}

    tokens: list[Token] = [{1: True}, {1: True}]
    turns = []
    for rolls in zip(*scenario, strict=True):
        for mover, roll in enumerate(rolls):
            token, overshoots = tokens[mover], []
            choices: list[Term] = []
            for _ in range(roll):
                overshoots.append(token.pop(goal, False))
                token = choose(token, {c: sorted({c + 1, *tops[c]}) for c in token}, choices)
                while sliding := {cell: sorted(tails[cell]) for cell in token if tails[cell]}:
                    token = choose(token, dict(sliding), choices)
                    if slides == "single":
                        break
            finished, overshot = token.pop(goal, False), any_of(overshoots)
            turns.append((mover, choices, finished, overshot))
            tokens[mover] = token

    wins: Term = False
    for mover, choices, finished, overshot in reversed(turns):
        good, bad = (finished, overshot) if mover == player else (overshot, finished)
        wins = any_of([good, all_of([negation(bad), wins])])
        if choices and not isinstance(wins, bool):
            chooses_well = (mover != player) if swap_quantifiers else (mover == player)
            wins = z3.Exists(choices, wins) if chooses_well else z3.ForAll(choices, wins)
    return wins


def smt_matches(seed: int, deep: bool = False) -> list[Match]:
    """Only games in which a choice matters: the others fold to a constant before Z3 sees them."""

    def has_quantifier(match: Match) -> bool:
        return any(not isinstance(forces_win(player, match), bool) for player in (0, 1))

    return balanced_matches(seed, SMT_GAMES, *SMT_SIZE[deep], has_quantifier)
