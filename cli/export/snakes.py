"""Export the snakes solver as one file, or the whole problem as a Kattis package."""

from ...models.data import OTHER_SLIDES, Board, Scenario
from ...verify.judge import snakes_cases as limits
from ...verify.judge.snakes import SnakesSuite
from ...verify.judge.snakes_cases import Case
from ..judge.snakes import add_reading
from ..parsing import Parser
from .bundle import bundle
from .package import Problem, Test, export, parse

SAMPLE = Case(
    Board(3, 4, ladders=((2, 7), (8, 11)), snakes=((9, 4),)),
    (Scenario((5,), (2,)), Scenario((1, 2), (3, 2)), Scenario((4, 2), (1, 1))),
)
MISTAKES = {
    "shortest_hit_only": ("WINS if cells[-1] else", "WINS if cells[-1] and WINS not in fates else"),
    "overshoot_not_losing": ("if 1 in cells else LOSES", "if 1 in cells else GOES_ON"),
    "ladders_compulsory": (
        'arrived = bytearray(b"\\0" + cells[:-1])\n',
        'arrived = bytearray(b"\\0" + cells[:-1])\n'
        "        for foot, _ in ladders:\n"
        "            arrived[foot + 1] = False\n",
    ),
}


def main(parser: Parser, arguments: list[str]) -> int:
    parser.example("puzzleproof export snakes --slides single -o snakes")
    add_reading(parser)
    args = parse(parser, arguments)
    suite = SnakesSuite(args.slides, args.count_line == "yes", stdin=True)

    def test(case: Case) -> Test:
        return "".join(suite.files(case).values()), suite.expected(case)

    def problem() -> Problem:
        other = OTHER_SLIDES[args.slides]
        misread = f"main(slides={args.slides!r}", f"main(slides={other!r}"
        return Problem(
            "snakes",
            "Snakes and Ladders for Two",
            "After a problem of the Iranian National Olympiad in Informatics",
            samples=[test(SAMPLE)],
            secret=list(map(test, suite.cases())),
            validator=bundle("snakes_validator", count_line=suite.count_line),
            mistakes=MISTAKES | {"other_slide_reading": misread},
            wording={"suite": suite, "limits": limits},
        )

    return export(args, bundle("snakes", slides=args.slides), problem)
