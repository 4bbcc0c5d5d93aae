"""Tokenizers that can be chosen by name."""

import json
from dataclasses import dataclass

from explorer import assets

BUILT_IN_FOLDER = assets.ASSETS / "tokenizers"
BUILT_IN = ("bytes", "mock", *sorted(folder.name for folder in BUILT_IN_FOLDER.glob("demo-*")))


@dataclass(frozen=True)
class Entry:
    spec: str
    models: str
    """The models that use this tokenizer, or what it is."""
    gated: bool = False


_content = json.loads(assets.read("catalogue.json"))
ENTRIES = {entry["spec"]: Entry(**entry) for entry in _content["tokenizers"]}
SETS: dict[str, list[str]] = _content["sets"]
DEFAULTS: list[str] = _content["defaults"]
OFFLINE_DEFAULTS: list[str] = _content["offline_defaults"]
