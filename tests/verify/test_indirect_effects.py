"""A proof also covers what the methods bring about without naming it, and what a search adds."""

import decimal
import sys

import pytest
from rule_files import checked, rule_writer

from puzzleproof.errors import InputError
from puzzleproof.verify.certificates import certificates_of
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle


@pytest.fixture
def rules(write):
    return rule_writer(write)


@pytest.mark.parametrize(
    "members, statement",
    [
        ("", "[dict(self) for _ in 'a']"),
        ("", "max(self, key, key=lambda given: len(dict(given)) if given is self else 0)"),
        ("ask = lambda me: dict(me)", "self.ask()"),
        ("ask = lambda *all: dict(*all)", "self.ask()"),
        ("ask = outside", "self.ask()"),
        ("", "dict(me := self)"),
        ("def __init__(self): self.me = self", "dict(self.me)"),
        (
            "write = lambda self, text: L.append(1) or f'{len(text)} ' + ' '.join(text)",
            "print(file=self)",
        ),
        ("", "dict(Rules())"),
        ("", "dict(self.__class__())"),
    ],
)
def test_a_library_may_call_any_method_of_rules_that_it_is_given(members, statement, rules):
    top = "L = []\ndef outside(given): return dict(given)"
    members = f"keys = lambda self: L.append(1) or ()\n    {members}"
    strength, notes = checked(rules(top, f"{statement}\nreturn usual", members=members))
    assert strength == "tested" and " L, which is not in the state" in notes


@pytest.mark.parametrize(
    "made",
    [
        "functools.partial(dataclasses.replace)",
        "functools.lru_cache(0)(lambda given: type(given)())",
    ],
)
def test_the_constructor_counts_if_it_can_be_called_again(made, rules):
    top = f"L = []; again = {made}\n@dataclasses.dataclass(frozen=True)"
    members = "def __post_init__(self): L.append(1)"
    strength, notes = checked(rules(top, "again(self)\nreturn usual", members=members))
    assert strength == "tested" and "changes L" in notes


def test_a_library_is_known_by_its_place_and_not_by_its_name(rules, monkeypatch, write):
    path = write("elsewhere.py", "L = []\ndef count(): L.append(1)\n")
    module = type(sys)("graphlib")
    module.__file__ = str(path)
    exec(path.read_text(), vars(module))
    monkeypatch.setitem(sys.modules, "graphlib", module)
    counting = rules("from graphlib import count", "count()\nreturn usual")
    assert "changes L" in checked(counting)[1]


def test_a_setting_that_all_files_share_must_be_as_usual(rules):
    file = rules("from decimal import Decimal", "Decimal(1) / 3\nreturn usual")
    with decimal.localcontext():
        assert checked(file)[0] == "proved"
        decimal.getcontext().prec = 2
        assert "changed decimal's context" in checked(file)[1]
        assert checked(rules(name="other.py"))[0] == "proved"


@pytest.mark.parametrize(
    "member, use, doubt",
    [
        ("k = None\n def __hash__(s): s.k = 1; return s.n", "s.k", "__hash__ or __eq__ changed"),
        ("k = functools.cached_property(lambda s: s.row.sort())", "s.k", "tested, not proved"),
        ("k = functools.cached_property(lambda s: 1)", "s.k; 'k' in vars(s)", "could change while"),
    ],
)
def test_what_only_the_search_fills_in_must_not_show(member, use, doubt, rules):
    top = (
        "class S:\n def __init__(s, n): s.n, s.row = n, [2, 1]\n"
        f" def __eq__(s, other): return s.n == other.n\n def __hash__(s): return s.n\n {member}"
    )
    members = (
        "start = lambda self: S(0); output = lambda self, s: s.n\n"
        f"    def step(self, s, name): {use}; return S(1 - s.n)"
    )
    strength, notes = checked(rules(top, members=members))
    assert strength == "tested" and doubt in notes


def test_a_globals_list_in_a_state_differs_from_an_equal_one(rules):
    top = (
        "ROW = [0]\n@dataclasses.dataclass(frozen=True)\nclass S:\n"
        " row: list = dataclasses.field(hash=False)"
    )
    members = (
        "start = lambda self: S([0]); step = lambda self, s, name: S(ROW)\n"
        "    def output(self, s): ROW[0] = 1; seen = s.row[0]; ROW[0] = 0; return seen"
    )
    with pytest.raises(InputError, match="equal by =="):
        checked(rules(top, members=members))


def test_a_label_may_not_carry_a_cost_that_can_change(rules):
    members = "move_cost = lambda self, state, label: 1; moves = lambda self, s: [(L(1), (0, 0))]"
    assert "a label is a L" in checked(rules("class L(str): pass", "pass", "Solitaire", members))[1]


