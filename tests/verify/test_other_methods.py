"""A method that no search calls must not change what the searched ones read."""

import pytest
from rule_files import checked, rule_writer

from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import load_puzzle

LAZY = "table = functools.cached_property(lambda self: {'n': 0})"


@pytest.fixture
def rules(write):
    return rule_writer(write)


def test_a_method_that_no_search_calls_may_use_chance(rules):
    members = "def inputs(self): return [str(random.Random(n).randrange(9)) for n in range(5)]"
    dispatch = "getattr(self, 'player')(usual)\nreturn usual"
    assert checked(rules("import random", dispatch, "Game", members))[0] == "proved"


@pytest.mark.parametrize("stored", ["self.header = text", "global header; header = text"])
def test_a_case_may_not_depend_on_its_input(stored, rules):
    members = f"def split_cases(self, text): {stored}; return [text]"
    hook = f"{stored.split()[-3]}\nreturn usual"
    assert checked(rules("header = '6'", hook, "Game", members))[0] == "tested"


@pytest.mark.parametrize(
    ("kind", "method"), [("Game", "validate_input"), ("Solitaire", "solve"), ("Machine", "read")]
)
def test_no_other_method_may_store_a_header(kind, method, rules):
    members = f"k = 1\n    def keep(self): self.k = 1\n    def {method}(self, text): self.keep()"
    path = rules("", "self.k\nreturn usual", kind, members)
    doubt = load_puzzle(str(path), {}, Budget()).purity.doubt()
    assert doubt == f"{method} can change Rules.k, which is not in the state"


@pytest.mark.parametrize(
    ("statement", "strength"),
    [
        ("kept = HEADER; kept['k'] = [0]", "tested"),
        ("HEADER['k'][0] = 0", "tested"),
        ("config.read(text)", "tested"),
        ("setattr(self, 'k', 0)", "tested"),
        ("globals().update(HEADER=HEADER)", "tested"),
        ("found = []; found.append(HEADER['k'][0] + config.K + self.k)", "proved"),
        ("self.moves((1, 0)); import random; random.Random(0).shuffle([])", "proved"),
    ],
)
def test_another_method_must_have_no_means_to_store_a_header(statement, strength, rules, write):
    write("config.py", "K = 0\ndef read(text):\n global K\n K = 0")
    members = f"k = 0\n    def validate_input(self, text): {statement}"
    hook = "return usual[HEADER['k'][0] + config.K + self.k :]"
    file = rules("import config; HEADER = {'k': [0]}", hook, "Game", members)
    assert checked(file)[0] == strength


@pytest.mark.parametrize(
    ("members", "store", "use"),
    [
        ("", "self.n = 1", "getattr(self, 'n', 0)"),
        ("", "self.n = 1", "hasattr(self, 'n')"),
        ("", "global N; N = 1", "key is None and N"),
        (LAZY, "self.table['n'] = 1", "self.table['n']"),
        (LAZY, "self.table = {'n': 1}", "self.table['n']"),
        ("get = staticmethod(functools.cache(lambda: {}))", "self.get()['n'] = 1", "self.get()"),
        ("n = 0; line = '{0.n}'", "self.n = 1", "self.line.format(self)"),
        ("", "self.__class__ = Rules", "pass"),
        ("f = staticmethod(functools.cache(max))", "self.f(0, 1.0)", "self.f(0, 1)"),
        ("n = 0", "functools.update_wrapper(self, Rules())", "self.n"),
        (f"{LAZY}; M = {{}}", "self.table['n'] = 1", "self.M.setdefault(0, 0), self.table"),
        ("N = ['a', 'b']; operations = lambda s: s.N", "self.operations().sort()", "self.N[0]"),
        (
            "n = 0\n    def start(self, n=None):\n        if n: self.n = n\n        return 0, 0",
            "self.start(1)",
            "self.n",
        ),
    ],
)
def test_a_header_may_not_be_stored_in_what_is_made_later(members, store, use, rules):
    def with_read(statement):
        reading = f"{members or 'pass'}\n    def read(self, text): {statement}"
        return checked(rules(), rules("", f"{use}\nreturn usual", members=reading, name="twin.py"))

    own = "found = []; found += self.operations(); found.sort(); count = 0; count += 1"
    assert with_read("pass" if "def start" in members else own)[0] == "proved"
    assert "read can change" in with_read(store)[1]


def test_a_reader_may_not_have_a_searched_method_store_a_header(rules):
    hook = "if key[2] == 'header': K[0] = 1\nreturn usual[K[0] :]"
    assert checked(rules(), rules("K = [0]", hook, name="twin.py"))[0] == "proved"
    members = "def read(self, text): self.step((0, 0), 'header')"
    assert checked(rules(), rules("K = [0]", hook, members=members, name="twin.py"))[0] == "tested"


def test_another_method_may_make_and_change_objects_of_its_own(rules):
    top = (
        "@dataclasses.dataclass(frozen=True)\nclass P:\n x: int\n"
        " def __post_init__(self): object.__setattr__(self, 'x', abs(self.x))\n"
        "class Node:\n def __init__(self): self.x = 0"
    )
    members = (
        "k = 0\n    def validate_input(self, text): node = Node(); node.x = getattr(P(1), 'x')"
    )
    assert checked(rules(top, "return usual[P(self.k).x :]", "Game", members))[0] == "proved"


@pytest.mark.parametrize("change", ["self.table['n'] = 1", "self.table = {'n': 1}"])
def test_a_cached_property_that_inputs_changes(change, rules):
    members = f"{LAZY}\n    def inputs(self): {change}; return ['3']"
    assert (
        "changes self.table" in checked(rules("", "self.table\nreturn usual", "Game", members))[1]
    )


def test_an_attribute_that_only_inputs_makes_is_a_change(rules):
    members = "def inputs(self): self.calls = itertools.count(); return ['3']"
    assert (
        "changes self.calls"
        in checked(rules("", "next(self.calls)\nreturn usual", "Game", members))[1]
    )


def test_a_validator_may_not_change_a_table_that_the_rules_read(rules):
    members = "def validate_input(self, text): HEADER['k'] = 0"
    file = rules("HEADER = {'k': 0}", "return usual[HEADER['k'] :]", "Game", members)
    strength, notes = checked(file)
    assert strength == "tested" and "validate_input can change HEADER" in notes


@pytest.mark.parametrize(
    "line",
    [
        "type(self).hook.__globals__['K'][0] = 6",
        "getattr(type(self).hook, '__globals__')['K'][0] = 6",
        "row = Words().split(); row[0] = 6",
        "row = 0; row += Words(); row[0] = 6",
    ],
)
def test_a_reader_may_not_change_a_constant_by_a_detour(line, rules):
    top = "K = [5]\nclass Words:\n METHOD = lambda *given: K"
    top = top.replace("METHOD", "split" if "split" in line else "__radd__")
    body = f"        if len(text) > 999: {line}\n        return text.split()[1:]"
    members = f"def read(self, text):\n{body}"
    strength, notes = checked(rules(top, "K[0]\nreturn usual", members=members))
    assert strength == "tested" and "read can change" in notes
