"""The checks about the game and the sweep as an algorithm. All three use Z3."""

from __future__ import annotations

from ...models import snakes as model
from ...models.data import Board, Scenario
from ...solvers.programs.snakes import solve
from ..checker import theorem
from ..checker.logic import both, either, no, some
from ..claim import Refuted, Run, Undecided, expect, observe
from ..games import Case, balanced_cases, mix
from ..smt.connectives import Term, all_of, negation
from ..smt.prover import Prover, with_prover
from ..smt.snakes_game import forces_win
from ..smt.snakes_symbolic import Unknowns, agree
from ..smt.snakes_theorem import evaluate, over_any_board

SMT_GAMES = 100
SMT_SIZE = {False: (8, 2), True: (36, 4)}  # cells and rounds, by whether the run is deep
SYMBOLIC_SIZES = {False: [(5, 2)], True: [(5, 3), (7, 1)]}
THEOREM_GAMES = 60


def smt_cases(seed: int, deep: bool = False) -> list[Case]:
    """Only games in which a choice matters: the others fold to a constant before Z3 sees them."""

    def has_quantifier(case: Case) -> bool:
        return any(not isinstance(forces_win(player, *case), bool) for player in (0, 1))

    return balanced_cases(seed, SMT_GAMES, *SMT_SIZE[deep], has_quantifier)


@with_prover("BV")
def check_smt(run: Run, prover: Prover) -> None:
    def agrees(case: Case, verdict: str, swap_quantifiers: bool = False) -> Term:
        wins = (forces_win(player, *case, swap_quantifiers) for player in (0, 1))
        return all_of(
            each if name == verdict else negation(each)
            for name, each in zip(model.PLAYERS, wins, strict=True)
        )

    cases = smt_cases(run.settings.seed, run.settings.deep)
    run.facts["mix"] = mix(cases)
    for number, case in enumerate(cases, 1):
        verdict = model.Game(case.board, case.slides).verdict(case.scenario)
        if prover.counterexample(f"game {number}", [], agrees(case, verdict)) is not None:
            raise Refuted(**case.files(), model=verdict, encoding=f"not {verdict}")
    run.pin("games", len(cases), SMT_GAMES)

    must_climb = Case(Board(1, 4, ladders=((1, 3),)), Scenario([2], [1]), "chain")
    prover.refute_wrong("exists and for all swapped", [], agrees(must_climb, "First", True))


@with_prover("UF")
def check_theorem(run: Run, prover: Prover) -> None:
    obligations = theorem.obligations()
    for name, (premise, conclusion) in obligations.items():
        failure = prover.counterexample(name, [over_any_board(premise)], over_any_board(conclusion))
        if failure is not None:
            raise Refuted(obligation=name, fails_in=failure)
    run.pin("obligations", len(obligations), 8)

    A, then = theorem.A, theorem.ANY_STAGE
    right = theorem.change_of_player(A, theorem.GOAL, then)
    for name, verdict in {
        "overshoot not losing": lambda k: either(some(A, theorem.GOAL), no(then.F(1 - k))),
        "a hit not winning": lambda k: both(some(A), no(then.F(1 - k))),
    }.items():
        wrong = theorem.invariant(theorem.WIN, A, theorem.B, right._replace(F=verdict))
        premise = obligations["change-win"][0]
        prover.refute_wrong(name, [over_any_board(premise)], over_any_board(wrong))

    cases = balanced_cases(run.settings.seed, THEOREM_GAMES, cells=6, rounds=2)
    cases += [
        Case(Board(1, cells), Scenario(rolls, rolls), "chain")
        for cells in (1, 2)
        for rolls in ((), (1,), (2, 1))
    ]
    for case in cases:
        game = model.Game(case.board, case.slides)
        value, sweep = evaluate(game, case.scenario)
        expect(game.verdict(case.scenario), value, of="the model, against V", **case.files())
        solved = observe(lambda c: next(solve(c.board, [c.scenario], c.slides)), case)
        expect(solved, sweep, of="the solver, against F", **case.files())
    run.facts["games that tie V to the model and F to the solver"] = len(cases)


@with_prover("QF_UF")
def check_symbolic(run: Run, prover: Prover) -> None:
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
            raise Refuted(**Case(*unknowns.game(failure)).files(), got="minimax and sweep differ")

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
            case = Case(*unknowns.game(found))
            expect(
                verdict, model.Game(case.board, case.slides).verdict(case.scenario), **case.files()
            )
    wrong = agree(minimax, unknowns.sweep(overshoot_loses=False))
    prover.refute_wrong("overshoot not losing", unknowns.premises, wrong)
