"""A SentencePiece model for the markers and one for each language, numbered end to end."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from explorer.backends.canary import timestamps
from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.marker_matching import split_at_markers
from explorer.backends.canary.markers import BOS, EOS, MARKER, SPECIAL_PART, TIMESTAMP, unwrap, wrap
from explorer.backends.common.added_tokens import Run
from explorer.backends.sentencepiece.aggregate import REGIONAL, AggregateTokenizer
from explorer.backends.sentencepiece.processor import Processor
from explorer.core.origin import Origin
from explorer.core.tokenization import Tokenization
from explorer.core.vocabulary import AddedToken
from explorer.errors import ExplorerError
from explorer.support.text import clean
from explorer.support.wording import listed

_KEPT_ITEMS = 1 << 16


class AggregateCanary(AggregateTokenizer, CanaryTokenizer):
    """As in NeMo, `encode` knows timestamps and a final EOS, and spells out other markers, unless
    the text holds nothing but markers."""

    offsets: dict[str, int]

    def __init__(
        self, origin: Origin, parts: Mapping[str, Processor], lang: str, names: Mapping[str, bool]
    ) -> None:
        super().__init__(origin, parts, lang, names)
        self.languages = [key for key in parts if key != SPECIAL_PART]
        specials = enumerate(parts[SPECIAL_PART].pieces(), self.offsets[SPECIAL_PART])
        self.added_tokens = [
            *(AddedToken(i, piece) for i, piece in specials if MARKER.fullmatch(piece)),
            *self.added_tokens,
        ]
        self._items: dict[tuple[str, str], list[int]] = {}

    def text_to_ids(self, text: str, lang_id: str | None = None) -> list[int]:
        text, key = clean(text), self.resolve(lang_id)
        if key == SPECIAL_PART:
            return self._special_ids(text)
        if text.endswith(EOS):
            return [*self._body_ids(text.removesuffix(EOS), key), self.marker_id(EOS)]
        return self._body_ids(text, key)

    def tokenize(self, text: str, *flags: bool, **options: Any) -> Tokenization:
        cut = super().tokenize(text, *flags, **options)
        fault = options.get("parse_special", True) and self.timestamp_fault(cut.text)
        return replace(cut, warnings=(*cut.warnings, fault[1])) if fault else cut

    def encode_slot(self, text: str, lang_id: str | None, before: str, after: str) -> list[int]:
        if after == EOS and (key := self.resolve(lang_id)) != SPECIAL_PART:
            return self._body_ids(text, key)
        return self.text_to_ids(text, lang_id)

    def encode_slot_as_nemo(
        self, text: str, lang_id: str | None, before: str, after: str
    ) -> list[int]:
        if after.startswith(BOS) and len(fields := (text + after).split("<|")) > 4:
            lang_id = fields[4].replace("|>", "")  # It counts markers to find a context's language.
        if (key := self.resolve(lang_id)) == SPECIAL_PART:
            return self._special_ids(text)
        opening, closing = [], []
        if not before and text.startswith("|bos|"):
            text, bos_id = text.removeprefix("|bos|"), self._parts[key].library.bos_id()
            opening = [self.offsets[key] + bos_id]
        if after != EOS and text.endswith(EOS):
            text, closing = text.removesuffix(EOS), [self.marker_id(EOS)]
        items = timestamps.by_count(text) if TIMESTAMP.search(text) else [text]
        return opening + [i for item in items for i in self._item_ids(item, key)] + closing

    def timestamp_fault(self, text: str) -> tuple[str, str] | None:
        return timestamps.fault(text.removesuffix(EOS))

    def knows(self, lang_id: str) -> bool:
        return lang_id in self.languages or REGIONAL.get(lang_id) in self.languages

    def place_for(self, code: str) -> tuple[str, str]:
        """A language is named by its own marker, or failing that by a spare one."""
        super().place_for(code)
        spare = [key for key in map(unwrap, self.marker_ids) if key.startswith("spltoken")]
        keys = [
            key for key in (code, *spare) if wrap(key) in self.marker_ids and not self.knows(key)
        ]
        if not keys:
            raise ExplorerError(
                f"{self.name} has no marker {wrap(code)}, and no spare one. "
                f"Choose from: {listed(self.language_markers, 30)}."
            )
        marker = f"{wrap(keys[0])} (id {self.marker_id(wrap(keys[0]))})"
        if keys[0] == code:
            return code, f"It has gained the language {code}, with the marker {marker}."
        return keys[0], (
            f"It has no marker for {code}, so the language uses the spare marker {marker}. "
            f"Write it as {keys[0]} in manifests and prompts."
        )

    def ids_to_lang(self, ids: Iterable[int]) -> str:
        """The commonest language. A tie goes to the first seen."""
        counts = Counter(self.languages_of(ids))
        return max(counts, key=counts.__getitem__, default="")

    def ids_to_words_and_langs(self, ids: Iterable[int]) -> list[dict[str, str]]:
        """As NeMo's: a marker sticks to the word before it."""
        words: list[list[int]] = []
        for token in self.vocabulary.lookup(self.check_ids(ids)):
            if not words or token.bytes.startswith(b" "):
                words.append([])
            words[-1].append(token.id)
        return [{"word": self._decode(w).strip(), "lang": self.ids_to_lang(w)} for w in words]

    def _special_ids(self, text: str) -> list[int]:
        if stray := MARKER.sub("", text):
            raise ExplorerError(
                f"{SPECIAL_PART} takes special tokens with nothing between them, not "
                f"{stray!r:.80}. Name a language for text: {', '.join(self.languages)}."
            )
        return list(map(self.marker_id, MARKER.findall(text)))

    def _body_ids(self, text: str, key: str) -> list[int]:
        if "<|" not in text or not TIMESTAMP.search(text):
            return self._plain_ids(text, key)
        return [i for item in timestamps.in_place(text) for i in self._item_ids(item, key)]

    def _item_ids(self, item: str, key: str) -> list[int]:
        """A word's or a timestamp's ids. Timed text takes a call for each, so they are kept."""
        if (ids := self._items.get((item, key))) is None:
            ids = (
                [self.marker_id(item)] if TIMESTAMP.fullmatch(item) else self._plain_ids(item, key)
            )
            if len(self._items) < _KEPT_ITEMS and len(ids) < 20:
                self._items[item, key] = ids
        return ids

    def _runs(self, text: str, parse_special: bool) -> list[Run]:
        runs = super()._runs(text, parse_special)
        if not parse_special or "<" not in text:
            return runs
        return [part for run in runs for part in split_at_markers(run, self)]

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        files, stated = super()._files()
        return files, stated | self._stated() | {"tokenizer_class": "CanaryTokenizer"}
