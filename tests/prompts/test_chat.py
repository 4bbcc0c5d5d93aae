"""Chat templates, with transformers' `apply_chat_template` as the reference."""

import json
from dataclasses import dataclass
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import ExplorerError, encode_chat
from explorer.prompts.chat import overhead
from explorer.prompts.chat_templates import EXAMPLES
from tests.data import HARD
from tests.families import LOCAL, family, texts

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHATML = EXAMPLES["ChatML"]
EVERYTHING = """{{ bos_token }}{% if tools %}{{ tools | tojson }}{% endif %}
{% for m in messages %}
  {% if m.role == 'skip' %}{% continue %}{% endif %}
  {{ m.role }}: {{ m.content | default('none') | trim }}{{ eos_token }}{{ pad_token }}
{% endfor %}{{ mood }}{{ 'Go:' if add_generation_prompt }}"""


def talk(*contents):
    roles = ["user", "assistant"] * len(contents)
    return [{"role": role, "content": text} for role, text in zip(roles, contents, strict=False)]


def runs(prompt):
    """For `bytes`: the text of each run of one slot."""
    pairs = groupby(zip(prompt.slots, prompt.input_ids, strict=True), lambda pair: pair[0])
    return [(slot, bytes(i for _, i in run).decode()) for slot, run in pairs]


def own(messages, template):
    prompt = encode_chat("bytes", messages, chat_template=template)
    return [text for slot, text in runs(prompt) if slot != "template"]


def with_config(folder, **settings):
    explorer.load("demo-byte-bpe").save(folder)
    path = folder / "tokenizer_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    return folder


def reference(name):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(name)


@pytest.mark.hub
def test_the_count_is_of_tokens():
    case = HARD["chat-count-is-two-1"]
    prompt = encode_chat(SMOL, talk(case["text"]))
    assert len(prompt.input_ids) == case["right_result"]["count"]
    assert overhead(prompt) == 26


@pytest.mark.hub
def test_no_second_bos():
    case = HARD["chat-double-special-1"]
    prompt = encode_chat("FacebookAI/roberta-base", talk(case["text"]), **case["setup"])
    assert prompt.input_ids == case["right_result"]["ids"]


@pytest.mark.hub
@pytest.mark.parametrize("generate", [False, True])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        (SMOL, None),
        (SMOL, EVERYTHING),
        ("openai-community/gpt2", EVERYTHING),
        ("FacebookAI/roberta-base", EVERYTHING),
        ("google-bert/bert-base-uncased", EVERYTHING),
        ("google-bert/bert-base-uncased", EXAMPLES["Plain"]),
        ("google-t5/t5-small", EVERYTHING),
    ],
    ids=lambda value: str(value)[:24],
)
def test_as_transformers(name, template, generate):
    messages = [*talk(" Où <b>?\n", "Là 🦉"), {"role": "skip", "content": "x", "name": None}]
    options = {"chat_template": template, "tools": [{"name": "é<"}], "mood": "calm"}
    prompt = encode_chat(name, messages, generate, **options)
    expected = reference(name).apply_chat_template
    options["add_generation_prompt"] = generate
    assert prompt.text == expected(messages, tokenize=False, **options)
    assert prompt.input_ids == expected(messages, **options)["input_ids"]


@pytest.mark.hub
def test_generation_blocks_give_the_mask():
    template = (
        "{% for m in messages %}{{ m.role }}: {% if m.role == 'assistant' %}{% generation %}"
        "{{ m.content }}{{ eos_token }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}"
        "\n{% endfor %}"
    )
    messages = talk("Name a bird.", "An owl.", "More")
    expected = reference(SMOL).apply_chat_template(
        messages, chat_template=template, return_assistant_tokens_mask=True
    )
    mask = encode_chat(SMOL, messages, chat_template=template).mask
    assert any(mask)
    assert mask == list(map(bool, expected["assistant_masks"]))


def test_a_message_that_repeats_the_template_is_told_apart():
    assert runs(encode_chat("bytes", talk("user", " assistant\n"), chat_template=CHATML)) == [
        ("template", "<|im_start|>user\n"),
        ("message 1", "user"),
        ("template", "<|im_end|>\n<|im_start|>assistant\n"),
        ("message 2", " assistant\n"),
        ("template", "<|im_end|>\n"),
    ]


@given(st.lists(texts.filter(str.strip), min_size=1, max_size=3))
def test_messages_own_exactly_their_text(contents):
    assert own(talk(*contents), CHATML) == contents


