"""A user's rules behind the guard: the methods that say what the inputs and their cases are."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from numbers import Integral
from random import Random
from typing import Any, TypeGuard, TypeVar

from ...errors import InputError, Undecided, ended, quoted
from ...models.kinds import CaseRules, offers, overrides
from ..inputs import name_of
from ..progress import Budget
from ..rules.guard import Form, Guard, Listing, a_state, a_text, is_encodable
from ..rules.libraries import is_own
from ..rules.purity import Purity
from ..rules.shapes import is_numpy_data
from ..rules.special import ORDINARY_METHODS, is_pythons
from ..rules.user_code import failure_of, shown
from .programs import EXAMPLES, like_one_of, refusal

MEANING = ORDINARY_METHODS - {
    "__format__",
    "__init__",
    "__new__",
    "__repr__",
    "__str__",
    "_generate_next_value_",
}


def is_whole(value: object) -> TypeGuard[Integral]:
    is_integer = isinstance(value, int) or is_numpy_data(type(value))
    return (
        is_integer
        and isinstance(value, Integral)
        and not isinstance(value, bool)
        and is_literal(value)
    )


def is_literal(value: object) -> bool:
    """Say whether a number or a text is what it seems, as no special method says otherwise."""
    members = (pair for base in filter(is_own, type(value).__mro__) for pair in vars(base).items())
    return all(name not in MEANING or is_pythons(member) for name, member in members)


def an_input(value: object) -> str | None:
    return None if isinstance(value, str) and is_encodable(value) else "the text of an input"


def a_case(value: object) -> str | None:
    return an_input(value) and "the text of a case"


def an_answer(value: object) -> str | None:
    return an_input(value) and "the text that a program prints"


FORMS: dict[str, Form | Listing] = {
    "inputs": Listing("inputs", an_input, at_least_one=True),
    "large_inputs": Listing("inputs", an_input),
    "split_cases": Listing("cases", a_case),
    "join_cases": an_input,
    "start": a_state,
    "write_answer": an_answer,
    "state_text": a_text,
}


@contextmanager
def rare_collections() -> Iterator[None]:
    """Python would spend a tenth of the time on looking for garbage among states that are kept."""
    earlier = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*earlier)


class GuardedCases:
    """Some rules, whose results raise an `InputError` if they have the wrong form.

    `forms` has those of the kind's own methods.
    """

    def __init__(
        self,
        rules: CaseRules[Any],
        forms: Mapping[str, Form | Listing],
        budget: Budget,
        purity: Purity | None,
    ) -> None:
        self.rules, self.budget = rules, budget
        self.guard = Guard(rules, {**FORMS, **forms}, budget, purity)
        self.splits, self.joins = offers(rules, "split_cases"), offers(rules, "join_cases")
        self.validates = offers(rules, "validate_input")
        self.noun = "case" if self.splits else "input"  # for sentences about what is searched

    def inputs(self) -> list[str]:
        texts = self.guard.call_twice("inputs")
        if self.guard.purity:
            with self.guard.in_files_folder():
                self.guard.purity.require_steady_listing("inputs")
        return list(dict.fromkeys(map(str.__str__, texts)))

    def large_inputs(self, random: Random) -> list[str]:
        return list(dict.fromkeys(map(str.__str__, self.guard.call("large_inputs", random))))

    def start(self, text: str) -> Any:
        return self.guard.call("start", text)

    def state_text(self, state: Any) -> str:
        if not overrides(self.rules, "state_text"):
            return shown(state)  # which survives a `repr` that fails, and cuts a long one
        text: str = self.guard.call("state_text", state)
        return text

    def state_line(self, state: Any) -> str:
        return " / ".join(self.state_text(state).splitlines())

    # ---- Cases

    @cached_property
    def listed(self) -> dict[str, list[str]]:
        """The cases of each listed input."""
        listed = {text: self.split(text) for text in self.inputs()}
        if not any(listed.values()):
            cause = "gave no cases, expected some in at least one listed input"
            raise self.guard.wrong("split_cases", [next(iter(listed))], cause)
        return listed

    def cases(self) -> list[str]:
        """Return the listed cases, simplest first. A repeat counts once."""
        return list(dict.fromkeys(case for cases in self.listed.values() for case in cases))

    def split(self, text: str) -> list[str]:
        if not self.splits:
            return [text]
        given = self.guard.methods.split_cases(text)
        if isinstance(given, set | frozenset):
            cause = "returned a set, expected a list of the cases in their order"
            raise self.guard.wrong("split_cases", [text], cause)
        cases: list[str] = self.guard.check("split_cases", [text], given)
        if (again := self.guard.call("split_cases", text)) != cases:
            raise self.guard.inconsistent("split_cases", [text], cases, again)
        return list(map(str.__str__, cases))  # a case is no more than its text

    def join(self, cases: Sequence[str]) -> str | None:
        """Return one input with these cases, or None if `validate_input` refuses that."""
        text: str = self.guard.call("join_cases", list(cases))
        if self.refusal(text):
            return None
        found = self.split(text)
        if len(found) != len(cases) or not all(map(self._is_same_case, cases, found)):
            cause = f"returned {shown(text)}, in which split_cases finds {shown(found)}"
            raise self.guard.wrong("join_cases", [list(cases)], f"{cause}, expected the same cases")
        return text

    def _is_same_case(self, case: str, other: str) -> bool:
        """Spacing may differ, if the rules ignore it."""
        if case == other:
            return True
        return case.split() == other.split() and bool(self.start(case) == self.start(other))

    # ---- Legal inputs

    @cached_property
    def examples(self) -> list[str]:
        """The first of the listed inputs, which may have no end."""
        return self.guard.first_values("inputs", EXAMPLES)

    @cached_property
    def lists_bare(self) -> bool:
        """Whether some listed input has no line end."""
        return not all(text.endswith("\n") for text in self.examples)

    def refusal(self, text: str) -> str | None:
        """Say what `validate_input` raises on a file with this input, if anything."""
        with self.guard.in_files_folder():
            error = refusal(self.rules, ended(text), self.lists_bare) if self.validates else None
        return failure_of(error) if error else None

    def require_legal(self, text: str, source: str) -> None:
        """Raise if `validate_input` refuses an input that the method `source` gave."""
        if why := self.refusal(text):
            cause = f"{why}, expected it to accept an input from {source}"
            raise self.guard.wrong("validate_input", [text], cause)


# ---- An input from a file. Only the rules know its form, so the text goes to them whole.

Read = TypeVar("Read")


def as_input(rules: GuardedCases, path: str, text: str) -> str:
    """Return the text that came from this file as the rules expect it."""
    examples = rules.examples
    if not text.strip() and all(example.strip() for example in examples):
        cause = f"found nothing, expected an input such as {quoted(examples[-1].rstrip())}"
        raise InputError(name_of(path), 1, cause)
    return like_one_of(examples, text)


def legal_input(rules: GuardedCases, path: str, text: str) -> tuple[str, list[str]]:
    """Return a file's text as the rules expect it, and its cases, unless the rules refuse it."""
    text = as_input(rules, path, text)
    if rules.refusal(text):  # a validator is stricter about spaces than a person who types
        text = like_one_of(rules.examples, "\n".join(map(str.rstrip, text.split("\n"))))
    if refusal := rules.refusal(text):
        cause = f"found {quoted(text.rstrip())}, expected a legal input; validate_input {refusal}"
        raise InputError(name_of(path), None, cause)
    return text, try_reading(rules.split, path, text)


def try_reading(read: Callable[[str], Read], path: str, text: str) -> Read:
    """Hand some of a file's text to the user's code, and blame the file for what that raises."""
    try:
        return read(text)
    except (InputError, Undecided, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        cause = f"found {quoted(text.rstrip())}, expected an input of this puzzle; reading it"
        raise InputError(name_of(path), None, f"{cause} {failure_of(error)}") from None
