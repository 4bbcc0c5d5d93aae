"""The Canary page."""

import io
import json
import re

import pytest

import explorer
from explorer.prompts.canary.draft import PRESETS
from tests.canary.fixtures import AGGREGATE, ROW

ANSWER = "text (the answer)"
OUTPUT = "Model output, as ids or as text with its markers"


@pytest.fixture
def tab(server):
    return server.open("canary", ["demo-canary"])


def with_aggregate(tab):
    return tab.upload("Tokenizer files", {"own.nemo": AGGREGATE.read_bytes()}).click("Add").finish()


def test_every_presets_row_passes_the_check_and_its_python_gives_the_ids(tab):
    tab.open_tab("Copy")
    for name in reversed(PRESETS):
        ids, row, python = (code.value for code in tab.set("Presets", name).app.code)
        assert explorer.check_manifest("demo-canary", io.BytesIO(row.encode())).findings == []
        exec(python, made := {})
        assert made["prompt"].input_ids == json.loads(ids)


@pytest.mark.parametrize("answer", ["", "<|0|> long <|899|>"])
def test_a_timed_row_passes_the_check(tab, answer):
    row = tab.open_tab("Copy").set("timestamp", True).set(ANSWER, answer).app.code[1].value
    assert explorer.check_manifest("demo-canary", io.BytesIO(row.encode())).findings == []


def test_versions_has_the_task_of_the_prompt_above_it(tab):
    def tasks():
        return re.findall(r"<\|(transcribe|translate)\|>", tab.text)

    tab.open_tab("Versions").set("target_lang", "de")
    assert tasks() == ["translate"]
    tab.set("Format", "canary")
    assert set(tasks()) == {"transcribe"}


def test_a_new_tokenizer_comes_to_the_front_and_the_open_tab_stays(tab):
    with_aggregate(tab.open_tab("Copy"))
    assert (tab.value("Canary tokenizer"), tab.open_tab_name) == ("own.nemo", "Copy")
    assert tab.app.code[0].value == "[7, 4, 16, 62, 62, 5, 9, 11, 13]"
    assert "own.nemo" not in tab.link() and "own.nemo" not in str(tab.workspace.linked)
    assert (
        tab.set("Canary tokenizer", "demo-canary").reload().value("Canary tokenizer")
        == "demo-canary"
    )


@pytest.mark.parametrize(
    ("pasted", "text"),
    [("ids: 205, 1548", "Hallo"), ("See footnote [1] here.", "See footnote [1] here.")],
)
def test_pasted_output_is_ids_or_a_transcript(tab, pasted, text):
    shown = with_aggregate(tab).open_tab("Decode output").set(OUTPUT, pasted).text
    assert re.search(rf"Text\s+{re.escape(text)}\s+Prompt", shown)


def test_a_manifests_export_follows_its_filter_and_an_upload_can_be_brought_back(tab):
    row, label = ROW | {"text": "Hallo"}, "Manifest, in JSON Lines"
    lines = f"{json.dumps(row)}\nbroken\n{json.dumps(row | {'pnc': 'Yes'})}\n"
    tab.open_tab("Check a manifest").upload(label, {"dev.json": lines.encode()}).reload()
    assert "Rows: 3. Faulty: 1. Silently misread by NeMo: 1." in tab.text
    assert tab.app.code[0].value == "broken"
    found = json.loads(tab.set("Causes", "Yes for a switch").download(r"findings-dev.*\.json"))
    assert [finding["line"] for finding in found] == [3]
    assert "Rows: 1." in tab.upload(label, {"other.json": json.dumps(row).encode()}).text
    assert "Rows: 3." in tab.click("Bring back").text
