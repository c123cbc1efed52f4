"""`--prove`: try to prove an accepted Python program, in a process apart from the judge's."""

from __future__ import annotations

import json
import sys

from ....claims import Settings
from ....judge.languages import Built, is_python, neighbours_of
from ....judge.report import Proof
from ....pool import Pool
from .task import Task

SECONDS = 120  # for one proof, with its real runs
SPARE_SECONDS = 60  # for its process to start, and to report that it ran out of time


def prove(task: Task, seed: int, built: Built | None, pool: Pool) -> Proof:
    """Prove a program that the judge has accepted, as `verify --solver` would."""
    if built is None:
        return Proof("not-tried", reason="a command has no source file")
    if not is_python(built.language):
        return Proof("not-tried", reason=f"it is in {built.language.name}, not in Python")
    if gone := built.beside - neighbours_of(built.places["source"]):
        return Proof("undecided", reason=f"the module {min(gone)} beside it has been removed")
    # The program has been run, and could have changed its file. The proof is of the text as it was.
    request = json.dumps([task, built.places["source"], built.text, seed])
    done = pool.run(__name__, request, SECONDS + SPARE_SECONDS)
    try:
        return Proof(**json.loads(done.stdout))
    except ValueError:
        return Proof("undecided", reason="the proof crashed, or did not end")


def _proof_for(task: Task, path: str, text: str, seed: int) -> Proof:
    from ....claims.runner import check_all
    from .whole_program import WholeProgram

    program = WholeProgram(task, path, text.encode(errors="surrogateescape"))
    program.is_one_file = True
    claim = program.claim("program")
    settings = Settings(seed=seed, timeout=SECONDS)
    [(_, result)] = check_all([claim], settings, lambda claim: None, own_code=True)
    notes = tuple(result.notes)
    if result.status == "undecided":
        return Proof("undecided", reason=str(result.reason))
    if result.status == "refuted":
        return Proof("refuted", "", "it fails on an input", notes, result.counterexample)
    if result.outcome:
        strength, scope = result.outcome
        reason = result.facts.get("stopped by", task.doubt)
        return Proof(strength, scope.rpartition(": ")[2], reason, notes)
    return Proof("proved", claim.cases, notes=notes, invariant=result.facts["invariant"])


if __name__ == "__main__":
    fields, path, text, seed = json.load(sys.stdin)
    print(json.dumps(_proof_for(Task(*fields), path, text, seed)._asdict()))
