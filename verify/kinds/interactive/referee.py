"""The judge's side of a game: from a fixed start or as an adversary, and a lost game's review."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ....errors import counted, quoted
from ....models.kinds import LOST
from .advice import slip_note
from .dialogue import AdaptiveDialogue, Dialogue, split_by_reply
from .finder import StrategyFinder

if TYPE_CHECKING:
    from .puzzle import InteractivePuzzle, RunName, StartName


class Referee:
    """One run of the `referee` command.

    If it is adaptive, an adversary plays the games of the run's starts, or the last small game.
    """

    def __init__(self, puzzle: InteractivePuzzle, run: RunName | None, is_adaptive: bool) -> None:
        self.puzzle = puzzle
        if run is None:
            run = puzzle.names_by_finder[puzzle.finders[-1]][0] if puzzle.finders else 1
        self.session = puzzle.begin_run(run, has_adversary=is_adaptive)
        self.prompt = puzzle.prompt(self.session.game)

    def closing_remarks(self) -> Iterator[str]:
        """Say which start fits an adversary's replies, and whether the rules failed on a line."""
        game = self.session.game
        if isinstance(game, AdaptiveDialogue):
            yield f"The replies fit {self.puzzle.start_option(game.start)}."
        if game.slip:
            yield slip_note(game.slip)


class CheckedDialogue(Dialogue):
    """A game in which each result of the rules is checked for the user's mistakes."""

    def __init__(self, finder: StrategyFinder, state: object) -> None:
        super().__init__(finder.rules, state, finder.command_set)
        self.methods, self.rules_act = finder.guard.methods, finder.guard.act


class Adversary(AdaptiveDialogue):
    """An adaptive game that searches.

    It gives a reply after which no win is forced whenever there is one, so it beats any player who
    once leaves the winning path. Among equals it keeps the most states open.
    """

    def __init__(self, finder: StrategyFinder, starts: Iterable[tuple[StartName, Any]]) -> None:
        super().__init__(finder.rules, starts, finder.command_set)
        self.finder, self.rules_act = finder, finder.guard.act
        # The long wait comes here, before the first command.
        finder.forcing_command(self.origins, finder.limit)

    def worst_reply(self, parts: dict[str | None, dict[Any, Any]]) -> str | None:
        actions_left = self.finder.limit - len(self.replies) - 1
        replies = sorted(parts, key=lambda reply: (LOST not in parts[reply], -len(parts[reply])))
        for reply in replies:
            if self.finder.forcing_command(parts[reply], actions_left) is None:
                return reply
        return replies[0]


def turning_point(finder: StrategyFinder, game: Dialogue) -> str:
    """Describe the first action of a lost game after which a win was no longer forced."""
    states = dict.fromkeys(finder.starts)
    better = finder.forcing_command(states, finder.limit)
    if better is None:
        return "No strategy over the listed commands always wins within the limit."
    accepted = game.commands[: len(game.states) - 1]  # a foul leads to no state
    replies: list[str | None] = [*game.replies, None]
    for action, (command, reply) in enumerate(zip(accepted, replies, strict=False), 1):
        states = split_by_reply(finder.rules.act, states, command).onward.get(reply, {})
        if not states:
            return f"The game was won with command {action}, and the program should stop there."
        next_command = finder.forcing_command(states, finder.limit - action)
        if next_command is None:
            noun = "command" if reply is None else "action"
            return (
                f"A win was no longer forced after {noun} {action}, {quoted(command)}. "
                f"In its place, {quoted(better)} would have kept it."
            )
        better = next_command
    taken = counted(len(game.replies), "action")
    return f"After {taken} a win was still forced, by {quoted(better)}."
