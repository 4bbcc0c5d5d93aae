"""A trace is worked out from the tokenizer's files, and must end in the library's ids."""

import io
from itertools import pairwise

import pytest
import sentencepiece
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import models, pre_tokenizers

import explorer
from tests.families import FAMILIES, LINES, family, texts

# Runs of one character can be cut in several ways with the same score or the same rank.
runs = st.lists(
    st.builds(str.__mul__, st.sampled_from("a.-0 lя=!"), st.integers(1, 23)), max_size=5
).map("".join)


@pytest.mark.parametrize("name", FAMILIES)
@given(text=texts | runs | st.sampled_from(LINES), parse_special=st.booleans())
def test_the_last_step_is_the_real_ids(name, text, parse_special):
    tokenizer, reference = family(name)
    trace = tokenizer.trace(text, parse_special=parse_special)
    real = reference(text) if parse_special else tokenizer.encode(text, parse_special=False)
    assert trace.ids == real
    assert trace.faithful
    for word in trace.words:
        assert (word.method == "opaque") == (name == "byt5")
        if word.method == "merges":
            assert replayed(word) == {0, *(part.end for part in word.parts)} or any(
                part.id == tokenizer.unk_id for part in word.parts
            )


def replayed(word):
    """The cuts that are left when each merge has joined two whole neighbours."""
    cuts = list(range(len(word.symbols) + 1))
    for step in word.steps:
        place = cuts.index(step.middle)
        assert cuts[place - 1 : place + 2] == [step.start, step.middle, step.end]
        del cuts[place]
    return set(cuts)


@pytest.mark.parametrize("name", ["demo-byte-bpe", "demo-unigram", "demo-wordpiece", "demo-ctrl"])
def test_the_steps_do_not_come_from_the_ids(name, monkeypatch):
    tokenizer = explorer.load(name).renamed("broken")
    real = tokenizer.encode("the bridges")
    monkeypatch.setattr(tokenizer, "_encode", lambda text, parse_special: [0])
    trace = tokenizer.trace("the bridges")
    assert (trace.ids, trace.faithful) == (real, False)


def test_merges_come_in_order_with_their_ranks():
    vocab = {piece: i for i, piece in enumerate(["a", "b", "c", "bc", "ab", "abc"])}
    model = models.BPE(vocab, [("b", "c"), ("a", "b"), ("a", "bc")])
    [word] = explorer.load(tokenizers.Tokenizer(model)).trace("ababc").words
    assert [(step.piece, step.value) for step in word.steps] == [("bc", 0), ("ab", 1), ("abc", 2)]
    assert word.ids == [4, 5]


def test_a_word_that_no_merge_reaches_is_looked_up():
    ranks = {b"a": 0, b"b": 1, b"c": 2, b"abc": 3}
    library = tiktoken.Encoding("abc", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    model = models.BPE({piece.decode(): i for piece, i in ranks.items()}, [], ignore_merges=True)
    for tokenizer in map(explorer.load, (library, tokenizers.Tokenizer(model))):
        [word] = tokenizer.trace("abc").words
        assert (word.method, word.ids) == ("lookup", [3])


@pytest.mark.hub
def test_the_stages_of_bert():
    trace = explorer.load("google-bert/bert-base-uncased").trace("Naïve Tokenizers[SEP]")
    assert trace.normalized == "naive tokenizers[SEP]"
    assert trace.pre_tokens == ["naive", "tokenizers", "[SEP]"]
    assert trace.to_frame()["pieces"].tolist() == [["naive"], ["token", "##izer", "##s"], ["[SEP]"]]
    assert [step.piece for step in trace.words[1].steps[:3]] == ["token", "to", "t"]
    assert explorer.load("google-bert/bert-base-uncased").trace("a" * 101).ids == [100]


SMALL = st.text("ab c?é", max_size=14)
FALLBACKS = ["<0xC3>", "<0xA9>"]


def small_models():
    pieces = ["<unk>", "a", "b", "##a", "##b", "ab", "##ab", "aa", *FALLBACKS]
    vocab = {piece: i for i, piece in enumerate(pieces)}
    marked = [("##a", "##b"), ("a", "##b"), ("a", "##a")]
    yield models.BPE(vocab, marked, unk_token="<unk>", continuing_subword_prefix="##")
    yield models.BPE(vocab, [("a", "b")], unk_token="<unk>", byte_fallback=True, fuse_unk=True)
    yield models.Unigram([(piece, -float(len(piece))) for piece in pieces], 0, byte_fallback=True)
    yield models.WordLevel(vocab, "<unk>")


@pytest.mark.parametrize("model", list(small_models()))
@given(text=SMALL)
def test_rarer_models_of_tokenizers(model, text):
    library = tokenizers.Tokenizer(model)
    library.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    library.add_tokens([tokenizers.AddedToken("bb", lstrip=True, single_word=True)])
    assert explorer.load(library).trace(text).ids == library.encode(text).ids


@pytest.mark.parametrize("model_type", ["unigram", "bpe", "char", "word"])
def test_every_sentencepiece_model_with_user_defined_and_unused_pieces(model_type):
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_writer=written,
        model_type=model_type,
        vocab_size=1500,
        character_coverage=0.98,
        hard_vocab_limit=False,
        user_defined_symbols=["he", "ing", "<x>"],
        minloglevel=2,
    )
    proto = ModelProto.FromString(written.getvalue())
    for entry in proto.pieces[10:400:7]:
        entry.type = entry.UNUSED if len(entry.piece) > 1 else entry.type
    library = sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())
    tokenizer = explorer.load(library)
    for text in map("<x>".join, pairwise(LINES)):
        assert tokenizer.trace(text).ids == library.encode(text)


def test_mock_and_bad_input():
    assert explorer.load("mock").trace("5 17").ids == [5, 17]
    for text, message in [("word", "not an id"), (None, "str"), ("1" * 100_001, "limit")]:
        with pytest.raises(explorer.ExplorerError, match=message):
            explorer.load("mock").trace(text)
