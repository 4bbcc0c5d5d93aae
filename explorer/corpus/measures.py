"""Every measure of one tokenizer on one group: a row each, over its tallies."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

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
from explorer.corpus.tallying.text import TextTally
from explorer.corpus.tallying.tokens import TokenTally
from explorer.errors import ExplorerError
from explorer.support.rows import lengths_of
from explorer.support.text import Ints, ints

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

    @classmethod
    def seen(cls, tokenizer: Tokenizer, ids: Ints) -> "Entries":
        listed = ids.tolist() if tokenizer.may_split_characters else []
        chunks = tokenizer.vocabulary.bytes_of(listed)
        partial = {listed[place]: chunks[place] for place in _not_utf8(chunks).tolist()}
        splitting = [i for i, data in partial.items() if _ENDS_INSIDE_A_CHARACTER.search(data)]
        size = len(tokenizer.vocabulary)
        return cls(size, ints(list(partial)), ints(splitting), folds_lines(tokenizer))


def _not_utf8(chunks: list[bytes]) -> Ints:
    """There and back, each stray byte becomes a question mark, and so keeps its place."""
    joined = b"\n".join(chunks)
    mended = joined.decode(errors="surrogateescape").encode(errors="replace")
    strays = np.flatnonzero(np.frombuffer(joined, np.uint8) != np.frombuffer(mended, np.uint8))
    return np.unique(np.cumsum(lengths_of(chunks) + 1).searchsorted(strays, "right"))


def folds_lines(tokenizer: Tokenizer) -> bool:
    """Whether a line end and an indent get the ids of one space."""
    with suppress(ExplorerError):
        return tokenizer.encode("a\n  a") == tokenizer.encode("a a")
    return False


@dataclass(frozen=True)
class Cell:
    """What is known of one tokenizer on one group."""

    text: TextTally
    own: TokenTally
    entries: Entries
    settings: Settings
    premium: Interval

    @cached_property
    def tokens(self) -> int:
        return int(self.own.tokens.sum())

    @cached_property
    def documents(self) -> int:
        return int(self.text.documents.sum())

    @cached_property
    def renyi_entropy(self) -> float:
        return entropy(self.own.ids.counts, self.settings.alpha)

    @property
    def types(self) -> int:
        return len(self.own.ids.keys)

    def resampled(self, top: Ints, bottom: Ints) -> Interval:
        return Bootstrap(self.text.documents, self.settings.seed).ratio(top, bottom)

    def uses(self, ids: Ints) -> int:
        return int(self.own.ids.counts[np.isin(self.own.ids.keys, ids)].sum())

    def longer_than(self, tokens: int) -> int:
        return int(self.own.lengths.counts[self.own.lengths.keys > tokens].sum())


class Measure(NamedTuple):
    heading: str
    style: str
    """How its numbers are written, as `format` takes it."""
    best: Literal["least", "most"] | None = None
    """None where neither end is the better one."""
    of: Callable[[Cell], float | Interval] | None = None
    """How it follows from the tallies. One that gives an interval gets two more columns."""
    counts_loss: bool = False
    """Lost text makes it worse. It flatters every other measure."""


# fmt: off
SIZES = {
    "documents": Measure("Documents", ",.0f", None, lambda c: c.documents),
    "bytes": Measure("Bytes", ",.0f", None, lambda c: int(c.text.bytes.sum())),
    "characters": Measure("Characters", ",.0f", None, lambda c: int(c.text.characters.sum())),
    "words": Measure("Words", ",.0f", None, lambda c: int(c.text.words.sum())),
    "sampled_documents": Measure("Sampled", ",.0f", None, lambda c: c.own.sampled.documents),
}
"""Of the text, and so the same for every tokenizer."""

MEASURES = {
    "tokens": Measure("Tokens", ",.0f", "least", lambda c: c.tokens),
    "bytes_per_token": Measure("Bytes per token", ".2f", "most",
        lambda c: c.resampled(c.text.bytes, c.own.tokens)),
    "characters_per_token": Measure("Characters per token", ".2f", "most",
        lambda c: c.resampled(c.text.characters, c.own.tokens)),
    "premium": Measure("Premium", ".2f", "least", lambda c: c.premium),
    "fertility": Measure("Tokens per word", ".2f", "least",
        lambda c: c.resampled(c.own.tokens, c.text.words) if c.text.has_words else NO_INTERVAL),
    "continued_words": Measure("Continued words", ".0%", "least",
        lambda c: ratio(c.own.sampled.continued, c.own.sampled.words if c.text.has_words else 0)),
    "lost": Measure("Lost text", ".1%", "least",
        lambda c: c.resampled(c.own.lost, c.text.characters), counts_loss=True),
    "lost_characters": Measure("Lost characters", ",.0f", "least",
        lambda c: int(c.own.lost.sum()), counts_loss=True),
    "round_trip": Measure("Round trip", ".0%", "most",
        lambda c: ratio(c.own.sampled.round_trips, c.own.sampled.documents), counts_loss=True),
    "character_error_rate": Measure("Character error rate", ".2%", "least",
        lambda c: ratio(c.own.sampled.edits, c.own.sampled.characters), counts_loss=True),
    "whole_utf8_tokens": Measure("Whole UTF-8 tokens", ".0%", "most",
        lambda c: 1 - ratio(c.uses(c.entries.partial), c.tokens)),
    # At most 1, though a normaliser can turn one character into several.
    "split_characters": Measure("Split characters", ".0%", "least",
        lambda c: float(np.minimum(ratio(c.uses(c.entries.splitting), c.text.multibyte.sum()), 1))),
    "shannon_entropy": Measure("Shannon entropy", ".2f", None, lambda c: entropy(c.own.ids.counts)),
    "bigram_entropy": Measure("Bigram entropy", ".2f", None,
        lambda c: bigram_entropy(c.own.windows.rows)),
    "renyi_efficiency_seen": Measure("Rényi, types seen", ".3f", "most",
        lambda c: ratio(c.renyi_entropy, math.log2(max(c.types, 1)))),
    "renyi_efficiency_vocabulary": Measure("Rényi, vocabulary", ".3f", "most",
        lambda c: ratio(c.renyi_entropy, math.log2(c.entries.size))),
    "types": Measure("Distinct tokens", ",.0f", None, lambda c: c.types),
    "vocabulary_use": Measure("Vocabulary use", ".1%", None,
        lambda c: ratio(c.types, c.entries.size) if c.tokens else math.nan),
    "length_p50": Measure("Median length", ",.0f", "least", lambda c: percentile(c.own.lengths, 0.5)),
    "length_p90": Measure("90th percentile", ",.0f", "least", lambda c: percentile(c.own.lengths, 0.9)),
    "length_p99": Measure("99th percentile", ",.0f", "least", lambda c: percentile(c.own.lengths, 0.99)),
    "length_max": Measure("Longest", ",.0f", "least", lambda c: percentile(c.own.lengths, 1)),
    "over_context": Measure("Over the context", ".1%", "least",
        lambda c: ratio(c.longer_than(c.settings.context), c.documents)),
    "cost": Measure("Cost", ",.2f", "least", lambda c: cost(c.tokens, c.settings)),
}
# fmt: on


def measures(cell: Cell) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name, measure in (SIZES | MEASURES).items():
        value = measure.of(cell) if measure.of else math.nan
        row |= with_interval(name, value) if isinstance(value, tuple) else {name: value}
    return row | {"lossy": row["lost"] > LOSSY_ABOVE}


def check_measure(name: str, known: Mapping[str, Measure] = MEASURES) -> str:
    if not isinstance(name, str) or name not in known:
        raise ExplorerError(f"There is no measure {name!r}. Use one of: {', '.join(known)}.")
    return name


def with_interval(name: str, values: Interval) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def cost(tokens: int, settings: Settings) -> float:
    return math.nan if settings.price is None else tokens * settings.price / 1e6
