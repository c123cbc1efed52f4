"""The solitaire search against Bellman-Ford, and its certificate against forgeries."""

import copy
import json
import random
import re
from collections import Counter
from dataclasses import dataclass
from math import inf

import jsonschema
import pytest
from conftest import ROOT, SCHEMA

from puzzleproof import InputError, Invalid, NotACertificate, Solitaire, Undecided
from puzzleproof.verify import checker
from puzzleproof.verify.kinds.solitaire import certificates
from puzzleproof.verify.kinds.solitaire.guarded import GuardedSolitaire
from puzzleproof.verify.kinds.solitaire.search import Graph
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.rules import guard

ENDLESS = 1000  # the states from here on form a tree without end, and without a goal


@dataclass
class Table(Solitaire):
    """A row is "goal", or a state's moves as pairs of a cost and the next state."""

    rows: list
    starts: list

    def row(self, state):
        return self.rows[state] if state < ENDLESS else [(1, 2 * state), (2, 2 * state + 1)]

    def inputs(self):
        return map(str, self.starts)

    def start(self, case):
        return int(case)

    def is_goal(self, state):
        return self.row(state) == "goal"

    def moves(self, state):
        return [(str(place), after) for place, (_, after) in enumerate(self.row(state))]

    def move_cost(self, state, label):
        return self.row(state)[int(label)][0]


def by_definition(rows):
    """Each state's least (cost, moves, labels), by relaxing every move until nothing changes."""
    best = {state: (0, 0, []) for state, row in enumerate(rows) if row == "goal"}
    for _ in rows:
        for state, row in enumerate(rows):
            for place, (cost, after) in enumerate(() if row == "goal" else row):
                if after in best:
                    rest, moves, labels = best[after]
                    path = cost + rest, moves + 1, [str(place), *labels]
                    best[state] = min(path, best.get(state, path))
    return best


def drawn(seed):
    """Odd seeds have endless parts, which only the starts with a solution can reach."""
    rng = random.Random(seed)
    size, costs = rng.randint(1, 25), rng.choice([[1], [0, 1], [0, 0, 1, 2], [1, 2, 3]])
    rows = [
        "goal"
        if rng.random() < 0.1
        else [(rng.choice(costs), rng.randrange(size)) for _ in range(rng.randint(0, 3))]
        for _ in range(size)
    ]
    for state in by_definition(rows) if seed % 2 else ():
        if rows[state] != "goal" and rng.random() < 0.4:
            rows[state].append((rng.choice(costs), ENDLESS))
    return Table(rows, rng.sample(range(size), rng.randint(1, size)))


def searched(rules, budget=None):
    guarded = GuardedSolitaire(rules, budget or Budget())
    graph, starts = guarded.search(guarded.cases())
    return graph.results(starts, with_paths=True)


def certified(rules):
    made = certificates.costs_certificate("table", GuardedSolitaire(rules, Budget()))
    return json.loads(json.dumps(made))


def mismatch(rules, made):
    checker.check(made)
    return certificates.mismatch(GuardedSolitaire(rules, Budget()), made)


def test_costs_and_paths_are_the_least_whether_cases_share_a_search_or_not():
    kinds = Counter()
    for rules in map(drawn, range(600)):
        best = by_definition(rules.rows)
        expected = [best[start][::2] if start in best else (None, None) for start in rules.starts]
        assert searched(rules) == expected
        alone = Graph(rules)
        assert alone.results(alone.settle(rules.starts[:1]), True) == expected[:1]
        kinds.update(min(cost, 2) if cost else cost for cost, _ in expected)
        kinds["endless"] += max(alone.states) > ENDLESS
    assert len(kinds) == 5 and min(kinds.values()) > 20


class Line(Solitaire):
    """A walk along the endless line of integers, to 0."""

    def __init__(self, starts, cost=1):
        self.starts, self.cost, self.asked = starts, cost, Counter()

    def inputs(self):
        return map(str, self.starts)

    def start(self, case):
        return int(case)

    def is_goal(self, state):
        return state == 0

    def moves(self, state):
        self.asked[state] += 1
        return [("up", state + 1), ("down", state - 1)]

    def move_cost(self, state, label):
        return self.cost


