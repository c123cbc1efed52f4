"""The judge's cases: runs that hold a game from each start, played against a program over pipes."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextvars import copy_context
from functools import cached_property, partial
from itertools import pairwise
from random import Random

from ....errors import counted
from ...judge.process import Fault, Process, Program, text_of
from ...judge.suite import Attempt, Suite, shorter
from ...progress import warn
from .advice import slip_note, try_large_games
from .dialogue import AdaptiveDialogue, Slip
from .protocol import Round, Session, rounds_in, run_name
from .puzzle import InteractivePuzzle, RunName, StartName

GROUPS = 4  # of the small games' starts
MIXED_RUNS = 3
LONGEST_MIXED_RUN = 10_000  # games
ADAPTIVE_GAMES = 10  # in all, but at least 2 of each small game that has as many starts
IF_PURE = "If its commands depend on nothing but the replies, it always wins."
STARTS_TRIED, COMMANDS_TRIED = 30, 300  # on the rules, before any program is run


class StartsSuite(Suite[RunName]):
    """A case is the name of a run. Only a package has adaptive ones."""

    def __init__(self, puzzle: InteractivePuzzle, is_adaptive: bool = False) -> None:
        self.puzzle, self.is_adaptive = puzzle, is_adaptive
        self._context = copy_context()  # in which a thread that plays a game can warn
        self._first_slip = threading.Lock()  # whoever meets it takes this for good

    def cases(self) -> list[RunName]:
        return list(self._groups)

    def group(self, case: RunName) -> str:
        return self._groups.get(case) or self._groups_by_start[rounds_in(case)[0].start]

    @cached_property
    def _groups(self) -> dict[RunName, str]:
        """The runs in order, each with its group."""
        self._try_the_rules()
        puzzle, random = self.puzzle, Random(self.puzzle.seed)
        most = puzzle.bounds.max_games or 1
        games: dict[str, list[Round]] = {}
        for start, group in self._groups_by_start.items():
            games.setdefault(group, []).append(Round(start))
        if most > 1:
            random.shuffle(games.get("large games", []))  # so that sizes go down as well as up
        games["adaptive games"] = self._adaptive_games() if self.is_adaptive else []
        runs = {
            run_name(rounds[first : first + most]): group
            for group, rounds in games.items()
            for first in range(0, len(rounds), most)
        }
        for run in self._mixed_runs(random) if most > 1 else ():
            runs.setdefault(run, "mixed runs")
        return runs

    @cached_property
    def _groups_by_start(self) -> dict[int, str]:
        """A group has at least two starts in a row, so that one lucky guess earns no mark."""
        small, starts, _ = self.puzzle.bounds
        groups = max(1, min(GROUPS, small // 2))
        ends = [small * number // groups for number in range(groups + 1)]
        named = {
            start: f"starts {low + 1}-{high}"
            for low, high in pairwise(ends)
            for start in range(low + 1, high + 1)
        }
        return named | dict.fromkeys(range(small + 1, starts + 1), "large games")

    def _adaptive_games(self) -> list[Round]:
        """Each start that names a game makes it break its ties in another way."""
        all_names = self.puzzle.names_by_finder.values()
        share = max(2, ADAPTIVE_GAMES // len(all_names))
        return [Round(int(name), True) for names in all_names for name in names[:share]]

    def _mixed_runs(self, random: Random) -> Iterator[RunName]:
        """Yield the shortest run, and the longest ones, to show what is left over between games.

        A statement often bounds the sum of the sizes, so only the first game of these is large.
        """
        small, starts, most = self.puzzle.bounds
        yield starts
        for _ in range(MIXED_RUNS if small else 0):
            first = random.randint(min(small + 1, starts), starts)
            rest = random.choices(range(1, small + 1), k=min(most or 1, LONGEST_MIXED_RUN) - 1)
            yield run_name(map(Round, [first, *rest]))

    def _try_the_rules(self) -> None:
        """The games run in threads, where a hang is not seen, so the rules are tried here first."""
        for finder in self.puzzle.finders:
            starts, commands = finder.starts, finder.commands
            for state in starts[:: len(starts) * len(self.puzzle.finders) // STARTS_TRIED + 1]:
                for command in commands[:: len(commands) // COMMANDS_TRIED + 1]:
                    finder.guard.act(state, command)
        try_large_games(self.puzzle)

    def files(self, case: RunName) -> dict[str, str]:
        return {f"{self.puzzle.case_option.name}.txt": f"{case}\n"}

    def smaller(self, case: RunName) -> Iterator[RunName]:
        return map(run_name, filter(None, shorter(tuple(rounds_in(case)))))

    def goal(self, start: StartName, limit: int) -> str:
        """Say what a program must do, for the report on one that does not."""
        return f"a win from {self.puzzle.describe_start(start)} within {counted(limit, 'action')}"

    def attempt(self, program: Program, case: RunName) -> Attempt:
        session = self.puzzle.begin_run(case)
        with Process(program) as process:
            fault = _converse(process, session)
        game, rounds = session.game, rounds_in(case)
        start = rounds[session.number - 1].start if rounds else case
        if isinstance(game, AdaptiveDialogue):
            start = game.start
        place = f"in game {session.number} of {len(rounds)}, " if rounds[1:] else ""
        if game.slip:
            self._tell_the_setter(game.slip)
        return Attempt(
            fault,
            expected=f"{place}{self.goal(start, game.rules.limit)}, then exit status 0\n",
            got=session.playing.transcript() if fault else "",
            errors=text_of(process.errors),
            seconds=process.seconds,
            answer=game.commands[-1] if game.fouled else "",
            advice=partial(self.puzzle.hints, game) if game.loss else tuple,
            output_bytes=process.output_bytes,
        )

    def _tell_the_setter(self, slip: Slip) -> None:
        if self._first_slip.acquire(blocking=False):
            self._context.run(warn, slip_note(slip))

    def guarantee(self) -> str:
        small, starts, _ = self.puzzle.bounds
        every_start = f"It won from all {counted(small, 'start')}"
        if not self.puzzle.has_sizes:
            return f"{every_start}. {IF_PURE}"
        said = []
        if small:
            said += [
                f"{every_start} of the {counted(len(self.puzzle.finders), 'small game')}.",
                "If its commands depend on nothing but a game's opening and replies, it always "
                "wins those.",
            ]
        if large := starts - small:
            said.append(
                f"It won {counted(large, 'large game')}, each played from one start, "
                "which proves nothing about their other starts."
            )
        return " ".join(said)


def _converse(process: Process, session: Session) -> Fault | None:
    """Play the run with a running program, and return its first fault, if it makes one.

    All the lines that it wrote are heard before the way in which it ended is looked at.
    """
    process.send(session.opening())
    while True:
        process.poll()
        if session.is_listening:  # it has limits of its own on the output that it hears
            process.send(session.hear(process.take_output()), last=not session.has_more_to_say)
        fault = process.fault()
        has_ended = bool(fault) or process.status is not None
        if has_ended and (process.status == 0 or not session.has_more_to_say) and not session.loss:
            session.hear_end()
        if session.loss:
            return Fault("OLE" if session.is_flooded else "WA", session.loss)
        if has_ended:
            return fault and _explained(fault, process, session)


def _explained(fault: Fault, process: Process, session: Session) -> Fault:
    """Add what the game shows to a crash or a passed limit."""
    if session.is_won and session.playing.loss:
        why = f"after a win that no reply showed; from another start, {session.playing.loss}"
        return fault._replace(reason=f"{fault.reason}, {why}")
    if not session.has_more_to_say:
        return fault._replace(reason=f"{fault.reason}, after winning the game")
    if fault.ruling == "TLE" and process.is_waiting_for_input():
        clue = " Its last command has no line end." if session.unended else ""
        return Fault("TLE", f"waiting for input: did you flush?{clue}")
    return fault
