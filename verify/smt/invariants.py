"""Hoare's rule for loops, with invariants kept apart from the code, and the proving of it all."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, product
from typing import Any, NamedTuple

from ..claims import Undecided
from .executor import Loop
from .formulas import SmallCases, Term, all_of, negation
from .memory import Route
from .paths import Condition, Path, PathEnds, Refusal, current, explore
from .prover import Prover
from .subject import Subject

# A proof with quantifiers is quick or else very slow, by luck, so several short tries beat a long
# one. The limit is Z3's own count of work, which the load on the machine does not change.
TRIES = [
    {"rlimit": limit, "random_seed": seed, "mbqi": False, "qi.eager_threshold": eagerness}
    for seed, (limit, eagerness) in enumerate(product((150_000, 250_000, 600_000), (7.0, 5.0)))
]


class Invariant(NamedTuple):
    """Each part is a function of the loop's variables, and the first two also of the turns made."""

    holds: Callable[[Loop, Term], Mapping[str, Term]]  # by the name of each clause
    unfold: Callable[[Loop, Term], Sequence[Term]] = lambda loop, turns: ()  # definitions to use
    variant: Callable[[Loop], Term] | None = None  # what falls in each turn of a `while`


def conditions(
    subject: Subject,
    run: Callable[[Path], None],
    invariants: Sequence[Invariant] = (),
    contracts: Mapping[ast.AST, Callable[..., Any]] = {},
) -> list[Condition]:
    """The conditions of `run`, given one invariant for each loop of its function, in source order.

    What a loop can change is found by running it: the paths are explored again until a turn from
    a state with all of that unknown changes nothing more.
    """
    changing: dict[object, set[Route]] = {}

    def rule(loop: Loop) -> None:
        nodes = ast.walk(loop.scope.node)
        loops = [node for node in nodes if isinstance(node, ast.For | ast.While)]
        if len(loops) != len(invariants):
            raise Refusal("a function whose loops are not those that have invariants")
        invariant = invariants[sorted(loops, key=lambda node: node.lineno).index(loop.node)]
        _cut(loop, invariant, changing.setdefault((loop.node, loop.memory.first.shape), set()))

    def run_afresh(path: Path) -> None:
        subject.reset()
        run(path)

    subject.executor.rule, subject.executor.contracts = rule, dict(contracts)
    while True:
        before = sum(map(len, changing.values()))
        paths = subject.executor.settled(lambda: explore(run_afresh))
        if before == sum(map(len, changing.values())):
            return [condition for path in paths for condition in path.conditions]


def require_all(clauses: Mapping[str, Term], when: str) -> None:
    for name, clause in clauses.items():
        current().require(f"{name} {when}", clause)


def _cut(loop: Loop, invariant: Invariant, changing: set[Route]) -> None:
    path = current()
    require_all(invariant.holds(loop, 0), "before the loop")
    head = loop.memory.first.forgetting(changing)
    loop.memory.restore(head)
    turns = path.fresh("turns")
    path.assume(turns >= 0, loop.items is None or turns <= loop.items.length)
    path.assume(*invariant.holds(loop, turns).values(), *invariant.unfold(loop, turns))
    measure = invariant.variant(loop) if invariant.variant else -1
    if not loop.enter(turns):
        return
    loop.turn()
    changing |= head.differences(loop.memory.snapshot())
    require_all(invariant.holds(loop, turns + 1), "after a turn")
    if loop.items is None:
        if invariant.variant is None:
            raise Refusal("a `while` that has no variant")
        path.require("the loop ends", all_of([measure >= 0, invariant.variant(loop) < measure]))
    raise PathEnds


def prove(prover: Prover, subject: str, found: Sequence[Condition]) -> None:
    """Raises Undecided at the first condition that Z3 refutes or gives up on."""

    def follows(name: str, group: Sequence[Condition], tries: Sequence[dict[str, Any]]) -> bool:
        formulas = [*group[0].premises, negation(all_of(part.goal for part in group))]
        for options in tries:
            with suppress(Undecided):
                return prover.example(f"{subject} {name}", formulas, **options) is None
        return False

    # Conditions with the same premises are asked together at first.
    groups = groupby(found, key=lambda condition: [*map(id, condition.premises)])
    for number, (_, alike) in enumerate(groups, 1):
        group = list(alike)
        if len(group) == 1 or not follows(f"{number}", group, TRIES[:1]):
            for part, one in enumerate(group, 1):
                if not follows(f"{number}.{part}", [one], TRIES):
                    where = f", at {one.place}" if one.place else ""
                    raise Undecided(f"in {subject}, Z3 could not show that {one.name}{where}")


def require_reachable(
    prover: Prover, subject: str, found: Sequence[Condition], small: SmallCases
) -> None:
    """Each line with something to show is reached under premises that a small case satisfies."""
    by_line: dict[object, list[Condition]] = {}
    for condition in found:
        if condition.goal is not False:
            by_line.setdefault((condition.place, "turn" in condition.name), []).append(condition)
    if not by_line:
        raise Undecided(f"{subject} gave nothing to prove")
    for number, group in enumerate(by_line.values(), 1):
        name = f"{subject} premises {number}"
        if all(prover.example(name, small(part.premises)) is None for part in group):
            raise Undecided(f"in {subject}, no small case reaches {group[0].place}")
