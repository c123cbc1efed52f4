"""A function that is given as a value, as from a notebook, is proved with what it reads now."""

import builtins
import sys
from types import FunctionType

import pytest
from editing import cell
from test_purity import PIECES

from puzzleproof.verify.smt.source import NotUnderstood
from puzzleproof.verify.smt.subject import DryRun


def test_a_notebook_is_about_its_values_as_they_are_now():
    notebook = cell(PIECES)
    cell(
        "from copy import copy\nN = int(random.random()) + 1\ndef first(): return copy(0)", notebook
    )
    assert "as they are now" in DryRun(notebook["f"]).confirm([([], "b")])
    cell("def first():\n    LOG.append(0)\n    return 0", notebook)
    with pytest.raises(NotUnderstood, match="`LOG`, which an earlier call may have changed"):
        DryRun(notebook["f"]).confirm([([], "b")])


@pytest.mark.parametrize(
    ("definition", "text"),
    [
        ("class C(NamedTuple):\n    x: str = 'a'\n    def g(self): return self.x", "C().g()"),
        ("@dataclass(order=True)\nclass C:\n    x: str = 'a'", "C().x"),
        ("@dataclass(frozen=True)\nclass C:\n    x: str", "{C('b'): 'a'}[C('b')]"),
        ("class C(Enum):\n    a = 1\n    def g(self): return self.name", "C(1).g()"),
        ("class C(IntEnum):\n    a = 1", "C(1).name"),
        ("class C(StrEnum):\n    A = 'a'", "str(C.A)"),
        ("class C(str, Enum):\n    A = 'a'", "C.A.value"),
    ],
)
def test_a_notebooks_classes_are_followed(definition, text):
    notebook = cell("from dataclasses import *\nfrom enum import *\nfrom typing import *")
    cell(f"{definition}\ndef f(words): return {text}", notebook)
    assert DryRun(notebook["f"]).confirm([([], "a")])


@pytest.mark.parametrize(
    "change",
    [
        *("P.__init__ = Q.__init__", "P.__eq__ = Q.__eq__", "del P.__eq__"),
        *("P.__init__ = R.__init__", "T.x, T.y = T.y, T.x", "del T.x"),
        *("P.__repr__ = Q.__repr__", "T.__repr__ = namedtuple('T', 'x').__repr__"),
        *("P.__eq__ = P(2).__eq__", "P.__repr__ = staticmethod(P.__repr__)"),
        "T._make = classmethod(lambda kind, row: kind(0, 0))",
    ],
)
def test_a_notebooks_class_must_have_the_methods_that_python_gave_it(change):
    notebook = cell(
        "from dataclasses import *\nfrom collections import *\nT = namedtuple('T', 'x y')\n"
        "@dataclass\nclass P:\n    x: int = 0\n    y: list = field(default_factory=list)\n"
        "@dataclass\nclass Q:\n    y: int = 0\n    x: int = 0\n"
        "@dataclass\nclass R:\n    x: int = 0\n    y: list = field(default_factory=dict)\n"
        "def f(words):\n    repr([P(1), T(1, 2)])\n"
        "    return 'a' if P(1) == P(1) and T(1, 2).x == 1 else 'b'"
    )
    assert DryRun(notebook["f"]).confirm([([], "a")])
    cell(change, notebook)
    with pytest.raises(NotUnderstood):
        DryRun(notebook["f"]).confirm([([], "a")])


@pytest.mark.parametrize("change", ["object.__setattr__(K, 'x', 2)", "E.A._value_ = 2"])
def test_a_notebooks_tables_must_still_find_their_keys(change):
    notebook = cell(
        "from dataclasses import *\nfrom enum import *\nclass E(Enum):\n    A = 1\n"
        "@dataclass(frozen=True)\nclass C:\n    x: int\nK = C(1)\nKEYS = {K}\n"
        "def f(words): return 'a' if K in KEYS and E(E.A.value) is E.A else 'b'"
    )
    assert DryRun(notebook["f"]).confirm([([], "a")])
    cell(change, notebook)
    with pytest.raises(NotUnderstood, match="changed"):
        DryRun(notebook["f"]).confirm([([], "a")])


@pytest.mark.parametrize("change", ["E.a._name_ = 'b'", "E._member_names_.reverse()"])
def test_a_notebooks_enum_must_be_as_it_was_made(change):
    notebook = cell("from enum import *\nclass E(Enum): a, b = 1, 2\ndef f(words): return E.a.name")
    assert DryRun(notebook["f"]).confirm([([], "a")])
    cell(change, notebook)
    with pytest.raises(NotUnderstood, match="changed after it was made"):
        DryRun(notebook["f"]).confirm([([], "a")])


@pytest.mark.parametrize("made", ["int.__new__(E, 1); X._name_ = 'a'", "tuple.__new__(T, [1])"])
def test_a_notebooks_value_must_have_been_made_by_its_class(made):
    classes = "E = IntEnum('E', 'a'); T = namedtuple('T', 'x y')"
    notebook = cell(f"from enum import *; from collections import *; {classes}; X = {made}")
    cell("def f(words): return 'a' if X else 'b'", notebook)
    with pytest.raises(NotUnderstood, match="not made by its class"):
        DryRun(notebook["f"]).confirm([([], "a")])


def test_an_annotation_may_not_raise():
    text = "def f(words):\n try:\n  def g(x: [][0]): pass\n except IndexError: pass\n return 'a'"
    if sys.version_info < (3, 14):
        with pytest.raises(NotUnderstood, match="an annotation that raises"):
            DryRun(cell(text)["f"]).confirm([([], "a")])
    assert DryRun(cell(text.replace("[][0]", "int"))["f"]).confirm([([], "a")])


def test_a_notebooks_names_must_be_looked_up_as_usual():
    class Globals(dict):
        pass

    function = cell("def f(words):\n try: return words[0]\n except IndexError: return 'a'")["f"]
    assert DryRun(function).confirm([([], "a")])
    for names in Globals(), {"__builtins__": {**vars(builtins), "IndexError": KeyError}}:
        with pytest.raises(NotUnderstood, match="builtins of its own"):
            DryRun(FunctionType(function.__code__, names)).confirm([([], "a")])


def test_a_notebooks_field_may_be_no_property():
    notebook = cell(
        "from dataclasses import dataclass\n@dataclass\nclass C:\n    x: str\n"
        "    @property\n    def x(self): return self.kept\n"
        "    @x.setter\n    def x(self, value): self.kept = value[:9]\n"
        "def f(words): return C('a').x"
    )
    with pytest.raises(NotUnderstood, match="which is a property"):
        DryRun(notebook["f"]).confirm([([], "a")])


def test_a_library_function_that_was_replaced_is_not_taken_for_itself(monkeypatch):
    notebook = cell("import math\ndef f(words): return 'ab'[math.gcd(4, 6) - 2]")
    assert DryRun(notebook["f"]).confirm([([], "a")])
    monkeypatch.setattr("math.gcd", lambda a, b: 2)
    with pytest.raises(NotUnderstood, match="has been replaced"):
        DryRun(notebook["f"]).confirm([([], "a")])
