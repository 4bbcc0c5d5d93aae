"""The Compare page's tables and exports."""

import json

import pytest

import explorer

FRAME = "Add the tokenizer's own frame"


def test_the_aligned_export_is_what_is_shown_with_bos_eos_and_the_frame(server):
    text, names = "the old bridges", ["demo-wordpiece", "bytes"]
    tab = server.open("compare", names).type(text).set("Show", "ids")
    tab.set("Add BOS", True).set(FRAME, True)
    rows = json.loads(tab.download(r"aligned-ids-demo-wordpiece-bytes\.json"))
    for name in names:
        ids = explorer.load(name).encode(text, add_bos=True, add_special_tokens=True)
        assert [token for row in rows for token in row[name]] == ids
    assert len(tab.tables[0]) == len(rows)

    disputed = json.loads(tab.set("Only disagreements", True).download(r"disagreements-.*\.json"))
    assert disputed == [row for row in rows if not row["agreed"]] != rows
    assert len(tab.tables[0]) == len(disputed)


def test_an_empty_text_still_shows_its_frame(server):
    tab = server.open("compare", ["demo-wordpiece"]).set(FRAME, True).type("")
    assert json.loads(tab.download(r"aligned.*json"))[0]["demo-wordpiece"] == ["[CLS]", "[SEP]"]


@pytest.mark.parametrize("name", ["Aligned", "By script", "Id table"])
def test_an_export_just_after_typing_has_the_new_text(server, name):
    tab = server.open("compare", ["bytes"]).open_tab(name).type("1")
    tab.type_without_pause("zz")
    at_once = {name: tab.download(name) for name in tab.downloads if name.endswith(("csv", "svg"))}
    tab.run()
    assert len(at_once) == 2 and at_once == {name: tab.download(name) for name in at_once}


def test_decoded_shows_where_a_round_trip_leaves_the_text(server):
    tab = server.open("compare", ["bytes", "demo-wordpiece"]).type("the  old").open_tab("Decoded")
    assert tab.tables[0][["result", "decoded"]].values.tolist() == [
        ["The same", "the␣␣old"],
        ["Differs at character 4", "the␣old"],
    ]


def test_pasted_ids_are_decoded_or_refused(server):
    tab = server.open("compare", ["bytes"])

    def decode(pasted):
        return tab.set("Ids to decode", pasted).click("Decode into the box")

    assert decode("{'input_ids': [72, 105], 'attention_mask': [1, 1]}").typed == "Hi"
    assert "no token with id 999" in decode("72 999").errors[0]
    assert "2 sequences" in decode("[[72], [105]]").errors[0]
    assert "encodes to other ids" in decode("255").text
