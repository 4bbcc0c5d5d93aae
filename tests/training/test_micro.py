"""The MicroTokenizer recipe."""

import json

import pytest

import explorer
from explorer import ExplorerError
from explorer.corpus import Upload
from tests.families import LINES

ROWS = [json.dumps({"turns": [{"text": f" {line} "}, {"text": ""}]}) for line in LINES]
CHAT = Upload("chat.jsonl", "\n\n".join(ROWS).encode())


def micro(corpus=CHAT, **options):
    return explorer.train(corpus, "micro", 600, **options)


def check_speakers_and_frame(tokenizer):
    assert tokenizer.tokenize("[SELF]안녕[OTHER]").kinds.count("special") == 2
    for max_length in (5, 40):
        options = {"add_special_tokens": True, "max_length": max_length}
        [ids] = tokenizer.encode_batch(["안녕하세요 " * 50], **options)
        assert ids == tokenizer.encode("안녕하세요 " * 50, **options)
        assert (len(ids), ids[0], ids[-1]) == (max_length, tokenizer.bos_id, tokenizer.eos_id)


def test_the_fallback():
    tokenizer = micro(prefer_hf=False)
    check_speakers_and_frame(tokenizer)
    assert tokenizer.vocabulary.pieces[:4] == ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    assert {len(data) for data in tokenizer.vocabulary.bytes[4:260]} == {1}
    assert (tokenizer.encode("", add_special_tokens=True), tokenizer.n_words) == ([2, 3], 600)
    assert 3 in tokenizer.encode("[SEP]") and 3 not in tokenizer.encode(
        "[SEP]", parse_special=False
    )
    record = tokenizer.describe()["training"]
    assert (record["mode"], record["documents"]) == ("bpe", len(LINES))


@pytest.mark.hub
def test_a_hub_tokenizer_that_works_is_used_and_one_that_loses_korean_is_not():
    tokenizer = micro(hub_id="FacebookAI/roberta-base")
    check_speakers_and_frame(tokenizer)
    assert (tokenizer.describe()["training"]["mode"], tokenizer.n_words) == ("hf", 50267)
    record = micro(hub_id="google-t5/t5-small").describe()["training"]
    assert record["mode"] == "bpe" and "fails the smoke test" in record["reason"]


def test_when_the_hub_fails_the_saved_file_is_reused(tmp_path):
    first = micro(prefer_hf=False, save_dir=tmp_path)
    saved = (tmp_path / "tokenizer.json").read_bytes()
    again = micro(["other text"], hub_id="no such name", save_dir=tmp_path)
    assert again.encode(LINES[0]) == first.encode(LINES[0])
    assert "no such name could not be used" in again.describe()["source"]
    assert "was reused" in again.describe()["source"]
    assert (tmp_path / "tokenizer.json").read_bytes() == saved


def test_a_broken_saved_file_is_not_overwritten_unasked(tmp_path):
    (tmp_path / "tokenizer.json").write_text('{"model"')
    with pytest.raises(ExplorerError, match="ask to overwrite"):
        micro(prefer_hf=False, save_dir=tmp_path)
    assert micro(prefer_hf=False, save_dir=tmp_path, overwrite=True).n_words == 600


def test_a_bad_row_is_named_by_its_line():
    with pytest.raises(ExplorerError, match=r"line 3.*turns"):
        micro(Upload("chat.jsonl", f'{ROWS[0]}\n\n{{"id": 1}}\n'.encode()), prefer_hf=False)
