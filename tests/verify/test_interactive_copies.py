"""A copy of some rules follows another limit, however they keep their own."""

import threading
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from random import Random
from types import SimpleNamespace

import pytest

import puzzleproof
from puzzleproof import LOST, WON, Interactive
from puzzleproof.verify.kinds.interactive.finder import StrategyFinder
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle


def minimal(rules):
    return puzzleproof.check_claims(rules).claims[1]


class Punctual(Interactive):
    """Won on the very last action, and only if the limit is 2 or 5."""

    def starts(self):
        return [1]

    def commands(self):
        return ["go"]

    def act(self, state, command):
        return (state + 1 if state < self.last else WON if state in (2, 5) else LOST), "ok"


class Attribute(Punctual):
    limit = 5
    last = property(lambda self: type(self).limit)


class Property(Punctual):
    limit = property(lambda self: 5)
    last = cached_property(lambda self: self.limit)


class Stored(Punctual):
    def __init__(self):
        self.limit = 5
        self.last = self.limit


class Passed(Punctual):
    def __init__(self, limit=5):
        self.limit = self.last = limit


@dataclass(frozen=True, slots=True)
class Derived(Punctual):
    limit: int = 5
    last: int = field(init=False)

    def __post_init__(self):
        object.__setattr__(self, "last", self.limit)


class Remembering(Punctual):
    limit = 5
    last = property(lambda self: self.limit)

    def __init__(self):
        self.memo = {}

    def act(self, state, command):
        if state not in self.memo:
            self.memo[state] = super().act(state, command)
        return self.memo[state]


class Dispatching(Punctual):
    limit = 5
    last = property(lambda self: self.limit)

    def __init__(self):
        self.handlers = {"go": super().act}

    def act(self, state, command):
        return self.handlers[command](state, command)


class Seeded(Stored):
    def __init__(self):
        super().__init__()
        self.random = Random(1)


class ByDefault(Punctual):
    def __init__(self, limit=5, last=None):
        self.limit, self.last = limit, limit if last is None else last


class ByItsDict(Punctual):
    last = property(lambda self: vars(self)["limit"])

    def __init__(self):
        self.limit = 5


class WithSetter(Punctual):
    limit = property(lambda self: self.last, lambda self, value: setattr(self, "last", value))

    def __init__(self):
        self.limit = 5


class PassedOn(Passed):
    def __init__(self, **options):
        super().__init__(**options)


class FromItsDict(Punctual):
    def __init__(self):
        self.limit = 5
        self.last = SimpleNamespace(**vars(self)).limit


class OwnCache(Punctual):
    limit = 5
    last = property(lambda self: self.recall())

    def __init__(self):
        self.recall = cache(lambda: self.limit)


KINDS = [Attribute, Property, Stored, Passed, Derived, Remembering, Dispatching, Seeded, WithSetter]
KINDS += [ByDefault, PassedOn, FromItsDict, OwnCache]


@pytest.mark.parametrize("kind", KINDS)
def test_each_limit_is_a_game_of_its_own(kind):
    rules = kind()
    assert rules.last == 5
    finder = StrategyFinder(rules, Budget())
    assert finder.strategy
    assert [limit for limit in range(7) if finder.is_winnable(limit)] == [2, 5]
    assert (finder.fewest, rules.limit) == (2, 5)


def test_a_copy_is_of_the_game_given_and_not_of_the_default_one():
    class Sized(Punctual):
        limit = 5

        def __init__(self, size=5):
            self.size = lambda: size

        last = property(lambda self: self.size())

    assert minimal(Sized(2))["facts"]["fewest"] == 2


def test_a_copy_that_leads_back_to_the_rules_leaves_the_fewest_undecided():
    class Forgetful(Dispatching):
        def __init__(self, size=0):
            super().__init__()
            self.sizes = [size]

    assert "could not be made again" in minimal(Forgetful(1))["reason"]


def test_a_property_that_is_read_on_a_further_copy_is_a_doubt():
    class Copying(Property):
        last = property(lambda self: copy(self).limit)

        def act(self, state, command):
            return (WON if state >= self.last - 3 else state + 1), "ok"

    assert minimal(Copying())["strength"] == "tested"


def test_a_limit_may_be_read_through_vars():
    assert minimal(ByItsDict())["facts"] == {"fewest": 2}


def test_what_was_derived_from_the_limit_is_not_copied_to_another():
    class Unrepeatable(Stored):
        def __init__(self):
            super().__init__()
            self.lock = threading.Lock()

    assert "could not be made again" in minimal(Unrepeatable())["reason"]


def test_a_limit_that_only_a_base_is_given_cannot_be_changed():
    class Base(Punctual):
        def __init__(self, limit):
            self.limit, self.last = limit, min(limit, 9)

    class Deriving(Base):
        def __init__(self):
            super().__init__(5)

    assert "could not be made again" in minimal(Deriving())["reason"]


