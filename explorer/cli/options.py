"""Options that several commands share."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from explorer.errors import ExplorerError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def tokenizers_option(*, required: bool = True) -> Decorator:
    """`-t`, passed as `specs`."""
    return click.option(
        "-t",
        "--tokenizer",
        "specs",
        metavar="SPEC",
        multiple=True,
        required=required,
        help="A Hub id, an OpenAI encoding or model, a built-in name or a path. Repeat for more.",
    )


def format_option(*more: str) -> Decorator:
    """`--format`, passed as `style`."""
    return click.option(
        "--format",
        "style",
        type=click.Choice(["table", "csv", "json", *more]),
        default="table",
        show_default=True,
        help="What to write on standard output.",
    )


def fail_if_any(failures: Iterable[str]) -> None:
    """After the results of the other tokenizers have been written."""
    if message := " ".join(failures):
        raise ExplorerError(message)
