"""Starting the real app and a real browser, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

TIMEOUT_MS = int(os.environ.get("BROWSER_TIMEOUT_MS", 45_000))
expect.set_options(timeout=TIMEOUT_MS)

ROOT = Path(__file__).parents[2]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, ready_url, env=None, cwd=ROOT):
    process = subprocess.Popen(
        command, cwd=cwd, env=os.environ | (env or {}), stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(1200):
            assert process.poll() is None, f"{command} ended before it served anything"
            with suppress(OSError), urllib.request.urlopen(ready_url, timeout=5):
                break
            time.sleep(0.1)
        yield process
    finally:
        process.terminate()  # This lets Jupyter end its kernels.
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()


@contextmanager
def served(script="app.py", *flags, env=None, cwd=ROOT, base="", port=None):
    """Run a Streamlit script, with a data folder of its own, and give its address."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}{base}"
    command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
    command += ["--server.headless=true", *flags]
    with (
        tempfile.TemporaryDirectory() as data,
        running(command, f"{url}/_stcore/health", {"EXPLORER_DATA": data, **(env or {})}, cwd),
    ):
        yield url


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def open_page(browser, url, path="", tokenizers=(), *, width=1400, height=1000, dark=False):
    """A new visitor on one page of the app, once it has finished running."""
    context = browser.new_context(
        viewport={"width": width, "height": height},
        color_scheme="dark" if dark else "light",
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(TIMEOUT_MS)
    page = context.new_page()
    page.reruns = Reruns(page)
    query = f"?{urlencode({'t': tokenizers}, doseq=True)}" if tokenizers else ""
    page.goto(f"{url}/{path}{query}")
    settle(page)
    return page


class Reruns:
    """Knows from a page's messages whether it has asked for a run that has yet to end."""

    def __init__(self, page):
        self.asked = self.running = self.polling = self._has_timer = False
        page.on("websocket", self._listen)

    def _listen(self, socket):
        self.asked, self.running = True, False
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.asked = True

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self.asked, self.running, self._has_timer = False, True, False
        elif message.HasField("auto_rerun"):
            self._has_timer |= message.auto_rerun.interval < 60
        elif message.HasField("script_finished"):
            self.running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:  # The whole page.
                self.polling = self._has_timer


def settle(page, *, background=False):
    """Wait until every run that was asked for is drawn, and no tokenizer is loading.

    With `background`, also until the page has no work left that it would rerun for.
    """
    page.locator('[class*="st-key-page-share-"]').first.wait_for()
    deadline, calm = time.monotonic() + TIMEOUT_MS / 1000, 0
    while calm < 2:  # What is drawn in one frame may ask for a run in the next.
        assert time.monotonic() < deadline, "The page never came to rest."
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        runs = page.reruns
        calm = 0 if runs.asked or runs.running or (background and runs.polling) else calm + 1
    page.locator(".te-choice", has_text="Loading…").first.wait_for(state="detached")
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()


def still(locator):
    """Wait until it is drawn, and has stopped moving."""
    locator.element_handle().wait_for_element_state("stable")


def click_chart(page, mark):
    """A chart is drawn after its run has ended, and again once it knows its width."""
    settle(page)
    mark.scroll_into_view_if_needed()  # This waits until it stands still.
    mark.click(force=True)
    settle(page)


def reload(page):
    page.reload()
    settle(page)


def go_to(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).locator("visible=true").click()
    expect(page.get_by_role("heading", level=2)).to_contain_text(title)
    settle(page)


def open_tab(page, name):
    """The tab's panel, after a click on its name."""
    page.get_by_role("tab", name=name).click()
    settle(page)
    return page.get_by_role("tabpanel", name=name)


def opened(page, button):
    """The body of a popover, after a click on its button."""
    page.get_by_role("button", name=button).first.click()
    settle(page)
    return page.get_by_test_id("stPopoverBody")


def close_popover(page):
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    settle(page)


def type_text(page, text, wait=True):
    """Replace the Compare page's text, and wait for its tokens."""
    # Playwright's `fill` enters one line at a time, which takes minutes for a long text.
    page.get_by_label("Text", exact=True).evaluate(
        "(area, text) => { area.value = text; area.dispatchEvent(new Event('input')) }", text
    )
    if wait:
        expect(page.locator(".tv")).to_have_attribute("data-characters", str(len(text)))


def add_tokenizer(page, typed):
    box = page.get_by_role("combobox", name="Add a tokenizer")
    box.click()
    box.fill(typed)
    page.get_by_role("option", name=f"Add: {typed}").click()
    settle(page)


def upload_tokenizer(page, *paths):
    sidebar = page.get_by_test_id("stSidebar")
    if not sidebar.get_by_role("button", name="Add", exact=True).is_visible():
        sidebar.get_by_text("Upload a tokenizer").click()
    sidebar.locator("input[type=file]").set_input_files(paths)
    add = sidebar.get_by_role("button", name="Add", exact=True)
    add.click()
    expect(add).to_be_disabled()  # Until then the old uploader stands, and would lose a new file.
    settle(page)
