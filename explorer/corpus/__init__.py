"""Reading corpora, and measuring tokenizers on them."""

from typing import TYPE_CHECKING, Any

from explorer.corpus.reading.files import Upload
from explorer.corpus.reading.options import Reading
from explorer.corpus.reading.sources import Corpus, documents, open_corpus
from explorer.corpus.samples import sample

if TYPE_CHECKING:
    from explorer.corpus.measuring import measure

__all__ = ["Corpus", "Reading", "Upload", "documents", "measure", "open_corpus", "sample"]


def __getattr__(name: str) -> Any:
    if name != "measure":
        raise AttributeError(f"module 'explorer.corpus' has no attribute {name!r}")
    from explorer.corpus.measuring import measure

    return measure
