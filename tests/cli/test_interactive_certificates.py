"""`certify` and `check --model` for an Interactive in a puzzle file."""

import json
import os
import subprocess

import jsonschema
from conftest import ROOT, SCHEMA
from interactive_rules import rules


def test_the_stored_certificates(cli):
    stored = [ROOT / f"tests/data/format-2/sorting-{kind}.json" for kind in ("wins", "minimal")]
    model = ["--model", "examples/puzzles/sorting.py", "--set", "n=3", "--set", "limit=3"]
    done = cli("check", *stored, *model)
    said = " ".join(done.stdout.split())
    assert done.returncode == 0
    assert "6 starts, this strategy wins from every start within 3 actions" in said
    assert "for the limits from 0 to 2, no strategy" in said
    for each in stored:
        jsonschema.validate(json.loads(each.read_text()), SCHEMA)


def test_certificates_and_their_model(cli, write, tmp_path):
    members = """
        def starts(self): return list({frozenset({a, "z"}) for a in "abcd"})
        def commands(self): return list({kind + a for kind in "?!" for a in "abcd"})
        def act(self, s, c):
            return (s, str(c[1] in s)) if c[0] == "?" else (WON if c[1] in s else LOST, None)
        limit = 3
    """
    file, folder = rules(write, members), tmp_path / "proofs"
    for seed, *words in (
        ("1", "certify", file, "-o", folder),
        ("2", "check", folder, "--model", file),
    ):
        done = subprocess.run(["puzzleproof", *words], env=os.environ | {"PYTHONHASHSEED": seed})
        assert done.returncode == 0
    for old, new, part in [
        ("limit = 3", "limit = 4", "limit"),
        ("str(c[1] in s)", "str(c[1] not in s)", "results of `act`"),
        ("limit = 3", "limit = 3\n        def opening(self): return 'hi'", "opening"),
        ('for kind in "?!"', 'for kind in "?!#"', "commands"),
    ]:
        done = cli("check", folder, "--model", rules(write, members.replace(old, new), "other.py"))
        assert done.returncode == 1 and f"they differ in the {part}" in done.stdout


def test_a_lower_bound_must_cover_every_limit(cli, tmp_path):
    file = "examples/puzzles/robot.py"
    cli("certify", file, "-o", tmp_path)
    made = json.loads((tmp_path / "robot-minimal.json").read_text())
    del made["statement"]["tables"][4], made["evidence"]["proofs"][4]
    (tmp_path / "robot-minimal.json").write_text(json.dumps(made))
    done = cli("check", tmp_path, "--model", file)
    assert done.returncode == 1 and "differ in the table for a limit of 4" in done.stdout


HANDS = """\
from puzzleproof import LOST, WON, Interactive
class Hand:
    def __init__(self, cards): self.cards = frozenset(cards)
    def __eq__(self, other): return isinstance(other, Hand) and self.cards == other.cards
    def __hash__(self): return hash(self.cards)
    def __repr__(self): return SHOWN
class Hands(Interactive):
    limit = 3
    def starts(self): return [Hand(cards) for cards in ("az", "by", "cx", "dw")]
    def commands(self): return [kind + card for kind in "?!" for card in "abcd"]
    def act(self, hand, command):
        is_held = command[1] in hand.cards
        return (hand, str(is_held)) if command[0] == "?" else (WON if is_held else LOST, None)
"""


def test_a_repr_that_shows_a_sets_order_changes_no_certificate(write, tmp_path):
    file, written = write("hands.py", HANDS.replace("SHOWN", "''.join(self.cards)")), set()
    for seed in "123":
        words = "puzzleproof", "certify", file, "-o", tmp_path / seed
        subprocess.run(words, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        written.add((tmp_path / seed / "hands-wins.json").read_text())
    assert len(written) == 1


def test_a_stored_certificate_has_its_starts_in_the_order_of_repr(cli, write, tmp_path):
    stored = ROOT / "tests/data/format-2/hands-wins.json"
    file = write("hands.py", HANDS.replace("SHOWN", "max(self.cards)"))
    assert cli("check", stored, "--model", file).returncode == 0
    cli("certify", file, "-o", tmp_path / "new")
    new = json.loads((tmp_path / "new/hands-wins.json").read_text())
    assert new["statement"] != json.loads(stored.read_text())["statement"]


def test_what_the_starts_have_remembered_changes_no_certificate(cli, write, tmp_path):
    file = write(
        "clocks.py",
        """from puzzleproof import LOST, WON, Interactive
def clock(period):
    def phase(time): return phase.laps.setdefault(time // period, time // period % 2)
    phase.laps = {}
    return phase
CLOCKS = [clock(period) for period in (4, 5, 3)]
class Clocks(Interactive):
    limit = 30
    def starts(self): return [(phase, 0) for phase in CLOCKS]
    def commands(self): return ["?", "! 3", "! 4", "! 5"]
    def act(self, state, command):
        phase, time = state
        if command == "?": return (phase, time + 1), str(phase(time))
        return (WON if phase(int(command[2])) > phase(int(command[2]) - 1) else LOST), None
""",
    )
    assert cli("certify", file, "-o", tmp_path / "out").returncode == 0
    assert cli("check", tmp_path / "out", "--model", file).returncode == 0
