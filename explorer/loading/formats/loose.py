"""What the readers share that build a `tokenizers` pipeline."""

from collections.abc import Iterable
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading.config import special_names, token_name
from explorer.loading.files import File
from explorer.loading.options import Options


def take_unk_token(options: Options, vocab: dict[str, int], usual: str, file: File) -> str:
    name = options.take("unk_token", usual, stated=token_name(options.config.get("unk_token")))
    if name not in vocab:
        raise ExplorerError(
            f"{file.name} has no entry {name!r} for unknown text. If it is a vocabulary, name its "
            "unknown token with the option unk_token."
        )
    return name


def take_dropout(options: Options) -> float:
    """Only the caller can ask for sampling: a file never does."""
    dropout = options.take("dropout", 0.0, stated=0.0, kind=(int, float))
    if not 0 <= dropout <= 1:
        raise ExplorerError(f"The option dropout is {dropout}. Give a value from 0 to 1.")
    return dropout


def finish(options: Options, library: Any, inferred: Iterable[str]) -> Tokenizer:
    """Give a pipeline made from loose files its special tokens and frame."""
    from explorer.backends.huggingface import presets
    from explorer.backends.huggingface.adapter import HuggingFaceTokenizer

    presets.add_declared_tokens(library, options.config.get("added_tokens_decoder") or {})
    assumed = list(dict.fromkeys([*inferred, *special_names(options.config)]))
    presets.add_special_tokens(library, options.take("special_tokens", assumed, kind=(list, tuple)))
    presets.add_frame(library)
    return HuggingFaceTokenizer(options.origin(), library, keep_dropout=True)
