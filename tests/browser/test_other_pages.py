"""The Evaluate and Train pages."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import answer, draw, until
from tests.drawings import SYMBOLS, by_another_hand


def test_evaluate_leads_from_the_matrix_to_the_network(open_page):
    page = open_page("evaluate")
    expect(page.locator("#basis")).to_contain_text("of 10,000 MNIST test pictures")
    expect(page.locator("#three-models tbody tr")).to_contain_text(
        [re.compile(r"%.*%", re.DOTALL)] * 3
    )
    for shortlist in ("confident_mistakes", "highest_entropy", "lowest_entropy"):
        expect(page.locator(f"#{shortlist} a")).to_have_count(10)
    cell = page.get_by_label(re.compile("of 7 read as 2"))
    cell.click()
    expect(page.locator("#cell a.wrong")).to_have_text(["says 2really 7"] * int(cell.inner_text()))
    page.locator("#cell a").first.click()
    answer(page).to_have_text("2")
    expect(page.locator("#truth")).to_have_text("✗ True label: 7")


def test_the_one_hot_product_counts_right_answers(open_page):
    page = open_page("evaluate?model=objects")
    expect(page.locator(".lead")).to_contain_text(
        re.compile("of 20 sample.*JPEG copy.*download cifar10", re.S)
    )
    expect(page.locator("#one-hot table")).to_have_count(3)
    truths = page.locator("#one-hot table").first.locator("td").all_inner_texts()
    for place in np.flatnonzero(np.array(truths) == "1"):
        page.locator("#one-hot button").nth(int(place)).click()
    expect(page.locator("#one-hot-total")).to_contain_text("is 8,")
    page.locator("#one-hot button").nth(truths.index("0")).click()
    expect(page.locator("#one-hot-total")).to_contain_text("is 7,")


def finish(page, start="#train"):
    page.click(start)
    expect(page.locator("#stop")).to_be_hidden(timeout=120_000)
    return [
        float(page.inner_text(f"#{curve}-now").rstrip("%")) for curve in ("training", "held-out")
    ]


def test_a_run_can_be_replayed_compared_stopped_and_opened(open_page):
    page = open_page("train")
    assert finish(page)[1] > 96
    assert page.locator("#watched .wrong").count() <= 3
    page.locator("#replay").press("Home")
    until(page, lambda: page.locator("#watched .wrong").count() > 10)
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().stat().st_size > 210_000
    address = page.get_attribute("#open-draw", "href")

    page.click("#open-evaluate")
    page.go_back()
    expect(page.locator("#open-draw")).to_have_attribute("href", address)
    finish(page)

    page.select_option("[name=network]", "lenet")
    page.click("#train")
    expect(page.locator("#last-key")).to_be_visible()
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("Stopped, so no model was kept.")
    assert len(page.locator("#chart .held-out.last").get_attribute("points").split()) > 20
    answer(open_page(f"{address}&digit=0")).to_have_text("7")


@pytest.mark.parametrize(
    ("preset", "lesson"),
    [
        ("Too little data", lambda training, held_out: training == 100 and 60 < held_out < 72),
        ("Too high a rate", lambda training, held_out: held_out < 85),
        ("No hidden layer", lambda training, held_out: 85 < held_out < 94),
    ],
)
def test_each_preset_shows_its_lesson(open_page, preset, lesson):
    page = open_page("train")
    page.get_by_role("button", name=preset).click()
    assert lesson(*finish(page))
    expect(page.locator("#status")).to_contain_text("Done")


def test_own_symbols_are_kept_saved_loaded_and_learned(open_page):
    page, rng = open_page("train#symbols"), np.random.default_rng(0)
    page.click("#train-symbols")
    expect(page.locator("#toast")).to_contain_text("at least two")
    for number, (name, shape) in enumerate((("<i>ring", "circle"), ("tent", "triangle")), start=1):
        page.get_by_label(f"Name of symbol {number}").fill(name)
        for _ in range(4):
            draw(
                page,
                [stroke[::2] + stroke[-1:] for stroke in by_another_hand(SYMBOLS[shape], rng)],
                "example-pad",
            )
            page.click("#add-example")
    page.reload()
    expect(page.locator(".examples button")).to_have_count(8)
    with page.expect_download() as download:
        page.click("#save-symbols")
    page.locator(".examples button").first.click()
    expect(page.locator(".examples button")).to_have_count(7)

    saved = download.value.path().read_bytes()
    for content, message in (
        (saved[:-9], "not a file of"),
        (saved.replace(b'"1.', b'"1.AAAA'), "damaged"),
    ):
        page.set_input_files("#symbols-file", {"name": "s.json", "mimeType": "", "buffer": content})
        expect(page.locator("#toast")).to_contain_text(message)
    from_notepad = (
        b"\xef\xbb\xbf" + json.dumps(json.loads(saved), indent=2).replace("\n", "\r\n").encode()
    )
    page.set_input_files(
        "#symbols-file", {"name": "s.json", "mimeType": "", "buffer": from_notepad}
    )
    expect(page.locator(".examples button")).to_have_count(8)

    finish(page, "#train-symbols")
    draw(page, SYMBOLS["circle"], "trial-pad")
    expect(page.locator("#trial-bars .best b")).to_have_text("<i>ring")
