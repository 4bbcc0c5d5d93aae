"""Every measure of one tokenizer on one group, from its tallies."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from explorer.core.tokenizer import Tokenizer
from explorer.corpus.settings import Settings
from explorer.corpus.statistics import (
    NO_INTERVAL,
    Bootstrap,
    Interval,
    bigram_entropy,
    entropy,
    percentile,
    ratio,
)
from explorer.corpus.tallying.summaries import Counts
from explorer.corpus.tallying.text import TextTally
from explorer.corpus.tallying.tokens import TokenTally
from explorer.errors import ExplorerError
from explorer.support.text import Ints, is_utf8

LOSSY_ABOVE = 0.1
"""Past this share of lost characters, few tokens are no sign of efficiency."""

_ENDS_INSIDE_A_CHARACTER = regex.compile(
    rb"(?:[\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2})\Z"
)


@dataclass(frozen=True)
class Entries:
    """What the measures need to know of a vocabulary."""

    size: int
    partial: Ints
    """The ids seen that are not whole UTF-8."""
    splitting: Ints
    """Those that begin a character and do not finish it: each use is one split character."""
    folds_lines: bool
    """Whether a line end and an indent get the ids of one space."""

    @classmethod
    def seen(cls, tokenizer: Tokenizer, ids: Ints) -> "Entries":
        tokens = tokenizer.vocabulary.lookup(ids.tolist())
        partial = [token for token in tokens if token.kind == "byte" and not is_utf8(token.bytes)]
        splitting = [token.id for token in partial if _ENDS_INSIDE_A_CHARACTER.search(token.bytes)]
        ids = np.array([token.id for token in partial], int)
        folds_lines = False
        with suppress(ExplorerError):
            folds_lines = tokenizer.encode("a\n  a") == tokenizer.encode("a a")
        return cls(len(tokenizer.vocabulary), ids, np.array(splitting, int), folds_lines)


def with_interval(name: str, values: Interval) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def measures(
    text: TextTally, own: TokenTally, entries: Entries, settings: Settings
) -> dict[str, Any]:
    bootstrap = Bootstrap(text.documents, settings.seed)
    tokens, documents, close = int(own.tokens.sum()), int(text.documents.sum()), own.close
    renyi, types = entropy(own.ids.counts, settings.alpha), len(own.ids.keys)
    lost = bootstrap.ratio(own.lost, text.characters)
    fertility = bootstrap.ratio(own.tokens, text.words) if text.has_words else NO_INTERVAL
    split = ratio(_uses(own.ids, entries.splitting), text.multibyte.sum())
    too_long = own.lengths.counts[own.lengths.keys > settings.context].sum()
    return {
        "documents": documents,
        "bytes": int(text.bytes.sum()),
        "characters": int(text.characters.sum()),
        "words": int(text.words.sum()),
        "tokens": tokens,
        **with_interval("bytes_per_token", bootstrap.ratio(text.bytes, own.tokens)),
        **with_interval("characters_per_token", bootstrap.ratio(text.characters, own.tokens)),
        **with_interval("fertility", fertility),
        "continued_words": ratio(close.continued, close.words) if text.has_words else math.nan,
        **with_interval("lost", lost),
        "lost_characters": int(own.lost.sum()),
        "lossy": lost[0] > LOSSY_ABOVE,
        "shannon_entropy": entropy(own.ids.counts),
        "renyi_efficiency_seen": ratio(renyi, math.log2(max(types, 1))),
        "renyi_efficiency_vocabulary": ratio(renyi, math.log2(entries.size)),
        "bigram_entropy": bigram_entropy(own.windows.rows),
        "types": types,
        "vocabulary_use": ratio(types, entries.size) if tokens else math.nan,
        "whole_utf8_tokens": 1 - ratio(_uses(own.ids, entries.partial), tokens),
        # A normaliser can turn one character into several.
        "split_characters": float(np.minimum(split, 1)),
        "round_trip": ratio(close.round_trips, close.documents),
        "sampled_documents": close.documents,
        **{f"length_p{share}": percentile(own.lengths, share / 100) for share in (50, 90, 99)},
        "length_max": int(own.lengths.keys[-1]),
        "over_context": ratio(too_long, documents),
        "cost": cost(tokens, settings),
    }


def cost(tokens: int, settings: Settings) -> float:
    return math.nan if settings.price is None else tokens * settings.price / 1e6


def _uses(counts: Counts, ids: Ints) -> int:
    return int(counts.counts[np.isin(counts.keys, ids)].sum())
