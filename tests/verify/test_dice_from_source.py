"""Die solvers in files: a right one is proved from its source, and a wrong one is not."""

import sys
from unittest.mock import patch

import pytest
from student_styles import DICE, TURNS
from test_purity import main

from puzzleproof.verify.claims import Run, Settings, Undecided
from puzzleproof.verify.puzzles.die.own_solver import Total
from puzzleproof.verify.rules.user_code import load

SOLVER = """
def total(operations):
    faces, result = [1, 2, 3, 4, 5, 6], START
    for op in operations:
        faces = [faces[i] for i in TURNS[op]]
        result += faces[0]
    return result
"""
LATE = SOLVER.replace("START", "1").replace(
    "    return result",
    "    if len(operations) == 10**9:\n        result += late(result)\n    return result",
)
MISSED = """
from enum import Enum
class Loud:
    def __repr__(self): return [][0]
class Way(Enum):
    UP = 0
class Empty(Enum): pass
def late(result):
    try: {}
    except ValueError: return 0
"""
SUMMED = """
def total(operations):
    faces, tops = [1, 2, 3, 4, 5, 6], {}
    for i, op in enumerate(operations):
        faces = [faces[k] for k in TURNS[op]]
        {}
    if len(operations) == 10**9: {}
    return 1 + sum(tops)
"""
PUT_BACK = """
FACES = [1, 2, 3, 4, 5, 6]
def total(operations):
    result = 1
    for op in operations:
        FACES[:] = [FACES[i] for i in TURNS[op]]
        result += FACES[0]
    FACES[:] = [1, 2, 3, 4, 5, 6]
    return result
"""
SHOWN = """
from dataclasses import dataclass
from enum import Enum
START = 1
class Way(Enum):
    UP = 1
    def __repr__(self):
        global START
        START = 2
        return "UP"
UP = Way.UP
@dataclass
class Box:
"""
BOX = "from dataclasses import dataclass\nSTART = 1\n"
MAIN = '\nif __name__ == "__main__":\n    kept = []\n    total([])\n    {}\n'
KEEPING = SOLVER.replace("START", "1").replace(
    "    faces, result", "    global kept\n    faces, result"
)
CHANGED_DICT = """
def total(operations):
    jobs = {"gone": 0, "roll": 0, "spoil": 0}
    jobs.pop("gone")
    faces, result = [1, 2, 3, 4, 5, 6], 1
    for job in jobs:
        if job == "roll":
            for op in operations:
                faces = [faces[i] for i in TURNS[op]]
                result += faces[0]
        elif len(operations) > 5:
            result = 0
    return result
"""
WRONG_DICE = {
    "`SEEN`, which an earlier call": "from collections import namedtuple\n"
    "P, Q = namedtuple('P', 'a b'), namedtuple('P', 'b a')\nSEEN = {P(1, 2)}\n"
    + SOLVER.replace("START", "max(SEEN).a").replace(
        "    return", "    SEEN.clear(); SEEN.add(Q(1, 2))\n    return"
    ),
    "a main block that uses `FIRST`": "from enum import Enum\nfrom dataclasses import dataclass\n"
    "@dataclass(frozen=True)\nclass Loud:\n"
    "    def clear(self): TURNS.clear()\n"
    "class Way(Enum):\n    first = 1\n    copy = Loud()\nFIRST = Way.first\n"
    + KEEPING
    + MAIN.format("FIRST.copy.value.clear()"),
    "a main block that uses something": KEEPING.replace(
        "        result +=", "        kept = TURNS[op]\n        result +="
    )
    + MAIN.format("kept.reverse()"),
    "something which the function changes": "from enum import IntEnum\nclass Way(IntEnum):\n"
    "    UP = 1\n    def __str__(self): return str(TURNS.clear())\n"
    + KEEPING.replace("    return", "    kept = Way.UP\n    return")
    + MAIN.format("print(kept)"),
    "a search that does not find": MISSED.format("[1].index(Loud())") + LATE,
    "does not find an object": MISSED.format("Way(Loud())") + LATE,
    "this use of a class": MISSED.format("Empty(1)") + LATE,
    "depends on more than its arguments": """
from functools import cache
def total(operations):
    faces, result = [1, 2, 3, 4, 5, 6], 1
    top = cache(lambda: faces[0])
    for op in operations:
        faces = [faces[i] for i in TURNS[op]]
        result += top()
    return result
""",
    "a side effect in a cached function": """
from functools import cache
def late(result):
    row = [0]
    flip = cache(lambda: row.insert(0, 1 - row.pop()) or 0)
    return flip() + flip() + row[0]"""
    + LATE,
    "this use of a cached function": """
from functools import cache
def late(result):
    row = [0]
    first = cache(lambda: row[0])
    first(), row.pop()
    try: return first() + 1
    except IndexError: return 0"""
    + LATE,
    "`pop` here": SUMMED.format("[]", "tops.append(faces[0])", "tops.pop()"),
    "the model's total": SUMMED.format("[]", "tops += [faces[0]]", "tops.append(1)"),
    "filled before it is used": SUMMED.format(
        "[1] * (len(operations) + 1)", "tops[i] = faces[0]", "pass"
    ),
    "filled in order": SUMMED.format("[0] * len(operations)", "tops[i] = faces[0]", "tops[0] = 0"),
    "recursion over the operations": """
def total(operations, faces=(1, 2, 3, 4, 5, 6)):
    if not operations: return faces[0]
    return faces[0] + total(operations[1:], [faces[i] for i in TURNS[operations[0]]])
""",
    "too long for Python": "def late(result):\n    bytes(result * 10**20)\n    return 0" + LATE,
    "default that has a `__repr__`": SHOWN + "    way: tuple = (Way.UP,)" + SOLVER,
    "annotation that has a `__repr__`": SHOWN + "    way: UP" + SOLVER,
    "not in ASCII": "from collections import namedtuple\nP = namedtuple('P', '\\ufb01')\nSTART = 1"
    + SOLVER,
    "within `try`": f"{BOX}try:\n @dataclass\n class Box: items: list = []\n"
    f"except ValueError: START = 2{SOLVER}",
    "the field `_dflt_x`": f"{BOX}@dataclass\nclass Box: _dflt_x: int{SOLVER}",
    "a `key` that goes through": SOLVER.replace("START", "1").replace("total", "work")
    + "def total(operations):\n out = []\n [0].sort(key=lambda _: out.append(work(operations)))\n"
    " return out[0]",
    "braces do not match": "def late(result):\n try: '{0}{'.format(late)\n"
    " except ValueError: return 0" + LATE,
    "more than a type": "ROW = iter([1])\nclass Box:\n    size: [*ROW]\nSTART = 1" + SOLVER,
    "a `__str__` that returns": """
from enum import StrEnum
class Way(StrEnum):
    UP = "up"
class Box:
    def __str__(self): return Way.UP
def late(result): return isinstance(str(Box()), Way)"""
    + LATE,
    "the reading of input": "import sys\ndef late(_): sys.stdin.buffer.buffer; return 0" + LATE,
    "`dataclass`, other than as a decorator": """
from dataclasses import dataclass
class Maker:
    def make(self, kind):
        global early
        early = kind()
        return dataclass(kind, frozen=True)
@Maker().make
class Point: x: int = 0
def late(_): early.x = 0; return 0"""
    + LATE,
    "while that same text is being made": """
class Item:
    def __repr__(self):
        ROW[0] = 1
        assert repr(ROW) == "[1]"
        ROW[0] = self
        return ""
ROW = [Item()]
def late(_): repr(ROW); return 0"""
    + LATE,
    "`format` of": """
from enum import StrEnum
class Way(StrEnum): UP = "up"
def late(result): return isinstance(Way.UP.format(result), Way)"""
    + LATE,
    "an assignment to `__warningregistry__`": f"__author__ = __warningregistry__ = 1{SOLVER}",
    "setrecursionlimit": f"import sys\nSTART = 1{SOLVER}{main('sys.setrecursionlimit(25)')}",
    "`START`, which the main block may change": "START = 1"
    + SOLVER.replace("):", ", start=None):\n    global START\n    if start: START = start")
    + main("total([], start=2)"),
    "`locals`": "import os\nSTART = 1\nlocals().update(START=int(os.getenv('A', 1)))" + SOLVER,
    "`START`, which the main block": f"START = 1{SOLVER}{main('START = int(input())')}",
    "the main block may change in line": PUT_BACK
    + "def ask(): total(operations=input().split())\n"
    + main("try: ask()", "except KeyError: pass"),
    "an earlier call may have changed": PUT_BACK.replace(
        "        FACES[:] = [F", "        if op not in TURNS: return 0\n        FACES[:] = [F"
    )
    + main("total(['North', 'Up'])"),
    "`serial`": """
from dataclasses import dataclass, field
SERIALS = [0] * 9
@dataclass
class Game:
    serial: int = field(default_factory=SERIALS.pop)
def late(result): return Game() and 0"""
    + LATE,
    "reading the input for each item": """
def total(operations):
    for i in range(len(operations)):
        def differs(i): return int(0 <= i < len(operations) and operations[i] != "North")
        if i == 10**9: return [differs(i) for _ in range(len(operations))][0]
    return right(operations)"""
    + SOLVER.replace("START", "1").replace("total", "right"),
    "`total`, which the main block": SOLVER.replace("START", "1").replace("total", "solve")
    + f"total = solve\n{main('total = len')}",
    "a call with these arguments": "def late(result): return staticmethod() and 0" + LATE,
    "which an earlier call": "IDS = map(str, range(9))\ndef late(_): return next(IDS) and 0" + LATE,
    "a dict, deque or set that may change": CHANGED_DICT,
}


