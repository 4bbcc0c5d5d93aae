"""A tokenizer in words."""

from typing import Any

import pandas as pd

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError

_SAMPLE = "Tokenizers don't agree: 1,234 cafés, 토큰 🦉"


def parts(tokenizer: Tokenizer) -> list[Any]:
    facts = {label: value for label, value in tokenizer_facts(tokenizer).items() if value}
    table = pd.DataFrame({"": list(facts), tokenizer.name: list(facts.values())})
    try:
        return [table, tokenizer.tokenize(_SAMPLE, add_special_tokens=True)]
    except ExplorerError:  # `mock` reads only ids.
        return [table]


def tokenizer_facts(tokenizer: Tokenizer) -> dict[str, str | None]:
    described = tokenizer.describe()
    off = (f"{name}: {value}" for name, value in described["switched_off"].items())
    return {
        "Source": described["source"],
        "Read by": described["library"],
        "Algorithm": described["algorithm"] + ", with byte fallback" * described["byte_fallback"],
        "Entries": f"{len(tokenizer.vocabulary):,}, of which {len(tokenizer.special_tokens):,} special",
        "Normaliser": described["normalizer"] or "none",
        "Pre-tokenizer": described["pre_tokenizer"] or "none",
        "Frame": described["frame"] or "none",
        "Assumed": ", ".join(described["assumed"]) or None,
        "Switched off": "\n".join(off) or None,
        "SHA-256": described["sha256"] or None,
    }
