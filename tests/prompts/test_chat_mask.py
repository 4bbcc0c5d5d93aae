"""The loss mask: all that the assistant must generate, and nothing else."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import encode_chat
from explorer.prompts.chat_templates import EXAMPLES
from tests.prompts.chats import CHATML, SHAPES, SMOL, TOOLS, call, result, say, talk

OSLO = {"city": "Oslo", "days": 3}
JSON = '{"city": "Oslo", "days": 3}'
QWEN_CALL = f'<tool_call>\n{{"name": "weather", "arguments": {JSON}}}\n</tool_call>'
FINAL, ANALYSIS = "<|channel|>final<|message|>", "<|channel|>analysis<|message|>"
# What stands before and after an answer's text in an earlier turn, and in the last.
AROUND = {
    "chatml": [("", "<|im_end|>")] * 2,
    "llama3": [("", "<|eot_id|>")] * 2,
    "gemma": [("", "<end_of_turn>")] * 2,
    "mistral": [(" ", "</s>")] * 2,
    "qwen3": [("", "<|im_end|>"), ("<think>\n\n</think>\n\n", "<|im_end|>")],
    "gpt_oss": [(FINAL, "<|end|>"), (FINAL, "<|return|>")],
}


def masked(prompt):
    runs = groupby(zip(prompt.mask, prompt.input_ids, strict=True), lambda pair: pair[0])
    return [bytes(i for _, i in run).decode() for on, run in runs if on]


def encode(template, messages, **options):
    return encode_chat("bytes", messages, chat_template=SHAPES.get(template, template), **options)


WORDS = ["a", "user", "assistant", "model", "<|im_end|>", "[/INST]", "</s>", "<|end|>", "é🦉", '"']
words = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)


@pytest.mark.parametrize("shape", AROUND)
@given(turns=st.lists(st.tuples(words, words), min_size=1, max_size=3), system=st.booleans())
def test_any_texts_even_empty_ones_and_the_templates_own(shape, turns, system):
    messages = [say("system", "Be brief.")] if system and any(turns[0]) else []
    messages += talk(*(text for turn in turns for text in turn))
    earlier, last = AROUND[shape]
    expected = [answer.join(earlier) for _, answer in turns[:-1]] + [turns[-1][1].join(last)]
    assert masked(encode(shape, messages)) == expected


@pytest.mark.parametrize("shape", AROUND)
def test_a_generation_prompt_is_outside(shape):
    prompt = encode(shape, talk("Q", "A", "More"), add_generation_prompt=True)
    assert (masked(prompt), prompt.warnings) == (["A".join(AROUND[shape][0])], ())


@pytest.mark.parametrize(
    ("shape", "options", "expected"),
    [
        ("llama3", {}, f'{{"name": "weather", "parameters": {JSON}}}<|eot_id|>'),
        (
            "llama3",
            {"builtin_tools": ["weather"]},
            f'<|python_tag|>{{"name": "weather", "parameters": {JSON}}}<|eom_id|>',
        ),
        (
            "mistral",
            {},
            f'[TOOL_CALLS] [{{"name": "weather", "arguments": {JSON}, "id": "call12345"}}]</s>',
        ),
        ("qwen3", {}, QWEN_CALL + "<|im_end|>"),
        (
            "gpt_oss",
            {},
            f" to=functions.weather<|channel|>commentary json<|message|>{JSON}<|call|>",
        ),
    ],
)
@pytest.mark.parametrize("reply", ["12 degrees", '{"weather": "Oslo"}', ""])
def test_a_tool_call_is_whole_and_its_result_is_outside(shape, options, expected, reply):
    messages = [say("user", "Oslo?"), call(OSLO), result(reply), say("assistant", "Mild.")]
    prompt = encode(shape, messages, tools=TOOLS, **options)
    assert masked(prompt) == [expected, "Mild.".join(AROUND[shape][1])]
    assert not prompt.warnings


def test_text_reasoning_and_two_calls_in_one_turn():
    messages = [say("user", "Q"), call(OSLO, OSLO, content="Wait.", reasoning_content="Hm.")]
    assert masked(encode("qwen3", messages)) == [
        f"<think>\nHm.\n</think>\n\nWait.\n{QWEN_CALL}\n{QWEN_CALL}<|im_end|>"
    ]
    assert masked(encode("gpt_oss", [say("user", "Q"), call({}, thinking="Hm.")])) == [
        f"{ANALYSIS}Hm.<|end|><|start|>assistant to=functions.weather"
        "<|channel|>commentary json<|message|>{}<|call|>"
    ]


@pytest.mark.parametrize(
    "reasoned",
    [
        lambda thought, text: say("assistant", text, reasoning_content=thought),
        lambda thought, text: say("assistant", text, thinking=thought),
        lambda thought, text: say("assistant", f"<think>\n{thought}\n</think>\n\n{text}"),
        lambda thought, text: say("assistant", f"<think>{thought}</think>{text}"),
    ],
)
def test_reasoning_that_the_template_drops_from_earlier_turns(reasoned):
    messages = [
        say("user", "Q"),
        reasoned("Early", "One"),
        say("user", "R"),
        reasoned("Late", "Two"),
    ]
    prompt = encode("qwen3", messages)
    assert masked(prompt) == ["One<|im_end|>", "<think>\nLate\n</think>\n\nTwo<|im_end|>"]
    assert not prompt.warnings
    owned = zip(prompt.input_ids, prompt.slots, strict=True)
    assert b"Late" in bytes(i for i, slot in owned if slot == "message 4")


@pytest.mark.parametrize("text", ["Two", ""])
def test_channels(text):
    messages = talk("Q", "One", "R", text)
    messages[1]["thinking"], messages[3]["thinking"] = "Early", "Late"
    assert masked(encode("gpt_oss", messages)) == [
        f"{FINAL}One<|end|>",
        f"{ANALYSIS}Late<|end|><|start|>assistant{FINAL}{text}<|return|>",
    ]


def test_what_the_generation_prompt_gives_is_not_generated():
    assert masked(encode("qwen3", talk("Q", "A"), enable_thinking=False)) == ["A<|im_end|>"]
    assert masked(encode("qwen3", [say("system", "/no_think"), *talk("Q", "A")])) == ["A<|im_end|>"]
    messages = [say("user", "Q"), call(OSLO), *talk("R", "<think>Hm.</think>A")]
    assert masked(encode("qwen3", messages, prefill=True)) == [
        QWEN_CALL + "<|im_end|>",
        "Hm.\n</think>\n\nA<|im_end|>",
    ]


def test_a_template_that_always_opens_another_turn():
    prompt = encode("llama3", talk("Q", "A", "R", "B"), always_ask=True)
    assert masked(prompt) == ["A<|eot_id|>", "B<|eot_id|>"]


def test_answers_first_and_in_a_row():
    messages = [say("assistant", "Hello"), say("assistant", "again"), *talk("Q", "A")]
    assert masked(encode(CHATML, messages)) == [f"{t}<|im_end|>" for t in ("Hello", "again", "A")]


def test_a_message_to_continue_has_no_end_yet():
    prompt = encode(CHATML, talk("Q", "A", "R", "B"), continue_final_message=True)
    assert (masked(prompt), prompt.warnings) == (["A<|im_end|>", "B"], ())


def test_a_turn_that_the_next_header_ends():
    template = (
        "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% endfor %}"
        "{{ '<|assistant|>' if add_generation_prompt }}"
    )
    prompt = encode(template, talk("Q", "A", "R", "B"))
    assert masked(prompt) == ["A<|user|>", "B"]
    assert "No token is known to end the answer in message 4" in prompt.warnings[0]


def test_a_template_without_a_generation_prompt_is_warned_of():
    template = "{% for m in messages %}{{ m.role }}: {{ m.content }}</s>{% endfor %}"
    prompt = encode(template, talk("Q", "A"))
    assert masked(prompt) == ["A</s>"]
    assert "the mask cannot be known" in prompt.warnings[0]


def test_plain_words_as_headers():
    prompt = encode(EXAMPLES["Plain"], talk("Q", "A", "R", "B"), eos_token="</s>")
    assert (masked(prompt), prompt.warnings) == ([" A</s>", " B</s>"], ())


@pytest.mark.parametrize(
    ("shape", "messages", "warning"),
    [
        ("chatml", [say("user", "Q"), call(OSLO)], "leaves out a tool call of message 2"),
        ("llama3", [say("user", "Q"), call(OSLO, content="Wait.")], "the text of message 2"),
        ("llama3", [say("user", "Q"), call(JSON)], "which the template quotes again"),
        ("chatml", [*talk("Q", "A", "R"), say("gpt", "B")], "The role of message 4 is not"),
        ("chatml", talk("Q", " \n"), "The answer in message 2 is empty"),
    ],
)
def test_faults(shape, messages, warning):
    [found] = encode(shape, messages).warnings
    assert warning in found


def test_a_long_conversation():
    prompt = encode("qwen3", talk(*["a"] * 4000))
    assert len(masked(prompt)) == 2000


@pytest.mark.hub
def test_smollm2_learns_to_stop():
    prompt = encode_chat(SMOL, talk("Name a bird.", "An owl.", "More", "No"))
    learnt = [piece for piece, on in zip(prompt.pieces, prompt.mask, strict=True) if on]
    assert learnt == ["An", "Ġowl", ".", "<|im_end|>", "No", "<|im_end|>"]
