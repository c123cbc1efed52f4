"""The built-in puzzles' cases, groups and validators."""

from collections import Counter
from functools import cache, partial
from itertools import product

import pytest

from puzzleproof.models import die
from puzzleproof.models.data import OPERATIONS, SLIDES, Board, Scenario
from puzzleproof.models.die import DIE
from puzzleproof.verify.checker.turns import turns
from puzzleproof.verify.judge.validation import Refused
from puzzleproof.verify.kinds.machine.conformance import conformance_suite
from puzzleproof.verify.kinds.machine.search import state_cover
from puzzleproof.verify.puzzles.die import suite as die_suite
from puzzleproof.verify.puzzles.die.suite import SAMPLES, DieSuite
from puzzleproof.verify.puzzles.robot import suite as robot_submission
from puzzleproof.verify.puzzles.robot.puzzle import RobotPuzzle
from puzzleproof.verify.puzzles.robot.suite import RobotSuite
from puzzleproof.verify.puzzles.snakes import programs as snakes_programs
from puzzleproof.verify.puzzles.snakes import suite as snakes
from puzzleproof.verify.puzzles.snakes.suite import MAX_LINKS, SnakesSuite, is_settled
from puzzleproof.verify.puzzles.snakes.timeline import Timeline


def test_the_model_is_kept_from_crowded_boards(monkeypatch):
    crowded = Board(20, 20, tuple((1, top) for top in range(2, 401)))
    case = snakes.Input(crowded, (Scenario((1,), (1,)),))
    monkeypatch.delattr(snakes, "minimax")
    assert snakes.SnakesSuite().expected(case) == "First\n"


def test_the_conformance_suite_catches_every_transition_fault():
    suite = conformance_suite(DIE)
    assert len(suite) == 265
    assert all(len(each) == 1 or each[:-1] in suite for each in suite)

    step, right_total = cache(DIE.step), cache(DIE.total)

    def catches(inputs, source, operation, target):
        for operations in inputs:
            here, total = DIE.start(), 1
            for each in operations:
                here = target if (here, each) == (source, operation) else step(here, each)
                total += DIE.face(here, die.UP)
            if total != right_total(operations):
                return True
        return False

    every = product(state_cover(DIE), OPERATIONS, state_cover(DIE))
    faults = [fault for fault in every if DIE.step(*fault[:2]) != fault[2]]
    assert sum(catches(suite, *fault) for fault in faults) == len(faults) == 3312
    assert sum(catches([each for each, _ in SAMPLES], *fault) for fault in faults) == 280


def test_cases_keep_to_the_statements():
    cases = DieSuite(multi=True).cases()
    assert max(map(len, cases)) == 5
    assert all(len(case) <= 5 and all(1 <= len(each) <= 10_000 for each in case) for case in cases)
    for seed, slides in zip((0, 1), SLIDES, strict=True):
        cases = SnakesSuite(slides, seed=seed).cases()
        assert all(map(is_settled, cases))
        assert max(len(case.board.ladders + case.board.snakes) for case in cases) <= MAX_LINKS
        for board, scenarios in cases[-7:-2]:
            endings = [list(turns(each, Timeline(board, slides).fate))[-1] for each in scenarios]
            assert [(turn.round, turn.fate == "lasts") for turn in endings] == [
                (1000, False)
            ] * 2 + [(1000, True)]


@pytest.mark.parametrize("suite", [DieSuite(), DieSuite(multi=True), SnakesSuite()], ids=str)
def test_no_group_is_passed_with_one_answer(suite):
    answers = {}
    for case in suite.cases():
        answers.setdefault(suite.group(case), set()).update(suite.expected(case).split())
    assert len(answers) >= 4 and min(map(len, answers.values())) >= 2


def test_the_robots_groups():
    suite = RobotSuite(RobotPuzzle())
    sizes = Counter(map(suite.group, suite.cases()))
    assert sizes == {"samples": 1, "sides": 3, "corners": 4, "centre": 1}


ONE_DIE, SEVERAL_DICE = (partial(die_suite.validate, multi=multi) for multi in (False, True))
SNAKES, COUNTED_SNAKES = (
    partial(snakes_programs.validate, count_line=each) for each in (False, True)
)


@pytest.mark.parametrize(
    ("validate", "valid", "invalid", "expected"),
    [
        (ONE_DIE, "1\nNorth\n", "1\nNorth", "a line end after the last line"),
        (ONE_DIE, "1\nNorth\n", "01\nNorth\n", "a line of 1 number from 1 to 10000"),
        (ONE_DIE, "1\nNorth\n", "1\nnorth\n", "an operation"),
        (ONE_DIE, "1\nNorth\n", "1\nNorth\n0\n", "the end of the input"),
        (SEVERAL_DICE, "1\nLeft\n" * 5 + "0\n", "1\nLeft\n" * 6 + "0\n", "a closing 0"),
        (robot_submission.validate, "centre\n", "center\n", "one line with the name of a square"),
        (SNAKES, "1 2 0 0\n1\n1\n6\n", "1 1 0 0\n1\n1\n6\n", "2 cells or more"),
        (SNAKES, "1 2 0 0\n1\n1\n6\n", "1 2 0 0\n1\n1\n7\n", "a line of 1 number from 1 to 6"),
        (SNAKES, "1 3 1 0\n1 2\n1\n1\n6\n", "1 3 1 0\n2 1\n1\n1\n6\n", "a ladder's foot"),
        (SNAKES, "1 3 0 1\n2 1\n1\n1\n6\n", "1 3 0 1\n1 2\n1\n1\n6\n", "a snake's head"),
        (
            COUNTED_SNAKES,
            "1 2 0 0\n1\n1\n1\n6\n",
            "1 2 0 0\n1\n1\n1\n6\n\n",
            "the end of the input",
        ),
    ],
    ids=range(11),
)
def test_a_validator_refuses_one_flaw(validate, valid, invalid, expected):
    validate(valid.encode())
    with pytest.raises(Refused, match=f"^expected {expected}"):
        validate(invalid.encode())
