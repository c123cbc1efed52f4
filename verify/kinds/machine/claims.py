"""The claims about a machine, and about a second one against it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from ....errors import InputError, counted
from ....models.kinds import overrides
from ...claims import Claim, Run
from ...rules.purity import TRUSTED
from ...rules.user_code import shown
from .conformance import first_words
from .least import start_has_double
from .texts import answer_to, confirm_texts, input_of, operations_of

if TYPE_CHECKING:
    from .puzzle import MachinePuzzle
    from .twin import Pairing

WORDS_WRITTEN = 50  # on which `write`, `read` and `answer` are tried


def claims_for(puzzle: MachinePuzzle) -> list[Claim]:
    """Return the claim about the states and, if there is a second machine, the one about that."""
    states = Claim(
        f"{puzzle.name}.states",
        "proved",
        "The counts are right: of the reachable states, as a dict tells them apart, and of the "
        "states of the smallest machine with the same outputs.",
        method="Breadth-first search, and Hopcroft's refinement.",
        trusts=("the rules", "the search", TRUSTED),
        covers="the rules",
        cases="every reachable state and operation",
        check=partial(_check_states, puzzle),
        cost=1,
    )
    if puzzle.program:
        from .proof.whole_program import claim_for

        def check(run: Run) -> None:
            puzzle.whole_program().check(run)

        program = claim_for(puzzle.name, puzzle.program.path, False, check)
        return [states, replace(program, trusts=(*program.trusts, "the search", TRUSTED))]
    if puzzle.pairing is None:
        return [states]
    compared = "their parts and class names" if overrides(puzzle.rules, "answer") else "their texts"
    solver = Claim(
        f"{puzzle.name}.solver",
        "proved",
        "The solver's machine gives the rules' output after every operation, at every length. "
        f"Outputs are compared by {compared}.",
        method="Breadth-first search of the pairs of states that one input reaches.",
        trusts=("the rules", "the search", "induction", TRUSTED),
        covers="start, step and output, which keep nothing outside the state but memos",
        cases="every length",
        check=partial(_check_solver, puzzle.pairing),
        cost=1,
    )
    return [states, solver]


def _check_states(puzzle: MachinePuzzle, run: Run) -> None:
    table, least = puzzle.table, puzzle.least.table
    run.facts |= {"states": len(table.states), "minimal": len(least.states)}
    run.notes.append(
        f"{puzzle.name}: {counted(len(table.states), 'reachable state')}; "
        f"the least equivalent machine has {len(least.states):,}."
    )
    if start_has_double(least) and not least.word_back_to_start():
        run.notes.append("It has one fewer if the start's own output, never printed, is left out.")
    if nothing := next((n for n, state in enumerate(table.states) if state is None), 0):
        *before, operation = table.word_to(nothing)
        *_, source = table.states_along(before)
        call = f"step(state={shown(table.states[source])}, operation={shown(operation)})"
        run.notes.append(f"{call} returned None, which was taken for a state.")
    _check_texts(puzzle, run)
    run.weaken_if(table.doubt or puzzle.purity.doubt() or puzzle.doubt_about_count)


def _check_texts(puzzle: MachinePuzzle, run: Run) -> None:
    """Try `write`, `read` and `answer` on the simplest words, as the judge will need them."""
    for word in islice(first_words(puzzle.table.operations), WORDS_WRITTEN):
        # Called outside the `try`, since a wrong value from either is no mere note.
        input_of(puzzle.rules, word)
        answer_to(puzzle.rules, word)
        try:
            confirm_texts(puzzle.rules, word)
        except InputError as error:
            if overrides(puzzle.rules, "read") == overrides(puzzle.rules, "write"):
                raise
            run.notes.append(f"The judge needs both read and write, or neither: {error}")
            break


def _check_solver(pairing: Pairing, run: Run) -> None:
    run.notes += [f"The solver has no field for --set {name}." for name in pairing.unused_settings]
    table = pairing.table
    run.facts["states"] = len(table.states)
    if compared := pairing.compare_answers(run.settings.seed):
        run.notes.append(
            f"The solver's own answer() is outside the proof. It agreed on {compared:,} inputs, "
            f"with seed {run.settings.seed}."
        )
    doubts = (
        table.doubt,
        pairing.puzzle.table.doubt,
        pairing.purity.doubt(),
        pairing.puzzle.purity.doubt(),
    )
    run.weaken_if(next(filter(None, doubts), ""))
    if not pairing.starts_alike():
        run.notes.append("The two starts have different outputs, but no answer holds those.")
    if untried := sorted(set(operations_of(pairing.twin)) - set(table.operations)):
        run.notes.append(f"The solver's further operations were not tried: {shown(untried)}.")
