"""Canary prompts from turns, as NeMo's prompt formatters take them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from explorer.backends.canary.base import CanaryTokenizer
from explorer.errors import ExplorerError
from explorer.loading import Spec
from explorer.prompts.canary.formats import ASSISTANT, Format, find_format, load_canary
from explorer.prompts.canary.turn import Outline, Turn
from explorer.prompts.prompt import Prompt

_EXAMPLE = '{"role": "user", "slots": {"source_lang": "en", ...}}'


def encode_dialog(
    tokenizer: Spec, turns: Iterable[Mapping[str, Any]], format: str | None = None
) -> Prompt:
    """The ids that NeMo gives a dialog. Where it would misread one, its own are in `nemo_ids`.

    Every slot must be given. `format` is `canary` or `canary2`, by default the tokenizer's own.

    >>> turns = [{"role": "user_partial", "slots": {"decodercontext": ""}}]
    >>> encode_dialog("demo-canary", turns, "canary2").pieces
    ['<|startofcontext|>', '<|startoftranscript|>']
    """
    canary = load_canary(tokenizer)
    form = find_format(canary, format)
    listed = list(turns) if isinstance(turns, Iterable) and not isinstance(turns, Mapping) else []
    if not listed:
        raise ExplorerError(f"A dialog is a list of one or more turns, such as [{_EXAMPLE}].")
    return joined(canary, [_encoded(canary, form, turn) for turn in listed])


def joined(tokenizer: CanaryTokenizer, turns: Sequence[Turn]) -> Prompt:
    ids = [token_id for turn in turns for token_id in turn.ids]
    nemo_ids = [token_id for turn in turns for token_id in turn.nemo_ids]
    roles = [turn.role for turn in turns for _ in turn.ids]
    answer = turns[-1].ids if turns[-1].role == ASSISTANT else None
    warnings = list(dict.fromkeys(note.detail for turn in turns for note in turn.notes))
    if unknown := sum(token_id in tokenizer.unknown_ids for token_id in ids):
        warnings.append(f"Unknown tokens: {unknown:,}. The model cannot see the text under them.")
    return Prompt(
        tokenizer.vocabulary,
        ids,
        [slot for turn in turns for slot in turn.slots],
        context_ids=ids[: len(ids) - len(answer or ())],
        answer_ids=answer,
        mask=None if answer is None else [role == ASSISTANT for role in roles],
        warnings=tuple(warnings),
        nemo_ids=None if nemo_ids == ids else nemo_ids,
        roles=roles,
        languages=tokenizer.languages_of(ids),
        text="".join(turn.text for turn in turns),
    )


def _encoded(tokenizer: CanaryTokenizer, form: Format, turn: Any) -> Turn:
    if not isinstance(turn, Mapping) or not isinstance(turn.get("slots"), Mapping):
        raise ExplorerError(f"{turn!r:.80} is not a turn. Write it like {_EXAMPLE}.")
    if turn.get("role") not in list(form.roles):
        raise ExplorerError(
            f"The format {form.name} has no role {turn.get('role')!r:.80}. "
            f"Choose from: {', '.join(form.roles)}."
        )
    return Outline(tokenizer, form, turn["role"], turn["slots"]).filled(turn["slots"])
