"""lingua's golden cases."""

import pytest

import explorer
from explorer import ExplorerError
from tests.data import GOLDEN, golden

DATA = golden("lingua.json")


def cases(op):
    chosen = [case for case in DATA["cases"] if case["op"] == op]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


def build(key):
    spec = DATA["tokenizers"][key]
    return explorer.build_tokenizer(spec["name"], spec["path"] and GOLDEN / spec["path"])


@pytest.mark.parametrize("key", DATA["tokenizers"])
def test_sizes_and_roles(key):
    tokenizer, expected = build(key), DATA["tokenizers"][key]
    for member in ("n_words", "bos_id", "eos_id", "pad_id"):
        value = expected.get(member, -1)
        assert getattr(tokenizer, member) == (None if value == -1 else value)
    assert expected.get("special_tokens", {}).items() <= tokenizer.special_tokens.items()


@cases("text")
def test_text(case):
    tokenizer, given, right = build(case["tokenizer"]), case["input"], case["recommended"]
    cut = tokenizer.tokenize(given["text"], given["add_bos"], given["add_eos"], parse_special=False)
    assert cut.ids == right["ids"]
    assert cut.spans == list(map(tuple, right["char_spans"]))
    assert cut.byte_spans == list(map(tuple, right["byte_spans"]))
    substrings, starts = tokenizer.get_token_offsets(given["text"], cut.ids)
    assert starts == [start for start, _ in right["char_spans"]]
    assert "".join(substrings) == given["text"]
    if cut.ids == case["upstream"]["ids"]:
        assert tokenizer.decode(cut.ids) == case["upstream"]["decoded"]
    if case["verdict"] != "bug" and not cut.inserted.any():
        assert substrings == case["upstream"]["substrings"]


@cases("decode")
def test_decode(case):
    tokenizer, ids = build(case["tokenizer"]), case["input"]["ids"]
    if "exception" in case["upstream"]:
        with pytest.raises(ExplorerError, match=f"id {ids[0]}"):
            tokenizer.decode(ids)
    else:
        assert tokenizer.decode(ids) == case["upstream"]["decoded"]


@cases("long_text")
def test_long_text_is_not_cut_inside_a_word(case):
    given, right = case["input"], case["recommended"]
    ids = build(case["tokenizer"]).encode(given["repeat"] * given["times"] + given["suffix"])
    assert (len(ids), ids[-6:]) == (right["count"], right["last_ids"])


def test_mock_passes_ids_through():
    mock = explorer.build_tokenizer("mock")
    cut = mock.tokenize(" 5 17\n300000", add_bos=True)
    assert (mock.n_words, cut.ids, cut.spans) == (256, [5, 17, 300000], [(1, 2), (3, 5), (6, 12)])
    assert mock.decode(cut.ids) == "5 17 300000"
    with pytest.raises(ExplorerError, match="'owl' is not an id"):
        mock.encode("5 owl")


def test_other_names_are_refused():
    with pytest.raises(ExplorerError, match="bytes, mock, sp or tiktoken"):
        explorer.build_tokenizer("wordpiece")


def test_bytes_writes_invalid_bytes_as_escapes():
    assert explorer.load("bytes").decode([256, 72, 0xC3, 105]) == r"H\xc3i"


def test_offsets_take_any_ids_that_spell_the_text():
    tokenizer = build("tiktoken")
    assert tokenizer.get_token_offsets("é!", [600, 195, 169, 33]) == (
        ["", "", "é", "!"],
        [0, 0, 0, 1],
    )
    with pytest.raises(ExplorerError, match="not a way"):
        tokenizer.get_token_offsets("é!", [195, 169])
