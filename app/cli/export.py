"""`digitlens export`"""

from pathlib import Path

import click

from app.cli import options
from app.cli.output import check_writable, say
from app.shipped import open_model
from model.files import atomic_write
from model.onnx.exporting import to_onnx


@click.command()
@click.argument("name", metavar="NAME|FILE")
@options.out
@options.force
def export(name: str, out: Path, force: bool) -> None:
    """Write a model as ONNX."""
    check_writable(out, force)
    content = to_onnx(open_model(name))
    with atomic_write(out) as file:
        file.write(content)
    say(f"Wrote {out}")
