"""Judge one program: build it, run a suite, then shrink and explain its first failure."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import CannotRun
from . import diagnosis, hints, languages
from .attempt import Ruling
from .build import Built, CompileError, build, read_source
from .launch import require_posix
from .process import Program, scratch_folder
from .suite import Case, Suite
from .trials import Failure, Trials
from .workers import Workers

Watcher = Callable[[str, int, int], None]  # told what is being done, the cases passed, and of all


class Options(NamedTuple):
    time_limit: float = 2  # CPU seconds for each case
    memory_limit: int = 1024  # MB
    jobs: int | None = None  # programs at once; by default one a core
    shrink: bool = True
    language: str | None = None  # by default the file's extension decides
    languages: str | Path | None = None  # a TOML file of further languages
    every_group: bool = False  # whether to go on after a failure, to mark each group
    alone: bool = False  # whether to keep the files beside the source out of its sight


@dataclass(frozen=True)
class Counterexample:
    case: Any = field(repr=False)
    files: Mapping[str, str]
    expected: str
    got: str

    @property
    def input(self) -> str:
        return "".join(self.files.values())


@dataclass(frozen=True)
class Judgement:
    verdict: Ruling
    cases: int
    passed: int = 0  # before the first that failed
    language: str | None = None  # None for a command
    seconds: float = 0  # the most CPU time that a case took
    groups: Mapping[str, bool] = field(default_factory=dict)  # whether each was passed whole
    guarantee: str = ""  # what an AC shows
    reason: str = ""  # why it is no AC
    counterexample: Counterexample | None = None
    stderr: str = ""  # for CE, what the compiler said
    shrunk_fully: bool = True
    misreading: str | None = None
    would_pass_with: Sequence[str] = ()
    hints: Sequence[str] = ()

    @property
    def score(self) -> float:
        """The share of the groups passed whole. They are marked only if `every_group` is set."""
        if not self.groups:
            return float(self.verdict == "AC")
        return sum(self.groups.values()) / len(self.groups)


def judge(
    suite: Suite[Case],
    source_or_command: str | os.PathLike[str] | Sequence[str],
    options: Options = Options(),  # noqa: B008
    only: Case | None = None,
    watch: Watcher = lambda doing, passed, cases: None,
    workers: Workers | None = None,
) -> Judgement:
    """A text or a path names a source file, and a list is a command. `only` is one case to run.

    Raises CannotRun if there is no such file, language or compiler.
    """
    require_posix()
    if not (options.time_limit > 0 and options.memory_limit > 0):
        raise ValueError("found a limit of 0 or less, expected a positive one")
    limits = Program((), options.time_limit, options.memory_limit)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(scratch_folder()))
        workers = workers or stack.enter_context(Workers(options.jobs))
        if not isinstance(source_or_command, str | os.PathLike):
            if not source_or_command:
                raise CannotRun("found an empty command, expected a program's name")
            program = limits._replace(command=list(map(os.fspath, source_or_command)))
            return _judged(Trials(suite, program, workers), None, options, only, watch)

        source = Path(source_or_command)
        language = _language(source, options)
        watch("building", 0, 0)
        try:
            built = workers.one(partial(build, source, language, folder, options.alone))
        except CompileError as error:
            cases = suite.cases() if only is None else [only]
            return Judgement(
                "CE",
                len(cases),
                language=language.name,
                groups=dict.fromkeys(map(suite.group, cases if options.every_group else ()), False),
                reason=f"{source}: compile error",
                stderr=str(error),
                hints=hints.of_compiling(str(error)),
            )
        judged = _judged(Trials(suite, built.program(limits), workers), built, options, only, watch)
        return replace(judged, language=language.name, stderr=built.renamed(judged.stderr))


def _language(source: Path, options: Options) -> languages.Language:
    table = languages.load(options.languages)
    if options.language is not None:
        return languages.named(table, options.language)
    if found := languages.of_file(table, source):
        return found
    if not source.is_file():
        read_source(source)  # which says what it is
    known = ", ".join(extension for each in table for extension in each.extensions)
    raise CannotRun(
        f"{source}: found an unknown kind of file, expected {known}; "
        "name its --language, or put a command after --"
    )


def _judged(
    trials: Trials[Case], built: Built | None, options: Options, only: Case | None, watch: Watcher
) -> Judgement:
    suite = trials.suite
    cases = suite.cases() if only is None else [only]
    passes = iter(range(1, len(cases) + 1))
    failure = trials.first_failure(cases, lambda: watch("running", next(passes), len(cases)))
    passed = failure.passed if failure else len(cases)

    members: dict[str, list[Case]] = {}
    for case in cases if options.every_group else ():
        members.setdefault(suite.group(case), []).append(case)
    groups = {}
    for name, group in members.items():
        watch(f"marking {name}", passed, len(cases))
        groups[name] = not (failure and trials.first_failure(group))

    seconds = max((attempt.seconds for attempt in trials.seen.values()), default=0)
    judgement = Judgement("AC", len(cases), passed, seconds=seconds, groups=groups)
    if not failure:
        guarantee = suite.guarantee() if only is None else "Only this case was run."
        return replace(judgement, guarantee=guarantee)
    if only is not None:
        failure = failure._replace(shrunk_fully=True)
    elif options.shrink:
        watch("shrinking the failure", passed, len(cases))
        failure = trials.shrunk(failure)
    watch("looking for its cause", passed, len(cases))
    return _explained(judgement, trials, failure, built, whole_suite=only is None)


def _explained(
    judgement: Judgement,
    trials: Trials[Case],
    failure: Failure[Case],
    built: Built | None,
    whole_suite: bool,
) -> Judgement:
    case, attempt = failure.case, failure.attempt
    assert attempt.fault
    misreading, layouts = None, []
    found = list(hints.of_running(attempt, built.text if built else ""))
    if whole_suite:
        misreading = diagnosis.misreading(trials, failure)
        layouts = [] if misreading else diagnosis.layouts_that_pass(trials, failure)
    if not (found or misreading or layouts):
        found += diagnosis.unsteadiness(trials, failure)
        if found and not built and trials.workers.jobs > 1:
            found.append(hints.SHARED_FOLDER)
        found += diagnosis.runaway_recursion(trials, failure, built.program if built else _same)
    return replace(
        judgement,
        verdict=attempt.ruling,
        reason=attempt.fault.reason,
        counterexample=Counterexample(
            case, trials.suite.files(case), attempt.expected, attempt.got
        ),
        stderr=attempt.errors,
        shrunk_fully=failure.shrunk_fully,
        misreading=misreading,
        would_pass_with=layouts,
        hints=[*found, *attempt.advice()],
    )


def _same(program: Program) -> Program:
    return program
