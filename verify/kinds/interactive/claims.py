"""The claims about any Interactive: two about its rules, and one about a user's solver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from typing import TYPE_CHECKING, Any

from ....errors import Undecided, clipped, counted
from ...checker.values import Invalid
from ...claims import Claim, Refuted, Run, Strength
from ...rules.purity import TRUSTED
from ...rules.user_code import failure_of, function_in, shown
from .advice import sample_notes
from .dialogue import as_heard, as_sent, is_sendable, play
from .finder import NO_SMALL_GAMES, StrategyFinder, in_game, naming_game
from .guarded import LINE
from .strategy import Step, decision_tree
from .table import TooLarge

if TYPE_CHECKING:
    from ....models.kinds import Interactive
    from .puzzle import InteractivePuzzle, StartName

Container = Callable[[Sequence[str]], Sequence[str]]  # `list` or `tuple`

ROUNDS = 3  # times that a solver plays every game, to catch state that is kept between games
HELD_FIXED = "held fixed but for self.limit and what their constructor makes of it"
LOWER_LIMITS = "every strategy over the listed commands, at each limit below the fewest"
ONLY_PLAYED = (
    "The claims cover only the small games. The large games are never searched: `judge` and "
    "`export` only play them."
)
TOO_LARGE = (
    "A game that is too large to search belongs in `large_games`, which are only played, with "
    "smaller sizes in `small_games`. Do not list a sample of its secrets in `starts`: a strategy "
    "would only have to tell those apart."
)


def claims_about_rules(puzzle: InteractivePuzzle) -> tuple[Claim, Claim]:
    strength: Strength = "proved" if puzzle.finders else "tested"
    games = _which_games(puzzle)
    return (
        Claim(
            f"{puzzle.name}.wins",
            strength,
            f"A strategy wins from every listed start{games} within {_limits(puzzle)}.",
            method="A search over what the player knows finds it, and it is played on the rules.",
            trusts=("the rules", TRUSTED),
            covers=puzzle.rules_covered,
            cases=f"every listed start{games}, within {_limits(puzzle)}",
            check=partial(_check_searches, _check_wins, puzzle),
            cost=1,
        ),
        Claim(
            f"{puzzle.name}.minimal",
            strength,
            f"No strategy over the listed commands wins from every listed start{games} under a "
            "lower limit than the fewest. The rules are held fixed, but for `self.limit` and any "
            "field that their constructor can work out from it.",
            method="The same search settles the game of each limit in turn, from 0.",
            trusts=("the rules", "the search; `check` confirms it without that trust", TRUSTED),
            covers=f"{puzzle.rules_covered}, {HELD_FIXED}",
            cases=f"from the listed starts{games}, {LOWER_LIMITS}",
            check=partial(_check_searches, _check_minimal, puzzle),
            cost=1,
        ),
    )


def _which_games(puzzle: InteractivePuzzle) -> str:
    """Return the words that follow "start" in a claim, which are none if there are no sizes."""
    if len(puzzle.finders) == 1:
        return " of the small game" if puzzle.has_sizes else ""
    return f" of the {counted(len(puzzle.finders), 'small game')}"


def _limits(puzzle: InteractivePuzzle) -> str:
    finders = puzzle.finders
    return counted(finders[0].limit, "action") if len(finders) == 1 else "each game's limit"


def _count_starts(puzzle: InteractivePuzzle) -> int:
    return sum(len(finder.starts) for finder in puzzle.finders)


def _listed_starts(puzzle: InteractivePuzzle) -> str:
    return f"the {counted(_count_starts(puzzle), 'listed start')}{_which_games(puzzle)}"


def _check_searches(
    check: Callable[[InteractivePuzzle, Run], None], puzzle: InteractivePuzzle, run: Run
) -> None:
    """Run a check, and add what the searches showed on the way, however it ends."""
    if not puzzle.finders:
        raise Undecided(f"{NO_SMALL_GAMES}; the large games are only played, by `judge`")
    try:
        check(puzzle, run)
    except TooLarge:
        run.notes.append(TOO_LARGE)
        raise
    finally:
        silent_calls = (finder.guard.silent_call for finder in puzzle.finders)
        if silent := next(filter(None, silent_calls), None):
            run.notes.append(
                f"act({shown(silent[0])}, {shown(silent[1])}) gives no reply, and a state that is "
                "neither WON nor LOST. That loses the game. If another game is meant to follow, "
                "return WON and set `max_games`."
            )
        if puzzle.has_large_games:
            run.notes.append(ONLY_PLAYED)
        run.weaken_if(puzzle.doubt())


def _check_wins(puzzle: InteractivePuzzle, run: Run) -> None:
    finders, lost = puzzle.finders, []
    run.notes += puzzle.unused_members()
    for finder in finders:
        with naming_game(finder, finders):
            if finder.strategy is None:
                lost.append(finder)
            else:
                puzzle.tree(finder)  # it refuses replies of several lines whose end is unclear
    run.facts["starts"] = _count_starts(puzzle)
    run.facts["commands"] = sum(len(finder.commands) for finder in finders)
    if len(finders) == 1:
        run.facts["limit"] = finders[0].limit
    else:
        run.facts["games"] = len(finders)
    cases = f"{_listed_starts(puzzle)}, within {_limits(puzzle)}"
    run.weaken("proved", f"{puzzle.rules_covered}: {cases}")
    if lost:
        others = f"; so too in {counted(len(lost) - 1, 'other small game')}" if lost[1:] else ""
        raise Refuted(reason=f"{in_game(lost[0], finders)}{lost[0].no_strategy}{others}")


def _check_minimal(puzzle: InteractivePuzzle, run: Run) -> None:
    if len(puzzle.finders) == 1:
        _report_fewest(puzzle, run)
    else:
        _tabulate_fewest(puzzle.finders, run)
    run.notes += sample_notes(puzzle)
    cases = f"from {_listed_starts(puzzle)}, {LOWER_LIMITS}"
    run.weaken("proved", f"{puzzle.rules_covered}, {HELD_FIXED}: {cases}")


def _report_fewest(puzzle: InteractivePuzzle, run: Run) -> None:
    (finder,) = puzzle.finders
    fewest = run.facts["fewest"] = finder.fewest
    starts = f"from {_listed_starts(puzzle)}"
    commands = f"over the {counted(len(finder.commands), 'listed command')}"
    if fewest is None:
        run.notes.append(
            f"No strategy {commands} always wins {puzzle.name} {starts}, at any limit. That holds "
            "the rules fixed: if they count the actions themselves, have them read `self.limit`."
        )
        return
    note = f"The fewest actions that always win {puzzle.name} are {fewest:,}, {starts}, {commands}."
    if finder.reads_limit:
        least = f"The least limit under which {puzzle.name} can always be won is {fewest:,}"
        note = f"{least}, from every start and over every command that is listed for that limit."
    if fewest != finder.limit:
        note += f" The limit of {finder.limit:,} is {_fit_of_limit(finder)}."
    run.notes.append(note)


def _tabulate_fewest(finders: Sequence[StrategyFinder], run: Run) -> None:
    """A game that is undecided leaves the claim so, but the others still get their rows."""
    by_opening: dict[str, int | None] = {}
    run.facts["fewest_by_opening"] = by_opening
    run.table = [["opening", "starts", "fewest actions", "limit", "the limit is"]]
    stops = []
    for finder in finders:
        starts, found, fit = "", "undecided", ""
        try:
            with naming_game(finder, finders):
                starts = f"{len(finder.starts):,}"
                fewest = by_opening[finder.opening or ""] = finder.fewest
                found = "none is enough" if fewest is None else f"{fewest:,}"
                fit = _fit_of_limit(finder)
        except Undecided as stop:
            stops.append(stop)
        opening = clipped(finder.opening or "", 40)
        run.table.append([opening, starts, found, f"{finder.limit:,}", fit])
    if any(finder.reads_limit for finder in finders if (finder.opening or "") in by_opening):
        run.table[0][2] = "least limit"
    if stops:
        raise stops[0]


def _fit_of_limit(finder: StrategyFinder) -> str:
    """Compare the stated limit with the fewest, in words that follow "the limit is"."""
    fewest, limit = finder.fewest, finder.limit
    if fewest is None or fewest > limit:
        return "too small"
    if fewest == limit:
        return "exact"
    if finder.strategy:
        return f"slack by {limit - fewest:,}"
    return "larger, yet cannot be won, since the rules depend on it"


class SolverCheck:
    """Play a user's `next_command(replies)` from every start.

    There are finitely many games, so playing them is a proof, provided that the function gives the
    same command whenever it is given the same replies. That is for `smt/subject.py` to show.
    """

    def __init__(self, puzzle: InteractivePuzzle, solver: object) -> None:
        self.puzzle, self.solver = puzzle, solver
        self.function = function_in(solver, "next_command", "replies")
        self.name = getattr(self.function, "__name__", "next_command")
        self.container: Container = list  # in which the function is given the replies
        self.lines: dict[tuple[str, ...], str] = {}  # what it returned, by the replies

    def claim(self, cases: str = "") -> Claim:
        puzzle = self.puzzle
        starts = f"every listed start{_which_games(puzzle)}"
        if not puzzle.finders:
            starts = "the start of each large game"
        return Claim(
            f"{puzzle.name}.solver",
            "proved" if puzzle.finders else "tested",
            f"The solver's strategy wins from {starts} within {_limits(puzzle)}, in any sequence "
            "of those games.",
            method="It is played from every start, and its source is followed through each of "
            "those games, to show that it reads nothing but the replies and constants.",
            trusts=("the rules", "the reading of Python source (verify/smt)", TRUSTED),
            covers=self.name,
            cases=cases or starts,
            check=partial(self.check, cases),
            cost=1,
        )

    def check(self, cases: str, run: Run) -> None:
        from ...smt.subject import DryRun  # `certify` does without Z3

        dry_run = DryRun(self.function, self.solver)
        run.notes += self.puzzle.unused_members()
        self.require_wins()
        if self.container is tuple:
            run.notes.append(
                "The solver wins if it is given the replies as a tuple, not as a list."
            )
        bounds, large = self.puzzle.bounds, len(self.puzzle.large_games)
        run.facts |= {"starts": bounds.small_starts, "histories": len(self.lines)}
        if large:
            run.notes.append(
                f"It won {counted(large, 'large game')}. Those are only played, and show "
                "nothing about their other starts."
            )
        if not self.puzzle.finders:
            return
        given = ", given a tuple" if self.container is tuple else ""
        if given or not cases:
            run.weaken("proved", f"{self.name}{given}: {cases or _listed_starts(self.puzzle)}")
        run.weaken_if(self.puzzle.doubt())
        try:
            calls = [(self.container(replies), line) for replies, line in self.lines.items()]
            if scope_note := dry_run.confirm(calls, self.puzzle.purity.filled_memos()):
                run.notes.append(
                    f"The function was given as a value, so it is proved {scope_note}."
                )
        except Undecided as stop:
            games = counted(ROUNDS * bounds.starts, "game")
            run.weaken("tested", f"{self.name}: {games}, {ROUNDS} from each start")
            run.notes.append(
                f"It is not proved that the command depends on nothing but the replies: {stop}."
            )

    def winning_trees(self) -> list[list[Step]]:
        """Return the solver's decision tree for each small game. Raise Invalid if it loses a game.

        A certificate is about the tree and not about the source, so the games are enough.
        """
        try:
            with redirect_stdout(StringIO()):
                self.require_wins()
        except Refuted as refuted:
            lost = refuted.counterexample
            raise Invalid(f"from {lost['start']}, {lost['reason']}") from None
        return [self._tree(finder) for finder in self.puzzle.finders]

    def _tree(self, finder: StrategyFinder) -> list[Step]:
        first = self._first_replies(finder.rules)

        def command_after(replies: Sequence[str], states: object) -> str:
            return str.__str__(finder.rules.tidy(as_heard(self.lines[(*first, *replies)])))

        return decision_tree(finder.rules, finder.starts, command_after)

    def _first_replies(self, game: Interactive[Any]) -> tuple[str, ...]:
        """Where games have sizes, the function must know which it plays, so it gets the opening."""
        opening = as_sent(game.opening()) if self.puzzle.has_sizes else None
        return () if opening is None else (opening,)

    def require_wins(self) -> None:
        """Raise Refuted unless the function wins every game.

        It is given the replies as a list. One that hashes or matches them may need a tuple, so a
        function that fails twice in the same way gets another chance with tuples.
        """
        failure = self._first_failure(list)
        if failure is None:
            return
        again = self._first_failure(list)
        if again is None or again.args != failure.args or self._first_failure(tuple):
            raise failure

    def _first_failure(self, container: Container) -> Refuted | None:
        self.container, self.lines = container, {}
        starts = list(self.puzzle.starts_by_name)
        try:
            for _ in range(ROUNDS):
                for start in starts:
                    self._play(start)
                starts.reverse()
        except Refuted as failure:
            return failure
        return None

    def _play(self, start: StartName) -> None:
        game = self.puzzle.begin(start)
        first_replies = self._first_replies(game.rules)

        def lost(**details: object) -> Refuted:
            return Refuted(start=self.puzzle.describe_start(start), **details)

        def ask(heard: Sequence[str]) -> str:
            replies = (*first_replies, *heard)
            call = f"next_command({shown(self.container(replies))})"
            try:
                line = self.function(self.container(replies))
            except (Exception, SystemExit) as error:
                raise lost(game=game.transcript(), reason=f"{call} {failure_of(error)}") from None
            line = as_sent(line)
            if (
                not isinstance(line, str)
                or "\n" in line
                or not is_sendable(line.replace("\r", " "))
            ):
                reason = f"{call} returned {shown(line)}, expected a command: {LINE}"
                raise lost(game=game.transcript(), reason=reason)
            if (first := self.lines.setdefault(tuple(replies), line)) != line:
                reason = f"{call} gave two commands, so it depends on more than the replies"
                raise lost(reason=reason, first=first, then=line)
            return line

        if play(game, ask).loss:
            hints = self.puzzle.hints(game)
            hint = {"hint": hints[0]} if hints else {}
            raise lost(game=game.transcript(), reason=game.loss, **hint)
