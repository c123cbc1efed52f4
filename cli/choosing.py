"""From a puzzle's name or file on the command line, with `--set` and `--solver`, to a `Puzzle`."""

from __future__ import annotations

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import UsageError, printable
from ..verify.opened import note_input
from ..verify.options import Arguments, Option, positive
from ..verify.progress import Budget, told_to
from ..verify.puzzle import Puzzle
from ..verify.registry import BUILT_IN, is_file, load_puzzle, quick_entry
from .parsing import Parser, typed

SOLVER = Option("solver", "your own solver, in place of ours", metavar="FILE.py")
PUZZLES = f"{', '.join(BUILT_IN)} or a FILE.py"


def add_settings(parser: Parser) -> None:
    parser.add_argument(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a field of a puzzle file",
    )
    parser.add_argument(
        "--max-states",
        type=typed(positive),
        default=Budget().max_states,
        metavar="N",
        help="where the search of a puzzle file gives up (default: %(default)s)",
    )


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"found {text}, expected NAME=VALUE")
    return name.strip(), value


def refuse_settings(args: Arguments) -> None:
    if args.set:
        raise UsageError(
            "--set goes with a puzzle file; `puzzleproof new` writes a built-in as one"
        )


def options_of_built_ins(topic: str) -> dict[Option, str]:
    """Return the built-ins' options for one topic of their `USAGE`, each with its puzzle's name."""
    usages = {name: quick_entry(name).USAGE.get(topic) for name in BUILT_IN}
    return {option: name for name, usage in usages.items() if usage for option in usage.options}


def solver_options(args: Arguments, puzzle: str | None) -> dict[str, object]:
    """Return the options about `--solver` that are given. Each must be this puzzle's."""
    given = {}
    for option, owner in options_of_built_ins("solver").items():
        if (value := getattr(args, option.name, None)) is not None:
            if args.solver is None or puzzle != owner:
                raise UsageError(f"{option.flag} goes with {owner} and --solver")
            given[option.name] = value
    return given


@contextmanager
def chosen(name: str, args: Arguments) -> Iterator[Puzzle[Any]]:
    """Load the puzzle that a command line names, for the length of a block.

    In the block, a mistake in the user's code becomes a message, and a terminal shows progress.
    """
    solver = getattr(args, "solver", None)
    if is_file(name):
        note_input(name)
    elif name in BUILT_IN:
        refuse_settings(args)
    else:
        raise UsageError(f"found '{name}', expected a puzzle: {PUZZLES}")
    options = {}
    if solver is not None:
        note_input(solver)
        options = solver_options(args, name)
    puzzle = load_puzzle(name, dict(args.set), Budget(args.max_states), solver, options)
    if solver is None and not is_file(name):
        yield puzzle
        return
    with puzzle.at_work(), _showing_progress():
        yield puzzle


@contextmanager
def puzzle_first(
    general: Parser, words: list[str], command: str | None
) -> Iterator[tuple[Puzzle[Any], Parser, list[str]]]:
    """Begin a command whose first word names the puzzle, and whose options depend on it.

    Yields the puzzle, a parser that has its usage for `command`, and the words left to parse.
    Without a `command`, the parser has the general description and no option of the puzzle's.
    """
    general.add_argument("puzzle", help=f"{PUZZLES}; each has a --help of its own")
    name = general.read(words[:1]).puzzle
    parser = Parser(printable(f"{general.prog} {name}"))
    end = words.index("--") if "--" in words else len(words)
    settings = Parser(parser.prog, add_help=False)
    add_settings(settings)
    args, rest = settings.parse_known_args(words[1:end])
    if is_file(name):
        add_settings(parser)  # for its --help
    with chosen(name, Arguments(**vars(args))) as puzzle:
        if command is None:
            parser.description, parser.epilog = general.description, general.epilog
        elif command in puzzle.usage:
            parser.add_usage(puzzle.usage[command])
        else:
            raise UsageError(f"found {name}, expected a puzzle of a kind that this command is for")
        with parser.reporting_misuse():
            yield puzzle, parser, [*rest, *words[end:]]


@contextmanager
def _showing_progress() -> Iterator[None]:
    """Show progress on one line of a terminal, which whatever is printed next will cover."""

    def show(doing: str) -> None:
        print(f"{doing}\x1b[K\r", end="", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield
        return
    try:
        with told_to(show):
            yield
    finally:
        show("")
