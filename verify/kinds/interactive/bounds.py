"""Two lower bounds on the actions that a set of states needs, both read off the table.

Distance: no set is won sooner than its hardest state would be by a player who could see it.

Counting: each state is labelled with its *secret*, in such a way that no command gives two secrets
the same reply and the same next secret. A command that wins at most w secrets and has b other
replies then settles at most w + b * c of them, where c can be settled with one action fewer.
Counting states instead would be unsound, since states may merge.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection
from itertools import compress, count

from .table import RIGHT, WINS, WRONG, Table

NEVER = 2**62


class Bounds:
    def __init__(self, table: Table) -> None:
        self.table, self.size = table, len(table.rows)
        self._onward = {o for o, after in enumerate(table.after) if 0 <= after < self.size}
        self._winning = {o for o, after in enumerate(table.after) if after == WINS}
        self.distances = [NEVER] * self.size
        self.secrets = list(range(self.size))
        self._follow_moves()
        if self.count(table.starts) < len(table.starts) and not self._states_merge():
            self.secrets = list(range(self.size))
        self.questions: list[int] = []  # the commands that can get a reply
        self.answers: dict[int, set[int]] = {}  # by state: the commands that win it with no reply
        self._shapes: set[tuple[int, int]] = set()  # each command's w and b
        self._capacities = [0]
        self._survey_commands()
        self.most_replies = max(1, *(replies for _, replies in self._shapes))

    def count(self, states: Collection[int]) -> int:
        return len(set(map(self.secrets.__getitem__, states)))

    def capacity(self, actions: int) -> int:
        """No set of more secrets can be won with so many actions."""
        known = self._capacities
        while len(known) <= actions and not self._settled():
            known.append(min(self.size, max(w + b * known[-1] for w, b in self._shapes)))
        return known[min(actions, len(known) - 1)]

    def horizon(self) -> int:
        """A set that these bounds refuse with so many actions, they refuse with any number."""
        self.capacity(NEVER)
        return max(len(self._capacities), 0, *(d for d in self.distances if d != NEVER))

    def _settled(self) -> bool:
        return len(self._capacities) > 1 and self._capacities[-1] == self._capacities[-2]

    def _follow_moves(self) -> None:
        """Find the distances, and take states that any moves connect for one secret."""
        table, distances, parents = self.table, self.distances, self.secrets

        def root(state: int) -> int:
            while parents[state] != state:
                parents[state] = parents[parents[state]]
                state = parents[state]
            return state

        sources: list[list[int]] = [[] for _ in table.rows]
        queue: deque[int] = deque()
        for state, row in enumerate(table.rows):
            outcomes = set(row)
            for after in {table.after[each] for each in outcomes & self._onward} - {state}:
                sources[after].append(state)
                parents[root(after)] = root(state)
            if RIGHT in outcomes:
                distances[state] = 0
                queue.appendleft(state)
            elif not outcomes.isdisjoint(self._winning):
                distances[state] = 1
                queue.append(state)
        self.secrets = [root(state) for state in range(self.size)]
        while queue:
            state = queue.popleft()
            for source in sources[state]:
                if distances[source] == NEVER:
                    distances[source] = distances[state] + 1
                    queue.append(source)

    def _states_merge(self) -> bool:
        onward = self._onward
        return any(
            sum(map(onward.__contains__, column)) > len(onward.intersection(column))
            for column in self.table.columns(range(self.size))
        )

    def _survey_commands(self) -> None:
        reply_of = self.table.replies.__getitem__
        for command, column in enumerate(self.table.columns(range(self.size))):
            outcomes, won = set(column), 0
            if not outcomes <= {RIGHT, WRONG}:
                self.questions.append(command)
            if not outcomes.isdisjoint(self._winning):
                winners = list(compress(count(), map(self._winning.__contains__, column)))
                answered = [state for state in winners if column[state] == RIGHT]
                for state in answered:
                    self.answers.setdefault(state, set()).add(command)
                self._capacities[0] = max(self._capacities[0], self.count(answered))
                won = self.count(winners)
            self._shapes.add((won, len(set(map(reply_of, outcomes & self._onward)))))
