"""`tokenizer-explorer train`."""

import json
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from explorer import training
from explorer.cli import output
from explorer.cli.options import format_option, tokenizers_option
from explorer.cli.reading import corpus_from, reading_options
from explorer.cli.saving import folder_options, saving_to
from explorer.core.saving import check_free
from explorer.loading import load_all
from explorer.training import KINDS
from explorer.training.fairness import unseen
from explorer.training.records import summary
from explorer.training.texts import paths_of

_KINDS_HELP = "\n\n".join(
    f"{name}: {kind.about} Size {kind.vocab_size}. Options: {', '.join(kind.options)}."
    for name, kind in KINDS.items()
)


@click.command(epilog=_KINDS_HELP)
@click.argument("paths", metavar="[CORPUS]...", nargs=-1)
@click.option(
    "-k",
    "--kind",
    type=click.Choice(list(KINDS)),
    default="byte-bpe",
    show_default=True,
    metavar="KIND",
    help="One of those below.",
)
@click.option(
    "-s",
    "--vocab-size",
    "sizes",
    type=int,
    multiple=True,
    help="The size to aim for. Repeat it to sweep over sizes.",
)
@folder_options
@click.option(
    "--set",
    "settings",
    metavar="OPTION=VALUE",
    multiple=True,
    help="An option of the kind, such as byte_fallback=true. Repeat a list's for each item.",
)
@tokenizers_option(required=False)
@format_option()
@reading_options
def train(
    paths: tuple[str, ...],
    kind: str,
    sizes: tuple[int, ...],
    folder: Path | None,
    overwrite: bool,
    settings: tuple[str, ...],
    specs: tuple[str, ...],
    style: str,
    **reading: Any,
) -> None:
    """Train a tokenizer, or sweep over sizes.

    With -t, a tenth of the corpus (2 MB at most) is held out, and the result is compared with
    those tokenizers on it. For canary, name each language: en=english.txt de=german.txt.

    \b
    tokenizer-explorer train notes/ -s 8000 -o my-tokenizer -t o200k_base
    tokenizer-explorer train notes/ -s 2000 -s 4000 -s 8000
    """
    import pandas as pd

    if (len(sizes) > 1) == (folder is not None):
        raise click.UsageError("Give -o FOLDER to train one tokenizer, or several -s to sweep.")
    options, others = _options(kind, settings), load_all(list(specs)) if specs else []
    if click.get_current_context().get_parameter_source("field") is ParameterSource.DEFAULT:
        reading["field"] = KINDS[kind].field
    corpus = corpus_from(paths, **reading)
    if folder and others:  # Before the text is read for holding some out.
        check_free(folder, overwrite or kind == "micro", paths_of(corpus))
    if others:
        others, remark = unseen(corpus, others)
        if remark:
            output.remark(remark)
    if not folder:
        output.write(training.sweep(corpus, kind, sizes, others, **options).to_frame(), style)
        return

    texts, held_out = training.split(corpus) if others else (corpus, {})
    with saving_to(folder):
        trained = training.train(
            texts, kind, *sizes, save_dir=folder, overwrite=overwrite, **options
        )
        record = trained.describe()["training"] or {}
        output.remark(summary(record))
    if others:
        output.write(training.score(held_out, [trained, *others]), style)
    else:
        row = {"tokenizer": trained.name, "size": record["size"], "asked": record["asked"]}
        output.write(pd.DataFrame([row]), style)


def _options(kind: str, settings: tuple[str, ...]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        name = name.replace("-", "_")
        if name not in KINDS[kind].options:
            known = ", ".join(KINDS[kind].options)
            raise click.UsageError(f"{kind} has no option {name}. Its options: {known}.")
        default = KINDS[kind].options[name].default
        if isinstance(default, list):
            options.setdefault(name, []).append(text)
        else:
            options[name] = text if isinstance(default, str) else _literal(text)
    return options


def _literal(text: str) -> Any:
    try:
        return json.loads(text.lower() or "true")
    except ValueError:
        return text  # `train` refuses it, and says what it wants.
