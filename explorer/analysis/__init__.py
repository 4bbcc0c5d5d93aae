"""Pure functions over tokenizers and tokenizations."""
