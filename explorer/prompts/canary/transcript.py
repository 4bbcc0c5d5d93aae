"""A Canary model's output, taken apart into its prompt, words, languages and times."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import BOS, MARKER, START_OF_CONTEXT, TIMESTAMP, unwrap
from explorer.core.display import Drawable
from explorer.loading import Spec
from explorer.prompts.canary.formats import FORMATS, USER, Slot, load_canary
from explorer.support.text import clean

if TYPE_CHECKING:
    import pandas as pd

_SPEAKER = re.compile(r"<\|(spk\d+)\|>")
_TOKEN = re.compile(rf"{MARKER.pattern}|\s*(?:(?!{MARKER.pattern})\S)+")


class Word(NamedTuple):
    word: str
    language: str | None
    start: float | None
    """In seconds: the timestamps on either side. Words between the same two share them."""
    end: float | None
    speaker: str | None


class _Token(NamedTuple):
    data: bytes
    marker: str | None
    language: str | None = None


@dataclass(repr=False)
class Transcript(Drawable):
    drawn_by = "canary"

    format: str | None = None
    prompt: dict[str, str] = field(default_factory=dict)
    """The value of each slot that the output opens with."""
    words: list[Word] = field(default_factory=list)
    markers: list[str] = field(default_factory=list)
    """The other markers after the prompt, such as EOS, each once."""

    def __repr__(self) -> str:
        return f"<Transcript: {len(self.words):,} words, {len(self.prompt)} prompt slots>"

    @property
    def text(self) -> str:
        return " ".join(word.word for word in self.words)

    @property
    def is_timed(self) -> bool:
        return any(word.start is not None and word.end is not None for word in self.words)

    def to_frame(self) -> pd.DataFrame:
        """A row a word: `word`, `language`, `start`, `end` and `speaker`."""
        import pandas as pd

        frame = pd.DataFrame(self.words, columns=list(Word._fields))
        return frame.astype({"start": float, "end": float})


def decode_output(tokenizer: Spec, output: Iterable[int] | str) -> Transcript:
    """Read ids, or text with its markers, with or without the prompt in front.

    >>> decode_output("demo-canary", "<|0|> Hello <|5|>").words
    [Word(word='Hello', language=None, start=0.0, end=0.4, speaker=None)]
    """
    canary = load_canary(tokenizer)
    tokens = list(_tokens(canary, output))
    transcript = Transcript()
    answer = tokens[_read_prompt(canary, tokens, transcript) :]
    _read_words(answer, canary.frame_seconds, transcript)
    return transcript


def _tokens(tokenizer: CanaryTokenizer, output: Iterable[int] | str) -> Iterator[_Token]:
    if isinstance(output, str):
        for text in _TOKEN.findall(" ".join(clean(output).split())):
            if marker := text if MARKER.fullmatch(text) else None:
                tokenizer.marker_id(marker)
            yield _Token(text.encode(), marker)
        return
    ids = tokenizer.check_ids(output)
    languages = tokenizer.languages_of(ids)
    for place, token in enumerate(tokenizer.vocabulary.lookup(ids)):
        marker = token.piece if token.piece in tokenizer.marker_ids else None
        yield _Token(token.bytes, marker, languages[place] if languages else None)


def _read_prompt(tokenizer: CanaryTokenizer, tokens: list[_Token], transcript: Transcript) -> int:
    """Fill in the format that explains the most markers after BOS, and say where it ends."""
    markers = [token.marker for token in tokens]
    if BOS not in markers:
        return 0
    first = markers.index(BOS) + 1
    if START_OF_CONTEXT in markers[:first]:
        context = tokens[markers.index(START_OF_CONTEXT) + 1 : first - 1]
        transcript.prompt["decodercontext"] = _text(context)
    elif _text(tokens[: first - 1]):
        return 0  # Words come first, so this is no prompt.

    def filled(row: tuple[str | Slot, ...]) -> Iterator[tuple[str, str]]:
        for slot, marker in zip(row[row.index(BOS) + 1 :], markers[first:], strict=False):
            if marker is None or isinstance(slot, str):
                return
            languages = (*tokenizer.language_markers, "unklang") if slot.kind == "language" else ()
            if marker not in slot.values and unwrap(marker) not in languages:
                return
            yield slot.name, unwrap(marker)

    readings = {name: dict(filled(form.roles[USER])) for name, form in FORMATS.items()}
    transcript.format = max(readings, key=lambda name: len(readings[name]))
    transcript.prompt |= readings[transcript.format]
    return first + len(readings[transcript.format])


def _read_words(tokens: list[_Token], frame_seconds: float, transcript: Transcript) -> None:
    words = transcript.words
    word: list[_Token] = []
    time: float | None = None
    speaker: str | None = None
    untimed = 0

    def close() -> None:
        if text := _text(word):
            language = Counter(token.language for token in word).most_common(1)[0][0]
            language = language or transcript.prompt.get("target_lang")
            words.append(Word(text, language, time, None, speaker))
        word.clear()

    for token in tokens:
        if token.marker or token.data.startswith(b" "):
            close()
        if token.marker is None:
            word.append(token)
        elif stamp := TIMESTAMP.fullmatch(token.marker):
            time = round(int(stamp[1]) * frame_seconds, 6)
            words[untimed:] = [each._replace(end=time) for each in words[untimed:]]
            untimed = len(words)
        elif named := _SPEAKER.fullmatch(token.marker):
            speaker = named[1]
        elif token.marker not in transcript.markers:
            transcript.markers.append(token.marker)
    close()


def _text(tokens: list[_Token]) -> str:
    return b"".join(token.data for token in tokens).decode(errors="backslashreplace").strip()
