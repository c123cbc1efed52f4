"""Each loaded file has its own copy of the modules beside it."""

import gc
import os
import subprocess
import sys

import pytest

import puzzleproof
from puzzleproof.verify.puzzle import Origin
from puzzleproof.verify.rules.puzzle_file import fresh_rules
from puzzleproof.verify.rules.user_code import load

TAKE = """\
from puzzleproof import Game
from config import MOST
class Take(Game):
    def inputs(self): return [f"{n}\\n" for n in range(12)]
    def start(self, text): return int(text), 0
    def player(self, s): return s[1]
    def moves(self, s): return [(s[0] - t, 1 - s[1]) for t in range(1, min(MOST, s[0]) + 1)]
"""
SOLVER = """\
from config import MOST
def solve(text): return "First" if int(text) % (MOST + 1) else "Second"
"""


@pytest.fixture
def folder(tmp_path):
    def make(name, files):
        for inner, text in files.items():
            path = tmp_path / name / inner
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return str(tmp_path / name / next(iter(files)))

    return make


def test_a_solver_does_not_get_the_puzzles_config(folder):
    take = folder("a", {"take.py": TAKE, "config.py": "MOST = 3"})
    for most, holds in (1, False), (3, True):
        solver = folder("b", {"solver.py": SOLVER, "config.py": f"MOST = {most}"})
        assert puzzleproof.check_claims(take, solver).holds == holds


def test_a_link_to_a_file_has_the_modules_beside_that_file(folder, tmp_path):
    take = folder("a", {"take.py": TAKE, "config.py": "MOST = 3"})
    link = tmp_path / "a" / "link.py"
    link.symlink_to(folder("b", {"solver.py": SOLVER, "config.py": "MOST = 1"}))
    assert not puzzleproof.check_claims(take, link).holds


@pytest.mark.parametrize(
    "text",
    [
        "import config\ndef most(): return config.MOST",
        "def most():\n    from config import MOST\n    return MOST",
        "import helper\ndef most(): return helper.most()",
        "import package.inner\ndef most(): return package.inner.MOST",
        "import package.inner as inner\ndef most(): return inner.MOST",
        "def most():\n    from package import inner\n    return inner.MOST",
        "from package import *\ndef most(): return MOST",
        "from bare.config import MOST\ndef most(): return MOST",
        "import importlib\ndef most(): return importlib.import_module('package.inner').MOST",
        "def most(): return __import__('config').MOST",
        "import importlib\ndef most(): return importlib.__import__('config').MOST",
        "import sys\nsys.path.append(__file__[:-7] + 'bare')\n"
        "def most():\n    import far\n    return far.MOST",
    ],
)
def test_every_way_to_import_gives_the_files_own_module(folder, monkeypatch, text):
    def files(most):
        return {
            "main.py": text,
            "config.py": f"MOST = {most}",
            "helper.py": "def most():\n    import config\n    return config.MOST",
            "package/__init__.py": "from .inner import MOST",
            "package/inner.py": "from config import MOST",
            "bare/config.py": f"MOST = {most}",
            "bare/far.py": f"MOST = {most}",
        }

    monkeypatch.syspath_prepend(folder("elsewhere", files(0)).removesuffix("main.py"))
    path = list(sys.path)
    first, second = load(folder("a", files(1))), load(folder("b", files(2)))
    assert (second.most(), first.most()) == (2, 1)
    assert "config" not in sys.modules and sys.path == path


def test_a_file_beside_it_hides_no_library(folder):
    text = "import numpy, random\nfound = numpy.int8(1), random.Random"
    assert load(folder("a", {"main.py": text, "random.py": "", "numpy.py": ""})).found


def test_fresh_rules_remember_nothing_and_leave_nothing(folder, capsys):
    text = f"{TAKE}    def memo(self):\n        import config\n        return config.memo\nprint(1)"
    origin = Origin(folder("a", {"take.py": text, "config.py": "MOST = 3\nmemo = []"}), {})
    before = set(sys.modules)
    first = fresh_rules(origin)
    first.memo().append(1)
    assert (fresh_rules(origin).memo(), first.memo()) == ([], [1])
    del first
    gc.collect()
    assert not [name for name in set(sys.modules) - before if name.startswith("user_file")]
    assert capsys.readouterr() == ("", "")


