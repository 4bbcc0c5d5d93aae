"""`measure_chats`, with `encode_chat` and transformers as references."""

import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib.util import find_spec

import pandas as pd
import pytest
from click.testing import CliRunner

import explorer
from explorer import ExplorerError, encode_chat, limits, measure_chats
from explorer.assets import ASSETS
from explorer.backends.bulk import BulkEncoder, placed
from explorer.cli import main
from explorer.corpus import Upload
from explorer.prompts.chat import overhead
from explorer.prompts.chat_data import measuring, rows, tallying
from explorer.support.rows import Rows
from tests.families import LOCAL, family
from tests.prompts.chats import (
    CHATML,
    SHAPES,
    SMOL,
    TOOLS,
    call,
    reference,
    result,
    say,
    talk,
    with_config,
)

EXAMPLE = ASSETS / "chat_data.jsonl"
TEXTS = [
    "the river",
    "",
    " a  bridge\n\n",
    "12 o'clock",
    "Où 🦉 雪鴞",
    "cafe\u0301 \u0958",
    "a<|im_end|> b",
]
CHATS = [talk(a, b, b, a) for a in TEXTS for b in TEXTS[:4]]
MARKERS = ["<|im_start|>", "<|im_end|>"]


def records(chats):
    return [{"messages": messages} for messages in chats]


def measure(corpus, tokenizers="bytes", **options):
    return measure_chats(corpus, tokenizers, **{"chat_template": CHATML} | options)


def lines(*values):
    written = (value if isinstance(value, str) else json.dumps(value) for value in values)
    return Upload("chats.jsonl", "\n".join(written).encode())


def causes(report):
    return [(finding.line, finding.cause) for finding in report.findings]


def assert_as_encode_chat(tokenizer, template, context=30):
    report = measure(records(CHATS), tokenizer, chat_template=template, context=context)
    prompts = [encode_chat(tokenizer, messages, chat_template=template) for messages in CHATS]
    counts = report.conversations()[
        ["tokens", "template_tokens", "loss_tokens", "loss_tokens_kept"]
    ]
    expected = [[len(p), overhead(p), sum(p.mask), sum(p.mask[:context])] for p in prompts]
    assert counts.to_numpy().tolist() == expected
    found = [(f.line, f.detail) for f in report.findings if f.cause != "no loss token"]
    assert found == [(n, each) for n, p in enumerate(prompts, 1) for each in p.warnings]
    return report


@pytest.fixture
def always_fast(monkeypatch):
    monkeypatch.setattr(placed, "_LEAST_FAST_CHARACTERS", 0)


@pytest.mark.parametrize("name", LOCAL)
def test_every_family_counts_as_encode_chat(name, always_fast):
    assert_as_encode_chat(family(name)[0], CHATML)


@pytest.mark.parametrize("spec", ["demo-byte-bpe", "demo-sp-bpe", "demo-sentencepiece-bpe"])
@pytest.mark.parametrize("template", [CHATML, "Talk: " + CHATML, SHAPES["qwen3"]], ids=len)
def test_with_special_tokens(spec, template, always_fast):
    assert_as_encode_chat(explorer.load(spec).with_added_tokens(MARKERS), template)


def test_a_tokenizer_that_sanitizes(tmp_path):
    tokenizer = explorer.load("demo-byte-bpe").with_added_tokens(MARKERS)
    folder = with_config(tmp_path, tokenizer, sanitize_control_tokens=True)
    report = assert_as_encode_chat(explorer.load(folder), CHATML)
    assert "special token inside" not in dict(causes(report)).values()


@pytest.mark.hub
def test_the_counts_are_transformers(always_fast):
    library = reference(SMOL)
    report = measure_chats(records(CHATS), library)
    expected = [len(library.apply_chat_template(messages).input_ids) for messages in CHATS]
    assert report.conversations()["tokens"].tolist() == expected
    assert list(report.engines.values()) == [
        ["gigatoken" if find_spec("gigatoken") else "tokenizers"]
    ]


def test_totals():
    chats = [talk("Q", "A"), talk("Q", "A" * 20), talk("Q" * 50, "A"), talk("Q")]
    report = measure(records(chats), context=70)
    assert report.to_frame().iloc[0].to_dict() == pytest.approx(
        {
            **{"tokenizer": "bytes", "conversations": 4, "tokens": 63 + 82 + 112 + 29},
            **{"template_tokens": 211, "loss_tokens": 52},
            **{"template_share": 211 / 286, "loss_share": 52 / 286},
            **{"length_p50": 72.5, "length_p95": 107.5, "length_max": 112},
            **{"over_context": 0.5, "cut": 2, "tokens_cut": 54, "loss_tokens_cut": 22},
            **{"no_loss": 2, "reasoning_dropped": 0, "faulty": 2, "skipped": 0},
        }
    )
    assert causes(report) == [(3, "no loss token"), (4, "no loss token")]
    assert measure(records(chats[:1]), context=63).to_frame()["cut"].item() == 0


