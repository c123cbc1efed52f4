"""The snakes certificates: one input's verdicts, and the theorem.

A line of play shows what a player can do, and the sets C(t) what no line can. A player who
follows such a line gets that outcome whatever the other does, so the theorem is not needed here.
"""

import base64
from itertools import accumulate, compress, count
from typing import Any

from ...models.data import SLIDES, VERDICTS, Board
from ...models.snakes import PLAYERS, Game
from . import logic, theorem
from .values import Invalid, exactly, fields, integer, integers, items, one_of, require

MAX_CELLS = 200_000
MAX_TERMS, MAX_LEMMAS = 10, 500  # for each obligation; they bound the checker's time
THEOREM = {"obligations": list(theorem.obligations())}


def answers(statement: Any, evidence: Any) -> str:
    keys = "board", "scenarios", "reading", "answers"
    listed, scenarios, reading, claimed = fields(statement, "statement", *keys)
    board = _board(listed)
    game = Game(board, one_of(fields(reading, "reading", "slides")[0], "slides", SLIDES))
    require(items(scenarios, "scenarios"), "there must be at least one scenario")
    lines, sets, repeat_from = fields(evidence, "evidence", "lines", "sets", "repeat_from")
    finishes, lasts = _lines(game, lines)
    bounds = _sets(game, sets, repeat_from)

    def verdict(where: str, rows: list[list[int]]) -> str:
        for number, totals in enumerate(zip(*map(accumulate, rows), strict=True), 1):
            for player, t in enumerate(totals):
                if t in finishes:
                    return PLAYERS[player]
                at = t
                if repeat_from is not None and t > repeat_from:
                    at = repeat_from + (t - repeat_from) % (len(bounds) - repeat_from)
                bound = bounds[at] if at < len(bounds) else "may finish"
                if bound == "empty":
                    return PLAYERS[1 - player]
                if bound == "may finish" or t > lasts:
                    what = "finishes" if bound == "may finish" else "lasts"
                    turn = f"{PLAYERS[player]} {what} in round {number}, on move {t}"
                    raise Invalid(f"{where}: nothing shows whether {turn}")
        return "None"

    for index, answer in enumerate(items(claimed, "answers", len(scenarios))):
        where = f"scenario {index + 1}"
        first, second = fields(scenarios[index], where, "first", "second")
        rows = [integers(first, where, 1, 6), integers(second, where, 1, 6, len(first))]
        shown = verdict(where, rows)
        require(answer == shown, f"{where}: the evidence shows {shown}, which is not the answer")
    tally = ", ".join(f"{claimed.count(name):,} {name}" for name in VERDICTS)
    return (
        f"On this {board.rows} by {board.columns} board with {len(board.ladders):,} ladder(s), "
        f"{len(board.snakes):,} snake(s) and {game.slides} slides, best play gives the stated "
        f"answer in each of {len(claimed):,} scenario(s): {tally}."
    )


def _board(value: Any) -> Board:
    rows, columns, *lists = fields(value, "board", "rows", "columns", "ladders", "snakes")
    cells = integer(rows, "rows", 1, MAX_CELLS) * integer(columns, "columns", 1, MAX_CELLS // rows)
    pairs = ([integers(x, "a link", 1, cells, 2) for x in items(each, "links")] for each in lists)
    ladders, snakes = (tuple((a, b) for a, b in each) for each in pairs)
    require(all(a == b or max(a, b) < cells for a, b in snakes), "a snake is on the last cell")
    return Board(rows, columns, ladders, snakes)


def _lines(game: Game, lines: Any) -> tuple[set[int], int]:
    """The moves on which some line finishes, and the most moves that one stays off the goal."""
    nodes = [(1, 0)]  # a cell, and the moves made; each cell of each line adds one
    made: dict[int, set[int]] = {}
    for line in items(lines, "lines"):
        origin, cells = fields(line, "a line", "from", "cells")
        here, t = nodes[integer(origin, "from", 0, len(nodes) - 1)]
        for cell in integers(cells, "cells", 1, game.goal):
            made.setdefault(here, set()).add(cell)
            here, t = cell, t + 1
            nodes.append((here, t))
    for here, targets in made.items():
        if illegal := targets - game.moves({here}):
            raise Invalid(f"a line goes from cell {here} to {min(illegal)}, which is not a move")
    finishes = {t for cell, t in nodes if cell == game.goal}
    return finishes, max((t for cell, t in nodes if cell != game.goal), default=0)


def _sets(game: Game, sets: Any, repeat_from: Any) -> list[str]:
    """Check that C(0) holds the start and C(t+1) every move from C(t); say what each allows."""
    require(items(sets, "sets"), "sets must begin with C(0)")
    order = list(range(len(sets)))
    if repeat_from is not None:
        order.append(integer(repeat_from, "repeat_from", 0, len(sets) - 1))
    needed, bounds = {1}, []
    for t, index in enumerate(order):
        cells = _bitmap(sets[index], game.goal, f"C({index})")
        if missing := needed - cells:
            raise Invalid(f"C({t}) lacks cell {min(missing)}, where a token can be after {t} moves")
        bounds.append("may finish" if game.goal in cells else "not empty" if cells else "empty")
        needed = game.moves(cells)
    return bounds[: len(sets)]


def _bitmap(text: Any, cells: int, where: str) -> set[int]:
    try:
        bits = int.from_bytes(base64.b64decode(text, validate=True), "little")
    except (TypeError, ValueError):
        raise Invalid(f"{where} must be a string in base64") from None
    require(bits.bit_length() <= cells, f"{where} holds a cell that is off the board")
    return set(compress(count(1), f"{bits:b}"[::-1].encode().replace(b"0", b"\0")))


def negated(name: str) -> logic.Formula:
    premise, conclusion = theorem.obligations()[name]
    return logic.both(premise, logic.no(conclusion))


def the_theorem(statement: Any, evidence: Any) -> str:
    """The clauses are built here, from `theorem.py`. The file only says which instances to take."""
    exactly(statement, "statement", THEOREM)
    names = THEOREM["obligations"]
    for name, refutation in zip(names, fields(evidence, "evidence", *names), strict=True):
        parts = fields(refutation, name, "terms", "atoms", "proof")
        terms, atoms, proof = (items(each, name) for each in parts)
        small = len(terms) <= MAX_TERMS and len(proof) <= MAX_LEMMAS
        require(small, f"{name} may have at most {MAX_TERMS} terms and {MAX_LEMMAS} lemmas")
        texts = all(isinstance(each, str) and len(each) <= 200 for each in terms + atoms)
        require(texts and all(map(logic.is_term, terms)), f"{name}: a term or atom is malformed")
        numbers = {atom: number for number, atom in enumerate(atoms, 1)}
        require(len(numbers) == len(atoms), f"{name}: an atom is listed twice")
        known = logic.ground(negated(name), terms, numbers)
        for step, lemma in enumerate(proof, 1):
            literals = integers(lemma, f"{name}: lemma {step}", -len(atoms), len(atoms))
            distinct = len({0, *map(abs, literals)}) > len(literals)
            follows = distinct and logic.follows_by_propagation(literals, known)
            require(follows, f"{name}: lemma {step} does not follow by unit propagation")
            known.append(literals)
        require([] in proof, f"{name}: the proof does not reach the empty clause")
    return (
        "The obligations of the snakes theorem are valid, so by induction the minimax value is "
        "the sweep's verdict on every board, for all rolls and any move relation. "
        "That is a fact about the algorithm, not about any program."
    )


KINDS = {"answers": answers, "theorem": the_theorem}
