"""Rules with a memo are `proved` only if no call's result depends on what the memo holds."""

import pytest
from rule_files import checked, rule_writer

import puzzleproof
from puzzleproof.verify.rules import memos, purity, user_code


@pytest.fixture
def rules(write):
    return rule_writer(write)


def test_what_is_too_slow_to_check_is_only_tested(rules, monkeypatch):
    monkeypatch.setattr(purity, "MOST_COMPARED", 100)
    monkeypatch.setattr(memos, "TRIAL", -1)
    monkeypatch.setattr(memos, "PATIENCE", -1)
    assert "T is too large" in checked(rules("T = [0] * 99", "[].append(T)\nreturn usual"))[1]
    reading = "[].append((T[0][1], len(T), 0 in T[1], [n for n in T[2]]))\nreturn usual"
    assert checked(rules("T = [[0] * 99] * 3", reading))[0] == "proved"
    members = "def __init__(self): self.T = []; self.T += [[random.Random(0).random()] * 99] * 3"
    built = rules("import random", reading.replace("T", "self.T"), members=members)
    assert checked(built)[0] == "proved"
    cached = rules("near = functools.cache(lambda key: key)", "near(key)\nreturn usual")
    assert "were not checked" in checked(cached)[1]


@pytest.mark.parametrize("size", [None, 128])
def test_a_cache_is_emptied_for_each_call(size, rules):
    scratch = f"now = [0]; seen = functools.lru_cache({size})(lambda: now[0])"
    hook = "now[0] = usual; found = seen(); now[0] = 0\nreturn found"
    assert "with the memos emptied" in checked(rules(scratch, hook, "Game"))[1]
    assert checked(rules(scratch, "seen()\nreturn usual"))[0] == "proved"


@pytest.mark.parametrize(
    ("free", "first_input", "size", "strength"),
    [
        ("{1, 2}", "[].append(self.count)", "len(self.free)", "proved"),
        ("{1, 2}", "self.fewer", "len(self.free)", "tested"),
        ("{1, 2}", "self.free.add(3); self.count; self.free.remove(3)", "self.count", "tested"),
        ("functools.cache(lambda: {1, 2})", "self.free().discard(2)", "len(self.free())", "tested"),
        ("limited()", "self.free.discard(2)", "len(self.free)", "tested"),
        (
            "collections.defaultdict(lambda s={1, 2}: s)",
            "self.free[0].clear()",
            "len(self.free[1])",
            "tested",
        ),
        ("lambda s={1, 2}: s", "self.emptied", "len(self.free())", "tested"),
        ("spelt(True, 0)", "spelt(1, 0)", "len(self.free)", "tested"),
        ("Pool()", "self.free.count", "self.free.grown(int(text))", "tested"),
    ],
)
def test_a_cached_property_that_the_first_call_spoils(free, first_input, size, strength, rules):
    members = f"""
    free = functools.cached_property(lambda self: {free})
    fewer = functools.cached_property(lambda self: self.free.discard(2))
    emptied = functools.cached_property(lambda self: self.free().clear())
    count = functools.cached_property(lambda self: len(self.free))
    def start(self, text):
        if text == "0": {first_input}
        return {size}, 0"""
    top = """
limited = functools.lru_cache(8)(lambda: {1, 2})
spelt = functools.lru_cache(8)(lambda a, b: str(a))
class Pool:
    def __init__(self): self.items = []
    count = functools.cached_property(lambda self: len(self.items))
    def grown(self, n): self.items.extend(range(n)); n = self.count; self.items.clear(); return n"""
    assert checked(rules(top, kind="Game", members=members))[0] == strength


