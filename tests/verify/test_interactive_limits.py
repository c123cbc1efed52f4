"""A limit that is built in, or that the rules remember, never gives a wrong `fewest`."""

import textwrap
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace

import pytest
from test_interactive_copies import Attribute, minimal

import puzzleproof
from puzzleproof import WON, Interactive
from puzzleproof.verify.kinds.interactive.finder import StrategyFinder
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle
from puzzleproof.verify.rules.puzzle_file import load_rules

# ---- Limits that are kept where no copy of the rules can change them

HEAD = """
from dataclasses import astuple, dataclass, field
from functools import cache, lru_cache
from typing import ClassVar
from puzzleproof import *
import config
LIMIT, memo = 6, {}

@dataclass(frozen=True)
class Walk(Interactive):
    def starts(self): return [(0, 0)]
    def commands(self): return ["left", "right"]
    def step(self, state, command, limit):
        at, done = state[0] + (1 if command == "right" else -1), state[1] + 1
        return (WON if (at, done) == (2, limit) else (at, done) if GOES_ON else LOST), "ok"
    def act(self, state, command):
"""
ENDINGS = ["done < limit", "done <= limit", "True"]


def walk(tmp_path, act, limit="limit: int = 6", goes_on=ENDINGS[0]):
    """Step onto cell 2 with exactly the last action, for which a limit of 2 is enough."""
    (tmp_path / "config.py").write_text("LIMIT, memo = 6, {}\n")
    body = textwrap.indent(act, " " * 8) + "\n" + textwrap.indent(limit, " " * 4)
    (tmp_path / "walk.py").write_text(f"{HEAD.replace('GOES_ON', goes_on)}{body}\n")
    return tmp_path / "walk.py"


def remembering(memo, key="state, command"):
    return (
        f"if ({key}) not in {memo}: {memo}[{key}] = self.step(state, command, self.limit)\n"
        f"return {memo}[{key}]"
    )


@pytest.mark.parametrize("goes_on", ENDINGS)
@pytest.mark.parametrize(
    ("read", "limit"),
    [
        ("LIMIT", "limit: ClassVar[int] = LIMIT"),
        ("LIMIT", "limit: int = field(default=LIMIT)"),
        ("type(self).limit", "limit: int = 6"),
        ("config.LIMIT", "limit = property(lambda self: config.LIMIT)"),
        ("self.n", "n: int = 6\nlimit = property(lambda self: self.n)"),
        ("6", "limit = 6\ndef opening(self): return str(self.limit)"),
    ],
)
def test_a_limit_that_is_built_in_leaves_the_fewest_undecided(tmp_path, read, limit, goes_on):
    claim = minimal(walk(tmp_path, f"return self.step(state, command, {read})", limit, goes_on))
    assert claim["status"] == "undecided" and claim["reason"].endswith("read self.limit")


def test_a_limit_may_be_read_from_the_class(tmp_path):
    file = walk(tmp_path, "return self.step(state, command, Walk.limit)", "limit = 6")
    rules = load_rules(str(file), {})
    assert minimal(file)["facts"] == minimal(rules)["facts"] == {"fewest": 2}
    assert StrategyFinder(rules, Budget()).fewest == 2 and vars(type(rules))["limit"] == 6


@pytest.mark.parametrize(
    "is_as_written",
    ["'step' in vars(type(self))", "type(self) is Walk", "self == Walk(self.limit)"],
)
def test_the_rules_that_are_played_have_their_own_class(tmp_path, is_as_written):
    act = f"return self.step(state, command, self.limit if {is_as_written} else 0)"
    file = walk(tmp_path, act, "limit: int = 6")
    for rules in file, load_rules(str(file), {}):
        assert minimal(rules)["facts"] == {"fewest": 2}


@pytest.mark.parametrize(
    ("act", "members", "strength"),
    [
        ("return self.step(state, command, self.last())", "last = cache(last)", "proved"),
        ("return self.step(state, command, self.last())", "last = lru_cache(last)", "proved"),
        (
            "global ONCE; ONCE = ONCE or self.limit\nreturn self.step(state, command, ONCE)",
            "",
            "tested",
        ),
        ("return self.step(state, command, self.recall(memo))", "", "tested"),
    ],
)
def test_a_self_test_leaves_nothing_for_another_limit(tmp_path, act, members, strength):
    helpers = (
        "limit = 6\ndef last(self): return self.limit\n"
        "def recall(self, kept): return kept.setdefault(0, self.limit)\n"
    )
    file = walk(tmp_path, act, helpers + members)
    file.write_text(f"{file.read_text()}ONCE = None\nWalk().act((0, 0), 'left')\n")
    claim = minimal(file)
    if strength == "proved":
        assert (claim["strength"], claim["facts"]) == ("proved", {"fewest": 2})
    else:
        assert (claim["status"], claim["strength"]) != ("holds", "proved")


