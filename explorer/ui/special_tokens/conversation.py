"""Editing a conversation, a message at a time or as JSON."""

import json
from typing import Any

import streamlit as st

from explorer.errors import ExplorerError, explained
from explorer.prompts.chat import checked_messages
from explorer.ui.session import Derived, Value, overwrite, widgets

_ROLES = ["system", "user", "assistant", "tool"]
_MOST_ROWS = 30
_EXAMPLE = [
    {"role": "user", "content": "Name a bird."},
    {"role": "assistant", "content": "The snowy owl."},
    {"role": "user", "content": "Where does it live?"},
]


def _written(messages: list[dict[str, str]]) -> str:
    return "[\n" + ",\n".join(f" {json.dumps(m, ensure_ascii=False)}" for m in messages) + "\n]"


_JSON = Value("special_tokens.conversation", _written(_EXAMPLE))
_AS_JSON = Value("special_tokens.as_json", False)


def edit() -> dict[str, Any]:
    """`messages`, and any variables for the template that the JSON gives beside them."""
    as_json = widgets.toggle("Edit as JSON", _AS_JSON)
    try:
        chat = _read(_JSON.get())
    except ExplorerError:
        _json_box()
        raise
    messages = chat["messages"]
    simple = all(set(m) == {"role", "content"} and type(m["content"]) is str for m in messages)
    if as_json or len(chat) > 1 or len(messages) > _MOST_ROWS or not simple:
        _json_box()
    else:
        _rows(messages)
    return chat


def replaced_by(chat: dict[str, Any]) -> dict[Any, Any]:
    """The change, for `overwrite`, that puts this in place of what `edit` gives."""
    return {_JSON: json.dumps(chat, ensure_ascii=False, indent=1)}


def _read(source: str) -> dict[str, Any]:
    with explained("The conversation is not JSON", "Correct it there."):
        value = json.loads(source)
    chat = value if isinstance(value, dict) else {"messages": value}
    return chat | {"messages": checked_messages(chat.get("messages"))}


def _json_box() -> None:
    widgets.text_area(
        "Conversation",
        _JSON,
        height=260,
        help='A list of messages, or {"messages": [...], "tools": [...]} with other variables.',
    )


def _rows(messages: list[dict[str, str]]) -> None:
    def stored() -> list[dict[str, str]]:
        """An edit and a click can arrive together, so each starts from what the other has left."""
        return _read(_JSON.get())["messages"]

    def cell(row: int, field: str) -> Derived[str]:
        def change(value: str) -> None:
            edited = (m | {field: value} if i == row else m for i, m in enumerate(stored()))
            _JSON.set(_written(list(edited)))

        return Derived(f"special.chat.{field}.{row}", messages[row][field], change)

    def remove(row: int) -> None:
        overwrite("Your conversation", {_JSON: _written(stored()[:row] + stored()[row + 1 :])})

    def add() -> None:
        role = "assistant" if stored()[-1]["role"] == "user" else "user"
        _JSON.set(_written([*stored(), {"role": role, "content": ""}]))

    for row, message in enumerate(messages):
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            widgets.selectbox(
                f"Role {row + 1}",
                cell(row, "role"),
                dict.fromkeys([*_ROLES, message["role"]]),
                accept_new_options=True,
                width=120,
                label_visibility="collapsed",
            )
            widgets.text_area(
                f"Message {row + 1}",
                cell(row, "content"),
                height="content" if len(message["content"]) > 50 else 68,
                label_visibility="collapsed",
            )
            st.button(
                "",
                icon=":material/close:",
                help=f"Remove message {row + 1}",
                type="tertiary",
                disabled=len(messages) == 1,
                key=f"special_remove_{row}",
                on_click=remove,
                args=[row],
            )
    st.button("Add a message", icon=":material/add:", type="tertiary", on_click=add)
