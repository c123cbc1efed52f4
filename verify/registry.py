"""From a name, a file or some rules to a `Puzzle`. Only the kind that is needed gets imported.

`solve` imports this file, and its start is measured, so the heavier imports are inside functions.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .progress import Budget

if TYPE_CHECKING:
    from .claims import Claim
    from .puzzle import Origin, Puzzle, Rules

# The kind "game" is `models.kinds.Game` with `kinds/game/puzzle.py`, which defines `GamePuzzle`.
KINDS = ("game", "interactive", "machine", "solitaire")
# The built-in "die" is `puzzles/die/puzzle.py`, which defines `DiePuzzle`.
BUILT_IN = ("die", "robot", "snakes")

READING = (
    "A model is one reading of a statement, and no check can show that it is the intended one."
)
Trusted = tuple[str, str]  # an item's first words, and the rest
# What a report on the built-in claims leaves trusted. A test holds it equal to the manual's list.
TRUSTED = (
    (
        "The models.",
        f" {READING} Only the published samples tie them to the contests, and snakes has none.",
    ),
    ("The induction principle.", " Z3 proves the base and the step; joining them is on paper."),
    (
        "The translations into formulas:",
        " the translator of Python source, and that the theorem's recurrences and the solver's "
        "specification say what the model does. The second is evaluated on concrete games, not "
        "proved.",
    ),
    (
        "The readers and the command line.",
        " They are fuzzed, and their fast paths are compared with their plain ones.",
    ),
    ("Python", ", numpy, networkx and the operating system."),
    ("Z3", ", less what cvc5 confirms and what a certificate shows without it."),
)


class UnknownClaim(LookupError):
    pass


def is_file(name: str | None) -> bool:
    """Say whether the name of a puzzle is the path of a puzzle file."""
    return name is not None and name.lower().endswith(".py")


def quick_entry(name: str) -> ModuleType:
    """Import only a built-in's `solve.py`: its `solve`, and the `USAGE` of its input files."""
    return import_module(f".puzzles.{name}.solve", __package__)


@cache
def built_in(name: str) -> Puzzle[Any]:
    puzzle: Puzzle[Any] = _puzzle_class("puzzles", name)()
    return puzzle


def rule_classes() -> dict[str, type]:
    """Return the class that a puzzle file subclasses, for each kind."""
    from ..models import kinds

    return {kind: getattr(kinds, kind.title()) for kind in KINDS}


def puzzle_for(
    name: str, rules: Rules, budget: Budget, origin: Origin | None = None
) -> Puzzle[Any]:
    """Make a puzzle that adds nothing to the kind of these rules."""
    kind = next(kind for kind, base in rule_classes().items() if isinstance(rules, base))
    puzzle: Puzzle[Any] = _puzzle_class("kinds", kind)(name, rules, budget, origin)
    puzzle.purity  # noqa: B018, since it has to see the rules before they are called
    return puzzle


def load_puzzle(
    puzzle: str | Rules,
    settings: Mapping[str, str],
    budget: Budget,
    solver: object = None,
    options: Mapping[str, object] | None = None,
) -> Puzzle[Any]:
    """`puzzle` is a name, a path or some rules. `solver` is a path, a function or some rules.

    `options` are about the solver, such as the format of the input that it reads.
    """
    import sys
    from pathlib import Path

    from .options import Usage, arguments_for
    from .puzzle import Origin
    from .rules.other_runs import Loading
    from .rules.puzzle_file import load_rules
    from .rules.user_code import load, watched

    if not isinstance(puzzle, str):
        found = puzzle_for(type(puzzle).__name__.lower(), puzzle, budget)
    elif is_file(puzzle):
        rules = load_rules(puzzle, settings)
        found = puzzle_for(Path(puzzle).stem, rules, budget, Origin(puzzle, settings))
    else:
        found = built_in(puzzle)
    modules = [sys.modules[type(found.rules).__module__]] if found.origin else []
    if solver is not None:
        arguments = arguments_for(found.usage.get("solver", Usage()).options, options or {})
        with watched():
            if not isinstance(solver, str):
                return found.with_solver(solver)
            if with_program := found.with_program(solver, arguments):
                found = with_program
            else:
                modules.append(load(solver))
                found = found.with_solver(modules[-1])
    if found.origin:
        again = partial(load_puzzle, puzzle, settings, budget, solver=solver, options=options)
        found.loading = Loading(again, modules)
    return found


def select(names: Sequence[str] = ()) -> list[Claim]:
    """Return the built-in claims with these ids or of these puzzles, or all, in a fixed order."""
    wanted = {name.partition(".")[0] for name in names} or set(BUILT_IN)
    claims = [claim for name in BUILT_IN if name in wanted for claim in built_in(name).claims()]
    for name in names:
        if not any(name in (claim.id, claim.puzzle) for claim in claims):
            raise UnknownClaim(name)
    return [claim for claim in claims if not names or {claim.id, claim.puzzle} & set(names)]


def _puzzle_class(folder: str, name: str) -> Any:
    return getattr(import_module(f".{folder}.{name}.puzzle", __package__), f"{name.title()}Puzzle")
