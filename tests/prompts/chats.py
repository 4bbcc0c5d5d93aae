"""Templates shaped like those of current models, and conversations to fill them with."""

import json
from pathlib import Path

import explorer
from explorer.prompts.chat_templates import EXAMPLES

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHATML = EXAMPLES["ChatML"]
SHAPES = {"chatml": CHATML} | {
    path.stem: path.read_text() for path in sorted(Path(__file__).parent.glob("templates/*"))
}
TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]


def say(role, content, **more):
    return {"role": role, "content": content, **more}


def talk(*contents):
    return [say(("user", "assistant")[i % 2], text) for i, text in enumerate(contents)]


def call(*arguments, content="", **more):
    functions = [{"name": "weather", "arguments": each} for each in arguments]
    calls = [{"id": "call12345", "type": "function", "function": each} for each in functions]
    return say("assistant", content, tool_calls=calls, **more)


def result(content):
    return say("tool", content, tool_call_id="call12345")


def with_config(folder, spec="demo-byte-bpe", without=(), **settings):
    explorer.load(spec).save(folder)
    path = folder / "tokenizer_config.json"
    config = json.loads(path.read_text()) | settings
    path.write_text(json.dumps({key: config[key] for key in config if key not in without}))
    return folder


def reference(name):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(name)
