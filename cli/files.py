"""The rule for files, for every command.

A command never replaces one of its inputs, a read-only file, or a file that the user did not name
as the output, unless the same command wrote that file earlier and can tell so. Make an `Output` or
a `Folder` before doing any work: that is when it refuses. A file is written whole or not at all.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..verify.opened import is_an_input, note_output

Content = str | bytes


class Output:
    """A file that the user named. If it is standard output, all other printing goes to errors."""

    def __init__(self, path: str) -> None:
        self.path, self._stream = path, None
        if path != "-":
            _refuse_no_place(path)
            note_output(path)
        if path == "-" or _is_open_as(path, 1):
            if sys.stdout is sys.stderr:
                raise InputError(path, None, "found two outputs on standard output, expected one")
            self._stream, sys.stdout = sys.stdout, sys.stderr
        elif _is_open_as(path, 2):
            self._stream = sys.stderr
        elif os.path.isdir(path) or os.path.basename(path) in ("", ".", ".."):
            raise InputError(path, None, "found a folder, expected a file's name")
        elif not _is_a_stream(path):
            _refuse_read_only(path)
            _refuse_imported(path)
            _refuse_closed_folder(path, Path(os.path.realpath(path)).parent)

    def replacing_nothing(self, label: str) -> Output:
        """Return this output or, if it would replace a file, one beside it: `a.LABEL.csv`."""
        if self._stream or _is_a_stream(self.path) or not os.path.exists(self.path):
            return self
        stem, suffix = os.path.splitext(self.path)
        names = (f"{stem}.{label}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
        return Output(next(name for name in names if not os.path.lexists(name)))

    def write(self, content: Content) -> None:
        with _naming("<stdout>" if self.path == "-" else self.path):
            if self._stream:
                self._stream.flush()
                self._stream.buffer.write(_encoded(content))
                self._stream.buffer.flush()
            elif _is_a_stream(self.path):
                with open(self.path, "ab") as stream:
                    stream.write(_encoded(content))
            else:
                target = Path(os.path.realpath(self.path))
                replace_all(target.parent, {target.name: content})


class Folder:
    """A folder that the user named, in which `command` chooses the files' names.

    `names` is a pattern for all that it may choose. `wrote` tells its own earlier files by their
    name and text; without that, a hidden file in the folder lists their hashes. Commands that run
    at the same time take turns in the folder.
    """

    def __init__(
        self, path: str, command: str, names: str, wrote: Callable[[str, str], bool] | None = None
    ) -> None:
        self.path, self._command, self._wrote = path, command, wrote
        self._record = f".puzzleproof-{command}"
        if path == "-":
            raise InputError(path, None, "found standard output, expected a folder")
        _refuse_no_place(path)
        _refuse_closed_folder(path, Path(path))
        note_output(path)
        if not wrote:
            _refuse_read_only(os.path.join(path, self._record))
        for inner in {"", *re.findall(r"([\w-]+/)", names)}:
            folder = os.path.join(path, inner)
            if os.path.lexists(Path(folder)):
                _refuse_closed_folder(folder, Path(folder))
                with _naming(folder), _locked(path):
                    there = [inner + name for name in os.listdir(folder)]
                    for name in filter(re.compile(names).fullmatch, there):
                        self._refuse_others(name)
                        note_output(os.path.join(path, name))

    def write(self, files: Mapping[str, Content]) -> None:
        with _naming(self.path):
            os.makedirs(self.path, exist_ok=True)
            with _locked(self.path):
                for name in files:
                    self._refuse_others(name)
                record = {} if self._wrote else {self._record: self._record_with(files)}
                replace_all(Path(self.path), {**record, **files})

    def _record_with(self, files: Mapping[str, Content]) -> bytes:
        """List the hashes, with those of these files both as they are and as they will be.

        The list is replaced first, so it holds wherever the command is stopped.
        """
        hashes = [(hashed, name) for hashed, name in self._hashes() if name not in files]
        for name, content in files.items():
            if (path := Path(self.path, name)).exists():
                hashes.append((_hash(path.read_bytes()), name))
            hashes.append((_hash(_encoded(content)), name))
        return os.fsencode("".join(f"{hashed} {name}\n" for hashed, name in dict.fromkeys(hashes)))

    def _hashes(self) -> list[tuple[str, str]]:
        record = Path(self.path, self._record)
        text = os.fsdecode(record.read_bytes()) if record.is_file() else ""
        return re.findall(r"(?m)^(\w+) (.*)$", text)

    def _refuse_others(self, name: str) -> None:
        path = os.path.join(self.path, name)
        if not os.path.lexists(path):
            return
        if os.path.isdir(path):
            raise InputError(path, None, "found a folder, expected a file's name")
        if os.path.islink(path) or not os.path.isfile(path):
            ours = False
        elif self._wrote:
            ours = self._wrote(name, Path(path).read_text("utf-8", "replace"))
        else:
            ours = (_hash(Path(path).read_bytes()), name) in self._hashes()
        if not ours:
            cause = f"found a file that is not as `{self._command}` wrote it, expected room for one"
            raise InputError(path, None, f"{cause}: move it, or name another folder")
        _refuse_read_only(path)


def replace_all(folder: Path, files: Mapping[str, Content]) -> None:
    """Write files into a folder. All are drafted there before any is renamed over its target."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as scratch:
        drafts = {folder / name: Path(scratch, str(number)) for number, name in enumerate(files)}
        for (target, draft), content in zip(drafts.items(), files.values(), strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_encoded(content))
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Keep other commands out of a folder for the block, where the system has such locks."""
    with ExitStack() as stack:
        with suppress(ImportError, OSError):
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _naming(path: str) -> Iterator[None]:
    """Make an OSError of the block name the user's path, and never the scratch one."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(path, None, f"cannot be written: {error.strerror}") from None


def _encoded(content: Content) -> bytes:
    return content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace")


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _is_open_as(path: str, descriptor: int) -> bool:
    try:
        same = os.path.samestat(os.stat(path), os.fstat(descriptor))
    except OSError:
        return False
    return same and path != os.devnull


def _is_a_stream(path: str) -> bool:
    """Say whether a path is a pipe, a device, or a descriptor that the shell has opened."""
    by_descriptor = path.startswith(("/dev/fd/", "/proc/self/fd/"))
    return by_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def _refuse_no_place(path: str) -> None:
    if not path:
        raise InputError("''", None, "found an empty name, expected somewhere to write")
    with _naming(path):
        try:
            os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            # `missing/../mine` would pass every check as a new file, and then be `mine`.
            if os.path.exists(os.path.realpath(path)):
                raise


def _refuse_read_only(path: str) -> None:
    """Refuse a read-only file. Its mode is read too, since the superuser may write anything."""
    if os.path.exists(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(path, None, "found it read-only, expected a file that may be replaced")


def _refuse_imported(path: str) -> None:
    """Refuse a module that a puzzle file or a solver has imported, which is an input too."""
    if os.path.exists(path):
        for module in sys.modules.copy().values():
            source = getattr(module, "__dict__", {}).get("__file__")
            if source and os.path.exists(source) and os.path.samefile(source, path):
                raise is_an_input(path)


def _refuse_closed_folder(path: str, folder: Path) -> None:
    nearest = next(filter(os.path.lexists, (folder, *folder.absolute().parents)))
    if not os.path.isdir(nearest):
        raise InputError(path, None, f"cannot be written: {nearest.name} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(path, None, "cannot be written: Permission denied")
