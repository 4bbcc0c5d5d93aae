"""A tokenizer of each shape that a fast engine serves, with that engine's name."""

import json
import tempfile
from functools import cache

import tokenizers
from tokenizers import pre_tokenizers

import explorer
from tests import llama_cpp, makers
from tests.families import SHAPES, byte_level, family

WORDS = "tokenizers, each distinct word once"
SEARCHED = "NumPy, each distinct word once"
GGUF_FILES = {"gguf-gpt-2": "gpt-2", "gguf-qwen2": "qwen2"}
FAST_SHAPES = {
    "openai-community/gpt2": "gigatoken",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "gigatoken",
    "llama3": "gigatoken",
    "qwen2": "gigatoken",
    "r50k_base": "gigatoken",
    "cl100k_base": "gigatoken",
    "o200k_base": "gigatoken",
    **dict.fromkeys(makers.FILES, "gigatoken"),
    "demo-tiktoken": "gigatoken",
    **dict.fromkeys(GGUF_FILES, "gigatoken"),
    "gguf-llama3": "gigatoken",
    "gguf-missing-bytes": "gigatoken",
    "google-bert/bert-base-uncased": SEARCHED,
    "google-bert/bert-base-multilingual-cased": SEARCHED,
    "FacebookAI/xlm-roberta-base": SEARCHED,
    "google-t5/t5-small": SEARCHED,
    "demo-wordpiece": SEARCHED,
    "nvidia/canary-1b-v2": WORDS,
    "demo-sentencepiece-bpe": WORDS,
    "llama2": WORDS,
    "gemma": WORDS,
}


@cache
def tokenizer_of(name):
    if name == "qwen2":
        content = json.loads(SHAPES["qwen"]().to_str().replace(r"\\p{N}{1,3}", r"\\p{N}"))
        return explorer.load(tokenizers.Tokenizer.from_str(json.dumps(content)))
    if name == "digits":
        library = SHAPES["llama3"]()
        steps = [pre_tokenizers.Digits(True), pre_tokenizers.ByteLevel(add_prefix_space=False)]
        library.pre_tokenizer = pre_tokenizers.Sequence(steps)
        return explorer.load(library)
    if name == "missing-bytes-llama3":
        return explorer.load(byte_level(whole_alphabet=False))
    if name in GGUF_FILES:
        with tempfile.TemporaryDirectory() as folder:
            demo = explorer.load("demo-byte-bpe")
            return explorer.load(llama_cpp.convert(f"{folder}/m.gguf", demo, GGUF_FILES[name]))
    if name in makers.FILES:
        return explorer.load(makers.path(name))
    return family(name)[0] if name in SHAPES or name in llama_cpp.SHAPES else explorer.load(name)


def byte_bpe_with(*words, normalizer=None):
    """The demo's byte-level BPE, in which each of these words is an ordinary token."""
    content = explorer.load("demo-byte-bpe").files()["tokenizer.json"].decode()
    library = tokenizers.Tokenizer.from_str(content)
    library.add_tokens(list(words))
    library.normalizer = normalizer
    return explorer.load(library)
