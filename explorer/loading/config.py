"""A vocabulary's companion files, merged as transformers merges them. No value is ever opened."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from explorer.core.origin import INHERITED, SAVED_WITH
from explorer.core.vocabulary import AddedToken
from explorer.loading.files import File

Config = Mapping[str, Any]

ROLE_KEYS = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
_EXTRA_KEYS = ("extra_special_tokens", "additional_special_tokens")
_FIRST_FORMAT_KEYS = {
    *(*ROLE_KEYS, *INHERITED, "tokenizer_class", "extra_special_tokens"),
    *("pattern", "special_tokens", "langs", "lang", "prompt_format", "frame_seconds"),
}
_FIRST_FORMAT_CLASSES = (None, "PreTrainedTokenizerFast", "CTRLTokenizer", "CanaryTokenizer")


def read_config(files: Sequence[File]) -> dict[str, Any]:
    named = {file.name.lower(): file for file in files if file.is_sidecar}

    def content(name: str) -> dict[str, Any]:
        return named[name].json_object() if name in named else {}

    config = content("tokenizer_config.json")
    if not is_ours(config):
        model = content("config.json")
        config = {k: model[k] for k in ("model_type", "tokenizer_class") if model.get(k)} | {
            key: value for key, value in config.items() if value or key != "tokenizer_class"
        }
        config |= _embedding(model)
        if "added_tokens_decoder" not in config:
            config |= content("special_tokens_map.json")
            config |= _declared(content("added_tokens.json"), special_names(config))
    return config | _templates(files)


def is_ours(config: Config) -> bool:
    """Whether `save` wrote it. Then it is complete, and no class of transformers has a say."""
    # The first format has no mark, but it alone names every role and little else.
    is_first_format = set(ROLE_KEYS) <= config.keys() <= _FIRST_FORMAT_KEYS
    return SAVED_WITH.items() <= config.items() or (
        is_first_format and config.get("tokenizer_class") in _FIRST_FORMAT_CLASSES
    )


def class_name(config: Config) -> str:
    """The family that the class or else the model names, such as `xlmroberta`; or nothing."""
    named = str(config.get("tokenizer_class") or config.get("model_type") or "").lower()
    return re.sub(r"(tokenizer)?(fast)?$|[-_]", "", named)


def own_code(config: Config) -> str | None:
    """The Python file of a repo that brings its own tokenizer class."""
    classes = config.get("auto_map")
    classes = classes.get("AutoTokenizer") if isinstance(classes, dict) else classes
    named = next(filter(None, classes), None) if isinstance(classes, list) else classes
    return str(named).rpartition("--")[2].partition(".")[0] + ".py" if named else None


def token_name(value: Any) -> str | None:
    """Configurations write a token as its name, or as an object with `content`."""
    name = value.get("content") if isinstance(value, dict) else value
    return name if isinstance(name, str) and name else None


def special_values(config: Config) -> list[Any]:
    """The special tokens as the configuration writes them, in the order of their ids if new."""
    own_roles = [key for key in config if key.endswith("_token") and key not in ROLE_KEYS]
    values = [*map(config.get, [*ROLE_KEYS, *own_roles]), *_extra_values(config)]
    return list(filter(token_name, values))


def special_names(config: Config) -> list[str]:
    return list(dict.fromkeys(filter(None, map(token_name, special_values(config)))))


def added_names(config: Config) -> dict[str, bool]:
    """The tokens beyond the roles, in order, each with whether it is special."""
    if declared := declared_tokens(config):
        return {token.piece: token.special for token in declared}
    return dict.fromkeys(filter(None, map(token_name, _extra_values(config))), True)


def declared_tokens(config: Config) -> list[AddedToken]:
    declared = config.get("added_tokens_decoder") or {}
    tokens = (AddedToken(int(i), t["content"], bool(t.get("special"))) for i, t in declared.items())
    return sorted(tokens, key=lambda token: token.id)


def _extra_values(config: Config) -> list[Any]:
    """A mapping gives roles of the model's own. Of two lists, the one under the newer key counts."""
    values = list(filter(None, map(config.get, _EXTRA_KEYS)))
    roles = [token for value in values if isinstance(value, dict) for token in value.values()]
    return roles + next((value for value in values if isinstance(value, list)), [])


def _embedding(model: Config) -> dict[str, Any]:
    """What one more entry costs: a row, and a second one where the output layer has its own."""
    text = model.get("text_config") if isinstance(model.get("text_config"), dict) else {}
    stated = {**model, **(text or {})}
    widths = map(stated.get, ("embedding_size", "hidden_size", "n_embd", "d_model", "dim"))
    width = next((width for width in widths if isinstance(width, int)), None)
    rows = 1 if stated.get("tie_word_embeddings", True) else 2
    return {"parameters_per_entry": width * rows} if width else {}


def _declared(ids: dict[str, Any], special: list[str]) -> dict[str, Any]:
    tokens = {str(i): {"content": name, "special": name in special} for name, i in ids.items()}
    return {"added_tokens_decoder": tokens} if tokens else {}


def _templates(files: Sequence[File]) -> dict[str, Any]:
    """Templates in files of their own replace those in the configuration."""
    sources = {
        path.stem: re.sub("\r\n?", "\n", file.text())
        for file in files
        if (path := PurePosixPath(file.name)).suffix.lower() == ".jinja"
    }
    if list(sources) == ["chat_template"]:
        return {"chat_template": sources["chat_template"]}
    listed = [
        {"name": "default" if name == "chat_template" else name, "template": source}
        for name, source in sources.items()
    ]
    return {"chat_template": listed} if listed else {}
