"""States that are equal by `==` but differ inside, or that change, are never `proved`."""

import copy
import enum
import json
import re
import threading
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from random import Random
from types import MappingProxyType

import numpy
import pytest

import puzzleproof
from puzzleproof.verify.rules.changes import StateWatch
from puzzleproof.verify.rules.structure import ChangeableParts, Snapshot, are_same, are_twins


class Loose:
    """All of these are equal."""

    def __init__(self, **attributes):
        vars(self).update(attributes)

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


class Slotted(Loose):
    __slots__ = ("__private", "unset")

    def __init__(self, value):
        self.__private = value


class Tagged(tuple):
    def __new__(cls, tag):
        self = super().__new__(cls, [1])
        self.tag = tag
        return self


@dataclass(frozen=True)
class Frozen:
    shown: object
    hidden: object = field(default=None, compare=False)

    @cached_property
    def double(self):
        return 2 * self.shown


def ring(value):
    node = Loose(value=value)
    node.next = [node]
    return node


Left, Right = namedtuple("Left", "x"), namedtuple("Right", "x")
One = enum.IntEnum("One", "ONE")


def unlike_values():
    """Every call makes new objects."""
    large = int("1" * 30)
    return [
        *(1, True, 1.0, 1 + 0j, Fraction(1), Decimal(1), Decimal("1.0"), One.ONE, large, None),
        *(numpy.int64(0), numpy.float64(0), 0.0, -float("0"), range(0), range(2, 2), "1", b"1"),
        *(Left(1), Right(1), Left(True), Tagged(1), Tagged(2), (1,), (1, 1)),
        *(frozenset([1]), frozenset([True]), frozenset([Left(1)]), frozenset([Right(1)])),
        *(frozenset([(1, (large,))]), frozenset([(1.0, (large,))]), {1}, {True}, [1], [[], [1]]),
        *({1: 2, 3: 4}, {3: 4, 1: 2}, {True: 2, 3: 4}, OrderedDict(a=1), Counter(a=1), [[1], []]),
        *(defaultdict(int), defaultdict(list), deque([1]), deque([1], 1), bytearray(b"1")),
        *(array("i", [1]), array("I", [1]), numpy.zeros(2), numpy.zeros((1, 2)), numpy.ones(2)),
        *(Loose(), Loose(a=1), Loose(b=1), Loose(a=2), Slotted(1), Slotted(2), ring(1), ring(2)),
        *(Frozen(1), Frozen(1, 1), Frozen(1, Loose(a=[1])), Frozen(1, Loose(a=[True]))),
    ]


def test_values_are_the_same_only_with_one_type_and_structure():
    firsts, seconds = unlike_values(), unlike_values()
    assert are_same(firsts, seconds)
    for (_, first), (place, second) in combinations(enumerate(firsts), 2):
        assert not are_same([first], [second]), (first, second)
        assert not are_same([(0, (first,)), firsts], [(0, (seconds[place],)), seconds])


@pytest.mark.parametrize(
    "make",
    [
        *(object, threading.Lock, lambda: Random(0), lambda: iter([1]), lambda: lambda: 1),
        *(type("Sentinel", (), {}), type("Seeded", (Loose, Random), {})),
    ],
)
def test_what_cannot_be_seen_into_is_the_same_only_as_itself(make):
    value = make()
    assert are_same([Loose(a=value)], [Loose(a=value)])
    assert not are_same([Loose(a=value)], [Loose(a=make())])


def test_a_frozen_states_cache_and_a_deep_state_make_no_difference():
    used, chains = Frozen(1), [(), ()]
    for _ in range(5000):
        chains = [(1, chain) for chain in chains]
    assert used.double and are_same([used, chains[0]], [Frozen(1), chains[1]])


def test_the_order_in_memory_is_part_of_a_value():
    square = numpy.zeros((2, 2))
    assert are_same([square], [square.copy()]) and not are_same([square], [square.T])
    assert not are_same([Loose(a=0, b=0)], [Loose(b=0, a=0)])


