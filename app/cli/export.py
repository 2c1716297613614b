"""`digitlens export`"""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from app.cli.output import check_writable, say
from app.shipped import open_model
from model.files import atomic_write


@click.command()
@click.argument("name", metavar="NAME|FILE")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(name: str, out: Path, force: bool) -> None:
    """Write a model as ONNX."""
    if not find_spec("onnx"):
        raise click.ClickException(
            f"Export needs the onnx extra. Install it with: {sys.executable} -m pip install onnx"
        )
    from model.export import to_onnx

    check_writable(out, force)
    content = to_onnx(open_model(name))
    with atomic_write(out) as file:
        file.write(content)
    say(f"Wrote {out}")
