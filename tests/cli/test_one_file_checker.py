"""`export checker` against `check`, on valid, forged and unreadable certificates of every kind."""

import copy
import inspect
import json
import random
import re
import shutil
import subprocess

import pytest
from conftest import OLDEST_PYTHON, ROOT, process

from puzzleproof.models import snakes
from puzzleproof.verify import checker

STORED = sorted(ROOT.glob("tests/data/format-*/*.json"))
UNREADABLE = [
    b"",
    b"\xff\xfe{",
    b"[" * 100,
    b'["\\\\", ' + b"[" * 40 + b"]" * 41,
    b'{"a": "\\"' + b"[" * 40 + b'"}',
    b'{"format": 1, "format": 1}',
    b'{"format": NaN}',
    b'{"format": 3}',
    b'{"format": 2, "puzzle": "x", "kind": "\\u001b"}',
]


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("checker") / "check.py"
    assert process("export", "checker", "-o", path).returncode == 0
    return path


def altered(value, rng):
    """With one leaf or branch changed."""
    if isinstance(value, dict | list) and value and rng.random() < 0.93:
        value, key = (
            copy.copy(value),
            rng.choice(list(value if type(value) is dict else range(len(value)))),
        )
        value[key] = altered(value[key], rng)
        return value
    return value + 1 if type(value) is int else rng.choice([None, "First", [], 0.5])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("certificates"), random.Random(0)
    for name in "valid", "forged", "unreadable", "empty":
        (folder / name).mkdir()
    for number, path in enumerate(STORED):
        shutil.copy(path, folder / f"valid/{number}.json")
        for variant, part in enumerate(["statement", "evidence"] * 4):
            forged = json.loads(path.read_text())
            forged[part] = altered(forged[part], rng)
            (folder / f"forged/{number}-{variant}.json").write_text(json.dumps(forged))
    for number, data in enumerate(UNREADABLE):
        (folder / f"unreadable/{number}\x1b.json").write_bytes(data)
    return folder


def test_every_kind_is_stored():
    stored = [json.loads(path.read_text()) for path in STORED]
    first = {(1, kind) for kinds in checker.KINDS.values() for kind in kinds}
    second = {(2, kind) for kind in checker.TABLES}
    assert {(each["format"], each["kind"]) for each in stored} == first | second


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("valid", 0), ("forged --json", 1), ("valid/0.json --quiet unreadable empty none.json", 2)],
)
def test_it_says_what_check_says(arguments, status, script, folder, monkeypatch, cli):
    monkeypatch.chdir(folder)
    command = [OLDEST_PYTHON, "-I", "-S", script, *arguments.split()]
    got, right = (
        subprocess.run(command, capture_output=True, text=True),
        cli("check", *arguments.split()),
    )
    note = r"  note: The installed solver's.*\n|(?<=\[)\s*\"The installed solver's.*\"\s*"
    # Pythons differ in how they word a syntax error in JSON.
    errors = [re.sub(r"expected JSON \(.*", "", each.stderr) for each in (got, right)]
    assert (got.returncode, right.returncode) == (status, status)
    assert "valid" in got.stdout
    assert (got.stdout, errors[0]) == (re.sub(note, "", right.stdout), errors[1])


def test_a_full_disk_is_no_success(script, folder):
    with open("/dev/full", "w") as full:
        command = [OLDEST_PYTHON, script, folder / "valid/0.json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "<stdout>: No space left on device\n")


def test_it_is_the_shipped_source(script):
    text = script.read_text()
    assert inspect.getsource(checker.parse) in text and inspect.getsource(snakes.Track) in text
    assert f"# {checker.__doc__.splitlines()[0]}" in text
    assert "def die_answers(" in text and "def snakes_answers(" in text
    assert not re.search(r"(?m)^\s*(import|from) (puzzleproof|\.)", text)
