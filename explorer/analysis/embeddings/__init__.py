"""Which tokens did a model's training hardly reach?"""

from explorer.analysis.embeddings.matrices import Embeddings, find_embeddings
from explorer.analysis.embeddings.result import Undertrained
from explorer.analysis.embeddings.scoring import Method, choose_method, score, undertrained

__all__ = [
    "Embeddings",
    "Method",
    "Undertrained",
    "choose_method",
    "find_embeddings",
    "score",
    "undertrained",
]
