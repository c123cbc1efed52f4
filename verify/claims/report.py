"""A run's results as plain data, which is the JSON output and the source of every other report."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any
from xml.etree import ElementTree

from ...errors import clipped, labelled, printable
from ...version import VERSION
from ..pages import framed, render
from ..puzzle import Puzzle, Story
from ..registry import READING, TRUSTED, Trusted, built_in
from ..rules.other_runs import in_other_runs
from ..rules.user_code import shown
from . import Claim, Result, Settings
from .runner import check, check_all

Entry = dict[str, Any]

REPEAT_SECONDS = 10  # a claim that takes longer is not checked in other runs
WORK_DONE = {"states", "moves", "invariant"}  # facts that the order of a search may change


@dataclass(frozen=True, repr=False)
class Report:
    """The results of some claims. `about`, `claims` and `notes` are what `verify --json` prints."""

    claims: list[Entry]
    notes: list[str]
    settings: Settings
    pictures: Mapping[str, Callable[[], str]] = field(default_factory=dict)  # by puzzle; may be ""
    trusted: Sequence[Trusted] = TRUSTED
    about: Entry = field(default_factory=dict)  # the puzzles, the file, `--set` and the solver
    story: Story | None = None  # what a user's class says of its rules

    @property
    def subject(self) -> str:
        """A sentence that says what the report is about."""
        if not (about := self.about):
            return ""
        if about["built_in"] and not about["solver"]:
            return f"This report is about the built-in {', '.join(about['puzzles'])}."
        rules = about["file"] or f"the rules of {about['puzzles'][0]}"
        settings = " ".join(f"--set {name}={text}" for name, text in about["set"].items())
        fields = ", ".join(
            f"{name} = {clipped(text, 60)}"
            for name, text in about["fields"].items()
            if about["set"].get(name) != text  # which the settings have said
        )
        rules += f" with {settings}" if settings else ""
        rules += f" ({fields})" if fields else ""
        if about["solver"]:
            return f"This report is about the solver {about['solver']}, held to {rules}."
        return f"This report is about {rules}."

    @property
    def holds(self) -> bool:
        return all(entry["status"] == "holds" for entry in self.claims)

    def page(self) -> str:
        return render(
            __package__,
            "report.html",
            subject=self.subject,
            story=self.story,
            claims=self.claims,
            summary=summary(self.claims),
            caveats=self.notes,
            trusted=self.trusted,
            settings=self.settings,
            version=VERSION,
            pictures={name: drawn for name, draw in self.pictures.items() if (drawn := draw())},
        )

    def __repr__(self) -> str:
        failed = (entry for entry in self.claims if entry["status"] != "holds")
        failures = (f"{entry['id']} is {entry['status']}\n{failure(entry)}" for entry in failed)
        return "\n".join([*failures, printable(self.subject), *self.notes, summary(self.claims)])

    def _repr_html_(self) -> str:
        return framed(self.page())


class Verification:
    """Some of the built-in claims, to be checked and reported."""

    own_code = False

    def __init__(self, claims: Sequence[Claim]) -> None:
        self.claims = claims

    def puzzles(self) -> list[Puzzle[Any]]:
        return list(map(built_in, dict.fromkeys(claim.puzzle for claim in self.claims)))

    def words(self, claim: Claim) -> Sequence[str]:
        """Return the words after `verify` that check this claim again, if any can."""
        return [claim.id]

    def trusted(self) -> Sequence[Trusted]:
        return TRUSTED

    def about(self) -> Entry:
        names = [puzzle.name for puzzle in self.puzzles()]
        return {
            "puzzles": names,
            "built_in": True,
            "file": None,
            "set": {},
            "fields": {},
            "solver": None,
        }

    def listing(self, settings: Settings) -> Report:
        """Describe the claims without checking them."""
        described = [claim.describe(settings) for claim in self.claims]
        return Report(described, [], settings, about=self.about())

    def check(
        self, settings: Settings, on_start: Callable[[Claim], None] = lambda claim: None
    ) -> Iterator[tuple[Claim, Result]]:
        return check_all(self.claims, settings, on_start, self.own_code)

    def report(self, results: Mapping[str, Result], settings: Settings) -> Report:
        entries = [_entry(c, results[c.id], settings, self.words(c)) for c in self.claims]
        found = [note for claim in self.claims for note in results[claim.id].notes]
        holding = [entry["id"] for entry in entries if entry["status"] == "holds"]
        found += [note for puzzle in self.puzzles() for note in puzzle.notes(holding)]
        notes = list(dict.fromkeys(found))
        pictures = {puzzle.name: puzzle.picture for puzzle in self.puzzles()}
        story = next((puzzle.story() for puzzle in self.puzzles()), None)
        return Report(entries, notes, settings, pictures, self.trusted(), self.about(), story)


class OwnVerification(Verification):
    """The claims about a user's rules, or about any puzzle with a user's solver."""

    own_code = True

    def __init__(self, puzzle: Puzzle[Any], solver: object, is_named: bool = True) -> None:
        """`is_named` is false if the rules were given as a value, and not by a name or a path."""
        super().__init__(puzzle.claims())
        self.puzzle, self.solver, self.is_named = puzzle, solver, is_named

    def puzzles(self) -> list[Puzzle[Any]]:
        return [self.puzzle]

    def check(
        self, settings: Settings, on_start: Callable[[Claim], None] = lambda claim: None
    ) -> Iterator[tuple[Claim, Result]]:
        """A proof must come out alike in other runs too, if the files could make it differ."""
        repeat = partial(_results_by_id, settings)
        other_runs = cache(lambda: list(in_other_runs(self.puzzle.loading, repeat, REPEAT_SECONDS)))
        for claim, result in super().check(settings, on_start):
            strength = result.outcome[0] if result.outcome else claim.strength
            if (result.status, strength) == ("holds", "proved") and result.seconds < REPEAT_SECONDS:
                result = _held_to_other_runs(claim, result, other_runs())
            yield claim, result

    def about(self) -> Entry:
        origin, story, solver = self.puzzle.origin, self.puzzle.story(), self.solver
        if isinstance(solver, str | os.PathLike):
            solver = os.fspath(solver)
        elif solver is not None:
            solver = getattr(solver, "__qualname__", type(solver).__qualname__)
        return super().about() | {
            "built_in": story is None,
            "file": origin and origin.path,
            "set": dict(origin.settings) if origin else {},
            "fields": dict(story.fields) if story else {},
            "solver": solver,
        }

    def words(self, claim: Claim) -> Sequence[str]:
        """Return no words if the rules or the solver were given as Python values."""
        words = self.puzzle.words() if self.is_named else []
        if not words or self.solver is None:
            return words
        if isinstance(self.solver, str | os.PathLike):
            return [*words, "--solver", os.fspath(self.solver)]
        return []

    def trusted(self) -> Sequence[Trusted]:
        """List what is trusted. The part that is special to the puzzle comes from its claims."""
        origin = self.puzzle.origin
        model = f" in {origin.path}" if origin else f" of the {self.puzzle.name} puzzle"
        named = dict.fromkeys(premise for claim in self.claims for premise in claim.trusts)
        rests_on = [("What these claims rest on:", f" {'; '.join(named)}.")] if named else []
        return [
            ("The model", f"{model}. {READING}"),
            (
                "That your code runs elsewhere as it ran here",
                ", with the same imports, and whatever was called before. Of a function, "
                "nothing is checked beyond the call, such as the reading of input around it.",
            ),
            *rests_on,
            ("puzzleproof's own checks", ", less what a certificate shows without them."),
            ("Python", ", the libraries that the checks use, and the operating system."),
        ]


def _results_by_id(settings: Settings, puzzle: Puzzle[Any]) -> dict[str, Result]:
    return {claim.id: check(claim, settings, own_code=True) for claim in puzzle.claims()}


def _held_to_other_runs(
    claim: Claim, result: Result, runs: Sequence[tuple[str, Mapping[str, Result]]]
) -> Result:
    """Return a run's refutation if there is one, and only a test if a run found other facts."""
    why = "The file depends on the order of a set, or on what it draws or reads as it loads."
    for run, results in runs:
        other = results[claim.id]
        if other.status == "refuted":
            return replace(other, notes=[*other.notes, f"It was refuted {run}. {why}"])
        for name in sorted((result.facts.keys() & other.facts.keys()) - WORK_DONE):
            if other.status == "holds" and other.facts[name] != result.facts[name]:
                note = f"This is tested, not proved: `{name}` is {shown(other.facts[name])} {run}."
                notes = [*result.notes, f"{note} {why}"]
                return replace(result, outcome=("tested", "the rules in this run"), notes=notes)
    return result


