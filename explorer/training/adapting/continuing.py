"""Continued BPE training, from the old model's cuts (Purason et al., arXiv 2512.03989).

It runs in the worker. Each old id is written as one character, so that the library's own trainer
can merge them. Unigram and WordPiece take its results as candidates.
"""

import gc
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, islice, pairwise
from typing import NamedTuple

import numpy as np
import regex
import tokenizers

from explorer.backends.common.matching import Lattice
from explorer.backends.plain import cutter
from explorer.core import fallback
from explorer.core.model import Model
from explorer.support.rows import bounds_of, distinct, lengths_of
from explorer.support.worker import fed
from explorer.training.adapting.merge_steps import MergeSteps, Pair
from explorer.training.merge_learning import learn_merges

_SPARE = 1.5
_REPEATS_A_TEXT = 10_000
# As SentencePiece trains: an entry mixes no letters with punctuation, and a digit stays alone.
_UNIT = regex.compile(r"▁*(?:[\p{L}\p{M}\u200c\u200d]+|[^▁\s\p{L}\p{M}\p{N}]+)|\p{N}")


class Entry(NamedTuple):
    piece: str
    merge: Pair | None = None
    score: float = 0.0


class Base(NamedTuple):
    model: Model
    byte_level: bool
    reserved: Mapping[str, int]
    """Added tokens, which no new entry may spell or be built from."""


def with_entries(model: Model, entries: Sequence[Entry], first_id: int) -> Model:
    new = {entry.piece: token_id for token_id, entry in enumerate(entries, first_id)}
    merges = [entry.merge for entry in entries if entry.merge and model.algorithm == "merges"]
    scores = {entry.piece: entry.score for entry in entries if model.scores}
    if model.algorithm == "scored merges":
        # Below every old one, by steps that single precision keeps apart.
        lowest = min(model.scores.values())
        step = max(1.0, 4 * abs(float(np.spacing(np.float32(lowest)))))
        scores = {piece: lowest - step * place for place, piece in enumerate(new, 1)}
    return replace(
        model,
        entries={**model.entries, **new},
        merges=[*model.merges, *merges],
        scores={**model.scores, **scores},
    )


def learn(base: Base, wanted: int) -> list[Entry]:
    """From the counts of pre-tokens that are fed. Any first part of the result stands alone."""
    gc.disable()  # Many small lists are made, none in a cycle, and the process then ends.
    model, words = base.model, Counter[str]()
    cuts: list[list[int]] = []
    # Bytes need no new characters, so their words are cut while the caller counts the next ones.
    cut_at_once = cutter(model) if base.byte_level else None
    for counts in fed():
        if cut_at_once:
            cuts += cut_at_once([word for word in counts if word not in words])
        words.update(counts)
    characters: list[Entry] = []
    is_bpe = model.algorithm not in ("unigram", "wordpiece")
    if not base.byte_level:
        words = _units(words) if model.algorithm != "wordpiece" else words
        characters = _new_characters(base, words)[:wanted]
        model = model if is_bpe else _within_alphabet(model, words)
        model = with_entries(model, characters, _next_id(model))
        cuts = cutter(model)(list(words))
    room = wanted - len(characters)
    if not is_bpe:
        merged = _merged(base, model, cuts, words.values(), int(room * _SPARE))
        return characters + _most_saving(model, list(merged), words, room)
    merged = _merged(base, model, cuts, words.values(), room + room // 50 + 10)
    return characters + list(islice(_reachable(model, merged), room))


def _within_alphabet(model: Model, words: Iterable[str]) -> Model:
    """Without the entries that cannot occur, a large model is rebuilt much sooner."""
    alphabet = set("".join(words) + model.continuation)
    lowest = min(model.scores, key=model.scores.__getitem__, default=None)
    entries = {
        piece: i
        for piece, i in model.entries.items()
        if alphabet.issuperset(piece)
        or i == model.settings.get("unk_id")
        or piece in (lowest, model.settings.get("unk_token"))
    }
    scores = {piece: model.scores[piece] for piece in entries if model.scores}
    return replace(model, entries=entries, scores=scores)


def _units(words: Counter[str]) -> Counter[str]:
    units = Counter[str]()
    for word, count in words.items():
        for unit in _UNIT.findall(word):
            units[unit] += count
    return units


def _new_characters(base: Base, words: Counter[str]) -> list[Entry]:
    """Fallback bytes and unknown tokens cannot merge, so these come in first."""
    model, counts = base.model, Counter[str]()
    for word, count in words.items():
        for symbol in model.symbols_of_word(word):
            if symbol not in model.entries and symbol not in base.reserved:
                counts[symbol] += count
    total, lowest = words.total(), min(model.scores.values(), default=0.0)
    has_fallback = fallback.PIECES[-1] in model.entries and model.settings.get("byte_fallback")
    return [
        Entry(symbol, score=max(lowest, math.log(count / (total + count))))
        for symbol, count in counts.most_common()
        if "\0" not in symbol and not (has_fallback and (count < 2 or symbol.isascii()))
    ]


def _merged(
    base: Base, model: Model, cuts: list[list[int]], counts: Collection[int], wanted: int
) -> Iterator[Entry]:
    """The trainer's merges, but for those that spell what is there, or build on such a one."""
    apart = {*base.reserved, *fallback.PIECES, model.settings.get("unk_token")}
    ids = np.fromiter(chain.from_iterable(cuts), np.int64)
    used = set(distinct(ids[ids >= 0]).tolist()) - {model.settings.get("unk_id")}
    usable = [piece for piece, i in model.entries.items() if i in used and piece not in apart]
    pieces = dict(zip(_characters(), usable, strict=False))
    codes = np.full(_next_id(model) + 1, ord(" "), "<u4")  # The last is for `NO_ENTRY`.
    codes[[model.entries[piece] for piece in usable]] = list(map(ord, pieces))
    coded, bounds = codes[ids].tobytes().decode("utf-32-le"), bounds_of(lengths_of(cuts))

    def texts() -> Iterator[str]:
        for (start, end), count in zip(pairwise(bounds.tolist()), counts, strict=True):
            if end - start > 1:
                word = coded[start:end] + " "
                for done in range(0, count, _REPEATS_A_TEXT):
                    yield word * min(count - done, _REPEATS_A_TEXT)

    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    library.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=len(pieces) + wanted,
        initial_alphabet=list(pieces),
        show_progress=False,
    )
    parts = texts()
    learn_merges(library, iter(lambda: "".join(islice(parts, 30)), ""), trainer)
    taken = {*model.entries, *base.reserved}
    for left, right in json.loads(library.model.__getstate__())["merges"]:
        if left in pieces and right in pieces:
            pair = pieces[left], pieces[right]
            if (piece := model.joined(*pair)) not in taken:
                taken.add(piece)
                pieces[left + right] = piece
                yield Entry(piece, pair)


