"""What the commands do, as functions that return values and never print or exit."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

from .errors import UsageError
from .verify.audit import Audit, audit, audit_options
from .verify.certificates import Certificate, certificates_of, checked_text
from .verify.claims import Settings
from .verify.claims.report import OwnVerification, Report, Verification
from .verify.judge.judging import JUDGING, judge, suite_and_options
from .verify.judge.report import Judgement
from .verify.options import arguments_for
from .verify.pages import Explanation
from .verify.progress import Budget
from .verify.puzzle import Puzzle, Rules
from .verify.registry import BUILT_IN, UnknownClaim, is_file, load_puzzle, rule_classes, select

Path = str | os.PathLike[str]
Fields = Mapping[str, object] | None
MAX_STATES = Budget().max_states


def check_claims(
    puzzle: Path | Rules,
    solver: object = None,
    *,
    set: Fields = None,
    max_states: int = MAX_STATES,
    deep: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    format: str | None = None,
) -> Report:
    """What `verify` does. The name of a built-in claim, such as `die.group`, checks only that."""
    if format is not None and solver is None:
        raise UsageError("found `format`, which goes with a solver")
    if isinstance(puzzle, str) and not is_file(puzzle) and solver is None and not set:
        try:
            verification = Verification(select([puzzle]))
        except UnknownClaim:
            raise ValueError(f"found {puzzle!r}, expected a puzzle, a claim or a path") from None
    else:
        is_named = isinstance(puzzle, str | os.PathLike)
        loaded = _load(puzzle, set, max_states, solver, format=format)
        verification = OwnVerification(loaded, solver, is_named)
    settings = Settings.chosen(deep, seed, timeout)
    results = {claim.id: result for claim, result in verification.check(settings)}
    return verification.report(results, settings)


def make_certificates(
    puzzle: Path | Rules,
    solver: object = None,
    *,
    set: Fields = None,
    max_states: int = MAX_STATES,
    format: str | None = None,
) -> dict[str, Certificate]:
    """What `certify` writes, by name. The checker has accepted each; if not, raises Invalid."""
    loaded = _load(puzzle, set, max_states, solver, format=format)
    with loaded.at_work():
        made = certificates_of(loaded)
    return {name: json.loads(checked_text(each)[0]) for name, each in made.items()}


def judge_program(
    puzzle: Path | Rules,
    source_or_command: Path | Sequence[str],
    *,
    set: Fields = None,
    max_states: int = MAX_STATES,
    **options: object,
) -> Judgement:
    """What `judge` does. `options` are the command's: `time_limit=1`, `io="stdin"`."""
    loaded = _load(puzzle, set, max_states)
    if options.keys() & {"json", "save"}:
        raise UsageError("a judgement is returned, so there is nothing to print or save")
    known = [*loaded.usage["judge"].options, loaded.case_option, *JUDGING]
    with loaded.at_work():
        suite, chosen = suite_and_options(loaded, arguments_for(known, options))
        return judge(suite, source_or_command, chosen)


def audit_package(
    puzzle: Path | Rules,
    folder: Path,
    *,
    set: Fields = None,
    max_states: int = MAX_STATES,
    **options: object,
) -> Audit:
    """What `audit` does. `options` are the command's: `time_limit=1`, `slides="single"`."""
    loaded = _load(puzzle, set, max_states)
    with loaded.at_work():
        return audit(loaded, pathlib.Path(folder), arguments_for(audit_options(loaded), options))


def explain(
    puzzle: Path | Rules,
    *given: Any,
    set: Fields = None,
    max_states: int = MAX_STATES,
    **options: Any,
) -> Explanation:
    """What `explain` shows, for an input given as values."""
    loaded = _load(puzzle, set, max_states)
    with loaded.at_work():
        return loaded.explain(*given, **options)


def _load(
    puzzle: Any, fields: Fields, max_states: int, solver: object = None, **options: object
) -> Puzzle[Any]:
    puzzle = os.fspath(puzzle) if isinstance(puzzle, os.PathLike) else puzzle
    solver = os.fspath(solver) if isinstance(solver, os.PathLike) else solver
    accepted = (str, *rule_classes().values())
    if not issubclass(type(puzzle), accepted):
        raise TypeError(f"found {puzzle!r}, expected a name, a path or an instance of a kind")
    from_a_file = isinstance(puzzle, str) and is_file(puzzle)
    if isinstance(puzzle, str) and not from_a_file and puzzle not in BUILT_IN:
        raise ValueError(
            f"found {puzzle!r}, expected {', '.join(BUILT_IN)} or a path that ends in .py"
        )
    if fields and not from_a_file:
        raise ValueError("found `set`, which goes with a puzzle file")
    settings = {name: str(value) for name, value in (fields or {}).items()}
    return load_puzzle(puzzle, settings, Budget(max_states), solver, options)
