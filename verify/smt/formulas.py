"""Connectives, quantifiers and definitions, over Z3 terms and Python values alike.

Given Python numbers they evaluate, and given Z3 terms they build a formula. So a specification is
written once: Z3 reasons about it at every size, and Python compares small ones with the model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, wraps
from itertools import count
from typing import Any, TypeVar

import z3

Term = Any  # a Z3 expression (the package has no type annotations), or a bool
Result = TypeVar("Result")

MOST_REMEMBERED = 20_000  # results of one function
MOST_DIGITS = 1000  # of a number that is taken from Z3, as Python refuses to read a much longer one


def identity(value: Any) -> object:
    """A key for a term, a number, or a sequence of those. It is good while the value is held."""
    if isinstance(value, z3.AstRef):
        return value.ast.value  # Z3 keeps one copy of each term, so this is its address
    return tuple(map(identity, value)) if isinstance(value, tuple | list) else (type(value), value)


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """`functools.cache` for a function of terms, whose `==` would make a formula.

    Paths repeat each other's beginnings, and each call of z3py costs far more than a look-up.
    """
    results: dict[object, tuple[object, Result]] = {}

    @wraps(function)
    def recall(*arguments: Any) -> Result:
        key = identity(arguments)
        if key not in results:
            if len(results) == MOST_REMEMBERED:
                results.clear()
            results[key] = arguments, function(*arguments)
        return results[key][1]

    return recall


@remembered
def simplified(term: Term, replacements: tuple[tuple[Term, Term], ...] = ()) -> Term:
    """The term in its simplest form, which may be an int or a bool.

    Each replacement is an integer unknown and what to put in its place. All are made at once.
    """
    if isinstance(term, int):
        return term
    pairs = [(unknown, z3.IntSort().cast(value)) for unknown, value in replacements]
    term = z3.simplify(z3.substitute(term, *pairs) if pairs else term)
    if z3.is_true(term) or z3.is_false(term):
        return z3.is_true(term)
    is_short = z3.is_int_value(term) and len(term.as_string()) <= MOST_DIGITS
    return term.as_long() if is_short else term


def _connect(make: Callable[..., Term], unit: bool, terms: Iterable[Term]) -> Term:
    """Fold the constants, so that no `and` or `or` has fewer arguments than SMT-LIB's two.

    This also skips z3py's coercions, which cost more than the solving does.
    """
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


# ---- For all and for some, over the numbers below a bound

_names = count()


def every(size: Term, body: Callable[[Term], Term]) -> Term:
    if isinstance(size, int):
        return all_of(body(index) for index in range(size))
    index = z3.Int(f"x{next(_names)}")
    return z3.ForAll([index], z3.Or(index < 0, index >= size, body(index)))


def some(size: Term, body: Callable[[Term], Term]) -> Term:
    return negation(every(size, lambda index: negation(body(index))))


def when(condition: Term, then: Term, otherwise: Term) -> Term:
    """A branch may be a function without parameters, which is called only if it is needed."""

    def branch(value: Term) -> Term:
        return value() if callable(value) else value

    if isinstance(condition, bool):
        return branch(then if condition else otherwise)
    return z3.If(condition, branch(then), branch(otherwise))


class Defined:
    """A function of integers, given by a body that may call it on smaller cases.

    If `size` is a number, a call evaluates the body. If it is a term, a call is an uninterpreted
    symbol, of which Z3 knows only the instances of `definition` that it is handed.
    """

    def __init__(
        self,
        name: str,
        size: Term,
        body: Callable[..., Term],
        sort: Callable[[], Term] = z3.BoolSort,
    ) -> None:
        self.body = body
        self.symbol: Callable[..., Term]
        if isinstance(size, int):
            self.symbol = cache(body)
        else:
            self.symbol = z3.Function(name, *[z3.IntSort()] * body.__code__.co_argcount, sort())

    def __call__(self, *arguments: Term) -> Term:
        return self.symbol(*arguments)

    def definition(self, *arguments: Term) -> Term:
        return self.symbol(*arguments) == self.body(*arguments)


class SmallCases:
    """Writes out `every` and `some`, for the cases in which no bound is over `limit`.

    A model of what comes out is a model of what went in, and Z3 can find one: on the quantified
    formulas it would answer `unknown`.
    """

    def __init__(self, limit: int) -> None:
        self.numbers = [z3.IntVal(value) for value in range(limit + 1)]
        self._done: dict[int, tuple[Term, Term, list[Term]]] = {}

    def __call__(self, formulas: Sequence[Term]) -> list[Term]:
        bounds: list[Term] = []
        written = [self._write(formula, bounds) for formula in formulas]
        return [*written, *{bound.get_id(): bound for bound in bounds}.values()]

    def _write(self, formula: Term, bounds: list[Term]) -> Term:
        if isinstance(formula, bool):
            return formula
        if formula.get_id() not in self._done:
            needed: list[Term] = []
            self._done[formula.get_id()] = formula, self._expand(formula, needed), needed
        _, written, needed = self._done[formula.get_id()]
        bounds += needed
        return written

    def _expand(self, formula: Term, bounds: list[Term]) -> Term:
        if z3.is_quantifier(formula):
            inner: list[Term] = []
            index = z3.FreshInt()
            body = z3.substitute_vars(formula.body(), index)
            written = self._write(body, inner)
            *below, limit = self.numbers
            bounds.append(z3.substitute(body.arg(1), (index, limit)))
            bounds += [z3.substitute(bound, (index, k)) for bound in inner for k in below]
            return all_of(z3.substitute(written, (index, k)) for k in below)
        if "(forall " not in formula.sexpr():
            return formula
        return formula.decl()(*(self._write(part, bounds) for part in formula.children()))
