"""A row of a NeMo manifest as one user's turn and one answer."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import unwrap
from explorer.loading import Spec
from explorer.prompts.dialog import joined
from explorer.prompts.formats import ASSISTANT, ROUTE, USER, Format, find_format, load_canary
from explorer.prompts.prompt import Prompt
from explorer.prompts.turn import Note, Refusal, Turn, encode_turn

_ABSENT = object()


def encode_manifest_row(
    tokenizer: Spec,
    row: Mapping[str, Any],
    format: str | None = None,
    *,
    text_field: str = "text",
    lang_field: str = "target_lang",
) -> Prompt:
    """The training prompt of one row. As in NeMo, `answer_ids` leaves out the final EOS.

    >>> row = {"source_lang": "en", "target_lang": "de", "text": "Guten Morgen."}
    >>> encode_manifest_row("demo-canary", row).pieces[3:5]
    ['<|en|>', '<|de|>']
    """
    canary = load_canary(tokenizer)
    user, answer = RowReader(canary, find_format(canary, format), text_field, lang_field).turns(row)
    return replace(joined(canary, [user, answer]), answer_ids=answer.ids[:-1])


class RowReader:
    """Most rows of a manifest share their user's turn, so it is encoded once."""

    def __init__(
        self, tokenizer: CanaryTokenizer, form: Format, text_field: str, lang_field: str
    ) -> None:
        self.tokenizer, self.form = tokenizer, form
        self.text_field, self.lang_field = text_field, lang_field
        self._slots = form.slots(USER)
        self.fields = [name for s in self._slots for name in (s.name, s.alias) if name]
        self._absent = [_ABSENT] * len(self.fields)
        self._known_user_turn = lru_cache(4096, typed=True)(self._user_turn)

    def turns(self, row: Mapping[str, Any]) -> tuple[Turn, Turn]:
        if not isinstance(row, (dict, Mapping)):
            detail = f"A row must be a JSON object, not {row!r:.40}. Write one object on each line."
            raise Refusal("not an object", detail)
        values = tuple(map(row.get, self.fields, self._absent))
        try:
            user = self._known_user_turn(*values)
        except TypeError:  # A list or an object, which cannot be a key, and is refused.
            user = self._user_turn(*values)
        text, language = row.get(self.text_field), self.language(row)
        slots = {"text": "" if text is None else text, ROUTE: language}
        answer = encode_turn(self.tokenizer, self.form, ASSISTANT, slots)
        if self.tokenizer.offsets and language != unwrap(language):
            detail = f"NeMo finds no sub-tokenizer for {language}. Write {unwrap(language)}."
            answer.notes.append(Note("error", "wrapped language", detail))
        return user, answer

    def language(self, row: Mapping[str, Any]) -> str:
        """The answer's language, as the row spells it."""
        return str(row.get(self.lang_field) or row["target_lang"])

    def _user_turn(self, *values: Any) -> Turn:
        given = {name: v for name, v in zip(self.fields, values, strict=True) if v is not _ABSENT}
        lacking = [
            slot.name
            for slot in self._slots
            if slot.default is None and slot.name not in given and slot.alias not in given
        ]
        if lacking:
            detail = f"The row lacks {', '.join(lacking)}, which the format {self.form.name} needs."
            raise Refusal("missing field", f"{detail} Add what is missing.")
        defaults = {slot.name: slot.default for slot in self._slots if slot.default is not None}
        return encode_turn(self.tokenizer, self.form, USER, defaults | given)
