"""The checker against false statements: forged by wrong solvers, and altered at random."""

import copy
import json
import random
import re
from contextlib import suppress

import pytest
from conftest import ROOT

from puzzleproof import Board, Invalid, NotACertificate, Scenario
from puzzleproof.models import robot
from puzzleproof.models.data import OPERATIONS, VERDICTS
from puzzleproof.models.die import DIE
from puzzleproof.models.snakes import Snakes
from puzzleproof.solvers import die as die_solver
from puzzleproof.solvers import robot as robot_solver
from puzzleproof.verify import certificates as certify
from puzzleproof.verify import checker
from puzzleproof.verify.checker import logic, theorem
from puzzleproof.verify.kinds.interactive.dialogue import Dialogue, play
from puzzleproof.verify.puzzles.die import certificates as certify_die
from puzzleproof.verify.puzzles.die.suite import mirrored
from puzzleproof.verify.puzzles.robot import certificates as certify_robot
from puzzleproof.verify.puzzles.snakes import certificates as certify_snakes
from puzzleproof.verify.puzzles.snakes.matches import balanced_matches, minimax

STORED = {p.stem: json.loads(p.read_text()) for p in sorted(ROOT.glob("tests/data/format-1/*"))}


def as_json(made):
    return json.loads(json.dumps(made))


def test_right_and_left_swapped(monkeypatch):
    step = die_solver.step
    monkeypatch.setattr(die_solver, "step", lambda *a: step(*a[:3], *mirrored(a[3:])))
    for forged in (
        certify_die.solver_certificate(),
        certify_die.answers_certificate([["Right", "North"]]),
    ):
        with pytest.raises(Invalid, match="Right"):
            certify.checked_text(forged)


def test_the_centre_forgotten(monkeypatch):
    monkeypatch.setattr(robot_solver, "SCRIPTS", robot_solver.SCRIPTS[:-1])
    with pytest.raises(Invalid, match="with centre special"):
        certify.checked_text(certify_robot.wins())


def test_shortest_hit_only():
    """Its sets drop the goal once it has been hit, so that the second hit never shows."""
    forged = as_json(certify_snakes.answers(Board(1, 3, ((1, 3),)), [Scenario([2], [1])]))
    forged["statement"]["answers"] = ["Second"]
    lines = [{"from": 0, "cells": [3]}]
    forged["evidence"] = {"lines": lines, "sets": ["AQ==", "Bg==", ""], "repeat_from": None}
    with pytest.raises(Invalid, match=r"C\(2\) lacks cell 3"):
        checker.check(forged)


@pytest.mark.parametrize(
    ("cells", "step"),
    [
        ([2, 3, 3, 3], "from cell 3 to 3, which is not a move"),
        ([2, 3, 4, 3], "from cell 4 to 3, which is not a move"),
        ([2], "whether First lasts in round 1, on move 4"),
    ],
)
def test_overshoot_not_losing(cells, step):
    """Its player waits, bounces back, or is simply taken to last."""
    forged = as_json(certify_snakes.answers(Board(1, 4), [Scenario([4], [1])]))
    forged["statement"]["answers"] = ["None"]
    forged["evidence"]["lines"] = [{"from": 0, "cells": cells}]
    forged["evidence"]["sets"][4] = "BA=="
    with pytest.raises(Invalid, match=step):
        checker.check(forged)


FIXED = "statement must be {"
WEAKENED = {
    "robot-wins": [
        (lambda s, e: s["placements"].remove("centre"), FIXED),
        (lambda s, e: s.update(actions=9), FIXED),
    ],
    "robot-minimal": [
        (lambda s, e: (s["lost_with_actions"].pop(), e["losing"].pop()), FIXED),
        (lambda s, e: e["losing"][8].pop(), "in the game of 9, `echo` escapes"),
    ],
    "die-group": [
        (lambda s, e: (s.update(order=23), e["elements"].pop()), FIXED),
        (lambda s, e: s.update(also="and every solver is right"), FIXED),
    ],
    "die-solver": [(lambda s, e: e["relation"].pop(), "a pair outside the relation")],
    "die-answers": [(lambda s, e: s.update(data_sets=[], answers=[]), "at least one data set")],
    "snakes-answers": [
        (lambda s, e: s.update(scenarios=[], answers=[]), "at least one scenario"),
        (lambda s, e: s["answers"].pop(), "answers must have 6 items, not 5"),
    ],
    "snakes-theorem": [
        (lambda s, e: (s["obligations"].remove("step-win"), e.pop("step-win")), FIXED),
        (lambda s, e: e["change-win"].update(proof=[[]]), "change-win: lemma 1 does not follow"),
        (lambda s, e: e["step-win"].update(proof=[]), "does not reach the empty clause"),
        (lambda s, e: e["step-win"]["terms"].pop(), "step-win: lemma 1 does not follow"),
        (lambda s, e: e["step-win"].update(clauses=[[]]), "exactly the keys terms, atoms, proof"),
        (lambda s, e: e["step-win"]["terms"].append("w1,w2"), "a term or atom is malformed"),
        (lambda s, e: e["step-win"]["atoms"].append("A" * 201), "a term or atom is malformed"),
        (lambda s, e: e["step-win"]["atoms"].append(e["step-win"]["atoms"][0]), "listed twice"),
        (lambda s, e: e["step-win"].update(terms=["w1"] * 11), "at most 10 terms"),
        (lambda s, e: e["step-win"]["proof"].extend([[]] * 500), "and 500 lemmas"),
        (lambda s, e: e["step-win"]["proof"].append([0]), "does not follow"),
        (lambda s, e: e["step-win"]["proof"].append([1, -1]), "does not follow"),
    ],
}


