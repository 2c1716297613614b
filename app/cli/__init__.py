"""The `digitlens` command."""

import gc
import importlib
import io
import os
import signal
import sys

import click
from pydantic import ValidationError

from app.cli.output import warn
from model.errors import InputError

# Each command, and the name of both its module and its function.
COMMANDS = {name: name for name in ("serve", "predict", "evaluate", "train", "download", "export")}
COMMANDS["import"] = "import_model"


class Commands(click.Group):
    """Imports only the command that is run, and runs `serve` when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = COMMANDS[cmd_name]
        gc.disable()  # all that an import makes is kept, so looking for garbage in it is wasted
        command: click.Command = getattr(importlib.import_module(f"app.cli.{name}"), name)
        gc.freeze()
        gc.enable()
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own_options = ("-h", "--help", "--version")
        unnamed = not args or (args[0].startswith("-") and args[0] not in own_options)
        return super().parse_args(ctx, ["serve", *args] if unnamed else args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="digitlens")
def digitlens() -> None:
    """See how a neural network reads handwriting. With no command, serves the pages."""


def main() -> None:
    # Being told to stop is handled as Ctrl-C is: nothing is left half done.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # One picture is too little for BLAS to share out, and training has threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name may hold any character
    try:
        digitlens()
    except ValidationError as error:
        first = error.errors()[0]
        warn(f"Error: DIGITLENS_{str(first['loc'][0]).upper()}: {first['msg']}.")
    except (InputError, OSError) as error:
        warn(f"Error: {error}")
    except MemoryError:
        warn("Error: That needs more memory than this computer has.")
    sys.exit(1)
