"""`digitlens train`"""

import math
import secrets
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from app.cli.output import check_writable, folder_reporter, say, score_line, warn
from app.settings import Settings
from app.shipped import open_model
from model import weights_file
from model.data.labelled import Labelled
from model.evaluation import evaluate
from model.inputs import INPUT_KINDS
from model.training.material import divide, public_material, public_tests
from model.training.optimizers import OPTIMIZERS
from model.training.recipes import OWN, RECIPES, recipe_for_own_pictures
from model.training.trainer import Trainer

INTERRUPTED = 130  # the exit status that shells use for Ctrl-C


def _sizes(ctx: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    sizes = [] if text in ("", "none") else text.split(",")
    return tuple(click.IntRange(1, 10_000)(size, option, ctx) for size in sizes)


def _names(ctx: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    return tuple(dict.fromkeys(name.strip() for name in text.split(","))) if text else None


def _finite(ctx: click.Context, option: click.Parameter, number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise click.BadParameter("It must be an ordinary number.")
    return number


@click.command()
@click.argument("name", metavar="[RECIPE]", required=False, type=click.Choice(list(RECIPES)))
@click.option(
    "--data", type=click.Path(path_type=Path), help="A folder with one subfolder per class."
)
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option("--epochs", type=click.IntRange(1), help="Passes over the pictures.")
@click.option(
    "--rate", "--learning-rate", type=click.FloatRange(0, min_open=True), callback=_finite
)
@click.option("--batch-size", type=click.IntRange(1))
@click.option(
    "--optimizer", type=click.Choice(list(OPTIMIZERS)), help="sgd is plain gradient descent."
)
@click.option("--weight-decay", type=click.FloatRange(0), callback=_finite)
@click.option("--hidden", metavar="N,N,...|none", callback=_sizes, help="Hidden dense layers.")
@click.option(
    "--distortion", type=click.FloatRange(0, 3), callback=_finite, help="0 is none, 1 is usual."
)
@click.option("--classes", metavar="A,B,...", callback=_names, help="Learn only these.")
@click.option("--per-class", type=click.IntRange(1), help="Learn from this many pictures of each.")
@click.option(
    "--kind", type=click.Choice(list(INPUT_KINDS)), help="What the pictures of --data are."
)
@click.option("--teacher", metavar="NAME|FILE", help="Learn its probabilities, not the labels.")
@click.option(
    "--temperature", type=click.FloatRange(0.1, 100), callback=_finite, help="Softens the teacher."
)
@click.option("--seed", type=click.IntRange(0))
@click.option("--note", default="", help="A remark to keep beside the scores.")
def train(
    name: str | None,
    data: Path | None,
    out: Path,
    force: bool,
    kind: str | None,
    note: str,
    **options: Any,
) -> None:
    """Train a model and save it as a weights file.

    RECIPE is the name of a shipped model, and the options change its settings. With --data alone,
    the settings are chosen to suit the pictures. Ctrl-C saves the best model so far.
    """
    check_writable(out, force)
    changes = {option: value for option, value in options.items() if value is not None}
    origin = {}
    if data:
        pictures, tests = _read_folder(data, kind)
        suited = recipe_for_own_pictures(len(pictures))
        base = RECIPES[name] if name else suited
        recipe = replace(base, data=OWN, pen_repeats=0, held_out=suited.held_out, **changes)
        training, held_out = divide(recipe, pictures)
        origin = {"fingerprint": pictures.fingerprint()}
    else:
        recipe = replace(RECIPES[name or "digits"], **changes)
        if recipe.classes or recipe.per_class:
            recipe = replace(recipe, pen_repeats=0)  # only the pictures that were asked for
        training, held_out = public_material(recipe, Settings().data)
        tests = public_tests(recipe, Settings().data)

    trainer = Trainer(recipe, training, open_model(recipe.teacher) if recipe.teacher else None)
    model = trainer.model
    say(
        f"Training {model.network.size:,} parameters on {len(training):,} pictures "
        f"({model.kind.name}s) of {len(model.labels)} classes"
    )
    finished = _run(trainer, held_out)

    tests = [each.relabelled(model.labels) for each in (*tests, held_out)]
    scores = {each.title: evaluate(model, each).score() for each in tests if len(each)}
    if out.exists() and not force:  # it appeared meanwhile, and neither should be lost
        out = out.with_stem(f"{out.stem}-{secrets.token_hex(3)}")
    recipe_used = {**model.recipe, **origin, "finished": finished}
    weights_file.save(replace(model, recipe=recipe_used, scores=scores, note=note), out)
    for title, score in scores.items():
        say(score_line(title, score))
    if scores[held_out.title]["accuracy"] < 1.2 / len(model.labels):
        warn("That is no better than guessing. Try a lower --rate, or more --epochs.")
    say(f"Saved {out}")
    raise SystemExit(0 if finished else INTERRUPTED)


def _read_folder(folder: Path, kind: str | None) -> tuple[Labelled, list[Labelled]]:
    from model.data import folders

    reporter = folder_reporter()
    training, test = folders.parts(folder, reporter)
    pictures = folders.load(training or test or folder, INPUT_KINDS.get(kind or ""), reporter)
    if not (training and test):
        return pictures, []
    unseen = folders.load(test, pictures.kind, reporter)
    for name in set(unseen.classes) - set(pictures.classes):
        reporter.left_out(test / name, "There is no such class to train on.")
    return pictures, [replace(unseen, title="test pictures")]


def _run(trainer: Trainer, held_out: Labelled) -> bool:
    """Shows a progress bar. If interrupted, goes back to the best weights and returns False."""
    weights = trainer.model.network.values
    best_accuracy, best_weights = 0.0, weights.copy()
    try:
        with (
            closing(trainer.steps()) as steps,
            tqdm(steps, "Training", trainer.total_steps, unit=" steps") as bar,
        ):
            losses = 0.0
            for step, loss in enumerate(bar, start=1):
                losses += loss
                if step % trainer.steps_per_epoch == 0:
                    accuracy = evaluate(trainer.model, held_out).accuracy
                    if accuracy > best_accuracy:
                        best_accuracy, best_weights = accuracy, weights.copy()
                    mean_loss, losses = losses / trainer.steps_per_epoch, 0.0
                    bar.set_postfix_str(
                        f"loss {mean_loss:.3f}, held-out {accuracy:.2%}", refresh=False
                    )
    except KeyboardInterrupt:
        warn("Stopped. Keeping the best model so far.")
        if evaluate(trainer.model, held_out).accuracy < best_accuracy:
            weights[...] = best_weights
        return False
    return True