def test_a_second_machines_table_is_held_to_the_rules_too(rules):
    """With this ==, the search of pairs merges states that the search for a table keeps apart."""
    head = (
        "start = lambda self: {}; output = lambda self, s: {}\n    step = lambda self, s, name: {}"
    )
    right = rules(members=head.format(0, "s == 0", "(2 * s + (name == 'b')) % 3"))
    top = (
        "class S:\n def __init__(s, r, new): s.r, s.new = r, new\n def __hash__(s): return s.r\n"
        " def __eq__(s, other): return s.r == other.r and s.new <= other.new"
    )
    step = "S((2 * s.r + (name == 'b')) % 3, (s.r, name) == (1, 'b'))"
    members = head.format("S(0, True)", "s.r == 0 and not s.new", step)
    with pytest.raises(InputError, match="only if b == a"):
        checked(right, rules(top, members=members, name="twin.py"))


def test_a_file_may_have_settings_of_its_own_if_no_other_changes_them(rules, write):
    top = "import decimal; decimal.getcontext().prec = 80; THIRD = int(decimal.Decimal(9) / 3)"
    back = "import decimal; decimal.getcontext().prec = 28\nsolve = lambda text: 'First'"
    for solver, doubt in (None, ""), (str(write("solver.py", back)), "decimal's context"):
        with decimal.localcontext():
            puzzle = load_puzzle(str(rules(top, kind="Game")), {}, Budget(), solver)
            assert doubt in puzzle.purity.doubt() and bool(doubt) == bool(puzzle.purity.doubt())


def test_a_cached_property_of_the_rules_may_not_read_what_a_call_changes_for_a_while(rules):
    members = "k: int = 0; first = functools.cached_property(lambda self: self.k)"
    hook = "self.k = int(key[2] == 'b'); seen = self.first; self.k = 0\nreturn usual[0], seen"
    assert checked(rules("@dataclasses.dataclass", hook, members=members))[0] == "tested"


def test_no_certificate_may_depend_on_the_ones_before_it(rules):
    members = (
        "size = 3; starts = lambda self: range(MEMO.setdefault(0, self.size))\n"
        "    opening = lambda self: str(self.size)\n"
        "    def __init__(self, size=3): self.size = size\n"
        "    def small_games(self): return [Rules(2), Rules(1)]"
    )
    file = rules("MEMO = {}", kind="Interactive", members=members)
    with pytest.raises(InputError, match="gives another table"):
        certificates_of(load_puzzle(str(file), {}, Budget()))


HAND = (
    "@dataclasses.dataclass(unsafe_hash=True)\nclass Hand:\n n: int\n"
    " cards: list = dataclasses.field(default_factory=lambda: [2, 1], compare=False)"
)


def test_move_gain_may_not_change_a_state_that_is_merged_away(rules):
    members = (
        "start = lambda self, text: Hand(int(text)); player = lambda self, s: s.n % 2\n"
        "    moves = lambda self, s: [Hand(s.n - 1)] * bool(s.n)\n"
        "    def move_gain(self, state, after): after.cards.sort(); return 1"
    )
    assert "move_gain changed a part" in checked(rules(HAND, "pass", "Game", members))[1]


def test_comparing_two_starts_may_not_change_them(rules):
    top = f"{HAND}\n def __eq__(s, other): s is other or s.cards.sort(); return s.n == other.n"
    members = (
        "start = lambda self, text: Hand(int(text)); player = lambda self, s: 0\n"
        "    moves = lambda self, s: []"
    )
    assert "__eq__ changed a part" in checked(rules(top, "pass", "Game", members))[1]


@pytest.mark.parametrize("pair", ["(row, T)", "(row, frozenset([Hand(0, ROW)]))"])
def test_a_list_may_be_shared_by_way_of_another_part(pair, rules):
    """Only the start's two parts hold one list, and `output` could tell."""
    top = f"{HAND}\ndef made(row, ROW, T): return Hand(0, {pair})"
    members = (
        "def start(self): row = [0]; return made(row, row, (row,))\n"
        "    def step(self, s, name):\n"
        "        [].append(0); held = next(iter(s.cards[1]))\n"
        "        return made([0], getattr(held, 'cards', None), s.cards[1])\n"
        "    output = lambda self, s: 0"
    )
    assert "not known to be the same inside" in checked(rules(top, members=members))[1]


def test_a_generator_may_not_wait_while_a_global_is_changed(rules):
    members = "def starts(self):\n        for n in 0, 1: L.append(n); yield n; L.pop()"
    assert "changes L" in checked(rules("L = []", "return usual", "Interactive", members))[1]
    members = "now = None\n    def starts(self):\n        for self.now in 0, 1: yield self.now"
    assert "changes self.now" in checked(rules("", "return usual", "Interactive", members))[1]


def test_a_solver_is_not_played_from_starts_that_a_generator_has_changed_back(rules, write):
    members = (
        "def starts(self):\n        cards = [0]\n"
        "        for n in 0, 1: cards[0] = n; yield Hand(n, cards); cards[0] = 0\n"
        "    act = lambda self, s, command: (LOST if s.cards[0] else WON, None)"
    )
    solver = write("solver.py", "def next_command(replies): return '! 0'")
    with pytest.raises(InputError, match="yielded a state and then changed it"):
        checked(rules(HAND, "pass", "Interactive", members), solver)


