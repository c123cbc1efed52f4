"""The snakes certificates: one input's verdicts, and the theorem.

A line of play shows what a player can do, and the sets C(t) what no line can. A player who
follows such a line gets that outcome whatever the other does, so the theorem is not needed here.
"""

import base64
from array import array
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any, Literal

from ...models.data import SLIDES, VERDICTS, Board, Scenario, Verdict
from ...models.kinds import DRAW, PLAYERS
from ...models.snakes import Snakes, State, Track
from . import logic, theorem
from .turns import Fate, Turn, turns, verdict_of
from .values import Invalid, exactly, fields, integer, integers, items, one_of, plural, require

MAX_CELLS = 200_000
THEOREM = {"obligations": list(theorem.obligations())}
# The bits that are set in each byte, counted from 1. A file can hold 400 million of them.
BITS = [[bit + 1 for bit in range(8) if byte & 2**bit] for byte in range(256)]

Bound = Literal["may finish", "cannot finish", "empty"]  # what C(t) says of the total t


def answers(statement: Any, evidence: Any) -> str:
    keys = "board", "scenarios", "reading", "answers"
    listed, scenarios, reading, claimed = fields(statement, "statement", *keys)
    board = _board(listed)
    (slides,) = fields(reading, "reading", "slides")
    track = Track(board, one_of(slides, "slides", SLIDES))
    _require_the_rules(track)
    require(items(scenarios, "scenarios"), "there must be at least one scenario")
    lines, sets, repeat_from = fields(evidence, "evidence", "lines", "sets", "repeat_from")
    finishes, lasts = _lines(track, lines)
    bound = _sets(track, sets, repeat_from)

    @cache
    def fate(total: int) -> Fate:
        """A line shows a finish, and an empty set an overshoot. Lasting is still to be shown."""
        if total in finishes:
            return "finishes"
        return "overshoots" if bound(total) == "empty" else "lasts"

    def verdict(where: str, scenario: Scenario) -> Verdict:
        for turn in turns(scenario, fate):
            if turn.fate != "lasts":
                return verdict_of([turn])
            if bound(turn.total) == "may finish":
                raise _not_shown(where, turn, "finishes")
            if turn.total > lasts:
                raise _not_shown(where, turn, "lasts")
        return "None"

    for index, answer in enumerate(items(claimed, "answers", len(scenarios))):
        where = f"scenario {index + 1}"
        shown = verdict(where, _scenario(scenarios[index], where))
        require(answer == shown, f"{where}: the evidence shows {shown}, which is not the answer")
    return _sentence(track, scenarios, claimed)


def _not_shown(where: str, turn: Turn, fate: Fate) -> Invalid:
    when = f"in round {turn.round}, on move {turn.total}"
    return Invalid(f"{where}: nothing shows whether {PLAYERS[turn.player]} {fate} {when}")


def _sentence(track: Track, scenarios: list[Any], claimed: list[str]) -> str:
    """Repeats, and links that lead nowhere, do not make a statement look larger."""
    ladders = plural(sum(map(len, track.tops.values())), "ladder")
    snakes = plural(sum(map(len, track.tails.values())), "snake")
    lengths = {len(each["first"]) for each in scenarios}
    rounds = plural(max(lengths), "round")
    if len(lengths) > 1:
        rounds = f"{min(lengths):,} to {max(lengths):,} rounds"
    different = len({(bytes(each["first"]), bytes(each["second"])) for each in scenarios})
    games = f"{plural(len(scenarios), 'scenario')} of {rounds}"
    if different < len(scenarios):
        games += f" ({different:,} distinct)"
    tally = ", ".join(f"{claimed.count(name):,} {name}" for name in VERDICTS)
    return (
        f"On this {track.board.rows} by {track.board.columns} board with {ladders}, {snakes} and "
        f"{track.slides} slides, best play gives the stated answer in {games}: {tally}."
    )


def _require_the_rules(track: Track) -> None:
    """Ask the model how a turn goes and a game ends: the evidence counts only under these rules."""
    model = Snakes(track.slides)
    changed = "the model's turns or endings are not the ones that this evidence relies on"
    for player, left, later in product((0, 1), range(7), ((), (1,))):
        other, rolls = 1 - player, (left, *later)

        # On the goal the game is over: won with no move left, and lost with any.
        on_goal = State(track, (track.goal, 1) if player == 0 else (1, track.goal), player, rolls)
        winner = PLAYERS[player] if left == 0 else PLAYERS[other]
        require(not model.moves(on_goal) and model.outcome(on_goal) == winner, changed)

        # Elsewhere the mover makes a move or, with none left, the turn passes.
        if track.goal > 1:
            following = model.moves(State(track, (1, 1), player, rolls))
            seen = {(each.tokens[player], each.player, each.rolls) for each in following}
            moved = {(cell, player, (left - 1, *later)) for cell in track.moves({1})}
            passed = {(1, other, later)}
            require(seen == (passed if left == 0 else moved), changed)
    out_of_rolls = State(track, (1, 1), 0, ())
    require(not model.moves(out_of_rolls) and model.outcome(out_of_rolls) == DRAW, changed)


