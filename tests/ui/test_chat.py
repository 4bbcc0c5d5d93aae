"""The Chat template and Chat data tabs."""

import json

import pytest

import explorer


@pytest.fixture
def tab(server):
    return server.open("special_tokens").open_tab("Chat template")


def test_prompt_of_stays_with_its_tokenizer(tab):
    chatty = explorer.load("demo-unigram").files()
    template = b"{% for m in messages %}{{ m.content }}{% endfor %}"
    config = chatty["tokenizer_config.json"].replace(b"{", b'{"chat_template": "%s",' % template, 1)
    tab.upload("Tokenizer files", chatty | {"tokenizer_config.json": config}).click("Add").finish()
    assert tab.widget("Prompt of").options[0] == tab.chosen[-1]
    assert tab.value("Prompt of") == "demo-byte-bpe"


def test_a_template_and_a_message_can_be_brought_back(tab):
    tab.set("Template", "{{ 'mine' }}").set("Start from", "Plain").click("Bring back")
    assert tab.value("Template") == "{{ 'mine' }}"
    tab.set("Message 1", "My question.")
    tab.app.button(key="special_remove_0").click()
    assert tab.run().value("Message 1") == "The snowy owl."
    assert tab.click("Bring back").value("Message 1") == "My question."


@pytest.fixture
def data_tab(server):
    return server.open("special_tokens").open_tab("Chat data").finish()


def test_the_example_opens_on_its_answer(data_tab):
    assert (
        "rows are faulty. A context of 2,048 tokens cuts 2 of 14 rows. 2 have no" in data_tab.text
    )
    assert data_tab.value("Line") == 4
    assert "The answer in message 2 is empty" in data_tab.text
    assert b"tool call left out" in data_tab.download(r"chat-findings\.csv")
    assert (
        "cuts none of" in data_tab.set("Context, in tokens", 9000).finish().reload().finish().text
    )


def test_an_uploaded_row_opens_in_the_chat_view_with_its_cut(data_tab):
    rows = [{"prompt": "Q", "completion": "A"}, {"prompt": "Q", "completion": "owl " * 50}]
    data = "\n".join([*map(json.dumps, rows), "{"]).encode()
    data_tab.set("Conversations", "Upload").upload("Files of conversations", {"a.jsonl": data})
    data_tab.set("Context, in tokens", 40).finish()
    assert data_tab.tables[1]["line"].tolist() == [3, 2, 2]
    assert "not one whole JSON value" in data_tab.errors[0]
    assert "Cut off" in data_tab.set("Rows to look at", "cut by the context").text
    assert "Cut off" not in data_tab.set("Line", 1).text
    assert "No row of a.jsonl starts on line 9" in data_tab.set("Line", 9).errors[0]
    data_tab.set("Line", 2).click("Edit in Chat template")
    assert (data_tab.open_tab_name, "Cut off" in data_tab.text) == ("Chat template", True)
    assert json.loads(data_tab.value("Conversation"))["messages"][1]["content"] == "owl " * 50


def test_a_written_template_serves_both_tabs(data_tab):
    data_tab.set("Template", "{{ raise_exception('Never') }}").finish()
    assert data_tab.tables[0]["Counted"].tolist() == ["0", "0"]
    assert "Line 1 of the chat template" in data_tab.set("Template", "{% for %}").finish().errors[0]
    assert data_tab.open_tab("Chat template").value("Template") == "{% for %}"


def test_a_path_is_read_again_on_request(data_tab, tmp_path):
    row = json.dumps({"prompt": "Q", "completion": "A"}) + "\n"
    (path := tmp_path / "a.jsonl").write_text(row)
    assert "of 1 row." in data_tab.set("Conversations", "Path").set("Path", str(path)).finish().text
    path.write_text(row * 2)
    assert "of 2 rows." in data_tab.click("Check again").finish().text


def test_two_uploads_of_one_name_are_two_files(data_tab):
    data_tab.set("Conversations", "Upload")
    for answer in "Yes", "":
        row = json.dumps({"prompt": "Q", "completion": answer}).encode()
        data_tab.upload("Files of conversations", {"train.jsonl": row}).finish()
    assert data_tab.value("File") == "train (2).jsonl"
    assert "1 row is faulty." in data_tab.text


def test_fields_with_other_names(data_tab):
    data = b"instruction,input,output\nTranslate,owl,Eule\n"
    data_tab.set("Conversations", "Upload").upload("Files of conversations", {"a.csv": data})
    data_tab.finish().set("Fields", "instruction + input + output").finish()
    assert "No row is faulty" in data_tab.text and "field=('instruction'," in data_tab.python()
    assert (data_tab.value("Line"), data_tab.errors) == (2, [])
    data_tab.click("Edit in Chat template")
    assert (data_tab.value("Message 1"), data_tab.value("Message 2")) == ("Translate\nowl", "Eule")
