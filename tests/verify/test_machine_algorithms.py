"""The searches on small machines, each against a naive twin."""

import copy
import json
import random
from dataclasses import dataclass
from itertools import product

import jsonschema
import pytest
from conftest import ROOT, SCHEMA

from puzzleproof import Invalid, Machine
from puzzleproof.errors import InputError
from puzzleproof.models.die import DIE
from puzzleproof.verify import checker
from puzzleproof.verify.claims import Refuted, Run, Settings
from puzzleproof.verify.kinds.machine.conformance import conformance_suite
from puzzleproof.verify.kinds.machine.least import Partition
from puzzleproof.verify.kinds.machine.texts import answer_to
from puzzleproof.verify.options import Arguments
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.registry import puzzle_for
from puzzleproof.verify.rules import guard

STORED = sorted((ROOT / "tests/data/format-2").glob("divisible-*.json"))


@dataclass
class Tabled(Machine):
    next: list
    outputs: list
    max_operations = 20

    def start(self):
        return 0

    def operations(self):
        return list("abc"[: len(self.next)])

    def step(self, state, operation):
        return self.next["abc".index(operation)][state]

    def output(self, state):
        return self.outputs[state]


def some_machine(rng, size, width=2, outputs=(0, 1), kind=Tabled):
    columns = [rng.choices(range(size), k=size) for _ in range(width)]
    return kind(columns, rng.choices(outputs, k=size))


def puzzle(rules):
    return puzzle_for("m", rules, Budget())


def counts(machine):
    """Reachable states, and Moore's refinement, run for as many rounds as there are states."""
    states = {0}
    for _ in machine.outputs:
        states |= {column[state] for column in machine.next for state in states}
    classes = {state: machine.outputs[state] for state in states}
    for _ in states:
        rows = {s: (classes[s], *(classes[column[s]] for column in machine.next)) for s in states}
        classes = {state: [*rows.values()].index(row) for state, row in rows.items()}
    return {"states": len(states), "minimal": len(set(classes.values()))}


def first_difference(one, other):
    """The length of a shortest input on which the outputs differ."""
    pairs = {(0, 0)}
    for length in range(1, len(one.outputs) + len(other.outputs) + 2):
        columns = list(zip(one.next, other.next, strict=True))
        pairs = {(ours[a], theirs[b]) for a, b in pairs for ours, theirs in columns}
        if any(one.outputs[a] != other.outputs[b] for a, b in pairs):
            return length
    return None


def doubled(rng, machine):
    size = len(machine.outputs)
    columns = [[to + size * rng.randrange(2) for to in column * 2] for column in machine.next]
    return Tabled(columns, machine.outputs * 2)


def test_a_split_makes_the_smaller_part_a_new_block():
    partition = Partition([0, 0, 0, 1, 1, 2, 2, 2])
    partition.mark([0, 2, 3, 4, 6])
    assert [list(partition.members(block)) for block in partition.split()] == [[1], [6]]
    assert list(partition.block_of) == [0, 3, 0, 1, 1, 2, 4, 2]
    assert partition.split() == []


@pytest.mark.parametrize("fickle", "abc")
def test_every_transition_is_asked_again(fickle, monkeypatch):
    monkeypatch.setattr(guard, "THOROUGH", 6)
    asked = set()

    class Fickle(Tabled):
        def step(self, state, operation):
            if state == 23 and operation == fickle and (state, operation) in asked:
                return 0
            asked.add((state, operation))
            return super().step(state, operation)

    with pytest.raises(InputError, match=f"operation='{fickle}'.* asked twice"):
        puzzle(Fickle([[*range(1, 40), 0]] * 3, range(40))).certificates()


def test_the_least_machine_and_its_certificate():
    rng, merged = random.Random(0), 0
    for _ in range(400):
        rules = some_machine(rng, rng.randint(1, 25), rng.randint(1, 3), (0, 0, 0, 1, 2))
        rules = doubled(rng, rules) if rng.random() < 0.5 else rules
        made, expected = puzzle(rules).certificates()["m-states"], counts(rules)
        assert {key: made["statement"][key] for key in expected} == expected
        checker.check(made)
        merged += expected["minimal"] < expected["states"]
    assert merged > 100


def test_a_twin_is_proved_or_refuted_by_a_shortest_input():
    rng, lengths = random.Random(1), set()
    for _ in range(400):
        rules = some_machine(rng, rng.randint(1, 8))
        twin = doubled(rng, rules)
        twin.outputs[rng.randrange(len(twin.outputs))] = rng.randrange(2)
        paired, length = puzzle(rules).with_solver(twin), first_difference(rules, twin)
        lengths.add(length)
        if length is None:
            checker.check(paired.certificates()["m-solver"])
            continue
        with pytest.raises(Refuted) as refuted:
            paired.claims()[1].check(Run(Settings()))
        word = rules.read(refuted.value.counterexample["input"])
        assert len(word) == length and answer_to(rules, word) != answer_to(twin, word)
    assert {None, 1, 2, 3, 4, 5} <= lengths


ANSWERS = {
    "each": None,
    "sum": lambda self, outputs: str(sum(outputs)),
    "last": lambda self, outputs: str(outputs[-1]),
    "maximum": lambda self, outputs: str(max(outputs)),
}