@pytest.mark.parametrize(
    ("name", "weaken", "step"), [(name, *each) for name in WEAKENED for each in WEAKENED[name]]
)
def test_a_claim_cannot_be_weakened(name, weaken, step):
    altered = copy.deepcopy(STORED[name])
    weaken(altered["statement"], altered["evidence"])
    with pytest.raises(Invalid, match=re.escape(step)):
        checker.check(altered)


# On 4 cells, with a ladder from 2 to the goal and a snake from 3 to 1, the even totals finish.
# The sets are {1}, {2} and {1, 4}, and then the last two again.
@pytest.mark.parametrize(
    ("statement", "evidence", "step"),
    [
        ({"answers": ["First"]}, {}, "the evidence shows Second, which is not the answer"),
        ({"scenarios": [{"first": [3], "second": [7]}]}, {}, "from 1 to 6"),
        ({"scenarios": [{"first": [0], "second": [4]}]}, {}, "from 1 to 6"),
        ({"scenarios": [{"first": [3], "second": [4, 1]}]}, {}, "must have 1 items, not 2"),
        ({"reading": {"slides": "both"}}, {}, "slides must be one of chain, single"),
        ({"board": Board(1, 4, (), [[1, 4]])._asdict()}, {}, "a snake is on the last cell"),
        ({"board": Board(1, 4, [[2, 5]])._asdict()}, {}, "a link must be a whole number"),
        ({"board": Board(401, 500)._asdict()}, {}, "columns must be a whole number from 1 to 498"),
        ({}, {"lines": [{"from": 0, "cells": [2, 1, 2]}]}, "whether Second finishes in round 1"),
        ({}, {"lines": [{"from": 0, "cells": [2, 1]}]}, "whether First lasts in round 1"),
        ({}, {"lines": [{"from": 1, "cells": [4]}]}, "from must be a whole number from 0 to 0"),
        ({}, {"repeat_from": None}, "whether First finishes in round 1, on move 3"),
        ({}, {"repeat_from": 2}, "C(3) lacks cell 2"),
        ({}, {"repeat_from": 3}, "repeat_from must be a whole number from 0 to 2"),
        ({}, {"sets": []}, "sets must begin with C(0)"),
        ({}, {"sets": ["", "Ag==", "CQ=="]}, "C(0) lacks cell 1"),
        ({}, {"sets": ["AQ==", "Eg==", "CQ=="]}, "C(1) holds a cell that is off the board"),
        ({}, {"sets": ["AQ==", "A g==", "CQ=="]}, "C(1) must be a string in base64"),
    ],
)
def test_each_step_of_a_snakes_answer_is_checked(statement, evidence, step):
    made = certify_snakes.answers(Board(1, 4, ((2, 4),), ((3, 1),)), [Scenario([3], [4])])
    assert "0 First, 1 Second, 0 None" in checker.check(as_json(made))
    assert (made["evidence"]["sets"], made["evidence"]["repeat_from"]) == (
        ["AQ==", "Ag==", "CQ=="],
        1,
    )
    made["statement"] |= statement
    made["evidence"] |= evidence
    with pytest.raises(Invalid, match=re.escape(step)):
        checker.check(as_json(made))


def test_only_a_whole_term_is_one():
    terms = "w1", "w12", "w1(w2)", "w1(w2,w34(w5))"
    others = "", ".", "w", "x1", "w1w2", "w1,w2", "w1()", "w1(.)", "w1(w2)(w3)", "w1(w2)3", "{x1}"
    assert tuple(filter(logic.is_term, terms + others)) == terms


