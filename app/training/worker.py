"""One run, in a process of its own: reads a plan, and writes one line of JSON per event."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson

from app.training.frames import Event, Watcher
from app.training.plan import Plan, Symbol, with_epochs
from app.training.store import ModelStore
from model.data.labelled import Labelled
from model.data.sets import DATA_SETS
from model.errors import InputError
from model.inputs import DRAWING
from model.training.flaws import FLAWS
from model.training.run import Run
from model.training.splits import split


def events(plan: Plan, root: Path, store: ModelStore) -> Iterator[Event]:
    recipe = plan.recipe()
    if plan.symbols:
        pictures = _drawings(plan.symbols)
    else:
        pictures = DATA_SETS[plan.data].load_or_samples(root, "train")
    training, held_out = split(recipe, pictures)
    training, groups = FLAWS[plan.flaw](training, held_out)
    run = Run(with_epochs(recipe, len(training)), training)
    watcher, frames = Watcher(run, held_out, groups), []
    yield watcher.start()
    for frame in watcher.frames():
        frames.append(frame)
        yield frame
    model = replace(
        run.model, scores=watcher.scores(), recipe=run.model.recipe | {"flaw": plan.flaw}
    )
    settings = plan.model_dump(exclude={"symbols"})
    replay = orjson.dumps({"plan": settings, "start": watcher.start(), "frames": frames})
    name = store.put(model, held_out if plan.symbols else None, replay)
    store.note_result(plan.digest(root), name)
    yield {"type": "done", "model": name}


def _drawings(symbols: list[Symbol]) -> Labelled:
    pictures = np.array([each for symbol in symbols for each in symbol.drawings], np.uint8)
    labels = np.repeat(np.arange(len(symbols)), [len(symbol.drawings) for symbol in symbols])
    names, shaped = (
        tuple(each.name for each in symbols),
        pictures.reshape(-1, *DRAWING.picture_shape),
    )
    return Labelled(shaped, labels, names, DRAWING, "drawings").identified()


def main(data_folder: str, runs_folder: str) -> None:
    # Ctrl-C, or a server that is no longer listening, ends this process without a word.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.nice(10)

    def say(event: Event) -> None:
        sys.stdout.buffer.write(orjson.dumps(event) + b"\n")
        sys.stdout.flush()

    def end_with_the_server() -> None:
        os.read(0, 1)  # it holds this pipe open for as long as it lives
        os._exit(1)

    plan = Plan.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=end_with_the_server, daemon=True).start()
    try:
        for event in events(plan, Path(data_folder), ModelStore(Path(runs_folder))):
            say(event)
    except InputError as error:
        say({"type": "failed", "message": error.public})


if __name__ == "__main__":
    main(*sys.argv[1:])
