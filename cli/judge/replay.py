"""The shell command that runs one failing case again."""

from __future__ import annotations

import hashlib
import os
import shlex
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ...verify.judge.judging import Counterexample
from ..files import replace_all
from ..front import Front
from ..parsing import Parser
from .options import DEFAULTS

MAX_INLINE = 600  # characters of input that a command spells out
REPLAYED = "time_limit", "memory_limit", "language", "languages"


def replay_command(front: Front, args: Namespace, failure: Counterexample) -> str:
    layout = Parser("", add_help=False)
    front.judged.add_layout(layout)
    case = front.judged.replay(failure.case)
    words = [
        *("puzzleproof", "judge", *front.puzzle.words()),
        *_changed(args, vars(layout.parse_args([]))),
        *case,
        *_changed(args, {name: getattr(DEFAULTS, name) for name in REPLAYED}),
        *([_plain(args.source)] if args.source else ["--", *args.command]),
    ]
    feeder = f"{_shell(_feeder(args, failure))} | " if "--case" in case else ""
    return feeder + _shell(words)


def _changed(args: Namespace, defaults: Mapping[str, object]) -> Iterator[str]:
    """The options that were not left at these defaults."""
    for name, default in defaults.items():
        option, value = f"--{name.replace('_', '-')}", getattr(args, name)
        if value is True:
            yield option
        elif value != default:
            yield from [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]


def _feeder(args: Namespace, failure: Counterexample) -> list[str]:
    text = failure.input
    if len(text) > MAX_INLINE:
        if args.save is not None:
            return ["cat", *(_plain(os.path.join(args.save, name)) for name in failure.files)]
        if args.case and os.path.isfile(args.case) and not args.case.startswith(("-", "/dev/")):
            return ["cat", args.case]
        if kept := _kept(text):
            return ["cat", kept]
    spelled = text.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    return ["printf", "--", spelled] if text.startswith("-") else ["printf", spelled]


def _kept(text: str) -> str | None:
    """A long case goes into the user's cache, under the name of its content."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = hashlib.sha256(text.encode()).hexdigest()[:16]
    path = Path(cache, "puzzleproof", f"case-{name}.txt").absolute()
    try:
        replace_all(path.parent, {path.name: text})
    except OSError:
        return None
    return str(path)


def _plain(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _shell(words: Iterable[str]) -> str:
    """A command line that is safe to print, and means these very words."""

    def quote(word: str) -> str:
        if word.isprintable():
            return shlex.quote(word)
        plain = {byte for byte in range(32, 127) if byte not in b"'\\"}
        spelled = (chr(b) if b in plain else f"\\{b:03o}" for b in os.fsencode(word))
        return f"$'{''.join(spelled)}'"

    return " ".join(map(quote, words))
