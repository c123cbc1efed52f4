"""Verdicts and smallest counterexamples, on the built-in puzzles."""

import io
import json
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path

import pytest
from conftest import ROOT, needs, process
from editing import changed

from puzzleproof.cli.main import main
from puzzleproof.verify.export.bundle import bundle
from puzzleproof.verify.judge.suite import first_match
from puzzleproof.verify.puzzles.robot import suite as robot_submission
from puzzleproof.verify.puzzles.snakes import programs as snakes_programs

DIE_CPP = (ROOT / "benchmarks/baselines/die.cpp").read_text()
SNAKES_CPP = (ROOT / "benchmarks/baselines/snakes.cpp").read_text()


def judge(*arguments, cwd="."):
    """In this process, so that the tests share what a puzzle has worked out."""
    with chdir(cwd), redirect_stdout(io.StringIO()) as printed:
        status = main(["judge", arguments[0], "--json", *map(str, arguments[1:])])
    report = json.loads(printed.getvalue())
    assert status == (report["verdict"] != "AC")
    return report


@pytest.fixture
def compiled(write):
    """The command of a C++ program. The judge's own flags take twice as long, on every call."""

    def command(source):
        program = write("program.cpp", source).with_suffix("")
        subprocess.run(["g++", "-O1", "-std=c++17", "-o", program, f"{program}.cpp"], check=True)
        return "--", program

    return command


@needs("g++")
@pytest.mark.parametrize(
    ("right", "wrong", "options", "smallest", "misreading"),
    [
        ("total = 1", "total = 0", [], "1\nNorth\n", "the first 1 left out"),
        (
            "(operation[0])",
            "(operation[0] ^ (operation[0] == 'R' || operation[0] == 'L') * 30)",
            [],
            "2\nRight\nNorth\n",
            "Right and Left swapped",
        ),
        (
            "long long total",
            "static long long total",
            ["--format", "multi"],
            "1\nNorth\n1\nNorth\n0\n",
            None,
        ),
        ("total += top", "total += top + (total > 40 && top == 1)", [], None, None),
    ],
    ids=range(4),
)
def test_die_failures_are_shrunk_and_named(right, wrong, options, smallest, misreading, compiled):
    report = judge("die", *options, *compiled(changed(DIE_CPP, right, wrong)))
    assert (report["verdict"], report["misreading"]) == ("WA", misreading)
    found = report["counterexample"]["input"]
    assert found == smallest if smallest else int(found.split()[0]) < 16
    replayed = subprocess.run(report["replay"], shell=True, capture_output=True, text=True)
    assert (replayed.returncode, replayed.stdout[:2]) == (1, "WA")
    assert replayed.stdout.endswith(f"Replay: {report['replay']}\n")  # which spells out its input


@needs("g++")
def test_the_other_layout_is_suggested(compiled):
    endless = changed(
        DIE_CPP, "long long n; std::cin >> n && n;", "long long n = 1; std::cin >> n, n;"
    )
    report = judge("die", *compiled(endless))
    assert (report["verdict"], report["would_pass_with"]) == ("OLE", ["--format multi"])
    report = judge("snakes", "--count-line", "yes", *compiled(SNAKES_CPP))
    assert report["would_pass_with"] == ["--count-line no"]


@needs("g++")
def test_snakes_conventions_and_relative_paths(tmp_path, write, compiled):
    to_file = 'freopen("out.txt", "w", stdout); int n, m, k, l;'
    source = changed(SNAKES_CPP, "int n, m, k, l;", to_file).replace("fopen(", "stdin; (void)(")
    compiled(source)
    mine, below = write("out.txt", "mine"), tmp_path / "below"
    below.mkdir()
    options = "snakes", "--io", "stdin", "--output-file", "out.txt", "--"
    assert judge(*options, "sh", "-c", "./program", cwd=tmp_path)["verdict"] == "AC"
    assert judge(*options, "../program", cwd=below)["verdict"] == "AC"
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("mistake", "smallest"),
    [
        ("shortest_hit_only", "1 3 1 0\n1 3\n1\n2\n1\n"),
        ("overshoot_not_losing", "1 2 0 0\n1\n2\n2\n"),
        ("ladders_compulsory", "1 3 1 0\n1 3\n1\n2\n1\n"),
    ],
)
@pytest.mark.usefixtures("without_site")
def test_snakes_failures_are_shrunk_named_and_saved(
    mistake, smallest, write, tmp_path, monkeypatch
):
    def on_fewer_cases(known, cases, attempts):
        """These are quicker to run, and make the misreadings no easier to tell apart."""
        return first_match(known, cases[::10], attempts)

    monkeypatch.setattr("puzzleproof.verify.puzzles.snakes.suite.first_match", on_fewer_cases)
    source = bundle(partial(snakes_programs.main, "chain", getattr(snakes_programs, mistake)))
    report = judge("snakes", write("wrong.py", source), "--save", tmp_path / "saved")
    assert report["counterexample"]["input"] == smallest
    assert report["misreading"] == mistake.replace("_", " ")
    solved = process("solve", "snakes", cwd=tmp_path / "saved").stdout
    assert solved == report["counterexample"]["expected"] != report["counterexample"]["got"]


