"""An AND-OR search over belief states, and the two lower bounds that prune it.

A *belief state* is what the player knows: the set of whole states that fit the replies so far. It
is won with n actions if one final answer suits all its states, or if some command splits it, by
reply, into belief states that are each won with n - 1. The search goes depth first, tries the most
even split first, and remembers every belief state that it settles. At worst it meets every subset
of the states. It reads only the table, in which states and commands are numbers.
"""

from __future__ import annotations

import re
import sys
from collections import Counter, deque
from collections.abc import Collection, Generator, Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import combinations, compress, filterfalse
from math import ceil, inf
from typing import Any

from ....errors import Undecided
from .table import LOSES, RIGHT_ANSWER, WINS, Table

Belief = tuple[int, ...]  # the numbers of its states, in order

NEVER = 2**62  # more actions than any game has
SMALL = 32  # a belief state up to this size is first looked up without each of its states in turn
SHORT_COLUMN = 8  # columns of up to so many replies recur often enough to be worth remembering
FEW_REPLIES = 32  # up to this many, to count each in a pass of its own beats one pass for them all
# The letters of the outcomes after which the game does not go on; see `Bounds.letters`.
WIN_LETTER, LOSS_LETTER = "\0", "\1"


class Recalled(Enum):
    """What is known of a belief state before any search."""

    WON = auto()
    LOST = auto()
    OPEN = auto()


class TooMuchWork(Undecided):
    """The search was stopped because it had done all the work that its caller allowed."""