@pytest.mark.parametrize(
    ("expression", "content", "expected"),
    [
        ("m.content | trim", "  hi ", ["hi"]),
        ("m.content | upper", "hi", ["HI"]),
        ("m.content ~ '|' ~ m.content", "hi", ["hi", "hi"]),
        ("m.content.split('</think>')[-1]", "<think>hm</think>yes", ["yes"]),
        ("m.content.split('!')[0]", "yes!no", ["yes"]),
        ("m.content | length ~ ':' ~ m.content", "hi", ["hi"]),
        ("m.content[0].text", [{"type": "text", "text": "hi"}], ["hi"]),
    ],
)
def test_templates_that_work_on_the_text(expression, content, expected):
    template = "{% for m in messages %}[{{ " + expression + " }}]{% endfor %}"
    assert own(talk(content), template) == expected


def test_context_answer_and_mask():
    prompt = encode_chat("bytes", talk("Q", "A"), chat_template=CHATML)
    assert bytes(prompt.context_ids).endswith(b"assistant\n")
    assert bytes(prompt.answer_ids) == b"A<|im_end|>\n"
    assert [i for i, on in zip(prompt.input_ids, prompt.mask, strict=True) if on] == [ord("A")]
    begun = encode_chat("bytes", talk("Q", "A"), chat_template=CHATML, continue_final_message=True)
    assert (begun.context_ids, begun.answer_ids) == (prompt.context_ids, [ord("A")])
    asking = encode_chat("bytes", talk("Q"), True, chat_template=CHATML)
    assert (asking.context_ids, asking.answer_ids) == (prompt.context_ids, None)


@pytest.mark.parametrize("name", LOCAL)
def test_every_family(name):
    tokenizer, library = family(name)
    prompt = encode_chat(tokenizer, talk("the river", "a bridge"), chat_template=CHATML)
    assert prompt.input_ids == library(prompt.text)
    assert {"template", "message 1", "message 2"} == set(prompt.slots)


def test_warnings():
    tokenizer = explorer.load("demo-byte-bpe")
    name = next(iter(tokenizer.special_tokens))
    template = name + "{{ messages[0].content }}"
    lost, typed, doubled = encode_chat(tokenizer, talk(name, "x"), chat_template=template).warnings
    assert "message 2" in lost
    assert f"A message holds {name}" in typed
    assert f"starts with {name} twice" in doubled
    assert not encode_chat(tokenizer, talk("hi"), chat_template=template).warnings


@pytest.mark.parametrize("as_list", [False, True])
def test_named_templates(tmp_path, as_list):
    named = {"default": "{{ 'one' }}", "tool_use": "{{ 'two' }}", "rag": "{{ 'three' }}"}
    listed = [{"name": name, "template": source} for name, source in named.items()]
    folder = with_config(tmp_path, chat_template=listed if as_list else named)
    assert encode_chat(folder, talk("")).text == "one"
    assert encode_chat(folder, talk(""), tools=[]).text == "two"
    assert encode_chat(folder, talk(""), chat_template="rag").text == "three"
    with pytest.raises(ExplorerError, match="default, tool_use, rag"):
        encode_chat(folder, talk(""), chat_template="other")


def test_messages_as_objects():
    @dataclass
    class Message:
        role: str
        content: str | None

    template = "{{ messages[0].content is defined }} {{ messages[1].content }}"
    messages = (Message("user", None), Message("user", "a\ud800"))
    assert encode_chat("bytes", messages, chat_template=template).text == "False a\ufffd"


def test_the_reported_loop_is_bounded():
    try:
        outcome = encode_chat(
            "bytes", talk("hi"), **HARD["chat-template-unbounded-1"]["setup"]
        ).text
    except ExplorerError as error:
        outcome = str(error)
    assert outcome == "x" or "was stopped after" in outcome


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}", "3 s"),
        ("{{ messages[0].content * 25000000 }}", "50,000,000 characters; the limit is 2,000,000"),
        ("{{ messages[0].content * 10**9 }}", "stopped at 1,000 MB|the limit is 2,000,000"),
        ("{{ raise_exception('Roles must alternate') }}", "refused.*Roles must alternate"),
        ("\n{% for %}", "Line 2"),
        ("{{ messages.append(1) }}", "unsafe"),
        (None, "has no chat template"),
        (5, "must be a str"),
    ],
)
def test_bad_templates_are_stopped_and_the_next_works(template, message):
    with pytest.raises(ExplorerError, match=message):
        encode_chat("bytes", talk("hi"), chat_template=template)
    assert own(talk("hi"), CHATML) == ["hi"]


@pytest.mark.parametrize("messages", [[], "hi", ["hi"], [{"content": "hi"}], None, talk(object())])
def test_bad_conversations(messages):
    with pytest.raises(ExplorerError, match=r"(?i)conversation|message 1"):
        encode_chat("bytes", messages, chat_template=CHATML)
