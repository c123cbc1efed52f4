"""Rules and second machines are `proved` only if their results depend on nothing but arguments."""

import pytest
from rule_files import KINDS, checked, rule_writer

import puzzleproof
from puzzleproof.errors import InputError
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle


@pytest.fixture
def rules(write):
    return rule_writer(write)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_held_to_one_standard(kind, rules):
    def with_memo(key):
        return rules("memo = {}", f"return memo.setdefault({key}, usual)", kind)

    assert checked(with_memo("key"))[0] == "proved"
    strength, notes = checked(with_memo("key[:1]"))
    assert strength == "tested" and "key leaves something out" in notes
    counting = rules("calls = itertools.count()", "next(calls)\nreturn usual", kind)
    assert "the methods use `calls`" in checked(counting)[1]
    flipping = rules("flag = [0]", "flag[0] ^= 1\nreturn usual", kind)
    assert "running changes flag," in checked(flipping)[1]


def test_a_cached_property_is_watched_like_any_other_value(rules):
    members = "table = functools.cached_property(lambda self: [0])"
    assert checked(rules("", "self.table[0]\nreturn usual", members=members))[0] == "proved"
    memo = "memo = functools.cached_property(lambda self: {})"
    for key, strength in ("key", "proved"), ("key[0]", "tested"):
        remembering = rules("", f"return self.memo.setdefault({key}, usual)", members=memo)
        assert checked(remembering)[0] == strength
    counting = rules("", "self.table[0] ^= 1\nreturn usual", members=members)
    assert "running changes self.table," in checked(counting)[1]


def test_a_state_may_not_hide_what_changes(rules):
    top = (
        "@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n"
        " hidden: object = dataclasses.field(compare=False)"
    )
    for hidden, change, doubt in (
        ("itertools.count()", "next(s.hidden)", "holds a count"),
        ("[0]", "s.hidden[0] ^= 1", "a part of a state became [1]"),
    ):
        members = (
            f"start = lambda self: S(0, {hidden}); output = lambda self, s: s.n\n"
            f"    def step(self, s, name): {change}; return S(1 - s.n, s.hidden)"
        )
        strength, notes = checked(rules(top, members=members))
        assert strength == "tested" and doubt in notes


def test_a_copied_cache_is_seen_before_any_call_has_filled_it(rules):
    top = (
        "@dataclasses.dataclass(unsafe_hash=True)\nclass S:\n n: int\n"
        " shown = functools.cached_property(lambda self: self.n)"
    )
    members = (
        "start = lambda self: S(0); output = lambda self, s: s.shown\n"
        "    def step(self, s, name): s = copy.copy(s); s.n = 1 - s.n; return s"
    )
    assert "a cached_property of S(n=1, shown=0) is out" in checked(rules(top, members=members))[1]
    early = members.replace("copy.copy(s);", "S(s.n); s.shown;").replace("1 - s.n", "1")
    with pytest.raises(InputError, match="equal by =="):
        checked(rules(top, members=early))


@pytest.mark.parametrize(
    ("member", "doubt"),
    [
        ("def __hash__(self): return self.n", "the least equivalent machine has 3."),
        ("__hash__ = object.__hash__", "was counted twice"),
        ("last: str = dataclasses.field(default='', hash=True, compare=False)", "counted twice"),
    ],
)
def test_equal_states_with_unequal_hashes_are_not_counted_twice(member, doubt, rules):
    top = f"@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n {member}"
    made = "S(s.n + 1, name)" if "last" in member else "S(s.n + 1)"
    members = (
        "start = lambda self: S(0); output = lambda self, s: s.n\n"
        f"    def step(self, s, name): return {made} if s.n < 2 else s"
    )
    strength, notes = checked(rules(top, members=members))
    assert doubt in notes and (strength == "tested") == ("twice" in doubt)


