"""A claim is `proved` only if the files would load alike as scripts, and in every run."""

import decimal
import importlib
import zipfile

import pytest
from rule_files import checked, rule_writer

import puzzleproof
from puzzleproof.errors import InputError, Undecided
from puzzleproof.verify.rules import loading, other_runs, user_code


@pytest.fixture
def rules(write):
    return rule_writer(write)


def test_a_twin_does_not_get_the_rules_limit_on_recursion(rules):
    deep, hook = "deep = lambda n: n and deep(n - 1)", "deep(1500)\nreturn usual"
    with user_code.recursion_limit(1000):
        roomy = rules(f"sys.setrecursionlimit(5000); {deep}", hook)
        assert puzzleproof.check_claims(roomy, roomy).holds
        _, claim = puzzleproof.check_claims(roomy, rules(deep, hook, name="twin.py")).claims
    assert "RecursionError" in claim["counterexample"]["got"]


def test_a_twin_is_made_once_and_does_not_get_the_rules_settings(rules):
    members = "k: int = 7\n    __post_init__ = lambda s: names.update(enumerate(range(s.k - LESS)))"
    files = [
        rules(
            f"names = {{}}; LESS = {less}\n@dataclasses.dataclass",
            "names[key[0]]\nreturn usual",
            members=members,
            name=f"less{less}.py",
        )
        for less in (0, 1)
    ]
    assert puzzleproof.check_claims(*files, set={"k": 5}).claims[1]["status"] == "refuted"
    with decimal.localcontext():
        precise = rules("import decimal; decimal.getcontext().prec = 50", name="precise.py")
        assert "the puzzle file uses `decimal.getcontext`" in checked(precise, rules())[1]


@pytest.mark.parametrize("place", ["string.py", "string/__init__.py", "lib/string.py"])
def test_a_module_that_gives_way_to_a_library_is_a_doubt(place, rules, tmp_path):
    file = rules(f"sys.path.insert(0, {str(tmp_path / 'lib')!r}); import string")
    assert checked(file)[0] == "proved"
    (tmp_path / place).parent.mkdir(exist_ok=True)
    (tmp_path / place).write_text("digits = '01'")
    importlib.invalidate_caches()
    strength, notes = checked(file)
    assert strength == "tested" and "`import string` gave the library" in notes


def test_a_module_from_an_archive_is_a_doubt(rules, tmp_path):
    with zipfile.ZipFile(tmp_path / "lib.zip", "w") as archive:
        archive.writestr("zipped.py", "MOST = 3")
    file = rules(f"sys.path.insert(0, {str(tmp_path / 'lib.zip')!r}); from zipped import MOST")
    strength, notes = checked(file)
    assert strength == "tested" and "`zipped` is not a file of Python source" in notes


def test_an_import_that_a_method_never_makes_is_not_made_for_it(rules, write):
    write("config.py", "K = [0]")
    write("expansion.py", "import config; config.K[0] = 1")
    file = rules("import config", "if key is None: import expansion\nreturn usual[config.K[0] :]")
    strength, notes = checked(file)
    assert strength == "tested" and "10 reachable states" in notes and "`expansion`" in notes
    assert checked(rules("import config", "import config\nreturn usual"))[0] == "proved"


@pytest.mark.parametrize(("change", "strength"), [("0", "proved"), ("L.append(0)", "tested")])
def test_a_relative_import_in_a_function_is_followed(change, strength, rules, write, tmp_path):
    (tmp_path / "lib").mkdir()
    write("lib/__init__.py", "from . import numbers\ndef f():\n from .numbers import g\n g()")
    write("lib/numbers.py", f"L = []\ndef g(): {change}")
    assert checked(rules("import lib", "lib.f()\nreturn usual"))[0] == strength


@pytest.mark.parametrize(
    "line",
    ["sys.path[0]", "from importlib.util import find_spec", "sys.modules", "import builtins"],
)
def test_a_file_that_looks_at_the_import_system_is_a_doubt(line, rules):
    assert "other modules as a script" in checked(rules(line))[1]


def test_inputs_may_capture_what_the_file_prints(rules):
    members = (
        "def inputs(self):\n        with contextlib.redirect_stdout(io.StringIO()) as printed:\n"
        "            print(1, 2, 3)\n        return printed.getvalue().split()"
    )
    assert "3 listed inputs" in checked(rules("import contextlib", kind="Game", members=members))[1]


def test_a_bare_except_cannot_hide_that_a_call_was_stopped(rules, monkeypatch):
    monkeypatch.setattr(user_code, "PATIENCE", 0.1)
    with pytest.raises(Undecided, match="did not return"):
        user_code.load(str(rules("try:\n while True: abs(0)\nexcept: pass")))


