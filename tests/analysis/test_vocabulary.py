import gc
import io
import weakref

import pandas as pd
import pytest
import regex
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import ExplorerError, limits
from explorer.analysis import vocabulary_statistics as statistics
from explorer.analysis.scripts import SCRIPTS, survey
from explorer.analysis.vocabulary_search import look_up, search
from explorer.analysis.vocabulary_table import entries, table_of
from explorer.views import vocabulary as views
from explorer.views.tables import to_csv
from tests.data import HARD
from tests.families import FAMILIES, family, texts

GPT2 = "openai-community/gpt2"


def holding(*pieces):
    model = tokenizers.models.BPE({piece: i for i, piece in enumerate(pieces)}, [])
    return explorer.load(tokenizers.Tokenizer(model))


@pytest.mark.hub
def test_gpt2_has_the_published_make_up():
    frame = entries(GPT2)
    partial = frame[frame["class"] == "Partial UTF-8"]
    assert len(frame) == 50_257
    assert (frame["size"] == 1).sum() == 256
    assert (frame["class"] == "Special").sum() == 1
    assert ((partial["size"] > 1).sum(), len(partial)) == (216, 344)


@pytest.mark.hub
def test_gpt2_has_819_of_the_first_thousand_numbers():
    assert len(search(GPT2, "^(0|[1-9][0-9]{0,2})$", "regex")) == 819
    encoded = explorer.load(GPT2).encode_batch(map(str, range(1000)))
    assert sum(len(ids) == 1 for ids in encoded) == 819


@pytest.mark.hub
def test_sizes():
    frame = statistics.summary(["openai/whisper-tiny", "HuggingFaceTB/SmolLM2-135M-Instruct"], 384)
    whisper, right = frame.iloc[0], HARD["vocab-size-1"]["right_result"]
    assert (whisper.total, whisper.highest_id, whisper.added) == (
        right["size"],
        right["max_id"],
        1608,
    )
    assert whisper.base == right["base"]
    assert whisper.parameters == 51_865 * 384
    assert frame["single_bytes"].tolist() == [256, 235]


@pytest.mark.openai
def test_gaps():
    case, base = HARD["id-gaps-1"], tiktoken.get_encoding("r50k_base")
    encoding = tiktoken.Encoding(
        "far", pat_str=base._pat_str, mergeable_ranks=base._mergeable_ranks, **case["setup"]
    )
    row = statistics.summary(encoding, 2).iloc[0]
    assert [row.total, row.highest_id, row.gaps] == list(case["right_result"].values())
    assert (row.base, row.parameters) == (50_256, 2 * 50_301)
    assert search(encoding, "50255-60000", "id")["id"].tolist() == [50255, 50256, 50300]


@pytest.mark.hub
def test_an_export_loses_no_token():
    assert pd.read_csv(io.BytesIO(to_csv(entries(GPT2))))["piece"].notna().all()


@pytest.mark.parametrize(
    ("text", "script", "kind", "length"),
    [
        (" the", "Latin", "Word start", 3),
        ("'s", "Latin", "Continuation", 2),
        ("e\u0301", "Latin", "Continuation", 2),
        (" 2024", "Common", "Digits", 4),
        ("२०", "Devanagari", "Digits", 2),
        (" ", "Common", "Whitespace", 1),
        ("\n\n", "Common", "Whitespace", 2),
        (");\n", "Common", "Punctuation", 3),
        ("食べ", "Mixed", "Continuation", 2),
        ("ラー", "Katakana", "Continuation", 2),
        ("1.", "Common", "Other", 2),
        ("\x00", "Common", "Other", 1),
        ("", "Common", "Other", 0),
    ],
)
def test_script_class_and_length(text, script, kind, length):
    row = entries(holding("x", text, "я")).iloc[1]
    assert (row["script"], row["class"], row["length"]) == (script, kind, length)


@given(st.lists(texts, min_size=1, max_size=5))
def test_scripts_agree_with_a_plain_search(batch):
    for text, index in zip(batch, survey(batch)[0], strict=True):
        found = [name for name in SCRIPTS[1:-2] if regex.search(rf"\p{{Script={name}}}", text)]
        found += ["Unassigned"] * bool(regex.search(r"\p{Script=Unknown}", text))
        assert SCRIPTS[index] == ("Mixed" if len(found) > 1 else [*found, "Common"][0])


def test_ctrl_is_classed_by_word_ends():
    classes = entries("demo-ctrl").set_index("piece")["class"]
    assert (classes["a"], classes["a@@"]) == ("Word end", "Before word end")


def test_an_aggregate_keeps_its_repeated_pieces_apart():
    found = search(family("canary-aggregate")[0], "^e$", "regex", match_case=True)
    assert sorted(set(found["language"]) - {"spl_tokens"}) == ["de", "en", "es", "fr"]
    assert found["id"].is_unique


