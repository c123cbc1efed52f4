"""Judge one program: build it, run a suite, then shrink and explain its first failure."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import CannotRun
from ..opened import note_input
from ..options import Arguments, Option, positive, seconds
from ..pool import Pool, cores
from ..puzzle import Puzzle
from . import languages
from .languages import COMPILER, Built, CompileError, build, copy_neighbours, read_source
from .monitor import Watched
from .process import Program, close_idle_wardens, require_posix, scratch_folder
from .report import Counterexample, Judgement, Proof
from .suite import Case, Suite
from .trials import Diagnosis, Trials, diagnose, hints_for_messages, hints_for_output_size

Watcher = Callable[[str, int, int], None]  # gets the activity, the cases passed, and all cases
ProgramProver = Callable[[Built | None, Pool], Proof]  # a command has no `Built`

MAX_JOBS = 64  # each takes about ten open files


class Options(NamedTuple):
    """How a program is judged."""

    time_limit: float = 2  # CPU seconds for each case
    memory_limit: int = 1024  # MB
    jobs: int | None = None  # programs at once; by default one a core
    shrink: bool = True
    language: str | None = None  # by default the file's extension decides
    languages: str | Path | None = None  # a TOML file of further languages
    every_group: bool = False  # whether to go on after a failure, to mark each group
    alone: bool = False  # whether to keep the files beside the source out of its sight
    owns_folder: bool = False  # whether the files beside the source, old and new, are its own
    is_crowded: bool = False  # whether other people's programs are judged at the same time
    only: Any = None  # one case, to run in place of the suite's
    prove: ProgramProver | None = None  # what to do besides with an accepted program
    diagnose: bool = True  # whether to look for the cause of a failure, which takes further runs

    def cases(self, suite: Suite[Case]) -> Sequence[Case]:
        return suite.cases() if self.only is None else [self.only]

    @property
    def threads(self) -> int:
        return min(self.jobs or cores(), MAX_JOBS)


@contextmanager
def pool_for(options: Options) -> Iterator[Pool]:
    """Provide the threads that wait on programs. A class's submissions share one such pool."""
    require_posix()
    try:
        with Pool(options.threads) as pool:
            yield pool
    finally:
        close_idle_wardens()


def judge(
    suite: Suite[Case],
    source_or_command: str | os.PathLike[str] | Sequence[str],
    options: Options,
    watch: Watcher = lambda doing, passed, cases: None,
    shared: Pool | None = None,
) -> Judgement:
    """Judge a source file, given as a text or a path, or a command, given as a list.

    Raises CannotRun if there is no such file, language or compiler.
    """
    limits = Program((), options.time_limit, options.memory_limit, is_crowded=options.is_crowded)
    with scratch_folder() as folder, nullcontext(shared) if shared else pool_for(options) as pool:
        if not isinstance(source_or_command, str | os.PathLike):
            if not source_or_command:
                raise CannotRun("found an empty command, expected a program's name")
            command = list(map(os.fspath, source_or_command))
            # A command may build its program first, as `go run` does.
            program = limits._replace(
                command=command, disk_limit=COMPILER.disk_limit, file_limit=COMPILER.file_limit
            )
            return _run_suite(Trials(suite, program, pool), None, options, watch)

        source = Path(source_or_command)
        language = language_of(source, options)
        watch("building", 0, 0)
        if options.owns_folder and not options.alone:
            copy_neighbours(language, Path(folder), source)
        building = partial(build, language, Path(folder), options.alone)
        try:
            [(_, built)] = pool.in_order(building, [source])
        except CompileError as error:
            cases = options.cases(suite)
            return Judgement(
                "CE",
                len(cases),
                language=language.name,
                groups=dict.fromkeys(map(suite.group, cases if options.every_group else ()), False),
                reason=f"{source}: compile error",
                stderr=str(error),
                hints=hints_for_messages(str(error)),
            )
        if options.owns_folder:
            limits = limits._replace(home=Watched.from_now(Path(built.places["source"]).parent))
        judged = _run_suite(Trials(suite, built.program(limits), pool), built, options, watch)
        return replace(judged, language=language.name, stderr=built.renamed(judged.stderr))


