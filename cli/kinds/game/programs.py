"""A game's exported solution and validator. They are cut from this file, and run on their own."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from ....errors import ended
from ....models.kinds import Game
from ....verify.judge.validation import insist
from ....verify.kinds.game.search import as_listed, minimax


def by_solve(text: str, rules: Game[Any]) -> str:
    return ended(rules.answer(rules.solve(as_listed(rules, text))))


def by_minimax(text: str, rules: Game[Any]) -> str:
    return ended(rules.answer(minimax(rules, as_listed(rules, text))))


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def validate(data: bytes, rules: Game[Any], large: Sequence[str]) -> None:
    """The rules do not say what an input looks like, so only those that they give are valid."""
    is_given = digest(data) in large or data in (ended(text).encode() for text in rules.inputs())
    insist(is_given, "one of the puzzle's listed inputs, or of its large ones")
