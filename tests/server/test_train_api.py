import json
import os
import time

import httpx
import numpy as np
import pytest

from app.shipped import open_model
from app.training.shelf import Shelf
from model import weights_file
from model.pictures.fitting import draw_strokes, fit_ink
from tests.drawings import SYMBOLS, by_another_hand
from tests.running import Server, eventually, settled


def events(response):
    return (json.loads(line.removeprefix("data: ")) for line in response.iter_lines() if line)


def run(client, **plan):
    with client.stream("POST", "/api/train", json=plan) as response:
        return list(events(response))


def test_the_default_run_learns_and_becomes_a_private_model(client, tmp_path):
    start, first, *_, last, done = run(client)
    assert start["counts"]["training"] > 8000
    assert first["step"] == 0 and first["held_out"] < 0.3 and last["held_out"] > 0.96
    name = done["model"]
    assert name not in client.get("/api/models").text + client.get("/").text
    assert settled(lambda: client.get(f"/api/models/{name}/evaluation")).json()["accuracy"] > 0.96
    (tmp_path / "mine").write_bytes(client.get(f"/api/models/{name}/weights").content)
    assert weights_file.load(tmp_path / "mine").network.size == 52_650


def test_own_symbols_are_learned_from_ten_drawings_each(client):
    rng = np.random.default_rng(0)

    def rasters(name, count):
        drawings = (by_another_hand(SYMBOLS[name], rng) for _ in range(count))
        return [fit_ink(draw_strokes(each)).ravel().tolist() for each in drawings]

    model = run(
        client, symbols=[{"name": name, "drawings": rasters(name, 10)} for name in SYMBOLS]
    )[-1]["model"]
    right = [
        client.post("/api/predict", json={"model": model, "pixels": pixels}).json()["label"] == name
        for name in SYMBOLS
        for pixels in rasters(name, 25)
    ]
    assert np.mean(right) >= 0.9
    assert settled(lambda: client.get(f"/api/models/{model}/evaluation")).json()["count"] == 8


def test_missing_data_and_divergence_are_explained(client):
    assert "digitlens download cifar10" in run(client, data="cifar10")[-1]["message"]
    assert "diverged" in run(client, rate=10)[-1]["message"]


def test_others_wait_and_hanging_up_ends_a_run(client, empty_data_folder):
    slow = {"network": "lenet"}
    with client.stream("POST", "/api/train", json=slow) as first:
        ours = events(first)
        assert next(ours)["type"] == "start"
        with client.stream("POST", "/api/train", json=slow) as second:
            theirs = events(second)
            assert next(theirs) == {"type": "waiting", "place": 1}
            models = set(empty_data_folder.glob("runs/visitor-*"))
            first.close()
            assert next(event for event in theirs if event["type"] != "waiting")["type"] == "start"
    eventually(lambda: not list(empty_data_folder.glob("runs/*.ticket")))
    assert set(empty_data_folder.glob("runs/visitor-*")) == models


def test_stopping_the_server_ends_its_run_quietly(tmp_path):
    with (
        Server(env={**os.environ, "DIGITLENS_RUNS": str(tmp_path)}) as server,
        httpx.stream(
            "POST", f"{server.url}api/train", json={"network": "lenet"}, timeout=60
        ) as response,
    ):
        stream = events(response)
        next(stream)
        server.stop()
        assert "stopping" in list(stream)[-1]["message"]
    assert not list(tmp_path.iterdir())
    assert "Traceback" not in server.output


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 422),
    ],
)
def test_another_site_cannot_start_a_run(client, headers, status):
    assert client.post("/api/train", json={}, headers=headers).status_code == status


def test_all_workers_know_a_visitors_model():
    with Server("--workers", 2) as server, httpx.Client(base_url=server.url, timeout=60) as client:
        name = run(client, network="linear", pictures=100, distort=False)[-1]["model"]
        assert all(httpx.get(f"{server.url}api/models/{name}").is_success for _ in range(12))


def test_the_shelf_is_capped_in_size_and_age(tmp_path, monkeypatch):
    shelf, model = Shelf(tmp_path), open_model("digits-linear")
    names = [shelf.put(model, None) for _ in range(4)]
    for name, hours in zip(names, (25, 3, 2, 1), strict=True):
        os.utime(shelf.path(name), (0, time.time() - 3600 * hours))
    shelf.tidy()
    assert [shelf.holds(name) for name in names] == [False, True, True, True]
    monkeypatch.setattr(Shelf, "MOST_BYTES", 2.5 * shelf.path(names[1]).stat().st_size)
    shelf.tidy()
    assert [shelf.holds(name) for name in names] == [False, False, True, True]
