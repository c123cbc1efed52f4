"""What a report leaves trusted. The built-in claims' list is in the registry."""

from __future__ import annotations

from collections.abc import Sequence

from ...verify.claims import Claim
from ...verify.kinds import Puzzle
from ..registry import READING, Trusted


def of_own(puzzle: Puzzle, claims: Sequence[Claim]) -> list[Trusted]:
    """For a puzzle file or a user's solver. What is special to it comes from its claims."""
    model = f" in {puzzle.origin.path}" if puzzle.origin else f" of the {puzzle.name} puzzle"
    named = dict.fromkeys(each for claim in claims for each in claim.trusts)
    rests_on = [("What these claims rest on:", f" {'; '.join(named)}.")] if named else []
    return [
        ("The model", f"{model}. {READING}"),
        (
            "That your code runs elsewhere as it ran here",
            ", with the same imports, and whatever was called before. Nothing is checked of a "
            "program that you build around it, such as its reading of input.",
        ),
        *rests_on,
        ("puzzleproof's own checks", ", less what a certificate shows without them."),
        ("Python", ", the libraries that the checks use, and the operating system."),
    ]