@pytest.mark.parametrize("goes_on", ENDINGS)
@pytest.mark.parametrize("memo", ["memo", "config.memo"])
def test_a_memo_that_omits_the_limit(tmp_path, memo, goes_on):
    file = walk(tmp_path, remembering(memo), goes_on=goes_on)
    assert minimal(file)["facts"] == {"fewest": 2}
    rules = load_rules(str(file), {})  # as a notebook has them, with no file to load again
    assert minimal(rules)["facts"] == {"fewest": 2}
    assert StrategyFinder(rules, Budget()).strategy  # which fills the memo
    assert minimal(rules)["status"] == "undecided"


@pytest.mark.parametrize(("key", "status"), [("0", "undecided"), (None, "holds")])
def test_a_memo_that_the_constructor_fills(tmp_path, key, status):
    line = f"if {key} not in memo: memo[{key}] = self.limit" if key else "pass"
    line = f"import time; time.time()\n {line}"  # which is not pure
    value = f"memo[{key}]" if key else "self.limit"
    made = f"def __post_init__(self):\n {line}\n object.__setattr__(self, 'opens', {value} - 1)"
    act = "return (WON if state[1] >= self.opens else (0, state[1] + 1)), 'ok'"
    claim = minimal(walk(tmp_path, act, f"limit: int = 6\n{made}"))
    assert claim["status"] == status
    assert "may remember" in claim["reason"] if key else claim["facts"] == {"fewest": 1}


@pytest.mark.parametrize(
    "line",
    [
        "memo.get(0) or memo.setdefault(0, astuple(self)[0])",
        "vars(config).setdefault('kept', self.limit)",
    ],
)
def test_a_constructor_may_not_remember_by_a_detour(tmp_path, line):
    made = f"def __post_init__(self): object.__setattr__(self, 'last', {line})"
    act = "return (WON if state[1] >= self.last - 3 else (0, state[1] + 1)), 'ok'"
    claim = minimal(walk(tmp_path, act, f"limit: int = 6\n{made}"))
    assert (claim["status"], claim["strength"]) != ("holds", "proved")


def test_a_memo_that_was_filled_before_the_search(tmp_path):
    size = "def size(self): return memo.setdefault(0, self.limit) if not memo else memo[0]"
    games = "def small_games(self): return self.size() * [] + [self]"
    act = "return (WON if state[1] >= self.size() - 3 else (0, state[1] + 1)), 'ok'"
    played = load_rules(str(walk(tmp_path, act, f"limit: int = 6\n{size}")), {})
    assert played.size() == 6
    for rules in played, walk(tmp_path, act, f"limit: int = 6\n{size}\n{games}"):
        claim = minimal(rules)
        assert (claim["status"], claim["strength"]) != ("holds", "proved")


def test_a_memo_that_an_opening_has_filled(tmp_path):
    members = (
        "limit: int = 6\nkept: list = field(default_factory=list)\n"
        "def small_games(self): return [Walk()]\ndef opening(self): return self.last() * ''\n"
        "def last(self):\n kept = self.kept\n kept or kept.append(self.limit)\n return kept[0]"
    )
    file = walk(tmp_path, "return self.step(state, command, self.last())", members)
    assert minimal(file)["facts"] == {"fewest": 2}


def test_a_memo_with_base_cases_is_no_sign_of_earlier_play(tmp_path):
    file = walk(tmp_path, remembering("memo"))
    file.write_text(f"{file.read_text()}memo[(9, 9), 'left'] = LOST, 'ok'\n")
    assert (minimal(file)["strength"], minimal(file)["facts"]) == ("proved", {"fewest": 2})


def test_rules_that_cannot_be_loaded_again_may_cache_by_their_limit(tmp_path):
    file = walk(tmp_path, "return self.step(state, command, self.limit)")
    file.write_text(file.read_text().replace("    def act", "    @cache\n    def act"))
    assert minimal(load_rules(str(file), {}))["facts"] == {"fewest": 2}


@pytest.mark.parametrize(
    "act",
    [
        remembering("memo"),
        "return self.step(state, command, self.limit if state[1] > 2 else 9)",
        "return (WON if state[1] == 39 else (0, state[1] + 1)), str(state[1] > 50 and self.limit)",
    ],
)
def test_what_certify_writes_matches_the_file(cli, tmp_path, act):
    file = walk(tmp_path, act, "limit: int = 100")
    assert cli("certify", file, "-o", tmp_path / "c").returncode == 0
    done = cli("check", tmp_path / "c", "--model", file)
    assert done.returncode == 0 and "2 valid" in done.stdout


