"""What holds for every tokenizer, whatever its library."""

import copy
import gc
import pickle
import unicodedata
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.support.text import WHITESPACE
from tests.families import FAMILIES, LINES, family, texts

pytestmark = pytest.mark.parametrize("name", FAMILIES)


def check_contract(tokenizer, text, **options):
    """The promise, for one text."""
    cut = tokenizer.tokenize(text, **options)
    assert cut.ids == tokenizer.encode(text, **options)
    assert len(cut.kinds) == len(cut.spans) == len(cut.byte_spans) == len(cut.ids)

    assert "".join(segment.text for segment in cut.segments) == cut.text
    assert [i for segment in cut.segments for i in segment.tokens] == list(range(len(cut)))
    for segment in cut.segments:
        assert segment.text or segment.tokens
        for start, end in (cut.spans[i] for i in segment.tokens):
            assert segment.start <= start <= end <= segment.start + len(segment.text)
        if segment.role == "folded":
            assert not segment.text.strip(WHITESPACE)

    data = cut.text.encode()
    for (start, end), (byte_start, byte_end) in zip(cut.spans, cut.byte_spans, strict=True):
        assert len(cut.text[:start].encode()) <= byte_start <= byte_end
        assert byte_end <= len(cut.text[:end].encode()) <= len(data)
    assert "".join(cut.substrings) == "".join(s.text for s in cut.segments if s.tokens)
    return cut


@given(text=texts)
def test_ids_are_the_librarys_own(name, text):
    tokenizer, reference = family(name)
    cut = check_contract(tokenizer, text)
    assert cut.ids == reference(text)
    assert tokenizer.encode_batch([text, "a"]) == [cut.ids, reference("a")]
    assert tokenizer.get_token_offsets(text) == (cut.substrings, [start for start, _ in cut.spans])


@given(text=texts, flags=st.tuples(*[st.booleans()] * 4))
def test_offsets_take_the_ids_of_any_options(name, text, flags):
    tokenizer, _ = family(name)
    names = ("add_bos", "add_eos", "add_special_tokens", "parse_special")
    cut = check_contract(tokenizer, text, **dict(zip(names, flags, strict=True)))
    substrings, starts = tokenizer.get_token_offsets(text, cut.ids)
    assert len(substrings) == len(starts) == len(cut)
    assert all(start == end for (start, end), i in zip(cut.spans, cut.inserted, strict=True) if i)


@given(text=texts, pair=texts, max_length=st.integers(4, 20))
def test_pairs_and_truncation_hide_nothing(name, text, pair, max_length):
    tokenizer, _ = family(name)
    cut = check_contract(tokenizer, text, pair=pair, max_length=max_length, add_special_tokens=True)
    assert cut.text == text + pair
    assert len(cut) <= max_length
    assert cut.inserted.sum() == len(tokenizer.frames[1]) - 2


def letters(text):
    """What survives any normaliser here: ASCII letters and digits, without case or accents."""
    return [c for c in unicodedata.normalize("NFKD", text).lower() if c.isascii() and c.isalnum()]


@given(text=texts)
def test_each_segment_holds_its_own_tokens_text(name, text):
    tokenizer, _ = family(name)
    # A token can hold half of what a character such as ﬁ expands to, and a span cannot.
    cut = tokenizer.tokenize("".join(c for c in text if len(letters(c)) < 2))
    for segment in cut.segments:
        if segment.role in ("token", "special", "shared"):
            tokens = tokenizer.vocabulary.lookup([cut.ids[i] for i in segment.tokens])
            spelled = b"".join(token.bytes for token in tokens).decode(errors="ignore")
            assert letters(spelled) == letters(segment.text), cut.segments


def test_vocabulary_agrees_with_the_tokenizer(name):
    tokenizer, _ = family(name)
    frame = tokenizer.vocabulary.to_frame()
    assert len(frame) == len(tokenizer.vocabulary) == frame["id"].nunique()
    assert frame["id"].max() + 1 == tokenizer.n_words
    special = set(tokenizer.special_tokens.values()) - set(frame["id"][frame["kind"] == "unknown"])
    assert set(frame["id"][frame["kind"] == "special"]) == special
    with pytest.raises(explorer.ExplorerError, match=str(tokenizer.n_words)):
        tokenizer.decode([tokenizer.n_words])


def test_saved_files_load_with_nothing_assumed(name, tmp_path):
    tokenizer, _ = family(name)
    tokenizer.save(tmp_path / "saved")
    again = explorer.load(tmp_path / "saved")
    probes = [*LINES[::9], "<s> a <|endoftext|><unk>"]
    for options in ({"add_special_tokens": True}, {"parse_special": False}):
        assert again.encode_batch(probes, **options) == tokenizer.encode_batch(probes, **options)
    assert (again.roles, again.special_tokens) == (tokenizer.roles, tokenizer.special_tokens)
    assert again.describe()["assumed"] == {}


def test_added_tokens_go_on_a_copy(name, tmp_path):
    tokenizer, _ = family(name)
    before = tokenizer.encode("the[SELF]")
    extended = tokenizer.with_added_tokens(["[SELF]", "[OTHER]"])
    cut = check_contract(extended, "the[SELF]")
    assert (cut.ids[-1], cut.spans[-1]) == (tokenizer.n_words, (3, 9))
    assert extended.n_words == tokenizer.n_words + 2
    assert tokenizer.encode("the[SELF]") == before
    extended.save(tmp_path)
    assert explorer.load(tmp_path).encode("the[SELF]") == cut.ids


def test_an_added_word_is_an_ordinary_token(name, tmp_path):
    tokenizer, _ = family(name)
    word, marker = tokenizer.n_words, tokenizer.n_words + 1
    tokenizer.with_added_tokens(["fürz", "<|turn|>"]).save(tmp_path)
    extended = explorer.load(tmp_path)
    assert word in check_contract(extended, "fürz", parse_special=False).ids
    assert extended.decode([word]).strip() == ("furz" if "uncased" in name else "fürz")
    assert [t.kind for t in extended.vocabulary.lookup([word, marker])] == ["text", "special"]
    assert "fürz" in tokenizer.with_added_tokens(["fürz"], special=True).special_tokens


def test_threads_do_not_see_each_others_options(name):
    tokenizer, _ = family(name)
    text = "owl <s> <|endoftext|> [CLS] " * 20
    modes = [{}, {"parse_special": False}, {"max_length": 8, "add_special_tokens": True}] * 20
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda mode: tokenizer.tokenize(text, **mode).ids, modes))
    assert found == [tokenizer.encode(text, **mode) for mode in modes]


def used(tokenizer):
    """A tokenization, after everything that is worked out on demand has been."""
    tokenizer.describe()
    tokenizer.trace("the owl")
    tokenizer.tokenize("the owl", parse_special=False)
    return tokenizer.tokenize("the é owl", add_special_tokens=True)


def test_a_pickled_copy_is_the_same_tokenizer(name):
    tokenizer, _ = family(name)
    cut = used(tokenizer)
    again = pickle.loads(pickle.dumps(tokenizer))
    assert (used(again).ids, again.describe()) == (cut.ids, tokenizer.describe())


def test_a_dropped_tokenizer_is_freed_without_the_collector(name):
    tokenizer = copy.deepcopy(family(name)[0])
    gc.disable()
    try:
        cut = used(tokenizer)
        assert cut.pieces
        held = [tokenizer, tokenizer.vocabulary, tokenizer.vocabulary._spell.__self__]
        references = list(map(weakref.ref, held))
        del tokenizer, cut, held
        assert [reference() for reference in references] == [None] * 3
    finally:
        gc.enable()
