"""And, or and not over Z3 terms and Python truth values alike.

Constants are folded, so no `and` or `or` is ever built with fewer than the two arguments that
SMT-LIB asks for. They also skip z3py's coercions, which cost more than the solving does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import z3

Term = Any  # a Z3 expression (the package has no type annotations), or a bool


def _connect(make: Callable[..., Term], unit: bool, terms: Iterable[Term]) -> Term:
    parts = []
    for term in terms:
        if term is not unit:
            if isinstance(term, bool):
                return term
            parts.append(term)
    if len(parts) < 2:
        return parts[0] if parts else unit
    array = (z3.Ast * len(parts))(*(part.ast for part in parts))
    return z3.BoolRef(make(z3.main_ctx().ref(), len(parts), array))


def all_of(terms: Iterable[Term]) -> Term:
    return _connect(z3.Z3_mk_and, True, terms)


def any_of(terms: Iterable[Term]) -> Term:
    return _connect(z3.Z3_mk_or, False, terms)


def negation(term: Term) -> Term:
    if isinstance(term, bool):
        return not term
    return z3.BoolRef(z3.Z3_mk_not(z3.main_ctx().ref(), term.ast))


def implies(condition: Term, consequence: Term) -> Term:
    return any_of([negation(condition), consequence])
