"""Any well-formed input, the place in it at which a proof stands, and how a program reads it.

The input is a list of lines. The proof always stands at one data set, and in a loop over its
operations at one turn. Only that set's count, the next count and that turn's operation can be read.
"""

from __future__ import annotations

import ast
from collections import deque
from functools import cache
from typing import Any, NamedTuple, Self

import z3

from ....smt.containers import next_mapped, text_method
from ....smt.formulas import Term, implies, remembered, simplified
from ....smt.library import builtin
from ....smt.operations import Derived
from ....smt.paths import Raised, Refusal, current
from ....smt.values import END, Iterator, Number, Routine, StandIn, Text, integer, number
from .task import Task

LINES, ALL_SETS = z3.Ints("LINES ALL_SETS")  # in the whole input; the closing 0 is no data set
READ_IN_TURN = "each turn of one loop reads only its own operation"


class DataSet(NamedTuple):
    """One data set, or the closing 0, which has the length 0."""

    index: Term  # the number of data sets before it
    line: Term  # the number of lines before its count
    length: Term
    answer: Term  # its total, if the task has totals
    next_length: Term

    @classmethod
    @cache
    def first(cls, multi: bool) -> DataSet:
        prefix = "FIRST_" if multi else ""
        return cls(0, 0, *(z3.Int(prefix + name) for name in ("COUNT", "ANSWER", "NEXT_COUNT")))

    @classmethod
    @cache
    def any(cls, suffix: str) -> DataSet:
        names = "SETS", "LINE", "COUNT", "ANSWER", "NEXT_COUNT"
        return cls(*(z3.Int(name + suffix) for name in names))

    @property
    @remembered
    def end(self) -> Term:
        """The number of the first line after it."""
        return self.line + 1 + self.length

    @remembered
    def operation_line(self, done: Term) -> Term:
        """The number of the line with the operation that follows `done` others."""
        return self.line + 1 + done

    @remembered
    def facts(self, multi: bool) -> list[Term]:
        """What holds of a data set that is not the closing 0."""
        if not multi:
            return [self.end == LINES]
        is_last = [self.index + 1 == ALL_SETS, self.end + 1 == LINES]
        is_not_last = [self.index + 1 < ALL_SETS, self.end + self.next_length + 2 <= LINES]
        return [
            self.next_length >= 0,
            implies(self.next_length == 0, z3.And(is_last)),
            implies(self.next_length > 0, z3.And(is_not_last)),
        ]


class Turn:
    """One operation, after `done` others. What is not given is chosen when it is first needed."""

    def __init__(self, done: Term, operation: str | None = None, label: str | None = None) -> None:
        self.done, self._operation, self._label = done, operation, label
        self.uses: set[str] = set()  # what the solver did in this turn, for the guesses

    def operation(self) -> str:
        self.uses.add("operation")
        if self._operation is None:
            operations = here().task.operations
            self._operation = operations[current().choose(len(operations))]
        return self._operation

    def label(self) -> str:
        """Return the machine's output after the operation."""
        self.uses.add("output")
        if self._label is None:
            labels = sorted(set(here().task.labels))
            self._label = labels[current().choose(len(labels))]
        return self._label


class Position:
    """Where in the input the proof stands, on one path."""

    def __init__(self, task: Task) -> None:
        self.task, self.data_set = task, DataSet.first(task.multi)
        self.turn: Turn | None = None


def here() -> Position:
    position: Position = current().executor.console.position
    return position


def tidy(term: Term) -> Any:
    """Return a term as an int or a `Number`, in its simplest form."""
    return number(simplified(term))


# ---- What a program reads. Each holds the numbers of lines and not their text, so it stays true
# as the proof moves on.