@pytest.mark.parametrize(
    "cells",
    [
        "functools.cached_property(lambda self: KIND(self.text))",
        "property(lambda self: cached(self.text))",
        "property(lambda self: limited(self.text))",
        "property(lambda self: memo.setdefault(self.text, KIND(self.text)))",
    ],
)
def test_a_states_cached_property_reads_nothing_that_the_rules_change_briefly(cells, rules):
    top = f"""
memo, cached, limited = {{}}, functools.cache(KIND), functools.lru_cache(1)(KIND)
@dataclasses.dataclass(frozen=True)
class Board:
    text: str
    cells = {cells}
    is_full = functools.cached_property(lambda self: "." not in self.cells)
"""
    members = """
    def start(self): return Board(".")
    def output(self, board): return board.text
    def step(self, board, name):
        cells = COPY; cells[0] = "x"; is_full = board.is_full; cells[0] = board.text
        return Board("x") if is_full else board"""
    right = rules(top.replace("KIND", "tuple"), members=members.replace("COPY", "[*board.cells]"))
    assert checked(right)[0] == ("proved" if "cached_property" in cells else "tested")
    wrong = rules(top.replace("KIND", "list"), members=members.replace("COPY", "board.cells"))
    assert checked(wrong)[0] == "tested"


def test_a_states_cached_property_reads_no_dict_that_is_changed_and_put_back(rules):
    top = "TAKEN = {}\n@dataclasses.dataclass(frozen=True)\nclass Board:\n n: int\n"
    top += " taken = functools.cached_property(lambda self: len(TAKEN))"
    members = """
    def start(self): return Board(0)
    def output(self, board): return board.n
    def step(self, board, name): TAKEN[0] = 1; n = board.taken; del TAKEN[0]; return Board(n)"""
    assert "could change while it has" in checked(rules(top, members=members))[1]


@pytest.mark.parametrize(("size", "strength"), [(1, "tested"), (128, "proved")])
def test_a_list_that_a_cache_has_dropped_may_have_been_changed(size, strength, rules):
    top = f"listed = functools.lru_cache({size})(lambda key: [key])"
    assert checked(rules(top, "[].extend(listed(key))\nreturn usual"))[0] == strength


def test_a_memos_value_is_watched_from_one_batch_of_calls_to_the_next(rules):
    members = """
    def start(self): return 0
    def step(self, n, name): return (n + 1) % 3 + row(0)[0] - 1
    def output(self, n): return row(0).sort()"""
    top = "row = functools.cache(lambda _: [1, 0])"
    watch = purity.Purity(
        user_code.load(str(rules(top, members=members))).Rules(), ["step", "output"]
    )
    watch.methods.step(0, "a")
    assert not watch.doubt()
    watch.methods.output(0)
    assert "running changes row" in watch.doubt()


def test_rules_that_clear_a_cache_are_only_tested(rules):
    file = rules("near = functools.cache(abs)", "near.cache_clear()\nreturn usual")
    assert "`cache_clear`" in checked(file)[1]


def test_a_recursion_that_only_a_warm_cache_keeps_short(rules):
    top = "deep = functools.cache(lambda n: n and deep(n - 1))"
    members = "step = lambda self, s, name: ((s[0] + 1) % 9, deep(200 * s[0]))"
    assert "RecursionError" in checked(rules(top, members=members))[1]


def test_a_wrong_key_is_found_in_any_batch(rules, monkeypatch):
    monkeypatch.setattr(memos, "BATCH", 2)
    hook = "return memo.setdefault(key if key[0] < 4 else key[:2], usual)"
    assert checked(rules("memo = {}", hook))[0] == "tested"
    assert checked(rules("memo = {}", hook.replace("< 4", "< 9")))[0] == "proved"


@pytest.mark.parametrize("holder", ["list", "bytearray", "collections.deque"])
@pytest.mark.parametrize(("key", "strength"), [("text", "proved"), ("len(text)", "tested")])
def test_a_memo_of_levels_is_checked_whatever_they_hold(holder, key, strength, rules):
    top = f"LEVELS = {{}}\nclass Level:\n def __init__(self, n): self.cells = {holder}([n])"
    members = (
        f"start = lambda self, text: (0, LEVELS.setdefault({key}, Level(int(text))))\n"
        "    is_goal = lambda self, s: s[0] == s[1].cells[0]\n"
        "    moves = lambda self, s: [('on', (s[0] + 1, s[1]))]"
    )
    assert checked(rules(top, kind="Solitaire", members=members))[0] == strength


