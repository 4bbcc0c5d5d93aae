"""A row of a NeMo manifest as one user's turn and one answer."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import unwrap
from explorer.errors import ExplorerError
from explorer.loading import Spec
from explorer.prompts.canary.dialog import joined
from explorer.prompts.canary.draft import choices
from explorer.prompts.canary.formats import ASSISTANT, ROUTE, USER, Format, find_format, load_canary
from explorer.prompts.canary.turn import Note, Outline, Refusal, Turn
from explorer.prompts.prompt import Prompt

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


def note_of(error: ExplorerError) -> Note:
    return error.note if isinstance(error, Refusal) else Note("error", "unknown marker", str(error))


class RowReader:
    """Most rows of a manifest share their markers, which are worked out once."""

    def __init__(
        self, tokenizer: CanaryTokenizer, form: Format, text_field: str, lang_field: str
    ) -> None:
        self.tokenizer, self.form = tokenizer, form
        self.text_field, self.lang_field = text_field, lang_field
        self._slots = form.slots(USER)
        self.fields = [name for s in self._slots for name in (s.name, s.alias) if name]
        self._texts = {s.name for s in self._slots if s.kind == "text"}
        self._marked = [name for name in self.fields if name not in self._texts]
        self._defaults = {s.name: s.default for s in self._slots if s.default is not None}
        self._known_outline = lru_cache(4096, typed=True)(self._outline)
        self._answer = Outline(tokenizer, form, ASSISTANT, {})

    def turns(self, row: Mapping[str, Any]) -> tuple[Turn, Turn]:
        if not isinstance(row, (dict, Mapping)):
            detail = f"A row must be a JSON object, not {row!r:.40}. Write one object on each line."
            raise Refusal("not an object", detail)
        values = tuple(map(row.get, self._marked, repeat(_ABSENT)))
        try:
            outline, user = self._known_outline(*values)
        except TypeError:  # A list or an object, which cannot be a key, and is refused.
            outline, user = self._outline(*values)
        if not row.keys().isdisjoint(self._texts):
            user = outline.filled({**self._defaults, **row})
        text, language = row.get(self.text_field), self.language(row)
        slots = {"text": "" if text is None else text, ROUTE: language}
        answer = self._answer.filled(slots)
        if self.tokenizer.offsets and language != unwrap(language):
            detail = f"NeMo finds no sub-tokenizer for {language}. Write {unwrap(language)}."
            answer.notes.append(Note("error", "wrapped language", detail))
        return user, answer

    def mended(self, row: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Note]]:
        """A refused row with a sound value in each faulty field's place, and those faults by field.

        The row's fields replace those of a sound row one at a time, so that no fault hides another.
        """
        mended, faults = self._sound_row, {}
        fields = [(s.name, s.alias) for s in sorted(self._slots, key=lambda s: s.kind == "text")]
        for names in dict.fromkeys([*fields, (self.lang_field, None), (self.text_field, None)]):
            trial = {key: value for key, value in mended.items() if key not in names}
            trial |= {key: row[key] for key in names if key and key in row}
            try:
                if trial != mended:
                    self.turns(trial)
                mended = trial
            except ExplorerError as error:
                faults[names[0]] = note_of(error)
        return mended, faults

    @cached_property
    def _sound_row(self) -> dict[str, Any]:
        required = [slot for slot in self._slots if slot.default is None]
        row = {slot.name: choices(self.tokenizer, slot)[0] for slot in required}
        return row | {self.lang_field: row["target_lang"], self.text_field: "a"}

    def language(self, row: Mapping[str, Any]) -> str:
        """The answer's language, as the row spells it."""
        return str(row.get(self.lang_field) or row["target_lang"])

    def _outline(self, *values: Any) -> tuple[Outline, Turn]:
        """The outline of a user's turn, and that turn with its default texts."""
        given = {name: v for name, v in zip(self._marked, values, strict=True) if v is not _ABSENT}
        lacking = [
            slot.name
            for slot in self._slots
            if slot.default is None and slot.name not in given and slot.alias not in given
        ]
        if lacking:
            detail = f"The row lacks {', '.join(lacking)}, which the format {self.form.name} needs."
            raise Refusal("missing field", f"{detail} Add what is missing.")
        outline = Outline(self.tokenizer, self.form, USER, slots := self._defaults | given)
        return outline, outline.filled(slots)
