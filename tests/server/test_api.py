import base64
import json
import re

import numpy as np
import pytest

from app.shipped import SHIPPED
from app.wire import PicturePrediction, Prediction
from model.data.sets import MNIST, SAMPLES
from tests.running import PICTURES, digitlens, settled

DIGITS = MNIST.load(SAMPLES, "test")
SEVEN = DIGITS.pictures[0].ravel().tolist()


def test_predict(client):
    reply = Prediction(**client.post("/api/predict", json={"pixels": SEVEN}).json())
    assert reply.label == "7" and sum(reply.probabilities) == pytest.approx(1, abs=1e-12)
    assert [(layer.shape, len(layer.activations)) for layer in reply.layers] == [
        ([n], n) for n in (64, 32, 10)
    ]
    assert reply.entropy == pytest.approx(-sum(p * np.log2(p) for p in reply.probabilities))


def test_no_ink_has_no_label(client):
    assert client.post("/api/predict", json={"pixels": [0] * 784}).json()["label"] is None


@pytest.mark.parametrize("name", SHIPPED)
def test_every_model_predicts_and_explains_its_first_sample(client, name):
    sample = client.get(f"/api/models/{name}/samples/0").json()
    pixels = list(base64.b64decode(sample["pixels"]))
    reply = client.post("/api/predict", json={"model": name, "pixels": pixels}).json()
    assert reply["label"] == sample["truth"]
    why = client.post(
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
def test_bad_requests_name_their_cause(client, path, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = client.post(
        f"/api/{path}", content=content, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == status
    assert cause in response.json()["detail"] and len(response.content) < 300


def test_a_body_of_unstated_length_is_limited_too(client):
    assert (
        client.post("/api/predict", content=(b" " * 100_000 for _ in range(11))).status_code == 413
    )


def test_a_picture_is_told_by_its_content(client):
    content = (PICTURES / "3-phone.heic").read_bytes()
    response = client.post(
        "/api/predict/image", content=content, headers={"Content-Type": "image/png"}
    )
    reply = PicturePrediction(**response.json())
    again = client.post("/api/predict", json={"pixels": reply.pixels}).json()
    assert reply.label == "3" and reply.probabilities == again["probabilities"]


def test_switching_off_changes_that_request_alone(client):
    def ask(**more):
        return client.post("/api/predict", json={"pixels": SEVEN, **more}).json()

    before, off = ask(), [[0, unit] for unit in range(48)]
    altered = ask(off=off, why={})
    assert not any(altered["layers"][0]["activations"][:48])
    assert altered["layers"][0]["activations"][48:] == before["layers"][0]["activations"][48:]
    why, logits = altered["why"], altered["layers"][-1]["activations"]
    assert sum(why["evidence"]) + why["bias"] == pytest.approx(
        logits[why["for"]] - logits[why["against"]], abs=1e-3
    )
    assert altered["probabilities"] != before["probabilities"] and ask() == before
    accuracy = settled(lambda: client.post("/api/accuracy", json={"off": off})).json()
    assert accuracy["after"] < 0.9 < accuracy["before"]


def test_the_evaluation_adds_up_and_is_the_command_lines(client):
    report = settled(lambda: client.get("/api/models/digits/evaluation")).json()
    confusion = np.array(report["confusion"])
    assert confusion.sum(axis=1).tolist() == np.bincount(DIGITS.labels).tolist()
    assert confusion.trace() == report["correct"] == round(report["accuracy"] * 10_000)
    assert all(each["truth"] != each["answer"] for each in report["confident_mistakes"])
    assert report["highest_entropy"][-1]["entropy"] > 1 > report["lowest_entropy"][-1]["entropy"]
    cell = client.get("/api/models/digits/results?truth=9&answer=4").json()
    assert cell["count"] == confusion[9, 4] and {each["truth"] for each in cell["results"]} == {"9"}
    printed = json.loads(digitlens("evaluate", "digits", "--json").stdout)
    assert (printed["accuracy"], printed["confusion"]) == (report["accuracy"], report["confusion"])


def test_least_certain_first(client):
    def confidence(position):
        sample = settled(
            lambda: client.get(f"/api/models/digits/samples/{position}?order=least-certain")
        ).json()
        pixels = list(base64.b64decode(sample["pixels"]))
        return max(client.post("/api/predict", json={"pixels": pixels}).json()["probabilities"])

    assert confidence(0) < confidence(1) < confidence(50) < confidence(9999)


@pytest.mark.parametrize("path", ["/", "/evaluate", "/train", "/docs"])
def test_pages_are_self_contained(client, path):
    response = client.get(path)
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "set-cookie" not in response.headers
    for address in re.findall(r'(?:href|src)="([^"#]+)', response.text):
        assert not address.startswith(("/", "http")), address
        found = client.get(f"/{address}")
        assert found.is_success and found.headers["cache-control"] == "no-cache"


def test_the_reference_lists_every_route(client):
    page = client.get("/docs").text
    assert all(path in page for path in client.get("/openapi.json").json()["paths"])
    assert "previous_pixels" in page
