"""Hold a setter's existing package to the rules: its answer files, and the jury's solutions."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from ..errors import CannotRun, InputError, Undecided, clipped, counted, labelled, printable, quoted
from .judge import languages, report
from .judge.archives import unpack_zip
from .judge.judging import JUDGING, Options, Watcher, judge, suite_and_options
from .judge.naming import natural_order
from .judge.process import scratch_folder
from .judge.report import Judgement
from .judge.suite import Suite, tokens
from .options import Arguments, Option, arguments_for
from .puzzle import AnswerCheck, Puzzle
from .rules.whole_input import whole_text

Entry = dict[str, Any]  # one item of the JSON output

STATUSES = ("confirmed", "agrees-with-solve", "unchecked", "wrong")
TEST_INPUT = "<input>"  # the file that an InputError names if a test's input cannot be read
KEPT_CASE = 4000  # characters of a wrongly answered case, and of its right answer
NOT_TESTS = re.compile(r"\..*|__MACOSX|submissions|(checker|validator)-tests")
# In these folders of `data`, the package format keeps tests that are meant to be refused.
INVALID_TESTS = re.compile(r"bad|invalid_(input|answer|output)s?")


class Expectation(NamedTuple):
    """What a solution's place in a package promises, and the verdicts that keep the promise."""

    name: str | None = None
    verdicts: Sequence[str] = ()


ACCEPTED = Expectation("AC", ["AC"])
# By a solution's folder under `submissions`, or its tag in Polygon with `_` for `-`.
EXPECTED = {
    "accepted": ACCEPTED,
    "main": ACCEPTED,
    "wrong_answer": Expectation("WA", ["WA", "OLE"]),
    "time_limit_exceeded": Expectation("TLE", ["TLE"]),
    "run_time_error": Expectation("RTE", ["RTE", "MLE"]),
    "memory_limit_exceeded": Expectation("MLE", ["MLE"]),
    "brute_force": Expectation("TLE or RTE", ["TLE", "RTE", "MLE"]),
    "rejected": Expectation("not AC", ["WA", "TLE", "RTE", "MLE", "OLE"]),
}
# How each outcome of a solution is counted in the summary.
OUTCOMES = {
    "as-expected": "as expected",
    "fails": "accepted but failing",
    "not-shown": "not caught by our cases",
    "other-verdict": "with another verdict",
    "no-expectation": "with no expected verdict",
    "unjudged": "not judged",
}
# Where a package states its time limit in seconds, or else in milliseconds.
TIME_LIMITS = (
    ("problem.yaml", r"(?m)^\s+time_limit:\s*(\d+\.?\d*)", 1),
    (".timelimit", r"(\d+\.?\d*)", 1),
    ("domjudge-problem.ini", r"timelimit\s*=\s*\W?(\d+\.?\d*)", 1),
    ("problem.xml", r"<time-limit>(\d+)<", 1000),
)


@dataclass(frozen=True, repr=False)
class Audit:
    """`answers`, `submissions` and `notes` are what `audit --json` prints."""

    answers: list[Entry]
    submissions: list[Entry]
    notes: list[str]

    @property
    def found_fault(self) -> bool:
        """Whether an answer file is wrong, or an accepted solution fails."""
        wrong = any(entry["status"] == "wrong" for entry in self.answers)
        return wrong or any(entry["outcome"] == "fails" for entry in self.submissions)

    @property
    def checked_anything(self) -> bool:
        checked = any(entry["status"] != "unchecked" for entry in self.answers)
        return checked or any(entry["verdict"] for entry in self.submissions)

    def __repr__(self) -> str:
        findings = [*map(_answer_text, self.answers), *map(_submission_text, self.submissions)]
        lines = [*filter(None, findings), *map(printable, self.notes), *self._summary()]
        return "\n".join(lines)

    def _summary(self) -> Iterator[str]:
        statuses = Counter(entry["status"] for entry in self.answers)
        outcomes = Counter(entry["outcome"] for entry in self.submissions)
        if self.answers:
            counts = ", ".join(f"{statuses[status]:,} {status}" for status in STATUSES)
            yield f"{counted(len(self.answers), 'answer file')}: {counts}."
        if refused := sum(bool(entry["refused"]) for entry in self.answers):
            yield f"validate_input refuses {counted(refused, 'input')}."
        if self.submissions:
            counts = ", ".join(f"{outcomes[o]:,} {OUTCOMES[o]}" for o in OUTCOMES if outcomes[o])
            yield f"{counted(len(self.submissions), 'solution')}: {counts}."
            yield "Solutions were tested on the puzzle's own cases, which is no proof."
        if not self.checked_anything:
            yield "Nothing could be checked."