@pytest.mark.parametrize("reason", WRONG_DICE)
def test_a_wrong_die_is_not_proved(write, reason):
    with pytest.raises(Undecided, match=reason):
        Total(load(str(write("die.py", TURNS + WRONG_DICE[reason]))).total).prove(Run(Settings()))


@pytest.mark.parametrize("name", ["imported", "user_file_die"])
def test_an_imported_module_is_taken_as_it_is_and_not_as_its_file_says(name, write):
    box = "from dataclasses import dataclass\n@dataclass\nclass Box:\n    size: int = {}\n"
    text = f"{TURNS}{box}def late(_): return Box().size{LATE}".replace("{}", "SIZE")
    path = write("imported.py", text.replace("SIZE", "1"))
    module = type(sys)(name)
    module.__file__ = str(path)
    with patch.dict(sys.modules, {name: module}):
        exec(compile(path.read_text(), str(path), "exec"), vars(module))
        write("imported.py", text.replace("SIZE", "0"))
        with pytest.raises(Undecided, match="the model's total"):
            Total(module.total).prove(Run(Settings()))


def test_a_self_test_with_valid_calls_leaves_the_proof(write):
    text = TURNS + PUT_BACK + main("assert total(['North']) == 6", "print(total(['East'] * 10**6))")
    assert Total(load(str(write("die.py", text))).total).prove(Run(Settings()))


