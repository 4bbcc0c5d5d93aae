"""The parts of the Special tokens page."""
