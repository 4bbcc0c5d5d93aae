"""Which token serves as BOS, EOS, padding and so on."""

from collections.abc import Callable, Mapping
from typing import Any

from explorer.core.frames import Frame

CONVENTIONAL_NAMES = {
    "bos": ("<s>", "<bos>", "<|begin_of_text|>", "<|startoftext|>", "[BOS]", "<|endoftext|>"),
    "eos": ("</s>", "<eos>", "<|end_of_text|>", "[EOS]", "<|endoftext|>"),
    "pad": ("<pad>", "[PAD]", "<|pad|>", "<|padding|>"),
    "mask": ("<mask>", "[MASK]"),
    "cls": ("[CLS]", "<cls>"),
    "sep": ("[SEP]", "<sep>"),
}


def find_roles(
    config: Mapping[str, Any],
    frame: Frame,
    special_tokens: Mapping[str, int],
    find_id: Callable[[str], int | None],
) -> dict[str, int | None]:
    """Take each role from the configuration, else from the frame, else by its usual name."""
    edges = {"bos": frame[0], "eos": frame[-1]}

    def find(role: str) -> int | None:
        named = config.get(f"{role}_token", "")
        if named is None:  # The configuration says that there is none, as Qwen's does of BOS.
            return None
        piece = named.get("content") if isinstance(named, dict) else named
        candidates = (
            find_id(piece) if piece and isinstance(piece, str) else None,
            edges.get(role),
            *map(special_tokens.get, CONVENTIONAL_NAMES[role]),
        )
        return next((found for found in candidates if isinstance(found, int)), None)

    return {role: find(role) for role in CONVENTIONAL_NAMES}
