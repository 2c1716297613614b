"""Each chapter's task can be done on a phone, as its words say, and the page sees it."""

import pytest
from playwright.sync_api import expect

from app.course import CHAPTERS
from tests.browser.driving import PHONE, answer, at_rest, draw
from tests.drawings import DIGITS, line, placed


def press(page, name):
    at_rest(page).locator("#stage").get_by_role("button", name=name, exact=True).first.click()


def paint(page, *corners):
    page.locator("#painted").scroll_into_view_if_needed()
    box = page.locator("#painted").bounding_box()
    for number, (x, y) in enumerate(line(*corners, steps=3)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not number:
            page.mouse.down()
    page.mouse.up()


def uncentred(page):
    draw(page, placed(DIGITS["3"], 0.4, 0, 0))
    yield
    page.uncheck("#centre")


def detector(page):
    paint(page, (0.25, 0.3), (0.7, 0.3), (0.45, 0.85))
    yield
    press(page, "Blue: −1")
    paint(page, (0.25, 0.47), (0.5, 0.47), (0.45, 0.54), (0.25, 0.54), (0.25, 0.62), (0.4, 0.62))
    paint(page, (0.68, 0.68), (0.68, 0.82), (0.76, 0.82), (0.76, 0.68))


def winner(page):
    draw(page, DIGITS["0"])
    page.locator("#bars button").nth(1).click()
    yield
    page.locator("#bars button").first.click()


def mapped(page):
    draw(page, DIGITS["3"])
    yield
    page.locator("#depth").press("End")


def high_loss(page):
    draw(page, DIGITS["3"])
    press(page, "3")
    yield
    press(page, "1")


def taught(page):
    draw(page, DIGITS["3"])
    press(page, "8")
    yield
    press(page, "100 steps")


def trained(page):
    page.click("#train")
    expect(page.locator("#status")).to_contain_text("Done", timeout=60_000)
    yield
    draw(page, DIGITS["1"])


def fooled(page):
    draw(page, DIGITS["3"])
    press(page, "8")
    yield
    page.locator("#blend").press("End")


def slid(page):
    draw(page, DIGITS["3"])
    yield
    press(page, "Slide the filter")


def is_done(page, done):
    expect(page.locator("#task")).to_have_attribute("data-done", str(done).lower())


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda each: each.goal)
def test_predict_do_explain(open_page, chapter):
    page = open_page(f"learn/{chapter.number}", size=PHONE)
    for choice in chapter.choices:
        page.get_by_test_id("question").get_by_role("button", name=choice.text, exact=True).click()
        expect(page.locator("#reply")).to_have_text(choice.reply)
    for _half_way in globals()[chapter.goal.replace("-", "_")](at_rest(page)):
        is_done(at_rest(page), False)
        expect(page.locator("#explanation p").first).to_be_hidden()
    is_done(page, True)
    page.reload()
    is_done(page, True)
    expect(page.locator("#explanation p").first).to_be_visible()
    page.goto(page.url.partition("learn")[0] + "learn")
    expect(page.locator(".contents [data-done=true]")).to_have_count(1)


def test_a_term_tells_its_meaning_and_someone_stuck_gets_a_hint(open_page):
    page = open_page("learn/3")
    page.locator(".opening").get_by_role("button", name="softmax").click()
    expect(page.locator("#meaning")).to_contain_text("add up to 100%")
    page.clock.install()
    draw(page, DIGITS["0"])
    answer(page).to_have_text("0")
    page.clock.fast_forward(60_000)
    expect(page.locator("#hint p")).to_be_visible()


def test_a_challenge_leads_back_to_its_chapter(open_page):
    page = open_page("learn/5")
    page.click("#explanation summary")
    page.click(".offer")
    expect(page.locator(".tagline")).to_contain_text("Step to a test digit")
    expect(page.locator("#truth")).to_contain_text("True label")
    page.get_by_role("link", name="Back to chapter 5").click()
    expect(page.locator("h1")).to_have_text(CHAPTERS[4].title)
