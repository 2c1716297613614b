import base64
import json

import numpy as np
import pytest

from app.shipped import SHIPPED
from model.data.sets import MNIST, SAMPLES
from tests.running import PICTURES, digitlens, settled

DIGITS = MNIST.load(SAMPLES, "test")
SEVEN = DIGITS.pictures[0].ravel().tolist()
PACKED_SEVEN = base64.b64encode(bytes(SEVEN)).decode()


def test_predict(api):
    reply = api.post("/api/predict", json={"pixels": SEVEN}).json()
    assert reply["label"] == "7" and sum(reply["probabilities"]) == pytest.approx(1, abs=1e-12)
    assert [(layer["shape"], len(layer["activations"])) for layer in reply["layers"]] == [
        ([n], n) for n in (64, 32, 10)
    ]
    assert reply["entropy"] == pytest.approx(-sum(p * np.log2(p) for p in reply["probabilities"]))


def test_no_ink_has_no_label(api):
    assert api.post("/api/predict", json={"pixels": [0] * 784}).json()["label"] is None


@pytest.mark.parametrize("name", SHIPPED)
def test_every_model_predicts_and_explains_its_first_sample(api, name):
    sample = api.get(f"/api/models/{name}/samples/0").json()
    pixels = list(base64.b64decode(sample["pixels"]))
    reply = api.post("/api/predict", json={"model": name, "pixels": pixels}).json()
    assert reply["label"] == sample["truth"]
    why = api.post(
        "/api/explain", json={"model": name, "pixels": pixels, "for": 3, "against": 8}
    ).json()
    logits = reply["layers"][-1]["activations"]
    assert len(why["evidence"]) == len(pixels)
    assert sum(why["evidence"]) + why["bias"] == pytest.approx(logits[3] - logits[8], abs=1e-3)
    # A pixel that the network is given as zero is no evidence, which pins down their order.
    blank = 120 if name == "objects" else 0
    assert not np.array(why["evidence"])[np.array(pixels) == blank].any()


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("predict", b"", 422, "JSON object"),
        ("predict", b"[1]", 422, "JSON object"),
        ("predict", b"\xff\xfe\x00", 422, "not valid JSON"),
        ("predict", b'{"pixels": [NaN]}', 422, "NaN"),
        ("predict", b'{"pixels": [1e999]}', 422, "Infinity"),
        ("predict", b'{"model": "\\ud800", "pixels": []}', 422, "not valid JSON"),
        ("predict", b"[" * 100_000, 422, "not valid JSON"),
        ("predict", b" " * 1_000_001, 413, "1 MB"),
        ("predict", {}, 422, "pixels: Field required"),
        ("predict", {"pixels": [0] * 783}, 422, "784 values"),
        ("predict", {"pixels": [256] * 784}, 422, "255"),
        ("predict", {"pixels": ["1"] * 784}, 422, "number"),
        ("predict", {"pixels": SEVEN, "model": "objects"}, 422, "3072 values"),
        ("predict", {"pixels": SEVEN, "model": "../digits"}, 404, "no model"),
        ("predict", {"pixels": SEVEN, "neuron": {"layer": 0, "index": 64}}, 422, "no neuron 64"),
        ("predict", {"pixels": SEVEN, "off": [[3, 0]]}, 422, "layer 3"),
        ("predict", {"pixels": SEVEN, "why": {"against": 10}}, 422, "0 to 9"),
        ("explain", {"pixels": SEVEN, "for": 10, "against": 0}, 422, "0 to 9"),
        ("predict", {"pixels": SEVEN, "others": ["?"]}, 422, "not base64"),
        ("predict", {"pixels": SEVEN, "lesson": {"label": 10, "rate": 1}}, 422, "0 to 9"),
        ("learn", {"pixels": SEVEN, "label": 10, "rate": 1, "steps": 1}, 422, "0 to 9"),
        ("learn", {"pixels": SEVEN, "label": 1, "rate": -1, "steps": 1}, 422, "rate"),
        ("learn", {"pixels": SEVEN, "label": 1, "rate": 1, "steps": 10**6}, 422, "steps"),
        ("fool", {"pixels": SEVEN, "target": 10}, 422, "0 to 9"),
        ("fool", {"pixels": SEVEN, "target": 1, "off": [[2, 1]]}, 422, "switched off"),
        ("accuracy", {"off": [[0, 64]]}, 422, "no neuron or map 64"),
        ("challenges", {}, 422, "strokes and pixels, or sample"),
        ("challenges", {"sample": 10_000}, 404, "0 to 9999"),
        ("challenges", {"strokes": [[[0, 2]]], "pixels": SEVEN}, 422, "strokes"),
        ("challenges", {"model": "clothes", "sample": 0}, 422, "reads digits"),
        ("predict/image", b"", 422, "empty"),
        ("predict/image", b"%PDF-1.7 and so on", 422, "not a picture"),
        ("predict/image", (PICTURES / "1-shadow.jpg").read_bytes()[:5000], 422, "cut off"),
        ("predict/image?model=nope", b"", 404, "no model"),
        ("train", {"hidden": [9999]}, 422, "256"),
        ("train", {"symbols": [{"name": "a", "drawings": [SEVEN] * 3}] * 2}, 422, "same name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_requests_name_their_cause(api, path, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = api.post(
        f"/api/{path}", content=content, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == status
    assert cause in response.json()["detail"] and len(response.content) < 300


def test_a_body_of_unstated_length_is_limited_too(api):
    assert api.post("/api/predict", content=(b" " * 100_000 for _ in range(11))).status_code == 413


def test_a_picture_is_told_by_its_content(api):
    content = (PICTURES / "3-phone.heic").read_bytes()
    response = api.post(
        "/api/predict/image", content=content, headers={"Content-Type": "image/png"}
    )
    reply = response.json()
    again = api.post("/api/predict", json={"pixels": reply["pixels"]}).json()
    assert reply["label"] == "3" and reply["probabilities"] == again["probabilities"]


def test_switching_off_changes_that_request_alone(api):
    def ask(**more):
        return api.post("/api/predict", json={"pixels": SEVEN, **more}).json()

    before, off = ask(), [[0, unit] for unit in range(48)]
    altered = ask(off=off, why={})
    assert not any(altered["layers"][0]["activations"][:48])
    assert altered["layers"][0]["activations"][48:] == before["layers"][0]["activations"][48:]
    why, logits = altered["why"], altered["layers"][-1]["activations"]
    assert sum(why["evidence"]) + why["bias"] == pytest.approx(
        logits[why["for"]] - logits[why["against"]], abs=1e-3
    )
    assert altered["probabilities"] != before["probabilities"] and ask() == before
    accuracy = settled(lambda: api.post("/api/accuracy", json={"off": off})).json()
    assert accuracy["after"] < 0.9 < accuracy["before"]


def test_the_evaluation_adds_up_and_is_the_command_lines(api):
    report = settled(lambda: api.get("/api/models/digits/evaluation")).json()
    confusion = np.array(report["confusion"])
    assert confusion.sum(axis=1).tolist() == np.bincount(DIGITS.labels).tolist()
    assert confusion.trace() == report["correct"] == round(report["accuracy"] * 10_000)
    assert all(each["truth"] != each["answer"] for each in report["confident_mistakes"])
    assert report["highest_entropy"][-1]["entropy"] > 1 > report["lowest_entropy"][-1]["entropy"]
    assert sum(each["count"] for each in report["reliability"]) == 10_000
    assert all(each["low"] <= each["confidence"] <= each["high"] for each in report["reliability"])
    printed = json.loads(digitlens("evaluate", "digits", "--json").stdout)
    assert (printed["accuracy"], printed["confusion"]) == (report["accuracy"], report["confusion"])


def test_least_certain_first(api):
    def confidence(position):
        sample = settled(
            lambda: api.get(f"/api/models/digits/samples/{position}?order=least-certain")
        ).json()
        pixels = list(base64.b64decode(sample["pixels"]))
        return max(api.post("/api/predict", json={"pixels": pixels}).json()["probabilities"])

    assert confidence(0) < confidence(1) < confidence(50) < confidence(9999)


def test_results_are_filtered_by_a_row_a_column_or_a_cell(api):
    def results(**query):
        return settled(lambda: api.get("/api/models/digits-linear/results", params=query)).json()

    confusion = np.array(
        settled(lambda: api.get("/api/models/digits-linear/evaluation")).json()["confusion"]
    )
    for query, count in (
        ({}, 10_000),
        ({"truth": 4}, confusion[4].sum()),
        ({"truth": 0}, confusion[0].sum()),
        ({"answer": 4}, confusion[:, 4].sum()),
        ({"truth": 9, "answer": 4}, confusion[9, 4]),
        ({"truth": 10**9}, 0),
    ):
        found = results(**query)
        assert found["count"] == count and len(found["results"]) == min(60, count)
        assert all(each[key] == str(query[key]) for each in found["results"] for key in query)
    assert results(truth=4, start=2, size=3)["results"] == results(truth=4)["results"][2:5]


def test_with_every_output_off_there_is_no_answer_and_no_score(api):
    question = {"model": "digits-linear", "off": [[0, unit] for unit in range(10)]}
    more = {"pixels": SEVEN, "why": {}, "compare": True, "paths": True, "others": [PACKED_SEVEN]}
    reply = api.post("/api/predict", json=question | more).json()
    assert reply["label"] is None and not any(reply["probabilities"]) and "why" not in reply
    assert [each["label"] for each in reply["compare"]] == [None, "7", "7"]
    assert reply["others"] == [[None, 0]]
    assert settled(lambda: api.post("/api/accuracy", json=question)).json()["after"] == 0


def test_a_switched_off_output_is_no_rival_and_leaves_no_mark_on_the_evidence(api):
    question = {"pixels": SEVEN, "off": [[2, 7]], "why": {"against": 7}}
    why = api.post("/api/predict", json=question).json()["why"]
    assert 7 not in (why["for"], why["against"])
    unaltered = api.post("/api/explain", json={"pixels": SEVEN} | why).json()
    assert (why["evidence"], why["bias"]) == (unaltered["evidence"], unaltered["bias"])


@pytest.mark.parametrize("off", [[], [[2, 3]], [[2, unit] for unit in range(7)]], ids=len)
def test_an_outputs_arithmetic_comes_to_its_bar(api, off):
    question = {"pixels": SEVEN, "off": off, "neuron": {"layer": 2, "index": 7}}
    reply = api.post("/api/predict", json=question).json()
    neuron = reply["neuron"]
    assert sum(neuron["products"]) + neuron["bias"] == pytest.approx(neuron["activation"], abs=1e-3)
    own, others = neuron["softmax"]
    assert others / (own + others) == pytest.approx(1 - reply["probabilities"][7])


@pytest.mark.parametrize("biases", [[1000, 990], [-1000] * 10], ids=["high", "low"])
def test_powers_too_extreme_to_hold_still_give_the_right_share(api, biases):
    changes = [
        {"type": "set", "layer": 2, "unit": unit, "input": None, "value": value}
        for unit, value in enumerate(biases)
    ]
    question = {"pixels": SEVEN, "changes": changes, "neuron": {"layer": 2, "index": 0}}
    reply = api.post("/api/predict", json=question).json()
    own, others = reply["neuron"]["softmax"]
    assert own / (own + others) == pytest.approx(reply["probabilities"][0])


@pytest.mark.parametrize("name", SHIPPED)
def test_every_layer_of_every_model_can_be_inspected(api, name):
    pixels = list(base64.b64decode(api.get(f"/api/models/{name}/samples/1").json()["pixels"]))
    for layer in range(len(api.get(f"/api/models/{name}").json()["layers"])):
        more = {"neuron": {"layer": layer, "index": 9}, "paths": True, "compare": True}
        reply = api.post("/api/predict", json={"model": name, "pixels": pixels, **more}).json()
        neuron = reply["neuron"]
        assert len(neuron["products"]) == np.prod(neuron["shape"])
        assert neuron["activation"] == pytest.approx(reply["layers"][layer]["activations"][9])


def test_a_drawing_lands_on_the_map_where_the_same_test_digit_is(api):
    maps = settled(lambda: api.get("/api/models/digits/map")).json()
    reply = settled(lambda: api.post("/api/predict", json={"pixels": SEVEN, "place": True})).json()
    assert maps["labels"] == DIGITS.labels[:1000].tolist()
    firsts = [layer["points"][0] for layer in maps["layers"]]
    np.testing.assert_allclose(reply["place"], firsts, atol=2e-3)
