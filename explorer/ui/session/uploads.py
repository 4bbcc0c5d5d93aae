"""Uploads. They move into the workspace at once, as Streamlit's uploader forgets its files."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer import limits
from explorer.errors import ExplorerError
from explorer.support.wording import listed, unused_name
from explorer.ui.messages import notice
from explorer.ui.session import widgets
from explorer.ui.session.history import overwrite
from explorer.ui.session.values import Derived, Held, Value
from explorer.ui.session.workspace import on_screen


@dataclass(frozen=True)
class Uploads:
    """The files given in one place. More join them; a single one is replaced."""

    key: str
    most_bytes: int
    several: bool = True

    def get(self) -> list[UploadedFile]:
        return list(self._files.get().values())

    def clear(self) -> None:
        self._files.reset()
        self._names.reset()

    def copied_from(self, other: "Uploads") -> dict[Any, Any]:
        """The changes, for `overwrite`, that give this place the other's files."""
        return {self._files: other._files.get(), self._names: other._names.get()}

    def draw(self, label: str, width: Any = "stretch", **looks: Any) -> list[UploadedFile]:
        with st.container(gap="xsmall", width=width):
            uploader(label, self.key, self.most_bytes, self._add, several=self.several, **looks)
            if names := list(self._files.get()):
                held = Derived(f"{self.key}.list", names, self._keep)
                widgets.multiselect(f"{label}: uploaded", held, names, label_visibility="collapsed")
            elif gone := self._names.get():
                notice("warning", f"The server no longer has {listed(gone)}. Upload again.")
        return self.get()

    @property
    def _files(self) -> Held[dict[str, UploadedFile]]:
        return Held(self.key, {})

    @property
    def _names(self) -> Value[list[str]]:
        """These outlast the server, so that it can say what it has lost."""
        return Value(self.key, [], linked=False)

    def _add(self, uploads: list[UploadedFile]) -> None:
        files = dict(self._files.get()) if self.several else {}
        for new in uploads:
            if not any(
                o.name == new.name and o.getvalue() == new.getvalue() for o in files.values()
            ):
                files[unused_name(new.name, files)] = new
        if not self.several:
            overwrite(listed(self._names.get()), {self._files: {}, self._names: []})
        self._files.set(files)
        self._names.set(list(files))

    def _keep(self, names: list[str]) -> None:
        self._files.set({name: file for name, file in self._files.get().items() if name in names})
        self._names.set(names)


def uploader(
    label: str,
    key: str,
    most_bytes: int,
    take: Callable[[list[UploadedFile]], None],
    *,
    several: bool = False,
    **looks: Any,
) -> None:
    """A drop zone that hands its files to `take`, and is then empty again."""
    shown: dict[str, str] = on_screen(f"{key}.uploader", dict)
    widget = shown.setdefault("key", f"{key}.{secrets.token_hex(4)}")

    def hand_over(given: Any) -> None:
        files = [f for f in (given if several else [given]) if isinstance(f, UploadedFile)]
        if not files:
            return
        shown.clear()
        if (context := get_script_run_ctx()) and (store := context.uploaded_file_mgr):
            for file in files:  # Or Streamlit would hold them after the user has removed them.
                store.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        try:
            take(files)
        except ExplorerError as error:
            shown["problem"] = str(error)

    st.file_uploader(
        label,
        accept_multiple_files=several,
        max_upload_size=most_bytes // limits.MB,
        key=widget,
        on_change=widgets.listener(widget, hand_over),
        **looks,
    )
    if problem := shown.get("problem"):
        notice("error", problem)
