"""Any Machine on the command line."""

from __future__ import annotations

from argparse import Namespace
from functools import partial
from itertools import islice
from random import Random

from ....verify.kinds import Puzzle
from ....verify.kinds.machine.study import Study
from ....verify.kinds.machine.suite import MachineSuite
from ....verify.kinds.machine.texts import (
    Word,
    answer_of,
    is_own,
    operations_in,
    operations_of,
    outputs_after,
)
from ...export.bundle import bundle
from ...export.carried import Carried
from ...export.command import export_file
from ...export.problem import VALIDATOR, Problem, answer_validator, as_test, solution
from ...export.statement import some
from ...front import Front, Judged, case_file
from ...inputs import add_input_file
from ...pages import render
from ...parsing import Parser, Status
from ..whole_input import name_of, whole_text
from . import explain, graph, programs

BATCH = 65_536  # outputs that the default answer prints at a time
SAMPLE_LENGTHS = 3, 6


def front(puzzle: Puzzle, study: Study) -> Front:
    suite, rules = MachineSuite(study), study.rules

    def read(path: str) -> list[str]:
        return operations_in(rules, whole_text(path), name_of(path))

    def solve(parser: Parser, arguments: list[str]) -> int:
        parser.describe("Print the answer for one input.", f"{parser.prog} input.txt")
        add_input_file(parser)
        outputs = outputs_after(rules, read(parser.parse_args(arguments).file))
        if is_own(rules, "answer"):
            print(answer_of(rules, list(outputs)), end="")
        while batch := list(islice(outputs, BATCH)):
            print(answer_of(rules, batch), end="")
        return Status.OK

    def case(_: Parser, args: Namespace) -> Word | None:
        return None if args.case is None else tuple(read(args.case))

    about = "Test a program against the machine's conformance suite, and long random inputs."
    return Front(
        puzzle,
        partial(explain.main, puzzle.name, study),
        partial(export_file, partial(_problem, puzzle, suite)),
        Judged(lambda _, args: MachineSuite(study, args.seed), case_file(about), case),
        picture=partial(graph.picture, study),
        solve=solve,
        explanation=partial(explain.explanation, puzzle.name, study),
    )


def _problem(puzzle: Puzzle, suite: MachineSuite) -> Problem:
    rules, machine, most = Carried(puzzle), suite.study.rules, suite.study.max_operations
    operations, random = operations_of(machine), Random(0)
    samples = (tuple(random.choices(operations, k=min(n, most))) for n in SAMPLE_LENGTHS)
    body = render(
        __package__,
        "statement.md",
        operations=operations,
        most=most,
        some=some,
        own_input=is_own(machine, "write"),
        own_answer=is_own(machine, "answer"),
    )
    return Problem(
        puzzle.name,
        rules.statement(body),
        samples=list(dict.fromkeys(as_test(suite, each) for each in samples)),
        suite=suite,
        validator=bundle(programs.validate, VALIDATOR, rules=rules),
        accepted=solution(programs.answer, rules=rules),
        answer_validator=answer_validator(programs.answer, rules=rules),
        notes=rules.notes,
    )