def _line(index: Term, ending: str, type: str) -> Any:
    """Return a line with this ending in place of its own, or END if the input is shorter."""
    path, data_set, turn = current(), here().data_set, here().turn
    if turn and path.decide(index == data_set.operation_line(turn.done)):
        return _spelt(turn.operation() + ending, type)
    if path.decide(index == data_set.line):
        return Count(Number(data_set.length), ending, type)
    if path.decide(index >= LINES):
        return END
    if not (here().task.multi and path.decide(index == data_set.end)):
        if turn is None and path.executor.is_in_recursive_function():
            advice = "use a loop, since Python's stack is too small for a long input"
            raise Refusal("recursion over the operations", advice)
        path.fail(READ_IN_TURN)
    return Count(Number(data_set.next_length), ending, type)


def _spelt(text: str, type: str) -> str | bytes:
    return text.encode() if type == "bytes" else text


class WithMethods(StandIn):
    """A stand-in that offers the program those of its methods that are listed."""

    methods: tuple[str, ...] = ()

    def attribute(self, name: str) -> Any:
        if name not in self.methods:
            raise Refusal(f"`{name}` here", self.advice)
        return Routine(getattr(type(self), name), self)


class _InputText(WithMethods):
    """A text of the input that is not blank, and has `ending` in place of its last line's end.

    It is a `str` or a `bytes`. Which it is decides a snapshot's shape, so it is not kept as a bool.
    """

    def __init__(self, value: Any, ending: str, type: str) -> None:
        self.value, self.ending, self.type = value, ending, type

    @property
    def is_str(self) -> bool:  # type: ignore[override]
        return self.type == "str"

    def attribute(self, name: str) -> Any:
        return self.refuse() if name == "decode" and self.is_str else super().attribute(name)

    def _known(self, text: object) -> str:
        """Return an argument, which must be of this type, as a `str`."""
        if type(text) is not (bytes if self.type == "bytes" else str):
            self.refuse()
        return text.decode("latin-1") if isinstance(text, bytes) else str(text)

    def truth(self) -> bool:
        return True

    def strip(self, characters: object = None, /) -> Self:
        stripped = "\n" if characters is None else self._known(characters)
        if set(stripped) - set("\r\n"):
            self.refuse()
        return type(self)(self.value, self.ending.strip(stripped), self.type)

    rstrip = strip

    def decode(self, encoding: object = "utf-8", /) -> Self:
        if type(encoding) is not str or encoding not in ("utf-8", "utf8"):
            self.refuse()
        return type(self)(self.value, self.ending, "str")


class Count(_InputText):
    """The line, or the word, with a count, which is its `value`."""

    what, advice = "this use of the line with the count", "give it to `int`"
    methods = ("strip", "rstrip", "replace", "split", "decode", "isdigit")

    def isdigit(self) -> bool:
        return not self.ending

    def replace(self, old: object, new: object, /) -> Count:
        if len(self._known(old)) != 1 or self._known(new):
            self.refuse()
        return self.strip(old)

    def split(self) -> list[Count]:
        return [self.strip()]

    def equals(self, other: Any) -> Any:
        if other is None:
            return False
        text = self._known(other)
        digits = text.removesuffix(self.ending)
        if len(digits) >= 100:
            self.refuse()
        if not (digits.isascii() and digits.isdigit()) or text != f"{int(digits)}{self.ending}":
            return False
        return number(integer(self.value) == int(digits))

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if len(arguments) == 1 and not named:
            if name == "int":
                return self.value
            if name == "str" == self.type:
                return Text((self.value, self.ending))
        return NotImplemented


class Rest(_InputText):
    """All the input from the line with the number `value` on. There is such a line."""

    what, advice = "this use of the whole input", "use its `split()` or `splitlines()`"
    methods = ("strip", "rstrip", "split", "splitlines", "decode")

    def splitlines(self) -> Lines:
        return Lines(self.value, tidy(LINES - integer(self.value)), "", self.type)

    def split(self, separator: object = None, /) -> Lines:
        lines = self.splitlines()
        if separator is None:
            if any(" " in operation for operation in here().task.operations):
                raise Refusal("the words of operations that have several", "read it by lines")
        elif self._known(separator) != "\n":
            self.refuse()
        elif self.ending:  # an empty text follows the last line's end
            lines.length = tidy(integer(lines.length) + 1)
        return lines


