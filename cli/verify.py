"""`puzzleproof verify`: run the claims or the mutants, and report them."""

from __future__ import annotations

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import NamedTuple

from rich import box
from rich.table import Table
from rich.text import Text

from ..errors import UsageError, printable
from ..verify.claims import DEEP_TIMEOUT, TIMEOUT, Claim, Result, Settings
from ..verify.claims.report import (
    OwnVerification,
    Report,
    Verification,
    failure,
    junit,
    strength,
    summary,
)
from ..verify.mutation import Finding, Mutant, covering, mutants, time_limit, try_mutants
from ..verify.options import Arguments, positive, seconds
from ..verify.progress import told_to
from ..verify.registry import BUILT_IN, UnknownClaim, built_in, is_file, select
from ..verify.smt.second_opinion import confirm
from .choosing import (
    SOLVER,
    add_settings,
    chosen,
    options_of_built_ins,
    refuse_settings,
    solver_options,
)
from .files import Folder, Output
from .parsing import Parser, Status, typed
from .terminal import console, progress

STYLES = {"holds": "green", "refuted": "bold red", "undecided": "bold yellow"}


def main(parser: Parser, words: list[str]) -> int:
    add = parser.add_argument
    add("names", nargs="*", metavar="PUZZLE|CLAIM|FILE.py", help="default: every built-in claim")
    add("--list", action="store_true", help="show the claims without checking them")
    add("--deep", action="store_true", help="larger bounds and more cases; takes minutes")
    add("--seed", type=int, default=0, metavar="N", help="for the generated cases (default: 0)")
    add(
        "--timeout",
        type=typed(seconds),
        metavar="S",
        help=f"for each claim (default: {TIMEOUT}; deep: {DEEP_TIMEOUT})",
    )
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--junit", metavar="FILE", help="also write a JUnit XML report")
    add("--html", metavar="FILE", help="also write the report as one self-contained page")
    add("--smt2", metavar="DIR", help="also write every SMT query, as SMT-LIB")
    add("--second-opinion", action="store_true", help="have cvc5 decide the SMT queries too")
    add("--mutants", action="store_true", help="see that the claims catch broken solvers; slow")
    add("--sample", type=typed(positive), metavar="N", help="try only N mutants, drawn with --seed")
    add("--only", action="append", metavar="FILE", help="try only this file's; may be repeated")
    add("--recheck", action="store_true", help="try the equivalent ones against every claim too")
    parser.add_options([SOLVER, *options_of_built_ins("solver")])
    add_settings(parser)
    args = Arguments(**vars(parser.parse_intermixed_args(words)))
    solver_options(args, next(iter(args.names), None))  # refuses any that has no solver
    outputs = args.second_opinion or (args.junit, args.html, args.smt2) != (None, None, None)
    if (args.list and args.mutants) or ((args.list or args.mutants) and outputs):
        parser.error("--list and --mutants write no report but their own, plain or with --json")
    if (args.sample or args.only or args.recheck) and not args.mutants:
        parser.error("--sample, --only and --recheck need --mutants")
    if args.second_opinion:
        import_module("cvc5")  # better missed now than after the claims have run

    if args.solver is None and not any(map(is_file, args.names)):
        refuse_settings(args)
        claims = _selected(args.names)
        if not args.mutants:
            return _verify(args, Verification(claims))
        plan = _plan_mutants(args, claims)
        return _verify(args, Verification(list(filter(plan.needs, claims))), plan)
    if len(args.names) != 1 or args.mutants:
        parser.error("a puzzle file or --solver goes with one puzzle, and without --mutants")
    with chosen(args.names[0], args) as puzzle:
        return _verify(args, OwnVerification(puzzle, args.solver))


def _selected(names: list[str]) -> list[Claim]:
    try:
        return select(names)
    except UnknownClaim as unknown:
        near = get_close_matches(str(unknown), [*BUILT_IN, *(claim.id for claim in select())], 1)
        advice = f"did you mean {near[0]}?" if near else "--list shows them"
        cause = f"found '{unknown}', expected a puzzle, a claim or a FILE.py; {advice}"
        raise UsageError(cause) from None


