"""What two tokenizers declare differently: configuration, special tokens and vocabulary."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from explorer.analysis.diffing.result import Change
from explorer.analysis.diffing.side import Side
from explorer.core.tokenizer import Tokenizer

_EXAMPLES = 6
_DESCRIBED = ("library", "algorithm", "normalizer", "pre_tokenizer", "byte_fallback", "frame")


def changes(a: Side, b: Side) -> list[Change]:
    first, second = a.tokenizer, b.tokenizer
    return [
        *_unequal("configuration", _configuration(first), _configuration(second)),
        *_unequal("special tokens", _roles(first), _roles(second)),
        *_vocabulary(a, b),
        *_unequal("special tokens", _added(first), _added(second)),
    ]


def _unequal(section: Any, a: Mapping[str, Any], b: Mapping[str, Any]) -> Iterator[Change]:
    for item in {**a, **b}:
        values = a.get(item), b.get(item)
        if values[0] != values[1]:
            yield Change(section, item, *(None if v is None else str(v) for v in values))


def _configuration(tokenizer: Tokenizer) -> dict[str, Any]:
    described: Mapping[str, Any] = tokenizer.describe()
    return {
        **{key.replace("pre_", "pre-").replace("_", " "): described[key] for key in _DESCRIBED},
        **{f"stored {key}": value for key, value in described["switched_off"].items()},
        "model max length": tokenizer.origin.config.get("model_max_length"),
        "chat template": tokenizer.origin.config.get("chat_template"),
    }


def _roles(tokenizer: Tokenizer) -> dict[str, str]:
    return {
        f"role: {role}": f"{tokenizer.vocabulary.lookup([token_id])[0].piece}, id {token_id}"
        for role, token_id in tokenizer.roles.items()
        if token_id is not None
    }


def _added(tokenizer: Tokenizer) -> dict[str, str]:
    return {
        token.piece: ", ".join(
            [f"id {token.id}", *(flag for flag, on in asdict(token).items() if on is True)]
        )
        for token in tokenizer.added_tokens
    }


def _vocabulary(a: Side, b: Side) -> Iterator[Change]:
    def size(side: Side) -> dict[str, str]:
        return {"entries": f"{len(side.meanings):,}", "highest id": f"{max(side.meanings):,}"}

    def listed(side: Side, ids: list[int]) -> str | None:
        tokens = side.tokenizer.vocabulary.lookup(ids[:_EXAMPLES])
        shown = ", ".join(f"{token.piece} ({token.id})" for token in tokens)
        return f"{len(ids):,}: {shown}{', …' * (len(ids) > _EXAMPLES)}" if ids else None

    def only(side: Side, other: Side) -> str | None:
        return listed(side, [i for i, m in side.meanings.items() if m not in other.entries])

    yield from _unequal("vocabulary", size(a), size(b))
    if any(own := (only(a, b), only(b, a))):
        yield Change("vocabulary", "not in the other", *own)
    if moved := [m for m, ids in a.entries.items() if set(ids).isdisjoint(b.entries.get(m, ids))]:
        listings = (listed(side, [side.entries[m][0] for m in moved]) for side in (a, b))
        yield Change("vocabulary", "renumbered", *listings)
