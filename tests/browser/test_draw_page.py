"""The network view, the inspector, links and uploads."""

import base64
import re

import numpy as np
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from app.assets import STATIC
from app.shipped import SHIPPED
from model import weights_file
from model.classifier import Model
from model.inputs import DRAWING
from model.layers import (
    AveragePool,
    Convolution,
    Dense,
    Flatten,
    LeakyReLU,
    ScaleShift,
    Sigmoid,
    Tanh,
)
from model.network import Network
from tests import scenes
from tests.browser.driving import PHONE, answer, draw, ink, module, until, visit
from tests.drawings import DIGITS, placed
from tests.running import PICTURES, Server

POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def figures(page, selector):
    texts = page.locator(f"{selector} dd").all_inner_texts()
    return [
        float(text.replace("−", "-").replace("×10", "e").strip("<>%").translate(POWERS))
        for text in texts
    ]


def test_the_picker_keeps_the_drawing(page):
    draw(page, DIGITS["3"])
    for name, panels in (("digits-lenet", 5), ("clothes", 5), ("digits-linear", 1), ("digits", 2)):
        page.select_option("#model", name)
        expect(page).to_have_url(re.compile(f"model={name}(&|#|$)"))
        expect(page.locator(".layer")).to_have_count(panels)
        answer(page).to_have_text(re.compile("[a-z]") if name == "clothes" else "3")
        if name == "clothes":
            expect(page.locator("#runners-up")).to_have_text(re.compile(r"\S+ \S+%\s\S+ \S+%"))


def test_stepping_by_number_and_round_the_end(page):
    page.click("#previous")
    expect(page.locator("#sample-number")).to_have_value("9999")
    page.fill("#sample-number", "1")
    page.keyboard.press("Enter")
    answer(page).to_have_text("2")
    page.fill("#sample-number", "10000")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("0 to 9999")
    page.click("#next")
    expect(page.locator("#sample-number")).to_have_value("2")


@pytest.mark.parametrize("name", SHIPPED)
def test_the_numbers_shown_reproduce_the_activation(open_page, client, name):
    pixels = list(base64.b64decode(client.get(f"/api/models/{name}/samples/1").json()["pixels"]))
    reply = client.post("/api/predict", json={"model": name, "pixels": pixels}).json()
    page = open_page()
    for number, layer in enumerate(reply["layers"], start=1):
        index = int(np.argmax(layer["activations"]))
        visit(page, f"{client.base_url}?model={name}&digit=1&neuron={number}.{index + 1}")
        answer(page).to_have_text(reply["label"])
        shown = figures(page, "#neuron-sums")
        if len(shown) > 2:
            assert shown[0] + shown[1] == pytest.approx(shown[2], abs=1e-9)
        activation = shown[2] if layer["name"] == "output" else shown[-1]
        assert activation == pytest.approx(layer["activations"][index], abs=0.0051)
        expect(page.locator("#patch")).to_be_visible(visible=len(layer["shape"]) == 3)
    power, rest, chance = shown[3:]
    assert power == pytest.approx(np.exp(activation), rel=0.011)
    assert 100 * power / (power + rest) == pytest.approx(chance, abs=1.01)


def test_wires_that_lie_on_each_other_are_all_taken_away(page):
    """Two colours of one pixel are in one place."""
    counts = module(
        page,
        "views/wires.js",
        """((wires) => a.map((links) => {
          wires.showStrongest(links, (layer) => [50 + 40 * layer, 10]);
          return document.querySelectorAll("#strongest-paths path").length;
        }))(new m.Wires())""",
        [*[[[[-1, 5], [0, 0], 1], [[-1, 1029], [0, 0], 2]]] * 3, []],
    )
    assert counts == [2, 2, 2, 0]


