import json
from pathlib import Path

import pytest
from conftest import ROOT

from puzzleproof import read_snakes
from puzzleproof.models import die, robot, snakes
from puzzleproof.models.data import SLIDES, Board, Scenario
from puzzleproof.verify.published import DIE_SAMPLES, ROBOT_COMMANDS

RULES = json.loads((ROOT / "verify/judge/snakes_rules.json").read_text())
WAIT = ["echo"] * 9


@pytest.mark.parametrize(("operations", "total"), DIE_SAMPLES)
def test_die_samples(operations, total):
    assert die.total(operations) == total


def test_die_directions():
    assert die.view(die.START) == (1, 2, 3)
    assert die.face(die.step(die.START, "North"), die.NORTH) == 1
    assert die.face(die.step(die.START, "Right"), die.SOUTH) == 3


def test_robot_replays_the_published_game():
    rows = Path("examples/robot/published-game.tsv").read_text().splitlines()
    commands, replies = zip(*(row.split("\t") for row in rows), strict=True)
    assert commands == ROBOT_COMMANDS
    assert robot.replay(commands, robot.SQUARES["east"]) == (commands, replies, True)


@pytest.mark.parametrize(
    ("commands", "special", "won"),
    [
        ([*WAIT, "move east"], "east", True),
        ([*WAIT[1:], "move east"], "east", False),
        ([*WAIT, "move east", "echo"], "east", False),
        ([*WAIT[1:], "move east", "move east"], "east", False),
        ([*WAIT, "echo"], "centre", False),
        ([*WAIT, "echo win"], "east", False),
        (["echo " + "x" * 256, *WAIT[1:], "move east"], "east", True),
        (["echo " + "x" * 257, *WAIT[1:], "move east"], "east", False),
        (["echo \t", *WAIT[1:], "move east"], "east", False),
        (["move up", *WAIT[1:], "move east"], "east", False),
    ],
)
def test_robot_outcomes(commands, special, won):
    assert robot.replay(commands, robot.SQUARES[special]).won is won


def test_robot_parameters():
    assert robot.replay([*WAIT, "echo win"], (0, 0), robot.Rules(literal=True)).won
    wide = robot.Rules(size=5, actions=4)
    game = robot.replay(["move east"] * 3 + ["move north"], (4, 1), wide)
    assert game.replies == ("moved", "moved", "bump", "win")
    assert len(robot.placements(wide)) == 25


@pytest.mark.parametrize("slides", SLIDES)
@pytest.mark.parametrize("case", RULES, ids=lambda case: case["rule"])
def test_each_snakes_rule_in_model_and_solver(case, slides, write, cli):
    files = write("map", case["map"]), write("play", case["play"])
    board, (scenario,) = read_snakes(*files)
    assert snakes.Game(board, slides).verdict(scenario) == case[slides]
    for engine in "plain", "fast":
        solved = cli("solve", "snakes", *files, "--slides", slides, "--engine", engine)
        assert solved.stdout == case[slides] + "\n"


@pytest.mark.parametrize("folder", ["examples/snakes", "examples/snakes/classic"])
def test_example_boards_in_model_and_solver(folder, cli):
    files, expected = (f"{folder}/Map.txt", f"{folder}/Play.txt"), Path(folder, "expected.txt")
    board, scenarios = read_snakes(*files)
    assert [snakes.Game(board).verdict(each) for each in scenarios] == expected.read_text().split()
    assert cli("solve", "snakes", *files).stdout == expected.read_text()


def test_a_long_game_does_not_overflow_the_stack():
    game = snakes.Game(Board(1, 3, snakes=((2, 1),)))
    assert game.verdict(Scenario([6] * 300, [6] * 300)) == "None"
