"""What an interpreted program gathers and prints, when there is an unknown amount of it.

Answers are numbered through the whole input: one for each data set if the task has totals, and
otherwise one for each operation. As in the judge, an output is compared by its words.
"""

from __future__ import annotations

import ast
import re
from typing import Any

from ....judge.suite import tokens
from ....smt import operations as do
from ....smt.console import Console
from ....smt.containers import attribute
from ....smt.formulas import Term, all_of
from ....smt.paths import PathEnds, Refusal, current
from ....smt.sequences import checked_length
from ....smt.values import Iterator, Number, StandIn, Text, integer, is_bool
from .task import Task
from .unknown_input import (
    READ_IN_TURN,
    Position,
    ReadingState,
    Stdin,
    Stretch,
    WithMethods,
    here,
    stripped_lines,
    tidy,
)

RIGHT_OUTPUT = "the output is the right answer"
SPACE = " \t\n\r\f\v"  # what separates two words


class Answers(WithMethods):
    """Part of a `Text`: its words are those of the first `count` answers.

    If it is "closed", it is empty or ends in white space. If it is "open", it may end in a word.
    """

    what, advice, methods = "this use of the answers so far", "only print them", ("strip", "rstrip")

    def __init__(self, count: Any, ending: str = "closed") -> None:
        self.count, self.ending = count, ending

    def strip(self) -> Text:
        if not all(label.isascii() and label.isprintable() for label in here().task.labels):
            self.refuse()  # Python takes more for white space than the judge does
        return Text((Answers(self.count, "open"),))

    rstrip = strip


class Streams(Console):
    """A program's standard input and output on one path, and the lists that it has made.

    A function's streams are not connected: it has no input, and what it prints does not count.
    """

    def __init__(self, task: Task, lists: GrowingLists, is_connected: bool) -> None:
        self.position, self.state = Position(task), _StreamState()
        self.lists, self.is_connected = lists, is_connected
        self._made: dict[str, list[Any]] = {}
        if is_connected:
            self.stdin = Stdin(self.state, "sys.stdin")

    def input(self) -> Any:
        return self.stdin.input() if isinstance(self.stdin, Stdin) else self.stdin.refuse()

    def open(self) -> StandIn:
        """Python closes standard input when it drops this file, so no other way may follow."""
        if not self.is_connected or self.state.way:
            raise Refusal("opening standard input here", "keep to one way of reading it")
        self.state.way = "open(0)"
        return Stdin(self.state, "open(0)")

    def write(self, text: str | Text, is_buffer: bool) -> None:
        if self.is_connected:
            layer = "buffer" if is_buffer else "text"
            if self.state.layer not in ("", layer):  # the text may wait in a buffer of its own
                raise Refusal("writing both to standard output and to its buffer")
            self.state.layer = layer
            self.state.unfolded += text.parts if isinstance(text, Text) else ("".join([text]),)

    def new_list(self, node: ast.expr | None, made: list[Any]) -> Any:
        place = current().place
        name = f"{place and tuple(place)} {node and (node.col_offset, node.end_col_offset)}"
        holds, self._made[name] = self.lists.holds.get(name), made
        if holds == "numbers":
            return Summed(made)
        return Gathered(name, holds) if holds and not made else made

    def lines_at_once(self, node: ast.ListComp, source: Any) -> Any:
        return stripped_lines(node, source)

    def repeated(self, node: ast.BinOp, made: list[Any], count: Number) -> Any:
        return Prefilled(self.new_list(node, []), count)

    def made_lists(self) -> dict[str, tuple[list[Any], int]]:
        """Return the latest list of each display, with the length that it has now."""
        return {name: (made, len(made)) for name, made in self._made.items()}


class _StreamState(ReadingState):
    def __init__(self) -> None:
        super().__init__()
        self.printed = Answers(0)
        self.unfolded: tuple[Any, ...] = ()  # the parts of what has been printed after that
        self.layer = ""  # of standard output, once one has been written to

    def fold(self) -> Any:
        """Show that all the output so far is right answers, and return their number."""
        found = folded(Text((self.printed, *self.unfolded)))
        self.printed.count, self.printed.ending, self.unfolded = found.count, found.ending, ()
        return found.count


def _due() -> Term | None:
    """Return the number of the answer that the proof stands at, if it stands at one."""
    if here().task.first_total is not None:
        return here().data_set.index
    return turn.done if (turn := here().turn) else None


