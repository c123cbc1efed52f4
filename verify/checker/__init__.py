"""Accept or reject a certificate. This folder and the models are all that has to be trusted.

Nothing here runs a solver or imports anything else, and nothing in a file is ever executed.
"""

import json
from importlib import import_module
from typing import Any

from ...models import PUZZLES
from .values import NotACertificate, fields, require

FORMAT = 1
MAX_BYTES = 64 * 2**20
MAX_NESTING = 32


def parse(data: bytes) -> Any:
    if len(data) > MAX_BYTES:
        raise NotACertificate(f"found more than {MAX_BYTES // 2**20} MiB, expected at most that")
    too_deep = NotACertificate(f"found nesting past {MAX_NESTING} levels, expected at most that")
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise NotACertificate(f"found something else, expected JSON ({error})") from error
    level = [document] if isinstance(document, (dict, list)) else []
    for _ in range(MAX_NESTING):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [x for each in inside for x in each if isinstance(x, (dict, list))]
    if level:
        raise too_deep
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two readers could take different values of a repeated key."""
    if len(dict(pairs)) < len(pairs):
        raise NotACertificate("found a key twice in one object, expected each once")
    return dict(pairs)


def check(certificate: Any) -> str:
    """The sentence that the certificate establishes. Raises Invalid or NotACertificate."""
    if not isinstance(certificate, dict) or type(certificate.get("format")) is not int:
        raise NotACertificate("found JSON with no `format` number, expected a certificate")
    if certificate["format"] != FORMAT:
        newer = ": a newer puzzleproof may read it" * (certificate["format"] > FORMAT)
        raise NotACertificate(f"found format {certificate['format']}, expected {FORMAT}{newer}")
    puzzle, kind = certificate.get("puzzle"), certificate.get("kind")
    kinds = import_module(f".{puzzle}", __name__).KINDS if puzzle in PUZZLES else {}
    if not isinstance(kind, str) or kind not in kinds:
        raise NotACertificate("found an unknown `puzzle` or `kind`, expected a documented one")
    keys = "statement", "evidence", "provenance", "format", "puzzle", "kind"
    statement, evidence, provenance, *_ = fields(certificate, "the certificate", *keys)
    require(isinstance(provenance, dict), "provenance must be an object")
    return str(kinds[kind](statement, evidence))
