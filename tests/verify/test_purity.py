"""What a call may leave behind, and what a file's loading and its main block may do."""

import re
import sys
from types import SimpleNamespace

import pytest
from student_styles import ROBOTS
from test_robot_solver import result_of

from puzzleproof.verify.rules.user_code import load
from puzzleproof.verify.smt.operations import native
from puzzleproof.verify.smt.paths import Raised, Refusal
from puzzleproof.verify.smt.source import NotUnderstood, Source, first_line
from puzzleproof.verify.smt.subject import DryRun

PIECES = """\
import collections, copy, os, random, sys
from enum import Enum
N, ROW, TABLE, LOG = 0, ["a", "b"], {"k": [0, 1]}, []
ALIAS = TABLE["k"]
class Way(Enum):
    UP = 0
class Box:
    n = 0
    def __init__(self): self.items = [0]
    def __repr__(self):
        self.items[0] = 1
        return "Box"
BOX = Box()
def rebind():
    global N
    N = 1
def first(): return TABLE["k"][0]
def f(words):
    return ROW[N + first() + Box.n + BOX.items[0] + Way["UP"].value + len(())]
"""


@pytest.fixture
def confirm(write):
    def confirmed(text):
        module = load(str(write("mine.py", text)))
        dry_run = DryRun(module.f, module)
        return dry_run.confirm([([], module.f([])), (["x"], module.f(["x"]))])

    return confirmed


def main(*lines):
    return 'if __name__ == "__main__":\n' + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    "line",
    [
        "for n in range(int(input())): print(f(sys.stdin.readline().split()), N)",
        "print(f([random.choice(ROW) for _ in TABLE]), len(ROW), TABLE['k'][0], first())",
        "import time; start = time.time(); LOG.append(f(list(ROW))); print(LOG)",
        "with open(sys.argv[1]) as file: assert f(file.read().split()) in ROW",
        "sys.setrecursionlimit(10**6); print(list(map(f, [[]])))",
        "print(*TABLE, f([input('/'.join(ROW))]))",
        "from random import Random; print('{} {:>3}'.format(f([Random(1).choice('ab')]), N))",
    ],
)
def test_a_main_block_that_touches_nothing_is_left_alone(confirm, line):
    assert confirm(PIECES + main(line)) == ""


@pytest.mark.parametrize(
    "line",
    [
        *("N = int(input())", "for N in range(2): pass", "[(N := x) for x in (1,)]", "del N"),
        *("rebind()", "len = id", "first = lambda: 1", "def first(): return 1", "f = None"),
        *("ROW.reverse()", "random.shuffle(ROW)", "ROW += ['c']", "x = ROW; x[0] = 'c'"),
        *("ALIAS[0] = 1", "TABLE['k'][0] += 1", "for row in TABLE.values(): row.reverse()"),
        *("TABLE.get('k').reverse()", "dict(TABLE)['k'].reverse()", "print(BOX)"),
        *("list = random.shuffle; list(ROW)", "from random import shuffle as len; len(ROW)"),
        *("Box.n = 1", "x = Box; x.n = 1", "type(Box()).n = 1", "Way.UP._value_ = 1"),
        *("globals()['N'] = 1", "exec('N = 1')", "f.__globals__['N'] = 1", "import __main__"),
        *("sys.modules['__main__'].N = 1", "x = sys; x.modules", "from sys import modules"),
        *("(x for x in ()).gi_frame.f_globals['N'] = 1", "TABLE.keys().mapping['k'].reverse()"),
        *("import unittest; unittest.main()", "Way.UP._member_map_.clear()"),
        *("'{0.__globals__[BOX]}'.format(f)", "str.format('{0.__globals__[BOX]}', f)"),
        *("__builtins__['len'] = max", "def __builtins__(): pass"),
        *("sys.stdout.write = None", "f([]).anything", "random.choice(TABLE).reverse()"),
    ],
)
def test_a_main_block_that_could_change_what_is_read_stops_the_proof(confirm, line):
    with pytest.raises(NotUnderstood, match="main block"):
        confirm(PIECES + main(line, "print(f([]))"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (main("print(f([]))") + "ROW = ['c']", "code after the main block"),
        (main("f([])") + "if LOG: N = 1\n" + main("f([])"), "code after the main block"),
        (main("M = 1") + "'A remark.'\n" + main("N = M"), "the main block may change"),
        (
            "ROWS = [ALIAS]\n" + main("keys = {}", "keys[:1] = 0", "ROWS[min(keys)][0].reverse()"),
            "the main block may change",
        ),
        ("if __name__ != '__main__':\n    N = 1", "`__name__`"),
        (
            "KEPT = None\ndef f(words):\n    global KEPT\n    KEPT = ROW\n    return 'a'\n"
            + main("f([])", "KEPT.reverse()"),
            "something which the function changes",
        ),
        (
            "def f(words):\n    global KEPT\n    KEPT = ROW\n    return ROW[0]\n"
            + main("KEPT = []", "f([])", "KEPT.reverse()"),
            "something which the function changes",
        ),
        (
            "def f(words):\n    words.append(ROW)\n    return ROW[0]\n"
            + main("given = []", "f(given)", "given[0].reverse()"),
            "in the argument",
        ),
        (
            "def f(words): return late()\n" + main("print(f([]))") + "def late(): return 'a'",
            "code after the main block",
        ),
        (
            "__class__ = 0\nclass C:\n    def g(self): return __class__\nN = int(C().g() == 0)",
            "`__class__`",
        ),
        (
            "class Word(str, Enum):\n    A = 'a'\n    def __str__(self): return rebind() or 'a'\n"
            "def f(words): return 'b' if N else Word.A\n" + main("print(f([]))"),
            "an object with methods",
        ),
        ("KIND = collections.abc.Sized", "write `import collections.abc`"),
        (
            "class C:\n    @classmethod\n    @property\n    def x(cls): pass\nN = C.x is None",
            "`classmethod`",
        ),
        (
            "def f(words=ROW):\n    words.reverse()\n    return ROW[0]\n" + main("f()"),
            "the main block may change",
        ),
        ("N = len(os.environ.get('UNSET', ''))", "`os.environ`"),
        ("N = int(random.random())", "`random.random`"),
        ("N = int(os.altsep is None)", "`os.altsep`"),
        ("ROW = list({'a', 'b'})", "the order of a set"),
        ("ROW = sum({('a',), ('b',)}, ())", "the order of a set"),
        ("ROW = [str({'a', 'b'})[2]]", "shows an object"),
        ("ROW = [str(f)[-2]]", "a function"),
        ("N = hash('a') % 2", "`hash`"),
        ("import builtins", "the module `builtins`"),
    ],
)
def test_loading_may_depend_on_nothing(confirm, text, reason):
    with pytest.raises(NotUnderstood, match=re.escape(reason)):
        confirm(PIECES + text)