def _entry(claim: Claim, result: Result, settings: Settings, words: Sequence[str]) -> Entry:
    entry: Entry = claim.describe(settings) | {
        "status": result.status,
        "seconds": round(result.seconds, 3),
        "facts": result.facts,
        "reproduce": f"puzzleproof verify {shlex.join(words)} --seed {settings.seed}",
    }
    if result.outcome:
        entry["strength"], entry["scope"] = result.outcome
    if settings.deep:
        entry["reproduce"] += " --deep"
    if result.status == "undecided":
        entry["reproduce"] += f" --timeout {settings.timeout:g}"
    if result.table:
        entry["table"] = result.table
    if result.opinions:
        entry["second_opinion"] = result.opinions
    if any(query["opinion"] in ("disagrees", "failed") for query in result.opinions):
        entry["reproduce"] += " --second-opinion"
    if result.counterexample is not None:
        entry["counterexample"] = result.counterexample
    if result.reason is not None:
        entry["reason"] = result.reason
    if not words:
        entry["reproduce"] = "the same call of check_claims"
    return entry


def summary(report: list[Entry]) -> str:
    holding = Counter(entry["strength"] for entry in report if entry["status"] == "holds")
    failing = Counter(entry["status"] for entry in report if entry["status"] != "holds")
    strengths = ", ".join(
        f"{holding[name]} {name}" for name in ("proved", "bounded", "tested") if holding[name]
    )
    return (
        f"{holding.total()} of {len(report)} claims hold"
        + (f" ({strengths})" if strengths else "")
        + "".join(f", {number} {status}" for status, number in sorted(failing.items()))
        + "."
    )


