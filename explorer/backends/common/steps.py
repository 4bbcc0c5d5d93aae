"""Byte-level pre-tokenizers, as a `tokenizer.json` writes them."""

from typing import Any

Step = dict[str, Any]


def to_bytes_after(first: Step | None, *, use_regex: bool) -> Step:
    to_bytes = {"type": "ByteLevel", "add_prefix_space": False, "use_regex": use_regex}
    return {"type": "Sequence", "pretokenizers": [first, to_bytes]} if first else to_bytes


def split_by(pattern: str) -> Step:
    split = {
        "type": "Split",
        "pattern": {"Regex": pattern},
        "behavior": "Isolated",
        "invert": False,
    }
    return to_bytes_after(split, use_regex=False)
