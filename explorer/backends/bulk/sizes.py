"""A library's spans cost more than its ids, so tokens that spell a text are placed by size."""

import numpy as np

from explorer.backends.bulk.arrays import Texts
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, bounds_of, lengths_of
from explorer.support.text import Ints, Mask, covering_characters


def spans_by_size(tokenizer: Tokenizer, texts: Texts, ids: Rows) -> tuple[Rows, Rows, Mask]:
    """The tokens' starts and ends in code points, and the texts for which those are right."""
    used = np.bincount(ids.values) > 0
    vocabulary, distinct = tokenizer.vocabulary, np.flatnonzero(used)
    entry = (np.cumsum(used) - 1).take(ids.values)
    chunks = vocabulary.bytes_of(distinct.tolist())
    for unknown in np.flatnonzero(np.isin(distinct, list(vocabulary.unknown_ids))):
        chunks[unknown] = b""
    bounds = bounds_of(lengths_of(chunks))
    firsts, sizes = bounds.take(entry), np.diff(bounds).take(entry)
    if (excess := _sums(sizes, ids) - texts.utf8.lengths).any():
        is_spaced = np.array([chunk[:1] == b" " for chunk in chunks], bool).take(entry)
        added = _added_spaces(tokenizer, ids, is_spaced, excess)
        firsts, sizes = firsts + added, sizes - added

    fits = _sums(sizes, ids) == texts.utf8.lengths
    sizes *= np.repeat(fits, ids.lengths)
    data = texts.utf8
    if not fits.all():
        data = Rows.cut(data.values, data.bounds[:-1], data.lengths * fits)
    spelt = Rows.cut(np.frombuffer(b"".join(chunks), np.uint8), firsts, sizes)
    spelled = fits & (data.count(spelt.values != data.values) == 0)
    starts, ends = covering_characters(data.values.tobytes(), spelt.bounds[:-1], spelt.bounds[1:])
    before = np.repeat(bounds_of(lengths_of(texts.strings) * fits)[:-1], ids.lengths)
    return Rows(starts - before, ids.bounds), Rows(ends - before, ids.bounds), spelled


def _added_spaces(tokenizer: Tokenizer, ids: Rows, is_spaced: Mask, excess: Ints) -> Mask:
    """SentencePiece's kind puts a space before a text, and some also after every added token."""
    first = np.zeros(len(ids.values), bool)
    first[ids.bounds[:-1][ids.lengths > 0]] = True
    is_added = np.isin(ids.values, [token.id for token in tokenizer.added_tokens])
    every = (first | np.roll(is_added, 1)) & is_spaced
    after_every = np.repeat(ids.count(every) == excess, ids.lengths)
    return every & (after_every | (first & np.repeat(excess == 1, ids.lengths)))


def _sums(values: Ints, like: Rows) -> Ints:
    return np.diff(bounds_of(values)[like.bounds])
