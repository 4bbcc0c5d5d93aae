"""What a tab keeps, for how long, and from whom."""

import gc
import json
import weakref

import pytest

import explorer
from explorer import assets, limits
from explorer.ui.app import PAGES
from explorer.ui.compare.text import EXAMPLES
from explorer.ui.session import selection
from tests.data import GOLDEN

RANKS = GOLDEN / "lingua/tiny.tiktoken"


def with_upload(tab):
    return tab.upload("Tokenizer files", {"own.tiktoken": RANKS.read_bytes()}).click("Add").finish()


def test_only_the_session_touches_streamlits_state():
    files = [*assets.APP_FOLDER.glob("explorer/**/*.py"), *assets.APP_FOLDER.glob("pages/*.py")]
    owners = {path.parent.name for path in files if "session_state" in path.read_text("utf-8")}
    assert owners == {"session"}


@pytest.mark.parametrize("page", PAGES)
def test_the_open_tab_outlasts_another_page_a_reload_and_the_server_and_is_in_the_link(
    server, page
):
    tab = server.open(page, ["demo-canary", "bytes"]).finish()
    name = tab.tab_names[1]
    tab.open_tab(name).go("special_tokens" if page == "compare" else "compare")
    assert tab.reload().go(page).finish().open_tab_name == name
    server.restart()
    assert tab.reload().finish().open_tab_name == name
    assert server.open(page, link=tab.link()).finish().open_tab_name == name


def test_a_restart_keeps_text_switches_paths_and_options_and_names_what_it_lost(server):
    tab = with_upload(server.open("compare", ["bytes"])).set("Add BOS", True).type("a\r\n🦉")
    tab.add_tokenizer(RANKS).popover(f"Details of {RANKS}").set(
        "pattern (assumed)", r"\S+|\s+"
    ).finish()
    assert (tab.reload().errors, tab.chosen) == ([], ["bytes", "own.tiktoken", str(RANKS)])

    server.restart()
    tab.reload().finish()
    assert (tab.typed, tab.value("Add BOS")) == ("a\r\n🦉", True)
    assert tab.errors == ["The server no longer has own.tiktoken. Upload it again."]
    assert "pattern='\\\\S+|\\\\s+'" in tab.python()
    assert (with_upload(tab).errors, len(tab.chosen)) == ([], 3)


def test_what_a_browser_has_stored_opens_no_path_on_a_shared_server(server):
    tab = server.open("compare", ["bytes"])
    tab.add_tokenizer(RANKS)
    server.restart()
    server.is_private = False
    assert "opens no local paths" in tab.reload().errors[0]
    assert tab.chosen == ["bytes"]


@pytest.mark.parametrize(
    "stored", [[1], {"secret": []}, {"snapshot": {"linked": 5}}, {"snapshot": {"tokenizers": [{}]}}]
)
def test_storage_that_is_not_ours_is_ignored(server, stored):
    tab = server.open("compare", ["bytes"])
    tab.storage = json.dumps(stored)
    assert tab.reload("?t=mock").chosen == ["mock"]


def test_a_duplicated_tab_starts_the_same_and_goes_its_own_way(server):
    first = with_upload(server.open()).type("both")
    second = first.duplicate()
    assert (second.typed, second.chosen) == ("both", first.chosen)
    second.type("second").click("Remove own.tiktoken")
    assert (first.reload().typed, first.chosen[-1]) == ("both", "own.tiktoken")
    assert second.reload().typed == "second"


@pytest.mark.parametrize(
    ("is_private", "seconds"),
    [(False, limits.CLOSED_TAB_SECONDS), (True, limits.OWN_CLOSED_TAB_SECONDS)],
)
def test_a_closed_tabs_memory_ends_in_the_stated_time(server, is_private, seconds):
    server.is_private = is_private
    tab = with_upload(server.open("compare", ["bytes"]))
    uploaded = weakref.ref(tab.workspace.held["selection.choices"][-1].tokenizer)
    workspace = tab.workspace
    tab.close()
    tab.app, tab.downloads = None, {}  # As Streamlit lets go of a session that is closed.
    server.pass_time(0.9 * seconds)
    assert workspace.held
    server.pass_time(seconds)
    gc.collect()
    assert not workspace.held and uploaded() is None


def test_an_open_tab_is_kept_however_long_it_is_idle(server):
    server.is_private = False
    tab = with_upload(server.open())
    server.pass_time(10**6)
    assert (tab.run().errors, tab.chosen[-1]) == ([], "own.tiktoken")


def test_start_afresh(server, monkeypatch):
    monkeypatch.setattr(selection.catalogue, "DEFAULTS", ["bytes"])
    tab = with_upload(server.open()).type("mine").set("Examples", "Code").click("Forget them")
    for _ in range(2):
        assert (tab.typed, tab.chosen) == (EXAMPLES["Mixed"], ["bytes"])
        assert "Bring back" not in [button.label for button in tab.app.button]
        server.restart()
        tab.reload()


def test_a_typed_text_comes_back_from_under_examples_a_file_and_decoded_ids(server):
    tab = server.open("compare", ["bytes"]).set("Examples", "Prose")
    assert "Bring back" not in [button.label for button in tab.app.button]  # Nobody typed that.
    tab.type("mine").set("Examples", "Code").set("Examples", "Emoji")
    tab.upload("A UTF-8 text file. Its line ends and byte order mark are kept.", {"a.txt": b"file"})
    assert tab.set("Ids to decode", "72 105").click("Decode into the box").typed == "Hi"
    assert tab.type("Hi, edited").reload().click("Bring back").typed == "mine"
    assert tab.click("Bring back").typed == "Hi, edited"


def test_open_in_compare_shows_the_bare_text_and_can_be_undone(server):
    tab = server.open().set("Add BOS", True).type("mine")
    tab.go("special_tokens").open_tab("Chat template").click("Open in Compare")
    assert ("Name a bird." in tab.typed, tab.value("Add BOS")) == (True, False)
    assert (tab.click("Bring back").typed, tab.value("Add BOS")) == ("mine", True)


def test_a_set_keeps_uploads_and_can_be_undone(server):
    tab = (
        with_upload(server.open("compare", ["bytes"]))
        .add_tokenizer("mock")
        .set("Sets", "Offline")
        .finish()
    )
    assert tab.chosen == ["own.tiktoken", *selection.catalogue.SETS["Offline"]]
    assert tab.click("Bring back").chosen == ["own.tiktoken", "bytes", "mock"]


def test_try_again_keeps_what_was_added(server, monkeypatch):
    monkeypatch.setattr(selection.catalogue, "DEFAULTS", ["mock"])
    monkeypatch.setattr(selection, "parse_repo", str)
    monkeypatch.setattr(selection.hub, "is_cached", lambda repo: False)
    monkeypatch.setattr(selection, "_hub_answers", lambda: False)
    tab = server.open("compare", []).set("Add a tokenizer", "demo-ctrl").click("Try again")
    assert tab.chosen == [*selection.catalogue.OFFLINE_DEFAULTS, "demo-ctrl"]
    assert "still cannot be reached" in tab.errors[0]
    monkeypatch.setattr(selection, "_hub_answers", lambda: True)
    assert tab.click("Try again").chosen == ["demo-ctrl", "mock"]


def test_an_uploaded_tokenizer_downloads_from_the_sidebar(server, tmp_path):
    tab = with_upload(server.open("compare", ["bytes"])).popover("Details of own.tiktoken")
    (saved := tmp_path / "saved.zip").write_bytes(tab.download("own.tiktoken.zip"))
    assert explorer.load(saved).encode("the owl") == explorer.load(RANKS).encode("the owl")