def audit_options(puzzle: Puzzle[Any]) -> list[Option]:
    """Return the options of `audit`. Without a default, what the package shows can decide."""
    judging = (option for option in JUDGING if option.name != "prove")
    options = [*puzzle.usage["judge"].options, *judging]
    return [
        option._replace(
            default=False if option.default is False else None,
            help=re.sub(r" \(default: .*\)", "", option.help),
        )
        for option in options
        if option.name != "language"
    ]


def audit(
    puzzle: Puzzle[Any],
    folder: Path,
    chosen: Arguments,
    watch: Watcher = lambda file, done, total: None,
) -> Audit:
    """Check a package, and change nothing in it. `chosen` has the values of `audit_options`."""
    if folder.is_file() and folder.suffix.lower() in (".zip", ".kpp"):
        with scratch_folder() as scratch:
            unpack_zip(folder, Path(scratch))
            inside = list(Path(scratch).glob("[!._]*"))
            is_wrapped = len(inside) == 1 and inside[0].name not in ("data", "submissions")
            root = inside[0] if is_wrapped and inside[0].is_dir() else Path(scratch)
            return audit(puzzle, root, chosen, watch)
    if not folder.is_dir():
        found = "a file" if folder.exists() else "nothing"
        raise InputError(str(folder), None, f"found {found}, expected a package's folder or ZIP")
    notes = []
    tests = list(_find_tests(folder))
    if "referee" in puzzle.usage:
        tests = []
        notes.append("An interactive package's test files have a private form, so none was read.")
    elif not tests:
        notes.append("No test was found: inputs are named like 01.in, 01 or input01.txt.")
    solutions = list(_find_solutions(folder))
    given = {name: value for name, value in vars(chosen).items() if value not in (None, False)}
    shown = _shown_by_package(puzzle, folder, tests)
    options = [*puzzle.usage["judge"].options, puzzle.case_option, *JUDGING]
    flags = {option.name: option.flag for option in options}
    if taken := [f"{flags[name]} {value}" for name, value in shown.items() if name not in given]:
        notes.append(f"Taken from the package: {', '.join(taken)}.")
    if not solutions:
        notes.append("No solution was found in a folder such as submissions/accepted.")
    arguments = arguments_for(options, {**shown, **given})

    answers: list[Entry] = []
    submissions: list[Entry] = []
    total = len(tests) + len(solutions)
    for test in tests:
        watch(test.input.relative_to(folder).as_posix(), len(answers), total)
        answers.append(_answer_entry(folder, test, _check_test(puzzle, test, arguments)))
    suite, judging = suite_and_options(puzzle, arguments)
    for solution in solutions:
        watch(solution.path.relative_to(folder).as_posix(), len(tests) + len(submissions), total)
        submissions.append(_submission_entry(folder, solution, suite, judging))
    return Audit(answers, submissions, notes)


def _shown_by_package(
    puzzle: Puzzle[Any], folder: Path, tests: Sequence[_Test]
) -> Mapping[str, object]:
    """Return those of the judge's options that the package shows: its layout and time limit."""
    try:
        first_input = whole_text(str(tests[0].input)) if tests else None
    except InputError:
        first_input = None
    shown = dict(puzzle.package_layout(first_input))
    for name, pattern, per_second in TIME_LIMITS:
        text = (folder / name).read_text("utf-8", "replace") if (folder / name).is_file() else ""
        if (found := re.search(pattern, text)) and 0 < float(found[1]) / per_second <= 1_000_000:
            shown.setdefault("time_limit", f"{float(found[1]) / per_second:g}")
    return shown


# ---- Answers


class _Test(NamedTuple):
    input: Path
    answer: Path | None


