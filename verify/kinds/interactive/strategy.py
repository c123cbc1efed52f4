"""A strategy as a decision tree: making one, and playing it over pipes.

A tree is a list of steps in breadth-first order, with the root first. `solve` plays it, and so does
a package's accepted solution, which is cut from this file.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ....errors import InputError, quoted
from ....models.kinds import LOST, WON, Interactive
from .dialogue import MAX_LINE, Strategy, as_sent


class Step(NamedTuple):
    """One node of the tree."""

    command: str
    onward: dict[str, int]  # by reply, the next step, which comes later in the list
    winning: list[str | None]  # the replies that can come with a win; None for a final answer
    fitting: list[int]  # the places of the starts that fit the replies before this step
    taken: int  # the number of those replies

    @property
    def is_final_answer(self) -> bool:
        return self.winning == [None] and not self.onward

    @property
    def actions(self) -> int:
        """The most actions that have been taken once this step's command is answered."""
        return self.taken if self.is_final_answer else self.taken + 1


# From the replies so far and the states that fit them to a command, or to None if there is none.
Player = Callable[[Sequence[str], Collection[Any]], str | None]


def decision_tree(rules: Interactive[Any], starts: Iterable[Any], player: Player) -> list[Step]:
    """Play from all the starts at once. Where the player has no command, the tree has no branch.

    Each start is followed by itself, so the tree does not rest on any merge of two states.
    """
    steps: list[Step] = []
    # The replies, the state of each start that fits them, and the `onward` of the step before.
    waiting: deque[tuple[tuple[Any, ...], dict[int, Any], dict[str, int]]]
    waiting = deque([((), dict(enumerate(starts)), {})])
    while waiting:
        replies, states, branches = waiting.popleft()
        command = player(replies, states.values())
        if command is None:
            continue
        if replies:
            branches[replies[-1]] = len(steps)
        winning: dict[str | None, None] = {}
        parts: dict[str | None, dict[int, Any]] = {}
        for start, state in states.items():
            after, reply = rules.act(state, command)
            if after is WON:
                winning[as_sent(reply)] = None
            else:
                parts.setdefault(as_sent(reply), {})[start] = LOST if reply is None else after
        step = Step(command, {}, list(winning), list(states), len(replies))
        steps.append(step)
        waiting += [((*replies, reply), part, step.onward) for reply, part in parts.items()]
    return steps


def following(steps: Sequence[Step]) -> Strategy:
    """Return the tree as a function from the replies so far to the next command."""

    def command_after(replies: Sequence[str]) -> str:
        step = steps[0]
        for reply in replies:
            step = steps[step.onward[reply]]
        return step.command

    return command_after


# ---- Playing over pipes

TEXTS_SHOWN = 8  # in a message that lists the possible ones

# A step is a command, the next step for each reply, and the replies that can come with a win.
Tree = Sequence["tuple[str, Mapping[str, int], Sequence[str | None]]"]


class Listener:
    """Reads what the judge sends, no further than the text that is due."""

    def __init__(self, readline: Callable[[int], bytes], file: str) -> None:
        self.readline, self.file, self.lines = readline, file, 0

    def line(self) -> str | None:
        """Return the next line without its line end, or None at the end of the input."""
        data = self.readline(2 * MAX_LINE)  # with room for stray spaces
        self.lines += 1
        text = data.decode(errors="surrogateescape").removeprefix("\ufeff").rstrip("\r\n")
        return text if data else None

    def refusal(self, line: str | None, expected: str) -> InputError:
        found = "the end of the input" if line is None else quoted(line)
        return InputError(self.file, self.lines, f"found {found}{expected}")

    def one_of(self, texts: Collection[str], what: str, line: str | None, why: str) -> str:
        """Read the text that begins with this line. Spacing is free where that leaves one text."""
        candidates, place = [text.split("\n") for text in texts], 0
        while True:
            if line is None:
                raise self.refusal(line, f", expected {what}")
            possible = dict.fromkeys(lines[place] for lines in candidates)
            alike = [line] if line in possible else _spaced_otherwise(line, possible)
            if len(alike) != 1:
                shown = [*map(quoted, sorted(possible)[:TEXTS_SHOWN]), "..."][: len(possible)]
                raise self.refusal(line, f" as {what}, expected {' or '.join(shown)}: {why}")
            candidates = [lines for lines in candidates if lines[place] == alike[0]]
            place += 1
            if len(candidates[0]) == place:
                return "\n".join(candidates[0])
            line = self.line()


def _spaced_otherwise(line: str, possible: Collection[str]) -> list[str]:
    words = line.split()
    return [other for other in possible if other.split() == words]


def unclear_pair(texts: Collection[str | None]) -> tuple[str | None, str | None] | None:
    """Find a text whose lines begin another's. A reader could not tell where that one ends."""
    ordered = sorted(set(texts), key=lambda text: [] if text is None else text.split("\n"))
    for text, longer in zip(ordered, ordered[1:]):
        if text is None or f"{longer}".startswith(f"{text}\n"):
            return text, longer
    return None


def converse(
    openings: Collection[str | None],
    tree_for: Callable[[str | None], Tree],
    reads_count: bool,
    judge: Listener,
) -> Iterator[str]:
    """Yield each command, and read its reply once the caller has sent it."""
    games = 1
    if reads_count:
        line = judge.line()
        count = (line or "").strip()
        if not (count.isascii() and count.isdigit() and len(count) < 19):
            raise judge.refusal(line, ", expected the number of games")
        games = int(count)
    texts = [opening for opening in openings if opening is not None]
    why = "there is a strategy only for the games that are searched"
    for _ in range(games):
        opening = judge.one_of(texts, "the opening", judge.line(), why) if texts else None
        yield from _one_game(tree_for(opening), judge)


def _one_game(tree: Tree, judge: Listener) -> Iterator[str]:
    step, may_be_over = 0, False
    while True:
        command, onward, winning = tree[step]
        yield command
        possible = [reply for reply in (*onward, *winning) if reply is not None]
        if not possible:
            return
        line = judge.line()
        # Some judges hang up in place of the last reply, and a win need not show in a reply.
        if line is None and (may_be_over or not onward or None in winning):
            return
        what = f"the reply to {quoted(command)}"
        reply = judge.one_of(possible, what, line, "no start gives anything else here")
        if reply not in onward:
            return
        step, may_be_over = onward[reply], reply in winning


def play_trees(reads_count: bool, trees: Sequence[tuple[str | None, Tree]]) -> None:
    """Be the accepted solution, given the tree for each opening."""
    by_opening, judge = dict(trees), Listener(sys.stdin.buffer.readline, "<stdin>")
    for command in converse(by_opening, by_opening.__getitem__, reads_count, judge):
        sys.stdout.buffer.write(f"{command}\n".encode())
        sys.stdout.flush()
