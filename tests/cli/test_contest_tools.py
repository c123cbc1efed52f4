"""Packages pass the real problemtools and BAPCtools, with no warning."""

import os
import subprocess
import sys

import pytest
from conftest import needs

# The tools start a hundred programs for a package, and PyPy starts slowly. `export` tries that one.
# Each is compiled once, and then started from its bytecode.
PYTHON = f"""\
python3:
  compile: '{sys.executable} -S -m compileall -q -b {{files}}'
  run: '{sys.executable} -S "{{mainfile}}c"'
"""
# `bt` builds the same comparer of outputs for each package, in seconds. This builds it once.
BUILD_ONCE = """\
built=$(dirname "$0")/$(sha256sum <"$2" | cut -c -64)
[ -e "$built" ] || g++ -std=gnu++23 -o "$built" "$2" && cp "$built" "$1"
"""
# A right guess gets no reply, and the second secret is won by a reply that does not show it.
AWKWARD = r'''
from puzzleproof import WON, Interactive


class Awkward_Guess2(Interactive):
    """100% of $x_1^2$ & \\input{none} #1 ~ <b> | "é" ≤ λ Ж -- 2*n*m

    3. `{a} \\ ^_%`
    4. [b]

    A picture:

        [#]  *
        \\end{quote}
    """

    limit = 3

    def starts(self):
        return 1, 2, 3

    def commands(self):
        return "%1", "%2", "%3"

    def act(self, secret, command):
        if command != f"%{secret}":
            return secret, "no"
        return WON, "no" if secret == 2 else None
'''


@pytest.fixture(scope="module")
def languages(tmp_path_factory):
    script = tmp_path_factory.mktemp("built") / "build.sh"
    script.write_text(BUILD_ONCE)
    cpp = f"cpp:\n  compile: 'sh {script} {{binary}} {{files}}'\n"
    return {"problemtools": PYTHON, "bapctools": PYTHON + cpp}


@pytest.fixture
def checked(tmp_path, write, cli, monkeypatch, languages):
    def output(arguments, chosen, *commands):
        if chosen != "legacy":  # the programs are the same
            monkeypatch.setattr("puzzleproof.verify.export.package.rehearse_on_pypy", lambda *_: [])
        if "field.py" in arguments:
            assert cli("new", "robot", tmp_path / "field.py").returncode == 0
        write("awkward.py", AWKWARD)
        terms = "--time-limit", 20, "--max-tests", 5, "--license", "cc0", "--author", "A Setter"
        words = [word.format(tmp_path) for word in arguments.split()]
        done = cli("export", *words, "--package", chosen, *terms, "-o", tmp_path / "problem")
        assert done.returncode == 0 and "pypy3" not in done.stderr, done.stderr
        for later in tmp_path.glob("problem/data/sample/00[23].*"):  # bt spends long on each
            later.unlink()
        for tool, table in languages.items():
            (tmp_path / tool).mkdir()
            write(f"{tool}/languages.yaml", table)
        environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
        printed = ""
        for command in commands:
            done = subprocess.run(
                command.split(),
                cwd=tmp_path / "problem",
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            assert done.returncode == 0, done.stdout
            printed += done.stdout
        return printed

    return output


@needs("verifyproblem")
@pytest.mark.parametrize(
    "arguments",
    [
        "die --format multi",
        "robot",
        "snakes --slides single --count-line yes",
        "examples/puzzles/tictactoe.py",
        "examples/puzzles/divisible.py --set k=6",
        "{}/field.py --set width=2 --set limit=8",
    ],
)
def test_problemtools(arguments, checked):
    command = "verifyproblem . -t 20 -p config data validators submissions"
    printed = checked(arguments, "legacy", command)
    assert "tested: 0 errors, 0 warnings" in printed, printed


@needs("verifyproblem")
@needs("lualatex")
def test_problemtools_with_the_statement(checked):
    printed = checked("{}/awkward.py", "domjudge", "verifyproblem . -t 20")
    assert "tested: 0 errors, 0 warnings" in printed, printed


@needs("bt")
@pytest.mark.parametrize(
    "arguments", ["die", "snakes", "examples/puzzles/nim.py", "examples/puzzles/divisible.py"]
)
def test_bapctools(arguments, checked):
    """Its junk takes long, and the built-ins' validators get problemtools' above."""
    validate = "bt validate --no-bar" + " --input --answer" * (".py" not in arguments)
    printed = checked(arguments, "2025-09", validate, "bt run --no-bar")
    assert "accepted/" in printed and "WARNING" not in printed, printed


@needs("bt")
@needs("latexmk")
@pytest.mark.parametrize("arguments", ["robot", "{}/awkward.py"])
def test_bapctools_with_the_statement(arguments, checked):
    printed = checked(arguments, "2025-09", "bt all --no-bar")
    assert "PDF written" in printed and "accepted/" in printed and "WARNING" not in printed, printed
