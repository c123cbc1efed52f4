"""What the command does where the system is unusual, or sends it a signal."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ROOT, process


@pytest.fixture(autouse=True)
def here(as_a_user, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "within",
    [
        "type('Term', (), {'__del__': lambda _: end()})()",
        "ctypes.CFUNCTYPE(None, Argument)(print)(0)",
    ],
    ids=["a destructor", "a foreign call"],
)
def test_sigterm_is_not_lost_inside_a_library(within):
    script = f"""
import ctypes, signal, sys, time
from puzzleproof.cli import main, new
end = lambda *_: signal.raise_signal(signal.SIGTERM)
Argument = type('Argument', (ctypes.c_int,), dict(from_param=end))
def command(*_):
    {within}
    for _ in range(3000):
        time.sleep(0.01)
    print("went on")
new.main = command
sys.exit(main.main(["new"]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.usefixtures("bare_path")
def test_only_running_programs_needs_the_resource_module(write, monkeypatch, tmp_path):
    write("sitecustomize.py", "import sys\nsys.modules['resource'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    puzzle = ROOT / "examples/puzzles/divisible.py"
    for command in "judge --help", "export robot -o robot", f"verify {puzzle}", "certify die -o d":
        assert process(*command.split()).returncode == 0
    assert len(list(tmp_path.glob("robot/data/*/*.in"))) == 9
    judged = process("judge", "die", ROOT / "examples/die/mirrored.py")
    assert (judged.returncode, judged.stdout, "use WSL" in judged.stderr) == (2, "", True)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_sigterm_leaves_no_worker():
    running = subprocess.Popen(["puzzleproof", "verify", "snakes.solver", "--deep"])
    workers = []
    while not workers and running.poll() is None:
        time.sleep(0.05)
        lists = Path(f"/proc/{running.pid}/task").glob("*/children")
        workers = [worker for each in lists for worker in each.read_text().split()]
    running.send_signal(signal.SIGTERM)
    assert running.wait() == 130
    assert workers and not any(os.path.exists(f"/proc/{worker}") for worker in workers)


def test_a_checkout_whose_links_became_text(tmp_path):
    for folder in "cli", "models", "solvers", "verify":
        shutil.copytree(ROOT / folder, folder)
    shutil.copytree(ROOT / "puzzleproof", "puzzleproof", symlinks=True)
    for link in [path for path in Path("puzzleproof").iterdir() if path.is_symlink()]:
        link.unlink()
        link.write_text(f"../{link.name}")
    sample = ROOT / "examples/die/sample-1.txt"
    bare = [sys.executable, "-S", "-m", "puzzleproof", "solve", "die", sample]
    assert subprocess.run(bare, capture_output=True, text=True).stdout == "21\n"
    assert process("verify", "die.group", "robot.protocol", cwd=tmp_path).returncode == 0
