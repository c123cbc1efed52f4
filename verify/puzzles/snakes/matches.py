"""Snakes games to test on, and what the model alone says of them. No solver is asked.

There are boards of every tiny size, random ones, and large ones that are hard for a solver. On a
uniformly random board a snake is a wall and nearly every verdict is None. So games are drawn with
ladders that clear snakes, and then kept by how they end, in fixed shares.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import combinations, compress, count, cycle, islice, product
from math import isqrt
from typing import NamedTuple

from ....models.data import SLIDES, VERDICTS, Board, Link, Scenario, Slides
from ....models.kinds import PLAYERS
from ....models.snakes import Snakes, Track, opening
from ....solvers.formats.writers import map_text, play_text
from ...checker.turns import Fate, turns, verdict_of
from ...claims import Refuted, Undecided, expect, observe
from ...kinds.game.search import solved

Pick = Callable[[int, int], int]  # chooses a number in a closed range, as `randint` does

# The manual's limits. They are written out, so that a reader that lowered one would be caught.
CELLS, LINKS, ROUNDS = 200_000, 2_000_000, 20_000

# A token on cell 2 stays there, since cell 3 leads back to it: it neither finishes nor overshoots.
TRAP = 2

REMEMBERED_CELLS = 40  # in one set; a long game through larger ones would fill the memory


# ---- Where one token can get to


class RememberingTrack(Track):
    """The model's track, which asks the model only once for the moves from each set of cells.

    It is compared by identity, since every state of a search holds it, and hashing a board is slow.
    """

    __eq__, __hash__ = object.__eq__, object.__hash__

    @cached_property
    def _known(self) -> dict[frozenset[int], set[int]]:
        return {}

    def moves(self, cells: Set[int]) -> set[int]:
        if len(cells) > REMEMBERED_CELLS:
            return super().moves(cells)
        key = frozenset(cells)
        if key not in self._known:
            self._known[key] = super().moves(cells)
        return self._known[key]


def reachable(track: Track) -> Iterator[set[int]]:
    """Yield the cells that a token can be on after 0, 1, 2, ... moves, the goal included."""
    cells = {1}
    while True:
        yield cells
        cells = track.moves(cells)


def fate_of(track: Track, cells: Set[int]) -> Fate:
    """Return the fate of a total after which a token can be on these cells."""
    if track.goal in cells:
        return "finishes"
    return "lasts" if cells else "overshoots"


def fates(track: Track, most: int) -> list[Fate]:
    """Return the fate of each total from 0 to `most`."""
    return [fate_of(track, cells) for cells in islice(reachable(track), most + 1)]


def has_chain(track: Track) -> bool:
    """Say whether some snake's tail is another's head. If not, both readings are the same game."""
    return any(tail in track.tails for tails in track.tails.values() for tail in tails)


# ---- Small boards, and rolls


def every_board(cells: int) -> Iterator[Board]:
    """Yield every board of one row with this many cells: each set of ladders and of snakes."""

    def subsets(links: list[Link]) -> list[tuple[Link, ...]]:
        return [chosen for size in range(len(links) + 1) for chosen in combinations(links, size)]

    up = list(combinations(range(1, cells + 1), 2))
    down = [(head, tail) for tail, head in up if head < cells]
    return (Board(1, cells, *links) for links in product(subsets(up), subsets(down)))


def every_scenario(rounds: int) -> tuple[Scenario, ...]:
    """Return every way of rolling for this many rounds."""
    rolls = product(range(1, 7), repeat=2 * rounds)
    return tuple(Scenario(both[:rounds], both[rounds:]) for both in rolls)


def draw_board(pick: Pick, cells: int, untidy: bool = False) -> Board:
    """Draw a board with a few links, which often share cells. Smaller picks give a simpler one.

    An `untidy` board also has links with their ends reversed or equal, and repeated links.
    """
    ladders: list[Link] = []
    snakes: list[Link] = []
    most = 2 + cells // 6
    for _ in range(pick(0, most) if cells > 1 else 0):
        foot = ladders[-1][0] if ladders and pick(0, 2) == 2 else pick(1, cells - 1)
        ladders.append((foot, pick(foot + 1, cells)))
    # A snake within reach lets a player wait for ever, so only other boards force an overshoot.
    for _ in range(pick(1, most + 1) if cells > 2 and pick(0, 4) > 1 else 0):
        head = pick(2, cells - 1)
        if snakes:  # often on the last snake's head or tail
            options = (head, *snakes[-1])
            head = max(2, options[pick(0, 2)])
        snakes.append((head, pick(1, head - 1)))
        if pick(0, 1):
            ladders.append((head - 1, head + 1))
    if untidy:
        for links in ladders, snakes:
            cell = pick(1, cells)
            if pick(0, 1):
                links.append((cell, cell))
            links[:] = [(b, a) if pick(0, 3) == 3 else (a, b) for a, b in links]
    else:
        ladders, snakes = list(dict.fromkeys(ladders)), list(dict.fromkeys(snakes))
    return Board(*shape(cells), tuple(ladders), tuple(snakes))


def shape(cells: int) -> tuple[int, int]:
    """Return rows and columns for this many cells, as nearly square as the number allows."""
    rows = max(rows for rows in range(1, isqrt(cells) + 1) if cells % rows == 0)
    return rows, cells // rows


def draw_scenario(pick: Pick, rounds: int) -> Scenario:
    return Scenario(*(tuple(pick(1, 6) for _ in range(rounds)) for _ in PLAYERS))


def high_rolls(
    rng: random.Random, finishing: Container[int], rounds: int, finishes: bool = False
) -> list[int]:
    """Draw one player's rolls, mostly the highest that keep the total off the `finishing` ones.

    With `finishes`, the last roll lands on one of them.
    """
    rolls, total = [], 0
    for left in reversed(range(rounds)):
        hits = finishes and not left
        fitting = [roll for roll in range(1, 7) if (total + roll in finishing) == hits]
        rolls.append(fitting[-1] if rng.random() < 0.9 else rng.choice(fitting))
        total += rolls[-1]
    return rolls


# ---- Large boards that are hard for a solver


def scattered(rng: random.Random, side: int, ladders: int, snakes: int) -> Board:
    """Make a square board with so many links, between uniformly random cells."""

    def pairs(number: int, highest: int) -> list[list[int]]:
        return [sorted(rng.sample(range(1, highest + 1), 2)) for _ in range(number)]

    up = tuple((a, b) for a, b in pairs(ladders, side**2))
    return Board(side, side, up, tuple((b, a) for a, b in pairs(snakes, side**2 - 1)))


def sparse(rng: random.Random, side: int) -> Board:
    return scattered(rng, side, 3 * side**2 // 100, 3 * side**2 // 100)


def dense(rng: random.Random, side: int) -> Board:
    return scattered(rng, side, 5 * side**2, 0)


def long_games(rng: random.Random, side: int) -> Board:
    """Make a board whose goal is thousands of moves away: its ladders and snakes are all short."""
    ladders: list[Link] = []
    snakes: list[Link] = []
    spacing = 30
    for base in range(0, side**2 - spacing, spacing):
        head = base + rng.randint(4, spacing // 3)
        snakes.append((head, head - rng.randint(1, 3)))
        ladders += [(head - 1, head + 1), (head + 1, base + rng.randint(2 * spacing // 3, spacing))]
    return Board(side, side, tuple(ladders), tuple(snakes))


def prime_loops(rng: random.Random, side: int) -> Board:
    """Make a board whose reachable set takes very long to repeat.

    It has loops of different prime lengths, which are all entered on the first move.
    """
    ladders: list[Link] = []
    snakes: list[Link] = []
    start = 2
    for length in (n for n in count(2) if all(n % factor for factor in range(2, n))):
        if start + length >= side**2:
            break
        ladders.append((1, start + rng.randrange(length)))
        snakes.append((start + length, start))
        start += length + 1
    return Board(side, side, tuple(ladders), tuple(snakes))


def cascade(rng: random.Random, side: int) -> Board:
    """Make a board that is mostly one chain of snakes, each head with a second way down.

    Cell 1 has a ladder onto the top head, and one past it to a straight run to the goal, which
    keeps the set changing while the whole cascade is in use.
    """
    top = 2 * (2 * side**2 // 5) + 2
    snakes = [(head, head - drop) for head in range(4, top + 1, 2) for drop in (1, 2)]
    rng.shuffle(snakes)
    return Board(side, side, ((1, top), (1, top + 1)), tuple(snakes))


KINDS: dict[str, Callable[[random.Random, int], Board]] = {
    "sparse": sparse,
    "dense": dense,
    "long games": long_games,
    "prime loops": prime_loops,
    "cascade": cascade,
}


# ---- Matches, and their verdicts by minimax

# Each verdict gets a third of the games.
ENDINGS = (
    "First by finishing",
    "First by overshoot",
    "Second by finishing",
    "Second by overshoot",
    "None",
    "None",
)
FEATURES = ("several ladders on one cell", "several snakes on one cell", "chained snakes")


def minimax(board: Board, scenarios: Iterable[Scenario], slides: Slides = "chain") -> list[str]:
    """Return the model's verdict on each scenario, by a search of all its states."""
    rules, track = Snakes(slides), RememberingTrack(board, slides)
    starts = [opening(track, scenario) for scenario in scenarios]
    return list(map(rules.answer, solved(rules, starts).verdicts()))