def _verify(args: Arguments, verification: Verification, plan: Plan | None = None) -> int:
    keep_queries = bool(args.smt2 or args.second_opinion)
    settings = Settings.chosen(args.deep, args.seed, args.timeout, keep_queries)
    if args.list:
        listed = verification.listing(settings)
        _print_json(listed) if args.json else _show_list(listed)
        return Status.OK

    xml, page = (None if path is None else Output(path) for path in (args.junit, args.html))
    queries = None if args.smt2 is None else _query_folder(args.smt2, verification.claims)
    results = _check(verification, settings)
    if args.second_opinion:
        with progress(
            "Asking cvc5", sum(len(result.queries) for result in results.values())
        ) as bar:
            confirm(list(results.values()), bar.advance)
    report = verification.report(results, settings)
    if plan and report.holds:
        return _run_mutants(plan, results, settings, args)
    if xml:  # the files first: a reader of the table may stop listening
        xml.write(junit(report))
    if page:
        page.write(report.page())
    if queries:
        files = {
            f"{name}.{number:03}.{re.sub(r'[^A-Za-z0-9]+', '-', query.name)[:150]}.smt2": query.smt2
            for name, result in results.items()
            for number, query in enumerate(result.queries, 1)
        }
        queries.write(files)
        print(f"SMT-LIB files written: {len(files)}", file=sys.stderr)
    _print_json(report) if args.json else _show_results(report)
    if any(entry["status"] == "refuted" for entry in report.claims):
        return Status.WRONG
    return Status.OK if report.holds else Status.UNDECIDED


def _query_folder(path: str, claims: Sequence[Claim]) -> Folder:
    names = rf"({'|'.join(re.escape(claim.id) for claim in claims)})\.\d{{3,}}\.[\w-]+\.smt2"
    return Folder(
        path, "verify", names, lambda _, text: "\n(set-info :status " in f"\n{text[:500]}"
    )


def _check(verification: Verification, settings: Settings) -> dict[str, Result]:
    results: dict[str, Result] = {}
    started: list[str] = []
    with progress("Checking claims", len(verification.claims)) as bar:

        def show(doing: str = "") -> None:
            running = [name for name in started if name not in results]
            bar.show(", ".join([*running, doing] if doing else running))

        def start(claim: Claim) -> None:
            started.append(claim.id)
            show()

        with told_to(show):
            for claim, result in verification.check(settings, start):
                results[claim.id] = result
                bar.advance()
                show()
    return results


def _print_json(report: Report) -> None:
    print(
        json.dumps(
            {"about": report.about, "claims": report.claims, "notes": report.notes}, indent=2
        )
    )


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in headings[:-1]:
        table.add_column(heading, no_wrap=True, justify="right" if heading == "time" else "left")
    table.add_column(headings[-1], overflow="fold")
    return table


def _show_list(report: Report) -> None:
    table = _table("claim", "strength", "statement and scope")
    for claim in report.claims:
        about = Text.assemble(
            claim["statement"], "\n", (f"Scope: {printable(claim['scope'])}", "dim")
        )
        table.add_row(printable(claim["id"]), claim["strength"], about)
    console().print(table)


def _show_results(report: Report) -> None:
    out = console()
    table = _table("claim", "status", "strength", "time", "scope")
    for entry in report.claims:
        status = Text(entry["status"], STYLES[entry["status"]])
        table.add_row(
            printable(entry["id"]),
            status,
            strength(entry),
            f"{entry['seconds']:.1f} s",
            printable(entry["scope"]),
        )
    out.print(table)
    for entry in report.claims:
        if "table" in entry:  # it shows the facts
            headings, *rows = entry["table"]
            table = _table(*headings)
            for row in rows:
                table.add_row(*map(printable, row))
            out.print("", f"{printable(entry['id'])}:", table, sep="\n")
            continue
        for name, fact in entry["facts"].items():
            if isinstance(fact, Mapping) and fact:  # a breakdown, such as the mix of the cases
                parts = ", ".join(f"{part} {number}" for part, number in fact.items())
                out.print("", printable(f"{entry['id']}, {name}: {parts}."), sep="\n")
    if asked := [entry for entry in report.claims if "second_opinion" in entry]:
        out.print("\nSecond opinion of cvc5:")
    for entry in asked:
        counts = Counter(query["opinion"] for query in entry["second_opinion"])
        out.print(
            f"  {entry['id']}: {', '.join(f'{n} {opinion}' for opinion, n in counts.items())}"
        )
        for query in entry["second_opinion"]:
            if query["opinion"] != "confirmed":
                out.print(f"    {query['opinion']}: {query['query']}")
    for entry in report.claims:
        if entry["status"] != "holds":
            out.print(
                f"\n{printable(entry['id'])} is {entry['status']}", style=STYLES[entry["status"]]
            )
            out.print(failure(entry), soft_wrap=True)
    out.print(
        "",
        *map(printable, [report.subject, *report.notes]),
        Text(summary(report.claims), "bold"),
        sep="\n",
    )


