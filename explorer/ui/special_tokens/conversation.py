"""Editing a conversation, a message at a time or as JSON."""

import json
from typing import Any

import streamlit as st

from explorer.errors import ExplorerError, explained
from explorer.prompts.chat import checked_messages
from explorer.ui.state import kept, remembered

_JSON, _REVISION = "special_tokens.conversation", "special.revision"
_ROLES = ["system", "user", "assistant", "tool"]
_MOST_ROWS = 30
_EXAMPLE = [
    {"role": "user", "content": "Name a bird."},
    {"role": "assistant", "content": "The snowy owl."},
    {"role": "user", "content": "Where does it live?"},
]


def edit() -> dict[str, Any]:
    """`messages`, and any variables for the template that the JSON gives beside them."""
    source = remembered(_JSON, _written(_EXAMPLE))
    as_json = st.toggle("Edit as JSON", **kept("special_tokens.as_json", False))
    try:
        chat = _read(source)
    except ExplorerError:
        _json_box(source)
        raise
    messages = chat["messages"]
    simple = all(set(m) == {"role", "content"} and type(m["content"]) is str for m in messages)
    if as_json or len(chat) > 1 or len(messages) > _MOST_ROWS or not simple:
        _json_box(source)
    else:
        _rows(messages)
    return chat


def _read(source: str) -> dict[str, Any]:
    with explained("The conversation is not JSON", "Correct it there."):
        value = json.loads(source)
    chat = value if isinstance(value, dict) else {"messages": value}
    return chat | {"messages": checked_messages(chat.get("messages"))}


def _written(messages: list[dict[str, str]]) -> str:
    return "[\n" + ",\n".join(f" {json.dumps(m, ensure_ascii=False)}" for m in messages) + "\n]"


def _key(name: str) -> str:
    """Widgets start afresh from the stored conversation when it is changed elsewhere."""
    return f"special.chat.{name}.{st.session_state.get(_REVISION, 0)}"


def _store(source: str, redraw: bool) -> None:
    st.session_state[_JSON] = source
    st.session_state[_REVISION] = st.session_state.get(_REVISION, 0) + redraw


def _json_box(source: str) -> None:
    key = _key("json")
    st.text_area(
        "Conversation",
        source,
        height=260,
        help='A list of messages, or {"messages": [...], "tools": [...]} with other variables.',
        key=key,
        on_change=lambda: _store(st.session_state[key], redraw=False),
    )


def _rows(messages: list[dict[str, str]]) -> None:
    def current() -> list[dict[str, str]]:
        return [
            {field: st.session_state[_key(f"{field}.{row}")] for field in ("role", "content")}
            for row in range(len(messages))
        ]

    def remove(row: int) -> None:
        _store(_written(current()[:row] + current()[row + 1 :]), redraw=True)

    def add() -> None:
        role = "assistant" if current()[-1]["role"] == "user" else "user"
        _store(_written([*current(), {"role": role, "content": ""}]), redraw=True)

    def change(drawn: str) -> None:
        if drawn == _key("rows"):  # Otherwise a button has stored this edit, and moved the rows.
            _store(_written(current()), redraw=False)

    shared: dict[str, Any] = {
        "label_visibility": "collapsed",
        "on_change": change,
        "args": [_key("rows")],
    }
    for row, message in enumerate(messages):
        roles = list(dict.fromkeys([*_ROLES, message["role"]]))
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            st.selectbox(
                f"Role {row + 1}",
                roles,
                roles.index(message["role"]),
                accept_new_options=True,
                width=120,
                key=_key(f"role.{row}"),
                **shared,
            )
            st.text_area(
                f"Message {row + 1}",
                message["content"],
                height="content" if len(message["content"]) > 50 else 68,
                key=_key(f"content.{row}"),
                **shared,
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
