"""Any `Interactive`, as the commands and the public API see it."""

from __future__ import annotations

import copy
import io
import os
import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, cast

from ....errors import Failed, InputError, Undecided, UsageError, counted, quoted
from ....models.kinds import Interactive, offers
from ....solvers.formats.decoding import open_file
from ...inputs import INPUT_FILE, STDIN, open_text, unbuffered_input
from ...options import Arguments, Option, Usage, positive
from ...progress import Budget
from ...puzzle import EXPORT, Origin, Puzzle, Story
from ...rules.loading import varying_name
from ...rules.modules import file_of
from ...rules.user_code import mistake, shown, watched
from ...rules.whole_input import whole_text
from .dialogue import AdaptiveDialogue, Dialogue, LargeDialogue
from .finder import NO_SMALL_GAMES, StrategyFinder, in_game
from .guarded import METHODS, InteractiveGuard, spelled
from .protocol import RunBounds, Session, rounds_in, run_name
from .referee import Adversary, CheckedDialogue, Referee, turning_point
from .strategy import Listener, Tree, converse, unclear_pair

if TYPE_CHECKING:
    from ...certificates import Certificate
    from ...claims import Claim
    from ...export.problem import Problem
    from ...pages import Explanation
    from .claims import SolverCheck
    from .suite import StartsSuite

# What a user calls a start: its number from 1, unless a built-in has names.
StartName = int | str
RunName = int | str  # the name of a start, or of a longer run as in `protocol.py`

_GIVING_HINTS = threading.Lock()  # a class's submissions are graded side by side


def _number_option(name: str, metavar: str, about: str) -> Option:
    return Option(name, about, metavar=metavar, convert=positive)


def _run_option(purpose: str) -> Option:
    def convert(text: str) -> RunName:
        if rounds := rounds_in(text):
            return run_name(rounds)
        with suppress(ValueError):
            return positive(text)
        raise UsageError(f"found {quoted(text)}, expected a number from 1, or several with commas")

    about = f"{purpose}, counted from 1; with max_games, several with commas"
    return Option("start", about, metavar="K", convert=convert)