@pytest.mark.parametrize("answer", ANSWERS)
def test_the_guarantee_against_every_program_that_it_covers(answer):
    kind = type("Answering", (Tabled,), {"answer": ANSWERS[answer]} if ANSWERS[answer] else {})
    rng, doubted, passed = random.Random(2), 0, 0
    machines = [some_machine(rng, 3, kind=kind) for _ in range(25)]
    # A start that has a double, and does or does not recur.
    machines += kind([[1, 2, 1], [2, 0, 2]], [0, 0, 1]), kind([[1, 2, 1], [2, 1, 2]], [0, 0, 1])
    for rules in machines:
        suite = puzzle(rules).suite(Arguments(seed=0))
        if not suite.guarantee().startswith("If the program keeps one of at most "):
            doubted += 1
            continue
        size, cases = int(suite.guarantee().split()[8]), suite._conformance.words
        columns = list(product(range(size), repeat=size))
        for a, b, outputs in product(columns, columns, product((0, 1), repeat=size)):
            program = kind([a, b], outputs)
            if set(outputs) <= set(suite.puzzle.least.table.values) and all(
                answer_to(program, case) == suite.expected(case) for case in cases
            ):
                assert first_difference(rules, program) is None
                passed += 1
    assert bool(doubted) == (answer == "maximum")
    assert passed >= len(machines) - doubted > 0  # at least each one's least machine


@pytest.mark.parametrize(
    ("outputs", "answer", "complete"),
    [
        ([0, 1, 1], lambda self, outputs: str(sum(outputs) % 2), True),
        ([0, 1, 2], lambda self, outputs: str(sum(outputs) % 2), False),
        ([0, 1, 2], lambda self, outputs: str(outputs[0]), False),
        (["a", "a b", ""], Machine.answer, True),
        (["a", "a ", "b"], Machine.answer, False),
    ],
)
def test_the_guarantee_follows_from_the_answer(outputs, answer, complete):
    rules = type("Answering", (Tabled,), {"answer": answer})([[1, 2, 0], [0, 1, 2]], outputs)
    said = puzzle(rules).suite(Arguments(seed=0)).guarantee()
    assert ("complete conformance suite" in said, "can hide" in said) == (complete, not complete)


@pytest.mark.parametrize(("size", "longest"), [(3000, 10_000), (30, 20)])
def test_a_suite_that_is_too_large_is_cut_and_says_so(size, longest):
    rules = Tabled([[*range(1, size), 0], [0] * size], [0] * (size - 1) + [1])
    rules.max_operations = longest
    suite = puzzle(rules).suite(Arguments(seed=0))
    assert "was cut" in suite.guarantee() and "complete" not in suite.guarantee()
    assert len(suite.cases()) < 600 and max(map(len, suite.cases())) == longest


def test_the_die_has_the_same_suite_as_a_puzzle_file():
    words, suite = conformance_suite(DIE), puzzle(DIE).suite(Arguments(seed=0))
    assert len(words) == 265 and set(words) <= set(suite.cases())
    assert "at most 24 states" in suite.guarantee() and "265 inputs" in suite.guarantee()
    assert set(map(suite.group, suite.cases())) == {"small", "medium", "large"}


def test_no_group_is_passed_by_a_constant():
    rules = type("Most", (Tabled,), {"answer": ANSWERS["maximum"]})([[1, 2, 0]] * 2, [0, 1, 2])
    suite, answers = puzzle(rules).suite(Arguments(seed=0)), {}
    for case in suite.cases():
        answers.setdefault(suite.group(case), set()).add(suite.expected(case))
    assert answers == {"small": {"1\n", "2\n"}}  # every longer input has the answer 2


def test_one_case_is_answered_without_a_search():
    endless = type("Endless", (Tabled,), {"step": lambda self, state, name: state + 1})
    suite = puzzle_for("m", endless([[]], range(99)), Budget(5)).suite(Arguments(seed=0))
    assert (suite.expected(("a", "a")), suite.group(("a", "a"))) == ("1\n2\n", "small")


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_an_altered_certificate_is_refused_or_still_true(path):
    stored, refused, accepted = json.loads(path.read_text()), 0, 0
    jsonschema.validate(stored, SCHEMA)
    checker.check(stored)
    wheres = [where for key in ("statement", "evidence") for where in places(stored[key], (key,))]
    for where, other in product(wheres, [0, 1, 5, 7, -1, True, 1.0, None, "yes", "no", [], {}]):
        altered = holder = copy.deepcopy(stored)
        for key in where[:-1]:
            holder = holder[key]
        holder[where[-1]] = other
        try:
            checker.check(altered)
        except Invalid:
            refused += 1
            continue
        accepted += 1
        said = altered["statement"]
        rules = Tabled(**said["rules"])
        if "solver" in said:
            assert first_difference(rules, Tabled(**said["solver"])) is None
        else:
            assert counts(rules) == {"states": said["states"], "minimal": said["minimal"]}
    assert refused > accepted > 0


def test_a_start_that_recurs_is_paired_with_the_state_that_it_returns_as():
    rules, twin = Tabled([[1, 2, 1]], [7, 0, 1]), Tabled([[1, 0]], [1, 0])
    made = puzzle(rules).with_solver(twin).certificates()["m-solver"]
    assert made["evidence"] == {"rules": [0, 1, 2], "solver": [2, 1]}
    assert checker.check(made).startswith("These two tables, of 3 states and 2 states,")


def test_the_checker_wants_every_cut_and_bounds_its_work():
    stored = json.loads(STORED[1].read_text())
    splitters = stored["evidence"]["splitters"]
    for listed, step in (splitters[:-1], "a block is left"), (splitters * 40, "too many"):
        with pytest.raises(Invalid, match=step):
            checker.check(stored | {"evidence": {"splitters": listed}})
