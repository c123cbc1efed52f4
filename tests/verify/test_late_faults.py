"""Faults that show only after many calls, in a deep part of a state, or under another limit."""

import pytest
from rule_files import checked, rule_writer

import puzzleproof
from puzzleproof.errors import InputError, Undecided
from puzzleproof.verify.rules import guard, memos, user_code


@pytest.fixture
def rules(write):
    return rule_writer(write)


@pytest.fixture
def unsampled(monkeypatch):
    """As in a large search, where few calls are made twice."""
    monkeypatch.setattr(guard.Sample, "due_among", lambda *_: range(0))


COUNTER = "start = lambda self: 0; output = lambda self, n: n\n    def step(self, n, name):\n"


@pytest.mark.parametrize("kept", [0, memos.KEPT_AT_FIRST])
def test_the_call_that_first_fills_a_memo_is_checked(kept, rules, unsampled, monkeypatch):
    monkeypatch.setattr(memos, "KEPT_AT_FIRST", kept)
    members = (
        f"flag = None; {COUNTER}"
        "        if (n, name) == (5, 'a'): self.flag = 1\n"
        "        if name == 'b': self.flag = None\n"
        "        return min(n + 1, 9)\n"
        "    def __init__(self): self.flag = None"
    )
    assert checked(rules(members=members))[0] == "tested"


@pytest.mark.parametrize("value", ["reversed('ab')", "collections.defaultdict(int)"])
def test_a_cache_may_not_drop_what_changes_as_it_is_read(value, rules, unsampled):
    top = f"f = functools.lru_cache(2)(lambda n: {value} if n == 3 else n)"
    members = f"{COUNTER}        f(n); return min(n + 1, 99)"
    assert checked(rules(top, members=members))[0] == "tested"


def test_operations_are_watched_like_any_other_method(rules):
    members = "operations = lambda self: ['a', 'b'][: M.get(0, 1)]\n"
    members += "    def start(self): M[0] = 2; return 0, 0"
    assert checked(rules("M = {}", members=members))[0] == "tested"


HOLDER = "@dataclasses.dataclass\nclass S:\n held: list\n __hash__ = lambda self: 0"
CONSTANT = "output = lambda self, s: 0; start = lambda self: {}\n    def step(self, s, name): {}"
FROZEN = "@dataclasses.dataclass(frozen=True)\nclass P:\n n: int = 0"


@pytest.mark.parametrize(
    ("top", "start", "step"),
    [
        (HOLDER, "S([[0]])", "s.held[0] = s.held[0][:]; return s"),
        (f"{HOLDER}\nrow = functools.cache(lambda: [0])", "S([0])", "[].sort(); return S(row())"),
        (FROZEN, "(P(),) * 2", "vars(s[0]); return P(), P()"),
        (HOLDER, "S([p := S([]), vars(p)])", "return S([p := S([]), dict(vars(p))])"),
    ],
)
def test_equal_states_may_differ_in_what_they_share(top, start, step, rules):
    assert checked(rules(top, members=CONSTANT.format(start, step)))[0] == "tested"


def test_a_cached_property_is_followed_to_any_depth(rules):
    top = "".join(
        f"@dataclasses.dataclass(frozen=True)\nclass {name}:\n"
        f" part = functools.cached_property(lambda self: {part})\n"
        for name, part in (("A", "B()"), ("B", "C()"), ("C", "itertools.count()"))
    )
    members = CONSTANT.format("A()", "next(s.part.part.part); return s")
    assert "holds a count" in checked(rules(top, members=members))[1]


def test_two_classes_of_one_file_never_stand_for_each_other(rules):
    top = "A, B = (dataclasses.make_dataclass('Open', [], frozen=True) for _ in 'ab')"
    members = "output = lambda self, s: (A, B)[s[0] % 2](); answer = lambda self, outputs: '0'"
    assert "may differ inside" in checked(rules(top, members=members))[1]


