"""Show the state graph, and a run through it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, islice

from ....errors import InputError, counted, printable
from ....verify.kinds.machine.study import Study
from ....verify.kinds.machine.texts import answer_to, operations_in
from ....verify.user_code import shown
from ...explanation import Explanation, add_outputs, show, summarised
from ...inputs import name_of
from ...pages import render
from ...parsing import Parser
from ..whole_input import named_or_piped
from . import graph
from .graph import brief

PAGE_STEPS = 2000
LISTED = 40  # states in the terminal, unless --full; and operations on a line


def main(name: str, study: Study, parser: Parser, arguments: list[str]) -> int:
    parser.describe(__doc__, f"{parser.prog} input.txt --html run.html")
    default = "default: what is piped in, or else a shortest run to the farthest state"
    parser.add_argument("file", nargs="?", metavar="INPUT", help=default)
    add_outputs(parser)
    args = parser.parse_args(arguments)

    def explain() -> Explanation:
        file, text = name_of(args.file or "-"), named_or_piped(args.file)
        operations = None if text is None else operations_in(study.rules, text, file)
        return explanation(name, study, operations, args.full)

    return show(args, explain)


def explanation(
    name: str, study: Study, operations: Iterable[str] | None = None, full: bool = False
) -> Explanation:
    """`operations` are names, or the text of an input."""
    table, least = study.search.table, study.least
    columns, size = dict(zip(table.operations, table.next, strict=True)), len(table.states)
    if isinstance(operations, str):
        operations = operations_in(study.rules, operations, "<text>")
    word: Sequence[str] = table.way(size - 1) if operations is None else list(operations)
    if operations is None and not word:  # the start is the only state
        word = table.operations[:1]
    for each in word:
        if each not in columns:
            raise InputError(name, None, f"found {shown(each)}, expected one of its operations")
    heading = "The run" if operations is not None else "A shortest run to the farthest state"
    counts = (
        f"{counted(size, 'reachable state')} and {counted(len(columns), 'operation')}; "
        f"the least equivalent machine has {counted(len(least.table.states), 'state')}."
    )
    answer = answer_to(study.rules, word)

    def trail() -> Iterator[int]:
        return accumulate(word, lambda state, operation: columns[operation][state], initial=0)

    @cache
    def described(state: int) -> tuple[str, str]:
        return brief(shown(table.states[state]), 60), brief(table.labels[table.outputs[state]], 40)

    def state_lines() -> Iterator[str]:
        nearest: dict[int, int] = {}
        for state in range(size if full else min(size, LISTED)):
            text, output = described(state)
            like = nearest.setdefault(least.classes[state], state)
            alike = f"; behaves as #{like}" if like < state else ""
            yield f"  #{state} is {text}, output {output}{alike}"
            arrows = [f"{brief(each, 40)} -> #{column[state]}" for each, column in columns.items()]
            cut = not full and len(arrows) > LISTED
            yield "      " + ", ".join([*arrows[:LISTED], "..."] if cut else arrows)
        if not full and size > LISTED:
            yield f"  ... {counted(size - LISTED, 'more state')}; --full shows them ..."

    def run_lines() -> Iterator[str]:
        width = min(40, max(map(len, ("(start)", *columns))))
        for number, state in enumerate(trail()):
            operation = brief(word[number - 1], 40) if number else "(start)"
            output = f"output {described(state)[1]}" if number else ""
            yield f"{number:>8}  {operation:<{width}}  {f'#{state}':<8} {output}".rstrip()

    def lines() -> Iterator[str]:
        yield printable(f"{name}: {counts}")
        yield from state_lines()
        yield f"{heading}:"
        yield from summarised(run_lines(), "operation", full)
        yield "The answer:"
        yield from summarised((f"  {printable(x)}" for x in answer.splitlines()), "line", full)

    def page() -> str:
        visited = list(islice(trail(), PAGE_STEPS + 1))
        drawing = graph.drawing(study, visited)
        return render(
            __package__,
            "machine.html",
            name=name,
            counts=counts,
            heading=heading,
            length=len(word),
            steps=list(
                zip(["(start)", *(brief(x, 40) for x in word[:PAGE_STEPS])], visited, strict=True)
            ),
            states={state: described(state) for state in {*visited, *drawing.places}},
            answer="\n".join(
                brief(line, 200) for line in answer[:200_000].splitlines()[:PAGE_STEPS]
            ),
            drawing=drawing,
        )

    return Explanation(lines, page)