def _find_tests(folder: Path) -> Iterator[_Test]:
    """Yield each input with each of its answer files. An input that has none is yielded alone."""
    files = [path.relative_to(folder).as_posix() for path in _files(folder)]
    by_lower_case = defaultdict(list)
    for file in files:
        by_lower_case[file.lower()].append(file)

    def existing(names: Iterable[str]) -> list[str]:
        """Letter case counts only where it tells two files apart."""
        spellings = {name: by_lower_case.get(name.lower(), []) for name in names}
        return [
            found
            for name, alike in spellings.items()
            for found in alike
            if found == name or len(alike) == 1
        ]

    for file in sorted(files, key=natural_order):
        answers = existing(_names_beside(file)) or existing(_mirrored_names(file))
        yield from (_Test(folder / file, folder / answer) for answer in answers)
        if not answers and re.search(r"\.in$|(^|/)tests/\d+$", file.lower()):
            yield _Test(folder / file, None)


def _files(folder: Path, above: Sequence[Path] = ()) -> Iterator[Path]:
    """Yield the files that may belong to tests. Links are followed, unless they lead back up."""
    above = [*above, folder.resolve()]
    for path in folder.iterdir():
        is_invalid = above[-1].name == "data" and INVALID_TESTS.fullmatch(path.name)
        if is_invalid or NOT_TESTS.fullmatch(path.name):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _files(path, above)


def _names_beside(file: str) -> list[str]:
    """Return the paths that the contest tools would give to this input's answer."""
    if file.lower().endswith(".in"):
        return [file[: -len("in")] + suffix for suffix in ("ans", "out", "a")]
    return [f"{file}.a"]


def _mirrored_names(file: str) -> list[str]:
    """Return those made by hand: output01.txt for input01.txt, or out/01.out for in/01.in."""
    if not re.fullmatch(r"|\.(in|txt|dat|\d\w*)", Path(file).suffix.lower()):
        return []
    word_in = re.compile(r"(?<![a-z])in(put)?(?=s?(?![a-z]))", re.IGNORECASE)
    mirrored = (word_in.sub(r"out\1", name) for name in (file, *_names_beside(file)))
    return [name for name in mirrored if name != file]


def _check_test(puzzle: Puzzle[Any], test: _Test, arguments: Arguments) -> AnswerCheck:
    if test.answer is None:
        return AnswerCheck("unchecked", "it has no answer file")
    try:
        texts = [f"{whole_text(str(path))}\n" for path in (test.input, test.answer)]
    except InputError as error:
        return AnswerCheck("unchecked", str(error))
    try:
        return puzzle.check_answer_file(texts[0], texts[1], arguments)
    except Undecided as reason:
        return AnswerCheck("unchecked", str(reason))
    except InputError as error:
        if error.file != TEST_INPUT:  # a mistake in the rules
            raise
        place = f" at line {error.line:,}" if error.line else ""
        return AnswerCheck("unchecked", f"the input cannot be read{place}: {error.cause}")


def compare_answers(
    right: Iterable[tuple[Callable[[], str], str]],
    answer_text: str,
    status: Literal["confirmed", "agrees-with-solve"],
) -> AnswerCheck:
    """Compare an answer file word by word with the only right one, for `check_answer_file`.

    `right` has a pair for each case of the input: a function that writes the case, and its answer.
    """
    words = iter(tokens(answer_text))
    for number, (write_case, answer) in enumerate(right, 1):
        due = tokens(answer)
        for place, wanted in enumerate(due, 1):
            if (found := next(words, None)) != wanted:
                what = "the end" if found is None else quoted(found)
                where = f" as word {place:,} of {len(due):,}" if len(due) > 1 else ""
                reason = f"for case {number:,} it has {what}{where}, expected {quoted(wanted)}"
                return AnswerCheck("wrong", reason, write_case(), answer)
    if (extra := next(words, None)) is not None:
        return AnswerCheck("wrong", f"it has {quoted(extra)} after the last answer")
    return AnswerCheck(status)


def _answer_entry(folder: Path, test: _Test, check: AnswerCheck) -> Entry:
    return {
        "file": (test.answer or test.input).relative_to(folder).as_posix(),
        "input": test.input.relative_to(folder).as_posix(),
        "status": check.status,
        "reason": check.reason,
        "case": clipped(check.case, KEPT_CASE),
        "expected": clipped(check.expected, KEPT_CASE),
        "refused": check.refusal,
    }


def _answer_text(entry: Entry) -> str:
    """Describe a test, unless all is well with it."""
    lines = []
    if entry["refused"]:
        lines.append(printable(f"{entry['input']}: validate_input refuses it: {entry['refused']}"))
    if entry["status"] in ("unchecked", "wrong"):
        lines.append(printable(f"{entry['file']}: {entry['status']}: {entry['reason']}"))
        lines += [labelled(part, entry[part], 12) for part in ("case", "expected") if entry[part]]
    return "\n".join(lines)