@pytest.mark.parametrize("kept", [0, 20, 1000])
@pytest.mark.parametrize("first_use", ["", "self.seen[0] = True"])
def test_calls_before_a_memo_grew_are_repeated_or_doubted(kept, first_use, rules, monkeypatch):
    """The sample takes next to no calls here, as in a large search."""
    monkeypatch.setattr("puzzleproof.verify.rules.guard.THOROUGH", 0)
    for name, value in ("KEPT_AT_FIRST", kept), ("KEPT", kept), ("BATCH", 10):
        monkeypatch.setattr(memos, name, value)
    members = (
        "seen = {}; inputs = lambda self: ['0']; is_goal = lambda self, s: s == 'out'\n"
        f"    def moves(self, s):\n        {first_use}\n"
        "        if s[0] == 40: self.seen['key'] = True\n"
        "        if s[0] == 7 and 'key' in self.seen: return [('door', 'out')]\n"
        "        return [('on', ((s[0] + 1) % 41, 0))]"
    )
    strength, notes = checked(rules(kind="Solitaire", members=members))
    assert strength == "tested" and ("too many calls" in notes) == (kept < 1000)


@pytest.mark.parametrize(("key", "strength"), [("key, self.k", "proved"), ("key", "tested")])
def test_a_memo_that_another_instance_has_filled(key, strength, rules):
    hook = f"if ({key}) not in MEMO: MEMO[{key}] = usual[0] % self.k, 0\nreturn MEMO[{key}]"
    kind = user_code.load(str(rules("MEMO = {}", hook, members="k = 5"))).Rules
    first, second = kind(), kind()
    second.k = 2
    assert puzzleproof.make_certificates(first)  # which runs in this process, and fills the memo
    assert checked(second)[0] == strength


@pytest.mark.parametrize("wrapped", ["functools.cache(lambda: 0)", "functools.partial(int)"])
def test_an_attribute_of_a_wrapper_is_memory(wrapped, rules):
    strength, notes = checked(rules(f"f = {wrapped}; f.calls = 0", "f.calls += 1; return usual"))
    assert strength == "tested" and "f.calls" in notes


@pytest.mark.parametrize("memo", ["MEMO", "self.memo"])
@pytest.mark.parametrize(("key", "strength"), [("key, self.k", "proved"), ("key", "tested")])
def test_a_memo_that_a_self_test_has_filled(memo, key, strength, rules):
    hook = f"if ({key}) not in {memo}: {memo}[{key}] = usual[0] % self.k, 0\nreturn {memo}[{key}]"
    file = rules("MEMO = {}", hook, members="k = 5; memo = {}")
    self_test = "for n in range(5): Rules().step((n, 0), 'a'), Rules().step((n, 0), 'b')"
    file.write_text(f"{file.read_text()}{self_test}\nRules.k = 2\n")
    assert checked(file)[0] == strength


@pytest.mark.parametrize(("key", "strength"), [("self.s", "proved"), ("self.s[0]", "tested")])
def test_a_memo_in_an_outputs_text(key, strength, rules):
    top = (
        "TEXTS = {}\nclass Out:\n def __init__(self, s): self.s = s\n"
        f" def __str__(self): return TEXTS.setdefault({key}, str(self.s))"
    )
    assert checked(rules(top, members="output = lambda self, s: Out(s)"))[0] == strength


@pytest.mark.parametrize(("key", "strength"), [("self.n", "proved"), ("self.n > 1", "tested")])
def test_a_memo_in_code_that_runs_between_calls(key, strength, rules):
    recall = f"MEMO.setdefault({key}, self.n)"
    top = (
        "MEMO = {}\n@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n"
        f"class Lazy(S):\n def __iter__(self): yield from [('on', S(0))][: {recall}]"
    )
    members = "start = lambda self, text: S(int(text)); is_goal = lambda self, s: s.n == 0"
    members += "; moves = lambda self, s: Lazy(s.n)"
    assert checked(rules(top, kind="Solitaire", members=members))[0] == strength


def test_other_variables_are_still_compared_once_a_memo_is_filled(rules):
    hook = "FLAG[0] = key in MEMO and key == (2, 0, 'a')\nreturn MEMO.setdefault(key, usual)"
    strength, notes = checked(rules("MEMO, FLAG = {}, [False]", hook))
    assert strength == "tested" and "changes FLAG" in notes


def test_a_memo_may_hold_base_cases(rules):
    top = "MEMO = {0: 0}\ndef f(n):\n if n not in MEMO: MEMO[n] = f(n - 1) + 1\n return MEMO[n]"
    assert checked(rules(top, "return f(usual[0]), usual[1]"))[0] == "proved"


