"""The translator against Python itself, on generated programs and on chosen corners."""

import ast
import builtins
import inspect
import random
import re
import sys
from contextlib import suppress
from itertools import count, product

import pytest
import z3
from editing import cell
from generated_programs import programs

from puzzleproof.verify.rules.user_code import load
from puzzleproof.verify.smt import (
    containers,
    executor,
    expressions,
    library,
    operations,
    statements,
)
from puzzleproof.verify.smt.formulas import SmallCases, all_of, every, some
from puzzleproof.verify.smt.paths import explore
from puzzleproof.verify.smt.sequences import Bytes, Items
from puzzleproof.verify.smt.source import NotUnderstood, thresholds
from puzzleproof.verify.smt.subject import Subject
from puzzleproof.verify.smt.values import Number, Text, integer

A, B, N = z3.Ints("a b n")


def translated(function, *arguments):
    """Each path, with the value that it returns."""
    results, subject = {}, Subject(function)
    paths = subject.prove(
        lambda: explore(lambda path: results.update({path: subject.call(*arguments)}))
    )
    return [(path, results.get(path)) for path in paths]


def python(function, *arguments):
    limit = sys.getrecursionlimit()
    try:
        return function(*arguments)
    except (Exception, SystemExit):
        return "raises"
    finally:
        sys.setrecursionlimit(limit)


def predicted(paths, values):
    """What the formulas say that the call does, for these values of the unknowns."""
    model = z3.Model()
    for unknown, value in values:
        model.update_value(unknown, value)

    def at(term):
        if not z3.is_expr(term):
            return term
        term = model.eval(term)
        assert z3.is_int_value(term) or z3.is_true(term) or z3.is_false(term)
        return z3.is_true(term) if z3.is_bool(term) else term.as_long()

    def concrete(value):
        if isinstance(value, Bytes):
            return bytes(at(value.at(k)) for k in range(at(value.length)))
        if isinstance(value, Text):
            return "".join(str(concrete(part)) for part in value.parts)
        if isinstance(value, list | tuple):
            return type(value)(map(concrete, value))
        if isinstance(value, dict):
            return {name: concrete(part) for name, part in value.items()}
        return at(value.term) if isinstance(value, Number) else value

    conditions = [condition for path, _ in paths for condition in path.conditions]
    broken = [x for x in conditions if all(map(at, x.premises)) and not at(x.goal)]
    if broken:
        # These are not caught by a `try`, and the second is more than Python asks for.
        is_strict = re.search("index is in|joins two bits|fits a byte|not negative", broken[0].name)
        return "may raise" if is_strict else "raises"
    [result] = [result for path, result in paths if all(map(at, path.facts))]
    return concrete(result)


def agree(text, load=cell):
    f = load(text)["f"]
    paths = translated(f, Number(A), Number(B))
    outcomes = []
    for a, b in product((-3, 0, 1, 2), (-2, 0, 1, 3)):
        said, real = predicted(paths, [(A, z3.IntVal(a)), (B, z3.IntVal(b))]), python(f, a, b)
        if said == "may raise":
            said = real if "try:" in text else "raises"
        assert repr(said) == repr(real), f"f({a}, {b}) of\n{text[text.index('def f') :]}"
        outcomes.append(said)
    return outcomes


def allowed():
    """Every builtin and method in the tables, and every kind of node that has a case."""
    called = {
        f"{kind.__name__}.{name}" for kind, names in containers.METHODS.items() for name in names
    }
    text = "".join(map(inspect.getsource, (executor, statements, expressions)))
    nodes = {getattr(ast, name) for name in re.findall(r"\bast\.([A-Z]\w+)", text)}
    return {*library.FUNCTIONS, *called, *(node.__name__ for node in nodes)}


# These need a console, and the tests of whole programs have them. The others are never run.
NOT_GENERATED = {"input", "open", "With", "AST"}


