"""What knows nothing of tokenizers."""
