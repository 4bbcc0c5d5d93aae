"""Canary's special tokens, most of which are a name between `<|` and `|>`."""

import re

BOS = "<|startoftranscript|>"
EOS = "<|endoftext|>"
PAD = "<pad>"
NOSPEECH = "<|nospeech|>"
PNC, NOPNC = "<|pnc|>", "<|nopnc|>"
START_OF_CONTEXT = "<|startofcontext|>"
SPECIAL_PART = "spl_tokens"
"""The key of the sub-tokenizer that holds them."""
TELLTALE = {BOS, EOS, PAD, PNC, NOPNC}
"""A vocabulary with all of these is Canary's. Whisper has the first two."""

MARKER = re.compile(r"<\|[^|]+\|>|<pad>")
TIMESTAMP = re.compile(r"<\|(\d+)\|>")
LANGUAGE = re.compile(r"<\|([a-z]{2}(?:-[A-Za-z]{2,4})?)\|>")


def wrap(name: str) -> str:
    return f"<|{unwrap(name)}|>"


def unwrap(name: str) -> str:
    return name[2:-2] if name.startswith("<|") and name.endswith("|>") else name
