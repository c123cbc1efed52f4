"""A user's game behind the guard: the forms of its results, and minimax within the budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ....errors import ended
from ....models.kinds import Game, offers
from ...cases.guarded import GuardedCases, an_answer, is_literal, is_whole
from ...progress import Budget
from ...rules.guard import TOO_LARGE, Form, Listing, Sample, a_state, a_writable_number
from ...rules.merging import Answers, SeenStates
from ...rules.purity import Purity
from ...rules.shapes import shape_of
from ...rules.user_code import shown
from .search import WORDS, Cycle, Solution, solved

REPORT_EVERY = 10_000  # states


def a_player(value: object) -> str | None:
    return None if is_whole(value) and int(value) in (0, 1) else "0 for First or 1 for Second"


def a_gain(value: object) -> str | None:
    return a_writable_number(int(value)) if is_whole(value) else "a whole number"


def a_verdict(value: object) -> str | None:
    is_text = type(value) is str or (isinstance(value, str) and is_literal(value))
    return None if is_text and value in WORDS else "'First', 'Second' or 'Draw'"


def a_verdict_spelled(value: object) -> str | None:
    return an_answer(value if isinstance(value, str) and value.strip() else None)


FORMS: dict[str, Form | Listing] = {
    "player": a_player,
    "moves": Listing("states"),  # the search hashes each anyway, so `search` checks them
    "outcome": a_verdict,
    "move_gain": a_gain,
    "answer": a_verdict_spelled,
}


class GuardedGame(GuardedCases, Game[Any]):
    """The same game as `rules`, but a result of the wrong form raises an `InputError`."""

    rules: Game[Any]

    def __init__(self, rules: Game[Any], budget: Budget, purity: Purity | None = None) -> None:
        super().__init__(rules, FORMS, budget, purity)
        self._methods = self.guard.methods
        self.has_scores = offers(rules, "move_gain")
        self._sample = Sample(self.guard)  # each search begins a new one
        self._latest: tuple[object, Sequence[object]] = None, ()  # a state and its moves

    def player(self, state: Any) -> int:
        player: int = self._methods.player(state)
        if type(player) is not int or player not in (0, 1):  # the usual answer spares the guard
            self.guard.check("player", [state], player)
        return player

    def moves(self, state: Any) -> list[Any]:
        """A search asks this once for each state, so here the sample takes its calls."""
        if self._sample.is_due():
            moves = self._sampled_moves(state)
        else:
            given = self._methods.moves(state)
            moves = given if type(given) is list else self.guard.check("moves", [state], given)
        self._latest = state, moves
        if self.guard.states_can_change and shape_of(type(state)).can_change:
            self._suspect_undone_moves(state, sum(after is state for after in moves))
        return moves

    def _suspect_undone_moves(self, state: Any, times: int) -> None:
        """Moves that are made on a state, listed and taken back would look like a draw."""
        if times > 1:
            cause = f"gave that very object {times:,} times, expected a new state for each move"
            raise self.guard.wrong("moves", [state], cause)
        if times:
            doubt = f"moves gave back the very object {shown(state)}, perhaps with a move undone"
            self.guard.doubt = self.guard.doubt or doubt

    def _sampled_moves(self, state: Any) -> list[Any]:
        moves: list[Any] = self._sample.call("moves", state)
        self._sample.add("player", (state,), self.player(state))
        if not (moves or self.has_scores):
            self._sample.add("outcome", (state,), self.outcome(state))
        return moves

    def outcome(self, state: Any) -> str:
        verdict: str = self.guard.call("outcome", state)
        return verdict

    def move_gain(self, state: Any, after: Any) -> int:
        if self.guard.states_can_change:  # `after` has no record if it equals a kept state
            with self.guard.watch.leaving(after, "move_gain"):
                gain = self._methods.move_gain(state, after)
            self.guard.watch.check_caches_within([after])
        else:
            gain = self._methods.move_gain(state, after)
        if type(gain) is not int or abs(gain) >= TOO_LARGE:  # the usual answer spares the guard
            gain = int(self.guard.check("move_gain", [state, after], gain))
        if self._sample.is_due():
            self._sample.add("move_gain", (state, after), gain)
        return gain

    def printed(self, verdict: str) -> str:
        """Return what a program prints for a verdict, with its line end."""
        return ended(self.guard.call_twice("answer", verdict))

    def search(
        self,
        texts: Sequence[str],
        order: Callable[[Any], Any] | None = None,
        keep_first_moves: bool = False,
    ) -> Solution:
        """Solve these cases by minimax, and then ask the rules a sample of the questions again.

        The options are as for `solved`.
        """
        self._sample = Sample(self.guard)
        starts = self._sample.start_states("start", texts)
        seen = SeenStates(self.guard, self._answers)
        gain = self.move_gain if self.has_scores else None
        try:
            solution = solved(self, starts, self._spend, order, seen, gain, keep_first_moves)
        except Cycle as cycle:
            seen.finish()  # a wrong merge of two states can make a cycle too
            state, after = cycle.args
            found = f"gave {shown(after)}, from which play can come back"
            cause = f"{found}, expected no cycle in a game with move_gain"
            raise self.guard.wrong("moves", [state], cause) from None
        except TypeError:
            self._require_hashable_moves()
            raise
        self._sample.ask_again()
        seen.finish()
        return solution

    def _answers(self, state: Any) -> Answers:
        """Return all that minimax asks about a state."""
        moves = self.guard.call("moves", state)
        self._latest = state, moves
        self._require_hashable_moves()
        said: dict[str, object] = {"player": self.player(state)}
        if self.has_scores:
            gained = [(self.guard.call("move_gain", state, after), after) for after in moves]
            return Answers(said, "moves", gained)
        if not moves:
            said["outcome"] = self.outcome(state)
        return Answers(said, "moves", [(None, after) for after in moves])

    def _spend(self, states: int) -> int:
        self.budget.spend(states)
        return min(states + REPORT_EVERY, self.budget.max_states)

    def _require_hashable_moves(self) -> None:
        state, moves = self._latest
        for after in moves:
            if expected := a_state(after):
                cause = f"gave {shown(after)}, expected {expected}"
                raise self.guard.wrong("moves", [state], cause) from None
