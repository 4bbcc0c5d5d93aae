"""Starting the real app and a real browser, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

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
def served(script="app.py", *flags, env=None, cwd=ROOT, base=""):
    """Run a Streamlit script on a free port, and give its address."""
    port = free_port()
    url = f"http://127.0.0.1:{port}{base}"
    command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
    with running([*command, "--server.headless=true", *flags], f"{url}/_stcore/health", env, cwd):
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
    query = f"?{urlencode({'t': tokenizers}, doseq=True)}" if tokenizers else ""
    page.goto(f"{url}/{path}{query}")
    page.get_by_role("button", name="Share").wait_for()
    settle(page)
    return page


def settle(page):
    """Wait until no script is running and no tokenizer is loading."""
    page.wait_for_timeout(250)
    page.locator(".te-choice", has_text="Loading…").first.wait_for(state="detached")
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()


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
