"""Rules and second machines are `proved` only if their results depend on nothing but arguments."""

import pytest
from rule_files import KINDS, checked, rule_writer

import puzzleproof
from puzzleproof.errors import InputError
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle


@pytest.fixture
def rules(write):
    return rule_writer(write)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_held_to_one_standard(kind, rules):
    def with_memo(key):
        return rules("memo = {}", f"return memo.setdefault({key}, usual)", kind)

    assert checked(with_memo("key"))[0] == "proved"
    strength, notes = checked(with_memo("key[:1]"))
    assert strength == "tested" and "key leaves something out" in notes
    counting = rules("calls = itertools.count()", "next(calls)\nreturn usual", kind)
    assert "the methods use `calls`" in checked(counting)[1]
    flipping = rules("flag = [0]", "flag[0] ^= 1\nreturn usual", kind)
    assert "running changes flag," in checked(flipping)[1]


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


def test_a_cached_property_is_watched_like_any_other_value(rules):
    members = "table = functools.cached_property(lambda self: [0])"
    assert checked(rules("", "self.table[0]\nreturn usual", members=members))[0] == "proved"
    memo = "memo = functools.cached_property(lambda self: {})"
    for key, strength in ("key", "proved"), ("key[0]", "tested"):
        remembering = rules("", f"return self.memo.setdefault({key}, usual)", members=memo)
        assert checked(remembering)[0] == strength
    counting = rules("", "self.table[0] ^= 1\nreturn usual", members=members)
    assert "running changes self.table," in checked(counting)[1]


def test_a_state_may_not_hide_what_changes(rules):
    top = (
        "@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n"
        " hidden: object = dataclasses.field(compare=False)"
    )
    for hidden, change, doubt in (
        ("itertools.count()", "next(s.hidden)", "holds a count"),
        ("[0]", "s.hidden[0] ^= 1", "a part of a state became [1]"),
    ):
        members = (
            f"start = lambda self: S(0, {hidden}); output = lambda self, s: s.n\n"
            f"    def step(self, s, name): {change}; return S(1 - s.n, s.hidden)"
        )
        strength, notes = checked(rules(top, members=members))
        assert strength == "tested" and doubt in notes


def test_a_copied_cache_is_seen_before_any_call_has_filled_it(rules):
    top = (
        "@dataclasses.dataclass(unsafe_hash=True)\nclass S:\n n: int\n"
        " shown = functools.cached_property(lambda self: self.n)"
    )
    members = (
        "start = lambda self: S(0); output = lambda self, s: s.shown\n"
        "    def step(self, s, name): s = copy.copy(s); s.n = 1 - s.n; return s"
    )
    assert "has the cached_property shown" in checked(rules(top, members=members))[1]
    early = members.replace("copy.copy(s);", "S(s.n); s.shown;").replace("1 - s.n", "1")
    with pytest.raises(InputError, match="equal by =="):
        checked(rules(top, members=early))


def test_a_list_that_occurs_twice_differs_from_two_equal_ones(rules):
    top = "@dataclasses.dataclass\nclass S:\n rows: list\n __hash__ = lambda self: 0"
    members = (
        "start = lambda self: S([[0], [0]]); output = lambda self, s: 0\n"
        "    def step(self, s, name):\n"
        "        s = S([[0]] * 2) if name == 'a' else COPY; s.rows[0][0] ^= name == 'b'; return s"
    )
    with pytest.raises(InputError, match="equal by =="):
        checked(rules(top, members=members.replace("COPY", "copy.deepcopy(s)")))
    by_rows = members.replace("COPY", "S([row[:] for row in s.rows])")
    assert checked(rules(top, members=by_rows))[0] == "tested"
    assert checked(rules(top, members=by_rows.replace("[[0]] * 2", "[[0], [0]]")))[0] == "proved"


@pytest.mark.parametrize("other", ["'Gem', 'x y'", "'Coin', 'y x'"])
def test_an_own_answer_sees_the_names_in_an_output(other, rules):
    members = "output = lambda self, s: Out(*s); answer = lambda self, outputs: str(outputs)"
    coins = rules("Out = collections.namedtuple('Coin', 'x y')", members=members)
    twin = rules(f"Out = collections.namedtuple({other})", members=members, name="twin.py")
    assert puzzleproof.check_claims(coins, coins).holds
    assert puzzleproof.check_claims(coins, twin).claims[1]["status"] == "refuted"


def test_a_class_may_not_pass_for_a_librarys():
    source = f"from puzzleproof import *\nclass Rules(Machine):{KINDS['Machine']}    log = []\n"
    made = {}
    exec(f"{source}    def hook(self, key, usual): self.log.append(key); return usual", made)
    assert checked(made["Rules"]())[0] == "tested"


