"""The files in makers' own packages, and the ids that their own code gives."""

import logging
import runpy
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

FILES = {
    "Llama 3": ("llama_models", "llama3/tokenizer.model"),
    "Llama 4": ("llama_models", "llama4/tokenizer.model"),
    "Qwen": ("qwen_agent", "utils/qwen.tiktoken"),
    "Tekken": ("mistral_common", "data/tekken_240911.json"),
    "Mistral 7B": ("mistral_common", "data/mistral_instruct_tokenizer_241114.model.v7"),
}


def path(name):
    package, inside = FILES[name]
    return Path(find_spec(package).origin).parent / inside


@cache
def reference(name):
    """`encode` matches special tokens where the maker's code can."""
    if name.startswith("Llama"):
        from llama_models.llama3.tokenizer import Tokenizer as Three
        from llama_models.llama4.tokenizer import Tokenizer as Four

        own = (Three if name == "Llama 3" else Four)(path(name))
        return SimpleNamespace(
            encode=lambda text: own.encode(text, bos=False, eos=False, allowed_special="all"),
            special_tokens=own.special_tokens,
            roles=(own.bos_id, own.eos_id, own.pad_id),
        )
    if name == "Qwen":
        # The package's own __init__ would import an agent framework.
        log = SimpleNamespace(logger=logging.getLogger())
        script = path(name).with_name("tokenization_qwen.py")
        with patch.dict(sys.modules, {"qwen_agent": log, "qwen_agent.log": log}):
            own = runpy.run_path(str(script))["tokenizer"]
        return SimpleNamespace(
            encode=own.encode, special_tokens=own.special_tokens, roles=(None, own.eod_id, None)
        )
    from mistral_common.tokens.tokenizers.sentencepiece import SentencePieceTokenizer
    from mistral_common.tokens.tokenizers.tekken import Tekkenizer

    own = (Tekkenizer.from_file if name == "Tekken" else SentencePieceTokenizer)(path(name))
    return SimpleNamespace(
        encode=lambda text: own.encode(text, bos=False, eos=False),
        special_tokens={own.id_to_piece(i): i for i in own.special_ids},
        roles=(own.bos_id, own.eos_id, own.pad_id if own.pad_id >= 0 else None),
    )
