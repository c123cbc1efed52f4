"""The reader layer: rows of values, from text as people save it, in bounded memory.

Every file format reads through `Text`, so all of them forgive the same things. A fast path may
look at many unread lines at once with `offer`, and `accept` those that are beyond doubt; what it
leaves comes back as rows, so only rows ever raise an error.
"""

from __future__ import annotations

import io
import re
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError, printable, quoted
from .decoding import CHUNK, decode, has_arrived
from .plain_form import COMMAS, plain_form, spaced

if TYPE_CHECKING:
    from typing import Self

MAX_VALUE_LENGTH = 1000  # roomy enough for a title in a script without spaces
MAX_COUNT = 10**18

# A line with more values than this may come as several rows. No format that minds its line
# ends has a line so long.
WHOLE_ROW = 50_000

CTRL_Z = "\x1a"
CONTROL = re.compile("[\0-\x08\x0e-\x19\x1b-\x1f\x7f]")
EMPTY_CELL = r",\s*,\s*([^\s,]+)"
NUMBER_STARTS = "+-.\u2212\u2013\u2014\uff0b\uff0d"

Warn = Callable[[str], None]


class Row(NamedTuple):
    line: int
    values: list[str]
    fault: str = ""  # raised when the row is used, since a title may have one


class Text:
    """One input file. `warn` receives each warning as `FILE:LINE: warning: ...`."""

    def __init__(self, stream: io.BufferedIOBase, name: str, warn: Warn | None = None) -> None:
        self.name = name
        self.received = 0  # characters so far: the measure of whether a fast path will pay
        self.line = 1  # where the unread text begins
        self.last_line = 1  # of the last value handed out
        self.blank_lines = 0  # passed in reading rows and looking ahead
        self._warn = warn
        self._stream, self._chunks = stream, decode(stream)
        self._buffer, self._at = "", 0
        self._ahead: deque[Row] = deque()
        self._taken = 0  # values of `_ahead[0]` already handed out
        self._offered, self._offer_end = b"", 0  # the last offer, and where in the buffer it ends
        self._declined = 0  # no offer begins before this place in the buffer
        self._mid_line = self._in_comment = self._closed = False
        self._commas = ","  # since the last value; the start of a line counts as one

    @classmethod
    def of(cls, content: str, name: str = "<text>", warn: Warn | None = None) -> Self:
        return cls(io.BytesIO(content.encode()), name, warn)

    # Rows and values.

    def peek(self, skip: int = 0) -> Row | None:
        """An upcoming row, left unread. Blank lines are not rows."""
        if self._taken:
            line, values, fault = self._ahead[0]
            self._ahead[0], self._taken = Row(line, values[self._taken :], fault), 0
        while len(self._ahead) <= skip:
            row = self._read_row()
            if row is None:
                return None
            self._ahead.append(row)
        return self._ahead[skip]

    def take(self, most: int = MAX_COUNT) -> list[str]:
        """The next row's values, or the first `most` of them. Empty at the end of the input."""
        row = self._ahead[0] if self._ahead else self.peek()
        if row is None:
            return []
        self.last_line = row.line
        if row.fault:
            raise self.error(row.fault)
        values = row.values[self._taken : self._taken + most]
        self._taken += len(values)
        if self._taken == len(row.values):
            self._ahead.popleft()
            self._taken = 0
        return values

    def upcoming(self) -> str:
        """The next value, left unread. Empty at the end of the input."""
        row = self._ahead[0] if self._ahead else self.peek()
        return row.values[self._taken] if row else ""

    def number(self, value: str, what: str, low: int = 0, high: int = MAX_COUNT) -> int:
        if is_number(value) and low <= int(value) <= high:
            return int(value)
        limits = f"from {low:,} to {high:,}" if high < MAX_COUNT else f"from {low} to 10^18"
        raise self.error(f"found {quoted(value)}, expected {what}: a whole number {limits}")

    def skip_title(self, width: int | None) -> None:
        """Pass over a line of words, if `width` numbers (None: a number, then anything) follow."""
        row = self.peek()
        if row is None or row.values[0][0].isdigit() or row.values[0][0] in NUMBER_STARTS:
            return
        after = self.peek(1)
        if after is None or after.line == row.line:
            return
        header = after.values if width else after.values[:1]
        if len(header) == (width or 1) and all(map(is_number, header)):
            self.warn(row.line, f"skipped {quoted(' '.join(row.values))} as a title")
            self._ahead.popleft()

    def expect_end(self, expected: str) -> None:
        values = self.take()
        if values:
            raise self.error(f"found {quoted(' '.join(values))}, expected {expected}")

    # Messages.

    def error(self, cause: str) -> InputError:
        return InputError(self.name, self.last_line, cause)

    def warn(self, line: int, message: str) -> None:
        if self._warn:
            self._warn(printable(f"{self.name}:{line}: warning: {message}"))

    # Fast paths.

    def offer(self, most: int = 2 * CHUNK) -> bytes:
        """Whole unread lines that have arrived, up to `most` characters, `spaced`. May be empty."""
        if self._ahead or self._mid_line or self._closed or self._at < self._declined:
            return b""
        if len(self._buffer) - self._at < CHUNK // 2 and has_arrived(self._stream):
            self._fill()
        self._offer_end = max(self._at, self._buffer.rfind("\n", self._at, self._at + most) + 1)
        self._offered = spaced(self._buffer[self._at : self._offer_end])
        return self._offered

    def accept(self, size: int, lines: int) -> None:
        """Mark `size` bytes of the offer just made as read: lines, the last of which has values."""
        if 2 * size < len(self._offered):  # or each odd line would cost a scan of the whole chunk
            self._declined = self._offer_end
        if lines:
            # The offer has the same lines as the buffer, and usually the same characters.
            source = self._buffer[self._at : self._offer_end]
            if source[:size].encode("ascii", "replace") != self._offered[:size]:
                left = self._offered.count(b"\n", size)
                size = len(source.rsplit("\n", left + 1)[0]) + 1
            self._at += size
            self.line += lines
            self.last_line = self.line - 1

    # From characters to rows.

    def _read_row(self) -> Row | None:
        values: list[str] = []
        fault = ""
        while True:
            line, piece = self.line, self._read_piece()
            if piece:
                if not values and not self._mid_line and piece.isspace():
                    self.blank_lines += 1
                fault = self._split(piece, line, values) or fault
            if values and (not piece or not self._mid_line or len(values) > WHOLE_ROW):
                return Row(line, values, fault)
            if not piece:
                return None

    def _read_piece(self) -> str:
        """The rest of this line or, of a very long one, a part that ends between values."""
        if not self._mid_line:
            self._in_comment, self._commas = False, ","
        while True:
            end = self._buffer.find("\n", self._at) + 1
            if end:
                self.line += 1
                self._mid_line = False
                break
            self._mid_line = True
            if len(self._buffer) - self._at > CHUNK:
                tail = self._buffer[: -MAX_VALUE_LENGTH - 2 : -1]
                gap = re.search(rf"[\s,#{COMMAS}]", tail)
                end = len(self._buffer) - (gap.start() if gap else 0)
                if not gap and not self._in_comment and "#" not in self._buffer[self._at :]:
                    self._refuse_binary(self._buffer[self._at :], self.line)
                    raise self._too_long(self.line)
                break
            if not self._fill():
                end = len(self._buffer)
                break
        piece, self._at = self._buffer[self._at : end], end
        return piece

    def _fill(self) -> bool:
        try:
            chunk = next(self._chunks, None)
        except OSError as error:
            raise InputError(self.name, self.line, f"cannot be read: {error.strerror}") from None
        if chunk is not None:
            self._buffer, self._at, self._declined = self._buffer[self._at :] + chunk, 0, 0
            self.received += len(chunk)
        return chunk is not None

    def _split(self, piece: str, line: int, values: list[str]) -> str:
        """Add the piece's values to `values`. Returns what is wrong with them, if anything."""
        self._refuse_binary(piece, line)
        if self._closed or CTRL_Z in piece:
            piece, _, after = ("", "", piece) if self._closed else piece.partition(CTRL_Z)
            self._closed = True
            if after.replace(CTRL_Z, "").strip():
                raise InputError(self.name, line, "found text after a Ctrl-Z, expected nothing")
        if self._in_comment:
            return ""
        self._in_comment = "#" in piece
        piece, fault = plain_form(piece), ""
        if not piece.isascii() and re.search("[\udc80-\udcff\ufffd]", piece):
            fault = f"found {quoted(piece.strip())}, expected UTF-8, or UTF-16 with a BOM"
        words = piece.replace(",", " ").split()
        if len(piece) > MAX_VALUE_LENGTH and max(map(len, words), default=0) > MAX_VALUE_LENGTH:
            raise self._too_long(line)
        values += words
        cells = self._commas + piece
        if cells.count(",") > 1 and (empty := re.search(EMPTY_CELL, cells)):
            fault = f"found an empty cell before {quoted(empty[1])}, expected a value in it"
        if self._mid_line:
            gap = cells[len(cells.rstrip(", \t\v\f")) :]
            self._commas = "," * min(gap.count(","), 2)
        return fault

    def _refuse_binary(self, piece: str, line: int) -> None:
        control = CONTROL.search(piece)
        if control:
            raise InputError(
                self.name,
                line,
                f"found binary data ({quoted(control[0])}), "
                "expected text in UTF-8, or in UTF-16 with a BOM",
            )

    def _too_long(self, line: int) -> InputError:
        cause = f"found a value of more than {MAX_VALUE_LENGTH:,} characters, expected a short one"
        return InputError(self.name, line, cause)


def is_number(value: str) -> bool:
    return value.isascii() and value.isdigit()
