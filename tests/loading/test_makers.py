"""Makers' own files, with no options, against their own packages."""

import json
import os
import random
from pathlib import Path

import pytest
import tiktoken

import explorer
from explorer import ExplorerError
from explorer.assets import ASSETS
from explorer.backends.common import patterns
from explorer.errors import OptionError
from explorer.loading.files import File
from tests import makers
from tests.data import hard_texts
from tests.families import AWKWARD, LINES
from tests.loading.test_files import SINGLE_BYTES, ranks

pytestmark = pytest.mark.makers


@pytest.mark.flores
@pytest.mark.parametrize("name", makers.FILES)
def test_ids_special_tokens_and_roles_are_the_makers(name):
    ours, theirs = explorer.load(makers.path(name)), makers.reference(name)
    paths = sorted(Path(os.environ["FLORES_DIR"]).glob("devtest/*"))
    texts = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    # Meta cuts runs of 25,000 characters first, to spare its own library.
    texts += [*hard_texts(25_000), *AWKWARD, "a<|eot_id|><|eot|>b<|im_end|>[INST]</s>"]
    # Mistral's code never matches a name in text.
    found = ours.encode_batch(texts, parse_special=name != "Tekken")
    assert [
        text for text, ids in zip(texts, found, strict=True) if ids != theirs.encode(text)
    ] == []
    assert theirs.special_tokens.items() <= ours.special_tokens.items() | {("<unk>", 0)}
    assert (ours.bos_id, ours.eos_id, ours.pad_id) == theirs.roles
    assert ours.describe()["assumed"] == {}


def test_values_that_were_wrong():
    llama_3, llama_4, qwen = (explorer.load(makers.path(n)) for n in ("Llama 3", "Llama 4", "Qwen"))
    assert [each.name for each in (llama_3, llama_4, qwen)] == ["Llama 3", "Llama 4", "Qwen"]
    assert llama_4.encode("नमस्ते") == [1479, 2511, 23194, 790]
    assert llama_3.encode("<|eot_id|>", add_special_tokens=True) == [128000, 128009]
    assert (llama_3.n_words, llama_4.n_words, qwen.n_words) == (128256, 202048, 151851)
    assert qwen.decode([151643]) == "<|endoftext|>"
    assert qwen.tokenize("cafe\u0301 x").spans == [(0, 2), (2, 5), (5, 7)]
    assert explorer.load(makers.path("Tekken")).encode("[INST]", add_special_tokens=True) == [1, 3]


def test_linguas_factory_keeps_linguas_rules():
    by_lingua = explorer.build_tokenizer("tiktoken", makers.path("Qwen"))
    assert by_lingua.decode([151643]) == "<|begin_of_text|>"
    assert by_lingua.describe()["pre_tokenizer"] == f"Split({patterns.LINGUA})"
    assert by_lingua.describe()["normalizer"] is None


def unknown_copy(tokenizer, keep=lambda data: True):
    """Its first entries as a rank file, which no hash gives away."""
    vocabulary = tokenizer.vocabulary
    entries = zip(vocabulary.bytes, vocabulary.kinds, strict=True)
    kept = [data for data, kind in entries if kind != "special" and (len(data) < 2 or keep(data))]
    return File("tokenizer.model", ranks(kept[:-1]))


@pytest.mark.openai
@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("Llama 3", "lingua"),
        ("Qwen", "qwen"),
        ("Llama 4", "o200k"),
        ("Tekken", "tekken"),
        ("r50k_base", "gpt2"),
    ],
)
def test_an_unknown_rank_file_gets_the_pattern_that_its_entries_show(name, pattern):
    found = explorer.load(
        unknown_copy(explorer.load(makers.path(name) if name in makers.FILES else name))
    )
    assert found.describe()["assumed"]["pattern"] == patterns.BY_NAME[pattern]
    assert len(found.special_tokens) == (256 if pattern == "lingua" else 0)


def test_entries_that_fit_no_pattern_need_one():
    phrases = dict.fromkeys(
        line[at : at + 9].encode() for line in LINES[:80] for at in range(0, 50, 3)
    )
    file = File("r", ranks([*SINGLE_BYTES, *(phrase for phrase in phrases if len(phrase) > 1)]))
    with pytest.raises(OptionError, match=r"No pattern .* fits .* option pattern") as refusal:
        explorer.load(file)
    assert (refusal.value.option, refusal.value.choices[0]) == ("pattern", "gpt2")
    assert explorer.load(file, pattern="o200k").special_tokens == {}


def test_entries_that_fit_several_patterns_need_one():
    rng = random.Random(0)
    words = {bytes(rng.choices(b"abcdefghijkl", k=6)) for _ in range(11_000)}
    with pytest.raises(OptionError, match=r"fit several .* gpt2, qwen, tekken"):
        explorer.load(File("r", ranks([*SINGLE_BYTES, *sorted(words)])))


@pytest.mark.parametrize("code", ["tokenization_kimi", "tokenization_other"])
def test_a_repo_with_its_own_code_never_gets_a_default_pattern(code, tmp_path):
    entries = [*SINGLE_BYTES, b" \xe4", b"ab"]
    (tmp_path / "tiktoken.model").write_bytes(ranks(entries))
    declared = {"258": {"content": "[BOS]", "special": True}, "260": {"content": "<think>"}}
    config = {
        "tokenizer_class": "TikTokenTokenizer",
        "auto_map": {"AutoTokenizer": [f"{code}.TikTokenTokenizer", None]},
        "added_tokens_decoder": declared,
        "bos_token": "[BOS]",
    }
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    if code == "tokenization_other":
        with pytest.raises(OptionError, match=r"tokenization_other\.py, which is never run"):
            explorer.load(tmp_path)
        return
    kimi = explorer.load(tmp_path)
    own = tiktoken.Encoding(
        "kimi",
        pat_str=patterns.KIMI,
        mergeable_ranks={data: rank for rank, data in enumerate(entries)},
        special_tokens={"[BOS]": 258, "<think>": 260},
    )
    text = "[BOS]ab 中文<think>"
    assert kimi.encode(text) == kimi.trace(text).ids == own.encode(text, allowed_special="all")
    assert 256 not in kimi.encode(text) and (kimi.bos_id, kimi.n_words) == (258, 258 + 256)


def test_a_word_is_a_patterns_name_and_never_an_expression():
    file = ASSETS / "tokenizers/demo-tiktoken/tokenizer.tiktoken"
    for name in "cl100k", "CL100K_base", "Llama 3", "gpt-2":
        tokenizer = explorer.load(file, pattern=name)
        assert tokenizer.decode(tokenizer.encode("Room 123456")) == "Room 123456"
    assert explorer.load(file, pattern="cl100k").pattern == patterns.CL100K
    for name in "o20k", "my pattern", "":
        with pytest.raises(ExplorerError, match=r"No pattern is named .* one of: gpt2"):
            explorer.load(file, pattern=name)
