"""The dry run of a call against the real call: they must take the same way, or it must stop."""

import pytest
from test_translator import cell

from puzzleproof.verify.smt.purity import DryRun
from puzzleproof.verify.smt.source import NotUnderstood


def function(*lines):
    return cell("def f(words):\n" + "".join(f"    {line}\n" for line in lines))["f"]


@pytest.mark.parametrize(
    "body",
    [
        "words.sort(key=lambda word: seen.append(len(words)) or word)",
        "words.sort(key=int)",
        "numbers = seen[0] = map(int, words); list(numbers)",
        "a = b = {1}; a |= {2}; seen[0] = sorted(b)",
        "a = b = frozenset([1]); a |= {2}; seen[0] = sorted(b)",
        "a = b = {1, 2}; a -= {2}; a ^= {3}; seen[0] = sorted(b & {1, 3})",
        "seen[0] = f'{words[0]!r:>5}{len(words):{len(words)}}'",
        "print(10**5000)",
    ],
)
def test_it_returns_what_python_does(body):
    f = function(
        "seen = [[]]",
        f"try: {body}",
        "except ValueError: seen.append('raised')",
        "return words, list(seen[0]), seen[1:]",
    )
    assert DryRun(f)(["3", "x", "1"]) == f(["3", "x", "1"])


@pytest.mark.parametrize(
    "call",
    [
        "{1} + {2}",
        "{1} / {2}",
        "set(values=[])",
        "frozenset(values=[])",
        "iter(values=[])",
        "str(value=1)",
        "print(end=5)",
    ],
)
def test_it_never_misses_the_handler_that_python_takes(call):
    """That handler could count the calls, and go wrong on a late one."""
    f = function(f"try: {call}", "except KeyError: pass", "except TypeError: return 'unseen'")
    assert f([]) == "unseen"
    with pytest.raises(NotUnderstood, match=r"this (use of a value|operator), at line 2 of"):
        DryRun(f)([])


@pytest.mark.parametrize("call", ["bytes(10**30)", "bytearray(10**30)", "b''.ljust(10**30, b' ')"])
def test_nor_the_handler_of_a_byte_string_that_is_too_large(call):
    f = function(f"try: {call}", "except OverflowError: return 'unseen'")
    assert f([]) == "unseen"
    with pytest.raises(NotUnderstood, match="making a byte string, at line 2 of"):
        DryRun(f)([])


def test_a_format_that_could_change_its_value_is_refused():
    with pytest.raises(NotUnderstood, match="a conversion with a computed format"):
        DryRun(function("return f'{words!r:{words.pop()}}'"))(["9"])


@pytest.mark.parametrize(
    ("call", "what"),
    [
        ("sum({('a',), ('b',)}, start=())", "the order of a set"),
        ("min({(0, 0), (1, 1), (2, 2), (2, 'x')})", "this use of a value"),
    ],
)
def test_a_builtin_that_could_feel_the_order_of_a_set_is_refused(call, what):
    with pytest.raises(NotUnderstood, match=f"{what}.*, at line 2 of"):
        DryRun(function(f"return {call}"))([])


def confirmed(loading):
    f = cell(f"{loading}\ndef f(words):\n    return 'a' in X\n")["f"]
    dry_run = DryRun(f)
    dry_run([])
    dry_run.confirm([([], f([]))])
    return f([])


@pytest.mark.parametrize(
    "loading",
    [
        "X = {'a', 'b'}; X = list(X)[:1]",
        "S = {'a', 'b'}; X = list(S)[:1]; del S",
        "X = '%s' % {'a', 'b'}",
        "X = list(next(map(set, ['ab'])))[:1]",
        "import collections; D = collections.defaultdict(set); D[0].update('ab'); X = list(D[0])",
        "K = {'a': 0, 'b': 0}.keys(); X = list(K - [])[:1]",
    ],
)
def test_a_constant_made_from_the_order_of_a_set_is_refused(loading):
    with pytest.raises(NotUnderstood, match="the order of a set, with which loading"):
        confirmed(loading)


@pytest.mark.parametrize(
    "loading",
    ["X = {'a', 'b'} - set()", "X: set[str] = set('ab')", "S = {'a', 'b'}; X = sorted(S)[:1]"],
)
def test_but_not_one_that_ignores_it(loading):
    assert confirmed(loading)
