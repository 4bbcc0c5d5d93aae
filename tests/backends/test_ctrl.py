"""CTRL's golden cases. The ids are transformers', line feeds and all."""

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.backends.common.merging import merge
from explorer.core.saving import json_file
from explorer.loading.files import File
from tests.data import GOLDEN, golden

CASES = golden("ctrl.json")["cases"]


def cases(op):
    chosen = [case for case in CASES if case["op"] == op and case["id"] != "decode_skip_unk"]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


@pytest.fixture
def ctrl():
    return explorer.load(GOLDEN / "ctrl")


@cases("text")
def test_text(ctrl, case):
    ids = ctrl.encode(case["input"]["text"])
    assert (ids, ctrl.decode(ids)) == (case["upstream"]["ids"], case["upstream"]["decoded"])


@cases("decode")
def test_decode(ctrl, case):
    assert ctrl.decode(case["input"]["ids"]) == case["upstream"]["decoded"]


@cases("pair")
def test_pair(ctrl, case):
    text, pair = case["input"].values()
    assert ctrl.encode(text, pair=pair, add_special_tokens=True) == case["upstream"]["ids"]


@cases("load_merges")
def test_merges_files(case):
    vocab = json_file({"a@@": 0, "b@@": 1, "c": 2, "ab@@": 3, "abc": 4, "<unk>": 5})
    files = [File("vocab.json", vocab), File("codes", case["input"]["merges"].encode())]
    assert explorer.load(files).tokenize("abc").pieces == case["recommended"]["tokens"]


def test_lost_line_feeds_show_as_dropped(ctrl):
    cut = ctrl.tokenize("Hello\n\nworld \n")
    assert cut.spans == [(0, 4), (4, 5), (5, 6), (7, 12)]
    assert cut.dropped == [6, 13]
    assert [segment.role for segment in cut.segments[-2:]] == ["folded", "dropped"]


def test_word_ends_are_a_column(ctrl):
    frame = ctrl.vocabulary.to_frame().set_index("piece")
    assert frame.loc[["low@@", "the"], "bytes"].tolist() == [b"low", b"the"]
    assert frame.loc[["low@@", "the"], "word_end"].tolist() == [False, True]


def test_a_vocabulary_without_unk_is_refused():
    files = [File("vocab.json", b'{"a@@": 0, "b": 1}'), File("merges.txt", b"a b</w>\n")]
    with pytest.raises(explorer.ExplorerError, match="no entry '<unk>'"):
        explorer.load(files)


def test_the_tokenizers_library_merges_in_another_order():
    merges = [("ab", "a"), ("a", "b")]
    model = tokenizers.models.BPE({"a": 0, "b": 1, "ab": 2, "aba": 3}, merges)
    assert [token.value for token in model.tokenize("abab")] == ["aba", "b"]
    assert merge(list("abab"), {pair: i for i, pair in enumerate(merges)}.get) == ["ab", "ab"]


symbols = st.text("ab", min_size=1, max_size=3)


@given(
    word=st.text("ab", min_size=1, max_size=14),
    merges=st.lists(st.tuples(symbols, symbols), min_size=8),
)
def test_merging_equals_the_obvious_way(word, merges):
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    spaced = " " + "  ".join(word) + " "
    while present := [pair for pair in ranks if " {}  {} ".format(*pair) in spaced]:
        left, right = min(present, key=ranks.get)
        spaced = spaced.replace(f" {left}  {right} ", f" {left}{right} ")
    assert merge(list(word), ranks.get) == spaced.split()
