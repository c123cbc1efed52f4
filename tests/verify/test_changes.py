"""No call may work on a state that has changed, however large it is and whatever follows."""

import pytest

import puzzleproof
from puzzleproof.errors import InputError
from puzzleproof.verify.rules import changes

HEAD = """\
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from puzzleproof import *

@dataclass(frozen=True)
class Box:
    n: int = 0

@dataclass(frozen=True)
class State:
    left: int
    grid: list = field(compare=False)
    box: Box = field(compare=False)
    log = cached_property(lambda self: [0])

def first():
    return State(2, [[0] * 30 for _ in range(30)], Box())

def after(state):
    CHANGE
    return State(max(state.left - 1, 0), state.grid, state.box)
"""
# Each kind's search calls `after` an even number of times.
KINDS = {
    "Game": """
    def inputs(self): return ["one", "the same"]
    def start(self, text): return first()
    def player(self, state): return state.left % 2
    def moves(self, state): return [after(state)] if state.left else []
""",
    "Solitaire": """
    def inputs(self): return ["one", "the same"]
    def start(self, text): return first()
    def is_goal(self, state): return not state.left
    def moves(self, state): return [("on", after(state))]
""",
    "Machine": """
    def start(self): return first()
    def operations(self): return ["a", "b"]
    def output(self, state): return state.left
    def step(self, state, name): return after(state)
""",
    "Interactive": """
    limit = 4
    def starts(self): return [first()]
    def commands(self): return ["a", "b"]
    def act(self, state, command): return (after(state) if state.left else WON), "ok"
""",
}


@pytest.fixture
def checked(write):
    """Return the first claim's strength and the notes, for rules that run one more statement."""

    def check(kind, change, members=""):
        text = f"{HEAD}class Rules({kind}):{KINDS[kind]}{members}"
        if "log" not in change:
            text = text.replace("log = cached_property(lambda self: [0])", "")
        report = puzzleproof.check_claims(write("rules.py", text.replace("CHANGE", change)))
        return report.claims[0]["strength"], " ".join(report.notes)

    return check


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("change", ["state.grid[-1][-1] ^= 1", "vars(state.box)['n'] ^= 1"])
def test_a_change_is_seen_though_a_later_call_would_undo_it(kind, change, checked):
    strength, notes = checked(kind, change)
    assert strength == "tested" and "a part of a state became" in notes


@pytest.mark.parametrize("kind", KINDS)
def test_one_that_the_same_call_undoes_is_harmless(kind, checked):
    assert checked(kind, "state.grid[-1][-1] ^= 1; state.grid[-1][-1] ^= 1")[0] == "proved"


def test_what_a_cached_property_holds_is_watched_too(checked):
    assert checked("Machine", "state.log[0] ^= 1")[0] == "tested"
    assert checked("Machine", "state.log[0]")[0] == "proved"


def test_a_state_that_is_merged_away_may_not_have_a_stale_cache(write):
    rules = """
@dataclass(frozen=True)
class Heaps:
    sizes: list = field(hash=False)
    biggest = cached_property(lambda self: max(self.sizes))

class Rules(Solitaire):
    def inputs(self): return ["0", "1", "2"]
    def start(self, text): return Heaps([int(text)])
    def is_goal(self, heaps): return heaps.sizes == [0]
    def move_cost(self, heaps, label): return heaps.biggest
    def moves(self, heaps):
        copy = deepcopy(heaps)
        copy.sizes[0] -= 1
        return [("take", copy)]
"""
    with pytest.raises(InputError, match=r"biggest=1.*biggest=2.*but move_cost gives"):
        puzzleproof.check_claims(write("rules.py", HEAD + rules))


YIELDING = """
    def moves(self, state):
        if state.left:
            state.grid[-1][-1] += {0}
            yield after(state)
            state.grid[-1][-1] -= {0}
"""


def test_a_generator_may_not_yield_a_large_state_that_it_then_changes(checked):
    assert checked("Game", "pass", YIELDING.format(0))[0] == "proved"
    with pytest.raises(InputError, match="yielded a state and then changed it"):
        checked("Game", "pass", YIELDING.format(1))


def test_nor_may_the_generator_of_the_starts(checked):
    members = """
    def commands(self): return "a", "b"
    def starts(self):
        state = first()
        for state.grid[0][0] in range(3): yield state
"""
    with pytest.raises(InputError, match=r"starts\(\) yielded a state and then changed it"):
        checked("Interactive", "pass", members)


@pytest.mark.parametrize("kind", KINDS)
def test_states_that_are_too_large_to_compare_are_not_proved(kind, checked, monkeypatch):
    monkeypatch.setattr(changes, "MOST_COMPARED", 1000)
    strength, notes = checked(kind, "state.grid[0][0] += 0")
    assert strength == "tested" and "too large to be compared" in notes


def test_a_set_counts_by_its_members():
    assert changes.size_of(set(range(1000))) >= changes.size_of(list(range(1000))) >= 1000


def test_lists_need_no_comparing_if_the_rules_cannot_change_one(checked, monkeypatch):
    monkeypatch.setattr(changes, "MOST_COMPARED", 1000)
    assert checked("Game", "pass")[0] == "proved"


def test_a_machines_output_may_not_change_its_state(checked):
    output = "    def output(self, state): state.grid[0][0] += not state.left; return state.left"
    strength, notes = checked("Machine", "pass", output)
    assert strength == "tested" and "a part of a state became" in notes


HAND = """
class State:
    def __init__(self, left, cards):
        self.left, self.cards, self.known = left, cards, None
    def __eq__(self, other):
        EQ
        return self.left == other.left
    def __hash__(self):
        HASH
        return self.left

def first(): return State(2, [2, 1])
def after(state): return State(max(state.left - 1, 0), [2, 1])
"""


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("method", "line", "is_harmless"),
    [
        ("HASH", "self.cards.sort()", False),
        ("EQ", "self.cards = sorted(self.cards)", False),
        ("EQ", "other.cards = self.cards", False),
        ("HASH", "self.known = self.left", False),
        ("HASH", "known = sorted(self.cards)", True),
    ],
)
def test_hashing_and_comparing_may_not_change_a_state(kind, method, line, is_harmless, write):
    hand = HAND.replace(method, line).replace("HASH", "pass").replace("EQ", "pass")
    file = write("rules.py", f"{HEAD}{hand}class Rules({kind}):{KINDS[kind]}")
    report = puzzleproof.check_claims(file)
    assert (report.claims[0]["strength"] == "proved") == is_harmless
    assert ("__hash__ or __eq__ changed" in " ".join(report.notes)) != is_harmless


@pytest.mark.parametrize(
    ("given", "strength"), [("list(secrets)", "proved"), ("secrets", "tested")]
)
def test_a_small_game_may_not_change_once_it_is_yielded(given, strength, checked):
    members = f"""
    def __init__(self, secrets=(0,)): self.secrets = secrets
    def opening(self): return str(self.size)
    size = 0
    def starts(self): return self.secrets
    def act(self, state, command): return WON, "ok"
    def small_games(self):
        secrets = []
        for size in 1, 2:
            secrets.append(size)
            game = Rules({given})
            game.size = size
            yield game
"""
    assert checked("Interactive", "pass", members)[0] == strength
