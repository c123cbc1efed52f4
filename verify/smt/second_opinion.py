"""Put Z3's questions to cvc5, as the very SMT-LIB text that `verify --smt2` writes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from ..claims import Query, Result
from ..pool import Pool

Opinion = Literal["confirmed", "not decided", "disagrees", "failed"]

SECONDS = 10  # for each query

# By logic, the options to try in turn. The defaults time out on the theorem and the robot's bound.
STRATEGIES: dict[str, list[dict[str, str]]] = {
    "QF_BV": [{"bitblast": "eager"}],
    "UFLIA": [{}, {"enum-inst": "true"}],
    "UF": [{"finite-model-find": "true"}, {"enum-inst": "true"}],
}


def opinions(queries: Sequence[Query]) -> Iterator[tuple[int, tuple[Opinion, str]]]:
    """Yield each query's index, with the opinion and what cvc5 said."""

    def ask(index: int) -> tuple[Opinion, str]:
        child = pool.run(__name__, queries[index].smt2, 3 * SECONDS)
        answer = child.stdout.strip()
        if child.returncode > 0:
            return "failed", child.stderr.strip().rpartition("\n")[2]
        if answer not in ("sat", "unsat"):
            return "not decided", "unknown"
        return "confirmed" if answer == queries[index].answer else "disagrees", answer

    with Pool() as pool:
        yield from pool.each(ask, range(len(queries)))


def confirm(results: Sequence[Result], on_answer: Callable[[], None]) -> None:
    """Record cvc5's opinion of every query. A claim falls if cvc5 disagrees or fails."""
    asked = [(result, query) for result in results for query in result.queries]
    answers = {}
    for index, answer in opinions([query for _, query in asked]):
        answers[index] = answer
        on_answer()
    for index, (result, query) in enumerate(asked):
        opinion, said = answers[index]
        result.opinions.append({"query": query.name, "opinion": opinion})
        if opinion == "disagrees" and result.status != "refuted":
            result.status = "refuted"
            result.counterexample = {"query": query.name, "Z3": query.answer, "cvc5": said}
        elif opinion == "failed" and result.status == "holds":
            result.status, result.reason = "undecided", f"cvc5 failed on '{query.name}': {said}"


def decide(smt2: str) -> str:
    import cvc5

    logic = smt2.partition(")")[0].removeprefix("(set-logic ")
    # Z3's answer is withheld: cvc5 would abort on a different one rather than report it.
    question = "".join(line for line in smt2.splitlines(True) if ":status" not in line)
    strategies = STRATEGIES.get(logic, [{}])
    for options in strategies:
        solver = cvc5.Solver(cvc5.TermManager())
        limit = {"tlimit-per": str(1000 * SECONDS // len(strategies)), "incremental": "false"}
        for name, value in {**limit, "strict-parsing": "true", **options}.items():
            solver.setOption(name, value)
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, question, "query")
        answer = ""
        while not (command := parser.nextCommand()).isNull():
            answer += command.invoke(solver, parser.getSymbolManager())
        if "(error" in answer:
            raise ValueError(answer.strip())
        if answer.strip() in ("sat", "unsat"):
            return answer.strip()
    return "unknown"


if __name__ == "__main__":
    print(decide(sys.stdin.read()))
