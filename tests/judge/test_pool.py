"""The pool does no more than is wanted, and leaves nothing running."""

import sys
import threading
import time
from contextlib import closing
from itertools import count, islice

import pytest

from puzzleproof.verify.pool import Pool


def test_jobs_come_in_order_and_little_is_done_ahead():
    jobs = count()
    with Pool(4) as pool, closing(pool.in_order(lambda n, _: n * n, jobs)) as squares:
        assert list(islice(squares, 3)) == [(0, 0), (1, 1), (2, 4)]
    assert next(jobs) == 5


def test_a_job_under_way_ends_before_the_caller_goes_on():
    begun, ended = threading.Event(), []

    def work(number, is_unwanted):
        if number == 2:
            begun.set()
            while not is_unwanted():
                time.sleep(0.01)
        ended.append(number)

    with Pool(2) as pool:
        with closing(pool.in_order(work, range(3))) as outcomes:
            assert list(islice(outcomes, 2)) == [(0, None), (1, None)]
            assert begun.wait(60) and ended == [0, 1]
        assert ended == [0, 1, 2]


def test_leaving_the_pool_kills_its_children_and_starts_no_more():
    begun, sleeper = threading.Event(), [sys.executable, "-c", "import time; time.sleep(60)"]

    def work():
        with pool.started(sleeper) as child:
            begun.set()
            return child.wait()

    with Pool(1) as pool:
        first, second = pool.submit(work), pool.submit(work)
        assert begun.wait(60)
    assert (first.result(), second.cancelled()) == (-9, True)
    with pytest.raises(InterruptedError):
        work()
