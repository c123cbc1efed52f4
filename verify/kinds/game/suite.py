"""Any game's suite: every listed input, and then the large ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from operator import attrgetter
from random import Random
from typing import NamedTuple

from ....errors import counted, ended
from ...judge.suite import Attempts, Suite, first_match
from .study import Study

PARTS = 3  # groups of listed inputs, at most
SWAPPED = {"First": "Second", "Second": "First", "Draw": "Draw"}


class Input(NamedTuple):
    """It carries its answer, so that the judge's threads run none of the user's code."""

    text: str
    verdict: str
    answer: str


@dataclass(frozen=True)
class GameSuite(Suite[Input]):
    study: Study
    seed: int = 0

    def case(self, text: str) -> Input:
        verdict = self.study.expected(text)
        return Input(text, verdict, ended(self.study.checked.answer(verdict)))

    @cached_property
    def listed(self) -> list[Input]:
        return list(map(self.case, self.study.listed.values))

    @cached_property
    def large(self) -> list[Input]:
        checked = self.study.checked
        texts = checked.large_inputs(Random(self.seed))
        if texts and not self.study.solver:
            raise checked.wrong("large_inputs", (), "gave inputs, expected a solve to answer them")
        return [self.case(text) for text in texts if text not in self.study.listed.values]

    @cached_property
    def _groups(self) -> dict[Input, str]:
        """A part with only one answer joins its neighbour, or a constant would earn its mark."""
        size = ceil(len(self.listed) / PARTS)
        parts = [self.listed[at : at + size] for at in range(0, len(self.listed), size)]
        groups: list[list[Input]] = []
        for part in *parts, self.large:
            if groups and not (_is_mixed(groups[-1]) and _is_mixed(part)):
                groups[-1] += part
            else:
                groups.append(list(part))
        return {
            case: "large" if group == self.large else f"part-{number}"
            for number, group in enumerate(groups, 1)
            for case in group
        }

    def cases(self) -> list[Input]:
        return self.listed + self.large

    def group(self, case: Input) -> str:
        return self._groups.get(case, "large")

    def files(self, case: Input) -> dict[str, str]:
        return {"input.txt": ended(case.text)}

    def expected(self, case: Input) -> str:
        return case.answer

    def smaller(self, case: Input) -> Iterable[Input]:
        """Only the rules know which texts are inputs, so no new one is made up."""
        shorter = (each for each in self.large if len(each.text) < len(case.text))
        return sorted(shorter, key=lambda each: len(each.text))

    def misreading(self, failure: Input, attempts: Attempts[Input]) -> str | None:
        answers = {case.verdict: case.answer for case in self.cases()}
        known: dict[str, Callable[[Input], str]] = {
            "the players are swapped": lambda case: answers.get(SWAPPED[case.verdict], ""),
            "it prints First, Second or Draw, not the puzzle's own words": attrgetter("verdict"),
        }
        spread = self.listed[:: len(self.listed) // 50 + 1]
        examples = [failure, *{case.verdict: case for case in self.listed}.values(), *spread]
        return first_match(known.items(), list(dict.fromkeys(examples)), attempts)

    def guarantee(self) -> str:
        listed, large = counted(len(self.listed), "input"), counted(len(self.large), "large input")
        sampled = f" It agrees with the puzzle's solve on {large}, with seed {self.seed}."
        return (
            f"The program gives the minimax value of the {listed} that the puzzle lists."
            f"{sampled if self.large else ''} Nothing is shown of any other input."
        )


def _is_mixed(cases: Iterable[Input]) -> bool:
    return len({tuple(case.answer.split()) for case in cases}) > 1
