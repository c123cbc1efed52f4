"""A game as a table, with every state's value, and a rank that shows why each win comes."""

from __future__ import annotations

from typing import Any

from ...certificates import Certificate, of_table
from ...checker import MAX_BYTES
from ...checker.values import NotACertificate
from .checked import Checked, spelled
from .search import WORDS, Solution


def certificate(name: str, game: Checked) -> Certificate:
    texts, solution = _numbered(game)
    least = sum(len(row) * len(f"{number},") for number, row in enumerate(solution.earlier))
    if least > MAX_BYTES:
        raise NotACertificate(
            f"found {sum(map(len, solution.earlier)):,} moves, which alone take "
            f"{least / 2**20:,.1f} MiB, expected at most {MAX_BYTES // 2**20} MiB in all"
        )
    values = "".join(WORDS[value][0] for value in solution.values)
    evidence = {"values": values, "ranks": list(solution.lengths)}
    return of_table(name, "values", _statement(texts, solution), evidence)


def mismatch(game: Checked, checked: Certificate) -> str | None:
    if checked["kind"] != "values":
        return "kind of puzzle"
    theirs = checked["statement"]
    if sorted(game.inputs()) != [text for text, _, _ in theirs["inputs"]]:
        return "inputs"
    ours = _statement(*_numbered(game))
    for number, (row, other) in enumerate(zip(ours["table"], theirs["table"], strict=False)):
        if row != other:
            return f"table, at state {number}"
    if len(ours["table"]) != len(theirs["table"]):
        return "number of states"
    return None if ours == theirs else "inputs' states"


def _numbered(game: Checked) -> tuple[list[str], Solution]:
    """The numbers owe nothing to the order in which the rules list inputs or moves."""
    texts = sorted(game.inputs())
    return texts, game.searched(texts, order=spelled)


def _statement(texts: list[str], solution: Solution) -> dict[str, Any]:
    rows = [[player] for player in solution.players]
    for number, earlier in enumerate(solution.earlier):
        for before in earlier:
            rows[before].append(number)
    words = [WORDS[value] for value in solution.values]
    return {
        "inputs": list(map(list, zip(texts, solution.starts, solution.verdicts(), strict=True))),
        "table": [row if len(row) > 1 else word for row, word in zip(rows, words, strict=True)],
    }