def texts(board: Board, scenarios: Sequence[Scenario], count_line: bool = True) -> dict[str, str]:
    """Return the texts of the two files, under the names that a counterexample gives them."""
    return {"map": map_text(board), "play": play_text(scenarios, count_line)}


class Match(NamedTuple):
    """One game: a scenario on a board, under one reading of the slides."""

    board: Board
    scenario: Scenario
    slides: Slides

    def minimax(self) -> str:
        return minimax(self.board, [self.scenario], self.slides)[0]

    def files(self) -> dict[str, str]:
        return {**texts(self.board, [self.scenario]), "slides": self.slides}


def expect_verdicts(
    solve: Callable[[Board, Sequence[Scenario], Slides], object],
    engine: str,
    games: tuple[Board, Sequence[Scenario], Slides],
    expected: Sequence[str],
) -> None:
    """Raise Refuted unless `solve` gives the expected verdicts for these games.

    The counterexample is a single scenario, unless the scenarios fail only when solved together.
    """
    board, scenarios, slides = games
    if (got := observe(solve, *games)) == expected:
        return
    for scenario, verdict in zip(scenarios, expected, strict=True):
        alone = observe(solve, board, [scenario], slides)
        alone = alone[0] if isinstance(alone, list) and len(alone) == 1 else alone
        expect(alone, verdict, **Match(board, scenario, slides).files(), engine=engine)
    raise Refuted(
        **texts(board, scenarios), slides=slides, engine=engine, expected=expected, got=got
    )


