"""A GGUF file gives llama.cpp's ids."""

import os
import random
import sys
import unicodedata
from functools import cache
from pathlib import Path

import pytest

import explorer
from explorer.backends.llama_cpp.splitting import SPLITTINGS
from explorer.core.byte_symbols import BYTE_OF_SYMBOL
from tests import llama_cpp, makers
from tests.data import hard_texts
from tests.families import AWKWARD, LINES, NAMES

WITH_ANSWERS = ["deepseek-coder", "deepseek-llm", "falcon", "gpt-2", "llama-spm", "mpt", "phi-3"]
WITH_ANSWERS += ["refact", "starcoder"]
MORE = [
    *"~`$^_/'\\\r\v\f\x85\x1c",
    "'S",
    "'ſ",
    "'Ll",
    "HTTPServer",
    "ÉcoleÉ",
    "🫩",
    "\u1c89",
    "\u202f",
]
MORE += ["<b>", "b>>a", "<b>>a", "<|end|>", "<start_of_turn>", "\n\n", "\n\n\n\n", "   ", "7", "a"]


def theirs(name):
    return Path(os.environ["GGUF_DIR"], f"ggml-vocab-{name}.gguf")


def assert_answers(tokenizer, name):
    texts = Path(f"{theirs(name)}.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    answers = Path(f"{theirs(name)}.out").read_text().split("\n")[:-1]
    assert len(texts) > 40
    expected = [list(map(int, line.split())) for line in answers]
    assert tokenizer.encode_batch(texts, parse_special=False) == expected


@cache
def mixed_text(parts=12_000):
    """Sentences in many scripts, awkward strings and characters from all of Unicode."""
    rng = random.Random(0)
    characters = [
        c
        for c in map(chr, range(sys.maxunicode))
        if unicodedata.category(c)[1] not in "nso" or c < "\u3400"
    ]
    pools = [AWKWARD, NAMES, MORE, MORE, characters, " ".join(LINES).split()]
    return "\n".join(LINES) + "".join(rng.choice(rng.choice(pools)) for _ in range(parts))


def flores():
    paths = sorted(Path(os.environ["FLORES_DIR"]).glob("devtest/*"))
    return "\n".join(line for p in paths for line in p.read_text("utf-8").split("\n")[:100])


def assert_same_ids(path, text, parse_special=True):
    tokenizer = explorer.load(path)
    ours = tokenizer.tokenize(text, parse_special=parse_special)
    expected = llama_cpp.tokenize(path, text, parse_special)
    pairs = enumerate(zip([*ours.ids, None], [*expected, None], strict=False))
    if (at := next((i for i, (a, b) in pairs if a != b), None)) is not None:
        start = ours.starts[min(at, len(ours) - 1)]
        pytest.fail(
            f"They part in {text[max(0, start - 8) : start]!a} + {text[start : start + 12]!a}"
        )


@pytest.mark.gguf
@pytest.mark.parametrize("name", WITH_ANSWERS)
def test_its_own_test_files(name):
    assert_answers(explorer.load(theirs(name)), name)


@pytest.mark.gguf
@pytest.mark.flores
@pytest.mark.llama_cpp
@pytest.mark.parametrize("name", [*WITH_ANSWERS, "baichuan", "gpt-neox"])
def test_real_vocabularies_in_many_scripts(name):
    assert_same_ids(theirs(name), "\n".join([flores(), mixed_text(3000), *hard_texts(2000)]))
    framed = explorer.load(theirs(name)).encode("Hi", add_special_tokens=True)
    assert framed == llama_cpp.tokenize(theirs(name), "Hi", framed=True)


@pytest.mark.gguf
@pytest.mark.flores
@pytest.mark.makers
@pytest.mark.llama_cpp
@pytest.mark.parametrize(
    ("maker", "pre"),
    [("Llama 3", "llama-bpe"), ("Qwen", "qwen2"), ("Llama 4", "llama4"), ("Tekken", "tekken")],
)
def test_current_models(maker, pre, tmp_path):
    path = llama_cpp.convert(tmp_path / "m.gguf", explorer.load(makers.path(maker)), pre)
    if Path(f"{theirs(pre)}.inp").exists():
        assert_answers(explorer.load(path), pre)
    assert_same_ids(path, f"{flores()}<|eot_id|><|im_end|>[INST]<|eot|>{mixed_text(3000)}")


@cache
def every_pair():
    """Any two bytes merge, so a split in another place gives other ids."""
    merges = [f"{left} {right}" for left in BYTE_OF_SYMBOL for right in BYTE_OF_SYMBOL]
    random.Random(0).shuffle(merges)
    # No merge makes the last entry: only a look-up of the whole word finds it.
    return [*BYTE_OF_SYMBOL, *(merge.replace(" ", "") for merge in merges), "Ġthe"], merges


@pytest.mark.llama_cpp
@pytest.mark.parametrize("pre", SPLITTINGS)
def test_each_pre_tokenizer_splits_as_it_does(pre, tmp_path):
    tokens, merges = every_pair()
    path = llama_cpp.write(
        tmp_path / "m.gguf", "gpt2", tokens, [1] * len(tokens), pre=pre, merges=merges
    )
    is_first_name = pre == next(name for name in SPLITTINGS if SPLITTINGS[name] == SPLITTINGS[pre])
    text = mixed_text(12_000 if is_first_name else 1000)
    ours = explorer.load(path).encode(text, add_special_tokens=True)
    if ours != llama_cpp.tokenize(path, text, framed=True):
        assert_same_ids(path, text)
        pytest.fail("The frames differ.")


@pytest.mark.llama_cpp
@pytest.mark.parametrize("parse_special", [True, False])
@pytest.mark.parametrize("name", llama_cpp.SHAPES)
def test_added_tokens_are_matched_as_it_matches_them(name, parse_special):
    assert_same_ids(llama_cpp.shape(name), mixed_text(), parse_special)


@pytest.mark.llama_cpp
def test_names_that_it_gives_a_type_of_its_own(tmp_path):
    names = ["<|return|>", "<|call|>", "<|end|>", "<|start|>", "<|im_end|>", "<|fim_prefix|>"]
    for special in (True, False):
        added = explorer.load("demo-byte-bpe").with_added_tokens(names, special=special)
        path = llama_cpp.convert(tmp_path / f"{special}.gguf", added, "gpt-4o")
        assert_same_ids(path, " a".join(names), parse_special=False)


@pytest.mark.llama_cpp
@pytest.mark.parametrize("name", llama_cpp.SHAPES)
def test_it_opens_what_is_saved(name, tmp_path):
    added = explorer.load(llama_cpp.shape(name)).with_added_tokens(["[SELF]", "für"])
    added.save(tmp_path)
    text = "the[SELF] für " + LINES[20]
    expected = llama_cpp.tokenize(tmp_path / "tokenizer.gguf", text, framed=True)
    assert added.encode(text, add_special_tokens=True) == expected