def folded(text: Any) -> Answers:
    """Show that a text is some answers from the first on. The last may be the one that is due."""
    path, parts = current(), list(text.parts if isinstance(text, Text) else [text])
    count, is_closed = 0, True
    for index, part in reversed(list(enumerate(parts))):
        if isinstance(part, Answers):
            earlier = folded(Text(tuple(parts[:index]))) if index else Answers(0)
            path.require(RIGHT_OUTPUT, earlier.ending == "closed" and integer(earlier.count) == 0)
            count, is_closed = integer(part.count), part.ending == "closed"
            parts = parts[index + 1 :]
            break
    if not all(type(part) in (str, Number) and not is_bool(part) for part in parts):
        raise Refusal("an output that shows something other than texts and numbers")
    # A NUL stands for a number's digits, so a real one must not pass for that.
    numbers = [part for part in parts if isinstance(part, Number)]
    rest = "".join("\0" if isinstance(part, Number) else part for part in parts)
    if tokens(rest) or _may_be_silent(count):
        path.require(RIGHT_OUTPUT, is_closed or not tokens(rest) or rest[0] in SPACE)
        _require_due(count, tokens(rest), numbers)
        count += 1
    is_closed = rest[-1] in SPACE if rest else is_closed
    return Answers(tidy(count), "closed" if is_closed else "open")


def _may_be_silent(count: Term) -> bool:
    """Say whether the answer with this number is due, and has no words."""
    position = here()
    if position.turn is None or all(map(tokens, set(position.task.labels))):
        return False
    return current().decide(count == position.turn.done) and not tokens(position.turn.label())


def _require_due(index: Term, words: list[str], numbers: list[Number]) -> None:
    path, due, turn = current(), _due(), here().turn
    if due is None:
        path.fail(RIGHT_OUTPUT)
    path.require(RIGHT_OUTPUT, index == due)
    value = here().data_set.answer
    if here().task.first_total is None:
        assert turn
        expected = tokens(turn.label())
        if not numbers:
            path.require(RIGHT_OUTPUT, words == expected)
            return
        if len(expected) != 1 or not _is_numeral(expected[0]):
            path.fail(RIGHT_OUTPUT)
        value = int(expected[0])
    if words == ["\0"] and len(numbers) == 1:
        path.require(RIGHT_OUTPUT, integer(numbers[0]) == value)
    else:
        is_numeral = len(words) == 1 and _is_numeral(words[0])
        path.require(RIGHT_OUTPUT, is_numeral and value == int(words[0]))


def _is_numeral(word: str) -> bool:
    return bool(re.fullmatch("0|-?[1-9][0-9]{0,99}", word))


class GrowingLists:
    """What a proof has learnt of the lists that grow in a loop, each named by its list display.

    The proof notes a list's items as it meets each `append`. What it concluded from a table that
    grew afterwards does not stand, so it is then run again.
    """

    def __init__(self) -> None:
        self.holds: dict[str, str] = {}  # "operations", "answers", or "numbers" to sum
        self._tables: dict[str, dict[str, Any]] = {}  # the item for each operation or output
        self.start_again()

    def start_again(self) -> None:
        self._used: set[str] = set()
        self.are_settled = True

    def forget_items(self) -> None:
        self._tables.clear()

    def note(self, name: str, key: str, item: Any) -> None:
        table = self._tables.setdefault(name, {})
        if key not in table:
            table[key] = item
            self.are_settled &= name not in self._used
        elif item_text(table[key]) != item_text(item):
            what = "a list whose items depend on more than their own operation or output"
            raise Refusal(what, "keep what is needed of them in a few variables")

    def table(self, name: str) -> dict[str, Any]:
        self._used.add(name)
        return self._tables.get(name, {})


def item_text(item: Any) -> str:
    """Return a text by which to tell a gathered item from others."""
    try:
        return repr(item)
    except ValueError:
        raise Refusal("a list of numbers that are too long for Python to write") from None


def streams() -> Streams:
    console: Streams = current().executor.console
    return console


class _Growing(WithMethods):
    """A list that can be changed only by adding one item at its end."""

    methods = ("append",)

    def append(self, item: Any, /) -> None:
        self.refuse()

    def update(self, symbol: str, other: Any) -> Any:
        if symbol != "+" or type(other) not in (list, tuple) or len(other) != 1:
            self.refuse()
        self.append(other[0])
        return self


