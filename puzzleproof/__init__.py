"""Three contest puzzles, each with a formal model and a solver verified against it.

The names in `__all__` are the public API. Every submodule is internal.
"""

import os
from importlib import import_module

from .version import VERSION

__version__ = VERSION

# A ZIP download, or Git on Windows, turns the links to the four folders into text files.
if os.path.isfile(os.path.join(__path__[0], "cli")):
    __path__.append(os.path.dirname(__path__[0]))

__all__ = [
    "DRAW",
    "LOST",
    "PLAYERS",
    "WON",
    "Board",
    "CannotRun",
    "End",
    "Explanation",
    "Game",
    "InputError",
    "Interactive",
    "Invalid",
    "Judgement",
    "Machine",
    "NotACertificate",
    "Report",
    "Scenario",
    "Undecided",
    "check_certificate",
    "check_claims",
    "die_total",
    "explain",
    "judge_program",
    "make_certificates",
    "read_die",
    "read_snakes",
    "robot_command",
    "snakes_verdicts",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._files import check_certificate, read_die, read_snakes
    from .cli.explanation import Explanation
    from .cli.library import check_claims, explain, judge_program, make_certificates
    from .cli.verify.report import Report
    from .errors import CannotRun, InputError, Undecided
    from .models.data import Board, Scenario
    from .models.kinds import DRAW, LOST, PLAYERS, WON, End, Game, Interactive, Machine
    from .solvers.die import total as die_total
    from .solvers.programs.snakes import solve as snakes_verdicts
    from .solvers.robot import next_command as robot_command
    from .verify.checker.values import Invalid, NotACertificate
    from .verify.judge.judging import Judgement

_HOMES = {
    "Board": "_board",
    "CannotRun": "errors",
    "DRAW": "models.kinds",
    "End": "models.kinds",
    "Explanation": "cli.explanation",
    "Game": "models.kinds",
    "InputError": "errors",
    "Interactive": "models.kinds",
    "Invalid": "verify.checker.values",
    "Judgement": "verify.judge.judging",
    "LOST": "models.kinds",
    "Machine": "models.kinds",
    "NotACertificate": "verify.checker.values",
    "PLAYERS": "models.kinds",
    "Report": "cli.verify.report",
    "Scenario": "models.data",
    "Undecided": "errors",
    "WON": "models.kinds",
    "check_certificate": "_files",
    "check_claims": "cli.library",
    "die_total": "solvers.die:total",
    "explain": "cli.library",
    "judge_program": "cli.library",
    "make_certificates": "cli.library",
    "read_die": "_files",
    "read_snakes": "_files",
    "robot_command": "solvers.robot:next_command",
    "snakes_verdicts": "solvers.programs.snakes:solve",
}


def __getattr__(name: str) -> object:
    """Load a public name on first use, so that the command line does not pay for them all."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, defined = _HOMES[name].partition(":")
    return getattr(import_module(f".{module}", __name__), defined or name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
