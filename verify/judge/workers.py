"""The threads that wait on programs: so many at once, and all stopped together."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Self, TypeVar

from ..pool import cores
from .launch import dismiss_idle

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

MAX_JOBS = 64  # each takes about ten open files


class Workers:
    """Several judgings may share one, and then share its cores."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = min(jobs or cores(), MAX_JOBS)
        self._executor = ThreadPoolExecutor(self.jobs)
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._executor.shutdown()
        dismiss_idle()

    def each(
        self, work: Callable[[Job, Callable[[], bool]], Outcome], jobs: Iterable[Job]
    ) -> Generator[tuple[Job, Outcome]]:
        """Yield the outcomes in order. `work` also gets a way to ask if the caller lost interest.

        It works ahead by one job, and by one more for each outcome that was wanted, so little is
        wasted on a program that fails at once.
        """
        jobs, ahead, is_over = iter(jobs), 1, False
        running: deque[tuple[Job, Future[Outcome]]] = deque()

        def is_unwanted() -> bool:
            return is_over or self._closed

        def do(job: Job) -> Outcome:
            if is_unwanted():
                raise InterruptedError
            return work(job, is_unwanted)

        try:
            while not self._closed:
                for job in islice(jobs, ahead - len(running)):
                    running.append((job, self._executor.submit(do, job)))
                if not running:
                    return
                yield running[0][0], running[0][1].result()
                running.popleft()
                ahead = min(ahead + 1, 4 * self.jobs)
            raise InterruptedError
        finally:
            is_over = True
            for _, future in running:
                if not future.cancel():
                    future.exception()  # wait, or its folder could go while it still runs

    def one(self, work: Callable[[Callable[[], bool]], Outcome]) -> Outcome:
        [(_, outcome)] = self.each(lambda _, is_unwanted: work(is_unwanted), [None])
        return outcome
