"""The files that go with a vocabulary, read as one configuration. No value is ever opened."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from explorer.loading.files import File

_ROLES = ("bos", "eos", "unk", "sep", "pad", "cls", "mask")


def read_config(files: Sequence[File]) -> dict[str, Any]:
    named = {file.name.lower(): file for file in files if file.is_sidecar}

    def content(name: str) -> dict[str, Any]:
        return named[name].json_object() if name in named else {}

    model = content("config.json")
    config = {key: model[key] for key in ("model_type", "tokenizer_class") if model.get(key)}
    config |= content("special_tokens_map.json") | content("tokenizer_config.json")
    added = {str(i): {"content": piece} for piece, i in content("added_tokens.json").items()}
    if added and "added_tokens_decoder" not in config:
        special = set(special_names(config))
        config["added_tokens_decoder"] = {
            i: token | {"special": token["content"] in special} for i, token in added.items()
        }
    if "chat_template.jinja" in named:
        config["chat_template"] = re.sub("\r\n?", "\n", named["chat_template.jinja"].text())
    return config


def token_name(value: Any) -> str | None:
    """Configurations write a token as its name, or as an object with `content`."""
    name = value.get("content") if isinstance(value, dict) else value
    return name if isinstance(name, str) and name else None


def extra_names(config: Mapping[str, Any]) -> list[str]:
    listed = config.get("extra_special_tokens") or config.get("additional_special_tokens") or []
    values = listed.values() if isinstance(listed, dict) else listed
    return [name for name in map(token_name, values) if name]


def special_names(config: Mapping[str, Any]) -> list[str]:
    roles = [token_name(config.get(f"{role}_token")) for role in _ROLES]
    return list(dict.fromkeys([*filter(None, roles), *extra_names(config)]))
