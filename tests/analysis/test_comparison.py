import multiprocessing

import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import ExplorerError, limits
from explorer.analysis.pasted import parse_ids
from tests.data import HARD
from tests.families import texts

DEMOS = ["demo-byte-bpe", "demo-wordpiece", "demo-sp-bpe", "demo-ctrl", "bytes"]


@given(text=texts)
def test_the_aligned_table_holds_all_the_text_and_all_the_tokens(text):
    compared = explorer.compare(text, DEMOS)
    table = compared.aligned("ids")
    assert "".join(table["text"]) == text
    for name in DEMOS:
        assert [i for ids in table[name] for i in ids] == compared[name].ids


@given(text=texts, start=st.integers(0, 20), length=st.integers(1, 20))
def test_an_excerpt_partitions_its_own_text(text, start, length):
    start, end = min(start, len(text)), min(start + length, len(text))
    for cut in explorer.compare(text, DEMOS, add_bos=True, add_eos=True).tokenizations.values():
        part = cut.excerpt(start, end)
        assert "".join(segment.text for segment in part.segments) == text[start:end]
        assert part.dropped == [place - start for place in cut.dropped if start <= place < end]


def test_where_a_space_goes_is_no_disagreement():
    table = explorer.compare("a the", ["demo-byte-bpe", "demo-wordpiece"]).aligned()
    assert table[["text", "agreed"]].values.tolist() == [["a", True], [" the", True]]
    table = explorer.compare("a the", ["demo-byte-bpe", "bytes"]).aligned()
    assert table["agreed"].tolist() == [True, False]


def test_inserted_tokens_count_but_do_not_dilute_bytes_per_token():
    [row] = explorer.compare("né", ["bytes"], add_bos=True).to_frame().to_dict("records")
    assert (row["tokens"], row["bytes_per_token"]) == (4, 1.0)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(ExplorerError, match="the limit is 2,000,000"):
        explorer.compare("a" * (limits.VIEW_CHARACTERS + 1), ["bytes"])


@pytest.mark.parametrize(
    "pasted",
    [
        "1 22",
        "1,22,",
        "[1, 22]",
        "1\r\n22\r\n",
        "1;22",
        "array([ 1, 22], dtype=int32)",
        '{"input_ids": [[1, 22]]}',
    ],
)
def test_pasted_ids(pasted):
    assert parse_ids(pasted) == [1, 22]


@pytest.mark.parametrize("pasted", ["1.5", "1 ... 22", "", "١"])
def test_pasted_text_that_is_not_ids(pasted):
    with pytest.raises(ExplorerError, match="whole numbers"):
        parse_ids(pasted)


def count_bytes(length):
    return len(explorer.compare("a" * length, ["bytes"])["bytes"])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="No fork here.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    assert count_bytes(20_000) == 20_000
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_bytes, [20_000]).get(30) == 20_000


@pytest.mark.hub
def test_one_tokenizers_result_never_serves_for_anothers():
    case = HARD["cache-ignores-tokenizer-1"]
    repos = ["openai-community/gpt2", "google-bert/bert-base-uncased"]
    counts = [len(explorer.compare(case["text"], r, add_special_tokens=True)[r]) for r in repos]
    assert counts == [case["naive_result"]["count"], case["right_result"]["count"]]


def test_ids_after_a_long_blank_stretch():
    assert parse_ids(" " * 1_000_000 + "7") == [7]