class Stdin(WithMethods, Iterator):
    """One way to standard input: `sys.stdin`, its `buffer`, or a file from `open(0)`."""

    what, advice = "this use of standard input", "use `input`, `readline` or `read`"
    methods, endless = ("readline", "readlines", "read"), True

    def __init__(self, state: ReadingState, way: str, type: str = "str") -> None:
        self.state, self.way, self.type = state, way, type

    def attribute(self, name: str) -> Any:
        if name == "buffer" and self.type == "str":
            return Stdin(self.state, f"{self.way}.buffer", "bytes")
        return super().attribute(name)

    def _start(self) -> Term:
        """Each way reads ahead into a buffer of its own, so a program must keep to one."""
        if self.state.way not in ("", self.way):
            raise Refusal("reading standard input in two ways")
        self.state.way = self.way
        current().questions += 1
        return integer(self.state.lines_read)

    def advance(self, ending: str = "\n") -> Any:
        index = self._start()
        line = _line(index, ending, self.type)
        if line is not END:
            self.state.lines_read = tidy(index + 1)
        return line

    def input(self) -> Any:
        if (line := self.advance("")) is END:
            raise Raised(EOFError)
        return line

    def readline(self) -> Any:
        line = self.advance()
        return _spelt("", self.type) if line is END else line

    def readlines(self) -> Lines:
        start, self.state.lines_read = self._start(), Number(LINES)
        return Lines(tidy(start), tidy(LINES - start), "\n", self.type)

    def read(self) -> Any:
        start, self.state.lines_read = self._start(), Number(LINES)
        if current().decide(start < LINES):
            return Rest(tidy(start), "\n", self.type)
        return _spelt("", self.type)

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if name == "list" and len(arguments) == 1 and not named:
            return self.readlines()
        return NotImplemented


class ReadingState(StandIn):
    """How far standard input has been read, and in which way: any, if none is chosen yet."""

    def __init__(self) -> None:
        self.lines_read: Any = 0
        self.way = ""


class Stretch(WithMethods):
    """A list, tuple or deque that holds `length` things in a row, from number `start` on."""

    what = "this use of a list of unknown length"
    advice = "go through it in one loop, from its start"
    endless = is_printable = True

    def __init__(self, start: Any, length: Any) -> None:
        self.start, self.length, self.container = start, length, "list"

    def at(self, place: Term) -> Any:
        """Return the thing with this number."""
        self.refuse()

    def part(self, skipped: Term, length: Term, container: str) -> Stretch:
        made = object.__new__(type(self))
        vars(made).update(vars(self))
        made.start, made.length = tidy(integer(self.start) + skipped), tidy(length)
        made.container = container
        return made

    def truth(self) -> bool:
        return current().decide(integer(self.length) > 0)

    def equals(self, other: Any) -> Any:
        is_empty_list = type(other) is list and not other
        return not self.truth() if is_empty_list and self.container == "list" else self.refuse()

    def size(self) -> Any:
        return self.length

    def item(self, index: Any) -> Any:
        decide, length = current().decide, integer(self.length)
        if not isinstance(index, slice):
            place = integer(index) + (length if decide(integer(index) < 0) else 0)
            if decide(place < 0) or decide(place >= length):
                raise Raised(IndexError)
            return self.at(integer(self.start) + place)
        if index.step is not None or self.container == "deque":
            self.refuse()

        def end(value: object, default: Term) -> Term:
            if value is None:
                return default
            place = integer(value) + (length if decide(integer(value) < 0) else 0)
            return 0 if decide(place < 0) else length if decide(place > length) else place

        first, last = end(index.start, 0), end(index.stop, length)
        return self.part(first, 0 if decide(last < first) else last - first, self.container)

    def iterator(self) -> Iterator:
        return _Walk(self)

    def attribute(self, name: str) -> Any:
        if (self.container, name) in (("list", "pop"), ("deque", "popleft")):
            return Routine(getattr(Stretch, name), self)
        return super().attribute(name)

    def pop(self, index: object = -1, /) -> Any:
        if type(index) is not int or index not in (0, -1):
            self.refuse()
        found, skipped = self.item(index), index + 1
        self.start = tidy(integer(self.start) + skipped)
        self.length = tidy(integer(self.length) - 1)
        return found

    def popleft(self) -> Any:
        return self.pop(0)

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if name in ("list", "tuple", "collections.deque") and len(arguments) == 1 and not named:
            return self.part(0, integer(self.length), name.rpartition(".")[2])
        if name == "isinstance" and arguments[0] is self:
            like = {"list": [], "tuple": (), "deque": deque[Any]()}[self.container]
            return builtin(name).call(like, *arguments[1:], **named)
        return NotImplemented


