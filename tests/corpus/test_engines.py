import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.backends import bulk
from explorer.backends.bulk import BulkEncoder
from explorer.backends.bulk import words as word_engine
from explorer.backends.bulk.arrays import SEPARATOR, Encoded, Texts
from explorer.loading.files import File
from explorer.support.rows import Rows
from explorer.support.text import byte_offsets
from tests import makers
from tests.corpus.shapes import FAST_SHAPES, SEARCHED, tokenizer_of
from tests.families import LINES, SHAPES, family, texts

batches = st.lists(texts, min_size=1, max_size=5)


def marked(name, fast=True):
    needs = [pytest.mark.hub] * ("/" in name) + [pytest.mark.openai] * name.endswith("k_base")
    needs += [pytest.mark.makers] * (name in makers.FILES or name.startswith("gguf"))
    needs += [pytest.mark.gigatoken] * (fast and FAST_SHAPES[name] == "gigatoken")
    return pytest.param(name, marks=needs)


def assert_as_tokenize(encoder, tokenizer, strings):
    ids, lost = encoder.encode(Texts(strings))
    for row, text in enumerate(strings):
        cut = tokenizer.tokenize(text, parse_special=False)
        assert ids[row].tolist() == cut.ids
        assert lost[row].tolist() == byte_offsets(text)[:-1][cut.lost].tolist()


@pytest.mark.parametrize("name", list(map(marked, FAST_SHAPES)))
def test_a_fast_engine_gives_the_ids_and_losses_of_the_library(name):
    tokenizer = tokenizer_of(name)
    encoder = BulkEncoder(tokenizer)
    assert encoder.name == FAST_SHAPES[name]
    # U+088F became a letter in Unicode 17, which gigatoken knows and the libraries do not.
    rare = ["!\u088f's", f"a{SEPARATOR}b", SEPARATOR]
    assert_as_tokenize(encoder, tokenizer, [*bulk.HARD_TEXTS, *rare, *LINES[::8]])
    given(batches)(lambda strings: assert_as_tokenize(encoder, tokenizer, strings))()


@pytest.mark.parametrize(
    "name",
    ["bytes", "demo-wordpiece", "demo-unigram", "demo-ctrl", "missing-bytes", "word-ends"],
)
def test_screening_misses_no_lost_character(name):
    tokenizer = family(name)[0]
    encoder = BulkEncoder(tokenizer, fast=False)
    given(batches)(lambda strings: assert_as_tokenize(encoder, tokenizer, strings))()


@pytest.mark.parametrize("name", [marked(n, fast=False) for n in ("o200k_base", *makers.FILES)])
def test_a_library_that_loses_nothing_takes_many_texts_at_once(name):
    tokenizer = tokenizer_of(name)
    assert tokenizer.loses_nothing
    encoder, plain = BulkEncoder(tokenizer, fast=False), [*bulk.HARD_TEXTS, *LINES * 2]
    first = next(iter(tokenizer.special_tokens))
    assert sum(map(len, plain)) > 20_000
    for more in [], [first, f"a{first}"], [first[:4], first[4:]]:
        assert_as_tokenize(encoder, tokenizer, [*more, *plain, *more])
    given(batches)(lambda strings: assert_as_tokenize(encoder, tokenizer, strings))()


@pytest.mark.openai
def test_a_text_that_tiktoken_refuses_among_many_is_explained():
    with pytest.raises(explorer.ExplorerError, match="run of 1,000,000 whitespace"):
        BulkEncoder(tokenizer_of("o200k_base"), fast=False).encode(Texts(["a", " " * 10**6, "b"]))


def test_a_rank_file_whose_pattern_skips_text_is_screened():
    ranks = tokenizer_of("demo-tiktoken").files()["tokenizer.tiktoken"]
    tokenizer = explorer.load([File("a.tiktoken", ranks)], pattern=r"\w+")
    assert BulkEncoder(tokenizer).encode(Texts(["a,b"])).lost[0].tolist() == [1]


def test_an_engine_takes_over_once_enough_text_has_come(monkeypatch):
    size = len("".join(LINES).encode())
    monkeypatch.setitem(bulk.FAST_FROM_BYTES, "tokenizers", 2 * size)
    tokenizer = explorer.load("demo-wordpiece")
    encoder = BulkEncoder(tokenizer, expected=0)
    for name in "tokenizers", SEARCHED:
        assert_as_tokenize(encoder, tokenizer, LINES)
        assert encoder.name == name


