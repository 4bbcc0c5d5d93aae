"""Tokenizer objects that the caller already has. They are copied, never changed."""

from collections.abc import Mapping
from typing import Any

from explorer.core.origin import Origin
from explorer.core.saving import CONFIG, json_file
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import formats
from explorer.loading.cache import cached
from explorer.loading.files import File, digest
from explorer.loading.options import Options


def adopt(live: Any, options: Mapping[str, Any]) -> Tokenizer:
    libraries = {kind.__module__.partition(".")[0] for kind in type(live).__mro__}
    name = getattr(live, "name_or_path", None) or type(live).__name__
    source = f"a {type(live).__name__} object"
    with explained(f"Could not copy {name}", "Save it, and load the saved files."):
        if "tiktoken" in libraries:
            from explorer.backends.tiktoken import TiktokenTokenizer

            return TiktokenTokenizer(Options(Origin(live.name, source), options).origin(), live)
        if "transformers" in libraries:
            if not (files := formats.transformers.standard_files(live)):
                from explorer.backends.transformers import PythonTokenizer, copied

                origin = Origin(name, source, config=formats.transformers.config_of(live))
                return PythonTokenizer(Options(origin, options).origin(), copied(live))
            files.append(File(CONFIG, json_file(formats.transformers.config_of(live))))
        elif "sentencepiece" in libraries:
            files = [File("tokenizer.model", live.serialized_model_proto())]
        elif "tokenizers" in libraries:
            files = [File("tokenizer.json", live.to_str().encode())]
        else:
            raise ExplorerError(
                f"Cannot load a tokenizer from a {type(live).__name__}. Give a name, a Hub id, a "
                "path, or an object from tokenizers, transformers, sentencepiece or tiktoken."
            )
    return cached(name, digest(files), options, lambda: formats.read(files, name, source, options))
