"""A browser tab on the app, without a browser: Streamlit's AppTest, and stand-ins for the rest."""

import html
import json
import re
import struct
import time
from concurrent.futures import wait
from itertools import count
from urllib.parse import urlencode, urlsplit

import streamlit as st
from streamlit.testing.v1 import AppTest

from explorer.ui import access, sidebar, token_view
from explorer.ui.app import PAGES_FOLDER
from explorer.ui.session import browser, jobs, lifetime

SCRIPT = "from explorer.ui.app import main\nmain()"
TOKENIZERS = ("demo-byte-bpe", "demo-wordpiece")


class Server:
    """Knows which tabs are connected, and hears what the page would send to the running one."""

    def __init__(self, monkeypatch):
        self.is_private, self.connected, self.running = True, set(), None
        self.sessions = map(str, count())
        draw_download, mount = st.download_button, token_view.mount

        def download_button(label, data, name, **options):
            self.running.downloads[name] = data
            return draw_download(label, data, name, **options)

        def token_view_mount(key, data, **handlers):
            self.running.views[key] = json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]])
            return mount(key, data, **handlers)

        def store(data):
            self.running.storage, self.running.query = json.dumps(data), ""

        def ask():
            return {"stored": json.loads(self.running.storage), "query": self.running.query}

        monkeypatch.setattr(st, "download_button", download_button)
        monkeypatch.setattr(token_view, "mount", token_view_mount)
        monkeypatch.setattr(sidebar, "_COMPARE_WAIT_SECONDS", 2)  # No timer reruns this page.
        monkeypatch.setattr(browser, "ask", ask)
        monkeypatch.setattr(browser, "store", store)
        monkeypatch.setattr(access, "is_private", lambda: self.is_private)
        monkeypatch.setattr(lifetime, "_tenancies", {})
        monkeypatch.setattr(lifetime, "_session", lambda: self.running.session)
        monkeypatch.setattr(lifetime, "_is_connected", self.connected.__contains__)
        monkeypatch.setattr(lifetime, "_close", self.connected.discard)

    def open(self, page="compare", tokenizers=TOKENIZERS, *, link=None):
        """A new visitor's tab."""
        query = urlsplit(link).query if link else urlencode({"t": tokenizers}, doseq=True)
        return Tab(self, page, query)

    def restart(self):
        lifetime._tenancies.clear()
        self.connected.clear()

    def pass_time(self, seconds):
        lifetime.tidy(time.monotonic() + seconds)


class Tab:
    """Each action runs the page, fails on any exception in it, and gives the tab."""

    def __init__(self, server, page, query, storage="null"):
        self.server, self.page, self.query, self.storage = server, page, query, storage
        self.session = None
        self.reload()

    # What a user does.

    def reload(self, link=None):
        self.close()
        self.query = urlsplit(link).query if link else self.query
        self.session = next(self.server.sessions)
        self.server.connected.add(self.session)
        self.app = AppTest.from_string(SCRIPT, default_timeout=120)
        self.app.context = {"url": "http://localhost/"}
        return self.go(self.page)

    def close(self):
        self.server.connected.discard(self.session)

    def duplicate(self):
        return Tab(self.server, self.page, self.query, self.storage)

    def go(self, page):
        self.page = page
        self.app.switch_page(str(PAGES_FOLDER / f"{page}.py"))
        return self.run()

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label, nth=0):
        self.widget(label, nth).click()
        return self.run()

    def upload(self, label, files):
        """`files` maps names to bytes."""
        uploader = self.widget(label)
        given = [(name, data, "application/octet-stream") for name, data in files.items()]
        uploader.set_value(given if uploader.accept_multiple_files else given[0])
        return self.run()

    def add_tokenizer(self, typed):
        search = self.widget("Add a tokenizer")
        return self.send(search.id, string_value=str(typed)).finish()

    def open_tab(self, name):
        [tabs] = [
            node
            for node in self.app
            if node.type == "tab_container" and name in [t.label for t in node.children.values()]
        ]
        return self.send(tabs.proto.id, string_value=name)

    def type(self, text):
        """Into Compare's box, up to the rerun that follows a pause."""
        self.type_without_pause(text)
        return self.run()

    def type_without_pause(self, text):
        revision = self.views["compare.tokens"]["revision"]
        edit = {"text": text, "caret": 0, "revision": revision}
        self.app.session_state["compare.draft"].answer(edit)

    def finish(self):
        """Wait for every job and tokenizer, and show the outcome."""
        held = self.workspace.held
        wait([run.future for run in jobs.runs(self.workspace)], 120)
        self.run()
        wait([choice.loading for choice in held["selection.choices"]], 120)
        return self.run()

    def send(self, widget_id, **value):
        """A state that AppTest has no control for, or one that a browser has kept too long."""
        states = self.app._tree.get_widget_states()
        states.widgets.add(id=widget_id, **value)
        return self.run(states)

    def run(self, states=None):
        self.server.running, self.downloads, self.views = self, {}, {}
        self.app._run(states) if states else self.app.run()
        assert not self.app.exception, "\n".join(
            [self.app.exception[0].message, *self.app.exception[0].stack_trace]
        )
        return self

    # What a user sees.

    def widget(self, label, nth=0):
        """By its label, whose code spans count as their text."""
        found = [
            node
            for node in self.app
            if hasattr(node, "set_value")
            and " ".join(getattr(node, "label", "").replace("`", "").split()) == label
        ]
        assert found, f"No control is labelled {label!r}."
        return found[nth]

    def value(self, label):
        return self.widget(label).value

    @property
    def text(self):
        """Of notices, captions and other prose."""
        marked_up = [node.proto.body for node in self.app.get("html")]
        prose = [
            re.sub(r"<[^>]+>", " ", body) for body in marked_up if not body.startswith("<style")
        ]
        prose += [node.value for node in (*self.app.caption, *self.app.markdown, *self.app.toast)]
        return html.unescape("\n".join(prose))

    @property
    def errors(self):
        bodies = (node.proto.body for node in self.app.get("html"))
        return [
            html.unescape(re.sub("<[^>]+>", "", body)) for body in bodies if 'role="alert"' in body
        ]

    @property
    def tab_names(self):
        return [tab.label for tab in self.app.tabs]

    @property
    def open_tab_name(self):
        return next(tab.label for tab in self.app.tabs if tab.children)

    @property
    def tables(self):
        return [table.value for table in self.app.dataframe]

    @property
    def chosen(self):
        """The names in the sidebar."""
        return [choice.name for choice in self.workspace.held["selection.choices"]]

    @property
    def typed(self):
        return self.views["compare.tokens"]["text"]

    @property
    def workspace(self):
        return self.app.session_state["workspace"]

    def download(self, name):
        """The bytes of the file whose name matches this pattern."""
        found = [data for each, data in self.downloads.items() if re.fullmatch(name, each)]
        assert len(found) == 1, f"{name} among {list(self.downloads)}"
        data = found[0]()
        return data.encode() if isinstance(data, str) else data

    def popover(self, label, is_open=True):
        """One whose content is made only when it opens: Python, Share, or a tokenizer's details."""
        [node] = [
            node
            for node in self.app
            if node.type == "popover"
            and " ".join(node.proto.popover.label.replace("`", "").split()) == label
        ]
        return self.send(node.proto.id, bool_value=is_open)

    def python(self):
        """The page's snippet. The files that it reads are among the downloads."""
        return self.popover("Python").app.code[0].value

    def link(self):
        self.popover("Share")
        link = next(code.value for code in self.app.code if code.value.startswith("http"))
        self.popover("Share", is_open=False)
        return link