@pytest.mark.parametrize("name", [marked("r50k_base"), marked("Mistral 7B")])
def test_gigatoken_keeps_joined_texts_apart(name):
    tokenizer = tokenizer_of(name)
    encoder = BulkEncoder(tokenizer)
    assert encoder.name == "gigatoken"
    for strings in [*bulk.HARD_TEXTS, *LINES], [], ["a"], [""], ["", "a", ""], ["ab " * 99, "c"]:
        assert_as_tokenize(encoder, tokenizer, strings)
    many = LINES * (3_000_000 // len("".join(LINES)))
    assert encoder.encode(Texts(many)).ids.equals(tokenizer.encode_rows(many))


def test_an_untried_shape_or_a_name_that_spans_words_gets_the_library():
    spanning = SHAPES["gemma"]()
    spanning.add_tokens([tokenizers.AddedToken("New York", normalized=False)])
    for library in SHAPES["prefix-space"](), spanning:
        assert BulkEncoder(explorer.load(library)).name == "tokenizers"


def test_forgetting_words_changes_no_id(monkeypatch):
    monkeypatch.setattr(word_engine.Searcher, "kept_words", 50)
    tokenizer = explorer.load("demo-wordpiece")
    encoder = BulkEncoder(tokenizer)
    assert encoder.name == SEARCHED
    for start in range(0, 60, 10):
        assert_as_tokenize(encoder, tokenizer, LINES[start : start + 20])


@pytest.mark.parametrize(("trigger", "redone"), [("sequential", False), ("library", True)])
def test_a_wrong_engine_is_caught_and_the_run_is_done_by_the_library(monkeypatch, trigger, redone):
    encode = word_engine.WordEngine.encode

    def wrong(self, texts):
        ids, lost = encode(self, texts)
        if any(trigger in text for text in texts.strings):
            ids = Rows(np.zeros_like(ids.values), ids.bounds)
        return Encoded(ids, lost)

    monkeypatch.setattr(word_engine.WordEngine, "encode", wrong)
    monkeypatch.setitem(bulk.FAST_FROM_BYTES, "tokenizers", 0)
    report = explorer.measure(iter(LINES), "demo-wordpiece")
    assert report.to_frame().equals(
        explorer.measure(LINES, "demo-wordpiece", fast=False).to_frame()
    )
    assert report.engines == {"demo-wordpiece": "tokenizers"}
    assert any("measured again" in note for note in report.notes) == redone


def with_added(name, tokens):
    library = tokenizers.Tokenizer.from_buffer(tokenizer_of(name).files()["tokenizer.json"])
    library.add_tokens([tokenizers.AddedToken(text, **flags) for text, flags in tokens])
    return explorer.load([File("tokenizer.json", library.to_str().encode())])


RAW, NORMALIZED = {"normalized": False}, {"normalized": True}


@pytest.mark.parametrize(
    ("name", "tokens", "text"),
    [
        ("demo-byte-bpe", [("New York", NORMALIZED), ("York Times", RAW)], "New York Times"),
        ("demo-byte-bpe", [("oft", RAW)], "a<|endoftext|>"),
        ("demo-wordpiece", [("  ", NORMALIZED)], "a 日 b"),
        ("demo-wordpiece", [(" york", RAW)], "new\n   york york"),
        ("qwen2", [("user", RAW)], "user\u0301"),
        pytest.param("FacebookAI/xlm-roberta-base", [], "\x1c_", marks=pytest.mark.hub),
    ],
)
def test_rare_texts_among_plain_ones(name, tokens, text):
    tokenizer = with_added(name, tokens)
    assert_as_tokenize(BulkEncoder(tokenizer), tokenizer, ["a\x01", text, "b"])


PARTS = ["a", "b", "ab", " ", "  ", "\n", "1", "12", "<", ">", "é", "\u0301", "日", "▁", "A", "."]
short = st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("".join)
flags = st.fixed_dictionaries(
    {"normalized": st.booleans(), "special": st.sampled_from([False, False, True])}
)


@pytest.mark.parametrize(
    "name",
    [
        *("demo-byte-bpe", "llama3", "qwen2", "digits"),
        *("demo-wordpiece", "demo-sentencepiece-bpe", "llama2", "gemma"),
    ],
)
@given(tokens=st.lists(st.tuples(short, flags), min_size=1, max_size=3), data=st.data())
def test_with_any_added_tokens(name, tokens, data):
    tokenizer = with_added(name, tokens)
    parts = st.sampled_from([*PARTS, *(text for text, _ in tokens)])
    strings = data.draw(
        st.lists(st.lists(parts, max_size=8).map("".join), min_size=20, max_size=20)
    )
    ids = BulkEncoder(tokenizer).encode(Texts(strings)).ids
    expected = tokenizer.encode_batch(strings, parse_special=False)
    assert [ids[row].tolist() for row in range(len(strings))] == expected


@pytest.mark.parametrize("name", ["missing-bytes-llama3", "demo-unigram", "demo-ctrl"])
def test_a_long_text_is_worked_on_in_passages(name, monkeypatch):
    tokenizer = tokenizer_of(name)
    text = (" ".join(LINES) + " \U0001fa77 \x01ქ ") * 12
    longest, tokenize = [0], type(tokenizer).tokenize

    def watched(self, text, **options):
        longest.append(len(text))
        return tokenize(self, text, **options)

    with monkeypatch.context() as patch:
        patch.setattr(type(tokenizer), "tokenize", watched)
        BulkEncoder(tokenizer).encode(Texts(["a", text]))
    assert max(longest) < 0.7 * len(text)
    assert_as_tokenize(BulkEncoder(tokenizer), tokenizer, ["a", text, "b"])