@needs("g++")
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("std::sort(snakes.rbegin(), snakes.rend());", ""),
        (
            "return fates[total];",
            "return total > 5000 && total != now.size() - 1 ? GOES_ON : fates[total];",
        ),
        ("return fates[total];", "return fates[std::min(total, 2 * now.size() + 30)];"),
        ("return fates[total];", "return total < 6000 ? fates[total] : GOES_ON;"),
        (
            "std::sort(snakes.rbegin(), snakes.rend());",
            "std::sort(snakes.rbegin(), snakes.rend()); snakes.resize(snakes.size() % 256);",
        ),
    ],
    ids=["unsorted slides", "a short table", "an early stop", "no move 6,000", "a byte's count"],
)
def test_subtle_snakes_faults_are_caught(right, wrong, compiled):
    report = judge("snakes", "--no-shrink", *compiled(changed(SNAKES_CPP, right, wrong)))
    assert report["verdict"] == "WA" and report["passed"] > 0  # the change is not a gross one


def test_replay_keeps_odd_words_and_save_keeps_the_users_files(write, tmp_path):
    script = "import sys\nprint(7) # '\u200c"
    long = write("long", "200\n" + "North\n" * 200)
    report = judge(
        "die", "--case", long, "--save", tmp_path / "saved", "--", sys.executable, "-c", script
    )
    assert report["replay"].isprintable() and report["replay"].startswith("cat ")
    assert "got: 7" in subprocess.run(["bash", "-c", report["replay"]], stdout=-1, text=True).stdout
    mine = write("Map.txt", "mine")
    done = process("judge", "snakes", "--save", tmp_path, "--", "true")
    assert (
        done.returncode == 2 and "Map.txt: found a file that is not as `judge` wrote" in done.stderr
    )
    assert mine.read_text() == "mine"


@needs("g++")
def test_the_other_slide_reading(write):
    report = judge("snakes", "--slides", "single", write("snakes.cpp", SNAKES_CPP))
    assert report["misreading"] == "the other slide reading"


@pytest.mark.usefixtures("without_site")
def test_robot_verdicts(write):
    assert judge("robot", "--", "puzzleproof", "solve", "robot")["verdict"] == "AC"
    cheat = write("cheat.py", "print('echo win\\n' * 10)")
    assert "--literal" in judge("robot", cheat)["reason"]
    assert judge("robot", "--literal", cheat)["verdict"] == "AC"
    forgetful = changed(
        bundle(robot_submission.main), '"east", "south"), "win")', '"east", "east"), "moved")'
    )
    report = judge("robot", write("forgetful.py", forgetful))
    assert (report["misreading"], report["counterexample"]["input"]) == (
        "the centre forgotten",
        "centre\n",
    )
    assert report["counterexample"]["got"].startswith("move north -> moved\n")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param(
            "a b.c",
            '#include <stdio.h>\nint main() { for (int i = 0; i < 10; i++) puts("echo win"); }',
            marks=needs("gcc"),
        ),
        pytest.param(
            "any.java",
            "package p;\npublic class Main { public static void main(String[] a) { "
            'System.out.print("echo win\\n".repeat(10)); } }',
            marks=needs("javac"),
        ),
    ],
    ids=["C", "Java"],
)
def test_other_languages(name, source, write, cli):
    assert judge("robot", "--literal", "--time-limit", 20, write(name, source))["verdict"] == "AC"
    done = cli("judge", "robot", write(name, source + "}"))
    assert (done.returncode, "compile error" in done.stderr) == (2, True)


def test_what_cannot_be_run(write, monkeypatch, cli):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    assert not shutil.which("g++")
    for arguments, message in [
        ([write("a.cpp", "")], "missing compiler: g++"),
        ([write("a.py", "def")], "compile error"),
        ([write("a.xyz", "")], "unknown kind of file"),
        (["--", "./nothing"], "cannot be run"),
        ([], "expected either"),
    ]:
        done = cli("judge", "robot", *arguments)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