class InteractivePuzzle(Puzzle[Interactive[Any]]):
    """The searches are in `finder`. A subclass may rename the starts and reword the games."""

    usage: ClassVar[Mapping[str, Usage]] = {
        "solve": Usage(
            "Play a winning strategy: commands go to standard output, and replies are read from "
            "FILE.",
            "puzzleproof judge guess.py -- puzzleproof solve guess.py",
            [INPUT_FILE],
        ),
        "explain": Usage(
            "Show a winning strategy as a decision tree, or one game of it, or why there is none.",
            "puzzleproof explain guess.py --html tree.html",
            [
                Option(
                    "file", "holds a start's number, as K does", metavar="FILE", positional=True
                ),
                _number_option("start", "K", "show only the game from this start, counted from 1"),
                _number_option("game", "G", "show this small game, counted from 1, not the last"),
            ],
        ),
        "judge": Usage(
            "Play a program from every start, over pipes.",
            "puzzleproof judge guess.py solution.cpp",
        ),
        "referee": Usage(
            "Answer a player's commands. The exit status is 0 for a win and 1 for a loss.",
            "puzzleproof referee guess.py --adaptive",
            [
                _run_option("the hidden start"),
                Option("seed", "for the large games (default: 0)", 0, metavar="N", convert=int),
            ],
        ),
        "export": EXPORT._replace(
            options=[Option("adaptive", "add tests that fix no start, and dodge the player", False)]
        ),
    }
    case_option = _run_option("play only this start")
    rule_methods = METHODS

    def __init__(
        self, name: str, rules: Interactive[Any], budget: Budget, origin: Origin | None = None
    ) -> None:
        super().__init__(name, rules, budget, origin)
        self._made_finders: list[StrategyFinder] = []
        self.finder = self._finder_for(rules)
        self.solver: SolverCheck | None = None  # a user's, in place of the strategy that is found
        self.seed = 0  # of the large games

    # ---- starts and games

    def _finder_for(self, game: Interactive[Any], place: int | None = None) -> StrategyFinder:
        """`place` is that of a small game among the others."""
        reload = self._steady_origin and partial(_reloaded, self._steady_origin, place)
        finder = StrategyFinder(game, self.budget, self.purity.for_copy(game), reload=reload)
        self._made_finders.append(finder)
        return finder

    @cached_property
    def _steady_origin(self) -> Origin | None:
        """The rules' file, unless it may define other rules when it is loaded again."""
        module = file_of(self.rules)
        return None if module and varying_name(module, ["logging"]) else self.origin

    @cached_property
    def finders(self) -> list[StrategyFinder]:
        """The searches of each small game, in the file's order. There may be none."""
        if not offers(self.rules, "small_games"):
            return [self.finder]
        games = self.finder.guard.small_games()
        return [self._finder_for(game, place) for place, game in enumerate(games)]

    @property
    def has_large_games(self) -> bool:
        """Whether the rules have games that are only played, and which no claim covers."""
        return offers(self.rules, "large_games")

    @cached_property
    def large_games(self) -> dict[StartName, tuple[Interactive[Any], Any]]:
        """Each large game with its start, by the number that follows the small games' starts."""
        first = sum(len(finder.starts) for finder in self.finders) + 1
        return dict(enumerate(self.finder.guard.large_games(self.seed), first))

    def with_seed(self, seed: int) -> InteractivePuzzle:
        if seed == self.seed or not self.has_large_games:
            return self
        puzzle = InteractivePuzzle(self.name, self.rules, self.budget, self.origin)
        puzzle.seed = seed
        return puzzle

    @cached_property
    def starts_by_name(self) -> Mapping[StartName, Any]:
        """The starts of each small game in turn, and then those of the large games."""
        small = [state for finder in self.finders for state in finder.starts]
        large = [state for _, state in self.large_games.values()]
        if not (small or large):
            raise mistake(self.rules, "found no small game and no large one, expected some")
        return dict(enumerate([*small, *large], 1))

    @cached_property
    def names_by_finder(self) -> dict[StrategyFinder, list[StartName]]:
        """The names of each small game's starts."""
        names = iter(self.starts_by_name)
        return {finder: [next(names) for _ in finder.starts] for finder in self.finders}

    @cached_property
    def finder_by_start(self) -> dict[StartName, StrategyFinder]:
        """The searches of each start's game. A large game has none."""
        return {name: finder for finder, names in self.names_by_finder.items() for name in names}

    @cached_property
    def bounds(self) -> RunBounds:
        starts, max_games = len(self.starts_by_name), self.finder.guard.max_games()
        return RunBounds(starts - len(self.large_games), starts, max_games)

    @cached_property
    def has_sizes(self) -> bool:
        return self.has_large_games or offers(self.rules, "small_games")

    def describe_start(self, start: StartName) -> str:
        """Name a start in a sentence. Its state is often a number too, so both are labelled."""
        about = f"state {spelled(self.starts_by_name[start])[:200]}"
        if self.has_sizes:
            finder = self.finder_by_start.get(start)
            opening = finder.opening if finder else self.large_games[start][0].opening()
            about += f", in a {'small' if finder else 'large'} game"
            about += "" if opening is None else f" that opens with {quoted(opening)}"
        return f"start {start} ({about})"

    def start_option(self, start: StartName) -> str:
        """Say how to choose this start on a command line."""
        return f"--{self.describe_start(start)}"

    def chosen_start(self, arguments: Arguments) -> RunName | None:
        """Return the start or the run that a command's options name, if they name one."""
        run: RunName | None = getattr(arguments, self.case_option.name)
        if not (run is None or run in self.starts_by_name or self.bounds.admit(rounds_in(run))):
            raise UsageError(f"found {self.case_option.flag} {run}, expected {self.bounds}")
        return run

    def begin(self, start: StartName) -> Dialogue:
        """Begin a game from this start."""
        if finder := self.finder_by_start.get(start):
            return CheckedDialogue(finder, self.starts_by_name[start])
        return LargeDialogue(*self.large_games[start])

    def begin_run(self, run: RunName, has_adversary: bool = False) -> Session:
        """With an adversary, a start only says which small game is played."""
        rounds: Sequence[tuple[StartName, bool]] = rounds_in(run) or [(run, False)]
        games = [
            self._begin_adaptive(start, has_adversary)
            if is_adaptive or has_adversary
            else self.begin(start)
            for start, is_adaptive in rounds
        ]
        return Session(games, sends_count=self.bounds.max_games is not None)

    def _begin_adaptive(self, start: StartName, has_adversary: bool) -> Dialogue:
        if not (finder := self.finder_by_start.get(start)):
            raise UsageError("found --adaptive for a large game, whose starts are never listed")
        starts = zip(self.names_by_finder[finder], finder.starts, strict=True)
        if has_adversary:
            return Adversary(finder, starts)
        game = AdaptiveDialogue(finder.rules, starts, finder.command_set, seed=int(start))
        game.rules_act = finder.guard.act
        return game

    def prompt(self, game: Dialogue) -> str:
        """Tell a person who plays this game at a terminal what to type."""
        actions = f"You have {counted(game.rules.limit, 'action')}."
        if isinstance(game, LargeDialogue):
            return actions
        commands = self._finder_of(game).commands
        examples = " or ".join(dict.fromkeys(map(quoted, (commands[0], commands[-1]))))
        return f"{actions} Type commands such as {examples}."

    def _finder_of(self, game: Dialogue) -> StrategyFinder:
        """Return the searches of a small game. A built-in's game may have a copy of the rules."""
        return next((finder for finder in self.finders if finder.rules is game.rules), self.finder)

    def hints(self, lost_game: Dialogue) -> list[str]:
        """Say where a game went wrong, unless it is too large for a short search."""
        if isinstance(lost_game, LargeDialogue):
            return []
        finder = self._finder_of(lost_game)
        # The rules may fail in a state that only a line which they do not list can lead to.
        is_listed = finder.command_set.issuperset(lost_game.commands[: len(lost_game.states) - 1])
        with _GIVING_HINTS, suppress(Undecided if is_listed else Exception):
            return [turning_point(finder.for_hints, lost_game)]
        return []

    def notes(self, holding: Collection[str] = ()) -> list[str]:
        from .advice import notes_for_setter

        with suppress(Undecided), watched():
            return notes_for_setter(self)
        return []

    def story(self, rules: Any = None) -> Story | None:
        """Of the whole puzzle, leave out a field that differs between the small games."""
        story = super().story(rules)
        if rules is not None or story is None or not offers(self.rules, "small_games"):
            return story
        varying = self.varying_fields([finder.rules for finder in self.finders])
        fields = {name: text for name, text in story.fields.items() if name not in varying}
        return story._replace(fields=fields if self.finders else {})

    def varying_fields(self, games: Sequence[Interactive[Any]]) -> list[str]:
        """Name the fields in which any of these games differs from the file's own instance."""
        story = super().story()
        return [
            name
            for name, text in (story.fields if story else {}).items()
            if any(repr(getattr(game, name)) != text for game in games)
        ]

    # ---- verify, certify and check

    def claims(self) -> Sequence[Claim]:
        from .claims import claims_about_rules

        return [self.solver.claim()] if self.solver else claims_about_rules(self)

    def doubt(self) -> str:
        return next(filter(None, (finder.guard.conclude() for finder in self._made_finders)), "")

    def with_solver(self, solver: object) -> InteractivePuzzle:
        from .claims import SolverCheck

        puzzle = copy.copy(self)
        puzzle.solver = SolverCheck(puzzle, solver)
        return puzzle

    def certificates(self) -> Mapping[str, Certificate]:
        from . import certificates

        trees = self.solver.winning_trees() if self.solver else None
        return certificates.of_games(self.name, self.finders, trees)

    def certificate_files(self, arguments: Arguments) -> list[str]:
        numbered = rf"{re.escape(self.name)}-(wins|minimal)-\d+\.json"
        return [*super().certificate_files(arguments), numbered]

    def summary_text(self, name: str) -> str:
        shows = "no strategy over its listed commands wins under a lower limit than its fewest"
        if name.endswith("-wins-"):
            shows = "a strategy wins from every listed start within its limit"
        text = f"holds the table of one small game, and shows that {shows}."
        if self.has_large_games:
            text += " None is about a large game."
        if self.doubt():
            text += " That these are the puzzle file's tables is tested, not proved."
        return text

    def mismatch(self, checked: Certificate) -> str | None:
        from .certificates import mismatch

        return mismatch(self.finders, checked)

    # ---- solve, explain, judge, referee and export

    def solve(self, arguments: Arguments) -> Iterator[str]:
        file, stream = _open_replies(arguments.file)
        with stream:
            if not self.finders:
                raise Failed("there is nothing to play, as no game is small enough to search")
            if len(self.finders) == 1:
                self.tree(self.finders[0])  # if there is none, say so before anything is read
            finders = {finder.opening: finder for finder in self.finders}
            tree_for = cache(lambda opening: self.tree(finders[opening]))
            reads_count = self.finder.guard.max_games() is not None
            yield from converse(finders, tree_for, reads_count, Listener(stream.readline, file))

    def tree(self, finder: StrategyFinder, lack: str = "there is nothing to play") -> Tree:
        """Return a small game's strategy as a program plays it, or raise Failed with `lack`."""
        if finder.strategy is None:
            raise Failed(f"{lack}: {in_game(finder, self.finders)}{finder.no_strategy}")
        for step in finder.strategy:
            if pair := unclear_pair({*step.onward, *step.winning} - {None}):
                cause = f"found the replies {shown(pair[0])} and {shown(pair[1])}"
                expected = "expected that a player can tell where a reply ends"
                raise mistake(finder.rules.act, f"{cause} to {shown(step.command)}, {expected}")
        return [(step.command, step.onward, step.winning) for step in finder.strategy]

    def explain(
        self, start: int | None = None, full: bool = False, game: int | None = None
    ) -> Explanation:
        """Explain the strategy of a small game, or its play from the start of this number."""
        from .explain import explanation

        return explanation(self, self._explained_game(start, game, ValueError), start, full)

    def explain_input(self, arguments: Arguments) -> Explanation:
        self.chosen_start(arguments)  # it refuses a number that no start has
        start: int | None = arguments.start
        if arguments.file is not None:
            if start is not None:
                raise UsageError("expected either a FILE or --start")
            start = _read_start(arguments.file, len(self.starts_by_name))
        self._explained_game(start, arguments.game, UsageError)
        return self.explain(start, arguments.full, arguments.game)

    def _explained_game(
        self, start: int | None, game: int | None, refusal: type[Exception]
    ) -> StrategyFinder:
        """Return the small game that a start or a number chooses, or else the last."""
        if not self.finders:
            raise Undecided(NO_SMALL_GAMES)
        if start is None:
            if game is not None and not (type(game) is int and 1 <= game <= len(self.finders)):
                expected = f"a number from 1 to {len(self.finders)}"
                raise refusal(f"found the game {game!r}, expected {expected}")
            return self.finders[game - 1 if game else -1]
        if game is not None:
            raise refusal("expected either a start or a game")
        if finder := type(start) is int and self.finder_by_start.get(start):
            return finder
        why = ", as a large game is only played" if start in self.large_games else ""
        expected = f"a number from 1 to {len(self.finder_by_start)}{why}"
        raise refusal(f"found the start {start!r}, expected {expected}")

    def suite(self, arguments: Arguments) -> StartsSuite:
        from .suite import StartsSuite

        return StartsSuite(self.with_seed(arguments.seed))

    def chosen_case(self, suite: Any, arguments: Arguments) -> RunName | None:
        return self.with_seed(arguments.seed).chosen_start(arguments)

    def case_name(self, case: RunName) -> str:
        return str(case)

    def referee(self, arguments: Arguments) -> Referee:
        puzzle, option = self.with_seed(getattr(arguments, "seed", 0)), self.case_option
        is_named = getattr(arguments, option.name) is not None
        names_the_size = is_named and len(self.finders) > 1
        if arguments.adaptive == is_named and not names_the_size:
            raise UsageError(f"expected either {option.flag} {option.metavar} or --adaptive")
        return Referee(puzzle, puzzle.chosen_start(arguments), arguments.adaptive)

    def problem(self, arguments: Arguments) -> Problem:
        from .programs import problem

        made = problem(self, arguments.adaptive)
        if arguments.adaptive and getattr(arguments, "statement", None):
            return made._replace(notes=[*made.notes, "your statement should say that tests adapt"])
        return made


