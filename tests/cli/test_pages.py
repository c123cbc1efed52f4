"""The pages, in a real browser."""

import random
import re
import shutil
import subprocess
from functools import cache, partial

import pytest
from conftest import ROOT, needs, process

from puzzleproof import Board, Scenario
from puzzleproof.solvers.formats.writers import map_text, play_text
from puzzleproof.verify.puzzles.snakes import explain as snakes_page
from puzzleproof.verify.puzzles.snakes.explain import board_svg
from puzzleproof.verify.puzzles.snakes.matches import long_games, sparse

pytestmark = needs("chromium")
HOSTILE = "<img src=x onerror=console.error(1)>{{7*7}}"
PERSIAN = "\u0646\u0642\u0634\u0647\u200c\u0647\u0627"  # "maps", with its half-space
EXAMPLE = "explain", "snakes", "examples/snakes/Map.txt", "examples/snakes/Play.txt"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def tab(browser):
    """The tests share one tab for each look, because a new tab is a new process."""

    @cache
    def with_look(scheme, width):
        return browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800})

    return with_look


@pytest.fixture(scope="module")
def reports():
    """The page of each `verify`, which is slow and the same for every look."""
    return {}


@pytest.fixture(params=[("light", 1200), ("dark", 360)], ids=["light desk", "dark phone"])
def show(request, tab, reports, tmp_path, cli):
    """Open the page that a command writes. It must fit, load nothing and log nothing."""
    scheme, width = request.param
    page = tab(scheme, width)
    path, events = tmp_path / "page.html", []
    listeners = {
        "console": lambda message: events.append(message.text),
        "pageerror": lambda error: events.append(str(error)),
        "request": lambda sent: events.append(sent.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
        request.addfinalizer(partial(page.remove_listener, event, listener))

    def opened(*arguments, cwd=None, status=0):
        if arguments[0] != "verify":
            assert cli(*arguments, "--html", path).returncode == status
        elif arguments in reports:
            path.write_bytes(reports[arguments])
        else:
            assert process(*arguments, "--html", path, cwd=cwd).returncode == status
            reports[arguments] = path.read_bytes()
        page.goto(path.as_uri())
        return page

    yield opened
    assert set(events) == {path.as_uri()}
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 128) == (scheme == "dark")


def test_die(show, write):
    page = show("explain", "die", write(HOSTILE, "10000\nWest\n" + "North\n" * 9999))
    assert HOSTILE in page.inner_text("main")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#caption") == "After West, 3 is on top: 1 + 3 = 4."
    assert page.locator("#top circle").count() == 3
    page.click("#previous")
    assert page.locator("#top circle").count() == 1
    page.keyboard.press("End")
    assert page.inner_text("#position") == "10000 / 10000"


def test_a_machines_page_tells_its_rules_and_draws_the_states_neighbours(show, write):
    page = show("explain", "examples/puzzles/divisible.py", write("in", "1\n1\n"), "--set", "k=7")
    assert "Binary digits" in page.inner_text(".story") and "k = 7" in page.inner_text(".story")
    page.click("#neighbours")
    page.keyboard.press("ArrowRight")
    assert page.locator("#neighbours .number").all_text_contents() == ["#1", "#0", "#2", "#3"]
    assert page.locator("#neighbours .arrow").all_text_contents() == ["1", "0", "1"]
    assert page.locator("#neighbours .number").first.bounding_box()["height"] >= 12
    page.click("#rows tr:first-child")
    assert page.inner_text("#caption") == "The start is state #0, whose value is remainder 0."


def test_a_users_docstring_stays_text(show, write):
    with open("examples/puzzles/divisible.py") as example:
        rules = write("odd.py", example.read().replace("Binary digits arrive", HOSTILE))
    assert HOSTILE in show("explain", rules, write("in", "0\n")).inner_text(".story")


def test_the_totals_keep_their_labels_in_view(show):
    page = show(*EXAMPLE, "--scenario", 4)
    names, decides = (page.locator(part).bounding_box() for part in (".names", ".decides"))
    assert names["y"] == decides["y"]
    assert 0 <= names["x"] < decides["x"] < page.viewport_size["width"]


def test_robot(show):
    page = show("explain", "robot")
    assert page.locator(".candidate").count() == 81
    page.click("#last")
    assert page.locator(".candidate").count() == page.get_by_text("→ win").count() == 9
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#caption") == "After action 9 of 10."


def test_snakes(show, write):
    play = write(HOSTILE, "1\n1\n2\n")
    page = show("explain", "snakes", "examples/snakes/Map.txt", play)
    assert HOSTILE in page.inner_text("main")
    assert page.locator("#near .number").count() == 100
    page.click("#next")
    assert page.inner_text("#caption") == "Round 1, First rolls 1: from 1, climb to 38."
    # First can be on cell 2 or 38, and stands on 38; Second has not moved.
    assert page.get_attribute("#near .reach-0", "d") == "M2 6v1h1zM1 9v1h1z"
    assert page.get_attribute("#near .reach-1", "d") == "M0 9h1v1z"
    assert page.locator("#near .token").first.get_attribute("transform").startswith("translate(2.2")


def test_a_full_size_board(show, write):
    board = write("map", map_text(long_games(random.Random(0), 100)))
    page = show(
        "explain", "snakes", board, write("play", play_text([Scenario([5] * 1000, [3] * 1000)]))
    )
    page.keyboard.press("End")
    assert page.inner_text("#caption").endswith("10000: the goal, exactly.")
    assert "10000⚑" in page.locator("#near .number").all_text_contents()


def game(write, board, first, second):
    play = play_text([Scenario(first, second)])
    return "explain", "snakes", write("map", map_text(board)), write("play", play)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_reason_is_shown(show):
    page = show(*EXAMPLE, "--scenario", 7)

    def totals(selector):
        return page.locator(selector).evaluate_all("all => all.map(each => +each.dataset.total)")

    assert "Map examples/snakes/Map.txt" in page.inner_text("#about")
    assert totals("#totals li:has(.player-0)") == [2, 4, 6, 9, 12]
    assert totals("#totals li:has(.player-1)") == [4, 10, 16, 22, 25]
    assert (totals("#totals .finishes"), totals("#totals .decides")) == ([24, 25], [25])
    assert "from 93 down to 73. That is best" in page.inner_text(".detour")
    page.get_by_label("Second, round 4").click()
    assert page.locator("#standing output").all_inner_texts() == [
        "9 moves, on cell 51",
        "22 moves, on cell 78",
    ]


def test_walls_stand_out(show, write):
    page = show(*game(write, Board(10, 10, ((13, 46),), ((51, 10), (40, 3))), [6], [6]))
    assert "the snake from 51 down to 10" in page.inner_text("main")
    assert page.get_attribute("#near .walls.heads", "d") == "M9.50 4.50h0"
    assert page.get_attribute("#near .snakes.heads", "d") == "M0.50 6.50h0"
    shaded = page.get_attribute("#near .beyond", "d")  # 41 to 45, and from 52 on
    assert shaded.startswith("M0 5h5v1h-5zM0 4h9v1h-9zM0 3h10") and shaded.endswith(
        "M0 0h10v1h-10z"
    )
    assert "walls off the goal" in page.inner_text(".key")


def test_the_overview_pins_each_token_to_its_cell(show, write):
    board = sparse(random.Random(0), 100)
    page = show(*game(write, board._replace(snakes=()), [1] * 300, [1] * 300))
    assert "long ladder" in page.inner_text(".key")
    for key in "Home", "End":  # in a corner, side by side
        page.keyboard.press(key)
        ground = page.locator("#whole .ground").bounding_box()
        for player, text in enumerate(page.locator("#standing output").all_inner_texts()):
            row, along = divmod(int(text.split()[-1]) - 1, 100)
            x, y = middle(page.locator(f".pin-{player} > circle"))
            place = (x - ground["x"]) / ground["width"], (y - ground["y"]) / ground["height"]
            cell = (99.5 - along if row % 2 else along + 0.5) / 100, (99.5 - row) / 100
            assert place == pytest.approx(cell, abs=0.004)
        first, second = (middle(each) for each in page.locator("#whole .token").all())
        size = page.locator("#whole .token").first.bounding_box()["width"]
        assert max(abs(a - b) for a, b in zip(first, second, strict=True)) >= size


@pytest.mark.parametrize("size", [(10, 10), (16, 16), (400, 500)])
def test_numbers_can_be_read(size, show, write):
    board = Board(*size, ((1, size[0] * size[1] - 2),))
    page = show(*game(write, board, [1], [1]))
    page.keyboard.press("End")
    pixels = "each => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a"
    assert page.locator("#near .number").first.evaluate(pixels) >= 10


def test_a_click_leaves_the_list_under_the_pointer(show, write):
    page = show(*game(write, Board(10, 10, (), ((9, 7),)), [1, 6] * 80, [1] * 160))
    for index in 30, 31, 29, 99:
        button = page.locator("#turns button").nth(index)
        button.scroll_into_view_if_needed()
        before = middle(button)
        page.mouse.click(*before)
        assert (page.inner_text("#position"), middle(button)) == (f"{index + 1} / 320", before)
    page.keyboard.press("End")
    assert page.inner_text("#turns .current").startswith("Round 160, Second")


def test_shading_that_does_not_fit_is_owned_up_to(show, write, monkeypatch):
    monkeypatch.setattr(snakes_page, "SETS_ROOM", 8)
    page = show(*game(write, Board(5, 5), [1, 2], [2, 3]))
    assert "shaded only after step 2" in page.inner_text("main")
    page.click("#next")
    assert page.get_attribute("#near .reach-0", "d") == ""
    page.click("#last")
    assert page.get_attribute("#near .reach-0", "d") == "M3 4v1h1z"


def test_focus_stays_at_the_end_and_back_returns_to_the_step(show):
    page = show(*EXAMPLE, "--scenario", 7)
    page.focus("#next")
    for _ in range(11):
        page.keyboard.press("Enter")
    assert page.is_disabled("#next")
    assert page.evaluate("document.activeElement.id") == "next"
    page.keyboard.press("ArrowLeft")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_function("byId('position').textContent === '9 / 10'")
    assert page.input_value("#slider") == "9"
    assert page.inner_text("#caption").startswith("Round 5, First")


def test_the_dies_data_sets_stand_apart(show):
    page = show("explain", "die", "examples/die/aoj.txt")
    assert page.locator("tbody th").all_inner_texts() == ["Data set 1", "Data set 2"]
    page.keyboard.press("End")
    assert page.locator("tbody th").first.inner_text() == "Data set 1, continued"


# Where on the screen each of these pieces of an element's text begins.
PLACES = """(element, pieces) => pieces.map((piece) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
    while (walker.nextNode() && !walker.currentNode.data.includes(piece));
    const start = walker.currentNode.data.indexOf(piece);
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + piece.length);
    const { top, left } = range.getBoundingClientRect();
    return [Math.round(top / 10), left];
})"""


def test_a_right_to_left_name_keeps_to_its_place(show, write, tmp_path, monkeypatch):
    write("map\u202e", "3 17 0 0"), write(PERSIAN, "1\n1\n1\n")
    monkeypatch.chdir(tmp_path)
    page = show("explain", "snakes", "map\u202e", PERSIAN)
    assert f"Map map\\u202e, rolls {PERSIAN}: 3 by 17" in page.inner_text("#about")
    places = page.locator("#about").evaluate(PLACES, [PERSIAN, "3", "by"])
    assert places == sorted(places)
    page.evaluate("text => write(byId('caption'), text)", f"After {PERSIAN}: 1 + 3")
    places = page.locator("#caption").evaluate(PLACES, [PERSIAN, "1", "3"])
    assert places == sorted(places)


def test_a_board_draws_itself_and_styles_nothing_else(browser):
    page = browser.new_page()
    page.set_content(board_svg(Board(3, 3, ((1, 7),), ((8, 2),))) + '<p class="number ladders">')
    style = "(each, name) => getComputedStyle(each).getPropertyValue(name)"
    assert page.locator("svg .ladders").evaluate(style, "stroke") == "rgb(138, 106, 59)"
    assert [page.locator("p").evaluate(style, name) for name in ("stroke", "--ink")] == ["none", ""]
    page.close()


@pytest.fixture
def report(show, broken):
    """A report on one claim that is refuted and two that hold."""
    folder = broken("solvers/die.py", "    return result", f"    raise OSError({HOSTILE!r})")
    return show("verify", "die.solver", "robot.wins", "snakes.smt", cwd=folder, status=1)


@needs("pdftotext")
@pytest.mark.parametrize("show", [("dark", 360)], ids=["dark phone"], indirect=True)
def test_the_report_on_paper(report, tmp_path):
    assert "A model is one reading of a statement" in report.inner_text("#trusted")
    report.pdf(path=tmp_path / "report.pdf", format="A5")
    text = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True)
    assert len(set(re.findall(r"win: ([\w-]+)", text))) == 9
    report.emulate_media(media="print")
    style = "(each, name) => getComputedStyle(each)[name]"
    assert report.locator(".strength.proved").evaluate(style, "color") == "rgb(31, 35, 40)"
    assert float(report.locator(".mix div").first.evaluate(style, "borderTopWidth")[:-2]) > 5
    report.emulate_media(media="screen")