def sharegpt(*turns):
    return [{"from": speaker, "value": text} for speaker, text in turns]


@pytest.mark.parametrize(
    "record",
    [
        {"messages": talk("Q", "A"), "id": 1, "tools": None},
        {" Messages": json.dumps(talk("Q", "A")), "tools": ""},
        {"messages": [{"Role": "user", "Content": "Q"}, say("assistant", "A", name=None)]},
        {"conversations": sharegpt(("human", "Q"), ("GPT", "A")), "system": ""},
        {"conversation": talk("Q", "A"), "prompt": "Q"},
        {"prompt": "Q", "completion": "A", "messages": None},
        {"Prompt": talk("Q"), "Completion": [say("assistant", "A")]},
        talk("Q", "A"),
    ],
    ids=str,
)
def test_forms_of_a_record(record):
    assert measure(lines(record)).chat(1) == (talk("Q", "A"), {})


def test_sharegpt_with_tools():
    turns = [("human", "Q"), ("function_call", '{"name": "weather", "arguments": {"days": 3}}')]
    turns += [("observation", "Mild"), ("gpt", "A")]
    record = {"conversations": sharegpt(*turns), "system": "S", "tools": json.dumps(TOOLS)}
    report = measure([record], chat_template=SHAPES["qwen3"])
    messages = [say("system", "S"), say("user", "Q"), call({"days": 3}), result("Mild")]
    expected = encode_chat(
        "bytes", [*messages, say("assistant", "A")], chat_template=SHAPES["qwen3"], tools=TOOLS
    )
    assert (report.prompt(1).text, report.findings) == (expected.text, [])
    assert report.to_frame()["loss_tokens"].item() == sum(expected.mask)


def test_tools_choose_the_template_and_a_row_can_set_variables(tmp_path):
    named = {"default": CHATML, "tool_use": "{{ tools | length }}{{ mood }}" + CHATML}
    folder = with_config(
        tmp_path, chat_template=[{"name": n, "template": t} for n, t in named.items()]
    )
    plain = {"messages": talk("Q", "A")}
    report = measure_chats(
        [plain, plain | {"tools": TOOLS, "chat_template_kwargs": {"mood": "!"}}], folder
    )
    assert report.prompt(2).text == "1!" + report.prompt(1).text
    assert report.conversations()["tokens"].tolist() == [len(report.prompt(n)) for n in (1, 2)]


@pytest.mark.parametrize("form", ["frame", "parquet", "csv", "json"])
def test_tables(tmp_path, form):
    chats = [talk("Q", "A"), [say("user", "Où,\n?"), say("assistant", "B", reasoning_content="Hm")]]
    frame, path = pd.DataFrame(records(chats)), tmp_path / f"chats.{form}"
    if form == "csv":
        frame.map(json.dumps).to_csv(path, index=False)
    elif form == "json":
        frame.to_json(path, orient="records", indent=2)
    else:
        frame.to_parquet(path)
    report = measure(pd.read_parquet(path) if form == "frame" else path)
    assert [report.chat(line).messages for line in report.conversations()["line"]] == chats


def test_one_bad_row_never_stops_the_rest():
    good = {"messages": talk("Q", "A")}
    corpus = lines(
        *(good, "", '{"messages": [', {"text": "Q"}, {"messages": [{"content": "Q"}]}, "7"),
        *({"messages": [say("assistant", "A")]}, {"messages": talk("Q", "")}),
        *(
            {"messages": talk("<|endoftext|>", "A")},
            good | {"chat_template_kwargs": {"tokenizer": 1}},
            good,
        ),
    )
    report = measure(corpus, "demo-byte-bpe", chat_template=SHAPES["gemma"])
    assert causes(report) == [
        *((line, "not a conversation") for line in (3, 4, 5, 6)),
        *((7, "refused by the template"), (8, "empty answer"), (9, "special token inside")),
        (10, "not a conversation"),
    ]
    assert report.conversations()["line"].tolist() == [1, 8, 9, 11]
    assert report.to_frame()[["faulty", "skipped"]].to_numpy().tolist() == [[8, 6]]
    with pytest.raises(ExplorerError, match="Roles must alternate"):
        report.prompt(7)