def _board(value: Any) -> Board:
    rows, columns, ladders, snakes = fields(value, "board", "rows", "columns", "ladders", "snakes")
    cells = integer(rows, "rows", 1, MAX_CELLS) * integer(columns, "columns", 1, MAX_CELLS // rows)
    board = Board(rows, columns, _links(ladders, cells), _links(snakes, cells))
    require(cells not in Track(board).tails, "a snake is on the last cell")
    return board


def _links(value: Any, cells: int) -> tuple[tuple[int, int], ...]:
    pairs = (integers(link, "a link", 1, cells, 2) for link in items(value, "links"))
    return tuple((one_end, other_end) for one_end, other_end in pairs)


def _scenario(value: Any, where: str) -> Scenario:
    first, second = fields(value, where, "first", "second")
    first = integers(first, where, 1, 6)
    return Scenario(first, integers(second, where, 1, 6, len(first)))


def _lines(track: Track, lines: Any) -> tuple[set[int], int]:
    """The moves on which some line finishes, and the most moves that one stays off the goal."""
    # Each cell of each line adds a node: that cell, and the moves made. There can be 30 million.
    places, times = [1], array("l", [0])
    made: dict[int, set[int]] = {}
    for line in items(lines, "lines"):
        origin, cells = fields(line, "a line", "from", "cells")
        node = integer(origin, "from", 0, len(places) - 1)
        here, t = places[node], times[node]
        for cell in integers(cells, "cells", 1, track.goal):
            made.setdefault(here, set()).add(cell)
            here, t = cell, t + 1
            places.append(here)
            times.append(t)
    for here, targets in made.items():
        if illegal := targets - track.moves({here}):
            raise Invalid(f"a line goes from cell {here} to {min(illegal)}, which is not a move")
    finishes = {t for cell, t in zip(places, times) if cell == track.goal}
    lasting = (t for cell, t in zip(places, times) if cell != track.goal)
    return finishes, max(lasting, default=0)


def _sets(track: Track, sets: Any, repeat_from: Any) -> Callable[[int], Bound]:
    """Check that C(0) holds the start and C(t+1) every move from C(t); say what each allows."""
    require(items(sets, "sets"), "sets must begin with C(0)")
    order = list(range(len(sets)))
    if repeat_from is not None:  # the set that follows the last
        order.append(integer(repeat_from, "repeat_from", 0, len(sets) - 1))
    needed = {1}
    bounds: list[Bound] = []
    for t, index in enumerate(order):
        cells = _bitmap(sets[index], track.goal, f"C({index})")
        if missing := needed - cells:
            where = f"where a token can be after {plural(t, 'move')}"
            raise Invalid(f"C({t}) lacks cell {min(missing)}, {where}")
        if track.goal in cells:
            bounds.append("may finish")
        else:
            bounds.append("cannot finish" if cells else "empty")
        needed = track.moves(cells)

    @cache
    def bound(total: int) -> Bound:
        if total < len(sets):
            return bounds[total]
        if repeat_from is None:
            return "may finish"
        index: int = repeat_from + (total - repeat_from) % (len(sets) - repeat_from)
        return bounds[index]

    return bound


def _bitmap(text: Any, cells: int, where: str) -> set[int]:
    try:
        data = base64.b64decode(text, validate=True)
    except (TypeError, ValueError):
        raise Invalid(f"{where} must be a string in base64") from None
    highest = int.from_bytes(data, "little").bit_length()
    require(highest <= cells, f"{where} holds a cell that is off the board")
    return {8 * at + bit for at, byte in enumerate(data) if byte for bit in BITS[byte]}


def the_theorem(statement: Any, evidence: Any) -> str:
    """The clauses are built here, from `theorem.py`. The file only says which instances to take."""
    exactly(statement, "statement", THEOREM)
    names = THEOREM["obligations"]
    for name, refutation in zip(names, fields(evidence, "evidence", *names), strict=True):
        logic.require_refutation(name, theorem.negated(name), refutation)
    return (
        f"The {len(names)} obligations of the snakes theorem are valid formulas. Assumed, and not "
        "checked here: the induction that joins them, and that their recurrences are minimax and "
        "the sweep. Given that, the minimax value is the sweep's verdict on every board and for "
        "all rolls. That is a fact about the algorithm, not about any program."
    )


KINDS = {"answers": answers, "theorem": the_theorem}