def test_an_output_that_cannot_be_written_is_a_mistake(rules):
    with pytest.raises(InputError, match="expected what can be written as a text"):
        checked(rules(members="output = lambda self, state: 10**5000"))


@pytest.mark.parametrize(
    ("kind", "top", "member"),
    [
        ("Solitaire", "class N(int): __int__ = lambda n: 0", "move_cost = lambda *_: N(3)"),
        ("Game", "class V(str): __eq__ = lambda *_: True", "outcome = lambda *_: V('Second')"),
    ],
)
def test_a_result_must_be_what_it_seems(kind, top, member, rules):
    with pytest.raises(InputError, match="expected"):
        checked(rules(top, kind=kind, members=member))


def test_a_program_is_proved_only_for_operations_that_are_written_as_they_are(rules, write):
    top = "class Name(str): __format__ = lambda *_: 'other'"
    file = rules(top, members="operations = lambda self: [Name('a')]")
    with pytest.raises(InputError, match="which is written other"):
        checked(file, write("program.py", "for _ in range(int(input())): print(input())"))


def test_nothing_is_concluded_from_a_call_that_swallowed_its_stop(rules, monkeypatch):
    monkeypatch.setattr(user_code, "PATIENCE", 0.1)
    monkeypatch.setattr(user_code, "CALLS_IN_A_TIMEOUT", 10_000)
    file = rules(hook="try:\n while key == (0, 0, 'b'): abs(0)\nexcept: pass\nreturn usual")
    report = puzzleproof.check_claims(file, rules(name="twin.py"))
    assert [claim["status"] for claim in report.claims] == ["undecided"] * 2
    assert all("did not return" in claim["reason"] for claim in report.claims)
    with pytest.raises(Undecided, match="did not return"):
        puzzleproof.make_certificates(file)


@pytest.mark.parametrize(
    "members",
    [
        "def __init__(self, limit=4): self.fuel = limit\n"
        "    limit = property(lambda self: self.fuel // 2)",
        "def __init__(self): super().__init__(2)",
    ],
)
def test_a_limit_that_the_constructor_keeps_twice_is_not_replaced(members, rules):
    top = "class Base:\n def __init__(self, limit): self.limit = self.fuel = limit"
    file = rules(top, "self.fuel\nreturn usual", "Interactive", members)
    if "super" in members:
        file.write_text(file.read_text().replace("Rules(Interactive)", "Rules(Base, Interactive)"))
    claim = puzzleproof.check_claims(file).claims[-1]
    assert (claim["status"], claim["strength"]) != ("holds", "proved")


def test_an_argument_that_the_constructor_has_filled_is_a_doubt(rules):
    members = "limit: int = 2; stops: list = ()\n"
    members += "    def __post_init__(self): self.stops.append(self.limit)"
    file = rules("@dataclasses.dataclass", "self.stops[1]\nreturn usual", "Interactive", members)
    report = puzzleproof.check_claims(file, set={"stops": [1]})
    assert "the argument `stops`" in str(report.notes)


def test_a_limit_may_be_as_large_as_sys_maxsize(rules):
    members = (
        "limit = sys.maxsize; starts = lambda self: [0, 1]; commands = lambda self: ['0', '1']\n"
        "    act = lambda self, s, c: (WON if s == 2 else 2 if c == str(s) else LOST, str(s))"
    )
    wins, _ = puzzleproof.check_claims(rules(kind="Interactive", members=members)).claims
    assert wins["status"] == "refuted"


def test_tidy_must_give_a_text(rules, write):
    members = (
        "accepts = lambda *_: True; tidy = lambda self, line: (line,) if line == 'x' else line"
    )
    solver = write("solver.py", "def next_command(replies): return 'x'")
    report = puzzleproof.check_claims(rules(kind="Interactive", members=members), solver)
    assert report.claims[-1]["status"] == "refuted"


def test_a_listing_is_looped_over_only_once(rules):
    top = "L = [0]\nclass Queue(list):\n def __iter__(self):\n  while self: yield self.pop()"
    members = "moves = lambda self, s: Queue([(s[0] - 1, 1 - s[1])] * (s[0] > min(L)))"
    report = puzzleproof.check_claims(rules(top, kind="Game", members=members))
    assert report.claims[0]["facts"]["First"] == 3


