"""NVIDIA Canary's tokenizers: an aggregate of SentencePiece models, or one unified model."""
