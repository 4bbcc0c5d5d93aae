"""All that has been counted of a corpus, or of a part of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from explorer import limits
from explorer.corpus.tallying.sampled import SampledTally
from explorer.corpus.tallying.text import TextTally
from explorer.corpus.tallying.tokens import TokenTally


@dataclass
class Tallies:
    text: dict[str, TextTally] = field(default_factory=dict)
    """By group."""
    tokens: dict[str, dict[str, TokenTally]] = field(default_factory=lambda: defaultdict(dict))
    """By tokenizer, then by group."""
    blanks: int = 0
    lacking: list[str] = field(default_factory=list)
    """For each source that has them, where the records without the field are."""
    engines: set[tuple[str, str]] = field(default_factory=set)
    failures: dict[str, str] = field(default_factory=dict)
    """Why a tokenizer could not be measured."""
    distrusted: dict[str, str] = field(default_factory=dict)
    """Why a tokenizer's fast engine must not be used."""

    def note_sampled(self, name: str, by_group: Mapping[str, SampledTally]) -> None:
        own = self.tokens[name]
        own |= {group: replace(own[group], sampled=each) for group, each in by_group.items()}

    def follow(self, earlier: Tallies) -> None:
        """Count each group's documents on from those of the earlier tallies."""
        by_group: list[dict[str, Any]] = [self.text, *self.tokens.values()]
        for group in self.text.keys() & earlier.text.keys():
            documents = int(earlier.text[group].documents.sum())
            for own in by_group:
                if group in own:
                    own[group] = own[group].after(documents)

    def add(self, other: Tallies) -> None:
        add_each(self.text, other.text)
        check_group_count(len(self.text))
        for name, groups in other.tokens.items():
            add_each(self.tokens[name], groups)
        self.blanks += other.blanks
        self.lacking += other.lacking
        self.engines |= other.engines
        self.failures |= other.failures
        self.distrusted |= other.distrusted


def add_each(total: dict[str, Any], more: Mapping[str, Any]) -> None:
    for key, tally in more.items():
        total[key] = total[key] + tally if key in total else tally


def check_group_count(count: int) -> None:
    remedy = "Group by something with fewer values."
    limits.check(count, limits.CORPUS_GROUPS, "This corpus", "groups or more", remedy)
