"""Hold the answer file of somebody else's test to the rules, for `audit`.

Such an input may be far beyond a search, so all its cases share a few seconds, shortest first.
"""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...errors import InputError, Undecided, counted, quoted
from ..judge.suite import tokens
from ..puzzle import AnswerCheck
from ..rules.user_code import failure_of, hurried
from .answers import Case, Words, WrongAnswer, require_the_end
from .guarded import as_input, try_reading

if TYPE_CHECKING:
    from .puzzle import CasePuzzle

# CPU seconds for the searches of one input, for a search of one case, and for one of several.
INPUT_SECONDS, CASE_SECONDS, BATCH_SECONDS = 4.0, 3.0, 1.0
MEGABYTES = 400  # for one search
GROWTH = 8  # each batch of cases is so many times as large as the one before


def check_answer_file(puzzle: CasePuzzle[Any], input_text: str, answer_text: str) -> AnswerCheck:
    rules = puzzle.guarded
    refusal = rules.refusal(input_text) or ""
    listed = puzzle.listed_cases
    if puzzle.rules_solver:
        puzzle.require_agreement(" as the rules give; so it cannot answer larger inputs")
    try:
        texts = try_reading(rules.split, "-", as_input(rules, "-", input_text))
        new = [text for text in dict.fromkeys(texts) if text not in listed]
        found, why_not = _searched(puzzle, new)
        left = [text for text in new if text not in found]
        solved = _solved(puzzle, left)
    except InputError as error:
        return AnswerCheck("unchecked", error.cause, refusal=refusal)
    searched = {text: case for text in texts if (case := listed.get(text) or found.get(text))}
    comparison = _Comparison(puzzle, searched, solved, why_not)
    return comparison.check(texts, answer_text)._replace(refusal=refusal)


def _searched(puzzle: CasePuzzle[Any], texts: Sequence[str]) -> tuple[dict[str, Case], str]:
    """Return the cases that a search answers in time, and why it did not answer the others."""
    waiting = sorted(texts, key=lambda text: (len(text), text))
    deadline, size, growth = time.process_time() + INPUT_SECONDS, 1, GROWTH
    found: dict[str, Case] = {}
    while batch := waiting[len(found) : len(found) + size]:
        seconds = deadline - time.process_time()
        if seconds <= 0:
            return found, f"the search of all its cases takes more than {INPUT_SECONDS:g} s"
        seconds = min(seconds, CASE_SECONDS if len(batch) == 1 else BATCH_SECONDS)
        try:
            found |= _batch_searched(puzzle, batch, seconds)
            size *= growth
        except Undecided as reason:
            if len(batch) == 1:
                return found, str(reason)
            size = growth = 1
    return found, ""


def _batch_searched(
    puzzle: CasePuzzle[Any], texts: Sequence[str], seconds: float
) -> dict[str, Case]:
    """Raises Undecided if the search is too large, and InputError if the rules fail on a case."""
    # A search that is stopped half way may leave anything behind, so it has a puzzle of its own.
    own = type(puzzle)(puzzle.name, puzzle.rules, puzzle.budget)
    try:
        with hurried(seconds, MEGABYTES):
            for text in texts:
                try_reading(own.guarded.start, "-", text)
            cases = own.searched_cases(texts)
    except (MemoryError, OverflowError, RecursionError) as error:
        raise Undecided(f"the search {failure_of(error)}") from None
    except (InputError, Undecided):
        raise
    except (Exception, SystemExit) as error:
        raise InputError("-", None, f"on this input the rules {failure_of(error)}") from None
    guard = puzzle.guarded.guard
    guard.doubt = guard.doubt or own.doubt()
    return {case.text: case for case in cases}


def _solved(puzzle: CasePuzzle[Any], texts: Sequence[str]) -> dict[str, Case]:
    """Answer by `solve`. Where only a search can check a move, the case has no result."""
    if not (solver := puzzle.rules_solver):
        return {}
    if puzzle.can_judge_by_solve:
        return {text: try_reading(solver.believed, "-", text) for text in texts}
    return {text: Case(text, try_reading(solver.printed, "-", text), None) for text in texts}


