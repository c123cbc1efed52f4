"""A `Judgement`, and its report as text and as JSON. Whatever the program said is escaped."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...errors import labelled, printable
from .process import Ruling

MAX_KEPT = 4000  # characters of a program's output in the JSON
SHOWN_LINES = 40
ENDLESS_LINES = 5

ProofStatus = Literal["proved", "bounded", "tested", "refuted", "undecided", "not-tried"]


class Proof(NamedTuple):
    """What `--prove` made of one accepted program.

    It is a remark beside the ruling. Even a failing input changes no verdict, score or exit status:
    those come from the same cases for every student and every language.
    """

    status: ProofStatus
    scope: str = ""  # what is proved, or else what was run
    reason: str = ""  # why it is not proved
    notes: Sequence[str] = ()
    counterexample: dict[str, str] | None = None
    invariant: list[dict[str, Any]] | None = None

    def as_text(self, whole_input: bool = False) -> str:
        headline = {
            "proved": f"Proof: proved for {self.scope}.",
            "bounded": f"Proof: bounded. It is right on {self.scope}, and on some longer ones.",
            "tested": "Proof: only tested, since the rules' own table is in doubt.",
            "refuted": "Proof: refuted, by an input outside the judge's cases. The verdict stands.",
        }.get(self.status, f"Proof: {self.status.replace('-', ' ')}: {self.reason}.")
        parts = [
            labelled(name, text, sys.maxsize if whole_input and name == "input" else 40)
            for name, text in (self.counterexample or {}).items()
        ]
        return "\n".join([printable(headline), *parts, *map(printable, self.notes)])


@dataclass(frozen=True)
class Counterexample:
    """A case on which the program fails, with the right answer and the program's."""

    case: Any = field(repr=False)
    files: Mapping[str, str]
    expected: str
    got: str

    @property
    def input(self) -> str:
        return "".join(self.files.values())


@dataclass(frozen=True)
class Judgement:
    """The verdict on one program and, if it failed, all that is known of the failure."""

    verdict: Ruling
    cases: int
    passed: int = 0  # before the first that failed
    language: str | None = None  # None for a command
    seconds: float = 0  # the most CPU time that a case took
    groups: Mapping[str, bool] = field(default_factory=dict)  # whether each was passed whole
    guarantee: str = ""  # what an AC shows
    reason: str = ""  # why it is not accepted
    counterexample: Counterexample | None = None
    stderr: str = ""  # for CE, what the compiler said
    shrunk_fully: bool = True
    misreading: str | None = None
    would_pass_with: Sequence[str] = ()
    hints: Sequence[str] = ()
    proof: Proof | None = None  # of an accepted program, if one was asked for
    output_bytes: int = 0  # the most that a case wrote to standard output and error together

    @property
    def score(self) -> float:
        """The share of the groups passed whole. They are marked only if `every_group` is set."""
        if not self.groups:
            return float(self.verdict == "AC")
        return sum(self.groups.values()) / len(self.groups)


def escaped(output: str) -> str:
    """Make a program's output safe for a terminal, and keep its lines and tabs."""
    lines = output.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def first_error(messages: str) -> str:
    """Return the first line of a compiler's or a program's messages that names an error, if any."""
    line = re.search(r"^.*(error|exception).*$", messages, re.IGNORECASE | re.MULTILINE)
    return line[0].strip()[:200] if line else ""


def as_json(judgement: Judgement, replay: str | None = None) -> dict[str, Any]:
    """Return what `judge --json` prints. `replay` is the command that runs the failure again."""
    report: dict[str, Any] = {
        "verdict": judgement.verdict,
        "cases": judgement.cases,
        "passed": judgement.passed,
        "language": judgement.language,
        "seconds": round(judgement.seconds, 3),
        "output_bytes": judgement.output_bytes,
    }
    if judgement.proof:
        report["proof"] = judgement.proof._asdict()
    if judgement.verdict == "AC":
        return report | {"guarantee": judgement.guarantee, "hints": list(judgement.hints)}
    counterexample = None
    if failure := judgement.counterexample:
        got = escaped(failure.got[:MAX_KEPT]) + ("..." if len(failure.got) > MAX_KEPT else "")
        counterexample = {"input": failure.input, "expected": failure.expected, "got": got}
    return report | {
        "reason": judgement.reason,
        "counterexample": counterexample,
        "stderr": escaped(judgement.stderr),
        "shrunk_fully": judgement.shrunk_fully,
        "misreading": judgement.misreading,
        "would_pass_with": list(judgement.would_pass_with),
        "hints": list(judgement.hints),
        "replay": replay,
    }


def as_text(judgement: Judgement, replay: str | None = None, whole_input: bool = False) -> str:
    """Return what `judge` prints. Unless `whole_input` is set, a long input is cut short."""
    if judgement.verdict == "AC":
        heading = f"AC: {judgement.passed} of {judgement.cases} cases passed."
        proof = [judgement.proof.as_text(whole_input)] if judgement.proof else []
        return "\n".join([heading, judgement.guarantee, *advice(judgement), *proof])
    lines = [f"{judgement.verdict}: {printable(judgement.reason)}"]
    failure = judgement.counterexample
    if failure is None:
        lines.append(escaped(judgement.stderr))
    else:
        if whole_input:
            given = escaped(failure.input).rstrip("\n").split("\n")
            lines.append("\n    ".join(["  input:", *given]))
        else:
            lines.append(_shown("input", failure.input))
        lines.append(_shown("expected", failure.expected))
        cut_off = judgement.verdict in ("OLE", "TLE") and failure.got.count("\n") > SHOWN_LINES
        if cut_off:
            first = failure.got.split("\n", ENDLESS_LINES)[:-1]
            lines.append(_shown("got", "\n".join([*first, "... and so on, until it was stopped"])))
        else:
            lines.append(_shown("got", failure.got))
        if judgement.stderr:
            lines.append(_shown("standard error", judgement.stderr))
        if not judgement.shrunk_fully:
            lines.append("This case is not fully shrunk, so a smaller one may fail too.")
    lines += map(printable, advice(judgement))
    return "\n".join([*lines, f"Replay: {replay}"] if replay else lines)


def advice(judgement: Judgement) -> list[str]:
    lines = [f"Hint: {hint}" for hint in judgement.hints]
    if judgement.misreading:
        lines.append(f"The answers match a known misreading: {judgement.misreading}.")
    return lines + [f"It passes every case with {option}." for option in judgement.would_pass_with]


def _shown(label: str, text: str) -> str:
    return labelled(label, text.replace("\r\n", "\n").expandtabs(4) or "(nothing)", SHOWN_LINES)
