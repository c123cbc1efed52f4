"""Snakes written as logic, in three independent ways: one for each claim in algorithm_claims.py."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from functools import cache
from itertools import combinations, count, pairwise, product

import z3

from ....models.data import Board, Scenario, Slides, Verdict
from ....models.snakes import Track, opening
from ...checker import theorem
from ...checker.logic import Formula, Predicate
from ...checker.theorem import DRAW, WIN
from ...smt.formulas import Term, all_of, any_of, implies, negation
from .matches import Match, balanced_matches

# ---- The theorem's formulas, which the checker states, read by Z3 and on a real game

CELL = z3.DeclareSort("Cell")


def _read(formula: Formula, quantify: Callable[[str, Predicate], Term]) -> Term:
    """Translate one of the checker's formulas into a term, with `quantify` for its quantifiers."""
    kind, *parts = formula
    if kind == "known":
        return parts[0]
    if kind == "atom":
        name, *cells = parts
        return z3.Function(name, *[CELL] * len(cells), z3.BoolSort())(*cells)
    if kind in ("all", "some"):
        return quantify(kind, parts[0])
    terms = (_read(part, quantify) for part in parts)
    return negation(next(terms)) if kind == "not" else (all_of if kind == "and" else any_of)(terms)


def over_any_board(formula: Formula) -> Term:
    """Translate a formula for Z3. Cells are an uninterpreted sort, so there may be any number."""
    numbers = count()

    def quantify(kind: str, body: Predicate) -> Term:
        cell = z3.Const(f"cell{next(numbers)}", CELL)
        inner = _read(body(cell), quantify)
        if isinstance(inner, bool):
            return inner
        return (z3.ForAll if kind == "all" else z3.Exists)([cell], inner)

    return _read(formula, quantify)


def over_cells(formula: Formula, cells: Sequence[int]) -> Term:
    """Expand a formula's quantifiers over these cells. The result is a bool if every leaf is."""

    def quantify(kind: str, body: Predicate) -> Term:
        return (all_of if kind == "all" else any_of)(_read(body(cell), quantify) for cell in cells)

    return _read(formula, quantify)


def known(term: Term) -> Formula:
    """Make a leaf of a formula, whose truth is given."""
    return "known", term


def tabulated(stage: theorem.Stage, cells: Sequence[int]) -> theorem.Stage:
    """Return the same stage, with each entry worked out once."""
    V = {at: known(over_cells(stage.V(*at), cells)) for at in product((DRAW, WIN), cells, cells)}
    F = {k: known(over_cells(stage.F(k), cells)) for k in (DRAW, WIN)}
    return theorem.Stage(lambda k, p, q: V[k, p, q], F.__getitem__)


def evaluate(track: Track, scenario: Scenario) -> tuple[Verdict, Verdict]:
    """Return the game's value V and the sweep's verdict F, by the theorem's recurrences alone."""
    cells = range(1, track.goal + 1)
    moves = {cell: track.moves({cell}) for cell in cells}

    def member(chosen: Set[int]) -> Predicate:
        return lambda cell: known(cell in chosen)

    def move(p: int, r: int) -> Formula:
        return known(r in moves[p])

    goal, sets, ends = member({track.goal}), [member({1}), member({1})], []
    rolls = opening(track, scenario).rolls
    for roll in rolls:
        for _ in range(roll):
            after = theorem.image(sets[0], goal, move)
            sets[0] = member({cell for cell in cells if over_cells(after(cell), cells)})
        ends.append(sets[0])
        sets.reverse()

    stage = theorem.game_over(sets[0])
    for roll, end in zip(reversed(rolls), reversed(ends), strict=True):
        stage = tabulated(theorem.change_of_player(end, goal, stage), cells)
        for _ in range(roll):
            stage = tabulated(theorem.one_move(goal, move, stage), cells)

    def verdict(value: Callable[[int], Formula]) -> Verdict:
        draw, win = (over_cells(value(k), cells) for k in (DRAW, WIN))
        return "First" if win else "None" if draw else "Second"

    return verdict(lambda k: stage.V(k, 1, 1)), verdict(stage.F)


# ---- The game and the sweep as circuits

ROLLS = range(1, 7)
Value = tuple[Term, Term]  # whether the mover can force at least a draw, and whether a win


