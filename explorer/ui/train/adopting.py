"""Making the extended or pruned tokenizer at the chosen size, to use and to download."""

from collections.abc import Hashable

import streamlit as st

from explorer.loading.sources import zipped
from explorer.support.progress import Progress
from explorer.ui.session import Held, Job, selection, shelf
from explorer.ui.session.shelf import Made
from explorer.ui.tables import download, file_name
from explorer.ui.train.adaptation import Adaptation

_Wanted = tuple[Hashable, int | None]
_MADE: Held[dict[_Wanted, Made]] = Held("train.adapted", {})
"""By the form and the size that asked for each."""


def _adopt(result: tuple[_Wanted, Made]) -> None:
    _MADE.set({**_MADE.get(), result[0]: selection.adopt(result[1])})


MAKING: Job[tuple[_Wanted, Made]] = Job("train.making", "Learning from all of the text", _adopt)


def forget(identity: Hashable) -> None:
    """For a form whose text was read anew: a file may have changed."""
    _MADE.set({key: made for key, made in _MADE.get().items() if key[0] != identity})


def draw(form: Adaptation, size: int | None) -> None:
    wanted = form.identity, size
    made = _MADE.get().get(wanted)

    def work(progress: Progress) -> tuple[_Wanted, Made]:
        tokenizer = form.make(size, progress)
        progress(1, 1)  # What was stopped at the last moment is not saved.
        return wanted, shelf.keep(tokenizer)

    def add() -> None:
        if made:
            _adopt((wanted, made if made.is_safe else shelf.keep(made.tokenizer)))
        else:
            MAKING.start(work, form.identity)

    is_off = MAKING.is_running or bool(made and (selection.has(made) or selection.is_full()))
    st.button("Add it to your tokenizers", type="primary", disabled=is_off, on_click=add)
    if not made:
        st.caption("It then learns from the held-out text too, and can be downloaded.")
        return
    download(
        "Download it, with its id map",
        lambda: zipped.packed(made.tokenizer.files()),
        f"{file_name(made.tokenizer.name)}.zip",
        "train.adapted_file",
    )
