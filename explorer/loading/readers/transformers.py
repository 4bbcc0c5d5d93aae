"""AutoTokenizer's reading of some files."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.core.saving import json_file
from explorer.errors import ExplorerError, explained
from explorer.loading.files import File

_KEYS_THAT_LEAD_ELSEWHERE = ("vocab", "merges", "auto_map", "init_inputs", "fast_tokenizer_files")


def auto_tokenizer(files: Sequence[File], name: str) -> Any:
    """Run it on a copy of the files, from which every pointer to another path is gone."""
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # It misses PyTorch.
    from transformers import AutoTokenizer

    remedy = "A tokenizer that needs its own code or another package cannot be loaded."
    with (
        explained(f"transformers could not load {name}", remedy),
        tempfile.TemporaryDirectory() as folder,
    ):
        for file in files:
            is_config = file.is_sidecar and file.name.endswith(".json") and "added" not in file.name
            data = json_file(_confined(file.json_object())) if is_config else file.body
            Path(folder, file.name).write_bytes(data)
        library = AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, local_files_only=True
        )
    if len(library) <= len(library.added_tokens_decoder) + 1:
        raise ExplorerError(f"{name} has no vocabulary file. Add the tokenizer's files to it.")
    return library


def _confined(config: dict[str, Any]) -> dict[str, Any]:
    def leads_elsewhere(key: str, value: Any) -> bool:
        if key in _KEYS_THAT_LEAD_ELSEWHERE or key.endswith(("_file", "_path", "_dir", "_spm")):
            return True
        free_text = key.endswith("_token") or key == "chat_template"
        return isinstance(value, str) and not free_text and ("/" in value or "\\" in value)

    return {
        key: _confined(value) if key.endswith("_kwargs") and isinstance(value, dict) else value
        for key, value in config.items()
        if not leads_elsewhere(key, value)
    }