def draw_match(pick: Pick, cells: int, rounds: int, untidy: bool = False) -> Match:
    """Draw a game. The board grows with the rounds, so that a game can both end and last."""
    played = pick(1, rounds)
    board = draw_board(pick, pick(2, max(6, cells * played // rounds)), untidy)
    return Match(board, draw_scenario(pick, played), SLIDES[pick(0, 1)])


def _has_choice(match: Match) -> bool:
    """Say whether both players have a choice to make within their first roll."""
    sets = reachable(Track(match.board, match.slides))
    return any(len(cells) > 1 for cells in islice(sets, min(row[0] for row in match.scenario) + 1))


def balanced_matches(
    seed: int, number: int, cells: int, rounds: int, keep: Callable[[Match], bool] = _has_choice
) -> list[Match]:
    """Draw `number` different games that `keep` accepts, with the `ENDINGS` in equal shares.

    `cells` and `rounds` are the most that a game may have.
    """
    pick = random.Random(seed).randint
    drawn = (draw_match(pick, cells, rounds) for _ in count())
    matches: dict[Match, None] = {}
    for wanted, feature in islice(zip(cycle(ENDINGS), cycle((*FEATURES, None, None))), number):
        # Features get shares too, except with an overshoot, which a snake all but prevents.
        needs_it = feature and "overshoot" not in wanted
        for match in drawn:
            if needs_it and feature not in _features(match):
                continue
            if ending(match) == wanted and keep(match) and match not in matches:
                matches[match] = None
                break
    return list(matches)


def ending(match: Match) -> str:
    """Name how the game ends. This only sorts games: no claim takes its expected answer from it."""
    known = fates(RememberingTrack(match.board, match.slides), max(map(sum, match.scenario)))
    played = list(turns(match.scenario, known.__getitem__))
    if (verdict := verdict_of(played)) == "None":
        return verdict
    return f"{verdict} by {'finishing' if played[-1].fate == 'finishes' else 'overshoot'}"


def _features(match: Match) -> set[str]:
    track = Track(match.board)
    present = (
        any(len(tops) > 1 for tops in track.tops.values()),
        any(len(tails) > 1 for tails in track.tails.values()),
        has_chain(track),
    )
    return set(compress(FEATURES, present))


def mix(matches: Iterable[Match]) -> dict[str, int]:
    """Count the kinds of game. Raises Undecided if they are too one-sided to be a test."""
    counts = Counter(dict.fromkeys((*VERDICTS, *ENDINGS, *FEATURES, *SLIDES), 0))
    for match in matches:
        how = ending(match)
        counts.update({how, how.split()[0], match.slides, *_features(match)})
    games = sum(counts[verdict] for verdict in VERDICTS)
    for kind, number in counts.items():
        if number == 0 or (kind in VERDICTS and 5 * number < games):
            raise Undecided(f"only {number} of the {games} generated games are '{kind}'")
    return dict(counts)


def sample(number: int, size: tuple[int, int]) -> str:
    """Describe generated games, of at most these cells and rounds, for the scope of a claim."""
    return f"{number:,} games of up to {size[0]} cells and {size[1]} rounds, seed {{seed}}"
