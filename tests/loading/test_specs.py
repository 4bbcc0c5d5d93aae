"""Names and live objects."""

import subprocess
import sys

import pytest
import sentencepiece
import tiktoken
import tokenizers

import explorer
from explorer import ExplorerError
from explorer.loading import catalogue, load_all
from explorer.loading.sources import Repo
from explorer.loading.spec import Encoding, parse
from tests.data import GOLDEN


@pytest.mark.openai
def test_model_names_give_their_encodings():
    assert explorer.load("gpt-4o").encode("owl") == tiktoken.get_encoding("o200k_base").encode(
        "owl"
    )
    assert explorer.load("gpt2").describe()["source"] == "OpenAI's r50k_base"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("smollm2_135m_instruct", "Did you mean HuggingFaceTB/SmolLM2-135M-Instruct"),
        ("roberta-huge", "named 'roberta-huge'. Give a Hub id"),
        ("", "Give a Hub id"),
        ("/no/such/file", "no file or folder /no/such/file"),
        ("https://example.org/ranks.tiktoken", "web address"),
        ("sp:demo-byte-bpe", "no SentencePiece model. Leave out sp:"),
        (42, "from a int"),
        ([], "at least one"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.load(spec)


def test_every_catalogue_name_reads_without_the_disk():
    listed = {spec for specs in catalogue.SETS.values() for spec in specs}
    assert listed | set(catalogue.BUILT_IN) <= set(catalogue.ENTRIES)
    assert all(parse(spec, local=False) for spec in catalogue.ENTRIES)


def test_with_local_paths_off_a_folder_is_a_hub_id(monkeypatch):
    monkeypatch.chdir(GOLDEN)
    assert parse("canary/en", local=False).target == Repo("canary/en")
    assert parse("https://huggingface.co/a/b/tree/v2").target == Repo("a/b", "", "v2")


@pytest.mark.parametrize(
    ("spec", "target"),
    [
        ("bert-base-uncased", Repo("google-bert/bert-base-uncased")),
        ("roberta-large@v1", Repo("FacebookAI/roberta-large", "", "v1")),
        ("T5-small", Repo("google-t5/t5-small")),
        ("GPT-4o", Encoding("o200k_base")),
        ("huggingface.co/a/b", Repo("a/b")),
        ("https://huggingface.co/t5-small/tree/main", Repo("google-t5/t5-small")),
        ("https://huggingface.co/a/b?library=transformers", Repo("a/b")),
        ("https://hf.co/a/b/tree/main/text/inner/", Repo("a/b", "text/inner")),
        ("https://huggingface.co/a/b/blob/refs/pr/3/m.gguf", Repo("a/b", "m.gguf", "refs/pr/3")),
        ("https://huggingface.co/a/b/resolve/v1/m.gguf?download=true", Repo("a/b", "m.gguf", "v1")),
    ],
)
def test_names_and_addresses_as_people_copy_them(spec, target):
    assert parse(spec).target == target


def test_a_live_object_is_not_changed():
    path = catalogue.BUILT_IN_FOLDER / "demo-wordpiece/tokenizer.json"
    live = tokenizers.Tokenizer.from_file(str(path))
    live.enable_padding(length=50)
    before = live.to_str()
    tokenizer = explorer.load(live)
    assert len(tokenizer.encode("the", parse_special=False)) == 1
    tokenizer.with_added_tokens(["[SELF]"])
    assert (live.to_str(), live.encode_special_tokens) == (before, False)


def test_live_objects_of_the_other_libraries():
    from transformers import AutoTokenizer, CTRLTokenizer

    text = "Hello world,\nagain"
    processor = sentencepiece.SentencePieceProcessor(str(GOLDEN / "lingua/sp_bytefallback.model"))
    ranks = {bytes([value]): value for value in range(256)}
    for live in (
        processor,
        tiktoken.Encoding("own", pat_str=r"[\s\S]", mergeable_ranks=ranks, special_tokens={}),
        CTRLTokenizer(GOLDEN / "ctrl/vocab.json", GOLDEN / "ctrl/merges.txt"),
        AutoTokenizer.from_pretrained(catalogue.BUILT_IN_FOLDER / "demo-wordpiece"),
    ):
        [tokenizer] = load_all(live)
        assert tokenizer.encode(text, add_special_tokens=True) == live.encode(text)


def test_a_selection_has_distinct_names_and_a_limit():
    assert [each.name for each in load_all(["bytes", "bytes"])] == ["bytes", "bytes (2)"]
    assert load_all({"raw": "bytes"})[0].tokenize("a").name == "raw"
    with pytest.raises(ExplorerError, match="the limit is 12"):
        load_all(["bytes"] * 13)


def test_first_tokens_need_no_heavy_import():
    script = (
        "import sys, explorer; explorer.load('demo-byte-bpe').tokenize('a').segments;"
        "print({'streamlit', 'transformers', 'pandas', 'altair'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
