"""The claims that the sweep, as an algorithm, gives the minimax value, and that the model does.

All three use Z3, on the formulas of encodings.py. None is about the shipped code.
"""

from __future__ import annotations

from ....models.data import Board, Scenario
from ....models.kinds import PLAYERS
from ....models.snakes import Track
from ....solvers.programs.snakes import solve
from ...checker import theorem
from ...checker.logic import both, either, no, some
from ...claims import Claim, Refuted, Run, Undecided, expect, observe
from ...smt.formulas import Term, all_of, negation
from ...smt.prover import Prover, with_prover
from .encodings import (
    SMT_GAMES,
    SMT_SIZE,
    Unknowns,
    agree,
    evaluate,
    forces_win,
    over_any_board,
    smt_matches,
)
from .matches import Match, balanced_matches, mix, sample

# The most cells and rounds, by whether the run is deep.
SYMBOLIC_SIZES = {False: [(5, 2)], True: [(5, 3), (7, 1)]}
THEOREM_GAMES = 60
OBLIGATIONS = 8  # base, step, change of player and start, each for a win and for a draw


@with_prover("BV")
def check_smt(run: Run, prover: Prover) -> None:
    """Have Z3 decide sampled games as quantified formulas, and compare with the model's minimax."""

    def agrees(match: Match, verdict: str, swap_quantifiers: bool = False) -> Term:
        """Say that the player whom the verdict names can force a win, and that no other can."""
        formulas = (forces_win(player, match, swap_quantifiers) for player in (0, 1))
        return all_of(
            wins if name == verdict else negation(wins)
            for name, wins in zip(PLAYERS, formulas, strict=True)
        )

    matches = smt_matches(run.settings.seed, run.settings.deep)
    run.facts["mix"] = mix(matches)
    decided = set()  # a repeated game counts once, and one that Z3 sees as a constant not at all
    for number, match in enumerate(matches, 1):
        verdict = match.minimax()
        goal = agrees(match, verdict)
        if prover.counterexample(f"game {number}", [], goal) is not None:
            raise Refuted(**match.files(), model=verdict, encoding=f"not {verdict}")
        if not isinstance(goal, bool):
            decided.add(match)
    run.pin("games", len(decided), SMT_GAMES)

    must_climb = Match(Board(1, 4, ladders=((1, 3),)), Scenario([2], [1]), "chain")
    prover.refute_wrong("exists and for all swapped", [], agrees(must_climb, "First", True))


@with_prover("UF")
def check_theorem(run: Run, prover: Prover) -> None:
    """Prove each obligation of the induction in checker/theorem.py, for any number of cells."""
    obligations = theorem.obligations()
    proved = set()  # a repeated obligation counts once, and a constant one not at all
    for name, formulas in obligations.items():
        given, conclusion = map(over_any_board, formulas)
        if (failure := prover.counterexample(name, [given], conclusion)) is not None:
            raise Refuted(obligation=name, fails_in=failure)
        if not isinstance(conclusion, bool):
            proved.add(conclusion.sexpr())
    run.pin("obligations", len(proved), OBLIGATIONS)

    # The proof must fail for a sweep with a wrong rule. theorem.py defines A, B, F and V.
    A, then = theorem.A, theorem.ANY_STAGE
    right = theorem.change_of_player(A, theorem.GOAL, then)
    for name, verdict in {
        "overshoot not losing": lambda k: either(some(A, theorem.GOAL), no(then.F(1 - k))),
        "a hit not winning": lambda k: both(some(A), no(then.F(1 - k))),
    }.items():
        wrong = theorem.invariant(theorem.WIN, A, theorem.B, right._replace(F=verdict))
        premise = obligations["change-win"][0]
        prover.refute_wrong(name, [over_any_board(premise)], over_any_board(wrong))

    # The theorem is about recurrences, so see that on real games they are the model and the solver.
    matches = balanced_matches(run.settings.seed, THEOREM_GAMES, cells=6, rounds=2)
    matches += [
        Match(Board(1, cells), Scenario(rolls, rolls), "chain")
        for cells in (1, 2)
        for rolls in ((), (1,), (2, 1))
    ]
    for match in matches:
        value, sweep = evaluate(Track(match.board, match.slides), match.scenario)
        expect(match.minimax(), value, of="the model, against V", **match.files())
        solved = observe(lambda game: next(solve(game.board, [game.scenario], game.slides)), match)
        expect(solved, sweep, of="the solver, against F", **match.files())
    run.facts["games that tie V to the model and F to the solver"] = len(matches)


