"""The claims about any game: the values of its inputs, and that a solver gives them."""

from __future__ import annotations

from collections import Counter
from functools import partial

from ....errors import counted
from ...claims import Claim, Refuted, Run
from .search import WORDS
from .solver import Solver
from .study import Study

TRUSTS = ("the rules, and that their methods are pure", "the search")


def claims(name: str, study: Study, other: Solver | None) -> list[Claim]:
    values = Claim(
        f"{name}.values",
        "proved",
        "Every listed input has the minimax value found. Play that never ends is a draw.",
        method="Every reachable state is visited, and wins are traced back from the game's ends.",
        trusts=TRUSTS,
        covers="the rules",
        cases="every line of play from every listed input",
        check=partial(_check_values, name, study),
        cost=2,
    )
    solver = Claim(
        f"{name}.solver",
        "bounded",
        "The solver's verdict is the minimax value of every listed input.",
        method="It answers each input in turn, and may not call the rules.",
        trusts=TRUSTS,
        covers="solve",
        cases="every listed input, and no other",
        check=partial(_check_solver, study, other),
        cost=1,
    )
    return [values, solver] if other or study.solver else [values]


def _check_values(name: str, study: Study, run: Run) -> None:
    values, states, moves = study.listed
    counts = Counter(values.values())
    for verdict in counts:
        study.checked.answer(verdict)
    run.facts |= {"states": states, **{word: counts[word] for word in WORDS}}
    run.facts |= {"inputs": len(values), "moves": moves}
    run.notes.append(
        f"{name} has {counted(states, 'state')} and {counted(moves, 'move')}. Of "
        f"{counted(len(values), 'listed input')}, First wins {counts['First']:,}, "
        f"Second wins {counts['Second']:,}, and a draw is the value of {counts['Draw']:,}."
    )


def _check_solver(study: Study, other: Solver | None, run: Run) -> None:
    if found := study.disagreement(other):
        raise Refuted(**found._asdict())
    run.facts["inputs"] = len(study.listed.values)