def test_generated_programs_do_what_python_does(write, monkeypatch):
    numbers = count()

    def in_a_file(text):
        return vars(load(str(write(f"program{next(numbers)}.py", text))))

    def noting(name, *arguments):
        called.add(name)
        return offered(name, *arguments)

    offered, used, outcomes, refusals = operations.offered, set(), [], []
    monkeypatch.setattr(library, "offered", noting)
    monkeypatch.setattr(containers, "offered", noting)
    monkeypatch.setattr(builtins, "exit", sys.exit)  # the usual ones close standard input
    monkeypatch.setattr(builtins, "quit", sys.exit)
    for seed in range(5):  # a template may be cut short by an exception, and need another round
        if not allowed() - used - NOT_GENERATED:
            break
        for number, text in enumerate(programs(random.Random(seed))):
            called = set()
            try:
                outcomes += agree(text, cell if number % 3 == 0 else in_a_file)
            except NotUnderstood as refusal:
                refusals.append(str(refusal))
            else:
                used |= called | {type(node).__name__ for node in ast.walk(ast.parse(text))}
    assert allowed() - used - NOT_GENERATED == set(), refusals
    assert len(refusals) < len(outcomes) / 16 / 10, refusals
    assert 0.05 < outcomes.count("raises") / len(outcomes) < 0.5


@pytest.mark.parametrize(
    "body",
    [
        "return [f() for f in [lambda: x for x in (a, b)]]",
        "row = [1]; lazy = (x + a for x in row); row.append(b); return list(lazy)",
        "x = 5; [x for x in (a, b)]; return x",
        "row = [0, 0]; i = 0; i, row[i] = 1, a; return row",
        "rows = [[0]] * 2; rows[0][0] = a; return rows",
        "return (a, b) < (b, 1), [a] == [b], True + (a < b), (a < 0) | (b < 0)",
        "return sorted([a, b, 1], key=lambda x: -x), max([a, b], key=abs)",
        "x = bytearray(b'abc'); y = x[:]; x[a] = 1; return bytes(x), bytes(y + x[b:])",
        "return bytes(b'a'.ljust(a, b'z')), bytes(b), b'xy' + bytes(2)",
        "pairs = zip((a, b), (b, a)); return list(pairs), list(pairs)",
        "x, y = [a, b, 1][: 2 if a else 3]; return x",
        "x, *y, z = [a, b, 1, 2][: 1 if a < 0 else 2 if b else 4]; return x, y, z",
        "x = {1: a}; y = {**x, 2: x.pop(1), **{2: b}, 1: 5}; return list(y.items())",
        "row = [a]; lazy = map(max, row, (b, 0)); row.append(b); return list(lazy), divmod(7, -2)",
        "it = zip(range(4)); m = map(max, it, []); list(m), list(m); return list(it)",
        "return bool(a) is True, bool(b) is not False",
        "row = [1]; return max(*row, row.append(a) or 0), max(*row, key=row.append(b) or abs)",
        "row = [a]; return max(*row, default=row.append(b)) if 0 else [*row, row.append(b), *row]",
        "row = [a, 1]; row += (x for x in row if len(row) < 4); return row",
        "row = [a, b]; it = iter(row); list(it); row.append(1); return list(it)",
        "row = [a, b, 1]; it = reversed(row); row.pop(); return list(it)",
        "x = [y := a, [(y := k) for k in (1, b)]]; return x, y",
        "return '%d %s' % (2.5, a), '%d' % (a < b), f'{a < b}'",
        "return [*(a, b), *reversed([a, b])], {k: a for k in 'ab'}['b']",
    ],
)
def test_corners_of_the_language(body):
    assert set(map(repr, agree(f"def f(a, b):\n    {body}\n"))) != {"'raises'"}


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return a is b", "`is` between such values"),
        ("return a * b", "this use of a number that depends on the input"),
        ("return type(a)", "`type`"),
        ("return [1, 2][a]", "this use of a number that depends on the input and has many values"),
        ("return {1: 2}.keys(part='values')", "a call with these arguments"),
        ("return len(range(a * 10**18))", "a sequence that may be too long for Python"),
        ("for k in range(10**30): return k", "so long a range"),
        ("return a + 10**5000", "so large a number"),
        ("print(a * 10**2500 * 10**2500)", "this use of a number that depends on the input"),
        ("return float('nan') in [float('nan')]", "a number that is not real"),
        ("try: return a\n    finally: return b", "`finally`"),
        ("return __package__", "`__package__`"),
        ("class C: pass", "a class that is made so late"),
        ("return {1: a}.pop(1, 2, 3)", "a call with these arguments"),
        ("return [].__class__", "a special attribute"),
        ("if 0: len = 1\n    return len([a])", "`len`, which may have no value yet"),
        ("return f(a, b)", "such deep recursion"),
        ("while True: pass", "more than 200,000 steps in a row"),
        ("while a: a -= 1", "a loop of unknown length"),
    ],
)
def test_what_is_not_understood_is_refused_with_its_line(body, reason):
    with pytest.raises(NotUnderstood, match=rf"follow {re.escape(reason)}, .*line [23] of <cell"):
        translated(cell(f"def f(a, b):\n    {body}\n")["f"], Number(A), Number(B))


