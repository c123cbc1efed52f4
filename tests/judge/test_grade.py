"""A class is graded as a coach would have it."""

import csv
import json
import os
import signal
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import needs
from echo_suite import Echo, echoed

from puzzleproof.cli.files import Folder

DIE = """#include <stdio.h>
int main(void) {
    int n, top = 1, south = 2, east = 3, total = 1;
    char word[9];
    scanf("%d", &n);
    while (n-- && scanf("%8s", word)) {
        int t = top, s = south, e = east;
        switch (word[0]) {
            case 'N': top = s, south = 7 - t; break;
            case 'S': top = 7 - s, south = t; break;
            case 'E': top = 7 - e, east = t; break;
            case 'W': top = e, east = 7 - t; break;
            case 'R': south = e, east = 7 - s; break;
            case 'L': south = 7 - e, east = s; break;
        }
        total += top;
    }
    printf("%d", total);
}"""

# Under `--literal` the first wins every game, and the second none.
RIGHT, WRONG = "print('echo win\\n' * 10)", "print('jump')"


@pytest.fixture
def folder(tmp_path):
    def holding(files):
        for name, text in files.items():
            (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "class" / name).write_text(text)
        return tmp_path / "class"

    return holding


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file)}


@needs("gcc")
def test_a_class(folder, cli, tmp_path):
    root = folder(
        {
            "Zoë/src/main.c": DIE,
            "short.c": DIE.replace('"%d", total', '"%d", (short)total'),
            "=spins.c": DIE.replace("case 'L'", "case 'l'"),
            "broken.c": "int main(",
            "nothing/essay.txt": "",
            "prompt.py": "import random; print(random.choice(['Total: 3']))",
            "random.py": "raise SystemExit('\\x1b[2J')",
        }
    )
    sheet, feedback = tmp_path / "marks.csv", root / "feedback"
    done = cli("grade", "die", root, "--no-shrink", "--csv", sheet, "--feedback", feedback)
    assert done.returncode == 0 and "7 submissions, 1 accepted" in done.stdout
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbfsubmission,file,language,verdict,score,")
    marks = rows(sheet)
    assert {name: (row["verdict"], float(row["score"])) for name, row in marks.items()} == {
        "Zoë": ("AC", 1),
        "short.c": ("WA", 0.75),
        "'=spins.c": ("WA", 0.25),
        "broken.c": ("CE", 0),
        "nothing": ("missing", 0),
        "prompt.py": ("WA", 0),
        "random.py": ("RTE", 0),
    }
    assert (marks["Zoë"]["file"], marks["short.c"]["group large"]) == ("Zoë/src/main.c", "0")
    assert marks["prompt.py"]["reason"] == "wrong answer: expected '3', got 'Total:'"
    assert "broken.c:1" in marks["broken.c"]["reason"]
    texts = {path.stem: path.read_text() for path in feedback.glob("*.txt")}
    assert len(texts) == 7 and "\x1b" not in "".join(texts.values())
    assert "16 bits" in texts["short.c"] and texts["short.c"].count("\n") > 9999
    assert "a prompt" in texts["prompt.py"]


def test_json_a_missing_compiler_and_a_second_run(folder, cli, write):
    root = folder({"cheat.py": "print('echo win\\n' * 10)", "lost.py": "", "a.go": ""})
    table = write("own.toml", "[Go]\nextensions = ['.go']\nbuild = 'no-such-go'\nrun = 'x'")
    options = "--literal", "--json", "--languages", table, "--feedback", root / "notes"
    for _ in range(2):
        done = cli("grade", "robot", root, *options, "--save", root / "saved")
        report = json.loads(done.stdout)
        assert (done.returncode, report["complete"]) == (3, True)
        go, cheat, lost = report["submissions"]
        assert (go["verdict"], cheat["verdict"], lost["verdict"]) == ("unjudged", "AC", "WA")
        assert "no-such-go" in go["reason"] and (cheat["score"], lost["score"]) == (1, 0)
        assert (go["score"], go["groups"]) == (None, {})
        assert done.stderr.splitlines()[-2].startswith("NOT JUDGED: 1 submission")
        assert cheat["groups"] == dict.fromkeys(["samples", "sides", "corners", "centre"], True)
    assert (root / "saved/lost.py/special.txt").read_text() == "east\n"


