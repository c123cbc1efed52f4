"""Make a problem package in each format, or a single submission, and try it out first."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple
from uuid import NAMESPACE_OID, UUID, uuid5

from ...errors import Failed, UsageError, counted, printable, quoted
from ..judge.judging import Options
from ..judge.languages import read_source
from ..pages import render
from .bundle import bundle
from .problem import Problem
from .rehearsal import PackageSuite, Solution, command_for, rehearse, rehearse_on_pypy, try_solution
from .statement import SettersStatement, Statement, tex_text

CASE_SENSITIVE = "output_validator_args: [case_sensitive]\n"
FORMATS = ("legacy", "2025-09", "domjudge")
LICENCES = ("unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")
MAX_TESTS = 300  # secret tests in a package, by default
SINGLE_FILE_TESTS = 40  # on which a single file is tried, by default
NO_SOLUTION = "the rules alone give no solution for games that are too large to search"
NAMES_A_FILE = r"\\(includegraphics|illustration|input)\b|!\["  # in a statement
_UNKNOWN_LETTERS = """\
% Where pdfLaTeX does not know a character, it sets a question mark and goes on.
\\expandafter\\def\\csname UTFviii@undefined@err\\endcsname#1{?}
"""


class Terms(NamedTuple):
    """What the setter chooses."""

    format: str
    time_limit: float  # seconds
    memory_limit: int  # MiB
    licence: str
    author: str | None
    max_tests: int = MAX_TESTS
    uuid: UUID | None = None
    statement: str | None = None  # the path of the setter's own
    accepted: Sequence[Path] = ()  # the setter's own solutions
    wrong: Sequence[Path] = ()
    languages: str | None = None  # a TOML file of further languages for those

    @property
    def seconds(self) -> str:
        return f"{self.time_limit:f}".rstrip("0").removesuffix(".")


def make_single_file(problem: Problem, time_limit: float, max_tests: int | None) -> str:
    """Return a stand-alone submission. Raises Failed if it gets one of the tests wrong."""
    if not problem.accepted:
        raise Failed(NO_SOLUTION)
    programs = problem.programs()
    text = bundle(*problem.single_file) if problem.single_file else programs.accepted
    tests = problem.tests(problem.samples) + problem.secret(max_tests or SINGLE_FILE_TESTS)
    rehearse(
        programs._replace(accepted=text, validator="", answer_validator="", wrong={}),
        tests,
        time_limit,
    )
    return text


def make_package(problem: Problem, terms: Terms) -> tuple[dict[str, str | bytes], list[str]]:
    """Return the files by name, and notes for the setter. Raises Failed if a program is wrong."""
    if not (problem.accepted or terms.accepted):
        raise UsageError(f"{NO_SOLUTION}, so this package needs --accepted SOURCE")
    for source in *terms.accepted, *terms.wrong:  # a missing one is better found before the work
        read_source(source)
    package = _Package(problem, terms)
    package.add_statement()
    package.add_tests()
    package.add_programs()
    package.add_metadata()
    return package.files, package.notes


class _Package:
    """A package in the making. DOMjudge's is the legacy format with two more files."""

    def __init__(self, problem: Problem, terms: Terms) -> None:
        self.problem, self.terms, self.is_modern = problem, terms, terms.format == "2025-09"
        self.files: dict[str, str | bytes] = {}
        self.notes = list(problem.notes)
        self.samples, self.secret = problem.tests(problem.samples), problem.secret(terms.max_tests)
        if not self.secret:  # the tools insist on a secret test
            self.secret.append(self.samples.pop())
        self.statement: Statement | SettersStatement = problem.statement
        if terms.statement is not None:
            self.statement = SettersStatement.read(terms.statement, self.statement.title)
        self.most_output = max(len(test.answer.encode()) for test in self.samples + self.secret)

    def add_statement(self) -> None:
        statement, folder = self.statement, "statement" if self.is_modern else "problem_statement"
        name = f"\\problemname{{{tex_text(statement.title)}}}\n\n"
        if not self.is_modern and tex_text(statement.title) != statement.title:
            name = f"%% plainproblemname: {printable(statement.title)}\n{name}"
        if isinstance(statement, Statement):
            foreign = statement.beyond_latin()
            preamble = _UNKNOWN_LETTERS if foreign else ""
            self.files[f"{folder}/problem.en.tex"] = preamble + name + statement.tex()
            self.notes += self.problem.file.notes if self.problem.file else []
            if foreign:
                self.notes.append(
                    f"the TeX statement needs a font for {quoted(foreign)}, or its PDF lacks them"
                )
        elif self.is_modern and not statement.is_tex:
            self.files[f"{folder}/problem.en.md"] = statement.text.lstrip("\n")
        else:
            tex = statement.tex()
            is_named = re.search(r"(?m)^[^%\n]*\\problemname", tex)
            self.files[f"{folder}/problem.en.tex"] = tex if is_named else name + tex
        if isinstance(statement, SettersStatement) and re.search(NAMES_A_FILE, statement.text):
            self.notes.append(f"the statement names other files: copy them into {folder}/")
        if self.terms.format != "domjudge":
            return
        if isinstance(statement, SettersStatement) and statement.is_tex:
            self.notes.append("DOMjudge shows no TeX: set the statement, and add it as problem.pdf")
        else:
            values = {"interaction": self.problem.interaction, "samples": self.samples}
            self.files["problem.html"] = render(
                __package__, "problem.html", statement=statement, terms=self.terms, **values
            )

    def add_tests(self) -> None:
        problem, width = self.problem, max(3, len(str(len(self.secret))))
        compares_exactly = not (problem.interactor or problem.checker or problem.ignore_case)
        for group, tests in ("sample", self.samples), ("secret", self.secret):
            for number, test in enumerate(tests, 1):
                stem = f"data/{group}/{number:0{3 if group == 'sample' else width}}"
                self.files |= {f"{stem}.in": test.input, f"{stem}.ans": test.answer}
            if self.is_modern and tests and compares_exactly:
                self.files[f"data/{group}/test_group.yaml"] = CASE_SENSITIVE
        if self.is_modern and problem.checker and not problem.ignore_case:
            # Without this, BAPCtools expects the checker to accept an answer in other letter case.
            self.files["data/valid_output/test_group.yaml"] = CASE_SENSITIVE
        if problem.interactor and self.samples:
            self.files["data/sample/001.interaction"] = problem.interaction
            if self.is_modern:  # or contestants would be handed the secret as the input
                for mark, side in ("<", "in"), (">", "ans"):
                    lines = re.findall(f"(?m)^{mark}(.*\n)", problem.interaction)
                    self.files[f"data/sample/001.{side}.download"] = "".join(lines)
        if (cases := len(problem.suite.cases())) > self.terms.max_tests:
            self.notes.append(
                f"the package has {counted(len(self.secret), 'secret test')} of the judge's "
                f"{cases:,} cases, so passing it shows less; see --max-tests"
            )
            self.notes += filter(None, [problem.advice_if_cut])

    def add_programs(self) -> None:
        """Add ours and the setter's, each only after it has been tried on the tests."""
        programs, terms, tests = self.problem.programs(), self.terms, self.samples + self.secret
        options = Options(terms.time_limit, terms.memory_limit, languages=terms.languages)
        solutions = self._setters_solutions(options)
        # Without a solution of ours, the setter's shows that the interactor works.
        building = nullcontext(()) if programs.accepted else command_for(terms.accepted[0], options)
        with building as player:
            rehearsed = rehearse(programs, tests, terms.time_limit, player=player)
        self.notes += rehearse_on_pypy(programs._replace(wrong={}), tests[:3], terms.time_limit)

        self.files["input_validators/validate.py"] = programs.validator
        for role, text in ("checker", programs.checker), ("interactor", programs.interactor):
            folder = "output_validator" if self.is_modern else f"output_validators/{role}"
            if text:
                self.files[f"{folder}/{role}.py"] = text
        if self.is_modern and programs.answer_validator:
            self.files["answer_validators/validate_answer.py"] = programs.answer_validator
        if programs.accepted:
            name = _module_name(self.problem.name)
            self.files[f"submissions/accepted/{name}.py"] = programs.accepted
            self._note_if_slow("the accepted solution", rehearsed.seconds)
        for name, text in rehearsed.caught.items():
            self.files[f"submissions/wrong_answer/{name}.py"] = text
        for solution in solutions:
            self.files[solution.place_among(self.files)] = solution.data
            if solution.judgement.verdict == "AC":
                self._note_if_slow(str(solution.source), solution.judgement.seconds)
                self.most_output = max(self.most_output, solution.judgement.output_bytes)

    def _setters_solutions(self, options: Options) -> list[Solution]:
        problem, terms = self.problem, self.terms
        cases = [*problem.samples, *problem.secret_cases(terms.max_tests)]
        tests = PackageSuite(problem.suite, cases)
        advice = problem.advice_if_cut if len(problem.suite.cases()) > terms.max_tests else ""
        return [
            *(try_solution(source, True, tests, options) for source in terms.accepted),
            *(try_solution(source, False, tests, options, advice) for source in terms.wrong),
        ]

    def _note_if_slow(self, solution: str, seconds: float) -> None:
        if 2 * seconds > self.terms.time_limit:
            self.notes.append(
                f"{solution} takes {seconds:.1f} s on one test, and the contest tools want a "
                "--time-limit of at least twice that"
            )

    def add_metadata(self) -> None:
        """Code and output get the usual limits, or more if the package needs it."""
        problem, terms, title = self.problem, self.terms, printable(self.statement.title)
        sources = (text for name, text in self.files.items() if name.startswith("submissions/"))
        longest = max(len(text.encode() if isinstance(text, str) else text) for text in sources)
        # It follows the problem through updates, so it owes nothing to the tests or the statement.
        uuid = terms.uuid or uuid5(NAMESPACE_OID, ascii((problem.name, problem.statement.title)))
        self.files["problem.yaml"] = render(
            __package__,
            "problem.yaml",
            problem=problem,
            title=title,
            terms=terms,
            uuid=uuid,
            code=max(128, longest // 2**10 + 1),
            output=max(8, 2 * self.most_output // 2**20 + 1),
            text=lambda text: json.dumps(printable(text), ensure_ascii=False),
        )
        if not self.is_modern:  # its problem.yaml has no key for a time limit
            self.files[".timelimit"] = f"{terms.seconds}\n"
        if terms.format == "domjudge":
            name = re.sub(r'["\\$]', "", title)  # these mean something inside an INI file's quotes
            self.files["domjudge-problem.ini"] = f'name = "{name}"\ntimelimit = {terms.seconds}\n'


def _module_name(puzzle: str) -> str:
    """A script called `random.py` would hide the module that it imports."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", puzzle).strip("_")
    return "solution" if not name or name in sys.stdlib_module_names else name
