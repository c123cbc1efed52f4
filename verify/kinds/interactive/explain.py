"""Show a winning strategy as a decision tree, or one game of it, or why there is none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from ....errors import Undecided, clipped, counted, printable, quoted
from ....models.kinds import WON
from ...pages import Explanation, StateTexts, render
from .dialogue import Dialogue, play
from .finder import StrategyFinder, naming_game
from .guarded import spelled
from .puzzle import InteractivePuzzle
from .search import Belief, Search
from .strategy import Step, following
from .table import LOSES

MOST_LINES, MOST_ON_A_PAGE = 100, 1500  # steps; a larger tree loses its deepest levels
MOST_NESTING = 40
ROOM_FOR_STARTS = 130  # about so many characters of them are listed under one row of a page
REFUTED = 12  # first commands that are answered, where no strategy wins


class Row(NamedTuple):
    """One line of the explanation."""

    level: int  # of indentation
    reply: str | None  # the one that leads here
    command: str | None
    note: str
    won: bool = False
    sole: bool = False  # whether no other reply was possible, so that it only continues a line
    fitting: Sequence[int] = ()  # the places of the starts that the note counts


def explanation(
    puzzle: InteractivePuzzle, finder: StrategyFinder, start: int | None, full: bool
) -> Explanation:
    """Explain a small game: its play from one start, or its tree, which `full` keeps whole."""
    with naming_game(finder, puzzle.finders):
        steps = finder.strategy
    texts_of_states = StateTexts(finder.rules, spelled)
    state_text = cache(lambda place: texts_of_states.text(finder.starts[place]))
    starts = counted(len(finder.starts), "start")
    if steps is None:
        title = "Why no strategy wins at"
        summary = (
            f"No strategy over the listed commands wins from all {starts} within "
            f"{counted(finder.limit, 'action')}. Whichever command comes first, it can lose, or "
            "get a reply after which no win is certain:"
        )
        rows = terminal_rows = list(_refutations(finder))
    elif start is None:
        title, longest = "A winning strategy for", max(step.actions for step in steps)
        summary = (
            f"This strategy wins from all {starts} in at most {counted(longest, 'action')}, "
            f"where the limit is {finder.limit:,}."
        )
        rows = list(_tree(steps, len(steps))) if full else _shortened(steps, MOST_ON_A_PAGE)
        terminal_rows = rows if full else _shortened(steps, MOST_LINES)
    else:
        title, state = "One game of", state_text(puzzle.names_by_finder[finder].index(start))
        summary = f"The strategy's game from start {start:,}, which is {state}."
        rows = terminal_rows = list(_game(puzzle.begin(start), steps))
    sizes = _about_sizes(puzzle, finder)

    def lines() -> Iterator[str]:
        opening = (
            [] if finder.opening is None else [f"The opening line is {quoted(finder.opening)}."]
        )
        yield from map(printable, [*sizes, summary, *opening, "", *map(_line, terminal_rows)])

    def start_texts(places: Sequence[int]) -> list[str]:
        texts: list[str] = []
        for place in places:
            if not full and sum(len(text) + 1 for text in texts) > ROOM_FOR_STARTS:
                return [*texts, f"and {len(places) - len(texts):,} more"]
            texts.append(state_text(place))
        return texts

    def page() -> str:
        return render(
            __package__,
            "tree.html",
            title=title,
            puzzle=puzzle.name,
            story=puzzle.story(finder.rules),
            doubt=puzzle.doubt(),
            sizes=sizes,
            games=_table_of_games(puzzle),
            summary=summary,
            opening=finder.opening,
            is_won=steps is not None,
            rows=rows,
            start_texts=start_texts,
        )

    return Explanation(lines, page)


def _about_sizes(puzzle: InteractivePuzzle, finder: StrategyFinder) -> list[str]:
    """Say which game is shown, and which others there are."""
    finders, sentences = puzzle.finders, []
    if len(finders) > 1:
        number = finders.index(finder) + 1
        sentences.append(
            f"This is small game {number:,} of {len(finders):,}; --game chooses another."
        )
    if puzzle.has_large_games:
        sentences.append("The large games are only played, so they have no strategy here.")
    return sentences


def _table_of_games(puzzle: InteractivePuzzle) -> list[list[str]]:
    """List the small games, under headings, if there are several."""
    if len(puzzle.finders) == 1:
        return []
    rows = [["game", "opening", "starts", "limit", "its strategy takes"]]
    for number, (finder, names) in enumerate(puzzle.names_by_finder.items(), 1):
        try:
            steps = finder.strategy or []
            taken = f"{max(step.actions for step in steps):,}" if steps else "there is none"
        except Undecided:
            taken = "too large to search"
        starts = f"{names[0]} to {names[-1]}" if names[1:] else str(names[0])
        opening = clipped(finder.opening or "", 40)
        rows.append([str(number), opening, starts, f"{finder.limit:,}", taken])
    return rows


def _line(row: Row) -> str:
    reply = "" if row.reply is None else f"{row.reply or '(an empty line)'} -> "
    what = f"{row.command}  ({row.note})" if row.command else row.note
    return "  " * row.level + ("then " if row.sole else "") + reply + what


def _shortened(steps: Sequence[Step], most: int) -> list[Row]:
    """List about `most` steps. Rows are capped too, as a command may have thousands of replies."""
    rows = list(islice(_tree(steps, most), 2 * most + 1))
    if len(rows) > 2 * most:
        rows[-1] = Row(0, None, None, "... --full shows the rest")
    return rows


def _tree(steps: Sequence[Step], most: int) -> Iterator[Row]:
    """Yield the first `most` steps depth first. A line of play with no choice is indented once."""
    # Each is a row's level, `sole` and reply, and its step's number, or None for a win.
    waiting: list[tuple[int, bool, str | None, int | None]] = [(0, False, None, 0)]
    while waiting:
        level, sole, reply, number = waiting.pop()
        if number is None:
            yield Row(level, reply, None, "won", True, sole)
            continue
        step = steps[number]
        too_deep = level == MOST_NESTING and most < len(steps)
        if number and (too_deep or max(step.onward.values(), default=0) >= most):
            rest = f"{_fitting(step.fitting)}; --full shows the rest"
            yield Row(level, reply, step.command, rest, False, sole, step.fitting)
            continue
        yield _row(level, reply, step)._replace(sole=sole)
        ends = [
            (last, None) for last in step.winning if last is not None and last not in step.onward
        ]
        branches = [
            *ends,
            *sorted(step.onward.items(), key=lambda pair: len(steps[pair[1]].fitting)),
        ]
        below = level if sole and len(branches) <= 1 else level + 1
        waiting += [(below, len(branches) == 1, *branch) for branch in reversed(branches)]


def _row(level: int, reply: str | None, step: Step) -> Row:
    if step.is_final_answer:
        return Row(level, reply, step.command, "wins", won=True, fitting=step.fitting)
    unseen = any(last is None or last in step.onward for last in step.winning)
    note = _fitting(step.fitting) + ("; may win already" if unseen else "")
    return Row(level, reply, step.command, note, fitting=step.fitting)


def _fitting(starts: Sequence[int]) -> str:
    return "1 start fits" if len(starts) == 1 else f"{len(starts):,} starts fit"


def _game(game: Dialogue, steps: Sequence[Step]) -> Iterator[Row]:
    play(game, following(steps))
    step = steps[0]
    yield _row(0, None, step)
    for action, reply in enumerate(game.replies, 1):
        if action == len(game.commands):
            yield Row(0, reply, None, "won", won=True)
        else:
            step = steps[step.onward[reply]]
            yield _row(0, reply, step)


def _refutations(finder: StrategyFinder) -> Iterator[Row]:
    """Answer the best first commands: those whose worst reply leaves the fewest states.

    Of the commands whose parts have the same sizes, only the first is shown.
    """
    search = finder.search(finder.limit)
    alike: Counter[tuple[bool, tuple[int, ...]]] = Counter()
    examples: dict[object, tuple[str, dict[str | None, Belief]]] = {}
    for command, column in enumerate(search.table.columns(search.table.starts)):
        parts = search.split(column)
        shape = None in parts, tuple(sorted(map(len, parts.values()), reverse=True))
        alike[shape] += 1
        examples.setdefault(shape, (search.table.commands[command], parts))
    shapes = sorted(alike)
    for shape in shapes[:REFUTED]:
        row = _refutation(finder, search, *examples[shape])
        if others := alike[shape] - 1:
            more = f"groups of the same sizes come from {counted(others, 'other command')}"
            row = row._replace(note=f"{row.note}; {more}")
        yield row
    if rest := sum(alike[shape] for shape in shapes[REFUTED:]):
        yield Row(0, None, None, f"... and {counted(rest, 'more command')}")


def _refutation(
    finder: StrategyFinder, search: Search, command: str, parts: dict[str | None, Belief]
) -> Row:
    """Say which reply beats a first command, and why."""
    left = finder.limit - 1
    if left < 0 or any(LOSES in part for part in parts.values()):
        return Row(0, None, command, "can lose at once")
    largest_first = sorted(parts, key=lambda reply: -len(parts[reply]))
    reply = next(reply for reply in largest_first if not search.wins(parts[reply], left))
    results = (finder.rules.act(state, command) for state in finder.starts)
    fitting = [
        place for place, (after, given) in enumerate(results) if given == reply and after is not WON
    ]
    actions = counted(left, "more action")
    if search.has_too_many_secrets(parts[reply], left):
        why = f"{actions} can tell at most {search.bounds.capacity(left):,} apart"
    else:
        why = f"the search finds that no strategy wins there with {actions}"
    note = f"the reply {quoted(reply or '')} leaves {counted(len(fitting), 'start')}, but {why}"
    return Row(0, None, command, note, fitting=fitting)
