"""llama.cpp's models, rebuilt in libraries that merge as it does. They know no added token."""

import re
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from explorer.backends.llama_cpp.entries import Entries
from explorer.backends.llama_cpp.splitting import SPLITTINGS, for_oniguruma
from explorer.core import fallback
from explorer.core.byte_symbols import BYTE_OF_SYMBOL, from_symbols
from explorer.core.model import Model
from explorer.core.trace import Stages
from explorer.errors import ExplorerError
from explorer.support.wording import listed

_SPACE = "▁"


class Cutter(ABC):
    byte_level = adds_space = adds_bos = False
    patterns: tuple[str, ...] = ()
    dropped_bytes: list[int]
    """Those that have no entry."""
    whole_runs: re.Pattern[str] | None = None
    """Text that is one token if it is an entry, whatever the merges would make of it."""

    @abstractmethod
    def encode_batch(self, texts: list[str]) -> list[list[int]]: ...

    @abstractmethod
    def trace(self, text: str) -> Stages: ...

    @abstractmethod
    def model(self) -> Model: ...

    @abstractmethod
    def count_words(self, texts: list[str]) -> dict[str, int]: ...

    def bytes_of(self, piece: str) -> bytes:
        if self.byte_level:
            return from_symbols(piece)
        return fallback.BYTES.get(piece) or piece.replace(_SPACE, " ").encode()


def cutter_for(entries: Entries, name: str) -> Cutter:
    pre = entries.get("pre", str, "") or "default"
    if (entries.model in ("llama", "gemma4") or pre == "gemma4") and _SPACE not in entries.ids:
        raise entries.refusal(f"has no entry {_SPACE} for a space")
    if entries.model == "llama":
        return _Scored(entries)
    if entries.model == "gemma4" or (entries.model, pre) == ("gpt2", "gemma4"):
        return _Gemma4(entries)
    if entries.model == "gpt2" and pre in SPLITTINGS:
        return _ByteLevel(entries, pre)
    if entries.model == "gpt2":
        what, known = f"the pre-tokenizer {pre!r:.60}", listed(sorted(SPLITTINGS), 99)
    else:
        what, known = f"the tokenizer model {entries.model!r:.60}", "gpt2, llama, gemma4"
    raise ExplorerError(
        f"{name} has {what}, whose ids have not been checked against llama.cpp's. "
        f"Load the original model's tokenizer instead. These are read: {known}."
    )


class _Scored(Cutter):
    """Any two neighbours merge if they spell an entry, of whatever type: the best score first."""

    adds_bos = True

    def __init__(self, entries: Entries) -> None:
        from explorer.backends.sentencepiece.processor import bare_bpe

        for piece, data in fallback.BYTES.items():
            # In Gemma a tab is an entry, and not a byte.
            if piece not in entries.ids and not (data.isascii() and data.decode() in entries.ids):
                raise entries.refusal(f"has no entry {piece}, so some texts have no ids")
        self.adds_space = entries.get("add_space_prefix", bool, True)
        self.dropped_bytes, self._entries = [], entries
        self._processor = bare_bpe(entries.pieces, entries.scores, self.adds_space)

    def count_words(self, texts: list[str]) -> dict[str, int]:
        return self._processor.count_words(texts)

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        encode = self._processor.library.encode
        return encode(texts) if len(texts) > 1 else list(map(encode, texts))

    def trace(self, text: str) -> Stages:
        return self._processor.trace(text)

    def model(self) -> Model:
        scores = dict(zip(self._entries.pieces, self._entries.scores, strict=False))
        settings = {"byte_fallback": True, "unused": []}
        return Model("scored merges", self._entries.ids, scores=scores, settings=settings)


class _Merged(Cutter):
    """BPE with a list of merges. Of a pair that is listed twice, the first counts."""

    def __init__(self, entries: Entries, **settings: bool) -> None:
        import tokenizers

        lines = dict.fromkeys(entries.column("merges", str))
        merges = [(line[: (gap := line.find(" ", 1))], line[gap + 1 :]) for line in lines]
        if not merges:
            raise entries.refusal("has no merges")
        try:
            self._library = tokenizers.Tokenizer(
                tokenizers.models.BPE(entries.ids, merges, **settings)
            )
        except Exception as error:
            raise entries.refusal(
                f"has a merge that its entries do not bear out ({error})"
            ) from error

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        return [found.ids for found in self._library.encode_batch_fast(texts)]

    def trace(self, text: str) -> Stages:
        return self._tracer.trace(text, False)

    def model(self) -> Model:
        from explorer.backends.huggingface.plain import to_model

        return to_model(self._library.model)

    def count_words(self, texts: list[str]) -> dict[str, int]:
        from explorer.backends.huggingface.plain import count_words

        return count_words(self._library, texts)

    @cached_property
    def _tracer(self) -> Any:
        from explorer.backends.huggingface.marks import Marks
        from explorer.backends.huggingface.tracing import Tracer

        return Tracer(self._library, self.model(), Marks(self._library, []), None)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tracer"}


class _ByteLevel(_Merged):
    byte_level = True

    def __init__(self, entries: Entries, pre: str) -> None:
        from tokenizers import Regex, pre_tokenizers

        self.patterns, looks_up_words, self.adds_bos = SPLITTINGS[pre]
        super().__init__(entries, ignore_merges=looks_up_words)
        steps = [pre_tokenizers.Split(Regex(for_oniguruma(p)), "isolated") for p in self.patterns]
        steps.append(pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False))
        missing = [symbol for symbol in BYTE_OF_SYMBOL if symbol not in entries.ids]
        self.dropped_bytes = [BYTE_OF_SYMBOL[symbol] for symbol in missing]
        if missing:  # The library would merge across what it drops.
            anyone = "".join(rf"\x{{{ord(symbol):x}}}" for symbol in missing)
            steps.append(pre_tokenizers.Split(Regex(f"[{anyone}]"), "isolated"))
        self._library.pre_tokenizer = pre_tokenizers.Sequence(steps)


class _Gemma4(_Merged):
    adds_bos = True
    patterns = (r"[^\n]+|\n+",)
    whole_runs = re.compile("\n+")

    def __init__(self, entries: Entries) -> None:
        from tokenizers import Regex, normalizers, pre_tokenizers

        super().__init__(entries, byte_fallback=True)
        if lacking := [piece for piece in fallback.PIECES[0x80:] if piece not in entries.ids]:
            raise entries.refusal(f"has no entry {lacking[0]}, so some texts lose bytes")
        self.dropped_bytes = [
            value
            for value, piece in enumerate(fallback.PIECES)
            if piece not in entries.ids and chr(value) not in entries.ids
        ]
        self._library.normalizer = normalizers.Replace(" ", _SPACE)
        self._library.pre_tokenizer = pre_tokenizers.Split(Regex(self.patterns[0]), "isolated")
