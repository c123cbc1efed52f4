"""`act` as a table: a row for each state within reach, and in it an outcome for each command."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, repeat
from typing import Any

from ....errors import Undecided
from ....models.kinds import LOST, WON, End
from ...rules.guard import CHANGED, Sample, fingerprint
from ...rules.merging import Answers, SeenStates
from .dialogue import as_sent
from .guarded import InteractiveGuard

WINS, LOSES = -1, -2  # in place of a next state's number
WRONG_ANSWER, RIGHT_ANSWER = 0, 1  # the two outcomes that have no reply

ENTRIES_A_STATE = 20  # the table's cap, as a multiple of the cap on states
CHECKED_CALLS = 500  # the first ones, which are made once more through the guard
ENTRIES_A_REPORT = 20_000  # between two reports of progress


class TooLarge(Undecided):
    """A game has too many starts, commands or states to be searched."""


@contextmanager
def sized_up() -> Iterator[None]:
    """Turn a spent budget into TooLarge, whose message names the way to play such a game."""
    try:
        yield
    except TooLarge:
        raise
    except Undecided as stop:
        raise TooLarge(f"{stop}, or large_games for a size that is only played") from None


class Table:
    """`rows[state][command]` is an *outcome*: a number that indexes `after` and `replies`.

    States are numbered breadth first, so those that have no row yet come last. Every merge of two
    states is checked, and any doubt about one is in `guard.doubt` when `grow` returns.
    """

    def __init__(
        self, guard: InteractiveGuard, starts: Sequence[Any], commands: Sequence[str]
    ) -> None:
        self.guard, self.commands, self.opening = guard, commands, guard.opening()
        self.budget = guard.budget
        self._seen = SeenStates(guard, self._answers)
        self.states, self.numbers = self._seen.states, self._seen.known
        self._seen.numbers(starts)
        self.starts = tuple(range(len(self.states)))
        self.depths = [0] * len(self.states)  # the fewest actions that lead to each state
        self.rows: list[tuple[int, ...]] = []
        self.after = [LOSES, WINS]
        self.replies: list[str | None] = [None, None]
        self._outcomes: dict[tuple[int, str], int] = {}  # by the next state's number and the reply
        self._sample = Sample(guard)
        self._checked_rows, self._unchecked_calls = 0, CHECKED_CALLS

    def reaches(self, depth: int) -> bool:
        """Say whether every state within so many actions of a start has its row."""
        return self.is_complete or self.depths[len(self.rows)] > depth

    @property
    def is_complete(self) -> bool:
        """Whether every state that can be reached at all has its row."""
        return len(self.rows) == len(self.states)

    def columns(self, states: Iterable[int]) -> Iterator[tuple[int, ...]]:
        """Yield, for each command, its outcomes in these states."""
        return zip(*(self.rows[state] for state in states), strict=True)

    def grow(self, depth: int) -> None:
        """Add rows until the table reaches this depth, or raise TooLarge."""
        if not self.reaches(depth):
            with sized_up():
                self._add_rows(depth)
        if self._checked_rows < len(self.rows):
            self._seen.finish()
            self._checked_rows = len(self.rows)

    def _add_rows(self, depth: int) -> None:
        most = ENTRIES_A_STATE * self.budget.max_states
        rows_a_report = max(1, ENTRIES_A_REPORT // len(self.commands))
        while not self.reaches(depth):
            # If all the states found so far need a row, the table is sure to get that large.
            due = len(self.states) if self.depths[-1] <= depth else len(self.rows)
            if due * len(self.commands) > most:
                raise Undecided(
                    f"{due:,} states by {len(self.commands):,} commands make a table of more "
                    f"than {most:,} entries; see --max-states"
                )
            if len(self.rows) % rows_a_report == 0 or len(self.states) > self.budget.max_states:
                self.budget.spend(len(self.states))
            self._add_row()

    def _add_row(self) -> None:
        """Work out the next state's row, and ask again for the entries that are in the sample."""
        state, commands = self.states[len(self.rows)], self.commands
        row = self._checked_outcomes(state, commands)
        places = self._sample.due_among(len(commands))
        if self.guard.purity:
            for command in islice(commands, self._unchecked_calls):
                self.guard.call("act", state, command)  # it looks at the memory after each one
            self._unchecked_calls = max(0, self._unchecked_calls - len(commands))
            self.guard.purity.spot_check()
        due = slice(places.start, None, places.step)
        if places and (again := self._checked_outcomes(state, commands[due])) != row[due]:
            for command, first, second in zip(commands[due], row[due], again, strict=True):
                if first != second:
                    results = self._result(first), self._result(second)
                    raise self.guard.inconsistent("act", (state, command), *results)
        deeper = self.depths[len(self.rows)] + 1
        self.depths += repeat(deeper, len(self.states) - len(self.depths))
        self.rows.append(tuple(row))

    def _checked_outcomes(self, state: Any, commands: Sequence[str]) -> list[int]:
        """Once a state that can change has been met, each result is examined as it is given."""
        before = fingerprint(state)
        if not self.guard.states_can_change:
            row = self._outcomes_in(state, commands)
            if not self.guard.states_can_change:
                if fingerprint(state) != before:
                    raise self.guard.wrong("act", (state,), CHANGED)
                return row
        row = []
        for command in commands:
            row += self._outcomes_in(state, [command])
            if fingerprint(state) != before:
                raise self.guard.wrong("act", (state, command), CHANGED)
        return row

    def _outcomes_in(self, state: Any, commands: Sequence[str]) -> list[int]:
        """Call `act` with each command. This is the hot loop, so the commonest results come first.

        A state that is given back as the very same object is no merge, and needs no check.
        """
        act, lost = self.guard.methods.act, LOST
        row: list[int] = []
        staying: dict[str, int] = {}  # the outcomes that keep the state, by reply
        places, moved, replies = [], [], []  # of the results that lead to another state
        try:
            for command in commands:
                after, reply = result = act(state, command)
                if reply is None and after is lost:
                    row.append(WRONG_ANSWER)
                    continue
                if after is state and type(reply) is str and reply in staying:
                    row.append(staying[reply])
                    continue
                if type(reply) is not str or type(result) is not tuple:
                    self.guard.check("act", (state, command), result)
                    reply = as_sent(reply)
                if reply is None:
                    if after is not WON:
                        self.guard.silent_call = self.guard.silent_call or (state, command)
                    row.append(RIGHT_ANSWER if after is WON else WRONG_ANSWER)
                elif after is state:
                    staying[reply] = self._outcome(len(self.rows), reply, command)
                    row.append(staying[reply])
                elif type(after) is End:
                    row.append(self._outcome(WINS if after is WON else LOSES, reply, command))
                else:
                    places.append(len(row))
                    moved.append(after)
                    replies.append(reply)
                    row.append(WRONG_ANSWER)  # until the state has its number
            numbers = self._seen.numbers(moved) if moved else []
        except (TypeError, ValueError):  # a result may be no pair, or hold an unhashable state
            for command in commands:
                self.guard.call("act", state, command)  # it names the call
            raise
        for place, number, reply in zip(places, numbers, replies, strict=True):
            row[place] = self._outcome(number, reply, commands[place])
        return row

    def _outcome(self, after: int, reply: str, command: str) -> int:
        """Return an outcome's number. Its reply is examined only when the outcome is new."""
        outcome = self._outcomes.setdefault((after, reply), len(self.after))
        if outcome == len(self.after):
            self.after.append(after)
            self.replies.append(reply)
            call = self.states[len(self.rows)], command
            self.guard.check("act", call, self._result(outcome))
        return outcome

    def _result(self, outcome: int) -> tuple[Any, str | None]:
        """Return what `act` gives for this outcome."""
        after = self.after[outcome]
        state = self.states[after] if after >= 0 else WON if after == WINS else LOST
        return state, self.replies[outcome]

    def _answers(self, state: Any) -> Answers:
        """Ask the rules all about a state, which is equal to another but differs inside."""
        following = []
        for command in self.commands:
            after, reply = self.guard.call("act", state, command)
            is_wrong_answer = reply is None and after is not WON
            following.append(((command, reply), LOST if is_wrong_answer else after))
        return Answers({}, "act", following)
