"""From each change between two tokenizers, the texts that would expose it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice, product
from typing import Any

from explorer.analysis import probes
from explorer.analysis.diffing.merges import LEFT, RIGHT, Merge, Merges, marks, moved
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
    """A text in a setting may be matched, a number may be a length, and a rule may take any character."""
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
        streams = _contested_runs(*pair.merges)
    elif a.algorithm == b.algorithm == "unigram":
        streams = map(_Overlaps(a).around, rescored(a, b))
    for runs in streams:
        yield _as_texts(_bytes_of(run, tokenizer, a) for run in runs)


def _bytes_of(run: str, tokenizer: Tokenizer, model: Model) -> bytes:
    prefix, suffix = marks(model)
    bare = run.removeprefix(prefix).removesuffix(suffix)
    return from_symbols(bare) if tokenizer.byte_level else bare.replace("▁", " ").encode()


def _contested_runs(a: Merges, b: Merges) -> Iterator[Iterator[str]]:
    """For each changed merge, its result alone and beside the merges that compete for its edges.

    `b i` and `i ers` compete for the `i` of `biers`, so their order decides its cut.
    """

    def swapped(one: Merge, other: Merge) -> bool:
        if other not in a.order or other not in b.order:
            return True
        orders: Any = ((a.order, b.order), (a.times, b.times))
        return any(_sign(x[one], x[other]) != _sign(y[one], y[other]) for x, y in orders)

    def runs(pair: Merge, in_both: bool) -> Iterator[str]:
        yield (piece := a.join(*pair))
        for edge in (LEFT, RIGHT):
            for rival in dict.fromkeys(chain(a.rivals(pair, edge), b.rivals(pair, edge))):
                if not in_both or swapped(pair, rival):
                    yield (
                        a.join(rival[LEFT], piece) if edge == LEFT else a.join(piece, rival[RIGHT])
                    )

    for pair in a.order | b.order:
        if pair not in a.order or pair not in b.order:
            yield runs(pair, False)
    for pair in dict.fromkeys([*moved(a.order, b.order), *moved(a.times, b.times)]):
        yield runs(pair, True)


def _sign(one: Any, other: Any) -> int:
    return (one > other) - (one < other)


class _Overlaps:
    """Under Unigram, a score matters only where another piece covers part of the same text."""

    def __init__(self, model: Model) -> None:
        self._pieces = sorted(model.scores, key=model.scores.__getitem__, reverse=True)

    def around(self, piece: str) -> Iterator[str]:
        yield piece
        yield from (other for other in self._pieces if piece in other)
        splits = [(piece[:at], piece[at:]) for at in range(len(piece) + 1)]
        befores = [p[: -len(head)] for head, _ in splits[1:] for p in self._ending.get(head, ())]
        afters = [p[len(tail) :] for _, tail in splits[:-1] for p in self._starting.get(tail, ())]
        befores, afters = (list(dict.fromkeys(each)) for each in (befores, afters))
        yield from chain((before + piece for before in befores), (piece + a for a in afters))
        # The neighbour may be a longer piece, of which the overlap takes only the near end.
        yield from (p + piece for before in befores for p in self._ending.get(before, ()))
        yield from (piece + p for after in afters for p in self._starting.get(after, ()))
        yield from (before + piece + after for before, after in product(befores, afters))

    @cached_property
    def _starting(self) -> dict[str, list[str]]:
        """The longer pieces that start with each text, the likeliest first."""
        found = defaultdict(list)
        for piece in self._pieces:
            for at in range(1, len(piece)):
                found[piece[:at]].append(piece)
        return found

    @cached_property
    def _ending(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for piece in self._pieces:
            for at in range(1, len(piece)):
                found[piece[at:]].append(piece)
        return found