@pytest.mark.parametrize(
    "making, doubt",
    [
        ("global N; N = n", "a second time can change N"),
        ("self.seen = SEEN; SEEN[n] = n", "SEEN"),
        ("dict.update(*(SEEN, {0: n}))", "a second time can change SEEN"),
        ("setattr(type(self), 'seen', n)", "a second time can change any variable"),
    ],
)
def test_making_one_small_game_may_not_change_another(making, doubt, rules):
    members = (
        f"seen = None\n    def __init__(self, n=2): self.n = n; {making}\n"
        "    opening = lambda self: str(self.n)\n"
        "    def small_games(self): return map(Rules, (3, 4, 2))"
    )
    file = rules(
        "N, SEEN = 0, {}", "N; str([self.seen, SEEN]); return usual", "Interactive", members
    )
    assert doubt in checked(file)[1]


FROZEN = "@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n"
WITH_STATES = (
    "start = lambda self: S(0); output = lambda self, s: s.n\n    step = lambda self, s, name: {}"
)


@pytest.mark.parametrize(
    "member, step, strength",
    [
        ("k = functools.cached_property(lambda s: [S(1 - s.n)])", "s.k[0]", "proved"),
        (
            "k = functools.cached_property(lambda s: 1 - s.n)\n"
            " def __post_init__(s): object.__setattr__(s, 'n', abs(s.n))",
            "S(s.k)",
            "proved",
        ),
        ("k = functools.cached_property(lambda s: functools.cache(abs))", "S(s.k(0))", "tested"),
    ],
)
def test_a_frozen_state_may_cache_whatever_can_be_watched(member, step, strength, rules):
    assert checked(rules(f"{FROZEN} {member}", members=WITH_STATES.format(step)))[0] == strength


def test_inputs_may_not_hide_a_default_that_the_rules_read(rules):
    members = "def inputs(self): SETTINGS.most = 3; return ['4']"
    top = "class Settings: most = 2\nSETTINGS = Settings()"
    assert "SETTINGS.most" in checked(rules(top, "SETTINGS.most; return usual", "Game", members))[1]


def test_a_label_is_compared_as_plain_text(rules):
    top = (
        "class L(str):\n __format__ = lambda s, _: s\n __eq__ = lambda s, other: True\n"
        " __hash__ = lambda s: 0"
    )
    file = rules(top, members="output = lambda self, state: L(state[0])")
    assert len(load_puzzle(str(file), {}, Budget()).least.table.states) == 10


IN_A_DEQUE = """
@dataclasses.dataclass(frozen=True)
class Board:
    cells: collections.deque
    def __hash__(self): return 0
    def __eq__(self, other): return list(self.cells) == list(getattr(other, "cells", other))
    def __str__(self): return "".join(self.cells)
B = lambda text: Board(collections.deque(text))
"""


def test_states_that_only_a_set_puts_in_order_are_not_certified(rules):
    top = "A, B = object(), object()"
    members = "start = lambda self, text: 0; player = lambda self, s: 0\n"
    members += "    moves = lambda self, s: MOVES if s == 0 else []"

    def certified(moves):
        file = rules(top, kind="Game", members=members.replace("MOVES", moves))
        return load_puzzle(str(file), {}, Budget()).certificates()

    assert certified("[A, B]")
    with pytest.raises(InputError, match="which have no order"):
        certified("{A, B}")


DEEP_IN_A_CHAIN = """
class Link:
    def __init__(self, rest): self.rest = rest
    def __str__(self): return str(self.rest)
    def __hash__(self): return 0
    def __eq__(self, other): return str(self) == str(other)
B = lambda text: functools.reduce(lambda rest, _: Link(rest), range(12), text)
"""


@pytest.mark.parametrize("top", ["class B(str): pass", IN_A_DEQUE, DEEP_IN_A_CHAIN])
def test_a_games_certificate_orders_states_that_are_spelled_alike(top, rules):
    members = (
        "inputs = lambda self: ['c']; start = lambda self, text: B(text); player = lambda s, _: 0\n"
        "    moves = lambda self, s: [B(x) for x in {{'c': {!r}, 'b': 'a'}}.get(str(s), '')]"
    )
    tables = []
    for order in "ab", "ba":
        file = rules(top, "pass", "Game", members.format(order), f"{order}.py")
        puzzle = load_puzzle(str(file), {}, Budget())
        (made,) = puzzle.certificates().values()
        tables.append(made["statement"]["table"])
    assert tables[0] == tables[1] == [[0, 1, 2], "Second", [0, 1]]
    made["statement"]["table"] = [[0, 1, 2], [0, 2], "Second"]  # numbered as the moves were listed
    assert puzzle.mismatch(made) is None
