"""Games for a score and their certificates, against the definition, on arbitrary graphs."""

import random
from itertools import pairwise

import jsonschema
import pytest
from conftest import SCHEMA
from game_graphs import Graph, accepted_alterations, puzzle_of

from puzzleproof import InputError, Invalid, check_claims
from puzzleproof.verify import checker
from puzzleproof.verify.kinds.game.explain import Analysis

COIN_ROW = "examples/puzzles/coin_row.py"


def by_stretches(case):
    leads = row = list(map(int, case.split()))  # the mover's, on each stretch of one length
    for gap in range(1, len(row)):
        starts = range(len(row) - gap)
        leads = [max(row[at] - leads[at + 1], row[at + gap] - leads[at]) for at in starts]
    return str(leads[0])


class Table(Graph):
    def player(self, state):
        return self.rows[state][0] if self.rows[state] else 0

    def moves(self, state):
        return self.rows[state][1::2]

    def move_gain(self, state, after):
        return self.rows[state][2::2][self.moves(state).index(after)]

    def outcome(self, state):
        raise AssertionError("it is not asked")

    def write_answer(self, case, result):
        return repr(tuple(result))


def drawn(seed):
    rng = random.Random(seed)
    rows = [[]]
    for state in range(1, rng.randint(2, 10)):
        moves = rng.sample(range(state), rng.randint(0, min(state, 3)))
        gains = [number for after in moves for number in (after, rng.randint(-3, 3))]
        rows.append([rng.randint(0, 1), *gains] if moves else [])
    return Table(rows)


def by_definition(rows, state):
    if not (row := rows[state]):
        return 0
    moves = zip(row[1::2], row[2::2], strict=True)
    return (min if row[0] else max)(gain + by_definition(rows, after) for after, gain in moves)


def certified(rules):
    return puzzle_of(rules).certificates()["graph-scores"]


def test_a_result_has_the_minimax_score_and_a_line_that_gives_it():
    for rules in map(drawn, range(200)):
        puzzle = puzzle_of(rules)
        for case, (result, _) in puzzle.listed.results.items():
            score = by_definition(rules.rows, int(case))
            verdict = "First" if score > 0 else "Second" if score < 0 else "Draw"
            assert (result.score, result.verdict) == (score, verdict)
        line = [position.state for position in Analysis(puzzle.guarded, case).line()]
        assert sum(rules.move_gain(*move) for move in pairwise(line)) == score
        assert result.length == (len(line) - 1 if score else None)
        assert result.move == (line[1] if line[1:] else None)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1, 1], [1, 2, 1], [0, 3, 0, 1, 1], []], r"moves\(state=1\) gave 2, from which play"),
        ([[0, 0, 0]], "expected no cycle"),
        ([[0, 1, 0.5], []], r"move_gain\(state=0, after=1\) returned 0.5, expected a whole"),
        ([[0, 1, True], []], "returned True"),
        ([[0, 1, -(10**1000)], []], "expected at most 1,000 digits"),
    ],
)
def test_a_mistake_is_named(rows, message):
    with pytest.raises(InputError, match=message):
        certified(Table(rows))


def test_a_move_must_keep_the_score_and_not_only_the_verdict():
    class Moved(Table):
        def write_answer(self, case, result):
            return f"{result.verdict} {result.move or 0}"

        def read_answer(self, case, words):
            return next(words), int(next(words)) or None

    puzzle = puzzle_of(Moved([[0, 1, 5, 2, 5, 3, 4], [], [], []]))
    faults = [puzzle.answers.fault(puzzle.answered(["0"]), f"First {to}") for to in (1, 2, 3)]
    assert faults[:2] == [None, None] and "a score of 4, and the best to 5" in faults[2]


def test_an_altered_certificate_is_refused_or_still_true():
    rng = random.Random(0)
    odd = [None, True, -1, 1.0, 99, "", [], [0], [0, 0], [2, 0, 0], [0, -1, 0], [0, 0, True], {}]

    def alter(table, inputs, evidence):
        at = rng.randrange(len(table))
        number = rng.randint(-3, 3)
        match rng.randrange(5):
            case 0:
                table[at] = rng.choice([[], [rng.randint(0, 1), abs(number), number]])
            case 1:
                evidence["ranks"][at] = rng.randint(0, len(table))
            case 2:  # a lie that is told in both places
                evidence["scores"][at] = number
                next(each for each in inputs if each[1] == at)[2] = number
            case 3:
                rng.choice(inputs)[rng.randrange(3)] = rng.choice([number, at, *odd])
            case 4:
                part = rng.choice([table, inputs, *evidence.values(), evidence])
                part[rng.choice(list(evidence)) if part is evidence else at] = rng.choice(odd)

    for stated in accepted_alterations(map(certified, map(drawn, range(200))), alter):
        for _, state, score in stated["inputs"]:
            assert by_definition(stated["table"], state) == score


@pytest.mark.parametrize(
    ("row", "score", "step"),
    [
        ([], 1, "is an end"),
        ([0, 1], 0, "must be empty, or a list"),
        ([0, 1, 1.0], 1, "must be empty, or a list"),
        ([2, 1, 0], 0, "must have the player 0 or 1"),
        ([0, -1, 0], 0, "moves to states of the table"),
        ([0, 0, 0], 7, "does not lower the rank"),
        ([0, 1, 2, 1, 3], 2, "has not the score of its mover's best move"),
        ([1, 1, 2, 1, 3], 3, "has not the score of its mover's best move"),
    ],
)
def test_each_lie_about_a_state_is_named(row, score, step):
    made = certified(Table([[]]))
    made["statement"] = {"table": [row, []], "inputs": [["0", 0, score]]}
    made["evidence"] = {"scores": [score, 0], "ranks": [1, 0]}
    with pytest.raises(Invalid, match=f"state 0 .*{step}"):
        checker.check(made)


def test_a_certificate_fits_the_schema_and_only_its_own_gains():
    made = certified(Table([[0, 1, 2, 2, 1], [], []]))
    jsonschema.validate(made, SCHEMA)
    assert puzzle_of(Table([[0, 2, 1, 1, 2], [], []])).mismatch(made) is None
    assert puzzle_of(Table([[0, 1, 2, 2, 0], [], []])).mismatch(made) == "table, at state 0"


def test_first_leads_by_10_on_the_coins_10_80_90_30(cli, write, tmp_path):
    given = write("in", "1\n10 80 90 30\n")
    assert cli("solve", COIN_ROW, given).stdout == "10\n"
    assert check_claims(COIN_ROW, solver=by_stretches).holds
    out = cli("explain", COIN_ROW, given, "--html", tmp_path / "page.html").stdout
    assert "First wins by 10" in out and "Second gains 90; Second leads by 60" in out
    assert "First gains 10; in the end, Second wins by 10" in (tmp_path / "page.html").read_text()
