"""The adapter over a `tokenizers.Tokenizer`."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from operator import methodcaller
from typing import Any

import numpy as np
import tokenizers

from explorer.backends.huggingface import plain, presets, spans, stages
from explorer.backends.huggingface.dropping import SymbolProbe, can_drop
from explorer.backends.huggingface.marks import Marks
from explorer.backends.huggingface.tracing import Tracer
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_exact_bytes, from_spans
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Stages
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.support.text import ints


class HuggingFaceTokenizer(Tokenizer):
    """Takes `library` for its own, and switches off its stored truncation, padding and dropout."""

    can_change_model = True

    def __init__(
        self, origin: Origin, library: tokenizers.Tokenizer, *, keep_dropout: bool = False
    ) -> None:
        super().__init__(origin)
        model = library.model
        dropout = None if keep_dropout else getattr(model, "dropout", None)
        stored = {"truncation": library.truncation, "padding": library.padding, "dropout": dropout}
        self._switched_off = {name: value for name, value in stored.items() if value}
        library.no_truncation()
        library.no_padding()
        if dropout:
            model.dropout = None
        # Frames are added by the interface. Left in place, a post-processor would trim offsets.
        self._post_processor = library.post_processor
        self._stored_frames = stages.frames(library.post_processor)
        library.post_processor = None
        self._library = library
        self._base_size = library.get_vocab_size(with_added_tokens=False)
        self.added_tokens = [
            AddedToken(i, t.content, t.special, t.lstrip, t.rstrip, t.single_word, t.normalized)
            for i, t in sorted(library.get_added_tokens_decoder().items())
        ]
        self._marks = Marks(library, self.added_tokens)
        self.byte_level = self._marks.byte_level
        self.may_split_characters = self.byte_level or self._marks.byte_fallback
        self._normalizers = stages.steps(library.normalizer)
        self._keep_sampling()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._keep_sampling()

    def _keep_sampling(self) -> None:
        """Under dropout, a remembered word would repeat its first sample."""
        if getattr(self._library.model, "dropout", None):
            self._library.model._resize_cache(0)

    @cached_property
    def unk_id(self) -> int | None:  # type: ignore[override]
        model = self._library.model
        if isinstance(model, tokenizers.models.Unigram):
            # It has no attribute for this, and its state opens with it.
            return json.loads(re.search(rb'"unk_id":(\w+)', model.__getstate__())[1])  # type: ignore[index]
        return None if model.unk_token is None else model.token_to_id(model.unk_token)

    @cached_property
    def model(self) -> Model:
        return plain.to_model(self._library.model)

    @property
    def library_model(self) -> Any:
        return self._library.model

    @property
    def continuation(self) -> str:
        return self._marks.continuation

    def pre_tokens(self, text: str) -> list[str]:
        """What the model gets of a text in which no added token is matched."""
        found = self._library.pre_tokenizer.pre_tokenize_str(self._normalized(text))
        return [word for word, _ in found]

    def stage_settings(self) -> StageSettings:
        return {
            "normalizer": self._normalizers,
            "pre_tokenizer": stages.steps(self._library.pre_tokenizer),
            "decoder": stages.steps(self._library.decoder),
        }

    @cached_property
    def _names_as_text(self) -> tokenizers.Tokenizer:
        """A second object over the same model: a switch on a shared one would race."""
        library = stages.around(self._library.model, self._library)
        library.encode_special_tokens = True
        return library

    def _in_mode(self, parse_special: bool) -> tokenizers.Tokenizer:
        return self._library if parse_special else self._names_as_text

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._encode_batch([text], parse_special)[0]

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        return [found.ids for found in self._in_mode(parse_special).encode_batch_fast(texts)]

    def _normalized(self, text: str) -> str:
        normalizer = self._library.normalizer
        return normalizer.normalize_str(text) if normalizer else text

    def _spell_out(self, text: str) -> list[int]:
        bare = tokenizers.Tokenizer(self._library.model)
        bare.normalizer, bare.pre_tokenizer = self._library.normalizer, self._library.pre_tokenizer
        return bare.encode(text).ids

    def _place(self, text: str, parse_special: bool) -> Placement:
        if self._marks.byte_level and self._keeps_as_is(text):
            ids = self._encode(text, parse_special)
            chunks = [token.bytes for token in self.vocabulary.lookup(ids)]
            if exact := from_exact_bytes(ids, chunks, text):
                return exact
        # The batch call lets go of the GIL, so several tokenizers can work at once.
        [encoding] = self._in_mode(parse_special).encode_batch([text])
        ids = encoding.ids
        if self._can_drop:
            pieces = [token.piece for token in self.vocabulary.lookup(ids)]
            placed = self._probe(parse_special).place(ids, pieces, text)
        else:
            placed = from_spans(ids, encoding.offsets)
        return self._mended(placed, text, parse_special) if ids else placed

    def _keeps_as_is(self, text: str) -> bool:
        """Whether the tokens' bytes are likely to join to the text, which spares the offsets."""
        return not self._marks.adds_space and self._normalized(text) == text

    def _mended(self, placed: Placement, text: str, parse_special: bool) -> Placement:
        normalizer = self._library.normalizer
        if stages.find(self._normalizers, "Precompiled"):
            splitters = self._splitters(placed, text, parse_special)
            placed = spans.unshift(placed, text, splitters, self._removes)
            placed = spans.without_removed(
                placed, text, splitters, self._removes, normalizer.normalize_str
            )
        placed = spans.in_order(placed)
        if self._marks.space or self._marks.byte_level:
            ids, index = np.unique(ints(placed.ids), return_inverse=True)
            openings = np.array([t.bytes[:2] for t in self.vocabulary.lookup(ids.tolist())], "S2")
            lone, leading = openings == b" ", openings.astype("S1") == b" "
            placed = spans.give_spaces_to_marks(placed, text, lone[index], leading[index])
        if normalizer is not None and not text.isascii():
            placed = spans.absorb_composed(placed, text, normalizer.normalize_str)
        return placed

    def _splitters(self, placed: Placement, text: str, parse_special: bool) -> list[int]:
        """The tokens that were taken out of the text before it was normalised."""
        names = self._raw_names[parse_special]
        return [
            index
            for index in np.flatnonzero(np.isin(ints(placed.ids), list(names))).tolist()
            if names[placed.ids[index]] in text[placed.starts[index] : placed.ends[index]]
        ]

    @cached_property
    def _raw_names(self) -> dict[bool, dict[int, str]]:
        raw = [token for token in self.added_tokens if not token.normalized]
        return {
            parse: {token.id: token.piece for token in raw if parse or not token.special}
            for parse in (False, True)
        }

    def _removes(self, character: str) -> bool:
        return self._normalized(f"a{character}a") == self._normalized("aa")

    @cached_property
    def _can_drop(self) -> bool:
        return can_drop(self._library, self._marks)

    @cached_property
    def _probe(self) -> Callable[[bool], SymbolProbe]:
        return cache(partial(SymbolProbe, self._library, self._marks))

    @property
    def _ends_word(self) -> Any:  # type: ignore[override]
        mark = self._marks.word_end
        return methodcaller("endswith", mark) if mark else None

    def _trace(self, text: str, parse_special: bool) -> Stages:
        return self._tracer.trace(text, parse_special)

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._library, self.model, self._marks, self.unk_id)

    def _decode(self, ids: list[int]) -> str:
        return self._library.decode(ids, skip_special_tokens=False)

    def _find_id(self, piece: str) -> int | None:
        return self._library.token_to_id(piece)

    def _list_ids(self) -> Sequence[int]:
        dense = range(self._library.get_vocab_size())
        is_listed = isinstance(self._library.model, tokenizers.models.Unigram)
        if None not in map(self._library.id_to_token, dense[self._base_size if is_listed else 0 :]):
            return dense
        return sorted(set(self._library.get_vocab().values()))

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces = list(map(self._library.id_to_token, ids))
        return pieces, self._marks.bytes_of(pieces)

    def _pipeline(self) -> Pipeline:
        algorithm = type(self._library.model).__name__
        return {
            "library": "tokenizers",
            "algorithm": f"Byte-level {algorithm}" if self._marks.byte_level else algorithm,
            "normalizer": stages.in_words(self._normalizers),
            "pre_tokenizer": stages.in_words(stages.steps(self._library.pre_tokenizer)),
            "byte_fallback": self._marks.byte_fallback,
            "switched_off": dict(self._switched_off),
        }

    def _whole_copy(self) -> tokenizers.Tokenizer:
        library = stages.around(self._library.model, self._library)
        library.post_processor = self._post_processor
        return library

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        # With any other class, AutoTokenizer would put that class's own stages in the file's place.
        stated = {"tokenizer_class": "PreTrainedTokenizerFast"}
        whole = self._whole_copy().to_str()
        is_preset = self._marks.space and self._normalizers == [{"type": "NFKC"}]
        loose = presets.loose_files(self.model) if is_preset else {}
        return {"tokenizer.json": whole.encode(), **loose}, stated

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        self._refuse_look_alikes(names)
        library = self._whole_copy()
        if len(self.vocabulary) < self.n_words:
            # The library numbers a new token by counting the entries, so it may take an id in use.
            new = [name for name in names if self._find_id(name) is None]
            ids = {name: i for i, name in enumerate(new, self.n_words)}
            library = presets.with_entries(
                library, {t.piece: t.id for t in self.added_tokens} | ids
            )
        presets.add_names(library, names, byte_level=self.byte_level)
        return type(self)(origin, library, keep_dropout=True)

    def _with_model(
        self, model: Model, added: list[AddedToken], new_ids: Mapping[int, int], origin: Origin
    ) -> Tokenizer:
        outside = {token.piece: token.id for token in added if token.piece not in model.entries}
        size = len(model.entries)
        if list(outside.values()) != list(range(size, size + len(outside))):
            # The library would number them after all the entries.
            lowest = dict.fromkeys(outside, min(model.scores.values(), default=0.0))
            scores = {**model.scores, **lowest} if model.scores else {}
            model = replace(model, entries={**model.entries, **outside}, scores=scores)
        library = stages.around(plain.from_model(model), self._library)
        library.post_processor = plain.renumbered_frame(self._post_processor, new_ids)
        return type(self)(origin, library, keep_dropout=True)

    def _count_words(self, texts: list[str]) -> dict[str, int]:
        return plain.count_words(self._library, texts)
