"""Every kind trains, keeps the promise, and saves files that its own library opens."""

import json
from functools import cache

import pytest
import sentencepiece
import tokenizers
from hypothesis import given
from tokenizers.implementations import SentencePieceBPETokenizer

import explorer
from explorer import ExplorerError
from explorer.corpus import Upload
from explorer.training import KINDS
from tests.data import GOLDEN, HARD, golden, hard_text
from tests.families import LINES, texts
from tests.test_contract import check_contract

PROBES = [*LINES[::7], "Zowl 42 🦉\n\t[SELF] <unk>"]
OWLS = HARD["train-size-not-as-asked-1"]["make"]["corpus_lines"] * 5


@cache
def trained(kind):
    if kind == "canary":
        return explorer.train(
            {lang: GOLDEN / f"corpus/{lang}.txt" for lang in ("en", "de")}, kind, 200
        )
    return explorer.train(LINES, kind, 2500, **{"prefer_hf": False} if kind == "micro" else {})


@pytest.mark.parametrize("kind", KINDS)
@given(text=texts)
def test_the_contract_holds(kind, text):
    check_contract(trained(kind), text, add_special_tokens=True)


@pytest.mark.parametrize("kind", KINDS)
def test_saved_files_give_the_same_ids_here_and_in_their_library(kind, tmp_path):
    from transformers import AutoTokenizer

    ours = trained(kind)
    ours.save(tmp_path)
    again, expected = explorer.load(tmp_path), ours.encode_batch(PROBES, add_special_tokens=True)
    assert again.encode_batch(PROBES, add_special_tokens=True) == expected
    assert again.describe()["training"] == ours.describe()["training"]
    assert again.describe()["training"]["size"] == len(ours.vocabulary)
    if kind == "canary":
        english = tmp_path / "canary.en.model"
        local = sentencepiece.SentencePieceProcessor(str(english)).encode("Hello world")
        assert ours.text_to_ids("Hello world", "en") == [1152 + i for i in local]
    elif kind in ("sp-bpe", "unigram"):
        assert (
            sentencepiece.SentencePieceProcessor(str(tmp_path / "tokenizer.model")).encode(PROBES)
            == expected
        )
    else:
        library = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
        assert [found.ids for found in library.encode_batch(PROBES)] == expected
        assert AutoTokenizer.from_pretrained(tmp_path)(PROBES)["input_ids"] == expected


def test_byte_bpe_equals_the_librarys_own_and_loses_nothing():
    library = tokenizers.ByteLevelBPETokenizer()
    library.train_from_iterator(LINES, 2500, show_progress=False)
    assert trained("byte-bpe").encode_batch(PROBES) == [e.ids for e in library.encode_batch(PROBES)]
    case, small = HARD["train-without-alphabet-1"], explorer.train(iter(OWLS), vocab_size=300)
    assert small.decode(small.encode(case["text"])) == case["right_result"]["decoded"]


@pytest.mark.parametrize(("kind", "case"), [("byte-bpe", 2), ("sp-bpe", 3)])
def test_the_real_size_is_stated(kind, case):
    result = explorer.train(OWLS, kind, 5000)
    size = HARD[f"train-size-not-as-asked-{case}"]["right_result"]["size"]
    assert (len(result.vocabulary), result.name) == (size, f"{kind}-{size}")
    assert "too small for the 5,000" in result.describe()["source"]


def test_wordpiece_says_that_it_is_not_reproducible():
    assert "not reproducible" in trained("wordpiece").describe()["source"]


def test_no_line_is_skipped():
    case = HARD["train-skips-long-lines-1"]
    assert explorer.train([hard_text(case)], "sp-bpe", 60).n_words == case["right_result"]["size"]
    assert "unknown" not in explorer.train(["owl", "x ▅ z"], "sp-bpe", 60).tokenize("xz").kinds
    assert "ab" * 8 in explorer.train(["ab" * 200_000], "sp-bpe", 20).vocabulary.pieces


def test_byte_fallback():
    assert (
        explorer.train(OWLS, "unigram", 300, byte_fallback=True).tokenize("🦉").kinds[1:]
        == ["byte"] * 4
    )


def test_sentencepiece_bpe_options_and_loose_files(tmp_path):
    options = {"unk_token": "[?]", "replacement": "_", "add_prefix_space": False, "fuse_unk": True}
    ours = explorer.train(
        GOLDEN / "corpus/en.txt", "sentencepiece-bpe", 200, initial_alphabet=["é"], **options
    )
    assert ours.tokenize("é世界").pieces == ["é", "[?]"]
    ours.save(tmp_path)
    loose = [str(tmp_path / name) for name in ("vocab.json", "merges.txt")]
    assert SentencePieceBPETokenizer.from_file(*loose, **options).encode(
        LINES[60]
    ).ids == ours.encode(LINES[60])
    assert explorer.load(loose, **options).encode(LINES[60]) == ours.encode(LINES[60])


def test_dropout_samples_only_when_asked_for():
    sampling = explorer.train(OWLS, "sentencepiece-bpe", 80, dropout=0.5)
    assert len({len(sampling.encode(OWLS[0])) for _ in range(40)}) > 1
    assert len({len(trained("sentencepiece-bpe").encode(OWLS[0])) for _ in range(40)}) == 1


def test_canary_has_nemos_special_ids_and_builds_prompts():
    [case] = [case for case in golden("canary.json")["cases"] if case["id"] == "v2_inference"]
    prompt = explorer.encode_dialog(trained("canary"), case["input"]["turns"], "canary2")
    assert prompt.input_ids == case["upstream"]["input_ids"]
    assert trained("canary").n_words == 1152 + 2 * 200


@pytest.mark.parametrize(
    ("corpus", "kind", "size", "options", "message"),
    [
        ([" ", ""], "byte-bpe", 300, {}, "no text to train on"),
        ([], "unigram", 300, {}, "no text to train on"),
        (OWLS, "byte-bpe", 50, {}, "below the alphabet.* at least 256"),
        (OWLS, "sp-bpe", 10, {}, "below the alphabet"),
        (OWLS, "unigram", 100, {"byte_fallback": True}, "below the alphabet"),
        (OWLS, "wordpiece", 10, {}, "below the alphabet"),
        (OWLS, "byte-bpe", 10**9, {}, "the limit is 1,000,000"),
        (OWLS, "bpe", 300, {}, "Choose from: byte-bpe"),
        (OWLS, "byte-bpe", 300, {"dropout": 0.1}, "no option dropout"),
        (OWLS, "sentencepiece-bpe", 300, {"dropout": 2}, "from 0 to 1"),
        (OWLS, "canary", 100, {}, "a corpus a language"),
        ({"en": OWLS, "de": [""]}, "canary", 100, {}, "for de has no text"),
        (
            Upload("a.jsonl", b'{"text": "a"}\n{"text": 5}\n'),
            "byte-bpe",
            300,
            {},
            "a.jsonl, line 2",
        ),
    ],
)
def test_bad_input(corpus, kind, size, options, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.train(corpus, kind, size, **options)


def test_a_full_folder_is_refused_before_any_text_is_read(tmp_path):
    explorer.train(OWLS, vocab_size=260, save_dir=tmp_path)
    lines = iter(OWLS)
    with pytest.raises(ExplorerError, match="already holds"):
        explorer.train(lines, vocab_size=270, save_dir=tmp_path)
    explorer.train(lines, vocab_size=270, save_dir=tmp_path, overwrite=True)
    record = json.loads((tmp_path / "tokenizer_config.json").read_bytes())["training"]
    assert (record["documents"], explorer.load(tmp_path).n_words) == (len(OWLS), 270)
