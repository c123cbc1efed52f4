"""The judge's cases for a machine, and what passing them shows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from ....errors import counted, printable
from ....models.kinds import overrides
from ...judge.suite import Suite, shorter, tokens
from ...rules.user_code import shown
from .conformance import MAX_WORDS, MEDIUM, Conformance, conformance, first_words, random_words
from .texts import Word, answer_of, answer_to, confirm_texts, input_of, outputs_after

if TYPE_CHECKING:
    from .puzzle import MachinePuzzle

SHORT = 5  # operations in a small case, at most
MAX_TRIED = 50_000_000  # outputs handed to `answer`, in finding out whether it can hide a wrong one


class MachineSuite(Suite[Word]):
    """The conformance suite, some random words, and some that repeat one operation.

    Listing the cases needs a search of the machine. Judging one case that the user chose does not.
    """

    def __init__(self, puzzle: MachinePuzzle, seed: int = 0) -> None:
        self.puzzle, self.rules, self.seed = puzzle, puzzle.rules, seed
        # Both are empty until `cases` is called.
        self._answers: dict[Word, str] = {}
        self._group_of_band: dict[str, str] = {}

    @cached_property
    def _shows_every_output(self) -> bool:
        """The default answer does, if no two outputs can pass for each other or run together."""
        if overrides(self.rules, "answer"):
            return False
        printed = [tuple(tokens(label)) for label in self.puzzle.least.table.labels]
        return len(set(printed)) == len(printed) and len(set(map(len, printed))) == 1

    @cached_property
    def _conformance(self) -> Conformance:
        least, longest = self.puzzle.least.table, self.puzzle.max_operations
        return conformance(least, longest, self._shows_every_output, self.seed)

    def cases(self) -> list[Word]:
        if not self._answers:
            answers = {word: answer_to(self.rules, word) for word in self._choose_words()}
            self._group_of_band = _join_bands(answers)
            self._answers = answers
        return list(self._answers)

    def _choose_words(self) -> list[Word]:
        longest, operations = self.puzzle.max_operations, self.puzzle.table.operations
        words = [
            *self._conformance.words,
            *random_words(operations, longest, self.seed),
            *((name,) * longest for name in operations[:8]),  # where a sum is likely to be greatest
        ]
        for word in words[:20] + words[-10:]:
            confirm_texts(self.rules, word)
        return sorted(words, key=len)

    def group(self, case: Word) -> str:
        return self._group_of_band[_band(case)] if case in self._answers else _band(case)

    def files(self, case: Word) -> dict[str, str]:
        return {"input.txt": input_of(self.rules, case)}

    def expected(self, case: Word) -> str:
        return self._answers[case] if case in self._answers else answer_to(self.rules, case)

    def smaller(self, case: Word) -> Iterator[Word]:
        return simpler_words(case, self.puzzle.table.operations)

    def guarantee(self) -> str:
        words, states = self._conformance
        if doubt := self._doubt():
            return printable(f"The program was only sampled, with seed {self.seed}. {doubt}")
        prints = "and prints an output that depends only on the new state"
        if not self._shows_every_output:
            prints = (
                "has one of the rules' outputs for each state, and prints the rules' answer for "
                "the outputs that it met"
            )
        return (
            f"If the program keeps one of at most {counted(states, 'state')}, changes it by the "
            f"operation alone, {prints}, then it is right on every input of one operation or "
            f"more: it passed a complete conformance suite of {counted(len(words), 'input')}. "
            "Anything else, such as more states or an overflow, was only sampled, with seed "
            f"{self.seed}."
        )

    def _doubt(self) -> str | None:
        """Give the reason, if there is one, why passing the suite guarantees nothing.

        The W-method needs the last output of every word to be right, and the judge sees only
        answers. The words come with their prefixes, so by induction the outputs before the last
        were right. What is left to show is that `answer` tells the right last one from any other.
        """
        words, states = self._conformance
        if doubt := self.puzzle.table.doubt:
            return f"The rules may have hidden states, as {doubt}."
        least, longest = self.puzzle.least.table, self.puzzle.max_operations
        if not states:
            return (
                f"The conformance suite for {counted(len(least.states), 'state')} is too large "
                f"for the judge, which runs at most {MAX_WORDS:,} of its inputs, of at most "
                f"{counted(longest, 'operation')}. It was cut to {counted(len(words), 'input')}."
            )
        if self._shows_every_output:
            return None
        passed = f"It passed all {len(words):,} conformance inputs"
        if sum(map(len, words)) * len(least.values) > MAX_TRIED:
            return f"{passed}, but there are too many outputs to see if `answer` hides a wrong one."
        for word in words:
            *earlier, last = outputs_after(self.rules, word)
            right_answer, right_label = tokens(self.expected(word)), self.puzzle.labeller(last)
            for label, other in zip(least.labels, least.values, strict=True):
                if label != right_label and self._may_print(right_answer, [*earlier, other]):
                    return (
                        f"{passed}, but `answer` can hide a wrong output: after "
                        f"{shown(list(word))}, it does not tell {shown(last)} from {shown(other)}."
                    )
        return None

    def _may_print(self, answer: list[str], outputs: list[object]) -> bool:
        try:
            return tokens(answer_of(self.rules, outputs)) == answer
        except Exception:  # the rules never give these outputs, so nothing is known of them
            return True


def _band(word: Word) -> str:
    """Name the band of lengths that a word is in."""
    if len(word) <= SHORT:
        return "small"
    return "medium" if len(word) <= MEDIUM else "large"


def _join_bands(answers: Mapping[Word, str]) -> dict[str, str]:
    """Give each band of lengths the group that it is marked in.

    A band with only one answer joins its neighbour, or printing a constant would earn marks.
    """
    answers_in: dict[str, set[tuple[str, ...]]] = {}
    for word, answer in answers.items():
        answers_in.setdefault(_band(word), set()).add(tuple(tokens(answer)))
    varied = [band for band, distinct in answers_in.items() if len(distinct) > 1]
    group = varied[0] if varied else next(iter(answers_in))
    group_of_band = {}
    for band in answers_in:
        if band in varied:
            group = band
        group_of_band[band] = group
    return group_of_band


def simpler_words(word: Word, operations: Sequence[str]) -> Iterator[Word]:
    """Yield words with fewer operations, or else earlier ones, for shrinking. None is empty.

    The boldest come first. The very simplest words come last, which makes a short result least.
    """
    with_an_earlier_operation = (
        (*word[:position], operation, *word[position + 1 :])
        for position in range(len(word))
        for operation in operations[: operations.index(word[position])]
    )
    simplest = takewhile(lambda other: other != word, first_words(operations))
    return chain(filter(None, shorter(word)), with_an_earlier_operation, simplest)