class Unknowns:
    """A game of a fixed size whose links, reading of the slides and rolls are Boolean variables.

    Unlike the theorem, comparing its two circuits needs no induction, and its sweep has R(t),
    hit(t) and running totals, just as solvers/snakes.py describes them.
    """

    def __init__(self, cells: int, rounds: int) -> None:
        self.goal, self.cells = cells, range(1, cells + 1)
        pairs = list(combinations(self.cells, 2))
        self.ladders = {(a, b): z3.Bool(f"ladder.{a}.{b}") for a, b in pairs}
        self.snakes = {(b, a): z3.Bool(f"snake.{b}.{a}") for a, b in pairs if b != cells}
        self.chain = z3.Bool("chain")
        # Five truths a roll, "at least 2" to "at least 6", so that exactly one value is left.
        at_least = [
            [z3.Bool(f"roll.{turn}.{roll}") for roll in ROLLS[1:]] for turn in range(2 * rounds)
        ]
        self.premises = [implies(b, a) for truths in at_least for a, b in pairwise(truths)]
        self.rolls = [
            {
                roll: all_of([a, negation(b)])
                for roll, (a, b) in enumerate(pairwise([True, *truths, False]), 1)
            }
            for truths in at_least
        ]
        self.move = self._move_relation()

    def _move_relation(self) -> dict[tuple[int, int], Term]:
        """Return, for two cells, the condition under which one move can lead between them."""
        rests: dict[tuple[int, int], Term] = {}  # (arrival, rest), from the lowest arrival up
        for arrival in self.cells:
            down = {tail: snake for (head, tail), snake in self.snakes.items() if head == arrival}
            for rest in self.cells:
                chained = any_of(all_of([down[tail], rests[tail, rest]]) for tail in down)
                rests[arrival, rest] = any_of(
                    [
                        all_of([rest == arrival, negation(any_of(down.values()))]),
                        all_of([self.chain, chained]),
                        all_of([negation(self.chain), down.get(rest, False)]),
                    ]
                )
        return {
            (cell, rest): any_of(
                all_of([arrival == cell + 1 or self.ladders[cell, arrival], rests[arrival, rest]])
                for arrival in self.cells[cell:]
            )
            for cell in self.cells[:-1]
            for rest in self.cells
        }

    def minimax(self) -> Value:
        """Return First's value, by minimax over the cells of both tokens."""

        @cache
        def turn(number: int, must_win: int, mine: int, theirs: int) -> Term:
            """Say that the mover of this turn can force a win or, without `must_win`, a draw."""
            if number == len(self.rolls):
                return must_win == 0
            rolled = self.rolls[number]
            return any_of(
                all_of([rolled[roll], within(number, roll, must_win, mine, theirs)])
                for roll in ROLLS
            )

        @cache
        def within(number: int, left: int, must_win: int, mine: int, theirs: int) -> Term:
            """Say the same in the middle of a turn, with `left` moves to make."""
            if mine == self.goal:
                return left == 0
            if left == 0:
                return negation(turn(number + 1, 1 - must_win, theirs, mine))
            return any_of(
                all_of([self.move[mine, rest], within(number, left - 1, must_win, rest, theirs)])
                for rest in self.cells
            )

        return turn(0, 0, 1, 1), turn(0, 1, 1, 1)

    def sweep(self, overshoot_loses: bool = True) -> Value:
        """Return First's value by the sweep. Without `overshoot_loses` it is wrong on purpose."""
        free = self.cells[:-1]
        reach: dict[int, Term] = {cell: cell == 1 for cell in free}
        hit: list[Term] = [False]
        alive: list[Term] = [True]
        for _ in range(max(ROLLS) * len(self.rolls) // 2):
            after = {
                rest: any_of(all_of([reach[cell], self.move[cell, rest]]) for cell in free)
                for rest in self.cells
            }
            hit.append(after.pop(self.goal))
            alive.append(any_of(after.values()) if overshoot_loses else True)
            reach = after

        totals: list[dict[int, Term]] = [{0: True}, {0: True}]
        for rolled in self.rolls:
            before = totals[-2]
            sums = range(min(before) + min(ROLLS), max(before) + max(ROLLS) + 1)
            totals.append(
                {
                    moves: any_of(
                        all_of([before.get(moves - roll, False), rolled[roll]]) for roll in ROLLS
                    )
                    for moves in sums
                }
            )
        draw, win = True, False
        for total in reversed(totals[2:]):
            hits, lasts = (
                any_of(all_of([total[moves], table[moves]]) for moves in total)
                for table in (hit, alive)
            )
            draw, win = (any_of([hits, all_of([lasts, negation(other)])]) for other in (win, draw))
        return draw, win

    def game(self, solution: Term) -> Match:
        """Read the game that a satisfying assignment describes."""

        def chosen(options: dict[Term, Term]) -> tuple[Term, ...]:
            return tuple(key for key, term in options.items() if solution.eval(term, True))

        rolls = [chosen(rolled)[0] for rolled in self.rolls]
        board = Board(1, self.goal, chosen(self.ladders), chosen(self.snakes))
        slides: Slides = "chain" if solution.eval(self.chain, True) else "single"
        return Match(board, Scenario(rolls[::2], rolls[1::2]), slides)


def agree(a: Value, b: Value) -> Term:
    """Say that two values are the same."""
    return all_of(all_of([implies(x, y), implies(y, x)]) for x, y in zip(a, b, strict=True))


# ---- One game as a quantified formula

SMT_GAMES = 100
SMT_SIZE = {False: (8, 2), True: (36, 4)}  # cells and rounds, by whether the run is deep

Token = dict[int, Term]  # for each cell, the condition under which a token is on it


def forces_win(player: int, match: Match, swap_quantifiers: bool = False) -> Term:
    """Build a closed formula that says: this player (0 is First) wins whatever the other does.

    The players' choices are alternating quantifiers, which `swap_quantifiers` gets wrong on
    purpose. The formula is built from a tidy board's links, without the model's moves or the
    solver's sweep. A choice is a row of Booleans, of which the first true one counts, so that every
    assignment is a legal choice.
    """
    board, scenario, slides = match
    goal, names = board.cells, count()
    tops: dict[int, set[int]] = defaultdict(set)
    tails: dict[int, set[int]] = defaultdict(set)
    for foot, top in board.ladders:
        tops[foot].add(top)
    for head, tail in board.snakes:
        tails[head].add(tail)

    def choose(token: Token, options: dict[int, Sequence[int]], choices: list[Term]) -> Token:
        """Move the token from each cell to one of that cell's options, or leave it if none."""
        widest = max((len(options.get(cell, ())) for cell in token), default=0)
        row = [z3.Bool(f"choice{next(names)}") for _ in range(widest - 1)]
        choices += row
        ways: dict[int, list[Term]] = defaultdict(list)
        for cell, here in token.items():
            *early, last = options.get(cell) or [cell]
            for target, picked in zip(early, row, strict=False):
                ways[target].append(all_of([here, picked]))
                here = all_of([here, negation(picked)])
            ways[last].append(here)
        return {cell: any_of(conditions) for cell, conditions in ways.items()}

    tokens: list[Token] = [{1: True}, {1: True}]
    turns = []
    for rolls in zip(*scenario, strict=True):
        for mover, roll in enumerate(rolls):
            token, overshoots = tokens[mover], []
            choices: list[Term] = []
            for _ in range(roll):
                overshoots.append(token.pop(goal, False))
                token = choose(
                    token, {cell: sorted({cell + 1, *tops[cell]}) for cell in token}, choices
                )
                while sliding := {cell: sorted(tails[cell]) for cell in token if tails[cell]}:
                    token = choose(token, dict(sliding), choices)
                    if slides == "single":
                        break
            finished, overshot = token.pop(goal, False), any_of(overshoots)
            turns.append((mover, choices, finished, overshot))
            tokens[mover] = token

    wins: Term = False
    for mover, choices, finished, overshot in reversed(turns):
        good, bad = (finished, overshot) if mover == player else (overshot, finished)
        wins = any_of([good, all_of([negation(bad), wins])])
        if choices and not isinstance(wins, bool):
            chooses_well = (mover != player) if swap_quantifiers else (mover == player)
            wins = z3.Exists(choices, wins) if chooses_well else z3.ForAll(choices, wins)
    return wins


def smt_matches(seed: int, deep: bool = False) -> list[Match]:
    """Draw games in which a choice matters. Others fold to a constant before Z3 sees them."""

    def has_quantifier(match: Match) -> bool:
        if not (match.board.ladders or match.board.snakes):
            return False
        return any(not isinstance(forces_win(player, match), bool) for player in (0, 1))

    return balanced_matches(seed, SMT_GAMES, *SMT_SIZE[deep], has_quantifier)
