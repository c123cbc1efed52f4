"""A machine's operations, inputs and answers, as its rules give them through the guard."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from ....errors import InputError, ended, quoted
from ....models.kinds import BadLine, Machine, overrides
from ...progress import Budget
from ...rules.guard import Form, Guard, Listing, a_state, a_text, anything, is_encodable
from ...rules.purity import Purity
from ...rules.user_code import failure_of, mistake, shown

Word = tuple[str, ...]  # a sequence of operations

MAX_NAMES = 100_000
BATCH = 65_536  # outputs that the default answer prints at a time


def _operations_read(value: object) -> str | None:
    """The form of `read`'s result. A text will do, as its letters may be the operations."""
    is_listing = isinstance(value, Iterable) and not isinstance(value, bytes)
    return None if is_listing else "a list of operations"


# Outputs may be anything, and are compared by their labels.
FORMS: Mapping[str, Form | Listing] = {
    "start": a_state,
    "operations": Listing("names", a_text, at_least_one=True, allows_dict=True, sort=sorted),
    "step": a_state,
    "output": anything,
    "answer": a_text,
    "write": a_text,
    "read": _operations_read,
}


def guard_on(rules: Machine[Any], purity: Purity | None = None) -> Guard:
    return Guard(rules, FORMS, Budget(), purity)


def operations_of(rules: Machine[Any], purity: Purity | None = None) -> Word:
    """Return the operations' names, in an order that is the same in every run."""
    guard = guard_on(rules, purity)
    names = tuple(guard.first_values("operations", MAX_NAMES + 1))
    if len(names) > MAX_NAMES:
        raise guard.wrong("operations", (), f"gave too many names, expected at most {MAX_NAMES:,}")
    if not overrides(rules, "write"):  # the default puts each name on a line
        for name in names:
            if not name.isprintable() or name.split() != name.split(" "):
                expected = "one line of words with single spaces between"
                raise guard.wrong("operations", (), f"gave {shown(name)}, expected {expected}")
    if not is_encodable("".join(names)):
        raise guard.wrong("operations", (), "gave a name that cannot be written in UTF-8")
    ((commonest, times),) = Counter(names).most_common(1)
    if times > 1:
        cause = f"gave {shown(commonest)} twice, expected each name once"
        raise guard.wrong("operations", (), cause)
    return names


def outputs_after(rules: Machine[Any], operations: Iterable[str]) -> Iterator[object]:
    """Run the machine, and yield each operation's output. Exported programs copy this."""
    state, step, output = rules.start(), rules.step, rules.output
    for operation in operations:
        state = step(state, operation)
        yield output(state)


def answer_of(rules: Machine[Any], outputs: list[object]) -> str:
    """Return what a program prints for these outputs: nothing, or whole lines."""
    text = guard_on(rules).call("answer", outputs)
    return ended(text) if text else ""


def answer_to(rules: Machine[Any], operations: Iterable[str]) -> str:
    """Return what a program prints for these operations."""
    return answer_of(rules, list(outputs_after(rules, operations)))


def answer_in_pieces(rules: Machine[Any], operations: Iterable[str]) -> Iterator[str]:
    """Yield that answer as runs of whole lines. The default one never holds all the outputs."""
    outputs = outputs_after(rules, operations)
    if overrides(rules, "answer"):
        if answer := answer_of(rules, list(outputs)):
            yield answer
        return
    while batch := list(islice(outputs, BATCH)):
        yield answer_of(rules, batch)


def input_of(rules: Machine[Any], operations: Sequence[str]) -> str:
    """Return the text of the input that holds these operations."""
    return ended(guard_on(rules).call("write", list(operations)))


def operations_in(rules: Machine[Any], text: str, file: str) -> list[str]:
    """Read the operations in an input. Whatever `read` raises is blamed on the input `file`."""
    guard, operations = guard_on(rules), operations_of(rules)
    ending = "\n" if guard.call("write", [operations[0]]).endswith("\n") else ""
    text = text.rstrip("\n") + ending  # `read` gets the text as `write` would end it
    try:
        result = rules.read(text)
        found = [] if _operations_read(result) else list(result)  # a generator raises only here
    except BadLine as bad:
        line, got, expected = bad.args
        cause = f"found {quoted(got) if got else 'the end'}, expected {expected}"
        raise InputError(file, None if overrides(rules, "read") else line, cause) from None
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(file, None, f"read() {failure_of(error)}") from None
    guard.check("read", (text,), result)
    known = set(operations)
    for number, name in enumerate(found, 1):
        if not (isinstance(name, str) and name in known):
            cause = f"read() gave {shown(name)} as operation {number:,}"
            raise InputError(file, None, f"{cause}, expected one of {shown(sorted(known))}")
    return found


def confirm_texts(rules: Machine[Any], word: Word) -> None:
    """Raise unless `write` and `answer` give the same when asked twice, and `read` undoes `write`.

    Each call gets a list of its own, since a method is free to use its list up.
    """
    guard = guard_on(rules)
    text, again = input_of(rules, word), input_of(rules, word)
    if text != again:
        raise guard.inconsistent("write", (list(word),), text, again)
    answer, again = answer_to(rules, word), answer_to(rules, word)
    if answer != again:
        raise guard.inconsistent("answer", (list(outputs_after(rules, word)),), answer, again)
    try:
        read_back = operations_in(rules, text, f"the input {shown(text)}")
    except InputError as error:
        fault = str(error)
    else:
        if tuple(read_back) == word:
            return
        fault = f"{shown(text)} is read as {shown(read_back)}"
    culprit = rules.read if overrides(rules, "read") else rules.write
    raise mistake(culprit, f"expected read to undo write({shown(list(word))}), but {fault}")
