"""Tabulate a machine's reachable states by breadth-first search. Cost: states * operations."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, product
from typing import Any, NamedTuple

from ....models.kinds import Machine, S
from ...progress import Budget
from ...rules.guard import Guard, Sample, is_encodable
from ...rules.merging import BATCH, Answers, SeenStates
from ...rules.purity import Purity
from ...rules.user_code import failure_of, shown
from .labels import Labeller, as_printed, labeller_for
from .texts import Word, guard_on, operations_of

CHECK_EVERY = 4096  # new states, between two looks at the budget
DOUBTING_CALLS = 2000  # the fewest that are repeated on rules which may not be pure


class Table(NamedTuple):
    """States are numbered as they are found, so the start is 0 and nearer ones come first.

    Transitions are numbered too: `source * len(operations) + the operation's index`.
    """

    operations: Word
    states: Sequence[Any]  # the rules' own values
    next: Mapping[str, Sequence[int]]  # by operation, then by state: the state that follows
    outputs: Sequence[int]  # by state: an index into `labels` and `values`
    labels: Sequence[str]  # of the distinct outputs
    values: Sequence[object]  # one output for each label
    arrivals: Sequence[int]  # by state: the transition by which the search found it
    doubt: str = ""  # why the machine may be more than its table, as `Guard.conclude` gives it

    def label(self, state: int) -> str:
        """Return the label of a state's output."""
        return self.labels[self.outputs[state]]

    def states_along(self, word: Iterable[str]) -> Iterator[int]:
        """Yield the start, and the state after each operation."""
        return accumulate(word, lambda state, operation: self.next[operation][state], initial=0)

    def word_to(self, state: int) -> Word:
        """Return a shortest word that leads to the state. Every prefix of one is another."""
        return trace_back(self.operations, self.arrivals, state)

    def word_back_to_start(self) -> Word:
        """Return a shortest word that leads back to the start, or the empty one if none does."""
        for source, row in enumerate(zip(*self.next.values(), strict=True)):
            if 0 in row:
                return *self.word_to(source), self.operations[row.index(0)]
        return ()


def trace_back(operations: Word, arrivals: Sequence[int], state: int) -> Word:
    """Follow a search's arrivals from a state back to the start, and return the word."""
    word = []
    while state:
        state, index = divmod(arrivals[state], len(operations))
        word.append(operations[index])
    return tuple(reversed(word))