def test_another_instance_that_the_rules_make_has_a_limit_of_its_own():
    @dataclass(frozen=True)
    class Countdown(Interactive):
        """Three steps are needed."""

        limit: int = 5
        at: int = 0

        def starts(self):
            return [replace(self, limit=3)]

        def commands(self):
            return ["go"]

        def act(self, state, command):
            after = replace(state, limit=state.limit - 1)
            return (after if after.limit else WON), self.__doc__.upper()

    assert minimal(Countdown())["facts"] == {"fewest": 3}


def test_a_cached_property_that_was_assigned_stays_in_the_copy():
    class Steps(Punctual):
        limit = 9
        last = cached_property(lambda self: 5)

    rules = Steps()
    assert minimal(rules)["facts"] == {"fewest": 5}
    rules.last = 2
    assert minimal(rules)["facts"] == {"fewest": 2}


FUEL = """\
from dataclasses import dataclass, replace
from puzzleproof import *
NAME = "__dict__"
@dataclass
class Walk(Interactive):
    limit: int = 6
    fuel: int | None = None
    def __post_init__(self):
        self.fuel = self.limit if self.fuel is None else self.fuel
        self.need = lambda: 2
        self.need.more = 0
    def starts(self): return [1]
    def commands(self): return ["go"]
    def act(self, state, command): return (WON if {} else min(state + 1, 9)), "ok"
"""


def test_a_field_that_was_set_does_not_follow_the_limit(write):
    file = write("walk.py", FUEL.format("self.fuel > 4"))
    assert load_puzzle(str(file), {}, Budget()).finder.fewest == 5
    assert load_puzzle(str(file), {"fuel": "6"}, Budget()).finder.fewest == 1


def test_a_limit_may_be_read_by_a_computed_name(write):
    file = write("walk.py", FUEL.format('getattr(self, NAME)["limit"] in (3, 6)'))
    assert load_puzzle(str(file), {}, Budget()).finder.fewest == 3


def test_a_copy_must_be_the_same_game_under_the_stated_limit(write):
    games = "    def small_games(self): game = Walk(); game.need.more = 2; return [game]\n"
    file = write("walk.py", FUEL.format("self.limit and state > self.need.more") + games)
    assert "could not be made again" in puzzleproof.check_claims(file).claims[-1]["reason"]
    log = f"import logging\nlog = logging.getLogger({str(file)!r})\n"
    loads = f"{log}log.addHandler(logging.NullHandler())\nLOADS = len(log.handlers)\n"
    file = write("walk.py", loads + FUEL.format("self.limit and state > LOADS"))
    assert "gave another game" in puzzleproof.check_claims(file).claims[-1]["reason"]


@pytest.mark.parametrize("settings", [{}, {"fuel": "None"}])
def test_a_copy_gets_the_arguments_that_the_rules_got(settings, write):
    clamped = FUEL.replace("self.limit if self.fuel is None else self.fuel", "max(self.limit, 2)")
    file = write("walk.py", clamped.format("self.fuel in (3, 6)"))
    assert load_puzzle(str(file), settings, Budget()).finder.fewest == 3


def test_a_small_game_may_have_got_a_field_that_was_worked_out_from_the_limit(write):
    games = "    def small_games(self): return [replace(self)]\n"
    report = puzzleproof.check_claims(write("walk.py", FUEL.format("self.fuel > 4") + games))
    assert report.claims[-1]["strength"] == "tested" and "`fuel`" in " ".join(report.notes)


def test_a_constructor_may_refuse_another_limit(write):
    refusing = FUEL.replace("self.need.more = 0", "assert self.limit > 0").format("True")
    wins, minimal = puzzleproof.check_claims(write("walk.py", refusing)).claims
    assert wins["status"] == "holds" and "with limit = 0, the constructor" in minimal["reason"]


def test_a_cache_of_the_constructors_remembers_no_other_limit():
    half = cache(lambda: Halved.limit // 2)

    class Halved(Punctual):
        limit = 10

        def __init__(self):
            self.last = half()

    assert StrategyFinder(Halved(), Budget()).fewest == 4


def test_a_small_game_may_not_inherit_a_memo_that_its_constructor_fills(write):
    text = FUEL.replace("fuel: int | None = None", "memo: dict = None").format("self.fuel > 4")
    text = text.replace("self.limit if self.fuel is None else self.fuel", "self.recalled()")
    text += """\
    def recalled(self):
        self.memo = self.memo or {}
        return self.memo.setdefault(0, self.limit)
    def small_games(self): return [replace(self)]
"""
    minimal = puzzleproof.check_claims(write("walk.py", text)).claims[-1]
    assert (minimal["status"], minimal["strength"]) != ("holds", "proved")


def test_a_set_of_small_games_is_sorted_in_every_copy(write):
    text = FUEL.replace("@dataclass", "@dataclass(unsafe_hash=True)").format("self.limit > 1")
    text += """\
    def opening(self): return str(self.fuel)
    def small_games(self): return {Walk(6, fuel) for fuel in range(5)}
"""
    minimal = puzzleproof.check_claims(write("walk.py", text)).claims[-1]
    assert minimal["facts"]["fewest_by_opening"] == dict.fromkeys("01234", 2)