def test_a_change_is_seen_at_any_depth_and_not_once_it_is_undone():
    cells = {0}
    snapshot = Snapshot(ChangeableParts().keep((1, frozenset([Frozen(1, Loose(rows=[cells]))])))[0])
    cells.add(8)
    assert snapshot.changed() == [cells]
    cells.remove(8)
    assert snapshot.changed() == []


# ---- Games. In the game meant, a player takes 1 or 2 stones, and Second wins the multiples of 3.

GAME = """\
from dataclasses import dataclass, field
from typing import NamedTuple
from puzzleproof import Game
{top}
class Take(Game):
    def inputs(self): return [f"{{n}}\\n" for n in range({inputs})]
    def start(self, text): return {start}
    def player(self, state): return {player}
    def moves(self, state):
        {moves}
"""
TAKES = "for k in (1, 2) if k <= state.stones"
FIELDS = "class Pile:\n    stones: int\n    turn: int"
PLAIN = "class Pile:\n    def __init__(self, stones, turn): self.stones, self.turn = stones, turn"
MAKE_UNMAKE = """for k in (1, 2):
            if k <= {0}.stones:
                object.__setattr__({0}, "stones", {0}.stones - k)
                yield {1}
                object.__setattr__({0}, "stones", {0}.stones + k)"""
USUAL = {
    "top": f"@dataclass(unsafe_hash=True)\n{FIELDS}",
    "inputs": 7,
    "start": "Pile(int(text), 0)",
    "player": "state.turn",
    "moves": f"return [Pile(state.stones - k, 1 - state.turn) {TAKES}]",
}
IN_A_TUPLE = {
    "top": f"{PLAIN}\npiles = [Pile(stones, 0) for stones in range(7)]",
    "start": "piles[int(text)], 0",
    "player": "state[1]",
    "moves": MAKE_UNMAKE.format("state[0]", "state[0], 1 - state[1]"),
}
WRONG_GAMES = {
    "== omits the turn": (
        {
            "top": f"{PLAIN}\n    def __eq__(self, other): return self.stones == other.stones"
            "\n    def __hash__(self): return self.stones"
        },
        r"Pile\(stones=0, turn=0\) and Pile\(stones=0, turn=1\).* player gives 0 and 1",
    ),
    "a NamedTuple for each turn": (
        {
            "top": "A, B = (NamedTuple(name, [('stones', int)]) for name in 'AB')",
            "start": "A(int(text))",
            "player": "int(type(state) is B)",
            "moves": f"return [(A if type(state) is B else B)(state.stones - k) {TAKES}]",
        },
        r"A\(stones=0\) and B\(stones=0\)",
    ),
    "True for 1, in one merge of thousands": (
        {
            "inputs": 3000,
            "start": "int(text), 0, 1",
            "player": "0 if state[2] is True else state[1]",
            "moves": "return [(state[0] - k, 1 - state[1], (state[0], k) == (2500, 2) or 1)"
            " for k in (1, 2) if k <= state[0]]",
        },
        r"\(2498, 1, 1\) and \(2498, 1, True\)",
    ),
    "make and unmake": ({"moves": MAKE_UNMAKE.format("state", "state")}, "yielded a state"),
    "the same, in a list": (
        {
            "moves": "return list(self.made(state))\n    def made(self, state):\n        "
            + MAKE_UNMAKE.format("state", "state")
        },
        "that very object 2 times",
    ),
    "the same, by force": (
        {
            "top": f"@dataclass(frozen=True)\n{FIELDS}",
            "moves": MAKE_UNMAKE.format("state", "state"),
        },
        "yielded a state",
    ),
    "the same, on a part that == cannot see into": (IN_A_TUPLE, "yielded a state"),
    "the first state that can change is yielded and changed": (
        IN_A_TUPLE
        | {
            "inputs": 1,
            "start": "None, 0",
            "moves": "if state[0]: return\n        pile = Pile(1, 0)\n"
            "        yield pile, 1\n        pile.stones = 2",
        },
        "yielded a state",
    ),
    "every input starts in one object": (
        {
            "top": f"{USUAL['top']}\npile = Pile(0, 0)",
            "start": "setattr(pile, 'stones', int(text)) or pile",
        },
        "expected",
    ),
}


