"""The usual slips, as far as one failed run and the source show them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...errors import quoted
from .attempt import Attempt, first_difference, tokens
from .process import STACK_OVERFLOW

PYTHON_2 = "This looks like Python 2, but it is run as Python 3: use input(), print() and range()."
TOO_DEEP = "This looks like a stack overflow: does the recursion always end?"
RECURSION_LIMIT = (
    "This is a stack overflow at Python's recursion limit: if the recursion does end, raise the "
    "limit with sys.setrecursionlimit."
)
UNSTEADY = (
    "It answers differently when run again on the same input: look for a variable that is never "
    "initialised, an index out of range, or a use of randomness, the clock or a set's order."
)
SHARED_FOLDER = (
    "Several copies of the command ran at once: if it keeps a file of its own, use --jobs 1."
)

SIGNS_OF_PYTHON_2 = re.compile(
    r"Missing parentheses in call to '(print|exec)'"
    r"|NameError: .*name '(raw_input|xrange|unicode|unichr|long|basestring)' is not defined"
    r"|has no attribute '(maxint|iteritems|itervalues|iterkeys|has_key)'"
)
SIGNS_OF_OVERFLOW = re.compile(
    rf"{STACK_OVERFLOW}|StackOverflowError|overflowed its stack|call stack size|SystemStackError"
    r"|stack level too deep|(\tat .*\n)\1{7}"
)
SIGNS_OF_A_MISSING_FILE = re.compile("FileNotFound|NoSuchFile|No such file or directory|ENOENT")
PROMPT = re.compile(r"[^\W\d]\)? ?[:?>=]|\b(?i:enter|please|input|answer is|total is)\b")


def of_compiling(messages: str) -> list[str]:
    return [PYTHON_2] if SIGNS_OF_PYTHON_2.search(messages) else []


def of_running(attempt: Attempt, source: str) -> Iterator[str]:
    assert attempt.fault
    yield from of_compiling(attempt.errors)
    if "RecursionError" in attempt.errors:
        yield RECURSION_LIMIT
    elif SIGNS_OF_OVERFLOW.search(f"{attempt.fault.reason}\n{attempt.errors}"):
        yield TOO_DEEP
    yield from _files(attempt, source)
    if attempt.ruling == "WA":
        yield from _words(attempt.expected, attempt.answer)
        yield from _wrapped(attempt.expected, attempt.answer)


def _files(attempt: Attempt, source: str) -> Iterator[str]:
    clues = "\n".join([source, attempt.errors, *attempt.other_files])
    misspelt = False
    for name in attempt.named_files:
        spellings = re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", clues, re.IGNORECASE)
        quoted_rightly = f'"{name}"' in source or f"'{name}'" in source
        wrong = [each for each in spellings if each != name]
        if wrong and not quoted_rightly and (attempt.ruling != "WA" or name not in spellings):
            misspelt = True
            yield f"It names the file {wrong[0]}, but that is {name}: letter case matters."
    if misspelt:
        return
    if attempt.other_files and not attempt.answer.strip():
        yield (
            f"It wrote the file {quoted(attempt.other_files[0])}, which is not read: "
            "print the answer, and open no file for it."
        )
    elif SIGNS_OF_A_MISSING_FILE.search(attempt.errors):
        there = " and ".join(attempt.named_files)
        where = f"the only files are {there}" if there else "the input comes on standard input"
        yield f"It opens a file that is not there: {where}."


def _words(expected: str, answer: str) -> Iterator[str]:
    prompt = PROMPT.search(answer)
    if prompt and prompt[0] not in expected:
        start = answer.rfind("\n", 0, prompt.start()) + 1
        line = answer[start:].partition("\n")[0].strip()
        yield (
            f"The output seems to hold a prompt or a label, in {quoted(line)}: "
            "print nothing but the answer."
        )
    elif answer and tokens(answer.lower()) == tokens(expected.lower()):
        yield "The answer differs only in letter case, which matters."


def _wrapped(expected: str, answer: str) -> Iterator[str]:
    """Whether the first wrong number is the right one, cut down to so many bits."""
    differing = first_difference(expected, answer)
    if all(re.fullmatch("-?[0-9]{1,40}", each) for each in differing):
        right, got = map(int, differing)
        for bits in 16, 32, 64:
            fits = -(2 ** (bits - 1)) <= got < 2**bits
            if fits and got != right and (right - got) % 2**bits == 0:
                yield (
                    f"The answer {got} is {right} cut down to {bits} bits: this looks like an "
                    "overflow, so use a wider integer type."
                )
                return
