"""The guard on users' rules, apart from any search."""

import signal
import time
from collections import Counter
from itertools import count

import pytest

from puzzleproof.errors import InputError, Undecided
from puzzleproof.models.kinds import Machine, overrides
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.rules import guard, user_code
from puzzleproof.verify.rules.guard import Guard, Listing, Sample, a_state, a_text
from puzzleproof.verify.rules.user_code import watched

FORMS = {
    "start": a_state,
    "step": a_state,
    "operations": Listing("names", a_text, at_least_one=True, sort=sorted),
}


class Clock(Machine):
    def start(self):
        return 0

    def operations(self):
        return {"tock", "tick"}

    def step(self, state, operation):
        return (state + 1) % 12

    def output(self, state):
        return state


def guarded(**methods):
    rules = Clock()
    vars(rules).update(methods)
    return Guard(rules, FORMS, Budget(100))


def test_a_mistake_names_the_file_the_line_and_the_call():
    def step(hour, name):
        return [hour]

    with pytest.raises(InputError) as caught:
        guarded(step=step).call("step", 3, "tick")
    assert (caught.value.file, caught.value.line) == (__file__, step.__code__.co_firstlineno)
    assert "step(hour=3, name='tick') returned [3], expected a hashable" in caught.value.cause


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("ab", "returned 'ab', expected a list of names"),
        ({"a": 1}, "expected a list of names"),
        ([], "gave no names"),
        (["a", 1], "gave 1, expected a text"),
    ],
)
def test_a_wrong_listing_is_refused(result, message):
    with pytest.raises(InputError, match=message):
        guarded(operations=lambda: result).call("operations")


def test_a_listing_is_sorted_if_it_is_a_set_and_bounded_if_it_is_endless():
    assert guarded().call_twice("operations") == ["tick", "tock"]
    endless = guarded(operations=lambda: map(str, count()))
    assert len(endless.first_values("operations", 500)) == 500
    with pytest.raises(Undecided, match="more than 100 names"):
        endless.call("operations")


def test_a_list_that_the_rules_reuse_cannot_hide_a_change():
    names = []
    with pytest.raises(InputError, match=r"\['a'\] and then \['a', 'a'\]"):
        guarded(operations=lambda: names.append("a") or names).call_twice("operations")


def test_a_method_that_changes_its_state_is_caught():
    state = Clock()
    with pytest.raises(InputError, match="changed its state"):
        Sample(guarded(step=lambda box, name: setattr(box, name, 1))).call("step", state, "tick")


def test_a_sample_takes_everything_and_then_a_stride(monkeypatch):
    monkeypatch.setattr(guard, "THOROUGH", 10)
    asked = Counter()
    sample = Sample(guarded(step=lambda state, name: asked.update([state])))
    for state in range(1, 200):
        if sample.is_due():
            sample.call("step", state, "tick")
    sample.ask_again()
    assert asked == dict.fromkeys([*range(1, 11), 61, 122, 183], 2)
    columns = [column for _ in range(guard.STRIDE) for column in sample.due_among(100)]
    assert sorted(columns) == list(range(100))


def test_a_row_is_asked_twice_and_then_by_a_stride(monkeypatch):
    monkeypatch.setattr(guard, "THOROUGH", 200)
    sample = Sample(guarded())
    assert [len(sample.due_among(100)) for _ in range(2)] == [100, 2]


def test_an_override_may_be_in_a_class_or_on_the_instance():
    class Quiet(Clock):
        answer = staticmethod(lambda outputs: "")

    assert not overrides(Clock(), "answer")
    assert overrides(Quiet(), "answer")
    assert overrides(guarded(answer=str).rules, "answer")


def test_work_that_is_being_stopped_is_not_stopped_again(monkeypatch):
    """Freeing much memory takes longer than a tick, and the peak stays above the limit."""
    cleaned = []

    class SlowToClose:
        def __enter__(self):
            monkeypatch.setattr(user_code, "MAX_MEMORY", -1)

        def __exit__(self, *error):
            time.sleep(0.05)
            cleaned.append(True)

    monkeypatch.setattr(user_code, "TICK", 0.005)
    monkeypatch.setattr(user_code, "_running_user_frames", lambda frame: [])  # as in our own code
    with pytest.raises(Undecided, match="memory"), watched(), watched(), SlowToClose():
        time.sleep(5)
    assert cleaned and signal.getitimer(signal.ITIMER_REAL) == (0, 0)