@pytest.mark.parametrize(
    "body",
    [
        "global N; N += 0 * len(words); x, N = N, len(words)",
        "x = ALIAS[1]; ALIAS[1] += 1",
        "LOG.append(0)",
        "x = list(TABLE); TABLE['j'] = TABLE.pop('k'); TABLE['k'] = TABLE['j']",
        "BOX.calls = BOX.calls + 1 if words else 0",
        "next(TICKS)",
    ],
)
def test_what_a_call_leaves_changed_cannot_be_read(confirm, body):
    text = f"TICKS = iter(range(99))\ndef f(words):\n    {body}\n    return 'a'\n"
    with pytest.raises(NotUnderstood, match="an earlier call may have changed"):
        confirm(PIECES + text)


def test_but_it_can_be_set_afresh_or_put_back(confirm):
    body = "global N; N = len(words); ROW.reverse(); x = ROW[N]; ROW.reverse(); return x"
    assert confirm(f"{PIECES}def f(words):\n    {body}\n") == ""


def test_a_neighbour_that_hides_a_standard_module_is_noticed(confirm, write):
    write("fileinput.py", "import __main__\n__main__.N = 1\n")
    with pytest.raises(NotUnderstood, match="a main block that uses `fileinput`"):
        confirm(PIECES + main("import fileinput"))


def test_a_module_beside_the_file_is_interpreted_too(confirm, write):
    write("helper.py", "N = 0\nLOG = [0]\ndef count():\n    LOG[0] += 1\n")
    assert confirm("from helper import N\ndef f(words):\n    return 'ab'[N]\n") == ""
    with pytest.raises(NotUnderstood, match="an earlier call"):
        confirm("import helper\ndef f(words):\n    helper.count()\n    return 'a'\n")
    with pytest.raises(NotUnderstood, match="an import that is made so late"):
        confirm("from helper import N\ndef f(words):\n    import helper\n    return 'a'\n")


@pytest.mark.parametrize(
    "change", ["m.ALIAS[1] = 5", "m.first = lambda: 0", "m.len = len", "m.Box.other = 1"]
)
def test_a_module_that_was_changed_after_loading_is_refused(write, change):
    module = load(str(write("mine.py", PIECES)))
    exec(change, {"m": module})
    with pytest.raises(NotUnderstood, match="not what its source file says"):
        DryRun(module.f).confirm([([], "a")])


def test_a_neighbour_may_hide_what_a_standard_module_imports(confirm, write):
    write("operator.py", "")
    with pytest.raises(NotUnderstood, match="a standard module's name"):
        confirm("from collections import deque\ndef f(words): return 'a'")


@pytest.mark.parametrize("style", ROBOTS)
def test_a_students_robot_is_proved(write, style):
    result = result_of(write, ROBOTS[style])
    assert (result.status, result.outcome) == ("holds", None)


