"""Checking a data set of conversations before a fine-tune."""