def test_a_message_left_out_and_reasoning_dropped():
    parts = [say("user", [{"type": "text", "text": "Q"}]), say("assistant", "A")]
    template = CHATML.replace("message.content", "message.content if message.content is string")
    assert causes(measure(records([parts]), chat_template=template)) == [(1, "message left out")]
    chats = [talk("Q", "<think>Hm</think>A", "R", "B"), talk("Q", "<think>Hm</think>A")]
    report = measure(records(chats), chat_template=SHAPES["qwen3"])
    assert (report.conversations()["reasoning_dropped"].tolist(), causes(report)) == (
        [True, False],
        [],
    )


def test_a_text_that_the_tokenizer_refuses():
    chats = [talk("Q", "A"), talk(" " * 1_500_000, "A"), talk("Q", "A")]
    report = measure(records(chats), "demo-tiktoken", fast=False)
    assert causes(report) == [(2, "refused by the tokenizer")]
    assert report.conversations()["line"].tolist() == [1, 3]


def test_a_template_that_loops(monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 1)
    loop = "{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}"
    template = "{% if messages[0].content == 'loop' %}" + loop + "{% endif %}" + CHATML
    report = measure(records(talk(q, "A") for q in ("Q", "loop", "Q")), chat_template=template)
    assert causes(report) == [(2, "refused by the template")]
    assert report.conversations()["line"].tolist() == [1, 3]
    monkeypatch.setattr(tallying, "_STOPS_IN_A_ROW", 1)
    with pytest.raises(ExplorerError, match="was stopped after 1 s"):
        measure(records([talk("Q")] * 1000), chat_template=loop)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([{"text": "Q"}], {}, "No row is a conversation.*line 1.*has text"),
        (["Q"], {}, "No row is a conversation"),
        (lines(""), {}, "no rows"),
        (EXAMPLE, {"context": 0}, "whole number from 1"),
        (EXAMPLE, {"chat_template": None}, "bytes has no chat template"),
        (EXAMPLE, {"chat_template": "{% for %}"}, "not valid Jinja"),
        (EXAMPLE, {"executor": 2}, "concurrent.futures"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(ExplorerError, match=message):
        measure(corpus, **options)


def test_a_tokenizer_without_a_template_spares_the_others(tmp_path):
    report = measure_chats(
        EXAMPLE, {"a": "bytes", "b": with_config(tmp_path, chat_template=CHATML)}
    )
    assert (report.names, list(report.failures)) == (["b"], ["a"])


def test_a_generator_is_streamed_and_its_rows_still_open(monkeypatch):
    monkeypatch.setattr(rows, "_BATCH_ROWS", 2)
    made, told = [], []

    def chats():
        for number in range(30):
            made.append(number)
            yield {"prompt": "Q", "completion": str(number)}

    report = measure(chats(), progress=lambda done, total: told.append(len(made)))
    assert told[0] < 20
    assert report.chat(17).messages == talk("Q", "16")


def test_several_files(tmp_path):
    for name, answer in ("a", "A"), ("b", ""):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"prompt": "Q", "completion": answer}))
    told = []
    report = measure(tmp_path, ["bytes", "demo-byte-bpe"], progress=lambda *both: told.append(both))
    assert told[-1][0] == told[-1][1] > 0
    tokenizer, source, line, *_ = report.findings[-1]
    assert source.endswith("b.jsonl")
    assert "empty" in report.prompt(line, tokenizer, source).warnings[0]
    with pytest.raises(ExplorerError, match="Name the source"):
        report.prompt(1, tokenizer)
    assert pickle.loads(pickle.dumps(report)).findings == report.findings


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_an_executor_gives_the_same(monkeypatch, kind):
    monkeypatch.setattr(rows, "_BATCH_ROWS", 2)
    monkeypatch.setattr(measuring, "_BATCHES_A_SHARD", 3)
    alone = measure(EXAMPLE, ["demo-byte-bpe", "bytes"])
    spawned = multiprocessing.get_context("spawn")
    with (
        ThreadPoolExecutor(2) if kind == "threads" else ProcessPoolExecutor(1, spawned) as executor
    ):
        shared = measure(EXAMPLE, ["demo-byte-bpe", "bytes"], executor=executor)
    assert shared.findings == alone.findings
    assert shared.conversations().equals(alone.conversations())