def test_a_hash_may_not_hide_what_a_call_has_changed(rules):
    top = (
        "L = [0]\nclass S:\n __eq__ = lambda *_: True\n def __hash__(self):\n  L[0] = 0\n  return 0"
    )
    members = CONSTANT.format("S()", "L[0] = 1; return S()")
    assert "changes L" in checked(rules(top, members=members))[1]


def test_a_repr_may_not_change_a_start(rules):
    top = (
        "class S:\n def __init__(self, cards): self.cards = cards\n __hash__ = lambda self: 0\n"
        " __eq__ = lambda self, other: self.cards == other.cards\n"
        " def __repr__(self): self.cards.sort(); return ''"
    )
    members = "starts = lambda self: {S([0, 1]), S([1, 0])}; act = lambda *_: (WON, None)"
    assert "sorting a set changed" in checked(rules(top, "pass", "Interactive", members))[1]


def test_a_memo_may_not_decide_which_lists_are_one(rules):
    hook = "M.setdefault(0, [[0]] * 2 if key[2] == 'a' else [[0], [0]])\nreturn usual"
    assert "key leaves something out" in checked(rules("M = {}", hook))[1]


def test_an_argument_of_the_users_own_class_may_remember_a_limit(rules):
    top = "class Board(typing.NamedTuple): n: int = 0\n@dataclasses.dataclass"
    members = (
        "limit: int = 2; board: tuple = ()\n"
        "    def __post_init__(self): self.fuel = self.limit\n"
        "    small_games = lambda self: [Rules(2, Board())]"
    )
    notes = checked(rules(top, "self.fuel\nreturn usual", "Interactive", members))[1]
    assert "the argument `board`" in notes


@pytest.mark.parametrize(
    ("record", "other"),
    [
        ("class Out(enum.IntEnum): A = 0", "; B = 1"),
        ("class Out(enum.IntEnum): A = 0", "; __unit__ = 1"),
        ("class Out(enum.IntEnum): A, B = 0, 1", "\nOut.B.unit = 1"),
        ("class Out(enum.IntEnum): A = 0", "; __str__ = enum.Enum.__str__"),
    ],
)
def test_records_of_two_files_must_be_alike_in_all_members(record, other, rules):
    members = "output = lambda self, s: Out.A; answer = lambda self, outputs: '0'"
    twin = rules(record + other, members=members, name="twin.py")
    assert "may differ inside" in checked(rules(record, members=members), twin)[1]


def test_inputs_may_not_change_the_class_of_the_rules(rules):
    members = "def inputs(self): self.__class__ = type('Other', (Rules,), {}); return ['3']"
    assert "changes type(self)" in checked(rules(kind="Game", members=members))[1]


def test_a_call_may_not_change_its_state_when_a_memo_misses(rules):
    members = (
        "start = lambda self: S([1, 0]); step = lambda self, s, name: first(S([])) or s\n"
        "    output = lambda self, s: first(s) or 0"
    )
    top = f"{HOLDER}\nM = {{}}\ndef first(s):\n if not M: s.held.reverse(); M[0] = 0"
    top = top.replace("held: list", "held: list = dataclasses.field(compare=False)")
    assert "changed its arguments" in checked(rules(top, members=members))[1]


def test_an_outputs_text_may_not_hide_what_the_call_has_changed(rules):
    top = f"{HOLDER}\n def __str__(self): self.held.clear(); return ''"
    members = (
        "start = lambda self: S([]); step = lambda self, s, name: s\n"
        "    output = lambda self, s: s.held.append(0) or s"
    )
    assert checked(rules(top, members=members))[0] == "tested"


def test_an_answer_may_not_change_an_output(rules):
    members = "output = lambda self, s: [[0]] * 2\n"
    members += "    answer = lambda self, outputs: str([row[0].append(0) for row in outputs])"
    assert "answer can change a list in an output" in checked(rules(members=members))[1]


