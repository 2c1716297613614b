"""A class on one worker, and one learner's drawing while the server does something slow."""

import os
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import httpx
import numpy as np
from PIL import Image

from benchmarks.load import crowd, request
from benchmarks.report import megabytes, percentiles, row, seconds
from benchmarks.serving import PICTURES
from tests import scenes
from tests.drawings import DIGITS
from tests.running import Server, settled

ASKED = {"model": "digits", "changes": [], "off": [], "neuron": None, "paths": True, "others": []}
AS_THE_PAGE = [request("/api/predict", ASKED | {"pixels": p, "decimals": 2}) for p in PICTURES]


def phone_photo(width, height):
    ink = scenes.write(DIGITS["3"], width / 90, height / 3, size=(width, height))
    grain = np.random.default_rng(0).integers(12, size=(height, width, 1), dtype=np.uint8)
    return Image.fromarray(np.asarray(scenes.on(ink, scenes.CREAM, scenes.BLUE)) + grain)


def drawing_during(server, what, work):
    # The learners are in a process of their own, or our own sending would delay them.
    with ProcessPoolExecutor(1) as learners:
        draw = partial(learners.submit, crowd, server.port, AS_THE_PAGE, 3, 0.5, 20)
        draw().result()
        worker, times = threading.Thread(target=work), []
        worker.start()
        while worker.is_alive():
            times += draw().result()
    row(f"Drawing during {what}", percentiles(times, 50, 99))


def main():
    minutes = int(os.environ.get("MINUTES", 5))
    with Server() as server, httpx.Client(base_url=server.url, timeout=300) as client:
        times, memory = [], []
        for _ in range(minutes):
            times += crowd(server.port, AS_THE_PAGE, 60, 60, rate=20)
            memory.append(f"{megabytes(server.process.pid):.0f}")
        row(
            f"60 learners at 20 a second, {len(times):,} answers, no error",
            percentiles(times, 50, 99),
        )
        row("Memory after each minute", f"{', '.join(memory)} MB")

        def upload(content):
            assert client.post("/api/predict/image", content=content).json()["label"] == "3"

        def survey():
            for path in ("evaluation", "layers/0/neurons/300/favourites"):
                settled(lambda path=path: client.get(f"/api/models/clothes/{path}"))

        usual, huge = phone_photo(4000, 3000), phone_photo(8160, 6120)
        for name, image in (("12", usual), ("50", huge)):
            content = scenes.saved(image, "JPEG", quality=92)
            took = np.median([seconds(lambda content=content: upload(content)) for _ in range(5)])
            row(f"A {name}-megapixel JPEG of {len(content) / 1e6:.1f} MB", f"{1000 * took:.0f} ms")
        drawing_during(server, "a LeNet's evaluation", survey)
        drawing_during(
            server,
            "a LeNet's training",
            lambda: client.post("/api/train", json={"network": "lenet"}),
        )
        for format, image, options in (
            ("JPEG", huge, {"quality": 92}),
            ("PNG", huge, {"compress_level": 1}),
            ("WEBP", usual, {"method": 0}),
            ("HEIF", usual, {"enc_params": {"preset": "ultrafast"}}),
        ):
            content = scenes.saved(image, format, **options)
            what = f"20 uploads at once: {format}, {image.width} × {image.height}"
            with ThreadPoolExecutor(20) as pool:
                drawing_during(
                    server,
                    what,
                    lambda content=content, pool=pool: list(pool.map(upload, [content] * 20)),
                )
        row("Peak memory through all of that", f"{megabytes(server.process.pid, 'VmHWM'):.0f} MB")
