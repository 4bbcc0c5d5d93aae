"""Frames, pairs and truncation, against the `tokenizers` library's own."""

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import explorer
from tests.families import SHAPES, family

words = st.integers(0, 12).map(lambda count: "the " * count)


def wordpiece():
    return tokenizers.Tokenizer.from_buffer(family("demo-wordpiece")[0].files()["tokenizer.json"])


@pytest.mark.parametrize("build", [wordpiece, SHAPES["llama3"]])
def test_frames_and_truncation_equal_the_librarys(build):
    library = build()
    ours = explorer.load(library)

    @given(text=words, pair=st.none() | words, max_length=st.integers(5, 20))
    def check(text, pair, max_length):
        library.enable_truncation(max_length)
        ids = ours.encode(text, pair=pair, max_length=max_length, add_special_tokens=True)
        assert ids == library.encode(text, pair).ids

    check()


def test_nothing_is_added_twice():
    tokenizer = family("llama3")[0]
    ids = tokenizer.encode("a", add_bos=True, add_eos=True, add_special_tokens=True)
    assert ids == [tokenizer.bos_id, *tokenizer.encode("a"), tokenizer.eos_id]


def test_truncated_text_is_not_called_dropped():
    cut = explorer.load("bytes").tokenize("abcd", True, True, max_length=4)
    assert [(s.text, s.role) for s in cut.segments] == [
        *(("", "inserted"), ("a", "token"), ("b", "token"), ("cd", "truncated"), ("", "inserted"))
    ]
    assert cut.dropped == []


def test_a_length_below_the_frame_is_refused():
    with pytest.raises(explorer.ExplorerError, match="at least 2"):
        explorer.load("demo-wordpiece").encode("a", add_special_tokens=True, max_length=1)
