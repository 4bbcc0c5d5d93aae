"""Reading a pipeline's stages, without serialising its vocabulary."""

import json
from typing import Any

import tokenizers

from explorer.backends.common.steps import Step
from explorer.core.frames import Frame

_UNREMARKABLE = ("type", "precompiled_charsmap", "trim_offsets", "str_rep")


def steps(stage: Any) -> list[Step]:
    """A normaliser's or pre-tokenizer's settings, with sequences flattened."""
    return [] if stage is None else _flatten(json.loads(stage.__getstate__()))


def find(among: list[Step], kind: str) -> Step | None:
    return next((step for step in among if step["type"] == kind), None)


def in_words(among: list[Step]) -> str | None:
    """Such as `NFC → Digits(individual_digits)`."""

    def one(step: Step) -> str:
        values = {key: v for key, v in step.items() if v and key not in _UNREMARKABLE}
        shown = [
            key if v is True else str(*v.values()) if isinstance(v, dict) else f"{key}={v}"
            for key, v in values.items()
        ]
        return f"{step['type']}({', '.join(shown)})" if shown else step["type"]

    return " → ".join(map(one, among)) or None


def frames(post_processor: Any) -> tuple[Frame, Frame]:
    """What a post-processor adds, found by running it on two stand-in texts."""
    first, second = 2**32 - 1, 2**32 - 2
    probe = tokenizers.Tokenizer(tokenizers.models.WordLevel({"A": first, "B": second}, "A"))
    probe.post_processor = post_processor

    def frame(*texts: str) -> Frame:
        return tuple(
            "A" if i == first else "B" if i == second else i for i in probe.encode(*texts).ids
        )

    return frame("A"), frame("A", "B")


def around(model: Any, like: tokenizers.Tokenizer) -> tokenizers.Tokenizer:
    """A tokenizer with this model, and the other stages and added tokens of `like`."""
    built = tokenizers.Tokenizer(model)
    built.normalizer, built.pre_tokenizer = like.normalizer, like.pre_tokenizer
    built.decoder = like.decoder
    built.add_tokens([token for _, token in sorted(like.get_added_tokens_decoder().items())])
    return built


def _flatten(step: Step) -> list[Step]:
    if step["type"] != "Sequence":
        return [step]
    inner = next(value for value in step.values() if isinstance(value, list))
    return [flat for child in inner for flat in _flatten(child)]