def test_a_machine_that_changes_a_module_beside_it_is_only_tested(folder):
    text = """\
import config
from puzzleproof import Machine
class Counting(Machine):
    def start(self): return 0
    def operations(self): return ["tick"]
    def step(self, state, operation): config.calls += 1; return 0
    def output(self, state): return config.calls > 10**9
"""
    report = puzzleproof.check_claims(folder("a", {"m.py": text, "config.py": "calls = 0"}))
    assert report.claims[0]["strength"] == "tested" and "config.calls" in str(report.notes)


@pytest.mark.parametrize(
    "change",
    [
        "sys.path.append(ROOT)",
        "sys.path.insert(1, ROOT)",
        "sys.path.insert(0, ROOT)",
        "sys.path = [ROOT, *sys.path]",
        "sys.path.insert(0, pathlib.Path(ROOT))",
        "sys.path.insert(0, os.path.dirname(sys.path[0]))",
        "if ROOT not in sys.path: sys.path.insert(0, ROOT)",
        "sys.path.insert(0, ROOT)\nif HERE not in sys.path: sys.path.insert(0, HERE)",
        "os.chdir(ROOT); sys.path.insert(0, '.')",
    ],
)
def test_a_file_imports_what_it_would_as_a_script(change, folder, monkeypatch, tmp_path):
    text = "import os, pathlib, sys\nHERE = os.path.dirname(__file__)\nROOT = os.path.dirname(HERE)"
    text += f"\n{change}\nfrom config import PLACE\nprint(PLACE)"
    files = {"a/main.py": text, "a/config.py": "PLACE = 'here'", "config.py": "PLACE = 'root'"}
    monkeypatch.chdir(here := os.path.dirname(folder("root", files)))
    monkeypatch.syspath_prepend(tmp_path / "root")
    printed = subprocess.check_output([sys.executable, "main.py"], text=True)
    assert printed.split() == [load("main.py").PLACE] and os.getcwd() == here


def test_a_path_that_is_changed_after_loading_is_a_doubt(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    late = "    def __init__(self): import sys; sys.path.insert(0, 'lib'); import late"
    file = folder("a", {"take.py": TAKE + late, "config.py": "MOST = 3", "late.py": ""})
    assert "`import late` may give another module" in str(puzzleproof.check_claims(file).notes)


@pytest.mark.parametrize(
    ("appended", "doubt"),
    [
        ("none", "`config` is neither beside the file"),
        ("near", "may give another module"),
        ("outer", ""),
    ],
)
def test_a_module_on_the_path_of_the_process_is_a_doubt(appended, doubt, folder, monkeypatch):
    paths = {
        name: folder(name, {"config.py": "MOST = 3"}).removesuffix("config.py")
        for name in ("outer", "near")
    }
    monkeypatch.setenv("PYTHONPATH", paths["outer"].rstrip("/"))
    monkeypatch.syspath_prepend(paths["outer"].rstrip("/"))
    text = f"import sys\nsys.path.append({paths.get(appended, 'none')!r})\n{TAKE}"
    report = puzzleproof.check_claims(folder("a", {"take.py": text}))
    sys.modules.pop("config", None)
    assert report.claims[0]["strength"] == ("tested" if doubt else "proved")
    assert doubt in str(report.notes)


def test_a_files_working_folder_is_its_own(folder, monkeypatch, tmp_path):
    text = "import os; os.chdir(os.path.dirname(__file__))\n" + TAKE
    text += "    def inputs(self): yield from open('cases.txt').read().split()\n"
    text += "    def validate_input(self, text): os.stat('cases.txt')\n"
    text += "    def solve(self, text): os.stat('cases.txt'); "
    text += "return 'First' if int(text) % 4 else 'Second'"
    files = {"take.py": text, "config.py": "MOST = 3", "cases.txt": "2 3 4", "solver.py": SOLVER}
    folder("a", files)
    folder(".", {"solver.py": SOLVER, "config.py": "MOST = 1"})
    monkeypatch.chdir(tmp_path)
    assert puzzleproof.check_claims("a/take.py").holds
    assert not puzzleproof.check_claims("a/take.py", "solver.py").holds


def test_a_package_that_would_follow_the_path_is_a_doubt(folder):
    text = "import sys, pack.first\nsys.path.insert(0, __file__[:-7] + 'lib')\nimport pack.second\n"
    files = dict.fromkeys(["pack/first.py", "pack/second.py", "lib/pack/second.py"], "")
    file = folder("a", {"take.py": text + TAKE, "config.py": "MOST = 3"} | files)
    assert "`import pack.second` may give another" in str(puzzleproof.check_claims(file).notes)
