"""The running app: opening it with no network, and its memory as tokenizers come and go."""

import socket
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import explorer
from benchmarks.timing import Row
from explorer import limits
from tests.browser.driver import add_tokenizer, chromium, open_page, served


def server_megabytes() -> float:
    children = psutil.Process().children()
    return next(c for c in children if "streamlit" in c.cmdline()).memory_info().rss / limits.MB


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, socket.socket() as hub, chromium() as browser:
        hub.bind(("127.0.0.1", 0))
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "HF_HOME": folder}
        for network in ("refuses connections", "never answers"):
            with served(env=env) as url:
                page, start = browser.new_page(), time.perf_counter()
                page.goto(url)
                page.locator(".tv-tokens .t").nth(3).wait_for()
                work = f"First visit to first tokens, against 3 s, when the Hub {network}"
                yield Row(work, 3, time.perf_counter() - start, at_most=1)
                page.close()
            hub.listen()

        content = explorer.load("openai-community/gpt2").files()["tokenizer.json"]
        enough, sizes = 2 * limits.CACHED_TOKENIZERS, []
        with served() as url:
            page = open_page(browser, url, tokenizers=["bytes"])
            for number in range(2 * enough):
                Path(folder, name := f"{number}.json").write_bytes(content)
                add_tokenizer(page, str(Path(folder, name)))
                page.get_by_role("button", name=name).last.click()
                sizes.append(server_megabytes())
        work = f"Server memory after loading and dropping {2 * enough} tokenizers, against {enough}"
        yield Row(work, sizes[enough - 1], sizes[-1], unit="MB", at_most=1.2)