def failure(entry: Entry) -> str:
    """Say what went wrong with a claim that does not hold, and how to see it again."""
    parts = entry.get("counterexample") or {"reason": entry["reason"]}
    parts = {**parts, "reproduce": entry["reproduce"]}
    return "\n".join(labelled(name.replace("_", " "), text) for name, text in parts.items())


def strength(entry: Entry) -> str:
    """Return a claim's strength, or nothing if it does not hold."""
    return str(entry["strength"]) if entry["status"] == "holds" else ""


def junit(report: Report) -> str:
    """Write JUnit XML. An undecided claim is an error, so that no CI shows it as passed."""
    statuses = Counter(entry["status"] for entry in report.claims)
    totals = {
        "name": "puzzleproof",
        "tests": str(len(report.claims)),
        "failures": str(statuses["refuted"]),
        "errors": str(statuses["undecided"]),
        "time": f"{sum(entry['seconds'] for entry in report.claims):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals)
    properties = ElementTree.SubElement(suite, "properties")
    ElementTree.SubElement(properties, "property", name="about", value=report.subject)
    for entry in report.claims:
        names = {"classname": entry["puzzle"], "name": entry["id"], "time": str(entry["seconds"])}
        case = ElementTree.SubElement(suite, "testcase", names)
        if tag := {"refuted": "failure", "undecided": "error"}.get(entry["status"]):
            ElementTree.SubElement(case, tag, message=entry["status"]).text = failure(entry)
        described = f"{entry['statement']}\n{strength(entry) or 'scope'}: {entry['scope']}"
        ElementTree.SubElement(case, "system-out").text = described
    ElementTree.SubElement(suite, "system-out").text = "\n".join(
        [report.subject, *report.notes, summary(report.claims)]
    )
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode", xml_declaration=True)
    return "".join(printable(line) + "\n" for line in text.split("\n"))
