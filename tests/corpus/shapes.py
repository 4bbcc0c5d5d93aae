"""A tokenizer of each shape that a fast engine serves, with that engine's name."""

import json
from functools import cache

import tokenizers

import explorer
from tests.families import SHAPES, family

WORDS = "tokenizers, each distinct word once"
FAST_SHAPES = {
    "openai-community/gpt2": "gigatoken",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "gigatoken",
    "llama3": "gigatoken",
    "qwen2": "gigatoken",
    "r50k_base": "gigatoken",
    "cl100k_base": "gigatoken",
    "o200k_base": "gigatoken",
    "google-bert/bert-base-uncased": WORDS,
    "FacebookAI/xlm-roberta-base": WORDS,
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
    return family(name)[0] if name in SHAPES else explorer.load(name)


def byte_bpe_with(*words, normalizer=None):
    """The demo's byte-level BPE, in which each of these words is an ordinary token."""
    content = explorer.load("demo-byte-bpe").files()["tokenizer.json"].decode()
    library = tokenizers.Tokenizer.from_str(content)
    library.add_tokens(list(words))
    library.normalizer = normalizer
    return explorer.load(library)