def test_an_equality_need_not_be_ready_for_a_state_with_another_hash(rules):
    top = "class S:\n n = 0\n __hash__ = lambda s: 0\n __eq__ = lambda s, other: s.n == other.n"
    members = "start = lambda self: S(); step = lambda *_: 'dead'; output = lambda *_: 0"
    assert checked(rules(top, members=members))[0] == "proved"


def test_a_list_that_occurs_twice_differs_from_two_equal_ones(rules):
    top = "@dataclasses.dataclass\nclass S:\n rows: list\n __hash__ = lambda self: 0"
    members = (
        "start = lambda self: S([[0], [0]]); output = lambda self, s: 0\n"
        "    def step(self, s, name):\n"
        "        s = S([[0]] * 2) if name == 'a' else COPY; s.rows[0][0] ^= name == 'b'; return s"
    )
    with pytest.raises(InputError, match="equal by =="):
        checked(rules(top, members=members.replace("COPY", "copy.deepcopy(s)")))
    by_rows = members.replace("COPY", "S([row[:] for row in s.rows])")
    assert checked(rules(top, members=by_rows))[0] == "tested"
    assert checked(rules(top, members=by_rows.replace("[[0]] * 2", "[[0], [0]]")))[0] == "proved"


@pytest.mark.parametrize("other", ["'Gem', 'x y'", "'Coin', 'y x'"])
def test_an_own_answer_sees_the_names_in_an_output(other, rules):
    members = "output = lambda self, s: Out(*s); answer = lambda self, outputs: str(outputs)"
    coins = rules("Out = collections.namedtuple('Coin', 'x y')", members=members)
    twin = rules(f"Out = collections.namedtuple({other})", members=members, name="twin.py")
    assert puzzleproof.check_claims(coins, coins).holds
    assert puzzleproof.check_claims(coins, twin).claims[1]["status"] == "refuted"


def test_a_class_may_not_pass_for_a_librarys():
    source = f"from puzzleproof import *\nclass Rules(Machine):{KINDS['Machine']}    log = []\n"
    made = {}
    exec(f"{source}    def hook(self, key, usual): self.log.append(key); return usual", made)
    assert checked(made["Rules"]())[0] == "tested"


def test_a_constructor_may_not_change_what_its_last_instance_reads(rules):
    members = "log = []\n    def __init__(self): self.log.append(0)"
    strength, notes = checked(rules("", "self.log[0]\nreturn usual", "Interactive", members))
    assert strength == "tested" and "a second time changes Rules.log" in notes


def test_an_action_may_not_change_its_state_and_the_next_change_it_back(rules):
    top = "@dataclasses.dataclass\nclass S:\n n: int\n at: int = 0\n __hash__ = lambda self: 0"
    members = (
        "starts = lambda self: [S(0)]; commands = lambda self: ['right', 'left', '!']\n"
        "    def act(self, s, c):\n"
        "        s.at += (c == 'right') - (c == 'left'); return (WON if c == '!' else s), 'ok'"
    )
    assert "a part of a state became" in checked(rules(top, "pass", "Interactive", members))[1]


def test_a_frozen_states_cache_may_not_change(rules):
    top = (
        "@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n"
        " log = functools.cached_property(lambda self: [])"
    )
    members = (
        "start = lambda self: S(0); output = lambda self, s: s.n\n"
        "    def step(self, s, name): s.log.append(name); return S(1 - s.n)"
    )
    strength, notes = checked(rules(top, members=members))
    assert strength == "tested" and "a part of a state became ['a'" in notes


@pytest.mark.parametrize("made", ["frompyfunc(abs, 1, 1)", "vectorize(abs)", "poly1d([1, 0])"])
def test_numpys_wrappers_of_functions_are_not_understood(made, rules):
    strength, notes = checked(rules(f"import numpy; f = numpy.{made}", "f(1); return usual"))
    assert strength == "tested" and "not known to be pure" in notes