def test_the_proof_does_not_fit_a_false_theorem(monkeypatch):
    right = theorem.change_of_player

    def overshoot_not_losing(A, goal, then):
        verdict = lambda k: logic.either(logic.some(A, goal), logic.no(then.F(1 - k)))  # noqa: E731
        return right(A, goal, then)._replace(F=verdict)

    monkeypatch.setattr(theorem, "change_of_player", overshoot_not_losing)
    with pytest.raises(Invalid, match="change-draw"):
        checker.check(STORED["snakes-theorem"])


@pytest.mark.parametrize(
    ("method", "changed"),
    [
        ("outcome", lambda model, state: ("First", "Second")[state.player]),
        ("outcome", lambda model, state: "Draw"),
        ("moves", lambda model, state: []),
        (
            "moves",
            lambda model, state, moves=Snakes.moves: (
                moves(model, state) if state.rolls else [state]
            ),
        ),
    ],
)
def test_a_change_to_the_models_rules_is_noticed(method, changed, monkeypatch):
    monkeypatch.setattr(Snakes, method, changed)
    with pytest.raises(Invalid, match="the model's turns or endings"):
        checker.check(STORED["snakes-answers"])


def test_only_the_models_verdict_is_ever_accepted():
    for board, scenario, slides in balanced_matches(3, 120, cells=20, rounds=4):
        made = as_json(certify_snakes.answers(board, [scenario], slides))
        accepted = []
        for verdict in VERDICTS:
            made["statement"]["answers"] = [verdict]
            with suppress(Invalid):
                accepted.append(checker.check(made) and verdict)
        assert accepted == minimax(board, [scenario], slides)


def place(rng, value):
    """A random container in a certificate and one of its keys, at any depth."""
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    inner = value[key]
    deeper = isinstance(inner, (dict, list)) and inner and rng.random() < 0.88
    return place(rng, inner) if deeper else (value, key)


def alter(rng, certificate):
    parent, key = place(rng, certificate)
    old = parent[key]
    match rng.choice(["change", "change", "drop", "duplicate", "reorder", "type", "splice"]):
        case "change" if type(old) is int:
            parent[key] = old + rng.choice([-1, 1, 2, -old, 10**9])
        case "change":
            words = [*VERDICTS, *OPERATIONS, *robot.MOVES, *robot.SQUARES, "single", "22", "AQ=="]
            parent[key] = rng.choice(words)
        case "drop":
            del parent[key]
        case "duplicate" if isinstance(parent, list):
            parent.insert(key, copy.deepcopy(old))
        case "reorder" if isinstance(parent, list):
            parent.insert(rng.randrange(len(parent)), parent.pop(key))
        case "splice":
            other, at = place(rng, rng.choice(list(STORED.values())))
            parent[key] = copy.deepcopy(other[at])
        case _:
            parent[key] = rng.choice([None, True, 1.0, -1, "", str(old)[:99], [old], {}, []])


def is_true(certificate, original):
    statement, evidence = certificate["statement"], certificate["evidence"]
    match certificate["puzzle"], certificate["kind"]:
        case "die", "answers":
            return statement["answers"] == [str(DIE.total(each)) for each in statement["data_sets"]]
        case "snakes", "answers":
            board, scenarios = certify_snakes.stated_input(statement)
            return statement["answers"] == minimax(board, scenarios, statement["reading"]["slides"])
        case "die", "solver":
            operations, state = random.Random(0).choices(range(6), k=3000), evidence["start"]
            total = evidence["total"]
            for each in operations:
                row = evidence["table"][state]
                state, total = row["next"][each], total + row["adds"][each]
            if total != DIE.total(OPERATIONS[each] for each in operations):
                return False
        case "robot", "wins":

            def strategy(replies):
                node = evidence["tree"]
                for reply in replies:
                    node = node["replies"][reply]
                return node["command"]

            if any(
                play(Dialogue(robot.ROBOT, each), strategy).loss for each in robot.ROBOT.starts()
            ):
                return False
        case "die", "group":
            return (statement, evidence) == (original["statement"], original["evidence"])
    return statement == original["statement"]


@pytest.mark.parametrize("name", STORED)
def test_an_altered_certificate_is_refused_or_still_true(name):
    slow = name in ("robot-minimal", "snakes-theorem")
    text, refused = json.dumps(STORED[name]), []

    for seed in range(30 if slow else 500):
        rng, certificate = random.Random(seed), json.loads(text)
        for _ in range(rng.choice([1, 1, 2, 3])):
            alter(rng, certificate)
        try:
            checker.check(certificate)
        except (Invalid, NotACertificate):
            refused.append(seed)
        else:
            assert is_true(certificate, STORED[name])
    assert len(refused) > (10 if slow else 250)
