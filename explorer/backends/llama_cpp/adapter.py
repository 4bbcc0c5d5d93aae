"""The adapter over a GGUF header."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from explorer.backends.common.added_tokens import Run
from explorer.backends.llama_cpp import header
from explorer.backends.llama_cpp.cutters import cutter_for
from explorer.backends.llama_cpp.entries import PREFIX, Entries, Type
from explorer.backends.llama_cpp.matching import LongestFirst
from explorer.core.frames import Frame
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Stages, Word
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.support.text import covering_characters, ints


class LlamaCppTokenizer(Tokenizer):
    can_change_model = True

    def __init__(self, origin: Origin, fields: header.Fields) -> None:
        super().__init__(origin)
        self._entries = Entries(fields, origin.name)
        self._cutter = cutter_for(self._entries, origin.name)
        self.byte_level = self._cutter.byte_level
        self.split_patterns = self._cutter.patterns
        self.added_tokens = self._entries.added_tokens()
        self._added_ids = {token.id for token in self.added_tokens}
        ordinary = [token for token in self.added_tokens if not token.special]
        self._matchers = LongestFirst(ordinary), LongestFirst(self.added_tokens)
        unk_id = self._entries.roles()["unk"]
        # Converters also give this role to an end token, which stands for no lost text.
        self.unk_id = unk_id if unk_id not in (self.bos_id, self.eos_id, self.pad_id) else None
        # llama.cpp gives both to a template, even where they are one token.
        ends = {"bos_token": self.bos_id, "eos_token": self.eos_id}
        stated = {key: self._entries.pieces[i] for key, i in ends.items() if i is not None}
        self.origin = replace(origin, config={**stated, **origin.config})

    @cached_property
    def _roles(self) -> dict[str, int | None]:
        return {"cls": None, **self._entries.roles()}

    @cached_property
    def frames(self) -> tuple[Frame, Frame]:
        get = self._entries.get
        adds_bos = self._entries.model == "gemma4" or get(
            "add_bos_token", bool, self._cutter.adds_bos
        )
        bos = (self.bos_id,) if adds_bos and self.bos_id is not None else ()
        eos = (
            (self.eos_id,) if get("add_eos_token", bool, False) and self.eos_id is not None else ()
        )
        return (*bos, "A", *eos), (*bos, "A", *eos, *bos, "B", *eos)

    @cached_property
    def model(self) -> Model:
        return self._cutter.model()

    def stage_settings(self) -> StageSettings:
        spaces = {"type": "Replace spaces", "add_dummy_prefix": self._cutter.adds_space}
        return {
            "normalizer": [] if self.byte_level else [spaces],
            "pre_tokenizer": [
                {"type": "Split", "pattern": {"Regex": pattern}}
                for pattern in self._cutter.patterns
            ],
            "decoder": [],
        }

    def _runs(self, text: str, parse_special: bool) -> list[Run]:
        runs = self._matchers[bool(parse_special)].runs(text)
        return (
            list(chain.from_iterable(map(self._whole_runs, runs)))
            if self._cutter.whole_runs
            else runs
        )

    def _whole_runs(self, run: Run) -> list[Run]:
        if run.id is not None or not self._cutter.whole_runs:
            return [run]
        parts, done = [], 0
        for match in self._cutter.whole_runs.finditer(run.text):
            if (token_id := self._find_id(match[0])) is not None:
                parts.append(Run(run.start + done, run.text[done : match.start()], None))
                parts.append(Run(run.start + match.start(), match[0], token_id))
                done = match.end()
        parts.append(Run(run.start + done, run.text[done:], None))
        return [part for part in parts if part.text]

    def _ids_by_run(self, runs: list[Run]) -> list[list[int]]:
        encoded = iter(self._cutter.encode_batch([run.text for run in runs if run.id is None]))
        return [next(encoded) if run.id is None else [run.id] for run in runs]

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._encode_batch([text], parse_special)[0]

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        split = [self._runs(text, parse_special) for text in texts]
        by_run = iter(self._ids_by_run(list(chain.from_iterable(split))))
        return [list(chain.from_iterable(next(by_run) for _ in runs)) for runs in split]

    def _spell_out(self, text: str) -> list[int]:
        return self._cutter.encode_batch([text])[0]

    def _place(self, text: str, parse_special: bool) -> Placement:
        """The tokens spell the text, less what is swallowed or dropped, and plus added spaces."""
        runs = self._runs(text, parse_special)
        by_run = self._ids_by_run(runs)
        ids = list(chain.from_iterable(by_run))
        data = self._spaced(text).encode()
        places = np.flatnonzero((np.frombuffer(data + b" ", np.uint8) & 0xC0) != 0x80)
        lost = np.isin(np.frombuffer(data, np.uint8), self._cutter.dropped_bytes)
        spelled = np.zeros(len(data), bool)
        sizes, first = ints([len(token.bytes) for token in self.vocabulary.lookup(ids)]), 0
        for run, own in zip(runs, by_run, strict=True):
            start, end = places[run.start], places[run.start + len(run.text)]
            spelled[start:end] = True
            if run.id is not None:
                sizes[first], lost[start:end] = end - start, False
            elif self._cutter.adds_space:
                sizes[first] -= 1
            first += len(own)
        kept, taken = np.append(np.flatnonzero(spelled & ~lost), len(data)), np.cumsum(sizes)
        starts = kept[taken - sizes]
        ends = np.where(sizes > 0, kept[taken - 1] + 1, starts)
        discarded = np.unique(places.searchsorted(np.flatnonzero(lost & spelled), "right") - 1)
        return Placement(ids, *covering_characters(data, starts, ends), discarded)

    def _spaced(self, text: str) -> str:
        """To a model that marks spaces, its mark in the text is a space."""
        return text if self.byte_level else text.replace("▁", " ")

    def _trace(self, text: str, parse_special: bool) -> Stages:
        normalized, words = "", []
        for run in self._runs(text, parse_special):
            if run.id is None:
                stages = self._cutter.trace(run.text)
            else:
                method = "added" if run.id in self._added_ids else "lookup"
                stages = Stages(run.text, [Word.whole(run.text, method, run.id)])  # type: ignore[arg-type]
            normalized += stages.normalized
            words += stages.words
        return Stages(normalized, words)

    def _decode(self, ids: list[int]) -> str:
        """The spaces that encoding adds, at the start and after an added token, are taken off."""
        chunks, opens = [], True
        for token in self.vocabulary.lookup(ids):
            is_added = token.id in self._added_ids
            trims = opens and self._cutter.adds_space and not is_added
            chunks.append(token.bytes.removeprefix(b" ") if trims else token.bytes)
            opens = is_added
        return b"".join(chunks).decode(errors="replace")

    def _find_id(self, piece: str) -> int | None:
        return self._entries.ids.get(piece)

    def _list_ids(self) -> Sequence[int]:
        return range(len(self._entries.pieces))

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces = [self._entries.pieces[token_id] for token_id in ids]
        return pieces, [
            piece.encode() if token_id in self._added_ids else self._cutter.bytes_of(piece)
            for token_id, piece in zip(ids, pieces, strict=True)
        ]

    def _pipeline(self) -> Pipeline:
        pre = self._entries.get("pre", str, "") or "default"
        splits = " → ".join(f"Split({pattern})" for pattern in self._cutter.patterns)
        return {
            "library": "llama.cpp",
            "algorithm": "Byte-level BPE" if self.byte_level else "BPE",
            "normalizer": "add a leading space" if self._cutter.adds_space else None,
            "pre_tokenizer": f"{pre}: {splits}" if splits else None,
            "byte_fallback": not self.byte_level,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        return {"tokenizer.gguf": header.write(self._entries.fields)}, {}

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        entries, size = self._entries, len(self._entries.pieces)
        self._refuse_look_alikes(names)
        pieces = entries.pieces + [name for name in names if name not in entries.ids]
        types = entries.types[:size] + [0] * (len(pieces) - size)
        for token_id, piece in enumerate(pieces):
            if piece in names:
                types[token_id] = (Type.CONTROL if names[piece] else Type.USER_DEFINED).value
        columns = {"tokens": pieces, "token_type": types}
        if PREFIX + "scores" in entries.fields:
            columns["scores"] = list(map(float, entries.scores[:size] + [0] * (len(pieces) - size)))
        changed = {PREFIX + key: values for key, values in columns.items()}
        return type(self)(origin, entries.fields | changed)

    def _with_model(
        self, model: Model, added: list[AddedToken], new_ids: Mapping[int, int], origin: Origin
    ) -> Tokenizer:
        entries = self._entries
        pieces = sorted(model.entries, key=model.entries.__getitem__)
        types = dict(zip(entries.pieces, entries.types, strict=False))
        changed: dict[str, Any] = {
            "tokens": pieces,
            "token_type": [types.get(piece, Type.NORMAL.value) for piece in pieces],
        }
        if model.merges:
            changed["merges"] = list(map(" ".join, model.merges))
        if PREFIX + "scores" in entries.fields or model.scores:
            changed["scores"] = [float(model.scores.get(piece, 0)) for piece in pieces]
        return type(self)(
            origin, entries.renumbered(new_ids) | {PREFIX + k: changed[k] for k in changed}
        )

    def _count_words(self, texts: list[str]) -> dict[str, int]:
        return self._cutter.count_words(texts)
