"""From bytes to text with one kind of line end, a chunk at a time or a line at a time."""

from __future__ import annotations

import codecs
import io
import select
from collections.abc import Iterator

from ...errors import InputError

CHUNK = 1 << 18
MAX_LINE = 1000  # of a dialogue, with the line end

# UTF-32 goes first: its little-endian mark begins with UTF-16's.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def open_file(path: str) -> io.BufferedReader:
    try:
        return open(path, "rb")
    except FileNotFoundError:
        raise InputError(path, None, "found no such file, expected a text file") from None
    except IsADirectoryError:
        raise InputError(path, None, "found a folder, expected a text file") from None
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from None


def has_arrived(stream: io.BufferedIOBase) -> bool:
    """Whether a read is sure not to wait."""
    try:
        return stream.seekable() or bool(select.select([stream], [], [], 0)[0])
    except (OSError, ValueError):  # Windows cannot ask this of a pipe
        return False


def decode(stream: io.BufferedIOBase) -> Iterator[str]:
    """Yield text as soon as it arrives.

    Bytes that do not decode become marker characters, so that the error is raised when their
    line is reached, with its number, and everything before it is still answered.
    """
    data = stream.read1(CHUNK)
    while data and any(mark.startswith(data) for mark, _ in MARKS):
        more = stream.read1(CHUNK)
        if not more:
            break
        data += more
    encoding = next((name for mark, name in MARKS if data.startswith(mark)), "utf-8")
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    while data:
        yield decoder.decode(data)
        data = stream.read1(CHUNK)
    yield decoder.decode(b"", final=True)


def read_line(stream: io.RawIOBase | io.BufferedIOBase, name: str, line: int) -> str | None:
    """The next line without its line end, or None at the end of the input.

    What follows the line may belong to the next program on this pipe, so `stream` should be
    unbuffered and is read a byte at a time.
    """
    data = bytearray()
    while not data.endswith(b"\n"):
        byte = stream.read(1)
        if not byte:
            break
        data += byte
        if len(data) > MAX_LINE:
            cause = f"found a line of more than {MAX_LINE:,} characters, expected a short one"
            raise InputError(name, line, cause)
    if not data:
        return None
    return data.removeprefix(codecs.BOM_UTF8).decode(errors="surrogateescape").rstrip("\r\n")
