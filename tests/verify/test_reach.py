"""What the methods of some rules may use, and what leaves their claims only `tested`."""

import pytest
from rule_files import checked, rule_writer


@pytest.fixture
def rules(write):
    return rule_writer(write)


NEVER_PROVED = {
    "a run that resets": ("run = [0]", "run[0] = (run[0] + 1) * (key[2] == 'a')", "changes run"),
    "1 for True": ("flag = [1]", "flag[0] = 1 if flag[0] is True else True", "changes flag"),
    "a dict's order": ("d = {1: 0, 2: 0}", "k = next(iter(d)); d[k] = d.pop(k)", "changes d"),
    "a bound method": ("log = []; add = log.append", "add(1)", "changes add"),
    "a library's function": ("heap = []", "heapq.heappush(heap, 1)", "changes heap"),
    "a closure": (
        "def make(n=0):\n def tick():\n  nonlocal n; n += 1\n return tick\ntick = make()",
        "tick()",
        "changes n",
    ),
    "a slot": ("class B: __slots__ = 'n',\nb = B(); b.n = 0", "b.n += 1", "changes b.n"),
    "an enum": ("E = enum.Enum('E', {'A': []})", "[e.value.append(1) for e in E]", "changes"),
    "a new attribute": ("class B: n = 0\nb = B()", "b.n += 1", "changes b.n"),
    "a function's": ("def f(): pass", "f.last = key", "changes f.last"),
    "a second construction": (
        "class B:\n def __init__(self, n): self.n = n\nb = B(0)",
        "b.__init__(1 - b.n)",
        "changes b",
    ),
    "a table's row": ("T = [[0]]", "row = T[0]; row[0] ^= 1", "changes T"),
    "a row in a loop": ("T = ([0],)", "for row in T: row[0] ^= 1", "changes T"),
    "a row of a copy": ("T = {1: [0]}", "list(T.values())[0][0] ^= 1", "changes T"),
    "a cache's count": ("f = functools.cache(abs)", "f(1); f.cache_info()", "`cache_info`"),
    "a pattern": ("class B: h = []\nb = B()", "match b:\n case B(h=h): h.append(1)", "changes"),
    "a library's callback": (
        "import json; H = []\nclass E(json.JSONEncoder):\n def default(self, o): H.append(1)",
        "json.dumps(1j, cls=E)",
        "changes H",
    ),
    "an enum's value": ("class E(enum.Enum): A = [0]", "E.A.value[0] ^= 1", "changes E"),
    "a singleton": (
        "class B:\n def __new__(c, n): return b\n def __init__(self, n): self.n = n\n"
        "b = object.__new__(B); b.n = 0",
        "B(1 - b.n)",
        "changes b.n",
    ),
    "an object in a table": ("class B: pass\nT = [B()]; T[0].n = 0", "T[0].n ^= 1", "changes T.n"),
    "an iterator in a memo": ("M = {}", "next(M.setdefault(0, itertools.repeat(0)))", "a repeat"),
    "a growing memo": ("memo = {}", "memo[len(memo)] = 1", "changes memo"),
    "a memo's value": ("memo = {}", "memo.setdefault(0, []).append(1)", "changes memo"),
    "the first call": ("memo = {}", "memo.setdefault(0, key)", "key leaves something out"),
    "a memo's key": (
        "M = {}\nclass K:\n def __init__(self): self.n = 0",
        "M or M.setdefault(K(), 0); next(iter(M)).n += 1",
        "changes M",
    ),
    "a cached list": ("box = functools.cache(lambda: [])", "box().append(1)", "changes box"),
    "a limited cache": ("box = functools.lru_cache(9)(lambda: [])", "box().append(1)", "box"),
    "a method": ("def same(key, usual): return usual", "self.hook = same", "changes self.hook"),
    "a special descriptor": (
        "L = []\nclass B: __len__ = functools.partialmethod(lambda b, n: L.append(n) or n, 1)",
        "len(B())",
        "changes L",
    ),
    "a view's base": ("import numpy; V = numpy.zeros(2)[:1]", "V.base[1] += 1", "`base`"),
    "a constructor's other name": (
        "class B:\n def __init__(self, n): self.n = n\n reset = __init__\nb = B(0)",
        "b.reset(1 - b.n)",
        "changes b",
    ),
    "a hint's text": ("", "typing.get_type_hints(int)", "`typing.get_type_hints`"),
    "a library's name": (
        "L = []; f = eval('lambda: L.append(1)', {**vars(math), 'L': L})",
        "f()",
        "changes L",
    ),
    "a guarded repr": (
        "import reprlib; L = []\nclass B:\n @reprlib.recursive_repr()\n"
        " def __repr__(self): return str(L.append(1))",
        "repr(B())",
        "changes L",
    ),
    "by force": ("", "object.__setattr__(self, 'n', 0)", "`__setattr__`"),
    "through vars": ("", "vars(self)['n'] = vars(self).get('n', 0) + 1", "changes self"),
    "by place": (
        "class B: h = []; __match_args__ = 'h',\nb = B()",
        "match b:\n case B(h): h.append(1)",
        "changes",
    ),
    "an array": ("import numpy; a = numpy.zeros(1)", "a[0] += 1", "changes a"),
    "an array's shape": ("import numpy; a = numpy.zeros(2)", "a.shape = 1, 2", "changes a"),
    "a factory": (
        "d = collections.defaultdict(int)",
        "d.default_factory = list",
        "default_factory",
    ),
    "a library's import": ("", "getattr(dataclasses, 's' + key[2][:0] + 'ys')", "`dataclasses."),
    "a stream": ("out = io.StringIO()", "out.write('x')", "`out`"),
    "chance": ("import random", "random.random()", "`random.random`"),
    "numpy's chance": ("import numpy", "numpy.random.rand()", "`numpy.random`"),
    "a clock": ("", "import time; time.time()", "`time`"),
    "a special name's text": ("", "getattr(self.step, '__func__')", "`__func__`"),
    "a type hint": ("T = typing.TypeVar('T'); T.n = 0", "T.n += 1", "changes T.n"),
    "a new subclass": (
        "L = []\nclass B:\n def __init_subclass__(c): L.append(1)",
        "type('C', (B,), {})",
        "`B.__init_subclass__`",
    ),
    "a flag's combination": (
        "class F(enum.Flag): A, B = 1, 2",
        "both = F.A | F.B; both.n = key",
        "changes F(...).n",
    ),
    "a numpy record": ("import numpy; V = numpy.zeros(1, [('a', int)])[0]", "V['a'] += 1", "`V`"),
    "an array's lock": (
        "import numpy; a = numpy.zeros(2)",
        "a.setflags(write=False)",
        "changes a",
    ),
    "a field's type": (
        "@dataclasses.dataclass\nclass C: k: [] = 0",
        "dataclasses.fields(C)[0].type.append(1)",
        "`dataclasses.fields`",
    ),
    "a hint that is evaluated": ("", "typing.ForwardRef('1')", "`typing.ForwardRef`"),
    "one that is made already": ("H = typing.ForwardRef('1')", "lambda: H._evaluate", "_evaluate"),
    "a class from a text": ("", "dataclasses.make_dataclass('C', [])", "make_dataclass`"),
    "a fraction's inside": ("import fractions; F = fractions.Fraction()", "F._numerator", "`_num"),
    "a library's private part": ("E = enum.Enum('E', 'A')", "E._convert_", "._convert_`"),
    "its private function": ("H = [0]", "heapq._siftup(H, 0)", "`heapq._siftup`"),
    "a generator's code": ("", "(n for n in key).gi_code", "`gi_code`"),
    "a pattern's text": ("class S(str): pass\nP = re.compile(S('a'))", "P.pattern", "`P`"),
    "the stack's limit": ("", "sys.setrecursionlimit(5000)", "`sys.setrecursionlimit`"),
    "its end": ("", "RecursionError", "`RecursionError`"),
    "a metaclass": ("class M(type): pass\nU = M('A', (), {}) | None", "U", "the metaclass `M`"),
    "a local class": ("", "class B: pass", "a class that is defined in `hook`"),
    "a slot's setter": ("class B: __slots__ = 'n',\nput = B.n.__set__", "put", "`__set__`"),
    "a bound way to classes": ("subclasses = int.__subclasses__", "subclasses", "`__subclasses__`"),
    "a getter's name": (
        "import operator; G = operator.attrgetter('a.__code__')",
        "G",
        "`__code__`",
    ),
    "a way to be copied": ("class B: __reduce__ = lambda b: 0", "B", "`B.__reduce__`"),
    "a key's object": ("K = functools.cmp_to_key(max)(0)", "K.obj += 1", "not known to be pure"),
    "an error's object": (
        "T = [[0]]",
        "try: T[0].x\nexcept Exception as error: error.obj[0] ^= 1",
        "`obj`",
    ),
    "a constructor's old object": (
        "class B:\n n = 0\n def __init__(self): self = b; self.n += 1; lambda: self\n"
        "b = object.__new__(B)",
        "B()",
        "changes b.n",
    ),
    "a class of no module": ("s = {}; exec('class B: n = 0', s); b = s['B']()", "b.n += 1", "b.n"),
    "a library's new attribute": (
        "S = re.Scanner([('a', lambda *_: 0)])",
        "S.scan('a')",
        "changes S",
    ),
    "a global named hash": (
        "hash = [0]\nclass B:\n def __hash__(self): hash[0] ^= 1; return 0",
        "{B()}",
        "changes hash",
    ),
    "a memo's cached_property": (
        "class B: log = functools.cached_property(lambda self: [])\nbox = functools.cache(B)",
        "box().log.append(1)",
        "changes box",
    ),
    "an array of objects": ("import numpy; a = numpy.array([None])", "a", "records or objects"),
    "a docstring": ("def f(): pass\nf.__doc__ = [0]", "f.__doc__[0] ^= 1", "changes f"),
    "print's keywords": (
        "P = functools.partial(print, end=[0])",
        "P.keywords['end'][0] ^= 1",
        "changes P",
    ),
    "a builtin of its own": ("L = []; __builtins__['log'] = L.append", "log(1)", "changes log"),
    "a generated method's name": (
        "exec('def namedtuple(L):\\n return lambda: L.append(1)'); f = namedtuple([])",
        "f()",
        "changes",
    ),
    "a terminal": ("", "sys.stderr.isatty()", "`isatty`"),
    "items left unset": ("import numpy", "numpy.add(1, [1], out=None, where=[False])", "`where=`"),
    "a hash": ("", "hash('a')", "`hash`"),
    "the interpreter": ("", "self.step.__func__", "`__func__`"),
    "a special method": ("class B:\n def __len__(self): return id(self)", "len(B())", "`id`"),
}