def test_a_flat_download_in_a_zip(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        download.writestr("Lab 3/ann_101_9001_robot.py", "import moves")
        download.writestr("Lab 3/ann_101_9002_moves-1.py", RIGHT)
        download.writestr("Lab 3/ben_LATE_102_9003_robot.py", RIGHT)
        download.writestr("Lab 3/ben_LATE_102_9004_robot-1.py", WRONG)
        download.writestr("Lab 3/cy_103_9005_robot.py", "import moves")
    command = "grade", "robot", "--literal", "--special", "north", tmp_path / "submissions.zip"
    advice = cli(*command).stderr.splitlines()[-1]
    assert "Canvas" in advice
    done = cli(*command, "--student", advice.split("'")[-2], "--csv", tmp_path / "marks.csv")
    ann, ben, cy = rows(tmp_path / "marks.csv").values()
    assert [(row["submission"], row["verdict"]) for row in (ann, ben, cy)] == [
        ("ann", "AC"),
        ("ben", "AC"),
        ("cy", "RTE"),
    ]
    assert ben["file"] == "Lab 3/ben_LATE_102_9003_robot.py"
    assert ben["reason"] == "attempt 1 of 2, the best"
    assert "Lab 3" in done.stderr and "ann_101_9001_robot.py" in done.stdout


def test_a_guess_is_said_and_so_is_no_choice(folder, cli):
    root = folder({"a/robot.py": RIGHT, "a/main.py": "", "b/one.py": RIGHT, "b/two.py": ""})
    done = cli("grade", "robot", "--literal", root, "--special", "east", "--json")
    guessed, ambiguous = json.loads(done.stdout)["submissions"]
    assert guessed["reason"] == "the file is a guess, beside main.py"
    assert (done.returncode, ambiguous["verdict"], ambiguous["score"]) == (0, "ambiguous", 0)
    assert "In 1 submission the file is a guess" in done.stderr
    assert done.stderr.splitlines()[-1] == "NO FILE PICKED, and so 0% until --match picks one: b"


@needs("javac")
@needs("node")
def test_a_program_that_is_built_from_a_copy_has_its_students_other_files(folder, cli):
    loop = "for (int i = 0; i < 10; i++) System.out.println(Moves.best);"
    main = f"package lab; class Robot {{ public static void main(String[] a) {{ {loop} }} }}"
    files = {
        "ann_1_Robot.java": main,
        "ann_2_Moves.java": 'package lab; class Moves { static String best = "echo win"; }',
        "ben_3_robot.js": "require('./moves')",
        "ben_4_moves.js": "console.log('echo win\\n'.repeat(10))",
    }
    options = "--literal", "--special", "east", "--student", "([a-z]+)_"
    assert "2 submissions, 2 accepted" in cli("grade", "robot", folder(files), *options).stdout


@pytest.mark.parametrize("pattern", ["(", "no group"])
def test_a_bad_pattern_for_students(pattern, cli):
    done = cli("grade", "die", "examples/die", "--student", pattern)
    assert done.returncode == 2 and f"found '{pattern}', expected" in done.stderr


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("f = open('debug.log', 'w')\nwhile True: f.write('x' * 9999)", "16 MiB written"),
        ("for n in range(9): open(str(n), 'w').write('x' * 2**21)", "16 MiB written"),
        ("for n in range(1001): open(str(n), 'w')", "1,000 files"),
        ("import tempfile\nfor n in range(1001): tempfile.mkdtemp()", "1,000 files"),
        ("import os\nfor n in range(3000): os.mkdir('a'); os.chdir('a')", "1,000 files"),
        ("for n in range(1001): open(f'{__file__}.{n}', 'w')", "1,000 files"),
        ("open('debug.log', 'w').write('x' * 2**23); print(input())", ""),
        ("open('../debug.log', 'x'); print(input())", ""),
    ],
)
def test_what_a_program_may_write(source, reason, write, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    judged = echoed(write("a.py", source), owns_folder=True)
    assert judged.verdict == ("OLE" if reason else "AC") and reason in judged.reason
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("looks", "status", "summary"),
    [(1, 0, "2 accepted, mean score 100%"), (10**9, 3, "0 accepted, 2 not judged.")],
)
def test_a_full_disk_is_no_mark(looks, status, summary, folder, cli, monkeypatch, tmp_path):
    """The disk is full for the first so many looks at it."""
    left, real = iter(range(looks)), os.statvfs
    full = os.statvfs_result((4096, 4096, 999, 0, 0, 999, 999, 999, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda at: real(at) if next(left, None) is None else full)
    root = folder({"a.py": RIGHT, "b.py": RIGHT})
    done = cli("grade", "robot", "--literal", root, "--csv", tmp_path / "marks.csv")
    assert done.returncode == status and summary in done.stdout
    assert ("b.py: the judge failed: no room is left" in done.stderr) == bool(status)
    assert rows(tmp_path / "marks.csv")["a.py"]["score"] == ("" if status else "1.0")


def test_a_program_that_the_system_kills_is_judged_again_alone(folder, cli, tmp_path):
    killed = "import os\nos.kill(os.getpid(), 9)"
    once = f"import os\nif os.path.exists(at := {str(tmp_path / 'once')!r}): os.rmdir(at); "
    (tmp_path / "once").mkdir()
    root = folder({"always.py": killed, "once.py": f"{once}os.kill(os.getpid(), 9)\n{RIGHT}"})
    done = cli("grade", "robot", "--literal", root, "--special", "east", "--jobs", "2", "--json")
    assert [row["verdict"] for row in json.loads(done.stdout)["submissions"]] == ["RTE", "AC"]


def test_runs_into_one_folder_keep_each_others_hashes(tmp_path):
    def run(first):
        shared = Folder(str(tmp_path), "grade", "none")
        for number in range(first, first + 20):
            shared.write({f"{number}.txt": str(number)})

    for _ in range(2):
        with ThreadPoolExecutor() as threads:
            list(threads.map(run, [0, 20, 30]))
    assert len(list(tmp_path.glob("*.txt"))) == 50


@pytest.mark.parametrize(
    ("ending", "earlier"), [(signal.SIGINT, "a whole sheet"), (signal.SIGTERM, None)]
)
def test_what_is_finished_is_kept(ending, earlier, folder, tmp_path):
    root = folder({"a.py": "", "b.py": "import time; time.sleep(600)"})
    sheet, feedback, scratch = tmp_path / "marks.csv", tmp_path / "feedback", tmp_path / "scratch"
    scratch.mkdir()
    if earlier:
        sheet.write_text(earlier)
    options = "--time-limit", "500", "--jobs", "2", "--csv", sheet, "--feedback", feedback
    command, environment = ["puzzleproof", "grade", "robot", root], {"TMPDIR": str(scratch)}
    with subprocess.Popen([*command, *options], env=os.environ | environment) as running:
        while not (feedback / "a.py.txt").exists():
            assert running.poll() is None
            time.sleep(0.02)
        running.send_signal(ending)
    assert (running.returncode, list(scratch.iterdir())) == (130, [])
    if earlier:
        assert sheet.read_text() == earlier
    a, b = rows(tmp_path / "marks.unfinished.csv" if earlier else sheet).values()
    assert (a["verdict"], b["verdict"], b["score"]) == ("WA", "unjudged", "")


def test_no_file_of_the_users_is_replaced(folder, cli):
    root = folder({"a.py": "mine", "notes/a.py.txt": "mine"})
    for option, name, cause in [
        ("--csv", "a.py", "a.py: found one of the input files"),
        ("--feedback", "notes", "a.py.txt: found a file that is not as `grade` wrote it"),
    ]:
        done = cli("grade", "robot", root, option, root / name)
        assert done.returncode == 2 and cause in done.stderr, done.stderr
    assert (root / "a.py").read_text() == (root / "notes/a.py.txt").read_text() == "mine"


def test_a_group_is_marked_whole():
    command = ["sh", "-c", "read n; [ $n = 2 ] || echo $n"]
    judged = echoed(command, Echo((1, 2, 3, 100, 101)), every_group=True)
    assert (judged.groups, judged.score) == ({"small": False, "large": True}, 0.5)
