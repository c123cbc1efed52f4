"""The search, its cuts and its certificates, against a search that has no cut at all."""

import copy
import json
import random
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import pytest
from conftest import ROOT

from puzzleproof import LOST, WON, Interactive, Invalid
from puzzleproof.errors import Undecided
from puzzleproof.verify import checker
from puzzleproof.verify.kinds.interactive import certificates
from puzzleproof.verify.kinds.interactive.dialogue import Dialogue, play
from puzzleproof.verify.kinds.interactive.finder import StrategyFinder
from puzzleproof.verify.kinds.interactive.referee import Adversary, CheckedDialogue, turning_point
from puzzleproof.verify.kinds.interactive.strategy import following
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle


@dataclass(frozen=True)
class Tangle(Interactive):
    """Random rules, whose states stay, are permuted or merge. `?` is accepted but not listed."""

    seed: int
    limit: int = 3

    def starts(self):
        return range(2 + self.seed % 5)

    def commands(self):
        return [*"abc", *(f"! {state}" for state in range(7 - self.seed % 2))]

    def accepts(self, command):
        return command == "?"

    def act(self, state, command):
        if command[0] == "!":
            return (WON if int(command[2:]) == state else LOST), None
        return drawn(self.seed, state, command, self.salt())

    def salt(self):
        return 0


class TimedTangle(Tangle):
    def salt(self):
        return self.limit


def tangle(seed, limit=3):
    return (Tangle if seed % 7 else TimedTangle)(seed, limit)


@cache
def drawn(seed, state, command, limit):
    rng = random.Random(f"{seed} {state} {command} {limit}")
    if seed % 4 == 0 and rng.random() < 0.25:
        return rng.choice([WON, WON, LOST, state]), rng.choice(["x", "y", None])
    moved = state, (state + ord(command)) % 7, rng.randrange(7)
    return state + 7 if command == "?" and state < 3 else moved[seed % 3], rng.choice("xxy")


def learn(rules, known, command):
    """By reply, the states in which the game is not won. It shares no code with the search."""
    results = [rules.act(state, command) for state in known]
    going = [(LOST if reply is None else at, reply) for at, reply in results if at is not WON]
    return {reply: frozenset(at for at, each in going if each == reply) for _, reply in going}


@cache
def forced(rules, known, left):
    if LOST in known or left < 0:
        return False
    return any(
        all(forced(rules, after, left - 1) for after in learn(rules, known, command).values())
        for command in rules.commands()
        if left or all(rules.act(state, command)[1] is None for state in known)
    )


def winnable(rules, limit):
    return forced(replace(rules, limit=limit), frozenset(rules.starts()), limit)


def test_the_fewest_and_the_certificates_of_random_rules():
    seen = set()
    for seed in range(250):
        rules = tangle(seed)
        finder = StrategyFinder(rules, Budget())
        assert (finder.strategy is not None) == winnable(rules, 3)
        fewest = finder.fewest if seed % 7 or any(winnable(rules, n) for n in range(9)) else "skip"
        seen.add(fewest)
        if fewest is None:
            assert not winnable(rules, 40)
        elif fewest != "skip":
            assert [winnable(rules, n) for n in range(fewest + 1)] == [False] * fewest + [True]
        if fewest not in (None, "skip", 0):
            made = json.loads(json.dumps(certificates.minimal("t", finder, fewest)))
            assert f"from 0 to {fewest - 1}," in checker.check(made)
            assert certificates.mismatch([StrategyFinder(rules, Budget())], made) is None
        if steps := finder.strategy:
            assert "within 3 actions" in checker.check(certificates.wins("t", finder, steps))
            games = (play(Dialogue(rules, start), following(steps)) for start in rules.starts())
            assert not any(game.loss for game in games)
    assert {None, 1, 2, 3, 4, 5} <= seen


