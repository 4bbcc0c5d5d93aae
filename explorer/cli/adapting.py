"""What `extend` and `prune` share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import pandas as pd

from explorer.cli import output
from explorer.cli.options import format_option, tokenizers_option
from explorer.cli.reading import corpus_from, reading_options
from explorer.cli.saving import folder_options, saving_to
from explorer.core.saving import check_free
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import Corpus
from explorer.loading import Spec, load
from explorer.training import Study
from explorer.training.adapting.mapping import with_id_map
from explorer.training.records import summary
from explorer.training.texts import paths_of


def shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    width = click.option(
        "--width",
        type=click.IntRange(1),
        help="Embedding parameters for each entry.  [default: from the model's config.json]",
    )
    paths = click.argument("paths", metavar="[CORPUS]...", nargs=-1)
    for option in (
        reading_options,
        format_option(),
        width,
        folder_options,
        tokenizers_option(),
        paths,
    ):
        command = option(command)
    return command


def run(
    study_of: Callable[[Tokenizer, Corpus], Study],
    adapt: Callable[[Tokenizer, Corpus], Tokenizer],
    size: int | None,
    *,
    paths: Sequence[str],
    specs: Sequence[Spec],
    folder: Path | None,
    overwrite: bool,
    style: str,
    **reading: Any,
) -> None:
    """The curve comes from most of the text. What is saved has learned from all of it."""
    from explorer.views.adapting import verdict

    if len(specs) != 1:
        raise click.UsageError("Give one tokenizer with -t.")
    old, corpus = load(specs[0]), corpus_from(paths, **reading)
    if folder:
        check_free(folder, overwrite, paths_of(corpus))
    study = study_of(old, corpus)
    shown = size if size in study.sizes else study.sizes[-1]
    output.remark(verdict(study, shown))
    changed = study.side_effects(shown).query("changed > 0")
    shares = [f"{group} {share:.0%}" for group, share in changed[["group", "changed"]].to_numpy()]
    output.remark(f"Documents of the built-in sample that change: {', '.join(shares) or 'none'}.")
    if folder:
        new = adapt(old, corpus)
        output.remark(summary(new.describe()["training"] or {}))
        with saving_to(folder):
            with_id_map(old, new).save(folder, overwrite=overwrite)
    output.write(_readable(study.to_frame()) if style == "table" else study.to_frame(), style)


def _readable(curve: pd.DataFrame) -> pd.DataFrame:
    forms = {"change": "{:+.1%}", "lost": "{:.1%}"}
    columns = curve.dropna(axis="columns", how="all").astype(object).items()
    return pd.DataFrame({n: c.map(forms.get(str(n), "{:,}").format, "ignore") for n, c in columns})
