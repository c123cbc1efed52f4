"""`snakes.source`: the shipped solver is proved, and no planted fault is."""

import inspect
from importlib.util import find_spec

import pytest
import z3
from editing import changed

from puzzleproof.models.snakes import Track
from puzzleproof.solvers import snakes
from puzzleproof.verify.claims import Refuted, Run, Settings, Undecided
from puzzleproof.verify.puzzles.snakes import source_claim, source_proof, source_spec
from puzzleproof.verify.rules.user_code import load
from puzzleproof.verify.smt.prover import Prover
from puzzleproof.verify.smt.second_opinion import decide


@pytest.fixture
def prove(write, monkeypatch):
    def proved(*changes):
        text = inspect.getsource(snakes).replace("from ..", "from puzzleproof.")
        if all(right in inspect.getsource(snakes.Sweep) for right in changes[::2]):
            # The functions above it are as shipped, and `shipped` proves those.
            monkeypatch.setattr(source_claim, "proofs", source_proof.sweep_proofs)
        run, solver = Run(Settings()), load(str(write("snakes.py", changed(text, *changes))))
        source_claim.prove_solver(solver, run, Prover(run, "UFLIA"))
        return run

    return proved


@pytest.fixture(scope="module")
def shipped():
    source_claim.check_source(run := Run(Settings(keep_queries=True)))
    return run


def test_every_function_is_proved(shipped):
    assert len(shipped.facts["conditions"]) == 6
    assert min(shipped.facts["conditions"].values()) > 0
    assert {query.answer for query in shipped.queries} == {"sat", "unsat"}
    assert len({query.name for query in shipped.queries}) == len(shipped.queries)


@pytest.mark.skipif(not find_spec("cvc5"), reason="the cvc5 extra is not installed")
def test_cvc5_confirms_a_sample(shipped):
    sample = shipped.queries[1::10]
    assert [decide(query.smt2) for query in sample] == [query.answer for query in sample]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("if cells[foot]:", "if cells[foot] and top < 9000:"),
        ("else GOES_ON if 1 in cells", "else LOSES if moves == 7000 else GOES_ON if 1 in cells"),
        ("if cells == marked:", "if cells[:4096] == marked[:4096]:"),
        ("in zip(*scenario):", "in zip(scenario.first[:700], scenario.second):"),
        ("for foot, top in ladders:", "for foot, top in ladders[:100]:"),
        ("reverse=True", "reverse=False"),
        (" if a != b]", "]"),
        ("arrived[tail] |= slid[tail]", "arrived[tail] = slid[tail] and not arrived[tail]"),
        ('b"\\1".ljust', 'b"\\0".ljust'),
        ("moves - marked_at", "moves - marked_at + 1"),
        ("self.extend(max(first, second))", "self.extend(first)"),
    ],
)
def test_a_planted_fault_gives_a_failing_game(right, wrong, prove, write, cli):
    with pytest.raises(Refuted) as refuted:
        prove(right, wrong)
    case = refuted.value.counterexample
    assert case["expected"] != case["got"]
    files = write("Map.txt", case["map"]), write("Play.txt", case["play"])
    solved = cli("solve", "snakes", *files, "--slides", case["slides"])
    assert solved.stdout.split() == [case["expected"]]


def test_a_harmless_change_still_proves(prove):
    assert prove("2 * marked_at", "3 * marked_at").facts["conditions"]["Sweep.extend"]


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        (
            "if cells[foot]:",
            "if cells[foot] and top != 10**12:",
            r"plain_mover \(chain\).*`arrived` holds the steps.*line \d+.*for foot, top in ladders",
        ),
        (
            "if self.period:",
            "if total == 10**12: continue\n            if self.period:",
            r"Sweep.extend.*the loop ends",
        ),
    ],
)
def test_a_fault_out_of_reach_is_undecided_and_named(right, wrong, reason, prove):
    with pytest.raises(Undecided, match=reason):
        prove(right, wrong)


EXTEND, MARK = "self.extend(max(first, second))", "self._mark = cells, moves"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (
            (MARK, f"{MARK}\n        return total > 5000", EXTEND, f"if {EXTEND}: return 'None'"),
            "nothing is returned",
        ),
        (
            (EXTEND, f"real, self.move = self.move, bytes; {EXTEND}; self.move = real"),
            "the form of the data",
        ),
        ((EXTEND, f"Sweep(1, bytes).extend(1); {EXTEND}"), "a second Sweep"),
        (("self.move(self.cells)", "self.move(bytearray(self.cells))"), "anything but `bytes`"),
        (("range(3)", "range(3 + len(__import__('os').getenv('UNSET', '')))"), "`__import__`"),
    ],
)
def test_a_caller_relies_on_no_more_than_was_proved(changes, reason, prove, monkeypatch):
    monkeypatch.setattr(source_claim, "find_failing_game", lambda solver, seed: None)
    with pytest.raises(Undecided, match=reason):
        prove(*changes)


def test_contradictory_premises_are_noticed(monkeypatch):
    monkeypatch.setattr(source_spec.Sets, "start", lambda self: z3.Int("cells") < 0)
    monkeypatch.setattr(source_claim, "proofs", source_proof.sweep_proofs)
    with pytest.raises(Undecided, match="no small case reaches"):
        source_claim.check_source(Run(Settings()))


def test_a_change_to_the_model_breaks_the_tie(monkeypatch):
    monkeypatch.setattr(Track, "rests", lambda self, arrivals: set(arrivals))
    with pytest.raises(Refuted, match="the specified move"):
        source_spec.tie_to_the_model(Run(Settings()))
