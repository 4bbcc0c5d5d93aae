"""WordPiece and Unigram in arrays, against the library, on vocabularies made to be awkward."""

import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import models, normalizers, pre_tokenizers

import explorer
from explorer.backends.bulk import shapes
from explorer.backends.bulk.arrays import Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.backends.bulk.words import WordEngine, searching
from explorer.backends.bulk.words.trie import Trie
from explorer.backends.sentencepiece.processor import Processor
from explorer.support.rows import Rows
from tests.corpus.shapes import SEARCHED, tokenizer_of
from tests.corpus.test_engines import assert_as_tokenize
from tests.families import LINES

PARTS = [*"aaabbA#?  \n\t\r▁日ß½İ¨ﬁ，\u0301\u0323\u093e\u0915\u200b\u200d\x01\xa0🦉", "<s>", "UNK"]
batches = st.lists(
    st.lists(st.sampled_from(PARTS), max_size=9).map("".join), min_size=8, max_size=8
)
CHARACTER_MAP = Processor(
    explorer.load("demo-unigram").files()["tokenizer.model"]
).proto.normalizer_spec.precompiled_charsmap


def pieces(*alphabet):
    return st.lists(st.lists(st.sampled_from(alphabet), min_size=1, max_size=3).map("".join))


def engine_of(tokenizer):
    """Without the first check, which would hand a wrong engine's work to the library."""
    engine = WordEngine(tokenizer, LibraryEngine(tokenizer), shapes.word_cut(tokenizer))
    assert engine.name == SEARCHED
    return engine


def built(model, normalizer, pre_tokenizer, special):
    library = tokenizers.Tokenizer(model)
    library.normalizer, library.pre_tokenizer = normalizer, pre_tokenizer
    library.add_special_tokens(special)
    return explorer.load(library)


def wordpiece(entries, normalizer, longest=100):
    ids = {piece: i for i, piece in enumerate(dict.fromkeys(["UNK", "a", "##a", *entries]))}
    model = models.WordPiece(ids, unk_token="UNK", max_input_chars_per_word=longest)
    return built(model, normalizer, pre_tokenizers.BertPreTokenizer(), ["UNK"])


def unigram(scored, byte_fallback=False):
    steps = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    model = models.Unigram([("UNK", 0.0), ("<s>", 0.0), *scored], 0, byte_fallback)
    normalizer = normalizers.Precompiled(CHARACTER_MAP)
    return built(model, normalizer, pre_tokenizers.Sequence(steps), ["UNK", "<s>"])


@given(st.lists(st.lists(st.integers(0, 3), max_size=4)), st.lists(st.integers(0, 3), max_size=12))
def test_the_trie_finds_every_piece_at_every_place(entries, text):
    last = {tuple(piece): row for row, piece in enumerate(entries) if piece}
    found = Trie(Rows.of(entries)).matches(np.array(text, np.uint32))
    assert {
        (start, size, row)
        for size, (starts, rows) in enumerate(found, 1)
        for start, row in zip(starts.tolist(), rows.tolist(), strict=True)
    } == {
        (start, len(piece), row)
        for piece, row in last.items()
        for start in range(len(text))
        if tuple(text[start : start + len(piece)]) == piece
    }


@given(
    entries=pieces("a", "b", "A", "##", "#", " ", "?", "日", "ß", "i", "\u0301", "\u093e", "क"),
    flags=st.tuples(st.booleans(), st.booleans(), st.booleans(), st.booleans()),
    longest=st.sampled_from([2, 100]),
    strings=batches,
)
def test_any_wordpiece(entries, flags, longest, strings):
    tokenizer = wordpiece(entries, normalizers.BertNormalizer(*flags), longest)
    assert_as_tokenize(engine_of(tokenizer), tokenizer, strings)


def test_a_word_that_begins_with_the_unknown_token_loses_only_that():
    tokenizer = wordpiece([], normalizers.BertNormalizer(lowercase=False))
    assert tokenizer.tokenize("UNKa", parse_special=False).lost.tolist() == [1, 1, 1, 0]
    assert_as_tokenize(engine_of(tokenizer), tokenizer, ["UNKa", "UNK"])


def test_marks_that_stripping_accents_keeps_and_reorders():
    tokenizer = wordpiece(["क", "##\u302e", "##\U0001d165"], normalizers.BertNormalizer())
    marks = ["क\u302e\U0001d165", "क\U0001d165\u302e"]
    assert tokenizer.encode(marks[0]) == tokenizer.encode(marks[1])
    assert_as_tokenize(engine_of(tokenizer), tokenizer, marks)


@given(
    entries=pieces("a", "b", "▁", "A", " ", "1", "f", "i", ",", "\u0301", "\u093e", "क", "á"),
    has_bytes=st.booleans(),
    strings=batches,
    random=st.randoms(),
)
def test_any_unigram(entries, has_bytes, strings, random):
    fallback = [f"<0x{value:02X}>" for value in range(256)] * has_bytes
    listed = [*"▁abA<s>UNK", *entries, *fallback]
    scored = [(piece, random.choice([-0.1, -0.2, -0.3, -1 / 3, -2.0])) for piece in listed]
    tokenizer = unigram(scored, has_bytes)
    assert_as_tokenize(engine_of(tokenizer), tokenizer, strings)


def test_rounding_decides_a_tie_as_it_does_in_the_library():
    tokenizer = unigram([("▁", -0.7), ("b", -1 / 3), ("a", -0.3), ("aa", -0.1)])
    words = ["b" * count + "aaa" for count in range(300)]
    assert len({tokenizer.encode(word)[-1] for word in words}) == 2
    assert_as_tokenize(engine_of(tokenizer), tokenizer, words)


@pytest.mark.parametrize("size", [1, 500])
def test_words_go_in_parts_of_any_size(size, monkeypatch):
    monkeypatch.setattr(searching, "_CHARACTERS_AT_ONCE", size)
    tokenizer = tokenizer_of("demo-wordpiece")
    strings = [*LINES[::9], "\x01", "a" * 20_000, "日" * 5000, " "]
    assert_as_tokenize(engine_of(tokenizer), tokenizer, strings)


@pytest.mark.hub
@pytest.mark.parametrize(
    "name", ["FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"]
)
def test_the_library_is_asked_about_few_words(name, monkeypatch):
    engine, asked = engine_of(tokenizer_of(name)), []
    ask = searching.Asker.encode
    monkeypatch.setattr(
        searching.Asker, "encode", lambda self, words: asked.extend(words) or ask(self, words)
    )
    engine.encode(Texts(LINES))
    assert 0 < len(asked) < 0.05 * len(set(" ".join(LINES).split()))
