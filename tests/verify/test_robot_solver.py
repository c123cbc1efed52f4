"""`--solver` for an Interactive: proved only if the command depends on nothing but the replies."""

import json
import textwrap

import pytest
from conftest import ROOT

from puzzleproof.verify.claims import Settings
from puzzleproof.verify.claims.runner import check
from puzzleproof.verify.puzzles.robot.puzzle import RobotPuzzle
from puzzleproof.verify.rules import user_code

SOLVERS = ROOT / "examples/solvers/robot"
RIGHT = SOLVERS.joinpath("tour.py").read_text().replace("def next_command", "def right")


def result_of(write, source):
    solver = user_code.load(str(write("mine.py", RIGHT + textwrap.dedent(source))))
    (claim,) = RobotPuzzle().with_solver(solver).claims()
    return check(claim, Settings(), own_code=True)


def calling(body, before=""):
    lines = textwrap.indent(textwrap.dedent(body), "    ")
    return f"{before}\ndef next_command(replies):\n{lines}\n    return right(replies)\n"


PURE = {
    "the shipped solver": "from puzzleproof.solvers.robot import next_command",
    "a lambda": "next_command = lambda replies: right(replies)",
    "local sets": calling("""
        seen = {(1, 1)}
        for number, reply in enumerate(replies):
            seen.add((number, len(reply)))
            seen |= {(0, 0)}
        left = {(x, y) for x in range(3) for y in range(3)} - seen
        assert sorted(left)[:1] == [min(left)][: len(left)] if left else True
    """),
    "try": calling("""
        try:
            at = replies.index("found")
        except (KeyError, ValueError):
            at = None
        first, *rest = [at, *replies]
    """),
    "text": calling("""
        words = list(map(str, divmod(len(replies), 3))) + ["%s %d" % ("a", 1), "{}".format(2)]
        words.sort(key=len)
        print(f"{words!r:>40}", next((r for r in replies if r == "found"), None))
        replies.append("x".replace("x", "y"))
        replies.pop()
    """),
    "tables made in loading": calling(
        "assert WAYS[0] in KINDS and STEPS['north'] == 5",
        "import sys\nKINDS = {'east', 'north'}\nWAYS = sorted(KINDS)\nSTEPS = {}\n"
        "for way in map(str, WAYS):\n    STEPS[way] = len(way)\n"
        "if __name__ == '__main__':\n    print(sys.stdin.read())",
    ),
    "a tuple as a key": calling("{(): 1}.get(replies)"),
}

IMPURE = {
    "a global": (calling("global n\nn += 1", "n = 0"), "n += 1"),
    "a list": (calling("LOG.append(1)", "LOG = []"), "LOG.append"),
    "an alias": (calling("mine = LOG\nmine += [1]", "LOG = []"), "mine = LOG"),
    "a set": (calling("SEEN.add(len(replies))", "SEEN = set()"), "SEEN.add"),
    "a set in place": (calling("mine = SEEN\nmine |= {1}", "SEEN = set()"), "mine = SEEN"),
    "a sort": (calling("LOG.sort()", "LOG = [2, 1]"), "LOG.sort"),
    "a default": (calling("note()", "def note(log=[]):\n    log.append(1)"), "log.append"),
    "a write in the first game only": (
        calling(
            "if note(replies) == [3]:\n    return 'echo'",
            "def note(replies, first=[]):\n    if 'found' in replies and not first:\n"
            "        first.append(replies.index('found'))\n    return first",
        ),
        "return first",
    ),
    "a coin tossed once": (
        calling("mine = L\nif not mine:\n    mine += [random.random()]", "import random\nL = []"),
        "random.random()",
    ),
    "an attribute": (calling("right.calls = 1"), "right.calls"),
    "an iterator": (calling("next(TICKS)", "TICKS = iter(range(10**9))"), "next(TICKS)"),
    "randomness": (calling("random.random()", "import random"), "random.random()"),
    "the time": (calling("time()", "from time import time"), "time()"),
    "the environment": (calling("os.getenv('A')", "import os"), "os.getenv"),
    "a file": (calling("open(__file__).close()"), "open("),
    "a hidden failure": (calling("try:\n    id(1)\nexcept:\n    pass"), "id(1)"),
    "an address": (calling("f'{right}'"), "{right}"),
    "a set's order": (calling("list({'a', 'b'})"), "list({"),
    "ties in a set": (calling("min({'a', 'b'}, key=len)"), "min({"),
    "randomness in loading": (
        calling("N < 2", "import random\nN = random.random() // 1 < 2"),
        "random",
    ),
    "a shuffle in loading": (
        calling("L[0]", "import random\nL = [1]\nrandom.shuffle(L)"),
        "random",
    ),
    "a shuffle of what is rebound": (
        calling("L", "import random\nL = [1, 2]\nrandom.shuffle(L)\nL = L[0]"),
        "random",
    ),
    "a deque in loading": (
        calling(
            "N", "import collections, os\nD = collections.deque()\nD.append(os.getpid())\nN = D[0]"
        ),
        "os",
    ),
    "a helper in loading": (
        calling("N", "def n():\n    import os\n    return os.getpid()\nN = n()"),
        "os.getpid()",
    ),
    "a file in loading": (calling("N", "N = len(open(__file__).read())"), "open("),
    "a default in loading": (calling("f()", "import os\ndef f(n=os.getpid()):\n    pass"), "os"),
    "a set's order in loading": (calling("L", "S = {'a', 'b'}\nL = list(S)"), "list(S)"),
    "a call in loading": (
        calling(
            "put(0)",
            "import os\nL = []\ndef put(x):\n    m = L\n    x and m.append(x)\nput(os.getpid())",
        ),
        "os.getpid()",
    ),
    "a choice of definition": ("import os\nif os.getpid():\n    next_command = right", "os"),
}


