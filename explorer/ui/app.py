"""Navigation and the shared sidebar."""

import streamlit as st

from explorer import assets
from explorer.errors import ExplorerError
from explorer.ui import sidebar, warming
from explorer.ui.messages import errors_shown, notice
from explorer.ui.session import visit

PAGES_FOLDER = assets.APP_FOLDER / "pages"
PAGES = {
    "compare": ("Compare", "compare_arrows"),
    "vocabulary": ("Vocabulary", "menu_book"),
    "special_tokens": ("Special tokens", "data_object"),
    "canary": ("Canary", "graphic_eq"),
    "corpus": ("Corpus", "bar_chart"),
    "audit": ("Audit", "fact_check"),
    "train": ("Train", "model_training"),
}


def main() -> None:
    logo = str(assets.ASSETS / "logo.svg")
    st.set_page_config(page_title="Tokenizer Explorer", page_icon=logo, layout="wide")
    st.logo(logo)
    st.html(assets.ASSETS / "app.css")
    pages = [
        st.Page(PAGES_FOLDER / f"{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    name = page.url_path or next(iter(PAGES))
    with (unseen := st.container(key="te-unseen")):
        if not visit.begin(name):
            return
    with warming.held_back():
        sidebar.draw(name)
        with errors_shown():
            page.run()
    with unseen:
        visit.end()


def show_error(error: Exception) -> bool:
    """For what fragments and callbacks raise, outside `main`."""
    if isinstance(error, ExplorerError):
        notice("error", str(error))
    return isinstance(error, ExplorerError)