def test_the_adversary_is_consistent_and_beats_whoever_leaves_the_winning_path():
    beaten = won = 0
    for seed in range(60):
        rules, rng = tangle(seed, 4), random.Random(seed)
        finder = StrategyFinder(rules, Budget())
        for _ in range(10):
            game, known, strayed = (
                Adversary(finder, enumerate(finder.starts)),
                frozenset(rules.starts()),
                False,
            )
            while not game.over:
                left = 3 - len(game.replies)
                command = finder.forcing_command(known, left + 1)
                assert (command is not None) == forced(rules, known, left + 1)
                assert not (strayed and command)
                if command is None or rng.random() < 0.3:
                    command = rng.choice([*"abc", "! 1", *"??" * (command is not None)])
                afters = learn(rules, known, command)
                strayed = not all(forced(rules, each, left) for each in afters.values())
                known = afters.get(game.hear(command))
            assert game.loss or not strayed
            fixed = CheckedDialogue(finder, finder.starts[game.start])
            for command in game.commands:
                fixed.hear(command)
            assert (fixed.replies, fixed.loss) == (game.replies, game.loss)
            beaten, won = beaten + bool(game.loss), won + (not game.loss)
    assert beaten > 100 and won > 100


def example(name, **settings):
    texts = {key: str(value) for key, value in settings.items()}
    return load_puzzle(str(ROOT / f"examples/puzzles/{name}.py"), texts, Budget()).finder


@pytest.mark.parametrize(
    ("name", "settings", "wins", "fewest"),
    [
        ("sorting", {}, True, 7),
        ("sorting", {"n": 4, "limit": 4}, False, 5),
        ("coins", {}, True, 3),
        ("coins", {"n": 2}, False, None),
        ("robot", {}, True, 10),
        ("robot", {"width": 4}, False, 13),
        ("robot", {"literal": True}, True, 1),
    ],
)
def test_published_results(name, settings, wins, fewest):
    finder = example(name, **settings)
    assert (finder.strategy is not None, finder.fewest) == (wins, fewest)


def test_thirteen_coins_are_too_many():
    assert example("coins", n=13).strategy is None


class Eggs(Interactive):
    """Two eggs and 36 floors take 8 drops (Konhauser, Velleman and Wagon, 1996)."""

    limit = 5

    def starts(self):
        return {(safe, 2) for safe in range(37)}

    def commands(self):
        return [f"{kind} {floor}" for kind in "?!" for floor in range(37)]

    def act(self, state, command):
        (safe, eggs), floor = state, int(command[2:])
        if command[0] == "!" or not eggs:
            return (WON if command == f"! {safe}" else LOST), None
        return ((safe, eggs), "whole") if floor <= safe else ((safe, eggs - 1), "broken")


class Reset(Interactive):
    """Černý's automaton of 5 states needs (5 - 1)² letters. Counting states would deny it."""

    limit = 20

    def starts(self):
        return range(5)

    def commands(self):
        return ["a", "b", *(f"! {state}" for state in range(5))]

    def act(self, state, command):
        if command[0] == "!":
            return (WON if command == f"! {state}" else LOST), None
        return ((state + 1) % 5 if command == "a" else state or 1), "ok"


class Mastermind(Interactive):
    """Three pegs of four colours take 4 guesses (Goddard, 2004)."""

    limit = 4

    def starts(self):
        return ["".join(each) for each in product("abcd", repeat=3)]

    commands = starts

    def act(self, secret, guess):
        black = sum(a == b for a, b in zip(secret, guess, strict=True))
        both = sum(min(secret.count(each), guess.count(each)) for each in "abcd")
        return (WON if black == 3 else secret), f"{black} {both - black}"


class Crawl(Interactive):
    """A game far longer than Python's stack is deep."""

    limit = 10**9

    def starts(self):
        return [0]

    def commands(self):
        return ["go"]

    def act(self, state, command):
        return (WON if state == 1499 else state + 1), "ok"


