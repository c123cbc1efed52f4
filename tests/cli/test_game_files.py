"""Games in puzzle files, through every command."""

import json
import runpy
from functools import reduce
from operator import xor

import pytest
from conftest import process

from puzzleproof import Board, Scenario, snakes_verdicts
from puzzleproof.verify import puzzle_file
from puzzleproof.verify.kinds import Budget

NIM, TICTACTOE = "examples/puzzles/nim.py", "examples/puzzles/tictactoe.py"

STONES = """\
from dataclasses import dataclass
from functools import cache
from itertools import count
from puzzleproof import Game

calls = count()

class Box:
    def __init__(self, n): self.n = n

one = Box(0)

@dataclass
class Stones(Game):
    most: int = 2
    def inputs(self): return map(str, range(9))
    def start(self, text): return int(text), 0
    def player(self, state): return state[1]
    def moves(self, state):
        return [(state[0] - n, 1 - state[1]) for n in range(1, self.most + 1) if n <= state[0]]
"""
SOLVE = 'def solve(self, text): return "First" if int(text) % (self.most + 1) else "Second"'
LARGE = "def large_inputs(self, random): return [str(10**12 + n) for n in range(3)]"
RIGHT = 'n = int(input()); print("First" if n % 3 else "Second")'


@pytest.fixture
def stones(write):
    """Later methods replace earlier ones. The first that is added is on line 21."""
    return lambda *more: write("stones.py", STONES + "".join(f"    {each}\n" for each in more))


def claims(done):
    return {each["id"]: each for each in json.loads(done.stdout)["claims"]}


def listed(path, **settings):
    return puzzle_file.read(str(path), settings, Budget()).study.listed.values


def test_nim_is_boutons(cli):
    values = listed(NIM)
    assert len(values) == 6 + 6**2 + 6**3
    for text, value in values.items():
        assert (value == "Second") == (reduce(xor, map(int, text.split())) == 0)
    found = claims(cli("verify", NIM, "--json"))
    assert [(each["status"], each["strength"]) for each in found.values()] == [
        ("holds", "proved"),
        ("holds", "bounded"),
    ]


def test_tic_tac_toe_has_5478_positions_and_is_a_draw(cli, write):
    (claim,) = claims(cli("verify", TICTACTOE, "--json")).values()
    facts = [claim["facts"][name] for name in ("states", "First", "Second", "Draw")]
    assert facts == [5478, 48, 0, 25]
    assert cli("solve", TICTACTOE, write("empty", "...\n...\n...\n")).stdout == "Draw\n"


def test_the_starter_goes_through_every_command(cli, tmp_path, write):
    path, proofs = tmp_path / "mine.py", tmp_path / "proofs"
    assert cli("new", "game", path).returncode == 0
    found = claims(cli("verify", path, "--json"))
    assert (list(found), found["mine.values"]["facts"]["Second"]) == (
        ["mine.values", "mine.solver"],
        8,
    )
    done = cli("verify", path, "--set", "most=5", "--json")
    assert (done.returncode, claims(done)["mine.values"]["facts"]["Second"]) == (0, 6)
    assert cli("solve", path, write("in", f"{10**18}\n")).stdout == "Second\n"
    assert "First wins in 15 moves" in cli("explain", path, write("in", "30")).stdout
    assert cli("certify", path, "-o", proofs).returncode == 0
    assert f"Its table is the one that {path} gives" in cli("check", proofs, "--model", path).stdout
    other = cli("check", proofs, "--model", path, "--set", "most=4")
    assert other.returncode == 1 and "differ in the table" in other.stdout
    assert "differ in the inputs" in cli("check", proofs, "--model", NIM).stdout


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("def inputs(self): return []", "inputs() gave no inputs"),
        ("def inputs(self): return '12'", "inputs() returned '12', expected a list of texts"),
        ("def inputs(self): return [1]", "inputs() gave 1, expected the text"),
        ("def inputs(self): return [str(next(calls))]", "inputs() answers differently"),
        ("def start(self, text): return [1, 0]", "start('0') gave the state [1, 0] (unhashable"),
        ("def start(self, text): return next(calls), 0", "start('0') answers differently"),
        ("def start(self, text): return Box(1)", "a state needs __eq__ and __hash__"),
        ("def start(self, text): return float('nan')", "start('0') answers differently"),
        ("def player(self, state): return 2", "player((0, 0)) returned 2, expected 0"),
        ("def player(self, state): return True", "returned True"),
        ("def player(self, state): return 1.0", "returned 1.0"),
        ("def player(self, state): return int(next(calls) > 20)", "answers differently"),
        ("def moves(self, state): pass", "moves((0, 0)) returned None, expected a list"),
        ("def moves(self, state): return 'ab'", "returned 'ab'"),
        ("def moves(self, state): return {'a': state}", "returned {'a'"),
        ("def moves(self, state): yield [0, 1]", "moves((0, 0)) gave the state [0, 1]"),
        ("def moves(self, state): return [state] * (next(calls) < 9)", "answers differently"),
        ("def moves(self, state): return 1 // 0", "moves(state=(0, 0)) raised ZeroDivisionError"),
        ("@cache\n    def moves(self, state): return []", "needs @dataclass(frozen=True)"),
        ("def outcome(self, state): return 0", "outcome((0, 0)) returned 0, expected 'First'"),
        ("def answer(self, verdict): return 1", "answer('Second') returned 1"),
        ("def solve(self, text): return 'first'", "solve('0') returned 'first'"),
        ("def solve(self, text): return {}[text]", "solve(text='0') raised KeyError"),
        ("def solve(self, text): return ('Second', 'First')[next(calls) % 2]", "differently"),
        ("def solve(self, text): return self.moves((1, 0))", "solve('0') calls moves"),
        ("def solve(self, text): return Stones().outcome((0, 0))", "solve('0') calls outcome"),
    ],
)
def test_a_mistake_is_named_with_its_line(method, message, stones, cli):
    path = stones(method)
    done = cli("verify", path)
    assert done.returncode == 2
    assert done.stderr.startswith(f"{path}:21: ") and message in done.stderr