def test_a_stop_iteration_in_the_rules_is_their_mistake(rules):
    with pytest.raises(InputError, match="raised StopIteration"):
        checked(rules(kind="Solitaire", members="is_goal = lambda self, s: next(iter(()))"))


def test_outputs_of_a_dataclasss_subclass_differ_as_their_texts_do(rules):
    top = (
        "@dataclasses.dataclass\nclass Base:\n n: int = 0\n"
        "class Out(Base):\n def __init__(self, s): self.s = s\n"
        " def __repr__(self): return str(self.s)"
    )
    members = "output = lambda self, s: Out(s); answer = lambda self, outputs: str(outputs)"
    assert puzzleproof.check_claims(rules(top, members=members)).claims[0]["facts"]["minimal"] == 10


def test_small_games_in_a_form_that_is_not_used_are_noted(rules):
    members = "def small_games(self, most=3): return [self]"
    assert "its own small_games" in checked(rules(kind="Interactive", members=members))[1]


@pytest.mark.parametrize(("hidden", "strength"), [("0", "proved"), ("s[1]", "tested")])
def test_outputs_with_one_text_must_be_alike_inside(hidden, strength, rules):
    top = "class Out:\n def __init__(self, *s): self.s = s\n __repr__ = lambda o: str(o.s[0])"
    members = f"output = lambda self, s: Out(s[0], {hidden}); answer = lambda self, outputs: '0'"
    assert checked(rules(top, members=members))[0] == strength


RECORDS = {
    "dataclass": "@dataclasses.dataclass(frozen=True)\nclass Out:\n n: int = 0",
    "named tuple": "class Out(typing.NamedTuple):\n n: int",
    "enum": "class Out(enum.IntEnum):\n A, B, C, D, E = range(5)",
}


@pytest.mark.parametrize("record", RECORDS)
@pytest.mark.parametrize(
    ("more", "strength"),
    [("", "proved"), ("def __str__(o): return ''", "tested"), ("size = property(abs)", "tested")],
)
def test_only_plain_records_of_two_files_stand_for_each_other(record, more, strength, rules):
    members = "output = lambda self, s: Out(s[0]); answer = lambda self, outputs: '0'"
    twin = rules(f"{RECORDS[record]}\n {more}", members=members, name="twin.py")
    assert checked(rules(RECORDS[record], members=members), twin)[0] == strength


def test_a_constructor_that_is_reached_through_a_table(rules):
    members = "def __init__(self): L.append(0)"
    file = rules("L = []", "KINDS['a']()\nreturn usual", members=members)
    file.write_text(f"{file.read_text()}KINDS = {{'a': Rules}}\n")
    assert "changes L" in checked(file)[1]


def test_a_cost_is_asked_for_the_label_that_the_state_gave(rules):
    top = "Walk, Climb = (enum.StrEnum(name, 'up') for name in ('Walk', 'Climb'))"
    members = (
        "inputs = lambda self: ['2']; move_cost = lambda self, s, up: 1 if up is Walk.up else 5\n"
        "    moves = lambda self, s: [((Walk, Climb)[s[0] % 2].up, (s[0] - 1, 0))] * (s[0] > 0)"
    )
    report = puzzleproof.check_claims(rules(top, kind="Solitaire", members=members))
    assert report.claims[0]["facts"]["hardest"] == 6


def test_replies_that_print_alike_may_not_differ(rules):
    top = "class Reply(str): __eq__, __hash__ = object.__eq__, object.__hash__"
    with pytest.raises(InputError, match="expected a reply"):
        checked(
            rules(f"{top}\nR = Reply('no'), Reply('no')", "return R[key[0] % 2]", "Interactive")
        )


