"""The theorem's formulas, which the checker states, read in two ways: by Z3, and on a real game."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from itertools import count, product

import z3

from ....models.data import Scenario, Verdict
from ....models.snakes import Track, opening
from ...checker import theorem
from ...checker.logic import Formula, Predicate
from ...checker.theorem import DRAW, WIN
from ...smt.connectives import Term, all_of, any_of, negation

CELL = z3.DeclareSort("Cell")


def _read(formula: Formula, quantify: Callable[[str, Predicate], Term]) -> Term:
    kind, *parts = formula
    if kind == "known":
        return parts[0]
    if kind == "atom":
        name, *cells = parts
        return z3.Function(name, *[CELL] * len(cells), z3.BoolSort())(*cells)
    if kind in ("all", "some"):
        return quantify(kind, parts[0])
    terms = (_read(part, quantify) for part in parts)
    return negation(next(terms)) if kind == "not" else (all_of if kind == "and" else any_of)(terms)


def over_any_board(formula: Formula) -> Term:
    """Cells are an uninterpreted sort: there may be any number of them."""
    numbers = count()

    def quantify(kind: str, body: Predicate) -> Term:
        cell = z3.Const(f"cell{next(numbers)}", CELL)
        inner = _read(body(cell), quantify)
        if isinstance(inner, bool):
            return inner
        return (z3.ForAll if kind == "all" else z3.Exists)([cell], inner)

    return _read(formula, quantify)


def over_cells(formula: Formula, cells: Sequence[int]) -> Term:
    """Quantifiers are written out, so the result is a bool if every leaf is."""

    def quantify(kind: str, body: Predicate) -> Term:
        return (all_of if kind == "all" else any_of)(_read(body(cell), quantify) for cell in cells)

    return _read(formula, quantify)


def known(term: Term) -> Formula:
    """A leaf whose truth is given."""
    return "known", term


def tabulated(stage: theorem.Stage, cells: Sequence[int]) -> theorem.Stage:
    """The same stage, with each entry worked out once."""
    V = {at: known(over_cells(stage.V(*at), cells)) for at in product((DRAW, WIN), cells, cells)}
    F = {k: known(over_cells(stage.F(k), cells)) for k in (DRAW, WIN)}
    return theorem.Stage(lambda k, p, q: V[k, p, q], F.__getitem__)


def evaluate(track: Track, scenario: Scenario) -> tuple[Verdict, Verdict]:
    """V and F at the start of a real track, by the theorem's recurrences alone."""
    cells = range(1, track.goal + 1)
    moves = {cell: track.moves({cell}) for cell in cells}

    def member(chosen: Set[int]) -> Predicate:
        return lambda cell: known(cell in chosen)

    def move(p: int, r: int) -> Formula:
        return known(r in moves[p])

    goal, sets, ends = member({track.goal}), [member({1}), member({1})], []
    rolls = opening(track, scenario).rolls
    for roll in rolls:
        for _ in range(roll):
            after = theorem.image(sets[0], goal, move)
            sets[0] = member({cell for cell in cells if over_cells(after(cell), cells)})
        ends.append(sets[0])
        sets.reverse()

    stage = theorem.game_over(sets[0])
    for roll, end in zip(reversed(rolls), reversed(ends), strict=True):
        stage = tabulated(theorem.change_of_player(end, goal, stage), cells)
        for _ in range(roll):
            stage = tabulated(theorem.one_move(goal, move, stage), cells)

    def verdict(value: Callable[[int], Formula]) -> Verdict:
        draw, win = (over_cells(value(k), cells) for k in (DRAW, WIN))
        return "First" if win else "None" if draw else "Second"

    return verdict(lambda k: stage.V(k, 1, 1)), verdict(stage.F)