@pytest.mark.parametrize(
    "expression",
    [
        "[x + 1 if x < 2 else -x for x in row]",
        "sorted(row)",
        "sorted([x for x in row if x != 1], reverse=True)",
        "sorted(row, key=lambda x: -x)",
    ],
)
def test_facts_about_a_sequence_of_unknown_length_fix_what_python_gives(expression):
    f, item = (
        cell(f"def f(row):\n    return {expression}\n")["f"],
        z3.Function("item", *[A.sort()] * 2),
    )
    [(path, result)] = translated(f, Items(N, lambda k: Number(item(k))))
    for row in [], [1], [3, 1, 2], [2, 2, 0]:
        given = [len(row) == N, *(item(k) == x for k, x in enumerate(row))]
        same = [integer(result.at(k)) == x for k, x in enumerate(f(row))]
        same = all_of([result.length == len(f(row)), *same])
        solver = z3.Solver()
        solver.add(*SmallCases(4)(path.facts), *given)
        assert (solver.check(same), solver.check(z3.Not(same))) == (z3.sat, z3.unsat)


def test_a_set_has_no_known_order_or_size():
    f, item = (
        cell("def f(row):\n    return {x for x in row}\n")["f"],
        z3.Function("item", *[A.sort()] * 2),
    )
    [(path, result)] = translated(f, Items(N, lambda k: Number(item(k))))
    members, solver = result.members, z3.Solver()
    solver.add(*SmallCases(4)(path.facts), N == 3, item(0) == 5, item(1) == 7, item(2) == 5)
    assert solver.check(members.length == 2, integer(members.at(0)) == 7) == z3.sat
    assert solver.check(members.length < 2) == solver.check(integer(members.at(0)) == 6) == z3.unsat


def test_thresholds_come_from_the_text():
    f = cell("def f(x):\n    return len(x) in (250, 2 * 10**5 + 1, 10**15)\n")["f"]
    assert {250, 200_001} <= set(thresholds(f, 10**6)) and max(thresholds(f, 10**6)) == 200_001


def test_small_cases_are_real_cases():
    def check(*formulas):
        solver = z3.Solver()
        solver.add(*SmallCases(3)(formulas))
        return solver.check()

    assert check(every(N, lambda k: k < 3), N == 3) == z3.sat
    assert check(every(N, lambda k: k < 3), N == 4) == z3.unsat
    assert check(every(N, lambda k: some(k + 1, lambda j: j >= k)), N == 2) == z3.sat
    assert check(every(N, lambda k: every(k + 2, lambda j: j < 3)), N == 3) == z3.unsat


