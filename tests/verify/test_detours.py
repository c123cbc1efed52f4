"""What is barred or watched under one spelling is so under every other."""

import warnings

import pytest
from rule_files import checked, rule_writer

import puzzleproof
from puzzleproof.errors import InputError
from puzzleproof.verify.kinds.machine.proof.whole_program import Outline
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle


@pytest.fixture
def rules(write):
    return rule_writer(write)


READ = "def read(self, text):\n        if len(text) > 999: {}\n        return text.split()[1:]"
CACHED = "f = functools.cache(abs)"
IN_A_METHOD = {
    "an alias": (f"{CACHED}; info = f.cache_info", "info()", "`cache_info`"),
    "getattr": (CACHED, "getattr(f, 'cache_info')", "`cache_info`"),
    "a computed name": (CACHED, "getattr(f, key[2], 0)", "`f` together with"),
    "a caller": (f"import operator; {CACHED}", "operator.methodcaller('cache_info')", "`cache_i"),
    "a pattern": (CACHED, "match f:\n case object(cache_info=_): pass", "`cache_info`"),
    "by place": (
        "class B: __match_args__ = '__globals__',",
        "match key:\n case B(_): pass",
        "`__globals__`",
    ),
    "a cache's dict": (CACHED, "vars(f)['n'] = vars(f).get('n', 0) + 1", "changes f"),
    "the rest of numpy": ("import numpy; a = numpy.zeros(2)", "a.strides", "`strides`"),
    "a kept hash": (
        "class B:\n def __hash__(self): self.n = hash('a'); return 0",
        "{B()}",
        "`hash`",
    ),
    "an own __dict__": ("class B: __dict__ = property(lambda b: {})", "B()", "`B.__dict__`"),
    "past an OrderedDict": ("D = collections.OrderedDict()", "dict.update(D, a=0)", "changes D"),
}


@pytest.mark.parametrize("name", IN_A_METHOD)
def test_a_method_may_not_get_round_the_watch(name, rules):
    top, statement, cause = IN_A_METHOD[name]
    strength, notes = checked(rules(top, f"{statement}\nreturn usual"))
    assert strength == "tested" and cause in notes


def test_dispatch_by_a_prefix_goes_with_a_cache(rules):
    hook = "f(1); getattr(self, f'do_{key[2]}', None)\nreturn usual"
    assert checked(rules(CACHED, hook))[0] == "proved"


def test_rules_that_are_handed_to_a_library_are_reached_whole(rules):
    members = "def __init__(self): self.data = []"
    hook = "collections.UserList.append(self, 0)\nreturn usual"
    assert "changes self.data" in checked(rules("", hook, members=members))[1]


IN_A_READER = {
    "a computed name": ("", "getattr(self, 'k_' + key[2], 0)", "self.k_a = 1"),
    "a new member": ("C = types.SimpleNamespace()", "repr(C)", "C.k = 1"),
    "another class's field": (
        "class P:\n def __init__(self): self.k = 0\nC = P(); del C.k",
        "getattr(C, 'k', P().k)",
        "C.k = 1",
    ),
    "an enum's table": ("class E(enum.Enum): A = [0]", "E.A._value_[0]", "E.A.value.append(0)"),
    "a method by name": ("K = [0]", "K[0]", "getattr(K, 'append')(1)"),
    "a library that stores": (
        "import argparse; C = types.SimpleNamespace(k=0)",
        "C.k",
        "argparse.ArgumentParser().parse_args([], C)",
    ),
    "a view": ("K = bytearray(1); V = memoryview(K)", "K[0]", "V[0] = 1"),
    "a setting": (
        "import decimal",
        "decimal.Decimal(1) / 3",
        "decimal.setcontext(decimal.Context(2))",
    ),
}


@pytest.mark.parametrize("name", IN_A_READER)
def test_a_reader_may_not_store_by_a_detour(name, rules):
    top, use, store = IN_A_READER[name]
    members = READ.format(store)
    strength, notes = checked(
        rules(f"import types\n{top}", f"{use}\nreturn usual", members=members)
    )
    assert strength == "tested" and "read can change" in notes


def test_an_attribute_that_inputs_adds_to_a_class_is_a_change(rules):
    members = "def inputs(self): Config.most = 3; return ['4']"
    file = rules("class Config: most: int", "Config.most; return usual", "Game", members)
    assert "changes Config.most" in checked(file)[1]