@pytest.mark.parametrize("name", PURE)
def test_ordinary_code_is_proved(write, name):
    result = result_of(write, PURE[name])
    for_tuples = "proved", "next_command, given a tuple: all 9 placements"
    assert (result.status, result.outcome) == ("holds", for_tuples if "tuple" in name else None)


@pytest.mark.parametrize("name", IMPURE)
def test_what_could_depend_on_more_than_the_replies_is_only_tested(write, name):
    source, line = IMPURE[name]
    result = result_of(write, source)
    assert (result.status, result.outcome[0]) == ("holds", "tested")
    assert line in result.notes[0].partition("of mine.py, `")[2]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (calling("return None"), "next_command([]) returned None, expected a command"),
        (calling("return 'fly'"), "command 1 is 'fly', but a command is `move north`"),
        (calling("if L:\n    return L.pop()", "L = ['fly']"), "command 1 is 'fly'"),
        (calling("replies[3]"), "next_command([]) raised IndexError"),
        (calling("raise SystemExit(4)"), "next_command([]) called exit(4)"),
        (
            calling("L.append(1)\nif len(L) > 50:\n    return 'echo'", "L = []"),
            "gave two commands, so it depends on more than the replies",
        ),
    ],
)
def test_refutations(write, source, reason):
    result = result_of(write, source)
    assert result.status == "refuted" and reason in result.counterexample["reason"]


def test_the_examples(cli):
    def verified(name):
        done = cli("verify", "robot", "--solver", SOLVERS / name, "--json")
        report = json.loads(done.stdout)
        return done.returncode, *report["claims"], report["notes"]

    status, claim, _ = verified("tour.py")
    assert (status, claim["id"], claim["strength"]) == (0, "robot.solver", "proved")
    status, claim, notes = verified("tired.py")
    assert (status, claim["strength"]) == (0, "tested") and "`calls += 1`" in notes[0]
    status, claim, _ = verified("parity.py")
    assert (status, claim["counterexample"]["start"]) == (1, "the special square north")
    assert claim["counterexample"]["game"].count("\n") == 10


def test_certificates_of_a_solver(cli, tmp_path):
    """The tour's `echo wait` is a command that only `accepts` admits."""
    file = "examples/puzzles/robot.py"
    for puzzle, form, options in ("robot", 1, []), (file, 2, ["--model", file]):
        folder = tmp_path / str(form)
        assert cli("certify", puzzle, "--solver", SOLVERS / "tour.py", "-o", folder).returncode == 0
        text = (folder / "robot-wins.json").read_text()
        assert json.loads(text)["format"] == form and "echo wait" in text
        assert cli("check", folder, *options).returncode == 0
        lost = cli("certify", puzzle, "--solver", SOLVERS / "parity.py", "-o", tmp_path / "lost")
        assert lost.returncode == 1 and not (tmp_path / "lost").exists()
        start = "the special square north" if form == 1 else "start 2 (state State("
        assert f"from {start}" in lost.stderr


def test_a_certificate_holds_the_solvers_own_tree(write):
    mine = RIGHT + "next_command = lambda replies: right(replies).replace('wait', 'mine')"
    made = RobotPuzzle().with_solver(user_code.load(str(write("mine.py", mine)))).certificates()
    node, commands = made["robot-wins"]["evidence"]["tree"], []
    for reply in "found", "moved", "mine":
        node = node["replies"][reply]
        commands.append(node["command"])
    assert commands == ["move south", "echo mine", "echo mine"]
    assert "solver_sha256" not in made["robot-wins"]["provenance"]
