"""A trace in words and tables."""

import math
from typing import Any

import pandas as pd

from explorer.analysis.trace_focus import Focus, best_paths, excerpt
from explorer.core import fallback
from explorer.core.trace import Trace, Word
from explorer.views.tables import for_display, visible
from explorer.views.trace_chart import MOST_MATCHES, steps_chart

DRAWN_SYMBOLS = 130
LEGENDS = {
    "merges": "Neighbours merge from the top down, the lowest rank first, until no pair has a "
    "rank. Each merge shows its turn and its rank.",
    "scores": f"The entries that occur here, at most {MOST_MATCHES}, each with its score (a log "
    "probability). The outlined ones have the highest sum.",
    "longest match": "From the left, the entries that match at each cut. The longest is taken.",
}
UNFAITHFUL = "These steps do not end in the tokenizer's own ids, so read them as an illustration."
_CHARTS = 4
_NEIGHBOURS = 3


def parts(trace: Trace) -> list[Any]:
    charts: list[Any] = []
    for word in trace.words:
        index = 0
        while word.steps and index < len(word.parts) and len(charts) < _CHARTS:
            shown, place = excerpt(word, index, trace.vocabulary)
            index += len(shown.parts) - place
            if len(shown.symbols) <= DRAWN_SYMBOLS:
                charts.append(steps_chart(shown, trace.vocabulary))
    return [
        f"{trace.vocabulary.name}, normalised text: {clip(trace.normalized, 400)}",
        *([] if trace.faithful else [UNFAITHFUL]),
        for_display(trace.to_frame(), exact=("pre_token",)),
        *dict.fromkeys(LEGENDS[word.method] for word in trace.words if word.steps),
        *charts,
    ]


def clip(text: str, most: int = 40) -> str:
    return f"{visible(text[:most])}…" if len(text) > most else visible(text)


def neighbours(found: Focus) -> list[tuple[str, bool]]:
    """The pre-tokens around the token's own, which is marked. None is one that was cut short."""
    words, own = found.trace.words, found.word_index
    first = max(own - _NEIGHBOURS, min(own, found.clipped[0]))
    last = min(own + _NEIGHBOURS, max(own, len(words) - 1 - found.clipped[1]))
    return [(clip(words[i].text), i == own) for i in range(first, last + 1)]


def reason(found: Focus) -> str:
    """Why the token is what it is, and why it goes no further."""
    word, index = found.word, found.part_index
    part, is_last = word.parts[index], index == len(word.parts) - 1
    if word.method == "opaque":
        return "This tokenizer does not show its stages."
    if word.method == "added":
        return "It is an added token: its name is matched whole, before the model sees the text."
    if word.method == "bytes":
        return "Each byte of the text's UTF-8 is a token, and its value is the id."
    if found.token.kind == "unknown":
        if word.method != "longest match":
            return "The vocabulary has no entry for this text, so it becomes the unknown token."
        if word.symbols == [word.text] and len(word.text) > 1:
            return "The word is longer than this model allows, so all of it is one unknown token."
        return "At one place in the word no entry matches, so all of it is one unknown token."
    if fallback.is_fallback(found.token.piece, found.token.bytes):
        return "The vocabulary has no entry for this character, so it falls back to its bytes."
    if word.method == "lookup":
        return "It is an entry of the vocabulary, and is looked up whole."
    if word.method == "scores":
        (best, _), *others = best_paths(found.excerpt[0], 2)
        if not others:
            return "The vocabulary has no other way to spell this."
        if math.isclose(best, others[0][0]):
            return f"Several spellings tie for the highest score, {best:.2f}: rounding or order decides."
        return f"This spelling has the highest score, {best:.2f}; the next has {others[0][0]:.2f}."
    if word.method == "longest match":
        ending = "the word ends with it" if is_last else "the next match starts where it ends"
        return f"It is the longest entry that matches here, and {ending}."
    merges = sum(part.start <= step.start < part.end for step in word.steps)
    made = {0: "No merge applies to it", 1: "One merge builds it"}.get(merges)
    made = made or f"{merges} merges build it"
    if is_last:
        return f"{made}. Its pre-token ends here, and no merge reaches out of a pre-token."
    following = word.parts[index + 1]
    made_by = {step[:2]: step.piece for step in word.steps}
    piece = made_by.get(following[:2], word.symbols[following.start])
    return f"{made}. It ends here because no merge joins it to “{clip(piece)}”."


def spellings(word: Word) -> pd.DataFrame:
    """The best ways to spell a Unigram word."""
    rows = [([step.piece for step in path], total) for total, path in best_paths(word)]
    return pd.DataFrame(rows, columns=["spelling", "score"])
