"""The first stage at which two tokenizers part on a text."""

from collections.abc import Hashable
from itertools import accumulate

from explorer import limits
from explorer.analysis.diffing.merges import marks
from explorer.analysis.diffing.pair import Pair, Version
from explorer.analysis.diffing.result import Stage
from explorer.core.trace import Trace


def stage_at_fault(pair: Pair, text: str) -> Stage:
    a, b = pair.a, pair.b
    if pair.outcome(text) == "other decoding":
        return "decoder"
    a_entries, b_entries = a.identities(a.encode(text)), b.identities(b.encode(text))
    if a_entries is None or b_entries is None:
        return "refusal"
    if a_entries == b_entries:
        return "numbering"
    text = text[: limits.TRACE_CHARACTERS]
    one, other = a.tokenizer.trace(text), b.tokenizer.trace(text)
    if _added(a, one).difference(b_entries) or _added(b, other).difference(a_entries):
        return "added tokens"
    if _spaces_taken(a, one) != _spaces_taken(b, other):
        return "added tokens"
    if _models_are_handed_other_words(pair, one, other):
        return "normalizer" if _normalize_differently(pair, one, other) else "pre-tokenizer"
    shared = all(e in b.ids_of for e in a_entries) and all(e in a.ids_of for e in b_entries)
    return "model" if shared else "vocabulary"


def _models_are_handed_other_words(pair: Pair, one: Trace, other: Trace) -> bool:
    if pair.one_library and pair.alike_in("normalizer") and pair.alike_in("pre-tokenizer"):
        return False
    if pair.one_model:
        return True
    if _spaced("".join(one.pre_tokens)) != _spaced("".join(other.pre_tokens)):
        return True
    return one.pre_tokens != other.pre_tokens and (
        _split_matters(pair.a, one, pair.b) or _split_matters(pair.b, other, pair.a)
    )


def _normalize_differently(pair: Pair, one: Trace, other: Trace) -> bool:
    first, second = one.normalized, other.normalized
    if pair.alike_in("pre-tokenizer") or pair.alike_in("normalizer"):
        return first != second
    # One format adds or folds spaces in its normaliser, and another in its pre-tokenizer.
    return _spaced(first).split() != _spaced(second).split()


def _spaced(text: str) -> str:
    return text.replace("▁", " ")


def _added(version: Version, trace: Trace) -> set[Hashable]:
    """The added tokens that were matched, by id, since SentencePiece's model matches its own."""
    names = {token.id: token.piece for token in version.tokenizer.added_tokens}
    return {version.identity_of[i] for i in trace.real_ids if i in names and names[i] in trace.text}


def _spaces_taken(version: Version, trace: Trace) -> set[str]:
    """The added tokens that were matched, each with a space beside it that it takes up."""
    ids, spaces = set(trace.real_ids), set(filter(str.isspace, trace.text))
    matched = [token for token in version.tokenizer.added_tokens if token.id in ids]
    beside = [space + token.piece for token in matched if token.lstrip for space in spaces]
    beside += [token.piece + space for token in matched if token.rstrip for space in spaces]
    return {each for each in beside if each in trace.text}


def _split_matters(version: Version, trace: Trace, other: Version) -> bool:
    """Whether its pieces mark where words part, or the other has a token across such a place."""
    if (model := version.tokenizer.model) and any(marks(model)):
        return True
    ends = [0, *version.tokenizer.tokenize(trace.text).byte_bounds[1].tolist()]
    counts = accumulate(len(word.parts) for word in trace.words)
    word_ends = {ends[count] for count in counts if count < len(ends)}
    spans = other.tokenizer.tokenize(trace.text).byte_spans
    return any(not word_ends.isdisjoint(range(start + 1, end)) for start, end in spans)