@pytest.mark.parametrize(
    ("rules", "fewest"), [(Eggs, 8), (Reset, 16), (Mastermind, 4), (Crawl, 1500)]
)
def test_other_known_results(rules, fewest):
    finder = StrategyFinder(rules(), Budget())
    assert (finder.fewest, finder.strategy is not None) == (fewest, fewest <= rules.limit)
    assert f"from 0 to {fewest - 1:,}," in checker.check(certificates.minimal("t", finder, fewest))


def test_the_caps():
    with pytest.raises(Undecided, match="more than 1,000 states"):
        assert StrategyFinder(Crawl(), Budget(1000)).strategy
    with pytest.raises(Undecided, match="more than 20 sets of states"):
        assert StrategyFinder(Reset(), Budget(20)).strategy
    with pytest.raises(Undecided, match="more than 2,000 entries"):
        assert StrategyFinder(Mastermind(), Budget(100)).strategy


@pytest.mark.parametrize(
    ("limit", "commands", "hint"),
    [
        (
            3,
            ["? 1 2", "? 2 1", "? 1 3", "! 1 3 2"],
            "A win was no longer forced after action 2, '? 2 1'. "
            "In its place, '? 1 3' would have kept it.",
        ),
        (
            3,
            ["? 1 2", "? 2 3", "! 1 3 2"],
            "A win was no longer forced after command 3, '! 1 3 2'. "
            "In its place, '! 1 2 3' would have kept it.",
        ),
        (3, ["? 1 2", "? 2 3", "?"], "After 2 actions a win was still forced, by '! 1 2 3'."),
        (
            3,
            ["? 1 2", "? 2 3", "! 1 2 3", "? 1 2"],
            "The game was won with command 3, and the program should stop there.",
        ),
        (2, ["! 3 2 1"], "No strategy over the listed commands always wins within the limit."),
    ],
)
def test_the_turning_point(limit, commands, hint):
    finder = example("sorting", n=3, limit=limit)
    game = CheckedDialogue(finder, finder.starts[0])
    for command in commands:
        game.hear(command)
    assert game.loss and turning_point(finder, game) == hint


def leaves(value, path=()):
    if isinstance(value, list | dict) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    yield path


@dataclass(frozen=True, eq=False)
class Stated(Interactive):
    table: dict

    def starts(self):
        return range(self.table["starts"])

    def commands(self):
        return range(len(self.table["commands"]))

    def act(self, state, command):
        after, reply = self.table["outcomes"][self.table["rows"][state][command]]
        return {"won": WON, "lost": LOST}.get(after, after), reply


def test_an_altered_certificate_is_refused_or_still_true():
    rng, refused, accepted = random.Random(0), 0, 0
    values = [*range(-1, 8), *range(4), True, None, "won", "lost", "x", [], [0], {}, 0.0, 10**30]
    for seed in range(40):
        finder = StrategyFinder(tangle(seed, 6), Budget())
        for made in certificates.of_games("t", [finder]).values() if finder.strategy else ():
            paths = [each for each in leaves(made) if each[:1] in [("statement",), ("evidence",)]]
            limits = [each for each in paths if each[-1] in ("limit", "starts")]
            for path in rng.sample(paths, 50) + limits * 4:
                altered = place = copy.deepcopy(made)
                for key in path[:-1]:
                    place = place[key]
                place[path[-1]] = rng.choice(values)
                try:
                    checker.check(altered)
                except Invalid:
                    refused += 1
                    continue
                accepted += 1
                for table in altered["statement"].get("tables", [altered["statement"]]):
                    wins = forced(Stated(table), frozenset(range(table["starts"])), table["limit"])
                    assert wins == (made["kind"] == "wins")
    assert refused > 1000 and accepted > 100


def test_a_count_of_secrets_that_merge_is_refused():
    made = certificates.minimal("t", StrategyFinder(Reset(), Budget()), 16)
    made["evidence"]["proofs"] = [{"secrets": list(range(5)), "losing": []}]
    with pytest.raises(Invalid, match="must not merge two secrets"):
        checker.check(made)
