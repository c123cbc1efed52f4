"""A strategy as plain data: a list of steps, of which the first begins the game."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from ....errors import InputError, quoted
from ....models.kinds import Interactive
from .dialogue import Strategy, learn


class Step(NamedTuple):
    command: str
    onward: dict[str, int]  # by reply, the next step, which comes later in the list
    winning: list[str | None]  # the replies that can come with a win; None for a final answer
    fitting: int  # the number of states that fit the replies before this step
    taken: int  # the number of those replies

    @property
    def is_final_answer(self) -> bool:
        return self.winning == [None] and not self.onward


Choice = Callable[[Sequence[str], Collection[Any]], str]  # given the replies, and the states


def unfold(rules: Interactive[Any], starts: Iterable[Any], choose: Choice) -> list[Step]:
    """The decision tree of a player who is known to win from every start."""
    steps: list[Step] = []
    waiting: deque[tuple[Any, Collection[Any]]] = deque([((), dict.fromkeys(starts))])
    while waiting:
        replies, states = waiting.popleft()
        command = choose(replies, states)
        onward, winning = learn(rules.act, states, command)
        numbers: dict[Any, int] = dict(zip(onward, count(len(steps) + 1 + len(waiting))))
        steps.append(Step(command, numbers, list(winning), len(states), len(replies)))
        waiting += [((*replies, reply), part) for reply, part in onward.items()]
    return steps


def following(steps: Sequence[Step]) -> Strategy:
    def command_after(replies: Sequence[str]) -> str:
        step = steps[0]
        for reply in replies:
            step = steps[step.onward[reply]]
        return step.command

    return command_after


def commands(
    steps: Sequence[Step], opening: str | None, read: Callable[[int], str | None], name: str
) -> Iterator[str]:
    """Yield each command, and once it is sent, `read` the line of this number: None at the end."""
    step, line, may_be_over = steps[0], 1, False
    if opening is not None:
        _matching(read(line), [opening], name, line, "the opening")
        line += 1
    while True:
        yield step.command
        if step.is_final_answer:
            return
        text = read(line)
        # Some judges hang up in place of the last reply, and a win need not show in a reply.
        if text is None and (may_be_over or not step.onward or None in step.winning):
            return
        possible = [each for each in (*step.onward, *step.winning) if each is not None]
        reply = _matching(text, possible, name, line, f"the reply to {quoted(step.command)}")
        if reply not in step.onward:
            return
        step, line, may_be_over = steps[step.onward[reply]], line + 1, reply in step.winning


def _matching(text: str | None, possible: Sequence[str], name: str, line: int, what: str) -> str:
    if text is None:
        raise InputError(name, line, f"found the end of the input, expected {what}")
    if text in possible:
        return text
    alike = {each for each in possible if each.split() == text.split()}
    if len(alike) == 1:
        return alike.pop()
    listed = sorted(set(possible))
    expected = " or ".join(map(quoted, listed[:8])) + (" or ..." if len(listed) > 8 else "")
    cause = (
        f"found {quoted(text)} as {what}, expected {expected}: no start gives anything else here"
    )
    raise InputError(name, line, cause)