class _Walk(Iterator):
    """Goes through a `Stretch` by index, as Python goes through a list."""

    endless = True

    def __init__(self, run: Stretch) -> None:
        self.run: Stretch | None = run
        self.taken: Any = 0
        self.length = run.length

    def advance(self) -> Any:
        if self.run is None:
            return END
        path, index, length = current(), integer(self.taken), integer(self.run.length)
        if self.run.container == "deque":  # which raises if it changes under an iterator
            path.require("the deque has not changed", length == integer(self.length))
        path.questions += 1
        if not path.decide(index < length):
            if self.run.container != "deque":  # whose iterator looks for changes even then
                self.run = None
            return END
        self.taken = tidy(index + 1)
        return self.run.at(integer(self.run.start) + index)

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        run = self.run
        if name != "list" or len(arguments) > 1 or named or run is None or run.container == "deque":
            return NotImplemented
        self.run = None
        return run.item(slice(self.taken, None)).intercept(name, arguments, named)


class Lines(Stretch):
    """Some lines of the input, each with this ending."""

    def __init__(self, start: Any, length: Any, ending: str, type: str) -> None:
        super().__init__(start, length)
        self.ending, self.type = ending, type

    def at(self, place: Term) -> Any:
        line = _line(place, self.ending, self.type)
        return _spelt("", self.type) if line is END else line


def stripped_lines(node: ast.ListComp, source: Any) -> Lines | None:
    """Return the value of `[line.strip() for line in source if line.strip()]` or its like.

    As a loop it would not be proved, since it meets the counts too.
    """
    (clause, *others), line = node.generators, ast.unparse(node.generators[0].target)
    is_stripped = _is_map_of_strip(source)
    source = source.sources[0] if is_stripped else source
    rows = source.run if isinstance(source, _Walk) else source
    if others or not line.isidentifier() or not isinstance(rows, Stdin | Lines):
        return None
    item, strips = ast.unparse(node.elt), {f"{line}.strip()", f"{line}.rstrip()"}
    strips |= {f"{line}.rstrip('\\n')"} if rows.type == "str" else set()
    is_plain = {item, *map(ast.unparse, clause.ifs)} <= {line, *strips}
    if not is_plain or (is_stripped and rows.type != "str"):
        return None
    lines = source.intercept("list", (source,), {})
    if not isinstance(lines, Lines):
        return None
    if is_stripped or item in strips:
        lines.ending = ""
    # No line is blank, but an empty text may follow the last.
    start, length = integer(lines.start), integer(lines.length)
    if clause.ifs and current().decide(z3.And(length > 0, start + length > LINES)):
        lines.length = tidy(length - 1)
    return lines


def _is_map_of_strip(source: object) -> bool:
    """Say whether this is `map(str.strip, lines)`, or the same with `rstrip`."""
    if type(source) is not Derived or source.step is not next_mapped or len(source.sources) != 1:
        return False
    is_text_method = type(source.state) is Routine and source.state.function is text_method
    return is_text_method and source.state.first in (("strip",), ("rstrip",))
