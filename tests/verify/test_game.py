"""The game search and its certificates, against the definition, on arbitrary graphs."""

import json
import random
from collections import Counter
from itertools import pairwise

import jsonschema
import pytest
from conftest import ROOT, SCHEMA
from game_graphs import Graph, accepted_alterations, puzzle_of

from puzzleproof import InputError, Invalid, NotACertificate
from puzzleproof.verify import checker
from puzzleproof.verify.kinds.game.explain import Analysis
from puzzleproof.verify.kinds.game.guarded import GuardedGame
from puzzleproof.verify.kinds.game.search import WORDS, solved
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.rules import guard

STORED = ROOT / "tests/data/format-2/loops-values.json"


class Table(Graph):
    def player(self, state):
        return 0 if self.rows[state] in WORDS else self.rows[state][0]

    def moves(self, state):
        return [] if self.rows[state] in WORDS else self.rows[state][1:]

    def outcome(self, state):
        return self.rows[state]


def drawn(seed):
    """With cycles, repeated moves, and players who move twice."""
    rng = random.Random(seed)
    size = rng.randint(1, 14)
    return Table(
        [
            rng.choice(WORDS)
            if rng.random() < 0.25
            else [rng.randint(0, 1), *rng.choices(range(size), k=rng.randint(1, 3))]
            for _ in range(size)
        ]
    )


def by_definition(rows):
    """A player wins in n moves if they can force, in one, a state won in fewer."""
    known = {at: (row, 0) for at, row in enumerate(rows) if row in WORDS[:2]}
    for length in range(1, len(rows) + 1):
        earlier = {at: value for at, (value, _) in known.items()}
        for at, row in enumerate(rows):
            for player, word in enumerate(WORDS[:2]) if row not in WORDS else ():
                if (any if row[0] == player else all)(earlier.get(to) == word for to in row[1:]):
                    known.setdefault(at, (word, length))
    return [known.get(at, ("Draw", 0)) for at in range(len(rows))]


def certified(rules):
    return puzzle_of(rules).certificates()["graph-values"]


def test_values_and_lengths_are_those_of_the_definition():
    seen = set()
    for rules in map(drawn, range(1500)):
        solution = solved(rules, range(len(rules.rows)))
        found = [(WORDS[v], n) for v, n in zip(solution.values, solution.lengths, strict=True)]
        assert found == by_definition(rules.rows)
        seen.update(found)
    assert {("Draw", 0), ("First", 5), ("Second", 5)} <= seen


def test_a_start_that_is_given_twice_is_searched_once():
    solution = solved(Table(["Second", [0, 0, 2], "First"]), [1, 0, 1, 2])
    assert (solution.states, solution.verdicts()) == (
        [1, 0, 2],
        ["First", "Second", "First", "First"],
    )


@pytest.mark.parametrize("inputs", [1, 3])
def test_the_guard_does_not_multiply_the_work_of_the_rules(inputs):
    """A level of 5,527 states may have a `start` that costs more than all of its moves."""
    calls = Counter()

    class Level(Table):
        def start(self, text):
            calls[text] += 1
            return super().start(text)

        def moves(self, state):
            calls[state] += 1
            return super().moves(state)

    rules = Level([*([state % 2, state + 1] for state in range(5526)), "First"])
    texts = list(map(str, range(inputs)))
    assert GuardedGame(rules, Budget()).search(texts).verdicts() == ["First"] * inputs
    assert max(calls.pop(text) for text in texts) <= 3
    assert calls == dict.fromkeys(range(5527), 2)


def test_a_mistake_beyond_the_sample_is_still_named(monkeypatch):
    monkeypatch.setattr(guard, "THOROUGH", 1)
    for last, message in ([2, 0], "returned 2, expected 0"), ([0, []], "expected a hashable state"):
        with pytest.raises(InputError, match=rf"\(state=2\) .*{message}"):
            GuardedGame(Table([[0, 1], [1, 2], last]), Budget()).search(["0"])


def test_moves_are_listed_best_first():
    """From 0: a win in 1 and in 0, a draw, and a loss in 0 and in 1."""
    rules = Table([[0, 1, 2, 3, 4, 5], [1, 2], "First", "Draw", "Second", [1, 4]])
    analysis = Analysis(GuardedGame(rules, Budget()), "0")
    assert [after.state for after in analysis.moves(next(analysis.line()))] == [2, 1, 3, 5, 4]


