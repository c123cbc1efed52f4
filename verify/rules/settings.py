"""The settings on which some pure functions depend, and which all the files in a process share.

Rules must be searched under the settings that their file would have, were it run alone.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from contextvars import Context
from typing import Any

AS_LOADED = "__settings__"  # in a loaded module: what `as_if_alone` gave for its file
NAMES = {
    "sys": "the limit on a number's digits",
    "decimal": "decimal's context",
    "numpy": "numpy's options",
    "warnings": "the choice of warnings that are raised",
}
DECIMAL = (
    28,
    "ROUND_HALF_EVEN",
    -999999,
    999999,
    1,
    0,
    ["DivisionByZero", "InvalidOperation", "Overflow"],
)


def _of_decimal(decimal: Any) -> object:
    now = decimal.getcontext()
    traps = sorted(signal.__name__ for signal, is_on in now.traps.items() if is_on)
    return now.prec, now.rounding, now.Emin, now.Emax, now.capitals, now.clamp, traps


def _of_numpy(numpy: Any) -> object:
    return numpy.geterr(), numpy.get_printoptions()


READERS: dict[str, Callable[[Any], object]] = {
    "sys": lambda system: system.get_int_max_str_digits(),
    "decimal": _of_decimal,
    "numpy": _of_numpy,
    "warnings": lambda warnings: [rule for rule in warnings.filters if rule[0] == "error"],
}


def _present(library: str) -> object:
    return READERS[library](sys.modules[library])


def _usual(library: str) -> object:
    if library == "sys":
        given = sys.flags.int_max_str_digits
        return given if given >= 0 else sys.int_info.default_max_str_digits
    if library == "numpy":
        return Context().run(_present, library)
    return DECIMAL if library == "decimal" else []


def unusual() -> set[str]:
    """Name the libraries whose settings are not as they are when Python starts."""
    return {name for name in READERS if name in sys.modules and _present(name) != _usual(name)}


def as_if_alone(imported: Iterable[str], unusual_before: set[str]) -> dict[str, object]:
    """Return the settings that a file has left. Where another's were in force, they are None."""
    used = READERS.keys() & {"sys", *imported} & sys.modules.keys()
    return {name: None if name in unusual_before else _present(name) for name in used}


def changed(used: Iterable[str], as_loaded: Mapping[str, object]) -> str:
    """Name a setting of these libraries that is not as the file left it, or else not as usual."""
    for name in sorted(READERS.keys() & {"sys", *used, *as_loaded}):
        if _present(name) != (as_loaded[name] if name in as_loaded else _usual(name)):
            return NAMES[name]
    return ""
