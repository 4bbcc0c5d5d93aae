"""Tokenizer objects that the caller already has. They are copied, never changed."""

import copy
from collections.abc import Mapping
from typing import Any

from explorer.core.origin import Origin
from explorer.core.saving import CONFIG, json_file, merges_file
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import formats
from explorer.loading.cache import cached
from explorer.loading.files import File, digest
from explorer.loading.options import Options


def adopt(
    live: Any, options: Mapping[str, Any], name: str | None = None, source: str | None = None
) -> Tokenizer:
    libraries = {kind.__module__.partition(".")[0] for kind in type(live).__mro__}
    name = name or getattr(live, "name_or_path", None) or type(live).__name__
    source = source or f"a {type(live).__name__} object"
    if "tiktoken" in libraries:
        taken = Options(Origin(live.name, source), options)
        return formats.reader("tiktoken.read_encoding")(taken, live)

    with explained(f"Could not copy {name}", "Save it, and load the saved files."):
        if "sentencepiece" in libraries:
            files = [File("tokenizer.model", live.serialized_model_proto())]
        elif "tokenizers" in libraries:
            files = [File("tokenizer.json", live.to_str().encode())]
        elif "transformers" not in libraries:
            raise ExplorerError(
                f"Cannot load a tokenizer from a {type(live).__name__}. Give a name, a Hub id, a "
                "path, or an object from tokenizers, transformers, sentencepiece or tiktoken."
            )
        elif contents := _standard_files(live):
            files = [*contents, File(CONFIG, json_file(_config(live)))]
        else:
            from explorer.backends.transformers import PythonTokenizer

            origin = Options(Origin(name, source, config=_config(live)), options).origin()
            return PythonTokenizer(origin, copy.deepcopy(live))
    key = (name, source, digest(files), repr(sorted(options.items())))
    return cached(key, lambda: formats.read(files, name, source, options))


def _standard_files(live: Any) -> list[File]:
    if hasattr(live, "backend_tokenizer"):
        return [File("tokenizer.json", live.backend_tokenizer.to_str().encode())]
    if type(live).__name__ == "CTRLTokenizer":
        pairs = sorted(live.bpe_ranks, key=live.bpe_ranks.get)
        merges = merges_file(pair for pair in pairs if len(pair) == 2)
        return [File("vocab.json", json_file(live.get_vocab())), File("merges.txt", merges)]
    return []


def _config(live: Any) -> dict[str, Any]:
    roles = live.special_tokens_map.items()
    return {
        **{role: str(name) for role, name in roles if role.endswith("_token")},
        "extra_special_tokens": [n for n in live.added_tokens_encoder if n != live.unk_token],
        "tokenizer_class": type(live).__name__,
        "model_max_length": live.model_max_length,
        "chat_template": live.chat_template,
    }
