"""One turn of a Canary dialog: its ids, and where NeMo would read it otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import SPECIAL_PART, unwrap, wrap
from explorer.errors import ExplorerError
from explorer.prompts.formats import ROUTE, Format, Slot
from explorer.prompts.prompt import TEMPLATE
from explorer.text import clean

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
    text: str
    ids: list[int] = field(default_factory=list)
    slots: list[str] = field(default_factory=list)
    nemo_ids: list[int] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def add(self, slot: str, ids: list[int], nemo_ids: list[int] | None = None) -> None:
        self.ids += ids
        self.slots += [slot] * len(ids)
        self.nemo_ids += ids if nemo_ids is None else nemo_ids


def encode_turn(
    tokenizer: CanaryTokenizer, form: Format, role: str, given: Mapping[str, Any]
) -> Turn:
    row = form.roles[role]
    values = [part if isinstance(part, str) else _value(part, given, role) for part in row]
    turn = Turn(role, "".join(values))
    if isinstance(row[0], str) or row[0].kind != "text":
        turn.add(TEMPLATE, list(tokenizer.turn_opening))
    for place, (part, value) in enumerate(zip(row, values, strict=True)):
        if isinstance(part, str):
            turn.add(TEMPLATE, [tokenizer.marker_id(part)])
        elif part.kind != "text":
            _add_marker(tokenizer, turn, part, value, given.get(part.name))
        elif value or place == 0:
            _add_text(tokenizer, turn, row, values, place, given)
    return turn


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
    turn.add(slot.name, [tokenizer.marker_id(marker)], [tokenizer.marker_id(wrong or marker)])


def _add_text(
    tokenizer: CanaryTokenizer,
    turn: Turn,
    row: tuple[Any, ...],
    values: list[str],
    place: int,
    given: Mapping[str, Any],
) -> None:
    slot, text = row[place], values[place]
    before, after = "".join(values[:place]), "".join(values[place + 1 :])
    language = _language(slot, row, given) if tokenizer.offsets else None
    try:
        ids = tokenizer.encode_slot(text, language, before, after)
    except ExplorerError as error:
        known = language is None or language == SPECIAL_PART or tokenizer.knows(language)
        raise Refusal("unknown marker" if known else "unknown language", str(error)) from None
    nemo_ids = ids
    if "|" in text:  # Every fault of NeMo's in a text needs a bar.
        fault = tokenizer.timestamp_fault(text)
        # It fills the slots one after another, so a later slot's name in this text is filled too.
        later = zip(row[place + 1 :], values[place + 1 :], strict=True)
        for part, value in later:
            text = text if isinstance(part, str) else text.replace(f"|{part.name}|", value)
        if fault or before or text.startswith("|bos|"):
            try:
                nemo_ids = tokenizer.encode_slot_as_nemo(text, language, before, after)
            except ExplorerError:
                detail = f"NeMo fails on the markers in {slot.name}. Remove them."
                turn.notes.append(Note("error", "markers in the context", detail))
        if fault:
            turn.notes.append(Note("misread" if nemo_ids != ids else "warning", *fault))
        elif nemo_ids != ids:
            detail = f"NeMo takes the bars in {slot.name} for part of its template. Remove them."
            turn.notes.append(Note("misread", "template syntax in the text", detail))
    turn.add(slot.name, ids, nemo_ids)
    if not (text or before) and ids:
        turn.slots[:] = [TEMPLATE] * len(ids)  # An empty answer's lone word-start mark.


def _language(slot: Slot, row: tuple[Any, ...], given: Mapping[str, Any]) -> str:
    named = slot.language_slot and any(getattr(p, "name", "") == slot.language_slot for p in row)
    language = given.get(slot.language_slot if named else ROUTE)  # type: ignore[arg-type]
    if not isinstance(language, str) or (slot.language_slot and language == SPECIAL_PART):
        raise Refusal(
            "missing field",
            f"An aggregate tokenizer needs the language of {slot.name}. "
            f'Add a slot such as "{ROUTE}": "en" to its turn.',
        )
    return unwrap(language)
