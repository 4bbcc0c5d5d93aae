"""Unigram and WordPiece in Python, step by step, for traces."""

from collections.abc import Callable, Iterable, Mapping

from explorer.core.trace import Part, Step, Word

UNKNOWN_PENALTY = 10.0
"""Both libraries score an unknown character this far below their rarest piece."""


class Lattice:
    """Unigram: of all the ways to spell a word, the one whose scores have the highest sum."""

    def __init__(
        self,
        scores: Mapping[str, float],
        unknown_score: float,
        rounded: Callable[[float], float] = float,
        longest: int | None = None,
    ) -> None:
        """`rounded` gives a sum the library's precision, which settles near ties."""
        self._scores, self._unknown_score, self._rounded = scores, unknown_score, rounded
        self._longest = longest or max(map(len, scores), default=1)

    def search(self, word: str) -> tuple[list[Step], list[Step]]:
        """Every piece that occurs in the word, and those on the best path."""
        steps = [step for start in range(len(word)) for step in self._from(word, start)]
        totals, last = {0: 0.0}, {}
        for step in steps:
            total = self._rounded(totals[step.start] + (step.value or 0.0))
            if step.end not in totals or total > totals[step.end]:
                totals[step.end], last[step.end] = total, step
        path, end = [], len(word)
        while end:
            path.append(last[end])
            end = last[end].start
        return steps, path[::-1]

    def _from(self, word: str, start: int) -> Iterable[Step]:
        for end in range(start + 1, min(start + self._longest, len(word)) + 1):
            if (piece := word[start:end]) in self._scores:
                yield Step(start, end, piece, self._scores[piece])
            elif end == start + 1:
                yield Step(start, end, piece, self._unknown_score)


def longest_matches(
    word: str,
    find_id: Callable[[str], int | None],
    continuation: str,
    unk_id: int,
    opening: str = "",
) -> Word:
    """WordPiece: the longest entry each time. One dead end makes the whole word unknown."""
    steps, parts, start = [], [], 0
    while start < len(word):
        mark = continuation if start else opening
        found = [
            (Step(start, end, piece), token_id)
            for end in range(len(word), start, -1)
            if (token_id := find_id(piece := mark + word[start:end])) is not None
        ]
        if not found:
            parts = [Part(0, len(word), unk_id)]
            break
        steps += [step for step, _ in found]
        longest, token_id = found[0]
        parts.append(Part(start, longest.end, token_id))
        start = longest.end
    return Word(word, "longest match", list(word), steps, parts)


def fused(parts: Iterable[Part], unk_id: int | None) -> list[Part]:
    """The parts, with each run of unknown ones made into one."""
    kept: list[Part] = []
    for part in parts:
        if kept and part.id == kept[-1].id == unk_id:
            kept[-1] = kept[-1]._replace(end=part.end)
        else:
            kept.append(part)
    return kept
