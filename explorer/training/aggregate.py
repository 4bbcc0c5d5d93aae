"""An aggregate Canary tokenizer: the special tokenizer, then a model a language."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.backends.canary import markers
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import load
from explorer.loading.files import File
from explorer.training import sentencepiece
from explorer.training.canary import build_special_model, default_names, special_pieces
from explorer.training.feeding import Feeder
from explorer.training.splitting import Remainder
from explorer.training.texts import Texts, whole_of


def train_aggregate(feeder: Feeder, corpus: Texts, size: int, options: dict[str, Any]) -> Tokenizer:
    names = options["special_tokens"] or default_names()
    known = special_pieces(names)
    languages = groups_of(corpus)
    for language in languages:
        if not {markers.wrap(language), markers.wrap(language.partition("-")[0])} & set(known):
            raise ExplorerError(
                f"The corpus has a group {language!r}, and no special token names that language. "
                "Give a corpus a language, named by its code (such as en or de), or add the name "
                "to special_tokens."
            )
    models = {markers.SPECIAL_PART: build_special_model(names)}
    for language in languages:
        arguments = size, options["character_coverage"]
        texts, what = _texts_of(corpus, language), f"The corpus for {language}"
        [models[language]] = feeder.run(
            sentencepiece.canary_language, texts, *arguments, what=what
        ).values()
    return load({key: File("tokenizer.model", model) for key, model in models.items()})


def groups_of(corpus: Texts) -> list[str]:
    whole = whole_of(corpus)
    if whole.reading.group_column:
        return list(dict.fromkeys(group for group, _ in whole.grouped()))
    return list(dict.fromkeys(source.group for source in whole.sources))


def _texts_of(corpus: Texts, language: str) -> Iterator[str]:
    whole = whole_of(corpus)
    if not whole.reading.group_column:  # Then the other languages' files need not be read.
        whole = replace(whole, sources=tuple(s for s in whole.sources if s.group == language))
    part = replace(corpus, whole=whole) if isinstance(corpus, Remainder) else whole
    return (text for group, text in part.grouped() if group == language)
