"""One turn of a Canary dialog: its ids, and where NeMo would read it otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import SPECIAL_PART, unwrap, wrap
from explorer.errors import ExplorerError
from explorer.prompts.canary.formats import ROUTE, Format, Slot
from explorer.prompts.prompt import TEMPLATE
from explorer.support.text import clean

Severity = Literal["error", "misread", "warning"]
"""NeMo refuses it; NeMo silently gives other ids; or it encodes but is unlikely to be meant."""


class Note(NamedTuple):
    severity: Severity
    cause: str
    detail: str


class Refusal(ExplorerError):
    """An error with a short cause, by which a manifest's rows are grouped."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.note = Note("error", cause, detail)

    def __reduce__(self) -> tuple[Any, ...]:
        return Refusal, self.note[1:]


@dataclass(slots=True)
class Turn:
    role: str
    text: str = ""
    ids: list[int] = field(default_factory=list)
    slots: list[str] = field(default_factory=list)
    nemo_ids: list[int] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def insert(self, at: int, slot: str, ids: list[int], nemo_ids: list[int]) -> None:
        self.ids[at:at], self.slots[at:at], self.nemo_ids[at:at] = ids, [slot] * len(ids), nemo_ids


class Outline:
    """A turn's markers, with gaps for its texts. The rows of a manifest share a few outlines."""

    def __init__(
        self, tokenizer: CanaryTokenizer, form: Format, role: str, given: Mapping[str, Any]
    ) -> None:
        self._tokenizer, self._row, self._markers = tokenizer, form.roles[role], Turn(role)
        self._values: list[str] = []
        self._gaps: list[tuple[Slot, int, int, str]] = []
        names = [slot.name for slot in form.slots(role)]
        for place, part in enumerate(self._row):
            if isinstance(part, Slot) and part.kind == "text":
                route = part.language_slot if part.language_slot in names else ROUTE
                self._gaps.insert(0, (part, place, len(self._markers.ids), route))
                self._values.append("")
                continue
            self._values.append(part if isinstance(part, str) else _value(part, given, role))
            if place == 0:
                opening = list(tokenizer.turn_opening)
                self._markers.insert(0, TEMPLATE, opening, opening)
            if isinstance(part, str):
                ids = [tokenizer.marker_id(part)]
                self._markers.insert(len(self._markers.ids), TEMPLATE, ids, ids)
            else:
                _add_marker(tokenizer, self._markers, part, self._values[-1], given.get(part.name))

    def filled(self, given: Mapping[str, Any]) -> Turn:
        bare, values = self._markers, self._values[:]
        turn = Turn(bare.role, "", bare.ids[:], bare.slots[:], bare.nemo_ids[:], bare.notes[:])
        for slot, place, at, route in self._gaps:  # From the last, so that none moves another.
            text = values[place] = _value(slot, given, turn.role)
            if text or place == 0:
                language = _language(slot, given.get(route)) if self._tokenizer.offsets else None
                ids, nemo_ids = self._encode_text(values, place, language, turn.notes)
                turn.insert(at, slot.name if text else TEMPLATE, ids, nemo_ids)
        turn.text = "".join(values)
        return turn

    def _encode_text(
        self, values: list[str], place: int, language: str | None, notes: list[Note]
    ) -> tuple[list[int], list[int]]:
        """Our ids and NeMo's."""
        tokenizer, text = self._tokenizer, values[place]
        before, after = "".join(values[:place]), "".join(values[place + 1 :])
        try:
            ids = nemo_ids = tokenizer.encode_slot(text, language, before, after)
        except ExplorerError as error:
            known = language is None or language == SPECIAL_PART or tokenizer.knows(language)
            raise Refusal("unknown marker" if known else "unknown language", str(error)) from None
        if "|" not in text:  # Every fault of NeMo's in a text needs a bar.
            return ids, ids
        fault = tokenizer.timestamp_fault(text)
        # It fills the slots one after another, so a later slot's name in this text is filled too.
        for part, value in zip(self._row[place + 1 :], values[place + 1 :], strict=True):
            text = text if isinstance(part, str) else text.replace(f"|{part.name}|", value)
        if fault or before or text.startswith("|bos|"):
            try:
                nemo_ids = tokenizer.encode_slot_as_nemo(text, language, before, after)
            except ExplorerError:
                detail = "NeMo fails on the markers in the context. Remove them."
                notes.append(Note("error", "markers in the context", detail))
        if fault:
            notes.append(Note("misread" if nemo_ids != ids else "warning", *fault))
        elif nemo_ids != ids:
            detail = "NeMo takes the bars in this text for part of its template. Remove them."
            notes.append(Note("misread", "template syntax in the text", detail))
        return ids, nemo_ids


def _value(slot: Slot, given: Mapping[str, Any], role: str) -> str:
    """A slot's text, or its marker."""
    if slot.alias is not None and slot.alias in given:
        value = _read(slot, given[slot.alias])
        if slot.name in given and _read(slot, given[slot.name]) != value:
            detail = f"{slot.name} and {slot.alias} disagree. Give one of them."
            raise Refusal("conflicting fields", detail)
        return value
    if slot.name not in given:
        raise Refusal("missing field", f"The {role} turn lacks {slot.name}. Add it.")
    return _read(slot, given[slot.name])


def _read(slot: Slot, value: Any) -> str:
    if not isinstance(value, str):
        example = next(iter(slot.values), "en" if slot.kind == "language" else "Hello")
        raise Refusal(
            "not a string",
            f"{slot.name} is {value!r:.80}, and NeMo takes only strings. "
            f'Put the value in quotes, like "{example}".',
        )
    if not slot.values:
        return clean(value) if slot.kind == "text" else wrap(value)
    if value not in slot.values:
        accepted = ", ".join(name for name in slot.values if name not in slot.misread)
        raise Refusal("bad value", f"{slot.name} cannot be {value!r:.80}. Choose from: {accepted}.")
    return slot.values[value]


def _add_marker(
    tokenizer: CanaryTokenizer, turn: Turn, slot: Slot, marker: str, typed: Any
) -> None:
    if slot.kind == "language" and not tokenizer.knows(code := unwrap(marker)):
        known = ", ".join(tokenizer.languages) or "two-letter codes such as en"
        if marker not in tokenizer.marker_ids:
            raise Refusal(
                "unknown language",
                f"{slot.name} is {code!r:.80}, for which {tokenizer.name} has no special token. "
                f"Choose from: {known}.",
            )
        if code != "unklang":
            detail = f"{slot.name} is {code}, which has a token, but the model knows only {known}."
            turn.notes.append(Note("warning", "language not in the model", detail))
    if wrong := slot.misread.get(typed):
        detail = (
            f'{slot.name} is "{typed}", which NeMo reads as {wrong}, not {marker}. '
            f'Write "{typed.lower()}".'
        )
        turn.notes.append(Note("misread", f"{typed} for a switch", detail))
    ids, nemo_ids = [tokenizer.marker_id(marker)], [tokenizer.marker_id(wrong or marker)]
    turn.insert(len(turn.ids), slot.name, ids, nemo_ids)


def _language(slot: Slot, language: Any) -> str:
    if not isinstance(language, str) or (slot.language_slot and language == SPECIAL_PART):
        raise Refusal(
            "missing field",
            f"An aggregate tokenizer needs the language of {slot.name}. "
            f'Add a slot such as "{ROUTE}": "en" to its turn.',
        )
    return unwrap(language)