# ---- --mutants


class Plan(NamedTuple):
    """The mutants to try, and the claims to try them on."""

    mutants: list[Mutant]
    claims: dict[str, list[Claim]]  # by file, in the order to try them

    def needs(self, claim: Claim) -> bool:
        return any(claim in self.claims[mutant.file] for mutant in self.mutants)


def _plan_mutants(args: Arguments, claims: list[Claim]) -> Plan:
    chosen = {claim.puzzle for claim in claims}
    cores = [core for name in BUILT_IN if name in chosen for core in built_in(name).cores()]
    # Some mutants of a shared file show in one puzzle only, so it needs all that share it.
    shared = {core.file for name in set(BUILT_IN) - chosen for core in built_in(name).cores()}
    by_id, trials = {claim.id: claim for claim in claims}, {}
    for file, covers in covering(cores).items():
        ids = [name for name in dict.fromkeys([*covers, *args.names]) if name in by_id]
        if ids and file not in shared:
            trials[file] = [by_id[name] for name in ids]
    if not trials:
        raise UsageError("found no code to change: mutants are made of the built-in solvers")
    for file in args.only or ():
        if file not in trials:
            raise UsageError(f"found --only {file}, expected one of {', '.join(trials)}")
    every = [mutant for mutant in mutants(cores) if mutant.file in (args.only or trials)]
    if args.sample and args.sample < len(every):
        every = sorted(random.Random(args.seed).sample(every, args.sample))
    return Plan(every, trials)


def _run_mutants(
    plan: Plan, sound: Mapping[str, Result], settings: Settings, args: Arguments
) -> int:
    """Try the mutants and report. `sound` has the claims' results on the unchanged source."""

    def limited(claim: Claim) -> Settings:
        """Let `--timeout` only raise the limit, since running out of time counts as a kill."""
        return settings._replace(timeout=max(time_limit(sound[claim.id]), args.timeout or 0))

    files = {mutant.file for mutant in plan.mutants}
    trials = {file: [(claim, limited(claim)) for claim in plan.claims[file]] for file in files}
    found: dict[Mutant, Finding] = {}
    with progress("Trying mutants", len(plan.mutants)) as bar:
        for mutant, finding in try_mutants(plan.mutants, trials, args.recheck):
            found[mutant] = finding
            bar.advance()
            bar.show(f"{sum(known.kind == 'survived' for known in found.values())} survived")
    findings = {mutant: found[mutant] for mutant in plan.mutants}
    _print_findings_as_json(findings) if args.json else _show_findings(findings)
    survived = any(finding.kind == "survived" for finding in findings.values())
    return Status.WRONG if survived else Status.OK


def _print_findings_as_json(findings: Mapping[Mutant, Finding]) -> None:
    listed = [
        {"file": mutant.file, "line": mutant.line, "operator": mutant.operator}
        | {"diff": mutant.diff, "fate": finding.kind, "detail": finding.detail}
        for mutant, finding in findings.items()
    ]
    killed = sum(finding.killed for finding in findings.values())
    print(json.dumps({"killed": killed, "total": len(findings), "mutants": listed}, indent=2))


def _show_findings(findings: Mapping[Mutant, Finding]) -> None:
    for kind in "equivalent", "survived":
        for mutant, finding in findings.items():
            if finding.kind == kind:
                why = finding.detail or "no claim refutes it, and it is not listed"
                print(f"{kind.upper()} {mutant.file}:{mutant.line}: {why}\n{mutant.diff}")
    counts = Counter(finding.kind for finding in findings.values())
    killed = sum(finding.killed for finding in findings.values())
    print(
        f"{killed:,} of {len(findings):,} mutants killed ({counts['refuted']:,} refuted, "
        f"{counts['hangs']} hang, {counts['does not load']} do not load), "
        f"{counts['equivalent']} listed as equivalent, {counts['survived']} survived."
    )
