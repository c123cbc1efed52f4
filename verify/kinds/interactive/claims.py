"""The two claims about any Interactive."""

from __future__ import annotations

from functools import partial

from ....errors import counted
from ...claims import Claim, Refuted, Run
from .study import Study

PURE = "that the rules' methods are pure"


def claims(name: str, study: Study) -> tuple[Claim, Claim]:
    within = counted(study.limit, "action")
    return (
        Claim(
            f"{name}.wins",
            "proved",
            f"A strategy wins from every start within {within}.",
            method="A search over what the player knows finds it, and it is played on the rules.",
            trusts=(PURE,),
            covers="the rules",
            cases=f"every start, with a limit of {within}",
            check=partial(_check_wins, study),
            cost=1,
        ),
        Claim(
            f"{name}.minimal",
            "proved",
            "No strategy over the listed commands wins with fewer than the fewest actions.",
            method="The same search settles the game of each limit in turn, from 0.",
            trusts=(PURE, "the search; `check` confirms it without that trust"),
            covers="the rules",
            cases="every strategy over the listed commands, at each limit below the fewest",
            check=partial(_check_minimal, name, study),
            cost=1,
        ),
    )


def _check_wins(study: Study, run: Run) -> None:
    steps = study.strategy
    run.facts |= {
        "starts": len(study.starts),
        "commands": len(study.commands),
        "limit": study.limit,
    }
    if steps is None:
        raise Refuted(reason=study.no_strategy)


def _check_minimal(name: str, study: Study, run: Run) -> None:
    fewest, limit = study.fewest, study.limit
    run.facts["fewest"] = fewest
    listed = counted(len(study.commands), "listed command")
    if fewest is None:
        run.notes.append(f"No strategy over the {listed} always wins {name}, at any limit.")
        return
    note = f"The fewest actions that always win {name} are {fewest:,}, over the {listed}."
    if fewest > limit:
        note += f" The limit of {limit:,} is too small."
    elif fewest < limit and study.strategy:
        note += f" The limit of {limit:,} is slack by {limit - fewest:,}."
    elif fewest < limit:
        note += f" Yet a limit of {limit:,} cannot be won, since the rules depend on it."
    run.notes.append(note)
