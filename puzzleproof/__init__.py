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
    "Audit",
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
    "Solitaire",
    "Undecided",
    "audit_package",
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
    from ._commands import audit_package, check_claims, explain, judge_program, make_certificates
    from ._files import check_certificate, read_die, read_snakes
    from .errors import CannotRun, InputError, Undecided
    from .models.data import Board, Scenario
    from .models.kinds import DRAW, LOST, PLAYERS, WON, End, Game, Interactive, Machine, Solitaire
    from .solvers.die import total as die_total
    from .solvers.programs.snakes import solve as snakes_verdicts
    from .solvers.robot import next_command as robot_command
    from .verify.audit import Audit
    from .verify.checker.values import Invalid, NotACertificate
    from .verify.claims.report import Report
    from .verify.judge.report import Judgement
    from .verify.pages import Explanation

_HOMES = {
    "_files": ("Board", "check_certificate", "read_die", "read_snakes"),
    "verify.pages": ("Explanation",),
    "_commands": ("audit_package", "check_claims", "explain", "judge_program", "make_certificates"),
    "verify.claims.report": ("Report",),
    "errors": ("CannotRun", "InputError", "Undecided"),
    "models.data": ("Scenario",),
    "models.kinds": (
        "DRAW",
        "LOST",
        "PLAYERS",
        "WON",
        "End",
        "Game",
        "Interactive",
        "Machine",
        "Solitaire",
    ),
    "solvers.die": ("die_total",),
    "solvers.programs.snakes": ("snakes_verdicts",),
    "solvers.robot": ("robot_command",),
    "verify.audit": ("Audit",),
    "verify.checker.values": ("Invalid", "NotACertificate"),
    "verify.judge.report": ("Judgement",),
}
_AT_HOME = {"die_total": "total", "robot_command": "next_command", "snakes_verdicts": "solve"}


def __getattr__(name: str) -> object:
    """Load a public name on first use, so that the command line does not pay for them all."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), _AT_HOME.get(name, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
