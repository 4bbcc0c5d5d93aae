"""Reading corpora, and measuring tokenizers on them."""

from typing import TYPE_CHECKING

from explorer.corpus.reading.files import Upload
from explorer.corpus.reading.options import Reading
from explorer.corpus.reading.sources import Corpus, documents, open_corpus
from explorer.corpus.samples import sample
from explorer.lazy import lazily

if TYPE_CHECKING:
    from explorer.corpus.measuring import measure

__all__ = ["Corpus", "Reading", "Upload", "documents", "measure", "open_corpus", "sample"]
__getattr__ = lazily(__name__, {"measure": "measuring"})
