"""A reply stands only beside its question, and no work is lost, however poor the line."""

import os
import re

import pytest
from PIL import ImageChops
from playwright.sync_api import expect

from tests import scenes
from tests.browser.driving import answer, at_rest, draw, ink, on_screen, until
from tests.drawings import DIGITS, line
from tests.running import Server

OLD = ("aria-busy", "true")


def hold(page, pattern):
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def upload_42(page):
    digits = [scenes.write(DIGITS[d], 9, 180, (x, 0.5)) for d, x in (("4", 0.3), ("2", 0.7))]
    number = scenes.saved(scenes.on(ImageChops.lighter(*digits)))
    page.set_input_files("#file", {"name": "n.png", "mimeType": "image/png", "buffer": number})


@pytest.mark.parametrize("trouble", ["late", "failing"])
def test_a_new_test_digit_never_stands_beside_the_last_verdict(open_page, trouble):
    page = open_page("?digit=0")
    expect(page.locator("#truth")).to_have_text("✓ True label: 7")
    held = []
    is_late = trouble == "late"
    page.route("**/api/predict", lambda r: held.append(r) if is_late else r.fulfill(status=500))
    page.click("#next")
    expect(page.locator("#pad-caption")).to_contain_text("No. 1,")
    expect(page.locator("#truth")).to_be_empty()
    expect(page.locator(".verdict")).to_have_attribute(*OLD)
    expect(page.locator("#offline")).to_contain_text("Still waiting" if is_late else "failed")
    page.unroute("**/api/predict")
    expect(page.locator("#truth")).to_have_text("✓ True label: 2")
    expect(page.locator(".verdict")).not_to_have_attribute(*OLD)
    expect(page.locator("#offline")).to_be_empty()


def test_a_hung_upload_is_told_and_survives_a_model_switch(page):
    hold(page, "**/api/predict/image?model=digits")
    upload_42(page)
    expect(page.locator("#offline")).to_contain_text("Still waiting")
    page.select_option("#model", "digits-lenet")
    answer(page).to_have_text("42")


def test_a_silent_training_stream_is_told_and_taken_up_again(open_page):
    page = open_page("train?network=linear&pictures=50&distort=no")
    page.route("**/api/train", lambda route: None, times=1)
    page.click("#train")
    expect(page.locator("#offline")).to_contain_text("Still waiting")
    expect(page.locator("#status")).to_contain_text("Done", timeout=60_000)


def test_a_photo_outlasts_stray_fingers_and_a_reload_and_is_fresh_the_second_time(page):
    upload_42(page)
    page.get_by_label("Look at part 2: 2").click()
    page.mouse.click(*on_screen(page, (0.95, 0.5)))
    draw(page, [line((0.6, 0.8), (0.9, 0.3))])
    page.reload()
    answer(page).to_have_text("42")
    expect(page.locator(".bar.best b")).to_have_text("2")
    upload_42(page)
    expect(page.locator(".bar.best b")).to_have_text("4")


def test_compare_and_the_boxes_agree_with_an_altered_networks_bars(open_page):
    page = open_page("?off=3.3&show=compare&centre=no")
    upload_42(page)
    page.get_by_label(re.compile("Look at part 2: [^2]")).click()
    best = at_rest(page).inner_text("#bars .best b")
    answer(page).to_have_text(f"4{best}")
    expect(page.locator(".opinion .label").nth(1)).to_have_text(best)
    expect(page.locator("#alterations")).to_have_text("1 switched off")


def test_a_failed_accuracy_is_asked_for_again(page):
    page.route("**/api/accuracy", lambda route: route.fulfill(status=500), times=3)
    page.click("#experiment-tab")
    page.click("#switch-off-some")
    expect(page.locator("#altered")).to_contain_text("Measuring")
    expect(page.locator("#altered")).to_contain_text("→")


def test_the_ink_outlasts_a_reload_back_a_link_and_a_model_switch(page):
    draw(page, DIGITS["3"])
    before = ink(page)
    for leave in (
        page.reload,
        lambda: (page.get_by_role("link", name="Evaluate").click(), page.go_back()),
        lambda: [page.get_by_role("link", name=n, exact=True).click() for n in ("Train", "Draw")],
        lambda: page.get_by_role("link", name="Fool it").click(),
        lambda: (page.select_option("#model", "digits-linear"), page.reload()),
    ):
        leave()
        answer(page).to_have_text("3")
        assert ink(page) == pytest.approx(before, rel=0.01)


@pytest.mark.parametrize(("stop", "link"), [("Train", "Draw"), ("Draw", "Fool it with noise")])
def test_the_ink_outlasts_a_link_that_is_followed_before_the_scripts_arrive(page, stop, link):
    draw(page, DIGITS["3"])
    page.get_by_role("link", name=stop, exact=True).click()
    page.route("**/*.js", lambda route: route.abort())
    page.reload()
    page.unroute("**/*.js")
    page.get_by_role("link", name=link, exact=True).click()
    answer(page).to_have_text("3")


def test_least_certain_first_outlasts_a_reload(page):
    page.check("#least-certain")
    page.click("#next")
    number = at_rest(page).input_value("#sample-number")
    page.reload()
    expect(page.locator("#least-certain")).to_be_checked()
    expect(page.locator("#sample-number")).to_have_value(number)


def test_share_carries_the_experiments_and_the_rival(open_page, server):
    page = open_page("?off=1.1_1.2_3.4&show=why&against=8")
    draw(page, DIGITS["3"])
    at_rest(page).click("#share")
    other = open_page(page.input_value("#link").removeprefix(server.url))
    for part in ("#answer", "#sure", "#why-question", "#why-lead", "#alterations"):
        until(other, lambda part=part: other.inner_text(part) == page.inner_text(part) != "")


def test_on_the_teachers_laptop_share_gives_the_classs_address(open_page):
    with Server(env=os.environ | {"DIGITLENS_JOIN_URL": "http://192.0.2.7:8000/"}) as server:
        page = open_page(url=server.url)
        page.click("#share")
        expect(page.locator("#link")).to_have_value(re.compile(r"^http://192\.0\.2\.7:8000/\?"))
