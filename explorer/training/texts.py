"""What is trained on: a corpus, or what `split` left of one."""

from pathlib import Path
from typing import Any

from explorer.corpus import Corpus, open_corpus
from explorer.training.splitting import Remainder

Texts = Corpus | Remainder


def opened(corpus: Any, **reading: Any) -> Texts:
    return corpus if isinstance(corpus, Remainder) else open_corpus(corpus, **reading)


def whole_of(texts: Texts) -> Corpus:
    return texts.whole if isinstance(texts, Remainder) else texts


def paths_of(texts: Texts) -> list[Path]:
    return [file.content for file in whole_of(texts).files if isinstance(file.content, Path)]