class Bounds:
    """Two lower bounds on the actions that a belief state needs, both read off the table.

    Distance: no belief state is won sooner than its hardest state would be by a player who could
    see it.

    Counting: each state is labelled with its *secret*, in such a way that no command gives two
    secrets the same reply and the same next secret. A command that wins at most w secrets and has b
    other replies then settles at most w + b * c of them, where c can be settled with one action
    fewer. Counting states instead would be unsound, since states may merge.
    """

    def __init__(self, table: Table) -> None:
        self.table, self.size = table, len(table.rows)
        outcomes = list(enumerate(table.after))
        self._onward = {outcome for outcome, after in outcomes if 0 <= after < self.size}

        self.answers: dict[int, set[int]] = {}  # by state: the commands that win it with no reply
        self.questions = self._find_questions()  # the commands that can get a reply
        self.rows = table.rows  # cut down to the questions, as most commands may be final answers
        if len(self.questions) < len(table.commands):
            self.rows = [tuple(map(row.__getitem__, self.questions)) for row in table.rows]
        # By state, a letter for its reply to each question: Python slices and counts texts fast.
        width = len(self.questions)
        self._column_slices = [slice(place, None, width) for place in range(width)]
        letter_of = self._outcome_letters().__getitem__
        self.letters = ["".join(map(letter_of, row)) for row in self.rows]

        predecessors = self._predecessors()
        self.secrets = _components(predecessors)  # by state
        if self.count_secrets(table.starts) < len(table.starts) and not self._states_merge():
            self.secrets = list(range(self.size))  # finer labels give a stronger bound

        self._shapes = {(0, 0)}  # each command's w and b
        self._survey_questions()
        self._capacities = [self._most_secrets_answered()]  # by the number of actions
        self._shapes.add((self._capacities[0], 0))
        self.most_replies = max(1, *(replies for _, replies in self._shapes))
        self.distances = self._distances(predecessors)  # by state

    def count_secrets(self, states: Collection[int]) -> int:
        return len(set(map(self.secrets.__getitem__, states)))

    def capacity(self, actions: int) -> int:
        """Return the most secrets that a belief state can hold and be won with so many actions."""
        known = self._capacities
        while len(known) <= actions and not self._capacities_are_final():
            known.append(min(self.size, max(w + b * known[-1] for w, b in self._shapes)))
        return known[min(actions, len(known) - 1)]

    def horizon(self) -> int:
        """Return a number of actions beyond which neither bound gets any weaker."""
        self.capacity(NEVER)
        finite = (distance for distance in self.distances if distance != NEVER)
        return max(len(self._capacities), 0, *finite)

    def _capacities_are_final(self) -> bool:
        return len(self._capacities) > 1 and self._capacities[-1] == self._capacities[-2]

    def _find_questions(self) -> list[int]:
        """List the commands that can get a reply, and record which states the others win."""
        commands = list(range(len(self.table.commands)))
        questions: set[int] = set()
        for state, row in enumerate(self.table.rows):
            not_wrong = compress(commands, row)  # the number of a wrong answer is 0
            for command in filterfalse(questions.__contains__, not_wrong):
                if row[command] == RIGHT_ANSWER:
                    self.answers.setdefault(state, set()).add(command)
                else:
                    questions.add(command)
        return sorted(questions)

    def _outcome_letters(self) -> list[str]:
        table, unused = self.table, map(chr, range(ord(LOSS_LETTER) + 1, sys.maxunicode + 1))
        letters = [WIN_LETTER if after == WINS else LOSS_LETTER for after in table.after]
        by_reply = dict(zip(dict.fromkeys(table.replies), unused, strict=False))
        for outcome in self._onward:
            letters[outcome] = by_reply.get(table.replies[outcome], LOSS_LETTER)
        # Replies for which no letter is left are not counted, so then b has no bound.
        self._lacks_letters = len(by_reply) < len(set(table.replies))
        return letters

    def reply_columns(self, states: Iterable[int]) -> Iterator[str]:
        """Yield, for each question, the letters of its outcomes in these states."""
        letters = "".join(map(self.letters.__getitem__, states))
        return map(letters.__getitem__, self._column_slices)

    def _predecessors(self) -> list[list[int]]:
        """List, for each state, the other states from which some command leads to it."""
        after = self.table.after
        predecessors: list[list[int]] = [[] for _ in self.rows]
        for state, row in enumerate(self.rows):
            for successor in {after[outcome] for outcome in self._onward.intersection(row)}:
                if successor != state:
                    predecessors[successor].append(state)
        return predecessors

    def _distances(self, predecessors: list[list[int]]) -> list[int]:
        """Find the fewest actions that win each state, by breadth-first search from the wins."""
        distances = [NEVER] * self.size
        queue: deque[int] = deque()
        for state, letters in enumerate(self.letters):
            if state in self.answers:
                distances[state] = 0
                queue.appendleft(state)
            elif WIN_LETTER in letters:
                distances[state] = 1
                queue.append(state)
        while queue:
            state = queue.popleft()
            for predecessor in predecessors[state]:
                if distances[predecessor] == NEVER:
                    distances[predecessor] = distances[state] + 1
                    queue.append(predecessor)
        return distances

    def _states_merge(self) -> bool:
        """Say whether some command gives two states the same reply and the same next state."""
        onward = self._onward
        return any(
            sum(map(onward.__contains__, column)) > len(onward.intersection(column))
            for column in zip(*self.rows, strict=True)
        )

    def _survey_questions(self) -> None:
        """Find each question's w and b, and the states in which it is a right final answer."""
        for place, column in enumerate(self.reply_columns(range(self.size))):
            winners = [match.start() for match in re.finditer(WIN_LETTER, column)]
            for state in winners:
                if self.rows[state][place] == RIGHT_ANSWER:
                    self.answers.setdefault(state, set()).add(self.questions[place])
            replies = len(set(column) - {WIN_LETTER, LOSS_LETTER})
            replies = self.size if self._lacks_letters else replies
            self._shapes.add((self.count_secrets(winners), replies))

    def _most_secrets_answered(self) -> int:
        """Return the most secrets that one command wins with no reply."""
        answered: dict[int, list[int]] = {}  # the states, by command
        for state, commands in self.answers.items():
            for command in commands:
                answered.setdefault(command, []).append(state)
        return max(map(self.count_secrets, answered.values()), default=0)


def _components(neighbours: list[list[int]]) -> list[int]:
    """Label each state with its connected component, by union-find."""
    parents = list(range(len(neighbours)))

    def root(state: int) -> int:
        while parents[state] != state:
            parents[state] = parents[parents[state]]
            state = parents[state]
        return state

    for state, others in enumerate(neighbours):
        for other in others:
            parents[root(other)] = root(state)
    return [root(state) for state in range(len(neighbours))]


