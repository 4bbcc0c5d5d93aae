"""What the makers of some rank files keep in their code: the pattern and the special tokens."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from explorer.backends.common import patterns

Names = dict[str, int]


@dataclass(frozen=True)
class Maker:
    name: str
    pattern: str
    special_tokens: Callable[[int], Names]
    """Takes the first id after the ranks."""
    config: Mapping[str, Any] = field(default_factory=dict)
    nfc: bool = False


def _marked(names: str) -> list[str]:
    return [f"<|{name}|>" for name in names.split()]


def _reserved(slots: Iterable[int], use: str = "") -> list[str]:
    return [f"<|{use}reserved_special_token_{slot}|>" for slot in slots]


def _in_turn(names: Iterable[str], first: int) -> Names:
    return {name: token_id for token_id, name in enumerate(names, first)}


LINGUA_SPECIAL_TOKENS = [
    *_marked("begin_of_text end_of_text fim_prefix fim_middle"),
    *_reserved(range(4, 253)),
    *_marked("fim_end_fill fim_pad fim_suffix"),
]


def _llama_3(first: int) -> Names:
    names = [
        *_marked("begin_of_text end_of_text"),
        *_reserved(range(2)),
        *_marked("finetune_right_pad_id step_id start_header_id end_header_id eom_id eot_id"),
        *_marked("python_tag image"),
        *_reserved(range(2, 246)),
    ]
    return _in_turn(names, first)


def _llama_4(first: int) -> Names:
    names = [
        *_marked("begin_of_text end_of_text fim_prefix fim_middle fim_suffix"),
        *_marked("header_start header_end eom eot step"),
        *_reserved(range(6), "text_post_train_"),
        *_marked("python_start python_end finetune_right_pad"),
        *_reserved(range(8, 69), "text_post_train_"),
        *_marked("image_start image_end"),
        *_reserved(range(2), "vision_"),
        *_marked("tile_x_separator tile_y_separator"),
        *_reserved(range(2, 6), "vision_"),
        *_marked("image vision_reserved_special_token_6 patch"),
        *_reserved(range(7, 1048), "vision_"),
        *_reserved(range(8), "reasoning_"),
        *_marked("reasoning_thinking_start reasoning_thinking_end"),
    ]
    return _in_turn(names + _reserved(range(2048 - len(names))), first)


def _qwen(first: int) -> Names:
    extras = [f"<|extra_{slot}|>" for slot in range(205)]
    return _in_turn(_marked("endoftext im_start im_end") + extras, first)


def _kimi(first: int) -> Names:
    return {f"<|reserved_token_{token_id}|>": token_id for token_id in range(first, first + 256)}


def _cl100k(_: int) -> Names:
    names = _marked("endoftext fim_prefix fim_middle fim_suffix")
    return _in_turn(names, 100257) | {"<|endofprompt|>": 100276}


BY_HASH = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": Maker(
        "r50k_base", patterns.R50K, lambda _: {"<|endoftext|>": 50256}
    ),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": Maker(
        "p50k_base", patterns.R50K, lambda _: {"<|endoftext|>": 50256}
    ),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": Maker(
        "cl100k_base", patterns.CL100K, _cl100k
    ),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": Maker(
        "o200k_base", patterns.O200K, lambda _: {"<|endoftext|>": 199999, "<|endofprompt|>": 200018}
    ),
    "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55": Maker(
        "Llama 3",
        patterns.LINGUA,
        _llama_3,
        {"pad_token": "<|finetune_right_pad_id|>", "add_bos_token": True},
    ),
    "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed": Maker(
        "Llama 4",
        patterns.O200K,
        _llama_4,
        {"pad_token": "<|finetune_right_pad|>", "add_bos_token": True},
    ),
    "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186": Maker(
        "Qwen", patterns.QWEN, _qwen, {"bos_token": None}, nfc=True
    ),
}
"""By the SHA-256 of the rank file."""
BY_CODE = {"tokenization_kimi.py": Maker("Kimi", patterns.KIMI, _kimi)}
"""By the Python file that a repo's configuration names. It is never run."""
