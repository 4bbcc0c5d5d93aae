"""The first stage at which two tokenizers part on a text."""

from collections.abc import Hashable
from itertools import accumulate

from explorer import limits
from explorer.analysis.diffing.result import Stage
from explorer.analysis.diffing.side import Side
from explorer.core.trace import Trace


def stage_at_fault(a: Side, b: Side, text: str) -> Stage:
    meant = a.meant(a.encode(text)), b.meant(b.encode(text))
    if meant[0] is None or meant[1] is None:
        return "refusal"
    if meant[0] == meant[1]:
        return "numbering"
    text = text[: limits.TRACE_CHARACTERS]
    one, other = a.tokenizer.trace(text), b.tokenizer.trace(text)
    if _added(a, one).difference(meant[1]) or _added(b, other).difference(meant[0]):
        return "added tokens"
    matched = [[w.text for w in trace.words if w.method == "added"] for trace in (one, other)]
    if all(matched) and matched[0] != matched[1]:  # One also takes the spaces beside the name.
        return "added tokens"
    if _handed_to_model(one) != _handed_to_model(other):
        first, second = _spaced(one.normalized), _spaced(other.normalized)
        # One format adds or folds spaces in its normaliser, and another in its pre-tokenizer.
        splitters = {side.tokenizer.describe()["pre_tokenizer"] for side in (a, b)}
        if first != second and (len(splitters) == 1 or first.split() != second.split()):
            return "normalizer"
        return "pre-tokenizer"
    if one.pre_tokens != other.pre_tokens and (_forbids(a, one, b) or _forbids(b, other, a)):
        return "pre-tokenizer"
    shared = all(m in b.entries for m in meant[0]) and all(m in a.entries for m in meant[1])
    return "model" if shared else "vocabulary"


def _spaced(text: str) -> str:
    return text.replace("▁", " ")


def _added(side: Side, trace: Trace) -> set[Hashable]:
    """The added tokens that were matched, by id, since SentencePiece's model matches its own."""
    names = {token.id: token.piece for token in side.tokenizer.added_tokens}
    return {side.meanings[i] for i in trace.real_ids if i in names and names[i] in trace.text}


def _handed_to_model(trace: Trace) -> str:
    return _spaced("".join(trace.pre_tokens))


def _forbids(side: Side, trace: Trace, other: Side) -> bool:
    """Whether the other has a token that reaches across two of this side's pre-tokens."""
    ends = [0, *side.tokenizer.tokenize(trace.text).byte_bounds[1].tolist()]
    counts = accumulate(len(word.parts) for word in trace.words)
    walls = {ends[count] for count in counts if count < len(ends)}
    spans = other.tokenizer.tokenize(trace.text).byte_spans
    return any(not walls.isdisjoint(range(start + 1, end)) for start, end in spans)