def explore(
    rules: Machine[Any],
    budget: Budget,
    operations: Word = (),
    labeller: Labeller | None = None,
    purity: Purity | None = None,
) -> Table:
    """Tabulate the rules. The operations and the labeller are their own, unless others are given.

    A user's machine comes with the watch on its `purity`, and is asked some things twice.
    Raises Undecided if there are more states than the budget allows.
    """
    guard, operations = guard_on(rules, purity), operations or operations_of(rules, purity)
    labeller, step = labeller or labeller_for(rules), guard.methods.step
    label = purity.watched("str", labeller) if purity else labeller  # an output's own code runs

    if purity:
        purity.require_constant("an operation", operations)

    def ask(state: object) -> Answers:
        following = [(name, guard.call("step", state, name)) for name in operations]
        return Answers({"output": label(guard.methods.output(state))}, "step", following)

    seen, width = SeenStates(guard, ask), len(operations)
    seen.number(guard.call("start"))
    states, arrivals, next_check = seen.states, array("q", [0]), 1
    targets = array("i")  # by transition
    while (done := len(targets) // width) < len(states):
        sources = states[done : done + BATCH // width + 1]
        if guard.states_can_change:  # it has to be recorded before the next state is asked about
            sources, step = sources[:1], partial(guard.call_leaving, "step")
        results = [step(state, operation) for state in sources for operation in operations]
        try:
            numbers = seen.numbers(results)
        except TypeError:
            for arguments, after in zip(product(sources, operations), results, strict=True):
                guard.check("step", arguments, after)  # it names the unhashable state
            raise
        for transition, number in enumerate(numbers, len(targets)):
            if number == len(arrivals):
                arrivals.append(transition)
        targets.extend(numbers)
        if len(states) > next_check:
            # States that never equal each other would only make the machine seem endless.
            source, index = divmod(arrivals[-1], width)
            guard.confirm("step", (states[source], operations[index]), states[-1])
            budget.spend(len(states))
            next_check = min(len(states) + CHECK_EVERY, budget.max_states)
    seen.finish()
    del seen  # to make room for the columns
    columns = {name: targets[index::width] for index, name in enumerate(operations)}
    table = Table(operations, states, columns, *_label_outputs(guard, states, label), arrivals)
    _require_steady_labels(guard, table, labeller)
    if purity:
        purity.note_results((operations, tuple(table.values)))
        _ask_again(guard, table, label)
    guard.watch.compare_all()  # since `output` has been called
    doubt = guard.watch.doubt or getattr(labeller, "doubt", "")
    return table._replace(doubt=guard.conclude(doubt))


def _ask_again(guard: Guard, table: Table, labeller: Labeller) -> None:
    """Repeat some calls in another order, or all if there is a doubt. Raise if an answer is new."""
    first, second = (operations_of(guard.rules, guard.purity) for _ in range(2))
    if first != second:
        raise guard.inconsistent("operations", (), list(first), list(second))
    states, sample, width = table.states, Sample(guard), len(table.operations)

    def confirm_output(state: object, number: int) -> None:
        """`state` equals the table's state with this number, so it must have that one's output."""
        first, second = table.label(number), labeller(guard.methods.output(state))
        if first != second:
            raise guard.inconsistent("output", (state,), first, second)

    confirm_output(guard.confirm("start", (), states[0]), 0)
    rounds = 1 + DOUBTING_CALLS // (len(states) * width) if guard.doubt else 1
    for _, source in product(range(rounds), reversed(range(len(states)))):
        for place in range(width) if guard.doubt else sample.due_among(width):
            operation = table.operations[place]
            target = table.next[operation][source]
            after = guard.confirm("step", (states[source], operation), states[target])
            confirm_output(after, target)


def state_cover(machine: Machine[S]) -> dict[S, Word]:
    """Return each reachable state, with a shortest word that leads to it."""
    table = explore(machine, Budget())
    return {state: table.word_to(number) for number, state in enumerate(table.states)}


# ---- Labels


def _label_outputs(
    guard: Guard, states: Sequence[Any], labeller: Labeller
) -> tuple[Sequence[int], list[str], list[object]]:
    """Return a table's `outputs`, `labels` and `values`."""
    numbers: dict[str, int] = {}
    outputs, values = array("i"), list[object]()
    output = (
        partial(guard.call_leaving, "output") if guard.states_can_change else guard.methods.output
    )
    for state in states:
        value = output(state)
        try:
            label = labeller(value)
        except (AttributeError, RecursionError, TypeError, ValueError) as error:
            cause = f"returned {shown(value)}, expected what can be written as a text"
            raise guard.wrong("output", (state,), f"{cause}; that {failure_of(error)}") from None
        outputs.append(numbers.setdefault(label, len(values)))
        if len(numbers) > len(values):
            values.append(value)
    if len(values) == 1 and values[0] is None:
        raise guard.wrong("output", (), "returned None in every state, expected what is seen")
    return outputs, list(numbers), values


def _require_steady_labels(guard: Guard, table: Table, labeller: Labeller) -> None:
    """Raise if a label shows an address or a set's order, which differ from run to run."""
    for number, (label, value) in enumerate(zip(table.labels, table.values, strict=True)):
        shows_address = " at 0x" in label and not isinstance(value, str)
        if not is_encodable(label):
            cause = f"returned {shown(value)}, expected what can be written in UTF-8"
            raise guard.wrong("output", (table.states[table.outputs.index(number)],), cause)
        if shows_address or (labeller is as_printed and _holds_set(value)):
            cause = f"returned {shown(value)}, expected what prints alike in every run"
            raise guard.wrong("output", (table.states[table.outputs.index(number)],), cause)


def _holds_set(value: Any) -> bool:
    if isinstance(value, (tuple, list)):
        return any(map(_holds_set, value))
    return isinstance(value, (set, frozenset)) and len(value) > 1
