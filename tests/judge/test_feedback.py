"""Hints, messages and replays, and how few runs they take."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import needs, process
from echo_suite import Echo, echoed

from puzzleproof.models.data import Board, Scenario
from puzzleproof.verify.judge.judging import Options, judge
from puzzleproof.verify.puzzles.die.suite import DieSuite
from puzzleproof.verify.puzzles.robot.suite import RobotSuite
from puzzleproof.verify.puzzles.snakes import suite as snakes

SUITES = DieSuite(), DieSuite(multi=True), RobotSuite(), snakes.SnakesSuite()
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


@pytest.mark.parametrize(
    ("source", "suite", "verdict", "hint"),
    [
        ("print(input('Enter n: '))", Echo(), "WA", "a prompt or a label, in 'Enter n: 7'"),
        ("print('n=7')", Echo(), "WA", "a prompt"),
        ("print(7, file=open('a.out', 'w'))", Echo(), "WA", "wrote the file 'a.out'"),
        ("open('a.in')", Echo(), "RTE", "comes on standard input"),
        ("open('map.txt')", Echo(given={"Map.txt": ""}), "RTE", "map.txt, but that is Map.txt"),
        ("open('OUT', 'w')", Echo(output_file="out"), "WA", "OUT, but that is out"),
        ("print raw_input()", Echo(), "CE", "Python 2"),
        ("print(raw_input())", Echo(), "RTE", "Python 2"),
        ("print(40000 - 2**16)", Echo((40000,)), "WA", "16 bits"),
        ("print(5 * 10**9 % 2**32)", Echo((5 * 10**9,)), "WA", "32 bits"),
        ("def f(): f()\nf()", Echo(), "RTE", "stack overflow"),
        ("import os; print(os.urandom(8).hex())", Echo(), "WA", "differently when run again"),
        ("print('Enter a command: echo')", RobotSuite(), "WA", "a prompt"),
        ("print('jump')", RobotSuite(), "WA", None),
        ("print(8)", Echo(), "WA", None),
        ("print(7 + 2**16)", Echo(), "WA", None),
        ("open('log', 'w'); print(8)", Echo(), "WA", None),
        ("1 / 0", Echo(), "RTE", None),
    ],
)
def test_hints(source, suite, verdict, hint, write):
    judged = echoed(write("a.py", source), suite)
    assert judged.verdict == verdict
    slips = [each for each in judged.hints if "a win was still forced" not in each]
    assert [hint in each for each in slips] == ([True] if hint else [])


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param(
            "a.c",
            "int f(int n) { volatile int a[9]; a[0] = n; return f(n + 1) + a[0]; }"
            "int main() { return f(0); }",
            marks=needs("gcc"),
        ),
        pytest.param(
            "a.java",
            "class A { public static void main(String[] a) { main(a); } }",
            marks=needs("javac"),
        ),
    ],
    ids=["C", "Java"],
)
def test_endless_recursion_is_named_however_large_the_stack(name, source, write):
    judged = echoed(write(name, source), memory_limit=100)
    assert ["stack overflow" in each for each in judged.hints] == [True]


@pytest.fixture
def runs(monkeypatch):
    """The time limit of each run that a built-in suite makes."""
    limits = []
    for kind in set(map(type, SUITES)):

        def counted(self, program, *rest, attempt=kind.attempt):
            limits.append(program.time_limit * program.slack)
            return attempt(self, program, *rest)

        monkeypatch.setattr(kind, "attempt", counted)
    return limits


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_a_program_that_always_fails_is_soon_reported(suite, runs):
    judged = judge(suite, ["false"], Options(jobs=16))
    assert (judged.verdict, judged.shrunk_fully) == ("RTE", True)
    assert len(runs) <= 30
    runs.clear()
    judged = judge(suite, ["sleep", "600"], Options(time_limit=0.2, jobs=16))
    assert (judged.verdict, judged.reason) == ("TLE", "still running after 0.2 s")
    assert sum(runs) <= 4 * 0.2


def test_a_shrunk_time_out_names_the_users_limit():
    command = ["sh", "-c", "read n; [ $n -lt 3 ] || sleep 600; echo $n"]
    judged = echoed(command, Echo((1, 4)), time_limit=0.2, shrink=True)
    assert (judged.counterexample.case, judged.reason) == (3, "still running after 0.2 s")
    assert echoed(command, Echo((1, 4)), time_limit=0.2).counterexample.case == 4


@linux
def test_waiting_for_a_core_is_not_charged(write):
    """Eight programs share one core, so each takes four times its limit on the clock."""
    write("a.py", "import time\nwhile time.process_time() < 0.25: pass\nprint(input())")
    core = min(os.sched_getaffinity(0))
    source = write(
        "b.py",
        f"import os, runpy; os.sched_setaffinity(0, [{core}])\n"
        "runpy.run_path(os.path.dirname(__file__) + '/a.py')",
    )
    judged = echoed(source, Echo(tuple(range(16))), time_limit=0.5, jobs=8)
    assert judged.verdict == "AC" and 0.25 <= judged.seconds <= 0.5


@linux
def test_detached_children_end_with_their_case(write, tmp_path):
    source = f"""import os, subprocess
