"""Texts on which the libraries' own offsets, tokens or counts mislead."""

import json

import pytest

import explorer
from explorer.loading.files import File
from tests.data import HARD, hard_text
from tests.families import family

pytestmark = pytest.mark.hub


def load(case):
    route, _, repo = case["tokenizer"].partition(":")
    return explorer.load({"spm": f"sp:{repo}", "tiktoken": "r50k_base"}.get(route, repo))


def cut_of(case_id, **options):
    case = HARD[case_id]
    return load(case).tokenize(hard_text(case), **options), case["right_result"]


READINGS = {
    "shown": lambda cut: "".join(segment.text for segment in cut.segments),
    "cleaned_text": lambda cut: cut.text,
    "ids": lambda cut: cut.ids,
    "hf_ids": lambda cut: cut.ids,
    "count": len,
    "tokens": lambda cut: cut.pieces,
    "spans": lambda cut: list(map(list, cut.spans)),
    "byte_spans": lambda cut: list(map(list, cut.byte_spans)),
    "slices": lambda cut: cut.substrings,
    "token_bytes_hex": lambda cut: [data.hex() for data in cut.to_frame()["bytes"]],
    "dropped_char_indices": lambda cut: cut.dropped,
    "unknown_count": lambda cut: cut.kinds.count("unknown"),
    "is_special": lambda cut: [int(kind == "special") for kind in cut.kinds],
}
KINDS = (
    *("split-character", "decode-per-token", "trim-offsets", "metaspace-overlap", "surrogates"),
    *("leading-control-shifts-offsets", "normalizer-expands", "normalizer-leaves-gap"),
    *("byte-missing-from-vocab", "sentencepiece-offset-units", "unknown-looks-known"),
    *("autotokenizer-differs-from-json", "json-differs-from-sentencepiece", "corpus-splitlines"),
    *("special-mask-misses-typed-token", "textarea-crlf", "baked-truncation-padding"),
)


@pytest.mark.parametrize("case_id", [i for i, case in HARD.items() if case["kind"] in KINDS])
def test_right_result(case_id):
    cut, right = cut_of(case_id, add_special_tokens=case_id.startswith("baked"))
    expected = {key: value for key, value in right.items() if key in READINGS}
    assert expected
    assert {key: READINGS[key](cut) for key in expected} == expected


def test_composed_marks_join_their_token_and_stripped_ones_are_dropped():
    composed, _ = cut_of("normalizer-leaves-gap-2")
    assert (composed.spans, composed.dropped) == ([(0, 1), (1, 4)], [])
    stripped, _ = cut_of("normalizer-leaves-gap-1")
    assert (stripped.spans, stripped.dropped) == ([(0, 4)], [4])


def test_tokens_from_one_character_share_a_segment():
    cut, _ = cut_of("normalizer-expands-1")
    assert [(s.text, s.tokens) for s in cut.segments] == [
        ("add", [0]),
        (" ½", [1, 2, 3]),
        (" cup", [4]),
    ]


def test_spans_after_a_missing_byte_do_not_shift():
    cut, _ = cut_of("byte-missing-from-vocab-1")
    assert cut.spans == [(0, 1), (2, 3), (3, 4), (4, 7)]
    partly = load(HARD["byte-missing-from-vocab-1"]).tokenize("a\U00040000b")
    assert [segment.role for segment in partly.segments] == ["token", "damaged", "token"]


def test_a_word_after_an_added_token_keeps_its_first_letter():
    case = HARD["prefix-space-after-added-token-1"]
    files = load(case).files()
    content = json.loads(files["tokenizer.json"])
    content["pre_tokenizer"]["add_prefix_space"] = content["post_processor"]["add_prefix_space"] = (
        True
    )
    cut = explorer.load(File("tokenizer.json", json.dumps(content).encode())).tokenize(case["text"])
    assert list(cut.spans[2]) == case["right_result"]["span"]


@pytest.mark.parametrize("name", ["demo-sp-bpe", "llama2"])
def test_fallback_bytes_share_a_segment(name):
    cut = family(name)[0].tokenize("owl 🦉")
    last = cut.segments[-1]
    group = {"char": last.text, "pieces": [cut.pieces[i] for i in last.tokens]}
    assert group == HARD["byte-fallback-empty-spans-1"]["right_result"]["group"]
    assert cut.kinds[-4:] == ["byte"] * 4


@pytest.mark.parametrize("number", [1, 2])
def test_the_model_file_is_another_tokenizer_than_the_json(number):
    case = HARD[f"json-differs-from-sentencepiece-{number}"]
    raw = explorer.load("sp:FacebookAI/xlm-roberta-base")
    assert raw.tokenize(case["text"]).pieces == case["right_result"]["sentencepiece_pieces"]
    assert (raw.describe()["library"], load(case).describe()["library"]) == (
        "sentencepiece",
        "tokenizers",
    )


def test_raw_sentencepiece_ids_are_told_from_the_models():
    case = HARD["raw-sentencepiece-ids-are-not-model-ids-1"]
    assert load(case).encode(case["text"]) == case["naive_result"]["model_ids"]
    model = explorer.load("FacebookAI/xlm-roberta-base")
    assert model.encode(case["text"]) == case["right_result"]["model_ids"]