def test_an_argument_that_was_not_seen_may_come_from_the_limit(rules):
    members = (
        "def __init__(self, limit=2, fuel=1): self.limit = limit; self.fuel = max(fuel, limit)"
    )
    file = rules("import time; time.time()", "self.fuel\nreturn usual", "Interactive", members)
    assert checked(file)[0] == "tested"


@pytest.mark.parametrize(
    "step",
    [
        "return S(list(M[0]) if M else M.setdefault(0, [0]))",
        "return S(list(s.held) if M else M.setdefault(0, 0) or s.held)",
    ],
)
def test_a_result_may_not_share_a_list_only_when_a_memo_misses(step, rules):
    members = CONSTANT.format("S([1])", step)
    assert checked(rules(f"{HOLDER}\nM = {{}}", members=members))[0] == "tested"


def test_a_cached_property_may_not_override_another(rules):
    top = (
        "class A: k = functools.cached_property(lambda self: 0)\n"
        "class B(A): k = functools.cached_property(lambda self: 1)"
    )
    assert "`B.k`" in checked(rules(top, "B\nreturn usual"))[1]


@pytest.mark.parametrize("parameter", ["scaled=False", "*scaled"])
def test_an_argument_that_is_not_kept_is_a_doubt(parameter, rules):
    members = (
        f"def __init__(self, limit=2, {parameter}):\n"
        "        self.limit = limit; self.fuel = limit if scaled else 2\n"
        "    small_games = lambda self: [Rules(2, True)]"
    )
    file = rules("import time; time.time()", "self.fuel\nreturn usual", "Interactive", members)
    assert "the argument `scaled`" in checked(file)[1]


def test_named_tuples_of_two_files_must_have_the_same_fields(rules):
    members = "output = lambda *_: collections.deque([Out(P(1, 9))]); answer = lambda *_: '0'"
    box = "@dataclasses.dataclass\nclass Out: p: tuple = dataclasses.field(repr=False)"
    files = [
        rules(f"P = collections.namedtuple('P', '{names}')\n{box}", members=members, name=name)
        for names, name in (("x y", "rules.py"), ("y x", "twin.py"))
    ]
    assert "may differ inside" in checked(*files)[1]


def test_a_containers_subclass_may_not_hide_a_field(rules):
    top = "class S(collections.deque): maxlen = None; __hash__ = lambda self: 0"
    members = CONSTANT.format("S([], 1)", "return S([], 2)")
    assert "not known to be the same" in checked(rules(top, members=members))[1]


def test_a_containers_subclass_may_not_hide_its_contents(rules):
    top = "import array\nclass A(array.array): tobytes = lambda self: b''\nT = A('b', [0])"
    assert "`T` (of type A)" in checked(rules(top, "T[0] ^= 1\nreturn usual"))[1]


def test_a_large_table_may_not_be_changed_by_way_of_its_owner(rules):
    top = (
        "@dataclasses.dataclass(init=False)\nclass Level:\n cells: list\n"
        " def __init__(self, cells): self.cells = cells; cells[0] ^= 1\n"
        "LEVEL = Level([0] * 300_000)"
    )
    hook = "len(LEVEL.cells); dataclasses.replace(LEVEL)\nreturn usual"
    assert "changes LEVEL" in checked(rules(top, hook))[1]


def test_a_librarys_mixin_may_not_hide_a_containers_contents(rules):
    top = "import collections.abc\nclass B(collections.abc.Iterable, list): pass\nT = B()"
    assert "`T` (of type B)" in checked(rules(top, "T.append(0)\nreturn usual"))[1]


def test_a_limit_may_come_among_other_keywords(rules):
    members = "def __init__(self, **given): self.given = given; self.limit = given.get(KEY, 2)"
    file = rules("KEY = 'limit'", "self.given\nreturn usual", "Interactive", members)
    assert puzzleproof.check_claims(file).claims[-1]["status"] == "undecided"
