"""What the judge prints, and the command that replays a failure."""

import json
import subprocess

import pytest
from conftest import process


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
        done = cli("judge", "die", tmp_path / name)
        assert (done.returncode, done.stderr) == (
            2,
            f"{tmp_path / name}: found a folder, expected a source file\n",
        )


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


@pytest.mark.parametrize(
    ("given", "replayed"),
    [
        ("die --format single --seed 3 --jobs 1", "die --case -"),
        ("die --memory-limit 99 --format multi", "die --format multi --case - --memory-limit 99"),
        ("robot --literal", "robot --literal --special east"),
        ("snakes --io stdin --slides single", "snakes --slides single --io stdin --case -"),
        ("snakes --output-file=-o", "snakes --output-file=-o --case -"),
    ],
)
def test_a_replay_keeps_the_options_that_matter(given, replayed, cli):
    report = json.loads(cli("judge", *given.split(), "--json", "--", "false").stdout)
    assert report["replay"].rpartition(" | ")[2] == f"puzzleproof judge {replayed} -- false"