def test_transformers_reading_is_there_when_asked_for():
    case = HARD["autotokenizer-differs-from-json-1"]
    auto = explorer.load("transformers:HuggingFaceTB/SmolLM2-135M-Instruct")
    assert auto.encode(case["text"]) == case["naive_result"]["ids"]
    assert "transformers" in auto.describe()["source"]


@pytest.mark.openai
def test_special_token_names_are_one_switch():
    case = HARD["special-text-raises-1"]
    for tokenizer in (load(case), explorer.load("openai-community/gpt2")):
        assert tokenizer.encode(case["text"]) == case["right_result"]["ids_as_special"]
        assert (
            tokenizer.encode(case["text"], parse_special=False)
            == case["right_result"]["ids_as_text"]
        )


@pytest.mark.parametrize("number", [1, 2])
def test_special_tokens_that_survive_the_switch_are_flagged(number):
    cut, right = cut_of(f"special-survives-split-mode-{number}", parse_special=False)
    flagged = [i for i, kind in zip(cut.ids, cut.kinds, strict=True) if kind == "special"]
    assert flagged == right["added_ids_still_present"]
    assert "still" in cut.warnings[0]


def test_cleaning_is_reported():
    assert "U+FFFD" in cut_of("surrogates-1")[0].warnings[0]


@pytest.mark.openai
def test_a_run_that_overflows_tiktoken_is_named():
    with pytest.raises(explorer.ExplorerError, match="1,100,000 whitespace"):
        cut_of("tiktoken-long-whitespace-1")


def test_stored_settings_are_switched_off_and_reported():
    off = load(HARD["baked-truncation-padding-1"]).describe()["switched_off"]
    assert (off["truncation"]["max_length"], off["padding"]["length"]) == (128, 128)
    case = HARD["bpe-dropout-1"]
    content = json.loads(load(case).files()["tokenizer.json"])
    content["model"]["dropout"] = 0.3
    tokenizer = explorer.load(File("tokenizer.json", json.dumps(content).encode()))
    assert {len(tokenizer.encode(case["text"])) for _ in range(40)} == {7}
    assert tokenizer.describe()["switched_off"] == {"dropout": pytest.approx(0.3)}


def test_sizes_and_special_tokens():
    whisper = load(HARD["vocab-size-1"])
    assert (len(whisper.vocabulary), whisper.n_words) == (51865, 51865)
    assert (len(whisper.added_tokens), len(whisper.special_tokens)) == (1608, 107)
    assert len(load(HARD["special-token-list-1"]).special_tokens) == 17


@pytest.mark.parametrize(
    ("repo", "roles"),
    [
        ("openai-community/gpt2", (50256, 50256, None, None)),
        ("FacebookAI/roberta-base", (0, 2, 1, None)),
        ("FacebookAI/xlm-roberta-base", (0, 2, 1, 3)),
        ("google-bert/bert-base-uncased", (101, 102, 0, 100)),
        ("google-t5/t5-small", (None, 1, 0, 2)),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", (1, 2, 2, None)),
    ],
)
def test_roles(repo, roles):
    tokenizer = explorer.load(repo)
    assert (tokenizer.bos_id, tokenizer.eos_id, tokenizer.pad_id, tokenizer.unk_id) == roles


def test_a_word_has_the_same_bytes_in_every_family():
    def bytes_of(repo, *pieces):
        frame = explorer.load(repo).vocabulary.to_frame().set_index("piece")
        return frame.loc[list(pieces), "bytes"].tolist()

    assert bytes_of("openai-community/gpt2", "Ġthe", "ing") == [b" the", b"ing"]
    assert bytes_of("google-t5/t5-small", "▁the", "ing") == [b" the", b"ing"]
    assert bytes_of("google-bert/bert-base-uncased", "the", "##ing", "a", ",", "山") == [
        *(b" the", b"ing", b" a", b",", "山".encode())
    ]


@pytest.mark.parametrize(
    ("text", "spans", "dropped"),
    [
        ("½\x01", [(0, 1), (0, 1), (0, 1)], [1]),
        ("½\x01\x02a", [(0, 1), (0, 1), (0, 1), (3, 4)], [1, 2]),
        ("\x01½\x01", [(0, 2), (0, 2), (1, 2)], [0, 2]),
        ("…\x01", [(0, 0), (0, 1)], [1]),
    ],
)
def test_an_expansion_does_not_spill_onto_a_removed_character(text, spans, dropped):
    cut = explorer.load("google-t5/t5-small").tokenize(text)
    assert (cut.spans, cut.dropped) == (spans, dropped)


def test_a_pair_of_surrogates_is_its_character():
    tokenizer = explorer.load("bytes")
    cut = tokenizer.tokenize("\ud83e\udd89")
    assert (cut.text, cut.ids, cut.warnings) == ("🦉", list("🦉".encode()), ())
    lone = tokenizer.tokenize("\udd89\ud83e\udd89")
    assert (lone.text, len(lone.warnings)) == ("\ufffd🦉", 1)
