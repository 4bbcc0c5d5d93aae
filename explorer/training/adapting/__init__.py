"""Changing a vocabulary that exists: extending it, pruning it, and carrying a model over."""
