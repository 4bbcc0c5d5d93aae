"""Text files as documents: whole, by line or by paragraph."""

from collections.abc import Iterable, Iterator
from itertools import compress, count

from explorer import limits
from explorer.corpus.reading.files import Stream, too_long
from explorer.corpus.reading.options import Chunk


def read_text(stream: Stream, unit: str | None) -> Iterator[Chunk]:
    if unit == "line":
        return _lines(stream)
    if unit == "paragraph":
        return _paragraphs(stream)
    return (Chunk([text], [line]) for line, text in stream.blocks() if text)


def split_lines(text: str) -> list[str]:
    """Cut at LF, CRLF and CR only: `splitlines` also cuts at characters that are text."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def numbered_lines(stream: Stream) -> Iterable[tuple[int, str]]:
    for first, text in stream.blocks():
        yield from enumerate(split_lines(text), first)


def _lines(stream: Stream) -> Iterator[Chunk]:
    for first, text in stream.blocks():
        lines = split_lines(text)
        filled = list(map(str.strip, lines))
        texts = list(compress(lines, filled))
        yield Chunk(texts, list(compress(count(first), filled)), blanks=len(lines) - len(texts))


def _paragraphs(stream: Stream) -> Iterator[Chunk]:
    held: list[str] = []
    size = start = 0
    for first, text in stream.blocks():
        texts, starts = [], []
        for number, line in enumerate(split_lines(text), first):
            if line.strip():
                start = start if held else number
                held.append(line)
                size += len(line.encode()) + 1
                if size > limits.DOCUMENT_BYTES + 1:
                    raise too_long(f"{stream.file.name}, line {start:,}")
            elif held:
                texts.append("\n".join(held))
                starts.append(start)
                held, size = [], 0
        yield Chunk(texts, starts)
    if held:
        yield Chunk(["\n".join(held)], [start])
