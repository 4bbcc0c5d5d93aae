"""The steps before and after the model, in a form that can be compared and shown."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from explorer.core.tokenizer import Tokenizer

Step = Mapping[str, Any]

_LONGEST_SHOWN = 1000
# Files carry these, and they bear on neither ids nor decoded text.
_INERT = {
    "normalizer": (),
    "pre-tokenizer": ("trim_offsets",),
    "decoder": ("trim_offsets", "use_regex", "add_prefix_space"),
}


def stages_of(tokenizer: Tokenizer) -> dict[str, list[Step]]:
    """The steps of the `normalizer`, the `pre-tokenizer` and the `decoder`."""
    stated: Mapping[str, Any] = tokenizer.stage_settings()
    return {
        stage: [
            {key: value for key, value in step.items() if key not in inert}
            for step in stated[stage.replace("-", "_")]
        ]
        for stage, inert in _INERT.items()
    }


def in_words(steps: list[Step]) -> str | None:
    """
    >>> in_words([{"type": "NFC"}, {"type": "Digits", "individual_digits": True}])
    'NFC → Digits(individual_digits=true)'
    """

    def one(step: Step) -> str:
        settings = [f"{key}={shown(value)}" for key, value in step.items() if key != "type"]
        return f"{step['type']}({', '.join(settings)})" if settings else step["type"]

    return " → ".join(map(one, steps)) or None


def shown(value: Any) -> str:
    """A setting as JSON has it, or a /pattern/. A table of rules is too long to read, so it gets a digest."""
    if isinstance(value, Mapping) and "Regex" in value:
        return f"/{value['Regex']}/"
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > _LONGEST_SHOWN:
        return (
            f"{len(text):,} characters, SHA-256 {hashlib.sha256(text.encode()).hexdigest()[:12]}…"
        )
    return text