def test_rules_that_remember_the_last_input_are_caught(stones, cli):
    done = cli(
        "verify",
        stones(
            "def inputs(self): return ['5 1', '5 2', '6 3']",
            "def start(self, text): n, self.most = map(int, text.split()); return n, 0",
        ),
    )
    assert done.returncode == 2 and "moves((5, 0)) answers differently" in done.stderr


def test_a_state_that_is_changed_in_place_is_caught(stones, cli):
    path = stones(
        "def start(self, text): return one",
        "def player(self, state): return 0",
        "def moves(self, state): state.n += 1; return [state]",
    )
    done = cli("verify", path)
    assert done.returncode == 2 and done.stderr.startswith(f"{path}:23: moves(")
    assert "changed its state" in done.stderr


@pytest.mark.parametrize(
    "method",
    [
        "def moves(self, state): return [(state[0] + 1, 0)]",
        "def moves(self, state): return ((n, 0) for n in count())",
        "def inputs(self): return map(str, count())",
    ],
)
def test_what_has_no_end_is_undecided(method, stones, cli, tmp_path):
    for command in ["verify"], ["certify", "-o", tmp_path / "proofs"]:
        done = cli(*command, stones(method), "--max-states", 5000)
        assert done.returncode == 3 and "more than 5,000" in done.stdout + done.stderr


def test_the_cap_is_exact(stones, cli):
    assert [cli("verify", stones(), "--max-states", n).returncode for n in (16, 17)] == [3, 0]


def test_a_wrong_solve_is_refuted_at_its_first_input_and_judges_nothing(stones, cli, write):
    path = stones("def solve(self, text): return 'First' if int(text) % 4 else 'Second'", LARGE)
    done = cli("verify", path, "--json")
    refuted = claims(done)["stones.solver"]["counterexample"]
    assert (done.returncode, refuted) == (1, {"input": "3", "expected": "Second", "got": "First"})
    done = cli("judge", path, write("right.py", RIGHT))
    assert done.returncode == 2 and "solve('3') returned First, expected Second" in done.stderr
    done = cli("export", path, "-o", path.with_name("package"))
    assert done.returncode == 2 and "solve('3') returned First, expected Second" in done.stderr


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("def solve(text): return 'First' if int(text) % 4 else 'Second'", 0, "2 of 2"),
        (f"{STONES}    {SOLVE}", 0, "2 of 2"),
        (f"from puzzleproof import Game\nclass Only(Game):\n most = 3\n {SOLVE}", 0, "2 of 2"),
        ("def solve(text): return 'First'", 1, "expected: Second"),
        ("def solve(text): return None", 1, "None, which is no verdict"),
        ("def solve(text): raise SystemExit(3)", 1, "called exit(3)"),
        ("answer = 1", 2, "expected a function solve(text)"),
        (STONES, 2, "found no solve"),
    ],
)
def test_another_solver(source, status, message, stones, cli, write):
    done = cli("verify", stones(), "--set", "most=3", "--solver", write("other.py", source))
    assert done.returncode == status and message in done.stdout + done.stderr


