"""Why a game of snakes ends as it does. Every line of play is replayed through the model."""

import random
import re
import tracemalloc
from xml.etree import ElementTree

import pytest

from puzzleproof import Board, Scenario, explain
from puzzleproof.models.snakes import Snakes, Track, opening
from puzzleproof.verify.kinds.game.search import WORDS, solved
from puzzleproof.verify.puzzles.snakes import timeline
from puzzleproof.verify.puzzles.snakes.explain import board_svg
from puzzleproof.verify.puzzles.snakes.matches import KINDS, Match, balanced_matches, draw_scenario
from puzzleproof.verify.puzzles.snakes.story import describe, detours, tell, without_sliding


@pytest.fixture(scope="module")
def small_games():
    return balanced_matches(4, 240, cells=24, rounds=4)


def replay(case, check_value):
    """Follow the printed words, so that it is the text that is checked."""
    game, track = Snakes(), Track(case.board, case.slides)
    state = opening(track, case.scenario)
    solution = solved(game, [state] if check_value else [])
    value = {at: WORDS[n] for at, n in zip(solution.states, solution.values, strict=True)}
    story = tell(*case)
    for played in story.turns:
        start, *moves = describe(story, played, full=True).split(": ")[1].rstrip(".").split(", ")
        assert start == f"from {state.tokens[state.player]}"
        for move in moves:
            here = state.tokens[state.player]
            arrival, *tails = map(int, re.findall(r"\d+", move))
            assert arrival in (track.tops[here] if "climb" in move else {here + 1})
            assert all(b in track.tails[a] for a, b in zip([arrival, *tails], tails, strict=False))
            assert state.rolls[0] > 0
            end = [arrival, *tails][-1]
            (state,) = (each for each in game.moves(state) if each.tokens[each.player] == end)
            assert not check_value or game.answer(value[state]) == story.verdict
        if game.moves(state):
            assert state.rolls[0] == 0
            (state,) = game.moves(state)
    assert not game.moves(state)
    assert game.answer(game.outcome(state)) == story.verdict


def test_lines_are_legal_and_best(small_games):
    edges = [Match(Board(1, 1), Scenario(rolls, rolls), "chain") for rolls in ((), (2,))]
    for case in small_games + edges:
        replay(case, check_value=True)


@pytest.mark.parametrize("slides", ["chain", "single"])
@pytest.mark.parametrize("kind", KINDS)
def test_lines_on_large_boards_are_legal(kind, slides):
    rng = random.Random(5)
    replay(Match(KINDS[kind](rng, 20), draw_scenario(rng.randint, 80), slides), check_value=False)


@pytest.mark.parametrize(
    ("board", "play", "words"),
    [
        ("1 4 0 0", "1\n3\n3", "First wins in round 1 by finishing exactly"),
        ("1 4 0 0", "2\n1 1\n1 6", "First wins in round 2, because Second is forced to overshoot"),
        ("1 4 0 0", "1\n1\n1", "Nobody can finish in 1 round"),
        ("1 9 1 2\n2 4\n3 1\n6 2", "1\n1\n1", "walls it off: the snake from 6 down to 2."),
        (
            "1 9 1 2\n2 5\n3 1\n6 2",
            "1\n1\n1",
            "5. This walls it off: the snake from 6 down to 2. Lower cells are out of reach too "
            "(4), behind the snake from 3 down to 1.",
        ),
        ("1 8 2 2\n1 7\n3 8\n7 5\n5 3", "1\n2\n1", "with --slides single the verdict is None"),
        ("1 4 0 0", "0\n\n\n", "No round is played"),
    ],
)
def test_reasons(board, play, words, write, cli):
    done = cli("explain", "snakes", write("map", board), write("play", play))
    assert words in " ".join(done.stdout.split())


def test_the_timeline_gives_the_models_sets_in_any_order(small_games, monkeypatch):
    monkeypatch.setattr(timeline, "STRETCH", 4)
    monkeypatch.setattr(timeline, "HELD", 0)
    rng = random.Random(0)
    for board, _, slides in small_games:
        track, sets = Track(board, slides), [{1}]
        for _ in range(70):
            sets.append(track.moves(sets[-1]))
        line = timeline.Timeline(board, slides)
        for moves in *range(rng.randrange(12)), *rng.sample(range(70), 70):
            assert {at for at, held in enumerate(line.at(moves), 1) if held} == sets[moves]
        story = tell(board, Scenario((), ()), slides)
        hits = [moves for moves, cells in enumerate(sets) if board.cells in cells]
        assert (story.survey.first_hit, story.survey.highest) == (
            min(hits, default=None),
            max(set().union(*sets)),
        )


def test_lines_that_keep_off_the_snakes(small_games):
    for board, _, slides in small_games:
        track, cells, fates = Track(board, slides), {1}, []
        for _ in range(30):
            cells = track.arrivals(cells - {track.goal}) - track.tails.keys()
            fates.append("finishes" if track.goal in cells else "lasts" if cells else "overshoots")
        assert without_sliding(track, 30)[1:] == fates


@pytest.mark.parametrize(
    ("board", "first", "second", "words"),
    [
        (Board(1, 5, ((2, 5),), ((3, 1),)), [4], [1], "only on move 2, where no turn of First's"),
        (Board(1, 5, ((2, 5),), ((3, 1),)), [3], [1], "no line lasts for First's 3 moves"),
        (Board(1, 5, ((2, 5),), ((3, 1),)), [3], [2], "every line of First's loses"),
        (Board(1, 9, ((1, 8), (7, 9)), ((8, 7),)), [2], [1], "no line reaches the goal within 2"),
        (Board(1, 9, ((1, 8), (7, 9)), ((8, 7),)), [1], [1], "keeps off the snakes would do as"),
    ],
)
def test_why_a_detour_is_best(board, first, second, words):
    assert words in detours(tell(board, Scenario(first, second), "chain"))[0]


def test_a_long_game_does_not_keep_every_set(monkeypatch):
    """They would take 120 MB."""
    monkeypatch.setattr(timeline, "HELD", 0)
    board = Board(100, 200, tuple((foot, foot + 2) for foot in range(1, 19_000, 500)))
    tracemalloc.start()
    story = tell(board, Scenario([6] * 1000, [5] * 1000), "chain")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (story.turns[-2].moves[-1].end, peak < 20e6) == (6014, True)


def test_the_page_of_a_long_game_is_small():
    scenario = Scenario([6, 1] * 5000, [2, 3] * 5000)
    assert len(explain("snakes", Board(100, 1000), scenario).page()) < 10e6


@pytest.mark.parametrize(
    ("board", "texts"),
    [
        (Board(1, 1), ["1⚑"]),
        (Board(2, 2, ((1, 3),), ((3, 2),)), ["1", "2", "3", "4⚑"]),
        (Board(1, 900), ["1", "900⚑", "Drawn 30 cells wide."]),
        (KINDS["dense"](random.Random(0), 40), ["1", "1600⚑", "Only some of the links are drawn."]),
    ],
)
def test_a_boards_picture_is_a_document(board, texts):
    root = ElementTree.fromstring(board_svg(board))
    assert [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")] == texts
