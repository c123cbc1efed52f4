"""`solve` as a process: pipes, defaults and endings."""

import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, process

from puzzleproof.models.data import OPERATIONS
from puzzleproof.models.die import DIE
from puzzleproof.solvers.formats.writers import die_text, map_text, play_text
from puzzleproof.verify.puzzles.robot.suite import RobotDialogue
from puzzleproof.verify.puzzles.snakes.matches import KINDS, draw_scenario

REPLIES = ROOT.joinpath("examples/robot/replies-east.txt").read_text()
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def start(*arguments):
    return subprocess.Popen([sys.executable, "-m", "puzzleproof", "solve", *arguments], 0, **PIPES)


@pytest.mark.parametrize(
    ("name", "totals"), [("sample-1", "21\n"), ("sample-2", "34\n"), ("aoj", "21\n34\n")]
)
def test_die_examples(name, totals):
    path = Path(f"examples/die/{name}.txt")
    assert process("solve", "die", path).stdout == totals
    assert process("solve", "die", stdin=path.read_text()).stdout == totals


def test_many_operations_through_a_pipe():
    operations = random.Random(1).choices(OPERATIONS, k=200_001)
    total = f"{DIE.total(operations)}\n"
    assert process("solve", "die", stdin=die_text([operations] * 2)).stdout == total * 2
    assert process("solve", "die", stdin=die_text([operations]).replace("\n", " ")).stdout == total


@pytest.mark.parametrize(
    "replies",
    [REPLIES, REPLIES.replace("\n", "  \r\n"), REPLIES.rstrip(), REPLIES.removesuffix("win\n")],
)
def test_robot_accepts(replies):
    done = process("solve", "robot", stdin=replies)
    assert (done.returncode, done.stderr) == (0, "")
    game = RobotDialogue("east")
    assert list(map(game.hear, done.stdout.splitlines())) == REPLIES.splitlines()
    assert (game.over, game.loss) == (True, None)


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ("", "<stdin>:1: found the end of the input, expected reply 1 of 10"),
        ("moved\nbump\n", "<stdin>:2: found 'bump' as reply 2 of 10, to `move east`, expected"),
        (REPLIES.replace("win", "moved"), "<stdin>:10: found 'moved'"),
        ("\x1b[2J\n", "found '\\x1b[2J'"),
        ("x" * 100_000, "<stdin>:1: found a line of more than"),
        ("moved\nmoved\nfound\nmoved\nfound\nbump\n", "such as the published sample"),
    ],
    ids=range(6),
)
def test_robot_refuses(replies, message):
    done = process("solve", "robot", stdin=replies)
    assert done.returncode == 2
    assert message in done.stderr


def test_robot_leaves_what_follows_on_the_pipe():
    script = "puzzleproof solve robot >/dev/null; cat"
    done = subprocess.run(["sh", "-c", script], input=REPLIES + "mine\n", text=True, stdout=-1)
    assert done.stdout == "mine\n"


def test_snakes_default_files_in_any_case(tmp_path):
    shutil.copy("examples/snakes/Map.txt", tmp_path / "MAP.TXT")
    shutil.copy("examples/snakes/Play.txt", tmp_path / "play.txt")
    expected = Path("examples/snakes/expected.txt").read_text()
    assert process("solve", "snakes", cwd=tmp_path).stdout == expected


def test_snakes_from_standard_input(write):
    assert process("solve", "snakes", "-", stdin="1 4 0 0\n1\n3\n3\n").stdout == "First\n"
    done = process("solve", "snakes", write("map", "1 4 0 0"), "-", stdin="1\n4\n1\n")
    assert done.stdout == "Second\n"


@pytest.mark.parametrize("engine", ["plain", "fast"])
def test_verdicts_arrive_while_the_pipe_is_open(engine):
    with start("snakes", "-", "--engine", engine) as solver:
        solver.stdin.write(b"1 4 0 0\n")
        for scenario, verdict in (b"2\n3 1\n1 1\n", b"First\n"), (b"1\n4\n1\n", b"Second\n"):
            solver.stdin.write(scenario)
            assert solver.stdout.readline() == verdict
        solver.send_signal(signal.SIGINT)
        assert (solver.wait(), solver.stderr.read()) == (130, b"")


def test_a_closed_pipe_ends_quietly(write):
    files = write("map", "1 4 0 0"), write("play", "1\n3\n3\n" * 100_000)
    with start("snakes", *files) as solver:
        assert solver.stdout.readline() == b"First\n"
        solver.stdout.close()
        assert (solver.wait(), solver.stderr.read()) == (141, b"")


@pytest.mark.parametrize("kind", KINDS)
def test_engines_agree_on_files_of_several_chunks(kind, write, cli):
    rng = random.Random(2)
    scenarios = [draw_scenario(rng.randint, rng.choice([0, 1, 9, 1000])) for _ in range(600)]
    files = write("map", map_text(KINDS[kind](rng, 40))), write("play", play_text(scenarios))
    outputs = {cli("solve", "snakes", *files, "--engine", e).stdout for e in ("plain", "auto")}
    assert [len(output.split()) for output in outputs] == [600]


@pytest.mark.parametrize(
    "arguments",
    ["die examples/die/aoj.txt", "snakes examples/snakes/Map.txt examples/snakes/Play.txt"],
)
def test_small_input_imports_nothing_heavy(arguments):
    script = (  # an installation's `.pth` files may import anything as Python starts
        "import sys; first = set(sys.modules); from puzzleproof.cli.main import main; main(); "
        "print(*sys.modules.keys() - first)"
    )
    command = [sys.executable, "-c", script, "solve", *arguments.split()]
    modules = set(subprocess.check_output(command, text=True).split())
    assert f"puzzleproof.solvers.programs.{arguments.split()[0]}" in modules
    assert not modules & {"numpy", "z3", "rich", "dataclasses", "shutil"}
