"""From each change between two tokenizers, the texts that would expose it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from explorer.analysis import probes
from explorer.analysis.diffing.contested import Overlaps, around_changed_merges
from explorer.analysis.diffing.merges import marks
from explorer.analysis.diffing.models import changed_settings, rescored
from explorer.analysis.diffing.pair import Pair
from explorer.core.byte_symbols import from_symbols
from explorer.core.model import Model
from explorer.core.tokenizer import Tokenizer

_LONGEST_TEXT = 1000
_CHANGES_AT_ONCE = 2000
_CHARACTERS_A_TEXT = 12
# A piece from inside a word needs a neighbour, and one that it does not merge with.
_SURROUNDINGS = (("", ""), ("q", ""), ("ж", ""), ("§", ""), ("q", "q"))
_LITERAL = re.compile(r"[^\\|()\[\]{}?*+^$]+")


def exposing_texts(pair: Pair) -> Iterator[str]:
    """The likeliest first, with each change taking its turn. There can be millions."""
    return _in_turn(chain([_for_settings(pair)], _for_models(pair), _for_entries(pair)))


def _in_turn(streams: Iterator[Iterator[str]]) -> Iterator[str]:
    active: list[Iterator[str]] = []
    while active := active + list(islice(streams, _CHANGES_AT_ONCE - len(active))):
        heads = [(next(stream, None), stream) for stream in active]
        yield from (text for text, _ in heads if text is not None)
        active = [stream for text, stream in heads if text is not None]


def _as_texts(runs: Iterable[bytes]) -> Iterator[str]:
    for data in runs:
        for text in probes.completions(data):
            for before, after in _SURROUNDINGS:
                if after or not before or not text.startswith(" "):
                    yield before + text + after


def _for_entries(pair: Pair) -> Iterator[Iterator[str]]:
    renumbered = [a_id for a_id, _ in pair.renumbered_ids] if pair.by == "ids" else []
    changed = (*pair.unshared_ids, renumbered)
    for version, ids in zip((pair.a, pair.b, pair.a), changed, strict=True):
        for token_id in ids:
            [token] = version.tokenizer.vocabulary.lookup([token_id])
            yield _as_texts([token.bytes])


def _for_settings(pair: Pair) -> Iterator[str]:
    """A string may be matched, a number may be a length, and a step may act on any character."""
    a, b = pair.a.tokenizer.model, pair.b.tokenizer.model
    changed: list[Any] = list(changed_settings(a, b).values()) if a and b else []
    stages = [stage for stage in pair.a.stages if not pair.alike_in(stage)]
    changed += [(pair.a.stages[stage], pair.b.stages[stage]) for stage in stages]
    for value in dict.fromkeys(_leaves(changed)):
        yield from _for_value(value)
    if stages:
        yield from _every_character()


def _leaves(value: Any) -> Iterator[str | int]:
    if isinstance(value, Mapping):
        value = [each for key, each in value.items() if key != "type"]
    if isinstance(value, (list, tuple)):
        yield from chain.from_iterable(map(_leaves, value))
    elif isinstance(value, (str, int)) and not isinstance(value, bool):
        yield value


def _for_value(value: str | int) -> Iterator[str]:
    if isinstance(value, int):
        if 0 <= value <= _LONGEST_TEXT:
            yield from (unit * (value + more) for unit in "ae7 .語" for more in (0, 1))
    elif len(value) <= _LONGEST_TEXT:
        for literal in dict.fromkeys([value, *_LITERAL.findall(value)]):
            for form in dict.fromkeys([literal, literal.upper(), literal.lower()]):
                yield from (form, f"a{form}a", f"a {form} a", f"a{form}", form + form)
        for number in re.findall(r"(?<=[{,])\d{1,4}(?=[,}])", value):
            yield from _for_value(int(number))


def _every_character() -> Iterator[str]:
    """Each that Unicode assigns, beside a letter, a digit, a sign and itself."""
    codes = chain(range(0x32000), range(0xE0000, 0xE0200))
    assigned = [c for c in map(chr, codes) if unicodedata.category(c) not in ("Cn", "Cs", "Co")]
    # Han and Hangul are most of them, and rules treat either as one range.
    kept = [c for c in assigned if ord(c) % 64 in (0, 63) or not _is_in_long_range(c)]
    for start in range(0, len(kept), _CHARACTERS_A_TEXT):
        yield " ".join(f"a{c}s {c}{c}1.{c}" for c in kept[start : start + _CHARACTERS_A_TEXT])


def _is_in_long_range(character: str) -> bool:
    return unicodedata.name(character, "CJK UNIFIED").startswith(
        ("CJK UNIFIED", "HANGUL SYL")
    ) and (character.isalpha())


def _for_models(pair: Pair) -> Iterator[Iterator[str]]:
    tokenizer, a, b = pair.a.tokenizer, pair.a.tokenizer.model, pair.b.tokenizer.model
    if not (a and b):
        return
    streams: Iterable[Iterator[str]] = ()
    if pair.merges:
        streams = around_changed_merges(*pair.merges)
    elif a.algorithm == b.algorithm == "unigram":
        streams = map(Overlaps(a).around, rescored(a, b))
    for runs in streams:
        yield _as_texts(_bytes_of(run, tokenizer, a) for run in runs)


def _bytes_of(run: str, tokenizer: Tokenizer, model: Model) -> bytes:
    prefix, suffix = marks(model)
    bare = run.removeprefix(prefix).removesuffix(suffix)
    return from_symbols(bare) if tokenizer.byte_level else bare.replace("▁", " ").encode()
