"""The part of a trace that explains one token, where it stands in a text of any length."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Step, Trace, Word
from explorer.core.vocabulary import Token, Vocabulary
from explorer.errors import ExplorerError

SYMBOLS = 22
"""The most that an excerpt holds, unless one token has more."""
_REACHES = (16, 200, 5000)
_LONGEST_WORD = 30


@dataclass(frozen=True)
class Focus:
    """A token, with the trace of the text around it."""

    token: Token
    trace: Trace
    word_index: int
    part_index: int
    clipped: tuple[bool, bool]
    """Whether the text goes on before `trace.text`, and after it."""
    near: Trace
    """The trace of the nearest words only, which is short enough to show."""
    exact: bool = False
    """Whether the excerpt is cut just as in the whole text."""

    @property
    def word(self) -> Word:
        return self.trace.words[self.word_index]

    @property
    def excerpt(self) -> tuple[Word, int]:
        return excerpt(self.word, self.part_index, self.trace.vocabulary)


def focus(tokenizer: Tokenizer, cut: Tokenization, index: int, parse_special: bool = True) -> Focus:
    """Trace ever more of the text around a token, until it is cut there as in the whole text.

    The token must stand for text, and not be an inserted one.
    """
    attempts: list[Focus] = []
    [token] = cut.vocabulary.lookup([cut.ids[index]])
    sharing = int(np.count_nonzero(((cut.starts == cut.starts[index]) & ~cut.inserted)[:index]))
    for start, end in _windows(cut, index):
        trace = tokenizer.trace(cut.text[start:end], parse_special=parse_special)
        local = tokenizer.tokenize(trace.text, parse_special=parse_special)
        place = int(local.starts.searchsorted(cut.starts[index] - start)) + sharing
        if place >= len(trace.ids):
            continue
        firsts = [0, *accumulate(len(word.parts) for word in trace.words)]
        word = bisect_right(firsts, place) - 1
        clipped, near = (start > 0, end < len(cut.text)), attempts[0].near if attempts else trace
        attempts.append(found := Focus(token, trace, word, place - firsts[word], clipped, near))
        shown, chosen = found.excerpt
        steps = range(-chosen - 1, len(shown.parts) - chosen + 1)
        if trace.faithful and _around(local, place, steps, start) == _around(cut, index, steps, 0):
            return replace(found, exact=True)
    if not attempts:
        raise ExplorerError("This token depends on text too far from it to show. Shorten the text.")
    return attempts[0]


def _windows(cut: Tokenization, index: int) -> Iterator[tuple[int, int]]:
    """Ever wider spans around a token, which begin and end with whole words if they can."""
    text, first = cut.text, int(cut.starts[index])
    last = min(int(cut.ends[index]), first + _REACHES[-1])
    seen = set()
    # In a long run of one character, where the cuts fall depends on where the run begins and ends.
    for reach, shift in (*((r, 0) for r in _REACHES), *((_REACHES[1], s) for s in range(1, 17))):
        start = int(cut.starts[cut.starts.searchsorted(first - reach)]) if first > reach else 0
        start = max(0, min(start, first - reach // 2) - shift)
        end = int(cut.ends[: cut.ends.searchsorted(last + reach, "right")].max(initial=0))
        end = len(text) if last + reach >= len(text) else max(end, last + reach // 2)
        space = text.rfind(" ", max(0, start - _LONGEST_WORD), start)
        start = space + 1 if space >= 0 or start <= _LONGEST_WORD else start
        space = text.find(" ", end, end + _LONGEST_WORD)
        end = space if space >= 0 else len(text) if len(text) - end <= _LONGEST_WORD else end
        if (start, end) not in seen:
            seen.add((start, end))
            yield start, end


def _around(cut: Tokenization, index: int, steps: range, offset: int) -> list[tuple[int, ...]]:
    """The id and start of the tokens that are these many steps from one."""
    return [
        (step, cut.ids[index + step], int(cut.starts[index + step]) + offset)
        for step in steps
        if 0 <= index + step < len(cut) and not cut.inserted[index + step]
    ]


def excerpt(word: Word, part_index: int, vocabulary: Vocabulary) -> tuple[Word, int]:
    """The tokens around one, from a space to the next, and that one's index among them.

    No merge and no best path depends on what lies beyond a cut, so the steps still hold.
    """
    parts = word.parts

    def opens_word(index: int) -> bool:
        before, token = vocabulary.lookup([parts[index - 1].id, parts[index].id])
        return token.bytes[:1] == b" " and bool(before.bytes.strip())

    def may_take(first: int, last: int) -> bool:
        return parts[last].end - parts[first].start <= room

    room = max(SYMBOLS, parts[part_index].end - parts[part_index].start)
    first = last = part_index
    size = None
    while size != last - first:
        size = last - first
        if first and not opens_word(first) and may_take(first - 1, last):
            first -= 1
        if last + 1 < len(parts) and not opens_word(last + 1) and may_take(first, last + 1):
            last += 1
    start, end = parts[first].start, parts[last].end
    steps = [
        Step(s.start - start, s.end - start, s.piece, s.value, s.middle and s.middle - start)
        for s in word.steps
        if start <= s.start and s.end <= end
    ]
    kept = [p._replace(start=p.start - start, end=p.end - start) for p in parts[first : last + 1]]
    symbols = word.symbols[start:end]
    return Word("".join(symbols), word.method, symbols, steps, kept), part_index - first


def best_paths(word: Word, count: int = 5) -> list[tuple[float, list[Step]]]:
    """The ways to spell a Unigram word that have the highest total scores, best first."""
    paths: dict[int, list[tuple[float, list[Step]]]] = {0: [(0.0, [])]}
    for step in word.steps:
        longer = [(total + (step.value or 0), [*path, step]) for total, path in paths[step.start]]
        both = paths.get(step.end, []) + longer
        paths[step.end] = heapq.nlargest(count, both, key=lambda found: found[0])
    return paths[len(word.symbols)]