@pytest.mark.parametrize(
    ("block", "strength"),
    [
        ("K = int(input()); Rules()", "tested"),
        ("ALIAS.append(1)", "tested"),
        ("globals()['K'] = 1", "tested"),
        ("from math import *", "tested"),
        ("Rules().k = 1", "tested"),
        ("pass\nK = 0", "tested"),
        (
            "m = Rules(); state = m.start()\n    for name in m.read(sys.stdin.read()):\n"
            "        state = m.step(state, name); print(m.output(state))",
            "proved",
        ),
    ],
)
def test_a_main_block_is_read_like_a_method(block, strength, rules):
    members = "def __init__(self): self.k = K"
    hook = "return usual[self.k + ROW[0] :]"
    twin = rules("K, ROW = 0, [0]; ALIAS = ROW", hook, members=members, name="twin.py")
    twin.write_text(f"{twin.read_text()}if __name__ == '__main__':\n    {block}\n")
    assert checked(rules(), twin)[0] == strength


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("from common import *; K = os.getpid()", "`os`"),
        ("ask = input", "`input`"),
        ("import logging; logging.getLogger().level", "`logging.getLogger`"),
        ("typing.sys.argv", "`typing.sys"),
        ("Machine.__subclasses__()", "`__subclasses__`"),
    ],
)
def test_a_second_machine_may_not_vary_by_a_detour(top, cause, rules, write):
    write("common.py", "import os")
    strength, notes = checked(rules(), rules(top, name="twin.py"))
    assert strength == "tested" and cause in notes


@pytest.mark.parametrize(
    ("top", "beside", "cause"),
    [
        ("import sys as system; system.modules", "", "`sys.modules`"),
        ("import config", "K = __name__", "`__name__`"),
        ("import config, pydoc; pydoc.locate('config')", "", "got another copy"),
    ],
)
def test_the_private_importer_may_not_show(top, beside, cause, rules, write):
    write("config.py", beside)
    strength, notes = checked(rules(top))
    assert strength == "tested" and cause in notes


def test_a_module_that_a_scripts_library_would_import_is_a_doubt(rules, write):
    file = rules()
    file.write_text(file.read_text().replace(" heapq,", ""))
    write("heapq.py", "")
    assert "the `heapq` beside the file" in checked(file)[1]


def test_a_file_gets_nothing_that_python_has_kept_of_an_earlier_one(rules):
    def output_with(order):
        top = f"K = typing.get_args(typing.List[typing.Literal[{order}]].__args__[0])[0]"
        file = rules(top, members="output = lambda self, state: state[0] % K")
        return puzzleproof.check_claims(file).claims[0]["facts"]["minimal"]

    assert (output_with("1, 5"), output_with("5, 1")) == (1, 10)


def test_rules_that_could_catch_a_warning_need_the_usual_filters(rules):
    file = rules(hook="try: return usual\nexcept Exception: pass")
    assert checked(file)[0] == "proved"
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        assert "warnings that are raised" in checked(file)[1]


@pytest.mark.parametrize(
    ("top", "statement", "cause"),
    [
        ("class F(enum.Flag): A, B = 1, 2", "F.A | F.B; F(6 / 2)", "not an int"),
        ("(re.I | re.M).n = 0", "(re.I | re.M).n = key", "changes"),
        ("import numbers", "numbers.Number.register(str)", "`register`"),
        ("D = {n: 0 for n in range(60_000)}", "collections.ChainMap().new_child(D, a=key)", "D"),
        ("H = (str.__hash__,)", "H[0]('a')", "`__hash__`"),
        ("import datetime; D = [datetime.date.min]", "getattr(D[0], key[2], 0)", "a date"),
        ("", "str(type(self)) == \"<class '__main__.Rules'>\"", "the module's name"),
    ],
)
def test_a_library_may_keep_and_show_nothing_unseen(top, statement, cause, rules):
    strength, notes = checked(rules(top, f"{statement}\nreturn usual"))
    assert strength == "tested" and cause in notes


ANSWER = "def answer(self, outputs):\n        if len(outputs) > 999: {}\n        return '0'"
OUT = "@dataclasses.dataclass(frozen=True)\nclass Out:\n def keep(self):\n  global K\n  K = 1"


