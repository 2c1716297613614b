"""One run, in a process of its own: reads a plan, and writes one line of JSON per event."""

import os
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from app.training.plan import Plan
from app.training.shelf import Shelf
from app.wire import packed, weight_pictures
from model.data.labelled import Labelled
from model.errors import InputError
from model.evaluation import evaluate
from model.explanation import templates
from model.training.trainer import Trainer

FRAMES = 32
WATCHED = 20  # held-out pictures whose answers the page shows
SCORED = 1000  # pictures behind each point of a curve
TEMPLATES = 24


def run(plan: Plan, data_folder: Path, shelf: Shelf) -> Iterator[dict[str, Any]]:
    recipe, training, held_out = plan.material(data_folder)
    trainer = Trainer(recipe, training)
    model, total = trainer.model, trainer.total_steps
    seen, unseen = _some(training), _some(held_out)
    yield {
        "type": "start",
        "steps": total,
        "labels": model.labels,
        "shape": model.kind.shape,
        "counts": {"training": len(training), "held_out": len(unseen)},
        "watched": [packed(picture) for picture in unseen.pictures[:WATCHED]],
        "truths": unseen.labels[:WATCHED].tolist(),
    }
    # Most of the change comes early, so most of the frames do.
    shown = {round(total * (frame / FRAMES) ** 2) for frame in range(FRAMES + 1)}
    for step, _ in enumerate(chain([0.0], trainer.steps(threads=1))):
        if step in shown:
            check = evaluate(model, unseen)
            yield {
                "type": "frame",
                "step": step,
                "training": evaluate(model, seen).accuracy,
                "held_out": check.accuracy,
                "answers": check.answers[:WATCHED].tolist(),
                "templates": weight_pictures(templates(model, TEMPLATES)),
            }
    model = replace(model, scores={unseen.title: check.score()})
    yield {"type": "done", "model": shelf.put(model, held_out if plan.symbols else None)}


def _some(pictures: Labelled) -> Labelled:
    return pictures.take(np.random.default_rng(0).permutation(len(pictures))[:SCORED])


def main(data_folder: str, runs_folder: str) -> None:
    # Ctrl-C, or a server that is no longer listening, ends this process without a word.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.nice(10)

    def say(event: dict[str, Any]) -> None:
        sys.stdout.buffer.write(orjson.dumps(event) + b"\n")
        sys.stdout.flush()

    plan = Plan.model_validate_json(sys.stdin.buffer.read())
    try:
        for event in run(plan, Path(data_folder), Shelf(Path(runs_folder))):
            say(event)
    except InputError as error:
        # Visitors need not learn the names of the server's folders.
        message = (
            str(error).replace(runs_folder, "…").replace(data_folder, "the server's data folder")
        )
        say({"type": "failed", "message": message})


if __name__ == "__main__":
    main(*sys.argv[1:])
