"""What a report says stays trusted, and how it shows a user's words."""

import json
import re
from dataclasses import replace

import pytest
from conftest import ROOT

from puzzleproof import check_claims
from puzzleproof.errors import printable
from puzzleproof.verify.claims import Result, Settings
from puzzleproof.verify.claims.report import OwnVerification, Verification
from puzzleproof.verify.progress import Budget
from puzzleproof.verify.puzzle import Origin
from puzzleproof.verify.registry import READING, TRUSTED, load_puzzle, select

PERSIAN = "\u0646\u0642\u0634\u0647\u200c\u0647\u0627"


def test_the_manual_has_the_reports_list():
    section = (ROOT / "docs/verification.md").read_text().split("## What stays trusted\n\n")[1]
    items = re.search(r"(?ms)^- (.*?)(\n\n|\Z)", section)[1].split("\n- ")
    unlinked = [re.sub(r"\[(.*?)\]\(.*?\)", r"\1", " ".join(item.split())) for item in items]
    assert unlinked == [f"**{what}**{rest}" for what, rest in TRUSTED]


def test_a_report_on_a_users_file_has_a_list_of_its_own():
    puzzle = load_puzzle("examples/puzzles/nim.py", {}, Budget())
    claim = replace(puzzle.claims()[0], trusts=("that <states> are values",))
    puzzle.claims, puzzle.origin = lambda: [claim], Origin(f"{PERSIAN}.py", {})
    page = OwnVerification(puzzle, None).report({claim.id: Result("holds", 0)}, Settings()).page()
    listed = re.search(r'(?s)<section id="trusted">.*?</section>', page)[0]
    assert f"in <bdi>{PERSIAN}</bdi>.py. {READING}" in listed
    assert "that &lt;states&gt; are values" in listed
    assert not re.search("Z3|robot|snakes|samples", listed)


@pytest.mark.parametrize("text", [PERSIAN, "\u0915\u094d\u200d\u0937", f"map\u200c{PERSIAN}"])
def test_a_half_space_is_part_of_a_word(text):
    assert printable(text) == text


@pytest.mark.parametrize("char", "\x1b\x9b\r\u061c\u200b\u200f\u2028\u202e\u2067")
def test_what_steers_or_hides_is_escaped(char):
    assert char not in printable(f"{PERSIAN}{char}{PERSIAN}")
    assert printable("No\u200crth\u200d") == "No\\u200crth\\u200d"


def test_every_form_of_a_report_says_what_it_is_about(cli, tmp_path):
    rules, twin = "examples/puzzles/divisible.py", "examples/puzzles/divisible_fast.py"
    words = "verify", rules, "--set", "k=7", "--solver", twin
    subject = f"This report is about the solver {twin}, held to {rules} with --set k=7."
    done = cli(*words, "--html", tmp_path / "page.html", "--junit", tmp_path / "junit.xml")
    assert subject in " ".join(done.stdout.split())
    assert subject in (tmp_path / "page.html").read_text()
    assert f'<property name="about" value="{subject}"' in (tmp_path / "junit.xml").read_text()
    about = json.loads(cli(*words, "--json").stdout)["about"]
    assert (about["file"], about["set"], about["solver"]) == (rules, {"k": "7"}, twin)


@pytest.mark.parametrize("status", ["holds", "undecided"])
def test_a_note_appears_only_if_the_claims_that_it_rests_on_hold(status):
    results = {"snakes.theorem": Result("holds", 0), "snakes.source": Result(status, 0, reason="?")}
    report = Verification(select(list(results))).report(results, Settings())
    assert ("proves the plain engine" in str(report)) == (status == "holds")
    assert "numpy engine" not in str(report)


def test_code_in_a_report_is_set_as_code():
    claim = replace(select(["die.group"])[0], trusts=("that `step` is pure",))
    page = Verification([claim]).report({claim.id: Result("holds", 0)}, Settings()).page()
    assert "that <code>step</code> is pure" in page


def test_a_solitaire_with_costs_names_the_paths_that_it_covers():
    (costs,) = check_claims(ROOT / "examples/puzzles/rolling.py").claims
    assert "whose moves each cost 0 or more" in costs["statement"]


def test_a_strategy_names_the_calls_that_it_covers():
    claim = check_claims("robot", solver=ROOT / "examples/solvers/robot/tour.py").claims[-1]
    assert "in any sequence of those games" in claim["statement"]