record = open({str(tmp_path / "pids")!r}, "a+")
record.seek(0)
assert not [pid for pid in record.read().split() if os.path.exists("/proc/" + pid)]
print(subprocess.Popen(["sleep", "600"], start_new_session=True, env={{}}).pid, file=record)
print(input())"""
    assert echoed(write("a.py", source), Echo((1, 2, 3)), jobs=1).verdict == "AC"
    assert len((tmp_path / "pids").read_text().split()) == 3


@linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_compiler_is_cleared_away(ending, write, tmp_path):
    scratch, record = tmp_path / "scratch", tmp_path / "pid"
    scratch.mkdir()
    slow = f"sh -c 'mktemp; sleep 600 & echo $! >{record}; wait'"
    table = write("own.toml", f'[C]\nbuild = "{slow}"')
    command = "puzzleproof", "judge", "robot", "--languages", table, write("a.c", "")
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as running:
        while not (record.exists() and record.read_text().endswith("\n")):
            assert running.poll() is None
            time.sleep(0.02)
        running.send_signal(ending)
    child, deadline = Path("/proc", record.read_text().strip()), time.monotonic() + 60
    if ending != signal.SIGKILL:
        assert (running.returncode, list(scratch.iterdir()), child.exists()) == (130, [], False)
    while child.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("jobs", [1, 2])
def test_copies_of_a_command_may_be_in_each_others_way(jobs):
    judged = judge(Echo(), ["sh", "-c", "echo x$$"], Options(jobs=jobs))
    assert any("--jobs 1" in each for each in judged.hints) == (jobs > 1)


def test_a_compile_error_is_a_verdict(cli, write):
    source = write("a.py", "def")
    done = cli("judge", "die", "--json", source)
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["counterexample"]) == (2, "CE", None)
    assert f'"{source}", line 1' in report["stderr"]


def test_messages(cli, write, tmp_path):
    def said(script):
        return cli(
            "judge", "die", "--case", write("case", "1 East"), "--", "sh", "-c", script
        ).stdout

    assert "standard error:     at Main" in said(r"printf '\tat Main' >&2; exit 1")
    assert "    y\n    ... and so on, until it was stopped\n" in said("yes")
    assert "    40\n    ... and 4,960 more lines\n" in said("seq 5000")
    for name in "folder", "folder.py":
        (tmp_path / name).mkdir()
        assert "found a folder" in cli("judge", "die", tmp_path / name).stderr


def test_a_long_case_is_replayed_alone(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    only_short = "cat >$0; [ $(wc -l <$0) -lt 999 ] && exec puzzleproof solve die $0; echo 0"
    long = "5000\n" + "North\n" * 5000
    options = "--json", "--time-limit", 9, "--case", "-", "--", "sh", "-c", only_short
    report = json.loads(process("judge", "die", *options, tmp_path / "seen", stdin=long).stdout)
    assert len(report["replay"]) < 600 and "--time-limit 9" in report["replay"]
    (tmp_path / "seen").unlink()
    assert subprocess.run(report["replay"], shell=True, capture_output=True).returncode == 1
    assert (tmp_path / "seen").read_text() == long


def test_a_case_past_the_limit_is_refused_at_its_count(cli, write):
    done = cli("judge", "die", "--case", write("case", f"{10**12}\nNorth\n"), "--", "true")
    assert done.returncode == 2 and "case:1: found 1,000,000,000,000 operations" in done.stderr


def test_the_model_is_kept_from_crowded_boards(monkeypatch):
    crowded = Board(20, 20, tuple((1, top) for top in range(2, 401)))
    case = snakes.Input(crowded, (Scenario((1,), (1,)),))
    monkeypatch.delattr(snakes, "minimax")
    assert snakes.SnakesSuite().expected(case) == "First\n"


def test_without_posix_only_running_is_refused(tmp_path):
    script = """import importlib, os, pkgutil, signal, sys
import puzzleproof.verify.judge as judge
sys.modules["resource"] = None
del os.fork, os.killpg, os.wait4, os.posix_spawnp, signal.SIGHUP, signal.SIGQUIT, signal.SIGKILL
for each in pkgutil.iter_modules(judge.__path__):
    importlib.import_module(f"{judge.__name__}.{each.name}")
from puzzleproof.cli.main import main
sys.exit(main(sys.argv[1:]))"""
    for arguments, status, text in [
        (["judge", "die", "--help"], 0, "--time-limit"),
        (["judge", "die", "examples/die/mirrored.py"], 2, "use WSL"),
        (["grade", "die", "examples/die"], 2, "use WSL"),
    ]:
        done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
        assert (done.returncode, text.encode() in done.stdout + done.stderr) == (status, True)
