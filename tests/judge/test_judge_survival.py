"""What real programs do to a judge."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import process
from echo_suite import Echo, echoed

PRELUDE = "import os, sys, time, subprocess\n"
WIN = "print('echo\\n' * 9 + 'move east', flush=True)\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, and to adopt orphans")


@pytest.fixture
def judge(cli, write):
    def report(puzzle, source, *options, given="1\nNorth\n"):
        case = ["--special", "east"] if puzzle == "robot" else ["--case", write("case", given)]
        command = sys.executable, "-c", PRELUDE + source
        return json.loads(cli("judge", puzzle, "--json", *case, *options, "--", *command).stdout)

    return report


def time_limit(verdict, reason=None):
    """A run that is to time out takes its whole limit, which must only let it start."""
    seconds = 10 if verdict != "TLE" else 0.4 if reason == "still running" else 1
    return "--time-limit", seconds


@pytest.mark.parametrize(
    ("source", "verdict", "reason"),
    [
        ("print('3  \\r\\n\\r')", "AC", None),
        ("print(3, end='')", "AC", None),
        ("sys.stderr.write('x' * 20_000_000); print(3)", "AC", None),
        ("subprocess.Popen(['sleep', '60']); print(3)", "AC", None),
        ("print(3); print(3)", "WA", "wrong answer"),
        ("print(3); sys.exit(1)", "RTE", "exit status 1, after printing the right answer"),
        ("print(3, flush=True); os.kill(os.getpid(), 11)", "RTE", "signal 11"),
        ("print(3, flush=True); time.sleep(60)", "TLE", "after printing the right answer"),
        ("os.close(1); os.close(2); time.sleep(60)", "TLE", "still running"),
        ("while True: sys.stderr.write('x' * 999)", "TLE", "still running"),
        ("while True: print('3' * 999)", "OLE", "MiB of output"),
        ("x = b'x' * (150 << 20); print(3)", "MLE", "100 MB"),
    ],
)
def test_batch(source, verdict, reason, judge):
    report = judge("die", source, "--memory-limit", 100, *time_limit(verdict, reason))
    assert report["verdict"] == verdict
    assert reason is None or reason in report["reason"]
    assert len(json.dumps(report)) < 20_000


@pytest.mark.parametrize(("source", "verdict"), [("print(7)", "WA"), ("time.sleep(60)", "TLE")])
def test_input_that_is_never_read(source, verdict, judge):
    report = judge("die", source, *time_limit(verdict), given="99999\n" + "North\n" * 99999)
    assert report["verdict"] == verdict


def test_bytes_and_escapes_are_shown_escaped():
    source = PRELUDE + r"os.write(1, b'\xff\x1b[2J[bold]'); os.write(2, b'\x1b]0;x\x07')"
    done = process(
        "judge", "die", "--case", "-", "--", sys.executable, "-c", source, stdin="1 East"
    )
    assert r"got: \xff\x1b[2J[bold]" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("source", "verdict", "reason"),
    [
        (WIN + "print()", "AC", None),
        (WIN + "sys.stdin.read()", "AC", None),
        ("os.close(0)\n" + WIN, "AC", None),
        ("print('echo\\r\\n' * 9 + 'move east  ', end='')", "AC", None),
        (WIN + "print('echo')", "WA", "only 10 actions"),
        (WIN + "sys.exit(3)", "RTE", "after winning"),
        (WIN + "time.sleep(60)", "TLE", "after winning"),
        ("print('jump', flush=True); sys.exit(3)", "WA", "command 1 is 'jump'"),
        ("print('jump', flush=True); time.sleep(60)", "WA", "command 1 is 'jump'"),
        ("print('echo\\n' * 10, flush=True); sys.exit(3)", "WA", "does not move onto"),
        ("print('echo', flush=True); sys.exit(3)", "RTE", "exit status 3"),
        ("print('echo')", "WA", "end after 1 of 10"),
        ("print('move east'); sys.stdin.readline()", "TLE", "waiting for input: did you flush?"),
        ("os.write(1, b'move east'); input()", "TLE", "no line end"),
        ("time.sleep(60)", "TLE", "still running"),
        ("while True: print('echo', flush=True); input(); time.sleep(0.2)", "TLE", "still running"),
        ("while True: pass", "TLE", "still running"),
        ("while True: os.write(1, b'x' * 999)", "OLE", "a line of more than"),
        (WIN + "while True: os.write(1, b'\\n' * 9999)", "OLE", "MiB of output"),
    ],
)
def test_interactive(source, verdict, reason, judge, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    report = judge("robot", source, *time_limit(verdict, reason))
    assert report["verdict"] == verdict
    assert reason is None or reason in report["reason"]


@linux
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_no_process_is_left(ending, tmp_path):
    record = tmp_path / "pids"
    source = PRELUDE + (
        "pids = [subprocess.Popen(['sleep', '60'], start_new_session=s).pid for s in (0, 1)]\n"
        f"print(os.getpid(), *pids, file=open({str(record)!r}, 'w'), flush=True)\n"
        + ("time.sleep(60)" if ending else WIN)
    )
    options = "--special", "east", "--time-limit", "50", "--", sys.executable, "-c", source
    with subprocess.Popen(["puzzleproof", "judge", "robot", *options], stderr=-1) as running:
        while not (record.exists() and record.read_text().endswith("\n")):
            assert running.poll() is None or record.exists()
            time.sleep(0.02)
        if ending:
            os.kill(running.pid, ending)
        assert (running.wait(30), running.stderr.read()) == (130 if ending else 0, b"")
    assert [Path("/proc", pid).exists() for pid in record.read_text().split()] == [False] * 3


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
