"""The snakes certificates."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from ....models.data import Board, Scenario, Slides
from ....solvers.programs.snakes import solve
from ...certificates import Certificate, certificate
from ...checker import MAX_BYTES, logic
from ...checker.snakes import THEOREM
from ...checker.theorem import negated
from ...checker.turns import Fate, turns
from ...checker.values import require
from .timeline import Timeline, packed

FRAME = 1000  # bytes, for the keys and the provenance
MOST_MOVES = 2_000_000  # in all the lines; with more, writing and checking would pass 2 GB
MOST = f"a certificate's {MAX_BYTES // 2**20} MiB"


class TooLarge(Exception):
    """The cause, and the index of the first scenario that does not fit."""


def claims() -> dict[str, Certificate]:
    from .quantified import smt_matches  # late, since it loads Z3

    games = {
        f"snakes-smt-{number:03}": answers(board, [scenario], slides)
        for number, (board, scenario, slides) in enumerate(smt_matches(seed=0), 1)
    }
    return {"snakes-theorem": theorem(), **games}


def room_beside(board: Board) -> int:
    """The bytes that are left for the scenarios and the evidence."""
    return MAX_BYTES - FRAME - _size(board)


def stated_size(scenario: Scenario) -> int:
    """The most bytes that it and its answer take."""
    return len('{"first":[],"second":[]},"Second",') + 4 * len(scenario.first)


def answers(board: Board, scenarios: Sequence[Scenario], slides: Slides = "chain") -> Certificate:
    """Raises TooLarge as soon as the sweep gets as far as does not fit."""
    verdicts = solve(board, scenarios, slides)
    timeline = Timeline(board, slides)
    sets = _Sets(timeline, room_beside(board) - sum(map(stated_size, scenarios)))
    finishing: dict[int, int] = {}  # a total, and the first scenario that needs a line of it
    lasting = 0, 0
    for index, scenario in enumerate(scenarios):
        fitting = 0  # whole rounds
        try:
            for turn in turns(scenario, sets.fate):
                fitting = turn.round if turn.player == 1 else turn.round - 1
                if turn.fate == "finishes":
                    finishing.setdefault(turn.total, index)
                elif turn.fate == "lasts" and turn.total > lasting[0]:
                    lasting = turn.total, index
        except OverflowError:
            cause = (
                f"found that scenario {index + 1:,} goes on past round {fitting:,}, expected it to "
                f"end by then: {MOST} hold only {max(len(sets.numbers) - 1, 0):,} moves of a "
                "player on this board"
            )
            raise TooLarge(cause, index) from None
    needed = dict([lasting]) | finishing
    lines = _lines(timeline, sorted(needed))
    if lines is None or _size(lines) > sets.room:
        cause = (
            f"found that the games end on {len(needed):,} different totals, expected fewer: the "
            f"lines of play to them must fit {MOST}, with at most {MOST_MOVES:,} moves in all"
        )
        raise TooLarge(cause, max(needed.values()))
    statement = {
        "board": board._asdict(),
        "scenarios": [
            {"first": list(first), "second": list(second)} for first, second in scenarios
        ],
        "reading": {"slides": slides},
        "answers": list(verdicts),
    }
    evidence = {"lines": lines, "sets": list(sets.numbers), "repeat_from": sets.repeat_from}
    return certificate("snakes", "answers", statement, evidence)


def _size(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":")))


class _Sets:
    """C(0), C(1) and so on as the file has them, until one repeats."""

    def __init__(self, timeline: Timeline, room: int) -> None:
        self.timeline, self.room = timeline, room  # in bytes
        self.numbers = {"AQ==": 0}  # cell 1 alone
        self.repeat_from: int | None = None

    def fate(self, total: int) -> Fate:
        """Add the sets that show it. Raises OverflowError if there is no room for them."""
        while self.repeat_from is None and len(self.numbers) <= total:
            text = base64.b64encode(packed(self.timeline.at(len(self.numbers)))).decode()
            self.repeat_from = self.numbers.get(text)
            if self.repeat_from is None:
                self.room -= len(f'"{text}",')
                # Each set comes with a move of the longest line.
                if self.room < len(self.numbers) * len(f"{self.timeline.track.goal},"):
                    raise OverflowError
                self.numbers[text] = len(self.numbers)
        return self.timeline.fate(total)


def _lines(timeline: Timeline, lengths: list[int]) -> list[object] | None:
    """For each length, a line to the furthest cell. Each begins where it leaves the others."""
    starts, size = [], 0
    for made in timeline.backwards(lengths):
        starts.append({cell: move.start for cell, move in made.items()})
        size += len(made)
        if size > MOST_MOVES:
            return None
    nodes, lines = {(0, 1): 0}, list[object]()
    for moves in lengths:
        cell, fresh = timeline.furthest(moves), []
        while (moves, cell) not in nodes:
            fresh.append((moves, cell))
            moves, cell = moves - 1, starts[-moves][cell]
        if fresh:
            lines.append({"from": nodes[moves, cell], "cells": [each for _, each in fresh[::-1]]})
            nodes |= {node: number for number, node in enumerate(fresh[::-1], len(nodes))}
    return lines


def stated_input(statement: Any) -> tuple[Board, list[Scenario]]:
    """The input in a statement that the checker has accepted."""
    links = {name: tuple(map(tuple, statement["board"][name])) for name in ("ladders", "snakes")}
    scenarios = [
        Scenario(bytes(each["first"]), bytes(each["second"])) for each in statement["scenarios"]
    ]
    return Board(**statement["board"] | links), scenarios


def theorem() -> Certificate:
    """Ground terms that make each obligation a propositional contradiction, and its DRUP proof."""
    import pysat

    evidence = {name: _refutation(name) for name in THEOREM["obligations"]}
    tools = {"python-sat": pysat.__version__}
    return certificate("snakes", "theorem", THEOREM, evidence, True, **tools)


def _refutation(name: str) -> dict[str, object]:
    """The paper proof's witnesses are the Skolem constants and one function of each.

    So start from those terms, and drop any that the contradiction survives without.
    """
    formula = negated(name)
    text = " ".join(atom for clause in logic.clauses(formula) for _, atom in clause)
    symbols = dict(re.findall(r"(w\d+)(\([^()]*\))?", text))
    constants = [symbol for symbol, arguments in symbols.items() if not arguments]
    terms = constants + [
        f"{symbol}({','.join(chosen)})"
        for symbol, arguments in symbols.items()
        if arguments
        for chosen in product(constants, repeat=arguments.count("{"))
    ]
    require(_proof(formula, terms) is not None, f"no proof of {name} was found")
    for term in reversed(terms):
        fewer = [each for each in terms if each != term]
        if _proof(formula, fewer) is not None:
            terms = fewer
    atoms: dict[str, int] = {}
    logic.ground(formula, terms, atoms)
    return {"terms": terms, "atoms": list(atoms), "proof": _proof(formula, terms)}


def _proof(formula: logic.Formula, terms: Sequence[str]) -> list[list[int]] | None:
    from pysat.solvers import Glucose4

    with Glucose4(logic.ground(formula, terms, {}), with_proof=True) as solver:
        if solver.solve():
            return None
        added = [line.split()[:-1] for line in solver.get_proof() if not line.startswith("d")]
    return [*(list(map(int, lemma)) for lemma in added if lemma), []]


def dimacs(made: Mapping[str, Certificate]) -> dict[str, str]:
    """Each obligation's clauses, as the checker builds them, and its proof: by file suffix."""

    def lines(clauses: Sequence[Sequence[int]]) -> str:
        return "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)

    files = {}
    for name, refutation in made["snakes-theorem"]["evidence"].items():
        atoms = {atom: number for number, atom in enumerate(refutation["atoms"], 1)}
        clauses = logic.ground(negated(name), refutation["terms"], atoms)
        legend = "".join(f"c {number} {atom}\n" for atom, number in atoms.items())
        files[f"{name}.cnf"] = f"{legend}p cnf {len(atoms)} {len(clauses)}\n{lines(clauses)}"
        files[f"{name}.drup"] = lines(refutation["proof"])
    return files