@pytest.mark.parametrize(
    ("top", "output", "statement"),
    [
        ("row = functools.cache(lambda: [0])", "row()", "outputs[0].reverse()"),
        ("row = functools.lru_cache(9)(lambda: [0])", "row()", "outputs[0].reverse()"),
        (f"K = 0\n{OUT}", "(K, Out())", "outputs[0][1].keep()"),
        ("import numpy; K = [0]; A = numpy.array([K, None], object)", "K[0]", "A[0][0] = 1"),
        (
            "class C:\n k = 0\n __radd__ = lambda c, _: c\nK = C()",
            "K.k",
            "new = 0; new += K; new.k = 1",
        ),
    ],
)
def test_an_answer_may_not_change_what_it_is_given(top, output, statement, rules):
    members = f"output = lambda self, state: {output}\n    {ANSWER.format(statement)}"
    assert "answer can change" in checked(rules(top, members=members))[1]


def test_a_validator_may_not_have_start_raise_a_bound(rules):
    members = (
        "def start(self, text):\n        global N\n        if int(text) > N: N = int(text)\n"
        "        return int(text), 0\n"
        "    def validate_input(self, text): self.start(text)"
    )
    assert (
        "validate_input can change N" in checked(rules("N = 9", "return usual", "Game", members))[1]
    )


@pytest.mark.parametrize(
    ("top", "statement"),
    [
        ("class P(typing.NamedTuple): x: int", "P(int(text))"),
        ("import logging; log = logging.getLogger('a')", "log.debug(text); logging.info(text)"),
        ("import networkx, time", "networkx.path_graph(3); time.perf_counter()"),
    ],
)
def test_a_validator_may_use_what_keeps_to_itself(top, statement, rules):
    members = f"def validate_input(self, text): {statement}"
    assert checked(rules(top, "return usual", "Game", members))[0] == "proved"


@pytest.mark.parametrize("line", ["sys.stderr.isatty()", "list(sys.path)", "typing.get_type_hints"])
def test_a_harmless_name_is_so_only_in_its_usual_form(line, rules):
    assert "may differ from run to run" in checked(rules(), rules(line, name="twin.py"))[1]


def test_a_very_long_expression_is_no_error(rules):
    long = " + ".join("1" * 400)
    twin = rules(f"N = {long}\nif {long}: pass", name="twin.py")
    assert checked(rules(), twin)[0] == "proved"


@pytest.mark.parametrize(
    ("top", "use", "store"),
    [
        ("C = types.SimpleNamespace(k=0); D = vars(C)", "C.k", "D.update(k=1)"),
        ("C = types.SimpleNamespace(k=0); D = vars(C)", "D['k']", "C.k = 1"),
        ("C = types.SimpleNamespace(k=0)", "C.k", "__c = C; __c.k = 1"),
        ("T = [0]", "T[0]", "global sorted; sorted = list.clear; sorted(T)"),
        ("T = []\nclass E(Exception): __notes__ = T", "len(T)", "E().add_note('')"),
        ("", "math.pi", "math.pi = 4"),
    ],
)
def test_a_reader_may_not_store_under_another_name(top, use, store, rules):
    members = READ.format(store)
    file = rules(f"import types\n{top}", f"{use}\nreturn usual", members=members)
    assert "read can change" in checked(file)[1]


def test_inputs_may_not_wait_while_a_table_is_changed(rules):
    members = "def inputs(self):\n        for n in 1, 0: T[0] = n; yield str(n)"
    file = rules("T = [0] * 200_000", "T[0]\nreturn usual", "Game", members)
    assert "inputs changes T as it goes" in checked(file)[1]


@pytest.mark.parametrize(
    ("more", "statement", "cause"),
    [
        (" k = lambda self: super().k", "B", "`B.k`"),
        ("B.other = A.k", "B", "`B.other`"),
        (" __new__ = staticmethod(typing.cast)", "B(X)", "changes X"),
    ],
)
def test_no_member_may_write_to_an_object_unseen(more, statement, cause, rules):
    top = (
        "class A: k = functools.cached_property(lambda self: 0)\n"
        f"class B(A):\n def __init__(self, _): self.n += 1\n{more}\n"
        "X = object.__new__(B); X.n = 0"
    )
    assert cause in checked(rules(top, f"{statement}\nreturn usual"))[1]


