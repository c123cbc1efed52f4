"""The contracts and loop invariants of solvers/snakes.py. The code itself is read from its file.

Each function is executed symbolically against its contract, and a caller sees only the contract.
That gives conditions, which source_claim.py has Z3 prove. An invariant is a function of a loop's
variables and of `turns`, the number of iterations so far.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import z3

from ....models.data import SLIDES, VERDICTS, Board, Scenario, Slides
from ...smt.containers import attribute
from ...smt.executor import Loop
from ...smt.formulas import Defined, Term, all_of, any_of, every, implies, negation, some, when
from ...smt.invariants import Invariant, conditions, require_all
from ...smt.objects import Instance, record
from ...smt.paths import Condition, Path, Refusal, current
from ...smt.sequences import Bytearray, Bytes, Items, content
from ...smt.subject import Subject
from ...smt.values import Number, Routine, Unknown, integer
from .source_spec import Links, Move, Race, Sets, link

SIZE = z3.Int("cells")
Clauses = dict[str, Term]  # the parts of a contract or an invariant, by what a failure calls them


def _function(name: str, arity: int, sort: Callable[[], Term] = z3.IntSort) -> Term:
    """Declare an uninterpreted function of integers."""
    return z3.Function(name, *[z3.IntSort()] * arity, sort())


def _flags(member: Callable[[Term], Term]) -> Bytes:
    """Write a set of cells as the solver does: one byte a cell."""
    return Bytes(SIZE, lambda cell: when(member(cell), 1, 0))


def _is_set(value: object, member: Callable[[Term], Term]) -> Term:
    """Say that one of the solver's values is the set of the cells for which `member` holds."""
    return _flags(member).same(content(value))


def _unknown_pairs(name: str) -> Items:
    """Make a list of any length, of any pairs of integers."""
    a, b = _function(f"{name}.a", 1), _function(f"{name}.b", 1)
    length = z3.Int(f"{name}.length")
    return Items(length, lambda k: (Number(a(k)), Number(b(k))))


def _numbers(length: Term, at: Term) -> Any:
    return Items(length, lambda k: Number(at(k)))


def _ends(pairs: Any) -> Links:
    """View one of the solver's lists of pairs as the specification's `Links`."""
    if not isinstance(pairs, Items):
        raise Refusal("something else where a list of links should be")
    return Links(pairs.length, lambda k: tuple(map(integer, pairs.at(k))))


# ---- upward


def _upward_contract(pairs: Links, joins: Defined) -> Clauses:
    """Say that `pairs` lists just the links in `joins`, with the highest first."""

    def is_link(k: Term) -> Term:
        lower, higher = pairs.at(k)
        return all_of([lower >= 0, lower < higher, higher < SIZE, joins(lower, higher)])

    def is_listed(lower: Term, higher: Term) -> Term:
        def is_at(k: Term) -> Term:
            return all_of([pairs.at(k)[0] == lower, pairs.at(k)[1] == higher])

        return implies(joins(lower, higher), some(pairs.length, is_at))

    def in_order(j: Term, k: Term) -> Term:
        return implies(j < k, pairs.at(j)[1] >= pairs.at(k)[1])

    return {
        "each pair is a link": all_of([pairs.length >= 0, every(pairs.length, is_link)]),
        "each link is listed": every(SIZE, lambda a: every(SIZE, lambda b: is_listed(a, b))),
        "the highest comes first": every(
            pairs.length, lambda j: every(pairs.length, lambda k: in_order(j, k))
        ),
    }


def upward(solver: Subject) -> list[Condition]:
    """Return the conditions under which `upward` meets its contract, for any links on the board."""
    links = _unknown_pairs("links")
    given = _ends(links)
    joins = link("link", SIZE, given)

    def on_the_board(k: Term) -> Term:
        return all_of(all_of([end >= 1, end <= SIZE]) for end in given.at(k))

    def run(path: Path) -> None:
        path.assume(SIZE >= 1, given.length >= 0, every(given.length, on_the_board))
        path.assume(every(SIZE, lambda a: every(SIZE, lambda b: joins.definition(a, b))))
        result = solver.call_leaving_globals(solver["upward"], links)
        path.place = solver.executor.returned
        require_all(_upward_contract(_ends(result), joins), "in the result")

    return conditions(solver, run)


