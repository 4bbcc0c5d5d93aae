"""Which tokens did a model's training hardly reach?"""

from explorer.analysis.embeddings.matrices import Embeddings, find_embeddings
from explorer.analysis.embeddings.result import Undertrained
from explorer.analysis.embeddings.scoring import choose_method, score, undertrained
from explorer.analysis.embeddings.unused import NoFootingError, known_unused

__all__ = [
    "Embeddings",
    "NoFootingError",
    "Undertrained",
    "choose_method",
    "find_embeddings",
    "known_unused",
    "score",
    "undertrained",
]
