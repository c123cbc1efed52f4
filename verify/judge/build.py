"""From a source file to a program that runs it."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ...errors import CannotRun
from ..pool import IsUnwanted
from .attempt import text_of
from .languages import PLACEHOLDER, Language
from .process import MB, Process, Program, reservable

COMPILER = Program((), 120, 4096, output_limit=64, stack_limit=64, scratch=True)
MAX_SOURCE = 16 * MB
KEPT_MESSAGES = 4000  # the first characters of what a compiler says
RUNTIME_MB = 64  # what a virtual machine needs besides its heap
MAX_THREAD_STACK_MB = 1024  # Java takes no more

CHECK_SYNTAX = """import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")"""


class CompileError(Exception):
    """Holds what the compiler said."""


class Built(NamedTuple):
    language: Language
    source: Path  # as the user named it
    text: str
    places: Mapping[str, str]  # the placeholders that do not depend on the limits

    def program(self, limits: Program) -> Program:
        values = {**self.places, **_sizes(limits)}
        language = self.language
        environment = {name: _filled(text, values) for name, text in language.environment.items()}
        return limits._replace(
            command=_commands(language.run, values)[0],
            scratch=True,
            environment={"ONLINE_JUDGE": "1", **environment},
            out_of_memory=language.out_of_memory,
        )

    def renamed(self, messages: str) -> str:
        """Messages that name the user's file, where they named ours."""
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
    """Whatever is built goes into `folder`, with a copy of the source that may be given a `name`.

    If `alone`, the files beside the source are unseen.
    """
    data = read_source(source)
    suffix = source.suffix
    if suffix not in language.extensions:
        suffix = next(iter(language.extensions), suffix)
    copy = folder / "source" / (name or source.stem + suffix)
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    places = {
        "source": str(copy if alone else source.absolute()),
        "copy": str(copy),
        "folder": str(folder),
        "program": str(folder / "program"),
        "python": sys.executable,
        "check_syntax": CHECK_SYNTAX,
    }
    built, complaints = Built(language, source, text_of(data), places), []
    for command in _commands(language.build, places | _sizes(COMPILER)):
        said = _compile(command, folder, is_unwanted)
        if said is None:
            break
        wanted = re.search(r"should be declared in a file named ([^\s/]+\.java)", said)
        if wanted and not name:  # javac insists, and judges do not
            return build(language, folder, alone, source, is_unwanted, wanted[1])
        complaints.append(built.renamed(said)[:KEPT_MESSAGES].rstrip())
    else:
        if complaints:  # an old compiler's complaint about a new flag does not name the file
            raise CompileError(next((c for c in complaints if str(source) in c), complaints[-1]))
    if "{class}" in language.run:
        return built._replace(places=places | {"class": _main_class(folder, copy.stem)})
    return built


def _compile(command: list[str], folder: Path, is_unwanted: IsUnwanted) -> str | None:
    """What the compiler says, if it fails. Its temporary files go with the folder."""
    environment = {"TMPDIR": str(folder)}
    compiler = COMPILER._replace(command=command, environment=environment, is_unwanted=is_unwanted)
    with Process(compiler, folder, merged=True) as process:
        process.send(b"", last=True)
        while not (fault := process.fault()) and process.status is None:
            process.poll()
    if fault and fault.ruling != "RTE":
        raise CompileError(f"the compiler was stopped: {fault.reason}")
    return fault and (text_of(process.output) or fault.reason)


def _sizes(limits: Program) -> dict[str, str]:
    memory = reservable(limits.memory_limit)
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
    """`a|b` offers a choice: of programs the first that is installed, and of flags each in turn."""
    choices = [
        [_filled(each, values) for each in ([word] if " " in word else word.split("|"))]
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


def _main_class(folder: Path, stem: str) -> str:
    """A class file spells out the names and types of its methods."""
    signature = b"\x00\x04main", b"([Ljava/lang/String;)V"
    classes = sorted(folder.rglob("*.class"), key=lambda c: (c.stem != stem, c.stem != "Main", c))
    for each in classes:
        if all(part in each.read_bytes() for part in signature):
            return ".".join(each.relative_to(folder).with_suffix("").parts)
    raise CompileError("no class has a main method")