def test_inspecting_stays_live_and_leads_on(page):
    page.locator(".layer canvas").nth(1).click()
    expect(page.locator("#neuron-name")).to_contain_text("Layer 2")
    empty = figures(page, "#neuron-sums")
    draw(page, DIGITS["3"], lift=False)
    answer(page).to_have_text("3")
    assert (
        figures(page, "#neuron-sums") != empty and page.locator("#strongest-paths path").count() > 0
    )
    page.mouse.up()
    page.locator("#strongest button").first.click()
    expect(page).to_have_url(re.compile(r"neuron=1\.\d+"))
    expect(page.locator("#favourites button")).to_have_count(8)
    page.locator("#favourites button").first.click()
    expect(page.locator("#truth")).to_contain_text("True label")


def test_every_neuron_is_within_reach_of_the_keyboard(open_page):
    page = open_page("?model=digits-lenet&digit=0")
    for key in ("End", "ArrowLeft", "ArrowUp", "PageUp", "Enter"):
        page.locator(".layer canvas").first.press(key)
    expect(page.locator("#neuron-name")).to_have_text("Layer 1, map 19, row 23, column 23")


def test_on_a_phone_the_first_screen_is_whole_and_the_sheet_leaves_the_pad_free(open_page):
    page = open_page(size=PHONE, has_touch=True, is_mobile=True)
    expect(page.locator("#why-tab")).to_be_in_viewport(ratio=1)
    page.locator(".layer canvas").first.tap(position={"x": 4, "y": 4})
    expect(page.locator("#neuron-name")).to_have_text("Layer 1, neuron 1")
    clear, sheet = (
        page.get_by_test_id("clear").bounding_box(),
        page.locator("#inspector").bounding_box(),
    )
    assert clear["y"] + clear["height"] <= sheet["y"]


def test_why_colours_the_ink_and_adds_up(page):
    draw(page, DIGITS["3"])
    assert ink(page)["red"] == 0
    page.click("#why-tab")
    page.locator("#bars button").nth(8).click()
    expect(page.locator("#why-question")).to_have_text("Why “3” and not “8”?")
    *parts, lead = figures(page, "#why")
    assert sum(parts) == pytest.approx(lead) and lead > 0 and ink(page)["red"] > 0


def test_switching_a_neuron_off_and_on(open_page):
    page = open_page("?digit=0&neuron=3.8")
    answer(page).to_have_text("7")
    page.click("#switch-off")
    answer(page).not_to_have_text("7")
    expect(page.locator("#altered")).to_contain_text(
        re.compile(r"10,000 test pictures: 99\.\d\d% → \d\d\.\d\d%")
    )
    page.click("#restore")
    answer(page).to_have_text("7")
    expect(page.locator("#altered")).to_be_hidden()


def test_without_centring_a_corner_digit_fails(page):
    draw(page, placed(DIGITS["3"], 0.35, 0.02, 0.02))
    answer(page).to_have_text("3")
    page.click("#experiment-tab")
    page.uncheck("#use-fitting")
    answer(page).not_to_have_text("3")
    expect(page.locator("#altered")).to_contain_text("no centring")


def test_three_opinions(page):
    page.click("#compare-tab")
    draw(page, DIGITS["0"])
    expect(page.locator(".opinion .label")).to_have_text(["0"] * 3)


def test_a_shared_link_brings_everything_back(open_page, server):
    page = open_page("?model=digits-lenet&neuron=5.7")
    draw(page, DIGITS["4"])
    expect(page.locator("#announcer")).to_contain_text("4,")
    page.click("#share")
    link = page.input_value("#link").removeprefix(server.url)
    other = open_page(link)
    answer(other).to_have_text("4")
    expect(other.locator("#neuron-name")).to_have_text("Layer 5, neuron 7")
    until(page, lambda: figures(other, "#neuron-sums") == figures(page, "#neuron-sums"))
    assert ink(other) == ink(page)

    damaged = open_page(link[:-12])
    expect(damaged.locator("#toast")).to_contain_text("damaged")
    assert ink(damaged)["count"] == 0


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("model=<b>x", "no model '<b>x'"),
        ("neuron=9.1", "neuron"),
        ("neuron=x", "neuron"),
        ("digit=-1", "damaged"),
    ],
)
def test_a_bad_address_gets_a_message_and_a_working_page(open_page, query, message):
    page = open_page(f"?{query}")
    expect(page.locator("#toast")).to_contain_text(message)
    draw(page, DIGITS["1"])
    answer(page).to_have_text("1")