class Search:
    """The search on one table. Call `prepare` with a game's limit before asking about that game."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.won: dict[Belief, tuple[int, int]] = {}  # the fewest actions found, and the command
        self.lost: dict[Belief, int] = {}  # the most actions found to be too few
        self.work = 0  # about the number of the table's entries that have been read
        self._prepared_rows = 0

    @property
    def is_prepared(self) -> bool:
        """Whether the bounds were worked out from all the rows that the table has."""
        return 0 < self._prepared_rows == len(self.table.rows)

    def prepare(self, depth: int) -> None:
        """Grow the table to this depth, and bring the bounds up to date with it."""
        table = self.table
        table.grow(depth)
        if self.is_prepared:
            return
        self.lost.clear()  # still true, but `is_hopeless` needs them found under these bounds
        self.bounds = Bounds(table)
        self._prepared_rows = len(table.rows)
        self._needs = list(map(self._fewest_actions, table.after, table.replies))  # by outcome

    def _fewest_actions(self, after: int, reply: str | None) -> int:
        """Return a lower bound on the actions of any win that begins with this outcome."""
        if after == LOSES or after >= self.bounds.size:
            return NEVER
        spent = 0 if reply is None else 1
        return spent if after == WINS else spent + self.bounds.distances[after]

    def wins(self, belief: Belief, actions: int, most_work: float = inf) -> bool:
        """Say whether a win is forced. Raise TooMuchWork if `work` passes `most_work` first."""
        actions = min(actions, NEVER - 1)  # a limit may be `sys.maxsize`
        recalled = self.recall(belief, actions)
        if recalled is not Recalled.OPEN:
            return recalled is Recalled.WON
        budget = self.table.budget
        stack = [self._settle(belief, actions)]  # not recursion, since a game may be long
        answer = None  # for the generator on top; a new one is started by sending it None
        while stack:
            try:
                question = stack[-1].send(answer)
            except StopIteration as settled:
                stack.pop()
                answer = settled.value
                continue
            if self.work > most_work:
                raise TooMuchWork("the search takes too long")
            stack.append(self._settle(*question))
            answer = None
            beliefs = len(self.won) + len(self.lost) + len(stack)
            if beliefs % 256 == 0 or beliefs > budget.max_states:
                budget.spend(beliefs, "sets of states")
        return bool(answer)

    def winning_command(self, belief: Belief) -> str:
        """Return the command to give in a belief state that has been found to be won."""
        _, command = self.won[belief]
        return self.table.commands[command]

    def recall(self, belief: Belief, actions: int) -> Recalled:
        """Settle a belief state from memory, by counting or by a final answer, if possible."""
        if actions <= self.lost.get(belief, -1) or self.has_too_many_secrets(belief, actions):
            return Recalled.LOST
        if belief in self.won and self.won[belief][0] <= actions:
            return Recalled.WON
        answers = self.bounds.answers
        # Comparing the first and last states rules out most belief states cheaply.
        if belief[0] in answers and answers[belief[0]] & answers.get(belief[-1], set()):
            suiting_all = set.intersection(*(answers.get(state, set()) for state in belief))
            if suiting_all:
                self.won[belief] = 0, min(suiting_all)
                return Recalled.WON
        return Recalled.OPEN if actions else Recalled.LOST

    def has_too_many_secrets(self, belief: Belief, actions: int) -> bool:
        capacity = self.bounds.capacity(actions)
        return len(belief) > capacity and self.bounds.count_secrets(belief) > capacity

    def losing_core(self, belief: Belief, actions: int) -> Belief:
        """Return a subset that is known to be lost with so many actions, or else `belief`."""
        hardest = max(belief, key=self.bounds.distances.__getitem__)
        if self.bounds.distances[hardest] > actions:
            return (hardest,)
        if len(belief) <= SMALL:
            for subset in filter(self.lost.__contains__, combinations(belief, len(belief) - 1)):
                if self.lost[subset] >= actions:
                    return subset
        return belief

    def split(self, outcomes: Iterable[int]) -> dict[str | None, Belief]:
        """Group one command's outcomes by reply, leaving out those in which the game is won."""
        after, replies = self.table.after, self.table.replies
        parts: dict[str | None, set[int]] = {}
        for outcome in outcomes:
            if replies[outcome] in parts:
                parts[replies[outcome]].add(after[outcome])
            else:
                parts[replies[outcome]] = {after[outcome]}
        for part in parts.values():
            part.discard(WINS)
        return {reply: tuple(sorted(part)) for reply, part in parts.items() if part}

    def is_hopeless(self, actions: int) -> bool:
        """Say whether a belief state that is lost with so many actions is lost with any number.

        The table must be complete. If no belief state is lost with exactly n actions, then those
        lost with more lead only to each other, and an adversary can stay among them for ever.
        """
        return not set(self.lost.values()).issuperset(range(self.bounds.horizon(), actions))

    def _settle(self, belief: Belief, actions: int) -> Generator[tuple[Belief, int], Any, bool]:
        """Decide one belief state. Yield each smaller question, and be sent whether it is won."""
        has_losing_core = self.losing_core(belief, actions) is not belief
        for command, parts in () if has_losing_core else self._candidates(belief, actions):
            recalled = [self.recall(part, actions - 1) for part in parts]
            if Recalled.LOST in recalled:
                continue
            for part, known in zip(parts, recalled, strict=True):
                if known is Recalled.OPEN and not (yield part, actions - 1):
                    break
            else:
                if belief not in self.won or actions < self.won[belief][0]:
                    self.won[belief] = actions, command
                return True
        self.lost[belief] = actions
        return False

    def _candidates(self, belief: Belief, actions: int) -> Iterator[tuple[int, list[Belief]]]:
        """Yield the commands worth trying, each with its parts, the largest part first."""
        questions = self.bounds.questions
        overhead = 10  # of a row or a column, in entries
        self.work += (len(belief) + overhead) * (len(questions) + overhead)
        rows = list(map(self.bounds.rows.__getitem__, belief))
        seen: set[tuple[int, ...]] = set()
        for place in self._most_even_first(belief, actions):
            column = tuple([row[place] for row in rows])
            if column in seen or max(map(self._needs.__getitem__, column)) > actions:
                continue
            seen.add(column)
            parts = sorted(self.split(column).values(), key=len, reverse=True)
            if not parts or parts[0] != belief:
                yield questions[place], parts

    def _most_even_first(self, belief: Belief, actions: int) -> Iterator[int]:
        """Yield places among the questions, in the order of the largest part that each leaves.

        One that splits as evenly as any could is yielded at once, and the others at the end.
        """
        bounds = self.bounds
        if bounds.count_secrets(belief) == len(belief):
            # No two of these states can merge, so it is enough to count their replies.
            most_alike = _recalled_most_alike if len(belief) <= SHORT_COLUMN else _most_alike
            sizes = map(most_alike, bounds.reply_columns(belief))
            most = bounds.capacity(actions - 1)
        else:
            columns = zip(*map(bounds.rows.__getitem__, belief), strict=True)
            sizes, most = map(cache(self._largest_part), columns), len(belief)
        even = min(len(belief) - 1, ceil(len(belief) / bounds.most_replies), most)
        uneven = []
        for place, size in enumerate(sizes):
            if size <= even:
                yield place
            elif size <= most:
                uneven.append((size, place))
        yield from (place for _, place in sorted(uneven))

    def _largest_part(self, outcomes: Iterable[int]) -> int:
        return max(map(len, self.split(outcomes).values()), default=0)


def _most_alike(letters: str) -> int:
    """Return how often the commonest reply occurs in a column of letters."""
    distinct = set(letters) - {WIN_LETTER, LOSS_LETTER}
    if len(distinct) > FEW_REPLIES:
        return max(map(Counter(letters).__getitem__, distinct))
    return max(map(letters.count, distinct)) if distinct else 0


_recalled_most_alike = lru_cache(maxsize=2**16)(_most_alike)