@pytest.mark.parametrize("name", FAMILIES)
def test_every_entry_is_counted_once(name):
    tokenizer = family(name)[0]
    for by in statistics.BREAKDOWNS:
        assert statistics.breakdown(tokenizer, by)["tokens"].sum() == len(tokenizer.vocabulary)
    by_id = statistics.scripts_by_id(tokenizer)
    assert by_id.groupby("stretch")["share"].sum().tolist() == pytest.approx([1] * 10)
    assert f"{len(tokenizer.vocabulary):,} entries" in views.parts(tokenizer.vocabulary)[0]


def test_a_table_is_built_once_and_freed_with_its_tokenizer():
    tokenizer = explorer.load("bytes").with_added_tokens(["<new>"])
    mine = entries(tokenizer)
    mine["id"] = 0
    table = weakref.ref(table_of(tokenizer))
    assert table_of(tokenizer.vocabulary) is table()
    assert entries(tokenizer)["id"].is_unique
    del tokenizer
    gc.collect()
    assert table() is None


@pytest.mark.parametrize(
    ("query", "by", "expected"),
    [
        ("THE", "text", [" the", "The"]),
        ("␣the", "text", [" the"]),
        (".", "text", ["a.b"]),
        (r"^\w+$", "regex", ["The", "мир", "२०"]),
        (r"^[\d]+$", "regex", ["२०"]),
        (r"^[^\W\d]+$", "regex", ["The", "мир"]),
        (r"^\S\W", "regex", ["a.b"]),
        (r"\p{Cyrillic}", "regex", ["мир"]),
        (r"\\w", "regex", []),
        ("[4, 0 - 1]", "id", [" the", "The", "२०"]),
        ("99", "id", []),
        ("d0 BC", "bytes", ["мир"]),
        (r"\xe0\xa5", "bytes", ["२०"]),
    ],
)
def test_search(query, by, expected):
    tokenizer = holding(" the", "The", "a.b", "мир", "२०")
    assert search(tokenizer, query, by)["text"].tolist() == expected


@pytest.mark.hub
def test_a_class_means_what_it_says_and_matches_no_partial_character():
    assert len(search(GPT2, r"\d", "regex")) == 1691
    assert len(search(GPT2, r"^\p{Lu}+$", "regex")) == 1299
    assert search(GPT2, "^[A-Z]+$", "regex")["text"].str.isupper().all()
    assert set(search(GPT2, "^ the$", "regex")["text"]) == {" the", " The", " THE"}
    assert search(GPT2, "é")["text"].str.lower().str.contains("é").all()
    assert search(GPT2, "^ $", "regex")["id"].tolist() == [220]
    assert search(GPT2, "âĢ")["id"].tolist() == [447]


@pytest.mark.openai
def test_the_spelling_of_a_partial_character_is_not_its_text():
    assert len(search("o200k_base", "8")) == 291
    assert search("demo-sp-bpe", "x")["piece"].str.startswith("<0x").sum() == 2  # x and X
    assert len(search("demo-sp-bpe", "<0x")) == 256


def test_text_is_also_sought_in_pieces():
    found = search("demo-byte-bpe", "Ġthe", match_case=True)
    assert " the" in found["text"].tolist()
    assert found["text"].str.contains(" the").all()


@pytest.mark.parametrize(
    ("query", "by", "message"),
    [
        ("(", "regex", "pattern cannot be used"),
        ("(?=a)", "regex", "no look-around"),
        ("(a{1000}){1000}", "regex", "pattern cannot be used"),
        ("five", "id", "not an id"),
        ("-1", "id", "not an id"),
        ("e", "bytes", "not bytes in hex"),
        ("a" * 1001, "text", "the limit is 1,000"),
        ("a", "sound", "Choose one of"),
    ],
)
def test_bad_searches(query, by, message):
    with pytest.raises(ExplorerError, match=message):
        search("bytes", query, by)


def test_patterns_cannot_run_for_long(monkeypatch):
    assert search(holding("a" * 200 + "!", "aa"), "^(a+)+$", "regex")["id"].tolist() == [1]
    monkeypatch.setattr(limits, "SEARCH_SECONDS", -1)
    with pytest.raises(ExplorerError, match="was stopped"):
        search("bytes", "a", "regex")


@pytest.mark.hub
def test_a_word_and_its_variants():
    found = look_up("the", GPT2).set_index("variant")["ids"].to_dict()
    assert found == {
        **{
            "the": [1169],
            " the": [262],
            "The": [464],
            " The": [383],
            "THE": [10970],
            " THE": [3336],
        }
    }
