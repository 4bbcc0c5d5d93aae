"""What two tokenizers declare differently, whether or not any text shows it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, Literal, NamedTuple

from explorer.analysis.diffing import steps
from explorer.analysis.diffing.merges import comparable_merges
from explorer.analysis.diffing.models import model_changes
from explorer.analysis.diffing.pair import Pair, Version
from explorer.analysis.diffing.result import Change, Section
from explorer.core.tokenizer import Tokenizer

Weight = Literal["decisive", "caveat", "listed"]
"""Whether a change makes the two differ, is only named in the summary, or is only listed."""

_EXAMPLES = 6


class Part(NamedTuple):
    """The changes in one part of the two, such as their merges."""

    name: str
    changes: list[Change]
    weight: Weight


def changed_parts(pair: Pair) -> list[Part]:
    return [part for part in _parts(pair) if part.changes]


def _parts(pair: Pair) -> Iterator[Part]:
    a, b = pair.a.tokenizer, pair.b.tokenizer

    # Two libraries write the same step differently, so between those only a text can decide.
    step: Weight = "decisive" if pair.one_library else "listed"
    addition: Weight = "decisive" if pair.one_library else "caveat"

    def part(name: str, section: Section, read: Any, weight: Weight) -> Part:
        return Part(name, _unequal(section, read(a), read(b)), weight)

    yield part("format", "configuration", _format, "listed")
    for stage in pair.a.stages:
        changes = _stage_changes(stage, pair.a.stages[stage], pair.b.stages[stage])
        yield Part(stage, changes, step)
    yield part("frame", "configuration", _frames, addition)
    yield part("stored settings", "configuration", _stored, addition)
    yield part("chat template", "configuration", _chat_template, "caveat")
    yield part("roles", "special tokens", _roles, "listed")
    yield Part("size", _unequal("vocabulary", _size(a), _size(b)), "listed")
    yield Part("entries", _unshared(pair), "decisive")
    yield Part("numbering", _renumbered(pair), "decisive" if pair.by == "ids" else "listed")
    yield Part("added tokens", _added_changes(pair), step)
    if a.model and b.model:
        for name, changes in model_changes(a.model, b.model, pair.merges).items():
            yield Part(name, changes, "decisive")
    elif pair.one_library and a.files() != b.files():
        unread = "other files, whose model cannot be read"
        yield Part("files", [Change("model", "files", unread, unread)], "caveat")
    yield from _other_languages(a, b)


def _other_languages(a: Tokenizer, b: Tokenizer) -> Iterator[Part]:
    """Texts are encoded in one language, but every language has a model of its own."""
    others = b.by_language
    for language, one in a.by_language.items():
        other = others.get(language)
        if not (other and one.model and other.model) or one.model == a.model:
            continue
        found = model_changes(one.model, other.model, comparable_merges(one, other))
        changes = [change for each in found.values() for change in each]
        theirs = steps.stages_of(other)
        for stage, own in steps.stages_of(one).items():
            changes += _stage_changes(stage, own, theirs[stage])
        named = [change._replace(item=f"{language}: {change.item}") for change in changes]
        yield Part(f"model for {language}", named, "decisive")


def _unequal(section: Section, a: Mapping[str, Any], b: Mapping[str, Any]) -> list[Change]:
    both = {item: (a.get(item), b.get(item)) for item in {**a, **b}}
    return [
        Change(section, item, *(None if value is None else str(value) for value in values))
        for item, values in both.items()
        if values[0] != values[1]
    ]


def _stage_changes(stage: str, a: list[steps.Step], b: list[steps.Step]) -> list[Change]:
    """Setting by setting where the steps are of the same kinds, and otherwise as a whole."""
    if [step["type"] for step in a] != [step["type"] for step in b]:
        return [Change("configuration", stage, steps.in_words(a), steps.in_words(b))]

    def settings(step: steps.Step) -> dict[str, str]:
        return {f"{stage}: {step['type']} {key}": steps.shown(step[key]) for key in step}

    both = zip(map(settings, a), map(settings, b), strict=True)
    return [change for one, other in both for change in _unequal("configuration", one, other)]


def _format(tokenizer: Tokenizer) -> dict[str, Any]:
    described = tokenizer.describe()
    return {
        "library": described["library"],
        "algorithm": described["algorithm"],
        "byte fallback": described["byte_fallback"],
        "model max length": tokenizer.origin.config.get("model_max_length"),
    }


def _frames(tokenizer: Tokenizer) -> dict[str, str | None]:
    def written(frame: tuple[int | str, ...]) -> str | None:
        parts = [f"${part}" if isinstance(part, str) else _piece(tokenizer, part) for part in frame]
        return " ".join(parts) if any(isinstance(part, int) for part in frame) else None

    return dict(zip(("frame", "frame of a pair"), map(written, tokenizer.frames), strict=True))


def _stored(tokenizer: Tokenizer) -> dict[str, Any]:
    return {f"stored {key}": value for key, value in tokenizer.describe()["switched_off"].items()}


def _chat_template(tokenizer: Tokenizer) -> dict[str, Any]:
    return {"chat template": tokenizer.origin.config.get("chat_template")}


def _roles(tokenizer: Tokenizer) -> dict[str, str]:
    return {
        f"role: {role}": f"{_piece(tokenizer, token_id)}, id {token_id}"
        for role, token_id in tokenizer.roles.items()
        if token_id is not None
    }


def _added_changes(pair: Pair) -> list[Change]:
    def added(tokenizer: Tokenizer) -> dict[str, str]:
        return {
            token.piece: ", ".join(
                [f"id {token.id}" if pair.by == "ids" else "added"]
                + [flag for flag, on in asdict(token).items() if on is True]
            )
            for token in tokenizer.added_tokens
        }

    return _unequal("special tokens", added(pair.a.tokenizer), added(pair.b.tokenizer))


def _size(tokenizer: Tokenizer) -> dict[str, str]:
    return {"entries": f"{len(tokenizer.vocabulary):,}", "highest id": f"{tokenizer.n_words - 1:,}"}


def _unshared(pair: Pair) -> list[Change]:
    listings = list(map(_listing, (pair.a, pair.b), pair.unshared_ids))
    return [Change("vocabulary", "not in the other", *listings)] if any(listings) else []


def _renumbered(pair: Pair) -> list[Change]:
    listings = list(map(_listing, (pair.a, pair.b), zip(*pair.renumbered_ids, strict=True)))
    return [Change("vocabulary", "renumbered", *listings)] if listings else []


def _listing(version: Version, ids: Any) -> str | None:
    tokens = version.tokenizer.vocabulary.lookup(ids[:_EXAMPLES])
    shown = ", ".join(f"{token.piece} ({token.id})" for token in tokens)
    more = ", …" if len(ids) > _EXAMPLES else ""
    return f"{len(ids):,}: {shown}{more}" if ids else None


def _piece(tokenizer: Tokenizer, token_id: int) -> str:
    return tokenizer.vocabulary.lookup([token_id])[0].piece
