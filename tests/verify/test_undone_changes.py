"""A change is seen though a later call undoes it, so that a look at the end would show nothing."""

import pytest
from rule_files import KINDS, checked, rule_writer

from puzzleproof.verify.rules import memory
from puzzleproof.verify.rules.memos import MemoCheck
from puzzleproof.verify.rules.reach import Reach

BOX = "class B:\n def __init__(self, n=0): self.n = n"
# A machine's last operation is b, for which `n` is 0, as all that is changed here was at first.
UNDONE = {
    "a slice as a value": ("G, TOP = [[0]], slice(1)", "row = G[TOP][0]; row[0] = n"),
    "a slice from a subscript": (
        "G = [[0]]\nclass Index:\n def __getitem__(self, index): return index",
        "row = G[Index()[:]][0]; row[0] = n",
    ),
    "a table that is searched for": (
        "import bisect; T = [0]\nclass B(int):\n def __lt__(self, table): table[0] = int(self)",
        "bisect.bisect_left([B(n)], T)",
    ),
    "a view's mapping": (
        "T = {0: 0}\nclass B:\n def __ror__(self, table): return table",
        "table = T.keys().mapping | B(); table[0] = n",
    ),
    "a buffer": ("import numpy; T = bytearray(1)", "numpy.frombuffer(T, 'u1').fill(n)"),
    "a bound constructor": (f"{BOX}\nb = B(); put = b.__init__", "put(n); b.n"),
    "a constructor as a setter": (f"{BOX}\n m = property(None, __init__)\nb = B()", "b.m = n; b.n"),
    "one as an operator": (f"{BOX}\n __call__ = __init__\nb = B()", "b(n)"),
    "one in a function": (f"{BOX}\nb = B()", "def __init__(old): old.n = n\n__init__(b)"),
    "one that calls another's": (
        f"{BOX}\nb = B()\nclass C:\n def __init__(self, n): super().__init__(); b.__init__(n)",
        "C(n)",
    ),
    "one that chooses its object": (
        "class B:\n def __init__(self, n, old=None): (old if old else self).n = n\nb = B(0)",
        "B(n, b)",
    ),
    "a singleton": (f"{BOX}\nb = B(); B.__new__ = lambda *given: b", "B(n)"),
    "a special name": ("class B: __log__ = [0]", "getattr(B, '__log' + key[2][:0] + '__')[0] = n"),
    "a name like a library's": (
        "def namedtuple(kept=0):\n def put(n):\n  nonlocal kept; kept = n\n return put\n"
        "put = namedtuple()",
        "put(n)",
    ),
    "a memo's entry that comes and goes": (
        "M = {}",
        "M.setdefault(key, 0); M.setdefault(0, 0) if n else M.pop(0, 0)",
    ),
}


@pytest.fixture
def rules(write):
    return rule_writer(write)


@pytest.fixture
def without_spot_checks(monkeypatch):
    """They would catch all of these in so small a machine, but are only a sample in a large one."""
    monkeypatch.setattr(memory.SpotCheck, "finds_change", lambda check: False)


@pytest.mark.parametrize("name", UNDONE)
def test_the_code_shows_its_means_to_change(name, rules, without_spot_checks):
    top, statement = UNDONE[name]
    strength, notes = checked(rules(top, f"n = int(key[2] == 'a')\n{statement}\nreturn usual"))
    assert strength == "tested" and "running changes" in notes


def test_a_modules_namespace_is_a_container(rules, write, without_spot_checks):
    write("store.py", "")
    hook = "vars(store)['n'] = key[2]\nreturn usual"
    assert checked(rules("import store", hook))[0] == "tested"


@pytest.mark.parametrize(
    ("name", "strength"), [("'play' + 'er' * bool(key)", "proved"), ("NAMES[0]", "tested")]
)
def test_getattr_reaches_every_method_that_its_name_could_be(name, strength, rules):
    top = "import random; NAMES = ['player']"
    members = "inputs = lambda self: [str(random.randrange(3, 4))]"
    file = rules(top, f"getattr(self, {name})(usual)\nreturn usual", "Game", members)
    assert checked(file)[0] == strength


@pytest.mark.parametrize("kind", KINDS)
def test_a_spot_check_sees_what_the_reading_of_the_code_has_missed(kind, rules, monkeypatch):
    file = rules("last = 0", "global last; last = key\nreturn usual", kind)
    monkeypatch.setattr(Reach, "can_assign", lambda reach, variable: False)
    monkeypatch.setattr(MemoCheck, "repeat_calls", lambda check: None)  # the look at the end
    strength, notes = checked(file)
    assert strength == "tested" and "running changes last" in notes


def test_a_memos_entry_may_not_be_replaced_and_put_back(rules):
    replace = "if len(M) > 1: M[next(iter(M))] = int(key[:2] == (1, 1))"
    strength, notes = checked(rules("M = {}", f"M.setdefault(key, 0)\n{replace}\nreturn usual"))
    assert strength == "tested" and "running changes M" in notes


def test_nor_may_a_list_in_a_memo_be_changed_and_put_back(rules):
    hook = "if M: M[0][0] = int(key[:2] == (1, 1))\nM.setdefault(0, [0])\nreturn usual"
    assert "running changes M" in checked(rules("M = {}", hook))[1]
