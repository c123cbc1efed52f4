"""A solitaire's answers: the least cost, or a path that is replayed on the rules.

Exported solutions and checkers are cut from this file, so it keeps to Python 3.9.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from ....errors import counted, quoted
from ....models.kinds import Solitaire, SolitaireResult, overrides
from ...cases.answers import Answers, WrongAnswer, WrongVerdict
from .search import Graph

ILLEGAL = object()  # in place of a next state, which may itself be None


class SolitaireAnswers(Answers[Solitaire[Any], SolitaireResult]):
    def search(self, cases: Sequence[str]) -> list[SolitaireResult]:
        graph = Graph(self.rules)
        starts = graph.settle([self.rules.start(case) for case in cases])
        return graph.results(starts, self.writes)

    def default_answer(self, result: SolitaireResult) -> str:
        return "-1" if result.cost is None else str(result.cost)

    def check(self, case: str, claimed: Any, result: SolitaireResult) -> None:
        """Raise `WrongAnswer` unless the labels lead to a goal at an allowed cost."""
        if claimed is None:
            if result.cost is not None:
                raise WrongVerdict(f"it finds no solution, but there is one of cost {result.cost}")
            return
        labels = _as_labels(claimed)
        allowed = inf if result.cost is None else self.rules.allowed_cost(case, result.cost)
        if result.cost is None or labels != result.path or result.cost > allowed:
            self.replay(case, labels, allowed)

    def believed(self, case: str, claimed: Any) -> SolitaireResult:
        """Take the cost of this path for the least. It must still be an allowed one."""
        if claimed is None:
            return SolitaireResult(None, None)
        labels = _as_labels(claimed)
        result = SolitaireResult(self.replay(case, labels, inf), labels)
        self.check(case, labels, result)
        return result

    def replay(self, case: str, labels: Sequence[str], allowed: float) -> int:
        """Return the cost of a path to a goal, or raise `WrongAnswer` at its first fault.

        It stops once the cost is too high, since further moves might make a state grow without end.
        """
        rules, cost = self.rules, 0
        state, has_make_move = rules.start(case), overrides(rules, "make_move")
        for number, label in enumerate(labels, 1):
            if has_make_move:
                label, after = self._made(state, label)
            elif rules.is_goal(state):  # where `moves` may not be asked
                raise WrongAnswer(f"{_step(number, label)} is illegal, as a goal has been reached")
            else:
                label, after = self._listed(state, label)
            if after is ILLEGAL:
                raise WrongAnswer(f"{_step(number, label)} is illegal")
            state, cost = after, cost + int(rules.move_cost(state, label))
            if cost > allowed:
                raise WrongAnswer(
                    f"the path is too long: at step {number:,} of {len(labels):,} it has cost "
                    f"{cost}, and at most {allowed} is allowed"
                )
        if not rules.is_goal(state):
            raise WrongAnswer(f"the path ends after {counted(len(labels), 'step')}, not at a goal")
        return cost

    def _listed(self, state: Any, label: str) -> tuple[str, Any]:
        """Return the label as the rules spell it, and the next state that `moves` gives."""
        moves = dict(self.rules.moves(state))
        if self.ignore_case and label not in moves:
            label = next((own for own in moves if own.lower() == label.lower()), label)
        return label, moves.get(label, ILLEGAL)

    def _made(self, state: Any, label: str) -> tuple[str, Any]:
        """The same by `make_move`, which may well raise on a label that makes no sense."""
        other_cases = [label.lower(), label.upper(), label.title()] if self.ignore_case else []
        for spelling in label, *other_cases:
            try:
                after = self.rules.make_move(state, spelling)
            except Exception:
                continue
            if after is not None:
                return spelling, after
        return label, ILLEGAL


def _as_labels(claimed: Any) -> list[str]:
    if not isinstance(claimed, Iterable):
        raise WrongAnswer(f"read_answer returned {claimed!r:.40}, expected labels or None")
    labels = list(claimed)
    for label in labels:
        if not isinstance(label, str):
            raise WrongAnswer(f"read_answer gave {label!r:.40}, expected a label, which is a text")
    return list(map(str, labels))  # plain ones, as two labels may differ only in letter case


def _step(number: int, label: str) -> str:
    return f"step {number:,}, {quoted(label)},"
