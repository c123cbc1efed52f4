"""All that a program can do to the world outside it: make a text, write it, read and exit.

Python writes known data. An unknown number becomes a part of a `Text`, and so does whatever could
show an address or the order of a set, as a part of which nothing is known.
"""

from __future__ import annotations

import ast
import re
import string
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from . import operations as do
from .objects import DATACLASS, FROZEN, RECORD, EnumClass, Instance, Tagged
from .operations import SETS, call, known, native, refuse, truth
from .paths import Raised, Refusal, current
from .sequences import Items
from .values import (
    Encoded,
    Number,
    Routine,
    StandIn,
    Text,
    digits_in,
    integer,
    is_bool,
    joined,
    known_integer,
    number,
)

PLAIN = (int, bool, float, str, bytes, range, type(None))
MOST_DIGITS = 2000  # Python refuses to write a number with some more
LEAST_RECURSION_LIMIT = 1000  # Python's default


# ---- The text of a value: `str`, `repr`, f-strings, `%` and `format`


def is_plain(value: Any) -> bool:
    """Whether it is known data that holds nothing with an address or an unknown order."""
    if any(value is shown for shown in current().being_shown):  # Python would write "..."
        raise Refusal("a text that is made while that same text is being made")
    if type(value) in (tuple, list, deque, dict):
        return all(map(is_plain, value.items() if type(value) is dict else value))
    return type(value) in PLAIN


def text(value: Any, how: Any = str) -> Any:
    """`how` is `str` or `repr`."""
    if is_plain(value):
        return native(how, value)
    if isinstance(value, Number):
        if digits_in(value.term) > MOST_DIGITS:
            value.refuse()
        return str(truth(value)) if is_bool(value) else Text((value,))
    if isinstance(value, Instance | Tagged):
        return _object_text(value, how)
    if isinstance(value, Text) or (isinstance(value, StandIn) and value.is_printable):
        return value if type(value) is Text and how is str else Text((None,))
    if isinstance(value, StandIn):
        made = value.intercept(how.__name__, (value,), {})
        return value.refuse() if made is NotImplemented else made
    if type(value) not in (tuple, list, deque, dict, *SETS):
        refuse("the text of", value)
    if type(value) in SETS and not is_plain(tuple(value)):
        raise Refusal("the text of a set of objects")
    if type(value) is dict:  # which a `__repr__` must not change, even for a moment
        return _text_of_parts(value, ((key, value[key]) for key in do.items_of(value)))
    return _text_of_parts(value, list(value))


def _text_of_parts(whole: Any, parts: Iterable[Any]) -> Text:
    """Nothing is known of it, but to make it may fail, or call a `__repr__`."""
    being_shown = current().being_shown
    being_shown.append(whole)
    try:
        for part in parts:
            text(part, repr)
    finally:
        being_shown.pop()
    return Text((None,))


def _object_text(value: Instance | Tagged, how: Any) -> Any:
    owner = value.owner
    is_enum = isinstance(owner, EnumClass)
    if how is str and getattr(owner, "shows_values", False) and "__str__" not in owner.members:
        return text(value.fields["value"])
    # An enum's own `str` does not go through `repr`.
    for name in ["__str__"] * (how is str) + ["__repr__"] * (how is repr or not is_enum):
        if name in owner.members:
            # Python leaves out a call that would repeat itself, so one must change nothing.
            made = current().executor.pure(call, value)(owner.member(name, value))
            if type(made) not in (str, Text):  # Python would hand on a `StrEnum` as it is
                refuse(f"a `{name}` that returns", made)
            return made
    if owner.kind in (RECORD, DATACLASS, FROZEN):
        fields = value.row() if isinstance(value, Instance) else value.fields.values()
        return _text_of_parts(value, fields)
    if is_enum and not is_plain(value.fields["value"]):
        raise Refusal("the text of this constant")
    return _text_of_parts(value, [value.fields["value"]] if is_enum and how is repr else [])


def formatted(value: Any, form: Any = "", /) -> Any:
    if type(form) is not str:
        refuse("a format of type", form)
    if not form:
        return text(value)
    if isinstance(value, Number) and re.fullmatch(r"[<>^]?\d{0,3},?d?", form, re.ASCII):
        return text(value) if form == "d" and not is_bool(value) else text([value])
    if type(value) not in PLAIN or form.endswith("n"):  # `n` asks the locale
        refuse("this format of", value)
    return native(format, value, form)


def percent(template: str, given: Any) -> Any:
    if is_plain(given):
        return native(str.__mod__, template, given)
    if isinstance(given, StandIn) and (given.endless or isinstance(given, Items)):
        raise Refusal("`%` with what may be a tuple of unknown length", "use an f-string")
    values = list(given) if isinstance(given, tuple) else [given]
    pieces = re.split(r"(%.?)", template)
    if {*pieces[1::2]} - {"%s", "%r", "%d"} or len(pieces[1::2]) != len(values):
        raise Refusal("this use of `%` on a text", "use an f-string")
    for at, value in zip(range(1, len(pieces), 2), values, strict=True):
        if pieces[at] == "%d":
            pieces[at] = (
                percent("%d", (value,)) if is_plain(value) else text(number(integer(value)))
            )
        else:
            pieces[at] = text(value, repr if pieces[at] == "%r" else str)
    return joined(pieces)


