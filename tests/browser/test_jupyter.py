"""The token view in real JupyterLab, in saved notebooks and in exported pages."""

import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

import explorer
from tests.browser.driver import free_port, running

TEXT = "the $old$ <b>bridge</b>"
CELL = f"import explorer\nexplorer.compare({TEXT!r}, ['demo-wordpiece', 'bytes'])"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@pytest.fixture(scope="module")
def executed():
    return NotebookClient(new_notebook(cells=[new_code_cell(CELL)], metadata=KERNEL)).execute()


@pytest.fixture(scope="module")
def lab(tmp_path_factory, executed):
    folder, port = tmp_path_factory.mktemp("lab"), free_port()
    nbformat.write(new_notebook(cells=[new_code_cell(CELL)], metadata=KERNEL), folder / "new.ipynb")
    nbformat.write(executed, folder / "untrusted.ipynb")
    url = f"http://127.0.0.1:{port}"
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"),
        *("--ip=127.0.0.1", "--IdentityProvider.token=test", "--log-level=ERROR"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    with running(command, f"{url}/api", dict.fromkeys(homes, str(folder / ".home")), folder):
        yield url


def open_notebook(browser, lab, name):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(90_000)
    page.goto(f"{lab}/lab/tree/{name}?token=test&reset")
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    return page


def hover_lights_both(page):
    view = page.locator(".tv:visible")
    view.locator(".tv-tokens").first.get_by_text("the", exact=True).hover()
    expect(view.locator(".tv-tokens .lit")).to_have_text(["the", "t", "h", "e"])


def test_typing_and_hovering_in_jupyterlab_and_after_the_kernel_is_gone(browser, lab):
    page = open_notebook(browser, lab, "new.ipynb")
    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    box = page.locator(".tv textarea:visible")
    box.click()
    box.press("End")
    box.press_sequentially(" add")  # Outside the box, these keys would add and delete cells.
    expect(page.locator(".tv-tokens:visible")).to_have_text([TEXT + " add"] * 2)
    expect(page.locator(".jp-Cell")).to_have_count(1)
    hover_lights_both(page)

    with page.expect_response(lambda r: r.request.method == "PUT" and "new.ipynb" in r.url):
        page.locator('[data-command="docmanager:save"]:visible').first.click()
    page.close()
    page = browser.new_page()
    for session in page.request.get(f"{lab}/api/sessions?token=test").json():
        assert page.request.delete(f"{lab}/api/sessions/{session['id']}?token=test").ok
    page = open_notebook(browser, lab, "new.ipynb")
    expect(page.locator(".tv-tokens:visible")).to_have_text([TEXT] * 2)
    hover_lights_both(page)
    expect(page.get_by_text("model not found")).to_be_hidden()
    page.close()


def test_an_untrusted_notebook_shows_the_tokens_without_scripts(browser, lab):
    page = open_notebook(browser, lab, "untrusted.ipynb")
    spans = page.locator(".tv-saved p").last.locator("span")
    expect(spans).to_have_text(list(TEXT.replace(" ", "␣")))
    assert spans.first.evaluate("e => e.style.backgroundColor")
    page.close()


@pytest.mark.parametrize("export", ["nbconvert", "to_html"])
def test_exported_pages_work_offline(browser, executed, tmp_path, export):
    if export == "nbconvert":
        content = HTMLExporter().from_notebook_node(executed)[0]
    else:
        content = explorer.compare(TEXT, ["demo-wordpiece", "bytes"]).to_html()
    (tmp_path / "page.html").write_text(content, encoding="utf-8")
    page, outside = browser.new_page(), []
    page.route("http*://**", lambda route: (outside.append(route.request.url), route.abort()))
    page.goto((tmp_path / "page.html").as_uri())
    expect(page.locator(".tv-tokens")).to_have_text([TEXT] * 2)
    hover_lights_both(page)
    assert export == "nbconvert" or not outside
    page.close()