class Gathered(_Growing, Stretch):
    """A list that gets one item for each operation that is read, or for each answer.

    `name` says which list display made it. Its things are numbered as lines, or as answers.
    """

    def __init__(self, name: str, holds: str) -> None:
        super().__init__(tidy(here().data_set.operation_line(0)) if holds == "operations" else 0, 0)
        self.name, self.holds = name, holds

    def attribute(self, name: str) -> Any:
        return self.refuse() if self.container == "tuple" else super().attribute(name)

    def _key(self, place: Term, name: str) -> str:
        """Require that the proof stands at the thing with this number, and return its key."""
        path, position = current(), here()
        if self.holds == "answers" and position.task.first_total is not None:
            path.require(name, place == position.data_set.index)
            return ""
        if position.turn is None:
            path.fail(name)
        if self.holds == "answers":
            path.require(name, place == position.turn.done)
            return position.turn.label()
        path.require(name, place == position.data_set.operation_line(position.turn.done))
        return position.turn.operation()

    def append(self, item: Any, /) -> None:
        if self.container != "list":
            self.refuse()
        end = integer(self.start) + integer(self.length)
        key = self._key(end, "a list that grows gets one item in each turn")
        if self.holds == "answers" and here().task.first_total is not None:
            item = _without_total(item)
        elif not do.is_literal(item):
            raise Refusal("a list of unknown length with such items", "keep texts or numbers in it")
        streams().lists.note(self.name, key, item)
        _note_use("gathered")
        self.length = tidy(integer(self.length) + 1)

    def at(self, place: Term) -> Any:
        key, table = self._key(place, READ_IN_TURN), streams().lists.table(self.name)
        _note_use(self.holds)
        if key not in table:  # no such item is ever appended, so the list holds none
            raise PathEnds
        if self.holds == "operations" or here().task.first_total is None:
            return table[key]
        total = Number(here().data_set.answer)
        return Text((table[key][0], total, table[key][1])) if table[key] else total

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if name == "str.join" and len(arguments) == 2 and not named and type(arguments[0]) is str:
            return self._joined(arguments[0])
        return super().intercept(name, arguments, named)

    def _joined(self, separator: str) -> Any:
        """Join items that each spell an answer, with white space between any two."""
        if self.holds != "answers" or separator.strip(SPACE):
            raise Refusal("a join of anything but the answers, with white space between them")
        path, texts = current(), []
        path.require(RIGHT_OUTPUT, integer(self.start) == 0)
        for key, item in streams().lists.table(self.name).items():
            if here().task.first_total is not None:
                key, item = "0", f"{item[0]}0{item[1]}" if item else None
            path.require(RIGHT_OUTPUT, type(item) is str and tokens(item) == tokens(key))
            texts.append(item)
        are_closed = all(text.endswith(tuple(SPACE)) for text in texts)
        path.require(RIGHT_OUTPUT, are_closed or bool(separator))
        return Text((Answers(self.length, "closed" if are_closed else "open"),))


def _note_use(use: str) -> None:
    if turn := here().turn:
        turn.uses.add(use)


def _without_total(item: Any) -> tuple[str, ...]:
    """Require that an item is the data set's total. Of a text, return the white space round it."""
    parts = item.parts if isinstance(item, Text) else (item,)
    places = [index for index, part in enumerate(parts) if type(part) is not str]
    if len(places) != 1 or not isinstance(total := parts[places[0]], Number) or is_bool(total):
        raise Refusal("a list of unknown length that holds anything but each data set's total")
    current().require(RIGHT_OUTPUT, integer(total) == here().data_set.answer)
    before, after = "".join(parts[: places[0]]), "".join(parts[places[0] + 1 :])
    current().require(RIGHT_OUTPUT, not tokens(before + after))
    return (before, after) if isinstance(item, Text) else ()


class Summed(_Growing):
    """A list of known integers, of which only the sum and the length are kept."""

    what = "this use of a list that gets a number in each turn"
    advice = "read it only with `sum`, or keep a running total in a variable"
    is_printable = True

    def __init__(self, items: list[Any]) -> None:
        self.total, self.length = 0, 0
        for item in items:
            self.append(item)

    def append(self, item: Any, /) -> None:
        if type(item) is not int:
            self.refuse()
        self.total = tidy(integer(self.total) + integer(item))
        self.length = tidy(integer(self.length) + 1)

    def size(self) -> Any:
        return self.length

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        start = arguments[1] if len(arguments) == 2 else 0
        if name != "sum" or len(arguments) > 2 or named or type(start) is not int:
            return NotImplemented
        return tidy(integer(self.total) + integer(start))


class Prefilled(StandIn):
    """A list such as `[None] * n`, whose places are given their items in order.

    `filled` is a list of those items. The places that have none yet cannot be read.
    """

    what, advice, endless = "this use of a list of unknown length", "build it with `append`", True

    def __init__(self, filled: Any, length: Number) -> None:
        self.filled, self.length = filled, tidy(checked_length(length))
        current().require("the length is not negative", integer(length) >= 0)

    def _count(self) -> Term:
        return integer(do.size(self.filled))

    def _whole(self) -> Any:
        is_full = self._count() == integer(self.length)
        current().require("the list is filled before it is used", is_full)
        return self.filled

    def size(self) -> Any:
        return self.length

    def set_item(self, index: Any, value: Any) -> None:
        is_next = all_of([integer(index) == self._count(), self._count() < integer(self.length)])
        current().require("the list is filled in order", is_next)
        do.call(attribute(self.filled, "append"), value)

    def item(self, index: Any) -> Any:
        is_filled = not isinstance(index, slice) and current().decide(
            all_of([integer(index) >= 0, integer(index) < self._count()])
        )
        return do.item(self.filled if is_filled else self._whole(), index)

    def iterator(self) -> Iterator:
        return do.iterator(self._whole())

    def intercept(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if name not in ("sum", "str.join") or not isinstance(self.filled, StandIn):
            return NotImplemented
        given = tuple(self._whole() if value is self else value for value in arguments)
        return self.filled.intercept(name, given, named)
