"""From a source file to a command that runs it."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .process import CannotRun

BUILD_SECONDS = 120


def _tool(*names: str) -> str:
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        raise CannotRun(f"missing compiler: {names[0]} is not on the PATH")
    return found


def _compile(source: Path, *command: str | Path) -> None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=BUILD_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise CannotRun(f"{source}: compile error: no end after {BUILD_SECONDS} s") from None
    if done.returncode:
        said = (done.stdout + done.stderr)[:4000].decode(errors="surrogateescape")
        raise CannotRun(f"{source}: compile error:\n{said.rstrip()}")


def _python(source: Path, folder: Path) -> list[str]:
    try:
        compile(source.read_bytes(), source, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise CannotRun(f"{source}: compile error: {error}") from None
    return [sys.executable, str(source)]


def _native(*compilers: str) -> Callable[[Path, Path], list[str]]:
    def build(source: Path, folder: Path) -> list[str]:
        _compile(source, _tool(*compilers), "-O2", "-o", folder / "program", source, "-lm")
        return [str(folder / "program")]

    return build


def _java(source: Path, folder: Path) -> list[str]:
    """javac wants a public class in a file of its name, which judges do not, so it gets a copy."""
    text = source.read_bytes().removeprefix(b"\xef\xbb\xbf")
    public = re.search(rb"^[ \t]*public\s+(?:final\s+)?class\s+(\w+)", text, re.MULTILINE)
    copy = folder / (f"{public[1].decode()}.java" if public else source.name)
    copy.write_bytes(text)
    _compile(source, _tool("javac"), "-encoding", "UTF-8", "-d", folder, copy)
    signature = b"\x00\x04main", b"([Ljava/lang/String;)V"
    mains = [
        each
        for each in sorted(folder.rglob("*.class"), key=lambda each: each.stem != copy.stem)
        if all(part in each.read_bytes() for part in signature)
    ]
    if not mains:
        raise CannotRun(f"{source}: compile error: no class has a main method")
    name = ".".join(mains[0].relative_to(folder).with_suffix("").parts)
    return [_tool("java"), "-Xss64m", "-XX:+UseSerialGC", "-cp", str(folder), name]


BUILDERS = {
    ".py": _python,
    ".c": _native("gcc", "cc", "clang"),
    **dict.fromkeys((".cpp", ".cc", ".cxx"), _native("g++", "c++", "clang++")),
    ".java": _java,
}


def build(source: Path, folder: Path) -> list[str]:
    """Whatever is built goes into `folder`. Raises CannotRun."""
    if not source.is_file():
        raise CannotRun(f"{source}: found no such file, expected a source file")
    if source.suffix not in BUILDERS:
        raise CannotRun(
            f"{source}: found an unknown kind of file, expected {', '.join(BUILDERS)}; "
            "put any other command after --"
        )
    return BUILDERS[source.suffix](source.absolute(), folder)