class _Comparison:
    """Compares one answer file with what is known of its input's cases."""

    def __init__(
        self,
        puzzle: CasePuzzle[Any],
        searched: Mapping[str, Case],
        solved: Mapping[str, Case],
        why_not: str,
    ) -> None:
        self.answers, self.searched, self.solved = puzzle.answers, searched, solved
        self.why_not = why_not  # some cases were not searched
        self.better_than_solve: list[str] = []  # cases on which the jury's answer refutes `solve`

    def check(self, texts: Sequence[str], answer_text: str) -> AnswerCheck:
        words, unchecked = Words(tokens(answer_text)), 0
        lines = list(filter(None, map(tokens, answer_text.split("\n"))))
        has_a_line_each = len(lines) == len(texts) and all(
            case.answer.strip() and "\n" not in case.answer.strip()
            for case in self.searched.values()
        )
        for number, text in enumerate(texts, 1):
            case = self.searched.get(text) or self.solved.get(text)
            try:
                if self.answers.reads:
                    unchecked += not self._replayed(text, case, words)
                elif case:
                    self.answers.take(case, words)
                elif has_a_line_each:
                    words.at, unchecked = words.at + len(lines[number - 1]), unchecked + 1
                else:
                    raise Undecided("nothing says where this answer ends")
            except WrongAnswer as wrong:
                place = f"in case {number:,} of {len(texts):,}, " if len(texts) > 1 else ""
                source = ", going by solve" if text in self.solved else ""
                reason = f"{place}{wrong}{source}"
                return AnswerCheck("wrong", reason, text, case.answer if case else "")
            except Undecided:
                return self._unchecked(unchecked + len(texts) - number + 1, len(texts))
        try:
            require_the_end(words)
        except WrongAnswer as wrong:
            last = self.searched.get(texts[-1]) or self.solved.get(texts[-1]) if texts else None
            return AnswerCheck("wrong", str(wrong), *((last.text, last.answer) if last else ()))
        if self.better_than_solve:
            case_text = quoted(self.better_than_solve[0].rstrip())
            return AnswerCheck("unchecked", f"it beats solve on {case_text}, so solve is wrong")
        if unchecked:
            return self._unchecked(unchecked, len(texts))
        return AnswerCheck("agrees-with-solve" if self.solved else "confirmed")

    def _replayed(self, text: str, case: Case | None, words: Words) -> bool:
        """Read past one answer by `read_answer`, and say whether it is known to be right."""
        first = words.at
        if case and case.result is not None:
            self.answers.take(case, words)
            if text in self.solved:
                jurys = self.answers.read(text, Words(words.words, first))
                if self.answers.fault([case._replace(result=jurys)], case.answer):
                    self.better_than_solve.append(text)
            return True
        if not self.answers.needs_search:
            self.answers.read(text, words)  # which sees at least that every step is legal
            return False
        verdict = self._verdict(text, words)
        if not case:
            return False
        if verdict != (due := self._verdict(text, Words(tokens(case.answer)))):
            raise WrongAnswer(f"its verdict is {quoted(verdict)}, expected {quoted(due)}")
        return words.words[first : words.at] == tokens(case.answer)

    def _verdict(self, text: str, words: Words) -> str:
        """Read past a game's answer, of which only a search could check the move."""
        try:
            verdict, _ = self.answers.rules.read_answer(text, words)
        except (Exception, SystemExit) as error:
            if self.answers.ignore_case:
                raise Undecided("the rules may expect another letter case") from None
            raise WrongAnswer(f"read_answer {failure_of(error)}") from None
        return str(verdict)

    def _unchecked(self, cases: int, total: int) -> AnswerCheck:
        what = f"{cases:,} of its {counted(total, 'case')} could not be checked: " * (total > 1)
        lack = "only a search can check a move" if self.solved else "there is no solve"
        return AnswerCheck("unchecked", f"{what}{lack}, and the search gave up: {self.why_not}")
