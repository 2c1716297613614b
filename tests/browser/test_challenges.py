"""Each challenge is won with real input against the shipped weights, and its near misses lose."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import answer, at_rest, draw, won
from tests.drawings import DIGITS, PLUS, L, T, V, X, line, placed
from tests.running import settled

TOP_BAR = [line((0.2, 0.18), (0.52, 0.18))]


def hint(page, challenge):
    return expect(page.get_by_test_id(f"challenge-{challenge}").locator(".hint"))


def fails(page, challenge, strokes, why):
    page.get_by_test_id("clear").click()
    draw(page, strokes)
    hint(page, challenge).to_contain_text(why)
    won(page, challenge, False)
    page.get_by_test_id("clear").click()


def test_corner(page):
    fails(page, "corner", placed(DIGITS["3"], 0.3, 0.35, 0.35), "not wholly in a corner")
    fails(page, "corner", placed(DIGITS["3"], 0.6, -0.1, -0.08), "too big")
    draw(page, placed(DIGITS["3"], 0.35, 0.62, 0.62))
    won(page, "corner")
    expect(page.locator("#toast")).to_contain_text("Challenge won")
    expect(page.get_by_test_id("challenge-corner").locator("canvas")).to_be_visible()


def test_flip(page):
    fails(page, "flip", [*DIGITS["1"], line((0.5, 0.5), (0.49, 0.7))], "still says 1")
    draw(page, DIGITS["1"] + TOP_BAR)
    won(page, "flip")


@pytest.mark.parametrize("strokes", [X, PLUS], ids=["X", "plus"])
def test_cross(page, strokes):
    for letter in (T, V, L, DIGITS["7"]):
        with page.expect_response(lambda reply: "challenges" in reply.url):
            draw(page, letter)
        at_rest(page)
        won(page, "cross", False)
        page.get_by_test_id("clear").click()
    draw(page, strokes)
    won(page, "cross")


def test_mistake(page):
    for digit, truth in enumerate("72104"):
        page.click("#next")
        expect(page.locator("#truth")).to_have_text(f"✓ True label: {truth}")
        expect(page).to_have_url(re.compile(f"model=digits&digit={digit}$"))
    hint(page, "mistake").to_contain_text("least certain first")
    won(page, "mistake", False)
    page.check("#least-certain")
    for _ in range(5):
        with page.expect_response("**/api/challenges"):
            page.click("#next")
    won(page, "mistake")


def test_progress_is_per_browser_and_can_be_reset(open_page):
    page = open_page()
    draw(page, DIGITS["1"] + TOP_BAR)
    won(page, "flip")
    page.reload()
    expect(page.locator("#challenges .score")).to_have_text("1 of 4")
    won(open_page(), "flip", False)
    page.click("#reset")
    page.reload()
    expect(page.locator("#challenges .score")).to_have_text("0 of 4")


def test_progress_of_format_1_opens_whole(page):
    stored = {
        "version": 1,
        "won": {
            "corner": {"drawing": "1.GQGQSwGQJYV4.we8vd8"},
            "mistake": {"pixels": "/" * 1044 + "/w=="},
        },
    }
    page.evaluate("(text) => localStorage.setItem('digitlens.progress', text)", json.dumps(stored))
    page.reload()
    expect(page.locator("#challenges .score")).to_have_text("2 of 4")
    inked = "a => a.map(c => c.getContext('2d').getImageData(0, 0, 99, 99).data.some(Boolean))"
    assert page.locator(".trophy canvas").evaluate_all(inked) == [True, True]


def test_an_altered_network_wins_nothing(page):
    page.click("#experiment-tab")
    page.click("#switch-off-some")
    judged = []
    page.on("request", lambda request: "challenges" in request.url and judged.append(request))
    draw(page, placed(DIGITS["3"], 0.35, 0.02, 0.02))
    answer(page).not_to_be_empty()
    expect(page.locator("#paused")).to_contain_text("altered")
    assert not judged


def test_all_four_by_keyboard_with_one_announcement_a_stroke(page):
    def keys(*presses):
        page.get_by_test_id("pad").focus()
        for key, times in (press if isinstance(press, tuple) else (press, 1) for press in presses):
            for _ in range(times):
                page.keyboard.press(key)

    page.evaluate(
        """() => { window.heard = []; const region = document.querySelector("#announcer");
        new MutationObserver(() => heard.push(region.textContent))
          .observe(region, { childList: true }); }"""
    )
    keys(("Home", 7), "Space", ("ArrowDown", 5), "Space")
    won(page, "corner")
    expect(page.locator("#announcer")).to_contain_text("1,")
    assert len([text for text in page.evaluate("heard") if "sure" in text]) == 1
    keys(("ArrowUp", 5), "Space", ("ArrowLeft", 3), "Space")
    won(page, "flip")
    page.get_by_test_id("clear").press("Enter")
    keys(("PageDown", 2), ("ArrowDown", 5), "Space", ("ArrowRight", 10), "Space")
    keys(("Home", 5), "Space", ("ArrowDown", 10), "Space")
    won(page, "cross")
    page.locator("#least-certain").press("Space")
    for _ in range(5):
        with page.expect_response("**/api/challenges"):
            page.locator("#next").press("Enter")
    expect(page.locator("#challenges .score")).to_have_text("4 of 4")


def test_a_link_or_a_reload_wins_nothing(open_page, client):
    wrong = settled(lambda: client.get("/api/models/digits/evaluation")).json()[
        "confident_mistakes"
    ]
    page = open_page(f"?digit={wrong[0]['index']}")
    expect(page.locator("#truth")).to_contain_text("✗")
    won(at_rest(page), "mistake", False)
    page.click("#next")
    page.click("#previous")
    won(page, "mistake")
    page.click("#reset")
    page.get_by_role("button", name="Undo").last.click()
    won(page, "mistake")
    page.click("#reset")
    page.reload()
    won(at_rest(page), "mistake", False)


def test_a_two_stroke_7_is_no_near_miss_and_a_hint_goes_with_its_ink(page):
    draw(page, [line((0.28, 0.2), (0.72, 0.2)), line((0.72, 0.2), (0.42, 0.82))])
    answer(page).to_have_text("7")
    expect(at_rest(page).locator("#near-miss")).to_be_empty()
    page.get_by_test_id("clear").click()
    draw(page, placed(DIGITS["3"], 0.3, 0.35, 0.35))
    expect(page.locator("#near-miss")).to_contain_text("corner")
    page.get_by_test_id("clear").click()
    expect(page.locator("#near-miss")).to_be_empty()
