"""A prompt as a strip of tokens, grouped by turn and tied to their slots."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from html import escape
from itertools import groupby
from typing import Any

from markupsafe import Markup

from explorer import assets
from explorer.prompts.prompt import PADDING, TEMPLATE, Prompt
from explorer.support.wording import counted
from explorer.views.palette import COLORS
from explorer.views.tables import visible

SHOWN_TOKENS = 2000
_SHOWN_AT_EDGES = 60
"""Of a prompt that a context cuts: at its start, at its end, and on each side of the cut."""
_KEPT, _CUT_OFF = "within the context", "cut off"


def parts(prompt: Prompt) -> list[Any]:
    strip = strip_html(prompt) if prompt.text is None else chat_html(prompt)
    return [f"{prompt.name}: {len(prompt):,} ids", *prompt.warnings, Markup(strip)]


def chat_html(prompt: Prompt) -> str:
    """One strip for the whole conversation, with each message's role in its label."""
    labels = [
        slot if slot == role else f"{slot} · {role}"
        for slot, role in zip(prompt.slots, prompt.roles or [], strict=True)
    ]
    return strip_html(replace(prompt, slots=labels, roles=None))


def strip_html(
    prompt: Prompt, before: Prompt | None = None, notes: Mapping[str, str] | None = None
) -> str:
    """HTML for `st.html` or a notebook, with its own style and all text escaped.

    Tokens that `before` did not have are outlined. `notes` says what a slot does, on hover.
    """
    moved = {} if before is None else moves(before, prompt)
    order = list(dict.fromkeys([*(notes or ()), *prompt.slots]))
    tones = {slot: COLORS[place % (len(COLORS) - 1)] for place, slot in enumerate(order)}
    roles, mask = prompt.roles or [""] * len(prompt), prompt.mask or []
    sections = _sections(prompt)

    def slot_html(slot: str, places: list[int]) -> str:
        is_fixed = slot in (TEMPLATE, PADDING)
        tone, kind = (COLORS[-1], "ps-slot ps-fixed") if is_fixed else (tones[slot], "ps-slot")
        tokens = "".join(_token_html(prompt, place, moved) for place in places)
        return (
            f'<div class="{kind}" style="--tone: {tone}" '
            f'data-slot="{escape(slot)}" title="{escape((notes or {}).get(slot, ""))}">'
            f'<div class="ps-label">{escape(slot)}</div><div class="ps-tokens">{tokens}</div></div>'
        )

    def run_html(is_drawn: bool, places: list[int]) -> str:
        if is_drawn:
            slots = groupby(places, prompt.slots.__getitem__)
            return "".join(slot_html(slot, list(run)) for slot, run in slots)
        masked = sum(mask[places[0] : places[-1] + 1])
        among = f", {masked:,} of them in the mask" if masked else ""
        return f'<div class="ps-more">… {counted(len(places), "id")} not drawn{among} …</div>'

    def turn_html(section: str, role: str, places: list[int]) -> str:
        masked = sum(mask[places[0] : places[-1] + 1])
        facts = [
            f"{role} turn" if role else "",
            counted(len(places), "id"),
            f"double underline: {masked:,} in the mask" if masked else "",
        ]
        runs = groupby(places, lambda place: _is_drawn(prompt, place))
        return (
            f'<section class="{"ps-turn ps-cut" if section == _CUT_OFF else "ps-turn"}">'
            f"<header><b>{section.capitalize()}</b>"
            f"<span>{escape(' · '.join(filter(None, facts)))}</span></header>"
            f'<div class="ps-slots">{"".join(run_html(on, list(run)) for on, run in runs)}</div>'
            "</section>"
        )

    turns = groupby(range(len(prompt)), lambda place: (sections[place], roles[place]))
    body = "".join(turn_html(*key, list(run)) for key, run in turns)
    return f'<div class="ps"><style>{assets.read("prompt.css")}</style>{body}</div>'


def _sections(prompt: Prompt) -> list[str]:
    if prompt.max_length is None:
        return prompt.parts or ["prompt"] * len(prompt)
    return [_KEPT] * prompt.max_length + [_CUT_OFF] * (len(prompt) - prompt.max_length)


def _is_drawn(prompt: Prompt, place: int) -> bool:
    if prompt.max_length is None:
        return place < SHOWN_TOKENS
    edges = 0, prompt.max_length, len(prompt)
    is_short = len(prompt) <= 6 * _SHOWN_AT_EDGES
    return is_short or any(-_SHOWN_AT_EDGES <= place - edge < _SHOWN_AT_EDGES for edge in edges)


def changes(before: Prompt, after: Prompt) -> str:
    """A sentence on the slots whose ids differ."""

    def by_slot(prompt: Prompt) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for slot, token_id in zip(prompt.slots, prompt.input_ids, strict=True):
            found.setdefault(slot, []).append(token_id)
        return found

    def change(slot: str, old: list[int], new: list[int]) -> str:
        if len(old) == len(new) == 1:
            return f"{slot} {old[0]} → {new[0]}"
        return f"{slot} {len(old):,} → {len(new):,} ids" if len(old) != len(new) else slot

    old, new = by_slot(before), by_slot(after)
    pairs = ((slot, old.get(slot, []), new.get(slot, [])) for slot in new | old)
    listed = [change(*pair) for pair in pairs if pair[1] != pair[2]]
    return f"Changed: {'; '.join(listed)}." if listed else "No slot changed."


def moves(before: Prompt, after: Prompt) -> dict[int, int | None]:
    """The places in `after` whose ids are new, each with the one id that it replaced, if any."""
    old, new = (
        list(zip(prompt.slots, prompt.input_ids, strict=True))[:SHOWN_TOKENS]
        for prompt in (before, after)
    )
    moved: dict[int, int | None] = {}
    for change, a, a_end, b, b_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if change != "equal":
            replaced = dict(old[a:a_end])
            for place in range(b, b_end):
                slot = new[place][0]
                alone = before.slots[a:a_end].count(slot) == after.slots[b:b_end].count(slot) == 1
                moved[place] = replaced[slot] if alone else None
    return moved


def _token_html(prompt: Prompt, place: int, moved: Mapping[int, int | None]) -> str:
    marks = {
        "ps-token": True,
        "ps-masked": prompt.mask is not None and prompt.mask[place],
        "ps-unknown": prompt.kinds[place] == "unknown",
        "ps-moved": place in moved,
        "ps-new": moved.get(place, 0) is None,
    }
    below = f"<small>{escape(prompt.languages[place])}</small>" if prompt.languages else ""
    if place in moved:
        was = "new" if moved[place] is None else f"was {moved[place]}"
        below += f'<small class="ps-was">{was}</small>'
    return (
        f'<span class="{" ".join(name for name, on in marks.items() if on)}">'
        f'<span class="ps-piece">{escape(visible(prompt.pieces[place]))}</span>'
        f'<span class="ps-id">{prompt.input_ids[place]}</span>{below}</span>'
    )
