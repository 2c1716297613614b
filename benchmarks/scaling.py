"""The other routes and commands, each at a usual size and at ten times that."""

import os
import shutil
import tempfile
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.classroom import phone_photo
from benchmarks.report import row, seconds
from benchmarks.serving import PICTURES
from model.data.sets import FASHION_MNIST, SAMPLES
from tests import running, scenes
from tests.drawings import line
from tests.running import Server, settled

SEVEN = PICTURES[0]


def compare(what, usual, prepare, rounds=5):
    """`prepare(size)` gives the action to time."""
    small, large = (
        min(seconds(action) for _ in range(rounds)) for action in map(prepare, (usual, 10 * usual))
    )
    row(
        what.format(f"{usual:,} → {10 * usual:,}"),
        f"{1000 * small:,.1f} → {1000 * large:,.1f} ms ({large / small:.1f}×)",
    )


def routes(client):
    def call(path, **body):
        method = "POST" if body else "GET"
        return lambda: settled(lambda: client.request(method, path, **body)).raise_for_status()

    def attempt(points):
        strokes = [
            line((0.1, 0.1), (0.9, 0.9), steps=points // 2),
            line((0.9, 0.1), (0.1, 0.9), steps=points // 2),
        ]
        return call(
            "/api/challenges", json={"strokes": strokes, "pixels": SEVEN, "previous_pixels": SEVEN}
        )

    def photo(megapixels):
        image = phone_photo(int(1155 * megapixels**0.5), int(866 * megapixels**0.5))
        return call("/api/predict/image", content=scenes.saved(image, "JPEG", quality=92))

    def symbols(each):
        plan = [{"name": name, "drawings": PICTURES[:each]} for name in "abcd"]
        return call("/api/train", json={"symbols": plan})

    compare("challenges, {} points", 200, attempt)
    compare("predict/image, {} megapixels", 5, photo)
    compare("results, {} pictures", 20, lambda n: call(f"/api/models/digits/results?size={n}"))
    compare(
        "predict, {} neurons off",
        5,
        lambda n: call("/api/predict", json={"pixels": SEVEN, "off": [[0, i] for i in range(n)]}),
    )
    teaching = {"pixels": SEVEN, "label": 1, "rate": 0.001}
    compare("learn, {} steps", 10, lambda n: call("/api/learn", json=teaching | {"steps": n}))
    compare("train, {} pictures", 900, lambda n: call("/api/train", json={"pictures": n}), 1)
    compare("train, {} drawings of each symbol", 10, symbols, 1)
    # These take no size of their own. The LeNet has eight times the parameters.
    for path in ("", "/samples/5", "/evaluation", "/layers/0/neurons/5/favourites", "explain"):
        times = []
        for name in ("digits", "digits-lenet"):
            question = {"model": name, "pixels": SEVEN, "for": 7, "against": 1}
            action = (
                call("/api/explain", json=question)
                if path == "explain"
                else call(f"/api/models/{name}{path}")
            )
            first, *later = (1000 * seconds(action) for _ in range(6))
            times.append(f"{min(later):.1f} ms (first {first:,.0f})")
        row(f"{path or 'description'}, digits → digits-lenet", " → ".join(times))


def commands(scratch):
    clothes = FASHION_MNIST.load(SAMPLES, "test")

    def folder(count):
        for number in range(count):
            place = scratch / str(count) / clothes.classes[clothes.labels[number]]
            place.mkdir(parents=True, exist_ok=True)
            Image.fromarray(clothes.pictures[number, ..., 0]).save(place / f"{number}.png")
        return scratch / str(count)

    def photos(count):
        (scratch / "photos").mkdir(exist_ok=True)
        for number in range(count):
            shutil.copy(running.PICTURES / "4-ruled-paper.jpg", scratch / f"photos/{number}.jpg")
        return command("predict", scratch / "photos")

    def command(*arguments):
        return lambda: running.digitlens(*arguments).check_returncode()

    out = ("--out", scratch / "out", "--force")
    compare("digitlens predict, {} photos", 10, photos, 1)
    compare(
        "digitlens evaluate --data, {} pictures",
        1000,
        lambda n: command("evaluate", "clothes", "--data", folder(n)),
        1,
    )
    compare(
        "digitlens train --data, 3 epochs, {} pictures",
        400,
        lambda n: command("train", "--data", folder(n), "--epochs", 3, *out),
        1,
    )
    for name, more in (("evaluate", ()), ("export", out)):
        times = (
            f"{seconds(command(name, model, *more)):.2f} s" for model in ("digits", "digits-lenet")
        )
        row(f"digitlens {name}, digits → digits-lenet", " → ".join(times))


def main():
    with (
        tempfile.TemporaryDirectory() as runs,  # so that no run has been made before
        Server(env=os.environ | {"DIGITLENS_RUNS": runs}) as server,
        httpx.Client(base_url=server.url, timeout=300) as client,
    ):
        routes(client)
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
