"""A tokenizer's `tokenizer.json`, changed by a function."""

import json

import tokenizers

import explorer


def edited(change, spec="demo-byte-bpe"):
    content = json.loads(explorer.load(spec).files()["tokenizer.json"])
    change(content)
    return tokenizers.Tokenizer.from_str(json.dumps(content))