def test_a_constructor_may_not_change_what_its_last_instance_reads(rules):
    members = "log = []\n    def __init__(self): self.log.append(0)"
    strength, notes = checked(rules("", "self.log[0]\nreturn usual", "Interactive", members))
    assert strength == "tested" and "a second time changes Rules.log" in notes


def test_an_action_may_not_change_its_state_and_the_next_change_it_back(rules):
    top = "@dataclasses.dataclass\nclass S:\n n: int\n at: int = 0\n __hash__ = lambda self: 0"
    members = (
        "starts = lambda self: [S(0)]; commands = lambda self: ['right', 'left', '!']\n"
        "    def act(self, s, c):\n"
        "        s.at += (c == 'right') - (c == 'left'); return (WON if c == '!' else s), 'ok'"
    )
    assert "a part of a state became" in checked(rules(top, "pass", "Interactive", members))[1]


def test_a_frozen_states_cache_may_not_change(rules):
    top = (
        "@dataclasses.dataclass(frozen=True)\nclass S:\n n: int\n"
        " log = functools.cached_property(lambda self: [])"
    )
    members = (
        "start = lambda self: S(0); output = lambda self, s: s.n\n"
        "    def step(self, s, name): s.log.append(name); return S(1 - s.n)"
    )
    strength, notes = checked(rules(top, members=members))
    assert strength == "tested" and "a part of a state became ['a'" in notes


@pytest.mark.parametrize("made", ["frompyfunc(abs, 1, 1)", "vectorize(abs)", "poly1d([1, 0])"])
def test_numpys_wrappers_of_functions_are_not_understood(made, rules):
    strength, notes = checked(rules(f"import numpy; f = numpy.{made}", "f(1); return usual"))
    assert strength == "tested" and "not known to be pure" in notes


def test_a_stop_iteration_in_the_rules_is_their_mistake(rules):
    with pytest.raises(InputError, match="raised StopIteration"):
        checked(rules(kind="Solitaire", members="is_goal = lambda self, s: next(iter(()))"))


def test_outputs_of_a_dataclasss_subclass_differ_as_their_texts_do(rules):
    top = (
        "@dataclasses.dataclass\nclass Base:\n n: int = 0\n"
        "class Out(Base):\n def __init__(self, s): self.s = s\n"
        " def __repr__(self): return str(self.s)"
    )
    members = "output = lambda self, s: Out(s); answer = lambda self, outputs: str(outputs)"
    assert puzzleproof.check_claims(rules(top, members=members)).claims[0]["facts"]["minimal"] == 10


def test_small_games_in_a_form_that_is_not_used_are_noted(rules):
    members = "def small_games(self, most=3): return [self]"
    assert "its own small_games" in checked(rules(kind="Interactive", members=members))[1]


@pytest.mark.parametrize(("hidden", "strength"), [("0", "proved"), ("s[1]", "tested")])
def test_outputs_with_one_text_must_be_alike_inside(hidden, strength, rules):
    top = "class Out:\n def __init__(self, *s): self.s = s\n __repr__ = lambda o: str(o.s[0])"
    members = f"output = lambda self, s: Out(s[0], {hidden}); answer = lambda self, outputs: '0'"
    assert checked(rules(top, members=members))[0] == strength


RECORDS = {
    "dataclass": "@dataclasses.dataclass(frozen=True)\nclass Out:\n n: int = 0",
    "named tuple": "class Out(typing.NamedTuple):\n n: int",
    "enum": "class Out(enum.IntEnum):\n A, B, C, D, E = range(5)",
}


@pytest.mark.parametrize("record", RECORDS)
@pytest.mark.parametrize(
    ("more", "strength"),
    [("", "proved"), ("def __str__(o): return ''", "tested"), ("size = property(abs)", "tested")],
)
def test_only_plain_records_of_two_files_stand_for_each_other(record, more, strength, rules):
    members = "output = lambda self, s: Out(s[0]); answer = lambda self, outputs: '0'"
    twin = rules(f"{RECORDS[record]}\n {more}", members=members, name="twin.py")
    assert checked(rules(RECORDS[record], members=members), twin)[0] == strength


def test_a_constructor_that_is_reached_through_a_table(rules):
    members = "def __init__(self): L.append(0)"
    file = rules("L = []", "KINDS['a']()\nreturn usual", members=members)
    file.write_text(f"{file.read_text()}KINDS = {{'a': Rules}}\n")
    assert "changes L" in checked(file)[1]


def test_a_cost_is_asked_for_the_label_that_the_state_gave(rules):
    top = "Walk, Climb = (enum.StrEnum(name, 'up') for name in ('Walk', 'Climb'))"
    members = (
        "inputs = lambda self: ['2']; move_cost = lambda self, s, up: 1 if up is Walk.up else 5\n"
        "    moves = lambda self, s: [((Walk, Climb)[s[0] % 2].up, (s[0] - 1, 0))] * (s[0] > 0)"
    )
    report = puzzleproof.check_claims(rules(top, kind="Solitaire", members=members))
    assert report.claims[0]["facts"]["hardest"] == 6