def _reloaded(origin: Origin, place: int | None = None) -> Interactive[Any]:
    """Run a puzzle file again, and return its rules, or the small game at this place."""
    from ...rules.puzzle_file import fresh_rules, when_freed

    rules = cast(Interactive[Any], fresh_rules(origin))
    if place is None:
        return rules
    games = InteractiveGuard(rules, Budget()).call("small_games")
    if place >= len(games):
        raise mistake(rules.small_games, "found fewer games when the file was loaded again")
    game: Interactive[Any] = games[place]
    if game is not rules:
        when_freed(game, partial(id, rules))  # this holds the rules, and so keeps their modules
    return game


def _open_replies(path: str) -> tuple[str, io.RawIOBase | io.BufferedIOBase]:
    """Return a name for messages, and a stream that is read no further than each reply."""
    if path == "-":
        return STDIN, unbuffered_input()
    if os.path.isfile(path):  # saved replies may be in any encoding; a pipe is read as they come
        return path, io.BytesIO(whole_text(path).encode(errors="surrogateescape"))
    return path, open_file(path)


def _read_start(path: str, starts: int) -> int:
    """Read a file that holds a start's number, as the judge's `--save` writes one."""
    text, what = open_text(path), "a start's number"
    if not (values := text.take(1)):
        raise InputError(text.name, None, f"found nothing, expected {what}")
    number = text.number(values[0], what, 1, starts)
    text.expect_end("nothing more")
    return number
