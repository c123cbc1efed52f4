"""Build a source file into a program, by the table of languages.

The table is `languages.toml`, and a user's own file of the same form.
"""

from __future__ import annotations

import codecs
import errno
import io
import os
import re
import shlex
import shutil
import signal
import sys
import tomllib
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path, PurePath
from pkgutil import iter_modules
from typing import Any, NamedTuple

from ...errors import CannotRun, InputError, quoted
from ..pool import IsUnwanted
from .monitor import disk_full_error
from .process import MB, Process, Program, reservable_mb, text_of

BUILT_IN = Path(__file__).with_name("languages.toml")
MAX_FILE = 1 << 20
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")  # but a shell's ${NAME} is left alone
JAVA_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)
PLACEHOLDERS = (
    *("source", "copy", "folder", "program", "class", "python", "check_syntax"),
    *("memory_mb", "heap_mb", "thread_stack_mb", "stack_kb", "stack_bytes"),
)

COMPILER = Program(
    (), 120, 4096, output_limit=64, disk_limit=1024, stack_limit=64, file_limit=20_000, scratch=True
)
MAX_SOURCE = 16 * MB
KEPT_MESSAGES = 4000  # the first characters of what a compiler says
RUNTIME_MB = 64  # what a virtual machine needs besides its heap
MAX_THREAD_STACK_MB = 1024  # Java takes no more

NO_MAIN = (
    "no class has `public static void main(String[] args)`, and a shorter form of it needs Java 25"
)

CHECK_SYNTAX = """import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")"""


# ---- The table of languages


class Language(NamedTuple):
    """One table of `languages.toml`, which explains the keys."""

    name: str
    extensions: Sequence[str] = ()
    build: str = ""
    run: str = ""
    environment: Mapping[str, str] = {}
    out_of_memory: str = ""


def load(path: str | Path | None = None) -> list[Language]:
    """List the languages of the user's file at `path`, and then the built-in ones.

    A user's language with a built-in name changes only the keys that it gives.
    """
    built_in = _read(BUILT_IN, {})
    own = {} if path is None else _read(Path(path), built_in)
    return [*own.values(), *(language for key, language in built_in.items() if key not in own)]


def by_name(languages: Sequence[Language], name: str) -> Language:
    """Find a language by its name in any letter case, or by an extension such as `cpp`."""
    alike = (language for language in languages if language.name.lower() == name.lower())
    found = next(alike, None) or by_extension(languages, Path(f"program.{name}".replace("/", "")))
    if found is None:
        known = ", ".join(language.name for language in languages)
        raise CannotRun(f"found the language {quoted(name)}, expected one of {known}")
    return found


def by_extension(languages: Sequence[Language], source: PurePath) -> Language | None:
    """Find a language by a file's extension. The exact letter case is preferred, as for `.C`."""
    for suffix in source.suffix, source.suffix.lower():
        for language in languages:
            if suffix in language.extensions:
                return language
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
            if problem := _problem_with(key, value):
                raise InputError(str(path), _line(text, name, key), problem)
        language = earlier.get(name.lower(), Language(name))._replace(**table)
        if not language.run.strip():
            cause = f"found no `run` for {quoted(name)}, expected a command"
            raise InputError(str(path), _line(text, name), cause)
        found[name.lower()] = language
    return found


def _problem_with(key: str, value: Any) -> str | None:
    """Say what is wrong with one key of a language, if anything is."""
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
    """Find the line where a table, or a key in it, begins. `tomllib` keeps no positions."""
    at = 0
    for name in path:
        beginning = re.compile(rf"""^[ \t\["']*{re.escape(name)}[ \t"']*[\]=.]""", re.M)
        if not (found := beginning.search(text, at)):
            return None
        at = found.start()
    return text.count("\n", 0, at) + 1


# ---- Building


class CompileError(Exception):
    """Holds the compiler's messages."""


def is_python(language: Language) -> bool:
    return language.run.startswith("{python} ")


def neighbours_of(source: str) -> frozenset[str]:
    """Name the Python modules that a program could import from its own folder."""
    return frozenset(
        found.name for found in iter_modules([os.path.dirname(os.path.realpath(source))])
    )


