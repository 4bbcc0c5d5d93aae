"""Canary's prompt formats, as tables. A turn is a row of markers and slots."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import BOS, EOS, START_OF_CONTEXT, wrap
from explorer.errors import ExplorerError
from explorer.loading import Spec, load

USER, ASSISTANT = "user", "assistant"
ROUTE = "prompt_language"
"""The extra slot that picks the sub-tokenizer for a turn's text."""


@dataclass(frozen=True, eq=False)
class Slot:
    name: str
    kind: Literal["text", "language", "switch", "choice"]
    note: str
    values: Mapping[str, str] = field(default_factory=dict)
    """The marker for each accepted value."""
    default: str | None = None
    """For a manifest. Without one, the field is required."""
    alias: str | None = None
    misread: Mapping[str, str] = field(default_factory=dict)
    """The marker that NeMo takes instead, for values that it gets wrong."""
    language_slot: str | None = None
    """The slot that names a text's language, in a turn that has it."""

    @property
    def markers(self) -> list[str]:
        return list(dict.fromkeys(self.values.values()))


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    roles: Mapping[str, tuple[str | Slot, ...]]

    def slots(self, role: str) -> list[Slot]:
        return [part for part in self.roles[role] if isinstance(part, Slot)]

    @cached_property
    def notes(self) -> dict[str, str]:
        return {slot.name: slot.note for role in self.roles for slot in self.slots(role)}

    def lacking(self, tokenizer: CanaryTokenizer) -> list[str]:
        """The markers without which the tokenizer cannot make a user's turn."""
        needs = [[p] if isinstance(p, str) else p.markers for p in self.roles[USER]]
        return [each[0] for each in needs if each and tokenizer.marker_ids.keys().isdisjoint(each)]


def _switch(name: str, note: str, default: str | None) -> Slot:
    on, off = wrap(name), wrap("no" + name)
    values = dict.fromkeys(("yes", "Yes", "true", "True", "1", name, on), on)
    values |= dict.fromkeys(("no", "No", "false", "False", "0", "no" + name, off), off)
    return Slot(name, "switch", note, values, default, misread={"Yes": off})


_SOURCE = Slot("source_lang", "language", "The language that is spoken in the audio.")
_TARGET = Slot(
    "target_lang", "language", "The language to write. If it differs, Canary translates."
)
TASK = Slot(
    "task",
    "choice",
    "Whether to transcribe or to translate.",
    dict.fromkeys(("asr", "transcribe", "<|transcribe|>"), "<|transcribe|>")
    | dict.fromkeys(("ast", "translate", "s2t_translation", "<|translate|>"), "<|translate|>"),
    alias="taskname",
)
_CONTEXT = Slot(
    "decodercontext",
    "text",
    "Text that came before the audio, or words that the model should expect.",
    default="",
    language_slot="target_lang",
)
_EMOTIONS = [f"<|emo:{name}|>" for name in ("undefined", "neutral", "happy", "sad", "angry")]
_EMOTION = Slot(
    "emotion", "choice", "The speaker's emotion, if known.", {e: e for e in _EMOTIONS}, _EMOTIONS[0]
)
_PNC_NOTE = "Whether to write punctuation and capitals."
_ANSWER = (Slot("text", "text", "The transcript or translation that the model should write."), EOS)

FORMATS = {
    form.name: form
    for form in (
        Format(
            "canary2",
            {
                USER: (
                    *(START_OF_CONTEXT, _CONTEXT, BOS, _EMOTION, _SOURCE, _TARGET),
                    _switch("pnc", _PNC_NOTE, "<|pnc|>"),
                    _switch("itn", "Whether to write numbers and dates in digits.", "<|noitn|>"),
                    _switch("timestamp", "Whether to time each word.", "<|notimestamp|>"),
                    _switch("diarize", "Whether to mark who is speaking.", "<|nodiarize|>"),
                ),
                "user_partial": (START_OF_CONTEXT, _CONTEXT, BOS),
                "user_prefix": (
                    Slot("prefix", "text", "The start of a transcript, which the model continues."),
                ),
                ASSISTANT: _ANSWER,
            },
        ),
        Format(
            "canary",
            {
                USER: (BOS, _SOURCE, TASK, _TARGET, _switch("pnc", _PNC_NOTE, None)),
                ASSISTANT: _ANSWER,
            },
        ),
    )
}


def load_canary(spec: Spec) -> CanaryTokenizer:
    tokenizer = load(spec)
    if not isinstance(tokenizer, CanaryTokenizer):
        raise ExplorerError(
            f"{tokenizer.name} is not a Canary tokenizer. Give a Canary .nemo, "
            "nvidia/canary-1b-v2 or demo-canary."
        )
    return tokenizer


def formats_of(tokenizer: CanaryTokenizer) -> list[Format]:
    """Those that it has the markers for, starting with the one that its files name."""
    usable = [form for form in FORMATS.values() if not form.lacking(tokenizer)]
    return sorted(usable, key=lambda form: form.name != tokenizer.prompt_format)


def find_format(tokenizer: CanaryTokenizer, name: str | None) -> Format:
    """The format of this name, or else the tokenizer's own."""
    if name is None:
        name = next((form.name for form in formats_of(tokenizer)), next(iter(FORMATS)))
    if not isinstance(name, str) or name not in FORMATS:
        raise ExplorerError(
            f"There is no prompt format {name!r:.80}. Choose from: {', '.join(FORMATS)}."
        )
    if lacking := FORMATS[name].lacking(tokenizer):
        usable = " or ".join(form.name for form in formats_of(tokenizer))
        raise ExplorerError(
            f"{tokenizer.name} has no special token {lacking[0]}, which the format {name} needs. "
            f"Use {f'the format {usable}' if usable else 'another tokenizer'}."
        )
    return FORMATS[name]
