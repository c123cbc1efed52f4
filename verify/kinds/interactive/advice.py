"""Notes for a setter: on junk that their rules fail on, and on starts that may be a sample."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ....errors import InputError, printable
from ....models.kinds import overrides
from ...rules.user_code import failure_of, shown
from .dialogue import Slip
from .guarded import InteractiveGuard

if TYPE_CHECKING:
    from .puzzle import InteractivePuzzle

JUNK = ("", "hello", "?", "!", "-1", "? x", "! x", "? 1 2 3", "Your guess: 1", "\udcff", "\0")
BAD_WORDS = ("", "x", "0", "-1", "1.5", "²", "10000")
COMMANDS_TRIED = 8  # of a small game
WORDS_SPOILT = 4  # at the start of each of them


def slip_note(slip: Slip) -> str:
    """Tell the setter how their rules failed on a line."""
    if isinstance(slip.error, InputError):  # the guard's, which names the call
        what = str(slip.error)
    else:
        what = f"On the line {shown(slip.line)}, {slip.method} {failure_of(slip.error)}"
    advice = "A line on which the rules fail is a wrong answer; have `accepts` return False for it."
    return printable(f"{what}. {advice}")


def notes_for_setter(puzzle: InteractivePuzzle) -> list[str]:
    notes = _junk_notes(puzzle)
    by_opening = {finder.opening: finder for finder in puzzle.finders}
    for name, (game, start) in puzzle.large_games.items():
        if (finder := by_opening.get(game.opening())) and start not in finder.starts:
            notes.append(
                f"A small game has the same opening as {puzzle.describe_start(name)}, but does "
                "not list that state. So what is proved of it covers only some of its secrets."
            )
            break
    if puzzle.has_sizes and puzzle.rules.max_games and not puzzle.bounds.max_games:
        notes.append(
            "A run has only one game, since a field named max_games does not count. For several, "
            "set it in the class, without a type."
        )
    return notes


def sample_notes(puzzle: InteractivePuzzle) -> list[str]:
    """Only the setter knows all the secrets, but a sample of them is won too soon."""
    finder = puzzle.finders[-1] if puzzle.finders and not puzzle.has_large_games else None
    if finder and finder.strategy and max(step.actions for step in finder.strategy) < finder.limit:
        return [
            "The strategy has actions to spare. If `starts` lists only a sample of the secrets, "
            "it has memorised those and says nothing of the real game: use `large_games` for them."
        ]
    return []


def _junk_notes(puzzle: InteractivePuzzle) -> list[str]:
    """Begin the last small game and the last large one with lines of junk. Describe any slip."""
    puzzle.finder.guard.max_games()
    reads_lines = any(overrides(puzzle.rules, method) for method in ("accepts", "tidy"))
    if not (reads_lines or puzzle.has_sizes):  # then the rules never see junk
        return []
    try_large_games(puzzle)
    small, starts, _ = puzzle.bounds
    names = list(puzzle.starts_by_name)
    for start in dict.fromkeys([names[small - 1], names[starts - 1]]):
        for line in _junk_lines(_some_commands(puzzle)):
            game = puzzle.begin(start)
            game.hear(line)
            if game.slip:
                return [slip_note(game.slip)]
    return []


def try_large_games(puzzle: InteractivePuzzle) -> None:
    """Raise InputError if a large game gives a malformed result for a small game's command."""
    for game, start in list(puzzle.large_games.values())[-1:]:
        guard = InteractiveGuard(game, puzzle.budget)
        for command in _some_commands(puzzle):
            result = None
            with suppress(Exception):  # at this size the command may be junk
                result = game.act(start, command) if game.accepts(command) else None
            if result is not None:
                guard.check("act", (start, command), result)


def _some_commands(puzzle: InteractivePuzzle) -> list[str]:
    commands = puzzle.finders[-1].commands if puzzle.finders else []
    return commands[:: len(commands) // COMMANDS_TRIED + 1] + commands[-1:]


def _junk_lines(commands: list[str]) -> Iterator[str]:
    """Yield plain junk, and then commands with a word added, dropped or replaced."""
    yield from JUNK
    for command in commands:
        words = command.split()
        yield from (f"{command} 1", command.replace(" ", "", 1))
        for place in range(min(len(words), WORDS_SPOILT)):
            for word in BAD_WORDS:
                yield " ".join(filter(None, [*words[:place], word, *words[place + 1 :]]))