class Built(NamedTuple):
    """A source file that has been built, and is ready to run."""

    language: Language
    source: Path  # as the user named it
    text: str
    places: Mapping[str, str]  # the placeholders that do not depend on the limits
    beside: frozenset[str] = frozenset()  # a Python program's neighbours, before any run

    def program(self, limits: Program) -> Program:
        """Return the program that runs this build under these limits."""
        values = {**self.places, **_size_placeholders(limits)}
        language = self.language
        environment = {name: _filled(text, values) for name, text in language.environment.items()}
        return limits._replace(
            command=_commands(language.run, values)[0],
            scratch=True,
            environment={"ONLINE_JUDGE": "1", **environment},
            out_of_memory=language.out_of_memory,
        )

    def renamed(self, messages: str) -> str:
        """Rewrite messages to name the user's file where they name our copy of it."""
        copy, own = self.places["copy"], str(self.source)
        either = "|".join(map(re.escape, (copy, self.places["source"])))
        messages = re.sub(either, lambda _: own, messages)
        return messages.replace(f"({os.path.basename(copy)}:", f"({self.source.name}:")


def read_source(source: Path) -> bytes:
    if not source.is_file():
        found = "a folder" if source.is_dir() else "a special file"
        found = found if source.exists() else "no such file"
        raise CannotRun(f"{source}: found {found}, expected a source file")
    try:
        if source.stat().st_size > MAX_SOURCE:
            raise CannotRun(f"{source}: found over {MAX_SOURCE // MB} MiB, expected a source file")
        return source.read_bytes()
    except OSError as error:
        raise CannotRun(f"{source}: cannot be read: {error.strerror}") from None


def build(
    language: Language,
    folder: Path,
    alone: bool,
    source: Path,
    is_unwanted: IsUnwanted,
    name: str | None = None,
) -> Built:
    """Build a source file in `folder`, where its copy may be given a `name`. Raises CompileError.

    With `alone`, the program cannot see the files beside its source.
    """
    data = read_source(source)
    suffix = source.suffix
    if suffix not in language.extensions:
        suffix = next(iter(language.extensions), suffix)
    copy = folder / "source" / (name or source.stem + suffix)
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes(data.removeprefix(codecs.BOM_UTF8))
    places = {
        "source": str(copy if alone else source.absolute()),
        "copy": str(copy),
        "folder": str(folder),
        "program": str(folder / "program"),
        "python": sys.executable,
        "check_syntax": CHECK_SYNTAX,
    }
    beside = neighbours_of(places["source"]) if is_python(language) else frozenset()
    built, complaints = Built(language, source, text_of(data), places, beside), []
    for command in _commands(language.build, places | _size_placeholders(COMPILER)):
        messages = _compile(command, folder, is_unwanted)
        if messages is None:
            break
        wanted = re.search(r"should be declared in a file named ([^\s/]+\.java)", messages)
        if wanted and not name:  # javac insists, and judges do not
            return build(language, folder, alone, source, is_unwanted, wanted[1])
        if "error: bad file name" in messages and not name:  # Java 25 names a class after its file
            return build(language, folder, alone, source, is_unwanted, "Main.java")
        complaints.append(built.renamed(messages)[:KEPT_MESSAGES].rstrip())
    else:
        if complaints:  # an old compiler's complaint about a new flag does not name the file
            about_source = (text for text in complaints if str(source) in text)
            raise CompileError(next(about_source, complaints[-1]))
    if "{class}" in language.run:
        if not (started := main_class(folder, copy.stem)):
            raise CompileError(NO_MAIN)
        return built._replace(places=places | {"class": started})
    return built


def copy_neighbours(language: Language, folder: Path, source: Path) -> None:
    """Put the files beside a source where its copy in `folder` can import them."""
    if "{copy}" not in language.build + language.run:
        return
    place = folder / "source"
    if "{class}" in language.run:  # javac looks for a class in the folder of its package
        package = JAVA_PACKAGE.search(text_of(read_source(source)))
        place = folder.joinpath(*package[1].split(".")) if package else folder
    place.mkdir(parents=True, exist_ok=True)
    for file in source.parent.iterdir():
        is_wanted = file.suffix in language.extensions and file.name != "module-info.java"
        if is_wanted and file != source and file.is_file():
            (place / file.name).write_bytes(file.read_bytes().removeprefix(codecs.BOM_UTF8))


