"""What is claimed about each puzzle. A puzzle's module lists its claims as `CLAIMS`."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from ...models import PUZZLES
from ..claim import Claim


class UnknownClaim(LookupError):
    pass


def select(names: Sequence[str] = ()) -> list[Claim]:
    """The claims with these ids or of these puzzles, or all of them, in the manual's order."""
    wanted = {name.partition(".")[0] for name in names} or set(PUZZLES)
    claims: list[Claim] = [
        claim
        for puzzle in PUZZLES
        if puzzle in wanted
        for claim in import_module(f".{puzzle}", __name__).CLAIMS
    ]
    for name in names:
        if not any(name in (claim.id, claim.puzzle) for claim in claims):
            raise UnknownClaim(name)
    return [claim for claim in claims if not names or {claim.id, claim.puzzle} & set(names)]
