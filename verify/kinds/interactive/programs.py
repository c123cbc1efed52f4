"""An interactive puzzle as a contest problem, and the programs that are cut from here for it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any

from ....errors import UsageError, clipped
from ....models.kinds import Interactive, offers, overrides
from ...export.problem import Problem
from ...export.programs import conclude, is_kattis
from ...export.statement import code, some
from ...judge.validation import input_lines, insist
from ...pages import render
from .advice import sample_notes
from .dialogue import AdaptiveDialogue, Dialogue, LargeDialogue, Strategy, play
from .finder import StrategyFinder
from .guarded import in_order
from .protocol import Round, RunBounds, Session, rounds_in, run_name, serve
from .puzzle import InteractivePuzzle, RunName, StartName
from .strategy import following, play_trees
from .suite import StartsSuite

SAMPLES_TRIED = 100
LIMITS_SHOWN = 8  # in a statement, if they depend on the opening
IF_CUT = (
    "a wrong solution may lose only from a start that is left out; --adaptive adds tests for it"
)


def problem(puzzle: InteractivePuzzle, is_adaptive: bool) -> Problem:
    """Describe the problem. If every game is small, the strategies are its accepted solution."""
    rules, bounds = puzzle.rules, puzzle.bounds
    if is_adaptive and not puzzle.finders:
        raise UsageError("found --adaptive, expected a small game, whose starts can all be kept")
    sends_count, accepted = bounds.max_games is not None, None
    if not puzzle.large_games:
        lack = "there is no accepted solution"
        trees = [(finder.opening, puzzle.tree(finder, lack)) for finder in puzzle.finders]
        accepted = partial(play_trees, reads_count=sends_count, trees=trees)
    sample, played = _sample(puzzle)
    return Problem(
        StartsSuite(puzzle, is_adaptive),
        samples=[sample] if played else [],
        body=_statement(puzzle, list(played), is_adaptive),
        validate=partial(validate, **bounds._asdict()),
        accepted=accepted,
        interactor=partial(
            interact,
            begin_run,
            rules=rules,
            has_small_games=offers(rules, "small_games"),
            sends_count=sends_count,
        ),
        interaction=interaction(puzzle.begin_run(sample), list(played.values())) if played else "",
        notes=[*puzzle.notes(), *sample_notes(puzzle)],
        varying=puzzle.varying_fields(_games(puzzle)),
        advice_if_cut="" if is_adaptive or not puzzle.finders else IF_CUT,
    )


def _games(puzzle: InteractivePuzzle) -> list[Interactive[Any]]:
    large = (game for game, _ in puzzle.large_games.values())
    return [*(finder.rules for finder in puzzle.finders), *large]


def _sample(puzzle: InteractivePuzzle) -> tuple[RunName, dict[StrategyFinder, Strategy]]:
    """Choose a run of one or two small games. Return it, and the strategy for each of them."""
    finders = puzzle.finders
    chosen = finders[len(finders) // 3 :][: min(2, puzzle.bounds.max_games or 1)]
    played = {finder: following(finder.strategy) for finder in chosen if finder.strategy}
    starts = (_telling_start(puzzle, finder, strategy) for finder, strategy in played.items())
    return run_name(Round(int(start)) for start in starts), played


def _telling_start(
    puzzle: InteractivePuzzle, finder: StrategyFinder, strategy: Strategy
) -> StartName:
    """Choose a start, if possible one whose game has replies and no empty one."""
    names = puzzle.names_by_finder[finder]
    for offset in range(min(len(names), SAMPLES_TRIED)):
        start = names[(len(names) // 3 + offset) % len(names)]
        game = play(puzzle.begin(start), strategy)
        if game.replies and all(game.replies):
            break
    return start


def _statement(puzzle: InteractivePuzzle, sampled: list[StrategyFinder], is_adaptive: bool) -> str:
    """Describe the protocol, with the commands and replies of the sample's games as examples."""
    steps = [step for finder in sampled for step in finder.strategy or ()]
    replies = dict.fromkeys(reply for step in steps for reply in (*step.onward, *step.winning))
    games = _games(puzzle)
    openings = [game.opening() for game in games]
    limits = sorted({game.limit: opening for game, opening in zip(games, openings)}.items())
    if len(limits) > LIMITS_SHOWN:
        limits = [limits[(len(limits) - 1) * n // (LIMITS_SHOWN - 1)] for n in range(LIMITS_SHOWN)]
    return render(
        __package__,
        "statement.md",
        max_games=puzzle.bounds.max_games,
        has_sizes=puzzle.has_sizes,
        has_several_lines=any("\n" in text for text in (*openings, *replies) if text),
        is_adaptive=is_adaptive,
        openings=list(dict.fromkeys(openings)),
        limits=limits if limits[1:] else [],
        limit=games[0].limit,
        commands=sampled[-1].commands if sampled else [],
        accepts_more=overrides(puzzle.rules, "accepts") or puzzle.has_sizes,
        replies=[reply for reply in replies if reply is not None],
        final=next((step.command for step in steps if None in step.winning), None),
        code=code,
        some=some,
        lines=_lines,
    )


def _lines(text: str | None) -> str:
    """Show an opening or a reply within a sentence."""
    if text is None:
        return "none"
    lines = text.split("\n")
    shown = " / ".join(code(clipped(line, 60)) for line in lines[:4])
    return shown + (" / ..." if lines[4:] else "")


def interaction(session: Session, strategies: list[Strategy]) -> str:
    """Play a sample run, and write it with `>` before the player's lines and `<` the judge's."""

    def marked(mark: bytes, data: bytes) -> bytes:
        return b"".join(mark + line for line in data.splitlines(keepends=True))

    written = marked(b"<", session.opening())
    while session.has_more_to_say:
        command = f"{strategies[session.number - 1](session.playing.replies)}\n".encode()
        written += marked(b">", command) + marked(b"<", session.hear(command))
    return written.decode()


# ---- the exported programs, which run on their own and on Python 3.9


def _listed(values: Iterable[Any]) -> Iterable[Any]:
    return in_order(values) if isinstance(values, (set, frozenset)) else values


def _all_starts(rules: Interactive[Any], has_small_games: bool) -> Iterator[tuple[Any, Any, Any]]:
    """Yield each game with a start, and with a function for its commands if it is a small one."""
    for game in _listed(rules.small_games()) if has_small_games else [rules]:
        commands = cache(lambda game=game: set(game.commands()))
        yield from ((game, start, commands) for start in _listed(game.starts()))
    for game, start in _listed(rules.large_games(Random(0))):
        yield game, start, None


def begin_run(
    name: str, rules: Interactive[Any], has_small_games: bool, sends_count: bool
) -> Session:
    """A test's input is the name of a run."""
    rounds, games = rounds_in(name), []
    starts = list(islice(_all_starts(rules, has_small_games), max(rounds).start))
    for number, is_adaptive in rounds:
        game, start, commands = starts[number - 1]
        dialogue: Dialogue
        if is_adaptive:
            dialogue = AdaptiveDialogue(game, enumerate(game.starts()), commands(), seed=number)
        else:
            dialogue = Dialogue(game, start, commands()) if commands else LargeDialogue(game, start)
        games.append(dialogue)
    return Session(games, sends_count)


def validate(data: bytes, **bounds: Any) -> None:
    lines, allowed = input_lines(data), RunBounds(**bounds)
    insist(len(lines) == 1 and allowed.admit(rounds_in(lines[0])), f"one line with {allowed}")


def interact(begin: Callable[..., Session], **options: object) -> None:
    """The interactor, for any interactive puzzle."""

    def find_fault() -> str | None:
        with open(sys.argv[1]) as given:
            session = begin(given.read().strip(), **options)
        if not is_kattis():  # testlib's tools hand this file to a checker
            open(sys.argv[2], "a").close()
        serve(session)
        if session.loss and (slip := session.playing.slip):
            return f"{session.loss} (on that line, the rules' {slip.method} raised {slip.error!r})"
        return session.loss

    conclude(find_fault, "won")
