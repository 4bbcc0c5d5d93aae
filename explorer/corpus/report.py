"""What `measure` returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from explorer.core.tokenizer import Tokenizer
from explorer.corpus import evidence, notes
from explorer.corpus.measures import MEASURES, Cell, Entries, Measure, measures, with_interval
from explorer.corpus.ranking import Ranking
from explorer.corpus.reading.sources import Corpus, Documents
from explorer.corpus.results import Results, frame_of
from explorer.corpus.settings import Settings
from explorer.corpus.statistics import RESAMPLES
from explorer.corpus.tallying.summaries import Counts
from explorer.corpus.tallying.tallies import Tallies
from explorer.corpus.translations import Translations
from explorer.errors import ExplorerError
from explorer.support.wording import counted, listed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Report(Results):
    """Tallies, and the measures that follow from them. Where a group can be named, None is all."""

    drawn_by = "report"

    tallies: Tallies
    selected: list[Tokenizer]
    entries: dict[str, Entries]
    corpus: dict[str, Any]
    settings: Settings

    @classmethod
    def of(
        cls, tallies: Tallies, tokenizers: list[Tokenizer], corpus: Corpus, settings: Settings
    ) -> Report:
        groups = list(tallies.text)
        settings.base_among(groups)
        entries = {
            each.name: Entries.seen(each, evidence.total(tallies, each.name, groups, "ids").keys)
            for each in tokenizers
            if each.name not in tallies.failures
        }
        return cls(tallies, tokenizers, entries, notes.describe_corpus(corpus), settings)

    def __repr__(self) -> str:
        return f"<Report on {counted(self.documents, 'document')}: {self.verdict()}>"

    def with_settings(self, **changes: Any) -> Report:
        """The same tallies under another `base`, `parallel`, `context`, `price` or `alpha`."""
        if others := changes.keys() - {"base", "parallel", "context", "price", "alpha"}:
            raise ExplorerError(f"{min(others)} cannot be changed afterwards. Pass it to measure.")
        settings = replace(self.settings, **changes)
        settings.base_among(self.groups)
        return replace(self, settings=settings)

    @property
    def measures(self) -> Mapping[str, Measure]:
        return MEASURES

    @property
    def meanings(self) -> Mapping[str, str]:
        return {
            "premium": f"Tokens needed, as a multiple of those for {self.base}",
            "over_context": f"Documents of over {self.settings.context:,} tokens",
        }

    @property
    def main_measures(self) -> Sequence[str]:
        premium = ["premium"] if self.parallel_groups else []
        return [*premium, "bytes_per_token", "tokens", "fertility", "lost"]

    @property
    def groups(self) -> list[str]:
        return list(self.tallies.text)

    @property
    def base(self) -> str:
        return self._translations.base

    @property
    def failures(self) -> dict[str, str]:
        return dict(self.tallies.failures)

    @property
    def engines(self) -> dict[str, str]:
        """What produced each tokenizer's ids."""
        used = sorted(self.tallies.engines)
        return {name: "; ".join(e for owner, e in used if owner == name) for name in self.names}

    @property
    def notes(self) -> list[str]:
        return list(notes.notes(self.corpus, self.names, self._translations))

    def provenance(self) -> dict[str, Any]:
        """The tokenizers' hashes, the libraries' versions, the corpus and the settings."""
        return notes.origins(self.tokenizers, self.engines) | {
            "corpus": self.corpus,
            "settings": asdict(self.settings) | {"base": self.base, "resamples": RESAMPLES},
            "notes": self.notes,
        }

    @property
    def parallel_groups(self) -> list[str]:
        """The base and its translations, or nothing if it has none."""
        return self._translations.groups

    @property
    def documents(self) -> int:
        return sum(int(text.documents.sum()) for text in self.tallies.text.values())

    @property
    def size(self) -> int:
        """The bytes of text that were measured."""
        return sum(int(text.bytes.sum()) for text in self.tallies.text.values())

    def sample(self, size: int) -> dict[str, list[str]]:
        """Seeded passages of each group, of about this many bytes in all, as a corpus."""
        share = max(size // len(self.groups), 1)
        return {g: Documents(text.passages(share)) for g, text in self.tallies.text.items()}

    def to_frame(self) -> pd.DataFrame:
        """A row a tokenizer and group. `x_low` and `x_high` are the 95% interval of `x`."""
        return frame_of(self._rows)

    def ranking(self, group: str | None = None) -> pd.DataFrame:
        """A row a tokenizer, fewest tokens first. One that loses text has no `rank`."""
        rows = [
            row | with_interval("gini", self._translations.gini(row["tokenizer"]))
            for row in self._ranking(group).rows
        ]
        return frame_of(rows).astype({"rank": "Int64"})

    def verdict(self, group: str | None = None, labels: Mapping[str, str] | None = None) -> str:
        """Whether the best two really differ, what decides it, and whose count is flattered."""
        labels = labels or {name: name for name in self.names}
        sentences = self._ranking(group).verdict(labels), self.layout_note(group, labels)
        return " ".join(filter(None, sentences))

    def layout_note(self, group: str | None, labels: Mapping[str, str]) -> str | None:
        """Folded whitespace is not lost text, but in code or verse it flatters a count."""
        texts = [self.tallies.text[each] for each in self._chosen(group)]
        has_layout = sum(text.line_breaks.sum() - text.documents.sum() for text in texts) > 0
        folding = [labels[name] for name in self.names if self.entries[name].folds_lines]
        if not has_layout or not folding:
            return None
        return f"Line ends and indents cost no tokens, and are not kept, in {listed(folding, 4)}."

    def worst_documents(self, tokenizer: str, group: str | None = None) -> pd.DataFrame:
        """Those with the most tokens for their size."""
        rows = evidence.documents(*self._about(tokenizer, group), "worst")
        return frame_of(rows, evidence.DOCUMENT_COLUMNS)

    def longest_documents(self, tokenizer: str, group: str | None = None) -> pd.DataFrame:
        rows = evidence.documents(*self._about(tokenizer, group), "longest")
        return frame_of(rows, evidence.DOCUMENT_COLUMNS)

    def fragmented_words(self, tokenizer: str, group: str | None = None) -> pd.DataFrame:
        return frame_of(evidence.words(*self._about(tokenizer, group)), evidence.WORD_COLUMNS)

    def lost_characters(self, tokenizer: str, group: str | None = None) -> pd.DataFrame:
        rows = evidence.characters(*self._about(tokenizer, group))
        return frame_of(rows, evidence.CHARACTER_COLUMNS)

    def commonest_tokens(
        self, tokenizer: str, group: str | None = None, limit: int | None = 100
    ) -> pd.DataFrame:
        found = dict(islice(evidence.commonest(self.id_counts(tokenizer, group)), limit))
        tokens = self.tokenizers[self.names.index(tokenizer)].vocabulary.lookup(list(found))
        rows = ((t.id, t.piece, t.bytes, found[t.id]) for t in tokens)
        return frame_of(rows, ["id", "piece", "bytes", "count"])

    def id_counts(self, tokenizer: str, group: str | None = None) -> Counts:
        return evidence.total(*self._about(tokenizer, group), "ids")

    def length_counts(self, tokenizer: str, group: str | None = None) -> Counts:
        """How many documents have each number of tokens."""
        return evidence.total(*self._about(tokenizer, group), "lengths")

    def _about(self, tokenizer: str, group: str | None) -> tuple[Tallies, str, list[str]]:
        return self.tallies, self._check_name(tokenizer), self._chosen(group)

    def _ranking(self, group: str | None) -> Ranking:
        groups = self._chosen(group)
        return Ranking(self.tallies, self.names, groups, self.parallel_groups, self.settings)

    @cached_property
    def _translations(self) -> Translations:
        return Translations(self.tallies, self.settings, kept_apart=bool(self.corpus["groups"]))

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        return [
            {"tokenizer": name, "group": group} | measures(self._cell(name, group))
            for name in self.names
            for group in self.groups
        ]

    def _cell(self, name: str, group: str) -> Cell:
        text, own = self.tallies.text[group], self.tallies.tokens[name][group]
        premium = self._translations.premium(name, group)
        return Cell(text, own, self.entries[name], self.settings, premium)
