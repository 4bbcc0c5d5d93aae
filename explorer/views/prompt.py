"""A prompt as a strip of tokens, grouped by turn and tied to their slots."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import SequenceMatcher
from html import escape
from itertools import groupby
from typing import Any

from markupsafe import Markup

from explorer import assets
from explorer.prompts.prompt import TEMPLATE, Prompt
from explorer.support.wording import counted
from explorer.views.palette import COLORS
from explorer.views.tables import visible

SHOWN_TOKENS = 2000


def parts(prompt: Prompt) -> list[Any]:
    return [f"{prompt.name}: {len(prompt):,} ids", *prompt.warnings, Markup(strip_html(prompt))]


def strip_html(
    prompt: Prompt, before: Prompt | None = None, notes: Mapping[str, str] | None = None
) -> str:
    """HTML for `st.html` or a notebook, with its own style and all text escaped.

    Tokens that `before` did not have are outlined. `notes` says what a slot does, on hover.
    """
    count = min(len(prompt), SHOWN_TOKENS)
    moved = {} if before is None else moves(before, prompt)
    order = list(dict.fromkeys([*(notes or ()), *prompt.slots[:count]]))
    roles, halves = prompt.roles or [""] * count, prompt.parts or [""] * count

    def slot_html(slot: str, places: list[int]) -> str:
        tone = COLORS[-1 if slot == TEMPLATE else order.index(slot) % (len(COLORS) - 1)]
        tokens = "".join(_token_html(prompt, place, moved) for place in places)
        return (
            f'<div class="ps-slot{" ps-fixed" * (slot == TEMPLATE)}" style="--tone: {tone}" '
            f'data-slot="{escape(slot)}" title="{escape((notes or {}).get(slot, ""))}">'
            f'<div class="ps-label">{escape(slot)}</div><div class="ps-tokens">{tokens}</div></div>'
        )

    def turn_html(half: str, role: str, places: list[int]) -> str:
        masked = prompt.mask is not None and any(prompt.mask[place] for place in places)
        facts = [
            f"{role} turn" if role else "",
            counted(len(places), "id"),
            "double underline: in the mask" if masked else "",
        ]
        slots = groupby(places, prompt.slots.__getitem__)
        return (
            f'<section class="ps-turn"><header><b>{half.title() or "Prompt"}</b>'
            f"<span>{escape(' · '.join(filter(None, facts)))}</span></header>"
            f'<div class="ps-slots">{"".join(slot_html(s, list(run)) for s, run in slots)}</div>'
            "</section>"
        )

    turns = groupby(range(count), lambda place: (halves[place], roles[place]))
    body = "".join(turn_html(*key, list(run)) for key, run in turns)
    if count < len(prompt):
        body += f'<div class="ps-more">The first {count:,} of {len(prompt):,} ids are drawn.</div>'
    return f'<div class="ps"><style>{assets.read("prompt.css")}</style>{body}</div>'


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
