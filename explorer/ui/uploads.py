"""Uploads that outlast their widget, which forgets its files on another tab or page."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer import limits
from explorer.ui.messages import caption


def kept_uploads(
    label: str, key: str, most_bytes: int, *, several: bool = True, **looks: Any
) -> list[UploadedFile]:
    """The files last uploaded here. Those that the widget has forgotten are named under it."""
    held = f"{key}.held"

    def hold() -> None:
        given = st.session_state[key]
        st.session_state[held] = given if several else [given] * (given is not None)

    with st.container(gap="xsmall", width=looks.pop("width", "stretch")):
        shown = st.file_uploader(
            label,
            accept_multiple_files=several,
            max_upload_size=most_bytes // limits.MB,
            key=key,
            on_change=hold,
            **looks,
        )
        uploads = st.session_state.get(held, [])
        if uploads and not shown:
            with st.container(horizontal=True, vertical_alignment="center"):
                caption(f"Uploaded earlier: {', '.join(upload.name for upload in uploads)}")
                st.button("Remove", key=f"{key}.remove", on_click=st.session_state.pop, args=[held])
    return uploads
