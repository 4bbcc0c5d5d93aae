import pytest

import explorer
from explorer import ExplorerError
from explorer.analysis.overlapping import Overlap, changes
from explorer.analysis.vocabulary_table import entries
from explorer.views import overlap as views
from tests.families import LOCAL, family

GPT2, XLMR = "openai-community/gpt2", "FacebookAI/xlm-roberta-base"
MBERT = "google-bert/bert-base-multilingual-cased"


def strings(tokenizer):
    vocabulary = explorer.load(tokenizer).vocabulary
    pairs = zip(vocabulary.bytes, vocabulary.kinds, strict=True)
    return {data for data, kind in pairs if kind in ("text", "byte")}


@pytest.mark.hub
def test_bytes_find_three_times_what_display_strings_do():
    gpt2, xlmr = (explorer.load(name).vocabulary for name in (GPT2, XLMR))
    assert len(set(gpt2.pieces) & set(xlmr.pieces)) == 5_945
    assert explorer.overlap([GPT2, XLMR])["shared"].tolist() == [17_580]


@pytest.mark.hub
def test_han_tokens_that_bert_isolates_get_no_space():
    han = entries(MBERT).query("script == 'Han' and not piece.str.startswith('##')")["bytes"]
    theirs = strings(XLMR)
    assert sum(data in theirs for data in han) == 6_415
    assert sum(b" " + data in theirs for data in han) == 30


@pytest.mark.parametrize("name", [*LOCAL, "mock"])
def test_against_plain_sets(name):
    tokenizer = explorer.load("mock") if name == "mock" else family(name)[0]
    a, b = strings(tokenizer), strings("demo-unigram")
    row = explorer.overlap([tokenizer, "demo-unigram"]).iloc[0]
    assert (row.shared, row.jaccard) == (len(a & b), len(a & b) / len(a | b))
    assert (row.a_in_b, row.b_in_a) == (len(a & b) / len(a), len(a & b) / len(b))


def test_intersections_and_their_tokens():
    names = ["demo-byte-bpe", "demo-wordpiece", "bytes"]
    overlap, (a, b, c) = Overlap(names), map(strings, names)
    sizes = {tuple(members): size for members, size in overlap.intersections.to_numpy()}
    assert sum(sizes.values()) == len(a | b | c)
    assert sizes[tuple(names[:2])] == len(a & b - c)
    listed = overlap.tokens(names[:2], names[2:])
    assert set(listed["bytes"]) == a & b - c
    tokens = explorer.load(names[1]).vocabulary.lookup(listed[f"id in {names[1]}"].tolist())
    assert [token.bytes for token in tokens] == listed["bytes"].tolist()
    assert all(chart.to_dict() for chart in views.parts(overlap)[2:])
    with pytest.raises(ExplorerError, match="only these"):
        overlap.tokens(["other"])


def test_ctrl_is_compared_without_its_mark():
    names = ["demo-ctrl", "demo-unigram"]
    bare = [{data.removeprefix(b" ") or data for data in strings(name)} for name in names]
    fair = explorer.overlap(names, ignore_space=True)["shared"][0]
    assert fair == len(bare[0] & bare[1]) > explorer.overlap(names)["shared"][0]


def test_one_tokenizer_makes_no_pair():
    assert explorer.overlap(["bytes"]).empty


@pytest.mark.parametrize("name", LOCAL)
def test_added_and_removed(name):
    old = family(name)[0]
    new = old.with_added_tokens(["[SELF]"])
    assert changes(old, old).empty
    added = changes(old, new).query("change != 'renumbered'")
    assert added[["change", "piece"]].to_numpy().tolist() == [["added", "[SELF]"]]
    assert changes(new, old).query("change == 'removed'")["old_id"].tolist() == [*added["new_id"]]


@pytest.mark.hub
def test_a_conversion_that_renumbers():
    found = changes(f"sp:{XLMR}", XLMR)
    assert found.query("change == 'added'")["piece"].tolist() == ["<pad>", "<mask>"]
    moved = found.query("script != 'Special'")
    assert len(moved) == 249_997
    assert (moved["new_id"] - moved["old_id"] == 1).all()


@pytest.mark.hub
@pytest.mark.openai
def test_one_vocabulary_in_two_libraries():
    assert changes(GPT2, "r50k_base").empty
    assert explorer.overlap([GPT2, "r50k_base"])["jaccard"][0] == 1
