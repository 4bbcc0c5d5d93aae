"""The SentencePiece library, and its `.model` files."""