def test_a_scope_names_a_member_that_was_not_used(rules):
    file = rules(kind="Game", members="def move_gain(self, state, after, scale=1): return scale")
    assert "without their move_gain" in puzzleproof.check_claims(file).claims[0]["scope"]


@pytest.mark.parametrize(
    ("top", "use", "store"),
    [
        ("M = {}", "M.setdefault(0, [3, 4])", "M[0].reverse()"),
        (
            "import numpy; T = None",
            "global T; T = numpy.zeros(1) if T is None else T",
            "T.fill(4)",
        ),
        ("class C: pass\nA, B = C(), C(); A.k = 0; B.__dict__ = A.__dict__", "A.k", "B.k = 1"),
        ("T = [0]; _Rules__sorted = list.clear; __sorted = sorted", "T[0]", "__sorted(T)"),
    ],
)
def test_a_reader_may_not_change_what_the_search_has_stored(top, use, store, rules):
    members = READ.format(store)
    assert "read can change" in checked(rules(top, f"{use}\nreturn usual", members=members))[1]


def test_certify_warns_of_a_member_that_was_not_used(rules, cli, tmp_path):
    file = rules(kind="Game", members="def move_gain(self, state, after, scale=1): return scale")
    done = cli("certify", file, "-o", tmp_path / "made")
    assert done.returncode == 0 and "its own move_gain" in done.stderr


@pytest.mark.parametrize(
    ("top", "members"),
    [
        ("note = D.update", "def read(self, text): note(text)"),
        ("from copy import deepcopy as note", "def read(self, text): note([text], D)"),
        (
            "class Reader(list):\n def __call__(self, text): D[0] = 1",
            "read = Reader()",
        ),
        (
            "import logging; log = logging.Logger(''); log.seen = D",
            "def read(self, text): log.seen.clear()",
        ),
    ],
)
def test_a_reader_may_not_write_by_way_of_what_it_holds(top, members, rules):
    file = rules(f"D = collections.Counter()\n{top}", "D[0]\nreturn usual", members=members)
    assert "read can change" in load_puzzle(str(file), {}, Budget()).purity.doubt()


def test_an_abstract_member_is_a_mistake(rules):
    with pytest.raises(InputError, match="found that size is abstract"):
        checked(rules("import abc", members="size = abc.abstractmethod(lambda self: 0)"))


def test_a_star_import_does_not_make_a_program_a_file_of_rules(write):
    program = write("program.py", "from enum import *\nclass A(Enum): B = 1\nprint(input())")
    assert not Outline(str(program)).may_define_rules()


@pytest.mark.parametrize(
    ("top", "members", "cause"),
    [
        (
            "L = []",
            "def __init__(self): L.append(0)\n    output = classmethod(lambda c, s: c() and s)",
            "changes L",
        ),
        (
            "L = []\n@dataclasses.dataclass\nclass Base: max_operations: int = 9",
            "__repr__ = Base.__repr__; max_operations = property(lambda self: L.append(0) or 9)\n"
            "    output = lambda self, s: len(repr(self))",
            "changes L",
        ),
        (
            "D = collections.Counter()",
            "output = lambda self, s: len(D); read = lambda self, text: D._keep_positive()",
            "_keep_positive",
        ),
        (
            "class S(int): pass\nclass P:\n def __init__(self): self.real = 0",
            "output = lambda self, s: S(1).real\n    def read(self, text): S.real = P().real",
            "read can change real",
        ),
    ],
)
def test_code_that_no_name_leads_to_is_read_too(top, members, cause, rules):
    puzzle = load_puzzle(str(rules(top, members=members)), {}, Budget())
    assert cause in puzzle.table.doubt


def test_a_module_beside_the_file_has_no_parent(rules, write):
    write("config.py", "K = 1")
    write("helper.py", "try: from .config import K\nexcept ImportError: K = 5")
    file = rules("import helper", members="output = lambda self, state: state[0] % helper.K")
    assert puzzleproof.check_claims(file).claims[0]["facts"]["minimal"] == 10


@pytest.mark.parametrize("use", ["self.values()", "repr(self.start)"])
def test_the_rules_may_be_handed_on_by_a_method(use, rules):
    members = "k: int = 0; values = dataclasses.astuple\n    def read(self, text): self.k = 1"
    file = rules("@dataclasses.dataclass", f"{use}\nreturn usual", members=members)
    assert checked(file)[0] == "tested"
