"""`certify` and `check --model` for an Interactive in a puzzle file."""

import json
import os
import subprocess

import jsonschema
from conftest import ROOT, SCHEMA
from interactive_rules import rules


def test_the_stored_certificates(cli):
    stored = [ROOT / f"tests/data/format-2/sorting-{kind}.json" for kind in ("wins", "minimal")]
    model = ["--model", "examples/puzzles/sorting.py", "--set", "n=3", "--set", "limit=3"]
    done = cli("check", *stored, *model)
    said = " ".join(done.stdout.split())
    assert done.returncode == 0
    assert "6 starts, this strategy wins from every start within 3 actions" in said
    assert "for the limits from 0 to 2, no strategy" in said
    for each in stored:
        jsonschema.validate(json.loads(each.read_text()), SCHEMA)


def test_certificates_and_their_model(cli, write, tmp_path):
    members = """
        def starts(self): return list({frozenset({a, "z"}) for a in "abcd"})
        def commands(self): return list({kind + a for kind in "?!" for a in "abcd"})
        def act(self, s, c):
            return (s, str(c[1] in s)) if c[0] == "?" else (WON if c[1] in s else LOST, None)
        limit = 3
    """
    file, folder = rules(write, members), tmp_path / "proofs"
    for seed, *words in (
        ("1", "certify", file, "-o", folder),
        ("2", "check", folder, "--model", file),
    ):
        done = subprocess.run(["puzzleproof", *words], env=os.environ | {"PYTHONHASHSEED": seed})
        assert done.returncode == 0
    for old, new, part in [
        ("limit = 3", "limit = 4", "limit"),
        ("str(c[1] in s)", "str(c[1] not in s)", "results of `act`"),
        ("limit = 3", "limit = 3\n        def opening(self): return 'hi'", "opening"),
        ('for kind in "?!"', 'for kind in "?!#"', "commands"),
    ]:
        done = cli("check", folder, "--model", rules(write, members.replace(old, new), "other.py"))
        assert done.returncode == 1 and f"they differ in the {part}" in done.stdout


def test_a_lower_bound_must_cover_every_limit(cli, tmp_path):
    file = "examples/puzzles/robot.py"
    cli("certify", file, "-o", tmp_path)
    made = json.loads((tmp_path / "robot-minimal.json").read_text())
    del made["statement"]["tables"][4], made["evidence"]["proofs"][4]
    (tmp_path / "robot-minimal.json").write_text(json.dumps(made))
    done = cli("check", tmp_path, "--model", file)
    assert done.returncode == 1 and "differ in the table for a limit of 4" in done.stdout
