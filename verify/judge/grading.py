"""Judge a whole class, several submissions at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...errors import CannotRun
from .judging import Judgement, Options, judge
from .launch import require_posix
from .submissions import Submission
from .suite import Case, Suite
from .workers import Workers


class Mark(NamedTuple):
    submission: Submission
    judgement: Judgement | None = None
    trouble: str = ""  # why a source file could not be judged

    @property
    def verdict(self) -> str:
        """A ruling, or in lower case why there is none."""
        return self.judgement.verdict if self.judgement else self.submission.lack or "unjudged"


def grade(
    suite: Suite[Case],
    folder: Path,
    submissions: Sequence[Submission],
    options: Options,
    on_mark: Callable[[Mark], None],
    only: Case | None = None,
    watch: Callable[[Submission, str, int, int], None] = lambda *_: None,
) -> None:
    """Each mark is handed over as soon as it is known, so an interruption loses none."""
    require_posix()
    if only is None:
        suite.cases()  # a suite that keeps them then makes them once, and not in every thread

    def mark(submission: Submission) -> Mark:
        source = submission.source
        if source is None:
            return Mark(submission)
        # Classmates' files must not be taken for modules, as a `random.py` would be.
        own = options._replace(every_group=True, alone=source.parent == folder)
        try:
            told = partial(watch, submission)
            return Mark(submission, judge(suite, source, own, only, told, workers))
        except CannotRun as error:
            return Mark(submission, trouble=str(error))
        except InterruptedError:
            raise
        except OSError as error:
            return Mark(submission, trouble=f"{source}: {error.strerror}")

    workers = Workers(options.jobs)
    with ThreadPoolExecutor(workers.jobs) as markers:
        try:
            with workers:
                for future in as_completed([markers.submit(mark, each) for each in submissions]):
                    on_mark(future.result())
        finally:
            markers.shutdown(cancel_futures=True)
