"""The `tokenizer-explorer` command."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from explorer import __version__
from explorer.cli.serve import serve
from explorer.errors import ExplorerError

COMMANDS = (
    "tokenize",
    "measure",
    "boundaries",
    "robustness",
    "chats",
    "diff",
    "audit",
    "undertrained",
    "train",
    "extend",
    "prune",
)
"""Each is the function of that name in the module of that name, imported when it is called."""


class Failure(click.ClickException):
    """One line on standard error. The status is 2, since 1 is `diff`'s answer."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return getattr(import_module(f"{__name__}.{name}"), name)

    def invoke(self, context: click.Context) -> Any:
        try:
            try:
                return super().invoke(context)
            finally:
                if sys.stdout:
                    sys.stdout.flush()  # Else a full disk would show only as the interpreter ends.
        except OSError as error:
            raise _system_failure(error) from error
        except ExplorerError as error:
            raise Failure(str(error)) from error
        except click.UsageError as error:
            command = (error.ctx or context).command_path
            raise Failure(f"{error.format_message()} See '{command} --help'.") from error
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            raise Failure(f"Unexpected {type(error).__name__}: {error}") from error


def _system_failure(error: OSError) -> Failure:
    if sys.stdout is sys.__stdout__:  # What could not be written must not be tried again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    where = f" ({error.filename!s:.200})" if error.filename else ""
    return Failure(f"Could not read or write: {error.strerror or error}{where}.")


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--port", type=click.IntRange(1, 65535), help="The port to serve the app on.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
@click.version_option(__version__, prog_name="tokenizer-explorer")
@click.pass_context
def main(context: click.Context, port: int | None, headless: bool) -> None:
    """See what tokenizers really do. With no command, opens the app."""
    if context.invoked_subcommand is None:
        serve(port, headless)
