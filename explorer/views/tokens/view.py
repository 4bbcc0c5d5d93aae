"""The token view's data. `assets/token_view.js` draws it in the app, in Jupyter and in HTML."""

import json
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from explorer import assets, limits
from explorer.analysis.alignment import align
from explorer.analysis.comparison import Comparison, summarize
from explorer.core.segments import Role
from explorer.core.tokenization import Tokenization
from explorer.core.vocabulary import KINDS
from explorer.support.text import ints
from explorer.views.palette import colors, short_labels

_REACH = 2500

Panels = dict[str, Tokenization | Exception]
"""By title. All the tokenizations are of one text."""


def module(host: str) -> str:
    """The view's JavaScript, with the entry point for `streamlit`, `widget` or `page`."""
    return f"{assets.read('token_view.js')}\nexport default {host};\n"


def style() -> str:
    return assets.read("token_view.css")


def are_settings(settings: Mapping[str, Any]) -> bool:
    """Whether these are values of the view's own switches."""
    switches = dict.fromkeys(("blanks", "disputes", "ids"), (True, False))
    allowed = {"mode": ("text", "pieces", "ids"), **switches}
    return all(value in allowed.get(name, ()) for name, value in settings.items())


def panels_of(value: Comparison | Tokenization) -> Panels:
    if isinstance(value, Tokenization):
        return {value.name: value}
    results: Panels = {**value.tokenizations, **value.failures}
    return {tokenizer.name: results[tokenizer.name] for tokenizer in value.tokenizers}


def payload(
    text: str,
    panels: Panels,
    *,
    among: Sequence[str] = (),
    owners: Mapping[str, str] | None = None,
    near: int | None = None,
    **state: Any,
) -> bytes:
    """The length of a JSON header, the header, and the arrays that it points into.

    `among` is the whole selection, which sets colours and labels when only some of it is shown.
    `owners` gives the tokenizer's name for a panel whose title is that name and more.
    With `near`, a long text keeps its true figures but sends only the tokens about that position.
    """
    start, end = _surroundings(text, near)
    whole = {name: cut for name, cut in panels.items() if isinstance(cut, Tokenization)}
    shown = {name: cut.excerpt(start, end) for name, cut in whole.items()}
    blob = bytearray()

    def put(values: np.ndarray, running: bool = True) -> list[int]:
        # As steps, positions nearly always fit in one byte each.
        steps = np.diff(values, prepend=0) if running else values
        packed = steps.astype(np.min_scalar_type(steps.max(initial=0)))
        blob.extend(bytes(-len(blob) % 4))
        place = [len(blob), len(packed), packed.itemsize, running]
        blob.extend(packed.tobytes())
        return place

    def columns(cut: Tokenization, of: Tokenization) -> dict[str, Any]:
        entries, index = cut.distinct
        bounds, firsts, roles = cut.partition
        ids, pieces, data, kinds = zip(*entries, strict=True) if entries else [()] * 4
        return {
            **summarize(of),
            "skipped": int(of.ends.searchsorted(start, "right")) if start else 0,
            "warnings": cut.warnings,
            "ids": ids,
            "pieces": pieces,
            "arrays": {
                "kinds": put(ints(list(map(KINDS.index, kinds))), running=False),
                "bytes": put(np.frombuffer(b"".join(data), np.uint8), running=False),
                "byteBounds": put(np.cumsum([0, *map(len, data)])),
                "entry": put(index, running=False),
                "starts": put(cut.starts),
                "ends": put(cut.ends),
                "bounds": put(bounds),
                "firsts": put(firsts),
                "roles": put(roles, running=False),
            },
        }

    owner = {title: (owners or {}).get(title, title) for title in panels}
    names = list(dict.fromkeys([*among, *owner.values()]))
    labels, shades = short_labels(names), colors(names)
    header = {
        **state,
        "text": text[start:end],
        "origin": start,
        "characters": len(text),
        "limit": limits.VIEW_CHARACTERS,
        "kinds": KINDS,
        "roles": [role.name.lower() for role in Role],
        "disputed": put(align(text[start:end], list(shown.values())).disputed()),
        "panels": [
            {
                "name": name,
                "label": labels[owner[name]] + name.removeprefix(owner[name]),
                "color": shades[owner[name]],
            }
            | (columns(shown[name], whole[name]) if name in whole else {"error": str(cut)})
            for name, cut in panels.items()
        ],
    }
    encoded = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    encoded += b" " * (-len(encoded) % 4)
    return struct.pack("<I", len(encoded)) + encoded + blob


def _surroundings(text: str, near: int | None) -> tuple[int, int]:
    if near is None or len(text) < 4 * _REACH:
        return 0, len(text)
    start = max(0, near - _REACH)
    return text.rfind("\n", max(0, start - _REACH), start) + 1 or start, min(
        len(text), near + _REACH
    )
