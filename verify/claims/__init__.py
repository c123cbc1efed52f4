"""What a claim is, and what can come of checking one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...errors import Undecided as Undecided
from ..rules.user_code import failure_of

Strength = Literal["proved", "bounded", "tested"]
Status = Literal["holds", "refuted", "undecided"]

TIMEOUT, DEEP_TIMEOUT = 120, 1800  # seconds for each claim, unless the user gives a limit


class Settings(NamedTuple):
    """How claims are checked."""

    deep: bool = False
    seed: int = 0
    timeout: float = TIMEOUT  # seconds for each claim
    keep_queries: bool = False
    memory: int | None = None  # bytes by which a worker's address space may grow, on Linux

    @classmethod
    def chosen(
        cls, deep: bool, seed: int, timeout: float | None, queries: bool = False
    ) -> Settings:
        """Make settings from a user's choices, with the default time limit if they gave none."""
        return cls(deep, seed, timeout or (DEEP_TIMEOUT if deep else TIMEOUT), queries)


class Query(NamedTuple):
    """One question put to Z3, as SMT-LIB, with the answer that it gave."""

    name: str
    smt2: str
    answer: str


class Refuted(Exception):
    """The claim is false, and here is a concrete case: named pieces of text."""

    def __init__(self, **counterexample: object) -> None:
        super().__init__(counterexample)
        self.counterexample = {name: str(value) for name, value in counterexample.items()}


@dataclass
class Run:
    """What a check is given, and where it leaves what it measured."""

    settings: Settings
    facts: dict[str, Any] = field(default_factory=dict)
    queries: list[Query] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences for the report
    outcome: tuple[Strength, str] | None = None
    table: list[list[str]] = field(default_factory=list)  # for the report, with its headings first

    def weaken(self, strength: Strength, scope: str) -> None:
        """Report this strength and scope in place of the claim's: it is what was established."""
        self.outcome = strength, scope

    def weaken_if(self, doubt: str) -> None:
        """Make the claim a test if its search had a doubt, as `Puzzle.doubt` gives it."""
        if doubt:
            self.weaken("tested", "the calls that the search made")
            self.notes.append(f"This is tested, not proved: {doubt}.")

    def pin(self, name: str, count: int, expected: int) -> None:
        """Record a count. A wrong one means that the check did not cover what its scope says."""
        self.facts[name] = count
        if count != expected:
            raise Undecided(f"covered {count:,} {name}, where the scope promises {expected:,}")


@dataclass(frozen=True)
class Claim:
    """A statement, and a `check` that returns if it holds or raises Refuted or Undecided."""

    id: str
    strength: Strength
    statement: str
    method: str
    trusts: Sequence[str]
    covers: str  # the shipped functions, or that it is about a model or an algorithm
    cases: str  # `{seed}` stands for the seed
    check: Callable[[Run], None]
    cost: float  # rough seconds, so that slow claims can start first
    deep_cases: str = ""

    @property
    def puzzle(self) -> str:
        return self.id.rpartition(".")[0]

    def scope(self, settings: Settings) -> str:
        cases = (settings.deep and self.deep_cases) or self.cases
        return f"{self.covers}: {cases.format(seed=settings.seed)}"

    def describe(self, settings: Settings) -> dict[str, Any]:
        return {
            "id": self.id,
            "puzzle": self.puzzle,
            "statement": self.statement,
            "strength": self.strength,
            "scope": self.scope(settings),
            "method": self.method,
            "trusts": list(self.trusts),
        }


@dataclass
class Result:
    """What came of checking one claim."""

    status: Status
    seconds: float
    facts: dict[str, Any] = field(default_factory=dict)
    counterexample: dict[str, str] | None = None
    reason: str | None = None  # why it is undecided
    stopped_by: Literal["time", "import"] | None = None  # its limit, or a solver that does not load
    spoils_worker: bool = False  # whether a call was stopped, and may have left a wrong table
    queries: list[Query] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    outcome: tuple[Strength, str] | None = None  # see `Run.weaken`
    table: list[list[str]] = field(default_factory=list)
    opinions: list[dict[str, str]] = field(default_factory=list)  # cvc5's opinions of the queries


def observe(function: Callable[..., object], *arguments: object) -> object:
    """Call a solver. An exception is one more wrong answer, so it is returned as text."""
    try:
        return function(*arguments)
    except Undecided:
        raise
    except (Exception, SystemExit) as error:
        return failure_of(error)


def expect(got: object, expected: object, **case: object) -> None:
    """Refute the claim unless the two are equal. `case` describes the counterexample."""
    if got != expected:
        raise Refuted(**case, expected=expected, got=got)
