"""Where a tokenizer came from, and how it describes itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

SAVED_WITH = {"saved_with": "tokenizer-explorer"}
"""Marks a configuration as complete, so that nothing is added to it on loading."""
ID_MAP = "id_map.json"
INHERITED = (
    *("chat_template", "model_max_length", "add_bos_token", "add_eos_token", "training"),
    "parameters_per_entry",
    *("sanitize_control_tokens", "chat_control_tokens", "truncation_side", "padding_side"),
)
"""What `save` carries over from the configuration that a tokenizer was loaded with."""


@dataclass(frozen=True)
class Setting:
    """A keyword option of `load`, with the value in force."""

    name: str
    value: Any
    assumed: bool
    """Neither the caller nor the files gave it."""
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Origin:
    name: str
    source: str = ""
    sha256: str = ""
    """Of the files that were read; empty for a tokenizer that had none."""
    config: Mapping[str, Any] = field(default_factory=dict)
    """The content of `tokenizer_config.json`, with the chat template."""
    settings: tuple[Setting, ...] = ()
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    """Files that go with it wherever it is saved."""


class Pipeline(TypedDict):
    """An adapter's account of its stages, in words."""

    library: str
    algorithm: str
    normalizer: str | None
    pre_tokenizer: str | None
    byte_fallback: bool
    switched_off: dict[str, Any]


class Description(Pipeline):
    name: str
    source: str
    sha256: str
    frame: str | None
    options: dict[str, Any]
    assumed: dict[str, Any]
    training: dict[str, Any] | None
    """If it was trained here: the kind, the options, the real size and the corpus's size."""
