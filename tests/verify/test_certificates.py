"""`certify` and `check` as commands."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT, SCHEMA, process
from pysat.formula import CNF
from pysat.solvers import Minisat22

from puzzleproof.verify import checker

STORED = ROOT / "tests/data/format-1"
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
SNAKES = "examples/snakes/Map.txt", "examples/snakes/Play.txt"


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_stored_certificates_still_check(path, cli):
    """These files are never regenerated: every later version must accept them as they are."""
    done = cli("check", path)
    assert done.returncode == 0 and done.stdout.startswith(f"{path}: valid. ")
    jsonschema.validate(json.loads(path.read_text()), SCHEMA)


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [
        ({"format": 1.0}, True),
        ({"format": 1.5}, False),
        ({"format": True}, False),
        ({"provenance": {"tools": 7, "solver_sha256": []}}, True),
        ({"provenance": []}, False),
    ],
)
def test_the_schema_and_the_checker_agree_on_the_envelope(change, is_valid, cli, write):
    changed = json.loads((STORED / "die-group.json").read_text()) | change
    assert VALIDATOR.is_valid(changed) == is_valid
    assert (cli("check", write("changed.json", json.dumps(changed))).returncode == 0) == is_valid


def test_a_table_is_not_compared_with_the_installed_solver_of_its_label(cli, write):
    table = json.loads((ROOT / "tests/data/format-2/sorting-wins.json").read_text())
    labelled = write("robot.json", json.dumps(table | {"puzzle": "robot"}))
    assert cli("check", labelled).returncode == 0
    done = cli("check", labelled, "--installed")
    assert done.returncode == 1 and "about a table, not about an --installed solver" in done.stdout


def test_a_certificate_of_every_kind_is_stored():
    kinds = {
        (each["puzzle"], each["kind"])
        for each in map(json.loads, map(Path.read_text, STORED.glob("*.json")))
    }
    assert kinds == {(name, kind) for name in checker.KINDS for kind in checker.KINDS[name]}


def test_certificates_of_the_claims(tmp_path, cli):
    assert cli("certify", "-o", tmp_path, "--dimacs").returncode == 0
    done = cli("check", tmp_path, "--installed", "--json")
    entries = json.loads(done.stdout)["certificates"]
    assert (done.returncode, len(entries)) == (0, 105)
    summary = (tmp_path / "SUMMARY.md").read_text()
    for entry in entries:
        name = Path(entry["path"]).name
        assert "smt" in name or f"`{name}` | {entry['establishes']}" in summary.replace("\\", "")
        VALIDATOR.validate(json.loads(Path(entry["path"]).read_text()))
    formulas = list(tmp_path.glob("dimacs/*.cnf"))
    assert len(formulas) == len(list(tmp_path.glob("dimacs/*.drup"))) == 8
    for clauses in (CNF(from_file=str(path)).clauses for path in formulas):
        assert all(clauses) and not Minisat22(clauses).solve()


def test_against(tmp_path, write, cli):
    die, snakes = tmp_path / "die.json", tmp_path / "snakes.json"
    cli("certify", "die", "examples/die/aoj.txt", "-o", die)
    cli("certify", "snakes", *SNAKES, "-o", snakes)
    assert json.loads(die.read_text())["statement"]["answers"] == ["21", "34"]
    board = (ROOT / SNAKES[0]).read_text()
    header, *links = board.splitlines()
    assert header == "10 10 10 10"
    reordered = write("reordered", "\n".join([header, *links[9::-1], *links[:9:-1]]))
    narrow = write("narrow", board.replace(header, "20 5 10 10"))
    fewer = write("fewer", "\n".join(["10 10 10 9", *links[:-1]]))
    longer = write("longer", (ROOT / SNAKES[1]).read_text() + "1\n1\n1\n")
    for certificate, files, status, said in [
        (die, ["examples/die/aoj.txt"], 0, "It is about the --against files."),
        (die, ["examples/die/sample-1.txt"], 1, "differ in the operations"),
        (snakes, SNAKES, 0, "It is about the --against files,"),
        (snakes, [reordered, SNAKES[1]], 0, "It is about the --against files,"),
        (snakes, [*SNAKES, "--slides", "single"], 1, "differ in the reading of the slides"),
        (snakes, [SNAKES[0], "examples/snakes/classic/Play.txt"], 1, "differ in the rolls"),
        (snakes, [SNAKES[0], longer], 1, "differ in the rolls"),
        (snakes, ["examples/snakes/classic/Map.txt", SNAKES[1]], 1, "differ in the ladders"),
        (snakes, [fewer, SNAKES[1]], 1, "differ in the snakes"),
        (snakes, [narrow, SNAKES[1]], 1, "differ in the size"),
        (STORED / "die-group.json", ["examples/die/aoj.txt"], 1, "it is about a claim"),
        (die, [write("bad", "1\nUp")], 2, "bad:2: found 'Up'"),
    ]:
        done = cli("check", certificate, "--against", *files)
        assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "expected JSON"),
        ("passed", "expected JSON"),
        ("[]", "no `format` number"),
        ('{"format": 2}', "an unknown `puzzle` or `kind`"),
        ('{"format": 3}', "a newer puzzleproof may read it"),
        ('{"format": true}', "no `format` number"),
        ('{"format": 1, "puzzle": [], "kind": {}}', "an unknown `puzzle` or `kind`"),
        ('{"format": 1, "format": 1}', "a key twice"),
        ("[" * 100_000, "nesting past 32 levels"),
        ("[" * 40 + "]" * 40, "nesting past 32 levels"),
        ("9" * 5000, "expected JSON"),
        (b"\xff\xfe\0", "expected JSON"),
    ],
    ids=range(12),
)
def test_what_is_no_certificate(content, cause, write, cli):
    done = cli("check", path := write("file.json", content))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"{path}:") and cause in done.stderr


def test_empty_folder_missing_file_and_huge_file(tmp_path, cli):
    assert "no .json file" in cli("check", tmp_path).stderr
    assert "no such file" in cli("check", tmp_path / "gone").stderr
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", checker.MAX_BYTES + 1)
    done = cli("check", tmp_path / "huge", STORED / "die-group.json")
    assert (done.returncode, "64 MiB" in done.stderr, "valid." in done.stdout) == (2, True, True)


def test_check_needs_no_third_party_package():
    command = [sys.executable, "-S", "-m", "puzzleproof", "check", STORED, "--installed"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Certificates: 7 valid.")


def test_another_solver_is_a_note_unless_it_is_compared(broken, cli, tmp_path):
    folder = broken("solvers/die.py", "result = 1", "result = 0")
    assert cli("certify", "die", "-o", tmp_path / "made").returncode == 0
    made = tmp_path / "made/die-solver.json"
    assert "another hash" not in cli("check", made).stdout
    plain = process("check", made, cwd=folder)
    assert (plain.returncode, "another hash" in plain.stdout) == (0, True)
    compared = process("check", made, "--installed", cwd=folder)
    assert (compared.returncode, "solver gives something else" in compared.stdout) == (1, True)


def test_a_failure_leaves_the_old_file_alone(broken, write):
    folder, old = broken("solvers/die.py", "result = 1", "result = 0"), write("old.json", "mine")
    done = process("certify", "die", ROOT / "examples/die/aoj.txt", "-o", old, cwd=folder)
    assert (done.returncode, old.read_text()) == (1, "mine")
    assert 'Nothing was written: data set 1: the answer must be "21"' in done.stderr
    done = process("certify", "die", "-o", folder / "out", cwd=folder)
    assert (done.returncode, "before any operation must be 1" in done.stderr) == (1, True)
    assert sorted(os.listdir(old.parent)) + os.listdir(folder) == [
        "broken",
        "old.json",
        "puzzleproof",
    ]


def test_a_folder_is_written_whole_or_not_at_all(tmp_path, write, cli):
    old = write("die-group.json", "mine")
    (tmp_path / "SUMMARY.md").mkdir()
    done = cli("certify", "die", "-o", tmp_path)
    assert (done.returncode, old.read_text()) == (2, "mine")
    assert "SUMMARY.md: found a folder" in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["SUMMARY.md", "die-group.json"]


def test_a_name_that_the_output_cannot_encode(write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = process("check", write("\u062a.json", (STORED / "die-group.json").read_text()))
    assert (done.returncode, "\\u062a.json: valid" in done.stdout) == (0, True)


def test_the_input_is_never_overwritten(write, cli):
    path = write("in", "1\nNorth\n")
    done = cli("certify", "die", path, "-o", path)
    assert (done.returncode, path.read_text()) == (2, "1\nNorth\n")
    assert "found one of the input files" in done.stderr


@pytest.mark.parametrize(
    ("name", "change", "engine"),
    [
        (
            "die-answers",
            ("solvers/programs/die.py", "(data_set.blocks)", "(data_set.blocks) + 1"),
            "fast",
        ),
        (
            "die-solver",
            ("solvers/programs/die.py", "(data_set.blocks)", "(data_set.blocks) + 1"),
            "fast",
        ),
        (
            "snakes-answers",
            ("solvers/programs/snakes.py", "block.rolls)", "block.rolls * 0 + 1)"),
            "fast",
        ),
        (
            "snakes-answers",
            ("verify/puzzles/snakes/solve.py", "play, arguments.slides", "play, 'single'"),
            "auto",
        ),
        (
            "robot-wins",
            ("solvers/programs/robot.py", "_command(replies)", "_command(replies)[:-1]"),
            "",
        ),
        ("robot-wins", ("cli/solve.py", "return _send(entry", "return 1 + _send(entry"), ""),
    ],
)
def test_installed_runs_every_path(name, change, engine, broken, tmp_path, write, cli):
    path = STORED / f"{name}.json"
    if name == "snakes-answers":
        files = write("map", "1 8 2 2\n1 7\n3 8\n7 5\n5 3"), write("play", "1\n2\n1")
        cli("certify", "snakes", *files, "-o", path := tmp_path / "game.json")
    assert "The installed solver gives the same" in cli("check", path, "--installed").stdout
    done = process("check", path, "--installed", cwd=broken(*change))
    assert done.returncode == 1
    assert f"gives something else{engine and ' with --engine '}{engine}\n" in done.stdout


def test_notes_name_the_reading_and_sentences_count_what_matters(tmp_path, write, cli):
    files = write("map", "1 9 3 1\n2 2\n2 5\n5 2\n4 4"), write("play", "0\n\n\n" * 3)
    cli("certify", "snakes", *files, "--slides", "single", "-o", tmp_path / "game.json")
    said = cli("check", tmp_path / "game.json", "--installed", "--against", *files).stdout
    assert "with 1 ladder, 0 snakes and single slides" in said
    assert "in 3 scenarios of 0 rounds (1 distinct)" in said
    assert "--against files, with single slides." in said
    assert "auto, plain, fast, with single slides." in said


@pytest.mark.parametrize("files", [["gone.txt"], [SNAKES[0], "gone.txt"]])
def test_json_is_printed_when_an_input_cannot_be_read(files, cli):
    done = cli("check", STORED / "die-answers.json", "--against", *files, "--json")
    (entry,) = json.loads(done.stdout)["certificates"]
    assert (done.returncode, entry["status"], "gone.txt" in entry["reason"]) == (
        2,
        "unreadable",
        True,
    )


def test_a_subfolder_that_cannot_be_read_is_reported(tmp_path, write, cli, monkeypatch):
    """The superuser can read any folder, so the refusal is staged."""
    write("good.json", (STORED / "die-group.json").read_text())
    (tmp_path / "closed").mkdir()
    listdir = os.listdir

    def refusing(path):
        if Path(path).name == "closed":
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", refusing)
    done = cli("check", tmp_path)
    assert (done.returncode, "closed: cannot be read" in done.stderr) == (2, True)


def test_a_linked_folder_is_checked_once(tmp_path, cli):
    (tmp_path / "stored").symlink_to(STORED)
    (tmp_path / "loop").symlink_to(tmp_path)
    assert cli("check", tmp_path, "--quiet").stdout == "Certificates: 7 valid.\n"
