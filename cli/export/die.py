"""Export the die's solver as one file, or the whole problem as a Kattis package."""

from ...verify.judge.die import MAX_DATA_SETS, MAX_OPERATIONS, Case, DieSuite
from ...verify.published import DIE_SAMPLES
from ..judge.die import add_format
from ..parsing import Parser
from .bundle import bundle
from .package import Problem, Test, export, parse

MISTAKES = {
    "right_and_left_swapped": (
        '"Right":\n        return top, east, 7 - south\n    if operation == "Left"',
        '"Left":\n        return top, east, 7 - south\n    if operation == "Right"',
    ),
    "first_one_left_out": ("result = 1", "result = 0"),
}


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof export die -o rollingdie")
    add_format(parser)
    args = parse(parser, arguments)
    suite = DieSuite(multi=args.format == "multi")

    def test(case: Case) -> Test:
        return suite.files(case)["input.txt"], suite.expected(case)

    def problem() -> Problem:
        return Problem(
            "die",
            "Rolling Die",
            "After Japanese Olympiad in Informatics 2006, qualifier, problem 3",
            samples=[test((operations,)) for operations, _ in DIE_SAMPLES],
            secret=list(map(test, suite.cases())),
            validator=bundle("die_validator", multi=suite.multi),
            mistakes=MISTAKES,
            wording={"multi": suite.multi, "sets": MAX_DATA_SETS, "operations": MAX_OPERATIONS},
        )

    return export(args, bundle("die"), problem)
