"""The MicroTokenizer recipe: a Hub tokenizer, else the saved one, else a newly trained one."""

from pathlib import Path
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import load
from explorer.loading.spec import parse

SPEAKERS = ("[SELF]", "[OTHER]")
_SMOKE_TEST = "안녕하세요"


def find_ready(options: dict[str, Any], folder: Path | None) -> tuple[Tokenizer | None, str, str]:
    """A tokenizer that needs no training if there is one, the mode, and the reason for it."""
    hub_id, why_not_hub = options["hub_id"], "The Hub was not asked."
    if options["prefer_hf"]:
        try:
            tokenizer = _smoke_tested(load(parse(hub_id, local=False)))
        except ExplorerError as error:
            why_not_hub = f"{hub_id} could not be used. {error}"
        else:
            return (
                tokenizer,
                "hf",
                f"{hub_id} loaded and passed the smoke test, so nothing was trained.",
            )
    if folder and (folder / "tokenizer.json").exists():
        try:
            saved = _smoke_tested(load(folder))
        except ExplorerError as error:
            raise ExplorerError(f"{error} To train a new one over it, ask to overwrite.") from error
        mode = (saved.describe()["training"] or {}).get("mode", "bpe")
        return saved, mode, f"{why_not_hub} The file in {folder} was reused."
    return None, "bpe", why_not_hub


def keep(tokenizer: Tokenizer, folder: Path, overwrite: bool) -> None:
    """Save one that needed no training, unless the folder has it already."""
    is_new = overwrite or not (folder / "tokenizer.json").is_file()
    if is_new or load(folder).vocabulary.pieces != tokenizer.vocabulary.pieces:
        tokenizer.save(folder, overwrite=overwrite)


def with_speakers(tokenizer: Tokenizer, options: dict[str, Any]) -> Tokenizer:
    return tokenizer.with_added_tokens(SPEAKERS) if options["add_speaker_tokens"] else tokenizer


def _smoke_tested(tokenizer: Tokenizer) -> Tokenizer:
    cut = tokenizer.tokenize(_SMOKE_TEST, add_special_tokens=True)
    needs = {
        "opening and closing tokens": len(cut) > 2 and cut.inserted[0] and cut.inserted[-1],
        "a padding token": tokenizer.pad_id is not None,
        f"tokens for {_SMOKE_TEST}": not cut.lost.any(),
    }
    if lacking := [need for need, met in needs.items() if not met]:
        raise ExplorerError(
            f"{tokenizer.name} fails the smoke test: it lacks {' and '.join(lacking)}."
        )
    return tokenizer