def format_method(template: str, /, *values: Any, **named: Any) -> Any:
    if type(template) is not str:  # Python may give a constant of an enum back as it is
        refuse("`format` of", template)
    if is_plain((values, named)) and not re.search(r"\{[^}]*[.\[n]", template):
        return native(str.format, template, *values, **named)
    try:
        pieces, fields = [], list(string.Formatter().parse(template))
    except ValueError:  # Python would first format the values that come before the fault
        raise Refusal("a text for `format` whose braces do not match") from None
    given = {str(place): value for place, value in enumerate(values)} | named
    names = [name for _, name, _, _ in fields if name is not None]
    if names == [""] * len(values):
        names = [str(place) for place in range(len(values))]
    if not set(names) <= set(given) or not all(map(str.isidentifier, named)):
        raise Refusal("this use of `format`", "use an f-string")
    for literal, name, form, conversion in fields:
        if conversion or "{" in (form or ""):
            raise Refusal("this use of `format`", "use an f-string")
        pieces += [literal, "" if name is None else formatted(given[names.pop(0)], known(form))]
    return joined(pieces)


# ---- Reading, writing and exiting


class NoInput(StandIn):
    """Standard input where there is none. Its methods can be named, but not called."""

    what, advice = "the reading of input", 'put it under `if __name__ == "__main__":`'

    def __init__(self, layer: str = "text") -> None:
        self.layer = layer  # or "buffer", or "method"

    def attribute(self, name: str) -> Any:
        if name == "buffer" and self.layer == "text":
            return NoInput(name)
        is_method = name in ("read", "readline", "readlines") and self.layer != "method"
        return NoInput("method") if is_method else self.refuse()


class Console:
    """The world outside a program. This one has no input, and what is written cannot be read."""

    stdin: StandIn = NoInput()
    state: Any = None  # a value to keep in every snapshot

    def input(self) -> Any:
        self.stdin.refuse()

    def open(self) -> StandIn:
        """What `open(0)` gives."""
        self.stdin.refuse()

    def write(self, text: str | Text, is_buffer: bool) -> None:
        pass

    def new_list(self, node: ast.expr | None, made: list[Any]) -> Any:
        """The value of the list display at this node."""
        return made

    def lines_at_once(self, node: ast.ListComp, source: Any) -> Any:
        """The value of a comprehension that only strips the lines of the input, or else None."""

    def repeated(self, node: ast.BinOp, made: list[Any], count: Number) -> Any:
        """The value of `[item] * count` at this node."""
        return do.operate("*", made, count)


class Output(StandIn):
    what = "this use of a file"

    def __init__(self, is_standard: bool, is_buffer: bool = False) -> None:
        self.is_standard, self.layer = is_standard, "buffer" if is_buffer else "text"

    def attribute(self, name: str) -> Any:
        if name == "buffer" and self.layer == "text":
            return Output(truth(self.is_standard), is_buffer=True)
        if name not in ("write", "writelines", "flush"):
            self.refuse()
        return Routine(getattr(Output, name), self)

    def write(self, written: Any, /) -> Any:
        if self.layer == "buffer":
            if type(written) is not Encoded and not (type(written) is bytes and written.isascii()):
                do.refuse("writing to a buffer", written)
            written = written.text if isinstance(written, Encoded) else written.decode()
        written = joined([written])
        for part in written.parts if isinstance(written, Text) else [written]:
            if isinstance(part, str) and re.search("[\ud800-\udfff]", part):
                raise Refusal("the writing of a text that has no UTF-8")
        if truth(self.is_standard):
            current().executor.console.write(written, self.layer == "buffer")
        return StandIn() if isinstance(written, Text) else len(written)

    def writelines(self, lines: Any, /) -> None:
        call(current().executor.loops["write"], Routine(Output.write, self), lines)

    def flush(self) -> None:
        pass


def print_values(
    *values: Any, sep: Any = None, end: Any = None, file: Any = None, flush: Any = 0
) -> None:
    output = Output(is_standard=True) if file is None else file
    if not isinstance(output, Output) or not {type(sep), type(end)} <= {str, type(None)}:
        raise Refusal("these arguments of `print`")
    truth(flush)
    for place, value in enumerate(values):
        if place:
            output.write(" " if sep is None else sep)
        output.write(text(value))
    output.write("\n" if end is None else end)


def _read_line(prompt: Any = "", /) -> Any:
    if type(prompt) is not str or prompt:
        print_values(prompt, end="")
    return current().executor.console.input()


def _open_input(file: Any, mode: Any = "r", /) -> Any:
    if type(file) is not int or file != 0 or known(mode) != "r":
        raise Refusal("a file other than standard input")
    return current().executor.console.open()


def _exit_with(status: Any = None, /) -> None:
    raise Raised(SystemExit, status)


class Quit(Raised):
    """What `exit` and `quit` raise. Unlike `sys.exit`, they close standard input first."""


def _quit_with(status: Any = None, /) -> None:
    raise Quit(SystemExit, status)


def _set_recursion_limit(limit: Any, /) -> None:
    if not LEAST_RECURSION_LIMIT <= known_integer(limit) < 2**31:
        raise Refusal("such a limit on recursion")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exit": _quit_with,
    "format": formatted,
    "input": _read_line,
    "open": _open_input,
    "print": print_values,
    "quit": _quit_with,
    "repr": lambda value, /: text(value, repr),
    "str": lambda value="", /: text(value),
    "sys.exit": _exit_with,
    "sys.setrecursionlimit": _set_recursion_limit,
}