def test_report(report):
    assert report.locator(".claim.holds").count() == 2
    assert HOSTILE in report.inner_text(".claim.refuted")
    assert report.locator(".cayley .node").count() == 24
    assert report.locator(".cayley line").count() == 72
    assert report.locator(".tree .ending").count() == 9
    assert "First by overshoot" in report.inner_text(".mix")


def test_a_game(show, write):
    page = show("explain", "examples/puzzles/tictactoe.py", write("board", "XO.\n...\n...\n"))
    assert "First wins in 5 moves" in page.inner_text("main")
    assert page.locator(".played").count() == 5


def test_solitaire(show, write):
    source = (ROOT / "examples/puzzles/jugs.py").read_text().replace('"fill-B"', repr(HOSTILE))
    source = source.replace("def read_answer", "def unused")
    page = show("explain", write("jugs.py", source), write("input", "3 5 4"))
    assert "Input\n3 5 4" in page.inner_text("main")
    assert page.inner_text(".taken") == f"{HOSTILE} (1)"
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#caption") == f"After move 1, {HOSTILE}, the cost is 1."
    page.click("#rows tr:last-child")
    assert page.inner_text("#state") == "A: 3 of 3\nB: 4 of 5"
    assert page.inner_text("#caption").endswith("This is a goal.")