@pytest.fixture
def game(write):
    return lambda **changes: write("take.py", GAME.format(**USUAL | changes))


@pytest.mark.parametrize("slip", WRONG_GAMES)
def test_a_game_that_merges_unlike_states_is_a_mistake(slip, game, cli):
    changes, cause = WRONG_GAMES[slip]
    done = cli("verify", game(**changes))
    assert done.returncode == 2 and re.search(cause, done.stderr), done.stderr


@pytest.mark.parametrize("slip", ["a NamedTuple for each turn", "make and unmake"])
def test_no_command_answers_for_such_a_game(slip, game, cli, write, tmp_path):
    rules, case = game(**WRONG_GAMES[slip][0]), write("in", "6\n")
    for command, *more in (
        ("solve", case),
        ("explain", case),
        ("judge", write("answer.py", "print('Draw')")),
        ("certify", "-o", tmp_path / "out"),
        ("export", "-o", tmp_path / "out"),
    ):
        done = cli(command, rules, *more)
        assert (done.returncode, done.stdout) == (2, "") and "take.py:" in done.stderr


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"moves": f"yield from (Pile(state.stones - k, 1 - state.turn) {TAKES})"},
        {"top": f"@dataclass(frozen=True, slots=True)\n{FIELDS}"},
        {"top": f"@dataclass(frozen=True)\n{FIELDS}\n    level: object = object()"},
    ],
)
def test_states_that_are_the_same_inside_are_proved(changes, game):
    (claim,) = puzzleproof.check_claims(game(**changes)).claims
    assert (claim["strength"], claim["facts"]["Second"]) == ("proved", 3)


def test_a_harmless_difference_is_only_tested_and_every_command_says_so(
    game, cli, write, tmp_path, without_pypy
):
    rules = game(
        top=f"@dataclass(frozen=True)\n{FIELDS}\n    last: int = field(default=0, compare=False)",
        moves=f"return [Pile(state.stones - k, 1 - state.turn, k) {TAKES}]",
    )
    report = json.loads(cli("verify", rules, "--json").stdout)
    assert [(claim["status"], claim["strength"]) for claim in report["claims"]] == [
        ("holds", "tested")
    ]
    assert "last=1) and Pile(" in report["notes"][0]
    for command, *more in (
        ("solve", write("in", "6\n")),
        ("certify", "-o", tmp_path / "proofs"),
        ("check", tmp_path / "proofs", "--model"),
        ("export", "--single-file", "-o", tmp_path / "out.py"),
        ("explain", write("in", "6\n"), "--html", tmp_path / "page.html"),
    ):
        done = cli(command, *more, rules) if command == "check" else cli(command, rules, *more)
        assert done.returncode == 0 and "tested, not proved: the states Pile(" in done.stderr
    assert "tested, not proved" in (tmp_path / "proofs/SUMMARY.md").read_text()
    assert "tested, not proved:</b> the states Pile(" in (tmp_path / "page.html").read_text()
    with pytest.warns(UserWarning, match="tested, not proved"):
        puzzleproof.make_certificates(rules)


def test_a_state_that_changes_unseen_by_equality_is_only_tested(game):
    rules = game(moves=f"state.asked = True\n        {USUAL['moves']}", inputs=1)
    report = puzzleproof.check_claims(rules)
    assert report.claims[0]["strength"] == "tested" and "asked=True" in report.notes[0]


# ---- Machines

