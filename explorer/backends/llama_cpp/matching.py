"""Where llama.cpp finds added tokens: the longest name first, wherever it stands."""

import re
from collections.abc import Sequence

from explorer.backends.common.added_tokens import Run, any_of
from explorer.core.vocabulary import AddedToken

_SPACES = re.compile(r"[ \t\n\v\f\r]*")


class LongestFirst:
    def __init__(self, tokens: Sequence[AddedToken]) -> None:
        self._tokens = {token.piece: token for token in tokens}
        self._names = frozenset(self._tokens)
        self._strips = any(token.rstrip for token in tokens)
        self._order = sorted(self._tokens, key=lambda name: -len(name.encode()))

    def runs(self, text: str) -> list[Run]:
        """Whitespace that a token swallows is in none of them."""
        found = self._found(text)
        runs, done = [], 0
        for start, token in found:
            if start > done:
                runs.append(Run(done, text[done:start], None))
            runs.append(Run(start, token.piece, token.id))
            done = start + len(token.piece)
            if token.rstrip:
                done = _after_spaces(text, done, len(text))
        return [*runs, Run(done, text[done:], None)] if done < len(text) else runs

    def _found(self, text: str) -> list[tuple[int, AddedToken]]:
        """Names can compete only within a stretch where they overlap, so each is settled alone."""
        found: list[tuple[int, AddedToken]] = []
        search, place = any_of(self._names).search if self._names else None, 0
        while search and (match := search(text, place)):
            start, end = match.span()
            inner, reach = match, self._reach(text, end)
            while (inner := search(text, inner.start() + 1)) and inner.start() < reach:  # type: ignore[assignment]
                end = max(end, inner.end())
                reach = self._reach(text, max(reach, end))
            if end == match.end():
                found.append((start, self._tokens[match[0]]))
            else:
                found += self._settled(text, start, end)
            place = inner.start() if inner else len(text)
        return found

    def _reach(self, text: str, end: int) -> int:
        """A name that swallows whitespace competes with names that are whitespace."""
        return _after_spaces(text, end, len(text)) if self._strips else end

    def _settled(self, text: str, start: int, end: int) -> list[tuple[int, AddedToken]]:
        free, found = [(start, end)], []
        stretch = text[start:end]
        for name in (name for name in self._order if name in stretch):
            left = []
            for first, last in free:
                while (at := text.find(name, first, last)) >= 0:
                    found.append((at, self._tokens[name]))
                    left.append((first, at))
                    first = at + len(name)
                    if self._tokens[name].rstrip:
                        first = _after_spaces(text, first, last)
                left.append((first, last))
            free = [(first, last) for first, last in left if first < last]
        return sorted(found, key=lambda item: item[0])


def _after_spaces(text: str, start: int, end: int) -> int:
    return _SPACES.match(text, start, end).end()  # type: ignore[union-attr]