def language_of(source: Path, options: Options) -> languages.Language:
    table = languages.load(options.languages)
    if options.language is not None:
        return languages.by_name(table, options.language)
    if found := languages.by_extension(table, source):
        return found
    if not source.is_file():
        read_source(source)  # raises an error that says what was found there
    known = ", ".join(extension for language in table for extension in language.extensions)
    raise CannotRun(
        f"{source}: found an unknown kind of file, expected {known}; "
        "name its --language, or put a command after --"
    )


def _run_suite(
    trials: Trials[Case], built: Built | None, options: Options, watch: Watcher
) -> Judgement:
    """Run the cases and mark the groups. Then shrink and diagnose the first failure, if any."""
    suite, whole_suite = trials.suite, options.only is None
    cases = options.cases(suite)
    failure = trials.first_failure(cases, lambda passed: watch("running", passed, len(cases)))
    passed = failure.passed if failure else len(cases)

    members: dict[str, list[Case]] = {}
    for case in cases if options.every_group else ():
        members.setdefault(suite.group(case), []).append(case)
    groups = {}
    for name, group in members.items():
        watch(f"marking {name}", passed, len(cases))
        groups[name] = not (failure and trials.first_failure(group))

    seconds = max((attempt.seconds for attempt in trials.seen.values()), default=0)
    written = max((attempt.output_bytes for attempt in trials.seen.values()), default=0)
    judgement = Judgement(
        "AC", len(cases), passed, seconds=seconds, groups=groups, output_bytes=written
    )
    if not failure:
        guarantee = suite.guarantee() if whole_suite else "Only this case was run."
        if options.prove:
            watch("proving", passed, len(cases))
            judgement = replace(judgement, proof=options.prove(built, trials.pool))
        return replace(judgement, guarantee=guarantee, hints=hints_for_output_size(written))
    if whole_suite and options.shrink:
        watch("shrinking the failure", passed, len(cases))
        failure = trials.shrunk(failure)
    diagnosis = Diagnosis(None, [], [])
    if options.diagnose:
        watch("looking for its cause", passed, len(cases))
        diagnosis = diagnose(trials, failure, built, whole_suite)
    case, attempt = failure.case, failure.attempt
    assert attempt.fault
    return replace(
        judgement,
        verdict=attempt.ruling,
        reason=attempt.fault.reason,
        counterexample=Counterexample(case, suite.files(case), attempt.expected, attempt.got),
        stderr=attempt.errors,
        shrunk_fully=failure.shrunk_fully or not whole_suite,
        misreading=diagnosis.misreading,
        would_pass_with=diagnosis.layouts,
        hints=diagnosis.hints,
    )


_DEFAULTS = Options()

# How a program is built and limited. The command that replays a failure repeats these.
RUNNING = (
    Option(
        "time_limit",
        "CPU time for each case (default: %(default)s)",
        _DEFAULTS.time_limit,
        metavar="S",
        convert=seconds,
    ),
    Option(
        "memory_limit",
        "memory for each case (default: %(default)s)",
        _DEFAULTS.memory_limit,
        metavar="MB",
        convert=positive,
    ),
    Option("language", "such as c++ or pypy (default: by the extension)", metavar="NAME"),
    Option("languages", "a TOML file that adds or changes languages", metavar="FILE"),
)
JUDGING = (
    *RUNNING,
    Option("jobs", "programs at once (default: one a core)", metavar="N", convert=positive),
    Option("no_shrink", "report the first failing case as it is", False),
    Option("prove", "try to prove an accepted Python program; no verdict changes", False),
    Option("seed", "for the generated cases (default: 0)", 0, metavar="N", convert=int),
)


def suite_and_options(puzzle: Puzzle[Any], arguments: Arguments) -> tuple[Suite[Any], Options]:
    """`arguments` holds the puzzle's options for the judge, its `case_option`, and `JUDGING`."""
    suite = puzzle.suite(arguments)
    names_a_case = getattr(arguments, puzzle.case_option.name) is not None
    only = puzzle.chosen_case(suite, arguments) if names_a_case else None
    if arguments.languages is not None:
        note_input(arguments.languages)
    return suite, Options(
        only=only,
        prove=puzzle.program_prover(arguments) if arguments.prove else None,
        time_limit=arguments.time_limit,
        memory_limit=arguments.memory_limit,
        jobs=arguments.jobs,
        shrink=not arguments.no_shrink,
        language=arguments.language,
        languages=arguments.languages,
    )
