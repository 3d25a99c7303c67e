"""The `phenosieve` command."""

import atexit
import gc
import os
import signal
import sys
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from phenosieve import __version__
from phenosieve.cli.deferred import import_on_first_use
from phenosieve.errors import InputError
from phenosieve.workers import WORKER_KILLED

# Each command's module is imported only when it is called.
_COMMANDS = {
    "rank": "rank",
    "batch": "batch",
    "why": "why",
    "rerank": "rerank",
    "terms": "terms",
    "demo": "demo",
    "serve": "serve",
    "submit": "remote",
    "status": "remote",
    "fetch": "remote",
    "bundle": "bundle",
    "train": "train",
    "evaluate": "evaluate",
}
BAD_INPUT = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{_COMMANDS[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
        except BrokenExecutor:
            raise click.ClickException(WORKER_KILLED) from None
        except ImportError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):  # as onnxruntime reports it while it loads
                raise error.__cause__ from None
            raise
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            click.echo(f"Error: {error.filename or 'input or output'}: {error.strerror or error}.", err=True)
        ctx.exit(BAD_INPUT)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def cli() -> None:
    """Rank the genes of a rare-disease exome or genome by the patient's phenotypes.

    \b
    Examples:
      phenosieve demo
      phenosieve rank child.vcf.gz --hpo HP:0001250,HP:0001263 --out child
      phenosieve why child SCN1A
    """


def main() -> None:
    # Work is shared out by process; a BLAS thread pool would only slow each one's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for pydantic's plugins reads the metadata of every installed package, with a slow import.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    import_on_first_use("importlib", "metadata")
    # Nearly all that a run allocates lives to its end, so looking for cycles often is time lost.
    gc.set_threshold(200_000)
    # The threads that hand a task to a worker would wait 5 ms for their turn.
    sys.setswitchinterval(0.0002)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` clears up as Ctrl-C does
    status: list[int] = []
    atexit.register(_leave, status)  # first, so that it runs after every library's own
    try:
        cli()
    except SystemExit as ending:
        status += [ending.code] if isinstance(ending.code, int) else []
        raise


# CPython keeps frames in blocks of 16 kB, which a run's nested imports would map and unmap 3,000 times.
# An outsize frame gets a block of twice its size, and the spare half holds all the calls below it.
main.__code__ = main.__code__.replace(co_stacksize=1 << 15)


def _leave(status: list[int]) -> None:
    """The interpreter would go on to free each module and object in turn, which the system does at once."""
    if status:
        with suppress(OSError):
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(status[0])
