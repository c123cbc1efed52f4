"""A game as a table, with every state's value or score, and a rank that shows that play ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...certificates import Certificate, of_table, require_room
from ...rules.spelling import rank, spelled, strict_rank
from .guarded import GuardedGame
from .search import WORDS, Solution


def certificate_of(name: str, game: GuardedGame) -> Certificate:
    """Certify the listed cases, unless the moves alone would be too large."""
    texts, solution = _search_in_order(game, strict_rank(game.rules))
    sizes = (len(row) * len(f"{number},") for number, row in enumerate(solution.predecessors))
    require_room(solution.count_moves(), sum(sizes))
    if scores := solution.scores:
        sums = {"scores": list(scores.best), "ranks": list(scores.ranks)}
        return of_table(name, "scores", _statement(texts, solution), sums)
    values = "".join(WORDS[value][0] for value in solution.values)
    evidence = {"values": values, "ranks": list(solution.lengths)}
    return of_table(name, "values", _statement(texts, solution), evidence)


def mismatch(game: GuardedGame, checked: Certificate) -> str | None:
    """Name the first part in which a valid certificate differs from this game, if any."""
    if checked["kind"] != ("scores" if game.has_scores else "values"):
        return "kind of puzzle"
    theirs = checked["statement"]
    if sorted(game.cases()) != [text for text, _, _ in theirs["inputs"]]:
        return "inputs"
    ours = _statement(*_search_in_order(game, rank))
    if ours != theirs and _statement(*_search_in_order(game, spelled)) == theirs:
        return None
    for number, (row, other) in enumerate(zip(ours["table"], theirs["table"], strict=False)):
        if row != other:
            return f"table, at state {number}"
    if len(ours["table"]) != len(theirs["table"]):
        return "number of states"
    return None if ours == theirs else "inputs' states"


def _search_in_order(game: GuardedGame, order: Callable[[Any], Any]) -> tuple[list[str], Solution]:
    """Number the states in a way that does not depend on the order of inputs or of moves."""
    texts = sorted(game.cases())
    return texts, game.search(texts, order=order)


def _statement(texts: list[str], solution: Solution) -> dict[str, Any]:
    """A row of the table is a state's player and then its moves, or its outcome if it has none.

    With scores, each move's gain follows it, and an end has an empty row.
    """
    rows, scores = [[player] for player in solution.players], solution.scores
    for number, predecessors in enumerate(solution.predecessors):
        if scores:
            for before, gain in sorted(zip(predecessors, scores.gains[number], strict=True)):
                rows[before] += number, gain
        else:
            for before in predecessors:
                rows[before].append(number)
    values = scores.best if scores else [WORDS[value] for value in solution.values]
    starts = zip(texts, solution.starts, strict=True)
    return {
        "inputs": [[text, start, values[start]] for text, start in starts],
        "table": [
            row if len(row) > 1 else [] if scores else value
            for row, value in zip(rows, values, strict=True)
        ],
    }