def test_one_case_stops_at_its_goal():
    rules = Line([50])
    assert searched(rules)[0].cost == 50
    assert set(rules.asked) == set(range(1, 100))


def test_cases_share_one_search():
    rules = Line(range(300))
    assert [result.cost for result in searched(rules)] == list(range(300))
    assert set(rules.asked.values()) == {2} and len(rules.asked) < 1200  # once more by the guard


@pytest.mark.parametrize("cost", [0, 10**400])
def test_a_goal_is_found_among_endless_free_or_dear_moves(cost):
    assert searched(Line([3, -2], cost)) == [(3 * cost, ["down"] * 3), (2 * cost, ["up"] * 2)]


@pytest.mark.parametrize("starts", [[0], [0, 1]])
def test_no_solution_is_never_concluded_from_an_unfinished_search(starts):
    with pytest.raises(Undecided, match="more than 500 states"):
        searched(Table([[(1, ENDLESS)], "goal"], starts), Budget(500))


def test_a_round_that_the_budget_cuts_short_may_still_settle_every_case():
    assert [result.cost for result in searched(Line([70, 69]), Budget(145))] == [70, 69]


@pytest.mark.parametrize(
    ("move", "message"),
    [((-1, 0), "returned -1, expected a whole"), ((1, []), "expected a hashable state")],
)
def test_a_mistake_beyond_the_sample_is_still_named(move, message, monkeypatch):
    monkeypatch.setattr(guard, "THOROUGH", 1)
    with pytest.raises(InputError, match=rf"\(state=2.*{message}"):
        searched(Table([[(1, 1)], [(1, 2)], [move]], [0]))


def test_a_state_that_the_next_call_changes_is_noticed():
    class Box:
        def __eq__(self, other):
            return isinstance(other, Box) and self.value == other.value

        def __hash__(self):
            return 0

    class Reusing(Line):
        box = Box()

        def is_goal(self, state):
            return state is self.box and state.value == 2

        def moves(self, state):
            if state is self.box:
                return []
            self.box.value = state
            return [("pack", self.box)]

    with pytest.raises(InputError, match="asked twice"):
        searched(Reusing([1, 2]))


# ---- The certificate


def costs_in(statement, beyond):
    """The least costs in a statement's table, if each frontier state has this row."""
    moves = statement["moves"]
    rows = [
        {"goal": "goal", "frontier": beyond}[row]
        if isinstance(row, str)
        else [(moves[move][1], after) for move, after in zip(row[::2], row[1::2], strict=True)]
        for row in statement["table"]
    ]
    best = by_definition(rows)
    return [best[start][0] if start in best else None for _, start, _ in statement["cases"]]


def test_an_altered_certificate_is_refused_or_still_true():
    rng, outcomes = random.Random(0), []
    odd = [None, True, -1, 1.0, 99, "", "goal", "frontier", [], [0], [0, 0], [True, 0], [0, -1], {}]
    for rules in map(drawn, range(200)):
        made = certified(rules)
        assert mismatch(rules, made) is None
        if len(made["statement"]["table"]) > 40:
            continue
        for _ in range(15):
            altered = copy.deepcopy(made)
            statement, evidence = altered["statement"], altered["evidence"]
            case = rng.choice(statement["cases"])
            match rng.randrange(3):
                case 0:  # a lie that is told in both places
                    case[2] = evidence["bounds"][case[1]] = rng.choice([None, 0, 1, 2, 3])
                case 1:
                    parts = [*statement["table"], *statement["moves"], *evidence["steps"], case]
                    part = rng.choice([part for part in parts if type(part) is list and part])
                    part[rng.randrange(len(part))] = rng.choice([*range(8), *odd])
                case 2:
                    part = rng.choice(list(filter(None, [*statement.values(), *evidence.values()])))
                    part[rng.randrange(len(part))] = rng.choice(odd)
            try:
                checker.check(altered)
            except Invalid:
                outcomes.append(False)
                continue
            outcomes.append(True)
            stated = [cost for _, _, cost in statement["cases"]]
            assert costs_in(statement, "goal") == stated == costs_in(statement, [])
            if mismatch(rules, altered) is None:
                assert stated == [cost for _, _, cost in made["statement"]["cases"]]
    assert 0.1 < sum(outcomes) / len(outcomes) < 0.5


