"""Options that several commands share."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

import click

from explorer.errors import ExplorerError
from explorer.loading import Spec, load

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def tokenizers_option(*, required: bool = True) -> Decorator:
    """`-t` and `--load`, passed as `specs`."""
    tokenizer = click.option(
        "-t",
        "--tokenizer",
        "specs",
        metavar="[LABEL=]SPEC",
        multiple=True,
        required=required,
        help="A Hub id, an OpenAI encoding or model, a built-in name or a path. Repeat for more.",
    )
    setting = click.option(
        "--load",
        "load_options",
        metavar="[LABEL.]OPTION=VALUE",
        multiple=True,
        help="An option of loading, such as pattern=o200k. With several tokenizers, say whose.",
    )

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def with_specs(specs: Sequence[str], load_options: Sequence[str], **others: Any) -> Any:
            return command(specs=_specs(specs, load_options), **others)

        return tokenizer(setting(with_specs))

    return decorate


def _specs(given: Sequence[str], settings: Sequence[str]) -> tuple[Spec, ...]:
    """Those with a label or options are loaded here."""
    labelled = [_labelled(text) for text in given]
    names = [label or spec for label, spec in labelled]
    options: dict[str, dict[str, Any]] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        whose, _, option = key.rpartition(".")
        whose = whose or (names[0] if len(names) == 1 else "")
        if not equals or whose not in names:
            raise click.UsageError(
                f"Write --load as LABEL.OPTION=VALUE, with LABEL one of: {', '.join(names)}."
            )
        options.setdefault(whose, {})[option.replace("-", "_")] = _value(value)

    def ready(label: str, spec: str) -> Spec:
        if not label and spec not in options:
            return spec
        loaded = load(spec, **options.get(label or spec, {}))
        return loaded.renamed(label) if label else loaded

    return tuple(ready(*each) for each in labelled)


def _labelled(text: str) -> tuple[str, str]:
    """A path or an address may hold = too."""
    label, equals, spec = text.partition("=")
    is_label = equals and label and not set(label) & set("/\\?") and not os.path.lexists(text)
    return (label, spec) if is_label else ("", text)


def _value(text: str) -> Any:
    """JSON where it is JSON, such as `true` or `["<a>"]`; else the text."""
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        return text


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
