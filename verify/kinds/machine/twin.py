"""Compare a user's second machine, the *twin*, with the rules.

The search is breadth first over their product: the pairs of states that one word leads to. The
rules' side of a pair is a state of their least machine. So while the two agree, each of the twin's
states is in one pair, and a twin without end is still refuted if it differs within the budget.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from ....errors import InputError
from ....models.kinds import Machine, overrides
from ...claims import Refuted, observe
from ...judge.suite import tokens
from ...rules.purity import Purity
from ...rules.puzzle_file import rules_class, rules_in
from ...rules.user_code import DEPTH, failure_of, mistake, recursion_limit, shown
from .conformance import first_words, random_words
from .labels import Labeller, for_twin
from .search import CHECK_EVERY, Table, trace_back
from .texts import Word, answer_to, guard_on, input_of, operations_of, outputs_after

if TYPE_CHECKING:
    from .puzzle import MachinePuzzle


def twin_in(solver: object, settings: Mapping[str, str]) -> tuple[Machine[Any], list[str]]:
    """Find the machine in what `--solver` gives: a loaded file, or an instance.

    A file's machine takes the settings that it has a field for. The others' names are returned.
    """
    twin, unused_settings = solver, []
    if isinstance(solver, ModuleType):
        fields = getattr(rules_class(solver), "__dataclass_fields__", ())
        unused_settings = [name for name in settings if name not in fields]
        twin = rules_in(solver, {name: text for name, text in settings.items() if name in fields})
    if not isinstance(twin, Machine):
        raise mistake(twin, f"found {type(twin).__name__}, expected a second Machine")
    return twin, unused_settings


@dataclass
class Pairing:
    """A puzzle's rules, and a twin that should give the same outputs."""

    puzzle: MachinePuzzle
    twin: Machine[Any]
    purity: Purity  # of the twin
    unused_settings: Sequence[str]  # the `--set` names that the twin has no field for

    @cached_property
    def labeller(self) -> Labeller:
        return for_twin(self.puzzle.labeller)

    @cached_property
    def table(self) -> Table:
        """The twin's table, over the rules' operations. Raises Refuted if an output differs."""
        own = {name: name for name in operations_of(self.twin, self.purity)}  # perhaps an enum's
        for operation in self.puzzle.table.operations:
            if operation not in own:
                self._refute((operation,), f"no operation {shown(operation)}")
        operations = tuple(map(own.__getitem__, self.puzzle.table.operations))
        least = self.puzzle.least.table
        module = sys.modules.get(type(self.twin).__module__)
        depth = getattr(module, DEPTH, sys.getrecursionlimit())
        with recursion_limit(depth):
            difference = self._search_pairs(least, operations)
        if difference:
            self._refute(*difference)
        with recursion_limit(depth):
            table = self.puzzle.table_of(operations, self)
        if not _agree(table, least):
            cause = "found that the machine's table differs from what the same calls first gave"
            raise mistake(self.twin, f"{cause}, expected a == b only if b == a, and pure methods")
        return table

    def _search_pairs(self, least: Table, operations: Word) -> tuple[Word, str] | None:
        """Return a shortest word after which the outputs differ, if any, and the twin's output."""
        labeller, budget = self.labeller, self.puzzle.budget
        twin, guard = self.purity.methods, guard_on(self.twin, self.purity)
        expected = [least.label(state) for state in range(len(least.states))]
        columns = [(index, (name, least.next[name])) for index, name in enumerate(operations)]
        # The start's output is not printed, so its pair counts as seen only when it recurs.
        # The twin's states are merged by ==, which the search for its table then holds to account.
        pairs, seen, arrivals = [(0, guard.call("start"))], set(), array("q", [0])
        for source, (rules_state, twin_state) in enumerate(pairs):
            for index, (operation, targets) in columns:
                try:
                    target, after = pair = targets[rules_state], twin.step(twin_state, operation)
                    try:
                        seen.add(pair)
                    except TypeError:
                        guard.check("step", (twin_state, operation), after)
                        raise
                    if len(seen) < len(pairs):  # the pair is not new
                        continue
                    got = labeller(twin.output(after))
                except (InputError, MemoryError):
                    raise
                except (Exception, SystemExit) as error:
                    word = (*trace_back(operations, arrivals, source), operation)
                    return word, failure_of(error)
                pairs.append(pair)
                arrivals.append(source * len(columns) + index)
                if got != expected[target]:
                    word = trace_back(operations, arrivals, len(seen))
                    self._confirm_last_output(word, got)
                    return word, got
                if len(seen) > budget.max_states or len(seen) % CHECK_EVERY == 1:
                    guard.confirm("step", (twin_state, operation), after)
                    budget.spend(len(seen), "pairs of states")
        return None

    def _confirm_last_output(self, word: Word, got: str) -> None:
        """Run the twin on the word again, since a counterexample has to be repeatable."""
        again = observe(lambda: self.labeller(list(outputs_after(self.twin, word))[-1]))
        if again != got:
            found = f"the output {got[:200]} after {shown(list(word))}, and then {again!s:.200}"
            raise mistake(self.twin.step, f"found {found}, expected the same when asked twice")

    def _refute(self, word: Word, got: str) -> NoReturn:
        listed = {name: name for name in self.puzzle.table.operations}
        word = tuple(map(listed.__getitem__, word))
        *_, last = outputs_after(self.puzzle.rules, word)
        raise Refuted(
            input=input_of(self.puzzle.rules, word),
            property=f"the output after operation {len(word):,}; no shorter input differs",
            expected=self.puzzle.labeller(last),
            got=got,
        )

    def compare_answers(self, seed: int) -> int:
        """Test the twin's own `answer`, which no table holds. Returns the number of inputs."""
        if not overrides(self.twin, "answer"):
            return 0
        rules, operations = self.puzzle.rules, self.puzzle.table.operations
        longer = random_words(operations, self.puzzle.max_operations, seed)
        words = [*first_words(operations), *sorted(longer, key=len)]
        for word in words:
            expected, got = answer_to(rules, word), observe(answer_to, self.twin, word)
            if tokens(str(got)) != tokens(expected):
                what = "the solver's own answer(), though the outputs are the same"
                raise Refuted(
                    input=input_of(rules, word), property=what, expected=expected, got=got
                )
        return len(words)

    def classes(self) -> Sequence[int]:
        """Return, for each of the twin's states, the least machine's state that behaves alike."""
        least, table = self.puzzle.least.table, self.table
        classes = _classes(table, least)
        if not (self.starts_alike() or table.word_back_to_start()):
            classes[0] = len(least.states)  # a class of its own: no state behaves as this start
        return classes

    def starts_alike(self) -> bool:
        """Say whether the two starts have the same output."""
        return self.table.label(0) == self.puzzle.table.label(0)


def _classes(table: Table, least: Table) -> array[int]:
    """Return, for each state, the least machine's state after some word that leads to it."""
    classes = array("i", [0]) * len(table.states)
    for source in range(len(classes)):
        for operation, targets in table.next.items():
            classes[targets[source]] = least.next[operation][classes[source]]
    return classes


def _agree(table: Table, least: Table) -> bool:
    """Say whether two tables give the same output after every word but the empty one."""
    classes = _classes(table, least)
    for operation, targets in table.next.items():
        expected = least.next[operation]
        found = list(map(classes.__getitem__, targets))
        if found[0] != expected[0] or found != list(map(expected.__getitem__, classes)):
            return False
    reached = range(0 if table.word_back_to_start() else 1, len(classes))
    return all(table.label(state) == least.label(classes[state]) for state in reached)
