"""One way through a piece of code, and the exploring of all of them.

The code is run once for each way. Where it asks about an unknown value it is given one answer, and
a later run repeats the same answers up to there and then gives the other. No state is ever copied.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, NoReturn

import z3

from .formulas import MOST_DIGITS, Term, all_of, identity, implies, negation, remembered, simplified
from .source import NotUnderstood, Place

MOST_PATHS = 500
MOST_STEPS = 200_000  # on one path
MOST_EFFORT = 1_000_000  # in Z3's own units, for one question on the way
MOST_VALUES = 32  # of an unknown number that is used as an index


class Refusal(Exception):
    """Something outside the subset, with a way to rewrite it. `explore` adds the line."""

    def __init__(self, what: str, advice: str = "") -> None:
        self.what, self.advice = what, advice


class Raised(Exception):
    """An exception of the interpreted code. No other kind is ever caught by that code's `try`."""

    def __init__(self, kind: type[BaseException], status: object = None) -> None:
        self.kind, self.status = kind, status


class Restart(Exception):
    """The proof has learnt something that it should have known from the start."""


class PathEnds(Exception):
    """Nothing more is to be shown on this path."""


class Leaves(Exception):
    """A `return` or a `break`, on its way out."""


class Condition(NamedTuple):
    """The code is right if every condition's goal follows from its premises."""

    name: str
    place: Place | None
    premises: tuple[Term, ...]
    goal: Term

    def formula(self) -> Term:
        return implies(all_of(self.premises), self.goal)


def is_implied(premises: Sequence[Term], goal: Term) -> bool:
    """Say whether Z3 shows that the premises imply the goal. `unknown` counts as no."""
    return simplified(goal) is True or _is_impossible(*premises, negation(goal))


@remembered
def _is_impossible(*formulas: Term) -> bool:
    solver = z3.SimpleSolver()
    solver.set(rlimit=MOST_EFFORT)
    solver.add(all_of(formulas))
    return bool(solver.check() == z3.unsat)


@remembered
def _possible_values(term: Term, *facts: Term) -> list[int]:
    solver = z3.SimpleSolver()
    values: list[int] = []
    solver.set(rlimit=MOST_EFFORT)
    solver.add(all_of(facts))
    while (answer := solver.check()) != z3.unsat:
        found = solver.model().eval(term, model_completion=True) if answer == z3.sat else None
        if found is None or len(values) == MOST_VALUES or len(found.as_string()) > MOST_DIGITS:
            what = "this use of a number that depends on the input and has many values"
            raise Refusal(what, "only add to it, compare it, or take a small remainder of it")
        values.append(found.as_long())
        solver.add(term != values[-1])
    return sorted(values)


@remembered
def _remainder(term: Term, modulus: int, multiples: tuple[tuple[Term, Term], ...]) -> Term:
    known = simplified(term % modulus, multiples)
    return known if isinstance(known, int) else term % modulus


