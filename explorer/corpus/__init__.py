"""Reading corpora, and measuring tokenizers on them."""

from typing import TYPE_CHECKING, Any

from explorer.corpus.files import Upload
from explorer.corpus.reading import Reading
from explorer.corpus.samples import sample
from explorer.corpus.sources import Corpus, documents, open_corpus

if TYPE_CHECKING:
    from explorer.corpus.measuring import measure

__all__ = ["Corpus", "Reading", "Upload", "documents", "measure", "open_corpus", "sample"]


def __getattr__(name: str) -> Any:
    if name != "measure":
        raise AttributeError(f"module 'explorer.corpus' has no attribute {name!r}")
    from explorer.corpus.measuring import measure

    return measure
