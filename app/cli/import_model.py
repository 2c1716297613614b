"""`digitlens import`"""

from dataclasses import replace
from pathlib import Path

import click

from app.cli import options
from app.cli.output import check_writable, say, say_score
from app.importing import open_file
from app.settings import Settings
from app.test_sets import public_test_set
from model import weights_file
from model.evaluation import evaluate
from model.inputs import INPUT_KINDS
from model.onnx.scalings import SCALINGS, scaling_from


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.out
@options.force
@click.option(
    "--scaling",
    metavar="NAME|MEAN,DEVIATION",
    help=f"How its pixels were scaled: {', '.join(SCALINGS)}. Found by trying, if left out.",
)
@click.option("--kind", type=click.Choice(list(INPUT_KINDS)), help="What its pictures are.")
@click.option("--labels", metavar="A,B,...", callback=options.names, help="Its classes' names.")
def import_model(
    file: Path,
    out: Path,
    force: bool,
    scaling: str | None,
    kind: str | None,
    labels: tuple[str, ...] | None,
) -> None:
    """Make a weights file from an ONNX model of PyTorch, Keras or scikit-learn."""
    check_writable(out, force)
    model = open_file(
        file,
        scaling=scaling_from(scaling) if scaling else None,
        kind=INPUT_KINDS.get(kind or ""),
        labels=labels,
    )
    say(f"{model.network.size:,} parameters, for {model.kind.name}s of {', '.join(model.labels)}")
    say(model.note)
    if model.recipe.get("imported") and model.recipe["data"]:
        tests = public_test_set(model, Settings().data)
        model = replace(model, scores={tests.title: evaluate(model, tests).score()})
        say_score(tests.title, model.scores[tests.title])
    weights_file.save(model, out)
    say(f"Saved {out}")