class Path:
    def __init__(self, planned: Sequence[int], outer: Path | None) -> None:
        self.planned, self.outer = planned, outer
        self.taken: list[int] = []
        self.others: list[list[int]] = []  # the ways that branch off this one
        self.facts: list[Term] = []
        self.conditions: list[Condition] = []
        self.place: Place | None = outer.place if outer else None
        self.executor: Any = outer.executor if outer else None  # the one that is running code
        self.forks: list[Place | None] = []  # where the code asked about an unknown value
        self.example: tuple[tuple[Term, int], ...] = ()  # values for unknowns, in a trial run
        self.prunes = False  # whether to leave out the answers that the facts rule out
        self.steps = self.unknowns = 0
        self.questions = 0  # how often the code has depended on its input
        self.moduli: set[int] = set()  # each m of a `% m` on an unknown number
        # By id: the containers that are unchanged since an iterator began on them.
        self.walks: dict[int, object] = outer.walks if outer else {}
        self.being_shown: list[object] = outer.being_shown if outer else []  # by `repr`
        self._known: dict[object, tuple[Term, bool]] = {}  # questions, with their answers
        self._multiples: tuple[tuple[Term, Term], ...] = ()  # (x, 2x + 1) if x is odd, and so on

    def step(self) -> None:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Refusal(f"more than {MOST_STEPS:,} steps in a row")

    def choose(self, options: int) -> int:
        """Each number below `options`, on a path of its own."""
        if self.outer:  # whose paths are joined by their facts, and a free choice leaves none
            raise Refusal("reading the input for each item of a sequence of unknown length")
        return self._branch(options)

    def _branch(self, options: int) -> int:
        self.questions += 1
        if len(self.taken) < len(self.planned):
            self.taken.append(self.planned[len(self.taken)])
        else:
            self.others += [[*self.taken, other] for other in range(1, options)]
            self.taken.append(0)
        return self.taken[-1]

    def decide(self, question: Term) -> bool:
        if isinstance(question, bool):
            return question
        self.questions += 1
        plain = simplified(question, self.example)
        if isinstance(plain, bool):
            return plain
        if self.prunes and identity(plain) not in self._known:
            for answer, goal in (False, negation(question)), (True, question):
                if is_implied(self.facts, goal):
                    self.require("the question has one answer", goal)
                    self._known[identity(plain)] = plain, answer
                    break
        if identity(plain) not in self._known:
            self.forks.append(self.place)
            self.settle(question, not self._branch(2))
        return self._known[identity(plain)][1]

    def split(self, term: Term) -> int:
        """The value of an integer that has few, each on a path of its own.

        Z3 only suggests the values. That there is no other is a condition like any other.
        """
        examples = [unknown == value for unknown, value in self.example]
        for value in _possible_values(term, *self.facts, *examples):
            if self.decide(term == value):
                return value
        return self.fail("the number has one of a few values")

    def settle(self, question: Term, answer: bool) -> None:
        """Assume the answer, and give it whenever the question is asked."""
        plain = simplified(question, self.example)
        self._known[identity(plain)] = plain, answer
        self.assume(question if answer else negation(question))

    def assume_remainder(self, unknown: Term, modulus: int, remainder: int) -> None:
        self.assume(unknown % modulus == remainder)
        self._multiples += ((unknown, modulus * unknown + remainder),)

    def remainder(self, term: Term, modulus: int) -> Term:
        """`term % modulus`, as a known number if the remainders that are assumed fix it."""
        self.moduli.add(modulus)
        return _remainder(term, modulus, self._multiples)

    def assume(self, *facts: Term) -> None:
        self.facts += [fact for fact in facts if fact is not True]

    def require(self, name: str, goal: Term) -> None:
        """While answers are being repeated, an earlier path has recorded the condition."""
        evident = goal is True or any(goal is fact for fact in self.facts)
        if not evident and len(self.taken) >= len(self.planned):
            self.conditions.append(Condition(name, self.place, tuple(self.facts), goal))
        if goal is False:
            raise PathEnds

    def fail(self, name: str) -> NoReturn:
        """Require that no input comes this way."""
        self.require(name, False)
        raise PathEnds

    def fresh(self, name: str, arity: int = 0) -> Term:
        """A new unknown integer, or function of integers."""
        if self.outer:
            raise Refusal("so much work on each item of a sequence of unknown length")
        self.unknowns += 1
        made = z3.Function(f"{name}.{self.unknowns}", *[z3.IntSort()] * (arity + 1))
        return made if arity else made()


_current: ContextVar[Path] = ContextVar("path")


def current() -> Path:
    return _current.get()


def explore(
    run: Callable[[Path], object], planned: Sequence[int] = (), outer: Path | None = None
) -> list[Path]:
    """Every path of `run` that begins with the planned choices."""
    paths: list[Path] = []
    waiting = [planned]
    while waiting:
        path = Path(waiting.pop(), outer)
        token = _current.set(path)
        try:
            run(path)
        except PathEnds:
            pass
        except Refusal as refusal:
            raise NotUnderstood(path.place, refusal.what, refusal.advice) from None
        except (RecursionError, MemoryError):
            raise NotUnderstood(path.place, "data that is so deep or so large") from None
        except Raised as raised:
            name = f"no {raised.kind.__name__} is raised"
            name = "the assertion holds" if raised.kind is AssertionError else name
            path.conditions.append(Condition(name, path.place, tuple(path.facts), False))
        finally:
            _current.reset(token)
        paths.append(path)
        waiting += reversed(path.others)
        if len(paths) + len(waiting) > MOST_PATHS:
            place = path.forks[-1] if path.forks else path.place
            raise NotUnderstood(place, f"more than {MOST_PATHS} ways through the code")
    return paths