@pytest.mark.parametrize("style", DICE)
def test_a_students_die_is_proved(write, style):
    assert Total(load(str(write("die.py", DICE[style]))).total).prove(Run(Settings()))


def test_a_die_may_compare_with_an_empty_list_and_spell_out_a_step(write):
    loop = "if operations == []: return 1\n    for i in range(0, len(operations), 1):"
    text = SOLVER.replace("for op in operations:", loop).replace("[op]", "[operations[i]]")
    assert Total(load(str(write("die.py", f"{TURNS}START = 1{text}"))).total).prove(Run(Settings()))


def test_a_file_that_rewrites_itself_as_it_loads_is_not_proved(write):
    clean = TURNS + SOLVER.replace("START", "1")
    path = write("die.py", f"{clean}open(__file__, 'w').write({clean!r})\n")
    with pytest.raises(Undecided, match="not what its source file says now"):
        Total(load(str(path)).total).prove(Run(Settings()))


@pytest.mark.parametrize(
    "top, line",
    [
        (
            "from enum import IntEnum\nclass K(IntEnum):\n    A = 1\n    B = 2",
            "K(1) is K.A is not K.B",
        ),
        (
            "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass D:\n    n: int",
            "(last := frozenset([D(faces[0])]))",
        ),
    ],
)
def test_a_die_may_compare_constants_by_identity_and_keep_objects_in_a_set(top, line, write):
    solver = SOLVER.replace("START", "1\n    last = None").replace(
        "        result +=", f"        assert {line}\n        result +="
    )
    assert Total(load(str(write("die.py", f"{TURNS}{top}{solver}"))).total).prove(Run(Settings()))


def test_a_file_cannot_name_another_as_its_source(write):
    clean = write("clean.py", TURNS + SOLVER.replace("START", "1"))
    path = write("die.py", f"{clean.read_text()}__file__ = {str(clean)!r}\n")
    with pytest.raises(Undecided, match="__file__"):
        Total(load(str(path)).total).prove(Run(Settings()))
