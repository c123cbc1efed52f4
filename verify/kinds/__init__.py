"""What holds for every puzzle of a kind, and the one value that stands for a puzzle."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ...errors import Undecided
from ...models.kinds import Game, Interactive, Machine
from ..certificates import Certificate
from ..claims import Claim
from ..judge.suite import Suite
from ..mutation import Core
from ..progress import tell

Rules = Machine[Any] | Interactive[Any] | Game[Any]


class Budget(NamedTuple):
    """How far a search may go. Users' state spaces can be without end."""

    max_states: int = 3_000_000

    def spend(self, states: int, what: str = "states") -> None:
        """Call this with the number so far: at every thousandth or so, and on passing the cap."""
        if states > self.max_states:
            raise Undecided(f"there are more than {self.max_states:,} {what}; see --max-states")
        tell(f"{states:,} {what}")


class Origin(NamedTuple):
    """A puzzle file, with the texts of its `--set` options and its `--max-states`."""

    path: str
    settings: Mapping[str, str]
    budget: Budget = Budget()


class Dimacs(NamedTuple):
    """A theorem's obligations, for an outside DRUP checker."""

    names: Collection[str]
    files: Callable[[Mapping[str, Certificate]], Mapping[str, str]]  # NAME.cnf and NAME.drup


class Puzzle(NamedTuple):
    """Rules, and what can be made of them. Making one needs only the standard library."""

    name: str
    rules: Rules
    claims: Callable[[], Sequence[Claim]]
    certificates: Callable[[], Mapping[str, Certificate]]  # of its claims, by file name
    suite: Callable[..., Suite[Any]]  # the judge's cases; keywords choose a layout or a seed
    # Whether the shipped solver gives the same; None for a certificate that is about no solver.
    matches_installed: Callable[[Certificate], bool | None] = lambda _: None
    series: Sequence[str] = ()  # of certificates NAME-SERIES-1.json and on, beside NAME-KIND.json
    dimacs: Dimacs | None = None
    cores: Sequence[Core] = ()  # the code that `solve` runs, which `--mutants` changes
    note: str = ""  # printed under any report on it
    # The puzzle with a user's solver in place of its own: a loaded file, a function or a machine.
    with_solver: Callable[[object], Puzzle] | None = None
    # The part in which a checked format 2 certificate differs from these rules, if any.
    mismatch: Callable[[Certificate], str | None] = lambda _: "format"
    origin: Origin | None = None
    study: Any = None  # its kind's `Study`, if the puzzle adds nothing to its kind

    def words(self) -> list[str]:
        """How a command line names it."""
        if not self.origin:
            return [self.name]
        path, settings, budget = self.origin
        options = [word for each in settings.items() for word in ("--set", "=".join(each))]
        if budget != Budget():
            options += ["--max-states", str(budget.max_states)]
        return [f"./{path}" if path.startswith("-") else path, *options]
