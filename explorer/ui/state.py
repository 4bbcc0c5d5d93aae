"""Widget values that last across pages, and that a shared link carries."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")

FROM_LINK = "state.from_link"
KEPT_KEYS = "state.kept_keys"


def kept(key: str, default: Any) -> dict[str, Any]:
    """A widget's key and first value: `st.toggle("BOS", **kept("compare.bos", False))`.

    Begin the key with the page's name. The value must be plain JSON, and never a local path.
    """
    remembered(key, default)
    return {"key": key, "persist_state": "session"}


def kept_choice(key: str, options: Sequence[Any], first: int = 0) -> dict[str, Any]:
    """`kept`, for one of some options. A stale or linked value that is none of them is dropped."""
    if remembered(key, options[first]) not in options:
        st.session_state[key] = options[first]
    return kept(key, options[first])


def segmented(label: str, options: Sequence[T], key: str, **looks: Any) -> T:
    """A kept choice of exactly one option."""
    looks = {"required": True, **looks, **kept_choice(key, options)}
    return st.segmented_control(label, options, **looks)


def remembered(key: str, default: T) -> T:
    """Like `kept`, for a value that belongs to no widget."""
    st.session_state.setdefault(KEPT_KEYS, set()).add(key)
    linked = st.session_state.get(FROM_LINK, {}).pop(key, None)
    if linked is not None and _same_shape(linked, default):
        st.session_state[key] = linked
    return st.session_state.setdefault(key, default)


def last_result(slot: str, inputs: Hashable, compute: Callable[[], T]) -> T:
    """Compute again only when `inputs` change. It belongs to this browser tab.

    Tokenizers can be among the inputs: they compare by identity, and never change.
    """
    key = f"state.result.{slot}"
    if key not in st.session_state or st.session_state[key][0] != inputs:
        st.session_state[key] = (inputs, compute())
    return st.session_state[key][1]


def _same_shape(value: Any, default: Any) -> bool:
    if default is None:
        return isinstance(value, (str, int, float))
    if isinstance(default, list) and default and isinstance(value, list):
        return all(_same_shape(item, default[0]) for item in value)
    return type(value) is type(default)