@pytest.mark.parametrize("size", [None, 3])
@pytest.mark.parametrize("is_warmed", [False, True])
def test_a_caches_key_may_not_leave_something_out(size, is_warmed, rules):
    top = (
        "@dataclasses.dataclass(frozen=True)\nclass Cell:\n name: object\n"
        " gold: int = dataclasses.field(default=0, compare=False)\n"
        f"worth = functools.lru_cache({size})(lambda cell: cell.gold)\n"
    )
    chests = "{0: Cell('chest', 1)}" if is_warmed else "{0: Cell('chest', 1), 20: Cell('chest', 2)}"
    members = (
        "step = lambda self, s, name: ((s[0] + 1) % 40, 0)\n"
        f"    output = lambda self, s: worth({chests}.get(s[0], Cell(s[0])))"
    )
    file = rules(top + "worth(Cell('chest', 2))" * is_warmed, members=members)
    assert checked(file)[0] == "tested"


def test_a_call_that_overflows_a_cache(rules):
    file = rules("near = functools.lru_cache(2)(abs)", "near(1), near(2), near(3)\nreturn usual")
    assert "overflows the cache near" in checked(file)[1]


@pytest.mark.parametrize(("key", "strength"), [("key, self.n", "proved"), ("key", "tested")])
def test_small_games_of_a_file_share_its_memo(key, strength, rules):
    members = (
        "n: int = 1; opening = lambda self: str(self.n)\n"
        "    small_games = lambda self: [Rules(1), Rules(2)]"
    )
    hook = f"return MEMO.setdefault(({key}), usual * self.n)"
    file = rules("MEMO = {}\n@dataclasses.dataclass", hook, "Interactive", members)
    assert checked(file)[0] == strength


@pytest.mark.parametrize("size", [None, 128])
def test_small_games_share_a_cache(size, rules):
    members = (
        "n: int = dataclasses.field(default=1, compare=False); opening = lambda self: str(self.n)\n"
        "    small_games = lambda self: [Rules(1), Rules(2)]\n"
        f"    times = functools.lru_cache({size})(lambda self: self.n)"
    )
    frozen = "@dataclasses.dataclass(frozen=True)"
    assert (
        checked(rules(frozen, "return usual * self.times()", "Interactive", members))[0] == "tested"
    )


def test_small_games_that_share_a_memo():
    memo = {}

    class Sized(puzzleproof.Interactive):
        limit = 1

        def __init__(self, size=1):
            self.size = size

        def small_games(self):
            return [Sized(1), Sized(2)]

        def opening(self):
            return str(self.size)

        def starts(self):
            return [0]

        def commands(self):
            return ["go"]

        def act(self, state, command):
            return memo.setdefault(command, puzzleproof.WON if self.size == 1 else state), "ok"

    assert checked(Sized())[0] == "tested"


@pytest.mark.parametrize(("key", "strength"), [("self.n", "proved"), ("0", "tested")])
@pytest.mark.parametrize(
    "member",
    [
        "limit = property(lambda self: 2 + self.recall())",
        "limit = functools.cached_property(lambda self: 2 + self.recall())",
        "opening = lambda self: f'{self.n} {self.recall()}'",
        "tidy = lambda self, line: line.strip() if self.recall() else line",
        "accepts = lambda self, command: self.recall() >= 0",
        "hook = property(lambda self: lambda key, usual: usual + str(self.recall()))",
    ],
)
def test_a_memo_is_checked_in_every_member_of_interactive_rules(member, key, strength, write):
    file = write(
        "rules.py",
        f"""import functools
from puzzleproof import *
memo = {{}}
class Rules(Interactive):
    limit = 2
    def __init__(self, n=0): self.n = n
    def small_games(self): return [Rules(0), Rules(1)]
    def recall(self): return memo.setdefault({key}, self.n)
    def opening(self): return str(self.n)
    def starts(self): return [0]
    def commands(self): return ["go"]
    def accepts(self, command): return True
    def hook(self, key, usual): return usual
    def act(self, state, command): return WON, self.hook(0, "ok")
    {member}
""",
    )
    solver = write("solver.py", "def next_command(replies): return ' run'\n")
    assert checked(file, solver)[0] == strength
