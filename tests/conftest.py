import compileall
import gc
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import hypothesis
import pytest
from editing import changed

from puzzleproof.cli.main import main
from puzzleproof.verify.judge import languages

ROOT = Path(__file__).parent.parent
SCHEMA = json.loads((ROOT / "docs/certificate.schema.json").read_text())
OLDEST_PYTHON = os.environ.get("OLDEST_PYTHON", sys.executable)  # CI sets it to a Python 3.9

hypothesis.configuration.set_hypothesis_home_dir(Path(tempfile.gettempdir(), "hypothesis"))
hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")

# With the default threshold, the search for reference cycles takes a tenth of the time.
gc.set_threshold(50_000)

# A shell starts a background job with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Compile the package once, as an install does.

    Where PYTHONDONTWRITEBYTECODE is set, every process that a test starts would compile it again.
    """
    if not hasattr(config, "workerinput"):  # which marks a worker of pytest-xdist
        for folder in "cli", "models", "puzzleproof", "solvers", "verify":
            compileall.compile_dir(ROOT / folder, quiet=2)


def pytest_runtest_logfinish():
    """Keep the heap small, for quick forks, and spare later collections what has survived this one.

    `solve snakes` turns the collector off, as it expects its process to end.
    """
    gc.enable()
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def as_a_user(monkeypatch):
    """Unbuffered output would hide a missing flush."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(ROOT)


def process(*arguments, stdin="", cwd=None):
    """The command in a process of its own. From a copy of the package, it runs that copy."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    command = [sys.executable, "-m", "puzzleproof", *map(str, arguments)]
    done = subprocess.run(command, input=data, capture_output=True, cwd=cwd, timeout=300)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


@pytest.fixture
def cli(capsys):
    """The command in this process, which is quicker."""

    def call(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return call


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return written


@pytest.fixture
def broken(tmp_path):
    """A folder that holds a copy of the package with one piece of source replaced."""

    def copy(file, right, wrong):
        package = shutil.copytree(ROOT / "puzzleproof", tmp_path / "broken/puzzleproof")
        (package / file).write_text(changed((package / file).read_text(), right, wrong) + "\n")
        return package.parent

    return copy


def needs(program):
    """CI installs everything, so there a missing program is a failure and not a skip."""
    found = shutil.which(program) or shutil.which(program, path=Path(sys.executable).parent)
    missing = not found and not os.environ.get("CI")
    return pytest.mark.skipif(missing, reason=f"{program} is not installed")


@pytest.fixture
def without_pypy(monkeypatch):
    """Its start would take most of an export's time."""
    monkeypatch.setattr("puzzleproof.verify.export.package.rehearse_on_pypy", lambda *_: [])


@pytest.fixture
def bare_path(as_a_user, monkeypatch):
    """Only this Python's folder is on the PATH, so an export in a subprocess starts no PyPy."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))


@pytest.fixture
def without_site(tmp_path_factory, monkeypatch):
    """The judge in this process runs Python files with -S.

    A suite starts a program hundreds of times, and importing `site` takes most of each start.
    """
    text, usual = languages.BUILT_IN.read_text(), 'run = "{python} '
    assert text.count(usual) == 1
    table = tmp_path_factory.mktemp("languages") / "languages.toml"
    table.write_text(text.replace(usual, f"{usual}-S "))
    monkeypatch.setattr(languages, "BUILT_IN", table)


@pytest.fixture
def package(tmp_path, cli, without_pypy):
    """The files that `export` writes, by name."""

    def exported(*arguments):
        done = cli("export", *arguments, "-o", tmp_path / "problem.zip")
        assert done.returncode == 0, done.stderr
        with zipfile.ZipFile(tmp_path / "problem.zip") as archive:
            return {
                name.removeprefix("problem/"): archive.read(name).decode()
                for name in archive.namelist()
            }

    return exported