def _characters() -> Iterator[str]:
    """All but spaces and surrogates. The trainer reads the first, being shorter, the soonest."""
    points = chain(range(ord("!"), 0xD800), range(0xE000, sys.maxunicode))
    return filterfalse(str.isspace, map(chr, points))


def _reachable(model: Model, entries: Iterator[Entry]) -> Iterator[Entry]:
    """Where any pair that spells an entry merges, an old entry can get in a new one's way."""
    if model.algorithm == "merges":
        yield from entries
        return
    steps = MergeSteps(model)
    last = max(steps.rank_of.values())
    for place, entry in enumerate(entries, 1):
        steps.rank_of[entry.piece] = last + place
        if steps.of(entry.piece)[1] == [entry.piece]:
            yield entry
        else:
            del steps.rank_of[entry.piece]


def _most_saving(
    model: Model, candidates: list[Entry], words: Counter[str], wanted: int
) -> list[Entry]:
    """Nothing is built from anything here, so only the entries that end up in use are kept."""
    length: dict[str, int] = {}
    for entry in candidates:
        length[entry.piece] = sum(length.get(part, 1) for part in entry.merge or ())
    # Merges come in order of frequency, which falls roughly as their rank rises.
    uses = {entry.piece: words.total() / (20 * rank) for rank, entry in enumerate(candidates, 5)}
    first_id = _next_id(model)
    for most in (wanted + wanted // 10, wanted + wanted // 50, wanted):
        candidates = _scored(model, candidates, uses, words.total())
        cuts = cutter(with_entries(model, candidates, first_id))(list(words))
        uses = defaultdict(float)
        for cut, count in zip(cuts, words.values(), strict=True):
            for token_id in cut:
                if token_id >= first_id:
                    uses[candidates[token_id - first_id].piece] += count
        in_use = [entry for entry in candidates if entry.piece in uses]
        candidates = sorted(in_use, key=lambda e: -uses[e.piece] * (length[e.piece] - 1))[:most]
    return candidates


def _scored(
    model: Model, entries: list[Entry], uses: Mapping[str, float], total: int
) -> list[Entry]:
    """By frequency, but always above the best other way to spell it."""
    if not model.scores or not entries:
        return entries
    scores, lowest = dict(model.scores), min(model.scores.values())
    by_length = sorted((entry.piece for entry in entries), key=len)
    lattice = Lattice(scores, lowest, longest=len(by_length[-1]))
    for piece in by_length:
        other_way = sum(step.value or 0.0 for step in lattice.search(piece)[1])
        scores[piece] = max(math.log(uses[piece] / (2 * total)), other_way + 0.01, lowest)
    return [entry._replace(score=scores[entry.piece]) for entry in entries]


def _next_id(model: Model) -> int:
    return max(model.entries.values()) + 1
