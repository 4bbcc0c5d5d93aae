"""AutoTokenizer's reading of some files, and the objects of transformers."""

import re
from typing import Any

from explorer.core.origin import INHERITED, SAVED_WITH
from explorer.core.saving import CONFIG, json_file, merges_file
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import Config, class_name, is_ours, own_code
from explorer.loading.files import TEMPLATES, File
from explorer.loading.formats import merges, tokenizer_json
from explorer.loading.options import Options

READ_BY = "read by transformers"
# For these families our own readers give transformers' ids, without its seconds of import.
_READ_EXACTLY = ("bert", "distilbert", "electra", "gpt2", "roberta", "bart", "ctrl")
_KEYS_THAT_LEAD_ELSEWHERE = re.compile(
    r"vocab|merges|auto_map|init_inputs|custom_pipelines"
    r"|.*_(files?|path|dir|spm|folder)|subfolder|trust_remote_code"
)


def decides(config: Config) -> bool:
    """Whether loose files need the class that their configuration names."""
    return not is_ours(config) and class_name(config) not in ("", *_READ_EXACTLY)


def read(options: Options) -> Tokenizer:
    """On a copy of the files, from which every pointer to another path or to code is gone."""
    from explorer.backends import transformers

    name, named = options.name, options.config.get("tokenizer_class")
    has_json = any(file.name == tokenizer_json.NAME for file in options.files)
    code = own_code(options.config)
    if not has_json and (named or code) and not transformers.has_class(str(named)):
        raise ExplorerError(
            f"{name} is read by {f'its own {code}' if code else f'a class {named!s:.80}'}, and "
            "only transformers' own classes run here. Give its tokenizer.json, or put sp: before "
            "it for the raw ids of its SentencePiece model."
        )
    files = {_place(file): _confined_file(file) for file in options.files}
    if all(file.is_sidecar for file in options.files):
        problem, remedy = f"{name} has no vocabulary file", "Add the tokenizer's files to it."
    else:
        problem, remedy = f"transformers could not load {name}", "Check that no file is missing."
    with explained(problem, remedy):
        library = transformers.open_files(files)
    if len(library) <= len(library.added_tokens_decoder) + 1:
        raise ExplorerError(f"{name} has no vocabulary file. Add the tokenizer's files to it.")
    options.note(READ_BY)
    kept = {key: options.config[key] for key in INHERITED if key in options.config}
    options.state(
        kept | config_of(library) | {"add_bos_token": False, "add_eos_token": False}, whole=True
    )
    match standard_files(library):
        case [whole]:
            return tokenizer_json.read(options, whole)
        case [vocab, pairs]:
            return merges.read(options, vocab, pairs)
    return transformers.PythonTokenizer(options.origin(), library)


def standard_files(library: Any) -> list[File]:
    """Those from which a faster adapter gives the same ids, if there are any."""
    if hasattr(library, "backend_tokenizer"):
        return [File(tokenizer_json.NAME, library.backend_tokenizer.to_str().encode())]
    if type(library).__name__ != "CTRLTokenizer":
        return []
    pairs = sorted(library.bpe_ranks, key=library.bpe_ranks.get)
    listed = merges_file(pair for pair in pairs if len(pair) == 2)
    return [File("vocab.json", json_file(library.get_vocab())), File("merges.txt", listed)]


def has_other_reading(tokenizer: Tokenizer) -> bool:
    """Whether its files name a class, which may replace stages of its `tokenizer.json`."""
    config = tokenizer.origin.config
    is_json = tokenizer.describe()["library"] == "tokenizers"
    return is_json and not is_ours(config) and bool(class_name(config))


def files_for_other_reading(tokenizer: Tokenizer) -> list[File]:
    config = tokenizer.origin.config
    model = {key: config[key] for key in ["model_type"] if key in config}
    return [
        File(tokenizer_json.NAME, tokenizer.files()[tokenizer_json.NAME]),
        File(CONFIG, json_file({key: config[key] for key in config if key not in model})),
        File("config.json", json_file(model)),
    ]


def config_of(library: Any) -> dict[str, Any]:
    roles = library.special_tokens_map.items()
    added = sorted(library.added_tokens_decoder.items())
    return {
        **SAVED_WITH,
        **{role: str(name) for role, name in roles if role.endswith("_token")},
        "added_tokens_decoder": {
            str(i): {"content": token.content, "special": token.special} for i, token in added
        },
        "tokenizer_class": type(library).__name__,
        "model_max_length": library.model_max_length,
        "chat_template": library.chat_template,
    }


def _place(file: File) -> str:
    """Its path in the copy, which no name can lead out of."""
    name = re.split(r"[/\\:]", file.name)[-1]
    is_additional = name.endswith(".jinja") and name != "chat_template.jinja"
    return f"{TEMPLATES}/{name}" if is_additional else name


def _confined_file(file: File) -> bytes:
    is_config = file.name.lower() in (CONFIG, "special_tokens_map.json", "config.json")
    return json_file(_confined(file.json_object())) if is_config else file.body


def _confined(config: dict[str, Any]) -> dict[str, Any]:
    def is_safe(key: str, value: Any) -> bool:
        if _KEYS_THAT_LEAD_ELSEWHERE.fullmatch(key):
            return False
        is_free_text = key.endswith("_token") or key == "chat_template"
        return is_free_text or not (isinstance(value, str) and re.search(r"[/\\]", value))

    return {
        key: _confined(value)
        if key.endswith(("_kwargs", "_config")) and isinstance(value, dict)
        else value
        for key, value in config.items()
        if is_safe(key, value)
    }