IMPORTS = """\
import copy, sys, typing
from collections import namedtuple
from dataclasses import dataclass, field
from enum import Enum, auto
"""
# Each has the lines before `f`, and the body of `f`.
IN_A_FILE = {
    "a sum of floats": ("", "try: return sum([0.5])\n    except Exception: return 1"),
    "an unknown tuple after %": ("", "'%s' % tuple(range(a))"),
    "a repr between the values after %": (
        "class C:\n    def __repr__(self): self.n = 1; return ''",
        "c = C(); c.n = 0; return '%s%s' % (c, c.n)",
    ),
    "a property between the values after %": (
        "class C:\n    @property\n    def p(self): return self.row.pop()",
        "c = C(); c.row = [1]; return '%s%s' % (c.row, c.p)",
    ),
    "properties in annotations": (
        "class C:\n    @property\n    def p(self): self.n = 1\n"
        "    @property\n    def q(self): self.n = 2",
        "c = C()\n    def g(x: c.p, /, y: c.q): pass\n    return c.n",
    ),
    "a property as a default": (
        "@dataclass\nclass D: x: int = field(default=property(len))",
        "D(1)",
    ),
    "a constant in an error's message": (
        "L = []\nclass E(str, Enum):\n    A = 'a'\n    def __repr__(self): L.append(1); return ''",
        "try: int(E.A)\n    except ValueError: return L.pop() if L else 0",
    ),
    "a constant as a field's name": (
        "class E(str, Enum): A = 'a'\nP = None",
        "namedtuple('P', [E.A])",
    ),
    "a product that is never begun": (
        "from itertools import product",
        "it = iter([1])\n    try: product(it, repeat=-1)\n    except ValueError: return list(it)",
    ),
    "a property in a pattern": (
        "class C:\n    @property\n    def p(self): self.row[-1] = 5; return 1",
        "c = C(); c.row = [1, 2, 3]\n    match c.row:\n        case [c.p, *_, z]: return z",
    ),
    "iter of a number": ("", "iter(a, 0)"),
    "a surrogate": (
        "",
        "try: print('\\ud800', file=sys.stderr)\n    except ValueError: return 1",
    ),
    "a shared auto": (
        "X = auto()\nclass E(Enum): A = auto(); B = X\nclass F(Enum): C = X",
        "return F.C.value",
    ),
    "a shared field": (
        "X = field(default=1)\n@dataclass\nclass D: x: int = X; y: int = X",
        "D(1, 2)",
    ),
    "a field in an enum": ("class E(Enum): A = 1; B = field(default=1)", "return len(E)"),
    "a computed annotation": (
        "T = 'typing.ClassVar'\n@dataclass\nclass D: x: T = 1",
        "D(1)",
    ),
    "a special field": ("@dataclass\nclass D: __deepcopy__: int", "copy.deepcopy(D(1))"),
    "an enum with keys": (
        "class E(str, Enum):\n    A = 'ab'\n    def keys(): return []",
        "return len(dict(E))",
    ),
    "a deque that turns unseen": (
        "from collections import deque",
        "ring = deque([1, 1])\n    for _ in ring: [ring.rotate(1) or 0 for _ in range(a)]",
    ),
}
IN_A_NOTEBOOK = {
    "a dataclass's globals": (
        "@dataclass\nclass D: x: int\nNotImplemented = True",
        "return D(1) == 1",
    ),
    "a special attribute": (
        "class C: pass\nc = C(); c.n = 0; c.__getstate__ = lambda: {'n': 1}",
        "return copy.copy(c).n",
    ),
    "globals": ("N = 0; G = globals()", "G['N'] = 1; x = N; G['N'] = 0; return x"),
    "vars": (
        "class C: pass\nc = C(); c.n = 0; V = vars(c)",
        "V['n'] = 1; x = c.n; V['n'] = 0; return x",
    ),
    "a borrowed ==": ("@dataclass\nclass D: x: int; __eq__ = object.__eq__", "return D(1) == D(1)"),
    "no len": ("class E(typing.NamedTuple): x: int; __len__ = None", "return len(E(1))"),
    "later defaults": (
        "P = namedtuple('P', 'x', defaults=[1]); P.__new__.__defaults__ = (2,)",
        "return P().x",
    ),
    "a later field": ("P = namedtuple('P', 'x'); P.x = 5", "return P(1).x"),
    "a later __post_init__": (
        "@dataclass\nclass D: x: int\ndef g(self): self.x = 2\nD.__post_init__ = g",
        "return D(1).x",
    ),
    "an attribute on a constant": (
        "class E(Enum):\n    A = 1\n    def g(self): return 1\nE.A.g = lambda: 2",
        "return E.A.g()",
    ),
}


@pytest.mark.parametrize("corner", [*IN_A_FILE, *IN_A_NOTEBOOK])
def test_a_dark_corner_is_refused_or_else_followed_as_python_does(write, corner):
    def in_a_file(text):
        return vars(load(str(write("corner.py", text))))

    before, body = (IN_A_FILE | IN_A_NOTEBOOK)[corner]
    text = f"{IMPORTS}{before}\ndef f(a, b):\n    {body}\n"
    with suppress(NotUnderstood):
        agree(text, in_a_file if corner in IN_A_FILE else cell)
