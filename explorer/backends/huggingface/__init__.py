"""The `tokenizers` library: BPE, WordPiece, Unigram and word-level models."""

from explorer.backends.huggingface.adapter import HuggingFaceTokenizer

__all__ = ["HuggingFaceTokenizer"]
