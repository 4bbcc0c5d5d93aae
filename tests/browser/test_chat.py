"""The Chat template tab, in Chromium."""

import json

from playwright.sync_api import expect

import explorer
from explorer.prompts.chat_templates import EXAMPLES
from tests.browser.driver import settle

DEMOS = ("demo-byte-bpe", "demo-wordpiece")


def open_tab(visit, name, tokenizers=DEMOS):
    page = visit("special_tokens", tokenizers)
    page.get_by_role("tab", name=name).click()
    settle(page)
    return page


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).blur()
    settle(page)


def test_editing_a_conversation_and_its_template(visit):
    page = open_tab(visit, "Chat template")
    enter(page, "Message 1", "<i>owl</i>")
    page.locator(".st-key-special_remove_1 button:visible").click()
    settle(page)
    page.get_by_role("button", name="Add a message").click()
    settle(page)
    enter(page, "Message 3", "North.")
    turns = [("user", "<i>owl</i>"), ("user", "Where does it live?"), ("assistant", "North.")]
    messages = [{"role": role, "content": content} for role, content in turns]
    prompt = explorer.encode_chat(DEMOS[0], messages, True, chat_template=EXAMPLES["Plain"])
    expect(page.locator(".ps-id")).to_have_text(list(map(str, prompt.input_ids)))
    expect(page.locator('[data-slot="message 1 · user"] .ps-id')).to_have_count(
        prompt.slots.count("message 1")
    )

    page.get_by_text("Edit the template").click()
    enter(
        page,
        "Template",
        "{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}",
    )
    expect(page.get_by_role("alert")).to_contain_text("was stopped after 3 s")
    enter(page, "Template", "{{ mood }}")
    page.get_by_text("Edit as JSON").click()
    enter(page, "Conversation", "[")
    expect(page.get_by_role("alert")).to_contain_text("not JSON")
    enter(page, "Conversation", json.dumps({"messages": messages, "mood": "calm"}))
    expect(page.locator(".ps-id")).to_have_text(
        list(map(str, explorer.load(DEMOS[0]).encode("calm")))
    )


def test_a_row_of_chat_data_opens_with_its_mask_and_cut(visit):
    page = open_tab(visit, "Chat data", ["demo-byte-bpe"])
    expect(page.get_by_label("Line", exact=True)).to_have_value("4")
    settle(page)
    table = page.get_by_test_id("stDataFrame").nth(1).locator(".dvn-scroller")
    table.click(position={"x": 15, "y": 35 * 7.5})  # The seventh row's box, under the headings.
    expect(page.locator(".ps-cut .ps-masked").first).to_be_visible()
    settle(page)
    expect(page.get_by_label("Line", exact=True)).to_have_value("11")
    page.get_by_role("button", name="Edit in Chat template").click()
    expect(page.get_by_label("Conversation", exact=True)).to_contain_text('"max_length": 2048')
    expect(page.locator(".ps-cut")).to_be_visible()
