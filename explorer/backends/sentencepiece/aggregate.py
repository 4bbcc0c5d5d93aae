"""NeMo's aggregate: a SentencePiece model for each language, numbered end to end."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any

from explorer.backends.common.added_tokens import Matcher, Run, declaration, numbered, place_runs
from explorer.backends.sentencepiece.processor import Processor
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Stages, Word
from explorer.core.vocabulary import Spelling
from explorer.errors import ExplorerError
from explorer.support.text import clean

KEY = re.compile(r"(?!added$)[\w-]{1,40}", re.ASCII)
REGIONAL = {"en": "en-US", "es": "es-ES", "fr": "fr-FR", "de": "de-DE"}
"""The key that serves for each of these codes when the code itself is absent."""


class AggregateTokenizer(Tokenizer):
    """`encode` cuts text with the model of `lang`."""

    def __init__(
        self, origin: Origin, parts: Mapping[str, Processor], lang: str, names: Mapping[str, bool]
    ) -> None:
        super().__init__(origin)
        self._parts, self._names = dict(parts), dict(names)
        *self._starts, self._end = accumulate(map(len, parts.values()), initial=0)
        self.offsets = dict(zip(parts, self._starts, strict=True))
        self.languages: Sequence[str] = list(parts)
        self.lang = lang
        self._unknowns = {key: self.offsets[key] + p.library.unk_id() for key, p in parts.items()}
        self.unk_id = self._unknowns[lang]
        self.added_tokens = numbered(names, self._end)
        self._matcher = Matcher(self.added_tokens)

    def text_to_ids(self, text: str, lang_id: str | None = None) -> list[int]:
        return self._plain_ids(clean(text), self.resolve(lang_id))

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

    def languages_of(self, ids: Iterable[int]) -> list[str]:
        return list(map(self._key_of, self.check_ids(ids)))

    @property
    def by_language(self) -> dict[str, Tokenizer]:
        return {
            key: type(self)(self.origin, self._parts, key, self._names) for key in self.languages
        }

    @cached_property
    def model(self) -> Model:
        """That of `lang`, with its ids in the aggregate."""
        own, offset = self._parts[self.lang].model(), self.offsets[self.lang]
        unknown = {"unk_id": self.unk_id} if "unk_id" in own.settings else {}
        entries = {piece: offset + i for piece, i in own.entries.items()}
        return replace(own, entries=entries, settings={**own.settings, **unknown})

    def stage_settings(self) -> StageSettings:
        return self._parts[self.lang].stage_settings()

    def place_for(self, code: str) -> tuple[str, str]:
        """The key that a new language gets, and a sentence that says so."""
        if code in self._parts or REGIONAL.get(code) in self._parts or not KEY.fullmatch(code):
            raise ExplorerError(
                f"{self.name} cannot gain the language {code!r:.80}. Give a code such as it, and "
                f"none of those that it has: {', '.join(self.languages)}."
            )
        if self._names:
            raise ExplorerError(
                f"A new language would move the ids of the tokens added to {self.name}. "
                "Extend the original, and add them afterwards."
            )
        return code, f"It has gained the language {code}."

    def with_language(self, key: str, model: bytes) -> Tokenizer:
        """A copy with one more model, which is then the one that cuts text."""
        parts = {**self._parts, key: Processor(model)}
        return type(self)(replace(self.origin, sha256="", settings=()), parts, key, {})

    def _key_of(self, token_id: int) -> str:
        if token_id >= self._end:
            return "added"
        return list(self._parts)[bisect_right(self._starts, token_id) - 1]

    def _plain_ids(self, text: str, key: str) -> list[int]:
        offset = self.offsets[key]
        return [offset + i for i in self._parts[key].library.encode(text)]

    def _runs(self, text: str, parse_special: bool) -> list[Run]:
        return self._matcher.runs(text, parse_special)

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._encode_batch([text], parse_special)[0]

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        split = [self._runs(text, parse_special) for text in texts]
        plain = [run.text for runs in split for run in runs if run.id is None]
        encode, offset = self._parts[self.lang].library.encode, self.offsets[self.lang]
        encoded = iter(encode(plain) if len(plain) > 1 else map(encode, plain))
        return [
            [
                token_id
                for run in runs
                for token_id in (
                    [offset + i for i in next(encoded)] if run.id is None else [run.id]
                )
            ]
            for runs in split
        ]

    def _place(self, text: str, parse_special: bool) -> Placement:
        def place(part: str) -> Placement:
            placed, offset = self._parts[self.lang].place(part), self.offsets[self.lang]
            return placed._replace(ids=[offset + i for i in placed.ids])

        return place_runs(self._runs(text, parse_special), place)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        words: list[Word] = []
        for run in self._runs(text, parse_special):
            if run.id is not None:
                words.append(Word.whole(run.text, "added", run.id))
            else:
                traced = self._parts[self.lang].trace(run.text).words
                words += [word.renumbered(self.offsets[self.lang]) for word in traced]
        return Stages("".join(word.text for word in words), words)

    def _decode(self, ids: list[int]) -> str:
        data = b"".join(token.bytes for token in self.vocabulary.lookup(ids))
        return data.decode(errors="replace")

    def _list_ids(self) -> Sequence[int]:
        return range(self._end + len(self._names))

    def _unknown_ids(self) -> Sequence[int]:
        return list(self._unknowns.values())

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces: list[str] = []
        data: list[bytes] = []
        for key, run in groupby(ids, self._key_of):
            if key in self._parts:
                spelled = self._parts[key].spell([i - self.offsets[key] for i in run])
            else:
                every = list(self._names)
                names = [every[i - self._end] for i in run]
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
        stated = {"tokenizer_class": "AggregateTokenizer", "langs": names, "lang": self.lang}
        return files, stated | declaration(numbered(self._names, self._end))

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        return type(self)(origin, self._parts, self.lang, {**self._names, **names})
