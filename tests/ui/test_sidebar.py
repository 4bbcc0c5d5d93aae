"""Adding tokenizers that need more than a name."""

import base64
import random

import pytest

import explorer
from tests import makers


@pytest.mark.makers
def test_a_makers_file_goes_by_its_own_name(server):
    path = makers.path("Qwen")
    tab = server.open("compare", ["bytes"]).add_tokenizer(path).add_tokenizer(path)
    tab.upload("Tokenizer files", {"ranks": path.read_bytes()}).click("Add").finish()
    assert tab.chosen == ["bytes", "Qwen", "Qwen (2)"]
    assert [panel["name"] for panel in tab.views["compare.tokens"]["panels"]] == tab.chosen
    server.restart()
    exec(tab.reload().finish().python(), made := {})
    assert [each.name for each in made["tokenizers"]] == ["bytes", "Qwen"]


def test_a_missing_option_is_asked_for(server):
    rng = random.Random(0)
    words = sorted({bytes(rng.choices(b"abcdefghijkl", k=6)) for _ in range(11_000)})
    entries = [*(bytes([byte]) for byte in range(256)), *words]
    ranks = b"".join(b"%s %d\n" % (base64.b64encode(entry), i) for i, entry in enumerate(entries))
    tab = server.open("compare", ["bytes"]).upload("Tokenizer files", {"ranks": ranks})
    assert "fit several" in tab.click("Add").finish().errors[0]
    assert tab.set("pattern of ranks", "gpt2").finish().errors == []


@pytest.mark.hub
def test_autotokenizers_reading_of_a_hub_tokenizer_is_in_the_link(server):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tab = server.open("compare", [name]).finish().popover(f"Details of {name}")
    other = server.open(link=tab.click("Add AutoTokenizer's reading").finish().link()).finish()
    assert (other.chosen, other.errors) == ([name, f"transformers:{name}"], [])


def test_autotokenizers_reading_of_an_upload(server):
    files = explorer.load("demo-byte-bpe").files()
    files["tokenizer_config.json"] = b'{"tokenizer_class": "GPT2Tokenizer"}'
    tab = server.open("compare", ["bytes"]).upload("Tokenizer files", files).click("Add").finish()
    tab.popover("Details of tokenizer.json").click("Add AutoTokenizer's reading").finish()
    assert (tab.chosen[-1], tab.errors) == ("transformers:tokenizer.json", [])


def test_the_uploader_says_that_a_large_nemo_works_by_its_path(server):
    assert ".nemo or GGUF that is too large to upload works by its path" in server.open().text