def test_a_twin_is_given_its_own_operations(rules, cli, tmp_path):
    top, members = "Name = enum.StrEnum('Name', 'a b')", "operations = lambda self: list(Name)"
    named = rules(top, "key[2].name\nreturn usual", members=members, name="named.py")
    assert checked(rules(), named)[0] == "proved"
    assert cli("certify", rules(), "--solver", named, "-o", tmp_path / "c").returncode == 0
    assert cli("check", tmp_path / "c", "--model", rules(), "--solver", named).returncode == 0
    plain = rules("", "key[2].name\nreturn usual", name="plain.py")
    assert puzzleproof.check_claims(named, plain).claims[1]["status"] == "refuted"


def test_a_local_that_is_named_like_a_method_needs_no_watch(rules):
    file = rules(hook="player = 1; return [usual for _ in 'a' if player][0]", kind="Game")
    puzzle = load_puzzle(str(file), {}, Budget())
    assert puzzle.purity.methods is puzzle.rules


def test_a_negative_cost_beyond_the_search_is_a_mistake(rules):
    members = (
        "moves = lambda self, s: [('on', (s[0] + 1, 0)), ('home', (0, 0))]\n"
        "    move_cost = lambda self, s, label: -500 if s[0] == 99 else 1"
    )
    for work in puzzleproof.check_claims, puzzleproof.make_certificates:
        with pytest.raises(InputError, match="returned -500"):
            work(rules(kind="Solitaire", members=members))


def test_a_move_that_is_a_list_counts_as_it_was_when_it_was_yielded(rules):
    members = (
        "def moves(self, s): move = ['take', (s[0] - 1, 0)]; yield move; move[1] = 0, 0\n"
        "    inputs = lambda self: ['30000']"
    )
    report = puzzleproof.check_claims(rules(kind="Solitaire", members=members))
    assert report.claims[0]["facts"]["hardest"] == 30000


def test_an_output_must_survive_a_certificate(rules):
    with pytest.raises(InputError, match="UTF-8"):
        checked(rules(members=r"output = lambda self, s: '\ud83d\ude00'"))


FROZEN = """@dataclasses.dataclass(frozen=True, slots=True)
class Box: n: int = dataclasses.field(compare=False)
"""


@pytest.mark.parametrize(
    ("top", "part", "change"),
    [
        ("", "collections.namedtuple('Box', '')()", "type(s[1]).n = name"),
        ("", "enum.Enum('Box', 'A').A", "s[1].n = name"),
        (f"{FROZEN}put = Box.__setstate__", "Box(0)", "put(s[1], [name])"),
        (f"{FROZEN}del Box.__setattr__", "Box(0)", "s[1].n = name"),
    ],
)
def test_no_part_of_a_state_is_beyond_the_watch(top, part, change, rules):
    members = (
        f"start = functools.cache(lambda self: (0, {part}))\n"
        f"    def step(self, s, name): {change}; return 1 - s[0], s[1]"
    )
    assert checked(rules(top, members=members))[0] == "tested"


def test_an_operation_may_not_remember(rules):
    members = "operations = lambda self: [Name('a')]"
    file = rules("class Name(str): pass", "key[2].last = key[0]\nreturn usual", members=members)
    assert "an operation is a Name" in checked(file)[1]


def test_a_library_may_call_any_method_of_the_rules_that_it_is_given(rules):
    members = "def splitlines(self, keep): L.append(keep); return []"
    hook = "textwrap.indent(self, '')\nreturn usual"
    file = rules("import textwrap; L = []", hook, members=members)
    assert "changes L" in checked(file)[1]


def test_a_case_is_no_more_than_its_text(rules):
    members = "split_cases = lambda self, text: [Case(text)]; start = lambda self, c: (c.most, 0)"
    with pytest.raises(InputError, match="'str' object has no attribute 'most'"):
        checked(rules("class Case(str): most = 3", kind="Game", members=members))


def test_certify_always_tries_another_process(rules, cli, tmp_path):
    members = "output = lambda self, s: str(Rules.hook) + '.'"
    done = cli("certify", rules(members=members), "-o", tmp_path / "c")
    assert done.returncode == 2 and "another table in another run" in done.stderr
