"""A tokenizer in words."""

from explorer.tokenizer import Tokenizer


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