def test_another_solver_may_not_import_the_rules(stones, write):
    other = write("other.py", "from stones import Stones\ndef solve(text): Stones().start(text)")
    done = process("verify", stones(), "--solver", other)
    assert done.returncode == 2 and "other.py:2: solve('0') calls start" in done.stderr


def test_nothing_is_certified_for_a_wrong_solver(stones, cli, write, tmp_path):
    wrong = write("other.py", "def solve(text): return 'Draw'")
    done = cli("certify", stones(), "--solver", wrong, "-o", tmp_path / "proofs")
    assert done.returncode == 1 and "wrong on the input '0'" in done.stderr
    assert not list(tmp_path.glob("proofs/*"))


@pytest.mark.parametrize(
    "text", [b"ab", b"ab\r\n", b"\xef\xbb\xbfab \n\n", "ab\n".encode("utf-16")]
)
def test_an_input_reaches_the_game_as_a_listed_one_would(text, stones, cli, write):
    path = stones(
        "def inputs(self): return ['ab']",
        "def start(self, text): return {'ab': 2, 'abc': 3}[text], 0",
    )
    assert cli("solve", path, write("in", text)).stdout == "First\n"
    assert cli("solve", path, write("in", "abc\r\n")).stdout == "Second\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, ":1: found nothing, expected an input such as '5 5 5'") for text in ("", " \n")),
        *((text, f": found '{text}', expected an input of") for text in ("1,2", "1 x", "1 -1")),
        (b"1\n\xff", ":2: found '\\xff', expected text in UTF-8"),
    ],
)
def test_a_malformed_input_is_blamed_on_its_file(text, message, cli, write):
    path = write("in", text)
    for command, *rest in (
        ("solve", path),
        ("explain", path),
        ("judge", "--case", path, "--", "true"),
    ):
        done = cli(command, NIM, *rest)
        assert (done.returncode, done.stdout) == (2, "")
        assert done.stderr.startswith(f"{path}{message}")


@pytest.mark.parametrize("puzzle", [NIM, "snakes"])
def test_a_case_with_an_empty_name_is_not_the_whole_suite(puzzle, cli):
    done = cli("judge", puzzle, "--case", "", "--", "true")
    assert (done.returncode, done.stdout) == (2, "") and "found no such file" in done.stderr


def test_solve_needs_no_search_and_no_end_to_the_inputs(stones, cli, write):
    path = stones(SOLVE, "def inputs(self): return map(str, count())")
    assert cli("solve", path, write("in", str(10**30)), "--max-states", 1).stdout == "First\n"


def test_the_table_does_not_depend_on_hashes_or_addresses(stones, tmp_path, monkeypatch):
    path = stones(
        "boxes = [Box(n) for n in range(6)]",
        "def inputs(self): return {'abcd', 'bcde', 'xyz'}",
        "def start(self, text): return frozenset(text), self.boxes[0]",
        "def player(self, state): return len(state[0]) % 2",
        "def moves(self, s): return {(s[0] - {c}, b) for c in s[0] for b in self.boxes[s[1].n :]}",
    )
    for seed, command in enumerate([["certify", path, "-o"], *[["check", "--model", path]] * 2]):
        monkeypatch.setenv("PYTHONHASHSEED", str(seed + 1))
        assert process(*command, tmp_path / "proofs").returncode == 0


def test_a_state_too_large_to_write_is_still_certified_and_explained(stones, cli, write, tmp_path):
    path = stones("def moves(self, state): return [(2**20_000, 1)] if state[0] < 9 else []")
    assert cli("certify", path, "-o", tmp_path / "proofs").returncode == 0
    assert "First wins in 1 move" in cli("explain", path, write("in", "1")).stdout


def test_the_judge_takes_listed_inputs_and_then_large_ones(stones, cli, write):
    def judged(source, *options):
        return cli("judge", stones(SOLVE, LARGE), write("program.py", source), *options)

    done = judged(RIGHT)
    assert done.returncode == 0 and "3 large inputs" in " ".join(done.stdout.split())
    narrow = RIGHT.replace("n % 3", "min(n, 999) % 3")
    assert f"input: {10**12}\n" in judged(narrow).stdout
    once = judged(RIGHT.replace("n % 3", "n % 3 and n != 4")).stdout
    assert "input: 4\n" in once and "swapped" not in once
    assert "players are swapped" in judged(RIGHT.replace("n % 3", "not n % 3")).stdout
    assert judged(narrow, "--case", write("in", "100")).returncode == 0
    assert judged("print('Second')", "--case", write("in", "100")).returncode == 1


