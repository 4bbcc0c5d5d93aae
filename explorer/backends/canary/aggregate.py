"""A SentencePiece model for the markers and one for each language, numbered end to end."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any

from explorer.backends.canary import timestamps
from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.marker_matching import Run, split_at_markers
from explorer.backends.canary.markers import BOS, EOS, MARKER, SPECIAL_PART, TIMESTAMP
from explorer.backends.sentencepiece.processor import Processor
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_spans, joined
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Stages, Word
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.errors import ExplorerError
from explorer.support.text import clean

_KEPT_ITEMS = 1 << 16
REGIONAL = {"en": "en-US", "es": "es-ES", "fr": "fr-FR", "de": "de-DE"}
"""The key that serves for each of these codes when the code itself is absent."""


class AggregateCanary(CanaryTokenizer):
    """`encode` cuts text with the model of `lang`. As in NeMo, it knows timestamps and a final
    EOS, and spells out other markers, unless the text holds nothing but markers."""

    offsets: dict[str, int]

    def __init__(
        self,
        origin: Origin,
        parts: Mapping[str, Processor],
        lang: str,
        extra: Sequence[str] = (),
    ) -> None:
        super().__init__(origin)
        self._parts = dict(parts)
        *self._starts, self._end = accumulate(map(len, parts.values()), initial=0)
        self.offsets = dict(zip(parts, self._starts, strict=True))
        self.languages = [key for key in parts if key != SPECIAL_PART]
        self.lang = lang
        self._unknowns = {key: self.offsets[key] + p.library.unk_id() for key, p in parts.items()}
        self.unk_id = self._unknowns[lang]
        self._extra = {name: token_id for token_id, name in enumerate(extra, self._end)}
        specials = enumerate(parts[SPECIAL_PART].pieces(), self.offsets[SPECIAL_PART])
        self.added_tokens = [
            *(AddedToken(i, piece) for i, piece in specials if MARKER.fullmatch(piece)),
            *(AddedToken(i, name) for name, i in self._extra.items()),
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

    def resolve(self, lang_id: str | None) -> str:
        """The key of the sub-tokenizer that serves a language."""
        code = self.lang if lang_id is None else str(lang_id)
        if code in self._parts:
            return code
        if REGIONAL.get(code) in self._parts:
            return REGIONAL[code]
        raise ExplorerError(
            f"{self.name} has no sub-tokenizer for the language {code!r:.80}. "
            f"Choose from: {', '.join(self.languages)}."
        )

    def knows(self, lang_id: str) -> bool:
        return lang_id in self.languages or REGIONAL.get(lang_id) in self.languages

    def languages_of(self, ids: Iterable[int]) -> list[str]:
        return list(map(self._key_of, self.check_ids(ids)))

    @property
    def by_language(self) -> dict[str, Tokenizer]:
        extra = list(self._extra)
        return {key: type(self)(self.origin, self._parts, key, extra) for key in self.languages}

    @cached_property
    def model(self) -> Model:
        """That of `lang`, with its ids in the aggregate."""
        own, offset = self._parts[self.lang].model(), self.offsets[self.lang]
        return replace(own, entries={piece: offset + i for piece, i in own.entries.items()})

    def stage_settings(self) -> StageSettings:
        return self._parts[self.lang].stage_settings()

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

    def _key_of(self, token_id: int) -> str:
        if token_id >= self._end:
            return "added"
        return list(self._parts)[bisect_right(self._starts, token_id) - 1]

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

    def _plain_ids(self, text: str, key: str) -> list[int]:
        offset = self.offsets[key]
        return [offset + i for i in self._parts[key].library.encode(text)]

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        if parse_special and (self._extra or "<" in text):
            return self._place(text, parse_special).ids
        return self._plain_ids(text, self.lang)

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        if parse_special and (self._extra or any("<" in text for text in texts)):
            return super()._encode_batch(texts, parse_special)
        offset = self.offsets[self.lang]
        batch = self._parts[self.lang].library.encode(texts)
        return [[offset + i for i in ids] for ids in batch]

    def _runs(self, text: str, parse_special: bool) -> Iterable[Run]:
        if not parse_special:
            return [Run(0, text, False)]
        return split_at_markers(text, self.marker_ids, self._extra)

    def _whole_id(self, name: str) -> int:
        return self._extra[name] if name in self._extra else self.marker_id(name)

    def _place(self, text: str, parse_special: bool) -> Placement:
        def place(run: Run) -> Placement:
            if run.is_token:
                return from_spans([self._whole_id(run.text)], [(0, len(run.text))])
            placed, offset = (
                self._parts[self.lang].place(run.text),
                self.offsets[self.lang],
            )
            return placed._replace(ids=[offset + i for i in placed.ids])

        return joined(place(each).moved(each.start) for each in self._runs(text, parse_special))

    def _trace(self, text: str, parse_special: bool) -> Stages:
        words: list[Word] = []
        for run in self._runs(text, parse_special):
            if run.is_token:
                words.append(Word.whole(run.text, "added", self._whole_id(run.text)))
            else:
                traced = self._parts[self.lang].trace(run.text).words
                words += [word.renumbered(self.offsets[self.lang]) for word in traced]
        return Stages("".join(word.text for word in words), words)

    def _decode(self, ids: list[int]) -> str:
        return b"".join(token.bytes for token in self.vocabulary.lookup(ids)).decode(
            errors="replace"
        )

    def _list_ids(self) -> Sequence[int]:
        return range(self._end + len(self._extra))

    def _unknown_ids(self) -> Sequence[int]:
        return list(self._unknowns.values())

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces: list[str] = []
        data: list[bytes] = []
        for key, run in groupby(ids, self._key_of):
            if key in self._parts:
                spelled = self._parts[key].spell([i - self.offsets[key] for i in run])
            else:
                names = [list(self._extra)[i - self._end] for i in run]
                spelled = names, [name.encode() for name in names]
            pieces += spelled[0]
            data += spelled[1]
        return pieces, data

    def _pipeline(self) -> Pipeline:
        pipeline = self._parts[self.lang].pipeline()
        pipeline["algorithm"] = f"Aggregate {pipeline['algorithm']} ({self.lang})"
        return pipeline

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        names = {key: f"canary.{key}.model" for key in self._parts}
        files = {names[key]: part.data for key, part in self._parts.items()}
        stated = {"tokenizer_class": "CanaryTokenizer", "langs": names, "lang": self.lang}
        return files, stated | self._stated() | {"extra_special_tokens": list(self._extra)}

    def _extended(self, names: list[str], origin: Origin) -> Tokenizer:
        return type(self)(origin, self._parts, self.lang, [*self._extra, *names])