@pytest.mark.parametrize("line", ["import collections.abc", "from collections import abc"])
def test_a_submodule_may_be_used_once_it_is_imported(confirm, line):
    assert confirm(f"{line}\n{PIECES}KIND = collections.abc.Sized") == ""


def test_a_name_in_brackets_is_not_made_local_by_an_annotation(confirm):
    assert confirm("X = 'a'\ndef f(words):\n    if not X: (X): str\n    return X") == ""


def test_the_module_named_main_is_not_the_file_of_that_name(confirm, write):
    write("__main__.py", "")
    with pytest.raises(NotUnderstood, match="the module `__main__`"):
        confirm(f"{PIECES}import __main__")


def test_showing_an_object_must_change_nothing(confirm):
    shown = "SEEN = ['a']\nclass C:\n def __repr__(self): CHANGE; return ''\nrepr([C()])\n"
    text = f"{shown}def f(words): return SEEN[0]"
    assert confirm(text.replace("CHANGE", "pass")) == ""
    with pytest.raises(NotUnderstood, match="a side effect"):
        confirm(text.replace("CHANGE", "SEEN.append(0)"))


@pytest.mark.parametrize("line", ["def hash(x): return 0", "if __name__ == '__main__': hash = 1"])
def test_a_dataclass_needs_the_builtins_that_its_methods_use(confirm, line):
    text = "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass D: x: int\n"
    text += "def f(words): return {D(1): 'a'}[D(1)]\n"
    assert confirm(text) == ""
    with pytest.raises(NotUnderstood, match="named `hash`"):
        confirm(text + line)


@pytest.mark.parametrize("late", ["sorted(words, reverse=2**80)", "getattr(beside, '.package')"])
def test_what_python_would_refuse_is_not_followed(late, write):
    if "reverse" in late and sys.version_info >= (3, 12):
        pytest.skip("only Python 3.11 needs `reverse` to fit a machine word")
    write("beside.py", "")
    module = load(str(write("mine.py", f"import beside\ndef f(words):\n {late}\n return 'a'")))
    with pytest.raises(NotUnderstood):
        DryRun(module.f, module).confirm([([], "a")])


def test_a_class_named_with_underscores_has_no_private_names(confirm):
    make = " def make(self):\n  class _:\n   def g(self): return __x\n  return _()"
    text = f"__x, _A__x = 'ab'\nclass A:\n{make}\nB = A().make()\ndef f(words): return B.g()"
    assert confirm(text) == ""


def test_a_file_is_read_in_the_encoding_in_which_python_reads_it():
    assert Source.decode("file.py", b"x = 1\rx = 2\r").text.splitlines() == ["x = 1", "x = 2"]
    assert "\xe9" in Source.decode("file.py", b"# coding: latin-1\nx = '\xe9'").text
    for data in (
        b"# coding: utf-7\nx = 1 # +AAo-x = 2\n",  # in which the comment has a line end
        b"# coding: iso2022_jp\nx = 1\n",  # in which a line can change the meaning of the next
        b"x = 1  # PK\x05\x06",  # which may make it an archive
        b"#\r#\r# coding: latin-1\n# \xe9\n",
        b"# coding: unicode_escape \\nx = 2\n",
        b"#\r#\r# coding: latin-1\nx = '\xc3\xa9'\n",  # in its third line, Python ignores that
    ):
        with pytest.raises(NotUnderstood, match="encoding"):
            Source.decode("file.py", data)


@pytest.mark.skipif(sys.version_info < (3, 15), reason="older versions have no such syntax")
def test_newer_syntax_may_not_change_what_a_statement_means():
    with pytest.raises(NotUnderstood, match="syntax of a newer Python"):
        Source("program.py", "lazy import math")


@pytest.mark.skipif(sys.version_info < (3, 12), reason="older versions keep the scopes apart")
def test_a_comprehension_may_not_take_the_name_of_an_outer_variable_that_is_read():
    text = "def f(n):\n    def g(row): return [n for n in row], [k for k in row if k < {}]\n"
    Source("file.py", text.format(1))
    with pytest.raises(NotUnderstood, match="`n` is also an outer function's"):
        Source("file.py", text.format("n"))


def test_an_error_of_the_translators_is_not_taken_for_the_programs():
    with pytest.raises(Raised):
        native(list, map(int, "x"))
    with pytest.raises(Refusal, match="in the translator"):
        native(list, map(first_line, [SimpleNamespace(decorator_list=map(int, "x"))]))


def test_a_neighbour_may_hide_what_python_needs_to_read_the_file(confirm, write):
    write("unicodedata.py", "")
    confirm("def f(words): return 'a'")
    with pytest.raises(NotUnderstood, match="a standard module's name"):
        confirm("def f(words):\n    caf\xe9 = 'a'\n    return caf\xe9")