# ---- plain_mover


def mover(solver: Subject, slides: Slides, specified: Slides) -> list[Condition]:
    """Return the conditions under which `plain_mover(board, slides)` makes the specified move.

    They should hold only if `specified` is the same reading as `slides`. The four invariants are
    those of the mover's four loops, in the order of the source.
    """
    listed = {name: _unknown_pairs(name) for name in ("ladders", "snakes")}
    ladder, snake = joins = [link(name[:-1], SIZE, _ends(pairs)) for name, pairs in listed.items()]
    held = _function("held", 1, z3.BoolSort)
    move = Move(SIZE, ladder, snake, specified, held)
    ladders, snakes = results = [_unknown_pairs(f"upward.{name}") for name in listed]
    chain = slides == "chain"
    reached = move.passes if chain else move.arrives

    def upward_contract(links: object) -> Items:
        solver.require_unchanged()
        for given, relation, result in zip(listed.values(), joins, results, strict=True):
            if links is given:
                current().assume(*_upward_contract(_ends(result), relation).values())
                return result
        raise Refusal("`upward` of anything but the board's ladders or snakes")

    def among(pairs: Items, turns: Term, test: Callable[[Term, Term], Term]) -> Term:
        return some(turns, lambda k: test(*_ends(pairs).at(k)))

    def climbing(loop: Loop, turns: Term) -> Clauses:
        def marked(cell: Term) -> Term:
            climbed = among(ladders, turns, lambda foot, top: all_of([top == cell, held(foot)]))
            return any_of([all_of([cell > 0, held(cell - 1)]), climbed])

        return {"`arrived` holds the steps and the climbs so far": _is_set(loop["arrived"], marked)}

    def sliding(loop: Loop, turns: Term) -> Clauses:
        def marked(cell: Term) -> Term:
            slid = among(snakes, turns, lambda tail, head: all_of([tail == cell, reached(head)]))
            return any_of([chain and move.arrives(cell), slid])

        return {"`slid` holds the slides so far": _is_set(loop["slid"], marked)}

    def clearing(loop: Loop, turns: Term) -> Clauses:
        def marked(cell: Term) -> Term:
            cleared = some(turns, lambda k: integer(loop.item(k)) == cell)
            return all_of([reached(cell), negation(cleared)])

        return {"`arrived` has lost the heads so far": _is_set(loop["arrived"], marked)}

    def joining(loop: Loop, turns: Term) -> Clauses:
        def marked(cell: Term) -> Term:
            joined = among(snakes, turns, lambda tail, head: tail == cell)
            stays = all_of([move.arrives(cell), negation(move.head(cell))])
            return any_of([stays, all_of([joined, content(loop["slid"]).at(cell) == 1])])

        return {"`arrived` has gained the tails so far": _is_set(loop["arrived"], marked)}

    def run(path: Path) -> None:
        used = [move.arrives, move.head]
        if "chain" in (slides, specified):
            used.append(move.passes)
        path.assume(SIZE >= 1, *(every(SIZE, defined.definition) for defined in used))
        fields = [listed.get(name, Unknown(f"the board's `{name}`")) for name in Board._fields]
        board = record(solver["Board"], fields)
        made = solver.call_leaving_globals(solver["plain_mover"], board, slides)
        memory = solver.memory(made)
        before, result = memory.snapshot(), solver.call_leaving_globals(made, _flags(held))
        path.place = solver.executor.returned
        if before.differences(memory.snapshot()) or type(result) is not Bytes:
            raise Refusal("a mover that remembers anything, or whose result is not `bytes`")
        path.require("the result is the specified move", _is_set(result, move.rests))

    invariants = [*map(Invariant, (climbing, sliding, clearing, joining))]
    return conditions(solver, run, invariants, {solver["upward"].node: upward_contract})