def test_a_best_line_keeps_the_value_and_takes_the_stated_length():
    cycles = 0
    for rules in map(drawn, range(500)):
        analysis, truth = Analysis(GuardedGame(rules, Budget()), "0"), by_definition(rules.rows)
        line = [position.state for position in analysis.line()]
        value, length = truth[0]
        assert all(truth[state][0] == value for state in line)
        assert all(b in rules.moves(a) for a, b in pairwise(line))
        if value != "Draw":
            assert len(line) == length + 1
        cycles += line[-1] in line[:-1]
        assert line[-1] in line[:-1] or not rules.moves(line[-1])
    assert cycles > 20


def test_an_altered_certificate_is_refused_or_still_true():
    rng = random.Random(0)
    odd = [None, True, -1, 1.0, 99, "", "F", [], [0], [2, 0], [True, 0], [0, -1], [0, [0]], {}]

    def alter(table, inputs, evidence):
        at = rng.randrange(len(table))
        word, size = rng.choice(WORDS), len(table)
        match rng.randrange(5):
            case 0:
                table[at] = rng.choice([word, [rng.randint(0, 1), rng.randrange(size)]])
            case 1:
                evidence["ranks"][at] = rng.randint(0, size)
            case 2:  # a lie that is told in both places
                values = evidence["values"]
                evidence["values"] = values[:at] + word[0] + values[at + 1 :]
                next(each for each in inputs if each[1] == at)[2] = word
            case 3:
                rng.choice(inputs)[rng.randrange(3)] = rng.choice([word, at, *odd])
            case 4:
                part = rng.choice([table, inputs, evidence["ranks"], evidence])
                part[rng.choice(list(evidence)) if part is evidence else at] = rng.choice(odd)

    for stated in accepted_alterations(map(certified, map(drawn, range(300))), alter):
        truth = by_definition(stated["table"])
        assert all(truth[state][0] == value for _, state, value in stated["inputs"])


def test_a_cycle_cannot_pass_for_a_win():
    made = certified(Table([[0, 1], [1, 0]]))
    made["evidence"]["values"] = "FF"
    for entry in made["statement"]["inputs"]:
        entry[2] = "First"
    for ranks in [0, 0], [1, 0], [0, 1]:
        made["evidence"]["ranks"] = ranks
        with pytest.raises(Invalid, match="lower rank"):
            checker.check(made)


@pytest.mark.parametrize(
    ("row", "value", "step"),
    [
        ("Second", "F", "is an end with another outcome"),
        ([0], "F", "must be an outcome, or a list"),
        ([2, 1], "F", "must have the player 0 or 1"),
        ([0, -1], "F", "moves to states of the table"),
        ([0, 4], "F", "moves to states of the table"),
        ([0, 1, 3], "D", "is called drawn"),
        ([0, 2], "D", "is called drawn"),
        ([0, 2, 3], "F", "is called won"),
        ([0, 2, 3], "S", "is called lost"),
    ],
)
def test_each_lie_about_a_state_is_named(row, value, step):
    made = certified(Table(["Draw"]))
    made["statement"]["table"] = [row, "First", "Second", "Draw"]
    made["evidence"] = {"values": f"{value}FSD", "ranks": [1, 0, 0, 0]}
    with pytest.raises(Invalid, match=f"state 0 .*{step}"):
        checker.check(made)


@pytest.mark.parametrize(
    ("inputs", "step"),
    [
        ([], "inputs must not be empty"),
        ([["0", 0, "Draw"]] * 2, "each input must be a new string"),
        ([["0", 0, "First"]], "input 1 has not the value of its state"),
    ],
)
def test_each_lie_about_the_inputs_is_named(inputs, step):
    made = certified(Table(["Draw"]))
    made["statement"]["inputs"] = inputs
    with pytest.raises(Invalid, match=step):
        checker.check(made)


@pytest.mark.parametrize("values", ["X", "", "DD", ["D"]])
def test_each_state_needs_one_letter(values):
    made = certified(Table([[0, 0]]))
    made["evidence"]["values"] = values
    with pytest.raises(Invalid, match="F, S or D for each state"):
        checker.check(made)


def test_the_stored_certificate_still_checks(cli):
    assert "1 First, 1 Second, 1 Draw" in cli("check", STORED).stdout
    for made in json.loads(STORED.read_text()), certified(drawn(5)):
        jsonschema.validate(made, SCHEMA)


def test_a_table_that_cannot_fit_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr(checker, "MAX_BYTES", 5)
    with pytest.raises(NotACertificate, match="found 3 moves"):
        certified(Table([[0, 1, 0], [1, 0]]))
