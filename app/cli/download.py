"""`digitlens download`"""

from contextlib import ExitStack
from typing import Any

import click
from tqdm import tqdm

from app.cli.output import say
from app.settings import Settings
from model.data.download import download as fetch
from model.data.sets import DATA_SETS


@click.command()
@click.argument("name", type=click.Choice(list(DATA_SETS)))
def download(name: str) -> None:
    """Download a data set into the folder that DIGITLENS_DATA names."""
    bars: dict[str, Any] = {}
    with ExitStack() as open_bars:

        def show(file: str, done: int, total: int | None) -> None:
            if file not in bars:
                open_bars.close()
                bars[file] = open_bars.enter_context(
                    tqdm(desc=file, total=total, unit="B", unit_scale=True)
                )
            bars[file].update(done - bars[file].n)

        try:
            folder = fetch(DATA_SETS[name], Settings().data, show)
        except KeyboardInterrupt:
            raise click.ClickException("Stopped. The files that were complete are kept.") from None
    say(f"{DATA_SETS[name].title} is in {folder}")
