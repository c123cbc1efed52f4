"""Check claims in parallel, each in a process of its own."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..pool import PACKAGE, Pool
from . import Claim, Query, Result, Settings

GRACE = 60  # seconds for a worker's imports; it keeps to the claims' time limit by itself


def check_in_order(
    pool: Pool, claims: Sequence[Claim], settings: Settings, package: Path = PACKAGE
) -> list[Result]:
    """One result a claim, until one is refuted, runs out of time or ends the worker."""
    request = json.dumps({"claims": [claim.id for claim in claims], "settings": settings})
    limit = GRACE + settings.timeout * len(claims)
    worker = pool.run(f"{__package__}.worker", request, limit, package)
    results = [Result(**json.loads(line)) for line in worker.stdout.split("\n")[:-1]]
    for result in results:
        result.queries = [Query(*query) for query in result.queries]
    if len(results) < len(claims) and (worker.returncode or not results):
        last_words = worker.stderr.strip().rpartition("\n")[2] or f"status {worker.returncode}"
        results.append(Result("undecided", 0, reason=f"the process ended: {last_words}"))
    return results


def check_all(
    claims: Sequence[Claim], settings: Settings, on_start: Callable[[Claim], None]
) -> Iterator[tuple[Claim, Result]]:
    """Yield results as they come. The dearest claims start first, to keep all cores busy."""

    def work(claim: Claim) -> Result:
        on_start(claim)
        return check_in_order(pool, [claim], settings)[0]

    with Pool() as pool:
        yield from pool.each(work, sorted(claims, key=lambda claim: -claim.cost))
