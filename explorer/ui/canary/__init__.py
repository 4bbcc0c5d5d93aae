"""The parts of the Canary page."""