@pytest.mark.gigatoken
def test_a_fast_engine_that_differs_is_not_believed(monkeypatch, always_fast):
    encode = BulkEncoder.encode

    def wrong(self, texts):
        encoded = encode(self, texts)
        if not any("dipper" in text for text in texts.strings):
            return encoded
        return encoded._replace(ids=Rows(encoded.ids.values[:0], encoded.ids.bounds * 0))

    expected = measure(EXAMPLE, "demo-byte-bpe")
    monkeypatch.setattr(BulkEncoder, "encode", wrong)
    report = measure(map(json.loads, EXAMPLE.read_text().splitlines()), "demo-byte-bpe")
    assert report.to_frame().equals(expected.to_frame())
    assert (expected.engines, report.engines) == tuple(
        {"demo-byte-bpe": [name]} for name in ("gigatoken", "tokenizers")
    )


def test_in_a_notebook():
    report = measure([{"prompt": "<b>Q</b>" * 30, "completion": "A"}, {"<i>": 1}], context=200)
    page = report._repr_html_()
    assert "cuts 1 of 2 rows" in page and "&lt;i&gt;" in page and "<i>" not in page
    kept, cut = report.prompt(1)._repr_html_().split("Cut off")
    assert ('ps-masked"' in kept, 'ps-masked"' in cut) == (False, True)


def run(*arguments, **options):
    return CliRunner().invoke(main, ["chats", "-t", "bytes", *map(str, arguments)], **options)


def test_the_command(tmp_path):
    (template := tmp_path / "mine.jinja").write_bytes(CHATML.replace("\n", "\r\n").encode())
    expected = measure(EXAMPLE, context=100)
    options = ["--context", 100, "--chat-template", template]
    summary = run(EXAMPLE, *options).stdout
    assert "of 14 rows" in summary and "tool call left out" in summary
    totals = json.loads(run(*options, "--format", "json", input=EXAMPLE.read_bytes()).stdout)
    assert totals == expected.to_frame().to_dict("records")
    findings = json.loads(run(EXAMPLE, *options, "--list", "findings", "--format", "json").stdout)
    assert [(each["line"], each["cause"]) for each in findings] == causes(expected)
    tokens = json.loads(run(EXAMPLE, *options, "--show", 3, "--format", "json").stdout)
    assert [each["mask"] for each in tokens] == expected.prompt(3).mask
    assert [each["cut"] for each in tokens].index(True) == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "has no chat template"),
        (["--chat-template", "gone.jinja"], "Could not read the chat template gone.jinja"),
        (["--chat-template", "chatml", "--show", "99"], "starts on line 99"),
        (["--show", "x"], "--show takes a line"),
    ],
)
def test_the_command_refuses(arguments, message):
    outcome = run(EXAMPLE, *arguments)
    assert (outcome.exit_code, message in outcome.stderr) == (2, True)


@pytest.mark.parametrize(
    ("row", "field"),
    [
        ({"prompt": "a\nb", "chosen": talk("a\nb", "c"), "rejected": talk("a\nb", "d")}, "chosen"),
        ({"prompt": talk("a\nb"), "chosen": [say("assistant", "c")]}, ["prompt", "chosen"]),
        ({"Question": "a\nb", "Answer": "c"}, ["Question", "answer"]),
        ({"instruction": "a", "input": "b", "output": "c"}, ["instruction", "input", "output"]),
        ({"instruction": "a\nb", "input": "", "output": "c"}, ["instruction", "input", "output"]),
    ],
)
def test_fields_of_other_names(row, field):
    assert measure([row], field=field).chat(1).messages == talk("a\nb", "c")
    with pytest.raises(ExplorerError, match="name the fields to read"):
        measure([row])
    with pytest.raises(ExplorerError, match="There is no field reply"):
        measure([row], field="reply")


def test_arrow_does_not_give_one_call_the_arguments_of_another(tmp_path):
    chats = [[say("user", "?"), call(arguments)] for arguments in ({"city": "Oslo"}, {"zip": "1"})]
    pd.DataFrame(records(chats)).to_parquet(path := tmp_path / "calls.parquet")
    lengths = [len(encode_chat("bytes", each, chat_template=SHAPES["qwen3"])) for each in chats]
    for corpus in path, pd.read_parquet(path):
        report = measure(corpus, chat_template=SHAPES["qwen3"])
        assert report.conversations()["tokens"].tolist() == lengths


def test_prose_is_not_told_to_be_read_as_text():
    with pytest.raises(ExplorerError, match="Records are needed"):
        measure(Upload("notes.txt", b"The bridge is old."))


def test_bare_lists_of_messages_are_conversations_in_any_iterable():
    chats = [talk("a", "b"), talk("c", "dd")]
    for corpus in chats, iter(chats), pd.Series(chats), lines(*chats):
        assert measure(corpus).conversations()["loss_tokens"].tolist() == [11, 12]
    with pytest.raises(ExplorerError, match="This is one message"):
        measure(chats[0])