@pytest.mark.parametrize("name", NEVER_PROVED)
def test_what_a_call_could_leave_behind_or_draw_is_never_proved(name, rules):
    top, statement, cause = NEVER_PROVED[name]
    strength, notes = checked(rules(top, f"{statement}\nreturn usual"))
    assert strength == "tested" and cause in notes


ORDINARY = {
    "tables": ("T = [[1], {2: [3]}]", "found = []; found.append(T[1][2]); found += T[0]"),
    "libraries": ("P = re.compile('a')", "P.match('a', re.I); math.inf; collections.Counter('a')"),
    "debugging": ("", "print(key); print(key, file=sys.stderr); sys.maxsize"),
    "an enum": ("class E(enum.Flag): A, B = 1, 2", "~(E.A | E.B); list(E); E(1).name"),
    "a named tuple": ("class P(typing.NamedTuple): x: int", "P(1)._replace(x=2).x"),
    "a dataclass": (
        "@dataclasses.dataclass(frozen=True, order=True)\nclass P:\n x: int\n"
        " def __post_init__(self): object.__setattr__(self, 'x', abs(self.x))",
        "repr(copy.deepcopy(dataclasses.replace(P(1), x=2)))",
    ),
    "a plain class": (
        "@functools.total_ordering\nclass P:\n def __init__(self): self.x = 1\n"
        " def __lt__(self, other): return vars(self) == other.__dict__\n"
        " def __hash__(self): return hash(self.x)",
        "{P(), copy.copy(P())}.__len__(); P() >= P()",
    ),
    "hints": (
        "class D(typing.TypedDict): n: int\nH = typing.Optional['D']",
        "def inner(d: H, e: typing.Any) -> typing.Union[D, typing.List[int]]: return D(n=1)",
    ),
    "a flag beside an assignment": (
        "class F(enum.IntFlag): A, B = 1, 2\nclass P: pass",
        "p = P(); p.at = F.A | F.B",
    ),
    "fractions": ("from fractions import Fraction as F; H = [F(1, 2)]", "H[0] + F(key[0], 3)"),
    "a field named obj": ("class P(typing.NamedTuple): obj: int", "P(1).obj"),
    "dispatch": ("", "getattr(self, 'out' + 'put')(key)"),
    "a cache": ("near = functools.cache(lambda key: [key])", "near(key); near(0)"),
    "a cache that loading has filled": (
        "deep = functools.cache(lambda n: n and deep(n - 1)); [*map(deep, range(5000))]",
        "deep(5000 + key[0])",
    ),
    "a sorting key": ("import operator; BY = operator.attrgetter('real')", "sorted([1], key=BY)"),
    "a level for each text": (
        "class Level: pass\nlevels = collections.defaultdict(Level)",
        "levels[key[0]]",
    ),
    "a table made when first needed": ("T = None", "global T; T = T or [1, 2]"),
    "numpy": ("import numpy as np; A = np.eye(2)", "np.rot90(A + 1).sum(); np.maximum(A, 0)"),
    "this package": ("import puzzleproof as pp", "pp.WON"),
    "an import in a method": ("", "from math import gcd; import bisect; gcd(1, 2)"),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_code_is_proved(name, rules):
    top, statement = ORDINARY[name]
    assert checked(rules(top, f"{statement}\nreturn usual"))[0] == "proved"