def test_only_the_text_of_a_solvers_command_counts():
    class Disguised(str):
        def removesuffix(self, suffix):
            return "go"

    claims = puzzleproof.check_claims(Attribute(), solver=lambda replies: Disguised("stay")).claims
    assert claims[0]["status"] == "refuted"
    assert puzzleproof.check_claims(Attribute(), solver=lambda replies: Disguised("go")).holds


def test_every_limit_is_tried_on_the_rules_that_were_drawn(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAWN", "")
    file = walk(tmp_path, "return self.step(state, command, 0 if DRAWN else self.limit)")
    draw = "import os\nDRAWN, os.environ['DRAWN'] = os.environ['DRAWN'], 'again'\n"
    file.write_text(file.read_text() + draw)
    assert load_puzzle(str(file), {}, Budget()).finder.fewest == 2


def test_certify_refuses_a_table_that_differs_with_each_load(cli, tmp_path):
    act = "return (WON, 'ok') if command == 'right' else (state, NOISE)"
    file = walk(tmp_path, act)
    file.write_text(f"{file.read_text()}import os\nNOISE = os.urandom(8).hex()\n")
    done = cli("certify", file, "-o", tmp_path / "c")
    assert done.returncode == 2 and "another table in another run" in done.stderr


class Lazy(Interactive):
    """The door opens three actions before the end, so a limit of 1 is enough."""

    limit, kept = 6, None

    def last(self):
        self.kept = self.kept or self.limit
        return self.kept

    def starts(self):
        return [0]

    def commands(self):
        return ["knock"]

    def act(self, state, command):
        return (WON if state >= self.last() - 3 else state + 1), "ok"


@dataclass
class LazyField(Lazy):
    kept: int | None = None


class CopiedMemo(Lazy):
    def __init__(self, memo=()):
        self.memo = dict(memo)

    def last(self):
        return self.memo.setdefault(0, self.limit)


@pytest.mark.parametrize("kind", [Lazy, LazyField, CopiedMemo])
def test_what_play_has_left_in_the_rules_is_not_proved_of_another_limit(kind):
    assert minimal(kind())["facts"] == {"fewest": 1}
    played = kind()
    played.last()
    claim = minimal(played)
    assert (claim["status"], claim["strength"]) != ("holds", "proved")


def test_rules_that_read_their_limit_have_a_least_limit_and_no_fewest_actions():
    assert "The least limit under which" in puzzleproof.check_claims(Attribute()).notes[0]


def test_a_small_game_gets_nothing_that_the_search_has_left_in_the_rules():
    class Sized(Lazy):
        n = 6
        limit = cached_property(lambda self: self.n)

        def small_games(self):
            game = copy(self)
            game.n = 2
            return [game]

    assert puzzleproof.check_claims(Sized()).claims[0]["facts"]["limit"] == 2


def test_no_method_may_assign_the_limit():
    class Extending(Lazy):
        limit = 1

        def opening(self):
            self.limit = 3

        def last(self):
            return 3

    report = puzzleproof.check_claims(Extending(), lambda replies: "knock")
    assert "running assigns self.limit" in " ".join(report.notes)


def test_a_value_that_play_has_left_may_be_none():
    class Capped(Lazy):
        def last(self):
            if not hasattr(self, "cap"):
                self.cap = None if self.limit > 5 else self.limit
            return self.cap or 6

    played = Capped()
    played.last()
    assert minimal(played)["strength"] == "tested"


@pytest.mark.parametrize("line", ["\ufeffknock", "knock\r\r"])
def test_a_solvers_line_is_heard_as_the_judge_hears_it(line):
    class Untidy(Lazy):
        def tidy(self, line):
            return line

    assert puzzleproof.check_claims(Untidy(), lambda replies: line).holds


def test_small_games_may_not_share_the_place_where_their_limit_is_kept():
    class Sharing(Lazy):
        def __init__(self, n=1, shared=None):
            self.n, self.shared = n, shared or SimpleNamespace(most=None)

        def small_games(self):
            shared = SimpleNamespace(most=None)
            return [Sharing(2, shared), Sharing(1, shared)]

        def opening(self):
            return str(self.n)

        def last(self):
            return 3

        @property
        def limit(self):
            self.shared.most = self.shared.most or self.n
            return self.shared.most

    assert puzzleproof.check_claims(Sharing()).claims[0]["strength"] == "tested"