def test_the_verdict_in_place_of_the_answer_is_a_misreading(stones, cli, write):
    path = stones("def answer(self, verdict): return {'First': 'Alice'}.get(verdict, 'Bob')")
    done = cli("judge", path, write("program.py", RIGHT))
    assert done.returncode == 1 and "not the puzzle's own words" in " ".join(done.stdout.split())


def test_large_inputs_need_a_solve(stones, cli):
    assert "expected a solve" in cli("judge", stones(LARGE), "--", "true").stderr


def test_no_group_is_passed_by_a_constant(stones):
    lopsided = stones("def inputs(self): return ['1', '2', '4', '5', '6', '7', '8', '9', '10']")
    for path, names in (NIM, 4), (TICTACTOE, 3), (lopsided, 2):
        suite, answers = puzzle_file.read(str(path), {}, Budget()).suite(), {}
        for case in suite.cases():
            answers.setdefault(suite.group(case), set()).add(case.answer)
        assert len(answers) == names and min(map(len, answers.values())) > 1


def test_a_drawn_cycle_is_shown_as_one(stones, cli, write, tmp_path):
    path = stones(
        "def moves(self, s): return [(s[0] % 2 + 1, 1 - s[1]), (0, s[1])] if s[0] else []",
        "def state_text(self, state): return f'<b>{state[0]}\\x1b'",
    )
    out = cli("explain", path, write("in", "5"), "--html", tmp_path / "page.html").stdout
    assert "These keep the draw (1 of 2)" in out and "the state after move 1 again" in out
    page = (tmp_path / "page.html").read_text()
    assert "in the cycle" in page and "<b>5" not in page and "\x1b" not in page + out


def test_a_long_line_makes_a_short_listing_and_a_small_page(stones, cli, write, tmp_path):
    out = cli("explain", stones(), write("in", "30000"), "--html", tmp_path / "page.html").stdout
    assert "Second wins in 20,000 moves" in out and len(out.splitlines()) < 60
    assert (tmp_path / "page.html").stat().st_size < 200_000


@pytest.fixture
def snakes(cli, tmp_path):
    assert cli("new", "snakes", tmp_path / "race.py").returncode == 0
    return tmp_path / "race.py"


def test_a_reading_of_the_slides_carries_through(snakes, cli, write):
    rules = runpy.run_path(str(snakes))["Snakes"]()
    both = {slides: listed(snakes, slides=slides) for slides in ("chain", "single")}
    for slides, values in both.items():
        assert set(values.values()) == {"First", "Second", "Draw"}
        for text, value in values.items():
            track, _, _, rolls = rules.start(text)
            games = Board(*track.board), [Scenario(rolls[::2], rolls[1::2])]
            assert list(snakes_verdicts(*games, slides)) == [rules.answer(value)]
    text = next(text for text, value in both["chain"].items() if both["single"][text] != value)
    says = "--case", write("in", text), "--", "echo", rules.answer(both["chain"][text])
    assert cli("judge", snakes, *says).returncode == 0
    done = cli("judge", snakes, "--set", "slides=single", *says)
    assert done.returncode == 1 and "--set slides=single" in done.stdout


def test_a_bounce_back_edit_carries_through(snakes, cli, write):
    """Three moves reach the goal, so a roll of 4 overshoots, or else bounces and wins later."""
    case = write("in", "1 4 0 0\n2\n4 1\n1 1\n")
    before = claims(cli("verify", snakes, "--json"))["race.values"]["facts"]
    assert cli("judge", snakes, "--case", case, "--", "echo", "Second").returncode == 0
    ending = "        if not rolls or tokens[player] == track.goal:\n"
    bounce = (
        "        if rolls and rolls[0] and tokens[player] == track.goal:\n"
        "            cell = max(1, track.goal - rolls[0])\n"
        "            back = (cell, tokens[1]) if player == 0 else (tokens[0], cell)\n"
        "            return [State(track, back, player, (0, *rolls[1:]))]\n"
    )
    snakes.write_text(snakes.read_text().replace(ending, bounce + ending))
    assert claims(cli("verify", snakes, "--json"))["race.values"]["facts"]["Draw"] > before["Draw"]
    assert cli("judge", snakes, "--case", case, "--", "echo", "First").returncode == 0
