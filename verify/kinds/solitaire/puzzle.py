"""`SolitairePuzzle`: what the commands make of any puzzle for one player who sees everything.

`search.py` finds cheapest paths, `guarded.py` runs it on a user's rules, and `answers.py` replays a
program's path. Inputs, solvers, the judge and the package are those of any `CasePuzzle`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ....errors import counted
from ....models.kinds import Solitaire, overrides
from ...cases.answers import Case
from ...cases.puzzle import TRUSTS, CasePuzzle, Searched, usage_with
from .answers import SolitaireAnswers
from .guarded import GuardedSolitaire

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim, Run
    from ...pages import Explanation


class SolitairePuzzle(CasePuzzle[Solitaire[Any]]):
    usage = usage_with(explain="Show the least cost of one case, and a best path move by move.")
    answers_class = SolitaireAnswers
    rule_methods = ("split_cases", "start", "moves", "is_goal", "move_cost", "make_move")
    value_name = "least cost"

    # ---- What is known of the puzzle

    @cached_property
    def guarded(self) -> GuardedSolitaire:
        return GuardedSolitaire(self.rules, self.budget, self.purity)

    def search(self, cases: Sequence[str], are_listed: bool = False) -> Searched:
        graph, starts = self.guarded.search(cases)
        if are_listed:
            self.guarded.look_for_negative_costs(graph)
        if are_listed and overrides(self.rules, "make_move"):
            self.guarded.check_make_move(graph)
        results = dict(zip(cases, graph.results(starts, self.answers.writes), strict=True))
        if overrides(self.rules, "allowed_cost"):
            for case, result in results.items():
                if result.cost is not None:
                    self.guarded.check_allowed_cost(case, result.cost)
        return Searched(results, len(graph.states), len(graph.targets))

    @cached_property
    def listed(self) -> Searched:
        return self.search(self.guarded.cases(), are_listed=True)

    # ---- verify, certify and check

    def results_claim(self) -> Claim:
        from ...claims import Claim

        has_costs = overrides(self.rules, "move_cost")
        paths = " whose moves each cost 0 or more" if has_costs else ""
        return Claim(
            f"{self.name}.costs",
            "proved",
            f"Every listed case has the cost found as the least of any path{paths}, or has no "
            "solution.",
            method=(
                "Dijkstra's algorithm visits every state that is nearer to a case than its goal. "
                "A case has no solution if every state in its reach is visited, and none is a goal."
            ),
            trusts=TRUSTS,
            covers=self.rules_covered,
            cases=f"from every listed case, every path{paths}",
            check=self._check_costs,
            cost=2,
        )

    def _check_costs(self, run: Run) -> None:
        self.check_results(run)
        results, states, moves = self.listed
        costs = [result.cost for result in results.values() if result.cost is not None]
        hardest = max(costs, default=None)
        run.facts |= {"solvable": len(costs), "hardest": hardest}
        solved = f"{len(costs):,} can be solved, at a cost of up to {hardest or 0:,}"
        run.notes.append(
            f"The search of {self.name} met {counted(states, 'state')} and "
            f"{counted(moves, 'move')}. Of {counted(len(results), 'listed case')}, "
            f"{solved if costs else 'none can be solved'}."
        )

    def certificate(self) -> Certificate:
        from .certificates import costs_certificate

        return costs_certificate(self.name, self.guarded)

    def mismatch(self, checked: Certificate) -> str | None:
        from .certificates import mismatch

        return mismatch(self.guarded, checked)

    # ---- explain, judge and export

    def example_input(self) -> str:
        """Choose the first listed input whose first case costs the most."""

        def cost(text: str) -> int:
            cases = self.guarded.split(text)[:1]
            return sum(self.listed.results[case].cost or 0 for case in cases)

        return max(self.guarded.inputs(), key=cost)

    def explain_case(self, case: str, label: str, full: bool) -> Explanation:
        from .explain import explanation

        return explanation(self, case, label, full)

    def statement(self, cases: Sequence[Case], input_section: str) -> str:
        from ...pages import render

        return render(
            __package__,
            "statement.md",
            input_section=input_section,
            has_costs=overrides(self.rules, "move_cost"),
            has_allowance=overrides(self.rules, "allowed_cost"),
            writes=self.answers.writes,
            reads=self.answers.reads,
            may_be_unsolvable=any(case.answer.split() == ["-1"] for case in cases),
        )
