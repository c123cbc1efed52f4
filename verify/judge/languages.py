"""The table of languages: `languages.toml`, and a user's own file of the same form."""

from __future__ import annotations

import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import CannotRun, InputError, quoted

BUILT_IN = Path(__file__).with_name("languages.toml")
MAX_FILE = 1 << 20
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")  # but a shell's ${NAME} is left alone
PLACEHOLDERS = (
    *("source", "copy", "folder", "program", "class", "python", "check_syntax"),
    *("memory_mb", "heap_mb", "thread_stack_mb", "stack_kb", "stack_bytes"),
)


class Language(NamedTuple):
    name: str
    extensions: Sequence[str] = ()
    build: str = ""
    run: str = ""
    environment: Mapping[str, str] = {}
    out_of_memory: str = ""


def load(path: str | Path | None = None) -> list[Language]:
    """The user's come first. One with a built-in name changes only the keys that it gives."""
    built_in = _read(BUILT_IN, {})
    own = {} if path is None else _read(Path(path), built_in)
    return [*own.values(), *(each for key, each in built_in.items() if key not in own)]


def named(languages: Sequence[Language], name: str) -> Language:
    """By its name in any letter case, or by an extension such as `cpp`."""
    by_name = (each for each in languages if each.name.lower() == name.lower())
    found = next(by_name, None) or of_file(languages, Path(f"program.{name}".replace("/", "")))
    if found is None:
        known = ", ".join(each.name for each in languages)
        raise CannotRun(f"found the language {quoted(name)}, expected one of {known}")
    return found


def of_file(languages: Sequence[Language], source: Path) -> Language | None:
    """Letter case counts only where the table tells the two apart, as for `.c` and `.C`."""
    for suffix in source.suffix, source.suffix.lower():
        for each in languages:
            if suffix in each.extensions:
                return each
    return None


def _read(path: Path, earlier: Mapping[str, Language]) -> dict[str, Language]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE + 1)
        if len(data) > MAX_FILE:
            raise InputError(str(path), None, "found more than 1 MiB, expected a few languages")
        text = data.decode("utf-8-sig")
        tables = tomllib.loads(text)
    except OSError as error:
        raise InputError(str(path), None, f"cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = f"expected TOML in UTF-8: {error}"
        raise InputError(str(path), int(line[1]) if line else None, cause) from None

    found = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            cause = f"found the key {quoted(name)}, expected a [language] before it"
            raise InputError(str(path), _line(text, name), cause)
        for key, value in table.items():
            if flaw := _flaw(key, value):
                raise InputError(str(path), _line(text, name, key), flaw)
        language = earlier.get(name.lower(), Language(name))._replace(**table)
        if not language.run.strip():
            cause = f"found no `run` for {quoted(name)}, expected a command"
            raise InputError(str(path), _line(text, name), cause)
        found[name.lower()] = language
    return found


def _flaw(key: str, value: Any) -> str | None:
    keys = Language._fields[1:]
    if key not in keys:
        return f"found the key {quoted(key)}, expected one of {', '.join(keys)}"
    if key == "extensions":
        if isinstance(value, list) and all(map(_is_extension, value)):
            return None
        return 'found other extensions, expected a list such as [".go"]'
    if key == "environment" and not isinstance(value, dict):
        return 'found another environment, expected a table such as { NAME = "text" }'
    texts = [*value, *value.values()] if key == "environment" else [value]
    for text in texts:
        if not isinstance(text, str) or "\0" in text:
            return f"found {quoted(repr(text))} for {key}, expected a text"
        for name in PLACEHOLDER.findall(text):
            if name not in PLACEHOLDERS or (name, key) == ("class", "build"):
                return f"found {{{name}}} in {key}, expected one of {', '.join(PLACEHOLDERS)}"
    try:
        shlex.split(value if key in ("build", "run") else "")
    except ValueError as error:
        return f"found a {key} that is no command: {str(error).lower()}"
    return None


def _is_extension(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"\.[^./]+", value))


def _line(text: str, *path: str) -> int | None:
    """Where a table, or a key in it, begins. `tomllib` keeps no positions."""
    at = 0
    for name in path:
        beginning = re.compile(rf"""^[ \t\["']*{re.escape(name)}[ \t"']*[\]=.]""", re.M)
        if not (found := beginning.search(text, at)):
            return None
        at = found.start()
    return text.count("\n", 0, at) + 1
