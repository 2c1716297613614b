"""`digitlens predict`"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click

from app.cli.output import say, warn
from app.percent import percent
from app.shipped import open_model
from model.arrays import largest
from model.classifier import Model, Reading
from model.data.folders import files_under, for_each_file, open_picture
from model.errors import InputError
from model.pictures.reading import read_picture


@click.command()
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(path_type=Path, readable=False),
)
@click.option("--model", "name", metavar="NAME|FILE", default="digits", show_default=True)
@click.option("--top", type=click.IntRange(1), default=1, help="Show this many classes.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def predict(paths: tuple[Path, ...], name: str, top: int, as_json: bool) -> None:
    """Read picture files, or folders of them.

    Exits with 1 if any could not be read, after reading the rest.
    """
    model = open_model(name)
    files = [
        file for path in paths for file in (path.is_dir() and list(files_under(path))) or [path]
    ]
    failed = False
    for file, result in zip(files, for_each_file(partial(_result, model, top), files), strict=True):
        if "error" in result:
            failed = True
            warn(f"{file}: {result['error']}")
        if as_json:
            click.echo(json.dumps({"file": str(file), **result}))
        elif "error" not in result:
            say(f"{file}: {_in_words(result)}")
    raise SystemExit(failed)


def _result(model: Model, top: int, file: Path) -> dict[str, Any]:
    def ranking(reading: Reading) -> list[dict[str, Any]]:
        return [
            {"label": model.labels[each], "probability": float(reading.probabilities[each])}
            for each in largest(reading.probabilities, top)
        ]

    try:
        if file.is_dir():
            raise InputError("The folder holds no files.")
        label, parts = read_picture(model, open_picture(file))
    except InputError as error:
        return {"label": None, "error": str(error)}
    each = [{"label": r.label, "box": found.box, "top": ranking(r)} for found, r in parts]
    return {"label": label, "top": each[0]["top"] if len(each) == 1 else [], "parts": each}


def _in_words(result: dict[str, Any]) -> str:
    rankings = [
        ", ".join(f"{each['label']} ({percent(each['probability'])})" for each in part["top"])
        for part in result["parts"]
    ]
    if len(rankings) > 1:
        return f"{result['label']}, read as {' | '.join(rankings)}"
    return rankings[0] if rankings else "no ink found"
