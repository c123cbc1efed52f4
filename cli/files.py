"""Write a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..solvers.formats.errors import InputError


def write_whole(path: str | Path, text: str) -> None:
    """The text goes to a new file beside the target, which is then renamed over it."""
    data = text.encode("utf-8", "backslashreplace")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # a pipe or a device, such as /dev/stdout
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as scratch:
            draft = Path(scratch, "draft")
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(str(path), None, f"cannot be written: {error.strerror}") from None


def write_all(folder: str | Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        write_whole(Path(folder, name), text)


def refuse_overwriting(output: str, *inputs: str | None) -> None:
    for source in filter(None, inputs):
        if os.path.exists(output) and os.path.exists(source) and os.path.samefile(output, source):
            raise InputError(output, None, "found one of the input files, expected a new name")
