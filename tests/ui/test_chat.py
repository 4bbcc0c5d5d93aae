"""The Chat template tab's state."""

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
