"""Game and sweep as circuits over a board, a slide reading and rolls that are all unknown.

Unlike the theorem, this needs no induction, and its sweep is R(t), hit(t) and running totals,
just as the solver describes them.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations, pairwise

import z3

from ....models.data import Board, Scenario, Slides
from ...smt.connectives import Term, all_of, any_of, implies, negation
from .matches import Match

ROLLS = range(1, 7)
Value = tuple[Term, Term]  # for the mover: at least a draw, and a win


class Unknowns:
    def __init__(self, cells: int, rounds: int) -> None:
        self.goal, self.cells = cells, range(1, cells + 1)
        pairs = list(combinations(self.cells, 2))
        self.ladders = {(a, b): z3.Bool(f"ladder.{a}.{b}") for a, b in pairs}
        self.snakes = {(b, a): z3.Bool(f"snake.{b}.{a}") for a, b in pairs if b != cells}
        self.chain = z3.Bool("chain")
        # Five truths a roll, "at least 2" to "at least 6", so that exactly one value is left.
        at_least = [[z3.Bool(f"roll.{turn}.{d}") for d in ROLLS[1:]] for turn in range(2 * rounds)]
        self.premises = [implies(b, a) for each in at_least for a, b in pairwise(each)]
        self.rolls = [
            {
                d: all_of([a, negation(b)])
                for d, (a, b) in enumerate(pairwise([True, *each, False]), 1)
            }
            for each in at_least
        ]
        self.move = self._move_relation()

    def _move_relation(self) -> dict[tuple[int, int], Term]:
        rests: dict[tuple[int, int], Term] = {}  # (arrival, rest), from the lowest arrival up
        for arrival in self.cells:
            down = {tail: snake for (head, tail), snake in self.snakes.items() if head == arrival}
            for rest in self.cells:
                chained = any_of(all_of([down[tail], rests[tail, rest]]) for tail in down)
                rests[arrival, rest] = any_of(
                    [
                        all_of([rest == arrival, negation(any_of(down.values()))]),
                        all_of([self.chain, chained]),
                        all_of([negation(self.chain), down.get(rest, False)]),
                    ]
                )
        return {
            (cell, rest): any_of(
                all_of([arrival == cell + 1 or self.ladders[cell, arrival], rests[arrival, rest]])
                for arrival in self.cells[cell:]
            )
            for cell in self.cells[:-1]
            for rest in self.cells
        }

    def minimax(self) -> Value:
        @cache
        def turn(number: int, k: int, p: int, q: int) -> Term:
            if number == len(self.rolls):
                return k == 0
            rolled = self.rolls[number]
            return any_of(all_of([rolled[d], within(number, d, k, p, q)]) for d in ROLLS)

        @cache
        def within(number: int, left: int, k: int, p: int, q: int) -> Term:
            if p == self.goal:
                return left == 0
            if left == 0:
                return negation(turn(number + 1, 1 - k, q, p))
            return any_of(
                all_of([self.move[p, r], within(number, left - 1, k, r, q)]) for r in self.cells
            )

        return turn(0, 0, 1, 1), turn(0, 1, 1, 1)

    def sweep(self, overshoot_loses: bool = True) -> Value:
        free = self.cells[:-1]
        reach: dict[int, Term] = {cell: cell == 1 for cell in free}
        hit: list[Term] = [False]
        alive: list[Term] = [True]
        for _ in range(max(ROLLS) * len(self.rolls) // 2):
            after = {
                r: any_of(all_of([reach[p], self.move[p, r]]) for p in free) for r in self.cells
            }
            hit.append(after.pop(self.goal))
            alive.append(any_of(after.values()) if overshoot_loses else True)
            reach = after

        totals: list[dict[int, Term]] = [{0: True}, {0: True}]
        for rolled in self.rolls:
            before = totals[-2]
            sums = range(min(before) + min(ROLLS), max(before) + max(ROLLS) + 1)
            totals.append(
                {
                    t: any_of(all_of([before.get(t - d, False), rolled[d]]) for d in ROLLS)
                    for t in sums
                }
            )
        draw, win = True, False
        for total in reversed(totals[2:]):
            hits, lasts = (any_of(all_of([total[t], at[t]]) for t in total) for at in (hit, alive))
            draw, win = (any_of([hits, all_of([lasts, negation(other)])]) for other in (win, draw))
        return draw, win

    def game(self, solution: Term) -> Match:
        def chosen(options: dict[Term, Term]) -> tuple[Term, ...]:
            return tuple(key for key, term in options.items() if solution.eval(term, True))

        rolls = [chosen(each)[0] for each in self.rolls]
        board = Board(1, self.goal, chosen(self.ladders), chosen(self.snakes))
        slides: Slides = "chain" if solution.eval(self.chain, True) else "single"
        return Match(board, Scenario(rolls[::2], rolls[1::2]), slides)


def agree(a: Value, b: Value) -> Term:
    return all_of(all_of([implies(x, y), implies(y, x)]) for x, y in zip(a, b, strict=True))
