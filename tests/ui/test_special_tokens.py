"""The Special tokens page, but for its chat tabs."""

import json

import explorer


def counts(tab):
    [view] = tab.views.values()
    return [panel.get("tokens", panel.get("error")) for panel in view["panels"]]


def test_roles_and_a_filter_whose_tokenizer_is_removed(server):
    tab, wordpiece = server.open("special_tokens"), explorer.load("demo-wordpiece")
    assert f"Id {wordpiece.eos_id} is EOS and separator" in tab.text
    rows = json.loads(tab.set("Tokenizer", "demo-wordpiece").download(r"added-.*wordpiece\.json"))
    assert {row["piece"]: row["id"] for row in rows} == wordpiece.special_tokens
    assert "1 added token," in tab.click("Remove demo-wordpiece").text
    assert tab.value("Tokenizer") == ""


def test_truncation_and_padding_beside_a_tokenizer_that_fails(server):
    tab = server.open("special_tokens", ["demo-wordpiece", "mock"]).open_tab("Frames")
    ours, failure = counts(tab.set("Maximum length", 6))
    assert (ours, "is not an id" in failure) == (6, True)
    assert counts(tab.set("Maximum length", 70).set("Padding", "left"))[0] == 70


def test_a_typed_name_as_a_token_and_as_text(server):
    tab = server.open("special_tokens", ["demo-wordpiece"]).open_tab("Token or text")
    as_text = explorer.load("demo-wordpiece").encode("[SEP]", parse_special=False)
    assert counts(tab.set("A text with names of special tokens", "[SEP]")) == [1, len(as_text)]


def test_a_control_code_replaces_only_one_that_was_chosen(server):
    tab = server.open("special_tokens").open_tab("Control codes").click("Add demo-ctrl").finish()
    assert "cannot act" not in tab.text and "one token, other id: 55" in tab.text
    assert "does not start with a control code" in tab.set("Prompt", "A knife").text
    tab.set("Prompt", "India is a large country").set("Control code", "Wikipedia")
    assert tab.value("Prompt") == "Wikipedia India is a large country"
    assert tab.set("Control code", "Horror").value("Prompt") == "Horror India is a large country"
