"""An Interactive keeps its game in states that are merged rightly, and a setter gets notes."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from test_interactive_limits import minimal

import puzzleproof
from puzzleproof import LOST, WON, InputError, Interactive

# ---- Merges


class Left(NamedTuple):
    cell: int


class Right(NamedTuple):
    cell: int


@dataclass
class Sides(Interactive):
    """A `Left` equals a `Right`. If the side matters, only a `Right` can be won."""

    where: str
    side_matters: bool
    limit: int = 4

    def starts(self):
        return [Left(1), Right(1)] if self.where == "starts" else [Left(0), Left(2)]

    def commands(self):
        return ["left", "right", "!"]

    def act(self, state, command):
        if command == "!":
            is_won = state.cell == 1 and (type(state) is Right or not self.side_matters)
            return (WON if is_won else LOST), None
        if self.where == "two rows":
            return (Left(1) if state.cell == 0 else Right(1)), "ok"
        return (Right(1) if command == "right" and self.where == "a row" else Left(1)), "ok"


@pytest.mark.parametrize("where", ["starts", "a row", "two rows"])
def test_states_that_are_equal_but_unlike(where):
    with pytest.raises(InputError, match=r"Left\(cell=1\) and Right\(cell=1\)"):
        puzzleproof.check_claims(Sides(where, True))
    report = puzzleproof.check_claims(Sides(where, False))
    assert report.holds and [claim["strength"] for claim in report.claims] == ["tested"] * 2
    assert any("are equal by ==" in note for note in report.notes)


def test_a_state_that_is_changed_and_changed_back():
    @dataclass(unsafe_hash=True)
    class Cell:
        number: int = 0

    class Restless(Sides):
        def starts(self):
            return [Cell()]

        def act(self, state, command):
            state.number += {"left": -1, "right": 1, "!": 0}[command]
            return state, "ok"

    with pytest.raises(InputError, match="changed its state"):
        puzzleproof.check_claims(Restless("", False))


# ---- Games that are kept elsewhere than in a new state


@dataclass(unsafe_hash=True)
class Walker:
    cell: int = 0
    trail: list = field(default_factory=list, compare=False)


@dataclass
class FarGoal(Interactive):
    """Two steps are needed, and one is allowed. To ask `act` twice must not make up the other."""

    kept_in: str
    steps: int = 0
    limit = 1

    def starts(self):
        return [Walker()]

    def commands(self):
        return ["go", "!"]

    def act(self, state, command):
        if command == "!":
            return (WON if state.cell + len(state.trail) + self.steps > 1 else LOST), None
        state.cell += self.kept_in == "cell"
        state.trail += [command] * (self.kept_in == "trail")
        self.steps += self.kept_in == "self"
        return state, "ok"


def one_step(replies):
    return "!" if replies else "go"


def test_a_solver_is_not_proved_on_rules_that_change_things():
    with pytest.raises(InputError, match="changed its state"):
        puzzleproof.check_claims(FarGoal("cell"), solver=one_step)
    for kept_in, doubt in ("trail", "a part of a state became"), ("self", "changes self.steps"):
        report = puzzleproof.check_claims(FarGoal(kept_in), solver=one_step)
        assert report.claims[0]["strength"] == "tested" and doubt in " ".join(report.notes)


def test_a_start_that_is_changed_only_before_a_memo_has_it():
    made = {}

    class Dealt(FarGoal):
        def starts(self):
            if not made:
                yield (walker := Walker(trail=["go"]))
                walker.trail.clear()
                made[0] = walker
            else:
                yield made[0]

    with pytest.raises(InputError, match="yielded a state and then changed it"):
        puzzleproof.check_claims(Dealt(""))


def test_a_secret_on_self_is_doubted_but_a_cache_is_not():
    class Cached(Interactive):
        limit, names = 1, None

        def starts(self):
            return [1, 2]

        def commands(self):
            return ["?", "1", "2"]

        def act(self, state, command):
            self.names = self.names or {1: "1", 2: "2"}
            if command == "?":
                return state, self.names[state]
            return (WON if command == self.names[state] else LOST), None

    class Secretive(Cached):
        def starts(self):
            for secret in 1, 2:
                self.secret = secret
                yield 0

        def act(self, state, command):
            return (WON if command == str(self.secret) else LOST), None

    assert minimal(Cached())["strength"] == "proved"
    assert minimal(Secretive())["strength"] == "tested"


# ---- Notes for a setter


@dataclass(frozen=True)
class Sampled(Interactive):
    limit: int

    def starts(self):
        return [1, 2]

    def commands(self):
        return ["?", "1", "2"]

    def act(self, state, command):
        if command == "?":
            return state, str(state)
        return (WON if command == str(state) else LOST), None


def notes_on(rules):
    return " ".join(puzzleproof.check_claims(rules).notes)


def test_starts_that_may_be_a_sample():
    assert "only a sample" in notes_on(Sampled(30))
    assert "only a sample" not in notes_on(Sampled(1))


def test_fields_with_the_later_names():
    @dataclass(frozen=True)
    class Older(Sampled):
        max_games: int
        small_games: int
        rounds: int

    assert minimal(Older(1, 5, 6, 7))["facts"] == {"fewest": 1}

    @dataclass(frozen=True)
    class Typed(Sampled):
        max_games: int = 5

        def accepts(self, command):
            return command == "3"

        def large_games(self, random):
            return [(self, 3)]

    notes = notes_on(Typed(1))
    assert "without a type" in notes and "only some of its secrets" in notes


class Marked(str):
    """It prints as "no", but holds more."""

    def __new__(cls, secret):
        text = super().__new__(cls, "no")
        text.secret = secret
        return text

    def __hash__(self):
        return self.secret


class Marking(puzzleproof.Interactive):
    limit = 1

    def starts(self):
        return range(3)

    def commands(self):
        return ["?", "! 0", "! 1", "! 2"]

    def act(self, state, command):
        if command == "?":
            return state, Marked(state)
        return (puzzleproof.WON if command == f"! {state}" else puzzleproof.LOST), None


def test_a_player_gets_only_the_text_of_a_reply():
    assert puzzleproof.check_claims(Marking()).claims[0]["status"] == "refuted"
    report = puzzleproof.check_claims(Marking(), lambda r: f"! {r[0].secret}" if r else "?")
    assert "AttributeError" in report.claims[0]["counterexample"]["reason"]


def test_a_solvers_line_is_no_longer_than_the_judge_allows():
    report = puzzleproof.check_claims(Marking(), lambda replies: "?" + " " * 2**20)
    assert "at most 1,048,576 bytes" in report.claims[0]["counterexample"]["reason"]
