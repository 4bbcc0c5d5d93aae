"""A Canary prompt as a form: one flat set of values, from which any format takes what it has."""

import json
import math
from collections.abc import Mapping
from typing import Any

from explorer import assets
from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import TIMESTAMP, unwrap, wrap
from explorer.prompts.canary.formats import ASSISTANT, ROUTE, USER, Format, Slot

Draft = Mapping[str, Any]
"""By slot: a switch is a bool, and a choice or a language is its marker's bare name."""

BLANK: Draft = {
    **{"source_lang": "en", "target_lang": "en", "task": "transcribe", "emotion": "emo:undefined"},
    **{"pnc": True, "itn": False, "timestamp": False, "diarize": False},
    **{"decodercontext": "", "prefix": "", "text": "", "partial": False},
}
PRESETS: dict[str, Draft] = {
    name: {**BLANK, **changes}
    for name, changes in json.loads(assets.read("canary_presets.json")).items()
}


def choices(tokenizer: CanaryTokenizer, slot: Slot) -> list[str]:
    """The bare names that the tokenizer has for a slot, and for a language those that it knows."""
    if slot.kind != "language":
        return [unwrap(marker) for marker in slot.markers if marker in tokenizer.marker_ids]
    marked = tokenizer.language_markers
    codes = [code if code in marked else code[:2] for code in tokenizer.languages]
    return [code for code in dict.fromkeys(codes) if code in marked] or sorted(marked)


def fitted(draft: Draft, tokenizer: CanaryTokenizer, form: Format) -> Draft:
    """The draft, with the first value that the tokenizer has in place of each that it lacks."""
    changed = dict(draft)
    for slot in form.slots(USER):
        offered = choices(tokenizer, slot)
        if slot.kind == "switch" and len(offered) == 1:
            changed[slot.name] = offered == [slot.name]
        elif slot.kind != "switch" and offered and draft[slot.name] not in offered:
            changed[slot.name] = offered[0]
    return changed


def presets(tokenizer: CanaryTokenizer, form: Format) -> dict[str, Draft]:
    """Those that the format has the slots for and the tokenizer the tokens, in its languages."""
    spoken = choices(tokenizer, next(s for s in form.slots(USER) if s.kind == "language"))
    source = "en" if "en" in spoken else next(iter(spoken), "en")
    others = sorted((code for code in spoken if code != source), key=lambda code: code != "de")
    offered: dict[str, Draft] = {}
    for name, draft in PRESETS.items():
        needs = {slot for slot in ("timestamp", "decodercontext") if draft[slot]}
        if needs - form.notes.keys() or (draft["timestamp"] and tokenizer.last_frame is None):
            continue
        translates = draft["target_lang"] != draft["source_lang"]
        if others or not translates:
            target = others[0] if translates else source
            offered[name] = {**draft, "source_lang": source, "target_lang": target}
    return offered


def turns(draft: Draft, form: Format) -> list[dict[str, Any]]:
    """The turns for `encode_dialog`."""
    route = {ROUTE: draft["target_lang"]}
    if draft["partial"] and "user_partial" in form.roles:
        return [{"role": "user_partial", "slots": _slots(draft, form, "user_partial") | route}]
    later = [role for role in ("user_prefix", ASSISTANT) if role in form.roles]
    return [{"role": USER, "slots": _slots(draft, form, USER)}] + [
        {"role": role, "slots": slots | route}
        for role in later
        if any((slots := _slots(draft, form, role)).values())
    ]


def manifest_row(draft: Draft, tokenizer: CanaryTokenizer, form: Format) -> dict[str, Any]:
    """A row needs an answer and a length of audio, so it gets stand-ins that suit the draft."""
    is_timed = draft["timestamp"] and "timestamp" in form.notes and tokenizer.last_frame
    text = draft["text"].strip() and draft["text"]
    text = text or ("<|0|> answer <|9|>" if is_timed else "answer")
    last = max((int(digits[:9]) for digits in TIMESTAMP.findall(text)), default=0)
    duration = max(4.0, float(math.ceil(last * tokenizer.frame_seconds)))
    audio = {"audio_filepath": "audio.wav", "duration": duration}
    return {**audio, **_slots(draft, form, USER), "text": text}


def _slots(draft: Draft, form: Format, role: str) -> dict[str, str]:
    def spelled(slot: Slot) -> str:
        value = draft[slot.name]
        if slot.kind == "switch":
            return "yes" if value else "no"
        return wrap(value) if slot.values and value not in slot.values else value

    return {slot.name: spelled(slot) for slot in form.slots(role)}
