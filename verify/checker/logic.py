"""First-order formulas, their ground clauses, and a check of DRUP refutations."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, product
from typing import Any

from .values import fields, integers, items, require

MAX_TERMS, MAX_LEMMAS = 10, 500  # in one refutation; they bound the checker's time

# ("atom", name, *terms), ("not", f), ("and", *fs), ("or", *fs), ("all", body) or ("some", body),
# where a body is a function from a term to a formula.
Formula = tuple[Any, ...]
Predicate = Callable[..., Formula]
Clause = list[tuple[bool, str]]

TRUE: Formula = ("and",)
FALSE: Formula = ("or",)


def predicate(name: str) -> Predicate:
    return lambda *terms: ("atom", name, *terms)


def no(formula: Formula) -> Formula:
    return "not", formula


def both(*formulas: Formula) -> Formula:
    return "and", *formulas


def either(*formulas: Formula) -> Formula:
    return "or", *formulas


def implies(condition: Formula, consequence: Formula) -> Formula:
    return either(no(condition), consequence)


def some(within: Predicate, body: Predicate = lambda _: TRUE) -> Formula:
    return "some", lambda x: both(within(x), body(x))


def every(within: Predicate, body: Predicate) -> Formula:
    return "all", lambda x: implies(within(x), body(x))


def clauses(formula: Formula) -> list[Clause]:
    """Skolemise and distribute. A variable is written {x1}; a witness is w1, or w1(terms).

    Under a negation (not `positive`), "all" acts as "some", and "and" as "or".
    """
    variables, witnesses = count(1), count(1)

    def convert(f: Formula, positive: bool, scope: tuple[str, ...]) -> list[Clause]:
        kind, *parts = f
        if kind == "atom":
            return [[(positive, f"{parts[0]}({','.join(parts[1:])})")]]
        if kind == "not":
            return convert(parts[0], not positive, scope)
        if kind in ("all", "some"):
            if (kind == "all") == positive:
                variable = f"{{x{next(variables)}}}"
                return convert(parts[0](variable), positive, (*scope, variable))
            witness = f"w{next(witnesses)}" + (f"({','.join(scope)})" if scope else "")
            return convert(parts[0](witness), positive, scope)
        converted = [convert(part, positive, scope) for part in parts]
        if (kind == "and") == positive:
            return [clause for each in converted for clause in each]
        return [[literal for each in chosen for literal in each] for chosen in product(*converted)]

    return convert(formula, True, ())


def is_term(text: str) -> bool:
    """Only whole terms keep different atoms apart: `w1,w2` could pass for two arguments."""
    # Each term shrinks to a dot: first the bare witnesses, then witnesses applied to dots.
    reduced = re.sub(r"w[0-9]+(?![0-9(])", ".", text)
    while (shorter := re.sub(r"w[0-9]+\(\.(,\.)*\)", ".", reduced)) != reduced:
        reduced = shorter
    return reduced == "." and "." not in text


def ground(formula: Formula, terms: Sequence[str], atoms: dict[str, int]) -> list[list[int]]:
    """Every instance of every clause, each a consequence of the formula whatever the terms.

    `atoms` numbers the propositional variables from 1, and gains those that it lacks.
    """
    instances = []
    for clause in clauses(formula):
        names = sorted({name for _, atom in clause for name in re.findall(r"{(\w+)}", atom)})
        for chosen in product(terms, repeat=len(names)):
            values = dict(zip(names, chosen, strict=True))
            literals = set()
            for positive, atom in clause:
                number = atoms.setdefault(atom.format_map(values), len(atoms) + 1)
                literals.add(number if positive else -number)
            instances.append(sorted(literals))
    return instances


def follows_by_propagation(lemma: Iterable[int], known: Sequence[Sequence[int]]) -> bool:
    """Reverse unit propagation: suppose the lemma false, and look for a clause made false."""
    false, before = set(lemma), -1
    while len(false) > before:
        before = len(false)
        for clause in known:
            left = [literal for literal in clause if literal not in false]
            if not left:
                return True
            if len(left) == 1:
                false.add(-left[0])
    return False


def require_refutation(name: str, formula: Formula, refutation: Any) -> None:
    """The formula's instances, at the terms given, must lead to the empty clause."""
    parts = fields(refutation, name, "terms", "atoms", "proof")
    terms, atoms, proof = (items(each, name) for each in parts)
    small = len(terms) <= MAX_TERMS and len(proof) <= MAX_LEMMAS
    require(small, f"{name} may have at most {MAX_TERMS} terms and {MAX_LEMMAS} lemmas")
    texts = all(isinstance(each, str) and len(each) <= 200 for each in terms + atoms)
    require(texts and all(map(is_term, terms)), f"{name}: a term or atom is malformed")
    numbers = {atom: number for number, atom in enumerate(atoms, 1)}
    require(len(numbers) == len(atoms), f"{name}: an atom is listed twice")
    known = ground(formula, terms, numbers)
    for step, lemma in enumerate(proof, 1):
        literals = integers(lemma, f"{name}: lemma {step}", -len(atoms), len(atoms))
        distinct = 0 not in literals and len(set(map(abs, literals))) == len(literals)
        follows = distinct and follows_by_propagation(literals, known)
        require(follows, f"{name}: lemma {step} does not follow by unit propagation")
        known.append(literals)
    require([] in proof, f"{name}: the proof does not reach the empty clause")
