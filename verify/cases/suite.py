"""The judge's inputs: the listed ones, joined into a few if the rules can, and then the large ones.

What the judge calls a case is one run of a program. Here that is an `Input`, with its own cases.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, combinations
from math import ceil
from random import Random
from typing import TYPE_CHECKING, Any

from ...errors import counted, ended
from ..judge.process import Program
from ..judge.suite import Attempt, Attempts, Suite, first_match, run_batch, shorter, spread_sample
from .answers import Case

if TYPE_CHECKING:
    from .puzzle import CasePuzzle

PARTS = 3  # the most groups that the listed inputs are marked in
MOST_JOINED = 1000  # cases in one input
FEW = 10  # up to so many cases in an input, shrinking tries everything that it knows
SLOW = 0.8  # the share of the time limit from which the parts of an input explain its time-out
MIXED_INPUTS = 3  # for each group, the most inputs that have its cases in a random order


@dataclass(frozen=True)
class Input:
    """An input carries its answers, so that no search runs in the judge's threads."""

    text: str
    cases: Sequence[Case] = field(compare=False, repr=False)
    is_joined: bool = field(default=False, compare=False)  # by us, and not by the setter

    @property
    def answer(self) -> str:
        return "".join(case.answer for case in self.cases)


@dataclass(frozen=True)
class CaseSuite(Suite[Input]):
    puzzle: CasePuzzle[Any]
    seed: int = 0
    # If one answer is right, a package must spell it exactly as its solution does.
    spelled_by_solve: bool = False

    # ---- The inputs that the rules give

    @cached_property
    def listed(self) -> list[Input]:
        puzzle, cases = self.puzzle, self.puzzle.listed_cases
        if self.spelled_by_solve and (solver := puzzle.rules_solver):
            cases = {text: cases[text]._replace(answer=solver.printed(text)) for text in cases}
        inputs = puzzle.guarded.listed.items()
        return [self._given(text, [cases[case] for case in own], "inputs") for text, own in inputs]

    @cached_property
    def large(self) -> list[Input]:
        puzzle, rules = self.puzzle, self.puzzle.guarded
        answered = puzzle.solved_cases if self.spelled_by_solve else puzzle.answered
        return [
            self._given(text, answered(rules.split(text)), "large_inputs")
            for text in puzzle.large_inputs(self.seed)
        ]

    def _given(self, text: str, cases: Sequence[Case], source: str) -> Input:
        self.puzzle.guarded.require_legal(text, source)
        if len(cases) > 1:
            self.puzzle.require_readable(cases)
        return Input(text, cases)

    # ---- Joining

    def joined(self, cases: Sequence[Case]) -> Input | None:
        """Return one input with these cases, or None if the rules do not allow that."""
        text = self.puzzle.guarded.join([case.text for case in cases])
        return None if text is None else Input(text, cases, is_joined=True)

    def _packed(self, cases: Sequence[Case], most: int = MOST_JOINED) -> Iterator[Input]:
        """Yield the cases in order, in inputs that are as full as the rules allow.

        Cases that the rules allow in none of the inputs tried are left out.
        """
        done, size, misses = 0, most, 0
        while done < len(cases):
            if found := self._fullest(cases[done : done + most], size):
                size, misses = len(found.cases), 0
                self.puzzle.require_readable(found.cases[:2])
                yield found
                done += size
            else:
                done, misses = done + 2**misses, misses + 1

    def _fullest(self, cases: Sequence[Case], guess: int) -> Input | None:
        """Join as many of the first cases as may be, by a binary search that begins at a guess."""
        found, low, high, size = None, 0, len(cases), min(guess, len(cases))
        while low < high:
            if larger := self.joined(cases[:size]):
                found, low = larger, size
            else:
                high = size - 1
            size = size + 1 if larger and size == guess else (low + high + 1) // 2
        return found

    def _joined_part(self, part: Sequence[Input]) -> list[Input]:
        """Join a part's cases in their order, and then again in a random one.

        State that is left over often shows only where a small case follows a larger one.
        """
        cases = [case for given in part for case in given.cases]
        inputs = list(self._packed(cases))
        sent = {case.text for joined in inputs for case in joined.cases}
        # A listed input stays if it has no case, or one that is legal only in its company.
        kept = [each for each in part if not each.cases or not sent.issuperset(_texts(each))]
        size = sum(len(joined.cases) for joined in inputs[:MIXED_INPUTS])
        mixed = Random(self.seed).sample(cases, size)
        return [*inputs, *kept, *self._packed(mixed)]

    # ---- Groups

    @cached_property
    def listed_parts(self) -> list[list[Input]]:
        """The runs on the listed cases, in thirds."""
        if not self.puzzle.guarded.joins:
            return list(map(list, _thirds(self.listed)))
        rules, parts = self.puzzle.guarded, _thirds(self.listed)
        cases = next(filter(None, rules.listed.values()))
        rules.require_legal(rules.guard.call_twice("join_cases", cases), "join_cases")
        if len(parts) < PARTS:  # the setter has joined them already
            alone = [self.joined([case]) for given in self.listed for case in given.cases]
            parts = _thirds(list(filter(None, alone))) if all(alone) else parts
        runs = [self._joined_part(part) for part in parts]
        # The first case goes alone, so that a program that fails on everything does so at once.
        first = self.joined([self._known[0]])
        return [[first, *runs[0]] if first else runs[0], *runs[1:]]

    @cached_property
    def _large_part(self) -> list[Input]:
        """The large inputs, and one in which a small case follows the longest of their cases."""
        cases = [case for given in self.large for case in given.cases]
        if not (cases and self.puzzle.guarded.joins):
            return self.large
        pair = self.joined([max(cases, key=lambda case: len(case.text)), self._known[-1]])
        return [*self.large, pair] if pair else self.large

    @cached_property
    def _groups(self) -> dict[Input, str]:
        """The name of each input's group.

        A part with only one answer joins its neighbour, or a constant would earn its mark.
        """
        groups: list[list[Input]] = []
        for part in *self.listed_parts, self._large_part:
            if groups and not (_has_several_answers(groups[-1]) and _has_several_answers(part)):
                groups[-1] += part
            else:
                groups.append(list(part))
        names: dict[Input, str] = {}
        for number, group in enumerate(groups, 1):
            for given in group:
                names.setdefault(given, "large" if group == self._large_part else f"part-{number}")
        return names

    def cases(self) -> list[Input]:
        return list(self._groups)

    def group(self, case: Input) -> str:
        return self._groups.get(case, "large")

    # ---- Running

    def files(self, case: Input) -> dict[str, str]:
        return {"input.txt": ended(case.text)}

    def expected(self, case: Input) -> str:
        return case.answer

    def attempt(self, program: Program, case: Input) -> Attempt:
        return self._timed_attempt(program, case)[0]

    def _timed_attempt(self, program: Program, given: Input) -> tuple[Attempt, float]:
        """Run one input, and return the attempt with the CPU seconds that its cases need in all.

        Without `validate_input`, nothing says that the cases we joined must fit the time limit
        together. So a time-out is forgiven if they pass in parts, and are slow there too.
        """
        answers = self.puzzle.answers
        is_plain = len(given.cases) == 1 and not (answers.reads or answers.ignore_case)
        check = None if is_plain else partial(answers.fault, given.cases)
        whole = run_batch(program, given.answer, self.input(given), check=check)
        is_our_choice = given.is_joined and not self.puzzle.guarded.validates
        if not (whole.ruling == "TLE" and is_our_choice and len(given.cases) > 1):
            return whole, whole.seconds
        attempts, total = [], 0.0
        for tenth in self._packed(given.cases, ceil(len(given.cases) / 10)):
            attempt, seconds = self._timed_attempt(program, tenth)
            if attempt.fault:
                return whole, whole.seconds
            attempts.append(attempt)
            total += seconds
        if total < SLOW * program.time_limit:
            return whole, whole.seconds
        return max(attempts, key=lambda attempt: attempt.seconds), total

    # ---- Shrinking

    @cached_property
    def _known(self) -> list[Case]:
        """The listed cases, simplest first."""
        return list({case.text: case for given in self.listed for case in given.cases}.values())

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {case.text: rank for rank, case in enumerate(self._known)}

    def smaller(self, case: Input) -> Iterable[Input]:
        """Only the rules know which texts are cases, so no new one is made up."""
        if self.puzzle.guarded.joins:
            cases = tuple(case.cases)
            return filter(None, map(self.joined, chain(self._fewer(cases), self._easier(cases))))
        briefer = (other for other in self.large if len(other.text) < len(case.text))
        return sorted(briefer, key=lambda other: len(other.text))

    def _fewer(self, cases: tuple[Case, ...]) -> Iterator[tuple[Case, ...]]:
        """Yield shorter lists of cases. The later go first, since the earlier are the simpler."""
        yield from (rest[::-1] for rest in shorter(cases[::-1]) if rest)
        if 2 < len(cases) <= FEW:
            yield from chain(combinations(cases, 1), combinations(cases, 2))
        if len(cases) > 2:  # what builds up over many small cases may do so over a few large ones
            for filler in self._known[-1], max(self._known, key=lambda case: len(case.text)):
                yield (filler,) * (len(cases) - 2) + cases[-1:]
                yield (filler,) * (len(cases) - 1)

    def _easier(self, cases: tuple[Case, ...]) -> Iterator[tuple[Case, ...]]:
        """Yield the list with one of its cases replaced by a simpler one."""
        large = [case for given in self.large for case in given.cases]
        for at, case in enumerate(cases if len(cases) <= FEW else ()):
            rank = self._ranks.get(case.text, len(self._known))
            halvings = (rank - (rank >> shift) for shift in range(1, rank.bit_length()))
            others = [self._known[each] for each in sorted({*range(min(rank, FEW)), *halvings})]
            if case.text not in self._ranks:
                briefer = (other for other in large if len(other.text) < len(case.text))
                by_length = sorted(briefer, key=lambda other: len(other.text))
                others += by_length[:: len(by_length) // FEW + 1]
            yield from ((*cases[:at], other, *cases[at + 1 :]) for other in others)

    # ---- Reporting

    def misreading(self, failure: Input, attempts: Attempts[Input]) -> str | None:
        runs = [given for part in self.listed_parts for given in part]
        cases = [case for given in (*self.listed, *self.large) for case in given.cases]
        known = {
            name: lambda given, answer=answer: "".join(ended(answer(each)) for each in given.cases)
            for name, answer in self.puzzle.misreadings(cases).items()
        }
        examples = [failure, *self.samples(), *spread_sample(runs)]
        return first_match(known.items(), list(dict.fromkeys(examples)), attempts)

    def samples(self) -> list[Input]:
        """Return short inputs with the puzzle's samples in them."""
        cases = self.puzzle.samples(self._known)
        if self.puzzle.guarded.joins and (inputs := list(self._packed(cases))):
            return inputs
        by_length = sorted(self.listed, key=lambda given: len(given.cases))
        holders = (next(each for each in by_length if case.text in _texts(each)) for case in cases)
        return list(dict.fromkeys(holders))

    def guarantee(self) -> str:
        rules = self.puzzle.guarded
        listed = counted(len(self._known), rules.noun)
        shown = f"The program gives {self.puzzle.what_is_given} the {listed}"
        sent = f", sent in {counted(sum(map(len, self.listed_parts)), 'input')}"
        large = counted(len(self.large), "large input")
        sampled = f" It agrees with the puzzle's solve on {large}, with seed {self.seed}."
        return (
            f"{shown} that the puzzle lists{sent if rules.joins else ''}."
            f"{sampled if self.large else ''} Nothing is shown of any other input."
        )


def _texts(given: Input) -> list[str]:
    return [case.text for case in given.cases]


def _thirds(inputs: Sequence[Input]) -> list[Sequence[Input]]:
    size = ceil(len(inputs) / PARTS)
    return [inputs[first : first + size] for first in range(0, len(inputs), size)]


def _has_several_answers(inputs: Iterable[Input]) -> bool:
    return len({tuple(case.answer.split()) for given in inputs for case in given.cases}) > 1
