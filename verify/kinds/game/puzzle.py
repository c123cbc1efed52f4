"""`GamePuzzle`: what the commands make of any game for two players who see everything.

`search.py` is minimax, `guarded.py` runs it on a user's rules, and `answers.py` gives each case
its result. `CasePuzzle` does all that does not depend on how a result is found.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from ....errors import counted
from ....models.kinds import Game
from ...cases.answers import Case
from ...cases.programs import Spelling
from ...cases.puzzle import TRUSTS, CasePuzzle, Searched, usage_with
from ...cases.solver import Disagreement, Solver
from ...options import Usage
from .answers import GameAnswers, Value, printed_verdict
from .guarded import GuardedGame, a_verdict
from .search import WORDS

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim, Run
    from ...pages import Explanation

SWAPPED = {"First": "Second", "Second": "First", "Draw": "Draw"}


class VerdictSolver(Solver):
    """Without `write_answer`, a game's `solve` returns a verdict, and `answer` spells that."""

    puzzle: GamePuzzle

    def form(self, returned: object) -> str | None:
        return a_verdict(returned)

    def spelling(self) -> Spelling:
        return printed_verdict

    def printed(self, case: str) -> str:
        return self.puzzle.guarded.printed(self.checked(case))

    def due(self, case: str) -> str:
        return str(self.puzzle.listed.results[case].result.verdict)

    def disagreement(self, case: str, returned: str) -> Disagreement | None:
        return None if returned == self.due(case) else Disagreement(case, self.due(case), returned)


class GamePuzzle(CasePuzzle[Game[Any]]):
    usage: ClassVar[Mapping[str, Usage]] = usage_with(
        explain="Show who wins one input, the moves that win, and a best line of play."
    )
    answers_class = GameAnswers
    rule_methods = ("split_cases", "start", "player", "moves", "outcome", "move_gain")
    value_name = "minimax value"

    answers: GameAnswers

    # ---- What is known of the game

    @cached_property
    def guarded(self) -> GuardedGame:
        return GuardedGame(self.rules, self.budget, self.purity)

    def search(self, cases: Sequence[str]) -> Searched:
        solution = self.guarded.search(cases, keep_first_moves=self.answers.needs_moves)
        values = dict(zip(cases, self.answers.values(solution), strict=True))
        return Searched(values, len(solution.states), solution.count_moves())

    def listed_verdicts(self) -> dict[str, str]:
        return {case: value.result.verdict for case, value in self.listed.results.items()}

    def answer(self, case: str, result: Value) -> str:
        if self.answers.writes:
            return super().answer(case, result)
        return self.guarded.printed(result.result.verdict)

    def as_solver(self, function: Callable[[str], object]) -> Solver:
        return (Solver if self.answers.writes else VerdictSolver)(function, self)

    # ---- verify, certify, check and explain

    def results_claim(self) -> Claim:
        from ...claims import Claim

        found, traced = "value found. Play that never ends is a draw.", "wins are traced back"
        if self.guarded.has_scores:
            found, traced = "score found, and play always ends.", "scores are summed back"
        return Claim(
            f"{self.name}.values",
            "proved",
            f"Every listed {self.guarded.noun} has the minimax {found}",
            method=f"Every reachable state is visited, and {traced} from the game's ends.",
            trusts=TRUSTS,
            covers=self.rules_covered,
            cases=f"every line of play from every listed {self.guarded.noun}",
            check=self._check_values,
            cost=2,
        )

    def _check_values(self, run: Run) -> None:
        self.check_results(run)
        values, states, moves = self.listed
        counts = Counter(self.listed_verdicts().values())
        for verdict in () if self.answers.writes else counts:
            self.guarded.printed(verdict)  # so that `verify` reports a mistake in that method too
        run.facts |= {"inputs": len(self.guarded.listed), **{word: counts[word] for word in WORDS}}
        run.notes.append(
            f"{self.name} has {counted(states, 'state')} and {counted(moves, 'move')}. Of "
            f"{counted(len(values), f'listed {self.guarded.noun}')}, "
            f"First wins {counts['First']:,}, Second wins {counts['Second']:,}, "
            f"and a draw is the value of {counts['Draw']:,}."
        )
        if self.guarded.has_scores:
            scores = [value.result.score for value in values.values()]
            run.facts |= {"lowest_score": min(scores), "highest_score": max(scores)}
            run.notes[-1] += f" The scores run from {min(scores):,} to {max(scores):,}."

    def certificate(self) -> Certificate:
        from .certificates import certificate_of

        return certificate_of(self.name, self.guarded)

    def mismatch(self, checked: Certificate) -> str | None:
        from .certificates import mismatch

        return mismatch(self.guarded, checked)

    def explain_case(self, case: str, label: str, full: bool) -> Explanation:
        from .explain import explanation

        return explanation(self, case, label, full)

    # ---- judge and export

    def _verdicts_by_answer(self, cases: Sequence[Case]) -> dict[str, str]:
        """Return the verdict that each of these answers stands for, if answers are verdicts."""
        if self.answers.writes:
            return {}
        searched = (case for case in cases if case.result)
        found = {case.answer: case.result.result.verdict for case in searched}
        for answer in {case.answer for case in cases} - found.keys():
            found[answer] = next(word for word in WORDS if self.guarded.printed(word) == answer)
        return found

    def misreadings(self, cases: Sequence[Case]) -> Mapping[str, Callable[[Case], str]]:
        if self.answers.writes:
            return {}
        verdicts = self._verdicts_by_answer(cases)
        answers = {verdict: answer for answer, verdict in verdicts.items()}

        def verdict(case: Case) -> str:
            return str(case.result.result.verdict if case.result else verdicts.get(case.answer, ""))

        return {
            "the players are swapped": lambda case: answers.get(SWAPPED.get(verdict(case), ""), ""),
            "it prints First, Second or Draw, not the puzzle's own words": verdict,
        }

    def samples(self, cases: Sequence[Case]) -> list[Case]:
        """Take the middle case of each verdict."""
        groups = ([case for case in cases if case.result.result.verdict == word] for word in WORDS)
        return [group[len(group) // 2] for group in groups if group]

    def statement(self, cases: Sequence[Case], input_section: str) -> str:
        from ...export.statement import code
        from ...pages import render

        verdicts = {*self.listed_verdicts().values(), *self._verdicts_by_answer(cases).values()}
        answers = {
            verdict: " and on the next line ".join(
                map(code, self.guarded.printed(verdict).strip().split("\n"))
            )
            for verdict in (() if self.answers.writes else verdicts)
        }
        return render(
            __package__,
            "statement.md",
            has_scores=self.guarded.has_scores,
            has_draws="Draw" in verdicts,
            input_section=input_section,
            answers=answers,
            reads=self.answers.reads,
            ignore_case=self.answers.ignore_case,
        )