def test_an_architecture_that_no_code_names(open_page, tmp_path):
    layers = [
        *(AveragePool(3, 2), Convolution(3, 3, padding=(1, 1)), Tanh(), ScaleShift()),
        *(Convolution(7, 4, stride=2), LeakyReLU(), Flatten(), Dense(13), Sigmoid(), Dense(3)),
    ]
    network = Network(DRAWING.shape, layers)
    network.initialize(np.random.default_rng(0))
    labels = ("<img src=x>", "b & c", "é")
    weights_file.save(Model(network, labels, DRAWING), tmp_path / "odd")
    with Server("--model", tmp_path / "odd") as server:
        page = open_page(url=server.url)
        draw(page, DIGITS["3"])
        answer(page).to_have_text(re.compile("|".join(labels)))
        expect(page.locator("#bars b")).to_have_text(list(labels))
        expect(page.locator(".layer p")).to_have_text(
            [re.compile("^1 "), "3 filters", "7 filters", "13 neurons"]
        )
        for layer in range(4):
            page.locator(".layer canvas").nth(layer).click()
            expect(page.locator("#neuron-name")).to_contain_text(f"Layer {layer + 1}")


@pytest.mark.parametrize("way", ["choose", "drop", "paste"])
def test_a_picture_can_come_any_way(page, way):
    file = PICTURES / "3-phone.heic"
    if way == "choose":
        page.set_input_files("#file", file)
    else:
        page.evaluate(
            """([way, bytes]) => {
              const data = new DataTransfer();
              data.items.add(new File([new Uint8Array(bytes)], "photo"));
              dispatchEvent(way === "drop"
                ? new DragEvent(way, { dataTransfer: data })
                : new ClipboardEvent(way, { clipboardData: data }));
            }""",
            [way, list(file.read_bytes())],
        )
    answer(page).to_have_text("3")
    expect(page.get_by_alt_text("Your picture")).to_be_visible()


def test_a_number_opens_digit_by_digit_and_a_bad_file_loses_nothing(page):
    digits = [
        scenes.write(DIGITS[digit], 9, 180, (x, 0.5)) for digit, x in (("4", 0.3), ("2", 0.7))
    ]
    number = scenes.saved(scenes.on(ImageChops.lighter(*digits)))
    page.set_input_files("#file", {"name": "n.png", "mimeType": "image/png", "buffer": number})
    answer(page).to_have_text("42")
    page.get_by_label("Look at part 2: 2").click()
    expect(page.locator(".bar.best b").first).to_have_text("2")
    page.set_input_files("#file", {"name": "n.png", "mimeType": "image/png", "buffer": b"words"})
    expect(page.locator("#toast")).to_contain_text("not a picture")
    answer(page).to_have_text("42")


def test_the_arrow_keys_go_on_from_a_tapped_neuron(open_page):
    page = open_page("")
    page.locator(".layer canvas").first.click()
    expect(page.locator("#neuron-name")).to_contain_text("Layer 1, neuron")
    tapped = int(page.inner_text("#neuron-name").split()[-1])
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#neuron-name")).to_have_text(f"Layer 1, neuron {tapped + 1}")


def test_a_remark_on_one_picture_does_not_outlast_it(page, tmp_path):
    Image.new("L", (200, 200), 255).save(tmp_path / "blank.png")
    page.set_input_files("#file", tmp_path / "blank.png")
    expect(page.locator("#toast")).to_contain_text("No digit was found")
    expect(page.locator("#pad-caption")).to_contain_text("Nothing was found")
    page.set_input_files("#file", STATIC / "number.jpg")
    assert not page.inner_text("#toast")