@with_prover("QF_UF")
def check_symbolic(run: Run, prover: Prover) -> None:
    """Compare minimax and the sweep as circuits, for every board and roll of each small size."""
    sizes = {
        (cells, rounds)
        for most_cells, most_rounds in SYMBOLIC_SIZES[run.settings.deep]
        for cells in range(1, most_cells + 1)
        for rounds in range(most_rounds + 1)
    }
    for cells, rounds in sorted(sizes):
        unknowns = Unknowns(cells, rounds)
        goal = agree(unknowns.minimax(), unknowns.sweep())
        failure = prover.counterexample(f"{cells} cells {rounds} rounds", unknowns.premises, goal)
        if failure is not None:
            raise Refuted(**unknowns.game(failure).files(), got="minimax and sweep differ")

    # The circuit's own game is the model's: ask Z3 for games of each verdict, and play them.
    unknowns = Unknowns(5, 1)
    draw, win = minimax = unknowns.minimax()
    endings = {"First": win, "Second": negation(draw), "None": all_of([draw, negation(win)])}
    chained = all_of([unknowns.snakes[4, 3], unknowns.snakes[3, 2], unknowns.ladders[1, 4]])
    for verdict, ends in endings.items():
        for reading in unknowns.chain, negation(unknowns.chain):
            found = prover.example(
                f"a game of {verdict}", [*unknowns.premises, ends, chained, reading]
            )
            if found is None:
                raise Undecided(f"the encoding admits no game with the verdict {verdict}")
            match = unknowns.game(found)
            expect(verdict, match.minimax(), **match.files())
    wrong = agree(minimax, unknowns.sweep(overshoot_loses=False))
    prover.refute_wrong("overshoot not losing", unknowns.premises, wrong)


ALGORITHM = "the algorithm, not the shipped code"


def _symbolic_scope(sizes: list[tuple[int, int]]) -> str:
    bounds = (f"up to {cells} cells with b ≤ {rounds}" for cells, rounds in sizes)
    return f"every board, roll and reading, for {' and '.join(bounds)}"


CLAIMS = (
    Claim(
        "snakes.theorem",
        "proved",
        "On every board, for all rolls and any move relation, the minimax value is the sweep's "
        "verdict.",
        method="Z3 proves base, step, change of player and start, with cells an uninterpreted "
        "sort. The recurrences are also evaluated against the model and the solver on real games.",
        trusts=("induction", "that the recurrences state the rules (tested)", "Z3"),
        covers=ALGORITHM,
        cases="every board and every number of rounds",
        check=check_theorem,
        cost=1.5,
    ),
    Claim(
        "snakes.symbolic",
        "bounded",
        "With the board and the rolls unknown, the game and the sweep give the same verdict.",
        method="Z3 compares the two as circuits, with no induction.",
        trusts=("the encoding", "Z3"),
        covers=ALGORITHM,
        cases=_symbolic_scope(SYMBOLIC_SIZES[False]),
        deep_cases=_symbolic_scope(SYMBOLIC_SIZES[True]),
        check=check_symbolic,
        cost=3,
    ),
    Claim(
        "snakes.smt",
        "tested",
        "The model's minimax equals the value of the game as a quantified formula.",
        method="Z3 decides each game with the players' choices as alternating quantifiers.",
        trusts=("Z3",),
        covers="the model",
        cases=sample(SMT_GAMES, SMT_SIZE[False]),
        deep_cases=sample(SMT_GAMES, SMT_SIZE[True]),
        check=check_smt,
        cost=2,
    ),
)