# ---- Sweep


class SweepProofs:
    """The proofs about `Sweep`, for any mover that takes R(t) to R(t + 1)."""

    def __init__(self, solver: Subject) -> None:
        self.solver = solver
        self.sets = Sets(SIZE, _function("on", 2, z3.BoolSort))
        self._sound: dict[object, Clauses] = {}

    def after(self, moves: Term) -> Callable[[Term], Term]:
        """Return the test for the cells that a token can be on after so many moves."""
        return lambda cell: self.sets.on(moves, cell)

    def known(self, sweep: Instance) -> Term:
        """Return the highest total that has a fate."""
        return content(attribute(sweep, "fates")).length - 1

    def sound(self, sweep: Instance) -> Clauses:
        """Return the class invariant, which holds between calls and in the loop of `extend`."""
        key = self.solver.memory(sweep).snapshot().key()
        if key not in self._sound:  # building formulas costs more than proving them
            self._sound[key] = self._clauses(sweep)
        return self._sound[key]

    def _clauses(self, sweep: Instance) -> Clauses:
        sets, solver, last = self.sets, self.solver, self.known(sweep)
        fates, period = content(attribute(sweep, "fates")), integer(attribute(sweep, "period"))
        marked, marked_at = attribute(sweep, "_mark")
        at = integer(marked_at)

        def is_right(t: Term) -> Term:
            fate = when(
                sets.hit(t), solver["WINS"], when(sets.alive(t), solver["GOES_ON"], solver["LOSES"])
            )
            return implies(t > 0, fates.at(t) == fate)

        is_a_set = all_of([at >= 0, at <= last, _is_set(marked, self.after(at))])
        return {
            "every fate is right": all_of([last >= 0, every(fates.length, is_right)]),
            "`cells` is the last set": implies(
                period == 0, _is_set(attribute(sweep, "cells"), self.after(last))
            ),
            "the sets repeat with `period`": any_of(
                [period == 0, all_of([period > 0, period <= last, sets.same(last, last - period)])]
            ),
            "the mark is an earlier set": any_of([content(marked).length == 0, is_a_set]),
        }

    def new(self, path: Path) -> Instance:
        """Construct a Sweep, with a mover that stands for any right one."""
        made: list[Instance] = []

        def move(cells: object) -> Bytes:
            self.solver.require_unchanged()
            if not made:
                raise Refusal("a move before the Sweep is made")
            if type(cells) is Bytearray:
                raise Refusal("a move from anything but `bytes`")
            last = self.known(made[0])
            path.require("the mover is given the last set", _is_set(cells, self.after(last)))
            return _flags(self.after(last + 1))

        path.assume(SIZE >= 1, self.sets.start())
        made.append(
            self.solver.call_leaving_globals(self.solver["Sweep"], Number(SIZE), Routine(move))
        )
        return made[0]

    def any_sound(self, sweep: Instance) -> None:
        """Forget every number and byte string in a Sweep, and assume only the class invariant."""
        memory = self.solver.memory(sweep)
        snapshot = memory.snapshot()
        memory.restore(snapshot.forgetting(set(snapshot.leaves)))
        current().assume(*self.sound(sweep).values())

    def method(self, path: Path, name: str, argument: object) -> tuple[Instance, Any]:
        """Call a method on any sound Sweep, which must be left sound and in the same form."""
        sweep = self.new(path)
        self.any_sound(sweep)
        memory = self.solver.memory(sweep)
        self._entry = memory, memory.snapshot()
        result = self.solver.call_leaving_globals(attribute(sweep, name), argument)
        path.place = self.solver.executor.returned
        self.require_sound(sweep, "at the end")
        return sweep, result

    def require_sound(self, sweep: Instance, when: str) -> None:
        """Require the Sweep that the method was called on: sound, with its mover and its form."""
        memory, before = self._entry
        self.solver.require_unchanged()
        if sweep is not memory.root:
            raise Refusal("a second Sweep")
        before.differences(memory.snapshot())
        require_all(self.sound(sweep), when)

    def init(self) -> list[Condition]:
        """Return the conditions under which a new Sweep is sound."""

        def run(path: Path) -> None:
            require_all(self.sound(self.new(path)), "at the start")

        return conditions(self.solver, run)

    def extend(self) -> list[Condition]:
        """Return the conditions under which `extend(total)` ends, and gives the total a fate."""
        total = z3.Int("total")

        def unfold(loop: Loop, turns: Term) -> list[Term]:
            last, period = self.known(loop["self"]), integer(attribute(loop["self"], "period"))
            alive = map(self.sets.alive.definition, (last + 1, last + 1 - period))
            return [*alive, self.sets.repeats(last, last - period)]

        def run(path: Path) -> None:
            sweep, result = self.method(path, "extend", Number(total))
            path.require("nothing is returned", result is None)
            path.require("the total has a fate", total <= self.known(sweep))

        invariant = Invariant(
            lambda loop, turns: self.sound(loop["self"]),
            unfold,
            variant=lambda loop: total - self.known(loop["self"]),
        )
        return conditions(self.solver, run, [invariant])

    def verdict(self) -> list[Condition]:
        """Return the conditions under which `verdict` gives the specified one, for any rolls."""
        rounds, rolls = z3.Int("rounds"), [_function(name, 1) for name in Scenario._fields]
        race = Race(self.sets, rounds, *rolls)
        scenario = record(self.solver["Scenario"], [_numbers(rounds, row) for row in rolls])

        def extend_contract(sweep: Instance, total: object) -> None:
            self.require_sound(sweep, "before `extend`")
            self.any_sound(sweep)
            current().assume(integer(total) <= self.known(sweep))

        def holds(loop: Loop, turns: Term) -> Clauses:
            totals = zip(
                (integer(loop["first"]), integer(loop["second"])), race.totals, strict=True
            )
            return {
                **self.sound(loop["self"]),
                "the totals are right": all_of(
                    all_of([value >= 0, value == total(turns)]) for value, total in totals
                ),
                "no round has decided the game": race.verdict(0) == race.verdict(turns),
            }

        def unfold(loop: Loop, turns: Term) -> list[Term]:
            totals = [total.definition(turns + 1) for total in race.totals]
            return [*totals, race.verdict.definition(turns)]

        def run(path: Path) -> None:
            path.assume(
                rounds >= 0, every(rounds, lambda k: all_of(roll(k) >= 1 for roll in rolls))
            )
            path.assume(*(total.definition(0) for total in race.totals))
            _, result = self.method(path, "verdict", scenario)
            is_verdict = type(result) is str and result in VERDICTS
            right = is_verdict and race.verdict(0) == VERDICTS.index(result)
            path.require("the verdict is the sweep's", right)

        contracts = {attribute(self.solver["Sweep"], "extend").node: extend_contract}
        return conditions(self.solver, run, [Invariant(holds, unfold)], contracts)


def proofs(solver: Subject) -> Iterator[tuple[str, list[Condition]]]:
    """Yield the name of each function of the solver, with the conditions that prove it."""
    yield "upward", upward(solver)
    for slides in SLIDES:
        yield f"plain_mover ({slides})", mover(solver, slides, slides)
    yield from sweep_proofs(solver)


def sweep_proofs(solver: Subject) -> Iterator[tuple[str, list[Condition]]]:
    """Yield the proofs of `Sweep`'s methods, which do not depend on the mover's code."""
    sweeps = SweepProofs(solver)
    yield "Sweep.__init__", sweeps.init()
    yield "Sweep.extend", sweeps.extend()
    yield "Sweep.verdict", sweeps.verdict()