def _compile(command: list[str], folder: Path, is_unwanted: IsUnwanted) -> str | None:
    """Run a compiler. Return its messages if it fails, and None if it succeeds."""
    compiler = COMPILER._replace(command=command, is_unwanted=is_unwanted)
    with Process(compiler, folder, merged=True) as process:
        process.send(b"", last=True)
        while not (fault := process.fault()) and process.status is None:
            process.poll()
    if fault and f": {os.strerror(errno.ENOSPC)}".encode() in process.output:
        raise disk_full_error()  # the compiler has removed its files, so the disk may not show it
    if process.status == -signal.SIGKILL:
        raise CannotRun(f"{command[0]} was killed, perhaps for want of memory")
    if fault and fault.ruling != "RTE":
        raise CompileError(f"the compiler was stopped: {fault.reason}")
    return fault and (text_of(process.output) or fault.reason)


def _size_placeholders(limits: Program) -> dict[str, str]:
    memory = reservable_mb(limits.memory_limit)
    stack = limits.stack_limit or memory
    sizes = {
        "memory_mb": limits.memory_limit,
        "heap_mb": max(memory - RUNTIME_MB, memory // 2, 4),
        "thread_stack_mb": min(stack, MAX_THREAD_STACK_MB),
        "stack_kb": stack * 1024 - 256,  # so that a runtime sees the end before it falls off
        "stack_bytes": stack * MB,
    }
    return {name: str(size) for name, size in sizes.items()}


def _filled(text: str, values: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda name: values.get(name[1], name[0]), text)


def _commands(template: str, values: Mapping[str, str]) -> list[list[str]]:
    """Fill in a template, and list the commands to try.

    `a|b` offers a choice: of programs the first that is installed, and of flags each in turn.
    """
    choices = [
        [_filled(choice, values) for choice in ([word] if " " in word else word.split("|"))]
        for word in shlex.split(template)
    ]
    if not choices:
        return []
    tools = choices[0]
    if not os.path.isabs(tools[0]):
        found = next(filter(None, map(shutil.which, tools)), None)
        if found is None:
            raise CannotRun(f"missing compiler: {tools[0]} is not on the PATH")
        tools = [os.path.abspath(found)]
    return [list(command) for command in product(tools[:1], *choices[1:])]


# ---- The class that `java` can start, read from class files (chapter 4 of the JVM's specification)

WITH_ARGUMENTS, WITHOUT_ARGUMENTS = b"([Ljava/lang/String;)V", b"()V"
PRIVATE, PUBLIC_STATIC = 0x2, 0x9
JAVA_25, PREVIEW = 69, 0xFFFF  # a class file's major version, and its minor with --enable-preview

# The bytes that follow each tag in the pool of constants, if not 4. A text states its own length.
TEXT, LONG, DOUBLE = 1, 5, 6
CONSTANT_SIZES = {LONG: 8, DOUBLE: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}


def main_class(folder: Path, stem: str) -> str | None:
    """Name the class to start, of those compiled into `folder` from the file called `stem`.

    `public static void main(String[])` goes before the shorter forms that Java 25 allows.
    """
    ranked = [
        (not is_classic, file.stem != stem, file.stem != "Main", file)
        for file in folder.rglob("*.class")
        for is_classic in _main_methods(file.read_bytes())
    ]
    if not ranked:
        return None
    return ".".join(min(ranked)[-1].relative_to(folder).with_suffix("").parts)


def _main_methods(class_file: bytes) -> list[bool]:
    """For each `main` by which a class can be started, say whether it has the classic form."""
    stream = io.BytesIO(class_file)

    def number(size: int = 2) -> int:
        return int.from_bytes(stream.read(size))

    def members() -> list[tuple[int, bytes | None, bytes | None]]:
        """Read the fields or the methods: the flags, name and type of each."""
        found = []
        for _ in range(number()):
            found.append((number(), texts.get(number()), texts.get(number())))
            for _ in range(number()):  # attributes, each a name and some bytes
                number()
                stream.read(number(4))
        return found

    _, minor, major, constants = number(4), number(), number(), number()
    texts, index = {}, 1
    while index < constants:
        tag = number(1)
        texts[index] = stream.read(number() if tag == TEXT else CONSTANT_SIZES.get(tag, 4))
        index += 2 if tag in (LONG, DOUBLE) else 1
    stream.read(6)  # its flags, its name and its superclass
    stream.read(2 * number())  # its interfaces
    members()  # its fields
    forms = [
        descriptor == WITH_ARGUMENTS and flags & PUBLIC_STATIC == PUBLIC_STATIC
        for flags, name, descriptor in members()
        if name == b"main"
        and descriptor in (WITH_ARGUMENTS, WITHOUT_ARGUMENTS)
        and not flags & PRIVATE
    ]
    return forms if major >= JAVA_25 or minor == PREVIEW else list(filter(None, forms))