TWIN = """\
from dataclasses import dataclass, field
from puzzleproof import Machine
@dataclass(frozen=True)
class State:
    remainder: int
    zeros: int = field(default=0, compare=False)
class Twin(Machine):
    def start(self): return State(0)
    def operations(self): return ["0", "1"]
    def step(self, s, digit):
        return State((2 * s.remainder + int(digit)) % 24, s.zeros + 1 if digit == "0" else 0)
    def output(self, s): return "yes" if s.remainder == 0 or s.zeros >= {} else "no"
"""


@pytest.fixture
def little_following(monkeypatch):
    monkeypatch.setattr("puzzleproof.verify.rules.merging.BROAD_ANSWERS", 2000)
    monkeypatch.setattr("puzzleproof.verify.rules.merging.DEEP_ANSWERS", 6000)


@pytest.mark.parametrize("zeros", [24, 300])
def test_a_difference_that_shows_only_later_is_found(zeros, write, cli, little_following):
    twin = write("twin.py", TWIN.format(zeros))
    done = cli("verify", "examples/puzzles/divisible.py", "--solver", twin)
    assert done.returncode == 2
    assert f"zeros={zeros})" in done.stderr and "but output gives" in done.stderr


def test_one_that_is_too_late_to_find_is_only_tested(write, cli, tmp_path, little_following):
    rules, twin = "examples/puzzles/divisible.py", write("twin.py", TWIN.format(10**9))
    report = puzzleproof.check_claims(rules, twin)
    assert [claim["strength"] for claim in report.claims] == ["proved", "tested"]
    done = cli("certify", rules, "--solver", twin, "-o", tmp_path / "proofs")
    assert "tested, not proved" in done.stderr


def test_a_state_is_never_compared_with_none(write):
    strict = "def __eq__(self, other): return self.remainder == other.remainder\nclass Twin"
    text = TWIN.format(1).replace("class Twin", f"    {strict}").replace("s.zeros + 1", "0")
    assert puzzleproof.check_claims(write("rules.py", text)).claims[0]["strength"] == "proved"


# ---- Caches and memos

CACHED = f"""from functools import cached_property
from copy import copy
{USUAL["top"]}
    @cached_property
    def takes(self): return [k for k in (1, 2) if k <= self.stones]
    def after(self, k):
        pile = {{}}
        pile.stones, pile.turn = self.stones - k, 1 - self.turn
        return pile"""


@pytest.mark.parametrize("made", ["Pile(0, 0)", "copy(self)", None])
def test_a_cached_property_is_only_for_states_that_nothing_assigns(made, game):
    top = CACHED.format(made)
    if not made:
        top = top[: top.index("pile = None")] + "return Pile(self.stones - k, 1 - self.turn)"
    moves = "return [state.after(k) for k in state.takes if k <= state.stones]"
    report = puzzleproof.check_claims(game(top=top, moves=moves))
    assert report.claims[0]["strength"] == ("tested" if made else "proved")


def test_values_that_show_the_same_items_may_differ_inside():
    longs = [numpy.array([1], code) for code in "lq"]
    proxies = [MappingProxyType(kind(a=1)) for kind in (dict, Counter)]
    hiding = type("Hiding", (defaultdict,), {"values": lambda self: ()})
    for first, second in longs, proxies, (hiding(int, a=1), hiding(int, a=2)):
        assert not are_same([first], [second])


def test_two_views_of_one_buffer_differ_from_two_arrays():
    board, raw = numpy.zeros(4).reshape(2, 2), bytearray(2)
    for pair in (board, board.T), (raw, numpy.frombuffer(raw, "b")):
        assert not are_twins(pair, copy.deepcopy(pair), StateWatch().is_pinned)
        assert not are_twins(pair, (pair[0].copy(), pair[1]), StateWatch().is_pinned)
    for make in numpy.zeros, lambda _: numpy.frombuffer(b"ab", "b").reshape(2, 1):
        assert are_twins(make(2), make(2), StateWatch().is_pinned)
