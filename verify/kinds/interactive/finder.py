"""Find a winning strategy, and the fewest actions that always win.

The fewest is found by trying each limit in turn. Rules may read their `limit`, and then each limit
is a game of its own, with a table of its own. Most rules never do, and one table serves them all.
Another limit's table is made from freshly loaded rules, if a file can give them again.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from math import inf
from typing import Any

from ....errors import InputError, Undecided, counted, quoted
from ....models.kinds import LOST, Interactive
from ...checker.values import Invalid
from ...progress import Budget
from ...rules.purity import Purity
from ...rules.user_code import mistake, watched
from .guarded import InteractiveGuard, limit_of
from .limits import DEEP, REMEMBERS, StatedTable, stops_at
from .search import Belief, Search, TooMuchWork
from .strategy import Step, decision_tree
from .table import Table, TooLarge, sized_up

# Work is measured as `Search.work` is.
WORK_FOR_SHORTEST = 3_000_000  # after this, any strategy within the limit will do
WORK_PER_LIMIT = 1000  # charged for each limit tried, since the bounds refuse some for nothing
WORK_FOR_HINT = 60_000_000
STATES_FOR_HINT = 300_000

NO_SMALL_GAMES = "small_games gives no game, so there is nothing to search"


class StrategyFinder:
    """The searches of one game. Each runs when it is first needed, and only once."""

    def __init__(
        self,
        rules: Interactive[Any],
        budget: Budget,
        purity: Purity | None = None,
        most_work: float = inf,
        reload: Callable[[], Interactive[Any]] | None = None,
    ) -> None:
        """`reload` gives the same rules from a new run of their file, if they have one."""
        self.rules, self.budget, self.limit = rules, budget, limit_of(rules)
        self.guard = InteractiveGuard(rules, budget, purity)  # it has any search's doubt
        if purity:
            purity.watch_look_up("limit")
        self.most_work = most_work  # at which `forcing_command` gives up
        self._reload = reload
        self._other_searches: dict[int, Search] = {}  # by limit; only the latest is kept

    @cached_property
    def for_hints(self) -> StrategyFinder:
        """A copy whose search gives up after a few seconds."""
        budget = Budget(min(self.budget.max_states, STATES_FOR_HINT))
        return StrategyFinder(self.rules, budget, most_work=WORK_FOR_HINT)

    def impurity(self) -> InputError:
        cause = "found that the rules answer differently when a game is loaded or played again"
        return mistake(self.rules.act, f"{cause}, expected pure methods")

    # ---- what the rules list

    @cached_property
    def starts(self) -> list[Any]:
        self.guard.opening()  # no game begins without it, so a mistake in it shows here
        with sized_up():
            return self.guard.starts()

    @cached_property
    def commands(self) -> list[str]:
        with sized_up():
            return self.guard.commands()

    @cached_property
    def command_set(self) -> frozenset[str]:
        return frozenset(self.commands)

    @cached_property
    def opening(self) -> str | None:
        return self.guard.opening()

    # ---- a table and a search for each limit

    @cached_property
    def stated_table(self) -> StatedTable:
        """The table under the limit that the rules state, as far as it has been grown."""
        return StatedTable(self.guard, self._reload)

    @property
    def reads_limit(self) -> bool:
        """Whether the rules have been seen to. A limit then need not be a number of actions."""
        return self.stated_table.first_read < inf

    def ignores_limit_within(self, actions: int) -> bool:
        """Say whether so many actions can be played without the rules reading their limit.

        If so, the stated table serves for that limit too. It is grown as far as it takes to tell.
        """
        table = self.stated_table
        if table.first_read > actions and not table.reaches(actions):
            # Each growth has its bounds worked out anew, so a deep table grows by doubling.
            depth = actions if actions < DEEP else max(actions, min(2 * actions, self.limit))
            with _blaming_limit(actions) if actions > self.limit else nullcontext():
                table.grow(depth)
        return table.first_read > actions

    def table(self, limit: int) -> Table:
        """Return the table of the game with this limit."""
        return self._unprepared_search(limit).table

    def search(self, limit: int) -> Search:
        """Return the search of the game with this limit, ready to be asked."""
        search = self._unprepared_search(limit)
        search.prepare(limit)
        return search

    def _unprepared_search(self, limit: int) -> Search:
        if limit == self.limit or self.ignores_limit_within(limit):
            self.stated_table.grow(limit)
            return self._stated_search
        if limit not in self._other_searches:
            with _blaming_limit(limit):
                table = self.stated_table.for_limit(limit)
            self._other_searches = {limit: Search(table)}
        return self._other_searches[limit]

    @cached_property
    def _stated_search(self) -> Search:
        return Search(self.stated_table)

    # ---- the answers

    def is_winnable(self, limit: int) -> bool:
        """Say whether some strategy wins from every start in the game with this limit."""
        search = self.search(limit)
        return search.wins(search.table.starts, limit)

    @cached_property
    def strategy(self) -> list[Step] | None:
        """A strategy that wins within the limit: a shortest one, unless that takes long to find."""
        if self._finds_shorter_win() or self.is_winnable(self.limit):
            return self._unfolded_strategy()
        return None

    @property
    def no_strategy(self) -> str:
        """The words in which every command says that `strategy` is None."""
        within = counted(self.limit, "action")
        return f"no strategy over the listed commands wins from every start within {within}"

    def _finds_shorter_win(self) -> bool:
        """Look for a win in fewer actions than the limit, by iterative deepening, for a while."""
        search = self._stated_search
        most_work = search.work + WORK_FOR_SHORTEST
        with suppress(TooMuchWork):
            for actions in range(self.limit):
                if search.work >= most_work:
                    break
                if not (search.is_prepared and search.table.reaches(actions)):
                    search.prepare(min(self.limit, 2 * actions + DEEP // 2))
                if search.wins(search.table.starts, actions, most_work):
                    return True
                search.work += WORK_PER_LIMIT
        return False

    def _unfolded_strategy(self) -> list[Step]:
        """Play the search's commands on the rules themselves, which checks table and search."""
        search, table = self._stated_search, self.stated_table
        beliefs: dict[tuple[str | None, ...], Belief] = {(): table.starts}  # by the replies so far

        def command_after(replies: Sequence[str], states: Collection[Any]) -> str:
            belief = beliefs.pop(tuple(replies), ())
            if belief not in search.won or any(state is LOST for state in states):
                raise self.impurity()
            _, command = search.won[belief]
            parts = search.split(table.rows[state][command] for state in belief)
            beliefs.update({(*replies, reply): part for reply, part in parts.items()})
            return table.commands[command]

        steps = decision_tree(self.rules, self.starts, command_after)
        if any(step.actions > self.limit or step.command not in self.command_set for step in steps):
            raise self.impurity()
        return steps

    @cached_property
    def fewest(self) -> int | None:
        """The least limit that can always be won, or None if none can. It may raise Undecided."""
        try:
            fewest = self._least_winnable_limit()
        except Undecided:
            self._refuse_built_in_limit()
            raise
        table = self.stated_table
        is_one_move = table.is_complete and max(table.after) < 0  # so the rules count nothing
        if fewest is None or (self.limit > 0 and not is_one_move):
            self._refuse_built_in_limit()
        return fewest

    def _least_winnable_limit(self) -> int | None:
        """Try every limit from 0, since a win with n actions need not give one with n + 1."""
        highest = 2 * self.limit + 20  # where to stop if nothing says that the trials will end
        stated, limit = self.stated_table, 0
        try:
            while not self.is_winnable(limit):
                is_one_game = stated.is_complete and stated.first_read == inf
                if is_one_game and self.search(limit).is_hopeless(limit):
                    return None
                limit += 1
                if limit > highest and not is_one_game:
                    raise Undecided("no higher limit was tried")
        except (Undecided, InputError) as stop:
            is_users_mistake = isinstance(stop, InputError) and limit <= self.limit
            if limit == 0 or is_users_mistake or str(stop) == REMEMBERS:
                raise
            lost = f"no strategy wins with {counted(limit - 1, 'action')} or fewer"
            reason = f"{lost}, but the fewest was not found: {stop}"
            raise (TooLarge if isinstance(stop, TooLarge) else Undecided)(reason) from None
        return limit

    def _refuse_built_in_limit(self) -> None:
        """Raise Undecided if the games stop just at the stated limit, whatever `self.limit` is."""
        limits = (limit for limit in (self.limit, self.limit - 1, self.limit + 1) if limit >= 0)
        tables = (
            self.stated_table if limit == self.limit else self.table(limit) for limit in limits
        )
        # The rules need not work beyond their limit, and then the tables show nothing.
        with suppress(TooLarge, InputError), watched():
            if all(stops_at(table, self.limit) for table in tables):
                raise Undecided(
                    f"the games end, or can no longer be won, after just "
                    f"{counted(self.limit, 'action')}, even if self.limit is changed, so the limit "
                    "is probably built into the rules; have them read self.limit"
                )

    def forcing_command(self, states: Collection[Any], actions: int) -> str | None:
        """Return a listed command that forces a win from all these states in so many actions."""
        if actions < 0 or LOST in states:
            return None
        search = self._played_search
        search.prepare(self.limit)
        belief = _belief_in(search.table, states, actions)
        if belief is None:  # they were reached by a command that only `accepts` admits
            search = Search(Table(self.guard, list(states), self.commands))
            search.prepare(actions)
            belief = search.table.starts
        if search.wins(belief, actions, self.most_work):
            return search.winning_command(belief)
        return None

    @cached_property
    def _played_search(self) -> Search:
        """A search for games in play, which leaves the class of the rules alone."""
        return Search(Table(self.guard, self.starts, self.commands))


def _belief_in(table: Table, states: Collection[Any], actions: int) -> Belief | None:
    """Number the states, if the table has them and all that so many actions can lead to."""
    if not all(state in table.numbers for state in states):
        return None
    belief = tuple(sorted({table.numbers[state] for state in states}))
    return belief if table.reaches(table.depths[belief[-1]] + actions) else None


def in_game(finder: StrategyFinder, finders: Sequence[StrategyFinder]) -> str:
    """Return the words that begin a sentence about a small game: none, if it is the only one."""
    return f"in the game with the opening {quoted(finder.opening or '')}, " if finders[1:] else ""


@contextmanager
def naming_game(finder: StrategyFinder, finders: Sequence[StrategyFinder]) -> Iterator[None]:
    """If there are several small games, say in which of them the work failed."""
    try:
        yield
    except (Undecided, Invalid) as failure:
        raise type(failure)(f"{in_game(finder, finders)}{failure}") from None


@contextmanager
def _blaming_limit(limit: int) -> Iterator[None]:
    """Name the limit in a mistake's message, since the user never wrote that limit."""
    try:
        with watched():
            yield
    except InputError as error:
        raise InputError(error.file, error.line, f"with limit = {limit}, {error.cause}") from None
