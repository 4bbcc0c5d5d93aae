"""The `tokenizers` library: BPE, WordPiece, Unigram and word-level models."""
