"""The snakes theorem: the minimax value is the sweep's verdict, for any move relation.

At some point of a game, A and B are the sets of cells that the mover and the other player can be
on. V(p, q) is the minimax value for the mover, with the tokens on p and q, and F is the verdict
that the sweep gives from A and B. A value is two truths, indexed by threshold: at least a draw,
and at least a win. Each recurrence gives a Stage from the one that follows it.

The proof runs backwards from the last turn, keeping `invariant`. Z3 proves these very formulas,
and `snakes.theorem` evaluates the recurrences against the model and the solver.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from .logic import (
    FALSE,
    TRUE,
    Formula,
    Predicate,
    both,
    either,
    every,
    implies,
    no,
    predicate,
    some,
)

DRAW, WIN = 0, 1  # the thresholds: at least a draw for one player is no win for the other


class Stage(NamedTuple):
    V: Callable[[int, Any, Any], Formula]
    F: Callable[[int], Formula]


def game_over(A: Predicate) -> Stage:
    """No turn is left, so nobody wins."""
    return Stage(
        V=lambda k, p, q: TRUE if k == DRAW else FALSE,
        F=lambda k: some(A) if k == DRAW else FALSE,
    )


def image(A: Predicate, goal: Predicate, move: Predicate) -> Predicate:
    """The mover's set after one more move."""
    return lambda r: some(A, lambda p: both(no(goal(p)), move(p, r)))


def one_move(goal: Predicate, move: Predicate, then: Stage) -> Stage:
    """With moves left, a mover on the goal has lost, and any other takes the best move."""
    return Stage(
        V=lambda k, p, q: both(no(goal(p)), some(lambda r: move(p, r), lambda r: then.V(k, r, q))),
        F=then.F,
    )


def change_of_player(A: Predicate, goal: Predicate, then: Stage) -> Stage:
    """With none left, the goal wins; otherwise what is good for one is bad for the other.

    For the sweep this reads: win if hit(t), and otherwise lose if R(t) is empty.
    """
    return Stage(
        V=lambda k, p, q: either(goal(p), no(then.V(1 - k, q, p))),
        F=lambda k: either(some(A, goal), both(some(A), no(then.F(1 - k)))),
    )


def invariant(k: int, A: Predicate, B: Predicate, stage: Stage) -> Formula:
    """F is a saddle point: one cell of A secures it against all of B, and the other way round."""
    secured = some(A, lambda p: every(B, lambda q: stage.V(k, p, q)))
    denied = some(B, lambda q: every(A, lambda p: no(stage.V(k, p, q))))
    return implies(some(B), both(implies(stage.F(k), secured), implies(no(stage.F(k)), denied)))


A, B, GOAL, MOVE = map(predicate, ("A", "B", "Goal", "Move"))
ANY_STAGE = Stage(lambda k, p, q: predicate(f"V{k}")(p, q), lambda k: predicate(f"F{k}")())


def obligations() -> dict[str, tuple[Formula, Formula]]:
    """Each obligation's premise and conclusion."""
    return {
        f"{name}-{threshold}": obligation
        for k, threshold in ((DRAW, "draw"), (WIN, "win"))
        for name, obligation in _obligations(k, ANY_STAGE).items()
    }


def negated(name: str) -> Formula:
    """What must be contradictory, if this obligation is valid."""
    premise, conclusion = obligations()[name]
    return both(premise, no(conclusion))


def _obligations(k: int, then: Stage) -> dict[str, tuple[Formula, Formula]]:
    # At the start A and B hold one cell each, so V has a single value on them.
    value = predicate("Start")()
    single = every(A, lambda p: every(B, lambda q: _same(then.V(k, p, q), value)))
    return {
        "base": (TRUE, invariant(k, A, B, game_over(A))),
        "step": (
            invariant(k, image(A, GOAL, MOVE), B, then),
            invariant(k, A, B, one_move(GOAL, MOVE, then)),
        ),
        "change": (
            invariant(1 - k, B, A, then),
            invariant(k, A, B, change_of_player(A, GOAL, then)),
        ),
        "start": (
            both(some(A), some(B), single, invariant(k, A, B, then)),
            _same(then.F(k), value),
        ),
    }


def _same(a: Formula, b: Formula) -> Formula:
    return both(implies(a, b), implies(b, a))