# ---- Solutions


class _Solution(NamedTuple):
    path: Path  # a source file, or a folder that holds one
    expected: Expectation


def _find_solutions(folder: Path) -> Iterator[_Solution]:
    """Yield those in folders such as `submissions/accepted` or `accepted`, and Polygon's."""
    paths = [path for name in EXPECTED for path in folder.glob(f"{name}/[!.]*")]
    for path in sorted([*paths, *folder.glob("submissions/[!.]*/[!.]*")]):
        if path.name != "__pycache__" and path.suffix not in (".yaml", ".md"):
            yield _Solution(path, EXPECTED.get(path.parent.name, Expectation()))
    if (polygon := folder / "problem.xml").is_file():
        try:
            listed = ElementTree.parse(polygon).iterfind(".//solutions/solution")
        except ElementTree.ParseError as error:
            raise InputError(str(polygon), error.position[0], f"expected XML: {error}") from None
        for solution in listed:
            for source in solution.iterfind("source"):
                path = folder / source.get("path", "").lstrip("/")
                tag = solution.get("tag", "").replace("-", "_")
                yield _Solution(path, EXPECTED.get(tag, Expectation()))


def _judged(path: Path, suite: Suite[Any], options: Options) -> Judgement:
    """Judge a source file or, of several in a folder, the one called `main`."""
    if not path.is_dir():
        return judge(suite, path, options)
    known = languages.load(options.languages)
    sources = [file for file in sorted(path.iterdir()) if languages.by_extension(known, file)]
    mains = [file for file in sources if file.stem.lower().strip("_") == "main"]
    if len(sources) != 1 and len(mains) != 1:
        raise CannotRun(f"found {counted(len(sources), 'source file')}, expected one, or a main")
    judged = judge(suite, (mains or sources)[0], options)
    if judged.verdict == "CE" and len(sources) > 1:
        raise CannotRun(f"the judge builds one file, and {mains[0].name} does not compile alone")
    return judged


def _submission_entry(
    folder: Path, solution: _Solution, suite: Suite[Any], options: Options
) -> Entry:
    entry: Entry = {
        "file": solution.path.relative_to(folder).as_posix(),
        "expected": solution.expected.name,
        "verdict": None,
        "outcome": "unjudged",
        "reason": "",
        "counterexample": None,
        "hints": [],
    }
    if solution.expected != ACCEPTED:  # then a failure is no news, and not worth further runs
        options = options._replace(shrink=False, diagnose=False)
    try:
        judged = _judged(solution.path, suite, options)
    except CannotRun as error:
        return entry | {"reason": str(error)}
    return entry | {
        "verdict": judged.verdict,
        "outcome": _outcome(solution.expected.verdicts, judged),
        "reason": judged.guarantee or judged.reason,
        "counterexample": report.as_json(judged).get("counterexample"),
        "hints": [*report.advice(judged), *([judged.stderr] if judged.verdict == "CE" else [])],
    }


def _outcome(expected: Sequence[str], judged: Judgement) -> str:
    if not expected:
        return "no-expectation"
    if judged.verdict in expected:
        return "as-expected"
    if "AC" in expected:
        return "fails"
    return "not-shown" if judged.verdict == "AC" else "other-verdict"


def _submission_text(entry: Entry) -> str:
    verdict, expected = entry["verdict"], entry["expected"]
    finding = {
        "as-expected": f"{verdict}, as expected",
        "fails": f"FAILS with {verdict}: {entry['reason']}",
        "not-shown": f"our cases do not show the expected {expected}: it passes them all",
        "other-verdict": f"{verdict} on our cases, where {expected} is expected: {entry['reason']}",
        "no-expectation": f"{verdict}; its folder promises no verdict",
        "unjudged": f"not judged: {entry['reason']}",
    }[entry["outcome"]]
    lines = [printable(f"{entry['file']}: {finding}")]
    if entry["outcome"] == "fails":
        failure = entry["counterexample"] or {}
        lines += [labelled(part, text or "(nothing)", 20) for part, text in failure.items()]
        lines += [labelled("note", hint.removeprefix("Hint: "), 10) for hint in entry["hints"]]
    return "\n".join(lines)
