"""What the commands share that make a tokenizer."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from explorer.cli import output
from explorer.core.saving import SetAside


def folder_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """`-o` and `--overwrite`, passed as `folder` and `overwrite`."""
    folder = click.option(
        "-o",
        "--output",
        "folder",
        type=click.Path(path_type=Path),
        help="The folder to save it in.",
    )
    overwrite = click.option(
        "--overwrite", is_flag=True, help="Replace a tokenizer that is in that folder."
    )
    return folder(overwrite(command))


@contextmanager
def saving_to(folder: Path) -> Iterator[None]:
    """Afterwards, says where it went, and what was moved out of its way."""
    with warnings.catch_warnings(record=True, action="always", category=SetAside) as caught:
        yield
    moved = [str(each.message) for each in caught if each.category is SetAside]
    output.remark(" ".join([f"Saved in {folder}.", *moved]))