def test_a_modules_own_getattr_is_followed(rules, write):
    lookup = "def __getattr__(name):\n if name != 'k': raise AttributeError\n log.append(1)"
    write("config.py", f"log = []\n{lookup}")
    assert "changes config.log" in checked(rules("import config", "config.k\nreturn usual"))[1]


def test_only_a_solver_must_load_alike(rules):
    salted = rules("import random; SALT = random.random()", "SALT\nreturn usual", name="salted.py")
    assert checked(salted)[0] == "proved"
    strength, notes = checked(rules(), salted)
    assert strength == "tested" and "the solver's file uses `random.random`" in notes
    hidden = rules("from random import random; SALT = random(); del random", name="hidden.py")
    assert checked(rules(), hidden)[0] == "tested"
    top = "import os, random\nsys.path.append(os.path.dirname(__file__))\n"
    top += "def main(): random.seed(open(0).read())\nif __name__ == '__main__': main()"
    assert checked(rules(), rules("import os; os.path.exists('')", name="local.py"))[0] == "tested"
    for varying in "sys.stdin.read()", "sorted('ab', key=hash)":
        assert checked(rules(), rules(varying, name="varying.py"))[0] == "tested"
    demo = rules(top, name="demo.py")
    assert checked(rules(), demo)[0] == "proved"


def test_a_solver_may_ask_how_it_is_run_only_for_its_main_block(rules):
    script = rules("AS_SCRIPT = __name__ == '__main__'", name="script.py")
    assert "uses `__name__`" in checked(rules(), script)[1]
    logging = rules("import logging; logging.getLogger(__name__)", name="logs.py")
    assert checked(rules(), logging)[0] == "proved"


def test_a_twin_that_is_wrong_in_another_run_is_refuted(rules, monkeypatch):
    monkeypatch.setattr(other_runs, "ENOUGH", 100)
    order = list({f"word {n}" for n in range(30)})
    top = "WORDS = list({f'word {n}' for n in range(30)})"
    twin = rules(top, f"return usual if WORDS == {order} else (0, 0)", name="twin.py")
    report = puzzleproof.check_claims(rules(), twin)
    assert report.claims[1]["status"] == "refuted" and "PYTHONHASHSEED" in report.notes[-1]


@pytest.mark.parametrize(
    ("use", "may_matter"),
    [
        *[(use, True) for use in ("list(set(s))", "sum(({(1,)}), ())", "[x for x in {*s}]")],
        *[(use, True) for use in ("sorted(set(s), key=len)", "1 if str(set(s)) > 'a' else 0")],
        *[(use, False) for use in ("len(set(s))", "sum(s.count(x) for x in set(s))")],
        ("1 if s and set(s) - {'a'} else 0", False),
    ],
)
def test_other_runs_are_made_only_if_a_sets_order_is_used(use, may_matter, write):
    module = user_code.load(str(write("uses.py", f"def f(s): return {use}")))
    assert loading.may_order_a_set(module) == may_matter


@pytest.mark.parametrize(
    ("line", "strength"),
    [
        *[(line, "tested") for line in ("K = 1", "for K in 1, 2: pass", "Rules.k = 1", "change()")],
        *[(line, "tested") for line in ("PAIR[0][0] = 1", "sum = 0")],
        *[(line, "tested") for line in ("ROW[0] = 1", "row = ROW", "from math import e as K")],
        *[(line, "proved") for line in ("state = Rules().start(); print(K)", "harmless()")],
    ],
)
def test_a_second_machines_main_block_must_leave_it_alone(line, strength, rules):
    top = "K, ROW, PAIR = 0, [0], ([0],)\ndef change():\n global K\n K = 1\ndef harmless(): K = 1"
    twin = rules(
        top, "return usual[K + self.k + ROW[0] + PAIR[0][0] :]", members="k = 0", name="twin.py"
    )
    twin.write_text(f"{twin.read_text()}if __name__ == '__main__':\n    {line}\n")
    found, notes = checked(rules(), twin)
    assert found == strength, notes
    assert ("the main block" in notes) == (strength == "tested")


def test_no_certificate_holds_the_order_of_a_set(rules):
    reply = "' '.join({f'{usual} {n}' for n in range(30)})"
    with pytest.raises(InputError, match="another table in another run"):
        puzzleproof.make_certificates(rules("", f"return {reply}", "Interactive"))
    for top in (
        "S = collections.defaultdict(set); S[0].update(map(str, range(30)))",
        "keys = dict.fromkeys(map(str, range(30))).keys(); S = [keys - []]",
    ):
        joining = rules(top, "return ' '.join([usual, *S[0]])", "Interactive")
        with pytest.raises(InputError, match="another table in another run"):
            puzzleproof.make_certificates(joining)
    in_order = reply.replace("({", "(sorted({").replace("})", "}))")
    assert len(puzzleproof.make_certificates(rules("", f"return {in_order}", "Interactive"))) == 2
