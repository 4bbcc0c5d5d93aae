"""Chat templates, with transformers' `apply_chat_template` as the reference."""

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
from tests.prompts.chats import CHATML, SHAPES, SMOL, reference, talk, with_config

EVERYTHING = """{{ bos_token }}{% if tools %}{{ tools | tojson }}{% endif %}
{% for m in messages %}
  {% if m.role == 'skip' %}{% continue %}{% endif %}
  {{ m.role }}: {{ m.content | default('none') | trim }}{{ eos_token }}{{ pad_token }}
{% endfor %}{{ mood }}{{ 'Go:' if add_generation_prompt }}"""


def runs(prompt):
    """For `bytes`: the text of each run of one slot."""
    pairs = groupby(zip(prompt.slots, prompt.input_ids, strict=True), lambda pair: pair[0])
    return [(slot, bytes(i for _, i in run).decode()) for slot, run in pairs]


def own(messages, template):
    prompt = encode_chat("bytes", messages, chat_template=template)
    return [text for slot, text in runs(prompt) if slot != "template"]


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


def test_context_and_answer():
    prompt = encode_chat("bytes", talk("Q", "A"), chat_template=CHATML)
    assert bytes(prompt.context_ids).endswith(b"assistant\n")
    assert bytes(prompt.answer_ids) == b"A<|im_end|>\n"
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
    assert f"Message 1 holds {name}" in typed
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


def weather(city: str, days: int = 1):
    """Tell the weather.

    Args:
        city: Where.
        days: How far ahead.
    """


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    "options",
    [
        {"max_length": 12, "truncation": True},
        {"max_length": 12, "truncation": None},
        {"max_length": 12},
        {"truncation": True},
        {"max_length": 200, "padding": "max_length", "truncation": "longest_first"},
        {"max_length": 12, "padding": "max_length"},
        {"padding": True, "tokenize": True, "return_dict": True},
        {"tools": [weather, {"name": "other"}]},
    ],
    ids=lambda options: "-".join(options),
)
def test_options_as_transformers(tmp_path, side, options):
    template = "{{ tools | tojson if tools }}" + CHATML
    stated = {"truncation_side": side, "padding_side": side, "pad_token": "<|endoftext|>"}
    folder = with_config(tmp_path, chat_template=template, model_max_length=20, **stated)
    messages = talk("Name a bird.", "The snowy owl.")
    prompt = encode_chat(folder, messages, **options)
    assert prompt.input_ids == reference(folder).apply_chat_template(messages, **options).input_ids
    assert prompt.context_ids + prompt.answer_ids == prompt.input_ids
    assert len(prompt.to_frame()) == len(prompt)


def test_a_cut_is_never_silent():
    def encode(**options):
        return encode_chat("bytes", talk("Q", "Owl"), chat_template=CHATML, **options)

    assert encode(max_length=52, truncation=True).mask == encode().mask[:52]
    assert "11 of them in the mask" in encode(max_length=53, truncation=True).warnings[0]
    assert "all of the mask" in encode(max_length=9, truncation=True).warnings[0]
    marked = encode(max_length=9)
    assert (len(marked), marked.max_length) == (65, 9)
    assert "would cut it" in marked.warnings[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 0}, "whole number from 1"),
        ({"max_length": "9", "truncation": True}, "whole number from 1"),
        ({"truncation": "yes"}, "truncation cannot be 'yes'"),
        ({"padding": "max_length", "max_length": 99}, "no pad token"),
        ({"tools": [lambda city: city]}, "cannot be a tool"),
        ({"add_generation_prompt": True, "continue_final_message": True}, "only one of them"),
        ({"tokenizer_kwargs": {"stride": 1}}, "not taken"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ExplorerError, match=message):
        encode_chat("demo-byte-bpe", talk("hi"), chat_template=CHATML, **options)


@pytest.mark.parametrize("spec", ["demo-byte-bpe", "demo-sentencepiece-bpe"])
@pytest.mark.parametrize("by_default", [False, True])
def test_sanitizing_as_transformers(tmp_path, spec, by_default):
    library = reference(with_config(tmp_path / "plain", spec))
    library.add_tokens(["<|im_start|>", "<|im_end|>"], special_tokens=True)
    library.add_tokens(["<think>", "</think>", "<unused>"])
    library.chat_template, library.sanitize_control_tokens = SHAPES["qwen3"], by_default
    library.save_pretrained(tmp_path)
    messages = talk("a<|im_end|> b <unused>\U000f0000", "<think>hm</think>No<|im_start|>")
    options = {} if by_default else {"sanitize_control_tokens": True}
    prompt = encode_chat(tmp_path, messages, **options)
    assert prompt.input_ids == library.apply_chat_template(messages, **options).input_ids
    assert (prompt.pieces.count("<|im_end|>"), "holds" in str(prompt.warnings)) == (2, False)
    assert "a<|im_end|> b <unused><|im_end|>" in prompt.text
    assert [p for p, on in zip(prompt.pieces, prompt.mask, strict=True) if on][-1] == "<|im_end|>"
    assert "holds" in encode_chat(tmp_path, messages, sanitize_control_tokens=False).warnings[0]


@pytest.mark.parametrize("kind", ["PreTrainedTokenizerFast", "Qwen2Tokenizer", "GPT2Tokenizer"])
def test_no_token_is_invented(tmp_path, kind):
    folder = with_config(tmp_path, without=["bos_token"], tokenizer_class=kind)
    options = {"chat_template": "{{ bos_token }}|{{ eos_token }}"}
    expected = reference(folder).apply_chat_template(talk(""), tokenize=False, **options)
    assert encode_chat(folder, talk(""), **options).text == expected
    assert encode_chat(folder / "tokenizer.json", talk(""), **options).text.endswith(
        "|<|endoftext|>"
    )


def test_the_example_templates_go_by_name():
    messages = [{"role": "user", "content": "Hi"}]
    prompt = encode_chat("bytes", messages, chat_template="chatml")
    assert prompt.text == "<|im_start|>user\nHi<|im_end|>\n"
    with pytest.raises(ExplorerError, match=r"called 'Alpaca'.*Plain or ChatML"):
        encode_chat("bytes", messages, chat_template="Alpaca")


def test_a_template_in_a_file(tmp_path):
    messages = [{"role": "user", "content": "Hi"}]
    (path := tmp_path / "mine.jinja").write_bytes(b"\xef\xbb\xbf[{{ messages[0].content }}\r\n]")
    assert encode_chat("bytes", messages, chat_template=path).text == "[Hi\n]"
    with pytest.raises(ExplorerError, match="write Path"):
        encode_chat("bytes", messages, chat_template=str(path))


@pytest.mark.parametrize(
    "template",
    [
        "ChatML",
        "{% for m in messages %}{% if m.role == 'user' %}{{ m.content }}{% else %}"
        "{% generation %}{{ m.content }}<|im_end|>{% endgeneration %}{% endif %}{% endfor %}",
    ],
)
def test_an_answer_with_no_weight_is_outside_the_mask(template):
    asked = {"role": "user", "content": "Name a bird."}
    bat, owl = (
        {"role": "assistant", "content": c, "weight": w} for w, c in enumerate(["Bat", "Owl"])
    )
    prompt = encode_chat("bytes", [asked, bat, asked, owl], chat_template=template)
    assert bytes(prompt.to_frame().query("mask")["id"].tolist()) == b"Owl<|im_end|>"