def test_replies_that_print_alike_may_not_differ(rules):
    top = "class Reply(str): __eq__, __hash__ = object.__eq__, object.__hash__"
    with pytest.raises(InputError, match="expected a reply"):
        checked(
            rules(f"{top}\nR = Reply('no'), Reply('no')", "return R[key[0] % 2]", "Interactive")
        )


def test_a_twin_is_given_its_own_operations(rules, cli, tmp_path):
    top, members = "Name = enum.StrEnum('Name', 'a b')", "operations = lambda self: list(Name)"
    named = rules(top, "key[2].name\nreturn usual", members=members, name="named.py")
    assert checked(rules(), named)[0] == "proved"
    assert cli("certify", rules(), "--solver", named, "-o", tmp_path / "c").returncode == 0
    assert cli("check", tmp_path / "c", "--model", rules(), "--solver", named).returncode == 0
    plain = rules("", "key[2].name\nreturn usual", name="plain.py")
    assert puzzleproof.check_claims(named, plain).claims[1]["status"] == "refuted"


def test_a_local_that_is_named_like_a_method_needs_no_watch(rules):
    file = rules(hook="player = 1; return [usual for _ in 'a' if player][0]", kind="Game")
    puzzle = load_puzzle(str(file), {}, Budget())
    assert puzzle.purity.methods is puzzle.rules


def test_a_negative_cost_beyond_the_search_is_a_mistake(rules):
    members = (
        "moves = lambda self, s: [('on', (s[0] + 1, 0)), ('home', (0, 0))]\n"
        "    move_cost = lambda self, s, label: -500 if s[0] == 99 else 1"
    )
    for work in puzzleproof.check_claims, puzzleproof.make_certificates:
        with pytest.raises(InputError, match="returned -500"):
            work(rules(kind="Solitaire", members=members))


def test_a_move_that_is_a_list_counts_as_it_was_when_it_was_yielded(rules):
    members = (
        "def moves(self, s): move = ['take', (s[0] - 1, 0)]; yield move; move[1] = 0, 0\n"
        "    inputs = lambda self: ['30000']"
    )
    report = puzzleproof.check_claims(rules(kind="Solitaire", members=members))
    assert report.claims[0]["facts"]["hardest"] == 30000


def test_an_output_must_survive_a_certificate(rules):
    with pytest.raises(InputError, match="UTF-8"):
        checked(rules(members=r"output = lambda self, s: '\ud83d\ude00'"))


FROZEN = """@dataclasses.dataclass(frozen=True, slots=True)
class Box: n: int = dataclasses.field(compare=False)
"""


@pytest.mark.parametrize(
    ("top", "part", "change"),
    [
        ("", "collections.namedtuple('Box', '')()", "type(s[1]).n = name"),
        ("", "enum.Enum('Box', 'A').A", "s[1].n = name"),
        (f"{FROZEN}put = Box.__setstate__", "Box(0)", "put(s[1], [name])"),
        (f"{FROZEN}del Box.__setattr__", "Box(0)", "s[1].n = name"),
    ],
)
def test_no_part_of_a_state_is_beyond_the_watch(top, part, change, rules):
    members = (
        f"start = functools.cache(lambda self: (0, {part}))\n"
        f"    def step(self, s, name): {change}; return 1 - s[0], s[1]"
    )
    assert checked(rules(top, members=members))[0] == "tested"


def test_an_operation_may_not_remember(rules):
    members = "operations = lambda self: [Name('a')]"
    file = rules("class Name(str): pass", "key[2].last = key[0]\nreturn usual", members=members)
    assert "an operation is a Name" in checked(file)[1]


def test_a_library_may_call_any_method_of_the_rules_that_it_is_given(rules):
    members = "def splitlines(self, keep): L.append(keep); return []"
    hook = "textwrap.indent(self, '')\nreturn usual"
    file = rules("import textwrap; L = []", hook, members=members)
    assert "changes L" in checked(file)[1]


def test_a_case_is_no_more_than_its_text(rules):
    members = "split_cases = lambda self, text: [Case(text)]; start = lambda self, c: (c.most, 0)"
    with pytest.raises(InputError, match="'str' object has no attribute 'most'"):
        checked(rules("class Case(str): most = 3", kind="Game", members=members))


def test_certify_always_tries_another_process(rules, cli, tmp_path):
    members = "output = lambda self, s: str(Rules.hook) + '.'"
    done = cli("certify", rules(members=members), "-o", tmp_path / "c")
    assert done.returncode == 2 and "another table in another run" in done.stderr