def from_the_manual():
    text = (ROOT / "docs/certificates.md").read_text().partition("### Solitaire")[2]
    parts = json.loads(re.search(r"(?s)```json(.*?)```", text)[1])
    return {"format": 2, "puzzle": "walk", "kind": "costs", "provenance": {}, **parts}


@pytest.mark.parametrize(
    ("changes", "step"),
    [
        ({"cases": [["home", 0, 2]]}, "case 1 has not the bound"),
        ({"cases": [["home", 0, 2]], "bounds": [2, 0, 2, 0]}, "case 1 has no path of its cost"),
        ({"cases": [["home", 0, 5]], "bounds": [5, 0, 2, 0]}, "state 0 has a move that lowers"),
        ({"cases": [["home", 0, None]], "bounds": [None, 0, 2, 0]}, "state 0 is said to have no"),
        ({"cases": [["home", 3, 0]]}, "case 1 has no path"),
        ({"cases": [["home", 1, False]]}, "a case's cost must be"),
        ({"cases": [["home", 0, 3]] * 2}, "each case must be a new string"),
        ({"cases": []}, "cases must not be empty"),
        ({"bounds": [3, 0, 2, None]}, "state 3 is a goal or on the frontier"),
        ({"bounds": [3, 1, 2, 0]}, "state 1 is a goal or on the frontier"),
        ({"bounds": [3, 0, inf, 0]}, "each bound must be"),
        ({"moves": [["fly", -5]]}, "a move must be a label and a cost"),
        ({"moves": []}, "state 0 must have moves of the statement"),
        ({"table": [[0], "goal", [], []]}, "state 0 must be goal, frontier, or a list"),
        ({"steps": [[0, 1], [2, 1]]}, "a step must lead to a goal, or to the state of an earlier"),
        ({"steps": [[2, 0]]}, "a step must lead to a goal"),
        ({"steps": [[0, 0], [2, 1], [0, 1]]}, "a step must leave a new state"),
        ({"steps": [[0, -1]]}, "a step's move must be"),
    ],
)
def test_each_lie_is_named(changes, step):
    made = from_the_manual()
    for key, value in changes.items():
        made["statement" if key in made["statement"] else "evidence"][key] = value
    with pytest.raises(Invalid, match=step):
        checker.check(made)


def test_the_stored_certificate_and_the_manuals_still_check():
    stored = json.loads((ROOT / "tests/data/format-2/walk-costs.json").read_text())
    for made in stored, from_the_manual(), certified(drawn(5)):
        jsonschema.validate(made, SCHEMA)
    assert "1 can be solved, the hardest at a cost of 3, and 0" in checker.check(from_the_manual())
    assert mismatch(Table(ROWS, [0, 3]), stored) is None


ROWS = [[(5, 1), (0, 2)], "goal", [(2, 1), (4, ENDLESS)], [(0, 3)]]


@pytest.mark.parametrize(
    ("state", "row"),
    [
        (0, [(6, 1), (0, 2)]),
        (0, [(5, 1), (0, 2), (1, 1)]),
        (0, [(5, 1)]),
        (0, "goal"),
        (1, []),
        (2, [(2, 3), (4, ENDLESS)]),
        (3, [(0, 0)]),
    ],
)
def test_a_certificate_of_other_rules_does_not_match(state, row):
    other = Table([*ROWS[:state], row, *ROWS[state + 1 :]], [0, 3])
    assert mismatch(other, certified(Table(ROWS, [0, 3]))).startswith(("table", "number"))


def test_the_cases_and_the_states_must_be_the_same_too():
    made = certified(Table(ROWS, [0, 3]))
    assert made == certified(Table(ROWS, [3, 0]))
    assert mismatch(Table(ROWS, [0]), made) == "cases"
    made["statement"]["table"].append("goal")
    made["evidence"]["bounds"].append(0)
    assert mismatch(Table(ROWS, [0, 3]), made) == "number of states"


def test_a_table_that_cannot_fit_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr(checker, "MAX_BYTES", 5)
    with pytest.raises(NotACertificate, match="found 4 moves"):
        certified(Table(ROWS, [0]))
