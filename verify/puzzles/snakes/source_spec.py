"""What the snakes solver is to compute. Cells are indices: cell 1 is 0, and the goal is size - 1.

The same text is read in two ways. With terms for the sizes, it is what `snakes.source` proves the
code against. With numbers, it evaluates, and `tie_to_the_model` compares it with the model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

import z3

from ....models.data import SLIDES, VERDICTS, Board, Scenario, Slides
from ....models.snakes import Track
from ....solvers.formats.writers import map_text
from ...claims import Run, expect
from ...smt.formulas import Defined, Term, all_of, any_of, every, implies, negation, some, when
from .matches import Match, every_board, minimax, reachable

FIRST, SECOND, NOBODY = map(VERDICTS.index, ("First", "Second", "None"))
TIED_MOVES, TIED_GAMES = 3220, 1911


class Links(NamedTuple):
    """A list of links, of any length."""

    length: Term
    at: Callable[[Term], Term]


def link(name: str, size: Term, links: Links) -> Defined:
    """Define whether a link joins a lower cell and a higher one, whichever end is listed first."""

    def joins(lower: Term, higher: Term) -> Term:
        def is_it(k: Term) -> Term:
            a, b = (end - 1 for end in links.at(k))
            return any_of([all_of([a == lower, b == higher]), all_of([b == lower, a == higher])])

        return all_of([lower < higher, some(links.length, is_it)])

    return Defined(name, size, joins)


class Move:
    """Where a token can rest, one move after it was on one of the `held` cells.

    A token `arrives` on a cell by a step or a climb, `passes` each cell that it arrives on or that
    a chain of slides takes it to, and `rests` where the move ends.
    """

    def __init__(
        self, size: Term, ladder: Defined, snake: Defined, slides: Slides, held: Callable[..., Term]
    ) -> None:
        def arrives(cell: Term) -> Term:
            climbs = some(size, lambda foot: all_of([ladder(foot, cell), held(foot)]))
            return any_of([all_of([cell > 0, held(cell - 1)]), climbs])

        def slid_onto(cell: Term, sliding: Defined) -> Term:
            return some(size, lambda head: when(snake(cell, head), lambda: sliding(head), False))

        def passes(cell: Term) -> Term:
            """A tail is below its head, so this has one solution."""
            return any_of([self.arrives(cell), slid_onto(cell, self.passes)])

        def rests(cell: Term) -> Term:
            free = negation(self.head(cell))
            if slides == "chain":
                return all_of([self.passes(cell), free])
            return any_of([all_of([self.arrives(cell), free]), slid_onto(cell, self.arrives)])

        self.arrives = Defined("arrives", size, arrives)
        self.passes: Defined = Defined("passes", size, passes)
        self.head = Defined("head", size, lambda cell: some(size, lambda tail: snake(tail, cell)))
        self.rests = rests


class Sets:
    """`on(t, cell)`: a token can be there after exactly t moves. That is R(t), with the goal."""

    def __init__(self, size: Term, on: Callable[[Term, Term], Term]) -> None:
        self.size, self.on = size, on
        self.alive = Defined("alive", size, lambda t: some(size, lambda cell: on(t, cell)))

    def hit(self, t: Term) -> Term:
        return self.on(t, self.size - 1)

    def start(self) -> Term:
        return every(self.size, lambda cell: self.on(0, cell) == (cell == 0))

    def same(self, a: Term, b: Term) -> Term:
        return every(self.size, lambda cell: self.on(a, cell) == self.on(b, cell))

    def repeats(self, a: Term, b: Term) -> Term:
        """Each set is a function of the one before."""
        return implies(all_of([a >= 0, b >= 0, self.same(a, b)]), self.same(a + 1, b + 1))


class Race:
    """The verdict by the sweep of `snakes.theorem`, as an index into `VERDICTS`.

    `totals[player](k)` is the sum of a player's first k rolls. `verdict(k)` is the game's verdict,
    given that the first k rounds decide nothing.
    """

    def __init__(self, sets: Sets, rounds: Term, *rolls: Callable[[Term], Term]) -> None:
        def totals(player: int) -> Defined:
            def total(k: Term) -> Term:
                return when(k <= 0, 0, lambda: self.totals[player](k - 1) + rolls[player](k - 1))

            return Defined(f"total{player}", sets.size, total, z3.IntSort)

        def turn(player: int, k: Term, later: Callable[[], Term]) -> Term:
            t = self.totals[player](k + 1)
            wins, loses = (FIRST, SECOND) if player == 0 else (SECOND, FIRST)
            return when(sets.hit(t), wins, lambda: when(sets.alive(t), later, loses))

        def verdict(k: Term) -> Term:
            def second() -> Term:
                return turn(1, k, lambda: self.verdict(k + 1))

            return when(k >= rounds, NOBODY, lambda: turn(0, k, second))

        self.totals: list[Defined] = [totals(0), totals(1)]
        self.verdict: Defined = Defined("verdict", sets.size, verdict, z3.IntSort)


def _small_boards() -> Iterator[Board]:
    """Yield each board of up to 3 cells, or of 4 with one kind of link, and a few untidy ones."""
    for cells in range(1, 5):
        yield from (b for b in every_board(cells) if cells < 4 or not (b.ladders and b.snakes))
    for a, b in product(range(1, 4), repeat=2):
        yield from (Board(1, 4, ladders=((a, b),)), Board(1, 4, snakes=((a, b),)))
    yield from (Board(1, 4, ((1, top),), ((3, 2), (2, 1))) for top in (2, 3, 4))


def tie_to_the_model(run: Run) -> None:
    """Evaluate the specified move and verdict on small cases, and compare them with the model's."""
    moves = games = 0
    for board in _small_boards():
        size = board.cells
        ladder, snake = (
            link("", size, Links(len(links), links.__getitem__))
            for links in (board.ladders, board.snakes)
        )
        sets = [set(members) for n in range(size + 1) for members in combinations(range(size), n)]
        for slides in SLIDES:
            track = Track(board, slides)
            for held in sets:
                rests = Move(size, ladder, snake, slides, held.__contains__).rests
                got = {cell + 1 for cell in range(size) if rests(cell)}
                if got != (expected := track.moves({cell + 1 for cell in held})):
                    case = {"map": map_text(board), "slides": slides, "from_indices": held}
                    expect(got, expected, of="the specified move, against the model", **case)
                moves += 1
    run.pin("moves that tie the specification to the model", moves, TIED_MOVES)

    scenarios = [
        Scenario(rolls[:rounds], rolls[rounds:])
        for rounds in range(3)
        for rolls in product((1, 2, 3), repeat=2 * rounds)
    ]
    for board in (*every_board(1), *every_board(2), *every_board(3), Board(1, 5), Board(1, 6)):
        swept = list(islice(reachable(Track(board)), 8))
        known = Sets(board.cells, lambda t, cell, swept=swept: cell + 1 in swept[t])  # type: ignore[misc]
        repeats = all(known.repeats(a, b) for a, b in product(range(7), repeat=2))
        expect(known.start() and repeats, True, of="the facts about R(t)", map=map_text(board))
        for scenario, value in zip(scenarios, minimax(board, scenarios), strict=True):
            race = Race(known, len(scenario.first), *(row.__getitem__ for row in scenario))
            if (specified := VERDICTS[race.verdict(0)]) != value:
                files = Match(board, scenario, "chain").files()
                expect(specified, value, of="the specified verdict, against the model", **files)
            games += 1
    run.pin("games that tie the specification to the model", games, TIED_GAMES)
