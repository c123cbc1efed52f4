"""Write certificates, and compare one with the installed solver.

Nothing here is trusted: `checked_text` hands each certificate to the checker.
"""

from __future__ import annotations

import hashlib
import json
import platform
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from .. import solvers
from ..errors import InputError
from ..solvers.programs import ENGINES, Engine
from ..version import VERSION
from . import checker
from .checker.values import Invalid, NotACertificate, require
from .options import Arguments, arguments_for
from .progress import warned_to
from .puzzle import Puzzle, Solved
from .rules.other_runs import in_other_runs
from .rules.user_code import mistake, watched

Certificate = dict[str, Any]


def certificate(
    puzzle: str, kind: str, statement: object, evidence: object, hashed: bool = True, **tools: str
) -> Certificate:
    tools = {"puzzleproof": VERSION, "python": platform.python_version(), **tools}
    return {
        "format": 1,
        "puzzle": puzzle,
        "kind": kind,
        "statement": statement,
        "evidence": evidence,
        "provenance": {"tools": tools} | ({"solver_sha256": solver_hash(puzzle)} if hashed else {}),
    }


def of_table(puzzle: str, kind: str, statement: object, evidence: object) -> Certificate:
    """Format 2, for a puzzle file. The statement holds the table, and the name is only a label."""
    made = certificate(puzzle, kind, statement, evidence, hashed=False)
    return made | {"format": 2}


def require_room(moves: int, size: int) -> None:
    """Raise before a table is built if its moves, which take `size` bytes, cannot fit."""
    if size > checker.MAX_BYTES:
        raise NotACertificate(
            f"found {moves:,} moves, which alone take {size / 2**20:,.1f} MiB, "
            f"expected at most {checker.MAX_BYTES // 2**20} MiB in all"
        )


def certificates_of(puzzle: Puzzle[Any]) -> Mapping[str, Certificate]:
    """Make a puzzle's certificates, unless a later `check --model` would reject one."""
    with watched():  # which raises, before anything is written, if it has had to stop a call
        made = puzzle.certificates()
    compare = partial(_first_mismatch, list(made.values()), bool(puzzle.doubt()))
    loading = puzzle.loading
    loadings = [loading and loading._replace(again=partial(loading.again, solver=None))]
    loadings += [loading] if any(one["kind"] == "solver" for one in made.values()) else []
    for run, part in chain(*(in_other_runs(way, compare, runs=(1, 8)) for way in loadings)):
        if part:
            found = f"found that the file gives another table {run}: they differ in the {part}"
            advice = "sort each set whose order matters, seed any random numbers, and keep no hash"
            cause = f"{found}; expected the same in every run, so {advice} or address in a state"
            raise mistake(type(puzzle.rules), f"{cause}. {puzzle.doubt()}".rstrip(". "))
    return made


def _first_mismatch(
    made: Sequence[Certificate], is_doubted: bool, puzzle: Puzzle[Any]
) -> str | None:
    """Name the first part in which a certificate differs from the puzzle, if there is one.

    Rules that may not be pure are loaded anew for each certificate, as `check` would do.
    """
    try:
        with watched():
            for place, certificate in enumerate(made):
                if place and is_doubted and puzzle.loading:
                    puzzle = puzzle.loading.again()
                if part := puzzle.mismatch(json.loads(json.dumps(certificate))):
                    return part
    except InputError as error:
        return f"rules, since there {error.cause}"
    return None


def solver_hash(puzzle: str) -> str:
    """Of the puzzle's core files in name order, with line ends as LF."""
    files = sorted(Path(solvers.__file__).parent.glob(f"{puzzle}*.py"))
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()


def checked_text(made: Certificate) -> tuple[str, str]:
    """The file's text, one top-level key a line, and what the checker says that it establishes."""
    lines = (f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in made.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    del made  # a large one would double the memory that checking takes
    return text, checker.check(checker.parse(text.encode()))


DIFFERS = "it is sound, but the installed solver gives something else"


def compare_with_installed(puzzle: Puzzle[Any], checked: Certificate) -> list[str]:
    """Return a note if the certificate is about a solver. Raise Invalid if that solver differs."""
    runs = puzzle.solved_inputs(checked)
    try:
        table = puzzle.compare_installed(checked)
        require(table != "different", DIFFERS)
        ran, missing = _on_each_engine(puzzle, runs) if runs else ([], "")
    except (Invalid, OSError):  # a full disk says nothing of the solver
        raise
    except Exception as error:
        raise Invalid(f"it is sound, but the installed solver raises {error!r}") from None
    if not runs:
        return ["The installed solver gives the same."] if table == "same" else []
    how = f"by `solve --engine` {', '.join(ran)}{puzzle.reading(checked)}"
    what = "same table, and on inputs that take each of its steps the same answers"
    return [
        f"The installed solver gives the {what if table == 'same' else 'same'}, {how}.{missing}"
    ]


def _on_each_engine(puzzle: Puzzle[Any], runs: Sequence[Solved]) -> tuple[list[Engine], str]:
    """Return the engines that gave the answers, and a sentence on each that could not be run."""
    ran, missing = [], ""
    with tempfile.TemporaryDirectory() as folder, warned_to(lambda message: None):
        calls = [_arguments(puzzle, run, Path(folder, str(n))) for n, run in enumerate(runs)]
        for engine in ENGINES:
            try:
                for arguments, run in zip(calls, runs, strict=True):
                    arguments.engine = engine
                    printed = "\n".join(puzzle.solve(arguments)).splitlines()
                    require(printed == list(run.answers), f"{DIFFERS} with --engine {engine}")
                ran.append(engine)
            except ModuleNotFoundError as error:
                missing += f" --engine {engine} was not run: it needs {error.name}."
    return ran, missing


def _arguments(puzzle: Puzzle[Any], run: Solved, folder: Path) -> Arguments:
    """Write the input files, and return the arguments with which `solve` reads them."""
    options = puzzle.usage["solve"].options
    files = {option.name: folder / option.name for option in options if option.positional}
    folder.mkdir()
    for file, text in zip(files.values(), run.texts, strict=True):
        file.write_bytes(text.encode())
    return arguments_for(options, {**files, **run.options})
