"""`check --installed`: compare a checked certificate with every path that `solve` can take."""

from __future__ import annotations

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from ..solvers.programs import ENGINES
from ..verify.certificates import Certificate
from ..verify.checker.values import Invalid, require
from .front import Front, Solved
from .parsing import Parser
from .registry import solve_command

DIFFERS = "it is sound, but the installed solver gives something else"


def compare(front: Front, checked: Certificate) -> list[str]:
    """A note, if the certificate is about a solver. Raises Invalid if that solver differs."""
    runs = front.inputs.solved(checked) if front.inputs else ()
    ran, missing = [], ""
    try:
        same = front.puzzle.matches_installed(checked)
        require(same is not False, DIFFERS)
        for engine in ENGINES if runs else ():
            try:
                for run in runs:
                    printed = _solve(front.puzzle.name, run, engine)
                    require(printed == list(run.answers), f"{DIFFERS} with --engine {engine}")
                ran.append(engine)
            except ModuleNotFoundError as error:
                missing += f" --engine {engine} was not run: it needs {error.name}."
    except (Invalid, OSError):  # a full disk says nothing of the solver
        raise
    except Exception as error:
        raise Invalid(f"it is sound, but the installed solver raises {error!r}") from None
    if not front.inputs or not runs:
        return ["The installed solver gives the same."] if same else []
    how = f"by `solve --engine` {', '.join(ran)}{front.inputs.reading(checked['statement'])}"
    what = "same table, and on inputs that take each of its steps the same answers"
    return [f"The installed solver gives the {what if same else 'same'}, {how}.{missing}"]


def _solve(name: str, run: Solved, engine: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number)) for number in range(len(run.texts))]
        for path, text in zip(paths, run.texts, strict=True):
            path.write_text(text)
        arguments = [*map(str, paths), *run.options, "--engine", engine]
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
            solve_command(name)(Parser("solve"), arguments)
    return printed.getvalue().splitlines()
